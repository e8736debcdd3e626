"""Solving a goal for a sum, product or supremum that stands inside another function."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.binder_rules import kind_of
from symbounds.kernel.rules import Proof
from symbounds.kernel.sorts import REAL
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, call, num, subterms
from symbounds.search.binders.closing import by_numbers
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.forms import negated


def one_binder(state: BinderProof) -> Iterator[Move]:
    goal = state.goal.term
    for binder in subterms(goal, bodies=False):
        if (binder.op in ("sum", "prod") or kind_of(binder) == "supremum") and binder.sort == REAL:
            solved = _solved(state, goal, binder, num(0), 1)
            if solved and _is_wrapped(goal, binder):
                yield Move(1, partial(_through, Fact(solved, state.goal.strict)))


def _is_wrapped(term: Term, binder: Term) -> bool:
    functions = [
        p for p in subterms(term, bodies=False) if p.op not in ("add", "mul", "neg") and p is not binder
    ]
    return binder in subterms(*functions, bodies=False)


def _solved(state: BinderProof, term: Term, binder: Term, value: Term, side: int) -> Term | None:
    """A term that is likely >= 0 just where side*(term - value) is, and is linear in the binder."""
    if term is binder:
        return binder - value if side > 0 else value - binder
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
