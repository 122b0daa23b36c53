"""A measurement beside the curve that was fitted to it."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from mcsim import words
from mcsim.axis import Axis
from mcsim.pictures import scales
from mcsim.pictures.picture import PANEL_HEIGHT, PANEL_WIDTH, Picture
from mcsim.pictures.views import MOST_SERIES
from mcsim.polarisation import STOKES_AXES


def draw_fit(curves: Mapping[str, xr.Dataset], lines: Sequence[str]) -> Picture:
    curves = dict(_by_band(curves))
    picture = Picture(PANEL_WIDTH * len(curves), PANEL_HEIGHT + 1 + 0.2 * len(lines))
    grid = picture.subplots(2, len(curves), sharex="col", height_ratios=[3, 1], squeeze=False)
    for (path, data), (top, bottom) in zip(curves.items(), grid.T, strict=True):
        _draw_curves(top, bottom, data)
        top.set_title(path, fontsize=10)
    picture.suptitle("\n".join(lines), fontsize=9)
    picture.keep_names_literal()
    return picture


def _by_band(curves: Mapping[str, xr.Dataset]) -> Iterator[tuple[str, xr.Dataset]]:
    """Each band that was measured gets a chart, and so a scale, of its own."""
    for path, data in curves.items():
        if "band" not in data.dims or data["fitted"].size == data.sizes["band"]:
            yield path, data
            continue
        for band in data["band"].values:
            if data["measured"].sel(band=band).notnull().any():
                yield f"{path}, {band}", data.sel(band=[band])


def _draw_curves(top: Axes, bottom: Axes, data: xr.Dataset) -> None:
    """The longest axis runs across, and each place on the others has a colour."""
    axes = [Axis.of(data, str(name)) for name, size in data["fitted"].sizes.items() if size > 1]
    along = max(
        axes,
        key=lambda a: (a.name not in STOKES_AXES, len(a)),
        default=Axis("", "named", np.array([""])),
    )
    others = [axis for axis in axes if axis is not along]
    places = np.arange(len(along)) if along.kind == "named" else along.values
    for number, index in enumerate(np.ndindex(*map(len, others))):
        row = data.isel({axis.name: i for axis, i in zip(others, index, strict=True)})
        measured, errors, fitted, noise = (
            row[name].values.ravel()
            for name in ("measured", "measured_errors", "fitted", "fitted_errors")
        )
        shown = np.flatnonzero(np.isfinite(measured))
        shown = shown[np.argsort(places[shown])]
        x, colour = places[shown], f"C{number % MOST_SERIES}"
        label = ", ".join(axis.entry(i) for axis, i in zip(others, index, strict=True))
        top.errorbar(
            x, measured[shown], errors[shown], fmt="o", ms=3, c=colour, label=label or "measured"
        )
        style = "_" if along.kind == "named" else "-"
        top.plot(
            x,
            fitted[shown],
            style,
            c=colour if others else "C1",
            ms=20,
            label="" if others else "fitted",
        )
        with np.errstate(divide="ignore", invalid="ignore"):
            bottom.plot(
                x, ((measured - fitted) / np.hypot(errors, noise))[shown], "o", ms=3, c=colour
            )
    about = data["fitted"].attrs
    top.set_ylabel(words.with_units(about.get("long_name", "value"), about["units"]))
    is_signed = any(name in data.dims for name in STOKES_AXES)
    top.set_yscale(
        "log" if scales.wants_log(data["measured"].values) and not is_signed else "linear"
    )
    if np.prod([len(axis) for axis in others]) <= MOST_SERIES:
        top.legend(frameon=False, fontsize=8)
    bottom.axhline(0, color="0.5", lw=0.8)
    bottom.set(xlabel=along.label, ylabel="residual / error")
    if along.kind == "named":
        scales.name_ticks(bottom.xaxis, along)
    elif scales.is_geometric(along):
        bottom.set_xscale("log")
    for each in (top, bottom):
        each.grid(alpha=0.25)
