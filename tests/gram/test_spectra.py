import json
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.metrics.pairwise import pairwise_kernels

import symbounds as sb
from symbounds import memory
from symbounds.gram import method as routes
from symbounds.readers.lists import parse_list

rng = np.random.default_rng(0)
BASE = rng.normal(size=(12, 3))
SAMPLES = {
    "plain": BASE,
    "duplicates": BASE[[0, 1, 2, 0, 1, 2, 0, 3, 3, 4]],
    "huge offset": BASE + 1e8,
    "tiny": BASE * 1e-160,
    "huge": BASE * 1e20,
    "clusters": np.repeat(BASE[:3], 4, axis=0) + BASE * 1e-9,
    "mixed scales": BASE * [1e6, 1, 1e-6],
    "wide": rng.normal(size=(4, 9)),
    "zero column": BASE * [1, 0, 1],
    "zeros": np.zeros((5, 2)),
    "one point": BASE[:1],
}
KERNELS = {
    "linear": ({}, lambda x, y: mpmath.fdot(x, y)),
    "affine": (
        {"kernel": "poly", "kernel_gamma": 1, "coef0": 1, "degree": 1},
        lambda x, y: mpmath.fdot(x, y) + 1,
    ),
    "square": (
        {"kernel": "poly", "kernel_gamma": "1/3", "degree": 2},
        lambda x, y: (mpmath.fdot(x, y) / 3) ** 2,
    ),
    "cubic": (
        {"kernel": "poly", "kernel_gamma": 0.1, "coef0": "sqrt(2)"},
        lambda x, y: (mpmath.fdot(x, y) / 10 + mpmath.sqrt(2)) ** 3,
    ),
    "rbf": (
        {"kernel": "rbf", "kernel_gamma": 0.3},
        lambda x, y: mpmath.exp(-3 * sum((a - b) ** 2 for a, b in zip(x, y)) / 10),
    ),
}


def reference(points, kernel, bits=400):
    """The eigenvalues by mpmath, descending, and a generous bound on their error."""
    with mpmath.workprec(bits):
        rows = [[mpmath.mpf(x) for x in row] for row in points.tolist()]
        gram = mpmath.matrix([[kernel(x, y) for y in rows] for x in rows])
        values = sorted(mpmath.eigsy(gram, eigvals_only=True), reverse=True)
        fractions = [Fraction(*map(int, mpmath.libmp.to_rational(mpmath.mpf(v)._mpf_))) for v in values]
    return fractions, fractions[0] / 2 ** (bits - 30)


def assert_encloses(spectrum, values, slack):
    assert spectrum.m == len(values)
    assert np.all(np.diff(spectrum.lower) <= 0) and np.all(np.diff(spectrum.upper) <= 0)
    for lower, value, upper in zip(spectrum.lower.tolist(), values, spectrum.upper.tolist()):
        assert Fraction(lower) - slack <= value <= Fraction(upper) + slack


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_every_eigenvalue_is_enclosed_narrowly(sample, kernel):
    options, formula = KERNELS[kernel]
    spectrum = sb.spectrum(SAMPLES[sample], **options)
    assert_encloses(spectrum, *reference(SAMPLES[sample], formula))
    assert np.max(spectrum.upper - spectrum.lower) <= 1e-12 * spectrum.upper[0] + 1e-290


@pytest.mark.parametrize("max_rank", [1, 4, 9])
@pytest.mark.parametrize("sample", ["plain", "duplicates", "huge offset", "tiny", "huge", "clusters"])
def test_a_cholesky_factor_of_any_rank_encloses_every_eigenvalue(sample, max_rank):
    options, formula = KERNELS["rbf"]
    spectrum = sb.spectrum(SAMPLES[sample], **options, max_rank=max_rank)
    assert spectrum.to_json()["route"] == "cholesky"
    assert_encloses(spectrum, *reference(SAMPLES[sample], formula))


def test_large_rbf_data_takes_the_cholesky_route_and_agrees_with_the_dense_one(monkeypatch):
    points = np.random.default_rng(1).uniform(size=(500, 2))
    dense = sb.spectrum(points, kernel="rbf")
    monkeypatch.setattr(routes, "_ALWAYS_DENSE", 100)
    factored = sb.spectrum(points, kernel="rbf")
    assert (dense._route, factored._route, factored.notes) == ("dense", "cholesky", ())
    assert np.all(factored.lower <= dense.upper) and np.all(dense.lower <= factored.upper)
    assert np.max(factored.upper - factored.lower) < 1e-9 * factored.upper[0]


def test_a_factor_that_stops_early_says_so():
    assert "max_rank" in sb.spectrum(BASE, kernel="rbf", max_rank=2).notes[0]


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("sample", ["plain", "duplicates", "huge offset", "clusters", "wide", "zeros"])
def test_chosen_digits_are_relative_to_each_eigenvalue(sample, kernel):
    options, formula = KERNELS[kernel]
    spectrum = sb.spectrum(SAMPLES[sample], **options, digits=40)
    values, slack = reference(SAMPLES[sample], formula, bits=900)
    assert_encloses(spectrum, values, slack)
    for enclosure, value in zip(spectrum.enclosures(), values):
        assert enclosure.lower - slack <= value <= enclosure.upper + slack
        assert enclosure.upper - enclosure.lower <= enclosure.lower / 10**40


