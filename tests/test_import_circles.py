"""No files import each other in a circle, even inside a function or only for type checkers."""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[1] / "symbounds"
PACKAGES = ["numeric", "bounds", "catalogue"]


def import_graph(package, source=SOURCE):
    """For each module of the package, the modules that it imports."""
    paths = {
        ".".join(path.relative_to(source.parent).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (source / package).rglob("*.py")
    }

    def imported_by(path):
        folders = path.relative_to(source.parent).parent.parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                above = folders[: len(folders) + 1 - node.level] if node.level else ()
                origin = ".".join(filter(None, [*above, node.module]))
                for alias in node.names:
                    submodule = f"{origin}.{alias.name}"
                    yield submodule if submodule in paths else origin

    return {module: paths.keys() & set(imported_by(path)) for module, path in paths.items()}


@pytest.mark.parametrize("package", PACKAGES)
def test_a_package_has_no_circle_of_imports(package):
    graph = import_graph(package)
    assert any(graph.values())
    TopologicalSorter(graph).prepare()  # the error names the circle


def test_a_circle_through_a_function_and_a_type_checking_block_is_seen(tmp_path):
    folder = tmp_path / "top" / "inner"
    folder.mkdir(parents=True)
    (folder / "a.py").write_text("if TYPE_CHECKING:\n    from top.inner.b import B\n")
    (folder / "b.py").write_text("def f():\n    from . import a\n")
    with pytest.raises(CycleError):
        TopologicalSorter(import_graph("inner", tmp_path / "top")).prepare()
