"""Values over two axes as colours, and volumes as three such slices."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import SubFigure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from mcsim import words
from mcsim.axis import Axis, Floats
from mcsim.errors import InputError
from mcsim.pictures import labels, scales, searching
from mcsim.pictures.quantity import Quantity

MOST_CELLS = 1000  # along a side
MOST_TRUE_ASPECT = 8
MOST_LEVEL_CHARACTERS = 36  # of names under a map
EMPTY_COLOUR = "0.92"
# Each slice's normal, and its axes across and up.
PLANES = (("z", "x", "y"), ("y", "x", "z"), ("x", "y", "z"))


def draw_map(axes: Axes, quantity: Quantity, shown: list[Axis], log: bool | None) -> None:
    across, up = shown
    values = quantity.arrays(up, across)[0]
    mesh = _mesh(axes, quantity, across, up, _norm(quantity, values, log))
    if across.is_spatial and up.is_spatial and not _keep_to_scale(axes, across, up):
        quantity = quantity.noted("not to scale")
    axes.set_title(labels.title_of(quantity), fontsize=10)
    _add_colour_bar(axes, mesh, quantity, values)


def slices_through(
    volume: Quantity, point: Sequence[float] | None
) -> tuple[Quantity, list[Quantity]]:
    """The volume, with a note of where it is cut, and the slices in the order of PLANES."""
    if point is None:
        indices, is_certain = searching.peak_of(volume.value)
        if volume.is_importance:
            indices = searching.smallest_peak_of(volume)
        where = "the peak" if is_certain else "the largest value found"
        if not volume.value.isel(indices).values > 0:
            where = "the middle"
        if volume.oblique:
            own = np.array([volume.axis(name).values[indices[name]] for name in "xyz"])
            where += f", at {words.point(volume.oblique.in_world(own).round(9))}"
    else:
        indices, where = _bin_at(volume, point), words.point(point)
    where += " in the world" if volume.oblique else ""
    bare = replace(volume, notes=())
    slices = [bare.fixed(bare.axis(normal), indices[normal]) for normal, _, _ in PLANES]
    return volume.noted(f"slices through {where}"), slices


def _bin_at(volume: Quantity, point: Sequence[float]) -> dict[str, int]:
    """`point` is in the world's coordinates."""
    own = volume.oblique.in_grid(np.array(point, float)) if volume.oblique else point
    try:
        return {name: volume.axis(name).index_of(at) for name, at in zip("xyz", own, strict=True)}
    except InputError as error:
        if volume.oblique is None:
            raise
        raise InputError(f"{words.point(point)} is not in the oblique grid: its {error}") from None


def draw_slices(
    panel: SubFigure, volume: Quantity, slices: Sequence[Quantity], log: bool | None
) -> None:
    values = np.concatenate([each.value.values.ravel() for each in slices])
    norm = _norm(slices[0], values, log)
    sides = [(cut.axis(a), cut.axis(b)) for cut, (_, a, b) in zip(slices, PLANES, strict=True)]
    widths = np.clip([_aspect(across, up) for across, up in sides], 0.7, 1.5).tolist()
    row = panel.subplots(1, 3, width_ratios=widths)
    for axes, cut, (across, up) in zip(row, slices, sides, strict=True):
        mesh = _mesh(axes, cut, across, up, norm)
        notes = [*cut.notes, *([] if _keep_to_scale(axes, across, up) else ["not to scale"])]
        axes.set_title("\n".join(notes), fontsize=9)
    if slices[0].is_relative_error:
        is_combined = any(each.has_combined_errors for each in slices)
        volume = replace(volume, is_relative_error=True, has_combined_errors=is_combined)
    panel.suptitle(labels.title_of(volume, 2 * labels.LINE_LENGTH), fontsize=10)
    _add_colour_bar(row[-1], mesh, slices[0], values)


def _norm(quantity: Quantity, values: Floats, log: bool | None) -> Normalize:
    if quantity.is_importance and log is not False:  # It has no stray values to leave out.
        return LogNorm(values.min(), max(values.max(), 10 * values.min()))
    # One scale for all relative errors, so that a colour means the same on every map.
    return LogNorm(1e-3, 1) if quantity.is_relative_error else scales.colour_scale(values, log)


def _mesh(axes: Axes, quantity: Quantity, across: Axis, up: Axis, norm: Normalize) -> QuadMesh:
    values = quantity.arrays(up, across)[0]
    is_place = across.is_spatial and up.is_spatial
    is_log = [a.kind == "binned" and not is_place and scales.is_geometric(a) for a in (across, up)]
    x, y = scales.drawn_edges(across, is_log[0]), scales.drawn_edges(up, is_log[1])
    axes.set(xscale="log" if is_log[0] else "linear", yscale="log" if is_log[1] else "linear")
    axes.set(xlabel=quantity.label_of(across), ylabel=quantity.label_of(up), facecolor=EMPTY_COLOUR)
    colours = "bone_r" if quantity.meaning == "image" else "viridis"  # As on film.
    mesh = axes.pcolormesh(
        x,
        y,
        np.ma.masked_where(~(np.abs(values) > 0), values),
        norm=norm,
        cmap=colormaps["plasma" if quantity.is_relative_error else colours],
        rasterized=True,
    )
    scored = np.flatnonzero((values > 0).any(axis=0))
    if is_log[0] and scored.size:
        axes.set_xlim(x[max(scored[0] - 1, 0)], x[min(scored[-1] + 2, len(across))])
    most_names = scales.MOST_NAMED_TICKS
    if across.kind != "binned":
        lengths = [len(name) for name in scales.name_ticks(axes.xaxis, across)]
        if len(lengths) * max(lengths) > MOST_LEVEL_CHARACTERS:
            axes.tick_params("x", labelrotation=90, labelsize=7)
            most_names //= 2 if max(lengths) > 6 else 1  # Upright names take from the height.
    if up.kind != "binned":
        scales.name_ticks(axes.yaxis, up, most_names)
    # Depth and lists both run down a page.
    if (up.name == "z" and quantity.z_is_depth) or up.kind == "named":
        axes.invert_yaxis()
    labels.remark_if_blank(axes, values, quantity.is_relative_error)
    return mesh


def _aspect(across: Axis, up: Axis) -> float:
    return float(np.ptp(across.edges) / np.ptp(up.edges))


def _keep_to_scale(axes: Axes, across: Axis, up: Axis) -> bool:
    """Gives both sides one scale, unless the map would be a sliver."""
    fits = 1 / MOST_TRUE_ASPECT <= _aspect(across, up) <= MOST_TRUE_ASPECT
    for side in (axes.xaxis, axes.yaxis):  # Steps of 2.5 need a digit more, and crowd.
        side.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    if fits:
        axes.set_aspect("equal")
        if _aspect(across, up) < 1 / 4:
            axes.tick_params("x", labelrotation=90)
    return fits


def _add_colour_bar(beside: Axes, mesh: QuadMesh, quantity: Quantity, values: Floats) -> None:
    scores = values[np.abs(values) > 0]
    if not scores.size:
        return
    is_empty = (values == 0).any()
    blank = "no value" if np.isnan(values).any() else ""
    grey = " or ".join(filter(None, ["empty" if is_empty else "", blank]))
    bar = beside.figure.colorbar(
        mesh,
        ax=beside,
        pad=0.03,
        panchor=(0.5, 0.5),
        aspect=25,
        label=quantity.label + (f"; grey: {grey}" if grey else ""),
        extend="min" if scores.min() < mesh.norm.vmin else "neither",
    )
    if quantity.is_relative_error:
        bar.formatter = FuncFormatter(scales.percent)
