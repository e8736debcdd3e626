"""From a claims file to its entries. Every fault is found here, before any search starts."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from symbounds import files
from symbounds.bounds.formulas import enclose
from symbounds.deriving.requests import Request
from symbounds.errors import suggestion
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import Term
from symbounds.ledger.bundled import find_check, ledger_at
from symbounds.ledger.claims.definitions import places_in
from symbounds.ledger.claims.errata import ERRATUM_KEYS, read_erratum, read_slips
from symbounds.ledger.claims.model import Check, ClaimsFile, Entry, Sharpening
from symbounds.ledger.claims.objective import numbers_in_let, read_objective
from symbounds.ledger.claims.scopes import DECLARATION_KEYS, Scope, Shared
from symbounds.ledger.claims.shorthands import (
    CONCLUSION_KEYS,
    DERIVATION_KEYS,
    read_point,
    read_term,
    read_variable,
)
from symbounds.ledger.claims.tables import Table
from symbounds.ledger.results import Paper
from symbounds.proving.decide import Hints
from symbounds.proving.orders import Order
from symbounds.proving.sharpening import MAX_DIGITS
from symbounds.syntax import as_name

FORMAT = 1
MAX_FILE_BYTES = 10**7
MAX_ID_LENGTH = 100
MAX_TIMEOUT = 86_400
DEFAULT_TIMEOUT = 10

_SETTINGS = (
    "format",
    "title",
    "source",
    "log_base",
    "timeout",
    "given",
    "sequences",
    "laws",
    *DECLARATION_KEYS,
)
_SEARCH_KEYS = ("expect", "uses", "hints", "sharpen", "timeout")
_STATEMENT_KEYS = ("given", "let", "sequences", "laws", "shared", "fixed", *DECLARATION_KEYS)
_CLAIM_KEYS = (
    *("id", "where", "note", "text", "cited", "tested", "range", "transcription"),
    *CONCLUSION_KEYS + _STATEMENT_KEYS + _SEARCH_KEYS + ERRATUM_KEYS,
)


def read_claims(path: Path) -> ClaimsFile:
    return ClaimsText(path).read()


class ClaimsText:
    """A claims file as it is written. It can be read with other values for the numbers in its [let]."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._text = re.sub(r"\r\n?", "\n", files.decode(files.read_bytes(path, limit=MAX_FILE_BYTES)))
        self._top = Table.parse(self._text, str(path))
        _check_top(self._top)

    def read(self, values: Mapping[str, str] = {}) -> ClaimsFile:
        return _read_file(self.path, self._with(values), self._text)

    def numbers(self, names: Collection[str]) -> dict[str, Term]:
        return numbers_in_let(Shared(self._top, self._text), names)

    def freed(self, constants: Collection[str], values: Mapping[str, str]) -> dict[str, Statement | Order]:
        """Each claim's statement, with a variable for each constant that the claim does not define itself.

        Of a derivation it is the shape.
        """
        top = self._with(values)
        shared = Shared(top, self._text)
        freed = {
            name: Scope(shared, claim, set(constants) - places_in(claim).keys()).statement()[0]
            for name, claim in _claims_by_id(top).items()
            if "text" not in claim
        }
        return {name: each.shape if isinstance(each, Request) else each for name, each in freed.items()}

    def _with(self, values: Mapping[str, str]) -> Table:
        if not values:
            return self._top
        places = places_in(self._top)
        let = {**self._top.values["let"], **{places[name].key: value for name, value in values.items()}}
        return replace(self._top, values={**self._top.values, "let": let})


def _read_file(path: Path, top: Table, text: str) -> ClaimsFile:
    ledger = ledger_at(path)
    shared = Shared(top, text)
    claims = _claims_by_id(top)
    entries: dict[str, Entry] = {}
    for name, claim in claims.items():
        _check_references(claim, claims, entries)
        entries[name] = _read_entry(name, claim, shared, entries, ledger)
    let = top.table("let")
    paper = Paper(
        name=ledger or path.stem,
        title=top.text("title"),
        source=top.text("source"),
        definitions={key: let.text(key) for key in let.values},
        is_bundled=ledger is not None,
        slips=read_slips(top, entries),
        transcriptions=frozenset(name for name in claims if claims[name].flag("transcription", False)),
    )
    return ClaimsFile(path, paper, entries, read_objective(shared))


