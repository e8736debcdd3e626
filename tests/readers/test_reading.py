import io
import pickle
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from symbounds import InputError, memory
from symbounds.readers.dataset import Layout
from symbounds.readers.labels import find_classes
from symbounds.readers.load import aligned, load

CLEAN = "length,width,kind\n1.5,-2,a\n0.25,3e2,b\n1234.5,0.125,a\n"
POINTS = [[1.5, -2], [0.25, 300], [1234.5, 0.125]]
BODY = CLEAN.partition("\n")[2]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, **layout):
        path = tmp_path / "data"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load(path, Layout(**layout))

    return read


def saved(save, *arrays, **named):
    stream = io.BytesIO()
    save(stream, *arrays, **named)
    return stream.getvalue()


SAME_TABLE = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "semicolons and decimal commas": GERMAN,
    "thousands groups": GERMAN.replace("1234", "1.234"),
    "quoted thousands groups": CLEAN.replace("1234.5", '"1,234.5"'),
    "Excel's separator hint": "sep=;\n" + GERMAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "Windows-1252": CLEAN.replace("length", "Länge").encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "titles": "Survey of 2024\nRows:,3\n\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "title with no header": "Survey\n" + BODY,
    "comments": "# made by hand, twice\n" + CLEAN + "# the end\n",
    "commented header": "# " + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "quotes": "\n".join(",".join(f'"{cell}"' for cell in line.split(",")) for line in CLEAN.split()),
    "spaces after quotes": CLEAN.replace("0.25", '"0.25" ').replace(",b", ', "b" '),
    "labels in single quotes": CLEAN.replace(",a", ",'a'").replace(",b", ",'b'"),
    "title with quotes": '"Spring" survey\n' + CLEAN,
    "tabs under a title with a number": "Measurements, run 3\n" + CLEAN.replace(",", "\t"),
    "tabs under many titles": "Run 3\nLab 4\nDay 5 of 6\nRoom 7, east\n" + CLEAN.replace(",", "\t"),
    "a line break in a name": CLEAN.replace("length", '"length,\nin cm, or mm, roughly"'),
    "no header": BODY,
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.split()),
    "typographic minus": CLEAN.replace("-", "−"),
    "pandas index": ",length,width,kind\n7,1.5,-2,a\n3,0.25,3e2,b\n5,1234.5,0.125,a\n",
    "named index": "id,length,width,kind\n1,1.5,-2,a\n2,0.25,3e2,b\n3,1234.5,0.125,a\n",
    "numbered columns": ",0,1,2\n0,1.5,-2,a\n1,0.25,3e2,b\n2,1234.5,0.125,a\n",
    "R row names": '"length" "width" "kind"\n"1" 1.5 -2 "a"\n"2" 0.25 3e2 "b"\n"3" 1234.5 0.125 "a"\n',
    "LIBSVM": "a 1:1.5 2:-2\nb 1:0.25 2:3e2 # note\n\na 1:1234.5 2:0.125\n",
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(read, form):
    data = read(SAME_TABLE[form], label=-1)
    assert (data.points.tolist(), data.labels) == (POINTS, ["a", "b", "a"])


