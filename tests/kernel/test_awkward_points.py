"""Every function of the kernel's table, at zeros, poles, negative bases and empty ranges, against the oracle.

Each check yields its complaints, so that the last test can plant a bug and see it found.
"""

import re
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from flint import fmpq
from mpmath import mp
from symbounds.proofs_checks.oracle import NoValue, Oracle, Unsure, near

from symbounds import syntax
from symbounds.kernel import algebra, context, intervals, points, taylor
from symbounds.kernel.algebra import normal_form
from symbounds.kernel.binders import ITERATED
from symbounds.kernel.context import Context
from symbounds.kernel.derivative import derivative
from symbounds.kernel.functions import elementary
from symbounds.kernel.functions.table import FUNCTIONS, OF_NUMBERS
from symbounds.kernel.intervals import POSITIVE, Interval
from symbounds.kernel.limits import Undecided
from symbounds.kernel.points import Undefined, evaluate
from symbounds.kernel.statements import Fact
from symbounds.kernel.taylor import taylor_enclosure
from symbounds.kernel.terms import ARITY, Term, call, num, var
from symbounds.syntax import as_term

GRID = [Fraction(value) for value in ("-2", "-1", "-1/2", "0", "1/2", "1", "2", "3")]
SMALL_GRID = [Fraction(value) for value in ("-1", "0", "1/2", "2")]
ARGUMENTS = ["x", "-x", "x^2", "1/x", "x - x", "x*pi/2", "abs(x)", "sqrt(x)", "x^2*y"]
PAIRS = [("x", "y"), ("x", "x"), ("x^2", "1/2"), ("x*y", "-1/2"), ("x^2*y", "1/2"), ("x", "y - 1")]
PAIRS += [pair for n in ("-2", "-1", "0", "1", "3", "1/3") for pair in (("x", n), (n, "x"))]
SERIES = [
    ("x*i", "1", "y"),
    ("1/i", "x", "y"),
    ("i", "x", "x - 1"),
    ("i + 2", "x", "x - 3"),
    ("-2", "0", "x"),
]
SERIES += [("x^i", "0", "2"), ("ln(x)", "1", "0"), ("i^2", "x", "x + 1")]
# Laws that relate two members of a family act only when both are present.
NEIGHBOURS = {
    "factorial": ["factorial(x + 1)/factorial(x)", "x*factorial(x - 1) + factorial(x)"],
    "sum": ["sum(i + 3, i, 1, x + 1) - sum(i + 3, i, 1, x)"],
    "prod": ["prod(i + 3, i, 1, x + 1)/prod(i + 3, i, 1, x)"],
    "pow": ["x^(1/2)*x^(1/3)", "(x^y)^2", "(x^2)^y", "x^(y + 1)/x^y"],
    "sin": ["sin(2*x) + sin(x)", "sin(x + y)*cos(x)"],
    "ln": ["ln(x*y)", "ln(x/y)"],
    "Gamma": ["Gamma(x + 1)/Gamma(x)", "Gamma(x + 5/2) + Gamma(x - 1/2)"],
    "lngamma": ["lngamma(x + 2) - lngamma(x)"],
    "digamma": ["digamma(x + 2) - digamma(x)"],
    "polygamma": ["polygamma(2, x + 2) - polygamma(2, x)"],
    "zeta": ["zeta(x + 3)", "zeta(2*x + 2)"],
    "zeta_derivative": ["zeta_derivative(1, x + 4)", "zeta_derivative(2, x + 3)"],
    "lambertw": ["lambertw(x*exp(x))", "lambertw(x*ln(x))", "lambertw(x/e)"],
    "lambertw_lower": [
        "lambertw_lower(x*exp(x))",
        "lambertw_lower(x/e)",
        "lambertw_lower(-1/(x + 6))",
        "lambertw_lower(-exp(x - 3))",
    ],
    "asin": ["asin(sin(x))", "asin(cos(x))", "asin(sqrt(x)/2)"],
    "Phi": ["Phi(x) - Phi(-x)", "Phi(Phi_inv(x/4))", "Phi(-Phi_inv(x/4))"],
    "Phi_inv": ["Phi_inv(Phi(x))", "Phi_inv(1 - Phi(x))", "Phi_inv(1/2 - x/8)"],
    "kl": ["kl(x/2, 1/4)", "kl(x/2, y/4)", "kl(x/2, kl_inv(x/2, 1))"],
    "kl_inv": ["kl_inv(x/4, 1/2)", "kl_inv(1/4, kl(1/4, x/4))"],
    "exp": ["exp(y*ln(x))", "exp(ln(x^2)/2)"],
}
OPERATIONS = [*OF_NUMBERS, *ITERATED]


