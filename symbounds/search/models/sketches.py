"""A model of one shape whose numbers are still unknown, and what the statement asks of those numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations, product

from symbounds.kernel.expansion import Coordinates, Expansion, Model, Scope, Table, folded
from symbounds.kernel.hypotheses import existence
from symbounds.kernel.limits import TooLarge
from symbounds.kernel.models import conclusions, groups, hypotheses
from symbounds.kernel.sorts import OUTCOME, VECTOR, sort_of_name
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import INFINITY, ONE, ZERO, Term, add, num, subterms, var
from symbounds.search.models.formulas import FORMULAS
from symbounds.search.models.shapes import Shape, all_terms

MAX_UNKNOWNS, MAX_OUTCOMES = 80, 256
Member = tuple[str, Coordinates]  # a function's name, and its arguments


def is_unknown(name: str) -> bool:
    return name.startswith("?")


def bound_in(case: Statement) -> list[str]:
    return sorted(name for name in case.variables | case.integers if not is_unknown(name))


def _sources(statement: Statement) -> dict[str, str]:
    """For each independent name, the first whose randomness it may share: a greedy colouring."""
    together = [{member.data for member in group.args} for group in groups(statement)]
    sources: dict[str, str] = {}
    for name in sorted(set().union(*together)):
        taken = {sources.get(other) for group in together if name in group for other in group}
        sources[name] = next((source for source in sources.values() if source not in taken), name)
    return sources


class _Learned(Exception):
    """A function turned out to need a formula, so the sketch starts again."""


class Sketch(Expansion):
    """Expands the statement, and makes up an unknown for each value that is asked for.

    Independent variables are the coordinates of a product space, so they need no further condition.
    """

    def __init__(self, statement: Statement, shape: Shape, refuting: bool) -> None:
        self.statement, self.shape, self.refuting = statement, shape, refuting
        self.entries = [term for term in all_terms(statement) if term.op == "entry"]
        self.independent = {member.data for group in groups(statement) for member in group.args}
        self.sources = _sources(statement) if shape.tied else {}
        self.with_formula: set[str] = set()
        self.factors: list[Member] = []
        self._space(1)
        self._expand_fully()
        if shape.outcomes > 1:
            self.factors = list(
                dict.fromkeys(self._factor(m) for m in self.members if m[0] in self.independent)
            )
            self._space(shape.outcomes)
            self._expand_fully()

    def _factor(self, member: Member) -> Member:
        return self.sources.get(member[0], member[0]), member[1]

    def _space(self, count: int) -> None:
        if count ** len(self.factors) > MAX_OUTCOMES:
            raise TooLarge("too many outcomes")
        self.outcomes = list(product(range(count), repeat=max(1, len(self.factors))))
        # Independent in pairs only: the last state is the sum of the others.
        self.is_parity = self.shape.tied and len(self.factors) > max(
            len(g.args) for g in groups(self.statement)
        )
        self.is_parity &= not any(key for _, key in self.factors)
        if self.is_parity:
            self.outcomes = [outcome for outcome in self.outcomes if sum(outcome) % count == 0]

    def _expand_fully(self) -> None:
        while True:
            with suppress(_Learned):
                return self._expand()

    def _expand(self) -> None:
        statement, lengths = self.statement, dict(self.shape.lengths)
        self.unknowns: dict[tuple[object, ...], Term] = {}
        self.chances: list[Term] = []  # the unknowns that are probabilities
        self.members: dict[Member, None] = {}
        self.arity = {entry.data: self._arity(entry) for entry in self.entries}
        self.needs: list[Statement] = []
        self.model = Model((), dimension=self.shape.dimension)
        values = [
            (name, (num(lengths[name]),) if name in lengths else self._vector(name, name))
            for name in sorted(statement.variables)
        ]
        laws = [
            self._law(name if self.shape.alike else (name, key)) for name, key in self.factors or [("", ())]
        ]
        weights = [folded("mul", *[law[k] for law, k in zip(laws, outcome)]) for outcome in self.outcomes]
        if self.is_parity:
            weights = [num(1, len(self.outcomes))] * len(self.outcomes)
        super().__init__(Model(tuple(values), (), tuple(weights), self.shape.dimension))
        given = (*statement.given, *existence(statement)) if self.refuting else statement.given
        for _ in range(2 if self.shape.listed and self.with_formula else 1):  # the second sees all the rows
            self._done.clear()
            self.goals = [case for _, case in conclusions(statement, self)] if self.refuting else []
            stated = list(hypotheses(statement, given, self))
        self.needs = list(dict.fromkeys([*self.needs, *stated, *self._congruence()]))
        self.integers = {
            dict(values)[name][0].data for name in statement.integers & statement.variables - {*lengths}
        }
        floors = [term.args[0] for term in all_terms(statement) if term.op == "floor"]
        rounded = {term.data for term in floors if term.op == "entry"}  # as a declared integer is read
        self.integers |= {unknown.data for label, unknown in self.unknowns.items() if label[0] in rounded}

    def _arity(self, entry: Term) -> int:
        return sum(self.shape.dimension if arg.sort == VECTOR else arg.sort != OUTCOME for arg in entry.args)

    def _unknown(self, *label: object) -> Term:
        if label not in self.unknowns:
            if len(self.unknowns) >= MAX_UNKNOWNS:
                raise TooLarge("too many unknowns")
            self.unknowns[label] = var(f"?{len(self.unknowns):02}")
        return self.unknowns[label]

    def _vector(self, name: str, *label: object) -> Coordinates:
        return tuple([self._unknown(name, *label, k) for k in range(self.width(name))])

    def _law(self, label: object) -> Coordinates:
        chances = [self._unknown("", label, k) for k in range(max(max(self.outcomes)))]
        self.chances += [chance for chance in chances if chance not in self.chances]
        law = (*chances, 1 - add(*chances)) if chances else (ONE,)
        self.needs += [Statement((Relation(p, ">", ZERO),)) for p in law if chances]
        return law

    def entry(self, name: str, outcome: int | None, arguments: Coordinates) -> Coordinates:
        is_fixed = all(is_unknown(n) for argument in arguments for n in argument.variables)
        if name in self.independent | self.with_formula and any(a.op != "num" for a in arguments):
            is_fixed = False  # only numbers are listed, and a random index picks one of them
        is_closed_form = self.shape.alike and not self.shape.listed and bool(arguments)
        if name not in self.with_formula and (is_closed_form or not is_fixed):
            self.with_formula.add(name)
            raise _Learned
        if is_fixed and (self.shape.listed or name not in self.with_formula):
            self.members[name, arguments] = None
            return self._value((name, arguments), outcome)
        return self._table(name, outcome).at(arguments)

    def _quantified(self, binder: Term, scope: Scope) -> Iterator[Statement]:
        """A hypothesis on all indexes is also stated of each listed one, which guides the draws."""
        body, low, high, *guards = binder.args
        reads = [arg for part in subterms(body) if part.op == "entry" for arg in part.args]
        is_plain = not any(arg.args for arg in reads) and (low is INFINITY or low.op == "num")
        if self.shape.listed and binder.op == "all_integers" and high is INFINITY and is_plain:
            listed = {key[0].data for _, key in self.members if len(key) == 1 and key[0].op == "num"}
            for index in sorted(k for k in listed if k.q == 1 and (low is INFINITY or k >= low.data)):
                yield from self._cases(body, self._guarded(scope.with_value(binder.data, num(index)), guards))
        yield from super()._quantified(binder, scope)

    def _value(self, member: Member, outcome: int | None) -> Coordinates:
        name, key = member
        if outcome is None:
            return self._vector(name, key)
        if name not in self.independent:
            return self._vector(name, key, outcome)
        factor = self._factor(member)
        state = self.outcomes[outcome][self.factors.index(factor)] if factor in self.factors else 0
        return self._vector(name, () if self.shape.alike else key, state)

    def _table(self, name: str, outcome: int | None) -> Table:
        count, width = self.arity[name], self.width(name)
        parameters = ("x",) if count == 1 else tuple([f"x{k + 1}" for k in range(count)])
        rows = tuple([(key, self._value((n, key), outcome)) for n, key in self.members if n == name])
        if not count:
            return Table((), (), rows[0][1] if rows else (ZERO,) * width)
        if name not in self.with_formula:
            return Table(parameters, rows, (ZERO,) * width)
        source = None if name in self.independent else outcome
        scalars = [e.data for e in self.entries if e.data in self.with_formula and e.sort != VECTOR]
        is_gradient = sort_of_name(name) == VECTOR or name != min(scalars, default=name)

        def coordinate(k: int) -> Term:
            def coefficient(label: str) -> Term:
                return (
                    self._unknown(label, source) if label[0] == "*" else self._unknown(name, label, source, k)
                )

            build = FORMULAS[self.shape.formula].build
            return build(coefficient, [*map(var, parameters)], k if is_gradient else None)

        return Table(parameters, rows, tuple(map(coordinate, range(width))))

    def _outcomes_of(self, name: str) -> list[int | None]:
        is_random = name in self.independent or any(
            entry.data == name and entry.args[0].sort == OUTCOME for entry in self.entries
        )
        return list(range(len(self.outcomes))) if is_random else [None]

    def _congruence(self) -> list[Statement]:
        """A function has one value where two of its listed arguments happen to be equal."""
        needs = []
        moving = any(part.op != "num" for _, key in self.members for part in key)
        for (name, a), (other, b) in combinations(self.members, 2) if moving else ():
            if name == other and not any(x.op == y.op == "num" and x is not y for x, y in zip(a, b)):
                same = tuple([Relation(x, "=", y) for x, y in zip(a, b)])
                for outcome in self._outcomes_of(name):
                    pairs = zip(self._value((name, a), outcome), self._value((name, b), outcome))
                    needs += [Statement((Relation(x, "=", y),), same) for x, y in pairs]
        return needs

    def filled(self, fill: Callable[[Term], Term]) -> Model:
        """The model, once `fill` puts numbers for the unknowns."""

        def each(terms: Coordinates) -> Coordinates:
            return tuple(map(fill, terms))

        def table(name: str, outcome: int | None) -> Table:
            parameters, rows, formula = self._table(name, outcome)
            listed = {each(key): each(value) for key, value in reversed(rows)}
            return Table(parameters, tuple(reversed(listed.items())), each(formula))

        self.arity |= {name: 0 for name in self.independent if name not in self.arity}
        functions = [(n, tuple([table(n, k) for k in self._outcomes_of(n)])) for n in sorted(self.arity)]
        values = [(name, each(value)) for name, value in self.model.values]
        return Model(tuple(values), tuple(functions), each(self.model.probabilities), self.model.dimension)
