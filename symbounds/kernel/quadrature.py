"""An integral over a finite range, by Arb's Gauss-Legendre rule with error bounds (Johansson 2018).

Arb asks for the integrand on complex balls, and believes that it is analytic wherever it is finite. So each
function gives nan outside the interior of its real domain. A finite result then also shows that the integrand
is defined and bounded on the whole closed range.
"""

from collections.abc import Callable

from flint import acb, arb

from symbounds.kernel.binders import ITERATED
from symbounds.kernel.functions.row import COMPLEX_NAN, Evaluation, Value
from symbounds.kernel.functions.table import FUNCTIONS
from symbounds.kernel.limits import OutOfTime, TooLarge, Undecided, check_time, seconds_left
from symbounds.kernel.terms import ONE, ZERO, Term, num, substitute, var

_MAX_UNROLLED = 1000  # terms of a sum in an integrand
_DEPTH_PER_BIT = 16  # of bisection: an end may lie 2^(4 bits) away, or as near to a singularity


def integrate(at: Evaluation, integral: Term, bits: int, evaluations: int) -> Value:
    """A ball that holds the integral, and aims at this many bits. The working precision is the caller's."""
    body, low, high = integral.args
    if at.sign(high - low) < 0:
        raise TooLarge("the ends of an integral are not in order")
    integrand, ends = _Integrand(at, integral.data, body), [acb(at.value(end)) for end in (low, high)]
    _look_for_singularities(integrand, ends[0].real, ends[1].real, bits, evaluations)
    tolerance = arb(2) ** -bits
    total = acb.integral(
        integrand,
        *ends,
        rel_tol=tolerance,
        abs_tol=tolerance,
        eval_limit=evaluations,
        depth_limit=_DEPTH_PER_BIT * bits,
    )
    if integrand.interrupted:
        raise OutOfTime
    if not total.is_finite():
        raise TooLarge("an integrand is not shown to be defined and bounded")
    return total.real


def _look_for_singularities(
    integrand: "_Integrand", low: arb, high: arb, bits: int, evaluations: int
) -> None:
    """Only to fail early: Arb would spend all its effort beside a singularity."""
    pending = [(low, high, 0)]
    for _ in range(evaluations):
        if not pending:
            return
        check_time()
        a, b, depth = pending.pop()
        if not integrand(acb(a.union(b)), False).is_finite():
            if depth > _DEPTH_PER_BIT * bits or a.overlaps(b):
                break
            pending += [(a, (a + b) / 2, depth + 1), ((a + b) / 2, b, depth + 1)]
    raise TooLarge("an integrand is not shown to be defined and bounded")


class _Integrand:
    """A term as a straight-line program on complex balls. Parts without the variable are evaluated once."""

    def __init__(self, at: Evaluation, name: str, body: Term) -> None:
        self.at, self.name, self.interrupted = at, name, False
        self.slots = {var(name): 0}
        self.balls = [acb(0)]
        self.steps: list[tuple[int, Callable[..., acb], list[int]]] = []
        self.result = self._slot(body)

    def __call__(self, x: acb, analytic: bool) -> acb:
        if seconds_left() < 0:
            self.interrupted = True  # an exception cannot pass through Arb, but zeros end its work at once
            return acb(0)
        balls = self.balls
        balls[0] = x
        for slot, function, args in self.steps:
            balls[slot] = function(analytic, *[balls[arg] for arg in args])
            if not balls[slot].is_finite():
                return COMPLEX_NAN
        return balls[self.result]

    def _slot(self, term: Term) -> int:
        if term not in self.slots:
            check_time()
            self.slots[term] = self._compile(term)
        return self.slots[term]

    def _compile(self, term: Term) -> int:
        if self.name not in term.variables:
            self.balls.append(acb(self.at.value(term)))
            return len(self.balls) - 1
        if term.op in ITERATED:
            return self._slot(self._unrolled(term))
        row = FUNCTIONS[term.op]
        if row.complex:
            return self._step(row.complex, *term.args)
        if row.meaning is None:
            raise TooLarge(f"{term.op} is not integrated")
        for arg in term.args:
            self._slot(arg)  # a function of something undefined is undefined, whatever its meaning says
        for fact in row.domain(*term.args):
            if self.name in fact.term.variables:
                self._step(lambda _, z: z if z.real > 0 else COMPLEX_NAN, fact.term)
            elif self.at.sign(fact.term) < fact.strict:
                raise Undecided("an integrand is outside its domain")
        return self._slot(row.meaning(*term.args))

    def _step(self, function: Callable[..., acb], *args: Term) -> int:
        slots = [self._slot(arg) for arg in args]
        self.balls.append(COMPLEX_NAN)
        self.steps.append((len(self.balls) - 1, function, slots))
        return len(self.balls) - 1

    def _unrolled(self, term: Term) -> Term:
        body, *limits = term.args
        if any(self.name in limit.variables for limit in limits):
            raise TooLarge("the length of a sum in an integrand varies")
        first, last = [int(self.at.integer(limit, term, "a limit is not an integer")) for limit in limits]
        if last - first >= _MAX_UNROLLED:
            raise TooLarge("a sum in an integrand is too long")
        parts = [substitute(body, {term.data: num(index)}) for index in range(first, last + 1)]
        op, unit = ("add", ZERO) if term.op == "sum" else ("mul", ONE)
        return Term(op, (unit, unit, *parts))
