"""Claims files, and running an audit of them."""

from symbounds.ledger.results import Audit, Finding
from symbounds.ledger.run import audit
from symbounds.ledger.testing import claim_tests

__all__ = ["Audit", "Finding", "audit", "claim_tests"]
