"""The bound from examples that were set aside, and from a test set for any model."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_blobs, make_moons
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import symbounds as sb


def limit(errors, size):
    return pytest.approx(beta.ppf(0.95, errors + 1, size - errors))


def blobs(size=240):
    points, labels = make_blobs(size, centers=3, cluster_std=1.5, random_state=0)
    labels = np.array(["a", "b", "c"])[labels]
    return (points[:140], labels[:140]), (points[140:], labels[140:])


@pytest.mark.parametrize("options", [{}, {"kernel": "linear"}, {"kernel": "rbf", "C": 1}])
def test_held_out_examples_are_counted_and_play_no_part_in_the_fit(options):
    points, labels = make_moons(120, noise=0.3, random_state=0)
    held = np.random.default_rng(3).permutation(120)[:30]
    result = sb.certify(points, labels, holdout=0.25, seed=3, **options)
    errors = np.sum(result.classifier.predict(points[held]) != labels[held])
    assert (result.m, result.best.name, float(result.best.value)) == (90, "test-set", limit(errors, 30))

    others, flipped = points.copy(), labels.copy()
    others[held], flipped[held] = 100 * points[held], 1 - labels[held]
    again = sb.certify(others, flipped, holdout=0.25, seed=3, **options).classifier._function
    assert np.array_equal(again.weights, result.classifier._function.weights)


def test_rescaled_features_leave_only_the_held_out_bound_and_are_saved(tmp_path):
    points, labels = make_moons(160, noise=0.1, random_state=0)
    points *= [1, 1e5]
    result = sb.certify(points, labels, holdout=0.25)
    assert [row.name for row in result.bounds if row.value] == ["test-set"] and result.best.value.upper < 0.13
    result.classifier.save(tmp_path / "c.json")
    assert np.mean(sb.Classifier.load(tmp_path / "c.json").predict(points) != labels) < 0.03


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(StandardScaler(), SVC()),
        GridSearchCV(SVC(), {"C": [1, 10]}, cv=2),
        RandomForestClassifier(5, random_state=0),
        SVC(),
    ],
    ids=lambda model: type(model).__name__,
)
def test_any_model_gets_the_test_set_bound_on_its_own_predictions(model):
    training, test = blobs()
    result = sb.certify(*training, model=model.fit(*training), test=test)
    assert float(result.best.value) == limit(np.sum(model.predict(test[0]) != test[1]), 100)
    assert result.training_errors == np.sum(model.predict(training[0]) != training[1])
    assert all(row.value is None and "kernel bounds need" in row.reason for row in result.bounds[1:])
    assert np.array_equal(result.classifier.predict(test[0]), model.predict(test[0]))
    assert "test-set" in result._repr_html_() and result.to_json()["kernel"] is None
    with pytest.raises(sb.InputError, match="With `test=`"):
        sb.certify(*training, model=model)


def test_a_model_that_overrides_predict_is_judged_by_what_it_predicts():
    class Contrary(SVC):
        def predict(self, X):
            return 1 - super().predict(X)

    training, test = (make_moons(50, noise=0.05, random_state=seed) for seed in (0, 1))
    assert sb.certify(*training, model=Contrary(C=99).fit(*training), test=test).best.inputs["k"] == 50


def test_frames_with_text_and_gaps_and_lists_of_texts_reach_the_model_as_they_are():
    (points, labels), (fresh, fresh_labels) = blobs()
    frame, test = (
        pd.DataFrame(
            {"y": y, "u": np.where(x[:, 0] > 1, x[:, 0], np.nan), "v": x[:, 1], "w": y == "a"}
        ).astype({"w": str})
        for x, y in ((points, labels), (fresh, fresh_labels))
    )
    encoder = make_column_transformer((OneHotEncoder(), ["w"]), remainder="passthrough")
    model = make_pipeline(encoder, DecisionTreeClassifier(random_state=0)).fit(
        frame.drop(columns="y"), labels
    )
    result = sb.certify(frame, label="y", model=model, test=test[["w", "v", "y", "u"]])
    assert result.best.inputs["k"] == np.sum(model.predict(test.drop(columns="y")) != fresh_labels)

    texts, sides = [f"{word} film {n}" for n in range(40) for word in ("good", "bad")], [1, 0] * 40
    model = make_pipeline(CountVectorizer(), MultinomialNB()).fit(texts[:40], sides[:40])
    assert (
        sb.certify(texts[:40], sides[:40], model=model, test=(texts[40:], sides[40:])).best.inputs["k"] == 0
    )
    assert sb.certify(texts[:40], sides[:40], model=model, test=(texts[:40], sides[:40])).best is None


def test_a_model_is_given_the_columns_of_a_file_by_name(tmp_path):
    frames = [pd.DataFrame(x, columns=["u", "v"]).assign(y=y) for x, y in blobs()]
    model = DecisionTreeClassifier(random_state=0).fit(frames[0][["v", "u"]], frames[0].y)
    for name, frame in zip("ab", frames):
        frame.to_csv(tmp_path / name, index=False)
    result = sb.certify(tmp_path / "a", label="y", model=model, test=tmp_path / "b")
    assert result.best.inputs["k"] == np.sum(model.predict(frames[1][["v", "u"]]) != frames[1].y)


def test_a_model_of_the_wrong_kind_is_refused():
    (points, labels), test = blobs()
    with pytest.raises(sb.InputError, match="regression=True"):
        sb.certify(points, labels, model=DecisionTreeRegressor().fit(points, points[:, 0]), test=test)
    with pytest.raises(sb.InputError, match="cannot predict"):
        sb.certify(points, labels, model=DecisionTreeClassifier(), test=test)
    with pytest.raises(sb.InputError, match="predict method"):
        sb.certify(points, labels, model="svm", test=test)
