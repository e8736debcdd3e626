"""A second reading of a ledger, by Python's own parser, with values from mpmath.

It shares no code with the product's parser, ledger or kernel, so that a fault there cannot hide here.
"""

from __future__ import annotations

import ast
import operator
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from .formulas import CONSTANTS, FUNCTIONS, Real, catalogue_formula, close, mp, real

Point = Mapping[str, Any]  # a number for each variable, and a function for each sequence

_OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.Pow: "pow"}
_COMPARISONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "=": "eq", "!=": "ne"}
_FOLDS = {"sum": mp.fsum, "prod": mp.fprod}
_MASKS = {".": "__dot__", "lambda": "__lambda__"}  # Python has its own uses for these


class Formula(NamedTuple):
    """A number, a variable, or a name applied to arguments."""

    head: str
    arguments: tuple[Formula, ...] = ()

    @property
    def is_variable(self) -> bool:
        return not self.arguments and self.head.isidentifier() and self.head not in CONSTANTS

    def variables(self) -> set[str]:
        found = {self.head} if self.is_variable else set().union(*[a.variables() for a in self.arguments])
        return found - {self.arguments[1].head} if self.head in _FOLDS else found

    def calls(self, name: str) -> bool:
        return self.head == name or any(argument.calls(name) for argument in self.arguments)

    def replaced(self, values: Mapping[str, Formula]) -> Formula:
        if self.is_variable:
            return values.get(self.head, self)
        return Formula(self.head, tuple(argument.replaced(values) for argument in self.arguments))

    def value(self, point: Point) -> Real:
        """Raises ArithmeticError where the formula is undefined."""
        head = self.head
        if head in _FOLDS:
            body, index, first, last = self.arguments
            indices = range(int(first.value(point)), int(last.value(point)) + 1)
            return _FOLDS[head](body.value({**point, index.head: mp.mpf(i)}) for i in indices)
        arguments = [argument.value(point) for argument in self.arguments]
        if head[0].isdigit():
            return mp.mpf(head)
        if "." in head:
            return catalogue_formula(head)(*arguments)
        if not arguments:
            return CONSTANTS[head] if head in CONSTANTS else point[head]
        function = point.get(head) or FUNCTIONS.get(head) or getattr(operator, head)
        return real(function(*arguments))


class Link(NamedTuple):
    left: Formula
    op: str
    right: Formula

    def replaced(self, values: Mapping[str, Formula]) -> Link:
        return Link(self.left.replaced(values), self.op, self.right.replaced(values))

    def holds(self, point: Point, *, lenient: bool = False) -> bool:
        """Sides that differ by rounding count as equal. If `lenient`, such a tie passes in any relation."""
        try:
            left, right = self.left.value(point), self.right.value(point)
        except ArithmeticError:
            return False
        if lenient and (close(left, right) or not (left and right) and close(1 + left, 1 + right)):
            return True
        return bool(getattr(operator, _COMPARISONS[self.op])(left, left if close(left, right) else right))


@dataclass(frozen=True)
class Reading:
    conclusions: tuple[Link, ...]
    given: tuple[Link, ...]
    integers: frozenset[str]
    sequences: tuple[str, ...] = ()
    laws: tuple[Reading, ...] = ()

    @property
    def variables(self) -> list[str]:
        links = self.conclusions + self.given
        return sorted(set().union(*[link.left.variables() | link.right.variables() for link in links]))

    def applies(self, point: Point) -> bool:
        whole = all(mp.isint(point[name]) for name in self.integers.intersection(self.variables))
        return whole and all(link.holds(point) for link in self.given)

    def holds(self, point: Point, *, lenient: bool = False) -> bool:
        return all(link.holds(point, lenient=lenient) for link in self.conclusions)


