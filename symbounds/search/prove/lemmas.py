"""Small lemmas that strategies use, each with its proof."""

from symbounds.kernel.functions.row import exp, ln
from symbounds.kernel.rules import Have, Proof, Ring, Split
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import var
from symbounds.search.prove.partial_proof import BOUND

A, B = var("a"), var("b")
_POSITIVE = (Fact(A, True), Fact(B, True))


def from_logarithms(strict: bool) -> tuple[Sequent, Proof]:
    """For positive a and b, ln(a) >= ln(b) gives a >= b."""
    gap = ln(A) - ln(B)
    return Sequent((*_POSITIVE, Fact(gap, strict)), frozenset(), Fact(A - B, strict)), Ring(
        B * (exp(gap) - 1), BOUND
    )


def to_logarithms(strict: bool) -> tuple[Sequent, Proof]:
    """For positive a and b, a >= b gives ln(a) >= ln(b)."""
    lemma = Sequent((*_POSITIVE, Fact(A - B, strict)), frozenset(), Fact(ln(A) - ln(B), strict))
    return lemma, Ring(ln(1 + (A - B) / B), BOUND)


def from_squares(strict: bool) -> tuple[Sequent, Proof]:
    """For a >= 0, a^2 >= b^2 gives a >= b."""
    squares, deficit = A**2 - B**2, -(A + B)
    low: Proof = Ring(2 * A + deficit, BOUND)
    if strict:
        low = Have(Fact(-squares), Ring((2 * A + deficit) * deficit, BOUND), BOUND)
    lemma = Sequent((Fact(A), Fact(squares, strict)), frozenset(), Fact(A - B, strict))
    return lemma, Split(deficit, low, Ring(squares / (A + B), BOUND))
