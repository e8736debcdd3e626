"""Cases: on the conditions of indicators and of `or`, on an empty range, and at a kink."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.kernel.binders import BINDERS, ITERATED
from symbounds.kernel.functions.table import FUNCTIONS
from symbounds.kernel.rules import Proof
from symbounds.kernel.signatures import COMPARISONS
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, num, subterms
from symbounds.search.binders.closing import atoms, informative
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.forms import negated, replace
from symbounds.search.prove.prover import DEAD_ENDS


def undecided(state: BinderProof, *others: Term) -> Term | None:
    """A term whose sign would settle a condition in the goal, or else in the other terms."""
    for part in subterms(state.goal.term, *others, bodies=False):
        meaning = FUNCTIONS[part.op].meaning if part.op in COMPARISONS else None
        for step in subterms(meaning(*part.args), bodies=False) if meaning else [part]:
            if step.op == "step" and state.context.enclose(step).lo != state.context.enclose(step).hi:
                return step.args[0]
    return None


def on_a_condition(state: BinderProof) -> Iterator[Move]:
    if term := undecided(state, *[fact.term for fact in informative(state)]):
        is_safe = not any(part.op in BINDERS for part in subterms(state.goal.term, bodies=False))
        yield Move(0, partial(_on_the_sign, term), is_safe)


def _on_the_sign(term: Term, state: BinderProof) -> Proof:
    """Where the goal is plainly false in one case, the other case is what has to be shown."""
    for fact in (Fact(term), Fact(term).opposite()) if undecided(state) else ():
        if state.context.assume(fact).has_sign(state.goal.opposite()):
            return _in_a_case(state.within(0).have(fact.opposite()).within(state.budget))
    return state.split(term, _in_a_case, _in_a_case)


def _in_a_case(state: BinderProof) -> Proof:
    """The search resumes only when each of the goal's conditions is a number."""
    with suppress(*DEAD_ENDS):
        return state.close()
    if term := undecided(state):
        return _on_the_sign(term, state)
    conditions = [
        part for part in subterms(state.goal.term, bodies=False) if part.op in (*COMPARISONS, "step")
    ]
    values = {part: num(state.context.enclose(part).lo) for part in conditions}
    with suppress(*DEAD_ENDS):
        state = state.ring(replace(state.goal.term, values))
    return state.prove()


def on_a_size(state: BinderProof) -> Iterator[Move]:
    """Cases on conditions leave facts about |x| that contradict each other, which shows once x has a sign."""
    facts = [fact.term for fact in informative(state)]
    for part in subterms(*facts) if not atoms(state.goal.term, *facts) else ():
        if part.op == "abs" and not state.context.enclose(part.args[0]).sign(strict=False):
            yield Move(0, partial(BinderProof.cases, term=part.args[0]))
            return


def on_a_backward_range(state: BinderProof) -> Iterator[Move]:
    """A sum that runs backward is empty, and then its ends do not give its length."""
    for part in subterms(state.goal.term, bodies=False):
        if part.op in ITERATED:
            length = part.args[2] - part.args[1] + 1
            known = state.context.enclose(length)
            if known.lo < 0 <= known.hi:
                yield Move(0, partial(_forward, length), is_safe=True)
                return


def _forward(length: Term, state: BinderProof) -> Proof:
    with suppress(*DEAD_ENDS):
        state = state.evidently(Fact(length))
    return (
        state.prove() if state.context.shows(Fact(length)) else state.split(length, BinderProof.prove, _anew)
    )


def _anew(state: BinderProof) -> Proof:
    return state.ring(state.form(state.goal.term).term).prove()


def at_a_kink(state: BinderProof) -> Iterator[Move]:
    """Open an absolute value, maximum or minimum that has a binder in it."""
    for part in subterms(state.goal.term, bodies=False):
        if part.op in ("abs", "max", "min") and any(p.op in BINDERS for p in subterms(part, bodies=False)):
            yield Move(0, partial(_opened, part))
            return


def _opened(kink: Term, state: BinderProof) -> Proof:
    a, b = (kink.args[0], negated(kink.args[0])) if kink.op == "abs" else kink.args

    def taking(value: Term, branch: BinderProof) -> Proof:
        return branch.ring(replace(branch.goal.term, {kink: value})).prove()

    gap = a if kink.op == "abs" else a - b if kink.op == "max" else b - a
    return state.split(gap, partial(taking, a), partial(taking, b))
