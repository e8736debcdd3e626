"""Bounds psi on ln E[exp(theta*Z)] that the hypotheses suggest, and the theta that is best for each.

These are guesses. The tactic that takes one proves it.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from symbounds.kernel.binder_rules import kind_of
from symbounds.kernel.function_rules import mean
from symbounds.kernel.functions.row import exp, ln
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.rules import equation
from symbounds.kernel.statements import Fact, facts_of
from symbounds.kernel.terms import INFINITY, ONE, ZERO, Term, add, call, num, substitute, subterms, var
from symbounds.search.binders.instances import matches, quantifiers
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.triggers import guards_of
from symbounds.search.forms import Form
from symbounds.search.prove.prover import DEAD_ENDS

THETA = var("theta?")  # no user's variable has this name


class Cumulant(NamedTuple):
    """psi is the sum of weight*statistic. The weights are terms in THETA, and the statistics are not."""

    parts: tuple[tuple[Term, Term], ...]
    # The best theta for a level, from that level, the number of terms, and each statistic summed over them.
    best: Callable[..., Term]
    conditions: tuple[Term, ...] = ()  # on THETA
    tighter: tuple[Term, ...] = ()  # bounds that are to be proved first


def affine(form: Form, atom: Term) -> tuple[Term, Term] | None:
    """As `Form.linear`, but another binder may hold the atom in its body."""
    parts = form.coefficients(atom)
    return (parts[1], parts[0]) if len(parts) == 2 and atom not in subterms(*parts, bodies=False) else None


def said_of(state: BinderProof, term: Term) -> Iterator[Fact]:
    """The facts, and the instances of quantified ones, that have this term. Their ranges are not checked."""
    for fact in state.context.facts:
        names, body = quantifiers(fact.term)
        if body.op == "exists":
            continue
        for said in facts_of(body) if names else [fact]:
            for pattern in subterms(said.term, bodies=False):
                if pattern.op == term.op:
                    yield from [said.at(values) for values in matches(pattern, term, names, {})]


def limits(state: BinderProof, term: Term, outcome: str) -> tuple[Term | None, Term | None]:
    """The first lower and upper bounds on the term that are not random."""
    found: dict[int, Term] = {}
    for fact in said_of(state, term):
        with suppress(*DEAD_ENDS):
            form = state.form(fact.term)
            powers = form.coefficients(state.form(term).term)
            if len(powers) == 3 and all(c.op == "num" for c in powers):  # Z^2 <= 1, or Z^2 <= Z
                c, b, a = powers
                roots = [(-b + side * call("sqrt", b**2 - 4 * a * c)) / (2 * a) for side in (1, -1)]
                edges = dict(zip((1, -1), roots)) if a.data < 0 else {}
            elif line := affine(form, state.form(term).term):
                edges = {state.context.enclose(line[0]).sign(strict=True): -line[1] / line[0]}
            elif line := affine(form, state.form(call("abs", term)).term):
                edges = {1: line[1] / line[0], -1: -line[1] / line[0]} if line[0].data < 0 else {}
            else:
                continue
            found = {side: edge for side, edge in edges.items() if outcome not in edge.variables} | found
    known = state.context.enclose(term)
    found = {side: num(end) for side, end in ((1, known.lo), (-1, known.hi)) if is_finite(end)} | found
    low, high = [state.form(found[side]).term if side in found else None for side in (1, -1)]
    return low, high


def value_of(state: BinderProof, term: Term, outcome: str) -> Term:
    """What a hypothesis says that the term equals; otherwise the term."""
    low, high = limits(state, term, outcome)
    return low if low is not None and low is high else term


def _around_core(state: BinderProof, z: Term, outcome: str) -> tuple[Term, Term, Term]:
    """The random term as scale*core + shift, where the hypotheses are likely to speak of the core."""
    form = state.form(z)
    random = [atom for atom in form.slots if outcome in atom.variables]
    line = affine(form, random[0]) if len(random) == 1 and random[0].op != "step" else None
    return (line[0], random[0], line[1]) if line else (ONE, z, ZERO)


def centre_of(state: BinderProof, z: Term, outcome: str) -> Term:
    """The mean of a random term, as the hypotheses give it if they do."""
    scale, core, shift = _around_core(state, z, outcome)
    return state.form(scale * value_of(state, mean(core, outcome), outcome) + shift).term


def premises(state: BinderProof, z: Term, outcome: str) -> list[Fact]:
    """What the bounds below take from the hypotheses, in its plainest form."""
    core = _around_core(state, z, outcome)[1]
    (low, high), expected = limits(state, core, outcome), mean(core, outcome)
    sure = [call("<=", a, b) for a, b in ((low, core), (core, high)) if a and b]
    facts = [Fact(Term("all", (condition, INFINITY, INFINITY), outcome), True) for condition in sure]
    value = value_of(state, expected, outcome)
    return facts if value is expected else [*facts, *equation(expected, value)]


def cumulants(state: BinderProof, z: Term, outcome: str, rising: bool) -> Iterator[Cumulant]:
    """Bounds for a random term, where theta >= 0 if `rising`, and theta <= 0 otherwise."""
    scale, core, shift = _around_core(state, z, outcome)
    yield from _assumed(state, core, scale, shift, outcome)
    low, high = limits(state, core, outcome)
    centre = centre_of(state, z, outcome)
    if low is not None and high is not None:
        exact = _sub_gaussian(centre, (scale * (high - low)) ** 2 / 4)
        largest = _largest(state, scale, outcome)
        if largest is None:
            yield exact
        else:
            psi = add(*[weight * statistic for weight, statistic in exact.parts])
            yield _sub_gaussian(centre, (largest * (high - low)) ** 2 / 4)._replace(tighter=(psi,))
        if (scale, shift, low, high) == (ONE, ZERO, ZERO, ONE):
            yield Cumulant(((exp(THETA) - 1, centre),), lambda level, count, total: ln(level / total))
            yield Cumulant(
                ((ln(1 - centre + centre * exp(THETA)), ONE),),
                lambda level, count, _: _logit(level / count) - _logit(centre),
            )
    reach = high if rising else None if low is None else -low
    if reach is not None and centre is ZERO and (scale, shift) == (ONE, ZERO):
        yield _bernstein(value_of(state, mean(core**2, outcome), outcome), reach, 1 if rising else -1)


def _logit(p: Term) -> Term:
    return ln(p / (1 - p))


def _largest(state: BinderProof, scale: Term, outcome: str) -> Term | None:
    """A bound on the size of a weight, if that is an unknown function's value and the hypotheses give one."""
    low, high = limits(state, scale, outcome) if scale.op == "entry" else (None, None)
    return high if low and high and state.context.enclose(low + high).lo >= 0 else None