@pytest.mark.parametrize("label", ["kind", "KIND", 3, "3", -1])
def test_the_label_column_is_found_by_name_or_number(read, label):
    assert read(CLEAN, label=label).names == ("length", "width")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("0.25", ""), r"line 3, column 1 \('length'\): the cell is empty"),
        (CLEAN.replace("3e2", "wide"), r"line 3, column 2 \('width'\): 'wide' is not a number"),
        (CLEAN.replace("3e2", "NaN"), "line 3, column 2 .* missing"),
        (CLEAN.replace("3e2", "1_0"), "line 3, column 2 .* not a number"),
        (CLEAN.replace("3e2", "1e999"), "line 3, column 2 .* beyond the limit"),
        (CLEAN.replace("0.25", "#N/A"), "line 3, column 1 .* missing"),
        (CLEAN.replace(",b", ","), "line 3, column 3 .* label is empty"),
        (CLEAN.replace(",b", ",NA"), "line 3, column 3 .* label is missing"),
        (CLEAN.replace("3e2,", ""), "line 3: the row has 2 cells, but the table has 3"),
        (CLEAN.replace(",b", ",b,7"), "line 3: the row has 4 cells"),
        (CLEAN.replace("0.25", '"0.25'), "line 3: a quote opens"),
        (CLEAN.replace("3e2", '"3"5'), "line 3: a quote opens"),
        (GERMAN.replace("3e2", '"3"5'), "line 3: a quote opens"),
        (CLEAN.replace(",b", ',"b"c'), "line 3: a quote opens"),
        ('x,y\n1,p\n2,"q\n3,p\n', "line 3: a quote opens"),
        ('x,y\n1,p\n2,"q\n3,p"\n4,q\n', "line 3: a quote opens"),
        ('x y\n1 p\n2 "q\n3 p"\n4 q\n', "line 3: a quote opens"),
        ('x,y\n1,p\n2,"q', "line 3: a quote opens"),
        ("3 1:1\n4 1:2\n3,4 1:3\n", "line 3: '3,4' is a list of labels"),
        ("0,1,5 1:1\n2,3 1:2\n", "line 1: '0,1,5' is a list of labels"),
        ("x,y\n5,2.1\n7,2.10\n", "line 3, .* '2.1' and '2.10' are one number"),
        ("x,y\n5,01\n7,001\n", "line 3, .* '01' and '001' are one number"),
        (CLEAN + "Total,,\n", "line 5, column 1"),
        (BODY.replace("1.5", "oops", 1), "line 1, column 1: 'oops' is not a number"),
        (BODY.replace("1.5,", "", 1), "line 1: the row has 2 cells"),
        (BODY.replace("1.5,-2", ",", 1), "line 1, column 1: the cell is empty"),
        (BODY.replace("1.5,-2", "NA,NA", 1), "line 1, column 1: 'NA' is a missing"),
        ("length,width,kind\nmm,mm,none\n" + BODY, "line 2, column 1 .* 'mm' is not a number"),
        ("x;y\n1,234;a\n5,678;b\n", "line 2: '1,234' is ambiguous"),
        (GERMAN.replace("0,125", "1.125"), "line 4, column 2 .* does not fit the decimal comma"),
        ("0,1,2\n0.5,1.5,1\n2.5,3.5,0\n", "line 1: .* column names or an example"),
        ("".join(f"{i},{i}.5,a\n" for i in range(12)), "may be a saved index"),
        ("0,1\n" + "0.5,1.5\n" * 9, "line 1: .* column names or an example"),
        ("", "is empty"),
        ("length,width\n", "no rows of numbers"),
        (b"PK\x03\x04 xl/workbook.xml", "Excel workbook .xlsx."),
        (b"PK\x03\x04 table.csv", "a zip archive"),
        (
            b"% Iris\n\n@RELATION iris\n@ATTRIBUTE a REAL\n@DATA\n1,2,a\n3,4,b\n",
            "line 6.*one value for each attribute",
        ),
        (b"\x00\x01\x02\x00\x00\x00", "not a text file"),
        (pickle.dumps([1], protocol=4), "pickle"),
        ("1 1:2\n-1 1:x\n", "line 2, feature 1: 'x' is not a number"),
        ("1 1:2 1:3\n", "given twice"),
        ("1 1:2\n-1 7\n", "line 2: '7' is not an index:value pair"),
        ("1 1:2\n-1 99999999999999:1\n", "features would fit"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content, label=-1)


@pytest.mark.parametrize("title", ["2024", "Survey, part 2, final", "rows,3,columns,3"])
def test_the_row_that_names_the_label_is_the_header_under_any_title(read, title):
    assert read(f"{title}\n{CLEAN}", label="kind").points.tolist() == POINTS


def test_a_short_header_is_matched_to_row_names_or_refused(read):
    assert read(SAME_TABLE["R row names"], label="kind").points.tolist() == POINTS
    with pytest.raises(InputError, match="line 1: the header has 2 names, but the rows have 3"):
        read("x,y\n1,5,0\n7,25,1\n", label="y")  # decimal commas without quotes


def test_options_settle_what_is_ambiguous(read):
    assert read("x;y\n1,234;5\n", decimal=",").points.tolist() == [[1.234, 5]]
    assert read("x;y\n1,234;5\n", decimal=".").points.tolist() == [[1234, 5]]
    assert len(read("0,1,2\n0.5,1.5,1\n", header=True).points) == 1
    assert len(read("0,1,2\n0.5,1.5,1\n", header=False).points) == 2
    counted = "".join(f"{i},{i}.5\n" for i in range(12))
    assert read(counted, index=True).points.shape == (12, 1)
    assert read(counted, index=False).points.shape == (12, 2)
    assert read(CLEAN, ignore=["kind", 1]).names == ("width",)


