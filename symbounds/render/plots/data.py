"""Pictures of a spectrum, and of the bounds of a classifier side by side. Matplotlib loads on first use."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from symbounds import files
from symbounds.errors import InputError
from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import decimal_above
from symbounds.render.documents.pictures import picture_bytes
from symbounds.render.plots import BLUE, LIGHT_GREY, ORANGE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from symbounds.gram.spectrum import Spectrum
    from symbounds.learning.certification import Certification

_FORMATS = ("png", "svg", "pdf")
_MAX_MARKS = 600


def picture_format(path: files.PathLike) -> str:
    suffix = Path(path).suffix.lower().lstrip(".")
    if suffix not in _FORMATS:
        raise InputError(f"A plot is written as .png, .svg or .pdf, and '{path}' is none of these.")
    return suffix


def save(figure: Figure, path: files.PathLike) -> None:
    files.write_whole(path, picture_bytes(figure, picture_format(path)))


def spectrum_figure(spectrum: Spectrum) -> Figure:
    figure = _figure(6.4)
    _draw_spectrum(figure.subplots(), spectrum)
    return figure


def certification_figure(result: Certification) -> Figure:
    figure = _figure(10)
    left, right = figure.subplots(1, 2)
    _draw_spectrum(left, result.spectrum)
    _mark_k_star(left, result)
    _draw_bounds(right, result)
    return figure


def _figure(width: float) -> Figure:
    from matplotlib.figure import Figure

    return Figure(figsize=(width, 4), layout="constrained")


def _draw_spectrum(axes: Axes, spectrum: Spectrum) -> None:
    rank = spectrum._rank
    zeros = f" (exactly 0 from {rank + 1:,} on)" if rank < spectrum.m else ""
    axes.set(title="Gram spectrum", xlabel=f"$i${zeros}", ylabel=r"$\lambda_i$")
    axes.spines[["top", "right"]].set_visible(False)
    if not rank:
        return
    is_long = rank > _MAX_MARKS
    places = (
        np.unique(np.geomspace(1, rank, _MAX_MARKS).round().astype(int))
        if is_long
        else np.arange(1, rank + 1)
    )
    lower, upper = spectrum.lower[places - 1], spectrum.upper[places - 1]
    floor = max(upper[upper > 0].min(initial=upper[0] or 1) / 10, 1e-320)
    axes.set(yscale="log", xscale="log" if is_long else "linear")
    if not is_long:
        axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    axes.plot(places, upper, ".-" if rank <= 100 else "-", color=BLUE, linewidth=1.2, label="upper end")
    axes.fill_between(
        places, np.maximum(lower, floor), upper, color=BLUE, alpha=0.2, linewidth=0, label="enclosure"
    )
    axes.set_ylim(bottom=floor)
    axes.legend(frameon=False, loc="lower left")


def _mark_k_star(axes: Axes, result: Certification) -> None:
    row = next((row for row in result.bounds if row.name == "wsss99.thm5.2"), None)
    if row is None or row._evaluation is None or "k_star" not in row._evaluation.details:
        return
    k_star = Enclosure.of(row._evaluation.details["k_star"])
    first, last = math.ceil(k_star.lower), math.floor(k_star.upper)
    value = f"= {first}$" if first == last else f"$ from {first} to {last}"
    axes.axvspan(first, last, color=ORANGE, alpha=0.2, linewidth=0)
    axes.axvline(last, color=ORANGE, linestyle="--", linewidth=1.2, label=f"Theorem 5.2: $k^*{value}")
    axes.legend(frameon=False, loc="lower left")


def _draw_bounds(axes: Axes, result: Certification) -> None:
    bars = [(row.name, row, BLUE) for row in result.bounds if row._kind in ("error", "loss")]
    if result.best:
        bars.append((f"best, at $\\delta/{result._compared}$", result.best, ORANGE))
    values = [min(float(row.value), 1e100) for _, row, _ in bars if row.value]
    start = max(min([*values, 1.0]) / 4, 1e-100)
    axes.set(
        xscale="log",
        xlim=(start, max([*values, 1.0]) ** 1.15 * 4 / start**0.15),
        ylim=(len(bars) - 0.5, -0.5),
    )
    for place, (_, row, colour) in enumerate(bars):
        end = min(float(row.value), 1e100) if row.value else start
        axes.barh(
            place, end - start, left=start, height=0.6, color=colour if row.status == "ok" else LIGHT_GREY
        )
        why_none = "unknown" if row.status == "unknown" else "does not apply"
        caption = decimal_above(row.value.upper, 3) if row.value else why_none
        backing = {"facecolor": "white", "linewidth": 0, "pad": 1}
        axes.annotate(caption, (end, place), (5, 0), textcoords="offset points", va="center", bbox=backing)
    if not result._summary.regression:
        axes.axvline(1, color="black", linewidth=0.8, linestyle=":")
    axes.set_yticks(range(len(bars)), [label for label, _, _ in bars])
    risk = "expected loss" if result._summary.regression else "error"
    axes.set(title=f"Bounds on the {risk}", xlabel=f"{risk} (grey: vacuous)")
    axes.spines[["top", "right"]].set_visible(False)
