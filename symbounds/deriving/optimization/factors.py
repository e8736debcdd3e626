"""How far a choice can be from the optimum: a number K with K*formula >= value all over the range."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from flint import arb, fmpq

from symbounds.deriving.obligations import as_printed
from symbounds.deriving.optimization.arguments import (
    Filler,
    Tactic,
    any_of,
    as_sum,
    by_cases,
    by_factoring,
    by_lemma,
    start,
)
from symbounds.deriving.optimization.choices import Choice
from symbounds.deriving.optimization.exact import exact
from symbounds.deriving.optimization.guesses import parts_of
from symbounds.deriving.optimization.landscape import Landscape
from symbounds.deriving.optimization.limits import infimum
from symbounds.deriving.optimization.objective import LEAST, Objective, placeholders, within_factor
from symbounds.deriving.optimization.roots import roots
from symbounds.deriving.optimization.scaling import by_scaling
from symbounds.deriving.optimization.termwise import on_half_line
from symbounds.deriving.tidying import Tidier
from symbounds.kernel.limits import OutOfTime, seconds_left, time_limit
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ZERO, Term, add, call, num
from symbounds.search.forms import signed
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.prove.prover import DEAD_ENDS

_FACTORS = (fmpq(5, 4), fmpq(3, 2), *map(fmpq, (2, 3, 4, 6, 10)))
_MAX_ATTEMPTS = 4
_MAX_STEPS = 3  # up those factors; a floor that needs more is most likely of the wrong order
_SHARE_OF_TIME = 0.5  # of what is left; the choice stands without a factor
_in_any_way = any_of(by_factoring, by_scaling, by_cases)


class Floor(NamedTuple):
    """A formula in the parameters that the objective is never below."""

    term: Term
    tactic: Tactic  # proves formula - term >= 0


def with_factor(objective: Objective, choice: Choice) -> Choice:
    """The choice with the least factor that is proved, if any is."""
    if choice.factor is not None or not objective.seems_to_be_positive(choice.value):
        return choice
    with suppress(OutOfTime), time_limit(_SHARE_OF_TIME * seconds_left()):
        for _, (factor, tactic) in zip(range(_MAX_ATTEMPTS), _attempts(objective, choice)):
            relation = within_factor(objective.formula, choice.value, factor, objective.sense)
            with suppress(*DEAD_ENDS):
                (goal,) = relation.facts()
                proofs = choice.proofs | {goal: tactic(choice.known(start(objective.problem).towards(goal)))}
                return replace(
                    choice, factor=factor, conclusions=(*choice.conclusions, relation), proofs=proofs
                )
    return choice


def _attempts(objective: Objective, choice: Choice) -> Iterator[tuple[Term, Tactic]]:
    worst = Landscape(objective).regret(choice.value).worst
    factors = [as_printed(num(k)) for k in _FACTORS if arb(k).log() > worst]
    if objective.sense == LEAST and factors:
        parts = parts_of(objective)
        for floors in _floors(objective, parts):
            groups = [[floor] for floor in floors] + [floors] * (len(floors) > 1)
            ranked = [(k, group) for group in groups for k in _least(objective, choice, group, factors)]
            for k, group in sorted(ranked, key=lambda row: row[0])[:2]:
                yield factors[k], partial(_by_floors, objective, group)
        yield from _splits(objective, choice, parts, factors)
    for factor in factors[1:2] or factors:
        yield factor, _in_any_way


def _least(objective: Objective, choice: Choice, floors: list[Floor], factors: list[Term]) -> list[int]:
    """The place of the least factor that seems to do, if there is one."""
    mean = add(*[floor.term for floor in floors]) / len(floors)
    factors = factors[: _MAX_STEPS + len(floors)]
    return [k for k, factor in enumerate(factors) if objective.seems(factor * mean - choice.value)][:1]


def _floors(objective: Objective, parts: list[Term]) -> Iterator[list[Floor]]:
    """The optimum of each pair of parts; that over the reals; and the sum of the parts' own least values."""
    is_sum = all(map(objective.seems, parts))
    wide = on_half_line(objective) if objective.seems_to_be_positive(objective.x) else objective.relaxed
    rising, falling = [
        [part for part in parts if is_sum and wide.direction(part) == side] for side in (1, -1)
    ]
    pairs = [up + down for up in rising for down in falling if len(parts) > 2 or objective.is_integer]
    pairs += [part for part in rising + falling if objective.seems(part)]
    yield [
        floor
        for pair in pairs
        for floor in _floor(objective, (wide if pair.op == "add" else objective.relaxed).of(pair))
    ]
    if objective.is_integer:
        yield list(_floor(objective, objective.relaxed))
    if not is_sum:
        return
    alone = {
        part: floor
        for part in parts
        for floor in _floor(objective.of(part), objective.relaxed.of(part), True)
    }
    if any(floor.term is not ZERO for floor in alone.values()):
        yield [Floor(add(*[floor.term for floor in alone.values()]), partial(_by_sum, parts, alone))]


