import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import symbounds as sb
from symbounds import progress
from symbounds.cli import main

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    iris = load_iris()
    frame = pd.DataFrame(iris.data, columns=list("abcd")).assign(species=iris.target_names[iris.target])
    frame[::2].to_csv("train.csv", index=False)
    frame[1::2].to_csv("test.csv", sep=";", decimal=",")
    Path("square.csv").write_text("2,1\n1,2\n")

    def run(line, code=0):
        assert main(line.split()) == code
        captured = capsys.readouterr()
        return json.loads(captured.out) if "--json" in line else captured.err if code else captured.out

    return run


CERTIFY = "certify train.csv --label species --positive setosa"


def test_spectrum_lists_descending_enclosures(run):
    answer = run("spectrum square.csv --json")
    assert answer["m"] == 2
    for ends, value in zip(answer["eigenvalues"], [9, 1], strict=True):
        assert value - 1e-13 < Fraction(ends["lower"]) <= value <= Fraction(ends["upper"]) < value + 1e-13


def test_spectrum_lists_exact_zeros_unless_top_cuts_them(run):
    eigenvalues = run("spectrum train.csv --label species --json")["eigenvalues"]
    assert eigenvalues[4:] == [{"lower": "0", "upper": "0"}] * 71
    assert run("spectrum train.csv --label 5 --top 2 --json")["eigenvalues"] == eigenvalues[:2]
    assert "5-75   exactly 0" in run("spectrum train.csv --label species")


def test_a_text_column_that_is_not_declared_gets_the_flag_to_use(run):
    assert "--label" in run("spectrum train.csv", code=2)


def test_a_spectrum_can_be_handed_to_eval(run):
    Path("s.json").write_text(json.dumps(run("spectrum square.csv --json")))
    assert (
        run("eval ep99.sec4.1 A=1 gamma=2 eigenvalues=@s.json --json")["value"]["upper"] == "3"
    )  # ceil(9/4)


def test_certify_gives_the_keys_that_scripts_read(run):
    answer = run(f"{CERTIFY} --test test.csv --json")
    assert answer["m"] == 75 and float(answer["margin"]["lower"]) > 0
    assert all({"name", "status", "value"} <= row.keys() for row in answer["bounds"])
    assert answer["best"]["name"] == "test-set"
    assert float(answer["best"]["value"]["upper"]) == pytest.approx(1 - 0.01 ** (1 / 75))  # no errors in 75


def test_certify_shows_values_rounded_up_and_what_the_user_must_vouch_for(run):
    shown = " ".join(run(f"{CERTIFY} --test test.csv").split())
    assert (
        "the error is at most 0.0595552 (test-set, with delta split over 5 bounds)" in shown
    )  # 0.05955512...
    assert "independently" in shown and "fixed before seeing" in shown


def test_certify_says_when_the_data_is_not_separable(run):
    assert "could not be separated" in run("certify train.csv --label species --positive versicolor")


@pytest.mark.parametrize("kernel", ["linear", "poly --coef0 sqrt(2)", "rbf --kernel-gamma 1/3"])
def test_a_saved_classifier_predicts_as_it_was_certified(run, kernel):
    line = f"certify train.csv --label species --positive virginica --kernel {kernel} --test test.csv"
    counted = next(row for row in run(f"{line} --save c.json --json")["bounds"] if row["name"] == "test-set")
    answer = run("predict c.json test.csv --json")
    assert answer["errors"] == int(counted["inputs"]["k"])
    assert set(answer["predictions"]) == {"virginica", "not virginica"}
    assert run("predict c.json test.csv").splitlines() == answer["predictions"]


def test_a_classifier_on_a_precomputed_kernel_predicts_from_rows_of_kernel_values(tmp_path):
    points = np.array([[1.0, 0], [2, 1], [-1, 0.5]])
    sb.certify(points @ points.T, [7, 7, 3], kernel="precomputed").classifier.save(tmp_path / "c.json")
    fresh = np.array([[5.0, 0], [-5, 0]])
    assert sb.Classifier.load(tmp_path / "c.json").predict(fresh @ points.T).tolist() == [7, 3]


def test_a_classifier_file_of_format_1_still_loads():
    # exp(-|x - (0, 0)|^2 / 2) - exp(-|x - (2, 0)|^2 / 2) + 1/4
    classifier = sb.Classifier.load(SAMPLES / "classifier-format-1.json")
    assert classifier.predict([[0, 0], [2, 0], [1, 0], [9, 9]]).tolist() == ["in", "out", "in", "in"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "has format 2"),
        ({"kind": "other"}, "not a saved classifier"),
        ({"weights": [1]}, "do not fit"),
        ({"weights": [1, float("nan")]}, "not a number"),
        ({"centres": "none"}, "damaged"),
        ({"kernel": {"kernel": "rbf", "shape": 1}}, "damaged"),
        ({"kernel": {"kernel": "precomputed"}, "centres": [[0], [5]]}, "not a column"),
        ({"positive": 1}, "not text"),
    ],
)
def test_a_damaged_classifier_file_is_refused(tmp_path, change, message):
    content = json.loads((SAMPLES / "classifier-format-1.json").read_text())
    (tmp_path / "c.json").write_text(json.dumps(content | change))
    with pytest.raises(sb.InputError, match=message):
        sb.Classifier.load(tmp_path / "c.json")


def test_the_plot_shows_k_star_and_every_error_bound(run):
    k_star = run(f"{CERTIFY} --plot p.svg --json")["bounds"][0]["details"]["k_star"]
    picture = Path("p.svg").read_text()
    assert f"k^*= {k_star}" in picture and "compression" in picture and "rademacher-margin" in picture
    run("spectrum train.csv --label species --plot p.png")
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["r.html", "r.md", "r.tex"])
def test_a_report_has_the_bounds_the_picture_and_what_to_vouch_for(run, name):
    run(f"{CERTIFY} --test test.csv --report {name}")
    report = Path(name).read_text()
    assert "0.0595552" in report and "independently" in report and "compression" in report
    assert "r-figures" in report or "<svg" in report or "data:image" in report


def test_a_label_stays_text_in_a_report(run):
    Path("tags.csv").write_text("x,y\n1,<script>\n-1,b\n")
    run("certify tags.csv --label y --report r.html")
    assert "&lt;script&gt;" in Path("r.html").read_text()


def test_a_report_of_a_spectrum_lists_its_eigenvalues(run):
    run("spectrum train.csv --label species --report s.md")
    assert "exactly 0" in Path("s.md").read_text()


def test_an_output_file_never_replaces_the_data(run):
    before = Path("train.csv").read_text()
    assert "would overwrite" in run(f"{CERTIFY} --save ./train.csv", code=2)
    assert Path("train.csv").read_text() == before


def test_long_work_reports_its_stages():
    stages = set()
    with progress.reported_to(lambda stage, done, total: stages.add(stage)):
        sb.spectrum(np.arange(9.0), kernel="rbf", max_rank=3)
    assert "Factoring the Gram matrix" in stages
