import ast
import sys
from pathlib import Path

import symbounds.kernel


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or "")


def test_the_kernel_imports_only_itself_flint_and_the_standard_library():
    names = {
        name for path in Path(symbounds.kernel.__file__).parent.rglob("*.py") for name in imported_by(path)
    }
    outside = {name.split(".")[0] for name in names if name.split(".")[:2] != ["symbounds", "kernel"]}
    assert outside - sys.stdlib_module_names == {"flint"}
