"""Values along one axis: steps over bins, lines over a sweep, or points by name."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as DrawnAxis
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator, MultipleLocator, NullFormatter
from matplotlib.typing import ColorType

from mcsim import words
from mcsim.axis import Axis, Floats
from mcsim.pictures import backdrops, labels, pairs, scales
from mcsim.pictures.quantity import Quantity
from mcsim.pictures.style import Style
from mcsim.pictures.views import View

MOST_STEPS = 5000
MOST_MARKED = 50
MOST_UNJOINED = 3  # A line through so few swept values would invent what lies between them.
MOST_WRITTEN_OUT = 40
BAND_OPACITY = 0.25
MOST_LISTED = 64
# Empty bins at the ends are cropped if the rest are under this share of the axis.
MOST_KEPT = 0.7
# In inches: a chart of curves, a row of points, and the room for their title and labels.
HEIGHT, ROW, FRAME = 3.9, 0.17, 1.35


@dataclass(frozen=True)
class Chart:
    view: View
    style: Style
    is_wide = False

    def height(self, width: float) -> float:
        """In inches. A list of points is as tall as it is long."""
        if self.view.kind == "curves":
            return HEIGHT
        counts = [len(axis) for axis in self.view.axes] + [1, 1]
        rows = max(counts[0] * (1 + counts[1]) / 2, counts[1] + 2, 4)
        return FRAME + ROW * min(rows + 1, MOST_LISTED)

    def draw(self, place: SubFigure) -> None:
        axes, quantity, shown = place.subplots(), self.view.quantity, self.view.axes
        if self.view.kind == "points":
            draw_points(axes, quantity, shown, self.style.log)
            return
        draw_curves(axes, quantity, shown, self.style.log)
        may_crop = self.style.crop and shown[0].name not in self.style.ranged
        remarks = crop(axes, quantity, shown) if may_crop else []
        set_ticks(axes, shown[0])
        bands = backdrops.bands_along(quantity, shown[0]) if self.style.anatomy else []
        if bands:  # Their names need the top of the chart.
            low, high = axes.transScale.transform([(1, end) for end in axes.get_ylim()])[:, 1]
            axes.set_ylim(
                top=axes.transScale.inverted().transform((1, high + 0.07 * (high - low)))[1]
            )
        inches = place.bbox.width / place.dpi - (2.2 if len(shown) == 2 else 1)
        labels.add_key(place, backdrops.draw_bands(axes, bands, inches), remarks)


def draw_curves(axes: Axes, quantity: Quantity, shown: list[Axis], log: bool | None) -> None:
    along = shown[0]
    values, errors = _rows(quantity, shown)
    log = _fitting_scale(quantity, along) if log is None else log
    if log is None and along.kind == "swept" and not quantity.is_relative_error:
        is_near_one = quantity.units == "1" and 0.5 < np.fmax.reduce(values, axis=None) < 1.05
        log = True if scales.spans_widely(values) and not is_near_one else None
    is_log = _set_value_scale(axes, "y", values, log)
    is_log_along = scales.is_geometric(along) and along.name != pairs.PAIRS
    axes.set(xscale="log" if is_log_along else "linear", ylabel=quantity.label)
    axes.set_xlabel(words.shortened(quantity.label_of(along), labels.LINE_LENGTH))
    drawn = _without_zeros(values) if is_log or quantity.is_relative_error else values
    if along.name == pairs.PAIRS:  # A pair that no light joined has no mean path either.
        drawn = np.where((values != 0).any(axis=0), drawn, np.nan)
    handles: list[Artist] = []
    if along.kind == "binned":
        edges = scales.drawn_edges(along, is_log_along)
        for row, error, colour in zip(drawn, errors, _colours(shown), strict=True):
            handles.append(_steps(axes, edges, row, error, colour, is_log))
        axes.set_xlim(edges[0], edges[-1])
    else:
        # Cases that have not run keep their place.
        axes.update_datalim([(along.values.min(), 1), (along.values.max(), 1)], updatey=False)
        axes.set_xmargin(0.25 if along.points is None and len(along) <= MOST_UNJOINED else 0.05)
        axes.autoscale(axis="x")
        for row, error, colour in zip(drawn, errors, _colours(shown), strict=True):
            if along.name == pairs.PAIRS or (along.points is None and len(along) <= MOST_UNJOINED):
                handles.append(_dots(axes, along.values, row, error, colour))
            elif along.points is not None:
                handles.append(_bars(axes, along.values, row, error, colour))
            else:
                ends = (0, 100) if quantity.units == "%" else (-np.inf, np.inf)
                handles.append(_line(axes, along.values, row, error, colour, ends))
    axes.set_ylim(_value_limits(values, errors, is_log) or axes.get_ylim())
    if quantity.units == "%" and not is_log:
        axes.set_ylim(-3, 103)
    if quantity.is_signed or (values < 0).any():
        axes.axhline(0, color="0.4", linewidth=0.7, zorder=1)
    _finish(axes, axes.yaxis, quantity, shown, handles)


def set_ticks(axes: Axes, along: Axis) -> None:
    if along.name == "row":
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        return
    scales.space_ticks(axes)
    if along.name == "azimuth" and np.ptp(along.edges) > 180:
        axes.xaxis.set_major_locator(MultipleLocator(90))
    is_few = along.kind == "swept" and len(along) <= MOST_UNJOINED
    gaps = np.diff(np.sort(along.values))
    if is_few and axes.get_xscale() == "linear" and gaps.min() > gaps.sum() / 4:
        axes.set_xticks(along.values, [f"{value:g}" for value in along.values])


def _fitting_scale(quantity: Quantity, along: Axis) -> bool | None:
    """Whether the field's custom is a log scale; None where the range of the values decides."""
    if quantity.is_importance:
        return True
    if quantity.is_relative_error:
        return None
    if quantity.is_signed or along.name == "emission_wavelength":
        return False
    if along.name == "t" and quantity.is_emission:  # A decay is then a straight line.
        return True
    if along.name == "frequency" and "detector" in quantity.value.dims and not quantity.is_angle:
        return True
    if along.name == "t" and quantity.meaning == "reading":
        return True
    if along.name == pairs.PAIRS:
        return quantity.meaning == "reading"
    return False if quantity.is_angle or quantity.units == "%" or along.name == "delay" else None


