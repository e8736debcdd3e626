import json
from fractions import Fraction

import numpy as np
import pytest

import symbounds as sb
from symbounds import InputError
from symbounds.cli import main
from symbounds.errors import on_command_line
from symbounds.readers.lists import parse_list


@pytest.mark.parametrize(
    "content",
    [
        b"4\n1.5\n0.25\n",
        b"4, 1.5, 1/4",
        b"4 1.5 0.25\n",
        b"4;1,5;0,25",
        b"4\n1,5\n0,25\n",
        b"value\n4,0\n1,5\n0,25\n",
        b'"4,0"\r\n"1,5"\r\n"0,25"\r\n',
        b"[4.  1.5\n 0.25]",
        b'Spectrum of the sample\n""\n4\n1.5\n0.25\n',
        b'Spectrum\r\n""\r\n""\r\nvalue\r\n4\r\n1.5\r\n0.25\r\n',
        b"Spectrum of 2024\n\nvalue\n4\n\n1.5\n# small\n2.5e-1",
        b",0\n0,4.0\n1,1.5\n2,0.25\n",
        b"i;value\n1;4\n2;1,5\n3;0,25\n",
        "λ\r\n4\r\n1.5\r\n0.25".encode("utf-16"),
        "Größe\n4\n1.5\n0.25".encode("cp1252"),
        "4\n1.5\n0.25".encode("utf-8-sig"),
    ],
)
@pytest.mark.filterwarnings("ignore:Skipped|Left out|Took")
def test_a_list_reads_the_same_however_it_was_saved(content):
    assert list(map(Fraction, parse_list(content, "f"))) == [4, Fraction(3, 2), Fraction(1, 4)]


def test_numbers_stay_exact_beyond_the_range_of_floats():
    assert parse_list(b"1e-400\n2^-2000\n0.10000000000000000001", "f") == [
        "1e-400",
        "2^-2000",
        "0.10000000000000000001",
    ]


def test_a_numpy_vector_means_its_floats_exactly(tmp_path):
    np.save(tmp_path / "v.npy", [0.1, 3.0])
    assert list(map(Fraction, parse_list((tmp_path / "v.npy").read_bytes(), "f"))) == [Fraction(0.1), 3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no numbers"),
        (b"4,5\n1,25\n", "line 1: '4,5' is ambiguous"),
        (b"1.5x\n2\n", "line 1: '1.5x' is not a number"),
        (b"nan\n2\n", "line 1: 'nan' is a missing"),
        (b"sqr(2)\n1\n", "line 1: 'sqr.2.' is not a number"),
        (b"m/2)\n1\n", "line 1: 'm/2.' is not a number"),
        (b"1\n0.6*q\n", "line 2: '0.6.q' is not a number"),
        (b"sqrt(2) sqrt(3)", "could be one formula or 2 entries"),
        (b"1 m\n2 m/2\n3 m/4", "could be one formula or 2 entries"),
        (b"4\nmany\n1\n", "line 2: 'many' is not a number"),
        (b'value\n""\n1\n', "line 2: the cell is empty"),
        (b'The spectrum\n4\n""\n1\n', "line 3: the cell is empty"),
        (b'The spectrum\n""\nvalue\n""\n1\n', "line 4: the cell is empty"),
        (b'""\n4\n1\n', "line 1: the cell is empty"),
        (b'4\n"2"5\n', "line 2: a quote opens"),
        (b"value\nabout 4\n1\n", "line 2: 'about 4' is not a number"),
        (b"about 4.5\n1\n", "line 1: 'about 4.5' is not a number"),
        (b"4,,1", "line 1, column 2: the cell is empty"),
        (b"[4,\n,1]", "line 2: an entry is empty"),
        (b"1 000\n2 000\n3 500\n", "line 1: '1 000' is ambiguous"),
        (b"1,250.5\n2,100.5\n3,500.5\n", "line 1: '1,250.5' is ambiguous"),
        (b"0,05\n", "line 1: '0,05' is ambiguous"),
        (b"12 000", "line 1: '12 000' is ambiguous"),
        (b"10,000,2,500", "line 1: '10,000' is ambiguous"),
        (b"[1,000, 500]", "'1,000' is ambiguous"),
        (b"values\n12,500, 3,200, 1,100", "line 2: '12,500' is ambiguous"),
        (b"1,500", "line 1: '1,500' is ambiguous"),
        (b"2,5 100,5", "line 1: in '2,5 100,5', the commas could be"),
        (b"4.0,1.0\n3.0,2.0\n", "one row or one column"),
    ],
)
def test_a_bad_list_is_refused_with_its_place(content, message):
    with pytest.raises(InputError, match=message):
        parse_list(content, "f", {"m"})


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"500 250 125", []),
        (b"ten\n500\n250\n125", ["Skipped line 1 of f as a title: 'ten'."]),
        (b"Run\nvalue\n500\n250\n125", ["Skipped 2 lines, up to line 2, of f as a title: 'value'."]),
        (b"500\n# 300\n250\n125", ["Skipped line 2 of f as a comment: '# 300'."]),
        (b"0 500\n1 250\n2 125", ["Left out column 1 of f: it is a row index."]),
    ],
)
def test_whatever_is_left_out_of_a_list_gets_a_note(content, expected):
    notes = []
    with on_command_line(notes.append):
        assert parse_list(content, "f") == ["500", "250", "125"]
    assert notes == expected


