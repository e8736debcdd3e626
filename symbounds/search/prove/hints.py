"""The start of a proof: hints, earlier lemmas and the laws of sequences become facts for the search."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from symbounds.kernel.context import Context
from symbounds.kernel.functions.table import FUNCTIONS
from symbounds.kernel.rules import Induction, Proof, distance
from symbounds.kernel.statements import Fact, Relation, Sequent
from symbounds.kernel.terms import Term, subterms, var
from symbounds.search.forms import SEQUENCES, has
from symbounds.search.prove.partial_proof import PartialProof, Stuck
from symbounds.search.prove.prover import DEAD_ENDS, Paused, Prover
from symbounds.search.prove.strategies.integers import induction_step

_MAX_INSTANCES = 4  # of one lemma, found by pattern
_SMALL_PATTERN = 6  # nodes; a sum or a product this small would match almost anywhere
# A certificate holds the proof of each lemma that it uses, so along a chain of claims it would keep growing.
_LONG_PROOF = 24  # steps of a lemma, beyond which it is worth looking for a proof without it
_SHORT_SEARCH = 50  # subgoals of a search that is cheap enough to repeat
_SPARE_GOALS = 10  # that the repeat may try beyond those of the search


@dataclass(frozen=True)
class Hints:
    """Suggestions to the search. None is trusted."""

    witness: Mapping[str, Term] = field(default_factory=dict)
    steps: Sequence[Relation] = ()
    cases: Sequence[Relation] = ()
    instances: Sequence[tuple[str, Mapping[str, Term]]] = ()
    induction: str | None = None


class Available(NamedTuple):
    """A lemma that may be used; with no proof, it is a law or a cited assumption."""

    name: str
    sequent: Sequent
    proof: Proof | None


class Guide:
    """Follows the hints and applies the lemmas, then hands what is left to the prover."""

    def __init__(self, prover: Prover, lemmas: Sequence[Available], hints: Hints) -> None:
        self.prover, self.lemmas, self.hints = prover, lemmas, hints

    def prove(self, sequent: Sequent, budget: int) -> Proof:
        context = Context(sequent.integers, sequent.premises)
        state = PartialProof(
            self.prover, context, (*sequent.premises, *_implied(sequent, context)), sequent.goal, budget
        )
        if self.lemmas or self.hints != Hints(self.hints.witness):
            with suppress(*DEAD_ENDS):
                name = self.hints.induction
                guided = self._by_induction(state, name) if name else self._by_cases(state)
                return self._without_lemmas(state) or guided
        return state.prove()

    def _without_lemmas(self, state: PartialProof) -> Proof | None:
        """A proof that carries no long lemma along, if one is about as easy to find."""
        spent = self.prover.goals_tried
        if spent <= _SHORT_SEARCH and any(_is_long(lemma.proof) for lemma in self.lemmas if lemma.proof):
            prover = Prover()
            prover.pause_at = spent + _SPARE_GOALS
            with suppress(Paused, *DEAD_ENDS):
                return replace(state, solver=prover).prove()
        return None

    def _by_induction(self, state: PartialProof, name: str) -> Proof:
        for edge in sorted(state.region().edges(name), key=lambda edge: -edge.side):
            with suppress(*DEAD_ENDS):
                ready = state.have(Fact(distance(name, edge.value, edge.side)))
                base = self._by_cases(ready.towards(state.goal.at({name: edge.value})), at={name: edge.value})
                step = self._by_cases(induction_step(name, edge.value, edge.side, ready))
                return ready.close(Induction(name, edge.value, edge.side, base, step))
        raise Stuck

    def _by_cases(self, state: PartialProof, done: int = 0, at: Mapping[str, Term] = {}) -> Proof:
        if done == len(self.hints.cases):
            return self._with_instances(state, at)
        fact = self.hints.cases[done].facts()[0].at(at)

        def branch(inner: PartialProof) -> Proof:
            return self._by_cases(inner, done + 1, at)

        return state.split(-fact.term if fact.strict else fact.term, branch, branch)

    def _with_instances(self, state: PartialProof, at: Mapping[str, Term]) -> Proof:
        """Add each instance and step that can be shown here, and skip the others."""
        if not self.hints.instances:
            with suppress(*DEAD_ENDS):
                return self._direct(state)
        for lemma, values in self._instances(state, at):
            with suppress(*DEAD_ENDS):
                if not all(_seems_true(state, premise.at(values)) for premise in lemma.sequent.premises):
                    continue
                instance = lemma.sequent.goal.at(values)
                state = state.use(lemma.sequent, lemma.proof, values).keeping((*state.facts, instance))
        for fact in [fact.at(at) for step in self.hints.steps for fact in step.facts()]:
            with suppress(*DEAD_ENDS):
                state = state.have(fact).keeping((*state.facts, fact))
        return state.prove()

    def _direct(self, state: PartialProof) -> Proof:
        """The goal is an instance of one lemma."""
        for lemma in self.lemmas:
            for values in _matches(lemma.sequent.goal.term, state.goal.term, {}):
                with suppress(*DEAD_ENDS):
                    return state.use(lemma.sequent, lemma.proof, values).close()
        raise Stuck

    def _instances(
        self, state: PartialProof, at: Mapping[str, Term]
    ) -> Iterator[tuple[Available, Mapping[str, Term]]]:
        for name, values in self.hints.instances:
            placed = {**at, **{key: Fact(value).at(at).term for key, value in values.items()}}
            yield from [(lemma, placed) for lemma in self.lemmas if lemma.name == name]
        hinted = {name for name, _ in self.hints.instances}
        for lemma in self.lemmas:
            if lemma.name not in hinted and not (hinted and lemma.name.startswith("law ")):
                yield from [
                    (lemma, values) for values in islice(_by_pattern(lemma.sequent, state), _MAX_INSTANCES)
                ]


def _is_long(proof: Proof) -> bool:
    steps = [proof]
    for step in islice(steps, _LONG_PROOF):
        steps += [part for part in vars(step).values() if isinstance(part, Proof)]
    return len(steps) > _LONG_PROOF


def _seems_true(state: PartialProof, fact: Fact) -> bool:
    sampled = state.keeping([other for other in state.facts if not has(other.term, SEQUENCES)])
    return state.context.shows(fact) or sampled.towards(fact).region().samples.allow(fact.term)


def _implied(sequent: Sequent, context: Context) -> list[Fact]:
    """What the hypotheses say by being defined, where they do not say it already."""
    parts = [part for part in subterms(*[fact.term for fact in sequent.premises], bodies=False) if part.args]
    conditions = [fact for part in parts if part.variables for fact in FUNCTIONS[part.op].domain(*part.args)]
    simple = Context(sequent.integers, [fact for fact in sequent.premises if Context().defines(fact.term)])
    return [fact for fact in dict.fromkeys(conditions) if not simple.has_sign(fact) and context.shows(fact)]


def _by_pattern(lemma: Sequent, state: PartialProof) -> Iterator[dict[str, Term]]:
    """Values at which a large part of the lemma is a part of the goal or of a fact; then the same names."""
    ours = state.goal.term.variables.union(*[fact.term.variables for fact in state.facts])
    targets = list(subterms(state.goal.term, *[fact.term for fact in state.facts], bodies=False))
    patterns = [
        p for p in subterms(lemma.goal.term, bodies=False) if p.variables and p.op not in ("var", "neg")
    ]
    seen = []
    for pattern in sorted(patterns, key=lambda term: -term.size):
        if pattern.op not in ("add", "mul", "inv") or pattern.size > _SMALL_PATTERN:
            for values in [found for target in targets for found in _matches(pattern, target, {})]:
                complete = {name: values.get(name, var(name)) for name in lemma.goal.term.variables}
                if lemma.goal.term.variables <= values.keys() | ours and complete not in seen:
                    seen.append(complete)
                    yield complete
    same = {name: var(name) for name in lemma.goal.term.variables}
    if same.keys() <= ours and same not in seen:
        yield same


def _matches(pattern: Term, term: Term, values: dict[str, Term]) -> list[dict[str, Term]]:
    """The one extension of `values` that turns the pattern into the term, or none."""
    if pattern.op == "var":
        return [{**values, pattern.data: term}] if values.get(pattern.data, term) is term else []
    if (pattern.op, len(pattern.args)) != (term.op, len(term.args)) or pattern.data != term.data:
        return []
    found = [values]
    for inner, target in zip(pattern.args, term.args):
        found = [extended for known in found for extended in _matches(inner, target, known)]
    return found
