"""The catalogue's formulas in a claims file, under the names that `symbounds bounds` lists."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable
from dataclasses import replace

from symbounds.errors import InputError
from symbounds.kernel.context import Context
from symbounds.kernel.statements import Relation, Statement, sides
from symbounds.kernel.terms import ZERO, Term, add, substitute, subterms, var
from symbounds.syntax import Definition, Vocabulary, show
from symbounds.syntax.names import catalogue

_HYPHEN = "[-‐‑‒–−﹣－]"
_DOTTED = r"(?:wsss99|ep99|improved)\.\w+(?:\.\w+)*"
_STANDARD = rf"test{_HYPHEN}set|kl{_HYPHEN}inverse|pac{_HYPHEN}bayes|rademacher{_HYPHEN}margin"
# Spelt as a plain name, a standard bound is the user's own variable unless it is called.
_CALLED = re.compile(rf"\b({_STANDARD.replace(_HYPHEN, '_')}|compression)\s*\(")
_NAME = re.compile(rf"(?<![^\W\d])(?:({_STANDARD})\b|({_DOTTED})(?:{_HYPHEN}(?=(\w+)))?)")
# The other standard bounds are known only when called, so that `test-loss` alone is a difference.
_CALL = re.compile(rf"(?<![\w.-])[a-z]{{3,}}(?:{_HYPHEN}[a-z]{{3,}})+(?=\s*\()")


def definitions_for(text: str) -> dict[str, Definition]:
    """Those that a file with this text may use. Most files name none, and are spared loading SymPy."""
    standard = {_joined(name) for name in _CALLED.findall(text) + re.findall(_STANDARD, text)}
    if not standard and not re.search(_DOTTED, text):
        return {}
    return {name: found for name, found in _definitions().items() if "." in name or name in standard}


def _definitions() -> dict[str, Definition]:
    from symbounds.catalogue.formulas import callable_formulas, roots  # brings in SymPy

    found = callable_formulas()
    # No term stands for a root. An entry under its listed name holds its arguments until `without_roots`.
    for name, root in roots().items():
        found[_joined(name)] = Definition(root.inputs, Term("entry", (add(*map(var, root.inputs)),), name))
    return found


def _joined(name: str) -> str:
    return re.sub(_HYPHEN, "_", name)


def respelt(text: str, vocabulary: Vocabulary, defined: Container[str] = ()) -> str:
    """The formula with `_` for the hyphen of each listed name, which would otherwise be a minus sign.

    `defined` has the user's names that are not yet in the vocabulary.
    """
    text = _NAME.sub(lambda match: _respelt(match, vocabulary, defined), text)
    return _CALL.sub(lambda match: _respelt_call(match, vocabulary, defined), text)


def _respelt_call(match: re.Match[str], vocabulary: Vocabulary, defined: Container[str]) -> str:
    *head, tail = re.split(_HYPHEN, match[0])
    is_factor = re.search(rf"\b{tail}\b(?!\s*\()", match.string)
    if is_factor or tail in defined or vocabulary.is_function(tail) or vocabulary.has(tail):
        return match[0]
    from symbounds.catalogue.registry import theorems

    name = "-".join([*head, tail])
    if name not in theorems():
        return match[0]
    if _joined(name) not in catalogue():
        raise _no_formula(name)
    return _joined(name)


def _no_formula(name: str) -> InputError:
    return InputError(
        f"'{name}' takes a list or makes a search, so no formula states it. "
        f"For its value, use `symbounds eval {name}`."
    )


def _respelt(match: re.Match[str], vocabulary: Vocabulary, defined: Container[str]) -> str:
    from symbounds.catalogue.registry import theorems

    head, tail = re.split(_HYPHEN, match[1]) if match[1] else (match[2], match[3] or "")
    listed, joined, known = f"{head}-{tail}", f"{head}_{tail}", vocabulary.definitions
    name = listed if listed in theorems() else head
    if name in theorems() and _joined(name) not in known and name not in defined:
        raise _no_formula(name)
    if name == listed and not (vocabulary.is_function(tail) or tail in defined):
        return _joined(match[0])
    if joined in known:
        raise InputError(f"'{listed}' is ambiguous. Write  {joined}  or  {head} - {tail}")
    return match[0]


def without_roots(statement: Statement) -> Statement:
    """The same statement, with each conclusion such as pac-bayes(...) <= p put in closed form."""
    conclusions = tuple(_closed(relation, statement) for relation in statement.conclusions)
    laws = [relation for law in statement.laws for relation in law.conclusions + law.given]
    for root in _roots_in(sides([*conclusions, *statement.given, *laws])):
        raise InputError(
            f"'{root.data}' has no closed form, so it can only stand alone on one side of a conclusion, "
            f"as in {root.data}(...) <= 0.2."
        )
    return replace(statement, conclusions=conclusions)


def _is_root(term: Term) -> bool:
    return term.op == "entry" and "-" in term.data


def _roots_in(terms: Iterable[Term]) -> list[Term]:
    return [term for term in subterms(*terms) if _is_root(term)]


def _closed(relation: Relation, statement: Statement) -> Relation:
    """A comparison with a root as the sign of the function that it is a root of. Any other is kept."""
    left, op, right = relation
    marker, other = (left, right) if _is_root(left) else (right, left)
    if not _is_root(marker) or _roots_in([other, *marker.args, *sides(statement.given)]):
        return relation
    from symbounds.catalogue.formulas import roots

    root = roots()[marker.data]
    values = {**dict(zip(root.inputs, marker.args[0].args)), "p": other}
    context = Context(statement.integers, statement.premises())
    needs = [
        f"{show(values[n])} to be an integer" for n in root.integers if not context.is_integer(values[n])
    ]
    for low, order, high in root.conditions:
        condition = Relation(substitute(low, values), order, substitute(high, values))
        if not all(map(context.shows, condition.facts())):
            needs.append(show(condition))
    if needs:
        raise InputError(f"This comparison with '{marker.data}' needs {needs[0]}, which is not given.")
    excess = substitute(root.excess, values)
    return Relation(ZERO, op, excess) if marker is left else Relation(excess, op, ZERO)