def test_the_note_on_a_list_goes_to_standard_error(tmp_path, capsys):
    (tmp_path / "list.txt").write_text("ten\n4\n1\n")
    assert main(["eval", "wsss99.thm5.6", "n=1", f"sigma=@{tmp_path / 'list.txt'}", "--json"]) == 0
    captured = capsys.readouterr()
    assert json.loads(captured.out)["value"]["upper"] == "24"
    assert "Skipped line 1" in captured.err and "'ten'" in captured.err


@pytest.mark.parametrize(
    ("content", "expected", "notes"),
    [
        ("0.6*m\n0.4*m\n", ["0.6*m", "0.4*m"], 0),
        ("m/2\nmax(1, m/4)\n1 - 1/4\n2 m\n3", ["m/2", "max(1, m/4)", "1 - 1/4", "2 m", "3"], 0),
        ("sqrt(2)\n1", ["sqrt(2)", "1"], 0),
        ("0.6*m, 0.4*m", ["0.6*m", "0.4*m"], 0),
        ("[0.6*m, 1]", ["0.6*m", "1"], 0),
        ("Run of May\nvalue\n0.6 * m\n# small\n0,5", ["0.6 * m", "0.5"], 2),
        ("mg/l\n4\n1", ["4", "1"], 1),
        ("m = 100\n4\n1", ["4", "1"], 1),
        ("m,value\n1,4.5\n2,m/2", ["4.5", "m/2"], 2),
        ("m\n1", ["m", "1"], 1),
    ],
)
def test_a_formula_in_the_inputs_is_an_entry_and_other_words_are_a_title(content, expected, notes):
    said = []
    with on_command_line(said.append):
        assert parse_list(content.encode(), "f", {"m"}) == expected
    assert len(said) == notes


def test_python_and_the_command_line_read_one_file_alike(tmp_path, capsys):
    path = tmp_path / "list.txt"
    path.write_text("eigenvalue\n0.6*m\n0.4*m\n")
    inputs = {"m": "1000", "gamma": "0.5", "delta": "0.05"}
    entry = sb.bound("improved.margin")
    expected = entry.evaluate(eigenvalues=[600, 400], **inputs).value.to_json()
    with pytest.warns(UserWarning, match="Skipped line 1"):
        assert entry.evaluate(eigenvalues=f"@{path}", **inputs).value.to_json() == expected
    assert main(["eval", entry.name, *map("=".join, inputs.items()), f"eigenvalues=@{path}", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["value"] == expected


def test_a_saved_spectrum_gives_python_its_sample_size_too(tmp_path):
    path, spectrum = tmp_path / "s.json", sb.spectrum([[3, 0], [0, 2], [0, 0]])
    path.write_text(json.dumps(spectrum.to_json()), encoding="utf-16")
    entry = sb.bound("improved.margin")
    saved, direct = (entry.evaluate(eigenvalues=e, gamma=1, delta="0.05") for e in (f"@{path}", spectrum))
    assert float(saved.value.upper) == pytest.approx(float(direct.value.upper))
