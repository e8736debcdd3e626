"""Check, sharpen and evaluate the bounds of learning theory.

>>> import symbounds as sb
>>> sb.prove("ln(1 + x) <= x", given="x > -1").status
'proved'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

# Names load on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "InputError": "errors",
    "Enclosure": "numeric",
    "enclose": "bounds.formulas",
    "Certificate": "proving",
    "Claim": "proving",
    "Sharpened": "proving",
    "Verdict": "proving",
    "prove": "proving",
    "sharpen": "proving",
    "verify": "proving",
    "Bound": "catalogue",
    "Constants": "catalogue",
    "Evaluation": "catalogue",
    "Improvement": "catalogue",
    "Solution": "catalogue",
    "bound": "catalogue",
    "constants": "catalogue",
    "Inverse": "deriving.inversion",
    "Optimum": "deriving.optimization",
    "invert": "deriving.derive",
    "optimize": "deriving.derive",
    "BoundRow": "learning.rows",
    "Certification": "learning.certification",
    "Classifier": "learning.classifier",
    "Spectrum": "gram.spectrum",
    "certify": "learning.certify",
    "spectrum": "gram.spectrum",
    "Audit": "ledger",
    "Finding": "ledger",
    "audit": "ledger",
    "Rate": "deriving.asymptotics.rates",
    "rate": "deriving.derive",
    "ImprovedProof": "ledger.improving",
    "improve": "ledger.improving",
}

__all__ = sorted(_HOMES)

if TYPE_CHECKING:  # the same names, for editors and type checkers
    from symbounds.bounds.formulas import enclose as enclose
    from symbounds.catalogue import Bound as Bound
    from symbounds.catalogue import Constants as Constants
    from symbounds.catalogue import Evaluation as Evaluation
    from symbounds.catalogue import Improvement as Improvement
    from symbounds.catalogue import Solution as Solution
    from symbounds.catalogue import bound as bound
    from symbounds.catalogue import constants as constants
    from symbounds.deriving.asymptotics.rates import Rate as Rate
    from symbounds.deriving.derive import invert as invert
    from symbounds.deriving.derive import optimize as optimize
    from symbounds.deriving.derive import rate as rate
    from symbounds.deriving.inversion import Inverse as Inverse
    from symbounds.deriving.optimization import Optimum as Optimum
    from symbounds.errors import InputError as InputError
    from symbounds.gram.spectrum import Spectrum as Spectrum
    from symbounds.gram.spectrum import spectrum as spectrum
    from symbounds.learning.certification import Certification as Certification
    from symbounds.learning.certify import certify as certify
    from symbounds.learning.classifier import Classifier as Classifier
    from symbounds.learning.rows import BoundRow as BoundRow
    from symbounds.ledger import Audit as Audit
    from symbounds.ledger import Finding as Finding
    from symbounds.ledger import audit as audit
    from symbounds.ledger.improving import ImprovedProof as ImprovedProof
    from symbounds.ledger.improving import improve as improve
    from symbounds.numeric import Enclosure as Enclosure
    from symbounds.proving import Certificate as Certificate
    from symbounds.proving import Claim as Claim
    from symbounds.proving import Sharpened as Sharpened
    from symbounds.proving import Verdict as Verdict
    from symbounds.proving import prove as prove
    from symbounds.proving import sharpen as sharpen
    from symbounds.proving import verify as verify

    proofs_checks: Any  # a subpackage once installed, but beside this folder in a checkout
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'symbounds' has no attribute {name!r}")
        return getattr(import_module(f"symbounds.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
