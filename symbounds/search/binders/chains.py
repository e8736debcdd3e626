"""A goal that is the sum of one or two facts, as most bounds on an index are."""

from itertools import chain, combinations

from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, add, subterms
from symbounds.search.binders.proof import BinderProof

_MAX_LINKS = 8


def _is_affine(term: Term) -> bool:
    return all(part.op in ("add", "neg", "var", "num") for part in subterms(term))


def by_a_chain(state: BinderProof) -> Proof | None:
    goal = state.goal
    if not _is_affine(goal.term):
        return None
    links = [f.term for f in dict.fromkeys(state.facts) if len(f.term.variables) > 1 and _is_affine(f.term)]
    links = [link for link in links if link.variables & goal.term.variables][-_MAX_LINKS:]
    for used in chain(combinations(links, 1), combinations(links, 2)):
        rest = goal.term - add(*used)
        if state.context.has_sign(Fact(rest, goal.strict)):
            return state.adding_up(rest, *used)
    return None
