"""Blocks of text in the terminal. Typeset formulas, listings and pictures have no form here."""

from collections.abc import Iterable

from rich.table import Column, Table
from rich.text import Text

from symbounds.render.documents import model
from symbounds.render.terminal import emit, fields, status_text, table, text


def show_blocks(blocks: Iterable[model.Block]) -> None:
    for block in blocks:
        match block:
            case model.Heading(line, 1):
                emit("", Text.assemble(_line(line), style="bold underline"))
            case model.Heading(line) | model.Paragraph(line):
                emit(_line(line))
            case model.Bullets(items):
                grid = Table.grid(Column(no_wrap=True), Column(overflow="fold"))
                for item in items:
                    grid.add_row("- ", _line(item))
                emit(grid)
            case model.Fields():
                fields((label, _line(value).plain) for label, value in block.filled())
            case model.Table(headers, rows, right):
                cells = table(headers, [map(_line, row) for row in rows], right=right)
                cells.collapse_padding = True
                emit(cells)
            case _:
                raise TypeError(f"The terminal cannot show a {type(block).__name__}.")


def _line(line: model.Line) -> Text:
    return Text.assemble(*map(_span, model.spans(line)))


def _span(span: model.Span) -> Text:
    match span:
        case str(content) | model.Code(content):
            return text(content)
        case model.Strong(content):
            return text(content, "bold")
        case model.Status(content):
            return status_text(content)
        case model.Link(content):
            return text(content, "cyan")
    raise TypeError("The terminal cannot typeset a formula.")
