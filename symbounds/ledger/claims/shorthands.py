"""One-line checks of a formula, and the statements that they stand for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from symbounds.deriving.requests import Request
from symbounds.errors import suggestion
from symbounds.kernel.sorts import VECTOR, sort_of_name, unmarked
from symbounds.kernel.statements import Relation, Statement, sides
from symbounds.kernel.terms import ONE, ZERO, Term, fresh_name, substitute, var
from symbounds.ledger.claims.catalogued import respelt
from symbounds.ledger.claims.tables import Table
from symbounds.syntax import Vocabulary, as_name, as_relations, as_term, show
from symbounds.syntax.advice import COMPARED
from symbounds.syntax.names import OMEGA, as_vector
from symbounds.syntax.parser import parse_order


class Conclusion(NamedTuple):
    written: str
    mentions: tuple[Term, ...]  # these decide which shared hypotheses apply
    complete: Callable[[Statement], Statement]  # from the hypotheses alone to the whole statement
    is_order: bool = False  # then the conclusion A <= B only holds the sides of A <~ B
    request: Callable[..., Request] | None = None  # for a derivation, from the statement as its `shape`


def read_conclusion(claim: Table, key: str, vocabulary: Vocabulary) -> Conclusion:
    if key == "statement":
        text = claim.require(key)
        with claim.blame(key):
            order = parse_order(respelt(text, vocabulary), vocabulary)
        if order:
            return _plain(text, (Relation(order[0], "<=", order[1]),))._replace(is_order=True)
        return _plain(claim.require(key), _relations(claim, key, vocabulary))
    if vocabulary.declared.vectors and key != "invariant":
        for part in ("formula", "from", "to", "target"):
            if part in claim.table(key) and read_term(claim.table(key), part, vocabulary).sort == VECTOR:
                raise claim.table(key).error(part, COMPARED)
    return _SHORTHANDS[key](claim.table(key), key, vocabulary)


def _plain(written: str, relations: tuple[Relation, ...]) -> Conclusion:
    return Conclusion(written, sides(relations), lambda frame: replace(frame, conclusions=relations))


def _monotone(table: Table, direction: str, vocabulary: Vocabulary) -> Conclusion:
    table.allow(("formula", "in", "strictly"))
    formula = read_term(table, "formula", vocabulary)
    name = read_variable(table, "in", table.require("in"), formula.variables)
    if sort_of_name(name) == VECTOR:
        raise table.error("in", "Vectors have no order, so nothing is monotone in one.")
    strictly = table.flag("strictly", False)
    op = ("<" if direction == "increasing" else ">") + ("" if strictly else "=")

    def complete(frame: Statement) -> Statement:
        later = fresh_name(f"{name}_next", frame.variables | formula.variables)
        moved = {name: var(later)}
        given = (*frame.given, Relation(var(name), "<", var(later)), *relations_at(frame.given, moved))
        return replace(
            frame,
            conclusions=(Relation(formula, op, substitute(formula, moved)),),
            given=tuple(dict.fromkeys(given)),
            integers=frame.integers | ({later} if name in frame.integers else set()),
        )

    written = f"{table.text('formula')} is {'strictly ' if strictly else ''}{direction} in {name}"
    return Conclusion(written, (formula,), complete)


def _within(table: Table, _: str, vocabulary: Vocabulary) -> Conclusion:
    table.allow(("formula", "from", "to"))
    keys = [key for key in ("from", "formula", "to") if key in table or key == "formula"]
    if len(keys) == 1:
        raise table.error("formula", "'within' needs 'from', 'to' or both.")
    terms = [read_term(table, key, vocabulary) for key in keys]
    links = tuple(Relation(low, "<=", high) for low, high in zip(terms, terms[1:]))
    return _plain(" <= ".join(table.text(key) for key in keys), links)


def _invariant(table: Table, _: str, vocabulary: Vocabulary) -> Conclusion:
    """Each input is scaled by a power of one factor. A formula keeps its value, a condition its truth."""
    table.allow(("formula", "condition", "scale"))
    if ("formula" in table) == ("condition" in table):
        raise table.error("formula", "'invariant' needs either 'formula' or 'condition'.")
    condition = _relations(table, "condition", vocabulary) if "condition" in table else ()
    mentions = sides(condition) or (read_term(table, "formula", vocabulary),)
    inputs = frozenset().union(*[term.variables for term in mentions])
    scale = table.table("scale")
    powers = {
        read_variable(scale, key, key, inputs): read_term(scale, key, vocabulary) for key in scale.values
    }
    if len(powers) < len(scale.values) or any(power.sort == VECTOR for power in powers.values()):
        raise table.error("scale", "Each input is given one power, which is a number.")
    if not powers:
        raise table.error(
            "scale", "'invariant' needs the power of each input, as in scale = { x = 1, y = 2 }."
        )

    taken = inputs.union(*[power.variables for power in powers.values()])

    def complete(frame: Statement) -> Statement:
        factor = var(fresh_name("scale", taken | frame.variables))
        scaled = {name: _power(factor, power) * var(name) for name, power in powers.items()}
        same = relations_at(condition, scaled) or (
            Relation(substitute(mentions[0], scaled), "=", mentions[0]),
        )
        return replace(frame, conclusions=same, given=(*frame.given, *condition, Relation(factor, ">", ZERO)))

    shown = var(fresh_name("scale", taken))
    changes = [f"{unmarked(name)} by {show(_power(shown, power))}" for name, power in powers.items()]
    subject = table.text("formula") or table.text("condition")
    written = f"{subject} is unchanged on multiplying {', '.join(changes)}"
    return Conclusion(written, (*mentions, *powers.values()), complete)


def _power(base: Term, exponent: Term) -> Term:
    return base if exponent is ONE else base**exponent


def _derivation(table: Table, kind: str, vocabulary: Vocabulary) -> Conclusion:
    key, *others = DERIVATION_KEYS[kind]
    table.allow(("formula", key, *others))
    formula = read_term(table, "formula", vocabulary)
    target = read_term(table, "target", vocabulary) if kind == "invert" else ZERO
    if OMEGA.data in formula.variables | target.variables:
        raise table.error("formula", "Expected a formula whose value is one number, and not a random one.")
    texts = [
        text.strip() for listed in table.texts(key) or [table.require(key)] for text in listed.split(",")
    ]
    names = [read_variable(table, key, text, formula.variables | target.variables) for text in texts]
    if len(set(names)) < len(names) or len(names) > 1 and kind != "optimize":
        raise table.error(
            key, f"'{key}' names {'each variable once' if kind == 'optimize' else 'one variable'}."
        )
    request = partial(
        Request,
        kind=kind,
        names=tuple(names),
        maximize=table.flag("max", False),
        elementary=table.flag("elementary", False),
        to=table.choice("to", ("oo", "0"), "oo"),
    )
    written, chosen = table.text("formula"), ", ".join(texts)
    wording = {
        "optimize": f"the {'greatest' if table.flag('max', False) else 'least'} {written} over {chosen}",
        "invert": f"the {chosen} at which {written} <= {table.text('target')}",
        "rate": f"the rate of {written} as {chosen} tends to {table.text('to') or 'oo'}",
    }
    return _plain(wording[kind], (Relation(formula, "<=", target),))._replace(request=request)


# The key that names the variable comes first.
DERIVATION_KEYS = {
    "optimize": ("over", "max"),
    "invert": ("for", "target", "elementary"),
    "rate": ("in", "to"),
}
_SHORTHANDS = {"increasing": _monotone, "decreasing": _monotone, "within": _within, "invariant": _invariant}
_SHORTHANDS |= dict.fromkeys(DERIVATION_KEYS, _derivation)
CONCLUSION_KEYS = ("statement", *_SHORTHANDS)


def read_term(table: Table, key: str, vocabulary: Vocabulary) -> Term:
    text = table.require(key)
    with table.blame(key):
        return as_term(respelt(text, vocabulary), vocabulary)


def _relations(table: Table, key: str, vocabulary: Vocabulary) -> tuple[Relation, ...]:
    text = table.require(key)
    with table.blame(key):
        relations = as_relations(respelt(text, vocabulary), vocabulary)
    if any(relation.op == "!=" for relation in relations):
        raise table.error(key, "'!=' belongs in hypotheses only. Write abs(a - b) > 0.")
    return relations


def read_variable(table: Table, key: str, text: str, variables: frozenset[str]) -> str:
    with table.blame(key):
        name = as_name(text)
    written = {unmarked(variable): variable for variable in variables}
    if name not in written:
        raise table.error(key, f"There is no variable '{name}' here.{suggestion(name, written)}")
    return written[name]


def read_point(table: Table, variables: frozenset[str], vocabulary: Vocabulary) -> dict[str, Term]:
    """A table from variables to formulas."""
    point: dict[str, Term] = {}
    for key in table.values:
        name = read_variable(table, key, key, variables)
        if name in point:
            raise table.error(key, f"'{name}' is given twice.")
        value = read_term(table, key, vocabulary)
        point[name] = as_vector(value) if sort_of_name(name) == VECTOR else value
        if point[name].sort != sort_of_name(name):
            raise table.error(key, f"'{unmarked(name)}' and its value are not both numbers or both vectors.")
    return point


def relations_at(relations: tuple[Relation, ...], values: Mapping[str, Term]) -> tuple[Relation, ...]:
    return tuple(Relation(substitute(r.left, values), r.op, substitute(r.right, values)) for r in relations)
