"""What a row holds, what it may ask of those who use it, and the parts that rows have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from flint import acb, arb, arb_series, ctx, fmpq, fmpz

from symbounds.kernel.intervals import INF, REALS, UNIT, Interval
from symbounds.kernel.limits import Undecided
from symbounds.kernel.statements import Fact
from symbounds.kernel.subprocesses import interruptibly
from symbounds.kernel.terms import Term, call

Value = Any  # an fmpq or a finite arb
Series = Any  # an arb_series

NAN = arb.nan()
COMPLEX_NAN = acb(NAN, NAN)
_UNINTERRUPTED_BITS = 4000  # above this, one value of zeta can take a tenth of a second
AT_LEAST_ONE = Interval(fmpq(1), INF, False, True)
INSIDE_UNIT = UNIT._replace(lo_open=True, hi_open=True)


class Undefined(Exception):
    """`term` certainly has no value."""

    def __init__(self, term: Term, reason: str) -> None:
        super().__init__(term, reason)
        self.term, self.reason = term, reason

    def __str__(self) -> str:
        return self.reason


class Evaluation(Protocol):
    """Terms at one point. A method that cannot be sure of its answer raises Undecided."""

    exact_bits: int  # the size up to which a rational is kept exact

    def value(self, term: Term) -> Value: ...
    def sign(self, term: Term) -> int: ...
    def exactly(self, term: Term) -> fmpq: ...
    def integer(self, term: Term, parent: Term, reason: str) -> fmpz: ...
    def checked(self, value: Value) -> Value: ...


class Expansion(Protocol):
    """Terms as Taylor series in one variable. A method raises Undecided unless the term is smooth."""

    def series(self, term: Term) -> Series: ...
    def constant(self, term: Term) -> Value | None: ...
    def nonzero(self, term: Term) -> int: ...
    def positive(self, term: Term) -> Series: ...


class Simplifier(Protocol):
    """The normal form of defined terms, under the hypotheses at hand."""

    def normal(self, term: Term) -> Term: ...
    def constant(self, term: Term) -> fmpq | None: ...
    def sign(self, term: Term, strict: bool) -> int: ...
    def is_integer(self, term: Term) -> bool: ...
    def leads_with_minus(self, term: Term) -> bool: ...
    def steps_down(self, family: Any, term: Term) -> int: ...


class Implication(NamedTuple):
    """Wherever the function is defined and all of `given` hold, all of `then` are defined and true."""

    given: Sequence[Fact]
    then: Sequence[Fact]


@dataclass(frozen=True)
class Function:
    """All that the kernel knows about a function. What a row leaves out is taken from its meaning."""

    # Holds the values at those members of the argument intervals where the function is defined.
    enclosure: Callable[..., Interval] = None  # type: ignore[assignment]
    # Facts about the arguments that hold exactly where the function is defined.
    domain: Callable[..., Sequence[Fact]] = lambda *args: ()
    arity: int = 1
    integer_arguments: bool = False
    # The same function in terms of others, wherever it is defined.
    meaning: Callable[..., Term] | None = None
    # The value of an application whose arguments have values. Raises Undefined outside the domain.
    value: Callable[[Evaluation, Term], Value] | None = None
    # The Taylor series, from an Expansion and the arguments.
    series: Callable[..., Series] | None = None
    # From balls to a ball, or to nan. It only steers the search, and is not trusted.
    quick: Callable[..., arb] | None = None
    # From a flag and complex balls to a ball that holds the continuation of the real function, for integrals.
    # It is nan unless the real parts are strictly inside the domain and, if the flag is set, it is analytic.
    complex: Callable[..., acb] | None = None
    # One partial derivative for each argument, or None. Only for a function that is continuous on its
    # domain, and differentiable wherever these terms are defined.
    derivative: Callable[..., Sequence[Term | None]] | None = None
    # What a proof may take as known, from the arguments.
    facts: Callable[..., Sequence[Implication]] | None = None
    parity: int = 0  # 1 if the function is even, -1 if it is odd
    # A law for the normal form: from a Simplifier and the arguments, a simpler term of equal value, or None.
    rewrite: Callable[..., Term | None] | None = None
    # Above this precision one call into Arb can take half a second. None if it is never slow.
    slow_bits: int | None = 400_000


def entire(method: str, *, series: bool = True, cuts: bool = False) -> dict[str, Any]:
    """The parts of a row that come from Arb's function of this name, which is defined on all the reals.

    With `cuts`, it has branch cuts on the imaginary axis, beyond i and -i.
    """
    of_ball, of_complex = getattr(arb, method), getattr(acb, method)

    def off_the_cuts(analytic: bool, z: acb) -> acb:
        return of_complex(z) if abs(z.imag) < 1 or z.real > 0 or z.real < 0 else COMPLEX_NAN

    return {
        "value": lambda at, term: of_ball(arb(at.value(term.args[0]))),
        "series": (lambda at, x: getattr(at.series(x), method)()) if series else None,
        "quick": of_ball,
        "complex": off_the_cuts if cuts else meromorphic(of_complex),
    }


def meromorphic(of_balls: Callable[..., acb]) -> Callable[..., acb]:
    """The complex form of a function with no branch cut, that is undefined only at poles: Arb gives nan."""
    return lambda analytic, *balls: of_balls(*balls)


def continued(of_ball: Callable[[acb], acb], low: int, high: int | None = None) -> Callable[..., acb]:
    """The complex form of a function that is analytic wherever the real part is strictly between these."""
    return lambda analytic, z: of_ball(z) if z.real > low and (high is None or z.real < high) else COMPLEX_NAN


def by_sign(below: Callable[[acb], acb], above: Callable[[acb], acb]) -> Callable[..., acb]:
    """The complex form of a function that is one entire function below 0, and another from 0 on."""

    def form(analytic: bool, z: acb) -> acb:
        if z.real > 0 or z.real < 0 or z.is_zero():
            return below(z) if z.real < 0 else above(z)
        return COMPLEX_NAN if analytic else below(z).union(above(z))

    return form


def rising(method: str, whole: Interval) -> Callable[[Interval], Interval]:
    """The enclosure of a function of Arb's that increases strictly on all the reals."""
    return lambda x: x.image(lambda end: getattr(arb(end), method)(), whole)