show = cache(syntax.show)


def exact(value):
    return fmpq(value.numerator, value.denominator)


@cache
def terms_of(op):
    if op in ITERATED:
        found = [Term(op, tuple(map(as_term, parts)), "i") for parts in SERIES]
    else:
        rows = {1: [(text,) for text in ARGUMENTS], 2: PAIRS}.get(ARITY[op])
        found = [call(op, *map(as_term, row)) for row in rows or product("xy", repeat=ARITY[op])]
    return found + [as_term(text) for text in NEIGHBOURS.get(op, ())]


@cache
def truth(term, **point):
    """The oracle's value, or the class of its exception."""
    try:
        return Oracle(point, ties=True).value(show(term))
    except (NoValue, Unsure) as error:
        return type(error)


def cases(op):
    for term in terms_of(op):
        names = sorted(term.variables)
        for values in product(GRID if len(names) < 2 else SMALL_GRID, repeat=len(names)):
            point = dict(zip(names, values))
            if (expected := truth(term, **point)) is not Unsure:
                yield term, point, expected


def contexts(point):
    """Contexts that hold the point: with no facts, by its signs, and as a corner of closed and open boxes."""
    yield from _contexts(tuple(point.items()))


@cache
def _contexts(point):
    gaps = [var(name) - num(exact(value)) for name, value in point]
    integers = [name for name, value in point if value.denominator == 1]
    options = [
        [],
        [Fact(var(name) if value >= 0 else -var(name), value != 0) for name, value in point],
        [Fact(var(name) if value > 0 else -var(name)) for name, value in point],
        [fact for gap in gaps for fact in (Fact(gap), Fact(-gap))],
        [fact for gap in gaps for fact in (Fact(gap), Fact(1 - gap, True))],
        [fact for gap in gaps for fact in (Fact(gap + 1, True), Fact(-gap))],
    ]
    return [Context((), facts) for facts in options] + [Context(integers, facts) for facts in options[:3]]


@cache
def value_of(text, **point):
    with mp.workdps(60):
        return near(Oracle(point, 60, ties=True).value(text))


def agree(point, first, second, digits=20):
    with suppress(Unsure):
        a, b = value_of(first, **point), value_of(second, **point)
        return abs(a.value - b.value) <= 4 * (a.error + b.error) + (abs(b.value) + 1) / 10**digits
    return True


def point_values(op, encloses):
    for term, point, expected in cases(op):
        try:
            value = evaluate(term, 128, {name: exact(value) for name, value in point.items()})
        except Undecided:
            continue
        except Undefined:
            if expected is not NoValue:
                yield f"{show(term)} is called undefined at {point}"
        else:
            if expected is NoValue or not encloses(value, expected):
                yield f"{show(term)} is not {value} at {point}"


def interval_enclosures(op, encloses):
    for term, point, expected in cases(op):
        for known in contexts(point):
            if expected is NoValue:
                if known.defines(term):
                    yield f"{show(term)} is called defined at {point}, given {known.facts}"
            elif not encloses(known.enclose(term), expected) or known.contradictory:
                yield f"{show(term)} is not in {known.enclose(term)} at {point}, given {known.facts}"
            elif known.is_integer(term) and not agree(point, show(term), f"floor({show(term)})"):
                yield f"{show(term)} is called an integer at {point}"


def taylor_enclosures(op, encloses):
    sides = [(0, fmpq(1, 8)), (fmpq(1, 8), 0), (fmpq(1, 8), fmpq(1, 8)), (1, fmpq(1, 2))]
    for (term, point, expected), (order, (below, above)) in product(cases(op), enumerate(sides, 1)):
        box = {name: Interval(exact(value) - below, exact(value) + above) for name, value in point.items()}
        values = taylor_enclosure(term, box, order)
        if values.bounded if expected is NoValue else not encloses(values, expected):
            yield f"{show(term)} is not in {values} at {point}, by order {order} on {box}"


