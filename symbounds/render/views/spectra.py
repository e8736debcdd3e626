"""The eigenvalues of a Gram matrix."""

from collections.abc import Iterator

from symbounds.gram.spectrum import Spectrum
from symbounds.numeric.enclosure import decimal_above
from symbounds.render.documents.model import BLANK, Block, Document, Fields, Paragraph, Picture, Table
from symbounds.render.plots.data import spectrum_figure

_DEFAULT_TOP = 40
_METHODS = {
    "dense": "the whole Gram matrix",
    "features": "the inner products of the features",
    "cholesky": "a shifted pivoted Cholesky factor",
    "arb": "ball arithmetic",
}


def spectrum_blocks(spectrum: Spectrum, top: int | None = None, hint: str = "") -> Iterator[Block]:
    """`hint` says how to see more, if the list is cut short."""
    yield Paragraph(spectrum_title(spectrum))
    yield from eigenvalue_blocks(spectrum, top, hint)


def spectrum_document(spectrum: Spectrum, top: int | None = None) -> Document:
    picture = Picture(spectrum_figure(spectrum), "The enclosures of the eigenvalues that may be above 0.")
    return Document(spectrum_title(spectrum), [picture, *eigenvalue_blocks(spectrum, top)])


def spectrum_title(spectrum: Spectrum) -> str:
    return f"Eigenvalues of the {spectrum.m:,} x {spectrum.m:,} Gram matrix"


def eigenvalue_blocks(spectrum: Spectrum, top: int | None, hint: str = "") -> Iterator[Block]:
    yield Fields([("kernel", spectrum._kernel), ("from", _METHODS.get(spectrum._route))])
    yield BLANK
    yield Table(("i", "eigenvalue (certified digits)", "width"), _rows(spectrum, top), right=["i"])
    is_cut_short = top is None and spectrum._rank > _DEFAULT_TOP
    if notes := [*spectrum.notes, hint] if hint and is_cut_short else spectrum.notes:
        yield from (BLANK, *map(Paragraph, notes))


def _rows(spectrum: Spectrum, top: int | None) -> list[tuple[str, str, str]]:
    """The largest eigenvalues one by one, then a row for the others and one for the zeros."""
    rank = spectrum._rank
    shown = min(rank, top or _DEFAULT_TOP)
    rows = [
        (str(position), str(value), decimal_above(value.upper - value.lower, 2))
        for position, value in enumerate(spectrum.enclosures(shown) if shown else [], 1)
    ]
    if shown < rank:
        rows.append((_span(shown + 1, rank), f"at most {decimal_above(spectrum.upper[shown], 3)}", ""))
    if rank < spectrum.m:
        rows.append((_span(rank + 1, spectrum.m), "exactly 0", ""))
    return rows


def _span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}"