def _floor(objective: Objective, easier: Objective, or_limit: bool = False) -> Iterator[Floor]:
    """The optimum of a smaller formula over a larger range."""
    if easier.name not in easier.formula.variables:
        yield Floor(easier.formula, PartialProof.prove)
    elif found := exact(easier, by_factoring) or or_limit and infimum(easier):
        (goal,) = found.conclusions[-1].facts()
        lemma = Sequent(found.problem.facts, found.problem.integers, goal)
        half = dict.fromkeys(
            found.problem.variables - easier.problem.variables, num(1, 2)
        )  # the path's variable

        def tactic(state: PartialProof) -> Proof:
            rest = Fact(objective.formula - easier.formula)
            return as_sum(state.use(lemma, found.proofs[goal], half).have(rest), [goal.term, rest.term])

        yield Floor(found.value, tactic)


def _by_sum(parts: list[Term], floors: dict[Term, Floor], state: PartialProof) -> Proof:
    gaps = [Fact(part - floors[part].term if part in floors else part) for part in parts]
    for part, gap in zip(parts, gaps):
        state = state.have(gap, floors[part].tactic(state.towards(gap)) if part in floors else None)
    return as_sum(state, [gap.term for gap in gaps])


def _by_floors(objective: Objective, floors: list[Floor], state: PartialProof) -> Proof:
    gaps = [Fact(objective.formula - floor.term) for floor in floors]
    share = num(1, len(floors))
    rest = Fact(add(*[floor.term for floor in floors]) * share + state.goal.term.args[1])
    rest_proof = _in_any_way(state.towards(rest))
    for gap, floor in zip(gaps, floors):
        state = state.have(gap, floor.tactic(state.towards(gap)))
    return as_sum(state.have(rest, rest_proof), [rest.term, *[share * gap.term for gap in gaps]])


def _splits(
    objective: Objective, choice: Choice, parts: list[Term], factors: list[Term]
) -> Iterator[tuple[Term, Tactic]]:
    """Above some cut the rising parts alone are large enough, and below it the falling parts are."""
    fixed = [part for part in parts if objective.name not in part.variables]
    sides = {side: add(*fixed, *[p for p in parts if objective.direction(p) == side]) for side in (1, -1)}
    point, tidier = choice.point[objective.name], Tidier(objective.problem)
    for factor in factors if all(map(objective.seems, parts)) else ():
        level = choice.value / factor
        crossings = roots(sides[1] - level, objective.name, objective.problem, by_sympy=False)
        for cut in map(tidier.arranged, (point, 2 * point, point / 2, call("sqrt", point), *crossings)):
            gaps = [objective.at(cut, side) - level for side in sides.values()]
            if objective.seems_feasible(cut) and all(map(objective.seems_to_hold, map(Fact, gaps))):
                yield factor, partial(_by_split, objective, sides, cut, level)
                break


def _by_split(
    objective: Objective, sides: dict[int, Term], cut: Term, level: Term, state: PartialProof
) -> Proof:
    (z,), x = placeholders(objective, 1), objective.x

    def on(side: int, inner: PartialProof) -> Proof:
        part = sides[side]
        enough, rest = Fact(objective.at(cut, part) - level), Fact(objective.formula - part)
        inner = inner.have(enough, _in_any_way(state.towards(enough))).have(rest, state.towards(rest).prove())
        at_z = [fact.at({objective.name: z}) for fact in objective.limits]
        premises = (*objective.problem.facts, *at_z, Fact(signed(x - z, side)))
        lemma = Sequent(premises, objective.problem.integers, Fact(part - objective.at(z, part)))
        inner = by_lemma(inner, lemma, Filler().start(lemma).prove(), {z.data: cut}, _in_any_way)
        return as_sum(inner, [enough.term, rest.term, lemma.goal.at({z.data: cut}).term])

    return state.split(x - cut, partial(on, 1), partial(on, -1))
