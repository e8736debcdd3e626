"""The shape of the package: which way imports go, and what is public."""

import ast
import re
import tomllib
from pathlib import Path

import pytest

import symbounds

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "symbounds"
OPEN_TO_ALL = {"errors", "files", "display", "memory", "progress"}
# Each may import those before it. The ledger runs the checks that ship in proofs_checks.
LAYERS = [
    *["kernel", "syntax", "numeric", "search", "proving", "readers", "tex", "bounds", "catalogue"],
    *["deriving", "gram", "learning", "proofs_checks", "ledger", "render", "cli"],
]


def folder_of(layer):
    return ROOT / layer if layer == "proofs_checks" else SOURCE / layer


def parts_imported_by(path):
    """The parts of symbounds that the file imports, at its top or inside a function."""
    package = ["symbounds", *path.relative_to(SOURCE if SOURCE in path.parents else ROOT).parent.parts]
    names = []
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) + 1 - node.level] if node.level else []
            names += [".".join(filter(None, [*above, node.module, alias.name])) for alias in node.names]
    # The package as a whole reaches every layer, so it counts as a part that none may import.
    return {name.split(".")[:2][-1] for name in names if name.split(".")[0] == "symbounds"}


def test_every_part_of_the_package_has_a_place_in_the_order():
    parts = {path.relative_to(SOURCE).parts[0].removesuffix(".py") for path in SOURCE.rglob("*.py")}
    assert parts - {"__init__", "__main__"} == {*LAYERS, *OPEN_TO_ALL} - {"proofs_checks"}


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_those_beneath_it(layer):
    allowed = OPEN_TO_ALL.union(LAYERS[: LAYERS.index(layer) + 1])
    files = [path for path in folder_of(layer).rglob("*.py") if not path.name.startswith("test_")]
    assert files
    assert {(path.name, part) for path in files for part in parts_imported_by(path) - allowed} == set()


@pytest.mark.parametrize("module", sorted(OPEN_TO_ALL))
def test_a_module_that_is_open_to_all_imports_no_layer(module):
    assert parts_imported_by(SOURCE / f"{module}.py") <= OPEN_TO_ALL


def test_every_package_is_listed_for_the_wheel():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    folders = {path.parent for top in (SOURCE, folder_of("proofs_checks")) for path in top.rglob("*.py")}
    names = {".".join(folder.relative_to(ROOT).parts) for folder in folders}
    listed = settings["tool"]["setuptools"]["packages"]
    assert {name.replace("symbounds.proofs_checks", "proofs_checks") for name in listed} == names


def test_the_public_names_are_exactly_those_of_the_manual():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    listing = page.partition("## Public names")[2].partition("\n## ")[0]
    assert sorted(re.findall(r"`(\w+)`", listing)) == symbounds.__all__


@pytest.mark.parametrize("name", symbounds.__all__)
def test_each_public_name_loads(name):
    assert getattr(symbounds, name).__name__ == name
