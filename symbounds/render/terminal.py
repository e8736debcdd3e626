"""What every terminal view shares. Colour and progress appear only on a terminal, and text stays text."""

from __future__ import annotations

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

if TYPE_CHECKING:
    from typing import TextIO

_PIPED_WIDTH = 100
# Control characters, and the marks that reorder or break a line.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_STATUS_STYLES = {
    **dict.fromkeys(("proved", "ok", "sharp", "holds"), "bold green"),
    **dict.fromkeys(("refuted", "rejected", "undefined", "hypothesis-failed", "fails"), "bold red"),
    **dict.fromkeys(("unknown", "vacuous"), "bold yellow"),
    **dict.fromkeys(("tested", "bracketed"), "bold cyan"),
    "cited": "bold blue",
}


def printable(content: str) -> str:
    """The text with anything that could steer a terminal written out as an escape."""
    return _UNPRINTABLE.sub(lambda match: " " if match[0] == "\t" else ascii(match[0])[1:-1], content)


def text(content: object, style: str = "") -> Text:
    return content if isinstance(content, Text) else Text(printable(str(content)), style=style)


def status_text(status: str) -> Text:
    return text(status, _STATUS_STYLES.get(status, "bold"))


def glyph(preferred: str, plain: str) -> str:
    """`preferred` if standard output can encode it."""
    return preferred if preferred.encode(sys.stdout.encoding or "utf-8", "ignore") else plain


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with 1, which means "refuted"


def console(stream: TextIO | None = None) -> Console:
    stream = stream or sys.stdout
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


def emit(*blocks: RenderableType, wrap: bool = True) -> None:
    """Print each block on its own lines. `wrap=False` keeps a long line whole, so that it can be copied."""
    out = console()
    with out.capture() as captured:
        for block in blocks or ("",):
            out.print(text(block) if isinstance(block, str) else block, soft_wrap=not wrap)
    lines = captured.get().replace("≈", glyph("≈", "~")).split("\n")
    sys.stdout.write("\n".join(line.rstrip(" ") for line in lines))


def headline(status: str, subject: object = "") -> None:
    emit(Text.assemble(status_text(status), "  ", text(subject)), wrap=False)


def fields(rows: Iterable[tuple[str, object]]) -> None:
    """Labelled lines, indented, leaving out empty ones. Lines break at spaces only, so no number is cut."""
    shown = [(label, value) for label, value in rows if value]
    indent = max((len(label) for label, _ in shown), default=0) + 4
    room = max(console().width - indent, 20)
    lines = [
        Text.assemble(text(f"  {label if place == 0 else ''}".ljust(indent), "dim"), text(line))
        for label, value in shown
        for place, line in enumerate([value] if isinstance(value, Text) else _wrapped(str(value), room))
    ]
    if lines:
        emit(*lines, wrap=False)


def _wrapped(content: str, width: int) -> list[str]:
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    return [line for paragraph in content.split("\n") for line in wrapper.wrap(paragraph)]


def table(headers: Iterable[str], rows: Iterable[Iterable[object]], *, right: Iterable[str] = ()) -> Table:
    """A light table. Cells wrap and are never cut short; columns named in `right` are aligned right."""
    aligned = set(right)
    columns = [
        Column(text(header), justify="right" if header in aligned else "left", overflow="fold")
        for header in headers
    ]
    result = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, border_style="dim")
    if console().options.ascii_only:
        result.box = None
    for row in rows:
        result.add_row(*map(text, row))
    return result


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """A bar on standard error, if that is a terminal. Call what it yields with the amount done so far."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    label = TextColumn("{task.description}", markup=False)
    columns = label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console(sys.stderr), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(printable(description), total=total)
        yield lambda done: bar.update(task, completed=done)
