"""The rules for abs(A) <= constant*B: in one piece if the general prover can, and otherwise part by part."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, islice

from flint import fmpq

from symbounds.deriving.asymptotics.comparisons import (
    Comparison,
    Dominated,
    Rule,
    Way,
    bounds,
    raised,
    round_number,
    total,
)
from symbounds.deriving.asymptotics.eventually import eventually, throughout
from symbounds.deriving.asymptotics.expanding import Expander
from symbounds.deriving.asymptotics.lemmas import (
    Lemma,
    attempt,
    concluded,
    known,
    opening,
    required,
)
from symbounds.deriving.asymptotics.scales import Limit, Scale, logarithm
from symbounds.deriving.asymptotics.sums import (
    antiderivative_of,
    by_induction,
    equation,
    expand_binder,
    separated,
)
from symbounds.deriving.problem import Problem
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.statements import Fact, Relation, sides
from symbounds.kernel.terms import ONE, ZERO, E, Term, add, call, fresh_name, mul, num, substitute, var
from symbounds.search import forms
from symbounds.search.forms import Form, has, signed, summands
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.search.prove.subgoals import bounds_of

_MAX_MAJORANTS = 3  # that are tried for one factor
_MAX_LOSS = 4  # the factor by which the constants of the parts may exceed that of the whole
_FAR_SLACK = 1.25  # an expansion proves nothing of a constant that is tight in the limit
_ALGEBRAIC = frozenset(("var", "num", "add", "mul", "neg", "inv", "sqrt", "abs", "min", "max"))
_BINDERS = frozenset(BINDERS)


def by_proportion(goal: Comparison) -> Iterator[Way]:
    """A is B times a constant, or times a formula in the fixed variables."""
    context = goal.problem.context

    def way() -> Dominated:
        size = signed(ratio, side)
        constant = size if ratio.variables else round_number(context.enclose(size).hi)
        return goal.by(constant, [], [goal.b * Form(constant + r, context).term for r in (ratio, -ratio)])

    with suppress(*DEAD_ENDS):
        ratio = Form(goal.a / goal.b, context).term
        if ratio.variables <= goal.search.fixed and (side := context.enclose(ratio).sign(strict=True)):
            yield way


def by_cancelling(goal: Comparison) -> Iterator[Way]:
    above, below, common = _factors(goal.a), _factors(goal.b), list[Term]()
    for factor in list(above):
        if factor in below and factor.variables and goal.problem.context.shows(Fact(factor)):
            above.remove(factor)
            below.remove(factor)
            common.append(factor)

    def way() -> Dominated:
        found = goal.inner(mul(*above), mul(*below))
        return goal.by(found.constant, [found.lemma], [mul(*common, margin) for margin in found.margins])

    return iter([way] if common else [])


def by_squares(goal: Comparison) -> Iterator[Way]:
    """Roots go, and what they held can be taken apart. B^2 is `square` + `spare`."""
    a, b, problem = goal.a, goal.b, goal.problem

    def way(square: Term, spare: Term) -> Dominated:
        found = goal.inner(_squared(a), square)
        is_number = found.constant.op == "num"
        root = round_number(float(found.constant.data) ** 0.5) if is_number else call("sqrt", found.constant)
        found = raised(problem, _squared(a), square, found, root**2)
        statement = problem.claim(*bounds(a, root * b))
        state = found.lemma.used(opening(statement))
        state = state.have_as(Fact((root * b) ** 2 - a**2), found.margins[1] + root**2 * spare)
        state = known("y + x >= 0 and y - x >= 0", "y >= 0", "y^2 >= x^2").used(state, x=a, y=root * b)
        return Dominated(root, concluded(statement, state))

    parts = summands(b)
    if len(summands(a)) > 1 or not any(_is_root(factor) for factor in _factors(a)):
        return
    if len(parts) == 1:
        yield partial(way, _squared(b), ZERO)
    elif all(problem.context.shows(Fact(part)) for part in parts):
        yield partial(way, add(*map(_squared, parts)), add(*[2 * p * q for p, q in combinations(parts, 2)]))
        for i, j in combinations(range(len(parts)), 2):  # the AM-GM inequality
            p, q, rest = parts[i], parts[j], add(*[part for k, part in enumerate(parts) if k not in (i, j)])
            yield partial(way, 4 * p * q, (p - q) ** 2 + rest * (b + p + q))


def by_a_mean(goal: Comparison) -> Iterator[Way]:
    """The smaller of two terms is at most their geometric mean."""

    def way(x: Term, y: Term) -> Dominated:
        found, mean = (
            goal.inner(call("sqrt", x * y), goal.b),
            known("0 <= min(x, y) <= sqrt(x*y)", "x >= 0", "y >= 0"),
        )
        statement = goal.problem.claim(*bounds(goal.a, found.constant * goal.b))
        state = found.lemma.used(mean.used(opening(statement), x=x, y=y))
        least, gap = [fact.term for fact in mean.goals(x=x, y=y)]
        above = found.margins[1] + gap
        return Dominated(found.constant, concluded(statement, state, [above + 2 * least, above]))

    return iter([partial(way, *goal.a.args)] if goal.a.op == "min" else [])


def by_its_peak(goal: Comparison) -> Iterator[Way]:
    """The ratio is c*y^p*exp(-s*y), which peaks at y = p/s. With y = ln(x), a power beats a logarithm."""
    moving, context = (goal.a.variables | goal.b.variables) - goal.search.fixed, goal.problem.context

    def way() -> Dominated:
        limit = Limit(replace(goal.problem, names=tuple(moving)))
        ratio = Expander(limit, expand_binder).expand(goal.a / goal.b)
        c, scale = ratio.leading()
        (base, rate), *slower = limit.ranked(scale)
        if len(ratio.terms) > 1 or len(slower) != 1 or Scale.of(slower[0][0]) != logarithm(base):
            raise Stuck
        y, p, s, side = limit.term(logarithm(base)), slower[0][1], limit.normal(-rate), limit.sign(c)
        peak = known("y^p*exp(-s*y) <= (p/(e*s))^p", "y >= 0", "p > 0", "s > 0")
        statement = goal.problem.claim(
            *bounds(goal.a, (constant := signed(c, side) * (p / (E * s)) ** p) * goal.b)
        )
        weight, gap = signed(c, side) * goal.b, peak.goals(y=y, p=p, s=s)[0].term
        margins = [weight * (gap + 2 * y**p * call("exp", -s * y)), weight * gap]
        return Dominated(
            constant, concluded(statement, peak.used(opening(statement), y=y, p=p, s=s), margins[::side])
        )

    if len(moving) == 1 and goal.size.weight is not ONE and context.has_sign(Fact(goal.b)):
        yield way


def at_once(goal: Comparison) -> Iterator[Way]:
    return iter([] if has(goal.a, _BINDERS) else [partial(_by_the_prover, goal)])


def at_once_with_binders(goal: Comparison) -> Iterator[Way]:
    """It comes last, since the general prover is slow on these."""
    return iter([partial(_by_the_prover, goal)] if has(goal.a, _BINDERS) else [])


def _by_the_prover(goal: Comparison) -> Dominated:
    """If A has a sign, one of the two bounds follows from that."""
    constant, ratios, subgoals = goal.constant(), goal.search.ratios, goal.effort.subgoals
    if any(far_and_near(goal)):  # there is a surer way, so this one is only a shortcut
        subgoals //= 3
    side = ratios.samples.sign(ratios.evaluable(goal.a))
    size, limit = signed(goal.a, side), constant * goal.b
    links = (Relation(size, ">=", ZERO), Relation(size, "<=", limit)) if side else bounds(goal.a, limit)
    lemma = _in_the_abstract(goal.problem, links, subgoals // 2) or required(
        goal.problem.claim(*links), subgoals
    )
    first, second = [fact.term for fact in lemma.goals()]
    return goal.by(constant, [lemma], [2 * first + second, second][::side] if side else [first, second])


def _in_the_abstract(problem: Problem, links: Sequence[Relation], subgoals: int) -> Lemma | None:
    """With a variable for each logarithm and the like, if the relations need only their lower bounds."""
    swaps, given = dict[Term, Term](), list[Relation]()
    for atom in _transcendental(*sides(links)):
        swaps[atom], values = (
            var(fresh_name(f"y{len(swaps)}", problem.variables)),
            problem.context.enclose(atom),
        )
        if is_finite(values.lo):
            least = num(fmpq((values.lo * 100).floor(), 100))
            given.append(Relation(swaps[atom], ">" if values.lo_open else ">=", least))
    general = [Relation(forms.replace(a, swaps), op, forms.replace(b, swaps)) for a, op, b in links]
    if not swaps or not (lemma := attempt(problem.assuming(*given).claim(*general), subgoals)):
        return None
    statement = problem.claim(*links)
    return concluded(statement, lemma.used(opening(statement), **{x.data: atom for atom, x in swaps.items()}))


def by_a_value(goal: Comparison) -> Iterator[Way]:
    """A sum or an integral gives way to its closed form, or has its constant factors taken outside."""

    def way(binder: Term, rest: Term, value: Term) -> Dominated:
        found = goal.inner(value if rest is ONE else rest * value, goal.b)
        equal, nothing = equation(goal.problem, binder, value), rest * (binder - value)
        return goal.by(
            found.constant, [equal, found.lemma], [found.margins[0] + nothing, found.margins[1] - nothing]
        )

    for factor, rest in _factorings(goal.a):
        if factor.op in BINDERS:
            outside, inside = separated(factor) if factor.op == "sum" else (ONE, factor)
            value = goal.search.ratios.evaluable(factor) if inside is factor else outside * inside
            if value is not factor:
                yield partial(way, factor, rest, value)


def term_by_term(goal: Comparison) -> Iterator[Way]:
    return _by_parts(goal, summands(goal.a))


def multiplied_out(goal: Comparison) -> Iterator[Way]:
    for parts in _multiples(goal.a):
        yield from _by_parts(goal, parts)


def _by_parts(goal: Comparison, parts: list[Term]) -> Iterator[Way]:
    def way() -> Dominated:
        found = [goal.inner(part, goal.b) for part in parts]
        margins = [add(*column) for column in zip(*[one.margins for one in found])]
        return goal.by(total([one.constant for one in found]), [one.lemma for one in found], margins)

    sizes = [goal.search.ratios.size(part, goal.b) for part in parts] if len(parts) > 1 else [None]
    # Parts that cancel would give a constant far too large. That is left for a later effort.
    if (
        all(sizes)
        and sum([size.number for size in sizes if size]) <= _MAX_LOSS * goal.effort.slack * goal.size.number
    ):
        yield way


def by_a_part(goal: Comparison) -> Iterator[Way]:
    """One summand of B is enough."""

    def way(part: Term, others: Term) -> Dominated:
        found = goal.inner(goal.a, part)
        return goal.by(found.constant, [found.lemma], [m + found.constant * others for m in found.margins])

    for parts in [summands(goal.b)] * (len(summands(goal.b)) > 1) + list(_multiples(goal.b)):
        for place, part in enumerate(parts):
            if goal.problem.context.shows(Fact(others := add(*parts[:place], *parts[place + 1 :]))):
                yield partial(way, part, others)


def by_steps(goal: Comparison) -> Iterator[Way]:
    """Induction on the length of a sum: the first sum is dominated, and each new term by what B gains."""
    a, b, problem = goal.a, goal.b, goal.problem

    def way(name: str, start: Term) -> Dominated:
        others = replace(problem, names=(name,))
        others = replace(
            others, given=tuple([link for link in problem.given if link not in others.constraints])
        )
        onward, following = others.assuming(Relation(var(name), ">=", start)), {name: var(name) + 1}
        first = substitute(a, {name: start}), substitute(b, {name: start})
        step = substitute(body, {a.data: substitute(last, following)}), substitute(b, following) - b
        unrolled = Form(first[0], problem.context).term
        on_step = goal.inner(*step, replace(onward, formula=step[0], target=step[1]))
        on_first = goal.inner(unrolled, first[1], replace(others, formula=unrolled, target=first[1]))
        both = [on_first.constant, on_step.constant]
        constant = num(max([c.data for c in both])) if all(c.op == "num" for c in both) else total(both)
        lemmas = (
            raised(onward, *step, on_step, constant).lemma,
            raised(others, *first, on_first, constant).lemma,
        )
        return goal.by(constant, [by_induction(onward.claim(*bounds(a, constant * b)), name, start, *lemmas)])

    if a.op == "sum":
        body, first, last = a.args
        held = goal.search.fixed | first.variables | (body.variables - {a.data})
        for name in sorted((last.variables & problem.integers) - held):
            if is_finite(least := problem.context.enclose(var(name)).lo):
                yield partial(way, name, num(least))


def far_and_near(goal: Comparison) -> Iterator[Way]:
    """In one unbounded variable: by an expansion far out, and by the general prover up to there."""
    names, context = goal.a.variables | goal.b.variables, goal.problem.context

    def way(name: str) -> Dominated:
        given = [Relation(fact.term, ">" if fact.strict else ">=", ZERO) for fact in bounds_of(context, name)]
        line, constant = (
            Problem(goal.a, (name,), tuple(given), goal.problem.integers),
            goal.constant(_FAR_SLACK),
        )
        links = bounds(goal.a, constant * goal.b)
        far = eventually(line, links, expand_binder)
        return goal.by(constant, [throughout(line, links, far, 2 * goal.effort.subgoals)])

    if len(names) == 1 and not has(goal.a, _BINDERS) and not is_finite(context.enclose(var(min(names))).hi):
        yield partial(way, min(names))


def by_a_majorant(goal: Comparison) -> Iterator[Way]:
    """One factor of A gives way to a simpler one, which seems to lie between it and what B leaves for it."""
    size_of = goal.search.ratios.size

    def way(factor: Term, weight: Term, side: int, majorant: Term) -> Dominated:
        second = goal.inner(majorant if weight is ONE else weight * majorant, goal.b)
        first = goal.inner(factor, majorant)
        margins = [weight * margin + first.constant * second.margins[1] for margin in first.margins]
        is_number = first.constant.op == second.constant.op == "num"
        constant = (
            num(first.constant.data * second.constant.data) if is_number else first.constant * second.constant
        )
        return goal.by(constant, [first.lemma, second.lemma], margins[::side])

    for factor, rest in _factorings(goal.a):
        if side := goal.problem.context.enclose(rest).sign(strict=False):
            weight = signed(rest, side)
            options = [
                m for m in dict.fromkeys(_majorants(goal, factor, weight)) if m not in (factor, goal.b)
            ]
            fitting = (
                m
                for m in options
                if goal.problem.context.defines(m) and size_of(factor, m) and size_of(weight * m, goal.b)
            )
            for majorant in islice(fitting, _MAX_MAJORANTS):
                yield partial(way, factor, weight, side, majorant)


def _majorants(goal: Comparison, factor: Term, weight: Term) -> Iterator[Term]:
    if factor.op == "sum":
        _, first, last = factor.args
        with suppress(*DEAD_ENDS):
            primitive, leading = antiderivative_of(factor, goal.problem)
            start = first if goal.problem.context.shows(Fact(first - 1)) else ONE
            # An antiderivative that does not grow rises to 0.
            yield from (
                (leading(last), 1 + leading(last)) if leading else [primitive(last) - 2 * primitive(start)]
            )
    if factor.op in BINDERS:
        yield from [goal.b / weight] * (weight is not ONE)
        return
    if factor.op in ("min", "max", "floor", "ceil"):
        yield from (*factor.args, add(*factor.args, *[ONE] * (factor.op == "ceil")))
    simple = [ONE, *[part for part, _ in _factorings(goal.b)]]
    for x in map(var, sorted(factor.variables)):
        simple += [x, call("sqrt", x), call("ln", x), 1 / x, 1 / call("sqrt", x), x**2]
    yield from [term for term in simple if factor.size > 2 and term.size <= factor.size + 1]


RULES: tuple[Rule, ...] = (
    by_proportion,
    by_cancelling,
    by_squares,
    term_by_term,
    by_a_mean,
    by_its_peak,
    at_once,
    by_a_value,
    multiplied_out,
    by_a_part,
    by_steps,
    far_and_near,
    by_a_majorant,
    at_once_with_binders,
)


def _factors(term: Term) -> list[Term]:
    if term.op == "neg":
        return [num(-1), *_factors(term.args[0])]
    if term.op == "inv" and len(below := _factors(term.args[0])) > 1:
        return [factor.args[0] if factor.op == "inv" else call("inv", factor) for factor in below]
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].data in (2, 3):
        return _factors(term.args[0]) * int(term.args[1].data)
    return (
        [factor for arg in term.args for factor in _factors(arg)]
        if term.op == "mul"
        else [term] * (term is not ONE)
    )


def _factorings(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each factor that has a variable, with the product of the others."""
    factors = _factors(term)
    for place, factor in enumerate(factors):
        if factor.variables and factor not in factors[:place]:
            yield factor, mul(*factors[:place], *factors[place + 1 :])


def _multiples(term: Term) -> Iterator[list[Term]]:
    """The term as a sum, with one of its factors multiplied out."""
    for factor, rest in _factorings(term):
        if len(summands(factor)) > 1 and rest is not ONE:
            yield [rest * part for part in summands(factor)]


def _is_root(factor: Term) -> bool:
    return bool(factor.variables) and (factor.args[0] if factor.op == "inv" else factor).op == "sqrt"


def _squared(term: Term) -> Term:
    def square(factor: Term) -> Term:
        if factor.op == "inv":
            return call("inv", square(factor.args[0]))
        return factor.args[0] if factor.op == "sqrt" else factor * factor

    return mul(*map(square, _factors(term)))


def _transcendental(*terms: Term) -> list[Term]:
    """The outermost parts with a variable that are not made by arithmetic and roots."""
    found: list[Term] = []
    for term in terms:
        if term.op in _ALGEBRAIC or term.op == "pow" and not term.args[1].variables:
            found += _transcendental(*term.args)
        elif term.variables:
            found.append(term)
    return list(dict.fromkeys(found))
