"""Lines of equal value on a map."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import contourpy
import numpy as np
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LogNorm, Normalize
from numpy.typing import NDArray
from scipy import ndimage

from mcsim import words
from mcsim.axis import Floats
from mcsim.pictures.quantity import Quantity
from mcsim.pictures.sheets import ROUGH, Peak, Sheet
from mcsim.pictures.style import Style

PERCENTS = (10, 20, 50, 80)
COLOUR = "#e06a00"
MOST_DECADES = 8
# A closed line of fewer corners goes round no more than a few bins.
FEWEST_CORNERS = 12
LABEL_ROOM = 0.11  # As a share of the picture.


@dataclass(frozen=True)
class Isodose:
    lines: dict[Sheet, dict[str, list[Floats]]]  # Those of each map, by their labels.
    remark: str

    @classmethod
    def of(cls, sheets: Sequence[Sheet], norm: Normalize, style: Style) -> "Isodose | None":
        """By default a dose has them: at shares of its peak, or at decades on a log scale."""
        quantity = sheets[0].quantity
        is_wanted = style.asks_for_lines or (quantity.is_dose and style.isodose is None)
        if not is_wanted or not sheets[0].is_place or quantity.is_relative_error:
            return None
        if (peak := Peak.of(sheets, style.noisy)) is None:
            return cls({}, "No lines: no bin stands above its noise." * style.asks_for_lines)
        noise = np.concatenate([s.noise[own] for s, own in zip(sheets, peak.bins, strict=True)])
        is_smoothed = bool(np.median(noise) > ROUGH)
        levels, meaning = _levels(quantity, peak, norm, style)
        lines = {sheet: _traced(sheet, levels, is_smoothed, style.noisy) for sheet in sheets}
        drawn = {label for own in lines.values() for label in own}
        remarks = [meaning + (", smoothed where noisy." if is_smoothed else ".")] if drawn else []
        absent = [label for label in levels.values() if label not in drawn]
        if absent and (len(style.percents) or len(style.contours)):
            remarks.append(f"No line at {', '.join(absent)}: not reached here, or lost in noise.")
        elif style.asks_for_lines and not drawn:
            remarks.append("No lines: their levels are not reached here, or are lost in noise.")
        return cls(lines, " ".join(remarks))

    def draw(self, axes: Axes, sheet: Sheet) -> None:
        for label, lines in self.lines.get(sheet, {}).items():
            style: dict[str, Any] = {"color": COLOUR, "lw": 0.9, "path_effects": _edged(1.7, 0.6)}
            drawn = LineCollection(lines, zorder=2.5, label=label, **style)
            axes.add_collection(drawn, autolim=False)
            _write_level(axes, max(lines, key=len), label)


def _traced(
    sheet: Sheet, levels: dict[float, str], is_smoothed: bool, noisy: float
) -> dict[str, list[Floats]]:
    """The lines of each level that has any, by its label."""
    # One noisy bin among sure ones should not break a line.
    noise = ndimage.median_filter(np.where(sheet.sizes > 0, sheet.noise, 1), 3)
    values = sheet.values
    if is_smoothed:
        smooth = _smoothed(sheet, noise, ~sheet.tissue)
        if sheet.tissue.any():  # A shield's dose must not be smeared into the skin beneath it.
            smooth = np.where(sheet.tissue, _smoothed(sheet, noise, sheet.tissue), smooth)
        values = values + (smooth - values) * np.clip(noise / ROUGH - 0.5, 0, 1)
    field = np.ma.masked_where((noise > noisy) | ~(sheet.sizes > 0), values)
    if min(field.shape) < 2 or not field.count():
        return {}
    tracer = contourpy.contour_generator(
        sheet.across.values, sheet.up.values, field, line_type="Separate"
    )
    fewest, traced = FEWEST_CORNERS if is_smoothed else 2, {}
    for level in sorted(level for level in levels if field.min() < level < field.max()):
        lines = [np.asarray(line) for line in tracer.lines(level)]
        if lines := [line for line in lines if len(line) >= fewest]:
            traced[levels[level]] = lines
    return traced


def _levels(
    quantity: Quantity, peak: Peak, norm: Normalize, style: Style
) -> tuple[dict[float, str], str]:
    """The label of each line by its value, and the start of a sentence that explains them."""
    unit = words.followed_by("", quantity.units)
    in_unit = f"Lines: {'isodoses' if quantity.is_dose else 'equal values'}"
    in_unit += f" in{unit}" if unit else ""
    if len(style.contours):
        return {level: f"{level:g}" for level in style.contours}, in_unit
    if isinstance(norm, LogNorm) and not len(style.percents):
        return {10.0**power: f"1e{power}" for power in _decades(norm)}, in_unit
    percents = style.percents if len(style.percents) else PERCENTS
    levels = {peak.value * percent / 100: f"{percent:g}%" for percent in percents}
    matter = " in tissue" if peak.is_in_tissue else ""
    return levels, f"Lines: shares of the peak{matter}, {peak.value:.3g}{unit}"


def _write_level(axes: Axes, line: Floats, label: str) -> None:
    """On the line, away from the frame and from what is written already."""
    shares = axes.transLimits.transform(line)
    taken = [axes.transLimits.transform(getattr(t, "xy", t.get_position())) for t in axes.texts]
    room = 2 * np.minimum(shares, 1 - shares).min(axis=1)
    for other in taken:
        room = np.minimum(room, np.linalg.norm((shares - other) * [1, 1.5], axis=1))
    is_free = room > LABEL_ROOM
    if is_free.any() and np.ptp(shares, axis=0).max() > LABEL_ROOM:
        # Labels line up down one side, where a reader can follow them.
        x, y = line[np.argmax(np.where(is_free, shares @ [1, -0.6], -np.inf))]
        style: dict[str, Any] = {
            "color": "#8c3c00",
            "path_effects": _edged(2.2, 0.95),
            "fontsize": 7,
        }
        axes.text(x, y, label, ha="center", va="center", zorder=6, in_layout=False, **style)


def _edged(width: float, opacity: float) -> list[patheffects.AbstractPathEffect]:
    return [patheffects.withStroke(linewidth=width, foreground=(1, 1, 1, opacity))]


def _decades(norm: LogNorm) -> range:
    low, high = (math.floor(math.log10(end or 1)) for end in (norm.vmin, norm.vmax))
    return range(high, low, -max(1, -(-(high - low) // MOST_DECADES)))


def _smoothed(sheet: Sheet, noise: Floats, among: NDArray[np.bool_]) -> Floats:
    """In the logarithm where it can be, which keeps the place of a steep exponential fall."""
    is_scored, is_signed = among & (sheet.sizes > 0), bool((sheet.values < 0).any())
    values = np.where(is_scored, sheet.values, 1)
    values = values if is_signed else np.log(values)
    narrow, wide = (
        ndimage.gaussian_filter(values * is_scored, width)
        / np.where(is_scored, ndimage.gaussian_filter(1.0 * is_scored, width), 1)
        for width in (0.8, 2)
    )
    mean = narrow + (wide - narrow) * np.interp(noise, [3 * ROUGH, 6 * ROUGH], [0, 1])
    return np.asarray(mean if is_signed else np.exp(mean))
