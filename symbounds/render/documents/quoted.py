"""An author's own LaTeX as MathML. Only known elements and attributes come through, so it stays text."""

import re
from html import unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from symbounds.render.documents.model import printable

_LONGEST = 2000  # characters
_ELEMENT = re.compile(
    "math|mrow|mi|mn|mo|mtext|mspace|mfrac|msqrt|mroot|mstyle|mpadded|msub|msup|msubsup|munder|mover"
    "|munderover|mtable|mtr|mtd"
)
_ATTRIBUTE = re.compile(
    "display|displaystyle|scriptlevel|mathvariant|stretchy|fence|form|accent|largeop|movablelimits"
    "|columnalign|linethickness|width|minsize|maxsize|lspace|rspace"
)
# What the converter would set wrongly, or not at all.
_RESPELLINGS = (
    (r"\\operatorname\s*\*?\s*(?=\{\s*\\)", ""),
    (r"\\operatorname\s*\*", r"\\operatorname"),
    (r"\\mathbbm\b|\\mathds\b", r"\\mathbb"),
    (r"\\[bB]igg?[lrm]?(?=\s*\\(?:[lr]?[vV]ert|[lr]angle)\b)", ""),
    (":=", r"\\coloneq "),
)
_SMALL_VALUE = re.compile(r"[a-z -]+|-?[0-9](\.[0-9]+)?(em|pt|px|ex)?")


def mathml(latex: str, *, displayed: bool) -> str | None:
    """None if any part of it is not understood."""
    if len(latex) > _LONGEST:
        return None
    try:
        root = convert_to_element(_respelt(latex), display="block" if displayed else "inline")
    except Exception:  # the converter has no one error for bad input
        return None
    return tostring(root, encoding="unicode") if all(map(_cleaned, root.iter())) else None


def _respelt(latex: str) -> str:
    for pattern, replacement in _RESPELLINGS:
        latex = re.sub(pattern, replacement, latex)
    return latex


def _cleaned(element: Element) -> bool:
    element.attrib = {
        k: v for k, v in element.items() if _ATTRIBUTE.fullmatch(k) and _SMALL_VALUE.fullmatch(v)
    }
    element.text = unescape(element.text or "")  # the converter writes signs as entities
    is_unknown_command = re.search(r"\\[A-Za-z]|\$", element.text) is not None
    return (
        bool(_ELEMENT.fullmatch(element.tag))
        and not is_unknown_command
        and printable(element.text) == element.text
    )
