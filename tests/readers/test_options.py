"""The command line and Python take the same options for data, and each is told of them in its own words."""

import inspect
import json
from importlib import import_module

import pandas as pd
import pytest

import symbounds as sb
from symbounds.cli import main

XS = [x for k in range(1, 7) for x in (k + 0.5, -k - 0.25)]
CLEAN = "".join(f"{x},{x * x},{int(x > 0)}\n" for x in XS)
INDEXED = "".join(f"{row},{line}" for row, line in enumerate(CLEAN.splitlines(keepends=True)))
WITH_WORDS = CLEAN.replace("\n", "\nw,").removesuffix("w,")

# A file that is refused, the flags and the keywords that settle it, and how each caller is told of them.
DOUBTS = {
    "header": ("400,500,class\n" + CLEAN, ["--header"], {"header": True}, "--no-header", "header=False"),
    "index": (INDEXED, ["--index"], {"index": True}, "--index", "index=True"),
    "decimal": (
        "".join(f"{x:.3f};{int(x > 0)}\n".replace(".", ",") for x in XS),
        ["--decimal", "comma"],
        {"decimal": "comma"},
        "--decimal comma",
        "decimal='comma'",
    ),
    "ignore": ("w," + WITH_WORDS, ["--ignore", "1"], {"ignore": 1}, "--ignore", "ignore="),
}


@pytest.mark.parametrize(("content", "flags", "keywords", "flag", "keyword"), DOUBTS.values(), ids=DOUBTS)
def test_a_doubt_names_the_option_that_settles_it(tmp_path, capsys, content, flags, keywords, flag, keyword):
    path = tmp_path / "data.csv"
    path.write_text(content)
    command = ["spectrum", str(path), "--label", "-1", "--json"]
    assert main(command) == 2
    assert flag in capsys.readouterr().err
    with pytest.raises(sb.InputError, match=keyword) as refusal:
        sb.spectrum(path, label=-1)
    assert " --" not in str(refusal.value)

    assert main([*command, *flags]) == 0
    assert json.loads(capsys.readouterr().out) == sb.spectrum(path, label=-1, **keywords).to_json()
    classifier = sb.certify(path, label=-1, **keywords).classifier
    assert classifier.predict(path, label=-1, **keywords).tolist() == [int(x > 0) for x in XS]


@pytest.mark.parametrize(
    ("command", "function"),
    [("certify", sb.certify), ("spectrum", sb.spectrum), ("predict", sb.Classifier.predict)],
)
def test_every_flag_that_is_not_about_output_is_a_keyword(command, function):
    params = import_module(f"symbounds.cli.{command}").command.params
    flags = {param.name for param in params if param.opts[0].startswith("--")}
    outputs = {"json", "force", "save", "plot", "report", "top"}
    assert flags - outputs <= inspect.signature(function).parameters.keys()


def test_the_keywords_apply_to_a_frame():
    frame = pd.DataFrame({"row": range(12), "x": XS, "remark": "w"})
    assert sb.spectrum(frame, ignore="remark").upper[1] == 0
    assert sb.spectrum(frame, ignore=["remark"], index=False).lower[1] > 0
    assert sb.spectrum(pd.DataFrame({"x": ["1,5"]}), decimal="comma").upper[0] == pytest.approx(2.25)


@pytest.mark.parametrize("keywords", [{"header": 0}, {"index": "no"}, {"decimal": "dot"}])
def test_a_keyword_of_the_wrong_kind_is_refused(keywords):
    with pytest.raises(sb.InputError, match=f"{next(iter(keywords))} must be"):
        sb.spectrum([[1]], **keywords)
