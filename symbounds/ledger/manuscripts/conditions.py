"""The hypotheses of sign, range and integrality that prose leaves unsaid, and the order of trying them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.sorts import OUTCOME, REAL, marked, sort_of_name
from symbounds.kernel.statements import Relation, Statement, asserted, sides
from symbounds.kernel.terms import INFINITY, ONE, ZERO, Term, call, fresh_name, subterms, var
from symbounds.ledger.manuscripts.differences import difference
from symbounds.ledger.manuscripts.statements import free_names
from symbounds.syntax.binder_grammar import surely
from symbounds.syntax.declarations import names_in
from symbounds.syntax.names import OMEGA

MAX_CONDITIONS = 5  # a reader will not confirm more
INTEGER = "integer"
# Each runs from the weakest bound to the strongest.
_LOWER = ((">=", ZERO), (">", ZERO), (">=", ONE), (">", ONE))
_UPPER = (("<=", ONE), ("<", ONE))
# What the field's letters mostly stand for. It only decides what is tried first.
_COUNTS = frozenset("nmkdtNMKT")
_FRACTIONS = frozenset(("delta", "epsilon", "p", "q", "alpha", "beta", "gamma", "rho", "eta"))


class Condition(NamedTuple):
    """`subject` is a variable, or an unknown function at arguments that take all values."""

    subject: Term
    op: str  # a relation, or INTEGER
    bound: Term = ZERO

    @property
    def relation(self) -> Relation:
        condition = call(self.op, self.subject, self.bound)
        for argument in reversed(self.subject.args):
            if argument is not OMEGA:
                condition = Term("all", (condition, INFINITY, INFINITY), argument.data)
        return asserted(surely(condition))[0]

    def weaker(self) -> list[Condition]:
        """The weakest first."""
        step = self.op, self.bound
        ladder = _LOWER if step in _LOWER else _UPPER if step in _UPPER else (step,)
        return [Condition(self.subject, *other) for other in ladder[: ladder.index(step)]]

    def is_part_of(self, statement: Statement) -> bool:
        if self.op == INTEGER:
            return self.subject.data in statement.integers
        return self.relation in statement.given


Conditions = tuple[Condition, ...]


def extended(statement: Statement, added: Iterable[Condition]) -> Statement:
    conditions = list(added)
    return replace(
        statement,
        given=statement.given + tuple(c.relation for c in conditions if c.op != INTEGER),
        integers=statement.integers.union(c.subject.data for c in conditions if c.op == INTEGER),
    )


def added_in(proved: Statement, statement: Statement) -> Conditions:
    """The conditions that `proved` has and `statement` lacks."""
    if proved == statement:
        return ()
    steps = [(INTEGER, ZERO), *_LOWER, *_UPPER]
    possible = [Condition(subject, *step) for subject in _variables(statement) for step in steps]
    possible += [Condition(subject, *step) for subject in _values(statement) for step in _LOWER]
    return tuple(c for c in possible if c.is_part_of(proved) and not c.is_part_of(statement))


def trials(statement: Statement, unknown_parts: Collection[str]) -> Iterator[Conditions]:
    """Sets of conditions, the likeliest first. All are strict, so that none pins a variable to one value."""
    yield ()
    context = Context(statement.integers, statement.premises())

    def undecided(conditions: Iterable[Condition]) -> Conditions:
        facts = [(c, c.relation.facts()[0]) for c in conditions]
        return tuple(c for c, f in facts if not context.has_sign(f) and not context.has_sign(f.opposite()))

    variables = _variables(statement)
    named = [subject for subject in variables if subject.data not in unknown_parts]
    whole = counted_in(statement) - statement.integers
    signs = tuple(Condition(subject, INTEGER) for subject in named if subject.data in whole)
    signs += undecided(Condition(subject, ">") for subject in variables)
    values = tuple(Condition(s, ">") for s in _values(statement) if s.data not in unknown_parts)
    ranges = undecided(Condition(subject, op, ONE) for subject in named for op in "><")
    usual = tuple(c for c in ranges if _is_usual(c, whole | statement.integers))
    is_equation = statement.conclusions[0].op == "="
    settled = {c.subject for c in usual}  # delta > 1 is never what a paper leaves unsaid
    further = [(c,) for c in ranges if not is_equation and (c in usual or c.subject not in settled)]
    for more in dict.fromkeys([(), usual, values, usual + values, *further]):
        raised = {c.subject for c in more if c.op == ">"}
        if trial := (*[c for c in signs if c.op == INTEGER or c.subject not in raised], *more):
            yield trial


def would_be_assumed(statement: Statement) -> bool:
    """Conditions could only restate `x >= 0`, or put a number between two sides with nothing in common."""
    link = statement.conclusions[0]
    for pair in (sides([link]), sides([difference(link).relation])):
        left, right = [free_names([side]) for side in pair]
        if left and right and left.isdisjoint(right):
            return True
    pair = sides([link])
    return not all(free_names([side]) for side in pair) and any(side.op in ("var", "entry") for side in pair)


def separates(trial: Statement) -> bool:
    """Whether a number lies between two sides that vary, as when the conditions make one negative."""
    context, (left, _, right) = Context(trial.integers, trial.premises()), trial.conclusions[0]
    if left.sort != REAL or not (free_names([left]) and free_names([right])):
        return False
    first, second = context.enclose(left), context.enclose(right)
    return first.hi <= second.lo or second.hi <= first.lo


def _is_usual(condition: Condition, integers: Collection[str]) -> bool:
    name = condition.subject.data
    letter = name.partition("_")[0]
    return name in integers or letter in _COUNTS if condition.op == ">" else letter in _FRACTIONS


def _variables(statement: Statement) -> list[Term]:
    names = frozenset().union(*[side.variables for side in sides(statement.conclusions)])
    return [var(name) for name in sorted(names) if sort_of_name(name) == REAL]


def _values(statement: Statement) -> list[Term]:
    """Each real function and random variable of the conclusion, at fresh arguments.

    Those that are composed are left out: their signs can empty a claim, as that of h does in loss(y*h(x)).
    """
    entries = [t for t in subterms(*sides(statement.conclusions)) if t.op == "entry" and t.sort == REAL]
    composed = {
        name
        for outer in entries
        for inner in subterms(*outer.args)
        if inner.op == "entry" and inner.sort == REAL
        for name in (outer.data, inner.data)
    }
    taken = free_names(sides(statement.conclusions + statement.given))
    found = {}
    for entry in entries:
        arguments: list[Term] = []
        for argument in entry.args:
            used = taken | names_in(arguments)
            letters = [
                letter for letter in ("ijkl" if argument.sort == REAL else "xyz") if letter not in used
            ]
            name = marked(letters[0] if letters else fresh_name("i", used), argument.sort)
            arguments.append(OMEGA if argument.sort == OUTCOME else var(name))
        found[entry.data] = Term("entry", tuple(arguments), entry.data)
    return [found[name] for name in sorted(found.keys() - composed)]


def counted_in(statement: Statement) -> frozenset[str]:
    """The variables that stand where only integers make sense."""
    places: list[Term] = []
    for term in subterms(*sides(statement.conclusions)):
        if term.op in BINDERS and BINDERS[term.op].integer:
            places += term.args[1:3]
        elif term.op in ("factorial", "binomial"):
            places += term.args
    return frozenset().union(*[place.variables for place in places])
