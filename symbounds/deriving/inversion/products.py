"""Terms as sums of products of powers. Unlike the normal form, this keeps ln(2/delta) and U + 1 whole.

Signs are taken from the samples, so each result is only a proposal for the kernel.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from operator import mul as times

from flint import fmpq

from symbounds.deriving.inversion.scope import Scope, remembered
from symbounds.kernel.functions.row import ln
from symbounds.kernel.functions.table import FUNCTIONS
from symbounds.kernel.limits import TooLarge, check_time
from symbounds.kernel.points import exact_value
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, add, call, mul, num, subterms
from symbounds.search.forms import signed, summands

_MAX_SUMMANDS = 24
_MAX_EXPONENT = 64  # the height of a rational exponent that is multiplied out
_BY_MEANING = ("log2", "log10", "log", "sqrt")


@dataclass(frozen=True)
class Product:
    scale: fmpq = fmpq(1)  # noqa: RUF009 - immutable
    powers: tuple[tuple[Term, fmpq], ...] = ()

    @classmethod
    def of(cls, scale: fmpq, powers: Iterable[tuple[Term, fmpq]]) -> Product:
        total = defaultdict[Term, fmpq](fmpq)
        for base, n in powers:
            total[base] += n
        for base in [base for base in total if base.op == "num"]:
            if (root := _rational(base.data, total[base])) is not None:
                scale, total[base] = scale * root, fmpq(0)
        return cls(scale, tuple(sorted([p for p in total.items() if p[1]], key=lambda p: p[0].digest)))

    def __mul__(self, other: Product) -> Product:
        return Product.of(self.scale * other.scale, self.powers + other.powers)

    def __truediv__(self, other: Product) -> Product:
        return self * other ** fmpq(-1)

    def __pow__(self, n: fmpq) -> Product:
        return Product.of(fmpq(1), [(base, k * n) for base, k in [(num(self.scale), 1), *self.powers]])

    def exponent(self, base: Term) -> fmpq:
        return dict(self.powers).get(base, fmpq(0))

    def part(self, chosen: Callable[[Term], bool]) -> Product:
        """The chosen factors, without the number."""
        return Product(fmpq(1), tuple([(base, n) for base, n in self.powers if chosen(base)]))

    @property
    def bases(self) -> list[Term]:
        return [base for base, _ in self.powers]

    @property
    def term(self) -> Term:
        factors = [_power(base, n) for base, n in self.powers]
        return mul(*[num(self.scale)] * (self.scale != 1), *factors) if self.scale else ZERO


UNIT = Product()
# From each product of the factors that hold the variable, to its coefficient.
Polynomial = dict[Product, Term]


def _power(base: Term, n: fmpq) -> Term:
    if n < 0:
        return call("inv", _power(base, -n))
    return base if n == 1 else call("sqrt", base) if 2 * n == 1 else base ** num(n)


def _rational(base: fmpq, n: fmpq) -> fmpq | None:
    if n.q == 1:
        return base ** int(n)
    root = fmpq(abs(base.p).root(int(n.q)), base.q.root(int(n.q)))
    return root ** int(n.p) if root ** int(n.q) == base else None


def _exponent(term: Term) -> fmpq | None:
    if any(part.op not in ("num", "add", "mul", "inv", "neg") for part in subterms(term)):
        return None
    value = exact_value(term)
    return value if value is not None and max(abs(value.p), value.q) <= _MAX_EXPONENT else None


@remembered
def factored(term: Term, scope: Scope) -> Product:
    """Sums and logarithms are turned so that they are not negative, where they have one sign."""
    check_time()
    op, args = term.op, term.args
    if op == "num":
        return Product(term.data)
    if op == "mul":
        return reduce(times, [factored(arg, scope) for arg in args])
    if op == "neg":
        return Product(fmpq(-1)) * factored(args[0], scope)
    if op == "inv":
        return UNIT / factored(args[0], scope)
    if op == "pow" and (n := _exponent(args[1])) is not None:
        return _raised(factored(args[0], scope), n, scope)
    if op in _BY_MEANING and (meaning := FUNCTIONS[op].meaning):
        return factored(meaning(*args), scope)
    if op == "xlogx" and scope.holds(Fact(args[0], True)):
        return factored(args[0] * ln(args[0]), scope)
    if op == "add":
        parts = expanded(term, scope)
        if len(parts) <= 1:
            return parts[0] if parts else Product(fmpq(0))
        if _has_root_below(parts) and len(parts) == len(summands(term)) and not scope.moves(term):
            # The normal form tells 1 - sqrt(a/b) from 1 - sqrt(a)/sqrt(b) within a logarithm or a root.
            side = scope.sign(term, strict=False) or 1
            return Product(fmpq(side), ((add(*[signed(part, side) for part in summands(term)]), fmpq(1)),))
        common = UNIT if scope.moves(term) else _common_factor(parts, scope)
        side = scope.sign(total(part / common for part in parts), strict=False)
        if side < 0 or not side and all(part.scale < 0 for part in parts):
            common *= Product(fmpq(-1))
        return common * Product(fmpq(1), ((total(part / common for part in parts), fmpq(1)),))
    if op == "ln" and args[0] is ONE:
        return Product(fmpq(0))
    if op == "ln" and scope.sign(term, strict=False) < 0 and not scope.moves(term):
        return Product(fmpq(-1), ((ln((UNIT / factored(args[0], scope)).term), fmpq(1)),))
    return Product(fmpq(1), ((term, fmpq(1)),))


def _has_root_below(parts: list[Product]) -> bool:
    return UNIT in [part.part(bool) for part in parts] and any(
        n < 0 and n.q > 1 for part in parts for _, n in part.powers
    )


def _common_factor(parts: list[Product], scope: Scope) -> Product:
    """The lowest power of each factor, so that U*(1 + L/U) comes out as U + L."""
    shared = dict.fromkeys(base for part in parts for base in part.bases if base.variables)
    lowest = [(base, min(part.exponent(base) for part in parts)) for base in shared]
    scale = abs(parts[0].scale) if all(abs(part.scale) == abs(parts[0].scale) for part in parts) else fmpq(1)
    return Product.of(scale, [(base, n) for base, n in lowest if n and scope.holds(Fact(base, True))])


def _raised(product: Product, n: fmpq, scope: Scope) -> Product:
    """A root passes to each factor that is not negative. The others stay together under it."""
    if n.q == 1:
        return product**n
    unsigned = product.part(lambda base: not scope.holds(Fact(base)))
    unsigned = Product(fmpq(-1 if product.scale < 0 else 1), unsigned.powers)
    rest = () if unsigned == UNIT else ((unsigned.term, n),)
    return (product / unsigned) ** n * Product(fmpq(1), rest)


def expanded(term: Term, scope: Scope, *, sums: bool = False, logs: bool = False) -> list[Product]:
    """The summands. A sum that holds the variable is multiplied out if no other factor holds it.

    With `sums` each of them is, and with `logs` the variable's factors are taken out of logarithms.
    """
    parts = [part for s in summands(term) for part in _opened(factored(s, scope), scope, sums, logs)]
    if len(parts) > 1:
        # Sums of parameters stay whole, unless opening them lets terms cancel.
        pieces = [piece for part in parts for piece in distributed(part, scope)]
        if len(pieces) > len(parts) and len(shorter := _collected(pieces)) <= len(_collected(parts)):
            return shorter
    return _collected(parts)


def distributed(product: Product, scope: Scope) -> list[Product]:
    """With one sum of parameters multiplied out."""
    for base, n in product.powers:
        if base.op == "add" and n == 1 and not scope.moves(base):
            rest = product / Product(fmpq(1), ((base, n),))
            return [part * rest for part in expanded(base, scope)]
    return [product]


def _collected(parts: list[Product]) -> list[Product]:
    collected = defaultdict[Product, fmpq](fmpq)
    for part in parts:
        collected[Product(fmpq(1), part.powers)] += part.scale
    found = [Product(scale, unit.powers) for unit, scale in collected.items() if scale]
    return sorted(found, key=lambda part: (part.scale < 0, [(b.digest, n) for b, n in part.powers]))


def _opened(product: Product, scope: Scope, sums: bool, logs: bool) -> list[Product]:
    moving = product if len(product.powers) == 1 else product.part(scope.moves)
    for base, n in moving.powers:
        opens = n == 1 and len(moving.powers) == 1 or sums and n.q == 1 and n > 0
        inside = (
            logarithm(factored(base.args[0], scope), scope) if logs and _is_moving_log(base, scope) else base
        )
        if opens and (base.op == "add" or inside is not base):
            rest = product / Product(fmpq(1), ((base, fmpq(1)),))
            parts = expanded(inside, scope, sums=sums, logs=logs)
            found = [piece for part in parts for piece in _opened(part * rest, scope, sums, logs)]
            if len(found) > _MAX_SUMMANDS**2:
                raise TooLarge("a sum has too many terms")
            return found
    return [product]


def _is_moving_log(base: Term, scope: Scope) -> bool:
    return base.op == "ln" and scope.moves(base)


def logarithm(product: Product, scope: Scope) -> Term:
    """Of a positive product, as a sum with one term for each factor that holds the variable."""
    moving = product.part(lambda base: scope.moves(base) and scope.holds(Fact(base, True)))
    parts = [] if product == moving else [ln((product / moving).term)]
    for base, n in moving.powers:
        if base.op == "exp":
            log = base.args[0]
        elif base.op == "pow" and scope.holds(Fact(base.args[0], True)):
            log = base.args[1] * ln(base.args[0])
        else:
            log = ln(base)
        parts.append(log if n == 1 else num(n) * log)
    return add(*parts)


def total(parts: Iterable[Product]) -> Term:
    return add(*[part.term for part in parts])


def polynomial(term: Term, scope: Scope, *, sums: bool = False, logs: bool = False) -> Polynomial:
    groups = defaultdict[Product, list[Product]](list)
    for part in expanded(term, scope, sums=sums, logs=logs):
        groups[part.part(scope.moves)].append(part / part.part(scope.moves))
    if len(groups) > _MAX_SUMMANDS:
        raise TooLarge("a sum has too many terms")
    return {monomial: total(parts) for monomial, parts in groups.items()}


def summand(monomial: Product, coefficient: Term) -> Term:
    return coefficient if monomial == UNIT else coefficient * monomial.term


def written(terms: Polynomial) -> Term:
    return add(*[summand(*pair) for pair in terms.items()])


def bases(terms: Polynomial) -> list[Term]:
    return list(dict.fromkeys(base for monomial in terms for base in monomial.bases))


def in_powers_of(base: Term, terms: Polynomial) -> list[tuple[fmpq, Term]]:
    """Each exponent of the base, lowest first, with all that multiplies that power."""
    levels = defaultdict[fmpq, list[Term]](list)
    for monomial, coefficient in terms.items():
        levels[monomial.exponent(base)].append(summand(monomial.part(lambda b: b is not base), coefficient))
    return [(n, add(*levels[n])) for n in sorted(levels)]


def simplified(term: Term, scope: Scope) -> Term:
    return factored(term, scope).term
