"""Real targets: each row against an independent computation, and the saved predictor."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import rel_entr
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVR, LinearSVR

import symbounds as sb
from symbounds.cli import main
from symbounds.gram import method

OPTIONS = {"regression": True, "range": "-1..4"}


def sample(size, seed=0):
    rng = np.random.default_rng(seed)
    points = rng.uniform(-3, 3, (size, 2))
    return points, np.clip(1.5 + points[:, 0] + rng.uniform(-0.3, 0.3, size), -1, 4)


def rows(result):
    return {row.name: row for row in result.bounds}


def number(row, name):
    return float(sb.enclose(str(row.inputs[name])))


@pytest.mark.parametrize(
    ("model", "power", "tube"),
    [
        (SVR(gamma=0.5), 1, 0),
        (SVR(epsilon=9, gamma=1), 1, 0.25),
        (LinearSVR(max_iter=10**5, random_state=0), 2, 0.25),
        (KernelRidge(kernel="rbf"), 1.5, 0.25),
        (KernelRidge(kernel="polynomial", degree=2), 2, 0),
        (LinearRegression(), 2, 0.25),
    ],
    ids=str,
)
def test_the_held_out_rows_are_those_of_the_clipped_predictions(model, power, tube):
    training, (points, targets) = sample(60), sample(100, seed=1)
    model.fit(*training)
    result = sb.certify(*training, model=model, test=(points, targets), power=power, tube=tube, **OPTIONS)
    clipped, greatest = np.clip(model.predict(points), -1, 4), (5 - tube) ** power
    q = np.mean(np.maximum(np.abs(clipped - targets) - tube, 0) ** power) / greatest
    expected = brentq(lambda u: rel_entr(q, u) + rel_entr(1 - q, 1 - u) - np.log(20) / 100, q, 1 - 1e-9)
    assert float(rows(result)["test-loss"].value) == pytest.approx(greatest * expected)
    assert result.best.name == "test-loss" and result.classifier.predict(points) == pytest.approx(clipped)
    departures = np.sum(np.abs(model.predict(points) - targets) > tube)
    assert rows(result)["test-set"].inputs.get("k") == (departures if tube else None)
    assert rows(result)["support-count"].value is None


def test_the_rademacher_and_dimension_rows_are_about_the_models_own_ball():
    points, targets = sample(80)
    model = SVR(gamma=0.5).fit(points, targets)
    table = rows(sb.certify(points, targets, model=model, power=2, gamma=3, **OPTIONS))
    weights, bias = model.dual_coef_[0], model.intercept_[0]
    squared = weights @ rbf_kernel(model.support_vectors_, gamma=0.5) @ weights

    found, centred = table["rademacher-loss"], np.sqrt(squared + (bias - 1.5) ** 2)
    assert centred <= number(found, "A") <= 1.25 * centred and number(found, "delta") <= 0.05 / 3
    assert [number(found, name) for name in ("trace", "M", "mu")] == pytest.approx([160, 25, 10])

    norm = np.sqrt(squared + bias**2)
    greatest = (4 + norm * np.sqrt(2)) ** 2
    largest = np.linalg.eigvalsh(rbf_kernel(points, gamma=0.5) + 1)[-1]
    assert float(table["ep99.sec4.1"].value) == pytest.approx((2 * greatest * norm / 3) ** 2 * largest)
    assert float(table["improved.vgamma"].value) == np.floor(2 * norm**2 * 4 * greatest / 9)
    assert float(table["ep99.thm2"].value) == pytest.approx(
        5 * (2 * greatest / 3) ** 2 * 3 * (norm**2 / 16 + 1)
    )
    assert table["improved.vgamma-empirical"].value.upper <= 80


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("dense", [3000, 10])
def test_the_spectrum_with_a_bias_is_enclosed(monkeypatch, kernel, dense):
    monkeypatch.setattr(method, "_ALWAYS_DENSE", dense)
    points, targets = sample(40)
    result = sb.certify(points, targets, kernel=kernel, C=1, tube=1, gamma=1, **OPTIONS)
    spectrum = rows(result)["ep99.sec4.1"].inputs["eigenvalues"]
    true = np.linalg.eigvalsh((points @ points.T if kernel == "linear" else rbf_kernel(points)) + 1)[::-1]
    assert np.all(spectrum.lower <= true + 1e-12) and np.all(true <= spectrum.upper + 1e-12)


def test_a_fit_bounds_the_chance_of_leaving_the_users_own_tube():
    points, targets = sample(400)
    result = sb.certify(points, targets, tube=0.5, **OPTIONS)
    table, answer = rows(result), result.to_json()
    assert (answer["regression"]["tube"], answer["search"]["candidates"]) == ("0.5", 208)
    assert table["support-count"].value.upper < 0.15 and table["support-count"].to_json()["kind"] == "tube"
    assert float(table["support-count-loss"].value) == pytest.approx(
        4.5 * float(table["support-count"].value)
    )
    assert table["support-count"].inputs["k"] >= np.sum(
        np.abs(result.classifier.predict(points) - targets) > 0.49
    )


def test_a_tube_that_the_search_chose_is_paid_for_and_stated():
    result = sb.certify(*sample(200), kernel="rbf", C=5, **OPTIONS)
    found = rows(result)["support-count-loss"]
    assert sb.enclose(found.inputs["delta"]).upper == Fraction(1, 100)
    assert number(found, "safe_loss") == pytest.approx(
        float(result.to_json()["regression"]["tube"]), rel=2e-3
    )


def test_the_command_fits_saves_predicts_and_reports(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    points, targets = sample(60)
    lines = [f"{u:.3f};{v:.3f};{y:.2f}".replace(".", ",") for (u, v), y in zip(points, targets)]
    Path("t.csv").write_text("\n".join(["u;v;y", *lines]))
    command = "certify t.csv --label y --C 2 --holdout 0.2 --regression --range -1..4 --tube 0.1"
    assert main([*command.split(), "--save", "p.json", "--report", "r.html"]) == 0
    assert "clipped to -1..4" in " ".join(capsys.readouterr().out.split())
    report = Path("r.html").read_text()
    assert all(text in report for text in (f"symbounds {command}", f"symbounds {sb.__version__}", "Garatti"))
    assert main(["predict", "p.json", "t.csv", "--json"]) == 0
    assert np.abs(json.loads(capsys.readouterr().out)["predictions"] - targets).mean() < 0.3
    assert main([*command.split(), "--range", "-1..3"]) == 2
    assert f"line {np.argmax(targets.round(2) > 3) + 2}, column 3 ('y')" in capsys.readouterr().err


def test_a_predictor_of_format_2_loads_whole(tmp_path):
    path = Path(__file__).parent / "samples" / "format-2.json"
    (tmp_path / "t.csv").write_text("size,colour\n4,red\n0,blue\n4,green\n")
    predictor = sb.Classifier.load(path)
    expected = [5 + 8 - 2 * np.exp(-3), 5 + 8 * np.exp(-3) - 2, 5 + 8 * np.exp(-1) - 2 * np.exp(-3)]
    assert predictor.predict(tmp_path / "t.csv") == pytest.approx(np.minimum(expected, 10))
    predictor.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text()) == json.loads(path.read_text())
