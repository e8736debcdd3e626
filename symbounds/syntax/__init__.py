"""The formula language: text and SymPy expressions to terms, and terms back to text, LaTeX and SymPy."""

from symbounds.syntax.convert import (
    Formula,
    as_name,
    as_relations,
    as_term,
    declared_by,
    from_sympy,
    to_sympy,
)
from symbounds.syntax.definitions import vocabulary
from symbounds.syntax.latex_writer import latex
from symbounds.syntax.names import Definition, Vocabulary
from symbounds.syntax.printer import show, show_quantified, tidy
from symbounds.syntax.readback import misreading

__all__ = [
    "Definition",
    "Formula",
    "Vocabulary",
    "as_name",
    "as_relations",
    "as_term",
    "declared_by",
    "from_sympy",
    "latex",
    "misreading",
    "show",
    "show_quantified",
    "tidy",
    "to_sympy",
    "vocabulary",
]