class Reader:
    def __init__(self, let: Mapping[str, object] = {}, log_base: object = "e") -> None:
        self._log_base = str(log_base)
        heads = {key: re.findall(r"\w+", key) for key in let}
        self._let = {name: (parameters, str(let[key])) for key, (name, *parameters) in heads.items()}

    def formula(self, text: object, hidden: tuple[str, ...] = ()) -> Formula:
        masked = re.sub(r"\b[A-Za-z]\w*\.[\w.]+|\blambda\b", lambda found: _masked(found[0]), str(text))
        source = " ".join(masked.replace("^", "**").split())
        return self._read(ast.parse(source, mode="eval").body, source, hidden)

    def _read(self, node: ast.expr, source: str, hidden: tuple[str, ...]) -> Formula:
        def applied(head: str, *nodes: ast.expr) -> Formula:
            head = _unmasked(head)
            arguments = tuple(self._read(each, source, hidden) for each in nodes)
            if head in self._let and head not in hidden:
                parameters, body = self._let[head]
                return self.formula(body, tuple(parameters)).replaced(dict(zip(parameters, arguments)))
            if head == "log" and len(arguments) == 1:
                arguments += (self.formula(self._log_base),)
            return Formula(head, arguments)

        match node:
            case ast.Constant():
                return Formula(source[node.col_offset : node.end_col_offset])
            case ast.Name(name):
                return applied(name)
            case ast.UnaryOp(ast.USub(), operand):
                return applied("neg", operand)
            case ast.BinOp(left, op, right):
                return applied(_OPERATORS[type(op)], left, right)
            case ast.Call(ast.Name(name), arguments):
                return applied(name, *arguments)
        raise SyntaxError(f"Write {source!r} so that Python can read it too.")

    def links(self, *chains: str) -> tuple[Link, ...]:
        found = []
        for chain in chains:
            parts = re.split(r"([<>!]?=|[<>])", chain)
            sides = [self.formula(part) for part in parts[::2]]
            found += [Link(*link) for link in zip(sides, parts[1::2], sides[1:])]
        return tuple(found)

    def reading(self, claim: Mapping[str, Any]) -> Reading:
        given, integers = self.links(*claim.get("given", ())), frozenset(claim.get("integers", ()))
        if "statement" in claim:
            return Reading(self.links(claim["statement"]), given, integers)
        if "within" in claim:
            parts = [str(claim["within"][key]) for key in ("from", "formula", "to") if key in claim["within"]]
            return Reading(self.links(" <= ".join(parts)), given, integers)
        if "invariant" in claim:
            formula, powers = self.formula(claim["invariant"]["formula"]), claim["invariant"]["scale"]
            scaled = {name: self.formula(f"scale^({power})*{name}") for name, power in powers.items()}
            return Reading(
                (Link(formula.replaced(scaled), "=", formula),), given + self.links("scale > 0"), integers
            )
        op, table = ("<=", claim["increasing"]) if "increasing" in claim else (">=", claim["decreasing"])
        formula, name = self.formula(table["formula"]), table["in"]
        moved = {name: Formula(f"{name}_next")}
        return Reading(
            (Link(formula, op[0] if table.get("strictly") else op, formula.replaced(moved)),),
            given + self.links(f"{name} < {name}_next") + tuple(link.replaced(moved) for link in given),
            integers | ({f"{name}_next"} if name in integers else set()),
        )


def read_ledger(path: Path) -> dict[str, Reading]:
    """Each claim of the file that is a formula, names its constants and has no check of its own, by id."""
    file = tomllib.loads(path.read_text(encoding="utf-8"), parse_float=str)
    if "given" in file or "integers" in file or any("laws" in claim for claim in file["claim"]):
        raise SyntaxError("A bundled ledger states hypotheses with each claim, and laws at its top.")
    readings = {}
    for claim in file["claim"]:
        if "text" not in claim and "tested" not in claim and not is_derived(claim):
            reader = Reader(file.get("let", {}) | claim.get("let", {}), file.get("log_base"))
            reading = reader.reading(claim)
            sides = [side for link in reading.conclusions + reading.given for side in (link.left, link.right)]
            sequences = tuple(name for name in file.get("sequences", ()) if any(s.calls(name) for s in sides))
            laws = tuple(map(reader.reading, file["laws"])) if sequences else ()
            readings[claim["id"]] = replace(reading, sequences=sequences, laws=laws)
    return readings


def is_derived(claim: Mapping[str, Any]) -> bool:
    return "optimize" in claim or "invert" in claim or "<~" in claim.get("statement", "")


def read_derived(path: Path, name: str, answer: Mapping[str, Any]) -> list[Reading]:
    """What a derived answer, or the constant or the path of `A <~ B`, says of the claim's formula."""
    file = tomllib.loads(path.read_text(encoding="utf-8"), parse_float=str)
    claim = next(claim for claim in file["claim"] if claim["id"] == name)

    def reading(statement: str, given: list[str] = claim["given"], let: Mapping[str, str] = {}) -> Reading:
        reader = Reader({**file["let"], **claim.get("let", {}), **let}, file["log_base"])
        return reader.reading({**claim, "statement": statement, "given": given})

    if asked := claim.get("invert"):
        beyond = f"{asked['for']} {answer['relation']} {answer['threshold']}"
        return [reading(f"{asked['formula']} <= {asked['target']}", [*claim["given"], beyond])]
    if asked := claim.get("optimize"):
        others = [link for link in claim["given"] if link.split()[0] not in answer["at"]]
        attained = reading(f"{asked['formula']} = {answer['value']}", others, answer["at"])
        return [attained, reading(f"{asked['formula']} >= {answer['value']}")]
    left, right = claim["statement"].split("<~")
    if answer["constant"]:
        return [reading(f"abs({left}) <= {answer['constant']}*({right})")]
    path_given, statements = [f"C >= {answer['from']}"], [*claim["given"], f"abs({left}) > C*({right})"]
    return [reading(statement, path_given, answer["witness"]) for statement in statements]


def _masked(name: str) -> str:
    return _MASKS.get(name) or name.replace(".", _MASKS["."])


def _unmasked(name: str) -> str:
    return name.replace(_MASKS["."], ".").replace(_MASKS["lambda"], "lambda")