def test_a_label_number_beside_a_saved_index_is_ambiguous(read):
    with pytest.raises(InputError, match="label column 3 is ambiguous"):
        read(",a,b,y\n0,1,0,1\n1,2,1,0\n", label=3)


def test_a_misspelt_label_column_gets_the_nearest_name(read):
    with pytest.raises(InputError, match="Did you mean 'kind'"):
        read(CLEAN, label="knid")


def test_whatever_is_skipped_is_noted(read):
    notes = " ".join(read("Survey\n" + SAME_TABLE["pandas index"] + "# end\n", label="kind").notes)
    assert "line 1" in notes and "row index" in notes and "line 6" in notes


def test_a_fault_far_below_the_sampled_rows_is_found(read):
    with pytest.raises(InputError, match="line 60001, column 2"):
        read("1.5,2\n" * 60_000 + "1.5,x\n")


def test_a_decimal_comma_that_first_shows_late_is_read(read):
    assert read("1;2\n" * 200 + "1,5;2\n").points[-1].tolist() == [1.5, 2]


def test_standard_input_is_read(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(GERMAN.encode("utf-16"))))
    assert load("-", Layout(label="kind")).points.tolist() == POINTS


def test_libsvm_text_leaves_unnamed_features_at_zero(read):
    training = read("+1 1:2 3:4\n-1\n")
    assert (training.points.tolist(), training.labels) == ([[2, 0, 4], [0, 0, 0]], ["1", "-1"])
    assert aligned(read("1 2:5\n"), training.names, 3).points.tolist() == [[0, 5, 0]]
    assert aligned(read("1 2:5 4:1\n"), training.names, 3).points.tolist() == [[0, 5, 0, 1]]


@pytest.mark.parametrize("note", ["big, round, red\nand ripe", "one\ntwo, 3", 'a "b",\n\nc, d, e'])
@pytest.mark.parametrize("place", [0, 3])
def test_a_quoted_cell_may_hold_line_breaks(read, note, place):
    frame = pd.read_csv(io.StringIO(CLEAN))
    frame.insert(place, "note", [note, "none", note])
    assert read(frame.to_csv(index=False), label="kind", ignore=["note"]).points.tolist() == POINTS


@pytest.mark.parametrize(
    ("features", "labels"),
    [("X", "y"), ("x", "Y"), ("data", "target"), ("X_train", "y_train"), ("arr_0", "arr_1"), ("X", "kind")],
)
@pytest.mark.parametrize("shapes", [(-1, (-1, 1)), ((-1, 1), -1), (-1, -1), ((-1, 1), (-1, 1))])
def test_the_names_in_an_npz_file_decide_before_the_shapes(read, features, labels, shapes):
    arrays = {labels: np.reshape([1, 0, 1], shapes[1]), features: np.reshape([5, 6, 8], shapes[0])}
    data = read(saved(np.savez, **arrays))
    assert (data.points.tolist(), data.labels) == ([[5], [6], [8]], ["1", "0", "1"])


def test_a_npy_file_of_version_3_keeps_its_field_names(read):
    table = np.array([(1.5, 2, 1), (2.5, 3, 0)], [("λ", "f8"), ("größe𝒩", "i4"), ("类别", "i4")])
    data = read(saved(np.lib.format.write_array, table, version=(3, 0)), label="类别")
    assert (data.points.tolist(), data.names) == ([[1.5, 2], [2.5, 3]], ("λ", "größe𝒩"))


