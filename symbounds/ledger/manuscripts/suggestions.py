"""The comment that would take an open or conditional link further."""

from __future__ import annotations

import re
from collections.abc import Iterator

from symbounds.kernel.sorts import OUTCOME, unmarked
from symbounds.kernel.statements import sides
from symbounds.kernel.terms import subterms
from symbounds.ledger.manuscripts.conditions import INTEGER, Condition, Conditions, counted_in
from symbounds.ledger.manuscripts.differences import difference
from symbounds.ledger.manuscripts.statements import ReadLink, free_names
from symbounds.syntax import show
from symbounds.syntax.declarations import KINDS
from symbounds.syntax.latex_writer import RELATION_SIGNS, latex

_EXPECTATION = re.compile(r"\\mathbb\s*\{?\s*[EP]|\\Pr\b|\bVar\b")
_MADE_UP = re.compile(r"^base$|_(seq|fn|var)$")
_COMMAND = re.compile(r"\\math\w+\s*\{?\s*\w|\\[A-Za-z]+")  # with the letter that it dresses


def stated(condition: Condition) -> str:
    return f"integer {show(condition.subject)}" if condition.op == INTEGER else show(condition.relation)


def for_conditions(link: ReadLink, added: Conditions) -> str:
    parts = dict(link.reading.unknowns)

    def entry(condition: Condition) -> str:
        subject, op, bound = condition
        if op == INTEGER:
            return f"integers {show(subject)}"
        if subject.data in parts:  # its name is ours, and means nothing in a comment
            return f"given ${parts[subject.data]} {RELATION_SIGNS.get(op, op)} {show(bound)}$"
        return f"given {stated(condition)}"

    return comment(*_declarations(link), *map(entry, added), "check")


def for_definition(link: ReadLink, texts: tuple[str, str], is_reversed: bool = False) -> str:
    """Nothing, unless one side is a new name and the other does not have it."""
    step = -1 if is_reversed else 1
    (name, body), written = sides(link.statement.conclusions)[::step], texts[::step][1]
    parts = dict(link.reading.unknowns)
    if name.op != "var" or name.data in parts or name.data in body.variables or name.sort != body.sort:
        return ""
    if unmarked(name.data) != name.data or name.data in free_names(sides(link.statement.given)):
        return ""
    value = f"${written}$" if parts or link.reading.given else show(body)
    return comment(*_declarations(link), f"let {name.data} = {value}")


def for_integers(link: ReadLink) -> str:
    """A sum up to n is undefined at n = 3/2."""
    names = counted_in(link.statement) & link.statement.variables - link.statement.integers
    return comment(f"integers {', '.join(sorted(names))}") if names else ""


def for_reading(link: ReadLink) -> str:
    """What would let the reading say all that the source does, if a comment can."""
    entries, hypotheses = list(_declarations(link)), link.hypotheses
    means = [part.latex for part in link.reading.unknowns if _EXPECTATION.search(part.latex)]
    if means and not hypotheses.declared.random:
        letters = re.findall("[WXYZ]", _COMMAND.sub("", " ".join(means)))
        entries = [f"random {', '.join(sorted(set(letters))) or '...'}"]
    bases = [term.args[1] for term in subterms(*sides(link.statement.conclusions)) if term.op == "log"]
    if hypotheses.log_base is None and any(base.variables for base in bases):
        entries.append("log_base e")
    if link.lone_index:
        entries.append(f"given ... for all {link.lone_index}")
    return comment(*entries) if entries else ""


def for_open(link: ReadLink, *, has_counterexample: bool) -> str:
    """Dots stand for what only the prose can say."""
    statement, declared = link.statement, link.hypotheses.declared
    if (first := for_reading(link)) and first != comment(*_declarations(link)):
        return first
    if not has_counterexample:
        return comment(*_declarations(link), "check")
    entries = [term for term in subterms(*sides(statement.conclusions)) if term.op == "entry"]
    random = {unmarked(term.data): term for term in entries if term.args[0].sort == OUTCOME}
    has_several = len(random) > 1 or any(term.args[1:] for term in random.values())
    if has_several and not declared.independent and statement.conclusions[0].op == "=":
        return comment(*_declarations(link), f"independent {', '.join(sorted(random))}", "check")
    return comment(*_declarations(link), _missing_fact(link), "check")


def _missing_fact(link: ReadLink) -> str:
    """What is left of the link when all that its sides share is cancelled."""
    whole, parts = link.statement.conclusions[0], dict(link.reading.unknowns)
    relation, sums = difference(whole)
    names = free_names(sides([relation]))
    if relation == whole or not names or link.hypotheses.definitions or names & _own_names(link):
        return "given ..."
    if names.isdisjoint(parts):
        ranges = [f" for {term.data} = {show(term.args[1])}..{show(term.args[2])}" for term in sums]
        return f"given {show(relation)}{''.join(ranges)}"
    written = [
        parts.get(side.data) if side.data in parts else None if side.args else latex(side)
        for side in sides([relation])
    ]
    if sums or None in written:
        return "given ..."
    return f"given ${written[0]} {RELATION_SIGNS.get(relation.op, relation.op)} {written[1]}$"


def _own_names(link: ReadLink) -> set[str]:
    """Those that the reader made up, and that mean nothing in a comment."""
    return {name for name in free_names(sides(link.statement.conclusions)) if _MADE_UP.search(name)}


def _declarations(link: ReadLink) -> Iterator[str]:
    """Those that the reader had to infer."""
    present = free_names(sides(link.statement.conclusions)) - dict(link.reading.unknowns).keys()
    for key in KINDS:
        if names := getattr(link.reading, key) & present - getattr(link.hypotheses.declared, key):
            yield f"{key} {', '.join(sorted(names))}"


def comment(*entries: str) -> str:
    return "% symbounds: " + "; ".join(entries)