def monotone(
    of_ball: Callable[[arb], arb], domain: Interval, whole: Interval, direction: int = 1
) -> Callable[[Interval], Interval]:
    """The enclosure of a function that is strictly monotone, with its domain and values inside these."""

    def enclosure(x: Interval) -> Interval:
        x = x.meet(domain)
        if x.empty:
            return REALS
        return (x if direction > 0 else x.negated()).image(lambda end: of_ball(arb(direction * end)), whole)

    return enclosure


def domain_signs(at: Evaluation, term: Term, domain: Callable[..., Sequence[Fact]]) -> list[int]:
    """For each fact of the domain, 0 if the point is on its boundary and 1 if it is inside."""
    signs = []
    for fact in domain(*term.args):
        signs.append(at.sign(fact.term))
        if signs[-1] < fact.strict:
            raise Undefined(term, f"{term.op} outside its domain")
    return signs


def on_domain(
    of_balls: Callable[..., arb],
    domain: Callable[..., Sequence[Fact]],
    ends: Callable[[], Sequence[Term]] = tuple,
    slow: bool = False,
) -> dict[str, Any]:
    """The parts of a row that come from a function of balls.

    `ends` has the value on each closed boundary, in the order of `domain`: a ball there reaches outside.
    """

    def value(at: Evaluation, term: Term) -> Value:
        for side, end in zip(domain_signs(at, term, domain), ends()):
            if side == 0:
                return at.value(end)
        balls = [arb(at.value(arg)) for arg in term.args]
        return (
            interruptibly(of_balls, *balls) if slow and ctx.prec > _UNINTERRUPTED_BITS else of_balls(*balls)
        )

    return {"domain": domain, "value": value, "quick": of_balls}


def solution(x: Series, start: arb, slope: Callable[[Series], Series]) -> Series:
    """The series of f(x), where f' = slope(f) and f(x[0]) = start. By Picard's iteration."""
    y = arb_series([start], prec=x.prec)
    for _ in range(x.prec - 1):
        y = (slope(y) * x.derivative()).integral() + start
    return y


def composed(x: Series, derivatives: Callable[[int], arb]) -> Series:
    """The series of f(x), from the derivatives of f at x[0]."""
    step, total = arb_series([0, *x.coeffs()[1:]], prec=x.prec), arb_series([], prec=x.prec)
    for k in reversed(range(x.prec)):
        if not (coefficient := derivatives(k) / arb.fac_ui(k)).is_finite():
            raise Undecided("not smooth on the box")
        total = total * step + coefficient
    return total


def positive(x: Term) -> Sequence[Fact]:
    return [Fact(x, True)]


def nonnegative(x: Term, *others: Term) -> Sequence[Fact]:
    return [Fact(x)]


def nonzero(x: Term) -> Sequence[Fact]:
    return [Fact(call("abs", x), True)]


def equal(left: Term, right: Term) -> Sequence[Fact]:
    return [Fact(left - right), Fact(-(left - right))]


def ln(x: Term) -> Term:
    return call("ln", x)


def exp(x: Term) -> Term:
    return call("exp", x)


def sqrt(x: Term) -> Term:
    return call("sqrt", x)