def test_numpy_files_are_read(read):
    table = np.column_stack([POINTS, [1, 0, 1]])
    for content, label in [
        (saved(np.save, table), -1),
        (saved(np.save, np.asfortranarray(table).astype(">f8")), 3),
        (saved(np.savez, X=POINTS, y=[1, 0, 1]), None),
        (saved(np.savez_compressed, pixels=POINTS, digit=[1, 0, 1], weight=[1, 1, 1]), "digit"),
    ]:
        data = read(content, label=label)
        assert (data.points.tolist(), data.labels) == (POINTS, ["1", "0", "1"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (saved(np.save, np.array([{}], dtype=object)), "pickled"),
        (saved(np.savez, X=np.array([{}], dtype=object)), "pickled"),
        (saved(np.save, np.ones((9, 9)))[:-8], "truncated"),
        (saved(np.savez, X=np.ones((9, 9)))[:-30], "truncated"),
        (saved(np.save, np.ones((2, 2, 2))), "3 dimensions"),
        (saved(np.save, np.ones((2, 2), dtype=complex)), "not real numbers"),
        (saved(np.save, np.array([[1, 2], [3, np.nan]])), "row 2, column 2: the value is missing"),
        (saved(np.savez, a=np.ones((2, 2)), b=np.ones((2, 2))), "holds the arrays 'a', 'b'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_numpy_file_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_frames_lists_and_sparse_matrices_are_taken_from_python():
    frame = pd.read_csv(io.StringIO(SAME_TABLE["pandas index"]))
    data = load(frame, Layout(label="kind"))
    assert (data.points.tolist(), data.labels, data.names) == (POINTS, ["a", "b", "a"], ("length", "width"))
    assert load(POINTS, Layout()).points.tolist() == POINTS
    assert load(scipy.sparse.csr_array(POINTS), Layout()).points.tolist() == POINTS


@pytest.mark.parametrize(
    ("table", "labels", "message"),
    [
        ([[1, 2], [3]], None, "row 2: the row has 1 cells"),
        ([[1, 2], [3, None]], None, "row 2, column 2"),
        (pd.DataFrame({"a": pd.array([1, None], dtype="Int64")}), None, r"row 2, column 1 \('a'\)"),
        (pd.DataFrame({"a": ["1", "x"]}), None, "row 2, column 1 .* 'x' is not a number"),
        (np.ma.masked_equal([[1, 2]], 2), None, "masked"),
        ([[1], [2]], [1, 0, 1], "X has 2 rows, but y"),
        ([[1], [2]], [1, None], "y, row 2: the label is missing"),
        ([[1], [2]], [1, np.nan], "y, row 2: the label is missing"),
    ],
)
def test_a_bad_array_is_refused_with_its_place(table, labels, message):
    with pytest.raises(InputError, match=message):
        load(table, Layout(), labels=labels)


def test_test_columns_are_matched_by_name(read):
    assert aligned(read("b,a\n1,2\n"), ("a", "b"), 2).points.tolist() == [[2, 1]]
    with pytest.raises(InputError, match="needs exactly one column 'c'"):
        aligned(read("b,a\n1,2\n"), ("a", "c"), 2)


@pytest.mark.parametrize(
    ("labels", "positive", "signs"),
    [
        (["no", "yes", "no"], None, [-1, 1, -1]),
        (["10", "9", "+10.0"], None, [1, -1, 1]),
        ([True, False, True], "false", [-1, 1, -1]),
        (["caf\u00e9", "cafe\u0301", "tea"], "caf\u00e9", [1, 1, -1]),
        (["'-1'", "'1'", "'-1'"], 1, [-1, 1, -1]),
        (["'-1'", "'1'", "'-1'"], "'-1'", [1, -1, 1]),
        ([0, 4, 7], "4.0", [-1, 1, -1]),
    ],
)
def test_any_two_labels_or_one_against_the_rest_become_signs(labels, positive, signs):
    data = load(POINTS, Layout(), labels=labels)
    assert find_classes(data, positive).signs(data).tolist() == signs


@pytest.mark.parametrize(
    ("labels", "positive", "message"),
    [
        (["a", "b", "c"], None, "take 3 values"),
        (["a", "a", "a"], None, "Two classes"),
        (["setosa", "b", "c"], "setos", "Did you mean 'setosa'"),
        (["yes", "Yes", "no"], "yes", "only in case"),
        (["a b", "a\u00a0b", "c"], "a b", "only in case or spacing"),
        (["a", "a\u200b", "c"], "a", "only in case or spacing"),
    ],
)
def test_labels_that_do_not_make_two_classes_are_refused(labels, positive, message):
    data = load(POINTS, Layout(), labels=labels)
    with pytest.raises(InputError, match=message):
        find_classes(data, positive).signs(data)


def test_a_job_too_large_for_memory_is_told_what_would_fit(monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 4 * 10**9)
    with pytest.raises(InputError, match=r"400\.0 GB .* About 10,000 rows would fit"):
        memory.require("The job", 10**5, "rows", bytes_a_pair=40)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.text('0123,,;.\n\n\t "#:-ea', max_size=40), st.sampled_from([None, -1, "a"]))
def test_any_text_is_read_or_refused_but_never_crashes_the_reader(tmp_path_factory, text, label):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(text)
    try:
        assert np.isfinite(load(path, Layout(label=label)).points).all()
    except InputError as error:
        assert "any.csv" in str(error)


@pytest.mark.parametrize("first", ["x,,,1", "x,y,z,yes"])
def test_a_header_that_may_be_a_damaged_example_gets_a_note(tmp_path, first):
    label = first.rpartition(",")[2]
    (tmp_path / "f.csv").write_text(first + f"\n0.5,1.5,2.5,{label}" * 4)
    (note,) = load(tmp_path / "f.csv", Layout(label=-1)).notes
    assert "above line 2" in note and "header=False" in note


def test_spaces_with_decimal_commas_are_not_split_at_the_commas(read):
    spaced = "70,5 180,2\n65,1 172,4\n"
    assert read(spaced, decimal=",").points.tolist() == [[70.5, 180.2], [65.1, 172.4]]
    assert read(spaced, decimal=".").points.tolist() == [[70, 5180, 2], [65, 1172, 4]]
    assert read("70,5\n65,1\n", decimal=",").points.tolist() == [[70.5], [65.1]]
    assert read("1,5 a\n3,5 b\n", decimal=",", label=-1).labels == ["a", "b"]
    assert read('"1,5","2,5"\n"3,5",4\n', decimal=",").points.tolist() == [[1.5, 2.5], [3.5, 4]]
    assert read("a, 1\nb, 2\n", label=1).points.tolist() == [[1], [2]]
    for doubtful in (spaced, "1,5 a\n3,5 b\n"):
        with pytest.raises(InputError, match=r"line 1: .*decimal='comma'"):
            read(doubtful, label=-1)


def test_a_title_that_ends_in_a_time_is_no_libsvm_example(read):
    assert read("Exported 10:45\n" + CLEAN, label="kind").points.tolist() == POINTS
    for titled in ("Exported 10:45\n1\n2\n", "Survey\n+1 1:2\n-1 1:3\n"):
        with pytest.raises(InputError, match=r"line 1: .*start it with #"):
            read(titled)
    with pytest.raises(InputError, match="line 2: '1,2,a' is not a label"):
        read("Exported 10:45\n1,2,a\n")


@pytest.mark.parametrize(
    "content",
    [
        "400,450,500,class\n" + "0.1,0.2,0.3,a\n0.3,0.1,0.2,b\n" * 2,
        "2024,2023,y\n" + "5,7,0\n6,2,1\n" * 2,
        pd.DataFrame(np.arange(400).reshape(100, 4) * 7 % 11).to_csv(index=False),
    ],
)
def test_a_header_of_numbers_is_not_taken_for_an_example(read, content):
    with pytest.raises(InputError, match=r"line 1: .*header=True"):
        read(content, label=-1)
    assert len(read(content, label=-1, header=True).points) == content.count("\n") - 1


@pytest.mark.parametrize("names", [None, ("a", "b", "c"), ("0", "1", "2")])
def test_libsvm_text_must_show_its_first_index_to_a_classifier_of_tables(read, names):
    assert aligned(read("1 0:0 1:5\n"), names, 3).points.tolist() == [[0, 5, 0]]
    assert aligned(read("1 1:5 3:0\n"), names, 3).points.tolist() == [[5, 0, 0]]
    with pytest.raises(InputError, match="could count from 0 or from 1"):
        aligned(read("1 1:5 2:6\n"), names, 3)


def test_numbered_columns_are_matched_by_name_only_to_the_same_numbers(read):
    frame = pd.DataFrame([[1.5, 2.5]], columns=[1, 0])
    assert aligned(load(frame, Layout()), ("0", "1"), 2).points.tolist() == [[2.5, 1.5]]
    for fitted in (("0", "1"), read("1 1:1 2:1\n").names):
        assert aligned(read("b,a\n1,2\n"), fitted, 2).points.tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (np.zeros(3, [("a", "f8", (2,)), ("b", "f8")]), "field 'a' holds an array"),
        (np.array([[1.0, np.complex128(1 + 2j)]], dtype=object), "row 1, column 2"),
    ],
)
def test_a_cell_that_is_not_one_real_number_is_refused(table, message):
    with pytest.raises(InputError, match=message):
        load(table, Layout())
