"""From the main file of a manuscript to its displays and links."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from symbounds.errors import InputError
from symbounds.files import PathLike, read_bytes
from symbounds.tex.comments import MARKS, one_mark
from symbounds.tex.conditionals import EXPANDABLE, unknown_conditional
from symbounds.tex.definitions import DEFINITIONS
from symbounds.tex.document import Comment, Display, Document, Link, Problem
from symbounds.tex.expander import Expander, Language
from symbounds.tex.includes import INCLUDES, open_file
from symbounds.tex.layout import Layout
from symbounds.tex.links import Step, steps
from symbounds.tex.loops import LOOPS
from symbounds.tex.outline import Outline, RawDisplay
from symbounds.tex.sources import Sources
from symbounds.tex.standard import PRELUDE
from symbounds.tex.stream import Input, Unreadable
from symbounds.tex.tokens import BEGIN, END, FAULT, Lexer

_NO_RELATION = "The display has no relation between two sides."


def read_document(path: PathLike, root: PathLike | None = None) -> Document:
    """Reads a manuscript and the files that it includes from `root`, by default its own folder.

    What cannot be read becomes a problem or an unread link. Only a fault of the main file as a whole, or of
    a `% symbounds:` comment, is an InputError.
    """
    file = Path(path)
    if root is not None and not os.path.isdir(root):
        raise InputError(f"There is no folder '{root}'.")
    sources = Sources(file.parent if root is None else root)
    name = sources.name_of(file)
    if name is None:
        raise sources.outside(file)
    if not os.path.exists(file) or os.path.isdir(file):
        read_bytes(file, limit=0)  # for its message
    expander = Expander(_language(), sources)
    open_file(expander, name, (Path(os.path.realpath(file.parent)),))
    outline = Outline(expander)
    outline.read()
    used: set[Comment] = set()
    numbering: set[str] = set()
    displays = [_display(raw, outline.lines(raw.place.file), used, numbering) for raw in outline.displays]
    comments = tuple(dict.fromkeys(outline.comments))
    idle = tuple(comment for comment in comments if comment.key in MARKS and comment not in used)
    in_force = [*outline.scopes.ended, *[raw.comments for raw in outline.displays if raw.comments]]
    scopes = tuple(dict.fromkeys(tuple(dict.fromkeys(scope)) for scope in in_force))
    problems = tuple(expander.problems.values())
    return Document(sources.root, sources.texts, tuple(displays), comments, scopes, idle, problems)


@cache
def _language() -> Language:
    executable = {**DEFINITIONS, **INCLUDES, **LOOPS, BEGIN: Expander.begin, END: Expander.end}
    language = Language(EXPANDABLE, executable, unknown_conditional, {})
    expander = Expander(language, Sources("."))
    expander.stream.inputs.append(Input(lexer=Lexer("", PRELUDE)))
    while expander.next():
        pass
    return language._replace(macros=expander.meanings.own)


def _display(raw: RawDisplay, lines: Sequence[str], used: set[Comment], numbering: set[str]) -> Display:
    """Adds the marks that reach a link to `used`."""
    source = "\n".join(lines[raw.place.line - 1 : raw.end.line])
    display = Display(raw.place, raw.end, raw.environment, "", source, (), raw.unread, tuple(raw.inline))
    if raw.unread:
        return display
    try:
        layout = Layout(raw.environment, raw.tokens)
        display = replace(display, label=layout.label, links=tuple(_links(raw, layout, used, numbering)))
    except Unreadable as error:
        return replace(display, unread=Problem(error.place or raw.place, str(error)))
    if display.links:
        return display
    faults = (Problem(token.place, token.note) for token in raw.tokens if token.text == FAULT)
    return replace(display, unread=next(faults, Problem(raw.place, _NO_RELATION)))


def _links(raw: RawDisplay, layout: Layout, used: set[Comment], numbering: set[str]) -> Iterator[Link]:
    marks = list(raw.marks)
    row_marks: dict[int, list[Comment]] = {}
    for place, placed in raw.row_marks.items():
        row = layout.rows_of_comments.get(place)
        (marks if row is None else row_marks.setdefault(row, [])).extend(placed)
    comments = tuple(dict.fromkeys(raw.comments))
    for step in steps(layout, numbering):
        own = _own_marks(step, row_marks) or marks
        used.update(own)
        lines = {mark.place[:2] for mark in own}
        attached = frozenset(
            c.place for c in comments if raw.place <= c.place <= raw.end or c.place[:2] in lines
        )
        yield replace(
            step.link, comments=comments, mark=one_mark(own), attached=attached, is_lost=raw.is_lost
        )


def _own_marks(step: Step, row_marks: Mapping[int, list[Comment]]) -> list[Comment]:
    """Those of its rows. Where a row runs over lines that each have one, the first after its sign."""
    marks = [mark for row in sorted(step.rows) for mark in row_marks.get(row, [])]
    lines = [mark.place.line for mark in marks]
    line = min([line for line in lines if line >= step.link.place.line] or lines[-1:], default=0)
    return [mark for mark in marks if mark.place.line == line]
