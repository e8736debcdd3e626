"""Start-up, audit time and peak memory of this checkout, as ratios to those of another.

    git worktree add ../before COMMIT
    python benchmarks/release.py ../before [--repeats N]

Both run on this Python and its libraries. They take turns, and a ratio is the median over pairs of runs. Time
is processor time, which a busy machine disturbs less than the clock. Unix only.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

from measure import machine, report

TARGET = 1.1
# Each job's arguments to Python, and how many runs it gets for each repeat: short jobs are noisier.
JOBS = {
    "import symbounds": (["-c", "import symbounds"], 4),
    "--help": (["-m", "symbounds", "--help"], 3),
    "eval ln(2)": (["-m", "symbounds", "eval", "ln(2)"], 3),
    "check x^2 >= 0": (["-m", "symbounds", "check", "x^2 >= 0"], 3),
    "eval a bound": (["-m", "symbounds", "eval", "wsss99.thm4.4", "m=10^6", "U=10", "delta=0.05"], 1),
    "audit": (["-m", "symbounds", "audit"], 1),
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # peak resident memory of the largest process


def lay_out(checkout: Path, folder: Path) -> Path:
    """Copy the checkout's package as an installer would. Python run in `folder` finds this copy first."""
    fresh = shutil.ignore_patterns("__pycache__", "proofs_checks")
    package = shutil.copytree(checkout / "symbounds", folder / "symbounds", ignore=fresh)
    shutil.copytree(checkout / "proofs_checks", package / "proofs_checks", ignore=fresh)
    subprocess.run([sys.executable, "-m", "compileall", "-q", package], check=True)
    where = "import symbounds.proofs_checks as ledgers; print(symbounds.__file__, ledgers.__file__)"
    found = subprocess.check_output(
        [sys.executable, "-c", f"import symbounds; {where}"], cwd=folder, text=True
    )
    if found.count(str(package)) != 2:
        sys.exit(f"Python does not import the copy of {checkout}, but {found}")
    return folder


def cost(arguments: list[str], folder: Path) -> Cost:
    with subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"In the {folder.name} checkout, {arguments} ended with exit code {process.returncode}.")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 10**6)


def compare(job: str, folders: list[Path], repeats: int) -> bool:
    arguments, runs = JOBS[job]
    rounds = [[cost(arguments, folder) for folder in folders] for _ in range(runs * repeats)]
    met = []
    for figure, unit in zip(Cost._fields, ("s", "MB")):
        ours, theirs = ([getattr(run, figure) for run in side] for side in zip(*rounds))
        ratio = median(new / old for new, old in zip(ours, theirs))
        label = f"{job}: {median(ours):.3g} {unit} against {median(theirs):.3g} {unit}"
        met.append(report(label, ratio, at_most=TARGET))
    return all(met)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("other", type=Path, help="the checkout to compare with")
    parser.add_argument("--repeats", type=int, default=3, choices=range(1, 101), metavar="N")
    options = parser.parse_args()
    if not (options.other / "symbounds").is_dir():
        parser.error(f"{options.other} is not a checkout of symbounds")
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        checkouts = {"present": Path(__file__).parents[1], "other": options.other}
        folders = [lay_out(path, Path(scratch).resolve() / name) for name, path in checkouts.items()]
        met = [compare(job, folders, options.repeats) for job in JOBS]
    sys.exit(0 if all(met) else 1)