def normal_forms(op, encloses):
    for term, point, expected in cases(op):
        found = set()
        for known in contexts(point) if expected is not NoValue else ():
            with suppress(Undecided):
                found.add(simplified(term, known))
        for simple in found - {term}:
            if truth(simple, **point) is NoValue or not agree(point, show(simple), show(term)):
                yield f"{show(term)} is not {show(simple)} at {point}"


simplified = cache(normal_form)


def derivatives(op, encloses):
    """Where the derivative is defined, the quotient tends to it from each side on which the term is."""
    for term, point, expected in cases(op):
        for name, step in product(point if expected is not NoValue else (), (1, -1)):
            with suppress(Undecided, NoValue, Unsure):
                slope, conditions = derivative(term, name)
                oracle = Oracle(point, ties=True)
                if all(
                    oracle.holds(show(fact.term), ">" if fact.strict else ">=", "0") for fact in conditions
                ):
                    moved = re.sub(rf"\b{name}\b", f"({name} + {step}/10^20)", show(term))
                    if not agree(point, f"(({moved}) - ({show(term)}))*10^20/({step})", show(slope), 6):
                        yield f"the slope of {show(term)} in {name} is not {show(slope)} at {point}"


CHECKS = [point_values, interval_enclosures, taylor_enclosures, normal_forms, derivatives]


@pytest.mark.parametrize("op", OPERATIONS)
def test_the_oracle_knows_every_function_of_the_table(op):
    assert sum(expected is not NoValue for _, _, expected in cases(op)) >= 20


@pytest.mark.parametrize("op", OPERATIONS)
@pytest.mark.parametrize("check", CHECKS)
def test_the_kernel_agrees_with_the_oracle_at_awkward_points(check, op, encloses):
    assert list(check(op, encloses)) == []


def changed_row(op, **changes):
    return lambda patch: patch.setitem(FUNCTIONS, op, replace(FUNCTIONS[op], **changes))


def changed(owner, name, wrong):
    """Replace a function by `wrong`, which gets the right one as its first argument."""
    right = getattr(owner, name)
    return lambda patch: patch.setattr(owner, name, lambda *args, **more: wrong(right, *args, **more))


def zero_to_any_power_is_zero(right, self, term, base, exponent):
    return right(self, term, base, exponent) if self.sign(base) else fmpq(0)


def powers_always_multiply(right, self, base, exponent):
    return (
        right(self, base.args[0], base.args[1] * exponent)
        if base.op == "pow"
        else right(self, base, exponent)
    )


def any_range_can_be_peeled(right, self, term, strict):
    return right(self, term, strict) or int(not strict)


BUGS = {
    "0^0 is 0": (point_values, "pow", changed(elementary, "_power_value", zero_to_any_power_is_zero)),
    "a root is never zero": (interval_enclosures, "sqrt", changed_row("sqrt", enclosure=lambda x: POSITIVE)),
    "tan has no poles": (interval_enclosures, "tan", changed_row("tan", domain=lambda x: ())),
    "a product with a closed zero is open": (
        interval_enclosures,
        "mul",
        changed(intervals, "_corner", lambda right, a, p, b, q: (right(a, p, b, q)[0], p or q)),
    ),
    "sqrt(x^2) is x": (
        normal_forms,
        "sqrt",
        changed(algebra.Algebra, "_power", powers_always_multiply),
    ),
    "an empty sum has a last term": (
        normal_forms,
        "sum",
        changed(algebra.Algebra, "sign", any_range_can_be_peeled),
    ),
    "abs has slope 1": (derivatives, "abs", changed_row("abs", derivative=lambda x: [num(1)])),
    "floor is flat": (derivatives, "floor", changed_row("floor", derivative=lambda x: [num(0)])),
    "a remainder is taken at the centre": (
        taylor_enclosures,
        "inv",
        changed(Interval, "ball", lambda right, self: right(self).mid()),
    ),
}


def forget():
    for module in (context, points, taylor):
        for value in vars(module).values():
            getattr(value, "cache_clear", lambda: None)()
    _contexts.cache_clear()
    simplified.cache_clear()


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_found(bug, encloses, monkeypatch, request):
    check, op, plant = BUGS[bug]
    forget()
    request.addfinalizer(forget)
    plant(monkeypatch)
    assert next(check(op, encloses), None)
