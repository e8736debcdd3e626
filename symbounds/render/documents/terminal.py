"""Blocks on standard output. Colour appears only on a terminal, and formulas stay plain text."""

from __future__ import annotations

import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator
from typing import TextIO

from rich.console import Console, RenderableType
from rich.text import Text

from symbounds.render.documents import model

_PIPED_WIDTH = 100
_NARROW_COLUMN = 18
_COLOURS = {"good": "green", "bad": "red", "doubtful": "yellow", "partial": "cyan", "cited": "blue"}
# A checked hypothesis shows as a sign, or as a word where the sign cannot be encoded.
_CHECK_MARKS = {"holds": ("✓", "holds"), "fails": ("✗", "FAILS"), "undecided": ("?", "?")}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with 1, which means "refuted"


def console(stream: TextIO) -> Console:
    is_sized = stream.isatty() or "COLUMNS" in os.environ
    return _Console(
        file=stream,
        width=max(shutil.get_terminal_size().columns, 40) if is_sized else _PIPED_WIDTH,
        force_terminal=stream.isatty(),
        force_jupyter=False,
        markup=False,
        emoji=False,
        highlight=False,
    )


def show(blocks: Iterable[model.Block]) -> None:
    out = console(sys.stdout)
    with out.capture() as captured:
        for block in blocks:
            content, may_wrap = _block(block, out)
            if content is not None:
                out.print(content, soft_wrap=not may_wrap)
    lines = captured.get().replace("≈", _encodable("≈", "~")).split("\n")
    sys.stdout.write("\n".join(line.rstrip(" ") for line in lines))


def _block(block: model.Block, out: Console) -> tuple[RenderableType | None, bool]:
    """What Rich prints, and whether it may break the lines. A line left whole can be copied."""
    match block:
        case model.Heading(line):
            return Text.assemble("\n", Text.assemble(_line(line), style="bold underline")), True
        case model.Paragraph(line, wrap):
            return _line(line), wrap
        case model.Display(line) | model.Listing(_, line):
            return _line(line), False
        case model.Bullets(items):
            from rich.table import Column, Table

            grid = Table.grid(Column(no_wrap=True), Column(overflow="fold"))
            for item in items:
                grid.add_row("- ", _line(item))
            return grid, True
        case model.Fields():
            return Text("\n").join(_fields(block, out.width)) or None, False
        case model.Table():
            return _table(block, out), True
    raise TypeError(f"The terminal cannot show a {type(block).__name__}.")


def _fields(fields: model.Fields, width: int) -> Iterator[Text]:
    """Lines break at spaces only, so that no number is cut."""
    rows = fields.filled()
    indent = max((len(label) for label, _ in rows), default=0) + 4
    wrapper = textwrap.TextWrapper(max(width - indent, 20), break_long_words=False, break_on_hyphens=False)
    for label, value in rows:
        lines = list(_line(value).split("\n"))
        if label not in fields.unwrapped:
            lines = [Text(piece) for line in lines for piece in wrapper.wrap(line.plain)]
        for place, line in enumerate(lines):
            yield Text.assemble(_text(f"  {'' if place else label}".ljust(indent), "dim"), line)


def _table(table: model.Table, out: Console) -> RenderableType:
    """Cells wrap, and are never cut short."""
    from rich import box
    from rich.table import Table

    rule = None if out.options.ascii_only else box.SIMPLE_HEAD
    cells = Table(box=rule, show_edge=False, pad_edge=False, border_style="dim", collapse_padding=table.tight)
    for header in table.headers:
        cells.add_column(
            _text(header),
            justify="right" if header in table.right else "left",
            overflow="fold",
            max_width=_NARROW_COLUMN if header in table.narrow else None,
        )
    for row in table.rows:
        cells.add_row(*map(_line, row))
    return cells


def _line(line: model.Line) -> Text:
    return Text.assemble(*map(_span, model.spans(line, plain=True)))


def _span(span: model.Span) -> Text:
    match span:
        case str(content) | model.Code(content):
            return _text(content)
        case model.Break():
            return Text("\n")
        case model.Faint(content):
            return _text(content, "dim")
        case model.Strong(content, tone):
            return _text(content, f"bold {_COLOURS.get(tone, '')}")
        case model.Status(word):
            shown = _encodable(*_CHECK_MARKS[word]) if word in _CHECK_MARKS else word
            return _span(model.Strong(shown, span.tone))
        case model.Link(content):
            return _text(content, "cyan")
    raise TypeError("The terminal cannot show LaTeX. Give it a Formula, which has plain text too.")


def _text(content: str, style: str = "") -> Text:
    return Text(model.printable(content), style=style)


def _encodable(preferred: str, fallback: str) -> str:
    return preferred if preferred.encode(sys.stdout.encoding or "utf-8", "ignore") else fallback
