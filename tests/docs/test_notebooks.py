import re
import runpy
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

import symbounds as sb

REFRESH = runpy.run_path(str(Path(__file__).parents[2] / "notebooks/refresh.py"))
assert REFRESH["NOTEBOOKS"]
each_notebook = pytest.mark.parametrize("path", REFRESH["NOTEBOOKS"], ids=lambda path: path.stem)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@each_notebook
def test_a_notebook_is_small_and_uses_the_public_names_alone(path):
    code = "\n".join(cell.source for cell in code_cells(nbformat.read(path, as_version=4)))
    assert path.stat().st_size < 250_000
    assert re.findall(r".*\bsymbounds\b.*", code) == ["import symbounds as sb"]
    assert set(re.findall(r"\bsb\.(\w+)", code)) <= set(sb.__all__)
    assert "._" not in code


@each_notebook
def test_a_notebook_shows_typeset_results_and_a_plot_as_it_has_them_stored(path):
    stored = nbformat.read(path, as_version=4)
    fresh = REFRESH["executed"](stored)
    outputs = [output for cell in code_cells(fresh) for output in cell.outputs]
    # A display hook that fails does not stop the notebook: it leaves an error among the outputs.
    assert [output for output in outputs if output.output_type == "error"] == []
    shown = [output.get("data", {}) for output in outputs]
    assert any("<math" in data.get("text/html", "") for data in shown)
    assert any("image/png" in data for data in shown)
    assert REFRESH["outdated"](stored, fresh) == [], "run: python notebooks/refresh.py"


@pytest.mark.parametrize(
    ("before", "after", "tags", "same"),
    [
        ("proved in 0.1 s", "proved in 12 s", [], True),
        ("<svg>1</svg> proved", "<svg>2</svg> proved", [], True),
        ("<svg>1</svg> proved <svg>1</svg>", "<svg>1</svg> refuted <svg>1</svg>", [], False),
        ("c = 0.125", "c = 0.126", [], False),
        ("2 slips", "3 slips", [], False),
        ("ok 0.125", "ok 0.126", ["machine-dependent"], True),
        ("ok 0.125", "vacuous 0.125", ["machine-dependent"], False),
    ],
)
def test_only_timings_pictures_and_marked_digits_may_differ(before, after, tags, same):
    def shown(text):
        output = new_output("display_data", {"text/html": text})
        return REFRESH["shown"](new_code_cell(outputs=[output], metadata={"tags": tags}))

    assert (shown(before) == shown(after)) == same
