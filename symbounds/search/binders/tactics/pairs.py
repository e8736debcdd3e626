"""A product of sums is a sum over pairs, which may be compared pair by pair, as in Chebyshev's inequality."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.ranges import enter, extent
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, add, mul, var
from symbounds.search.binders.closing import by_numbers
from symbounds.search.binders.expansion import identically, linear_binders
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move


def _is_double(total: Term) -> bool:
    return total.args[0].op == "sum" and total.args[0].args[1:] == total.args[1:]


def symmetrised(state: BinderProof) -> Iterator[Move]:
    totals = [total for total in linear_binders(state.goal.term) if total.op == "sum"]
    if len(totals) < 2 or len({total.args[1:] for total in totals}) > 1 or state.goal.strict:
        return
    form = state.form(state.goal.term)
    totals = [atom for atom in form.slots if atom in linear_binders(atom)]
    if any(atom not in totals and linear_binders(atom) for atom in form.slots):
        return
    products = []
    for product, weight in form.grouped(totals.__contains__):
        factors = [factor for factor, power in state.form(product).factors[1] for _ in range(power)]
        products.append((weight, factors))
    if max(sum([2 if _is_double(f) else 1 for f in factors]) for _, factors in products) == 2 and any(
        len(factors) == 2 for _, factors in products
    ):
        yield Move(1, partial(_over_pairs, products, totals[0], form.term_of(form.ratio.bottom)))


def _over_pairs(
    products: list[tuple[Term, list[Term]]], total: Term, bottom: Term, state: BinderProof
) -> Proof:
    count, i = extent(total) or ZERO, var(state.fresh("i"))
    j = var(state.fresh("j", i))

    def share(factors: list[Term], a: Term, b: Term) -> Term:
        if factors and _is_double(factors[0]):
            return enter(enter(factors[0], a)[0], b)[0]
        bodies = [enter(factor, point)[0] for factor, point in zip(factors, (a, b))]
        return mul(*bodies, *[1 / count] * (2 - len(bodies)))

    def by_order(pair: BinderProof) -> Proof:
        first, second = map(var, sorted(pair.context.variables - state.context.variables))
        return pair.cases(first - second)

    def compared(state: BinderProof) -> Proof:
        pairs = [w * share(fs, a, b) for w, fs in products for a, b in ((i, j), (j, i))]
        if any(factors and _is_double(factors[0]) for _, factors in products):
            # The mirror image of a double sum would need a swap, so the pairs are taken as they are.
            pairs = [2 * w * share(fs, i, j) for w, fs in products]
        inner = Term("sum", (state.form(add(*pairs) / bottom).term, *total.args[1:]), j.data)
        outer = Term("sum", (inner, *total.args[1:]), i.data)
        state = state.termwise(
            ((ONE, outer),), method=lambda row: row.termwise(((ONE, row.goal.term),), method=by_order).close()
        )
        rest = Fact(state.goal.term - outer / 2)
        return state.have(rest, identically(state.towards(rest))).adding_up(rest.term, outer / 2)

    return (
        compared(state)
        if state.context.shows(Fact(count, True))
        else state.split(-count, by_numbers, compared)
    )
