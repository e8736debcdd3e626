"""Proofs that are laid out step by step, with the general prover left to fill the small gaps."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count

from symbounds.deriving.problem import Problem
from symbounds.kernel.context import Context
from symbounds.kernel.limits import OutOfTime, check_time, seconds_left, time_limit
from symbounds.kernel.rules import Proof, Slope, continuity, rate, segment, set_aside
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ONE, ZERO, Term, add, mul, num, subterms
from symbounds.search.forms import replace as swapped
from symbounds.search.forms import signed
from symbounds.search.prove.partial_proof import PartialProof, Stuck
from symbounds.search.prove.prover import DEAD_ENDS, Paused, Prover
from symbounds.search.prove.strategies.slopes import continuous_on, running
from symbounds.search.prove.subgoals import restated
from symbounds.search.regions import Region

Tactic = Callable[[PartialProof], Proof]

# Subgoals that the prover may try for one gap. They are counted, and not timed, so that results repeat.
LIGHT, THOROUGH = 30, 200
_SHARE_OF_TIME = 0.4  # of what is left, in case single subgoals are slow
_BUDGET_STEP = 2


class Filler:
    """Fills a gap by the normal form if that is enough, and otherwise by a search of limited effort."""

    def __init__(self, effort: int = LIGHT) -> None:
        self.effort, self.prover = effort, Prover()

    def prove(self, state: PartialProof) -> Proof:
        with suppress(*DEAD_ENDS):
            return state.close()
        with suppress(*DEAD_ENDS):
            return by_factoring(state)
        with suppress(*DEAD_ENDS):
            return by_factoring(restated(state)[0])  # which clears fractions from the facts
        self.prover.pause_at = self.prover.goals_tried + self.effort
        with suppress(Paused, OutOfTime), time_limit(_SHARE_OF_TIME * seconds_left()):
            for budget in count(_BUDGET_STEP, _BUDGET_STEP):
                cutoffs = self.prover.cutoffs
                with suppress(*DEAD_ENDS):
                    return replace(state, solver=self.prover, budget=budget).prove()
                if self.prover.cutoffs == cutoffs or budget > self.effort:
                    break
        check_time()
        raise Stuck

    def solve(self, sequent: Sequent, budget: int) -> Proof:
        return self.start(sequent).prove()

    def region(self, facts: tuple[Fact, ...], integers: frozenset[str], names: frozenset[str]) -> Region:
        return self.prover.region(facts, integers, names)

    def start(self, sequent: Sequent) -> PartialProof:
        context = Context(sequent.integers, sequent.premises)
        return PartialProof(self, context, sequent.premises, sequent.goal, 0)


def start(problem: Problem, effort: int = LIGHT) -> PartialProof:
    """A proof from the problem's hypotheses, to be turned `towards` a goal."""
    return PartialProof(Filler(effort), problem.context, problem.facts, Fact(ZERO), 0)


def any_of(*tactics: Tactic) -> Tactic:
    """The first that succeeds."""

    def tactic(state: PartialProof) -> Proof:
        for attempt in tactics:
            with suppress(*DEAD_ENDS):
                return attempt(state)
        raise Stuck

    return tactic


def thoroughly(state: PartialProof) -> Proof:
    return replace(state, solver=Filler(THOROUGH)).prove()


def by_factoring(state: PartialProof) -> Proof:
    """The goal's normal form is 0, or a product of factors of plain sign and of squares."""
    state = state.defining(state.goal.term)
    scale, factors = state.form(state.goal.term).factors
    return state.ring(mul(num(scale), *[factor**n for factor, n in factors])).close()


def knowing(state: PartialProof, fact: Fact, tactic: Tactic = PartialProof.prove) -> PartialProof:
    """Have the fact, and pass it on to the searches that follow."""
    if not state.context.shows(fact):
        state = state.have(fact, tactic(state.towards(fact)))
    return state.keeping(dict.fromkeys((*state.facts, fact)))


def by_slope(
    state: PartialProof, name: str, anchor: Term, side: int, rising: Tactic, limits: Iterable[Fact] = ()
) -> Proof:
    """The goal holds at the anchor, and `rising` shows that it does not fall from there to the variable.

    `limits` are facts that hold at both ends of the way, to be shown for the points between.
    """
    goal = state.goal
    renaming = set_aside(state.context, name, goal.term, anchor)[1]

    def on_the_way(strict: bool, aim: Fact) -> PartialProof:
        between = running(state, segment(state.context, goal, name, anchor, side, strict), renaming, 2, aim)
        for fact in limits:
            ways = [partial(_from_end, fact.at(end)) for end in (renaming, {name: anchor})]
            with suppress(*DEAD_ENDS):
                between = knowing(between, fact, any_of(*ways))
        return between

    continuous = continuous_on(on_the_way(False, continuity(goal.term, name)))
    slope = rising(on_the_way(True, Fact(rate(goal.term, name, side))))
    at_anchor = state.towards(goal.at({name: anchor})).prove()
    return state.close(Slope(name, anchor, side, False, at_anchor, continuous, slope))


def _from_end(at_end: Fact, state: PartialProof) -> Proof:
    gain = Fact(state.goal.term - at_end.term)
    return as_sum(state.have(gain, by_factoring(state.towards(gain))), [gain.term, at_end.term])


def by_cases(state: PartialProof, tactic: Tactic = PartialProof.prove) -> Proof:
    """Open each min, max and indicator of the goal, innermost first, and leave the cases to the tactic."""
    corner = next((part for part in subterms(state.goal.term) if part.op in ("min", "max", ">=")), None)
    if corner is None:
        return tactic(state)
    first, second = {"max": corner.args, "min": corner.args[::-1], ">=": (ONE, ZERO)}[corner.op]

    def branch(value: Term) -> Tactic:
        def opened(inner: PartialProof) -> Proof:
            if inner.context.is_empty():
                return inner.close()
            for fact in inner.facts:
                if corner in subterms(fact.term):
                    plain = Fact(swapped(fact.term, {corner: value}), fact.strict)
                    inner = inner.have_as(plain, fact.term)
                    inner = inner.keeping([plain if other == fact else other for other in inner.facts])
            return by_cases(inner.ring(swapped(inner.goal.term, {corner: value})), tactic)

        return opened

    return state.split(corner.args[0] - corner.args[1], branch(first), branch(second))


def by_lemma(
    state: PartialProof, lemma: Sequent, proof: Proof, values: Mapping[str, Term], tactic: Tactic
) -> PartialProof:
    """Use the lemma, with the tactic for its hypotheses."""
    state = state.defining(*values.values())
    for premise in [premise.at(values) for premise in lemma.premises]:
        if not state.context.shows(premise):
            state = state.have(premise, tactic(state.towards(premise)))
    return state.use(lemma, proof, values)


def as_sum(state: PartialProof, parts: Iterable[Term]) -> Proof:
    """The goal is the sum of these parts, each of which the context shows to be at least 0."""
    return state.ring(add(*parts)).close()


def oriented(left: Term, right: Term, side: int) -> Fact:
    """That left >= right for 1, and left <= right for -1."""
    return Fact(signed(left - right, side))
