"""From what a user passes to a `Problem`, or to a message that names what is wrong."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from symbounds.bounds.bound import Bound
from symbounds.catalogue import bound, is_bound_name
from symbounds.deriving.problem import Problem
from symbounds.deriving.theorems import WrittenOut, written_out
from symbounds.errors import InputError, listed, several, suggestion
from symbounds.kernel.context import Context
from symbounds.kernel.hypotheses import obligations
from symbounds.kernel.limits import Undecided
from symbounds.kernel.points import Undefined, holds
from symbounds.kernel.sorts import REAL
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import ZERO, Term, call, substitute, subterms, var
from symbounds.proving.claims import Hypotheses
from symbounds.search.schedule import hypotheses_status
from symbounds.syntax import Formula, as_name, as_term, show
from symbounds.syntax.declarations import completed
from symbounds.syntax.latex_writer import GREEK
from symbounds.syntax.names import OMEGA, is_infinite


def read_problem(
    formula: Formula | Bound,
    names: Formula | Iterable[Formula],
    at: Mapping[Any, Formula] = {},
    *,
    target: Formula | None = None,
    **options: Any,
) -> Problem:
    """`formula` may also be the name of a bound of the catalogue. `at` fixes some of its variables.

    The options are those of `Hypotheses`.
    """
    hypotheses = Hypotheses(**options)
    words = hypotheses.words
    if isinstance(formula, str) and is_bound_name(formula):
        formula = bound(formula)
    known = [item.name for item in formula._theorem.arguments] if isinstance(formula, Bound) else []
    chosen = tuple(_spelt(name, known) for name in _split(names))
    values = {_spelt(name, known): as_term(value, words) for name, value in at.items()}
    if isinstance(formula, Bound):
        written = written_out(formula._theorem, values, chosen, target is not None)
    else:
        written = WrittenOut(as_term(formula, words), (), frozenset(), values, "", ())
    term, own, whole, values, bounds, caveats = written
    goal = ZERO if target is None else as_term(target, words)
    if any(side.sort != REAL or OMEGA.data in side.variables for side in (term, goal, *values.values())):
        raise InputError(
            "Expected a formula whose value is one number, and not a vector or a random variable."
        )

    # The formula and the target stand as a conclusion, to be read as those of a claim are.
    read = hypotheses.statement(Statement((Relation(term, "<=", goal),), own, whole), values.values())
    read = _at(completed(read), values, chosen)

    term, _, goal = read.conclusions[0]
    _check_names(chosen, term, goal)
    _check_hypotheses(read, chosen)
    symbols = words.spellings.symbols if words.spellings else {}
    aim = None if target is None else goal
    return Problem(term, chosen, read.given, read.integers, aim, symbols, bounds, caveats)


def without_infinite_ends(problem: Problem) -> Problem:
    """`x < oo` limits nothing. The parser takes that oo for a variable, at which the range would end."""
    own = problem.formula.variables | (problem.target or ZERO).variables

    def is_end(term: Term, op: str) -> bool:
        return term.op == op and is_infinite(term) and term.variables.isdisjoint(own)

    needless = []
    for link in [link for link in problem.constraints if link.op not in ("=", "!=")]:
        lesser, greater = (link.left, link.right) if link.op.startswith("<") else (link.right, link.left)
        if is_end(greater, "var") or is_end(lesser, "neg"):
            if not Context().defines(greater - lesser):
                raise InputError(f"Values are real numbers, so a hypothesis cannot be {show(link)}.")
            needless.append(link)
    given = tuple(link for link in problem.given if link not in needless)
    return replace(problem, given=given) if needless else problem


def _split(names: Formula | Iterable[Formula]) -> list[Formula]:
    pieces = [name.split(",") if isinstance(name, str) else [name] for name in several(names)]
    return [name for piece in pieces for name in piece]


def _spelt(name: Formula, inputs: list[str]) -> str:
    """δ stands for a bound's input delta."""
    text = as_name(name)
    return GREEK[text] if text not in inputs and GREEK.get(text) in inputs else text


def _at(read: Statement, values: Mapping[str, Term], chosen: tuple[str, ...]) -> Statement:
    """The statement at the values, less the hypotheses that they settle. A value may hold other variables."""
    for name in values:
        if name in chosen:
            raise InputError(f"'{name}' is what is asked about, so it cannot also be given a value.")
        if name not in read.variables:
            raise InputError(
                f"'{name}' has a value, but is not in the formula.{suggestion(name, read.variables)}"
            )
        if _truth(Relation(values[name], "=", values[name])) is False:
            raise InputError(f"The value {show(values[name])} of '{name}' is undefined.")
    for _ in values:
        values = {name: substitute(value, values) for name, value in values.items()}
        if all(value.variables.isdisjoint(values) for value in values.values()):
            break
    if circular := [name for name, value in values.items() if not value.variables.isdisjoint(values)]:
        raise InputError(f"The value of '{circular[0]}' depends on itself.")

    def placed(link: Relation) -> Relation:
        return Relation(substitute(link.left, values), link.op, substitute(link.right, values))

    whole = [Relation(call("floor", var(name)), "=", var(name)) for name in sorted(read.integers & {*values})]
    given = []
    for link in dict.fromkeys((*read.given, *whole)):
        truth = _truth(placed(link))
        if truth is False:
            shown = f"that {link.right.data} is an integer" if link in whole else show(link)
            where = ", ".join(
                f"{name} = {show(values[name])}" for name in sorted(Statement((link,)).variables)
            )
            raise InputError(f"The hypothesis {shown} fails{where and ' at '}{where}.{_about_or([link])}")
        given += [] if truth else [placed(link)]
    read = Statement(tuple(map(placed, read.conclusions)), tuple(given), read.integers)
    return replace(read, integers=read.integers & read.variables)


def _truth(link: Relation) -> bool | None:
    """None unless it is about plain numbers, and can be decided."""
    unknowns = [part for part in subterms(link.left, link.right) if part.op in ("entry", "family")]
    if not unknowns and not Statement((link,)).variables:
        with suppress(Undecided):
            try:
                return holds(link, {})
            except Undefined:
                return False
    return None


def _check_names(chosen: tuple[str, ...], formula: Term, target: Term) -> None:
    if not chosen:
        raise InputError("Name a variable of the formula.")
    variables = formula.variables | target.variables
    for name in chosen:
        if chosen.count(name) > 1:
            raise InputError(f"'{name}' is named twice.")
        if name not in variables:
            others = f" It has {listed(sorted(variables))}." if variables else " It has no variables."
            raise InputError(f"'{name}' is not in the formula.{suggestion(name, variables) or others}")


def _check_hypotheses(read: Statement, chosen: tuple[str, ...]) -> None:
    if hypotheses_status(read) != "contradictory":
        return
    others = tuple(link for link in read.given if Statement((link,)).variables.isdisjoint(chosen))
    if hypotheses_status(replace(read, given=others)) == "contradictory":
        raise InputError(
            f"The hypotheses contradict each other: {show(Statement(others))}.{_about_or(others)}"
        )
    raise InputError(
        f"The range of {listed(chosen)} is empty: nothing satisfies {show(Statement(read.given))}."
        + _about_or(read.given)
    )


def _about_or(given: Iterable[Relation]) -> str:
    """Otherwise it would seem false to say that x = -1 fails `x <= 0 or ln(x) < 1`."""
    has_or = obligations(Statement((), tuple(given)))
    return " An 'or' holds only where each of its sides is defined." if has_or else ""
