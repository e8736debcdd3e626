"""A certificate is about the predictor and the data that the user has."""

import pickle
import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, LinearSVC, NuSVC

import symbounds as sb
from symbounds.cli import main
from symbounds.learning import repeats
from symbounds.readers.dataset import Layout
from symbounds.render.views.certifications import at_most, conclusion, facts


def sample(size, seed=0):
    points = np.random.default_rng(seed).normal(size=(size, 2))
    labels = (points[:, 0] > 0).astype(int)
    points[:, 0] += labels - 0.5
    return points, labels


def sorted_by_class(size=60):
    points, labels = sample(size)
    return pd.DataFrame(points, columns=["a", "b"]).assign(y=labels).sort_values("y", ignore_index=True)


def row(result, name):
    return next(row for row in result.bounds if row.name == name)


@pytest.mark.parametrize("spelling", ["H.", "He", "1"])
def test_a_test_label_that_training_lacks_is_named(spelling):
    points, _ = sample(6)
    with pytest.raises(sb.InputError, match=f"example 3: the label '{spelling}' does not occur"):
        sb.certify(points, list("HABHAB"), positive="H", test=(points + 1, ["A", "H", spelling, *"BAB"]))


@pytest.mark.parametrize("classes", [("1.1", "1.10"), ("1", "1.0"), ("TRUE", "true"), ("a", "a ")])
def test_a_model_whose_classes_read_as_one_is_refused(classes):
    points, sides = sample(20)
    labels = np.array(classes)[sides]
    with pytest.raises(sb.InputError, match="read as one label"):
        sb.certify(points, labels, model=LinearSVC().fit(points, labels))


@pytest.mark.parametrize("base", [LinearSVC, SVC, NuSVC])
@pytest.mark.parametrize("method", ["predict", "decision_function"])
def test_a_model_with_its_own_way_to_predict_is_refused_even_if_it_agrees_on_the_sample(base, method):
    def clipped(self, points):
        return getattr(base, method)(self, np.where(np.abs(points) < 50, points, 0))

    points, labels = sample(20)
    patched = base().fit(points, labels)
    setattr(patched, method, clipped.__get__(patched))
    for model in (type("Clipped", (base,), {method: clipped})().fit(points, labels), patched):
        with pytest.raises(sb.InputError, match=f"has its own {method}"):
            sb.certify(points, labels, model=model)


def test_a_subclass_that_only_fits_differently_is_certified():
    class Weighted(LinearSVC):
        def fit(self, points, labels):
            return super().fit(points, labels, sample_weight=labels + 1)

    points, labels = sample(30)
    assert sb.certify(points, labels, model=Weighted().fit(points, labels)).training_errors == 0


@pytest.mark.parametrize("shift", [1e-6, 5])
def test_a_model_that_does_not_predict_by_its_coefficients_is_refused(shift):
    points, labels = sample(20)
    model = SVC(gamma=1).fit(points, labels)
    model.intercept_ = model.intercept_ + shift  # libsvm predicts from a private copy
    with pytest.raises(sb.InputError, match="does not predict as its coefficients say"):
        sb.certify(points, labels, model=model)


def test_a_tie_that_the_model_rounds_the_wrong_way_counts_as_an_error():
    points, labels = sample(20)
    model = LinearSVC().fit(points, labels)
    model.coef_, model.intercept_ = np.array([[1.0, 2.0**-60]]), np.array([-0.25])
    tie = np.array([[0.25, 1.0]])
    result = sb.certify(points, labels, model=model, test=(tie, [1]))
    assert (result.classifier.predict(tie), model.predict(tie)) == (1, 0)
    assert row(result, "test-set").inputs["k"] == 1


def test_a_gamma_that_was_set_after_the_fit_does_not_hide_the_tuned_one():
    points, labels = sample(20)
    assert sb.certify(points, labels, model=SVC().fit(points, labels).set_params(gamma=1)).best is None


def test_a_kernel_that_is_a_function_is_refused_with_the_remedy():
    points, labels = sample(20)
    with pytest.raises(sb.InputError, match="kernel='precomputed'"):
        sb.certify(points, labels, model=SVC(kernel=rbf_kernel).fit(points, labels))


