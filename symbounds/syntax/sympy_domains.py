"""Where SymPy gives a value and the formula language gives none, or another.

SymPy's sum from a to b < a - 1 is minus the sum from b + 1 to a - 1, and ours is 0. Its factorials and
binomials go on through the gamma function, and ours stop at the integers. Its integrals change sign with
their direction. Its series and integrals may converge conditionally, and ours converge absolutely.
"""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from symbounds.errors import InputError
from symbounds.kernel.binders import BINDERS, ITERATED
from symbounds.kernel.context import Context
from symbounds.kernel.functions.table import FUNCTIONS
from symbounds.kernel.ranges import ends, with_ends
from symbounds.kernel.statements import Fact, Relation, Statement
from symbounds.kernel.terms import INFINITY, Term, call, subterms
from symbounds.syntax.notation import NOTATION
from symbounds.syntax.numerals import signed
from symbounds.syntax.printer import show

_RANGED = (*ITERATED, "series", "integral")
_WIDER_IN_SYMPY = (*[name for name, written in NOTATION.items() if written.wider_in_sympy], *_RANGED)


def oriented(forward: Term) -> Term:
    """SymPy's sum, product or integral over these limits, whichever way they run."""
    body, first, last = forward.args
    if forward.op == "integral":
        top = call("max", first, last)
        return with_ends(forward, first, top) - with_ends(forward, last, top)
    backward = Term(forward.op, (body, _moved(last, 1), _moved(first, -1)), forward.data)
    return forward - backward if forward.op == "sum" else forward * call("inv", backward)


def _moved(limit: Term, step: int) -> Term:
    return signed(limit.data + step) if limit.op == "num" else limit + signed(step)


def without_empty_ranges(term: Term, context: Context) -> Term:
    """The term with `oriented` undone wherever the context shows that the limits run forward."""
    if not _has(term, _RANGED):
        return term
    head = term.args[0]
    if head.op == "integral" and head.args[2].op == "max":
        head = with_ends(head, *head.args[2].args)
    if head.op in (*ITERATED, "integral") and INFINITY not in head.args and term is oriented(head):
        _, first, last = head.args
        if (
            context.has_sign(Fact(last - first))
            or head.op in ITERATED
            and context.has_sign(Fact(last - first + 1))
        ):
            return without_empty_ranges(head, context)
        if head.op == "integral" and context.has_sign(Fact(first - last)):
            return -without_empty_ranges(with_ends(head, last, first), context)
        return term
    args = [without_empty_ranges(arg, context) for arg in term.args[term.op in BINDERS :]]
    if term.op in BINDERS:
        # An index that hides a variable would inherit what the context says of that variable.
        is_hiding = term.data in context.variables | term.variables or term.op not in _RANGED
        args.insert(
            0, without_empty_ranges(term.args[0], Context() if is_hiding else context.inside(term)[0])
        )
    return Term(term.op, tuple(args), term.data)


def common_context(given: Iterable[Relation], integers: Iterable[str]) -> Context:
    """The hypotheses that mean the same in SymPy wherever they are read."""
    facts = [fact for relation in given for fact in relation.facts()]
    return Context(integers, [fact for fact in facts if not _has(fact.term, _WIDER_IN_SYMPY)])


def as_sympy_means(statement: Statement) -> Statement:
    """The statement without needless backward ranges; refused if SymPy would mean another by it."""
    context = common_context(statement.given, statement.integers)

    def side(term: Term, is_assumed: bool) -> Term:
        term = without_empty_ranges(term, context)
        _require_common_domain(term, context, is_assumed)
        return term

    conclusions, given = [
        tuple([Relation(side(left, is_assumed), op, side(right, is_assumed)) for left, op, right in links])
        for links, is_assumed in ((statement.conclusions, False), (statement.given, True))
    ]
    return replace(statement, conclusions=conclusions, given=given)


def _has(term: Term, ops: Container[str]) -> bool:
    return any(part.op in ops for part in subterms(term, bodies=False))


def _require_common_domain(term: Term, context: Context, is_assumed: bool) -> None:
    for part in subterms(term, bodies=False):
        if part.op not in _WIDER_IN_SYMPY:
            continue
        if needs := list(_needs(part, context, is_assumed)):
            raise InputError(
                f"SymPy's {part.op} means the same as ours only if {' and '.join(needs)}. "
                "State that as a hypothesis, or write the claim as text."
            )
        if part.op in _RANGED:
            inner, body = context.inside(part)
            _require_common_domain(body, inner, is_assumed)


def _needs(term: Term, context: Context, is_assumed: bool) -> Iterator[str]:
    """What the context would have to show, for SymPy to mean the same by this node."""
    if term.op not in _RANGED:
        counts = term.args if FUNCTIONS[term.op].integer_arguments else ()
    else:
        counts = () if term.op == "integral" else tuple([end for end in ends(term) if end is not None])
    yield from (f"{show(count)} is an integer" for count in counts if not context.is_integer(count))
    if term.op in ("series", "integral"):
        inner, body = context.inside(term)
        if term.op == "integral" and not inner.defines(body):  # SymPy's passes over single points
            yield f"{show(term.args[0])} is defined throughout the range"
        # A proof shows that a conclusion converges absolutely, but a hypothesis would assume it.
        if is_assumed and not (inner.has_sign(Fact(body)) or inner.has_sign(Fact(-body))):
            yield f"{show(term.args[0])} keeps one sign"
    elif term.op not in (
        "factorial",
        *ITERATED,
    ):  # SymPy's factorial of a negative integer has no value either
        unmet = [fact for fact in FUNCTIONS[term.op].domain(*term.args) if not context.has_sign(fact)]
        yield from (f"{show(fact.term)} {'>' if fact.strict else '>='} 0" for fact in unmet)