def test_repeated_eigenvalues_get_their_digits_too():
    matrix = np.kron(np.eye(3), [[2.0, 1, 0], [1, 2, 1], [0, 1, 2]])
    enclosures = sb.spectrum(matrix, kernel="precomputed", digits=30).enclosures()
    assert {str(enclosure) for enclosure in enclosures[:3]} == {
        "3.41421356237309504880168872421"
    }  # 2 + sqrt(2)


def test_raw_breast_cancer_data_has_rank_31_where_floats_give_negative_eigenvalues():
    points = load_breast_cancer().data
    assert np.count_nonzero(np.linalg.eigvalsh(points @ points.T + 1) < 0) > 100
    spectrum = sb.spectrum(points, **KERNELS["affine"][0])
    assert np.count_nonzero(spectrum.lower) == np.count_nonzero(spectrum.upper) == 31
    evaluation = sb.bound("wsss99.thm5.2").evaluate(m=569, gamma="0.001", delta=0.05, eigenvalues=spectrum)
    assert evaluation.details["k_star"] == 31


@pytest.mark.parametrize("metric", ["linear", "rbf", "poly"])
def test_a_gram_matrix_that_was_computed_in_floats_is_accepted(metric):
    points = np.random.default_rng(2).normal(size=(25, 2))
    matrix = pairwise_kernels(points, metric=metric)
    entries = (matrix + matrix.T) / 2
    values, slack = reference(np.arange(25.0)[:, None], lambda i, j: entries[int(i[0]), int(j[0])], bits=200)
    assert_encloses(sb.spectrum(matrix, kernel="precomputed"), values, slack)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, 0, 0], [0, 1, 0]], "2 rows and 3 columns"),
        ([[1, 0.5], [0.4, 1]], "not symmetric: row 1, column 2 is 0.5"),
        ([[1, 0], [0, -1e-9]], "semidefinite.* row 2, column 2"),
        ([[1, 2], [2, 1]], "semidefinite.* row 1, column 2"),
        ([[1, -0.6, -0.6], [-0.6, 1, -0.6], [-0.6, -0.6, 1]], "eigenvalue of about -0.2.* row 3, column 3"),
    ],
)
@pytest.mark.parametrize("digits", [None, 20])
def test_a_matrix_that_is_no_gram_matrix_is_refused_with_its_place(matrix, message, digits):
    with pytest.raises(sb.InputError, match=message):
        sb.spectrum(matrix, kernel="precomputed", digits=digits)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kernel": "gaussian"}, "Did you mean 'rbf'"),
        ({"kernel": "rbf", "kernel_gamma": 0}, "above 0"),
        ({"kernel": "rbf", "kernel_gamma": "scale"}, "fixed before"),
        ({"kernel": "rbf", "kernel_gamma": "1/0"}, "undefined"),
        ({"kernel": "rbf", "kernel_gamma": "1e-400"}, "between"),
        ({"kernel": "poly", "coef0": -1}, "not positive semidefinite"),
        ({"kernel": "poly", "degree": 2.5}, "whole number"),
        ({"kernel": "poly", "degree": 100, "kernel_gamma": 1e9}, "exceeds the limit"),
        ({"digits": 5000}, "from 1 to 1000"),
        ({"max_rank": 0}, "max_rank"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(sb.InputError, match=message):
        sb.spectrum(BASE, **options)


def test_a_spectrum_too_large_for_memory_is_refused_before_it_starts(monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 48 * 10**6)
    with pytest.raises(sb.InputError, match="About 1,000 examples would fit"):
        sb.spectrum(np.ones((10**5, 40)), kernel="poly", degree=9)


SPECTRAL_BOUNDS = {
    "wsss99.thm5.2": {"m": 300, "gamma": "0.5", "delta": "0.05"},
    "wsss99.thm5.3": {"m": 300, "epsilon": "0.1"},
    "ep99.sec4.1": {"A": 1, "gamma": "0.5"},
    "improved.psi": {"m": 300, "rho": "0.2", "kappa": "0.1", "s": "0.07"},
    "improved.covering": {"m": 300, "epsilon": "0.3"},
    "improved.margin": {"m": 300, "gamma": "0.9", "delta": "0.05"},
    "improved.margin-bias": {"m": 300, "gamma": "0.9", "delta": "0.05"},
    "improved.vgamma-empirical": {"m": 300, "A": 1, "gamma": "0.5"},
}


@pytest.mark.parametrize("name", SPECTRAL_BOUNDS)
def test_a_bound_over_wide_enclosures_is_above_its_value_at_the_eigenvalues(name):
    points = np.random.default_rng(3).uniform(size=(300, 2))
    wide = sb.spectrum(points, kernel="rbf", max_rank=16)
    eigenvalues = list(map(Fraction, sb.spectrum(points, kernel="rbf").lower.tolist()))
    over_enclosures = sb.bound(name).evaluate(eigenvalues=wide, **SPECTRAL_BOUNDS[name])
    at_eigenvalues = sb.bound(name).evaluate(eigenvalues=eigenvalues, **SPECTRAL_BOUNDS[name])
    assert over_enclosures.value.upper >= at_eigenvalues.value.lower


def test_the_json_of_a_spectrum_reads_back_as_enclosures_even_if_cut(tmp_path):
    spectrum = sb.spectrum(BASE, kernel="rbf")
    (tmp_path / "s.json").write_text(json.dumps(spectrum.to_json(top=4)))
    again = parse_list((tmp_path / "s.json").read_bytes(), "s.json")
    assert np.all(again.lower <= spectrum.lower) and np.all(spectrum.upper <= again.upper)
    assert again.upper[:4] == pytest.approx(spectrum.upper[:4], rel=1e-14)
