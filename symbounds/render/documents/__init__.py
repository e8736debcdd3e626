"""One model of a document, and a writer each for the terminal, HTML, Markdown and LaTeX."""

import re
from pathlib import Path

from symbounds import files
from symbounds.errors import InputError
from symbounds.render.documents.model import Document

_FORMATS = {".html": "html", ".htm": "html", ".md": "markdown", ".markdown": "markdown", ".tex": "latex"}


def report_format(path: files.PathLike) -> str:
    file = Path(path)
    if file.suffix.lower() not in _FORMATS:
        raise InputError(f"A report is written as .html, .md or .tex, and '{path}' is none of these.")
    return _FORMATS[file.suffix.lower()]


def write_report(document: Document, path: files.PathLike) -> None:
    """In the format that the suffix names. The pictures of NAME.md and NAME.tex go in NAME-figures."""
    from symbounds.render.documents import html, latex, markdown
    from symbounds.render.documents.math import in_one_notation
    from symbounds.render.documents.pictures import Album

    file, kind = Path(path), report_format(path)
    files.check_output(file)
    document = Document(document.title, in_one_notation(document.blocks))
    album = Album(_folder_name(file.stem))
    if kind == "html":
        content = html.page(document)
    elif kind == "markdown":
        content = markdown.page(document, album)
        content += f"\n<!-- {files.signature(content)} -->\n"
    else:
        content = latex.page(document, album)
        content = f"% {files.signature(content)}\n{content}"
    if album.files:
        with files.writing(f"the folder '{file.parent / album.folder}'"):
            (file.parent / album.folder).mkdir(exist_ok=True)
    for name in album.files:
        files.check_output(file.parent / name, is_new=True)
    for name, picture in album.files.items():
        files.write_whole(file.parent / name, picture)
    files.write_whole(file, content.encode(errors="backslashreplace"))


def _folder_name(stem: str) -> str:
    """Needs no quoting in a link or in LaTeX, and differs for different reports."""
    return re.sub(r"[^A-Za-z0-9_-]", lambda match: f"+{ord(match[0]):x}+", stem) + "-figures"