def crop(axes: Axes, quantity: Quantity, shown: list[Axis]) -> list[str]:
    """Leaves out the ends where nothing scored, and gives the remarks that say so."""
    along = shown[0]
    is_scored = (np.abs(_rows(quantity, shown)[0]) > 0).any(axis=0)
    if along.name == pairs.PAIRS and is_scored.any() and not is_scored.all():
        axes.set_xlim(0.9 * along.values[is_scored].min(), 1.05 * along.values[is_scored].max())
        return [f"{np.sum(~is_scored)} of {len(along)} pairs have no score, and are left out."]
    if along.kind != "binned" or not is_scored.any() or len(along) <= 16:
        return []
    scored, is_log = np.flatnonzero(is_scored), axes.get_xscale() == "log"
    margin = 1 + (scored[-1] - scored[0]) // 20
    first, last = max(scored[0] - margin, 0), min(scored[-1] + 1 + margin, len(along))
    if not is_log and first < (last - first):  # An origin nearby is worth its room.
        first = 0
    if last - first > (0.95 if is_log else MOST_KEPT) * len(along):
        return []
    axes.set_xlim(*scales.drawn_edges(along, is_log)[[first, last]])
    return [f"Cropped to the bins with scores; all span {along.reach}."]


def draw_points(axes: Axes, quantity: Quantity, shown: list[Axis], log: bool | None) -> None:
    """Names go down the side, where there is room for them. With no axis there is one point."""
    values, errors = _rows(quantity, shown)
    is_log = _set_value_scale(
        axes, "x", values, False if log is None and quantity.is_signed else log
    )
    count, series = values.shape[1], len(values)
    is_hidden = is_log or quantity.is_relative_error
    handles: list[Artist] = []
    for i, colour in enumerate(_colours(shown)):
        places = np.arange(count) + 0.6 * (i - (series - 1) / 2) / series
        row = _without_zeros(values[i]) if is_hidden else values[i]
        size = 5 if count <= MOST_MARKED else 2
        handles.append(axes.errorbar(row, places, xerr=errors[i], fmt="o", ms=size, c=colour)[0])
        if is_hidden and (values[i] == 0).any() and (values > 0).any():
            empty = places[values[i] == 0]
            side = axes.get_yaxis_transform()
            axes.plot(np.full(len(empty), 0.015), empty, "<", c=colour, mfc="none", transform=side)
            axes.set_xlabel(f"{quantity.label}; ◁ nothing scored")
    axes.set_xlim(_value_limits(values, errors, is_log) or axes.get_xlim())
    if axes.get_xscale() == "linear":  # Only against zero do the values and their errors compare.
        low, high = axes.get_xlim()
        axes.set_xlim(min(low, -0.03 * high), max(high, -0.03 * low))
    scales.space_ticks(axes)
    axes.set(ylim=(count - 0.5, -0.5), xlabel=axes.get_xlabel() or quantity.label, yticks=[])
    if shown:
        scales.name_ticks(axes.yaxis, shown[0], MOST_LISTED)
        axes.set_ylabel(words.shortened(shown[0].label))
        if series == 1 and count <= MOST_WRITTEN_OUT and not quantity.is_relative_error:
            texts = _written_out(values[0], errors[0], is_log)
            axes.secondary_yaxis("right").set_ticks(range(count), texts, fontsize=8)
    elif abs(values.item()) > 0 or quantity.is_signed:
        text = words.measured(values.item(), errors.item())
        if axes.get_xscale() == "linear":  # Against zero, the bar shows how large the error is.
            ends = 1.1 * np.array(axes.get_xlim())
            axes.set_xlim(min(0, ends[0]), max(0, ends[1]))
        axes.text(0.5, 0.7, text, transform=axes.transAxes, ha="center", fontsize=14)
    _finish(axes, axes.xaxis, quantity, shown, handles)


