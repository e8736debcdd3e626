"""Runs the notebooks, and stores each with its output.

    python notebooks/refresh.py

A notebook is rewritten only if what it shows has changed, so that timings and pictures add no noise to the
history. The tests make the same comparison.
"""

import os
import re
import tempfile
from copy import deepcopy
from pathlib import Path

import nbclient
import nbformat

NOTEBOOKS = sorted(Path(__file__).parent.glob("*.ipynb"))
# The tag of a cell whose digits depend on the machine's floating-point libraries.
MACHINE_DEPENDENT = "machine-dependent"
PICTURE = re.compile(r"(?s)<svg\b.*?</svg>|data:image/[^\"']*")
TIMING = re.compile(r"\bseconds=[\d.e-]+|\b\d+(\.\d+)? (s|seconds)\b")
NUMBER = re.compile(r"-?\d[\d.,]*(e[-+]?\d+)?")


def executed(notebook):
    """A copy with fresh output, made in an empty folder and with none of the user's settings."""
    with tempfile.TemporaryDirectory() as scratch:
        settings = {
            name: value for name, value in os.environ.items() if name not in ("MPLBACKEND", "COLUMNS")
        }
        client = nbclient.NotebookClient(
            deepcopy(notebook), timeout=300, record_timing=False, coalesce_streams=True
        )
        fresh = client.execute(cwd=scratch, env={**settings, "IPYTHONDIR": scratch})
    fresh.metadata = notebook.metadata  # which then names no version of Python
    for output in (output for cell in fresh.cells for output in cell.get("outputs", ())):
        if "text/html" in output.get("data", ()):  # viewers show this form, so the others only take room
            output.data = {"text/html": output.data["text/html"]}
    return fresh


def shown(cell):
    """The cell's output as text, less what differs from run to run. A picture counts only as being there."""
    parts = []
    for output in cell.get("outputs", ()):
        forms = output.get("data") or {output.output_type: output.get("text") or output.get("evalue", "")}
        parts += [kind if kind.startswith("image/") else f"{kind}: {forms[kind]}" for kind in sorted(forms)]
    text = TIMING.sub("TIME", PICTURE.sub("PICTURE", "\n".join(parts)))
    return NUMBER.sub("NUMBER", text) if MACHINE_DEPENDENT in cell.metadata.get("tags", ()) else text


def outdated(stored, fresh):
    """The source of each cell whose stored output is not what it now shows."""
    return [old.source for old, new in zip(stored.cells, fresh.cells) if shown(old) != shown(new)]


if __name__ == "__main__":
    for path in NOTEBOOKS:
        stored = nbformat.read(path, as_version=4)
        fresh = executed(stored)
        if cells := outdated(stored, fresh):
            nbformat.write(fresh, path)
        print(f"{path.name}: {len(cells)} cells changed")
