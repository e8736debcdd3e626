"""A link and the comments in force, as a statement."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from symbounds.errors import InputError
from symbounds.kernel.context import Context
from symbounds.kernel.sorts import REAL, unmarked
from symbounds.kernel.statements import Relation, Statement, sides
from symbounds.kernel.terms import ONE, ZERO, Term, call, subterms
from symbounds.ledger.manuscripts.comments import Hypotheses, Value, blamed, reworded
from symbounds.ledger.manuscripts.customs import counts
from symbounds.ledger.manuscripts.doubts import lone_index, refuse_random_definitions
from symbounds.ledger.manuscripts.provisos import Proviso, proviso_of
from symbounds.syntax import Vocabulary, as_relations, show, vocabulary
from symbounds.syntax.declarations import KINDS, check_conclusions, completed, independence, read_declarations
from symbounds.syntax.latex_links import Reading, Scope, Unread, read_formulas, read_link
from symbounds.syntax.manuscript.surroundings import Formula, Formulas, Surroundings
from symbounds.syntax.names import OMEGA, Declarations
from symbounds.syntax.printer import is_compound
from symbounds.syntax.spellings import Spellings
from symbounds.syntax.tokens import tokenize
from symbounds.tex.document import Display, Link, Place, Problem

DEFINING = (":=", "=:")
_ABSURD = Relation(ZERO, ">=", ONE)
_OPPOSITES = {"<": [">="], "<=": [">"], ">": ["<="], ">=": ["<"], "=": ["<", ">"], "!=": ["="]}
_MOST_DENIALS = 4
_LINKS_TOGETHER = 30  # of a long display, so that the time to read it stays linear


class Premise(NamedTuple):
    """One hypothesis, read."""

    relations: tuple[Relation, ...]
    names: frozenset[str]
    value: Value | None  # none if the notation gives it

    @property
    def written(self) -> str:
        return self.value.written if self.value else " and ".join(map(show, self.relations))


class ReadLink(NamedTuple):
    statement: Statement
    reading: Reading
    hypotheses: Hypotheses  # those that bear on it
    given: tuple[str, ...]  # as written
    lone_index: str = ""  # at which alone the hypotheses speak of a family that the link has elsewhere
    unread_proviso: str = ""  # a condition that the display sets beside it
    set_aside: tuple[str, ...] = ()  # the comments on a name that the display binds, as written
    is_lost: bool = False  # its lemma's comments are missing
    counts: frozenset[str] = frozenset()  # taken for integers, since they end a sum

    @property
    def gap(self) -> str:
        """Why a counterexample to the statement may be none to the link, if the notation is the cause."""
        if self.lone_index:
            return f"a hypothesis may be meant for every {self.lone_index}, and is taken at one only"
        return "a condition beside it is not read" if self.unread_proviso else self.reading.gap

    @property
    def is_exact(self) -> bool:
        """Whether a counterexample to the statement is one to the link."""
        return not (self.gap or self.set_aside or self.is_lost)


class Group(NamedTuple):
    """Hypotheses that share names."""

    absurdity: Statement  # which is true exactly if they contradict each other
    values: tuple[Value, ...]


def surroundings(displays: Sequence[Display]) -> dict[int, Surroundings]:
    """For each link, by its identity, what the rest of the manuscript shows."""
    formulas: list[Formula] = []
    places = {}
    for display in displays:
        formulas += [((text, "", ""),) for text in display.inline]
        formulas += [
            ((text, "", ""),) for text in dict.fromkeys(link.proviso for link in display.links) if text
        ]
        for start in range(0, len(display.links), _LINKS_TOGETHER):
            places[len(formulas)] = links = display.links[start : start + _LINKS_TOGETHER]
            formulas.append(tuple((link.left.text, link.relation, link.right.text) for link in links))
    whole = Formulas(formulas)
    return {id(link): Surroundings(whole, place) for place, links in places.items() for link in links}


def read(link: Link, hypotheses: Hypotheses, around: Surroundings) -> ReadLink | Problem:
    """The link's statement, or why it has none."""
    if link.unread:
        return link.unread
    is_bare = not (hypotheses.values or link.mark and link.mark.key == "check")
    hypotheses = replace(hypotheses, scope=Scope(around=around, is_bare=is_bare))
    proviso = proviso_of(link.proviso)
    unread = "" if proviso.is_complete else link.proviso
    if stated := [Value(link.place, f"${chain}$", chain, "") for chain in proviso.chains]:
        with suppress(InputError):
            return _read_beside(link, hypotheses, proviso, stated)._replace(unread_proviso=unread)
        unread = link.proviso
    try:
        return _read_beside(link, hypotheses, proviso, ())._replace(unread_proviso=unread)
    except Unread as error:
        side = (link.left, link.right)[error.source] if error.source < 2 else None
        return Problem(side.place_of(error.offset) if side and side.text else link.place, error.reason)
    except InputError as error:
        return Problem(link.place, reworded(str(error).splitlines()[0]))