def _written_out(values: Floats, errors: Floats, is_log: bool) -> list[str]:
    """Small values on a linear scale share a power of ten, so that they compare at a glance."""
    largest = np.fmax.reduce(np.abs(values))
    if is_log or not 0 < largest < 0.01:
        return [words.measured(*pair) for pair in zip(values, errors, strict=True)]
    power = int(np.floor(np.log10(largest)))
    texts = [
        words.measured(*pair)
        for pair in zip(values / 10.0**power, errors / 10.0**power, strict=True)
    ]
    return [
        f"({text})e{power}" if abs(value) > largest / 100 else words.measured(value, error)
        for text, value, error in zip(texts, values, errors, strict=True)
    ]


def _rows(quantity: Quantity, shown: list[Axis]) -> tuple[Floats, Floats]:
    values, errors = quantity.arrays(*reversed(shown))
    return np.atleast_2d(values), np.atleast_2d(errors)


def _without_zeros(values: Floats) -> Floats:
    return np.where(values > 0, values, np.nan)


def _colours(shown: list[Axis]) -> list[ColorType]:
    """Swept values run through a colour map in their order; names get distinct colours."""
    if len(shown) < 2 or shown[1].kind == "named":
        return [f"C{i}" for i in range(len(shown[1]) if len(shown) == 2 else 1)]
    ranks = shown[1].values.argsort().argsort()
    return [colormaps["viridis"](0.85 * rank / ranks.max()) for rank in ranks]


def _steps(
    axes: Axes, edges: Floats, row: Floats, error: Floats, colour: ColorType, is_log: bool
) -> Artist:
    low, high = np.repeat(row - error, 2), np.repeat(row + error, 2)
    corners = np.repeat(edges, 2)[1:-1]
    # On a log scale the band of a bin with a hit or two reaches the floor, and would hide the rest.
    is_deep = is_log & (low < high / 10)
    for where, opacity in ((~is_deep, BAND_OPACITY), (is_deep, BAND_OPACITY / 4)):
        if where.any():
            axes.fill_between(corners, low, high, where, color=colour, alpha=opacity, linewidth=0)
    return axes.plot(corners, np.repeat(row, 2), color=colour, linewidth=1.2)[0]


