"""Turning a goal in a cluttered context into a small lemma of its own, which can be cached and reused."""

from __future__ import annotations

from contextlib import suppress
from functools import reduce

from flint import fmpq

from symbounds.kernel.context import Context
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.limits import Undecided
from symbounds.kernel.rules import Rejected
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import Term, mul, num, var
from symbounds.search.forms import difference, quotient, signed
from symbounds.search.prove.partial_proof import Path, Stuck

_MAX_PAIRS = 12


def restated(path: Path) -> tuple[Path, Sequent]:
    """The path, extended until it shows the premises of a sequent that has its goal; and that sequent."""
    for fact in path.facts:
        if not is_plain(fact):
            path = _simplified(path, fact)
    if any(path.context.enclose(fact.term).hi == 0 for fact in path.facts):
        path = _without_equals(path)
        for fact in path.facts:
            path = path if is_plain(fact) else _simplified(path, fact)
    for name in sorted(_names(path.facts) - path.goal.term.variables):
        with suppress(Stuck, Rejected, Undecided):
            path = _without(path, name)
    return path, _sequent(path)


def _names(facts: tuple[Fact, ...] | list[Fact]) -> frozenset[str]:
    return frozenset().union(*[fact.term.variables for fact in facts])


def is_plain(fact: Fact) -> bool:
    """Whether the fact compares one variable with a rational."""
    return len(fact.term.variables) == 1 and _is_affine(fact.term)


def _is_affine(term: Term) -> bool:
    if term.op in ("mul", "inv"):
        moving = sum(bool(arg.variables) for arg in term.args)
        return moving <= (term.op == "mul") and all(map(_is_affine, term.args))
    return term.op in ("var", "num", "add", "neg") and all(map(_is_affine, term.args))


def bounds_of(context: Context, name: str) -> list[Fact]:
    """The rational bounds that the context has for a variable."""
    x, known = var(name), context.enclose(var(name))
    found = [Fact(difference(x, num(known.lo)), known.lo_open)] if is_finite(known.lo) else []
    return found + ([Fact(difference(num(known.hi), x), known.hi_open)] if is_finite(known.hi) else [])


def _rewritten(path: Path, fact: Fact, equal: Term) -> Path:
    """Restating must not search, as every search begins by restating."""
    if not path.context.defines(fact.term):
        raise Stuck
    return path.have_as(fact, equal)


def _simplified(path: Path, fact: Fact) -> Path:
    """Divide a fact by its factors of known sign, and write it in normal form if that is not much longer."""
    try:
        form = path.form(fact.term)
        constant, factors = form.factors
        sign, kept, dropped = 1 if constant > 0 else -1, [], [num(abs(constant))]
        for factor, power in factors:
            side = path.context.enclose(factor).sign(strict=True)
            if side and path.context.defines(factor):
                sign *= side ** abs(power)
                dropped.append(signed(factor, side) ** power)
            elif power < 0:
                return path
            else:
                kept.append(factor if power == 1 else factor**power)
        term = signed(mul(*kept), sign)
        simple = Fact(path.form(term).term if len(kept) == 1 else term, fact.strict)
        if not constant or not kept or simple.term.size > 2 * fact.term.size + 6:
            return path
        path = _rewritten(path, simple, quotient(fact.term, mul(*dropped)))
        if path.context.integers >= simple.term.variables:
            path, simple = _rounded(path, simple)
    except (Undecided, Rejected, Stuck):
        return path
    return path.keeping(dict.fromkeys(simple if other == fact else other for other in path.facts))


def _rounded(path: Path, fact: Fact) -> tuple[Path, Fact]:
    """Scale a fact about integers to whole coefficients, and round its constant."""
    form = path.form(fact.term)
    if (
        form.ratio.top.is_constant()
        or not form.ratio.bottom.is_one()
        or not all(map(path.context.is_integer, form.slots))
    ):
        return path, fact
    scale = reduce(fmpq.gcd, [c for powers, c in form.ratio.top.terms() if any(powers)])
    scaled = path.form(fact.term / num(scale))
    constant = sum([c for powers, c in scaled.ratio.top.terms() if not any(powers)], fmpq(0))
    whole = constant.ceil() - 1 if fact.strict else constant.floor()
    rounded = Fact(path.form(scaled.term + num(whole - constant)).term)
    path = _rewritten(path, Fact(scaled.term, fact.strict), fact.term / num(scale))
    return path.have(rounded, path.towards(rounded).close()), rounded


def _solved(path: Path, name: str) -> tuple[Path, Term] | None:
    """A value that the facts force the variable to equal, and the path extended to show it."""
    known = path.context.enclose(var(name))
    if known.lo == known.hi:
        return path, num(known.lo)
    tight = [f for f in path.facts if name in f.term.variables and path.context.enclose(f.term).hi == 0]
    for edge in path.region().edges(name) if tight else ():
        if edge.fact in tight:
            gap, zero = var(name) - edge.value, signed(quotient(edge.fact.term, edge.weight), edge.side)
            with suppress(Stuck, Rejected, Undecided):
                return _rewritten(_rewritten(path, Fact(gap), zero), Fact(-gap), -zero), edge.value
    return None


def _without_equals(path: Path) -> Path:
    """Eliminate each variable that an equation determines, real ones first."""
    for name in sorted(
        _names(path.facts), key=lambda n: (n in path.context.integers, n in path.goal.term.variables, n)
    ):
        if solved := _solved(path, name):
            path, value = solved
            moved = [fact.at({name: value}) for fact in path.facts]
            path = path.equal(name, value).keeping(moved)
    return path


def _without(path: Path, name: str) -> Path:
    """Fourier-Motzkin: replace the facts about a variable by what they say of the others."""
    holding = [fact for fact in path.facts if name in fact.term.variables]
    others = [fact for fact in path.facts if fact not in holding]
    if all(map(is_plain, holding)):
        return path.keeping(others)
    edges = path.region().edges(name)
    pairs = [(low, high) for low in edges for high in edges if low.side > high.side]
    if len(pairs) > _MAX_PAIRS:
        return path
    reduced = path.keeping(others)
    for low, high in pairs:
        if not (is_plain(low.fact) and is_plain(high.fact)):
            total = quotient(low.fact.term, low.weight) + quotient(high.fact.term, high.weight)
            fact = Fact(path.form(total).term, low.fact.strict or high.fact.strict)
            reduced = _simplified(_rewritten(reduced, fact, total).keeping((*reduced.facts, fact)), fact)
    exact = len(edges) == len(holding) and name not in path.context.integers
    if exact or reduced.context.contradictory:
        return reduced
    samples = reduced.region().samples
    return reduced if samples.allow(path.goal.term) and samples.defined(path.goal.term) else path


def _sequent(path: Path) -> Sequent:
    plain = Context(path.context.integers, filter(is_plain, path.facts))
    linked = [fact for fact in dict.fromkeys(path.facts) if not is_plain(fact) and not plain.shows(fact)]
    for fact in list(linked):
        rivals = [other for other in linked if other != fact and other.term.variables == fact.term.variables]
        if any(Context(plain.integers, [other]).shows(fact) for other in rivals):
            linked.remove(fact)
    names = _names(linked) | path.goal.term.variables
    bounds = [fact for name in sorted(names) for fact in bounds_of(plain, name)]
    linked.sort(key=lambda fact: (fact.term.size, fact.term.digest))
    return Sequent((*bounds, *linked), path.context.integers & names, path.goal)