def with_counts(link: ReadLink) -> ReadLink:
    """Where no condition may be added, a name that ends a sum is an integer all the same."""
    statement, names = link.statement, counts(link.statement)
    return link._replace(statement=replace(statement, integers=statement.integers | names), counts=names)


def groups(hypotheses: Hypotheses) -> Iterator[Group]:
    """Reads every comment, and raises InputError at a faulty one."""
    beside = [value for value in hypotheses.values if value.latex]
    try:
        reading = read_formulas([value.latex for value in beside], _scope(hypotheses))
    except Unread as error:
        raise InputError(f"{beside[error.source].place}: {error.reason}") from None
    words, left = _premises(hypotheses, reading, _formulas(hypotheses, reading, reading.formulas))
    while left:
        together = _bearing_on(left[0].names, left) or left[:1]
        left = [premise for premise in left if premise not in together]
        if values := tuple(premise.value for premise in together if premise.value):
            with blamed(values[-1].place):
                absurdity = _statement((_ABSURD,), together, words.declared)
            yield Group(absurdity, values)


def denials(absurdity: Statement) -> list[Statement]:
    """Each says that the hypotheses imply the opposite of one of them."""
    return [
        replace(absurdity, conclusions=(Relation(link.left, op, link.right),))
        for link in reversed(absurdity.given)
        if link.left.sort == REAL and not is_compound(link)
        for op in _OPPOSITES[link.op]
    ][:_MOST_DENIALS]


def free_names(terms: Iterable[Term]) -> frozenset[str]:
    """The free variables and the unknown functions, as they are written."""
    roots = list(terms)
    functions = frozenset(term.data for term in subterms(*roots) if term.op == "entry")
    return frozenset(map(unmarked, functions.union(*[root.variables for root in roots]) - {OMEGA.data}))


def _read_beside(link: Link, hypotheses: Hypotheses, proviso: Proviso, stated: Sequence[Value]) -> ReadLink:
    """The x of `for all x` is the display's own, so what the comments say of x does not hold of it.

    Where the display gives no range, those that are attached to it may.
    """
    declared, bound = hypotheses.declared, proviso.bound
    defining = [v for v in hypotheses.definitions if v.name in bound]
    whole = declared.integers & bound if proviso.is_real else frozenset()
    hypotheses = replace(
        hypotheses,
        declared=declared._replace(integers=declared.integers - whole),
        definitions=tuple(value for value in hypotheses.definitions if value not in defining),
        given=(*hypotheses.given, *stated),
    )
    if not bound:
        return _read(link, hypotheses)
    premises = _parsed(link, hypotheses)[-1]
    has_range = proviso.chains or proviso.is_real or not proviso.is_complete
    attached = {link.place, *(() if has_range else link.attached)}
    outer = {p.value: p for p in premises if p.value and p.value.place not in attached and p.names & bound}
    own = tuple(value for value in hypotheses.given if value not in outer)
    found = _read(link, replace(hypotheses, given=own))
    lost = [p.written for p in outer.values() if not set(p.relations) <= set(found.statement.given)]
    lost += [value.written for value in defining] + [f"integers {name}" for name in sorted(whole)]
    return found._replace(set_aside=tuple(dict.fromkeys(lost)))


def _parsed(
    link: Link, hypotheses: Hypotheses
) -> tuple[Reading, dict[Value, str], Vocabulary, list[Premise]]:
    beside = [value.latex for value in hypotheses.values if value.latex]
    relation = "=" if link.relation in DEFINING else link.relation
    reading = read_link(link.left.text, relation, link.right.text, _scope(hypotheses), beside)
    formulas = _formulas(hypotheses, reading, reading.formulas[1:])
    return reading, formulas, *_premises(hypotheses, reading, formulas)


def _read(link: Link, hypotheses: Hypotheses) -> ReadLink:
    reading, formulas, words, premises = _parsed(link, hypotheses)
    conclusions = _relations(reading.formulas[0], words)
    check_conclusions(conclusions)
    index = lone_index(conclusions, [relation for premise in premises for relation in premise.relations])
    premises = _bearing_on(free_names(sides(conclusions)), premises)
    used = [premise.value for premise in premises if premise.value]
    mentioned = _mentioned([reading.formulas[0], *[formulas[value] for value in used]], formulas)
    bearing = replace(
        hypotheses,
        definitions=tuple(value for value in hypotheses.definitions if value.name in mentioned),
        given=tuple(value for value in hypotheses.given if value in used),
    )
    # What had to be assumed to read another comment says nothing of this link.
    if reading.gap and any(value.latex for value in {*hypotheses.values} - {*bearing.values}):
        return _read(link, bearing)._replace(lone_index=index)
    statement = _statement(conclusions, premises, words.declared)
    given = tuple(dict.fromkeys(premise.written for premise in premises))
    return ReadLink(statement, reading, bearing, given, index, is_lost=link.is_lost)


