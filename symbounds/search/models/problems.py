"""A sketch as a problem in floats: equations are solved exactly, and the other conditions are scored."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.derivative import derivative
from symbounds.kernel.limits import Undecided
from symbounds.kernel.models import at_point
from symbounds.kernel.points import Undefined, holds
from symbounds.kernel.rules import Rejected
from symbounds.kernel.signatures import COMPARISONS
from symbounds.kernel.statements import Relation, Statement, sides
from symbounds.kernel.terms import ZERO, Term, num, substitute, subterms, var
from symbounds.search.forms import Form, solutions
from symbounds.search.models.floats import NODES, Array, Floats, cost, gap
from symbounds.search.models.sketches import Sketch, bound_in, is_unknown

_LARGEST_EQUATION = 3000  # nodes
_CLEAR = 1e-9  # the relative margin by which a conclusion has to fail
_UNDEFINED = 1e-7  # an undefined conclusion fails by this little, so that a false one is preferred
_SIZES = (1, 2, 0.5, 3, 0.25, 4, 1.5, 0.75, 0.1, 6, 10, 0.9, 0.01, 30, 1e-3, 300)  # of quantified variables
_OWN = 6  # unknowns, whose values are tried too
_TRIED = 96  # points, for several quantified variables


class Scores(NamedTuple):
    violation: Array  # of the hypotheses: 0 where they all hold
    margin: Array  # of the conclusion: negative where it fails

    @property
    def found(self) -> Array:
        return (self.violation == 0) & (self.margin < -_CLEAR)


@cache
def _line(dense: bool) -> Array:
    sizes = (
        np.concatenate([_SIZES, np.logspace(-7, 3, 81), np.arange(1, 65) / 16]) if dense else np.array(_SIZES)
    )
    return np.concatenate([[0], np.stack([sizes, -sizes], axis=1).ravel()])


@cache
def _choices(count: int, values: int, dense: bool) -> Array:
    """For each quantified variable, a row of places in a list of values. Early ones are likelier."""
    if count == 1:
        return np.arange(values)[None]
    shares = np.random.default_rng(count).random((count, _TRIED * (8 if dense else 1)))
    return (values * shares**2).astype(int)


class Problem:
    def __init__(self, sketch: Sketch) -> None:
        self.sketch, self.goals = sketch, sketch.goals
        self.names = [unknown.data for unknown in sketch.unknowns.values()]
        self.points = sorted({name for goal in self.goals for name in bound_in(goal)})
        self.names += self.points  # a quantified conclusion has to fail at one point only
        self.integers = sketch.integers.union(*[goal.integers for goal in self.goals])
        self.needs = [(case, bound_in(case)) for case in sketch.needs if not _is_evident(case)]
        self.lessons: list[float] = []  # more values to try for quantified variables
        self.solved: dict[str, Term] = {}  # each in terms of the free unknowns and of those solved later
        for case, bound in self.needs:
            with suppress(Undecided, ArithmeticError, Rejected):
                for equation in _equations(case, bound) + _tangency(case, bound):
                    self._solve(equation)
        links = [link for case in sketch.needs + self.goals for link in case.conclusions + case.given]
        terms = list(subterms(*sides(links)))
        self.is_rough = any(term.op in ("series", "integral", "sup") for term in terms)
        integrands = subterms(*[term.args[0] for term in terms if term.op == "integral"])
        # Across a jump, the errors of several grids agree too often.
        self.least_margin = 0.05 if any(part.op in COMPARISONS for part in integrands) else 1e-5
        inner = sum(_work(term) for term in terms if term.op in BINDERS)
        tried = sum(_TRIED * _size(case) for case, bound in self.needs if bound)
        self.work = len(terms) + inner + tried  # operations for each point

    def _solve(self, equation: Relation) -> None:
        difference, context = equation.left - equation.right, Context()
        for name, value in self.solved.items():
            difference = substitute(difference, {name: value})
        if difference.size > _LARGEST_EQUATION:
            return
        form = Form(difference, context)
        names = sorted(form.term.variables - self.integers, reverse=True)
        if len(names) == 1 and not any(atom.op == "var" and form.linear(atom) for atom in form.slots):
            roots = solutions(form, names[0], context)
            if len(roots) != 1 and all(Form(root, context).term.op == "num" for root in roots):
                return  # as X^2 = 1: drawing simple values finds each root
        own = [case for case, _ in self.needs if len(case.variables) == 1 and not case.given]

        def reluctance(option: tuple[str, Term]) -> tuple[bool, ...]:
            """Best solved for is what a recurrence defines, or else what has no condition of its own."""
            name, root = option
            ops = [case.conclusions[0].op for case in own if name in case.variables]
            return "=" in ops, _is_irrational(root), var(name) is not equation.left, bool(ops)

        options = [(name, roots[0]) for name in names if (roots := solutions(form, name, context))]
        options = [(name, Form(root, context).term) for name, root in options]
        if options:
            name, root = min(options, key=reluctance)
            self.solved[name] = root

    def as_statement(self) -> Statement | None:
        """The problem in its free unknowns, if no quantifier or binder is left in it."""
        cases = [*self.goals, *[case for case, _ in self.needs]]
        if any(bound_in(case) or case.given for case in cases):
            return None

        def reduced(link: Relation) -> Relation:
            for name, root in self.solved.items():
                link = Relation(
                    substitute(link.left, {name: root}), link.op, substitute(link.right, {name: root})
                )
            return link

        links = [reduced(case.conclusions[0]) for case in cases]
        if any(part.op in BINDERS for part in subterms(*sides(links))):
            return None
        conclusions, given = links[: len(self.goals)], links[len(self.goals) :]
        given = [
            link
            for link in given
            if link.op != "=" or Form(link.left - link.right, Context()).term is not ZERO
        ]
        return Statement(tuple(conclusions), tuple(given), frozenset(self.integers))

    def floats(self, points: Array, nodes: int = NODES) -> Floats:
        """The solved unknowns keep their drawn values only where their equations say nothing."""
        floats = Floats(dict(zip(self.names, points)), nodes)
        for name, root in reversed(self.solved.items()):
            value = floats.of(root)
            floats.values[name] = np.where(np.isfinite(value), value, floats.values[name])
        return floats

    def scores(self, points: Array, nodes: int = NODES) -> Scores:
        """For points that are columns, with a row for each name."""
        with np.errstate(all="ignore"):
            floats, violation = self.floats(points, nodes), np.zeros(points.shape[1])
            for case, bound in self.needs:
                violation += self._violation(self._inside(floats, case, bound, points), case)
            margin = np.full(points.shape[1], 1.0 if self.goals else -1.0)
            for goal in self.goals:
                margin = np.minimum(margin, np.where(_applies(floats, goal), self._margin(floats, goal), 1))
        return Scores(violation, margin)

    def _inside(self, floats: Floats, case: Statement, bound: list[str], points: Array) -> Floats:
        """Gives the quantified variables values of all sizes, and those of the unknowns themselves."""
        if not bound:
            return floats
        dense = floats.nodes > NODES
        line = np.concatenate([self.lessons, _line(dense)])
        own = [points[:_OWN], points[:_OWN] * (1 + 1e-6), -points[:_OWN]]
        values = np.vstack([np.repeat(line[:, None], points.shape[1], axis=1), *own])
        rows = dict(zip(bound, values[_choices(len(bound), len(values), dense)]))
        return floats.inside(
            {name: np.round(row) if name in case.integers else row for name, row in rows.items()}
        )

    def _violation(self, floats: Floats, case: Statement) -> Array:
        link = case.conclusions[0]
        difference = gap(floats.of(link.left), floats.of(link.right))
        if self.is_rough and any(part.op in BINDERS for part in subterms(link.left, link.right)):
            difference = np.where(abs(difference) < 1e-4, 0, difference)
        slack = _slack(link.op, difference)
        failing = np.where(np.isnan(slack), 1, np.maximum(-slack, 0)) * _applies(floats, case)
        return failing.max(axis=0) if failing.ndim > 1 else failing

    def _margin(self, floats: Floats, goal: Statement) -> Array:
        link = goal.conclusions[0]
        left, right = floats.of(link.left), floats.of(link.right)
        slack = _slack(link.op, gap(left, right))
        slack = np.where(np.isinf(left) | np.isinf(right), 1, slack)
        return np.where(np.isnan(slack), 1 if self.is_rough else -_UNDEFINED, slack)

    def is_reliable(self, points: Array) -> Array:
        """Whether the points stay good on finer grids, by more than the error of the sums for integrals."""
        coarse = self.scores(points)
        if not self.is_rough:
            is_quantified = any(bound for _, bound in self.needs)
            return coarse.found & self.scores(points, 2 * NODES).found if is_quantified else coarse.found
        fine, finer = self.scores(points, 2 * NODES + 5), self.scores(points, 3 * NODES)
        error = abs(coarse.margin - finer.margin) + abs(fine.margin - finer.margin)
        return coarse.found & finer.found & (4 * error + self.least_margin < -finer.margin)


def _slack(op: str, difference: Array) -> Array:
    """At least 0 exactly where the relation holds."""
    slack = {"<": -difference, ">": difference, "=": -abs(difference), "!": abs(difference)}[op[0]]
    return np.where(slack == 0, -_UNDEFINED, slack) if op in ("<", ">", "!=") else slack


def _applies(floats: Floats, case: Statement) -> Array:
    applies = np.True_
    for guard in case.given:
        applies = applies & floats.truth(guard)
    return applies


def _is_evident(case: Statement) -> bool:
    """Raises Impossible for a hypothesis that is false whatever the unknowns are."""
    if case.variables:
        return False
    with suppress(Undecided, Undefined):
        if at_point(case, {}) is None and not case.integers or holds(case.conclusions[0]):
            return True
        if not case.integers:
            raise Impossible
    return False


class Impossible(ValueError):
    """No model has this shape."""


def _equations(case: Statement, bound: list[str]) -> list[Relation]:
    """What an equation says of the unknowns alone: at a few points, if it is quantified."""
    link = case.conclusions[0]
    if link.op != "=" or any(is_unknown(n) for side in sides(case.given) for n in side.variables):
        return []
    parts = list(subterms(link.left, link.right))
    # Solving for the factor of a power would only make it 0.
    if any(p.op in BINDERS or p.op == "pow" and p.args[1].variables.intersection(bound) for p in parts):
        return []
    points = [{name: num(start + k * (start % 2)) for k, name in enumerate(bound)} for start in (1, 2, 0, 3)]
    in_range = replace(case, conclusions=(Relation(ZERO, "=", ZERO),))
    instances = [
        Relation(substitute(link.left, point), "=", substitute(link.right, point))
        for point in points
        if at_point(in_range, point)
    ]
    return list(dict.fromkeys(instances))


def _tangency(case: Statement, bound: list[str]) -> list[Relation]:
    """Sides that meet at 0, inside the range, have one slope there: a sub-Gaussian variable has mean 0."""
    link = case.conclusions[0]
    if len(bound) != 1 or case.integers or link.op not in ("<=", ">=") or ZERO in sides(case.given):
        return []
    difference, at_zero = link.left - link.right, {bound[0]: ZERO}
    if not any(part.op == "exp" for part in subterms(difference)):
        return []
    if Form(substitute(difference, at_zero), Context()).term is not ZERO:
        return []
    return [Relation(substitute(derivative(difference, bound[0])[0], at_zero), "=", ZERO)]


def _is_irrational(term: Term) -> bool:
    return any(
        part.op not in ("num", "var", "add", "mul", "neg", "inv")
        and not (part.op == "pow" and part.args[1].op == "num" and part.args[1].data.q == 1)
        for part in subterms(term)
    )


def _size(case: Statement) -> int:
    return len(list(subterms(*sides(case.conclusions + case.given))))


def _work(binder: Term) -> int:
    parts = list(subterms(binder.args[0], bodies=False))
    return 2 * NODES * sum(_work(part) if part.op in BINDERS else cost(part.op) for part in parts)
