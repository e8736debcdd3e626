"""Run files of inequalities through the prover, each in a fresh process with no hints.

    python benchmarks/proving.py [PROBLEMS.jsonl ...] [--timeout 5] [--only ID,ID] [--save RESULTS.json]
    python benchmarks/proving.py benchmarks/lemmas.jsonl benchmarks/steps/*.jsonl --timeout 10

A problem is one JSON object a line, with `id`, `claim`, `truth`, perhaps `kind`, and any of the keywords
`given`, `integers`, `let`, `functions`, `vectors`, `random` and `independent` of `prove`.
The default file holds textbook lemmas and false variants of them; its truth values are model-labelled.
Beside other files, it is the measure of their speed. Unix only.
"""

import argparse
import json
import resource
import statistics
import sys
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from measure import machine, report

from symbounds import prove

LEMMAS = Path(__file__).with_name("lemmas.jsonl").resolve()
KEYWORDS = ("given", "integers", "let", "functions", "vectors", "random", "independent")
LIBRARIES = ("clarabel", "scipy.linalg", "scipy.sparse")  # loaded on first use, which is start-up too
MAX_RATIO = 10  # of the median decided step to the median decided lemma
MAX_MEGABYTES = 500

Problem = dict[str, Any]


def attempt(problem: Problem, timeout: float) -> Problem:
    verdict = prove(problem["claim"], timeout=timeout, **{k: problem[k] for k in KEYWORDS if k in problem})
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {**problem, "status": verdict.status, "seconds": verdict.seconds, "megabytes": peak / 10**6}


def read(path: Path) -> list[Problem]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [json.loads(line) | {"file": str(path)} for line in lines if line.strip()]


def decided(results: list[Problem]) -> list[Problem]:
    return [result for result in results if result["status"] != "unknown"]


def count(results: list[Problem], key: str, value: object) -> str:
    chosen = [result for result in results if result.get(key) == value]
    return f"{len(decided(chosen))} of {len(chosen)}"


def summarise(results: list[Problem]) -> bool:
    """Print the figures, and say whether they meet their targets."""
    wrong = [r["id"] for r in decided(results) if (r["status"] == "proved") != r["truth"]]
    print(count(results, "truth", True), "true claims proved")
    print(count(results, "truth", False), "false claims refuted")
    for key in ("file", "kind"):
        for value in sorted({result[key] for result in results if key in result}):
            print(f"{count(results, key, value)} decided: {value}")
    print(f"{len(wrong)} wrong", *wrong)
    times = sorted(result["seconds"] for result in decided(results)) or [0]
    report("median time of those decided", statistics.median(times), unit="s")
    report("the slowest tenth starts at", times[len(times) * 9 // 10], unit="s")
    peak = max(result["megabytes"] for result in results)
    met = report("largest peak memory", peak, at_most=MAX_MEGABYTES, unit="MB")
    lemmas = [r["seconds"] for r in decided(results) if Path(r["file"]).resolve() == LEMMAS]
    steps = [r["seconds"] for r in decided(results) if Path(r["file"]).resolve() != LEMMAS]
    if lemmas and steps:
        ratio = statistics.median(steps) / statistics.median(lemmas)
        met &= report("median decided step / median decided lemma", ratio, at_most=MAX_RATIO)
    return met and not wrong


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="*", type=Path, default=[LEMMAS])
    parser.add_argument("--timeout", type=float, default=5)
    parser.add_argument("--only", type=lambda text: text.split(","))
    parser.add_argument("--save", type=Path)
    parser.add_argument("--cold", action="store_true", help="count the time to import the SDP solver")
    options = parser.parse_args()
    problems = [p for path in options.files for p in read(path) if p["id"] in (options.only or [p["id"]])]
    if not problems:
        parser.error("there is no problem to run")
    results = []
    print(machine())
    for library in () if options.cold else LIBRARIES:
        import_module(library)
    # One process a problem, so that no cache carries over and peak memory is the problem's own.
    with get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        for problem in problems:
            results.append(result := pool.apply(attempt, (problem, options.timeout)))
            print(f"{result['status']:<8}{result['seconds']:>7.3f} s  {problem['id']}", flush=True)
    if options.save:
        options.save.write_text(json.dumps(results, indent=1))
    return 0 if summarise(results) else 1


if __name__ == "__main__":
    sys.exit(main())
