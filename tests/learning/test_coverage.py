"""How often each bound falls below the true error, on a distribution where that error is known exactly.

Points are uniform on the unit circle outside a gap, and labelled by the sign of their first coordinate.
"""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import binom

import symbounds as sb


def draw(rng, size, gap, noise):
    signs = rng.choice([-1, 1], size)
    angles = rng.uniform(gap - np.pi / 2, np.pi / 2 - gap, size)
    points = signs[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return points, np.where(rng.random(size) < noise, -signs, signs)


def true_error(result, gap, noise):
    across, along = result.classifier._function.centres[0]
    wrong = np.clip((abs(np.arctan2(along, across)) - gap) / (np.pi - 2 * gap), 0, 1)
    return noise + (1 - 2 * noise) * wrong


def simulate(trials, sample, delta, *, gap=0.0, noise=0.0):
    """For each bound: in how many trials it was below 1, and in how many below the true error."""
    rng, useful, violated = np.random.default_rng(0), Counter(), Counter()
    for _ in range(trials):
        result = sb.certify(*sample(rng), delta=delta, test=draw(rng, 400, gap, noise))
        for name, row in [*((row.name, row) for row in result.bounds), ("best", result.best)]:
            if row.is_error_bound and row.status == "ok":
                useful[name] += 1
                violated[name] += row.value.upper < true_error(result, gap, noise)
    return useful, violated


def too_often(violated, trials, delta):
    """The bounds whose violations would be a one-in-a-thousand event at a rate of delta."""
    return {name for name, count in violated.items() if binom.sf(count - 1, trials, delta) < 1e-3}


def test_no_bound_on_separable_samples_is_violated_more_often_than_delta():
    useful, violated = simulate(25, lambda rng: draw(rng, 1500, 0, 0), delta=0.1)
    assert all(useful[name] == 25 for name in ("improved.margin", "compression", "rademacher-margin", "best"))
    assert not too_often(violated, 25, 0.1)


def test_no_bound_on_noisy_samples_is_violated_more_often_than_delta_and_the_tightest_nearly_is():
    useful, violated = simulate(100, lambda rng: draw(rng, 1000, 0.3, 0.2), delta=0.4, gap=0.3, noise=0.2)
    assert useful["rademacher-margin"] == 100
    assert not too_often(violated, 100, 0.4)
    assert violated["test-set"] >= 25  # so a bound that is a little too low would be caught
    assert not too_often({"best": violated["best"]}, 100, 0.4 / 5)


def test_the_simulation_catches_every_training_bound_when_the_examples_are_not_independent():
    def copies_of_two_points(rng):
        angles = rng.uniform(1.1, 1.2) + np.array([0, 0.2])
        points = np.column_stack([np.cos(angles), np.sin(angles)]) * [[1], [-1]]
        return np.tile(points, (250_000, 1)), np.tile([1, -1], 250_000)

    _, violated = simulate(3, copies_of_two_points, delta=0.05)
    caught = {"wsss99.thm5.2", "improved.margin", "compression", "rademacher-margin", "best"}
    assert too_often(violated, 3, 0.05) == caught


# A finite population, so that every risk is a plain mean. Samples of it have ties and copies.
POPULATION = np.random.default_rng(1).uniform(-1, 1, (2000, 2))
SIGNAL = np.sin(2 * POPULATION[:, 0]) + POPULATION[:, 1] / 2
NOISE = np.random.default_rng(2).normal(size=2000)


def simulate_fits(trials, size, delta, *, regression=False, among=2000, **options):
    """As `simulate`, for samples from the first `among` of the population."""
    rng, useful, violated = np.random.default_rng(0), Counter(), Counter()
    targets = np.clip(SIGNAL + NOISE / 10, -2, 2) if regression else SIGNAL + NOISE / 5 > 0
    options |= {"regression": True, "range": (-2, 2)} if regression else {}
    for _ in range(trials):
        drawn = rng.integers(among, size=size)
        result = sb.certify(POPULATION[drawn], targets[drawn], delta=delta, **options)
        predictions = result.classifier.predict(POPULATION)
        risks = {"error": np.mean(predictions != targets)}
        if regression:
            distances, tube = np.abs(predictions - targets), float(result.to_json()["regression"]["tube"])
            losses = np.maximum(distances - options.get("tube", 0), 0) ** options.get("power", 1)
            risks = {"loss": losses.mean(), "tube": np.mean(distances > tube)}
        for name, row in [*((row.name, row) for row in result.bounds), ("best", result.best)]:
            if row.is_error_bound and row.status == "ok":
                useful[name] += 1
                violated[name] += row.value.upper < risks[row.to_json()["kind"]]
    return useful, violated


@pytest.mark.parametrize(
    ("trials", "options", "names"),
    [
        (40, {"C": 4}, "support-count"),
        (8, {"kernel": "auto"}, "support-count"),
        (5, {"holdout": 0.3}, "test-set"),
        (25, {"regression": True, "kernel": "rbf", "C": 9, "tube": 0.2, "power": 2}, "support-count"),
        (25, {"regression": True, "C": 1, "tube": 0.3, "holdout": 0.5}, "test-loss test-set rademacher-loss"),
        (6, {"regression": True}, "support-count support-count-loss"),
    ],
    ids=str,
)
def test_no_row_of_a_soft_margin_or_a_search_is_violated_more_often_than_delta(trials, options, names):
    useful, violated = simulate_fits(trials, 150, 0.2, **options)
    assert all(useful[name] == trials for name in [*names.split(), "best"])
    assert not too_often(violated, trials, 0.2)


def test_the_simulation_catches_the_regression_rows_when_the_sample_misses_most_of_the_population():
    options = {"kernel": "rbf", "kernel_gamma": 9, "C": 9, "tube": 0.1, "holdout": 0.5}
    _, violated = simulate_fits(3, 2000, 0.05, regression=True, among=4, **options)
    assert too_often(violated, 3, 0.05) >= {"test-loss", "test-set", "best"}
