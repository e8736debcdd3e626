"""Evidence as JSON. The reader is strict: whatever it does not expect, it rejects.

Terms and proof steps are tables whose rows refer only to earlier rows, so neither can be circular.
"""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any
from weakref import WeakValueDictionary

from flint import fmpq, fmpz

from symbounds.kernel.checker import RULES, subproofs
from symbounds.kernel.evidence import Evidence
from symbounds.kernel.expansion import Model, Table
from symbounds.kernel.lambdas import Lambda
from symbounds.kernel.limits import MAX_TERM_SIZE, TooLarge, check_time
from symbounds.kernel.rules import Proof, Rejected, require
from symbounds.kernel.signatures import sort_of
from symbounds.kernel.sorts import REAL, IllSorted, unmarked
from symbounds.kernel.statements import RELATIONS, Fact, Relation, Sequent, Statement
from symbounds.kernel.terms import ARITY, NAMED, Term, num, takes

FORMAT = 2
MAX_PROOF_DEPTH = 3000

_NUMBER = re.compile(r"(-?[0-9]{1,700000})(?:/([1-9][0-9]{0,700000}))?")
# The functions and constants of format 1, which no variable may be named after. The list never grows: a later
# function leaves its name free, or stored certificates with a variable of that name would be unreadable.
_RESERVED = {
    *("e", "pi", "ln", "log", "log2", "log10", "exp", "sqrt", "abs", "min", "max", "floor", "ceil", "xlogx"),
    *("factorial", "binomial", "erf", "erfc", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh"),
    *("sum", "prod"),
}
_IN_FORMAT_1 = _RESERVED | {"num", "var", "add", "mul", "neg", "inv", "pow", "entry"}
# Equal steps are read as one object, so that the kernel knows a lemma that it has already checked.
_steps: WeakValueDictionary[tuple[Any, ...], Proof] = WeakValueDictionary()


class NewerFormat(Rejected):
    """The certificate was written by a later release."""


def _kinds(rule: Any) -> list[tuple[str, str]]:
    return [(field.name, str(field.type)) for field in fields(rule)]


def dumps(evidence: Evidence) -> str:
    terms: dict[Term, int] = {}
    rows: dict[str, int] = {}  # equal steps are written once
    steps: dict[Proof, int] = {}
    term_rows: list[Any] = []

    def term(node: Term) -> int:
        if node not in terms:
            row = [node.op, *[node.data] * (node.op in NAMED), *[term(arg) for arg in node.args]]
            term_rows.append(str(node.data) if node.op == "num" else row)
            terms[node] = len(term_rows) - 1
        return terms[node]

    def write(value: Any) -> Any:
        if isinstance(value, Term):
            return term(value)
        if isinstance(value, Proof):
            if value not in steps:
                row = [
                    type(value).__name__.lower(),
                    *[write(getattr(value, name)) for name, _ in _kinds(value)],
                ]
                steps[value] = rows.setdefault(_compact(row), len(rows))
            return steps[value]
        if isinstance(value, Statement | Model):
            return {field.name: write(getattr(value, field.name)) for field in fields(value)}
        if isinstance(value, frozenset):
            return sorted(value)
        return [write(item) for item in value] if isinstance(value, tuple) else value

    body = {field.name: write(getattr(evidence, field.name)) for field in fields(evidence)}
    if evidence.model is None:
        del body["model"]  # format 1 has no such key
    document = {"format": _least_format(evidence, terms, steps), **body, "terms": term_rows}
    lines = [f'"{key}":{_compact(value)}' for key, value in document.items()]
    return "{" + ",\n".join([*lines, f'"steps":[{",".join(rows)}]']) + "}\n"


def _least_format(evidence: Evidence, terms: Iterable[Term], steps: Iterable[Proof]) -> int:
    """The earliest format that can hold the evidence."""
    has_laws = any(assumed.laws for _, assumed in evidence.assumptions)
    has_new_term = any(
        term.op not in _IN_FORMAT_1 or term.sort != REAL or term.op == "entry" and len(term.args) > 1
        for term in terms
    )
    has_new_rule = any(type(step).__module__ != Proof.__module__ for step in steps)
    return 2 if has_laws or has_new_term or has_new_rule or evidence.model else 1


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def loads(text: str) -> Evidence:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Rejected(f"it is not valid JSON ({error})") from None
    version = _typed(_typed(document, dict).get("format"), int)
    if version > FORMAT:
        raise NewerFormat(f"it has format {version}, and this release reads up to format {FORMAT}")
    require(version >= 1, "its format version is unknown")
    try:
        return _Reader().evidence(document)
    except (TooLarge, IllSorted) as error:
        raise Rejected(str(error)) from None


def _typed(value: Any, kind: type) -> Any:
    require(type(value) is kind, f"a {kind.__name__} was expected, and something else stands there")
    return value


def _row(value: Any, *readers: Callable[[Any], Any]) -> tuple[Any, ...]:
    require(len(_typed(value, list)) == len(readers), "a row has the wrong length")
    return tuple([read(item) for read, item in zip(readers, value)])


def _each(read: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    return lambda value: tuple([read(item) for item in _typed(value, list)])


def _record(value: Any, *keys: str) -> list[Any]:
    require(_typed(value, dict).keys() == set(keys), f"the keys {', '.join(keys)} were expected")
    return [value[key] for key in keys]


def _earlier(table: list[Any], index: Any) -> Any:
    require(0 <= _typed(index, int) < len(table), "a row refers to one that does not come before it")
    return table[index]


def _name(value: Any) -> str:
    plain = unmarked(_typed(value, str))
    is_name = plain.replace("'", "_").isidentifier() and plain[0] != "'"
    require(is_name and plain not in _RESERVED, "a name is not allowed")
    return value


def _relation_name(value: Any) -> str:
    require(_typed(value, str) in RELATIONS, "a relation is unknown")
    return value


class _Reader:
    def __init__(self) -> None:
        self.terms: list[Term] = []
        self.steps: list[Proof] = []
        self.depths: dict[Proof, int] = {}
        self.shown = 0  # the size of all that a verdict may print
        self.by_kind: dict[str, Callable[[Any], Any]] = {
            "int": lambda value: _typed(value, int),
            "bool": lambda value: _typed(value, bool),
            "str": _name,
            "Term": self.term,
            "Fact": self.fact,
            "Values": lambda row: self.values(row, self.term),
            "Sequent": lambda value: Sequent(*_row(value, _each(self.fact), self.names, self.fact)),
            "Combination": _each(lambda row: _row(row, self.term, self.term)),
            "Functions": lambda row: self.values(row, self.function),
            "Proof": self.proof,
            "Proofs": _each(self.proof),
            "Proof | None": lambda value: None if value is None else self.proof(value),
        }

    def evidence(self, document: Any) -> Evidence:
        keys = ("format", "statement", "proofs", "assumptions", "witness", "terms", "steps")
        stated = document.pop("model", None) if document["format"] > 1 else None
        _, statement, proofs, assumptions, witness, terms, steps = _record(document, *keys)
        for row in _typed(terms, list):
            self.terms.append(self.new_term(row))
        for row in _typed(steps, list):
            self.steps.append(self.new_step(row))
        cited = _each(lambda row: _row(row, lambda name: _typed(name, str), self.statement))(assumptions)
        names = {name for name, _ in cited if name and name.isprintable()}
        require(len(names) == len(cited), "an assumption has no name of its own")
        point = None if witness is None else self.values(witness, self.shown_term)
        model = None if stated is None else self.model(stated)
        require(point is None or not (proofs or cited), "it holds both a proof and a counterexample")
        require(model is None or point is None and bool(proofs or not cited), "its model has no one purpose")
        return Evidence(self.statement(statement), _each(self.proof)(proofs), cited, point, model)

    def model(self, record: Any) -> Model:
        values, functions, weights, dimension, point, proofs = _record(record, *dict(_kinds(Model)))
        coordinates = _each(self.shown_term)
        rows = _each(lambda row: _row(row, coordinates, coordinates))
        tables = _each(lambda row: Table(*_row(row, _each(_name), rows, coordinates)))
        return Model(
            self.values(values, coordinates),
            self.values(functions, tables),
            coordinates(weights),
            _typed(dimension, int),
            self.values(point, self.shown_term),
            _each(lambda row: _row(row, self.statement, _each(self.proof)))(proofs),
        )

    def term(self, index: Any) -> Term:
        return _earlier(self.terms, index)

    def shown_term(self, index: Any) -> Term:
        self.shown += self.term(index).size
        require(self.shown <= MAX_TERM_SIZE, "its statement is too large")
        return self.term(index)

    def proof(self, index: Any) -> Proof:
        return _earlier(self.steps, index)

    def fact(self, row: Any) -> Fact:
        return Fact(*_row(row, self.term, self.by_kind["bool"]))

    def function(self, row: Any) -> Lambda:
        return Lambda(*_row(row, _each(_name), self.term))

    def names(self, row: Any) -> frozenset[str]:
        return frozenset(_each(_name)(row))

    def values(self, row: Any, read: Callable[[Any], Any]) -> tuple[Any, ...]:
        pairs = _each(lambda pair: _row(pair, _name, read))(row)
        require(len(dict(pairs)) == len(pairs), "a variable is given two values")
        return pairs

    def relation(self, row: Any) -> Relation:
        left, op, right = _row(row, self.shown_term, _relation_name, self.shown_term)
        sort_of(op, (left, right), None)  # raises IllSorted unless these can be compared
        return Relation(left, op, right)

    def statement(self, record: Any, is_law: bool = False) -> Statement:
        conclusions, given, integers, laws = _record(record, "conclusions", "given", "integers", "laws")
        relations = _each(self.relation)
        require(not is_law or laws == [], "a law has laws of its own")
        obeyed = _each(lambda law: self.statement(law, is_law=True))(laws)
        return Statement(relations(conclusions), relations(given), self.names(integers), obeyed)

    def new_term(self, row: Any) -> Term:
        check_time()
        if isinstance(row, str):
            match = _NUMBER.fullmatch(row)
            if match is None:
                raise Rejected("a number is malformed")
            return num(fmpq(fmpz(match[1]), fmpz(match[2] or "1")))
        require(
            len(_typed(row, list)) > 0 and _typed(row[0], str) in ARITY.keys() - {"num"},
            "a function is unknown",
        )
        op, named = row[0], row[0] in NAMED
        count = len(row) - 1 - named
        require(takes(op, count), f"{op} has the wrong arguments")
        return Term(op, _each(self.term)(row[1 + named :]), _name(row[1]) if named else None)

    def new_step(self, row: Any) -> Proof:
        check_time()
        require(len(_typed(row, list)) > 0 and _typed(row[0], str) in RULES, "a rule is unknown")
        rule = RULES[row[0]]
        parts = _row(row[1:], *[self.by_kind[kind] for _, kind in _kinds(rule)])
        step = _steps.setdefault((rule, *parts), rule(*parts))
        self.depths[step] = 1 + max([self.depths[part] for part in subproofs(step)], default=0)
        require(self.depths[step] <= MAX_PROOF_DEPTH, "a proof is nested too deeply")
        return step
