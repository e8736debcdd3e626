"""How often each bound falls below the true error, on a distribution where that error is known exactly.

Points are uniform on the unit circle outside a gap, and labelled by the sign of their first coordinate.
"""

from collections import Counter

import numpy as np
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
