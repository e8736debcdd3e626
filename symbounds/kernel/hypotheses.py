"""What a statement asks beyond its conclusions, and what it may take for granted beyond its hypotheses."""

from collections.abc import Iterator

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.ranges import ends, is_finite, with_body
from symbounds.kernel.sorts import OUTCOME, sort_of_name
from symbounds.kernel.statements import Fact, Relation, Sequent, Statement, asserted, sides
from symbounds.kernel.terms import INFINITY, Term, call, fresh_name, renamed, subterms, var


def obligations(statement: Statement) -> list[Sequent]:
    """All that a proof must show: each goal, and then that each side of a hypothesis with `or` is defined.

    Otherwise `x <= 0 or ln(x) < 1` would silently lose x <= 0.
    """
    sequents = statement.sequents()
    # By its fact, so that it does not matter which way round a hypothesis is written.
    waiting = [link for link in statement.given if link.facts()[0].strict and _has_or(link.facts()[0].term)]
    for count, hypothesis in enumerate(waiting):
        others = [fact for link in statement.given if link not in waiting[count:] for fact in link.facts()]
        goal = Fact(_defined(hypothesis.facts()[0].term), True)
        sequents.append(Sequent(tuple(others), statement.integers, goal))
    return sequents


def _is_quantifier(term: Term) -> bool:
    return term.op in BINDERS and BINDERS[term.op].kind == "quantifier"


def _has_or(condition: Term) -> bool:
    if _is_quantifier(condition):
        return _has_or(condition.args[0])
    return condition.op == "or" or condition.op == "and" and any(map(_has_or, condition.args))


def _defined(condition: Term) -> Term:
    if _is_quantifier(condition):
        return with_body(condition, _defined(condition.args[0]))
    return call("=", condition, condition)


def existence(statement: Statement) -> list[Relation]:
    """The hypotheses that papers leave unsaid: that the conclusion's means, and its series, integrals and
    suprema of unknown functions, are finite. Inner ones come first."""
    found = [condition for side in sides(statement.conclusions) for condition in _existence(side)]
    return [asserted(condition)[0] for condition in dict.fromkeys(found)]


def _existence(term: Term) -> Iterator[Term]:
    for binder in subterms(term, bodies=False):
        if binder.op not in BINDERS:
            continue
        apart = renamed(binder, fresh_name(binder.data, binder.variables))
        for inner in _existence(apart.args[0]):
            yield _throughout(apart, inner) if apart.data in inner.variables else inner
        is_infinite = BINDERS[binder.op].kind in ("linear", "supremum") and not is_finite(binder)
        has_unknown = any(part.op == "entry" for part in subterms(binder.args[0]))
        if is_infinite and (has_unknown or sort_of_name(binder.data) == OUTCOME):
            yield Term("exists", (binder, INFINITY, INFINITY), fresh_name("i", binder.variables))


def _throughout(binder: Term, condition: Term) -> Term:
    """The range stands in the guards, so that its ends are not assumed to be defined."""
    x, (low, high) = var(binder.data), ends(binder)
    below, above = ["<" if binder.op == "integral" or end.op == "open" else "<=" for end in binder.args[1:3]]
    guards = [] if low is None else [call(below, low, x)]
    guards += [] if high is None else [call(above, x, high)]
    op = "all_integers" if BINDERS[binder.op].integer else "all"
    return Term(op, (condition, INFINITY, INFINITY, *guards, *binder.args[3:]), binder.data)
