"""Hold verdicts on random claims about sums, vectors and expectations to exact finite instances.

python benchmarks/soundness_of_steps.py [--claims 20000] [--seed 0] [--timeout 1]
"""

import argparse
import random
import sys
from collections import Counter

from finite_instances import random_claim

import symbounds as sb


def run(claims: int, seed: int = 0, timeout: float = 1) -> Counter[str]:
    """Outcomes in capitals are faults. The instances are small, so a refutation may go unconfirmed."""
    counts: Counter[str] = Counter()
    for number in range(seed, seed + claims):
        rng = random.Random(number)
        claim = random_claim(rng)
        verdict = sb.prove(claim.text, **claim.options(), timeout=timeout)
        outcome = verdict.status
        if verdict.certificate is not None:
            fails = claim.fails_somewhere(rng) or outcome == "refuted" and claim.fails_somewhere(rng, 3000)
            if sb.verify(sb.Certificate.loads(verdict.certificate.dumps())).status != outcome:
                outcome = "DOES NOT REPLAY"
            elif fails == (outcome == "proved"):
                outcome = "PROVED BUT FALSE" if fails else "refuted, unconfirmed"
        if outcome not in ("proved", "refuted", "unknown"):
            print(number, outcome, verdict.statement, verdict.witness or "", file=sys.stderr)
        counts[outcome] += 1
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--timeout", type=float, default=1)
    found = run(**vars(parser.parse_args()))
    print(dict(found))
    sys.exit(any(outcome.isupper() for outcome in found))
