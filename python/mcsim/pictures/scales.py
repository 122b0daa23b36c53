"""Chooses between linear and log scales, and their limits."""

from collections.abc import Sequence
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis as DrawnAxis
from matplotlib.colors import LogNorm, Normalize, SymLogNorm
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, ScalarFormatter

from mcsim import words
from mcsim.axis import Axis, Floats

LOG_RATIO, SWEPT_LOG_RATIO = 100, 20
MOST_COLOUR_RATIO = 1e12
MOST_SIGNED_RATIO = 1e4
MOST_NAMED_TICKS = 32
LONGEST_TICK = 25


def wants_log(values: Floats) -> bool:
    """Whether a linear scale would flatten a good part of the scores against zero."""
    scores = values[values > 0]
    if not scores.size or (values < 0).any():
        return False
    return bool(scores.max() > LOG_RATIO * np.quantile(scores, 0.1, method="lower"))


def spans_widely(curves: Floats) -> bool:
    """Whether any curve over a sweep, which is a row, falls too far for a linear scale."""
    if (curves <= 0).any():
        return False
    highs, lows = np.fmax.reduce(curves, axis=1), np.fmin.reduce(curves, axis=1)
    return bool((highs >= SWEPT_LOG_RATIO * lows).any())


def is_geometric(axis: Axis) -> bool:
    """Whether its bins or values are spaced more evenly on a log scale."""
    if axis.kind == "named":
        return False
    numbers = np.unique(axis.values) if axis.kind == "swept" else axis.edges
    if axis.kind == "binned" and numbers[0] == 0:
        numbers = numbers[1:]
    if len(numbers) < 3 or numbers[0] <= 0 or numbers[-1] < 30 * numbers[0]:
        return False
    steps, ratios = np.diff(numbers), np.diff(np.log(numbers))
    return bool(ratios.max() / ratios.sum() < steps.max() / steps.sum())


def drawn_edges(axis: Axis, is_log: bool) -> Floats:
    """A log scale has no 0, so a bin that starts there is drawn as wide as the next."""
    edges = axis.edges
    if is_log and edges[0] == 0:
        edges[0] = edges[1] ** 2 / edges[2]
    return edges


def colour_scale(
    values: Floats, sure: Floats, log: bool | None, top: float = 0, *, is_signed: bool = False
) -> Normalize:
    """`sure` are the values that stand above their noise. They set the range, up to any `top`."""
    scores = np.abs(values[np.abs(values) > 0])
    if not scores.size:
        return Normalize(-1 if is_signed else 0, 1)
    sure = np.abs(sure[sure != 0]) if sure.any() else scores
    # A lone hit in a thin medium may lie far above all that is known.
    high = top or float(scores.max() if scores.max() < 2 * sure.max() else sure.max())
    # A few stray scores would take most of the colours.
    low = max(float(np.quantile(sure, 0.01, method="lower")), high / MOST_COLOUR_RATIO)
    is_log = bool(np.median(scores) < high / 10) if log is None else log
    if is_signed or (values < 0).any():
        if is_log and (decade := linear_reach(sure)) < high:
            return SymLogNorm(decade, linscale=0.7, vmin=-high, vmax=high)
        return Normalize(-high, high)
    if is_log:
        is_all_sure = len(sure) == len(scores)
        return LogNorm(min(low if is_all_sure else max(low / 5, scores.min()), high / 10), high)
    is_narrow = log is None and 1.001 * scores.min() < high < 10 * scores.min()
    return Normalize(scores.min() if is_narrow else 0, high)


def linear_reach(sizes: Floats) -> float:
    """The power of ten within which a log scale for both signs is linear."""
    low = max(np.quantile(sizes, 0.05, method="lower"), sizes.max() / MOST_SIGNED_RATIO)
    return float(10.0 ** np.ceil(np.log10(low)))


def plain_numbers() -> ScalarFormatter:
    """For a linear scale: with a power of ten set apart where it is needed, and no offset."""
    formatter = ScalarFormatter(useOffset=False, useMathText=True)
    formatter.set_powerlimits((-3, 4))
    return formatter


class _RoomyTicks(MaxNLocator):
    """matplotlib leaves each tick the room of four digits, however many it has."""

    def __call__(self) -> Sequence[float]:
        axis = cast("DrawnAxis", self.axis)
        room = 3 * axis.get_tick_space()  # In heights of a letter.
        for count in range(min(9, max(room // 3, 2)), 1, -1):
            self.set_params(nbins=count)
            ticks = super().__call__()
            texts = axis.get_major_formatter().format_ticks(list(ticks))
            digits = max(sum(map(str.isdigit, text)) for text in texts)
            if count * (0.65 * digits + 1.3) <= room:
                break
        return ticks


def space_ticks(axes: Axes) -> None:
    """Keeps the numbers under a chart apart. Its limits must be set."""
    low, high = sorted(axes.get_xlim())
    if axes.get_xscale() == "linear":
        axes.xaxis.set_major_locator(_RoomyTicks(steps=[1, 2, 5, 10]))
    elif axes.get_xscale() == "log" and high < 100 * low:
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter(NullFormatter())


def percent(share: float, _: object) -> str:
    return f"{100 * share:g}%"


def name_ticks(drawn: DrawnAxis, axis: Axis, most: int = MOST_NAMED_TICKS) -> list[str]:
    """Puts the entries of an axis without bins at 0, 1, 2 ..., and gives those that fit."""
    places = range(0, len(axis), -(-len(axis) // most))
    names = [_tick_text(axis, i) for i in places]
    drawn.set_ticks(places, names, parse_math=False, fontsize=7 if len(names) > 16 else 9)
    return names


def _tick_text(axis: Axis, index: int) -> str:
    entry = axis.values[index]
    if axis.kind == "named" and axis.points is not None:
        entry = axis.bare_entry(index)
    return words.shortened(str(entry), LONGEST_TICK) if axis.kind == "named" else f"{entry:.4g}"
