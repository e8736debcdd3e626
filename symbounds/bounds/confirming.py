"""Asking the prover whether a bound misses its target at every point, not only at those sampled."""

from flint import fmpq

from symbounds.bounds.curve import Curve
from symbounds.bounds.environment import OutsideHypotheses, Point, read
from symbounds.bounds.rules import case_at, rules_of, stated_hypotheses
from symbounds.kernel.limits import Undecided
from symbounds.kernel.points import Undefined, exact_value
from symbounds.kernel.statements import Relation, Statement

_PROOF_SECONDS = 1.0


def never_met(curve: Curve, beyond: tuple[Relation, ...]) -> tuple[bool, fmpq | None]:
    """Whether the prover shows the target missed wherever `beyond` holds; or else where it finds it met."""
    statement = _missing_statement(curve, beyond)
    if statement is None:
        return False, None
    from symbounds.proving.decide import decide

    verdict = decide(statement, timeout=_PROOF_SECONDS)
    witness = (verdict._point or {}).get(curve.unknown) if verdict.status == "refuted" else None
    return verdict.status == "proved", None if witness is None else exact_value(witness)


def _missing_statement(curve: Curve, beyond: tuple[Relation, ...]) -> Statement | None:
    """The claim that the bound exceeds the target, if it is one closed formula in the unknown."""

    def unknown(bits: int) -> fmpq:
        raise Undecided("this depends on the unknown")

    theorem = curve.theorem
    if curve.given.entries is not None:
        return None
    point = Point({**rules_of(theorem), **curve.given.numbers})
    point.set(curve.unknown, unknown)
    point.within_hypotheses = False  # so that a search is refused
    present = {*curve.given.numbers, curve.unknown}
    try:
        case = case_at(theorem, point, present)
        formula = point.exact(read(case.formula if case else theorem.formula))
        # Leaving a hypothesis out only makes the claim stronger.
        stated = [*stated_hypotheses(theorem), *(case.hypotheses if case else ())]
        links = [link for h in stated if not h.name and present.intersection(h.names) for link in h.relations]
        given = [Relation(point.exact(link.left), link.op, point.exact(link.right)) for link in links]
    except (OutsideHypotheses, Undecided, Undefined):
        return None
    integers = frozenset([curve.unknown] if curve.whole else [])
    return Statement((Relation(formula, ">", curve.target),), (*given, *beyond), integers)
