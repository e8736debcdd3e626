"""Small lemmas that strategies use, each with its proof."""

from symbounds.kernel.functions.row import exp, ln
from symbounds.kernel.rules import Have, Proof, Ring, Split
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import add, call, num, var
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


def below_size() -> tuple[Sequent, Proof]:
    """a <= abs(a)."""
    lemma = Sequent((), frozenset(), Fact(call("abs", A) - A))
    return lemma, Split(A, Ring(num(0), BOUND), Ring(-2 * A, BOUND))


def from_squares(strict: bool) -> tuple[Sequent, Proof]:
    """For a >= 0, a^2 >= b^2 gives a >= b."""
    squares, deficit = A**2 - B**2, -(A + B)
    low: Proof = Ring(2 * A + deficit, BOUND)
    if strict:
        low = Have(Fact(-squares), Ring((2 * A + deficit) * deficit, BOUND), BOUND)
    lemma = Sequent((Fact(A), Fact(squares, strict)), frozenset(), Fact(A - B, strict))
    return lemma, Split(deficit, low, Ring(squares / (A + B), BOUND))


def from_powers(n: int) -> tuple[Sequent, Proof]:
    """For a >= 0 and b >= 0, a^n >= b^n gives a >= b."""
    lemma = Sequent((Fact(A), Fact(B), Fact(A**n - B**n)), frozenset(), Fact(A - B))
    excess = Ring((B - A) * add(*[A**k * (A + (B - A)) ** (n - 1 - k) for k in range(n)]), BOUND)
    return lemma, Split(A - B, BOUND, Have(Fact(B**n - A**n, True), excess, BOUND))


def tangent_to_power(n: int) -> tuple[Sequent, Proof]:
    """For a >= 0 and b >= 0, a^n lies above its tangent at b."""
    lemma = Sequent((Fact(A), Fact(B)), frozenset(), Fact(A**n + (n - 1) * B**n - n * A * B ** (n - 1)))
    cofactor = add(*[num(k + 1) * A ** (n - 2 - k) * B**k for k in range(n - 1)])
    return lemma, Ring((A - B) ** 2 * cofactor, BOUND)
