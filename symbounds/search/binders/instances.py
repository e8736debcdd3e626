"""Quantified hypotheses, taken at the arguments at which their functions occur."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, product
from weakref import WeakKeyDictionary

from symbounds.kernel.algebra import normal_form
from symbounds.kernel.binder_rules import kind_of
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.ranges import enter
from symbounds.kernel.rules import Proof
from symbounds.kernel.signatures import CONDITIONS
from symbounds.kernel.sorts import OUTCOME, VECTOR, sort_of_name
from symbounds.kernel.statements import Fact, facts_of
from symbounds.kernel.terms import ZERO, Term, substitute, subterms, var
from symbounds.search.binders.closing import atoms, by_numbers, informative
from symbounds.search.binders.lengths import tidied
from symbounds.search.binders.matching import Values, matches
from symbounds.search.binders.proof import BinderProof
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS, Prover

__all__ = ["applications", "at_points", "hypotheses_of", "instantiated", "matches", "quantifiers"]

_MAX_INSTANCES = 12  # of one hypothesis, in one round
_MAX_CANDIDATES = 80  # from which those are chosen
_ROUNDS = 2


@dataclass
class _Memory:
    """What one search remembers."""

    derived: set[Fact] = field(default_factory=set)  # instances, which must not breed without end
    busy: bool = False  # showing that a point is defined, which takes no further instances


_memories: WeakKeyDictionary[Prover, _Memory] = WeakKeyDictionary()


def quantifiers(term: Term) -> tuple[list[str], Term]:
    """The names that a hypothesis is quantified over, outermost first, and what it says of them."""
    names = []
    while kind_of(term) == "quantifier":
        names.append(term.data)
        term = term.args[0]
    return names, term


def applications(*terms: Term) -> list[Term]:
    """The values of unknown functions, and the binders, that stand outside any binder."""
    return [part for part in subterms(*terms, bodies=False) if part.op == "entry" or part.op in BINDERS]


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
    if memory.busy or not hypotheses:
        return state
    memory.busy = True
    try:
        return _Rounds(state, hypotheses, memory.derived).run()
    finally:
        memory.busy = False


def at_points(state: BinderProof, hypothesis: Term, points: Sequence[Term]) -> BinderProof:
    """Add an instance of a quantified hypothesis, unless it is there."""
    inner, memory = state.within(-1), _memory(state)
    for point in points:
        body, in_range = enter(hypothesis, point)
        if not set(facts_of(body)) <= set(inner.context.facts):
            if BINDERS[hypothesis.op].integer and not inner.context.is_integer(point):
                raise Stuck
            inner = inner.defining(point)
            for fact in in_range:  # that a point is in range is a matter of numbers
                inner = inner if inner.context.shows(fact) else inner.have(fact, _in_range(inner, fact))
            inner = inner.instance(hypothesis, point)
            memory.derived.update(inner.context.facts[len(state.context.facts) :])
        hypothesis = body
    return inner.within(state.budget)


def _in_range(state: BinderProof, fact: Fact) -> Proof:
    if state.context.has_sign(fact.opposite()):
        raise Stuck
    if not atoms(fact.term) and state.context.is_integer(fact.term):
        state = state.keeping([other for other in state.facts if not atoms(other.term)])
    return by_numbers(state.towards(fact))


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

    def normal(self, term: Term) -> Term:
        if term not in self._normal:
            self._normal[term] = term
            if term.op not in BINDERS and term.depth > 2:
                with suppress(*DEAD_ENDS):
                    self._normal[term] = normal_form(term, self.state.context)
        return self._normal[term]

    def run(self) -> BinderProof:
        for _ in range(_ROUNDS):
            ground, count = dict(self.ground), len(self.state.context.facts)
            for hypothesis in self.hypotheses:
                with suppress(*DEAD_ENDS):
                    self._take(hypothesis, ground)
            if len(self.state.context.facts) == count and len(ground) == len(self.ground):
                break
        return self.state

    def _take(self, hypothesis: Term, ground: dict[Term, Term]) -> None:
        """The instances that bring in the fewest new applications come first."""
        names, body = quantifiers(hypothesis)
        targets = [term for key, term in ground.items() if self.origins.get(key) is not hypothesis]
        ranked = []
        for values in assignments(hypothesis, targets, self.roots, self.state.context):
            key = (hypothesis, *[self.normal(values[name]) for name in names])
            if key not in self.taken:
                instance = substitute(body, values)
                new = {self.normal(part): part for part in applications(instance)}
                ranked.append((len(new.keys() - ground.keys()), key, values, instance, new))
        room = _MAX_INSTANCES
        for _, key, values, instance, new in sorted(ranked, key=lambda entry: entry[0]):
            if room and key not in self.taken and not (len(names) > 1 and self._is_trivial(instance)):
                with suppress(*DEAD_ENDS):
                    self.state = at_points(self.state, hypothesis, [values[name] for name in names])
                    self.taken.add(key)
                    self.origins |= dict.fromkeys(new.keys() - self.ground.keys(), hypothesis)
                    self.ground, room = (
                        self.ground | {k: new[k] for k in new if k not in self.ground},
                        room - 1,
                    )

    def _is_trivial(self, instance: Term) -> bool:
        return all(self.normal(fact.term) is ZERO and not fact.strict for fact in facts_of(instance))


def assignments(
    hypothesis: Term, targets: list[Term], roots: list[Term], context: Context
) -> Iterator[Values]:
    """Values for the names at which some of the hypothesis's applications are among the targets."""
    (names, body), guards, inner = quantifiers(hypothesis), list[Term](), hypothesis
    while inner is not body:
        guards, inner = [*guards, *inner.args[3:]], inner.args[0]
    patterns = [part for part in applications(body, *guards) if not part.variables.isdisjoint(names)]
    # A function of a name that no unknown function takes, such as ln(x), stands in for one.
    loose = frozenset(names).difference(*[pattern.variables for pattern in patterns])
    others = [p for p in subterms(body, bodies=False) if p.variables & loose and _is_function(p)]
    if others:
        targets = targets + [part for part in subterms(*roots, bodies=False) if _is_function(part)]
    found: list[Values] = [{}]
    for pattern in sorted(patterns + others, key=lambda part: len(part.variables.intersection(names))):
        alike = [t for t in targets if t.op == pattern.op and (t.op != "entry" or t.data == pattern.data)]
        for values in found[:_MAX_CANDIDATES]:
            for term in alike if pattern.variables.intersection(names) - values.keys() else ():
                found += [new for new in matches(pattern, term, names, values, context) if new not in found]
    complete = [values for values in found if len(values) == len(names)]
    yield from complete[:_MAX_CANDIDATES]
    most = max(map(len, found))
    if loose or most and not complete:
        for values in [values for values in found if len(values) == most and most < len(names)]:
            missing = [name for name in names if name not in values]
            options = [_fillers(name, name in loose, targets, roots, context) for name in missing]
            for chosen in islice(product(*options), _MAX_INSTANCES):
                yield {**values, **dict(zip(missing, chosen))}


def _is_function(part: Term) -> bool:
    is_plain = part.op in ("add", "mul", "neg", "inv", "entry", "dot", *CONDITIONS, *BINDERS)
    return bool(part.args) and not is_plain and not (part.op == "pow" and part.args[1].op == "num")


def _fillers(
    name: str, is_loose: bool, targets: list[Term], roots: list[Term], context: Context
) -> list[Term]:
    """Values for a name that no match decides."""
    sort, parts = sort_of_name(name), list(subterms(*roots, *targets, bodies=False))
    if sort == OUTCOME:
        return [var(other) for other in sorted(context.variables) if sort_of_name(other) == OUTCOME]
    if not is_loose:
        return list(dict.fromkeys(a for t in targets if t.op == "entry" for a in t.args if a.sort == sort))
    if sort == VECTOR:
        return [part for part in parts if part.sort == VECTOR and part.op in ("var", "entry")]
    return [part for part in parts if part.op == "var" and part.sort == sort]
