"""The best constant prediction, and what to say of a classifier that hardly beats it."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

import numpy as np
from scipy import optimize

from symbounds.errors import option
from symbounds.learning.certification import Baseline, Certification
from symbounds.learning.loss import Loss
from symbounds.learning.request import Request
from symbounds.learning.trained import Trained
from symbounds.readers.dataset import Floats
from symbounds.readers.labels import Classes
from symbounds.readers.numbers import quoted

_POOR = 3 / 4  # of the baseline's error


def of_labels(labels: list[str]) -> Baseline:
    [(label, count)] = Counter(labels).most_common(1)
    return Baseline(label, (len(labels) - count) / len(labels))


def of_signs(classes: Classes, signs: Floats) -> Baseline:
    positive = int(np.count_nonzero(signs > 0))
    label = classes.positive if 2 * positive > len(signs) else classes.negative_name
    return Baseline(label, min(positive, len(signs) - positive) / len(signs))


def of_targets(loss: Loss, targets: Floats) -> Baseline:
    def risk(share: float) -> float:
        return float(loss.estimates(targets, np.asarray(targets.min() + share * np.ptp(targets))).mean())

    found = optimize.minimize_scalar(risk, bounds=(0, 1), method="bounded")
    greatest = float(min(loss.greatest, Fraction(10**300)))
    return Baseline(f"{targets.min() + found.x * np.ptp(targets):.4g}", float(found.fun) * greatest)


def with_advice(result: Certification, request: Request, trained: Trained) -> Certification:
    baseline = result._summary.baseline
    if baseline is None or request.loss or trained.separated:
        return result
    error = result.training_errors / result.m
    if np.all(trained.lower > 0) or np.all(trained.upper < 0) or not trained.function.weights.any():
        finding = "The classifier is constant on the sample."
    elif error > _POOR * baseline.risk:
        finding = f"The classifier is poor: it errs on {error:.3g} of its training examples."
    elif result.best is None or result.best.value is None or result.best.value.upper >= baseline.risk:
        finding = "No bound is below the error of a constant prediction."
    else:
        return result
    advice = (
        f"{finding} The majority baseline, always {quoted(baseline.prediction)}, errs on {baseline.risk:.3g}."
    )
    flags = [] if request.chooses_kernel else [option("kernel", "auto")]
    flags += [] if request.holdout else [option("holdout", 0.2)]
    if flags and trained.fitted_here and request.kernel.kernel != "precomputed":
        advice += f" Try {', or '.join(flags)}."
    return replace(result, notes=(*result.notes, advice), _summary=replace(result._summary, advice=advice))
