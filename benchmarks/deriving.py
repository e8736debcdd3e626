"""Reach and speed of optimize, invert, rate and `<~`, against values that were found without symbounds.

    python benchmarks/deriving.py [FILE.jsonl]... [--only TEXT] [--timeout 20] [--cpu]

A line has `id`, `command` (optimize, invert, rate or order), `formula`, `names` and `given`. It may have
`integers`, `max`, `target`, `elementary`, `to` and `fixed`. `points` hold values of the parameters, each with
the true optimum or threshold as `best`, and the result must come `within` that factor of it. A rate has a
`reference_formula`, and an order its `truth`.
"""

import argparse
import json
import resource
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

import mpmath
import sympy
from measure import machine, report

import symbounds as sb
from symbounds.deriving.symbolic import attempt

ROUNDING = 1e-9  # of `best`, which has 15 digits
FAR = 1000  # a rate is compared with its reference at 10 to this power
SYMPY_SECONDS = 10


def number(formula, at):
    """The formula at a point, as an mpmath number."""
    values = {name: at[name] for name in sb.Bound(formula).inputs}
    return sb.enclose(formula, at=values, digits=15).to_mpmath()[0]


def judged(value, best, within, side):
    """`side` is 1 if a sound value is at least the best one, and -1 if at most."""
    if side * (value - best) < -ROUNDING * abs(best):
        return "WRONG"
    return "solved" if value * best > 0 and max(value / best, best / value) <= within + ROUNDING else "loose"


def worst(outcomes):
    return min(outcomes, key=["WRONG", "loose", "solved"].index, default="solved")


def optimize(case, options):
    result = sb.optimize(case["formula"], case["names"], maximize=case.get("max", False), **options)
    side, outcomes = -1 if case.get("max") else 1, []
    for point in case["points"] if result.value else ():
        value, best = number(result.value, point["at"]), mpmath.mpf(point["best"])
        outcomes.append(judged(value, best, case["within"], side))
        if result.factor:
            outcomes += {judged(value / number(result.factor, {}) ** side, best, mpmath.inf, -side)} & {
                "WRONG"
            }
    return result, worst(outcomes), f"{result.at} {result.value}"


def invert(case, options):
    more = {"target": case["target"], "elementary": case.get("elementary", False)}
    result = sb.invert(case["formula"], case["names"][0], **more, **options)
    side = 1 if case["relation"] == ">=" else -1
    points = case["points"] if result.threshold else ()
    within = 1 if result.status == "exact" else case["within"]
    outcomes = [
        judged(number(result.threshold, p["at"]), mpmath.mpf(p["best"]), within, side) for p in points
    ]
    return result, worst(outcomes) if result.relation == case["relation"] else "WRONG", result.threshold


def rate(case, options):
    (name,), to = case["names"], case.get("to", "oo")
    result, outcomes = sb.rate(case["formula"], name, to=to, **options), []
    for point in case["points"] if result.leading else ():
        # A reference differs from another leading term by less and less, if only in a logarithm.
        at = {**point["at"], name: f"10^({'-' if to == '0' else ''}{FAR})"}
        with mpmath.workdps(3 * FAR):  # an exponent may be the variable's square
            ratio = sympy_number(result.leading, at) / sympy_number(case["reference_formula"], at)
        outcomes.append("solved" if abs(ratio - 1) < 0.2 else "loose")
    return result, worst(outcomes), result.leading


def sympy_number(formula, at):
    """As `number`, for values beyond the range of certified digits."""
    expr = sb.Bound(formula).expr
    symbols = sorted(expr.free_symbols, key=str)
    return sympy.lambdify(symbols, expr, "mpmath")(*[number(at[symbol.name], {}) for symbol in symbols])


def order(case, options):
    result = sb.prove(case["formula"], fixed=case.get("fixed", ()), **options)
    is_right = result.status == ("proved" if case["truth"] else "refuted")
    return result, "solved" if is_right else "WRONG", result.constant or result.witness


def sympy_seconds(case, clock):
    """How long plain SymPy takes to find the optimum, with positive symbols; None if it does not."""
    plain = sb.Bound(case["formula"]).expr
    symbols = {symbol.name: sympy.Symbol(symbol.name, positive=True) for symbol in plain.free_symbols}
    expr, chosen = (
        plain.subs({s: symbols[s.name] for s in plain.free_symbols}),
        [symbols[n] for n in case["names"]],
    )
    started = clock()
    roots = attempt(lambda: sympy.solve([expr.diff(x) for x in chosen], chosen, dict=True), SYMPY_SECONDS)
    seconds = clock() - started

    def is_best(root, point):
        at = {symbols[name]: number(value, {}) for name, value in point["at"].items() if name in symbols}
        return attempt(
            lambda: abs(complex(expr.subs(root).evalf(30, subs=at)) / float(point["best"]) - 1) < 1e-6
        )

    return seconds if any(all(is_best(root, p) for p in case["points"]) for root in roots or ()) else None


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--only", default="", help="Run the cases whose id or command holds this text.")
    parser.add_argument("--timeout", type=float, default=20)
    parser.add_argument("--cpu", action="store_true", help="Count processor time, on a machine that is busy.")
    arguments = parser.parse_args()
    if arguments.cpu:
        time.monotonic = time.process_time
    files = arguments.files or sorted(Path(__file__).with_name("derivations").glob("*.jsonl"))
    cases = [json.loads(line) for path in files for line in path.read_text(encoding="utf-8").splitlines()]
    commands = {command.__name__: command for command in (optimize, invert, rate, order)}

    x = sympy.Symbol("x", positive=True)
    sympy.solve([sympy.exp(x) - 2], [x]), sb.optimize(x + 1 / x, x)  # so that neither pays for imports
    tally, ours, theirs = Counter(), [], []
    for case in [case for case in cases if arguments.only in f"{case['id']} {case['command']}"]:
        options = {"given": case["given"], "integers": case.get("integers", ()), "timeout": arguments.timeout}
        started = time.monotonic()
        try:
            result, outcome, found = commands[case["command"]](case, options)
        except sb.InputError as error:
            result, outcome, found = None, "refused", error
        seconds = time.monotonic() - started
        status = result.status if result is not None else ""
        outcome = "unknown" if status == "unknown" else outcome
        tally[case["command"], outcome] += 1
        print(f"{outcome:8}{status:13}{seconds:6.2f} s  {case['id']}: {found}", flush=True)
        if status == "optimal" and (plain := sympy_seconds(case, time.monotonic)):
            ours, theirs = [*ours, seconds], [*theirs, plain]

    print(f"\n{machine()}")
    for command in dict.fromkeys(command for command, _ in tally):
        print(f"{command}:", ", ".join(f"{n} {outcome}" for (c, outcome), n in tally.items() if c == command))
    megabytes = (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 10**6
    )
    met = report("peak memory", megabytes, at_most=500, unit="MB")
    if ours:
        what = f"median time to find and prove {len(ours)} optima, over SymPy's to find"
        met &= report(what, statistics.median(ours) / statistics.median(theirs), at_most=5)
    return int(not met or any(outcome == "WRONG" for _, outcome in tally))


if __name__ == "__main__":
    sys.exit(main())
