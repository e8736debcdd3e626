"""Verdicts on random claims about binders agree with exact instances. benchmarks/ has the long runs."""

from random import Random

import pytest
from finite_instances import ONE, ZERO, Claim, endless, entry, i, random_claim
from fuzz_certificates import fuzz
from soundness_of_steps import judged

import symbounds as sb

# Claims that are decided at once: sums, series, integrals, suprema, vectors and means.
SEEDS = (0, 1, 2, 4, 7, 8, 10, 14, 17, 19, 21, 27, 31, 34, 36, 39, 41, 49, 58, 59, 60, 66)


@pytest.fixture(scope="module")
def decided():
    claims = [random_claim(Random(seed)) for seed in SEEDS]
    return [(claim, sb.prove(claim.text, **claim.options(), timeout=60)) for claim in claims]


def test_exact_instances_bear_out_each_verdict(decided):
    assert {judged(claim, verdict, Random(0)) for claim, verdict in decided} == {"proved", "refuted"}


def test_the_instances_catch_a_proof_of_each_claim_that_is_false(decided):
    proof = sb.prove("1 > 0")
    false = [claim for claim, verdict in decided if verdict.status == "refuted"]
    assert {judged(claim, proof, Random(0)) for claim in false} == {"PROVED BUT FALSE"}


def test_the_instances_catch_a_series_that_is_taken_to_converge_in_silence():
    claim = Claim(ZERO, "<=", endless("sum", entry("a", i) ** 2, ONE), {}, False, "")
    assert claim.fails_somewhere(Random(0), 60, assumes_existence=False)
    assert not claim.fails_somewhere(Random(0), 60, assumes_existence=True)


def test_damaged_certificates_about_binders_never_crash_or_establish_the_other_verdict(decided):
    counts = fuzz([verdict.certificate.dumps() for _, verdict in decided], mutations=300)
    assert not [outcome for outcome in counts if outcome.isupper()]
    assert counts["refused by the reader"] > 30 and counts["rejected by the kernel"] > 30
