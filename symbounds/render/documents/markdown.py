"""A document as Markdown, with the tables and dollar-sign formulas that GitHub, Pandoc and Jupyter read."""

import re
from collections.abc import Sequence
from html import escape
from itertools import groupby
from typing import assert_never

from symbounds.render.documents import model
from symbounds.render.documents.pictures import Album

# An underscore inside a word marks nothing. The colon and dot are those that would make a link of an address.
_MARKUP = re.compile(r"[\\`*\[\]|#~$^@{}]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_STARTS_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=:>]))")
_STARTS_HTML = re.compile("[<&](?![ =])")
# Markdown would read these before the formula reaches the typesetter.
_SAFE_LATEX = {
    r"\,": r"\thinspace ",
    r"\;": r"\ ",
    r"\\": r"\cr ",
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    r"\|": r"\Vert ",
    "|": r"\vert ",
    "*": r"\ast ",
}


def page(document: model.Document, album: Album | None = None) -> str:
    return f"# {_text(document.title)}\n\n{fragment(document.blocks, album)}"


def fragment(blocks: Sequence[model.Block], album: Album | None = None) -> str:
    """Without an album, pictures are left out."""
    return "\n\n".join(filter(None, [_block(block, album) for block in blocks])) + "\n"


def _block(block: model.Block, album: Album | None) -> str:
    match block:
        case model.Heading(text, level, anchor):
            target = f'<a id="{anchor}"></a>\n\n' if anchor else ""
            return f"{target}{'#' * (level + 1)} {_line(text)}"
        case model.Paragraph(text):
            return _line(text)
        case model.Display(text):
            match _merged(text):
                case [model.Math(latex)]:
                    return f"$$\n{_math(latex)}\n$$"
                case mixed:
                    return _line(mixed)
        case model.Bullets(items):
            return "\n".join(f"- {_line(item)}" for item in items)
        case model.Fields():
            return "\n".join(_field(label, value) for label, value in block.filled())
        case model.Table(headers, rows, right):
            rule = "|" + "|".join("--:" if header in right else "---" for header in headers) + "|"
            return "\n".join([_row(headers), rule, *map(_row, rows)])
        case model.Listing(caption, text):
            fence = _fence(text, 3)
            return f"{_line(caption)}:\n\n{fence}text\n{model.printable(text)}\n{fence}"
        case model.Picture(figure, caption):
            return f"![]({album.add(figure, 'svg')})\n\n{_line(caption)}" if album else ""
    assert_never(block)


def _field(label: str, value: model.Line) -> str:
    """Several lines become a list beneath the label."""
    runs = groupby(model.spans(value), lambda span: isinstance(span, model.Break))
    lines = [_line(list(run)) for is_break, run in runs if not is_break]
    gap = "\n  - " if len(lines) > 1 else " "
    return gap.join([f"- **{_text(label)}:**", *lines])


def _merged(line: model.Line) -> list[model.Span]:
    """With each run of formulas as one, since $a$$b$ would not be read as two."""
    merged: list[model.Span] = []
    for span in model.spans(line):
        if isinstance(span, model.Math) and merged and isinstance(merged[-1], model.Math):
            merged[-1] = model.Math(f"{merged[-1].latex} {span.latex}")
        else:
            merged.append(span)
    return merged


def _row(cells: Sequence[model.Line]) -> str:
    def in_cell(span: model.Span) -> str:
        return _span(span).replace("|", r"\|") if isinstance(span, model.Code) else _span(span)

    return "| " + " | ".join("".join(map(in_cell, model.spans(cell))) for cell in cells) + " |"


def _line(line: model.Line) -> str:
    return _STARTS_BLOCK.sub(r"\1\\", "".join(map(_span, model.spans(line))).strip())


def _span(span: model.Span) -> str:
    match span:
        case str(text) | model.Faint(text):
            return _text(text)
        case model.Break():
            return "<br>"
        case model.Math(latex):
            return f"${_math(latex)}$"
        case model.Code(text):
            fence, gap = _fence(text, 1), " " if "`" in text else ""
            return fence + gap + _one_line(text) + gap + fence
        case model.Strong(text) | model.Status(text):
            return f"**{_text(text).strip()}**"
        case model.Link(text, anchor):
            return f"[{_text(text)}](#{anchor})"
    assert_never(span)


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *[len(run) + 1 for run in re.findall("`+", text)]])


def _math(latex: str) -> str:
    return re.sub(r"\\.|.", lambda match: _SAFE_LATEX.get(match[0], match[0]), latex).strip()


def _one_line(text: str) -> str:
    return model.printable(text).replace("\n", " ")


def _text(text: str) -> str:
    return _STARTS_HTML.sub(lambda match: escape(match[0]), _MARKUP.sub(r"\\\g<0>", _one_line(text)))
