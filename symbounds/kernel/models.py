"""Whether a model meets the hypotheses of a statement, and whether it breaks the conclusion."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from math import prod
from typing import NamedTuple, TypeVar

from flint import fmpq

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.checker import check
from symbounds.kernel.context import Context
from symbounds.kernel.expansion import Coordinates, Expansion, Model, Table
from symbounds.kernel.hypotheses import existence
from symbounds.kernel.limits import Undecided
from symbounds.kernel.points import Undefined, exact_value, holds, sign
from symbounds.kernel.rules import Proof, Rejected, require
from symbounds.kernel.sorts import OUTCOME, REAL, sort_of_name, unmarked
from symbounds.kernel.statements import Relation, Statement, as_condition
from symbounds.kernel.terms import Term, substitute, subterms

MAX_DIMENSION = 64
T = TypeVar("T")
Proved = Mapping[Statement, Sequence[Proof]]


class Failure(NamedTuple):
    """The conclusion that fails, and why if it is undefined. In a model, `instance` is it in numbers."""

    relation: Relation
    undefined: Undefined | None
    instance: Relation | None = None


def check_example(statement: Statement, model: Model) -> None:
    """Raise Rejected unless each hypothesis and each law holds in the model."""
    _check_hypotheses(statement, statement.given, _expansion(statement, model))


def check_counterexample(statement: Statement, model: Model) -> Failure:
    """What fails in a model that meets the hypotheses, those left unsaid too. Raises Rejected otherwise."""
    expansion = _expansion(statement, model)
    _check_hypotheses(statement, (*statement.given, *existence(statement)), expansion)
    for relation, case in conclusions(statement, expansion):
        with suppress(Undecided):
            instance = at_point(case, dict(model.point))
            try:
                if instance and not _is_true(instance, dict(model.proofs)):
                    return Failure(relation, None, instance)
            except Undefined as error:
                return Failure(relation, error, instance)
    raise Rejected("the conclusion is not shown to fail in the model")


def groups(statement: Statement) -> list[Term]:
    return [condition for link in statement.given if (condition := as_condition(link)).op == "independent"]


def hypotheses(statement: Statement, given: Sequence[Relation], expansion: Expansion) -> Iterator[Statement]:
    yield from expansion.cases(statement, [link for link in given if as_condition(link).op != "independent"])
    for law in statement.laws:
        require(not law.laws, "a law has laws of its own")
        yield from expansion.cases(law, law.conclusions, own=True)


def conclusions(statement: Statement, expansion: Expansion) -> Iterator[tuple[Relation, Statement]]:
    for link in statement.conclusions:
        # The cases of "exists" imply it, but do not follow from it.
        if not any(part.op in ("exists", "independent") for part in subterms(link.left, link.right)):
            yield from [(link, case) for case in expansion.cases(statement, [link])]


def at_point(case: Statement, point: Mapping[str, Term]) -> Relation | None:
    """What the case says at the point, if that is in its range."""
    if not case.variables | case.integers <= point.keys():
        return None
    if not all(_is_integer(point[name]) for name in case.integers):
        return None
    with suppress(Undefined):
        if all(holds(guard, point) for guard in case.given):
            left, op, right = case.conclusions[0]
            return Relation(substitute(left, point), op, substitute(right, point))
    return None


def denials(relation: Relation) -> list[Statement]:
    """Statements that each say that the relation is false wherever both its sides are defined."""
    left, op, right = relation
    opposites = {"<": [">="], "<=": [">"], ">": ["<="], ">=": ["<"], "=": ["<", ">"], "!=": ["="]}[op]
    defined = tuple([Relation(side, "<=", side) for side in (left, right) if side.args])
    return [Statement((Relation(left, opposite, right),), defined) for opposite in opposites]


def evaluates_to_true(case: Statement) -> bool:
    """Raises Undecided unless evaluation settles the case."""
    for guard in case.given:
        try:
            if not guard.left.variables | guard.right.variables and not holds(guard):
                return True
        except Undefined:
            return True
    try:
        return holds(case.conclusions[0])
    except Undefined:
        return False


def _is_true(relation: Relation, proved: Proved) -> bool:
    return not any(_is_proved(denial, proved) for denial in denials(relation)) and holds(relation)


def _is_proved(case: Statement, proved: Proved) -> bool:
    if case not in proved:
        return False
    require(len(proved[case]) == len(case.sequents()), "the proofs of a model do not match its hypotheses")
    for sequent, proof in zip(case.sequents(), proved[case]):
        check(sequent, proof)
    return True


def _check_hypotheses(statement: Statement, given: Sequence[Relation], expansion: Expansion) -> None:
    for group in groups(statement):
        _check_independence([member.data for member in group.args], expansion)
    proved = dict(expansion.model.proofs)
    for case in dict.fromkeys(hypotheses(statement, given, expansion)):
        require(_is_proved(case, proved) or evaluates_to_true(case), "a hypothesis is false in the model")


def _check_independence(names: Sequence[str], expansion: Expansion) -> None:
    """The listed members' joint law is the product of their own. All other members are constants."""
    weights, columns = [p.data for p in expansion.model.probabilities], list[list[Coordinates]]()
    for name in names:
        tables = expansion.functions.get(name, ())
        require(len(tables) == len(weights), f"the model does not define {unmarked(name)}")
        keys = dict.fromkeys(key for table in tables for key, _ in table.rows)
        if tables[0].parameters:
            formulas = {(table.parameters, table.formula) for table in tables}
            require(len(formulas) == 1, "an independent family is random outside its listed members")
        columns += [[table.at(key) for table in tables] for key in (keys if tables[0].parameters else [()])]
    is_rational = all(part.op == "num" for column in columns for value in column for part in value)
    require(is_rational, "an independent variable has a value that is not rational")
    marginals = [law_of(column, weights) for column in columns]
    for row, weight in law_of(list(zip(*columns)), weights).items():
        # These products sum to 1 as well, so no combination of values is missing.
        product = prod([marginal[value] for marginal, value in zip(marginals, row)])
        require(weight == product, "the variables of a group are not independent in the model")


