"""A document as one HTML page. Formulas are MathML, with the font and pictures inside. It has no script."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from typing import assert_never

from latex2mathml.converter import convert

from symbounds.render.documents import model
from symbounds.render.documents.pictures import picture_bytes
from symbounds.render.documents.quoted import mathml

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<style>
@font-face {{ font-family: "Report Math"; src: url(data:font/woff;base64,{font}); }}
body {{ margin: 0; color: #1f2328; background: #fff; font: 16px/1.5 system-ui, sans-serif; }}
main {{ max-width: 60em; margin: 0 auto; padding: 1em 1.2em 4em; }}
{style}</style>
</head>
<body>
<main class="symbounds">
<h1>{title}</h1>
{body}
</main>
</body>
</html>
"""


def page(document: model.Document) -> str:
    font = b64encode(_resource("math.woff")).decode()
    style, body = _resource("report.css").decode(), _body(document.blocks)
    return _PAGE.format(policy=_POLICY, title=_text(document.title), font=font, style=style, body=body)


def fragment(blocks: Sequence[model.Block]) -> str:
    """For a notebook. The classes stop its MathJax from reading dollar signs in text as formulas."""
    style = "".join(_resource("report.css").decode().splitlines())
    return f'<div class="symbounds tex2jax_ignore mathjax_ignore"><style>{style}</style>{_body(blocks)}</div>'


def _resource(name: str) -> bytes:
    return files(__package__).joinpath(name).read_bytes()


def _body(blocks: Sequence[model.Block]) -> str:
    return "\n".join(map(_block, blocks))


def _block(block: model.Block) -> str:
    match block:
        case model.Heading(text, level, anchor):
            name = f' id="{escape(anchor)}"' if anchor else ""
            return f"<h{level + 1}{name}>{_line(text)}</h{level + 1}>"
        case model.Paragraph(text):
            return f"<p>{_line(text)}</p>" if text else ""
        case model.Display(text):
            return f'<div class="display">{"".join(_span(span, True) for span in model.spans(text))}</div>'
        case model.Bullets(items):
            return f"<ul>{''.join(f'<li>{_line(item)}</li>' for item in items)}</ul>"
        case model.Fields():
            rows = [f"<dt>{_text(label)}</dt><dd>{_line(value)}</dd>" for label, value in block.filled()]
            return f"<dl>{''.join(rows)}</dl>"
        case model.Table():
            return _table(block)
        case model.Listing(caption, text):
            lines = "".join(map(_listed, text.split("\n")))
            return f"<details open><summary>{_text(caption)}</summary><pre>{lines}</pre></details>"
        case model.Picture(figure, caption):
            source = "data:image/svg+xml;base64," + b64encode(picture_bytes(figure, "svg")).decode()
            image = f'<img src="{source}" alt="{_text(caption)}">'
            return f"<figure>{image}<figcaption>{_text(caption)}</figcaption></figure>"
    assert_never(block)


def _listed(line: str) -> str:
    return f'<span style="--hang:{model.indentation(line) + 3}ch">{_text(line)}\n</span>'


def _table(table: model.Table) -> str:
    aligned = [' class="right"' if header in table.right else "" for header in table.headers]

    def row(tag: str, cells: Sequence[model.Line]) -> str:
        return (
            f"<tr>{''.join(f'<{tag}{how}>{_line(cell)}</{tag}>' for how, cell in zip(aligned, cells))}</tr>"
        )

    head, body = row("th", table.headers), "\n".join(row("td", cells) for cells in table.rows)
    return f'<div class="wide"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>'


def _line(line: model.Line) -> str:
    return "".join(map(_span, model.spans(line)))


def _span(span: model.Span, displayed: bool = False) -> str:
    match span:
        case str():
            return _text(span)
        case model.Math(latex):
            return _math(latex, displayed)
        case model.Quoted(text) if markup := mathml(text, displayed=displayed):
            return f'<span class="math">{markup}</span>'
        case model.Code(text):
            return f"<code>{_text(text)}</code>"
        case model.Strong(text):
            return f"<strong>{_text(text)}</strong>"
        case model.Faint(text):
            return f'<span class="faint">{_text(text)}</span>'
        case model.Break():
            return "<br>"
        case model.Status(text):
            return f'<span class="status" style="background:#{span.colour}">{_text(text)}</span>'
        case model.Link(text, anchor):
            return f'<a href="#{escape(anchor)}">{_text(text)}</a>'
    assert_never(span)


def _math(latex: str, displayed: bool) -> str:
    markup = convert(latex, display="block" if displayed else "inline")
    markup = markup.replace(' xmlns="http://www.w3.org/1998/Math/MathML"', "")  # implied in HTML
    return f'<span class="math">{markup}</span>'


def _text(text: str) -> str:
    return escape(model.printable(text))
