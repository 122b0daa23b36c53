"""Lays out the maps of all channels as one matrix."""

import math
import warnings
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
import xarray as xr
from numpy.typing import NDArray
from xarray.backends import BackendArray
from xarray.core import indexing

from mcsim.axis import Floats, Places
from mcsim.channels import Channel, Points, Probe, readings_of, sweep_axes
from mcsim.errors import InputError, RunWarning
from mcsim.results import ResultOrPath, arrays_of, as_tree, shortcoming_of, tallies_of
from mcsim.sensitivities.bins import GRID, Bins, space_of
from mcsim.sensitivities.maps import FluenceProduct, Jacobian, Point
from mcsim.sensitivities.projection import Projection
from mcsim.sensitivities.surfaces import BRAIN
from mcsim.sensitivities.tissues import Tissues, chosen_tissues, default_tissues
from mcsim.words import listed

# The score that each method reads.
SCORES = {"jacobian": "jacobian", "fluence_product": "fluence"}
# A larger matrix is in single precision, and in voxels it is read when used.
MOST_DOUBLES = 1 << 25
MOST_ON_SURFACE = 1 << 31

Maps = Jacobian | FluenceProduct


def sensitivity(
    result: ResultOrPath,
    onto: Any = None,
    *,
    tally: str | None = None,
    method: Literal["jacobian", "fluence_product"] = "jacobian",
    tissues: Tissues | None = None,
    within: float | None = None,
    at: Places | None = None,
    wavelength: float | None = None,
    max_separation: float | None = None,
    errors: bool = False,
) -> xr.DataArray:
    """-d ln(reading) / d mua in mm, by `channel`, `vertex` and `wavelength`, as Cedalion's Adot.

    `onto` is a surface, several, or a Cedalion head model. Each voxel of the brain goes to the
    nearest vertex of a brain's surface, and each of the scalp to that of a scalp's. `tissues` names
    other materials to count, or "all", and `within` limits the distance. Without `onto`, the axis
    `voxel` or `element` has the bins that some channel's light reached.

    `method="fluence_product"` is an approximation, from a run with `adjoint: true` and a tally of
    fluence. `at` fixes other axes, as for `plot`, and `wavelength` names that of a result which
    has none. `errors` gives standard errors, which on a surface are upper bounds.
    """
    tree = as_tree(result)
    readings_of(tree)
    if method not in SCORES:
        raise InputError(f"unknown method {method!r}; there are {listed(SCORES)}")
    if within is not None and onto is None:
        raise InputError("`within` is a distance from a surface, so it needs `onto`")
    name, group = _tally(tree, tally, method)
    axes = [str(a) for a in group["value"].dims if a not in (*space_of(group), "pair", "source")]
    probe = Probe(tree, Points.of(group, axes, at or {}, wavelength))
    bins = Bins(name.partition("/")[0], group, probe)
    maps = (Jacobian if method == "jacobian" else FluenceProduct)(bins, errors)
    channels = probe.near(maps.channels, max_separation)
    if shortcoming := shortcoming_of(tree):
        warnings.warn(shortcoming, RunWarning, stacklevel=2)
    probe.warn_of(
        channels, probe.is_dark(channels), "no light reached {}, so their sensitivity is 0"
    )
    if onto is None:
        matrix = _in_bins(bins, maps, channels, tissues)
    else:
        matrix = _on_surface(Projection(bins, onto, tissues, within), probe, maps, channels)
    of = probe.scenario["tallies"][name.partition("/")[0]].get("of", "mua")
    matrix.attrs |= {**maps.attributes, "tally": name, "of": of}
    matrix.name = "sensitivity_errors" if errors else "sensitivity"
    return matrix


def maps_of(tree: xr.DataTree, method: str) -> list[str]:
    """The tallies that a method can read."""
    plain = {*sweep_axes(tree), "source"}
    return [
        name
        for name, tally in tallies_of(tree).items()
        if tally["value"].attrs.get("long_name") == SCORES[method] and space_of(tally)
        if method == "jacobian" or set(tally["value"].dims) <= plain | set(space_of(tally))
    ]


def _tally(tree: xr.DataTree, name: str | None, method: str) -> tuple[str, xr.Dataset]:
    fitting = maps_of(tree, method)
    kind = f"{SCORES[method]} tally with bins of voxels, of x, y and z, or of elements"
    kind += "" if method == "jacobian" else ", and no others"
    if name is None and not fitting:
        other = next(each for each in SCORES if each != method)
        hint = f"; its {SCORES[other]} may serve method={other!r}" if maps_of(tree, other) else ""
        raise InputError(f"the result has no {kind}{hint}")
    if name is None and len(fitting) > 1:
        raise InputError(f"choose one of {listed(fitting)} with `tally`")
    name = name or fitting[0]
    arrays = arrays_of(tree)
    choices = [*fitting, *(f"{each}/lag" for each in fitting if f"{each}/lag" in arrays)]
    if name not in choices:
        raise InputError(f"{name!r} is not a {kind}; the result has {listed(choices)}")
    whole = tallies_of(tree)[name.partition("/")[0]].to_dataset()
    own = arrays[name].to_dataset()
    return name, whole.assign({each: own[each].variable for each in ("value", "value_errors")})


