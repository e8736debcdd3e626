"""What ten times as large a claims file costs, in each way that one can be large.

python benchmarks/growth.py [SHAPE...]. Times are CPU time in a fresh process, without its start-up.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import machine, report

STAGES = ("read", "first run", "kept run")


def claim(number: int, statement: str, *lines: str) -> str:
    return "\n".join(["[[claim]]", f'id = "c{number}"', f'statement = "{statement}"', *lines, ""])


def variables(count: int) -> str:
    given, integers = [f"x{i} >= {i}" for i in range(count)], [f"x{i}" for i in range(count)]
    claims = [claim(i, f"x{i} + 1 > {i}") for i in range(count)]
    return "\n".join([f"given = {json.dumps(given)}", f"integers = {json.dumps(integers)}", *claims])


def definitions(count: int) -> str:
    let = [f'd{i} = "x^2 + {i}"' for i in range(count)]
    return "\n".join(["[let]", *let, *[claim(i, f"d{i} >= 0") for i in range(count)]])


def chained_definitions(count: int) -> str:
    let = [f'"f{i + 1}(x)" = "f{i}(x) + 1"' for i in range(count)]
    return "\n".join(["[let]", '"f0(x)" = "x^2"', *let, claim(0, f"f{count}(y) >= 0")])


def lets(count: int) -> str:
    """Each claim's own `c` changes every definition and hypothesis of the file."""
    given, let = [f"x{i} >= c" for i in range(count)], [f'd{i} = "c*x{i}"' for i in range(count)]
    claims = [claim(i, f"d{i} >= 0", f"let = {{ c = {i} }}") for i in range(count)]
    return "\n".join([f"given = {json.dumps(given)}", "[let]", "c = 1", *let, *claims])


def uses(count: int) -> str:
    """Each claim uses the last, and could do without."""
    links = [claim(i, f"ln(1 + x) <= x + {i}", f'uses = "c{i - 1}"') for i in range(1, count)]
    return "\n".join(['given = ["x >= 0"]', claim(0, "ln(1 + x) <= x"), *links])


def needed_uses(count: int) -> str:
    """Each claim needs the last, so each proof rests on all those before it."""
    top = 'sequences = ["s"]\nlaws = [{ statement = "s(i + 1) <= s(i)" }]'
    hint = 'hints.instances = [{{ of = "law 1", at = {{ i = {} }} }}]'.format
    links = [claim(i, f"s({i} + 1) <= s(0)", f'uses = "c{i - 1}"', hint(i)) for i in range(1, count)]
    return "\n".join([top, claim(0, "s(1) <= s(0)", hint(0)), *links])


# Each shape's larger size. A formula may be nested 1,000 deep, which limits a chain of definitions.
SIZES = {
    variables: 1000,
    definitions: 1000,
    chained_definitions: 900,
    lets: 1000,
    uses: 200,
    needed_uses: 200,
}


def time_stage(stage: str, path: Path) -> None:
    from symbounds.ledger import audit
    from symbounds.ledger.claims.read import read_claims

    started = time.process_time()
    if stage == "read":
        read_claims(path)
    elif not audit(path, jobs=1).ok:
        sys.exit(f"{path.name} was not proved.")
    unit = 1 if sys.platform == "darwin" else 1024
    print(time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 10**6)


def measured(stage: str, path: Path) -> list[float]:
    output = subprocess.check_output([sys.executable, __file__, "--stage", stage, str(path)])
    return [float(figure) for figure in output.split()]


def growth(folder: Path, names: list[str]) -> list[bool]:
    met = []
    for shape, size in SIZES.items():
        if names and shape.__name__ not in names:
            continue
        counts = (size // 10, size, size // 10)  # the small one before and after, since speed drifts
        paths = {folder / f"{shape.__name__}-{turn}.toml": count for turn, count in enumerate(counts)}
        for path, count in paths.items():
            path.write_text(shape(count))
        peak = 0.0
        for stage in STAGES:
            (before, _), (large, memory), (after, _) = [measured(stage, path) for path in paths]
            what = f"{shape.__name__}, {stage}: {size} ({large:.2f} s) against {size // 10}"
            met.append(report(what, 2 * large / (before + after), at_most=12))
            peak = max(peak, memory)
        met.append(report(f"{shape.__name__}, memory", peak, at_most=500, unit="MB"))
    return met


if __name__ == "__main__":
    if sys.argv[1:2] == ["--stage"]:
        time_stage(sys.argv[2], Path(sys.argv[3]))
    else:
        print(machine())
        with tempfile.TemporaryDirectory() as scratch:
            sys.exit(0 if all(growth(Path(scratch), sys.argv[1:])) else 1)
