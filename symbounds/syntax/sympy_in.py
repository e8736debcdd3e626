"""SymPy expressions to terms, in the shape in which a person would have written them."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import Any

import sympy
from mpmath.libmp import from_str, prec_to_dps, round_nearest, to_str
from sympy.codegen.cfunctions import log2, log10
from sympy.core.function import AppliedUndef

from symbounds.errors import InputError
from symbounds.kernel.context import Context
from symbounds.kernel.limits import TooLarge
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import ONE, PI, E, Term, add, call, fresh_name, mul, num, var
from symbounds.syntax.convert import as_name
from symbounds.syntax.names import BUILT_IN, CONSTANTS, Vocabulary, within_size
from symbounds.syntax.numerals import read_decimal
from symbounds.syntax.spellings import Spellings
from symbounds.syntax.sympy_domains import oriented, without_empty_ranges
from symbounds.syntax.sympy_out import CLASSES
from symbounds.syntax.sympy_symbols import spelt

_NAMES = {function: name for name, function in CLASSES.items()} | {log2: "log2", log10: "log10"}
_OF_EVERY_REAL = sympy.Symbol("x", real=True).assumptions0


def read_expression(expr: Any, vocabulary: Vocabulary, bound: frozenset[str]) -> Term:
    spellings = vocabulary.spellings or Spellings()
    spellings.has_sympy = True
    try:
        return without_empty_ranges(_Reader(vocabulary, spellings, bound, {}).read(expr), Context())
    except (TooLarge, RecursionError):
        raise InputError("The SymPy expression is nested too deeply.") from None


def read_relations(expr: Any, vocabulary: Vocabulary) -> tuple[Relation, ...]:
    if isinstance(expr, sympy.And):
        return tuple(link for part in expr.args for link in read_relations(part, vocabulary))
    if expr in (sympy.true, sympy.false):
        raise InputError(f"SymPy has already reduced the relation to {expr}, unchecked. Pass it as text.")
    if not expr.is_Relational:
        raise InputError(f"Expected a relation, or an And of relations, not SymPy's {type(expr).__name__}.")
    left, right = (read_expression(side, vocabulary, frozenset()) for side in expr.args)
    return (Relation(left, expr.rel_op.replace("==", "="), right),)


class _Reader:
    def __init__(
        self,
        vocabulary: Vocabulary,
        spellings: Spellings,
        parameters: frozenset[str],
        indexes: dict[Any, str],
    ) -> None:
        self.vocabulary, self.spellings = vocabulary, spellings
        self.parameters, self.indexes = parameters, indexes  # both hide definitions
        self.done: dict[Any, Term] = {}

    def read(self, expr: Any) -> Term:
        if expr not in self.done:
            self.done[expr] = within_size(self.convert(expr))
        return self.done[expr]

    def convert(self, expr: Any) -> Term:
        if isinstance(expr, sympy.Symbol):
            return self.symbol(expr)
        if expr in (sympy.E, sympy.pi):
            return E if expr is sympy.E else PI
        if isinstance(expr, sympy.Float):
            return -self.read(-expr) if expr < 0 else read_decimal(_shortest_decimal(expr))
        if isinstance(expr, sympy.Add):
            terms = [self.read(term) for term in expr.as_ordered_terms()]
            return add(*sorted(terms, key=lambda term: term.op == "neg"))
        if isinstance(expr, sympy.Mul | sympy.Rational | sympy.Pow):
            return self.product(expr)
        if isinstance(expr, sympy.Sum | sympy.Product):
            return self.binder(expr, expr.limits)
        if isinstance(expr, sympy.UnevaluatedExpr):
            return self.read(expr.args[0])
        if isinstance(expr, sympy.Indexed) and len(expr.indices) == 1:
            return Term("entry", (self.read(expr.indices[0]),), self.sequence(expr.base))
        if isinstance(expr, AppliedUndef):
            return self.vocabulary.apply(type(expr).__name__, [self.read(arg) for arg in expr.args])
        if expr.func is sympy.LambertW and expr.args[1:] == (-1,):
            return self.built_in("lambertw_lower", expr.args[:1])
        if expr.func is sympy.polygamma and expr.args[0] == 0:
            return self.built_in("digamma", expr.args[1:])
        if expr is sympy.EulerGamma:
            return -self.built_in("digamma", [sympy.S.One])
        if expr.func is sympy.erfinv:
            return self.built_in("Phi_inv", [(1 + expr.args[0]) / 2]) / call("sqrt", num(2))
        if expr.func in _NAMES:
            name = "log" if expr.func is sympy.log and len(expr.args) == 2 else _NAMES[expr.func]
            return self.built_in(name, expr.args)
        raise InputError(f"The formula language has nothing for SymPy's {type(expr).__name__}.")

    def built_in(self, name: str, args: Sequence[Any]) -> Term:
        self.spellings.note_use(name, is_function=True)
        return BUILT_IN.built_in(name, [self.read(arg) for arg in args])

    def symbol(self, symbol: Any) -> Term:
        if symbol in self.indexes:
            return var(self.indexes[symbol])
        name = _name(symbol)
        if name in self.parameters:
            return var(name)
        self.spellings.note(name, symbol.name)
        self.spellings.note_symbol(name, symbol)
        if name in self.vocabulary.definitions:
            return self.vocabulary.definitions[name].applied(name, [])
        self.spellings.note_use(name, is_function=False)
        return var(name)

    def sequence(self, base: Any) -> str:
        if not base.assumptions0.items() <= _OF_EVERY_REAL.items():
            raise InputError(f"The assumptions of SymPy's IndexedBase '{base}' cannot be carried over.")
        name = _name(base.label)
        self.spellings.note_symbol(name, base)
        return name

    def binder(self, expr: Any, limits: Sequence[Any]) -> Term:
        """The sum or product over `limits`, of which SymPy lists the innermost first."""
        if not limits:
            return self.read(expr.function)
        *inner, (index, first, last) = limits
        others = expr.atoms(sympy.Symbol) - {index}
        name = fresh_name(_name(index), {self.indexes.get(other) or spelt(other) for other in others})
        self.spellings.note_use(name, is_function=False)
        inside = _Reader(self.vocabulary, self.spellings, self.parameters, {**self.indexes, index: name})
        parts = inside.binder(expr, inner), self.read(first), self.read(last)
        return oriented(Term("sum" if isinstance(expr, sympy.Sum) else "prod", parts, name))

    def product(self, expr: Any) -> Term:
        coefficient, factors = sympy.S.One, []
        for factor in sympy.Mul.make_args(expr):
            if factor.is_Rational:
                coefficient *= factor
            elif factor.is_Float and factor < 0:
                coefficient = -coefficient
                factors.append((-factor, sympy.S.One))
            else:
                factors.append(factor.args if factor.is_Pow else (factor, sympy.S.One))
        above, below = _coefficient(abs(coefficient.p), coefficient.q)
        for base, exponent in self.with_logarithms_joined(factors):
            if exponent.is_Rational and exponent < 0:
                below.append(self.power(base, -exponent))
            else:
                above.append(self.power(base, exponent))
        term = mul(*(above or [ONE]), *[call("inv", mul(*below))] * bool(below))
        return -term if coefficient < 0 else term

    def with_logarithms_joined(self, factors: list[tuple[Any, Any]]) -> list[tuple[Term, Any]]:
        """Each base as a term, with log(x)/log(2) as log2(x), and likewise for 10."""
        divisors: Counter[int] = Counter()
        others = []
        for base, exponent in factors:
            if base in (sympy.log(2), sympy.log(10)) and exponent.is_Integer and exponent < 0:
                divisors[int(base.args[0])] -= int(exponent)
            else:
                others.append((self.read(base), exponent))
        for radix in divisors:
            for place, (base, exponent) in enumerate(others):
                if base.op == "ln" and exponent.is_Integer and 0 < exponent <= divisors[radix]:
                    others[place] = call(f"log{radix}", *base.args), exponent
                    divisors[radix] -= int(exponent)
        return others + [(call("ln", num(radix)), sympy.Integer(-n)) for radix, n in divisors.items() if n]

    def power(self, base: Term, exponent: Any) -> Term:
        if exponent is sympy.S.One:
            return base
        return call("sqrt", base) if exponent is sympy.S.Half else base ** self.read(exponent)


def _name(symbol: Any) -> str:
    if spelt(symbol) in CONSTANTS:
        raise InputError(
            f"A symbol cannot be named '{symbol.name}'. For the constant, use sympy.E or sympy.pi."
        )
    return as_name(symbol, dotted=True)


def _shortest_decimal(number: Any) -> str:
    """The fewest digits that SymPy rounds to this very Float, which are the ones that were typed."""
    value, bits = number._mpf_, number._prec
    texts = (to_str(value, digits) for digits in count(prec_to_dps(bits)))
    return next(text for text in texts if from_str(text, bits, round_nearest) == value)


def _coefficient(numerator: int, denominator: int) -> tuple[list[Term], list[Term]]:
    """The factors above and below the line: 77/25 was most likely typed as 3.08, and 1/2 as a fraction."""
    if numerator > 10 and denominator % 5 == 0 and 10**6 % denominator == 0:
        return [num(numerator, denominator)], []
    return [num(numerator)] * (numerator != 1), [num(denominator)] * (denominator != 1)
