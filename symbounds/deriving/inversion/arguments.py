"""Forward reasoning: a proof that grows one fact at a time, and leaves only small facts to the prover."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from typing import NamedTuple

from symbounds.deriving.inversion.scope import Scope
from symbounds.kernel.context import Context
from symbounds.kernel.limits import OutOfTime, check_time, seconds_left, time_limit
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ONE, ZERO, Term, add, call, mul, num, subterms, var
from symbounds.search.forms import quotient, signed
from symbounds.search.prove.hints import Guide, Hints
from symbounds.search.prove.partial_proof import PartialProof, Stuck
from symbounds.search.prove.prover import DEAD_ENDS, Paused, Prover
from symbounds.search.prove.subgoals import bounds_of

_BUDGETS, _MAX_SUBGOALS = (2, 4, 6, 8), 120  # of the prover, for one fact
_SHARE_OF_TIME = 0.4  # of what is left, so that another threshold can be tried if this fact has no proof
_LONG_HYPOTHESIS = 30  # nodes
_SIGN_OF_PARTS = ("add", "mul", "inv", "neg", "sqrt", "pow", "max", "min")


class Unproved(Stuck):
    """No proof was found of this fact or step, so the search must do without it."""

    def __init__(self, culprit: object) -> None:
        self.culprit = culprit


class Lemma(NamedTuple):
    sequent: Sequent
    proof: Proof


def at_most(small: Term, large: Term) -> Fact:
    return Fact(large - small)


def beyond(term: Term, bound: Term, side: int, strict: bool = False) -> Fact:
    """That the term is above the bound if side is 1, and below it if side is -1."""
    return Fact(term - bound if side > 0 else bound - term, strict)


@dataclass(frozen=True)
class Argument:
    """Each method returns the argument with one more fact shown. The prover sees only the scope's facts."""

    scope: Scope
    state: PartialProof

    @classmethod
    def start(cls, scope: Scope, goal: Fact, *premises: Fact) -> Argument:
        context = scope.context.assume(*premises) if premises else scope.context
        return cls(scope, PartialProof(Prover(), context, scope.facts, goal, 0))

    def close(self) -> Proof:
        return self.state.close()

    def shows(self, fact: Fact) -> bool:
        return self.state.context.shows(fact)

    def assuming(self, *facts: Fact) -> Argument:
        """Facts that are shown already, which the prover may now use."""
        return replace(self, scope=reduce(Scope.assuming, facts, self.scope))

    def using(self, lemma: Lemma, values: Mapping[str, Term] = {}) -> Argument:
        ready = self.defining(*values.values()).having(*[fact.at(values) for fact in lemma.sequent.premises])
        return replace(self, state=ready.state.use(*lemma, values))

    def knowing(self, term: Term) -> Argument:
        """The defining facts of a function."""
        ready = self.defining(term)
        after = ready.state.known(term)
        return replace(self, state=after).assuming(*after.context.facts[len(ready.state.context.facts) :])

    def defining(self, *terms: Term) -> Argument:
        argument = self
        for part in subterms(*[term for term in terms if not self.state.context.defines(term)], bodies=False):
            if not argument.state.context.defines(part):
                argument = argument.having(*self.scope.conditions(part))
        return argument

    def rewriting(self, fact: Fact, equal: Term) -> Argument:
        """The fact, whose term has the same normal form as one of plain sign."""
        ready = self.defining(fact.term, equal)
        with suppress(*DEAD_ENDS):
            return replace(self, state=ready.state.have_as(fact, equal))
        return replace(self, state=ready._with_signs_of_factors(fact.term, equal).state.have_as(fact, equal))

    def _with_signs_of_factors(self, *terms: Term) -> Argument:
        """The normal form splits a root or a logarithm only into factors whose signs it sees."""
        argument = self
        for part in subterms(*terms, bodies=False):
            if part.op in ("sqrt", "pow", "ln", "log2", "log10", "log") and part.variables:
                for factor in [part.args[0], *[f for f, _ in argument.state.form(part.args[0]).factors[1]]]:
                    with suppress(*DEAD_ENDS):
                        argument = argument._with_sign(factor)
        return argument

    def _with_sign(self, term: Term, strict: bool = True) -> Argument:
        for strictly in dict.fromkeys((strict, False)):
            if side := self.scope.sign(term, strictly):
                return self.having(Fact(signed(term, side), strictly))
        return self

    def having(self, *facts: Fact) -> Argument:
        return reduce(Argument._having, facts, self)

    def _having(self, fact: Fact) -> Argument:
        if self.shows(fact):
            return self
        ready = self.defining(fact.term)
        for way in (Argument._by_normal_form, Argument._by_signs_of_parts, Argument._by_prover):
            with suppress(*DEAD_ENDS):
                if (after := way(ready, fact)).shows(fact):
                    return after
        raise Unproved(fact)

    def _by_normal_form(self, fact: Fact) -> Argument:
        """The fact is evident in normal form, or is a positive multiple of a hypothesis."""
        if self.shows(fact):
            return self
        scale, factors = (form := self.state.form(fact.term)).factors
        for equal in (form.term, mul(num(scale), *[f**n for f, n in factors])):
            if self.shows(Fact(equal, fact.strict)):
                return replace(self, state=self.state.have_as(fact, equal))
        return self

    def _by_signs_of_parts(self, fact: Fact) -> Argument:
        term = fact.term
        if term.op == "neg" and term.args[0].op != "add":
            term = term.args[0]
        if term.op in ("ln", "log2", "log10"):
            return self._with_sign(term.args[0] - 1, fact.strict)
        if term.op not in _SIGN_OF_PARTS:
            return self
        if term.op in ("add", "min") and not all(self.scope.holds(Fact(part)) for part in term.args):
            return self
        argument = self
        for part in term.args[:1] if term.op == "pow" else term.args:
            argument = argument._with_sign(part, fact.strict)
        return argument

    def _by_prover(self, fact: Fact) -> Argument:
        """Long hypotheses and integers slow the prover and are seldom needed, so it first does without."""
        scope = self.scope
        short = tuple([known for known in scope.facts if known.term.size <= _LONG_HYPOTHESIS])
        ends = [end for name in sorted(scope.integers) for end in bounds_of(scope.context, name)]
        light, whole = Sequent((*short, *ends), frozenset(), fact), Sequent(scope.facts, scope.integers, fact)
        for sequent in dict.fromkeys([light, whole]):
            if sequent not in scope.refused:
                with suppress(Stuck):
                    return replace(self, state=self.state.use(*searched(sequent)))
                scope.refused.add(sequent)
        raise Stuck

    def by_cases(self, fact: Fact, term: Term, *cases: Callable[[Argument], Argument]) -> Argument:
        """The fact, by the first case where term >= 0 and by the second where term < 0."""
        ready = self.defining(term)

        def branch(case: Callable[[Argument], Argument]) -> Callable[[PartialProof], Proof]:
            return lambda state: case(replace(self, state=state)).close()

        proof = ready.state.towards(fact).split(term, *map(branch, cases))
        return replace(self, state=ready.state.have(fact, proof))

    def adding(self, fact: Fact, *parts: Fact) -> Argument:
        """The fact, which is the sum of these."""
        return self.rewriting(fact, add(*[part.term for part in parts]))

    def scaling(self, fact: Fact, other: Fact, factor: Term, inverse: bool = False) -> Argument:
        """The fact, which is the other one times a positive factor, or divided by it."""
        if factor is ONE:
            return self if self.shows(fact) else self.rewriting(fact, other.term)
        equal = quotient(other.term, factor) if inverse else other.term * factor
        return self.having(Fact(factor, inverse)).rewriting(fact, equal)

    def comparing(self, small: Term, large: Term) -> Argument:
        """small <= large, for terms of one shape: each operation passes on the order of its arguments."""
        fact, ready = at_most(small, large), self.defining(small, large)
        if ready.shows(fact):
            return ready
        if ready.scope.holds(Fact(-fact.term)):
            with suppress(*DEAD_ENDS):
                return ready.rewriting(fact, ZERO)
        if small.op != large.op or len(small.args) != len(large.args) or small.data is not None:
            return ready.having(fact)
        gaps = []
        for place, (old, new) in enumerate(zip(small.args, large.args)):
            if old is not new:
                side = 1 if ready.shows(at_most(old, new)) else self.scope.sign(new - old, strict=False)
                low, high = (old, new) if side >= 0 else (new, old)
                ready = ready.comparing(low, high)
                before, after = large.args[:place], small.args[place + 1 :]
                if small.op in ("add", "neg"):
                    gaps.append(at_most(low, high))
                elif small.op == "mul":
                    others = signed(mul(*before, *after), side or 1)
                    ready = ready.having(Fact(others))
                    gaps.append(Fact(at_most(low, high).term * others))
                else:
                    ready, gap = ready._monotone(small.op, before, after, low, high, side or 1)
                    gaps.append(gap)
        return ready.adding(fact, *gaps)

    def _monotone(
        self, op: str, before: tuple[Term, ...], after: tuple[Term, ...], low: Term, high: Term, side: int
    ) -> tuple[Argument, Fact]:
        """That a function rises, or falls, as one argument goes from low to high."""
        others = {f"c{place}": arg for place, arg in enumerate((*before, *after))}
        names = list(map(var, others))
        at_low, at_high = [call(op, *names[: len(before)], var(end), *names[len(before) :]) for end in "uv"]
        values = {**others, "u": low, "v": high}
        signs: list[Fact] = []
        for name, value in values.items() if op not in ("max", "min", "exp") else ():
            ways = [Fact(signed(var(name), sign), strict) for strict in (True, False) for sign in (1, -1)]
            signs += [way for way in ways if self.scope.holds(way.at({name: value}))][:1]
        goal = at_most(*(at_low, at_high)[::side])
        lemma = searched(Sequent((*signs, at_most(var("u"), var("v"))), frozenset(), goal))
        return self.using(lemma, values), goal.at(values)


def proved(scope: Scope, premises: Iterable[Fact], goal: Fact, way: Callable[[Argument], Argument]) -> Lemma:
    """That the goal follows from the scope's facts and the premises."""
    premises = tuple(premises)
    proof = way(Argument.start(scope, goal, *premises)).close()
    return Lemma(Sequent((*scope.facts, *premises), scope.integers, goal), proof)


@lru_cache(maxsize=512)
def searched(sequent: Sequent) -> Lemma:
    """By the general prover, with a fixed effort. Raises Stuck if that is not enough."""
    prover = Prover()
    prover.pause_at = _MAX_SUBGOALS
    if not Context(sequent.integers, sequent.premises).contradictory:
        with suppress(Paused, OutOfTime), time_limit(_SHARE_OF_TIME * seconds_left()):
            for budget in _BUDGETS:
                cutoffs = prover.cutoffs
                with suppress(*DEAD_ENDS):
                    return Lemma(sequent, Guide(prover, (), Hints()).prove(sequent, budget))
                if prover.cutoffs == cutoffs:
                    break
    check_time()
    raise Stuck
