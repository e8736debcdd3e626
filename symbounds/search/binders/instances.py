"""Quantified hypotheses, taken at the arguments at which their functions occur."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from weakref import WeakKeyDictionary

from symbounds.kernel.algebra import normal_form
from symbounds.kernel.binder_rules import Instance, kind_of
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.ranges import enter
from symbounds.kernel.rules import Have, Proof, Use
from symbounds.kernel.statements import Fact, Sequent, facts_of
from symbounds.kernel.terms import ZERO, Term, substitute
from symbounds.search.binders.closing import AT_A_GLANCE, atoms, bearing_on_goal, by_numbers, informative
from symbounds.search.binders.combinations import Combinations
from symbounds.search.binders.lengths import tidied
from symbounds.search.binders.matching import matches
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.triggers import applications, assignments, guards_of, quantifiers
from symbounds.search.prove.partial_proof import BOUND, Stuck
from symbounds.search.prove.prover import DEAD_ENDS, Prover

__all__ = [
    "among_integers",
    "applications",
    "at_points",
    "hypotheses_of",
    "instantiated",
    "is_about_integers",
    "is_in_range",
    "matches",
    "quantifiers",
]

_MAX_INSTANCES = 12  # of one hypothesis, in one round
_ROUNDS = 3


@dataclass
class _Memory:
    """What one search remembers."""

    derived: set[Fact] = field(default_factory=set)  # instances, which must not breed without end
    ranges: dict[Sequent, Proof | None] = field(default_factory=dict)  # linear facts about integers
    busy: bool = False  # showing that a point is defined, which takes no further instances


_memories: WeakKeyDictionary[Prover, _Memory] = WeakKeyDictionary()


def _memory(state: BinderProof) -> _Memory:
    return _memories.setdefault(state.solver.scalar, _Memory())


def hypotheses_of(state: BinderProof) -> list[Term]:
    """The quantified facts, other than instances of others and claims of existence."""
    found = [
        f.term for f in state.facts if kind_of(f.term) == "quantifier" and f not in _memory(state).derived
    ]
    return [term for term in dict.fromkeys(found) if quantifiers(term)[1].op != "exists"]


def instantiated(state: BinderProof) -> BinderProof:
    """Add instances at the applications in the goal and the facts, and then at those that this brings in."""
    memory, hypotheses = _memory(state), hypotheses_of(state)
    if memory.busy or not hypotheses or state.budget < 0 and is_about_integers(state, state.goal):
        return state
    memory.busy = True
    try:
        return _Rounds(state, hypotheses, memory.derived).run()
    finally:
        memory.busy = False


def at_points(state: BinderProof, hypothesis: Term, points: Sequence[Term]) -> BinderProof:
    """Add an instance of a quantified hypothesis, unless it is there."""
    batch = _Batch(state)
    batch.add(hypothesis, points)
    return batch.taken()


class _Batch:
    """Instances that enter the context together, since each entry takes time in proportion to its size."""

    def __init__(self, state: BinderProof) -> None:
        self.state, self.budget = state.within(-1), state.budget  # a range is a matter of numbers
        self.known = set(state.context.facts)
        self.facts: list[Fact] = []
        self.steps: list[Callable[[Proof], Proof]] = []

    def add(self, hypothesis: Term, points: Sequence[Term]) -> None:
        steps: list[Callable[[Proof], Proof]] = []
        facts: list[Fact] = []
        for point in points:
            body, in_range = enter(hypothesis, point)
            if not self.known.issuperset(facts_of(body)):
                if BINDERS[hypothesis.op].integer and not self.state.context.is_integer(point):
                    raise Stuck
                self.state = self.state.defining(point)
                for fact in [fact for fact in in_range if not self.state.context.shows(fact)]:
                    steps.append(partial(Have, fact, _in_range(self.state, fact)))
                steps.append(partial(Instance, hypothesis, point))
                facts += facts_of(body)
            hypothesis = body
        self.steps += steps
        self.facts += facts
        self.known.update(facts)

    def taken(self) -> BinderProof:
        state = self.state.within(self.budget)
        if not self.facts:
            return state
        _memory(state).derived.update(self.facts)
        context = state.context.assume(*self.facts)
        return replace(state, context=context, facts=context.facts, steps=(*state.steps, *self.steps))


def is_about_integers(state: BinderProof, fact: Fact) -> bool:
    return (
        bool(fact.term.variables) and fact.term.variables <= state.context.integers and not atoms(fact.term)
    )


def is_in_range(state: BinderProof, fact: Fact) -> bool:
    """Whether a guard can be shown."""
    with suppress(*DEAD_ENDS):
        return state.context.shows(fact) or bool(_in_range(state.within(-1), fact))
    return False


def _in_range(state: BinderProof, fact: Fact) -> Proof:
    if state.context.has_sign(fact.opposite()):
        raise Stuck
    if not is_about_integers(state, fact):
        return by_numbers(state.towards(fact).within(AT_A_GLANCE if atoms(fact.term) else -1))
    if proof := among_integers(state, fact):
        return proof
    lemma = _about_integers(state, fact)
    if _is_linear(lemma):
        raise Stuck
    return by_numbers(state.keeping(lemma.premises).towards(fact))


@lru_cache(maxsize=2**10)
def _is_linear(lemma: Sequent) -> bool:
    return Combinations(lemma).is_decisive


def _about_integers(state: BinderProof, fact: Fact) -> Sequent:
    facts = [f for f in informative(state) if f.term.variables & state.context.integers and not atoms(f.term)]
    return bearing_on_goal(Sequent(tuple(facts), state.context.integers, fact))


def among_integers(state: BinderProof, fact: Fact) -> Proof | None:
    """Prove a sum of multiples of facts about integers, as most bounds on an index are."""
    lemma, ranges = _about_integers(state, fact), _memory(state).ranges
    if lemma not in ranges:
        ranges[lemma] = None
        with suppress(*DEAD_ENDS):
            if state.context.defines(fact.term) and (found := Combinations(lemma).linear()):
                ranges[lemma] = Use(*found, (), BOUND)
    return ranges[lemma]


class _Rounds:
    def __init__(self, state: BinderProof, hypotheses: list[Term], derived: set[Fact]) -> None:
        self.state, self.hypotheses = state, hypotheses
        facts = informative(state)
        self.roots = [state.goal.term, *[fact.term for fact in facts if fact not in derived]]
        self.ground: dict[Term, Term] = {}  # applications as they are written, by their normal forms
        self.origins: dict[Term, Term] = {}  # the hypothesis that brought each in, if one did
        self.taken: set[tuple[Term, ...]] = set()
        self._normal: dict[Term, Term] = {}
        found = applications(*self.roots)
        for names, body in map(quantifiers, hypotheses):
            found += [p for p in applications(body) if p.op == "entry" and p.variables.isdisjoint(names)]
        if any(part.op in BINDERS for part in found):  # the normal form takes the last terms out of sums
            with suppress(*DEAD_ENDS):
                found += applications(*tidied(self.roots, state.context))
        for part in found:
            self.ground.setdefault(self.normal(part), part)
        self.functions = {(term.op, term.data) for term in self.ground}
        self.neighbours: set[Term] = set()  # other values of those functions, which instances brought in
        self.tried: dict[Term, list[Term]] = {}

    def normal(self, term: Term) -> Term:
        if term not in self._normal:
            self._normal[term] = term
            if term.op not in BINDERS and term.depth > 2:
                with suppress(*DEAD_ENDS):
                    self._normal[term] = normal_form(term, self.state.context)
        return self._normal[term]

    def run(self) -> BinderProof:
        for count in range(_ROUNDS):
            ground, batch = dict(self.ground), _Batch(self.state)
            for hypothesis in self.hypotheses:
                with suppress(*DEAD_ENDS):
                    self._take(batch, hypothesis, ground, is_first=not count)
            self.state = batch.taken()
            if not batch.facts and len(ground) == len(self.ground):
                break
        return self.state

    def _take(self, batch: _Batch, hypothesis: Term, ground: dict[Term, Term], is_first: bool) -> None:
        """The instances that bring in the fewest applications come first.

        After the first round, one may bring in only the values of functions that have not been met.
        """
        names, body = quantifiers(hypothesis)
        met = set() if is_first else {(term.op, term.data) for term in ground}
        is_pairing = len(names) > 1 and BINDERS[hypothesis.op].integer
        targets = [
            term
            for key, term in ground.items()
            if self.origins.get(key) is not hypothesis and not (is_pairing and key in self.neighbours)
        ]
        if self.tried.get(hypothesis) == targets and not any(map(applications, guards_of(hypothesis))):
            return
        self.tried[hypothesis], ranked = targets, []
        for values in assignments(hypothesis, targets, self.roots, self.state.context):
            key = (hypothesis, *[self.normal(values[name]) for name in names])
            if key not in self.taken:
                instance = substitute(body, values)
                found = {self.normal(part): part for part in applications(instance)}
                new = {normal: part for normal, part in found.items() if normal not in ground}
                if not any((term.op, term.data) in met for term in new):
                    ranked.append((key, values, instance, new))
        room = _MAX_INSTANCES
        for key, values, instance, new in sorted(ranked, key=lambda entry: len(entry[-1])):
            if room and key not in self.taken and not (len(names) > 1 and self._is_trivial(instance)):
                with suppress(*DEAD_ENDS):
                    batch.add(hypothesis, [values[name] for name in names])
                    self.taken.add(key)
                    self._bring_in(new, hypothesis)
                    room -= 1

    def _bring_in(self, new: dict[Term, Term], hypothesis: Term) -> None:
        for key in [key for key in new if key not in self.ground]:
            self.ground[key], self.origins[key] = new[key], hypothesis
            if (key.op, key.data) in self.functions:
                self.neighbours.add(key)

    def _is_trivial(self, instance: Term) -> bool:
        return all(self.normal(fact.term) is ZERO and not fact.strict for fact in facts_of(instance))
