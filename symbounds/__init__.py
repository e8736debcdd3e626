"""Check, sharpen and evaluate the bounds of learning theory."""

from importlib import import_module
from typing import Any

# Names load on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "InputError": "errors",
    "Enclosure": "numeric",
    "enclose": "numeric",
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
    "BoundRow": "learning.applicable",
    "Certification": "learning.certify",
    "Classifier": "learning.classifier",
    "Spectrum": "gram.spectrum",
    "certify": "learning.certify",
    "spectrum": "gram.spectrum",
    "Audit": "ledger",
    "Finding": "ledger",
    "audit": "ledger",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'symbounds' has no attribute {name!r}")
    return getattr(import_module(f"symbounds.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
