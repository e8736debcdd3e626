"""Terms and facts of a proof, as they stand in a sentence."""

from math import prod

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.limits import Undecided
from symbounds.kernel.signatures import CONDITIONS
from symbounds.kernel.sorts import OUTCOME, REAL, sort_of_name
from symbounds.kernel.statements import Fact, Relation, Statement, asserted
from symbounds.kernel.terms import ONE, ZERO, Term, add, call, num, subterms
from symbounds.search.forms import Form
from symbounds.syntax import show, tidy
from symbounds.syntax.printer import is_least, without_minus

_MAX_WIDTH = 140  # of one formula

Line = tuple[int, str]  # its depth of indentation, and its text


class Unprintable(Exception):
    """A term has two outcomes at once. Outcomes are never printed, so it would read as another term."""


def text(item: Term | Relation) -> str:
    if isinstance(item, Term):
        return _cut_short(show(_printable(item)))
    return condition(call(item.op, item.left, item.right))


def condition(term: Term) -> str:
    return _cut_short(show(Statement(asserted(_printable(term)))))


def _printable(term: Term) -> Term:
    for part in subterms(term):
        outcomes = {name for name in part.variables if sort_of_name(name) == OUTCOME}
        binds_one = part.op in BINDERS and sort_of_name(part.data) == OUTCOME
        if len(outcomes) > (0 if binds_one else 1):
            raise Unprintable
    return neat(term)


def _cut_short(written: str) -> str:
    return written if len(written) <= _MAX_WIDTH else written[:_MAX_WIDTH].rsplit(" ", 2)[0] + " ..."


def neat(term: Term) -> Term:
    """The term tidied, with powers of 1/2 as square roots, steps as indicators, and no 1 + 1 or 0*x."""
    done: dict[Term, Term] = {}
    for part in subterms(term):
        args = tuple([done[arg] for arg in part.args])
        if part.op == "pow" and args[1] is num(1, 2):
            done[part] = call("sqrt", args[0])
        elif part.op in ("add", "mul") and all(arg.op == "num" and arg.data.q == 1 for arg in args):
            done[part] = num((sum if part.op == "add" else prod)([arg.data for arg in args]))
        elif part.op == "exp" and args[0] is ZERO:
            done[part] = ONE
        elif part.op == "mul" and part.sort == REAL and ZERO in args:
            done[part] = ZERO
        else:
            done[part] = call(">=", args[0], ZERO) if part.op == "step" else Term(part.op, args, part.data)
    return tidy(done[term])


def simplest(term: Term, context: Context) -> Term:
    """The term or its normal form, whichever is shorter."""
    try:
        return min(term, Form(term, context).term, key=lambda form: form.size)
    except Undecided:
        return term


def sign(fact: Fact) -> str:
    return "> 0" if fact.strict else ">= 0"


def relation(fact: Fact) -> str:
    """The fact with its negative parts moved across."""
    if fact.strict and fact.term.op in CONDITIONS:
        return condition(fact.term)
    large, small = [add(*side) for side in _sides(neat(fact.term))]
    if small.variables and not large.variables:
        return text(Relation(small, "<" if fact.strict else "<=", large))
    return text(Relation(large, ">" if fact.strict else ">=", small))


def _sides(term: Term) -> tuple[list[Term], list[Term]]:
    """The summands that are added, and those that are taken away."""
    if term.op == "add":
        both = list(map(_sides, term.args))
        return [part for side, _ in both for part in side], [part for _, side in both for part in side]
    if positive := -term if is_least(-term) else without_minus(term):
        return ([], [positive]) if is_least(positive) else _sides(positive)[::-1]
    return [term], []
