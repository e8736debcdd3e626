"""Guesses about a body at a family's point: its factors, its ends, and its value where another is given."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from symbounds.kernel.context import Context
from symbounds.kernel.derivative import derivative
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.signatures import CONDITIONS
from symbounds.kernel.sorts import REAL
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, add, call, fresh_name, mul, num, subterms, var
from symbounds.search.binders.closing import atoms, informative
from symbounds.search.binders.family import Family
from symbounds.search.forms import Form, negated, replace, solutions
from symbounds.search.prove.prover import DEAD_ENDS


class Ends(NamedTuple):
    low: Term | None
    high: Term | None


def factors(term: Term) -> list[Term]:
    """Of a product as it is written."""
    if term.op == "mul":
        return [factor for arg in term.args for factor in factors(arg)]
    return [num(-1), *factors(term.args[0])] if term.op == "neg" else [term]


def stand_in(context: Context, part: Term, *others: Term) -> tuple[Context, Term]:
    """A new variable, with the sign of the part."""
    taken = context.variables.union(*[term.variables for term in (part, *others)])
    x = var(name := fresh_name("y", taken))
    side, context = context.enclose(part).sign(strict=False), context.introduce(name, False)
    return context.assume(Fact(x if side > 0 else -x, True)) if side else context, x


def slope(context: Context, term: Term, part: Term) -> Term:
    """The derivative of a term in one of its parts. Its other binders and unknown values count as fixed."""
    x = stand_in(context, part, term)[1]
    return replace(derivative(replace(term, {part: x}), x.data)[0], {x: part})


def roots(context: Context, term: Term, part: Term) -> list[Term]:
    """Values of one of its parts at which the term may vanish."""
    context, x = stand_in(context, part, term)
    found, opened = list[Term](), replace(term, {part: x})
    kinks = [p for p in subterms(opened, bodies=False) if p.op == "abs" and x.data in p.variables][-1:]
    for branch in [replace(opened, {k: u}) for k in kinks for u in (k.args[0], -k.args[0])] or [opened]:
        with suppress(*DEAD_ENDS):
            found += solutions(Form(branch, context), x.data, context)
    return [root for root in dict.fromkeys(found) if x.data not in root.variables]


def leaves(family: Family, term: Term) -> list[Term]:
    """The unknown values in a term that vary with the point, or else the point itself."""
    found = [atom for atom in atoms(term) if family.varies(atom)]
    return found or [var(family.name)] if family.varies(term) and var(family.name).sort == REAL else found


def where_equal(
    family: Family, terms: list[Term], body: Term, value: Term, context: Context
) -> Iterator[list[Term]]:
    """The terms where a body has a value: with it replaced, or else with one of its unknowns solved for."""
    if body in subterms(*terms, bodies=False):
        yield [replace(term, {body: value}) for term in terms]
    for leaf in leaves(family, body):
        if leaf is not body and leaf in subterms(*terms, bodies=False):
            for root in roots(context, body - value, leaf):
                yield [replace(term, {leaf: root}) for term in terms]


def affine(family: Family, term: Term) -> tuple[Term, Term, Term]:
    """(scale, z, shift), with term = scale * z + shift and only z varying. It keeps z plain."""
    form = family.inside.form(term)
    bottom = form.term_of(form.ratio.bottom)
    groups = form.grouped(family.varies)
    moving = [(product, weight) for product, weight in groups if product is not ONE]
    if family.varies(bottom) or not moving:
        return ONE, term, ZERO
    lead = moving[0][1]
    z = add(*[p if weight is lead else family.normal(weight / lead) * p for p, weight in moving])
    return family.normal(lead / bottom), z, family.normal(dict(groups).get(ONE, ZERO) / bottom)


def ends(family: Family, z: Term) -> Ends:
    """Fixed bounds on a varying term that the hypotheses suggest. They are still to be proved."""
    low, high = _stated_ends(family, z)
    known = family.inside.context.enclose(z)
    low = low or (num(known.lo) if is_finite(known.lo) and known.lo.height_bits() < 32 else None)
    high = high or (num(known.hi) if is_finite(known.hi) and known.hi.height_bits() < 32 else None)
    if low is None or high is None:
        other = _ends_by_parts(family, z)
        return Ends(low or other.low, high or other.high)
    return Ends(low, high)


def _stated_ends(family: Family, z: Term) -> Ends:
    context, found = family.inside.context, dict[int, Term]()
    own = set(leaves(family, z))
    for fact in informative(family.inside):
        if set(leaves(family, fact.term)) != own or fact.term.op in CONDITIONS:
            continue
        for leaf in list(leaves(family, z))[:1]:
            for root in roots(context, fact.term, leaf):
                with suppress(*DEAD_ENDS):
                    end = family.normal(replace(z, {leaf: root}))
                    side = 0 if family.varies(end) else _side(family, fact.term, z, leaf, root)
                    if side:
                        found.setdefault(side, end)
    return Ends(found.get(1), found.get(-1))


def _side(family: Family, fact: Term, z: Term, leaf: Term, root: Term) -> int:
    """1 if the fact lets z rise from its value at the root, and -1 if it lets it fall."""
    context = family.inside.context
    if any(part.op == "abs" and family.varies(part) for part in subterms(z, bodies=False)):
        return 0
    rate = slope(context, z, leaf)
    if family.varies(family.normal(rate)):
        return 0
    for kink in [p for p in subterms(fact, bodies=False) if p.op == "abs" and family.varies(p)][-1:]:
        branches = [replace(fact, {kink: u}) for u in (kink.args[0], -kink.args[0])]
        fact = next((b for b in branches if family.normal(replace(b, {leaf: root})) is ZERO), fact)
    curve = family.normal(slope(context, slope(context, fact, leaf), leaf))
    if context.enclose(curve).lo > 0:  # the fact holds outside its roots
        return 0
    return context.enclose(family.normal(replace(slope(context, fact, leaf), {leaf: root}) * rate)).sign(
        False
    )


def _ends_by_parts(family: Family, z: Term) -> Ends:
    context = family.inside.context
    if z.op == "neg":
        low, high = ends(family, z.args[0])
        return Ends(high and negated(high), low and negated(low))
    if z.op == "add":
        parts = [ends(family, arg) if family.varies(arg) else Ends(arg, arg) for arg in z.args]
        low, high = [None if None in column else add(*column) for column in zip(*parts)]
        return Ends(low, high)
    if z.op == "abs":
        low, high = ends(family, z.args[0])
        return Ends(ZERO, _reach(family, low, high))
    if z.op == "mul":
        moving = [arg for arg in z.args if family.varies(arg)]
        scale = mul(*[arg for arg in z.args if not family.varies(arg)])
        spans, side = [ends(family, arg) for arg in moving], context.enclose(scale).sign(strict=False)
        if len(moving) == 1 and side:
            return Ends(*[end and scale * end for end in spans[0]][::side])
        reaches = [_reach(family, *span) for span in spans]
        if None not in reaches:
            reach = mul(call("abs", scale), *filter(None, reaches))
            return Ends(-reach, reach)
    return Ends(None, None)


def _reach(family: Family, low: Term | None, high: Term | None) -> Term | None:
    """The largest size of a number between these ends."""
    if low is None or high is None:
        return None
    side = family.inside.context.enclose(family.normal(high + low)).sign(strict=False)
    return high if side > 0 else negated(low) if side < 0 else call("max", high, negated(low))
