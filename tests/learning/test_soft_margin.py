"""The soft margin with a bias: its certificate against an exact minimiser, and the choice of kernel."""

import pickle
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from flint import fmpq, fmpq_mat
from sklearn.datasets import make_classification, make_moons
from sklearn.metrics.pairwise import rbf_kernel

import symbounds as sb
from symbounds import progress
from symbounds.gram import products
from symbounds.gram.kernels import Linear
from symbounds.gram.options import KernelOptions
from symbounds.learning import newton
from symbounds.learning.duality import certify_fit
from symbounds.learning.hinge import Problem, Sample


def row(result, name="support-count"):
    return next(row for row in result.bounds if row.name == name)


def exact_minimiser(gram, sides, cost):
    """The values of f* at the examples, by trying each side as inactive, tight or violated, in fractions."""
    for states in product((0, 1, 2), repeat=len(sides)):
        free = [side for side, state in zip(sides, states) if state == 1]
        base = [sum(cost * s * line[i] for (i, s, _), t in zip(sides, states) if t == 2) for line in gram]
        matrix = fmpq_mat([[s * t * gram[i][j] for j, t, _ in free] for i, s, _ in free])
        if free and matrix.det() == 0:
            continue
        duals = matrix.solve(fmpq_mat([[b - s * base[i]] for i, s, b in free])).entries() if free else []
        values = [
            v + sum(a * s * line[i] for a, (i, s, _) in zip(duals, free)) for v, line in zip(base, gram)
        ]
        shortfalls = [level - s * values[i] for i, s, level in sides]
        if all(0 <= a <= cost for a in duals) and all(d * (t - 1) >= 0 for d, t in zip(shortfalls, states)):
            return values, {i for (i, _, _), shortfall in zip(sides, shortfalls) if shortfall >= 0}
    raise AssertionError("no minimiser")


@pytest.mark.parametrize("seed", range(12))
def test_the_certificate_holds_of_the_exact_minimiser_whatever_the_solver_returns(seed):
    rng, is_real, is_linear = np.random.default_rng(seed), seed % 2, seed % 4 < 2
    points = rng.integers(-2, 3, (3 if is_real else 6, 1 + seed % 3))  # so there are ties and copies
    targets = rng.integers(-3, 4, 3) if is_real else rng.choice([-1, 1], 6)
    gram = points @ points.T if is_linear else (points @ points.T + 1) ** 2
    sides = [
        (i, s, s * y - is_real) for i, y in enumerate(targets.tolist()) for s in ((1, -1) if is_real else [y])
    ]
    values, kept = exact_minimiser((gram + 1).tolist(), sides, fmpq(7, 10))

    kernel = Linear() if is_linear else KernelOptions("poly", 1, 2, 1).build(1)
    problem = Problem(kernel, Fraction(7, 10), float(is_real))
    sample = Sample.of(points * 1.0, targets * 1.0, offset=0.0 if is_real else None)
    solved = newton.solve(problem, sample, accuracy=1e-6).weights
    for noise in (0, 1e-6, 1e-2, 10):
        fit = certify_fit(problem, sample, solved + noise * rng.normal(size=len(solved)))
        assert fit.kept >= min(len(kept) + 1, len(points))
        assert np.abs(fit.lower[sample.kinds] - [float(value) for value in values]).max() <= fit.drift
        assert noise or (fit.drift < 1e-4 and fit.kept <= len(kept) + 1)


def test_a_solver_that_fails_gives_no_bound(monkeypatch):
    def wrong(problem, sample, **_):
        return newton.Solution(sample.targets * 1e-3, sample.targets, 0.0)

    monkeypatch.setattr(newton, "solve", wrong)
    found = row(sb.certify(*make_moons(100, random_state=0), kernel="rbf", C=10))
    assert found.value is None and "duality gap" in found.reason


def test_copies_on_the_margin_all_count_and_an_unbounded_kernel_keeps_one_more():
    points, labels = (
        [[1]] * 7 + [[-1]] * 5 + [[3]] * 50 + [[-4]] * 50,
        [1] * 7 + [0] * 5 + [1] * 50 + [0] * 50,
    )
    assert row(sb.certify(points, labels, C=100)).inputs == {"m": 112, "k": 13, "delta": "0.05"}


@pytest.mark.parametrize("cache", [products._CACHE_BYTES, 8 * 600 * 40])
def test_the_count_is_that_of_the_margins_and_needs_no_large_cache(monkeypatch, cache):
    monkeypatch.setattr(products, "_CACHE_BYTES", cache)
    points, labels = make_classification(600, 6, flip_y=0.05, random_state=0)
    result = sb.certify(points, labels, kernel="rbf", kernel_gamma=0.5, C=2)
    function = result.classifier._function
    margins = (2 * labels - 1) * (
        rbf_kernel(points, function.centres, gamma=0.5) @ function.weights + function.bias
    )
    assert np.sum(margins < 1 + 1e-6) <= row(result).inputs["k"] <= np.sum(margins < 1.01)
    assert (
        result.training_errors == np.sum(margins <= 0) == np.sum(result.classifier.predict(points) != labels)
    )