def _scope(hypotheses: Hypotheses) -> Scope:
    declared = hypotheses.declared
    return replace(
        hypotheses.scope,
        integers=declared.integers,
        functions=declared.functions,
        vectors=declared.vectors,
        random=declared.random,
        matrices=hypotheses.matrices,
        defined={value.name: len(value.parameters) for value in hypotheses.definitions},
        log_base=hypotheses.log_base,
        taken=frozenset().union(*[_words(value.text) | {*value.parameters} for value in hypotheses.values]),
    )


def _formulas(hypotheses: Hypotheses, reading: Reading, read: Sequence[str]) -> dict[Value, str]:
    """Each value in the formula language. `read` has the LaTeX of those that have any."""
    formulas = {value: value.text for value in hypotheses.values}
    for value, formula in zip([value for value in hypotheses.values if value.latex], read, strict=True):
        formulas[value] = formula + value.text
        # The reader saw the LaTeX alone, so it would hold such a part fixed while a name in it varies.
        for part in reading.unknowns if value.text or value.parameters else ():
            if part.name in _words(formula):
                raise InputError(
                    f"{value.place}: '{part.latex}' is an unknown part, which cannot depend on a parameter "
                    "or stand under 'for'."
                )
    return formulas


def _premises(
    hypotheses: Hypotheses, reading: Reading, formulas: Mapping[Value, str]
) -> tuple[Vocabulary, list[Premise]]:
    defined = {value.name for value in hypotheses.definitions}
    inferred = {key: getattr(reading, key) - defined for key in KINDS}
    declared = read_declarations(**inferred, base=hypotheses.declared)
    let = tuple((value.head, formulas[value]) for value in hypotheses.definitions)
    try:
        key = let, hypotheses.log_base, declared
        words = _vocabulary(*key)
    except InputError as error:
        raise InputError(f"{_culprit(hypotheses.definitions, str(error))}: {reworded(str(error))}") from None
    premises = []
    for value in hypotheses.given:
        with blamed(value.place):
            premises.append(Premise(*_hypothesis(formulas[value], *key), value))
    premises += [Premise(*_hypothesis(text, *key), None) for text in reading.given]
    for value in hypotheses.definitions:
        parameters, body, _ = words.definitions[value.name]
        is_declared = value.name in declared.integers and not parameters and body.sort == REAL
        if is_declared and not Context(declared.integers).is_integer(body):
            whole = Relation(body, "=", call("floor", body))
            premises.append(Premise((whole,), free_names([body]), value))
    return words, premises


def _culprit(definitions: Sequence[Value], message: str) -> Place:
    """The place of the definition that the message names first."""
    by_name = {value.name: value for value in definitions}
    named = re.findall(r"'(\S+?)'", message) + re.findall(r"\w+", message)
    return next((by_name[name] for name in named if name in by_name), definitions[-1]).place


# Neighbouring links mostly stand under the same comments.
@lru_cache(maxsize=64)
def _vocabulary(let: tuple[tuple[str, str], ...], log_base: str | None, declared: Declarations) -> Vocabulary:
    return vocabulary(dict(let), log_base, declared=declared)


@lru_cache(maxsize=1024)
def _hypothesis(
    text: str, let: tuple[tuple[str, str], ...], log_base: str | None, declared: Declarations
) -> tuple[tuple[Relation, ...], frozenset[str]]:
    relations = _relations(text, _vocabulary(let, log_base, declared))
    refuse_random_definitions(relations)
    return relations, free_names(sides(relations))


def _relations(text: str, words: Vocabulary) -> tuple[Relation, ...]:
    return as_relations(text, replace(words, spellings=Spellings(words.spellings)))


@lru_cache(maxsize=1024)
def _words(text: str) -> frozenset[str]:
    return frozenset(token.text for token in tokenize(text) if token.kind == "name")


def _mentioned(texts: Iterable[str], formulas: Mapping[Value, str]) -> set[str]:
    """The names in these texts, and in the definitions that they use."""
    bodies = {value.name: formula for value, formula in formulas.items() if value.name}
    found, waiting = set[str](), list(texts)
    while waiting:
        new = _words(waiting.pop()) - found
        found |= new
        waiting += [bodies[name] for name in new if name in bodies]
    return found


def _bearing_on(names: frozenset[str], premises: Sequence[Premise]) -> list[Premise]:
    """Those that share one of these names, directly or through one another."""
    while True:
        found = [premise for premise in premises if premise.names & names]
        reached = names.union(*[premise.names for premise in found])
        if reached == names:
            return found
        names = reached


def _statement(
    conclusions: tuple[Relation, ...], premises: Sequence[Premise], declared: Declarations
) -> Statement:
    given = tuple(dict.fromkeys(relation for premise in premises for relation in premise.relations))
    statement = Statement(conclusions, given + independence(declared, sides(conclusions + given)))
    return completed(replace(statement, integers=declared.integers & statement.variables))
