"""How far past its timeout a hard input runs, and how the cost of a claim grows with its variables.

All times are processor time, and so is the clock that the timeout reads, so a busy machine changes little.
"""

import resource
import sys
import time

from measure import machine, report, run_python

import symbounds as sb

TIMEOUT = 1
COMMAND = """
import runpy, time, types, symbounds.kernel.limits as limits
limits.time = types.SimpleNamespace(monotonic=time.process_time)
runpy.run_module("symbounds", run_name="__main__")
"""


def total(pattern: str, count: int) -> str:
    """The pattern summed over variables, with x for each in turn and y for the next."""
    return " + ".join(pattern.format(x=f"x{i}", y=f"x{(i + 1) % count}") for i in range(count))


def positive(count: int) -> list[str]:
    return [f"x{i} > 0" for i in range(count)]


HARD = {
    "a cyclic inequality in 200 variables": ["check", f"{total('{x}^2 - {x}*{y}', 200)} >= 0"],
    "the same in 900": ["check", f"{total('{x}^2 - {x}*{y}', 900)} >= 0"],
    "a huge expansion": ["check", "(a + b + c + d + f + 1)^60 + a^2 + b^2 >= a*b"],
    "long coefficients": ["check", "(7^9000*x + 3^9000*y + 1)^30 + x^2 + y^2 >= x*y"],
    "a tie between special functions": ["check", "erfc(90) + erf(90) + atan(2) + atan(3) = 1 + 3*pi/4"],
    "a long sum in a claim": ["check", "sum(sin(j*x)/j^2, j, 1, 900000) <= 2"],
    "sharpen in 200 variables": ["sharpen", f"{total('c*{x}^2 - {x}*{y}', 200)} >= 0", "--constant", "c"],
    "a binomial to 100,000 digits": ["eval", "binomial(10^9, 10^8)", "--digits", "100000"],
    "erfc to 100,000 digits": ["eval", "erfc(300*sqrt(2))", "--digits", "100000"],
    "a tie to 100,000 digits": ["eval", "atan(2) + atan(3) - 3*pi/4", "--digits", "100000"],
    "a long sum of powers": ["eval", "sum(j^j/factorial(j), j, 1, 10^6)", "--digits", "10000"],
    "a bound to 100,000 digits": ["eval", "test-set", "n=10^8", "k=10^7", "delta=0.05", "--digits", "100000"],
}
# Each with the most variables that the limits on a formula's length and on hypotheses allow.
FAMILIES = {
    "a sum of squares": (2000, lambda n: (f"{total('{x}^2', n)} >= 0", [], "proved")),
    "a sum of positive variables": (200, lambda n: (f"{total('{x}', n)} > 0", positive(n), "proved")),
    "a false claim": (2000, lambda n: (f"{total('{x}^2', n)} > 0", [], "refuted")),
    "a claim false far out": (200, lambda n: (f"{total('{x}^2', n)} <= 10^6", [], "refuted")),
}


def cost(family: str, count: int) -> float:
    """Processor seconds for one verdict. The run before it takes the cost of first use."""
    claim, given, expected = FAMILIES[family][1](count)
    sb.prove("t^2 + 1 >= t", given="t > 0")
    start = time.process_time()
    status = sb.prove(claim, given=given, timeout=60).status
    assert status == expected, (family, count, status)
    return time.process_time() - start


def run(*arguments: str) -> tuple[float, float]:
    """The processor seconds and the peak megabytes of one command, with its child processes."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    megabytes = run_python("-c", COMMAND, *arguments, "--timeout", str(TIMEOUT)).megabytes
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, megabytes


def main() -> bool:
    print(machine())
    start_up = min(run("eval", "1")[0] for _ in range(2))
    met, peak = [], 0.0
    for name, arguments in HARD.items():
        seconds, megabytes = run(*arguments)
        met.append(report(f"overrun: {name}", max(0, seconds - start_up - TIMEOUT), at_most=1, unit="s"))
        peak = max(peak, megabytes)
    met.append(report("peak memory of those", peak, at_most=500, unit="MB"))
    for family, (most, _) in FAMILIES.items():
        small, large = cost(family, most // 10), cost(family, most)
        met.append(
            report(f"{family}: {most:,} variables ({large:.2g} s) over a tenth", large / small, at_most=12)
        )
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
