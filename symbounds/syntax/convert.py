"""Whatever a user may pass as a formula, turned into terms. SymPy is loaded only if it is involved."""

import numbers
import re
import sys
from collections.abc import Container, Iterable, Mapping
from decimal import Decimal
from typing import Any, TypeAlias

from symbounds.errors import InputError
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import Term, num, var
from symbounds.syntax.names import BUILT_IN, CONSTANTS, USAGE, Vocabulary
from symbounds.syntax.numerals import signed
from symbounds.syntax.parser import parse_relations, parse_term
from symbounds.syntax.tokens import tokenize

Formula: TypeAlias = Any  # text, a number or a SymPy expression


def as_term(value: Formula, vocabulary: Vocabulary = BUILT_IN, *, bound: Iterable[str] = ()) -> Term:
    """A float means the decimal that it prints as. `bound` names variables that hide definitions."""
    if isinstance(value, Term):
        return value
    if isinstance(value, str):
        return parse_term(value, vocabulary, bound)
    if _is_sympy(value):
        return from_sympy(value, vocabulary, bound=bound)
    if isinstance(value, bool):
        raise InputError(f"Expected a number or a formula, not {value}.")
    if isinstance(value, numbers.Rational) or type(value).__name__ in ("fmpz", "fmpq"):
        numerator, denominator = signed(int(value.numerator)), int(value.denominator)
        return numerator if denominator == 1 else numerator / num(denominator)
    if isinstance(value, numbers.Real | Decimal):
        if not re.fullmatch(r"[-+.0-9eE]+", str(value)):
            raise InputError(f"Expected a finite number, not {value}.")
        return _from_mpmath(value) if hasattr(value, "_mpf_") else parse_term(str(value), BUILT_IN)
    raise InputError(f"Expected text, a number or a SymPy expression, not {_kind(value)}.")


def as_relations(value: Formula, vocabulary: Vocabulary = BUILT_IN) -> tuple[Relation, ...]:
    """The links of a chain such as `0 < p < 1`, or of several joined by `and`."""
    if isinstance(value, Relation):
        return (value,)
    if isinstance(value, str):
        return parse_relations(value, vocabulary)
    if _is_sympy(value):
        from symbounds.syntax.sympy_in import read_relations

        return read_relations(value, vocabulary)
    if isinstance(value, bool):
        raise InputError(f"Python has already reduced the relation to {value}. Pass it as text.")
    raise InputError(f"Expected a relation as text or from SymPy, not {_kind(value)}.")


def as_name(value: Formula, *, dotted: bool = False) -> str:
    """A variable's name as formulas spell it (`λ₂` is `λ_2`), from text or a SymPy symbol."""
    if _is_sympy(value) and hasattr(value, "label"):  # an IndexedBase
        value = value.label
    if _is_sympy(value) and value.is_Symbol:
        from symbounds.syntax.sympy_symbols import spelt

        value = spelt(value)
    tokens = tokenize(str(value))
    name = tokens[0].text
    if [token.kind for token in tokens] != ["name", "end"] or "." in name and not dotted:
        raise InputError(f"{str(value)[:80]!r} is not a name.")
    if name in CONSTANTS or name in USAGE:
        raise InputError(
            f"'{name}' is a built-in {'function' if name in USAGE else 'constant'}. Use another name."
        )
    return name


def declared_by(
    vocabulary: Vocabulary, variables: Container[str]
) -> tuple[tuple[Relation, ...], frozenset[str]]:
    """The hypotheses and integers that come with the SymPy symbols read so far, as with `positive=True`.

    A symbol counts if it is one of `variables`, or if a definition stands for it.
    """
    symbols = vocabulary.spellings.symbols if vocabulary.spellings else {}
    symbols = {name: symbol for name, symbol in symbols.items() if not isinstance(symbol, type)}
    given, integers = [], set()
    for name in sorted(name for name in symbols if name in variables or name in vocabulary.definitions):
        from symbounds.syntax.sympy_symbols import assumptions, whole

        value = vocabulary.definitions[name].body if name in vocabulary.definitions else var(name)
        relations, is_integer = assumptions(symbols[name], value)
        given += relations
        if is_integer and value.op == "var":
            integers.add(value.data)
        elif is_integer:
            given.append(whole(value))
    return tuple(given), frozenset(integers)


def from_sympy(expr: Any, vocabulary: Vocabulary = BUILT_IN, *, bound: Iterable[str] = ()) -> Term:
    from symbounds.syntax.sympy_in import read_expression

    return read_expression(expr, vocabulary, frozenset(bound))


def to_sympy(item: Term | Relation, symbols: Mapping[str, Any] = {}) -> Any:
    """SymPy simplifies as it builds, so the result may be defined where the term is not.

    A variable becomes its entry in `symbols`, or else a plain Symbol.
    """
    from symbounds.syntax.sympy_out import write

    return write(item, symbols)


def _from_mpmath(value: Any) -> Term:
    """The printed decimal, unless it has too few digits to tell this number from its neighbours."""
    if callable(value):  # a constant such as mpmath.pi, which would be rounded without a word
        raise InputError(f"mpmath's constant {value.name} has no fixed value. Write it as a formula in text.")
    if value.context.mpf(str(value)) == value:
        return parse_term(str(value), BUILT_IN)
    is_negative, mantissa, exponent, _ = value._mpf_
    return signed(int(-mantissa if is_negative else mantissa)) * num(2) ** signed(int(exponent))


def _is_sympy(value: Any) -> bool:
    # Another thread may be halfway through importing SymPy.
    return isinstance(value, getattr(sys.modules.get("sympy"), "Basic", ()))


def _kind(value: Any) -> str:
    return "None" if value is None else f"a value of type {type(value).__name__}"
