"""The picture of a counterexample: both sides around it, and their difference."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from flint import arb

from symbounds.kernel.limits import precision
from symbounds.kernel.points import Value
from symbounds.kernel.terms import var
from symbounds.render.documents.model import Picture
from symbounds.render.plots import BLUE, GREY, ORANGE, RED
from symbounds.render.plots.slices import Slice, best_slice
from symbounds.syntax import latex

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from symbounds.proving import Verdict

_PLAIN_DIGITS = 30  # larger and smaller numbers are drawn in units of a power of ten, which floats can hold


def counterexample_picture(verdict: Verdict) -> Picture | None:
    """None if there is nothing to draw."""
    from matplotlib.figure import Figure

    statement, failed = verdict._statement, verdict._failed
    if statement is None or failed is None or verdict._model is not None:
        return None
    found = best_slice(statement, failed, verdict._point or {})
    if found is None or all(sample.left is None and sample.right is None for sample in found.samples):
        return None
    figure = Figure(figsize=(8.4, 2.6 if found.variable else 1.1))
    if not found.variable:
        _draw_numbers(figure.add_axes((0.12, 0.3, 0.76, 0.65)), found)
        return Picture(figure, "The claim has no variable, so each side is one number.")
    sides, gap = (figure.add_axes((left, 0.19, 0.39, 0.6)) for left in (0.09, 0.59))
    _draw_curves(sides, found, {"left": BLUE, "right": ORANGE})
    _draw_curves(gap, found, {"gap": GREY})
    figure.legend(*sides.get_legend_handles_labels(), loc="upper center", ncols=4, frameon=False, fontsize=8)
    held = ", with the other variables held at the counterexample" if len(verdict._point or {}) > 1 else ""
    return Picture(figure, f"Both sides along {found.variable}{held}.")


def _unit(values: Iterable[Value | None]) -> tuple[Callable[[Value | None], float], str]:
    """What turns the values into floats, and the unit to name on the axis."""
    with precision(64):
        sizes = [abs(arb(value)) for value in values if value is not None]
        powers = [(size.log() / arb(10).log()).mid().floor().unique_fmpz() for size in sizes if size > 0]
    power = max([int(each) for each in powers if each is not None], default=0)
    if abs(power) <= _PLAIN_DIGITS:
        power = 0

    def as_float(value: Value | None) -> float:
        if value is None:
            return math.nan
        with precision(128):
            scaled = arb(value) / arb(10) ** power
            return 0.0 if scaled.contains(0) else float(scaled)

    return as_float, f" (in units of $10^{{{power}}}$)" if power else ""


def _draw_curves(axes: Axes, found: Slice, colours: dict[str, str]) -> None:
    across, across_unit = _unit(sample.x for sample in found.samples)
    up, up_unit = _unit(getattr(sample, side) for sample in found.samples for side in colours)
    xs, centre = [across(sample.x) for sample in found.samples], across(found.witness.x)
    heights, marked = [], [0.0] if "gap" in colours else []
    for side, colour in colours.items():
        ys = [up(getattr(sample, side)) for sample in found.samples]
        style = {"left": "o", "right": "x", "gap": "o"} if found.is_discrete else {"right": "--"}
        axes.plot(xs, ys, style.get(side, "-"), color=colour, markersize=3.5, label=f"{side} side")
        heights += ys
        marked.append(up(getattr(found.witness, side)))
        axes.plot(centre, marked[-1], "o", color=colour, markeredgecolor="black")
    axes.axvline(centre, color=RED, linestyle="--", linewidth=0.9, label="counterexample")
    failing = [x for x, sample in zip(xs, found.samples) if sample.holds is False]
    foot = axes.get_xaxis_transform()
    axes.plot(failing, [0.02] * len(failing), "|", color=RED, transform=foot, label="false or undefined")
    if "gap" in colours:
        axes.axhline(0, color="black", linewidth=0.6)
    _set_y_range(axes, heights, marked)
    _label(axes, found, across_unit, ("Left minus right" if "gap" in colours else "Both sides") + up_unit)


def _set_y_range(axes: Axes, heights: list[float], marked: list[float]) -> None:
    """Lets a pole run out of the frame, so that it does not flatten the rest."""
    axes.margins(y=0.15)
    ordered = sorted(filter(math.isfinite, heights))
    tail = len(ordered) // 5
    kept = ordered[tail : len(ordered) - tail] + list(filter(math.isfinite, marked))
    span = max(kept, default=0) - min(kept, default=0)
    if ordered and 0 < 8 * span < ordered[-1] - ordered[0]:
        low, high = max(min(kept) - span, ordered[0]), min(max(kept) + span, ordered[-1])
        axes.set_ylim(min(low, *kept) - span / 4, max(high, *kept) + span / 4)


def _label(axes: Axes, found: Slice, unit: str, title: str) -> None:
    if found.is_logarithmic and axes.dataLim.x1 > 100 * axes.dataLim.x0:
        axes.set_xscale("log")
        axes.tick_params(which="minor", labelbottom=False)
    else:
        axes.locator_params("x", nbins=6, integer=found.is_discrete)
    axes.set_xlabel(f"${latex(var(found.variable))}${unit}")
    axes.set_title(title, size=9, loc="right")
    axes.tick_params(labelsize=8)
    axes.yaxis.get_offset_text().set_fontsize(8)
    axes.spines[["top", "right"]].set_visible(False)


def _draw_numbers(axes: Axes, found: Slice) -> None:
    sides = found.witness.left, found.witness.right
    as_float, unit = _unit(sides)
    for place, (side, colour) in enumerate(zip(sides, (BLUE, ORANGE))):
        axes.plot(as_float(side), -place, "o", color=colour)
    axes.set_yticks([0, -1], ["left side", "right side"])
    axes.set_ylim(-1.6, 0.6)
    axes.margins(x=0.5)
    axes.set_xlabel(unit, labelpad=0, size=8)
    axes.tick_params(labelsize=8)
    axes.grid(axis="y", linewidth=0.4)
    axes.spines[["top", "right", "left"]].set_visible(False)
