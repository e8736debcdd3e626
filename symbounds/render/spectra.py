"""A spectrum in the terminal, and the wording that its reports share."""

from symbounds.gram.spectrum import Spectrum
from symbounds.numeric.enclosure import decimal_above
from symbounds.render.terminal import emit, fields, table

HEADERS = ("i", "eigenvalue (certified digits)", "width")

_USUAL_TOP = 40
_ROUTES = {
    "dense": "the whole Gram matrix",
    "features": "the inner products of the features",
    "cholesky": "a shifted pivoted Cholesky factor",
    "arb": "ball arithmetic",
}


def title(spectrum: Spectrum) -> str:
    return f"Eigenvalues of the {spectrum.m:,} x {spectrum.m:,} Gram matrix"


def facts(spectrum: Spectrum) -> list[tuple[str, str]]:
    return [("kernel", spectrum._kernel), ("from", _ROUTES.get(spectrum._route, ""))]


def cells(spectrum: Spectrum, top: int | None) -> list[tuple[str, str, str]]:
    """The largest eigenvalues one by one, then a row for the others and one for the zeros."""
    rank = spectrum._rank
    shown = min(rank, top or _USUAL_TOP)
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


def show_spectrum(spectrum: Spectrum, top: int | None) -> None:
    emit(title(spectrum))
    fields(facts(spectrum))
    emit("", table(HEADERS, cells(spectrum, top), right=["i"]))
    more = ("--top K lists more, and --json lists all.",) * (top is None and spectrum._rank > _USUAL_TOP)
    if notes := spectrum.notes + more:
        emit("", *notes)
