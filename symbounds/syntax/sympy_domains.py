"""Where SymPy gives a value and the formula language gives none, or another.

SymPy's sum from a to b < a - 1 is minus the sum from b + 1 to a - 1, and ours is 0. Its factorials and
binomials go on through the gamma function, and ours stop at the integers.
"""

from collections.abc import Container, Iterable
from dataclasses import replace

from symbounds.errors import InputError
from symbounds.kernel.binders import ITERATED
from symbounds.kernel.context import Context
from symbounds.kernel.functions.table import FUNCTIONS
from symbounds.kernel.statements import Fact, Relation, Statement
from symbounds.kernel.terms import Term, call, subterms
from symbounds.syntax.notation import NOTATION
from symbounds.syntax.numerals import signed
from symbounds.syntax.printer import show

_WIDER_IN_SYMPY = (*[name for name, written in NOTATION.items() if written.wider_in_sympy], *ITERATED)


def oriented(forward: Term) -> Term:
    """SymPy's sum or product over these limits, whichever way they run."""
    body, first, last = forward.args
    backward = Term(forward.op, (body, _moved(last, 1), _moved(first, -1)), forward.data)
    return forward - backward if forward.op == "sum" else forward * call("inv", backward)


def _moved(limit: Term, step: int) -> Term:
    return signed(limit.data + step) if limit.op == "num" else limit + signed(step)


def without_empty_ranges(term: Term, context: Context) -> Term:
    """The term with `oriented` undone wherever the context shows that the limits run forward."""
    if not _has(term, ITERATED):
        return term
    head = term.args[0]
    if head.op in ITERATED and term is oriented(head):
        _, first, last = head.args
        forward = context.has_sign(Fact(last - first + 1)) or context.has_sign(Fact(last - first))
        return without_empty_ranges(head, context) if forward else term
    args = [without_empty_ranges(arg, context) for arg in term.args[term.op in ITERATED :]]
    if term.op in ITERATED:
        # An index that hides a variable would inherit what the context says of that variable.
        inner = Context() if term.data in context.variables | term.variables else context.inside(term)[0]
        args.insert(0, without_empty_ranges(head, inner))
    return Term(term.op, tuple(args), term.data)


def common_context(given: Iterable[Relation], integers: Iterable[str]) -> Context:
    """The hypotheses that mean the same in SymPy wherever they are read."""
    facts = [fact for relation in given for fact in relation.facts()]
    return Context(integers, [fact for fact in facts if not _has(fact.term, _WIDER_IN_SYMPY)])


def as_sympy_means(statement: Statement) -> Statement:
    """The statement without needless backward ranges; refused if SymPy would mean another by it."""
    context = common_context(statement.given, statement.integers)

    def side(term: Term) -> Term:
        term = without_empty_ranges(term, context)
        _require_common_domain(term, context)
        return term

    conclusions, given = [
        tuple([Relation(side(left), op, side(right)) for left, op, right in links])
        for links in (statement.conclusions, statement.given)
    ]
    return replace(statement, conclusions=conclusions, given=given)


def _has(term: Term, ops: Container[str]) -> bool:
    return any(part.op in ops for part in subterms(term, bodies=False))


def _require_common_domain(term: Term, context: Context) -> None:
    for part in subterms(term, bodies=False):
        if part.op not in _WIDER_IN_SYMPY:
            continue
        row = FUNCTIONS[part.op]
        counts = part.args[1:] if part.op in ITERATED else part.args if row.integer_arguments else ()
        needs = [f"{show(count)} is an integer" for count in counts if not context.is_integer(count)]
        if part.op not in (
            "factorial",
            *ITERATED,
        ):  # at a negative integer, SymPy's factorial has no value either
            unmet = [fact for fact in row.domain(*part.args) if not context.has_sign(fact)]
            needs += [f"{show(fact.term)} {'>' if fact.strict else '>='} 0" for fact in unmet]
        if needs:
            raise InputError(
                f"SymPy's {part.op} means the same as ours only if {' and '.join(needs)}. "
                "State that as a hypothesis, or write the claim as text."
            )
        if part.op in ITERATED:
            inner, body = context.inside(part)
            _require_common_domain(body, inner)
