"""Prove every rule of `invert`, and list those that are slow. A rule with no proof silently costs reach.

python benchmarks/inverting_rules.py
"""

import sys
import time

from flint import fmpq

from symbounds.deriving.inversion import isolating, lambert, relaxing
from symbounds.deriving.inversion.rules import Rule
from symbounds.kernel.checker import check
from symbounds.search.prove.prover import DEAD_ENDS

SLOW = 0.5  # CPU seconds


def rules_in(table):
    if isinstance(table, Rule):
        yield table
    elif isinstance(table, (dict, list, tuple)):
        for entry in table.values() if isinstance(table, dict) else table:
            yield from rules_in(entry)


def main() -> int:
    tables = [[v for k, v in vars(m).items() if k.isupper()] for m in (isolating, lambert, relaxing)]
    made = [*map(isolating.powers, (fmpq(2), fmpq(1, 2), fmpq(2, 3))), *map(relaxing.cauchy_schwarz, (2, 3))]
    rules, failures = dict.fromkeys(rules_in([tables, made])), 0
    for rule in rules:
        started, outcome = time.process_time(), "slow"
        try:
            for lemma in (rule.lemma, *(() if rule.converse is None else rule.converses)):
                check(*lemma)
        except DEAD_ENDS:
            failures, outcome = failures + 1, "UNPROVED"
        if (seconds := time.process_time() - started) > SLOW or outcome != "slow":
            print(f"{outcome:8} {seconds:4.1f} s  {rule.conclusion}, from {rule.premises or rule.given}")
    print(f"{len(rules) - failures} of {len(rules)} rules are proved.")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
