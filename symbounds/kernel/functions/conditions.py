"""Conditions as numbers: 1 where they are true, and 0 where they are false. Every side must be defined."""

from flint import acb, arb, fmpq

from symbounds.kernel.functions.row import NAN, Function, Simplifier, by_sign
from symbounds.kernel.intervals import Interval
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import ONE, ZERO, Term, call, mul

_EITHER = Interval(fmpq(0), fmpq(1))


def _step(x: Interval) -> Interval:
    return Interval(fmpq(int(x.above_zero(strict=False))), fmpq(int(not x.negated().above_zero(strict=True))))


def _settled_step(known: Simplifier, x: Term) -> Term | None:
    return ZERO if known.sign(x, strict=True) < 0 else ONE if known.sign(x, strict=False) > 0 else None


def _comparison(op: str) -> Function:
    def meaning(left: Term, right: Term) -> Term:
        if op == "!=":
            return 1 - call("=", left, right)
        facts = Relation(left, op, right).facts()
        return mul(*[1 - call("step", -term) if strict else call("step", term) for term, strict in facts])

    return Function(lambda left, right: _EITHER, arity=2, meaning=meaning, slow_bits=None)


ROWS = {
    # 1 if the argument is >= 0. It has no derivative, and so no condition has one.
    "step": Function(
        _step,
        value=lambda at, term: fmpq(int(at.sign(term.args[0]) >= 0)),
        quick=lambda x: arb(1) if x >= 0 else arb(0) if x < 0 else NAN,
        complex=by_sign(lambda z: acb(0), lambda z: acb(1)),
        rewrite=_settled_step,
        slow_bits=None,
    ),
    **{op: _comparison(op) for op in ("<", "<=", ">", ">=", "=", "!=")},
    "and": Function(Interval.times, arity=2, meaning=lambda a, b: a * b, slow_bits=None),
    "or": Function(Interval.larger, arity=2, meaning=lambda a, b: a + b - a * b, slow_bits=None),
    # Defined only if all the members of these families, at integer indexes, are mutually independent.
    "independent": Function(lambda *families: Interval.of(fmpq(1)), slow_bits=None),
}
