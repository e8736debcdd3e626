"""The last touches to a threshold that is not exact: logarithms are gathered, and long constants rounded."""

from __future__ import annotations

from functools import reduce
from operator import mul as times

from flint import fmpq

from symbounds.deriving.inversion.products import UNIT, Product, distributed, expanded, factored, total
from symbounds.deriving.inversion.scope import Scope, remembered
from symbounds.kernel.functions.row import exp, ln
from symbounds.kernel.points import exact_value
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, Term, add, call, mul, num, subterms, var
from symbounds.search.forms import is_root, replace, signed, summands
from symbounds.search.numbers import decade, exact
from symbounds.syntax import show, tidy

_MAX_KEPT = 5  # characters of a constant that is left as it is, such as 2*e or 1/128
_MAX_HEIGHT = 60  # of a fraction p/q that is left as it is: p*q
_DIGITS, DIGITS_ALONE = (2, 3), 6  # of a constant in a formula, and of a threshold that is a number
_MAX_MOVE, _FEW = 0.1, 0.1  # rounding may move the threshold by more at only this share of the samples
_SLOPES = {"add": 1, "max": 1, "min": 1, "ln": 1, "exp": 1, "sqrt": 1, "neg": -1, "inv": -1}
_SYMBOLS = {"add": 0, "mul": 0, "neg": 0, "inv": 0, "pow": 0, "max": 3, "min": 3}  # any other node counts 1
_NESTED_LOGARITHM = 7  # symbols
_PLAIN_EXPONENTS = (1, 2, fmpq(1, 2), 3, 4)  # within a logarithm


def rounded(value: fmpq, side: int, digits: int) -> fmpq:
    """Of a positive number: up if side is 1, and down if it is -1."""
    unit = fmpq(10) ** (decade(value) + 1 - digits)
    unit *= 10 if value >= unit * 10**digits else 1
    return side * (side * value / unit).ceil() * unit


@remembered
def gathered(term: Term, scope: Scope) -> Term:
    """With one logarithm for a sum of them, and each product written as one constant times the rest."""
    whole = _gathered(term, scope)
    forms = [_apart_from_constant(whole, scope)]
    for base in [base for base, n in whole.powers if base.op == "add" and n == 1 and len(whole.powers) > 1]:
        rest = whole / Product(fmpq(1), ((base, fmpq(1)),))
        forms.append(add(*[gathered((part * rest).term, scope) for part in expanded(base, scope)]))
    return min(forms, key=symbols)


def _apart_from_constant(product: Product, scope: Scope) -> Term:
    moving = product.part(lambda base: bool(base.variables))
    powers = sorted([(_apart(base, scope), n) for base, n in moving.powers], key=lambda p: _rank(p[0]))
    whole = [(base, n) for base, n in powers if n.q != 2]
    if roots := tuple([(base, 2 * n) for base, n in powers if n.q == 2]):
        side = 1 if any(n > 0 for _, n in roots) else -1
        whole.append((Product(fmpq(1), tuple([(base, side * n) for base, n in roots])).term, fmpq(side, 2)))
    parts = [part.term for part in (_constant(product), Product(fmpq(1), tuple(whole))) if part != UNIT]
    return signed(mul(*parts), -1 if product.scale < 0 else 1)


def _rank(base: Term) -> tuple[int, str]:
    """Letters come first, then sums, then functions."""
    return ("var", "add", base.op).index(base.op), show(base)


def _apart(base: Term, scope: Scope) -> Term:
    if base.op not in ("add", "ln", "exp", "max", "min"):
        return base
    args = [gathered(arg, scope) for arg in base.args]
    if base.op == "add":
        constants = [arg for arg in args if not arg.variables]
        args = sorted([arg for arg in args if arg.variables], key=lambda arg: (arg.op == "neg", arg.depth))
        return add(*args, *[add(*constants)] * bool(constants))
    return Term(base.op, tuple(args))


def _gathered(term: Term, scope: Scope) -> Product:
    product = factored(term, scope)
    for base, n in product.powers:
        if base.variables and base.op in ("add", "ln") and n.q == 1:
            parts = expanded(base, scope)
            opened = expanded(total(piece for part in parts for piece in distributed(part, scope)), scope)
            joined = _monic(
                factored(min([_joined(p, scope) for p in (parts, opened)], key=symbols), scope), scope
            )
            product *= (joined / Product(fmpq(1), ((base, fmpq(1)),))) ** n
    return product


def _monic(product: Product, scope: Scope) -> Product:
    """With the constant that most terms of its sum have, if that is not 1, taken out of the sum."""
    for base in [base for base, n in product.powers if base.op == "add" and n == 1]:
        parts = expanded(base, scope)
        constants = [_constant(part) for part in parts if part.term.variables]
        if constants and UNIT not in constants:
            common = max(constants, key=constants.count)
            inner = total(part / common for part in parts)
            product *= common * Product(fmpq(1), ((base, fmpq(-1)), (inner, fmpq(1))))
    return product