def test_a_model_takes_the_boolean_labels_of_pandas():
    points, sides = sample(30)
    labels = pd.Series(sides, dtype="boolean")
    result = sb.certify(points, labels, model=LinearSVC().fit(points, labels), test=(points * 1.5, labels))
    assert (result.training_errors, row(result, "test-set").inputs["k"]) == (0, 0)


COUNTERS = {
    "from 1": np.arange(1, 61),
    "from 892": np.arange(892, 952),
    "down by 10": np.arange(600, 0, -10),
    "filtered": np.sort(np.random.default_rng(0).permutation(100)[:60]),
    "in two runs": np.r_[5001:5031, 1:31],
}


@pytest.mark.parametrize(("kind", "place"), list(zip(COUNTERS, [0, 3, 1, 2, 0])))
def test_a_column_that_counts_the_rows_is_left_out_whatever_its_name_and_place(kind, place):
    clean, frame = sorted_by_class(), sorted_by_class()
    frame.insert(place, "Ticket", COUNTERS[kind])
    result = sb.certify(frame, label="y", test=frame.assign(b=frame.b + 1))
    assert result.margin == sb.certify(clean, label="y").margin
    assert result.notes[0] == f"Left out column {place + 1} ('Ticket') of X: it is a row index."
    assert np.array_equal(result.classifier.predict(frame), frame.y)
    assert np.array_equal(sb.spectrum(frame, label="y").upper, sb.spectrum(clean, label="y").upper)


@pytest.mark.parametrize(
    ("values", "finding"),
    [
        (np.random.default_rng(0).permutation(10**5)[:60], None),
        (np.arange(60) % 12, None),
        (np.random.default_rng(0).permutation(60), "a number of its own"),
        (np.arange(60) ** 3, "follows the order of the rows"),
    ],
)
def test_other_integers_stay_features_with_a_note_if_they_look_like_an_index(values, finding):
    result = sb.certify(sorted_by_class().assign(c=values), label="y")
    assert result.classifier._features.names == ("a", "b", "c")
    assert [finding in note for note in result.notes] == ([True] if finding else [])


def test_a_counter_with_no_name_is_refused_in_a_file_and_noted_in_an_array(tmp_path, capsys):
    table = sorted_by_class().assign(n=range(60))
    table.to_csv(path := str(tmp_path / "t.csv"), header=False, index=False)
    assert main(["certify", path, "--label", "3"]) == 2
    assert "--ignore 4" in capsys.readouterr().err
    for flags, features in ((["--ignore", "4"], 2), (["--no-index"], 3)):
        assert main(["certify", path, "--label", "3", *flags]) == 0
        assert f"{features} features" in " ".join(capsys.readouterr().out.split())
    assert "column 4 counts the rows" in sb.certify(table.to_numpy(), label=3).notes[0]


@pytest.mark.parametrize("view", [lambda frame: frame, pd.DataFrame.to_numpy], ids=["named", "bare"])
def test_a_column_that_the_model_was_fitted_on_is_a_feature(view):
    points, labels = sample(40)
    frame = pd.DataFrame({"NO": np.random.default_rng(1).permutation(999)[:40], "a": points[:, 0]})
    model = LinearSVC().fit(view(frame), labels)
    result = sb.certify(frame, labels, model=model, test=(frame + np.array([1, 0]), labels))
    assert np.array_equal(result.classifier.predict(frame), model.predict(view(frame)))


@pytest.mark.parametrize("copied", [100, 15])
@pytest.mark.parametrize("precision", [np.float64, np.float32])
def test_a_test_set_that_holds_training_rows_is_not_used(copied, precision):
    (points, labels), (fresh, fresh_labels) = sample(100), sample(500, seed=1)
    test = np.vstack([points[:copied].astype(precision), fresh]), np.r_[labels[:copied], fresh_labels]
    result = sb.certify(points, labels, test=test)
    assert result.best.name != "test-set" and row(result, "test-set").value is None
    assert row(result, "test-set").reason.startswith(f"{copied} of the {500 + copied} test examples")


def test_a_few_training_rows_in_a_test_set_are_no_successes():
    (points, labels), (fresh, fresh_labels) = sample(30), sample(10, seed=1)
    result = sb.certify(
        points, labels, test=(np.vstack([points[:4], fresh]), np.r_[labels[:4], fresh_labels])
    )
    assert row(result, "test-set").inputs["n"] == 10