def _check_top(top: Table) -> None:
    version = top.values.get("format", FORMAT)
    if type(version) is not int or version < 1:
        raise top.error("format", f"'format' takes a whole number, as in format = {FORMAT}.")
    if version > FORMAT:
        message = f"This file has a newer format than {FORMAT}, the last that this release reads."
        raise top.error("format", f"{message} Upgrade symbounds.")
    top.allow((*_SETTINGS, "let", "claim", "slip", "improve"))
    let = top.table("let")
    for key in let.values:
        # A name such as `random` may be defined, but a list under it is the setting.
        is_formula = key in DECLARATION_KEYS and key != "integers" and not isinstance(let.values[key], list)
        if key in _SETTINGS and not is_formula:
            raise let.error(key, f"'{key}' is a setting of the file. Move it above [let].")
    if not top.tables("claim"):
        raise top.error("claim", "There is no [[claim]] in this file. `symbounds init` writes a starter.")


def _claims_by_id(top: Table) -> dict[str, Table]:
    claims: dict[str, Table] = {}
    for number, table in enumerate(top.tables("claim"), 1):
        unnamed = table.named(f"number {number}")
        if "id" not in table:
            unnamed.allow(_CLAIM_KEYS)
        name = unnamed.require("id")
        if len(name) > MAX_ID_LENGTH or not name.isprintable():
            raise unnamed.error("id", f"An id is one line of at most {MAX_ID_LENGTH} characters.")
        claim = table.named(f"'{name}'")
        claim.allow(_CLAIM_KEYS)
        if name in claims:
            raise claim.error("id", f"Duplicate id: it is already used on line {claims[name].line('id')}.")
        claims[name] = claim
    return claims


def _check_references(claim: Table, claims: Mapping[str, Table], earlier: Mapping[str, Entry]) -> None:
    """Each id that the claim names exists, and each that it uses can serve as a lemma."""
    for key in ("uses", "corrected_by"):
        for name in claim.texts(key):
            if name not in claims:
                raise claim.error(key, f"There is no claim '{name}'.{suggestion(name, claims)}")
    for name in claim.texts("uses"):
        if name not in earlier:
            raise claim.error("uses", f"A claim can use only earlier claims, and '{name}' is not one.")
        if earlier[name].request:
            raise claim.error("uses", f"'{name}' is a derivation, so it cannot be used. State what it found.")
        if earlier[name].order:
            raise claim.error("uses", f"'{name}' names no constant, so it cannot be used. State it with one.")
        if earlier[name].statement is None or earlier[name].expected not in ("proved", "cited"):
            raise claim.error(
                "uses", f"'{name}' is neither proved nor a cited formula, so it cannot be used."
            )


def _read_entry(
    name: str, claim: Table, shared: Shared, earlier: Mapping[str, Entry], ledger: str | None
) -> Entry:
    form = _form(claim)
    scope = Scope(shared, claim)
    claimed, written, given = (None, claim.require(form), ()) if form == "text" else scope.statement()
    statement = claimed if isinstance(claimed, Statement) else None
    order = claimed if isinstance(claimed, Order) else None
    for key in ("hints", "sharpen") if order else ():
        if key in claim:
            raise claim.error(key, f"A claim with <~ cannot have '{key}'.")
    # Beside a statement, `tested` is a second opinion, and the verdict is the kernel's.
    expected = "cited" if "cited" in claim else "tested" if form == "text" else ""
    expected = expected or claim.choice("expect", ("proved", "refuted", "unknown"), "proved")
    timeout = scope.top.number("timeout", DEFAULT_TIMEOUT, most=MAX_TIMEOUT)
    let = claim.table("let")
    return Entry(
        id=name,
        where=claim.text("where"),
        written=written,
        given=given,
        definitions=tuple(f"{key} = {let.text(key)}" for key in let.values),
        statement=statement,
        order=order,
        request=claimed if isinstance(claimed, Request) else None,
        expected=expected,
        check=_check(claim, ledger),
        basis=claim.require("range") if "tested" in claim else claim.text("cited"),
        uses=claim.texts("uses"),
        hints=_hints(claim, scope, statement, earlier) if statement else Hints(),
        timeout=claim.number("timeout", timeout, most=MAX_TIMEOUT),
        sharpening=_sharpening(claim, scope) if "sharpen" in claim else None,
        note=claim.text("note"),
        erratum=read_erratum(claim),
    )


