import pytest
from symbounds.proofs_checks.improved import values

import symbounds as sb
from symbounds.ledger import bundled
from symbounds.ledger.claims.read import read_claims

ENTRIES = read_claims(bundled.ledgers()["improved"]).entries


def test_the_ledger_replays_as_expected_and_assumes_nothing():
    result = sb.audit("improved")
    assert [c.id for c in result if not c.ok or c.searched or c.notes or c.assumes] == []
    best = result["entropy-root"].sharpest.best
    assert float(best.refuted_at) < 4.40349787906 < float(best.proved_at)  # mpmath's root of x + H(x) = 1


# How far each bound must fall before its check notices. The simulations are coarse, as the bounds have slack.
@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("least-n", lambda value: value - 1),
        ("least-n", lambda value: value + 1),
        ("coverage", lambda value: value / 6),
        ("margin-coverage", lambda value: value / 100),
        ("gaussian-mass", lambda value: value - 0.1),
        ("covering-numbers", lambda value: value - 3),
        ("random-labels", lambda value: value - 2),
        ("most-shattered", lambda value: value - 1),
        ("vgamma-dimensions", lambda value: value - 1),
        ("psi-root", lambda value: value - 1e-6),
        ("support-coverage", lambda value: value / 2),
    ],
)
def test_a_check_fails_if_the_catalogue_claims_too_much(monkeypatch, name, wrong):
    for reader in ("upper", "detail"):
        honest = getattr(values, reader)
        monkeypatch.setattr(values, reader, lambda *a, honest=honest, **inputs: wrong(honest(*a, **inputs)))
    assert not all(ENTRIES[name].check())