def _sub_gaussian(centre: Term, variance: Term) -> Cumulant:
    return Cumulant(((THETA, centre), (THETA**2 / 2, variance)), lambda level, count, m, v: (level - m) / v)


def _bernstein(variance: Term, reach: Term, side: int) -> Cumulant:
    """For a centred term that goes no further than `reach` on that side."""
    size = THETA if side > 0 else -THETA
    return Cumulant(
        ((THETA**2 / (2 * (1 - size * reach / 3)), variance),),
        lambda level, count, v: level / (v + side * reach * level / 3),
        (call(">", 3 - size * reach, ZERO),),
    )


def _assumed(state: BinderProof, core: Term, scale: Term, shift: Term, outcome: str) -> Iterator[Cumulant]:
    """From a hypothesis E[exp(l*(Z - m))] <= exp(a*l + b*l^2) for all l, or for small l."""
    for fact in state.context.facts:
        names, body = quantifiers(fact.term)
        if not names or body.op not in ("<=", ">="):
            continue
        moment, bound = body.args if body.op == "<=" else body.args[::-1]
        if kind_of(moment) != "linear" or moment.args[0].op != "exp":
            continue
        exponent = substitute(moment.args[0].args[0], {moment.data: var(outcome)})
        for values in [
            v
            for part in subterms(exponent, bodies=False)
            if part.op == core.op
            for v in matches(part, core, names, {})
        ]:
            free = [name for name in names if name not in values]
            with suppress(*DEAD_ENDS):
                line = affine(state.form(substitute(exponent, values)), state.form(core).term)
                if len(free) == 1 and line and line[0] is var(free[0]):
                    psi = state.form(ln(substitute(bound, values)) - line[1]).coefficients(line[0])
                    if len(psi) == 3:
                        moments = [
                            state.form(t).term for t in (scale * psi[1] + shift, 2 * psi[2] * scale**2)
                        ]
                        rate = {**values, free[0]: THETA if scale is ONE else scale * THETA}
                        guards = [substitute(g, rate) for g in guards_of(fact.term) if free[0] in g.variables]
                        yield _sub_gaussian(*moments)._replace(conditions=tuple(guards))
