"""Sums of independent numbers or vectors: their mean squares, and what those say of their sizes and tails."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.kernel.algebra import normal_form
from symbounds.kernel.binder_rules import kind_of
from symbounds.kernel.function_rules import mean
from symbounds.kernel.ranges import extent, with_body
from symbounds.kernel.rules import Proof, equation
from symbounds.kernel.sorts import VECTOR, marked
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ORIGIN, ZERO, Term, add, call, num, renamed, substitute, subterms, var
from symbounds.search.binders.cumulants import premises
from symbounds.search.binders.expansion import linear_binders, projected, with_projection
from symbounds.search.binders.independence import (
    balanced,
    below_a_square,
    by_a_zero,
    dominated,
    groups,
    member,
    newest,
    only,
    second_moment_of_sum,
    square,
    vanishing,
)
from symbounds.search.binders.norms import dot
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.rewriting import line_in
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.binders.tactics.multipliers import by_an_estimate
from symbounds.search.forms import replace
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS

_MEMBER_BUDGET = 2  # for what is said of one term of the sum


class _Deviation:
    """A term scale*span + offset whose mean is to be 0, so that it is a multiple of a centred sum."""

    def __init__(self, state: BinderProof, term: Term, outcome: str) -> None:
        spans = [p for p in subterms(term, bodies=False) if p.op == "sum" and outcome in p.variables]
        unknown = var(marked("?", term.sort))
        is_one = [span.sort for span in spans] == [term.sort]
        line = line_in(replace(term, {spans[0]: unknown}), unknown, state.context) if is_one else None
        if line is None or any(outcome in part.variables for part in line):
            raise Stuck
        self.term, self.outcome, (self.scale, self.offset) = term, outcome, line
        self.span = span = renamed(spans[0], state.fresh(spans[0].data, spans[0]))
        self.is_shared = not any(map(kind_of, subterms(self.offset)))  # whether the terms have one mean
        self.centre = mean(span.args[0], outcome)
        if self.is_shared:
            self.centre = normal_form(-self.offset / (self.scale * (extent(span) or ONE)), state.context)
        self.centred = span if self.centre in (ZERO, ORIGIN) else with_body(span, span.args[0] - self.centre)
        self.squares = with_body(span, mean(square(self.centred.args[0]), outcome))
        self.moment, self.value = mean(square(term), outcome), self.scale**2 * self.squares

    def _for_each(self, claim: Term) -> Term:
        return Term("all_integers", (claim, *self.span.args[1:]), self.span.data)

    def with_squares(self, state: BinderProof) -> BinderProof:
        """Show that the terms have variances."""
        for fact in premises(state, self.span.args[0], self.outcome) if self.term.sort != VECTOR else ():
            state = state.general(self._for_each(fact.term)) if fact.term.op == "all" else state
        return state.defining(self.value)

    def with_value(self, state: BinderProof) -> BinderProof:
        """Add that the moment equals its value, as the cross terms vanish."""
        return only(state, self.moment - self.value, self._derived)

    def _at_a_term(self, outside: BinderProof, state: BinderProof) -> Proof:
        return state.instance(self.squares, newest(state, outside)).prove()

    def _is_centred(self, outside: BinderProof, state: BinderProof) -> Proof:
        index = newest(state, outside)
        one, variance = mean(member(self.centred, index), self.outcome), member(self.squares, index)
        return dominated(
            state.instance(self.squares, index), one, ((ONE, variance),), ONE, below_a_square
        ).prove()

    def _derived(self, state: BinderProof) -> BinderProof:
        each = self._for_each(call("=", mean(self.centred.args[0], self.outcome), _zero(self.term)))
        state = state.general(each, partial(self._is_centred, state))
        means, bias = with_body(self.span, self.centre), ZERO
        if not self.is_shared:
            bias, state = (
                self.scale * means + self.offset,
                state.general(means, partial(self._at_a_term, state)),
            )
            state = state.having(equation(bias, ZERO))
        whole, outer = mean(square(self.centred), self.outcome), state
        state = only(
            state, whole - self.squares, lambda s: second_moment_of_sum(s, self.centred, self.outcome, each)
        )

        def same_square(inner: BinderProof) -> Proof:
            here = {self.outcome: newest(inner, outer)}
            term, own, moved = [substitute(t, here) for t in (self.term, self.span, self.centred)]
            if moved is own:
                return inner.adding_up()
            # The two squares differ by the product of the difference of their roots, and this sum.
            both, parts = self.scale * (term + self.scale * moved), [(ONE, moved), (-ONE, own)]
            if term.sort != VECTOR:
                parts += [] if self.is_shared else [(ONE, means)]
                inner, zero = balanced(inner, tuple(parts), self.centre if self.is_shared else ZERO)
                return by_a_zero(inner, both * (zero - bias / self.scale))
            for _, total in parts:
                inner = with_projection(inner, total, both)
            inner, zero = balanced(
                inner, tuple([(c, projected(b, both)) for c, b in parts]), dot(self.centre, both)
            )
            return by_a_zero(inner, add(zero, *[c * (dot(b, both) - projected(b, both)) for c, b in parts]))

        state = dominated(state, self.moment, ((self.scale**2, whole),), ZERO, same_square)
        state, zero = balanced(state, ((ONE, self.moment), (-(self.scale**2), whole)), method=same_square)
        return vanishing(state, self.moment - self.value, zero, self.scale**2 * (whole - self.squares))


def _zero(term: Term) -> Term:
    return ORIGIN if term.sort == VECTOR else ZERO


def by_the_mean_square(state: BinderProof) -> Iterator[Move]:
    """The goal has the mean square of a centred sum, its mean size, or the chance that it is large."""
    has_rates = any(part.op in ("exp", "ln") for part in subterms(state.goal.term))
    for atom in [b for b in linear_binders(state.goal.term) if b.op == "mean"] if groups(state) else ():
        body, outcome = atom.args[0], atom.data
        with suppress(*DEAD_ENDS):
            if body.op == "pow" and body.args[1] is num(2):
                yield Move(1, partial(_as_a_sum, atom, _Deviation(state, _signed(body.args[0]), outcome)))
            elif body.op in ("abs", "norm"):
                enough = _bound_on(state, atom) ** 2
                yield Move(1, partial(_by_comparison, enough, _Deviation(state, body.args[0], outcome)))
            elif body.op in (">", ">=") and outcome not in body.args[1].variables and not has_rates:
                enough = _bound_on(state, atom) * body.args[1] ** 2
                yield Move(
                    1, partial(_by_comparison, enough, _Deviation(state, _signed(body.args[0]), outcome))
                )


def _signed(term: Term) -> Term:
    return term.args[0] if term.op in ("abs", "norm") else term


def _bound_on(state: BinderProof, atom: Term) -> Term:
    line = state.form(state.goal.term).linear(atom)
    if line is None or not state.context.shows(Fact(-line[0], True)):
        raise Stuck
    return state.form(-line[1] / line[0]).term


def _as_a_sum(atom: Term, deviation: _Deviation, state: BinderProof) -> Proof:
    """That the value would be enough is shown first, as it is the likelier to fail."""
    state = deviation.with_squares(state.within(_MEMBER_BUDGET))
    rest = Fact(replace(state.goal.term, {atom: deviation.value}), state.goal.strict)
    proof = state.towards(rest).prove()
    state, zero = balanced(deviation.with_value(state), ((ONE, atom), (-ONE, deviation.moment)))
    state = vanishing(state, atom - deviation.value, zero, deviation.moment - deviation.value)
    return state.have(rest, proof).rewriting(atom, deviation.value).close()


def _by_comparison(enough: Term, deviation: _Deviation, state: BinderProof) -> Proof:
    """The goal follows by Chebyshev's inequality or by Jensen's, once the mean square is at most `enough`."""
    state = deviation.with_squares(state.within(_MEMBER_BUDGET)).have(Fact(enough - deviation.value))
    bounded = Fact(enough - deviation.moment)
    proof = deviation.with_value(state.towards(bounded)).adding_up(
        enough - deviation.value, -(deviation.moment - deviation.value)
    )
    facts = [fact for fact in state.facts if not linear_binders(fact.term)]
    return next(by_an_estimate(state)).run(state.keeping(facts).have(bounded, proof))
