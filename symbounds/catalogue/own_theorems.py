"""This project's own theorems, each with the ledger's claims that check its steps."""

from symbounds.bounds.theorem import Ground, ledger


def _own(name: str, claims: str) -> tuple[Ground, ...]:
    return Ground("own", name), *ledger("improved", claims)


THEOREM_A = _own(
    "Theorem A, from an empirical covering number to an error bound",
    "shares-sum-to-delta markov-step bad-fraction swap-fraction",
)
COROLLARY_A1 = _own(
    "Corollary A1, Theorem 4.4 of WSSS99 for 1 <= U <= 2m", "hoeffding-root n-below-line line-below-eps"
)
COROLLARY_A2 = _own(
    "Corollary A2, Lemma 4.3 of WSSS99 for 1 <= U <= 2m", "n-below-short-line short-line-below-lemma"
)
THEOREM_G = _own(
    "Theorem G, a covering bound from the Gram spectrum",
    "shift-increases shifted-density psi-is-the-product gaussian-mass",
)
B1 = _own("Theorem B1, covering a ball by cubes", "steps-below-log lattice-covers-ball")
B2 = _own("Theorem B2, covering an ellipsoid by balls", "volumes-cancel pythagoras net-covers-ellipsoid")
B3 = _own("Theorem B3, a closed-form covering bound", "cubes-per-ball any-c-prime")
R1 = _own("Theorem R1, the VC dimension from random labels", "random-labels")
V1 = _own("Theorem V1, from radius and dimension", "root-gap radius-bound cell-count")
V2 = _own("Theorem V2, with a free bias", "alternating-positions bias-bound")
V3 = _own("Theorem V3, from all the eigenvalues", "separations-differ vgamma-dimensions")
S1 = _own(
    "Theorem S1, a proof of Campi and Garatti's bound, and Theorem S2 on its use with a duality gap",
    "psi-term-rises psi-term-shrinks kept-sets-sum gap-term gap-gives-radius safe-is-right tube-loss",
)
