import math
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from scipy.stats import beta
from sklearn import datasets
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

import symbounds as sb
from symbounds.gram.kernels import Linear
from symbounds.learning import hard_margin, rademacher

exact = np.vectorize(Fraction, otypes=[object])


def gapped(size, seed=0, features=3, gap=0.4):
    points = np.random.default_rng(seed).normal(size=(size, features))
    labels = np.where(points[:, 0] > 0, 1, -1)
    points[:, 0] += gap * labels
    return points, labels


def rows(result):
    return {row.name: row for row in result.bounds}


def number(text):
    return sb.enclose(text).lower


@pytest.fixture(scope="module")
def separable():
    return sb.certify(*gapped(3000), test=gapped(200, seed=1))


def test_the_margin_of_a_problem_solved_by_hand_has_30_digits():
    margin = sb.certify([[3, 4], [-3, -4], [9, 9]], ["b", "a", "b"]).margin
    assert margin.lower <= 5 and 5 - margin.lower < 1e-28 and margin.upper - margin.lower < 1e-29


def test_the_margin_is_that_of_the_classifier_in_exact_arithmetic(separable):
    points, labels = gapped(3000)
    normal = exact(separable.classifier._function.centres[0])
    squared = min(exact(points) @ normal * labels) ** 2 / (normal @ normal)
    assert separable.margin.lower**2 <= squared <= separable.margin.upper**2


def test_a_margin_in_floats_alone_holds_the_one_from_arb():
    points, labels = gapped(60)
    precise = sb.certify(points, labels, kernel="rbf", kernel_gamma=0.5).margin
    floats = sb.certify(rbf_kernel(points, gamma=0.5), labels, kernel="precomputed").margin
    assert floats.lower < precise.lower and precise.upper < floats.upper < floats.lower * Fraction(1 + 1e-9)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_the_fit_reaches_the_largest_margin(kernel):
    points, labels = gapped(1000)
    result = sb.certify(points, labels, kernel=kernel)
    function = result.classifier._function
    dual = hard_margin.fit_hard_margin(function.kernel, points, labels.astype(float)).dual
    gram = function.kernel.block(dual.centres, dual.centres)
    ceiling = math.sqrt(dual.weights @ gram @ dual.weights) / np.abs(dual.weights).sum()
    assert float(result.margin) == pytest.approx(ceiling, rel=1e-6)


def test_the_table_has_every_bound_and_each_row_can_be_evaluated_again(separable):
    assert list(rows(separable)) == [
        "wsss99.thm5.2",
        "improved.margin",
        "compression",
        "rademacher-margin",
        "test-set",
        "ep99.sec4.1",
        "improved.vgamma-empirical",
    ]
    for row in separable.bounds:
        assert sb.bound(row.name).evaluate(**row.inputs).value == row.value
        assert row.status == "ok" or row.reason
    assert number(rows(separable)["improved.margin"].inputs["gamma"]) <= separable.margin.lower


def test_the_classifier_is_rebuilt_from_its_support_points_alone(separable):
    points, labels = gapped(3000)
    support = hard_margin.fit_hard_margin(Linear(), points, labels.astype(float)).support
    alone = hard_margin.rebuild(
        Linear(), points[support], labels[support].astype(float), np.arange(len(support))
    )
    assert np.array_equal(alone.centres, separable.classifier._function.centres)
    k = len(support)
    expected = 1 - (0.05 / (3000 * math.comb(3000, k))) ** (1 / (3000 - k))
    assert float(rows(separable)["compression"].value) == pytest.approx(expected)


def test_the_test_set_bound_counts_the_errors_of_the_same_classifier():
    points, labels = gapped(300, seed=2, gap=-0.2)
    result = sb.certify(*gapped(100), test=(points, labels))
    errors = np.count_nonzero(result.classifier.predict(points) != labels)
    assert errors > 0
    assert float(rows(result)["test-set"].value) == pytest.approx(beta.isf(0.05, errors + 1, 300 - errors))


def test_the_training_set_is_no_test_set():
    points, labels = gapped(50)
    assert rows(sb.certify(points, labels, test=(points[::-2], labels[::-2])))["test-set"].value is None


def test_best_is_charged_an_equal_share_of_delta(separable):
    assert number(separable.best.inputs["delta"]) == Fraction(1, 100)
    assert separable.best.value.lower > rows(separable)[separable.best.name].value.upper


def test_the_share_of_delta_does_not_grow_when_the_sample_rules_bounds_out():
    result = sb.certify(*gapped(500, gap=-0.3), test=gapped(2000, seed=1, gap=-0.3))
    assert (result.best.name, number(result.best.inputs["delta"])) == ("test-set", Fraction(1, 100))