def _constant(product: Product) -> Product:
    return Product(abs(product.scale), product.part(lambda base: not base.variables).powers)


def _joined(parts: list[Product], scope: Scope) -> Term:
    """The sum, with the logarithms that have like coefficients made one."""
    for first in parts:
        for log in [base for base, n in first.powers if base.op == "ln" and base.variables and n == 1]:
            weight = first.part(lambda base: base is not log)  # noqa: B023 - used at once
            insides = {part: inside for part in parts if (inside := _exponential(part / weight, scope))}
            if first not in insides:
                continue
            alike = [p for p in insides if abs(p.scale) == abs(first.scale) or not insides[p].term.variables]
            for chosen in (list(insides), alike):
                inside = reduce(times, [insides[part] for part in chosen])
                if unit := _best_unit([abs(n) for base, n in inside.powers if base.variables]):
                    values = scope.values(ln(inside.term))[: scope.typical]
                    unit *= -1 if sum(v < 0 for v in values) > sum(v > 0 for v in values) else 1
                    one = mul(num(unit), weight.term, ln((inside ** (1 / unit)).term))
                    return add(one, *summands(_joined([part for part in parts if part not in chosen], scope)))
    return total(parts)


def _best_unit(exponents: list[fmpq]) -> fmpq | None:
    """What to take out of a logarithm, so that most exponents within become 1 and the others stay plain."""
    plain = [unit for unit in sorted(exponents) if all(n / unit in _PLAIN_EXPONENTS for n in exponents)]
    return max(plain, key=exponents.count, default=None)


def _exponential(part: Product, scope: Scope) -> Product | None:
    """Of a multiple of the logarithm of a positive product, or of a number."""
    if not part.powers:
        return Product(fmpq(1), ((exp(ONE), part.scale),))
    (base, n), *others = part.powers
    if others or base.op != "ln" or n != 1:
        return None
    inside = factored(base.args[0], scope)
    return inside**part.scale if all(scope.holds(Fact(factor, True)) for factor in inside.bases) else None


def printable(term: Term) -> Term:
    """Tidy, but with 1.6*a for 8*a/5, and a^(1/4) for a^0.25."""
    for root in reversed([part for part in subterms(term) if is_root(part) and part.args[1].data.q > 1]):
        base, exponent = root.args
        term = replace(term, {root: base ** (num(exponent.data.p) / num(exponent.data.q))})
    numbers = [
        part for part in subterms(term) if part.op == "num" and part.data > 1 and part.data.q in (5, 10)
    ]
    hidden = {number: var(f"?{place}") for place, number in enumerate(numbers)}  # no user's names
    return replace(tidy(replace(term, hidden)), {name: number for number, name in hidden.items()})


def _is_short(constant: Term) -> bool:
    value = exact_value(constant)
    is_awkward = value is not None and value.p > 1 and value.q > 1 and value.p * value.q > _MAX_HEIGHT
    return len(show(tidy(constant))) <= _MAX_KEPT and not is_awkward


def with_round_constants(threshold: Term, side: int, scope: Scope) -> Term:
    """A term of the same shape that is shorter, and seems to lie just beyond the threshold."""
    for digits in _DIGITS if threshold.variables else [DIGITS_ALONE]:
        trial = _moved(threshold, side, digits, scope)
        move = signed(trial - threshold, side)
        far = [share > _MAX_MOVE for share in scope.values(move / call("abs", threshold))]
        if sum(far) <= _FEW * len(far) and scope.holds(Fact(move)) and scope.defines(trial):
            return trial
    return threshold


def _moved(term: Term, way: int, digits: int, scope: Scope) -> Term:
    """With each long constant rounded so that the term goes that way, where that is clear."""
    if not way:
        return term
    if not term.variables:
        value = scope.values(term)[0]
        sign = 1 if value > 0 else -1 if value < 0 else 0
        return (
            num(sign * rounded(exact(abs(value)), way * sign, digits))
            if sign and not _is_short(term)
            else term
        )
    args = term.args
    if term.op == "mul":
        slopes = [
            scope.sign(mul(*args[:place], *args[place + 1 :]), strict=False) for place in range(len(args))
        ]
    elif is_root(term):
        slopes = [int(args[1].data > 0 and scope.holds(Fact(args[0]))), 0]
    else:
        slopes = [_SLOPES.get(term.op, 0)] * len(args)
    return Term(
        term.op, tuple([_moved(a, way * slope, digits, scope) for a, slope in zip(args, slopes)]), term.data
    )


def symbols(term: Term, nested: bool = False) -> int:
    """How much a reader must take in. A logarithm within another is harder."""
    if not term.variables:
        return 0
    own = _SYMBOLS.get(term.op, 1) + _NESTED_LOGARITHM * (nested and term.op == "ln")
    return own + sum(symbols(arg, nested or term.op == "ln") for arg in term.args)
