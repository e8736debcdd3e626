"""SymPy expressions to terms, in the shape in which a person would have written them."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import count
from typing import Any

import sympy
from mpmath.libmp import from_str, prec_to_dps, round_nearest, to_str
from sympy.codegen.cfunctions import log2, log10
from sympy.core.function import AppliedUndef

from symbounds.errors import InputError
from symbounds.kernel.context import Context
from symbounds.kernel.limits import TooLarge
from symbounds.kernel.sorts import IllSorted
from symbounds.kernel.statements import Relation, asserted
from symbounds.kernel.terms import INFINITY, ONE, PI, ZERO, E, Term, add, call, fresh_name, mul, num, var
from symbounds.syntax.advice import outside_language
from symbounds.syntax.convert import as_name
from symbounds.syntax.names import BUILT_IN, CONSTANTS, Vocabulary, alike, within_size
from symbounds.syntax.numerals import read_decimal
from symbounds.syntax.spellings import Spellings
from symbounds.syntax.sympy_domains import oriented, without_empty_ranges
from symbounds.syntax.sympy_out import CLASSES
from symbounds.syntax.sympy_symbols import spelt

_NAMES = {function: name for name, function in CLASSES.items()} | {log2: "log2", log10: "log10"}
_OF_EVERY_REAL = sympy.Symbol("x", real=True).assumptions0


def read_expression(expr: Any, vocabulary: Vocabulary, bound: frozenset[str]) -> Term:
    return _read(_Reader.read, expr, vocabulary, bound)


def _read(
    rule: Callable[["_Reader", Any], Term], expr: Any, vocabulary: Vocabulary, bound: frozenset[str]
) -> Term:
    spellings = vocabulary.spellings or Spellings()
    spellings.has_sympy = True
    try:
        return without_empty_ranges(rule(_Reader(vocabulary, spellings, bound, {}), expr), Context())
    except (TooLarge, RecursionError):
        raise InputError("The SymPy expression is nested too deeply.") from None
    except IllSorted:
        raise InputError("The SymPy expression mixes up vectors and numbers. Write it as text.") from None


def read_relations(expr: Any, vocabulary: Vocabulary) -> tuple[Relation, ...]:
    if isinstance(expr, sympy.And):
        return tuple(link for part in expr.args for link in read_relations(part, vocabulary))
    if expr in (sympy.true, sympy.false):
        raise InputError(f"SymPy has already reduced the relation to {expr}, unchecked. Pass it as text.")
    if not (expr.is_Relational or isinstance(expr, sympy.Or)):
        raise InputError(
            f"Expected a relation, or an And or Or of relations, not SymPy's {type(expr).__name__}."
        )
    return asserted(_read(_Reader.condition, expr, vocabulary, frozenset()))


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
        if isinstance(expr, sympy.Sum | sympy.Product | sympy.Integral):
            return self.binder(expr, expr.limits)
        if isinstance(expr, sympy.UnevaluatedExpr):
            return self.read(expr.args[0])
        if isinstance(expr, sympy.Indexed):
            return self.unknown(self.sequence(expr.base), expr.indices)
        if isinstance(expr, AppliedUndef):
            return self.application(expr)
        if isinstance(expr, sympy.Piecewise):
            return self.piecewise(expr)
        if isinstance(expr, sympy.KroneckerDelta) and len(expr.args) == 2:
            return call("=", *map(self.read, expr.args))
        if reason := outside_language(type(expr).__name__):
            raise InputError(reason)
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

    def condition(self, expr: Any) -> Term:
        if isinstance(expr, sympy.And | sympy.Or):
            return reduce(
                lambda *both: call(type(expr).__name__.lower(), *both), map(self.condition, expr.args)
            )
        if not expr.is_Relational:
            raise InputError(f"Expected a relation, an And or an Or, not SymPy's {type(expr).__name__}.")
        return call(expr.rel_op.replace("==", "="), *alike([self.read(side) for side in expr.args]))

    def piecewise(self, expr: Any) -> Term:
        """Each piece times the indicator of where it applies. That needs every piece everywhere."""
        *pieces, (_, otherwise) = expr.args
        values = [self.read(value) for value, _ in expr.args]
        conditions = [self.condition(condition) for _, condition in pieces]
        if otherwise is not sympy.true or not all(map(Context().defines, values + conditions)):
            raise InputError(
                "A Piecewise needs True as its last condition, and each piece defined everywhere."
            )
        term = values.pop()
        for value, condition in zip(values[::-1], conditions[::-1]):
            first = condition if value is ONE else condition * value
            term = first if term is ZERO else first + (1 - condition) * term
        return term

    def application(self, expr: Any) -> Term:
        name = type(expr).__name__
        stands_alone = self.vocabulary.spellings is None  # with no claim, in which it could be an unknown
        if stands_alone or self.vocabulary.is_function(name) or name in self.vocabulary.definitions:
            return self.vocabulary.apply(name, [self.read(arg) for arg in expr.args])
        if not expr.args or not dict(type(expr).default_assumptions).items() <= _OF_EVERY_REAL.items():
            raise InputError(
                f"SymPy's Function '{name}' needs an argument, and no assumptions but real=True."
            )
        name = _name(sympy.Symbol(name))
        self.spellings.note_symbol(name, type(expr))
        return self.unknown(name, expr.args)

    def unknown(self, name: str, args: Sequence[Any]) -> Term:
        self.spellings.note_use(name, is_function=False)
        return self.vocabulary.unknown(name, [self.read(arg) for arg in args], self.spellings)

    def built_in(self, name: str, args: Sequence[Any]) -> Term:
        self.spellings.note_use(name, is_function=True)
        return BUILT_IN.built_in(name, [self.read(arg) for arg in args])

    def symbol(self, symbol: Any) -> Term:
        if symbol in self.indexes:
            return var(self.indexes[symbol])
        name = _name(symbol)
        for parameter in {name, self.vocabulary.declared.marked(name)} & self.parameters:
            return var(parameter)
        self.spellings.note(name, symbol.name)
        self.spellings.note_symbol(name, symbol)
        if name in self.vocabulary.definitions:
            return self.vocabulary.definitions[name].applied(name, [])
        if self.vocabulary.declared.has_unknown(name):
            if not symbol.assumptions0.items() <= _OF_EVERY_REAL.items():
                raise InputError(f"State what the SymPy symbol '{name}' assumes as a hypothesis.")
            return self.unknown(name, ())
        self.spellings.note_use(name, is_function=False)
        return var(name)

    def sequence(self, base: Any) -> str:
        if not base.assumptions0.items() <= _OF_EVERY_REAL.items():
            raise InputError(f"The assumptions of SymPy's IndexedBase '{base}' cannot be carried over.")
        name = _name(base.label)
        self.spellings.note_symbol(name, base)
        return name

    def binder(self, expr: Any, limits: Sequence[Any]) -> Term:
        """The sum, product or integral over `limits`, of which SymPy lists the innermost first."""
        if not limits:
            return self.read(expr.function)
        if len(limits[-1]) != 3:
            raise InputError("An Integral needs both of its limits.")
        *inner, (index, first, last) = limits
        others = expr.atoms(sympy.Symbol) - {index}
        name = fresh_name(_name(index), {self.indexes.get(other) or spelt(other) for other in others})
        self.spellings.note_use(name, is_function=False)
        inside = _Reader(self.vocabulary, self.spellings, self.parameters, {**self.indexes, index: name})
        body, is_integral = inside.binder(expr, inner), isinstance(expr, sympy.Integral)
        if not (first.is_infinite or last.is_infinite):
            op = "integral" if is_integral else "sum" if isinstance(expr, sympy.Sum) else "prod"
            return oriented(Term(op, (body, self.read(first), self.read(last)), name))
        is_backward = is_integral and (first is sympy.oo or last is -sympy.oo)
        first, last = (last, first) if is_backward else (first, last)
        if not is_integral and (first.is_infinite or isinstance(expr, sympy.Product)):
            raise InputError("A product to infinity, or a sum from -oo, is not in the language.")
        ends = [
            INFINITY if end is side else self.read(end)
            for end, side in ((first, -sympy.oo), (last, sympy.oo))
        ]
        term = Term("integral" if is_integral else "series", (body, *ends), name)
        return -term if is_backward else term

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