@pytest.mark.parametrize("values", [2, 10, 30, 200])
def test_chance_explains_what_independent_draws_of_discrete_data_share(values):
    for seed in range(20):
        points = np.random.default_rng(seed).integers(values, size=(500, 2)).astype(float)
        assert not repeats.overlap(points[:300], points[300:]).beyond_chance
    assert repeats.overlap(points[:300], points).beyond_chance == (values > 10)


def test_repeated_rows_are_counted_in_a_note():
    (points, labels), (fresh, fresh_labels) = sample(20), sample(5, seed=1)
    test = np.tile(fresh, (3, 1)), np.tile(fresh_labels, 3)
    training, testing = sb.certify(np.tile(points, (10, 1)), np.tile(labels, 10), test=test).notes
    assert "20 of the 200" in training and "repeats: 180" in training and "repeats: 10" in testing


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_the_default_gamma_of_libsvm_text_leaves_only_the_test_set_bound(tmp_path, kernel):
    dump_svmlight_file(*sample(30), path := str(tmp_path / "t.svm"), zero_based=False)
    result = sb.certify(path, kernel=kernel, test=sample(30, seed=1))
    assert [row.name for row in result.bounds if row.value and row.is_error_bound] == ["test-set"]
    assert row(sb.certify(path, kernel=kernel, kernel_gamma=1), "rademacher-margin").value


def test_a_gram_matrix_that_rounding_made_asymmetric_encloses_the_true_spectrum():
    points, labels = sample(40)
    gram = rbf_kernel(points, gamma=0.5) * (1 + 2.0**-40 * np.tri(40, k=-1))
    given, true = sb.spectrum(gram, kernel="precomputed"), sb.spectrum(points, kernel="rbf", kernel_gamma=0.5)
    assert np.all(given.lower <= true.lower) and np.all(true.upper <= given.upper)
    assert "Mirrored entries" in given.notes[0]
    assert sb.certify(gram, labels, kernel="precomputed").training_errors == 0
    with pytest.raises(sb.InputError, match=re.escape("(K + K.T) / 2")):
        sb.spectrum([[1, 0.5], [0.501, 1]], kernel="precomputed")


def test_a_classifier_that_was_saved_with_quoted_labels_still_counts_its_errors(tmp_path):
    frame, path = sorted_by_class(), tmp_path / "c.json"
    sb.certify(frame, label="y").classifier.save(path)
    path.write_text(re.sub(r'tive": "(.)"', r'''tive": "'\1'"''', path.read_text()))
    frame.assign(y=frame.y.map("'{}'".format)).to_csv(tmp_path / "t.csv", index=False)
    classifier = sb.Classifier.load(path)
    assert classifier._predictions(tmp_path / "t.csv", Layout()).errors == 0
    assert set(classifier.predict(frame)) == {"'0'", "'1'"}


@pytest.mark.parametrize("noise", [0, 1])
@pytest.mark.parametrize("options", [{}, {"kernel": "rbf", "kernel_gamma": "1/e"}, {"model": LinearSVC()}])
def test_results_survive_pickling(options, noise):
    points, labels = sample(30)
    points, labels = np.vstack([points, points[:noise]]), np.r_[labels, 1 - labels[:noise]]
    if "model" in options:
        options["model"].fit(points, labels)
    result = sb.certify(points, labels, **options)
    copy = pickle.loads(pickle.dumps(result))
    assert copy.to_json() == result.to_json() and copy.spectrum.to_json() == result.spectrum.to_json()
    assert np.array_equal(copy.classifier.predict(points), result.classifier.predict(points))
    assert not pickle.loads(pickle.dumps(result.spectrum)).upper.flags.writeable


@pytest.mark.parametrize("seed", range(6))
def test_printed_bounds_round_up_and_the_margin_down(seed):
    result = sb.certify(*sample(40, seed))
    assert 0 <= result.margin.lower - Fraction(dict(facts(result))["margin"]) < 1e-11
    for text in (repr(result), conclusion(result)):
        assert Fraction(re.findall(r"0\.\d+", text)[-1]) >= result.best.value.upper
    for each in result.bounds:
        shown, value = at_most(each), each.value
        assert min(Fraction(shown), Fraction(value.to_json()["upper"])) >= value.upper
