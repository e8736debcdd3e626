"""Hold verdicts on random claims about binders, vectors and expectations to exact instances.

python benchmarks/soundness_of_steps.py [--claims 20000] [--seed 0] [--timeout 1]
"""

import argparse
import random
import sys
from collections import Counter

from finite_instances import Claim, random_claim

import symbounds as sb
from symbounds.proving.decide import INTERNAL_FAULT

TRIES_TO_BREAK, TRIES_TO_CONFIRM = 60, 3000
CLAIMS_A_LINE = 100


def judged(claim: Claim, verdict: sb.Verdict, rng: random.Random) -> str:
    """An outcome in capitals is a fault. The instances are small, so a refutation may go unconfirmed."""
    if verdict.certificate is None:
        return "SEARCH FAULT" if INTERNAL_FAULT in verdict.reason else verdict.status
    if sb.verify(sb.Certificate.loads(verdict.certificate.dumps())).status != verdict.status:
        return "DOES NOT REPLAY"
    if verdict.status == "refuted":
        fails = claim.fails_somewhere(rng, TRIES_TO_CONFIRM, assumes_existence=True)
        return "refuted" if fails else "refuted, unconfirmed"
    fails = claim.fails_somewhere(rng, TRIES_TO_BREAK, assumes_existence="exists" in verdict.statement)
    return "PROVED BUT FALSE" if fails else "proved"


def trial(seed: int, timeout: float) -> str:
    rng = random.Random(seed)
    claim = random_claim(rng)
    verdict = sb.prove(claim.text, **claim.options(), timeout=timeout)
    outcome = judged(claim, verdict, rng)
    if outcome not in ("proved", "refuted", "unknown"):
        print(seed, outcome, verdict.statement, verdict.witness or "", flush=True)
    return outcome


def main(claims: int, seed: int, timeout: float) -> bool:
    counts = Counter[str]()
    for done in range(1, claims + 1):
        counts[trial(seed + done - 1, timeout)] += 1
        if done % CLAIMS_A_LINE == 0 or done == claims:
            print(f"{done} claims: {dict(counts.most_common())}", flush=True)
    return any(outcome.isupper() for outcome in counts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--timeout", type=float, default=1)
    sys.exit(main(**vars(parser.parse_args())))
