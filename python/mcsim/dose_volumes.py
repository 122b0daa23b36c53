"""Cumulative dose-volume histograms."""

import math

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from mcsim.axis import Axis, Floats
from mcsim.errors import InputError
from mcsim.meshes import mesh_of, signed_volumes
from mcsim.readout import Readout
from mcsim.results import ResultOrPath, as_tree, groups_in

LEVELS, DECADES = 200, 5


def dose_volume(result: ResultOrPath, tally: str, levels: ArrayLike | None = None) -> xr.Dataset:
    """The share of each region's volume in which a tally reaches each level.

    The tally has bins along x, y and z, or by element. A bin belongs to the region at its centre.
    `levels` are in the tally's unit; by default they cover five decades below its peak. Gives
    `value` and `value_errors` by `region` and `level`, after the tally's other axes. The errors are
    how far the share moves if all bins move together by their own errors.
    """
    tree = as_tree(result)
    readout = Readout.of(tally, tree)
    maps = groups_in(tree, "region_maps")
    if readout.name not in maps:
        raise InputError(
            f"{tally!r} has no map of regions: that takes a geometry with regions, which is not "
            "swept, and bins along x, y and z or by element"
        )
    regions = maps[readout.name].to_dataset()["region"]
    space = [str(axis) for axis in regions.dims]
    dose, errors = (
        each.transpose(..., *space) for each in (readout.values(tree), readout.errors(tree))
    )
    if levels is None:
        levels = (float(dose.max()) or 1) * np.logspace(-DECADES, 0, LEVELS)
    heights = np.atleast_1d(np.asarray(levels, float))
    volumes = _volumes(tree, tree[readout.group].to_dataset(), space).ravel()
    names = tree["regions"].to_dataset()["region"].values
    members = [np.flatnonzero(regions.values.ravel() == number) for number in range(len(names))]

    def shares(values: Floats) -> Floats:
        rows = values.reshape(-1, volumes.size)
        found = [[_reaching(row[own], volumes[own], heights) for own in members] for row in rows]
        return np.reshape(found, (*dose.shape[: -len(space)], len(names), len(heights)))

    spread = (shares(dose.values + errors.values) - shares(dose.values - errors.values)) / 2
    dims = (*dose.dims[: -len(space)], "region", "level")
    level = {"units": dose.attrs["units"], "long_name": dose.attrs["long_name"]}
    return xr.Dataset(
        {
            "value": (dims, shares(dose.values), {"units": "1", "long_name": "share of volume"}),
            "value_errors": (dims, spread, {"units": "1"}),
        },
        {
            **dose.isel(dict.fromkeys(space, 0), drop=True).coords,
            "region": names,
            "level": ("level", heights, level),
        },
    )


def _volumes(tree: xr.DataTree, tally: xr.Dataset, space: list[str]) -> Floats:
    if space == ["element"]:
        mesh = mesh_of(tree)
        return np.abs(signed_volumes(mesh.nodes[mesh.elements]))
    return np.asarray(math.prod(np.ix_(*(Axis.of(tally, axis).sizes for axis in space))))


def _reaching(values: Floats, volumes: Floats, levels: Floats) -> Floats:
    if not values.size or np.isnan(values).any():
        return np.full(len(levels), np.nan)
    order = np.argsort(values)
    below = np.append(0, np.cumsum(volumes[order]))
    return np.asarray(1 - below[np.searchsorted(values[order], levels)] / below[-1])
