"""Run a file of inequalities through the prover, each in a fresh process with no hints.

    python benchmarks/proving.py [PROBLEMS.jsonl] [--timeout 5] [--only ID,ID] [--save RESULTS.json]

A problem is one JSON object a line, with `id`, `claim`, `given`, `truth`, and perhaps `integers` and `kind`.
The default file holds textbook lemmas and false variants of them; its truth values are model-labelled.
Unix only.
"""

import argparse
import json
import resource
import statistics
import sys
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from measure import machine, report

from symbounds import prove


def attempt(problem: dict[str, Any], timeout: float) -> dict[str, Any]:
    verdict = prove(
        problem["claim"], given=problem["given"], integers=problem.get("integers", ()), timeout=timeout
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {**problem, "status": verdict.status, "seconds": verdict.seconds, "megabytes": peak / 10**6}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("problems", nargs="?", type=Path, default=Path(__file__).with_name("lemmas.jsonl"))
    parser.add_argument("--timeout", type=float, default=5)
    parser.add_argument("--only", type=lambda text: text.split(","))
    parser.add_argument("--save", type=Path)
    options = parser.parse_args()
    problems = [json.loads(line) for line in options.problems.read_text().splitlines() if line.strip()]
    results = []
    print(machine())
    # One process a problem, so that no cache carries over and peak memory is the problem's own.
    with get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        for problem in problems:
            if not options.only or problem["id"] in options.only:
                results.append(pool.apply(attempt, (problem, options.timeout)))
                print(
                    f"{results[-1]['status']:<8}{results[-1]['seconds']:>7.3f} s  {problem['id']}", flush=True
                )
    if options.save:
        options.save.write_text(json.dumps(results, indent=1))
    decided = [result for result in results if result["status"] != "unknown"]
    wrong = [result["id"] for result in decided if (result["status"] == "proved") != result["truth"]]
    for truth, verb in ((True, "true claims proved"), (False, "false claims refuted")):
        counts = [sum(result["truth"] == truth for result in group) for group in (decided, results)]
        print(f"{counts[0]} of {counts[1]} {verb}")
    for kind in sorted({result["kind"] for result in results if "kind" in result}):
        counts = [sum(result.get("kind") == kind for result in group) for group in (decided, results)]
        print(f"{counts[0]} of {counts[1]} decided: {kind}")
    print(f"{len(wrong)} wrong", *wrong)
    times = sorted(result["seconds"] for result in decided) or [0]
    report("median time of those decided", statistics.median(times), unit="s")
    report("the slowest tenth starts at", times[len(times) * 9 // 10], unit="s")
    within = report("largest peak memory", max(r["megabytes"] for r in results), at_most=500, unit="MB")
    return 0 if within and not wrong else 1


if __name__ == "__main__":
    sys.exit(main())