def _form(claim: Table) -> str:
    """The key that states the claim, once the other keys are seen to fit with it."""
    forms = [key for key in (*CONCLUSION_KEYS, "text") if key in claim]
    if not forms:
        raise claim.error("", "The claim has no 'statement'.")
    if len(forms) > 1:
        raise claim.error(forms[1], f"'{forms[0]}' and '{forms[1]}' need a claim each.")
    conflicts = {
        "text": _STATEMENT_KEYS,
        **dict.fromkeys(DERIVATION_KEYS, ("cited", "uses", "hints", "sharpen")),
        "cited": (*_SEARCH_KEYS, "tested"),
        "tested": _SEARCH_KEYS if forms == ["text"] else (),
    }
    for key, others in conflicts.items():
        for other in others if key in claim else ():
            if other in claim and (other, claim.values[other]) != ("expect", key):
                raise claim.error(other, f"A claim with '{key}' cannot have '{other}'.")
    if "range" in claim and "tested" not in claim:
        raise claim.error("range", "'range' describes a test. To bound a formula, use 'within'.")
    if "cited" in claim:
        claim.require("cited")
    elif forms == ["text"] and "tested" not in claim:
        raise claim.error(
            "text", "Prose cannot be checked. Give its source with 'cited', or use 'statement'."
        )
    return forms[0]


def _check(claim: Table, ledger: str | None) -> Check | None:
    """The Python function behind a `tested` claim."""
    if "tested" not in claim:
        return None
    if ledger is None:
        raise claim.error(
            "tested", "'tested' runs code, so only the bundled ledgers may have it. Use 'cited'."
        )
    name = claim.require("tested")
    with claim.blame("tested"):
        return find_check(ledger, name)


def _sharpening(claim: Table, scope: Scope) -> Sharpening:
    if isinstance(claim.values["sharpen"], dict):
        options = claim.table("sharpen")
        options.allow(("constant", "digits"))
        name = options.require("constant")
        digits = int(options.number("digits", 6, most=MAX_DIGITS, whole=True))
    else:
        name, digits = claim.require("sharpen"), 6
    with claim.blame("sharpen"):
        name = as_name(name, dotted=True)
    key, let = scope.definitions.get(name, ("", claim))
    value = read_term(let, key, scope.vocabulary) if key and "(" not in key else None
    if value is None or value.variables:
        advice = suggestion(name, set(scope.definitions) - {name})
        raise claim.error(
            "sharpen", f"Give '{name}' its printed value first: let = {{ {name} = 1.5 }}.{advice}"
        )
    statement = scope.statement_in(name)
    if name not in statement.variables:
        raise claim.error("sharpen", f"The claim does not depend on '{name}'.")
    printed = let.text(key)
    if not re.fullmatch(r"[-\d./]+", printed):
        with let.blame(key):
            printed = str(enclose(value, digits=max(digits, 8)))
    return Sharpening(name, printed, statement, digits)


def _hints(claim: Table, scope: Scope, statement: Statement, earlier: Mapping[str, Entry]) -> Hints:
    hints = claim.table("hints")
    hints.allow(("witness", "steps", "cases", "instances", "induction"))
    usable = {f"law {number}": law for number, law in enumerate(statement.laws, 1)}
    usable |= {name: used for name in claim.texts("uses") if (used := earlier[name].statement)}

    def instance(table: Table) -> tuple[str, dict[str, Term]]:
        table.allow(("of", "at"))
        name = table.require("of")
        if name not in usable:
            raise table.error("of", f"'{name}' is neither in 'uses' nor a law.{suggestion(name, usable)}")
        return name, read_point(table.table("at"), usable[name].variables, scope.vocabulary)

    def relations(key: str) -> tuple[Relation, ...]:
        return tuple(relation for chain in scope.relations(hints, key).values() for relation in chain)

    induction = hints.text("induction") and read_variable(
        hints, "induction", hints.text("induction"), statement.variables
    )
    if induction and induction not in statement.integers:
        raise hints.error("induction", "'induction' names one of the claim's integers.")
    return Hints(
        witness=read_point(hints.table("witness"), statement.variables, scope.vocabulary),
        steps=relations("steps"),
        cases=relations("cases"),
        instances=tuple(instance(table) for table in hints.tables("instances")),
        induction=induction or None,
    )
