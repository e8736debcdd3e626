"""Every formula of the bundled ledgers, checked with Hypothesis and mpmath instead of the kernel."""

from dataclasses import replace
from functools import cache

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from symbounds.proofs_checks.sampling import points
from symbounds.proofs_checks.second_reading import Point, Reader, Reading, read_derived, read_ledger

import symbounds as sb
from symbounds.ledger import Audit, bundled
from symbounds.ledger.claims.read import read_claims

EXAMPLES = 40
READINGS = {
    (ledger, name): reading
    for ledger, path in bundled.ledgers().items()
    for name, reading in read_ledger(path).items()
}
# The second reading has no sums, vectors or expectations. A statement with them brings a check of its own.
ENTRIES = {
    (ledger, name): entry
    for ledger, path in bundled.ledgers().items()
    for name, entry in read_claims(path).entries.items()
}
CHECKS = {key: e.check for key, e in ENTRIES.items() if e.statement is not None and key not in READINGS}
DERIVED = [key for key, entry in ENTRIES.items() if entry.request or entry.order]


@cache
def audited(ledger: str) -> Audit:
    return sb.audit(ledger)


def failures(reading: Reading, examples: int = EXAMPLES) -> list[Point]:
    tried: list[Point] = []

    @settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(points(reading))
    def collect(point: Point) -> None:
        tried.append(point)

    collect()
    assert len(tried) >= (examples // 2 if reading.variables else 1), "too few points meet the hypotheses"
    return [point for point in tried if not reading.holds(point, lenient=True)]


@pytest.mark.parametrize(("ledger", "name"), READINGS)
def test_a_proved_claim_survives_and_a_refuted_one_fails_at_its_witness(ledger: str, name: str) -> None:
    reading, found = READINGS[ledger, name], audited(ledger)[name]
    assert found.ok
    if found.witness is None:
        assert failures(reading) == []
    else:
        point = {variable: Reader().formula(value).value({}) for variable, value in found.witness.items()}
        assert sorted(point) == reading.variables
        assert reading.applies(point)
        assert not reading.holds(point)


@pytest.mark.parametrize(("ledger", "name"), DERIVED)
def test_what_was_derived_survives(ledger: str, name: str) -> None:
    found = audited(ledger)[name]
    assert found.ok and not found.searched
    answer = found.to_json()["derivation"] or found.verdict.to_json()
    for reading in read_derived(bundled.ledgers()[ledger], name, answer):
        assert failures(reading, EXAMPLES // 2) == []


@pytest.mark.parametrize(("ledger", "name"), CHECKS)
def test_a_statement_that_is_not_read_again_passes_its_own_check(ledger: str, name: str) -> None:
    check = CHECKS[ledger, name]
    assert check is not None
    assert set(check()) == {True}


@pytest.mark.parametrize(
    "claim",
    [
        {
            "statement": "wsss99.alpha(U, delta) > 3.09",
            "given": ["U >= 1", "0 < delta < 1"],
            "integers": ["U"],
        },
        {"statement": "ceil(t)*ceil(n/t) <= 1.4*n", "given": ["1 <= t <= n"], "integers": ["n"]},
        {"statement": "wsss99.c_exact = 172.66"},
        {"statement": "sqrt(x) >= 0", "given": ["x > -1"]},
        {"increasing": {"formula": "x*(1 - x)", "in": "x"}, "given": ["0 < x < 1"]},
    ],
)
def test_the_check_catches_a_near_miss(claim: dict[str, object]) -> None:
    assert failures(Reader().reading(claim), 200)


def test_the_check_catches_lemma_5_7_without_its_upper_limit_on_n() -> None:
    reading = READINGS["wsss99", "lemma-5.7-supremum"]
    assert failures(replace(reading, given=reading.given[:-1]), 200)
