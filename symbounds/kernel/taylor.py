"""A Taylor enclosure of a term over a box: far narrower than interval evaluation when the box is small."""

from collections.abc import Mapping
from functools import lru_cache, reduce
from operator import mul
from typing import Any

from flint import arb, arb_series, fmpq

from symbounds.kernel.functions import FUNCTIONS
from symbounds.kernel.intervals import REALS, Interval
from symbounds.kernel.limits import INTERVAL_BITS, Undecided, check_time, precision
from symbounds.kernel.points import Undefined, Value, evaluate
from symbounds.kernel.terms import Term, call


def taylor_enclosure(term: Term, box: Mapping[str, Interval], order: int) -> Interval:
    """Holds the term's values on the box, and is bounded only if the term is defined on all of it."""
    if not all(side.bounded for side in box.values()):
        return REALS
    check_time()
    with precision(INTERVAL_BITS):
        point: dict[str, Value] = {name: side.ball() for name, side in box.items()}
        total = arb(0)
        try:
            # Move one variable at a time to its centre; Lagrange's remainder bounds what each move changes.
            for name, side in sorted(box.items()):
                remainder = _coefficients(term, name, point, order + 1)[order]
                point[name] = (side.lo + side.hi) / 2
                central = _coefficients(term, name, point, order)[1:] if order > 1 else []
                radius = arb((side.hi - side.lo) / 2)
                for k, coefficient in enumerate([*central, remainder], 1):
                    extreme = coefficient * radius**k
                    total += extreme.union(-extreme if k % 2 else arb(0))
            return Interval.of(total + evaluate(term, INTERVAL_BITS, point))
        except (Undecided, Undefined):
            return REALS


@lru_cache(maxsize=4096)
def _constant(term: Term) -> Value:
    return evaluate(term, INTERVAL_BITS)


def _coefficients(term: Term, name: str, point: Mapping[str, Value], length: int) -> list[arb]:
    done: dict[Term, Any] = {}

    def series(node: Term) -> Any:
        if node not in done:
            check_time()
            if node.op == "var" and node.data == name:
                result = arb_series([arb(point[name]), 1], prec=length)
            elif name not in node.variables:
                value = evaluate(node, INTERVAL_BITS, point) if node.variables else _constant(node)
                result = arb_series([arb(value)], prec=length)
            else:
                result = compound(node.op, node.args)
            if result.prec < length or not all(c.is_finite() for c in result.coeffs()):
                raise Undecided("not smooth on the box")
            done[node] = result
        return done[node]

    def signed(arg: Term, allowed: tuple[int, ...]) -> int:
        """Arb's series may cancel a common zero or give nan, so each domain is checked here."""
        value = series(arg)[0]
        side = 1 if value > 0 else -1 if value < 0 else 0
        if side not in allowed:
            raise Undecided("not smooth on the box")
        return side

    def compound(op: str, args: tuple[Term, ...]) -> Any:
        meaning, x = FUNCTIONS[op].meaning, series(args[0])
        if op in ("add", "mul"):
            for arg in args[1:]:
                x = x + series(arg) if op == "add" else x * series(arg)
            return x
        if op in ("exp", "sin", "cos", "atan", "erf", "erfc"):
            return getattr(x, op)()
        if op == "neg":
            return -x
        if op in ("inv", "abs"):
            side = signed(args[0], (1, -1))
            return x.inv() if op == "inv" else x * side
        if op in ("ln", "xlogx", "sqrt"):
            signed(args[0], (1,))
            return x.sqrt() if op == "sqrt" else x.log() if op == "ln" else x * x.log()
        if op == "pow":
            n = None if args[1].variables else _constant(args[1])
            if isinstance(n, fmpq) and n.q == 1 and 0 < abs(n) <= 64:
                return reduce(mul, [x if n > 0 else compound("inv", args[:1])] * abs(int(n)))
            return series(call("exp", args[1] * call("ln", args[0])))
        if meaning:
            return series(meaning(*args))
        raise Undecided("not smooth")

    found = series(term).coeffs()
    return (found + [arb(0)] * length)[:length]
