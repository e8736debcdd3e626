"""The named constants of WSSS99, how each follows from the others, and how far each can be lowered."""

from sympy import Integer, Rational, Symbol, ceiling, floor, sqrt

from symbounds.bounds.theorem import Constant, ledger
from symbounds.catalogue.notation import C, a, c, ln, log2
from symbounds.catalogue.own_theorems import B1, B2, B3, THEOREM_A

alpha0, c_prime, scale = Symbol("alpha0"), Symbol("c_prime"), Symbol("scale")

# The least values for which an argument is known.
BEST_C = (1 + 2 ** Rational(2, 3)) ** Rational(3, 2)
BEST_c = sqrt(log2(3))
BEST_SCALE = Integer(2)
BEST_ALPHA0 = Rational("3.05286")  # just above the larger root of x ln(2) = 1 + ln(x)

C_EXACT = 2 * ln(2) * c**2 * C**2
C_PRIME = ceiling(100 * C_EXACT) / 100
A_EXACT = scale**2 * c_prime
A_ABOVE = floor(A_EXACT) + 1
THRESHOLD_EXACT = scale * c_prime
THRESHOLD = ceiling(THRESHOLD_EXACT)

_BEST_C_EXACT = C_EXACT.subs({c: BEST_c, C: BEST_C})

ALPHA0 = Constant(
    alpha0, "factor of Definition 4.1", Rational("3.08"), BEST_ALPHA0, ledger("wsss99", "alpha-bound-lowered")
)
DIAGONAL = Constant(C, "factor of Theorem 5.6", Integer(6), BEST_C, B2)
IDENTITY = Constant(c, "factor of Theorem 5.8", Rational("1.86"), BEST_c, B1)
MARGIN_SCALE = Constant(
    scale, "the cover is taken at the margin over this", Integer(8), BEST_SCALE, THEOREM_A
)
COVERING = Constant(c_prime, "2 ln(2) c^2 C^2, rounded up to two decimals", C_PRIME, _BEST_C_EXACT, B3)
EIGENVALUE = Constant(
    a,
    "least integer above scale^2 c_prime",
    A_ABOVE,
    BEST_SCALE**2 * _BEST_C_EXACT,
    (*B3, *THEOREM_A),
    listed=True,
)
CHAIN = (IDENTITY, DIAGONAL, MARGIN_SCALE, COVERING, EIGENVALUE)
