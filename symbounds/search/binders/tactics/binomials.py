"""Sums of binomial coefficients: whole rows by the binomial theorem, and parts by Chernoff's bound."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.functions.row import exp, ln
from symbounds.kernel.ranges import enter
from symbounds.kernel.rules import Proof
from symbounds.kernel.terms import ONE, ZERO, Term, mul, num, substitute, subterms, var
from symbounds.search.binders import binomials
from symbounds.search.binders.closing import by_numbers
from symbounds.search.binders.expansion import at_any_point, identically, linear_binders
from symbounds.search.binders.lemmas import Schema
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.reindexing import overlapping
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.forms import Form, has


def of_a_row(state: BinderProof) -> Iterator[Move]:
    totals = [b for b in linear_binders(state.goal.term) if has(b, frozenset(["binomial"]))]
    for total in totals if len(totals) == 1 else ():
        rows = [p for p in subterms(total.args[0]) if p.op == "binomial" and p.args[1] is var(total.data)]
        if total.op != "sum" or len(rows) != 1 or total.data in rows[0].args[0].variables:
            continue
        size, last = rows[0].args[0], total.args[2]
        if (values := _powers(state, total, rows[0])) is None:
            continue
        if state.form(size - last).term is not ZERO and values["x"] is ONE and values["y"] is ONE:
            weight = state.form(exp(values["l"])).term
            for x in _tilts(state, size, last, weight):
                at = {"m": size, "n": last, "w": weight, "x": x}
                yield Move(1, partial(_using, total, [binomials.CHERNOFF], at))
        yield Move(1, partial(_using, total, binomials.THEOREM, {"m": size, **values}))


def _tilts(state: BinderProof, size: Term, last: Term, weight: Term) -> list[Term]:
    """Chernoff's parameter: Sauer's choice, the best one, none, or a base that the goal has."""
    end = last.args[0] if last.op == "floor" else last
    bases = [
        p.args[0] for p in subterms(state.goal.term, bodies=False) if p.op == "pow" and p.args[1] is last
    ]
    return [end / (weight * size), end / (weight * (size - end)), ONE, *bases]


def _factors(term: Term) -> list[Term]:
    return [factor for arg in term.args for factor in _factors(arg)] if term.op == "mul" else [term]


def _powers(state: BinderProof, total: Term, coefficient: Term) -> dict[str, Term] | None:
    """x, y and l for which the terms are a multiple of C(m, k) x^k exp(l k) y^(m - k)."""
    inside, point = at_any_point(state.context, total)
    bases: dict[Term, list[Term]] = {ONE: [], num(-1): []}
    rate = ZERO
    for factor in _factors(total.args[0]):
        if factor is coefficient or total.data not in factor.variables:
            continue
        here = substitute(factor, {total.data: point})
        if inside.enclose(here).above_zero(strict=True):
            rate += ln(substitute(here, {point.data: point + 1})) - ln(here)
        elif here.op == "pow" and (line := Form(here.args[1], inside).linear(point)) and line[0] in bases:
            bases[line[0]].append(here.args[0])
        else:
            return None
    values = {"x": mul(*bases[ONE]), "y": mul(*bases[num(-1)]), "l": Form(rate, inside).term}
    return None if any(point.data in value.variables for value in values.values()) else values


def _using(total: Term, lemmas: list[Schema], values: dict[str, Term], state: BinderProof) -> Proof:
    """The goal's sum is a multiple of the lemma's, or of a part of it."""
    for lemma in lemmas:
        state = lemma.specialized(state, {}, **values)
    known = next(
        part for part in linear_binders(state.facts[-1].term) if part not in subterms(*values.values())
    )
    inside, point = at_any_point(state.context, total)
    scale = Form(enter(total, point)[0] / enter(known, point)[0], inside).term
    part = Term("sum", (known.args[0], *total.args[1:]), known.data)
    state = overlapping(state.defining(part), known, part)[0]
    for sign in (ONE, num(-1)):
        state = state.termwise(((sign, total), (-sign * scale, part)), method=identically)
    return by_numbers(state)
