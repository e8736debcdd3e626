"""Formulas as a paper would print them. The value is kept, by the signs that the hypotheses give."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, reduce
from math import lcm, prod
from typing import NamedTuple

from flint import fmpq

from symbounds.deriving.obligations import as_printed
from symbounds.deriving.problem import Problem
from symbounds.kernel.limits import Undecided
from symbounds.kernel.points import exact_value
from symbounds.kernel.signatures import COMPARISONS
from symbounds.kernel.terms import ONE, ZERO, Term, add, call, mul, num, subterms
from symbounds.search.forms import Form, replace, summands
from symbounds.syntax import show, tidy

_MAX_GROWTH = 3  # in size, of a normal form that is still worth tidying
_MAX_GATHERED_POWER = 4  # of a factor that moves inside a logarithm
_MAX_DEGREE = 12  # of a root that gathers others
_MAX_CONTENT = 100  # of the denominator that is taken out of a sum; 3.08 and its like stay
_MAX_FACTORED_BITS = 40  # of a number under a root
_LN2 = call("ln", num(2))
_PRODUCTS = ("num", "mul", "inv", "neg", "sqrt", "exp")
# What counts as more characters than it has: -ln(delta), sqrt(1/T), sqrt(2*x)/2, 1/2 + x, and ln(sqrt(x)).
_UNSIGHTLY = re.compile(r"^-|\(-|sqrt\(1/|\)/\d+$|(?<![\w^])\(1/\d+ [-+]|[-+] 1/\d+\)|ln\([\w*]*sqrt")
_UNSIGHTLY_LENGTH = 4


class Product(NamedTuple):
    scale: fmpq
    powers: dict[Term, fmpq]

    def times(self, base: Term, n: fmpq) -> Product:
        return self if base is ONE else self.over(Product(fmpq(1), {base: -n}))

    def over(self, other: Product) -> Product:
        powers = {
            base: self.powers.get(base, 0) - other.powers.get(base, 0) for base in self.powers | other.powers
        }
        return Product(self.scale / other.scale, {base: n for base, n in powers.items() if n})


def tidied(term: Term, problem: Problem) -> Term:
    """The shortest form that is found. Cancelling may widen its domain, so prove what is said of it after."""
    with suppress(Undecided, ZeroDivisionError):
        term = Tidier(problem).shortest(term)
    return as_printed(tidy(term))


@lru_cache(maxsize=2**12)
def length(term: Term) -> int:
    text = show(tidy(term))
    return len(text) + _UNSIGHTLY_LENGTH * len(_UNSIGHTLY.findall(text))


def has_general_power(term: Term) -> bool:
    """Whether it has a power such as n^a, perhaps written as exp(a*ln(n))."""
    return any(
        part.op == "pow" and part.args[1].variables or part.op == "exp" and _has(part.args[0], "ln")
        for part in subterms(term)
    )


def _has(term: Term, *ops: str) -> bool:
    return any(part.op in ops for part in subterms(term))


def _least(terms: Iterable[Term]) -> Term:
    found = list(dict.fromkeys(terms))
    return found[0] if len(found) == 1 else min(found, key=length)


class Tidier:
    """`arranged` is quick, and `shortest` also tries the normal form of each part. Both remember."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._shortest: dict[Term, Term] = {}
        self._arranged: dict[Term, Term] = {}

    def shortest(self, term: Term) -> Term:
        if term not in self._shortest:
            self._shortest[term] = term  # the normal form of an atom is that atom
            forms = list(self._forms(term))
            self._shortest[term] = _least([form for form in forms if self._has_no_pole(form)] or forms)
        return self._shortest[term]

    def _has_no_pole(self, term: Term) -> bool:
        """Clearing a root can put a difference below the line, which vanishes where the value does not."""
        divisors = [part.args[0] for part in subterms(term) if part.op == "inv" and _has(part, "add")]
        return all(self.problem.samples.sign(divisor) for divisor in divisors)

    def _forms(self, term: Term) -> Iterator[Term]:
        if not term.args or term.data is not None:
            yield self.arranged(term)
            return
        if not _has(term, "add", "exp", "abs", "min", "max") and not has_general_power(term):
            yield self.arranged(term)
            return
        for form in () if _has(term, "min", "max", *COMPARISONS) else self._normal_forms(term):
            if form.term.size <= _MAX_GROWTH * term.size + _MAX_GROWTH**2:
                scale, factors = form.factors
                yield (factored := self.arranged(mul(num(scale), *[factor**n for factor, n in factors])))
                if not _has(factored, "add", "exp"):
                    return
                yield from self._collected(form)
        if has_general_power(term) and self.problem.sign(term) > 0:
            yield self._from_logarithm(term)
        yield self.arranged(Term(term.op, tuple(map(self.shortest, term.args))))

    def _normal_forms(self, term: Term) -> Iterator[Form]:
        """Also with a square root cleared from below the line, and from above it."""
        context = self.problem.context
        yield (form := Form(term, context))
        top, bottom = form.term_of(form.ratio.top), form.term_of(form.ratio.bottom)
        for side in (bottom, top) if bottom.op == "add" else ():
            roots = [p for p in subterms(side) if _exponent(p) == fmpq(1, 2) and p.variables]
            if roots and side.op == "add":
                conjugate = replace(side, {roots[-1]: -roots[-1]})
                with suppress(Undecided, ZeroDivisionError):
                    yield Form(
                        Form(top * conjugate, context).term / Form(bottom * conjugate, context).term, context
                    )

    def _collected(self, form: Form) -> Iterator[Term]:
        """As a sum of functions and roots, each with its coefficient in lowest terms."""
        bottom, parts = form.term_of(form.ratio.bottom), []
        groups = form.grouped(lambda atom: atom.op != "var" and bool(atom.variables))
        for function, top in groups if len(groups) > 1 else [(monomial, ONE) for monomial in form.monomials]:
            scale, factors = Form(top / bottom, self.problem.context).factors
            parts.append(mul(num(scale), function, *[factor**n for factor, n in factors]))
        yield self.arranged(add(*parts))

    def _from_logarithm(self, term: Term) -> Term:
        """A product of powers, in which bases with proportional exponents are gathered."""
        context = self.problem.context
        form = Form(call("ln", term), context)
        bottom, rest = form.term_of(form.ratio.bottom), []
        bases: dict[Term, list[tuple[Term, fmpq]]] = {ONE: []}  # by exponent, each with its multiple of it
        for logarithm, top in form.grouped(lambda atom: atom.op == "ln"):
            if logarithm.op != "ln":
                rest.append(logarithm * top / bottom)
                continue
            ratios = {unit: Form(top / bottom / unit, context).ratio.constant() for unit in bases}
            unit = next((unit for unit, ratio in ratios.items() if ratio is not None), top / bottom)
            bases.setdefault(unit, []).append((logarithm.args[0], ratios.get(unit) or fmpq(1)))
        factors = [base ** num(n) for base, n in bases.pop(ONE)]
        factors += [_least(self._general_powers(*group)) for group in bases.items()]
        return self.arranged(mul(*factors, *[call("exp", self.shortest(add(*rest)))] * bool(rest)))

    def _general_powers(self, exponent: Term, bases: list[tuple[Term, fmpq]]) -> Iterator[Term]:
        side = self.problem.sign(exponent, strict=False) or 1
        for unit in dict.fromkeys(side * abs(n) for _, n in bases):
            base = self.arranged(mul(*[base ** num(n / unit) for base, n in bases]))
            yield base ** self.shortest(num(unit) * exponent)

    def arranged(self, term: Term) -> Term:
        """With like factors, roots and logarithms gathered."""
        if term not in self._arranged:
            if term.op in ("add", "ln"):
                found = _least(self._sums([self._product_of(part) for part in summands(term)]))
            elif term.op in _PRODUCTS or _exponent(term) is not None:
                found = self._written(self._product_of(term))
            else:
                found = self._inside(term)
            self._arranged[term] = self._arranged[found] = found
        return self._arranged[term]

    def _inside(self, term: Term) -> Term:
        if term.op in ("min", "max") and (
            side := self.problem.sign(term.args[0] - term.args[1], strict=False)
        ):
            return self.arranged(term.args[(side > 0) == (term.op == "min")])
        return term if term.data is not None else Term(term.op, tuple(map(self.arranged, term.args)))

    def _is_nonnegative(self, term: Term) -> bool:
        return self.problem.sign(term, strict=False) > 0

    def _product_of(self, term: Term) -> Product:
        scale, powers = fmpq(1), defaultdict[Term, fmpq](fmpq)
        pending = [(term, fmpq(1))]
        while pending:
            part, n = pending.pop()
            is_whole = n.q == 1
            if part.op == "num" and is_whole:
                scale *= part.data ** int(n)
            elif part.op == "num" and part.data > 0 and part.data.height_bits() <= _MAX_FACTORED_BITS:
                for side, whole in ((1, part.data.p), (-1, part.data.q)):
                    for prime, count in whole.factor():
                        powers[num(prime)] += side * count * n
            elif part.op == "neg" and is_whole:
                pending += [(num(-1), n), (part.args[0], n)]
            elif part.op == "inv":
                pending.append((part.args[0], -n))
            elif part.op == "mul" and (is_whole or all(map(self._is_nonnegative, part.args))):
                pending += [(arg, n) for arg in reversed(part.args)]
            elif (p := _exponent(part)) is not None and (is_whole or self._is_nonnegative(part.args[0])):
                pending.append((part.args[0], n * p))
            elif part.op == "exp" and (power := self._as_power(part.args[0])):
                pending.append((power, n))
            elif part.op == "add":
                content, base = self._primitive(part, may_flip=is_whole)
                pending += [(num(content), n)] * (content != 1)
                if base.op == "add":
                    powers[base] += n
                else:
                    pending.append((base, n))
            elif part.op == "ln" and is_whole and self.problem.samples.sign(part) < 0:
                scale *= fmpq(-1) ** int(n)
                powers[call("ln", self.arranged(1 / part.args[0]))] += n
            elif part.op in ("mul", "neg") and self.arranged(part) is not part:  # its signs may cancel
                pending.append((self.arranged(part), n))
            else:
                powers[self._inside(part)] += n
        for prime in [base for base, n in powers.items() if base.op == "num" and n.q == 1]:
            scale *= prime.data ** int(powers.pop(prime))
        return Product(scale, {base: n for base, n in powers.items() if n and base is not ONE})

    def _as_power(self, exponent: Term) -> Term | None:
        """exp(2*ln(u)/5) is u^(2/5)."""
        scale, powers = self._product_of(exponent) if _has(exponent, "ln") else Product(fmpq(1), {})
        logs = [base for base, n in powers.items() if base.op == "ln" and n == 1]
        return logs[0].args[0] ** num(scale) if len(logs) == len(powers) == 1 else None

    def _primitive(self, total: Term, may_flip: bool) -> tuple[fmpq, Term]:
        """A sum as a number times a sum that has whole coefficients, and is positive if it has a sign."""
        parts = [self._product_of(part) for part in summands(total)]
        content = reduce(fmpq.gcd, [part.scale for part in parts]) or fmpq(1)
        is_content_small = max(content.q, *[abs(part.scale / content) for part in parts]) <= _MAX_CONTENT
        side = self.problem.samples.sign(total) if may_flip else 1
        options = {
            _least(self._sums([part.over(Product(unit, {})) for part in parts])): unit
            for size in dict.fromkeys([content if is_content_small else fmpq(1), fmpq(1)])
            for unit in [sign * size for sign in ([side] if side else [1, -1])]
        }
        base = _least(options)
        return options[base], base

    def _written(self, product: Product) -> Term:
        exponents = [num(n) * base.args[0] for base, n in product.powers.items() if base.op == "exp"]
        powers = {base: n for base, n in product.powers.items() if base.op != "exp"}
        if exponents and (exponent := self.arranged(add(*exponents))) is not ZERO:
            powers[call("exp", exponent)] = fmpq(1)
        for base in [base for base in powers if base.op == "ln" and base is not _LN2]:
            if _LN2 in powers and powers[base] == -powers[_LN2]:
                del powers[_LN2]
                n = powers.pop(base)
                powers = Product(product.scale, powers).times(call("log2", *base.args), n).powers
        return _least(self._with_roots(product.scale, powers))

    def _with_roots(self, scale: fmpq, powers: dict[Term, fmpq]) -> Iterator[Term]:
        """The fractional powers apart, or under one root for each degree, or all under one."""
        yield _plain(scale, powers)
        roots = {base: n for base, n in powers.items() if n.q > 1 and self._is_nonnegative(base)}
        whole = {base: n for base, n in powers.items() if base not in roots}
        degree = lcm(*[int(n.q) for n in roots.values()])
        if not roots or not scale:
            return
        for common in dict.fromkeys(
            [*[int(n.q) for n in roots.values()], *[degree] * (degree <= _MAX_DEGREE)]
        ):
            under = {base: n * common for base, n in roots.items() if common % n.q == 0}
            others = whole | {base: n for base, n in roots.items() if base not in under}
            number = prod(
                [base.data ** int(n) for base, n in under.items() if base.op == "num"], start=fmpq(1)
            )
            under = {base: n for base, n in under.items() if base.op != "num"}
            side = -1 if under and all(n < 0 for n in under.values()) else 1
            # A number joins one that is under the root already: sqrt(8*x), but not sqrt(4*x).
            movable = [abs(scale), fmpq(1, scale.q), fmpq(abs(scale.p))] if number != 1 else []
            for moved in dict.fromkeys([fmpq(1), *movable]):
                root = _plain((number * moved**common) ** side, {base: side * n for base, n in under.items()})
                yield _plain(*Product(scale / moved, others).times(root, fmpq(side, common)))

    def _sums(self, parts: list[Product]) -> Iterator[Term]:
        """As it is, and with logarithms gathered; each also with the common factor taken out."""
        parts = _like_terms(parts)
        for variant in [parts, *self._with_logarithms_gathered(parts)]:
            yield tidy(add(*map(self._written, variant)))
            if len(variant) > 1 and (common := _common_factor(variant)).powers:
                rest = tidy(add(*[self._written(part.over(common)) for part in variant]))
                yield self._written(common.times(rest, fmpq(1)))

    def _with_logarithms_gathered(self, parts: list[Product]) -> Iterator[list[Product]]:
        others, groups = [], defaultdict[Term, list[tuple[fmpq, Term]]](list)
        for part in parts:
            if logs := [base for base, n in part.powers.items() if base.op == "ln" and n == 1]:
                log = max(logs, key=lambda base: (len(base.variables), base.size))
                rest = self._written(part.over(Product(part.scale, {log: fmpq(1)})))
                groups[rest].append((part.scale, log.args[0]))
            else:
                others.append(part)
        if any(len(logs) > 1 for logs in groups.values()):
            gathered = [_least(self._logarithms(*group)) for group in groups.items()]
            yield others + [self._product_of(part) for total in gathered for part in summands(total)]

    def _logarithms(self, coefficient: Term, logs: list[tuple[fmpq, Term]]) -> Iterator[Term]:
        yield add(*[self.arranged(num(scale) * coefficient * call("ln", inside)) for scale, inside in logs])
        for unit in dict.fromkeys(abs(scale) for scale, _ in logs):
            if all(abs(scale) <= _MAX_GATHERED_POWER * unit for scale, _ in logs):
                product = self.arranged(mul(*[inside ** num(scale / unit) for scale, inside in logs]))
                yield self.arranged(num(unit) * coefficient * call("ln", product))


