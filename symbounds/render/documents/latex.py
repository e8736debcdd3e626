"""A document for pdfLaTeX, with standard packages only. It compiles alone, and as an appendix."""

import re
from collections.abc import Sequence
from typing import assert_never

from symbounds.render.documents import model
from symbounds.render.documents.latex_text import escaped
from symbounds.render.documents.pictures import Album

_OPENING = r"""% Compile this file by itself, or load these packages in your paper and \input it there.
\expandafter\ifx\csname @nodocument\endcsname\relax\else % only before a document has begun
\def\reportalone{}
\documentclass[10pt]{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage{amsmath,amssymb,array,booktabs,graphicx,longtable,xcolor}
\usepackage[margin=2.2cm]{geometry}
\usepackage[hidelinks]{hyperref}
\begin{document}
\fi
\begingroup
\raggedright\setlength{\parskip}{4pt}\setlength{\lineskip}{3pt}\setlength{\lineskiplimit}{2pt}
% Shrinks its argument to the line's width, if it is wider.
\def\fit#1{\leavevmode\sbox0{#1}\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi}
\def\tight#1{\setlength{\leftmargin}{#1}\setlength{\labelwidth}{#1}\addtolength{\labelwidth}{-\labelsep}%
  \setlength{\topsep}{0pt}\setlength{\partopsep}{0pt}\setlength{\itemsep}{1pt}\setlength{\parsep}{0pt}%
  \def\makelabel##1{\textcolor{black!60}{##1}\hfil}}
"""
_CLOSING = r"""\par\endgroup
\ifdefined\reportalone\else\expandafter\endinput\fi
\end{document}
"""
_WIDEST_COLUMN = 48  # characters: a column's share of the page stops growing here
_PAGE_CHARACTERS = 95


def page(document: model.Document, album: Album) -> str:
    blocks = [
        rf"\section*{{{escaped(document.title)}}}",
        *[_block(block, album) for block in document.blocks],
    ]
    return _OPENING + "\n" + "\n\n".join(filter(None, blocks)) + "\n\n" + _CLOSING


def _block(block: model.Block, album: Album) -> str:
    match block:
        case model.Heading(text, level, anchor):
            target = rf"\hypertarget{{{anchor}}}{{}}" if anchor else ""
            return rf"\{'sub' * level}section*{{{target}{_line(text)}}}"
        case model.Paragraph(text):
            return _line(text)
        case model.Display(text):
            return _list(
                "1.5em", [("", "\\allowbreak\n".join(_span(span, True) for span in model.spans(text)))]
            )
        case model.Bullets(items):
            return _list("1.5em", [(r"\textbullet", _line(item)) for item in items])
        case model.Fields():
            return _list("7.5em", [(escaped(label), _line(value)) for label, value in block.filled()])
        case model.Table():
            return _table(block)
        case model.Listing(caption, text):
            lines = "\n".join(map(_listed, text.split("\n")))
            label = rf"\textcolor{{black!60}}{{{escaped(caption)}}}\par\nobreak"
            return rf"{label}{{\footnotesize\ttfamily\frenchspacing\parskip=0pt {lines}}}"
        case model.Picture(figure, caption):
            path = album.add(figure, "pdf")
            picture = rf"\fit{{\includegraphics[scale=0.7]{{{path}}}}}"
            missing = rf"(The picture {escaped(path)} is missing.)"
            either = rf"\IfFileExists{{{path}}}{{{picture}}}{{{missing}}}"
            return rf"{either}\\*{{\footnotesize {escaped(caption)}\par}}"
    assert_never(block)


def _list(indent: str, items: Sequence[tuple[str, str]]) -> str:
    lines = [rf"\item[{{{label}}}] {text}" for label, text in items]
    return "\n".join([rf"\begin{{list}}{{}}{{\tight{{{indent}}}}}", *lines, r"\end{list}"]) if items else ""


def _listed(line: str) -> str:
    indent = model.indentation(line) / 2 + 1.5
    return rf"\hangindent={indent + 1.5:g}em\hspace*{{{indent:g}em}}{escaped(line.strip())}\par"


def _table(table: model.Table) -> str:
    lengths = [min(max(map(_length, cells)), _WIDEST_COLUMN) + 3 for cells in zip(table.headers, *table.rows)]
    total = max(sum(lengths), _PAGE_CHARACTERS)
    columns = "".join(
        rf">{{\ragged{'left' if header in table.right else 'right'}\arraybackslash}}"
        rf"p{{{1000 * length // total / 1000}\dimexpr\linewidth-{2 * len(lengths)}\tabcolsep\relax}}"
        for header, length in zip(table.headers, lengths)
    )
    head, *rows = [" & ".join(map(_line, cells)) + r" \\" for cells in (table.headers, *table.rows)]
    opening = rf"{{\small\begin{{longtable}}[l]{{{columns}}}"
    return "\n".join([opening, r"\toprule", head, r"\midrule\endhead", *rows, r"\bottomrule\end{longtable}}"])


def _length(line: model.Line) -> int:
    """About how many characters wide the line is."""
    texts = [
        re.sub(r"\\[a-z]+|[{}^_\\]", "", span.latex)
        if isinstance(span, model.Math)
        else getattr(span, "text", span)
        for span in model.spans(line)
    ]
    return sum(len(str(text)) for text in texts)


def _line(line: model.Line) -> str:
    return "".join(map(_span, model.spans(line)))


def _span(span: model.Span, displayed: bool = False) -> str:
    match span:
        case str(text) | model.Faint(text):
            return escaped(text)
        case model.Break():
            return r"\newline "
        case model.Math(latex):
            # The empty group gives a leading relation or sign its usual space.
            return rf"\fit{{$\displaystyle{{}}{latex}$}}" if displayed else rf"\fit{{${latex}$}}"
        case model.Code(text):
            return rf"\texttt{{{escaped(text)}}}"
        case model.Strong(text):
            return rf"\textbf{{{escaped(text)}}}"
        case model.Status(text):
            return rf"\leavevmode\textcolor[HTML]{{{span.colour.upper()}}}{{\textbf{{{escaped(text)}}}}}"
        case model.Link(text, anchor):
            return rf"\hyperlink{{{anchor}}}{{{escaped(text)}}}"
    assert_never(span)