def law_of(values: Sequence[T], weights: Sequence[fmpq]) -> dict[T, fmpq]:
    law: dict[T, fmpq] = defaultdict(fmpq)
    for value, weight in zip(values, weights):
        law[value] += weight
    return law


def _expansion(statement: Statement, model: Model) -> Expansion:
    """Checks that the model is one: a probability space, numbers and total functions."""
    weights, expansion, values = model.probabilities, Expansion(model), dict(model.values)
    require(all(p.op == "num" and p.data > 0 for p in weights), "a probability is not a positive rational")
    require(sum([p.data for p in weights]) == 1, "the probabilities do not sum to 1")
    require(1 <= model.dimension <= MAX_DIMENSION, "the dimension is out of range")
    require(set(values) == statement.variables, "the model does not give each variable one value")
    for name, value in values.items():
        is_value = sort_of_name(name) != OUTCOME and _are_numbers(value, expansion.width(name))
        require(is_value, f"the value of {unmarked(name)} is not made of numbers")
        require(name not in statement.integers or _is_integer(value[0]), f"{name} is not an integer")
    require(all(_are_numbers([value], 1) for _, value in model.point), "a point is not made of numbers")
    for name, tables in model.functions:
        is_total = all(_is_total(table, expansion.width(name)) for table in tables)
        require(is_total, f"{unmarked(name)} is not shown to be defined everywhere")
    return expansion


def _is_total(table: Table, width: int) -> bool:
    parameters, rows, formula = table
    return (
        len(set(parameters)) == len(parameters)
        and all(_are_numbers(key, len(parameters)) and _are_numbers(value, width) for key, value in rows)
        and len(formula) == width
        and all(_is_elementary(part) and part.variables <= set(parameters) for part in formula)
        and all(map(Context().defines, formula))
    )


def _is_elementary(term: Term) -> bool:
    """Built from the table's functions of numbers, and so measurable."""
    return all(part.sort == REAL and part.op != "entry" and part.op not in BINDERS for part in subterms(term))


def _are_numbers(terms: Sequence[Term], count: int) -> bool:
    if len(terms) != count or any(term.variables or not _is_elementary(term) for term in terms):
        return False
    try:
        for term in terms:
            if term.args:
                sign(term)
    except Undefined:
        return False
    return True


def _is_integer(term: Term) -> bool:
    exact = exact_value(term)
    return exact is not None and exact.q == 1