def _on_surface(
    projection: Projection, probe: Probe, maps: Maps, channels: list[Channel]
) -> xr.DataArray:
    shape = (len(channels), len(projection.vertices), *probe.points.shape)
    if math.prod(shape) > MOST_ON_SURFACE:
        raise InputError(
            f"the matrix would have {math.prod(shape):,} values, and the limit is "
            f"{MOST_ON_SURFACE:,}; use a coarser surface, or `max_separation` or `at`"
        )
    rows = _Rows(shape, lambda channel, point: projection(maps(channels[channel], point)))
    columns: dict[str, Any] = {"is_brain": projection.is_brain}
    if any(surface.parcels is not None for surface in projection.surfaces):
        columns["parcel"] = np.concatenate(
            [
                [each.kind] * len(each.vertices) if each.parcels is None else each.parcels
                for each in projection.surfaces
            ]
        )
    matrix = _labelled(rows, "vertex", columns, probe, channels)
    matrix.load()
    projection.check_distances()
    matrix.attrs = {"counted": projection.rules}
    return matrix


def _in_bins(
    bins: Bins, maps: Maps, channels: list[Channel], tissues: Tissues | None
) -> xr.DataArray:
    points = bins.probe.points
    is_counted = np.ones(bins.count, bool)
    names = list(bins.probe.scenario["materials"])
    if tissues is not None and tissues != "all":
        names = [name for each in chosen_tissues(bins, tissues, BRAIN).values() for name in each]
        is_counted = bins.made_of(names)
    is_reached = np.zeros(bins.count, bool)
    for point in np.ndindex(points.shape):
        for channel in channels:
            is_reached[maps(channel, point)[0]] = True
    kept = np.flatnonzero(is_reached & is_counted)
    numbers = kept
    if bins.space == GRID:  # As in a volume that is indexed [x, y, z].
        numbers = np.ravel_multi_index(np.unravel_index(kept, bins.shape)[::-1], bins.shape[::-1])
        kept, numbers = kept[np.argsort(numbers)], np.sort(numbers)
    places = np.full(bins.count, len(kept), np.uint32)
    places[kept] = np.arange(len(kept))

    def row(channel: int, point: Point) -> Floats:
        own, values = maps(channels[channel], point)
        dense = np.zeros(len(kept) + 1)
        dense[places[own]] = values
        return dense[:-1]

    axis = "voxel" if bins.space == GRID else "element"
    columns: dict[str, Any] = {axis: numbers, **dict(zip("xyz", bins.centres(kept).T, strict=True))}
    if (known := default_tissues(bins, "there is no is_brain")) is not None:
        columns["is_brain"] = (
            bins.made_of(known[BRAIN])[kept] if known else np.zeros_like(kept, bool)
        )
    rows = _Rows((len(channels), len(kept), *points.shape), row)
    matrix = _labelled(rows, axis, columns, bins.probe, channels)
    matrix.attrs = {"counted": listed(names), "shape": list(bins.shape[::-1])}
    return matrix.load() if matrix.size <= MOST_DOUBLES else matrix


def _labelled(
    rows: "_Rows", axis: str, columns: dict[str, Any], probe: Probe, channels: list[Channel]
) -> xr.DataArray:
    coordinates = {
        "channel": [probe.name(channel) for channel in channels],
        "source": ("channel", [probe.source_labels[source] for source, _ in channels]),
        "detector": ("channel", [probe.detector_labels[detector] for _, detector in channels]),
        "wavelength": probe.points.wavelengths,
        **{name: (axis, values) for name, values in columns.items()},
        **probe.points.coordinates,
    }
    lazy: Any = indexing.LazilyIndexedArray(rows)
    variable = xr.Variable(("channel", axis, "wavelength", *probe.points.axes), lazy)
    return xr.DataArray(variable, coordinates)


class _Rows(BackendArray):
    """A matrix whose rows are made when they are asked for, each from a channel and a point."""

    def __init__(self, shape: tuple[int, ...], row: Callable[[int, Point], Floats]) -> None:
        self.shape, self._row = shape, row
        self.dtype = np.dtype(float if math.prod(shape) <= MOST_DOUBLES else np.float32)

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        support = indexing.IndexingSupport.OUTER
        return indexing.explicit_indexing_adapter(key, self.shape, support, self._read)

    def __deepcopy__(self, _: object) -> "_Rows":
        return self

    def _read(self, key: tuple[Any, ...]) -> NDArray[Any]:
        picked = [np.arange(size)[cut] for size, cut in zip(self.shape, key, strict=True)]
        channels, _, *others = map(np.atleast_1d, picked)
        values = np.empty([np.size(each) for each in picked], self.dtype)
        for place in np.ndindex(values.shape[2:]):
            point = tuple(int(axis[n]) for axis, n in zip(others, place, strict=True))
            rows = np.moveaxis(values, (0, 1), (-2, -1))[place]
            for number, channel in enumerate(channels):
                rows[number] = self._row(int(channel), point)[key[1]]
        return values.reshape([len(each) for each in picked if np.ndim(each)])