def test_a_precomputed_kernel_keeps_what_its_twin_keeps_and_one_more():
    points, labels = make_moons(80, noise=0.2, random_state=0)
    direct = sb.certify(points, labels, kernel="rbf", kernel_gamma=1, C=4)
    given = sb.certify(rbf_kernel(points, gamma=1), labels, kernel="precomputed", C=4)
    assert row(given).inputs["k"] == row(direct).inputs["k"] + 1


@pytest.mark.parametrize("scale", [1e-2, 1, 1e4])
def test_the_search_works_at_any_scale_and_pays_for_every_candidate(scale):
    points, labels = make_moons(300, noise=0.1, random_state=0)
    result = sb.certify(points * scale, labels, kernel="auto", delta="0.05")
    assert result.best.name == "support-count" and result.best.value.upper < 0.15
    assert sb.enclose(result.best.inputs["delta"]).upper == Fraction(1, 20 * 208 * 2)
    assert sb.enclose(row(result, "rademacher-margin").inputs["delta"]).upper < Fraction(1, 20 * 25 * 9)
    search = pickle.loads(pickle.dumps(result)).to_json()["search"]
    assert search["candidates"] == 208 and 5 < len(search["tried"]) < 60


def test_a_scale_beyond_the_candidates_is_named():
    points, labels = make_moons(40, random_state=0)
    assert "Change their units" in sb.certify(points * 1e-5, labels, kernel="auto").notes[0]


def test_a_search_reports_progress_and_at_its_timeout_certifies_what_it_has():
    stages = set()
    with progress.reported_to(lambda stage, *_: stages.add(stage)):
        result = sb.certify(*make_moons(300, noise=0.1, random_state=0), kernel="auto", timeout=1e-9)
    search = result.to_json()["search"]
    assert "Choosing the kernel and C" in stages and search["timed_out"] and len(search["tried"]) == 1
    assert row(result).status == "ok" and any("time ran out" in note for note in result.notes)


def test_a_large_search_that_runs_out_of_time_certifies_a_fit_on_a_part_and_pays_for_that():
    result = sb.certify(*make_moons(4000, noise=0.1, random_state=0), kernel="auto", timeout=1e-9)
    assert (result.m, row(result).inputs["m"], result.best.value.upper < 0.2) == (4000, 1500, True)
    assert sb.enclose(row(result).inputs["delta"]).upper == Fraction(1, 20 * 416)


def test_a_poor_default_says_so_with_the_baseline_and_the_flag():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(200, 1)) + 10
    result = sb.certify(points, points[:, 0] > 9)
    share = np.mean(points <= 9)
    assert result.to_json()["baseline"] == {"prediction": "True", "risk": share}
    assert "constant" in result.notes[-1] and f"{share:.3g}" in result.notes[-1]
    assert "kernel='auto'" in result.notes[-1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"C": 0}, "above 0"),
        ({"C": "pi"}, "decimal or a fraction"),
        ({"C": 1, "kernel": "auto"}, "leave out C"),
        ({"kernel_gamma": 1, "kernel": "auto"}, "leave out kernel_gamma"),
        ({"timeout": 0, "kernel": "auto"}, "positive number of seconds"),
        ({"holdout": 0.01}, "holds out none"),
        ({"holdout": 0.99}, "fewer than 2"),
        ({"holdout": 20}, "share below 1"),
        ({"holdout": 0.2, "seed": -1}, "whole number"),
        ({"holdout": 0.2, "test": ([[1, 1]], [1])}, "do not go together"),
        ({"holdout": 0.2, "model": object()}, "may have seen"),
        ({"holdout": 0.2, "kernel": "precomputed"}, "leave out holdout"),
        ({"seed": 0}, "seed needs holdout"),
        ({"tube": 1}, "tube needs regression"),
        ({"gamma": 1}, "kernel_gamma"),
        ({"regression": True}, "needs range"),
        ({"regression": True, "range": "1"}, "LOW..HIGH"),
        ({"regression": True, "range": "1..0"}, "lower number"),
        ({"regression": True, "range": "0..1", "tube": 1}, "below the width"),
        ({"regression": True, "range": "0..1", "power": 0.5}, "from 1 to 16"),
        ({"regression": True, "range": "0..1", "positive": 1}, "no classes"),
        ({"regression": True, "range": (0, 0.5)}, r"y, row \d+: the target 1.0 is outside the range 0..0.5"),
    ],
)
def test_bad_options_are_refused_before_any_fit(monkeypatch, options, message):
    monkeypatch.delattr(newton, "solve")
    with pytest.raises(sb.InputError, match=message):
        sb.certify(*make_moons(20, random_state=0), **options)
