"""Speed and memory of `spectrum` and `certify`, beside uncertified routes.

OPENBLAS_NUM_THREADS=1 python benchmarks/data.py [dense] [tall] [large] [certify] [soft] [auto] [small]
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

import mpmath
import numpy as np
from flint import arb_mat
from measure import best_times, machine, report, run_python
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

import symbounds as sb
from symbounds.kernel.limits import precision


def normal(rows: int, columns: int) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(rows, columns))


def float_rbf(points: np.ndarray) -> np.ndarray:
    return np.exp(-((points[:, None] - points) ** 2).sum(axis=2) / points.shape[1])


def relative_width(spectrum: sb.Spectrum) -> float:
    return np.max(spectrum.upper - spectrum.lower) / spectrum.lower[0]


def rbf_megabytes(rows: int, columns: int) -> float:
    points = f"np.random.default_rng(0).normal(size=({rows}, {columns}))"
    run = run_python("-c", f"import numpy as np, symbounds as sb; sb.spectrum({points}, kernel='rbf')")
    assert run.exit_code == 0
    return run.megabytes


def dense() -> list[bool]:
    size = 2000
    matrices = (rbf_megabytes(size, 10) - rbf_megabytes(10, 10)) * 10**6 / (8 * size**2)
    points = normal(size, 10)
    gram, results = float_rbf(points), []
    ours, theirs = best_times(
        lambda: results.append(sb.spectrum(points, kernel="rbf")), lambda: np.linalg.eigh(gram), repeats=3
    )
    return [
        report("dense RBF, m = 2000, d = 10: time over eigh of the given matrix", ours / theirs, at_most=2),
        report("  greatest width", relative_width(results[0]), at_most=1e-9, unit="lambda_1"),
        report("  peak memory beyond start-up", matrices, at_most=6, unit="m^2 doubles"),
    ]


def tall() -> list[bool]:
    points = normal(10**6, 20)
    ours, theirs = best_times(lambda: sb.spectrum(points), lambda: np.linalg.eigvalsh(points.T @ points))
    return [
        report("linear, m = 10^6, d = 20: time over eigvalsh(X'X)", ours / theirs, at_most=3),
        report("  greatest width", relative_width(sb.spectrum(points)), unit="lambda_1"),
    ]


def large() -> list[bool]:
    megabytes, points, results = rbf_megabytes(10**5, 2), normal(10**5, 2), []
    more, fewer = best_times(
        lambda: results.append(sb.spectrum(points, kernel="rbf")),
        lambda: sb.spectrum(points[: 10**4], kernel="rbf"),
        repeats=2,
    )
    return [
        report("RBF, m = 10^5, d = 2: time over that at m = 10^4", more / fewer, at_most=15),
        report("  greatest width", relative_width(results[0]), unit="lambda_1"),
        report("  peak memory", megabytes, at_most=500, unit="MB"),
    ]


def certify() -> list[bool]:
    points = normal(10**6, 5)
    labels = np.sign(points[:, 0])
    points[:, 0] += labels / 2
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "separable.csv")
        np.savetxt(path, np.column_stack([points, labels]), fmt="%.17g", delimiter=",")
        command = ["-m", "symbounds", "certify", str(path), "--label", "-1", "--json"]
        run = run_python(*command)
        answer = json.loads(
            subprocess.run([sys.executable, *command], capture_output=True, check=True).stdout
        )
    values = {row["name"]: float(row["value"]["upper"]) for row in answer["bounds"]}
    return [
        report(
            "certify, CSV of 10^6 separable points, d = 5: peak memory",
            run.megabytes,
            at_most=1000,
            unit="MB",
        ),
        report("  time", run.seconds, unit="s"),
        report("  Theorem 5.2", values["wsss99.thm5.2"], at_most=1, unit=""),
        report("  improved margin bound", values["improved.margin"], unit=""),
    ]


def noisy(rows: int, repeated: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Two overlapping classes in 10 dimensions, with the first row `repeated` times."""
    points, labels = make_classification(rows, 10, n_informative=5, flip_y=0.05, random_state=0)
    points[:repeated], labels[:repeated] = points[0], labels[0]
    return points, labels


def cpu_ratio(ours: Callable[[], object], theirs: Callable[[], object], repeats: int = 1) -> float:
    return min(timeit.repeat(ours, timer=time.process_time, number=1, repeat=repeats)) / min(
        timeit.repeat(theirs, timer=time.process_time, number=1, repeat=repeats)
    )


def peak_megabytes() -> float:
    return (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 10**6
    )


def soft() -> list[bool]:
    met = []
    for (rows, repeated), kernel in product(
        [(1000, 0), (3000, 0), (10000, 0), (10000, 3000)], ("rbf", "linear")
    ):
        points, labels = noisy(rows, repeated)
        gamma = 0.1 if kernel == "rbf" else None
        ratio = cpu_ratio(
            partial(sb.certify, points, labels, kernel=kernel, kernel_gamma=gamma, C=1),
            partial(SVC(kernel=kernel, gamma=0.1, C=1).fit, points, labels),
            repeats=3 if rows < 5000 else 1,
        )
        met.append(
            report(f"{kernel}, C = 1, m = {rows}, {repeated} copies: CPU over SVC.fit", ratio, at_most=5)
        )
    return [*met, report("  peak memory so far", peak_megabytes(), at_most=2000, unit="MB")]


def auto() -> list[bool]:
    met, grid = [], {"C": [0.1, 1, 10, 100], "gamma": [0.0001, 0.001, 0.01, 0.1, 1]}
    sb.certify(*noisy(100), C=1)  # loads the catalogue
    for rows in (1000, 4000):
        points, labels = noisy(rows)
        search = GridSearchCV(SVC(), grid, cv=5)
        ratio = cpu_ratio(
            partial(sb.certify, points, labels, kernel="auto"), partial(search.fit, points, labels)
        )
        met.append(report(f"kernel auto, m = {rows}: CPU over a 5-fold search of 20 SVCs", ratio, at_most=1))
    return [*met, report("  peak memory so far", peak_megabytes(), at_most=2000, unit="MB")]


def small() -> list[bool]:
    points = normal(100, 10)
    gram = float_rbf(points).tolist()

    def by_arb() -> None:
        with precision(128):
            arb_mat(gram).eig(multiple=True)

    (ours,) = best_times(lambda: sb.spectrum(points, kernel="rbf"))
    others = {
        "mpmath.eigsy (53 bits, uncertified)": lambda: mpmath.eigsy(mpmath.matrix(gram), eigvals_only=True),
        "Arb's eig (128 bits)": by_arb,
        "our own 30 digits": lambda: sb.spectrum(points, kernel="rbf", digits=30),
    }
    times = best_times(*others.values(), repeats=1)
    return [report(f"RBF, m = 100: {name} over ours", seconds / ours) for name, seconds in zip(others, times)]


if __name__ == "__main__":
    parts = {part.__name__: part for part in (dense, tall, large, certify, soft, auto, small)}
    print(machine())
    met = [all(parts[name]()) for name in sys.argv[1:] or parts]
    sys.exit(not all(met))
