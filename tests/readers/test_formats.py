"""Categorical columns, ARFF and xlsx give what a clean table gives."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import symbounds as sb
from symbounds.readers.dataset import Layout
from symbounds.readers.load import load

ROWS = [[("red", "blue", "green")[n % 3], n * 7 % 11 + 0.5, ("low", "high")[n % 2]] for n in range(30)]
FRAME = pd.DataFrame(ROWS, columns=["colour", "size", "shelf"]).assign(
    y=lambda f: f.colour.map({"red": "yes"}).fillna("no")
)
ARFF = (
    "% shop\r\n@RELATION shop\r\n@attribute colour {red, blue, green}\r\n@attribute\t'size'\tINTEGER\r\n"
    "@attribute shelf string\r\n@attribute y {yes,no}\r\n\r\n@data\r\n% rows\r\n"
) + FRAME.to_csv(index=False, header=False)
AUTO = Layout(label="y", categorical=["auto"])


def workbook(path, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def written(path, text):
    path.write_text(text, newline="")
    return path


def table(frame=FRAME):
    return [list(frame.columns), *frame.to_numpy().tolist()]


@pytest.mark.parametrize(
    "save",
    [
        lambda path: written(path, FRAME.to_csv(index=False)),
        lambda path: written(path, FRAME.to_csv(sep=";", decimal=",")),
        lambda path: written(path, ARFF),
        lambda path: workbook(path, [["Stock of May"], [], *table()], [["Please cite"], ["the shop"]]),
        lambda path: FRAME.astype({"colour": "category"}),
    ],
)
@pytest.mark.parametrize("columns", [["auto"], ["colour,shelf"], ["shelf", "colour"]])
def test_each_format_gives_the_same_examples(tmp_path, save, columns):
    data = load(save(tmp_path / "data"), Layout(label="y", categorical=columns))
    assert data.categories == {0: ("blue", "green", "red"), 2: ("high", "low")}
    assert data.points.tolist() == [[(2, 0, 1)[n % 3], ROWS[n][1], 1 - n % 2] for n in range(30)]
    assert (data.labels, data.names) == (FRAME.y.tolist(), ("colour", "size", "shelf"))


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("header", [True, False])
def test_a_table_of_text_alone_is_read_with_or_without_names(tmp_path, separator, header):
    text = FRAME.drop(columns="size").to_csv(index=False, sep=separator, header=header)
    data = load(written(tmp_path / "t", text), Layout(label=-1, categorical=["auto"]))
    assert (data.points.shape, data.names) == ((30, 2), ("colour", "shelf") if header else None)


def changed(column, value):
    frame = FRAME.astype(object)
    frame.loc[3, column] = value
    return frame


@pytest.mark.parametrize(
    ("save", "message"),
    [
        (
            lambda p: written(p, changed("shelf", None).to_csv(index=False)),
            r"line 5, column 3 \('shelf'\).*empty",
        ),
        (lambda p: written(p, changed("shelf", "NA").to_csv(index=False)), "line 5, column 3.*missing"),
        (lambda p: written(p, changed("size", "?").to_csv(index=False)), "line 5, column 2.*missing"),
        (lambda p: written(p, changed("size", "1.5x").to_csv(index=False)), "'1.5x' stands among numbers"),
        (lambda p: changed("colour", np.nan), "row 4, column 1.*missing"),
        (lambda p: written(p, ARFF.replace("red,10.5", "?,10.5", 1)), "line 13, column 1.*missing"),
        (lambda p: written(p, ARFF.replace("red,10.5", "red,?", 1)), "line 13, column 2.*missing"),
        (lambda p: written(p, ARFF.replace("red,10.5", "pink,1", 1)), "line 13.*not among those"),
        (lambda p: written(p, ARFF.replace("string", "date")), "line 5.*only numeric"),
        (lambda p: workbook(p, table(changed("size", None))), "row 5, column 2.*empty"),
        (lambda p: workbook(p, table(changed("size", "=1+1"))), "row 5, column 2.*empty"),
        (lambda p: workbook(p, table(), table()), "has data in the sheets"),
    ],
)
def test_a_missing_or_doubtful_value_is_refused_with_its_place(tmp_path, save, message):
    with pytest.raises(sb.InputError, match=message):
        load(save(tmp_path / "data"), AUTO)


def test_a_question_mark_among_categories_is_one_of_them_with_a_note():
    data = load(changed("shelf", "?"), AUTO)
    assert data.categories[2] == ("?", "high", "low") and "'?'" in data.notes[0]


def test_text_without_the_flag_names_it():
    with pytest.raises(sb.InputError, match="categorical='auto'"):
        sb.certify(FRAME, label="y")


def test_categories_are_compared_by_equality_also_where_the_sample_lacks_them(tmp_path):
    new = FRAME.assign(colour=["pink", "red", "grey"] * 10)[["shelf", "colour", "size", "y"]]
    options = {"label": "y", "kernel": "rbf", "C": 1, "regression": True, "range": (0, 1), "tube": 0.1}
    frame = FRAME.assign(y=(FRAME.y == "yes") * 1.0)
    sb.certify(frame, categorical="auto", **options).classifier.save(tmp_path / "c.json")
    both = pd.get_dummies(pd.concat([frame, new.assign(y=0.0)]), dtype=float)
    twin = sb.certify(both[:30], kernel_gamma="1/3", **options).classifier
    predicted = sb.Classifier.load(tmp_path / "c.json").predict(new.drop(columns="y"))
    assert predicted == pytest.approx(twin.predict(both[30:]), abs=1e-3)
    assert sb.certify(FRAME, label="y", categorical="auto", test=new).bounds[4].inputs["n"] == 30