def _like_terms(parts: list[Product]) -> list[Product]:
    totals: dict[frozenset[tuple[Term, fmpq]], Product] = {}
    for scale, powers in parts:
        key = frozenset(powers.items())
        totals[key] = Product(scale + totals[key].scale if key in totals else scale, powers)
    return [part for part in totals.values() if part.scale]


def _common_factor(parts: list[Product]) -> Product:
    """What divides every part, or what every part is divided by."""
    powers = {}
    for base in parts[0].powers:
        exponents = [part.powers.get(base, fmpq(0)) for part in parts]
        if min(exponents) > 0 or max(exponents) < 0:
            powers[base] = min(exponents)
    return Product(reduce(fmpq.gcd, [part.scale for part in parts]), powers)


def _exponent(term: Term) -> fmpq | None:
    """Of a root, or of a power with a rational exponent."""
    if term.op == "sqrt":
        return fmpq(1, 2)
    if term.op != "pow" or any(p.op not in ("num", "mul", "inv", "neg") for p in subterms(term.args[1])):
        return None
    return exact_value(term.args[1])


def _plain(scale: fmpq, powers: dict[Term, fmpq]) -> Term:
    """Constants come first, then variables and sums, and functions and roots last."""

    def power(base: Term, n: fmpq) -> Term:
        exponent = num(n) if n.q == 1 else num(n.p) / num(n.q)
        return base if n == 1 else call("sqrt", base) if n == fmpq(1, 2) else base**exponent

    def rank(base: Term) -> tuple[bool, bool, bool, bool, str]:
        return bool(base.variables), powers[base].q != 1, base.op != "var", base.op != "add", show(base)

    bases = sorted(powers, key=rank)
    above = [power(base, powers[base]) for base in bases if powers[base] > 0]
    below = [power(base, -powers[base]) for base in bases if powers[base] < 0]
    size = tidy(mul(num(abs(scale)), ONE, *above, *[call("inv", mul(*below))] * bool(below)))
    return ZERO if not scale else -size if scale < 0 else size