def test_the_shares_of_the_grid_of_margins_sum_to_one():
    assert sum(map(rademacher.share, range(-500, 501))) == 1 - Fraction(4, 3 * 502)
    assert [rademacher.grid_margin(j) * 8 for j in range(-2, 6)] == [6, 7, 8, 10, 12, 14, 16, 20]


@pytest.mark.parametrize("has_bias", [False, True])
def test_the_rademacher_row_pays_for_its_margin_and_its_bias(has_bias):
    points, labels = gapped(4000, gap=-0.05)
    points += [3 * has_bias, 0, 0]
    model = LinearSVC(fit_intercept=has_bias).fit(points, labels)
    row = rows(sb.certify(points, labels, model=model))["rademacher-margin"]
    gamma, trace, loss, delta = (number(row.inputs[key]) for key in ("gamma", "trace", "loss", "delta"))

    squared_norm, shares = np.sum(model.coef_**2), Fraction(1)
    if has_bias:
        exponent = round(math.log((trace - np.sum(points**2)) / 4000, 4))
        squared_norm, shares = (
            squared_norm + model.intercept_[0] ** 2 / 4**exponent,
            rademacher.share(exponent),
        )
    assert float(trace) == pytest.approx(np.sum(points**2) + (4000 * 4**exponent if has_bias else 0))
    index = next(j for j in range(-99, 99) if rademacher.grid_margin(j) == gamma)
    assert delta == shares * rademacher.share(index) / 20
    margins = labels * model.decision_function(points) / math.sqrt(squared_norm)
    assert 0 <= loss - np.clip(1 - margins / float(gamma), 0, 1).mean() < 1e-9


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_data_that_cannot_be_separated_gets_that_said_and_keeps_rademacher(kernel):
    points, labels = gapped(600, features=1, gap=1)
    points, labels = np.vstack([points, points[:5]]), np.concatenate([labels, -labels[:5]])
    result = sb.certify(points, labels, kernel=kernel)
    assert "could not be separated" in result.to_json()["notes"][0]
    assert result.training_errors == np.count_nonzero(result.classifier.predict(points) != labels) == 5
    assert [row.name for row in result.bounds if row.value] == ["rademacher-margin"]
    assert result.margin.upper < 0 and result.best.status == "ok"


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("points", [[[0.0], [0.0]], [[1.0], [1.0]]])
def test_data_with_no_signal_gets_no_useful_bound(points, kernel):
    result = sb.certify(points, [0, 1], kernel=kernel)
    assert result.best.status == "vacuous" and result.training_errors >= 1


@pytest.mark.parametrize("scale", [2.0**-300, 2.0**150])
def test_the_margin_bounds_do_not_depend_on_the_unit(scale):
    points, labels = gapped(2000)
    plain, scaled = rows(sb.certify(points, labels)), rows(sb.certify(points * scale, labels))
    for name in ("improved.margin", "compression", "wsss99.thm5.2"):
        assert float(scaled[name].value) == pytest.approx(float(plain[name].value), rel=0.02)


@pytest.mark.parametrize(
    "model",
    [
        SVC(kernel="linear", C=100),
        SVC(C=100, gamma=0.3),
        SVC(kernel="poly", gamma="auto", coef0=1),
        LinearSVC(C=10),
    ],
    ids=str,
)
def test_a_model_with_a_learned_bias_gets_the_bias_form_and_no_compression(model):
    points, signs = gapped(400, gap=1)
    labels = np.where(signs > 0, "yes", "no")
    result = sb.certify(points + 0.5, labels, model=model.fit(points + 0.5, labels))
    table = rows(result)
    assert table["improved.margin-bias"].value and "improved.margin" not in table
    assert table["wsss99.thm5.2"].value is None and "bias" in table["wsss99.thm5.2"].reason
    assert table["compression"].value is None
    fresh = gapped(300, seed=5, gap=0)[0]
    assert np.array_equal(result.classifier.predict(fresh), model.predict(fresh))
    if model.get_params().get("kernel", "linear") == "linear":
        expected = np.min(signs * model.decision_function(points + 0.5)) / np.linalg.norm(model.coef_)
        assert float(result.margin) == pytest.approx(expected)


def test_a_model_with_no_intercept_gets_theorem_5_2():
    points, labels = gapped(400)
    table = rows(sb.certify(points, labels, model=LinearSVC(fit_intercept=False, C=10).fit(points, labels)))
    assert table["wsss99.thm5.2"].value and table["improved.margin"].value


def test_a_model_on_a_precomputed_kernel_has_the_margin_of_its_twin():
    points, labels = gapped(80, gap=1)
    gram = rbf_kernel(points, gamma=0.25)
    direct = sb.certify(points, labels, model=SVC(gamma=0.25, C=100).fit(points, labels))
    given = sb.certify(gram, labels, model=SVC(kernel="precomputed", C=100).fit(gram, labels))
    assert float(given.margin) == pytest.approx(float(direct.margin), rel=1e-3)