def _line(
    axes: Axes,
    swept: Floats,
    row: Floats,
    error: Floats,
    colour: ColorType,
    ends: tuple[float, float],
) -> Artist:
    """The band stays within the `ends` that a value can have."""
    order = np.argsort(swept, kind="stable")
    x, y, error = swept[order], row[order], error[order]
    # Rows of a table can share a label, and then are no curve.
    if (np.diff(x) == 0).any():
        axes.vlines(x, y - error, y + error, color=colour, lw=1)
        return axes.plot(x, y, "o", ms=3, c=colour)[0]
    style: dict[str, Any] = {"color": colour, "rasterized": len(x) > MOST_STEPS}
    low, high = np.clip([y - error, y + error], *ends)
    axes.fill_between(x, low, high, alpha=BAND_OPACITY, lw=0, **style)
    if has_gaps := np.isnan(y).any():  # Neither a line nor a band shows a point between two gaps.
        axes.vlines(x, y - error, y + error, lw=1, **style)
    shape = "o-" if has_gaps or len(x) <= MOST_MARKED else "-"
    return axes.plot(x, y, shape, ms=3, lw=1.2, **style)[0]


def _dots(axes: Axes, places: Floats, row: Floats, error: Floats, colour: ColorType) -> Artist:
    """No line joins a few swept values, nor pairs, which differ by what lies beneath them."""
    if is_few := len(places) <= MOST_UNJOINED:
        places, row, error = (each[np.argsort(places)] for each in (places, row, error))
    size = 5.5 if is_few else 4 if len(places) <= MOST_MARKED else 2.5
    width, opacity = (1.3, 0.7) if is_few else (0.7, 0.4)
    axes.vlines(places, row - error, row + error, color=colour, lw=width, alpha=opacity)
    return axes.plot(places, row, "o", ms=size, mew=0, c=colour)[0]


def _bars(axes: Axes, places: Floats, row: Floats, error: Floats, colour: ColorType) -> Artist:
    """Nothing is known between the points of a tally, so they get no band."""
    order = np.argsort(places, kind="stable")
    x, y, error = places[order], row[order], error[order]
    size = 4 if len(x) <= MOST_MARKED else 2
    return axes.errorbar(x, y, error, fmt="o:", ms=size, lw=1, capsize=size / 2, c=colour).lines[0]


def _set_value_scale(axes: Axes, side: str, values: Floats, log: bool | None) -> bool:
    """Whether the scale is a plain log one. Signed values get one that passes through zero."""
    sizes = np.abs(values)
    if not (scales.wants_log(sizes) if log is None else log and bool((sizes > 0).any())):
        (axes.xaxis if side == "x" else axes.yaxis).set_major_formatter(scales.plain_numbers())
        return False
    set_scale = axes.set_xscale if side == "x" else axes.set_yscale
    if (values < 0).any():
        set_scale("symlog", linthresh=scales.linear_reach(sizes[sizes > 0]))
        return False
    set_scale("log")
    return True


def _value_limits(values: Floats, errors: Floats, is_log: bool) -> tuple[float, float] | None:
    """None leaves them to matplotlib."""
    scored = values > 0
    if (values < 0).any():
        return None
    if not scored.any():
        return -0.05, 1
    low, high = values[scored].min(), (values + np.nan_to_num(errors))[scored].max()
    if is_log:  # An error as large as its value reaches down without end.
        margin = max((high / low) ** 0.05, 1.5)
        return low / margin, high * margin
    return (-0.03 * high, 1.05 * high) if np.nanmin(values) < 0.5 * high else None


def _finish(
    axes: Axes, value_axis: DrawnAxis, quantity: Quantity, shown: list[Axis], handles: list[Artist]
) -> None:
    axes.grid(alpha=0.25)
    if quantity.is_relative_error:
        value_axis.set_major_formatter(scales.percent)
        value_axis.set_minor_formatter(NullFormatter())
    if len(shown) == 2:
        labels.add_legend(axes, handles, shown[1])
    scores = quantity if quantity.is_relative_error else quantity.intensity or quantity
    labels.remark_if_blank(axes, scores.value.values, quantity.is_relative_error)
    if (np.isnan(quantity.errors) & np.isfinite(quantity.value)).any():
        quantity = quantity.noted("too few batches for errors")
    axes.set_title(labels.title_of(quantity), fontsize=10)
