"""Solving a goal for a binder that stands inside a monotone function."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.binder_rules import kind_of
from symbounds.kernel.rules import Proof
from symbounds.kernel.sorts import REAL
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, call, num, subterms
from symbounds.search.binders.closing import by_numbers
from symbounds.search.binders.expansion import linear_binders
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.forms import negated


def every_binder(state: BinderProof) -> Iterator[Move]:
    """As for ln(E[X]) <= ln(E[Y]), where no binder is left inside a function."""
    for fact in _solutions(state):
        if _is_bare(state, fact):
            yield Move(0, partial(_through, fact))
            return


def one_binder(state: BinderProof) -> Iterator[Move]:
    for fact in _solutions(state):
        if not _is_bare(state, fact):
            yield Move(1, partial(_through, fact))


def _is_bare(state: BinderProof, fact: Fact) -> bool:
    return not _movable(state.form(fact.term).term)


def _movable(term: Term) -> list[Term]:
    """Beside a sum or a mean, a supremum is only a part of the bound on it."""
    return [b for b in _wrapped(term) if kind_of(b) != "supremum" or not linear_binders(term)]


def _solutions(state: BinderProof) -> Iterator[Fact]:
    for binder in _movable(state.goal.term):
        if solved := _solved(state, state.goal.term, binder, num(0), 1):
            yield Fact(solved, state.goal.strict)


def _wrapped(term: Term) -> list[Term]:
    """The binders that stand inside a function."""
    outer = [part for part in subterms(term, bodies=False) if part.op not in ("add", "mul", "neg")]
    inner = subterms(*[arg for part in outer if not kind_of(part) for arg in part.args], bodies=False)
    return [b for b in inner if kind_of(b) in ("linear", "product", "supremum") and b.sort == REAL]


def _solved(state: BinderProof, term: Term, binder: Term, value: Term, side: int) -> Term | None:
    """A term that is likely >= 0 just where side*(term - value) is, and is linear in the binder."""
    if binder not in _wrapped(term):
        return term - value if side > 0 else value - term
    holders = [arg for arg in term.args if binder in subterms(arg, bodies=False)]
    if len(holders) != 1:
        return None
    inner, others = holders[0], tuple([arg for arg in term.args if arg is not holders[0]])
    match term.op:
        case "add":
            value = Term("add", (value, *map(negated, others)))
        case "neg":
            value, side = negated(value), -side
        case "mul":
            scale = others[0] if len(others) == 1 else Term("mul", others)
            value, side = value / scale, side * (state.context.enclose(scale).sign(strict=False) or 1)
        case "inv":
            value, side = 1 / value, -side
        case "sqrt":
            value = value**2
        case "ln" | "exp":
            value = call("exp" if term.op == "ln" else "ln", value)
        case "pow" if inner is term.args[0] and term.args[1] is not num(2):
            value = value ** state.form(1 / term.args[1]).term
            side *= state.context.enclose(term.args[1]).sign(strict=False) or 1
        case _:
            return None
    return _solved(state, inner, binder, value, side)


def _through(fact: Fact, state: BinderProof) -> Proof:
    state = state.defining(fact.term)
    fact = Fact(state.form(fact.term).term, fact.strict)
    proof = state.towards(fact).prove()
    return by_numbers(state.have(fact, proof))