def test_a_kernel_that_was_computed_from_the_sample_leaves_only_the_test_set_bound():
    points, labels = gapped(200, gap=1)
    result = sb.certify(points, labels, model=SVC(C=100).fit(points, labels), test=gapped(100, seed=1, gap=1))
    assert [row.name for row in result.bounds if row.value and row.is_error_bound] == ["test-set"]
    assert "gamma='scale'" in rows(result)["rademacher-margin"].reason
    assert sb.certify(points, labels, model=SVC().fit(points, labels)).best is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": SVC()}, "not fitted"),
        ({"model": make_pipeline(SVC())}, "last step"),
        ({"model": SVC().fit([[0], [1], [2]], [0, 1, 2])}, "3 classes"),
        ({"model": SVC(kernel="sigmoid").fit(*gapped(9))}, "sigmoid"),
        ({"model": SVC(kernel="poly", coef0=-1).fit(*gapped(9))}, "not positive semidefinite"),
        ({"model": SVC().fit(*gapped(9, features=2))}, "takes 2"),
        ({"model": SVC().fit(gapped(2)[0], [5, 6])}, "neither '6' nor '5'"),
        ({"model": SVC().fit(*gapped(9)), "kernel": "rbf"}, "leave out kernel"),
        ({"delta": 1}, "strictly between"),
        ({"delta": "x"}, "must be a number"),
        ({"test": gapped(9)[0]}, "no labels"),
        ({"test": gapped(9, features=2)}, "2 feature columns"),
        ({"label": -1}, "not both"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises(sb.InputError, match=message):
        sb.certify(*gapped(20), **options)


def test_a_delta_beyond_the_range_of_floats_works():
    row = rows(sb.certify(*gapped(3000), delta="2^-2000"))["compression"]
    k = row.inputs["k"]
    expected = 1 - (mpmath.mpf(2) ** -2000 / (3000 * math.comb(3000, k))) ** (mpmath.mpf(1) / (3000 - k))
    assert float(row.value) == pytest.approx(float(expected))


def test_digits_4_against_the_rest_gets_a_best_bound_below_a_fifth():
    digits = datasets.load_digits()
    result = sb.certify(digits.data / 16, digits.target, positive=4)
    assert result.best.value.upper < 0.2
    assert float(rows(result)["compression"].value) == pytest.approx(0.10, abs=0.02)


@pytest.mark.parametrize(
    ("load", "positive", "kernel", "separated"),
    [
        (datasets.load_iris, 0, "linear", True),
        (datasets.load_iris, 1, "linear", False),
        (datasets.load_iris, 1, "rbf", True),
        (datasets.load_wine, 0, "linear", True),
        (datasets.load_breast_cancer, 1, "linear", True),
    ],
)
def test_real_data_is_certified(load, positive, kernel, separated):
    points, labels = load(return_X_y=True)
    result = sb.certify(points, labels, positive=positive, kernel=kernel)
    wrong = (result.classifier.predict(points).astype(str) == str(positive)) != (labels == positive)
    assert (result.margin.lower > 0, np.count_nonzero(wrong)) == (separated, result.training_errors)
    assert (rows(result)["compression"].status == "ok") == separated


@pytest.mark.parametrize(
    "wrap", [scipy.sparse.csr_matrix, lambda points: pd.DataFrame(points, columns=list("abc"))]
)
def test_a_model_that_was_fitted_on_a_sparse_matrix_or_a_frame_keeps_its_predictions(wrap):
    points, labels = gapped(100)
    model, fresh = SVC(gamma=0.5).fit(wrap(points), labels), wrap(gapped(100, seed=1, gap=0)[0])
    assert np.array_equal(
        sb.certify(wrap(points), labels, model=model).classifier.predict(fresh), model.predict(fresh)
    )


def test_a_test_set_with_other_labels_is_refused():
    points = np.eye(3)
    with pytest.raises(sb.InputError, match="No label of the test X"):
        sb.certify(points, ["zero", "one", "two"], positive="one", test=(points, [0, 1, 2]))


def test_a_barely_indefinite_matrix_is_refused():
    gram, labels = np.eye(60), np.arange(60) % 2
    gram[:3, :3], labels[:3] = 1.5 * np.eye(3) - 0.5 - 10 * 2.0**-46, 1
    with pytest.raises(sb.InputError, match="not positive semidefinite"):
        sb.certify(gram, labels, kernel="precomputed")


@pytest.mark.parametrize("option", ["kernel_gamma", "coef0", "degree", "delta"])
def test_an_array_for_a_number_is_refused(option):
    with pytest.raises(sb.InputError, match=option):
        sb.certify(np.eye(2), [0, 1], kernel="poly", **{option: np.ones(2)})
