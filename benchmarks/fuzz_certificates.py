"""Fuzz the certificate reader and the kernel: python benchmarks/fuzz_certificates.py [MUTATIONS] [SEED]

A damaged certificate must be refused or rejected, unless the statement printed for it stands up to mpmath.
mpmath has no unknown functions, so a statement of format 2 must stand up to a search for the other verdict:
proofs and models are checked by separate parts of the kernel.
"""

import json
import sys
import time
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random
from typing import Any

import finite_instances
from random_claims import MODELS, TextClaim, check_proved, check_witness, random_claim, text_claim

import symbounds as sb
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.checker import RULES
from symbounds.kernel.functions.table import OF_NUMBERS
from symbounds.kernel.limits import time_limit
from symbounds.kernel.signatures import CONNECTIVES
from symbounds.kernel.statements import RELATIONS, Statement
from symbounds.proving.decide import decide

SECONDS_EACH = 5
SECONDS_TO_CONTRADICT = 0.5
KINDS = [
    [*OF_NUMBERS, "var", "e", "pi", "entry", "dot", "norm", "step", "open"],
    list(BINDERS),
    ["origin", "infinity", "family", "independent"],
    list(RULES),
    [*RELATIONS, *CONNECTIVES],
    ["x", "y", "n", "k", "i", "x_", "π"],
    ["a", "b", "t", "j", "X", "Y", "Z", "→u", "→v", "@w", "@v"],
]
NUMBERS = ["0", "1", "-1", "2", "-2", "3", "1/2", "-1/2", "1/3", "1001/1000", "999/1000", "9" * 400, "1/0"]
JUNK = [None, True, -1, 10**30, 0.5, float("nan"), "", "\ud800", "x y", [], [[]], {}, {"format": 1}]


def originals(claims: int) -> list[str]:
    """Certificates of the model claims and of random ones, about numbers and about binders."""
    chosen = [text_claim(*model) for model in MODELS] + [random_claim(seed) for seed in range(claims)]
    verdicts = [sb.prove(c.claim, given=c.given, integers=c.integers, timeout=1) for c in chosen]
    steps = [finite_instances.random_claim(Random(seed)) for seed in range(2 * claims)]
    verdicts += [sb.prove(step.text, **step.options(), timeout=0.5) for step in steps]
    return [verdict.certificate.dumps() for verdict in verdicts if verdict.certificate is not None]


def _places(node: Any) -> Iterator[tuple[Any, Any]]:
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from _places(node[key])


def _alike(random: Random, value: Any) -> Any:
    """Another value of the same kind, which has a chance of getting past the reader."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return random.choice([value - 1, value + 1, -value, random.randint(0, abs(value))])
    if isinstance(value, str):
        return random.choice(random.choice([kind for kind in KINDS if value in kind] or [NUMBERS]))
    if isinstance(value, list) and value:
        i = random.randrange(len(value))
        return random.choice([value[:i] + value[i + 1 :], value + [value[i]], value[::-1]])
    return random.choice(JUNK)


def mutated(random: Random, text: str) -> str:
    if random.random() < 0.1:
        start = random.randrange(len(text))
        end = start + random.choice([0, 1, 1, 5, len(text)])
        return text[:start] + random.choice(["", "[" * 5000, *'0123456789-,:"[]{}\0é']) + text[end:]
    document = json.loads(text)
    for _ in range(random.choice([1, 1, 1, 2, 3])):
        part = random.choice(["statement", "terms", "terms", "steps", "witness", "model", None])
        parent, key = random.choice([*_places(document.get(part))] or [*_places(document)])
        parent[key] = random.choice(JUNK) if random.random() < 0.05 else _alike(random, parent[key])
        document = json.loads(json.dumps(document))  # so that no list stands in two places
    return json.dumps(document)


@cache
def _stands(printed: str, variables: tuple[str, ...], witness: tuple[tuple[str, str], ...] | None) -> bool:
    claim, _, conditions = printed.partition(", given ")
    given = conditions.split(" and ") if conditions else []
    integers = given.pop()[8:].split(", ") if given and given[-1].startswith("integer ") else []
    read = TextClaim(claim, given, variables, [name for name in integers if name in variables])
    if witness is None:
        return check_proved(read, seed=0, tries=40)[1] is None
    return check_witness(read, dict(witness)) != "WRONG"


@cache
def _is_contradicted(statement: Statement, status: str) -> bool:
    return decide(statement, timeout=SECONDS_TO_CONTRADICT).status not in (status, "unknown")


def trial(text: str) -> tuple[str, str]:
    """The outcome for one certificate, in capitals if it is a fault, and its detail."""
    started = time.process_time()
    try:
        with time_limit(SECONDS_EACH):
            verdict = sb.verify(sb.Certificate.loads(text))
        verdict.explain().encode()
    except sb.InputError:
        return "refused by the reader", ""
    except Exception:
        return "RAISED", traceback.format_exc(limit=-3)
    if time.process_time() - started > 3 * SECONDS_EACH:
        return "OVERRAN", ""
    if verdict.status == "rejected":
        return "rejected by the kernel", ""
    if verdict.assumes or verdict._statement.laws:
        return "accepted, from laws or assumptions", ""
    if json.loads(verdict.certificate.dumps())["format"] > 1:
        if _is_contradicted(verdict._statement, verdict.status):
            return "FALSE", f"{verdict.status}: {verdict.statement}"
        return f"{verdict.status}, and not contradicted", ""
    witness = None if verdict.witness is None else tuple(verdict.witness.items())
    if _stands(verdict.statement, tuple(sorted(verdict._statement.variables)), witness):
        return f"{verdict.status}, and mpmath agrees", ""
    return "FALSE", f"{verdict.status}: {verdict.statement}"


def fuzz(texts: Sequence[str], mutations: int, seed: int = 0) -> Counter[str]:
    random, counts = Random(seed), Counter[str]()
    for _ in range(mutations):
        text = mutated(random, random.choice(texts))
        outcome, detail = trial(text)
        counts[outcome] += 1
        if outcome.isupper():
            print(f"{outcome}: {text!a}\n{detail}", flush=True)
    return counts


def main(mutations: int = 20_000, seed: int = 0) -> int:
    texts = originals(claims=150)
    counts = fuzz(texts, mutations, seed)
    print(f"{mutations} mutations of {len(texts)} certificates: {dict(counts.most_common())}")
    return int(any(outcome.isupper() for outcome in counts))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
