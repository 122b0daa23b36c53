"""Inverts a finished sweep by interpolation, for many measurements at once."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from scipy import interpolate, ndimage, spatial

from mcsim.axis import Axis, Floats, Places, check_axes
from mcsim.errors import InputError, RunWarning
from mcsim.readout import Readout
from mcsim.results import ResultOrPath, as_tree, case_histories
from mcsim.words import listed

MOST_NODES = 1 << 18
MOST_REFINED = 16
AT_ONCE = 1 << 16
STEPS = 8
# The share of an axis by which a solution may lie beyond its end, and still count as at the end.
OVERHANG = 0.005


def invert(
    result: ResultOrPath,
    measured: Any,
    of: str | Sequence[str],
    *,
    errors: Any = None,
    at: Places | None = None,
) -> xr.Dataset:
    """The values of the swept keys that give each measurement.

    Args:
        result: A finished sweep.
        measured: An array whose last axes are those that `of` has beside the sweep's, or a
            DataArray that names them. Its other axes are an image's. For several `of`, a list.
        of: An array of the result, such as `tallies/sfdi` or `summary/reflected`, or several.
        errors: Standard errors, in the form of `measured` or as one number.
        at: Fixes axes of the result that are known, such as `{"materials.tissue.g": 0.8}`.

    Gives each key and `KEY_errors`, which hold the table's errors too, and `misfit`: the rms of the
    relative residuals. They are NaN where the table does not reach the measurement.
    """
    tree, at = as_tree(result), at or {}
    paths = [of] if isinstance(of, str) else list(of)
    images, all_errors = ([measured], [errors]) if isinstance(of, str) else (list(measured), errors)
    if all_errors is None or np.isscalar(all_errors):
        all_errors = [all_errors] * len(paths)
    if not len(paths) == len(images) == len(all_errors):
        raise InputError(f"of names {len(paths)} arrays, so measured and errors must list as many")
    tables = [_table_of(tree, Readout.of(path, tree), at) for path in paths]
    check_axes(at, (str(name) for table in tables for name in table.coords))
    keys = [
        str(axis)
        for axis in case_histories(tree).dims
        if "." in str(axis) and tables[0].sizes.get(axis, 1) > 1
    ]
    if not keys:
        raise InputError("the result has no swept key to solve for")
    tables = [table.sortby(keys).transpose(*keys, ...) for table in tables]
    grid = [tables[0][key].values for key in keys]
    values, noise = (
        np.concatenate([t[name].values.reshape(*map(len, grid), -1) for t in tables], axis=-1)
        for name in ("value", "errors")
    )
    if values.shape[-1] < len(keys):
        raise InputError(
            f"{values.shape[-1]} values cannot tell {listed(keys)} apart; fix some with `at`"
        )
    if not np.isfinite(values).all():
        raise InputError("the table has points without a value; finish the sweep")

    pairs = [
        _channels(image, error, table["value"].isel(dict.fromkeys(keys, 0), drop=True))
        for image, error, table in zip(images, all_errors, tables, strict=True)
    ]
    data, sigma = (xr.concat(each, "channel", join="exact") for each in zip(*pairs, strict=True))
    rows, row_errors = (each.values.reshape(-1, values.shape[-1]) for each in (data, sigma))
    surface = _Surface(grid, values, noise)
    found = np.concatenate(
        [
            surface.solve(rows[first : first + AT_ONCE], row_errors[first : first + AT_ONCE])
            for first in range(0, len(rows), AT_ONCE)
        ]
    )
    if outside := np.count_nonzero(np.isnan(found[:, 0]) & np.isfinite(rows).all(axis=1)):
        message = f"{outside} of {len(rows)} measurements are beyond the table, and give NaN"
        warnings.warn(message, RunWarning, stacklevel=2)
    units = [tables[0][key].attrs["units"] for key in keys]
    names = [*keys, *(f"{key}_errors" for key in keys), "misfit"]
    arrays = {
        name: (data.dims[:-1], column.reshape(data.shape[:-1]), {"units": unit})
        for name, column, unit in zip(names, found.T, [*units, *units, "1"], strict=True)
    }
    return xr.Dataset(arrays, data.coords)


def _table_of(tree: xr.DataTree, readout: Readout, at: Places) -> xr.Dataset:
    group = tree[readout.group].to_dataset()
    table = xr.Dataset({"value": readout.values(tree), "errors": readout.errors(tree)})
    places = {axis: Axis.of(group, axis).pick(at[axis]) for axis in at if axis in table.dims}
    chosen: xr.Dataset = table.isel(places).squeeze()
    return chosen


def _channels(image: Any, errors: Any, like: xr.DataArray) -> tuple[xr.DataArray, xr.DataArray]:
    """An image and its errors, with the table's own axes joined into a last one, `channel`."""
    if not isinstance(image, xr.DataArray):
        array = np.asarray(image, float)
        pixels = [f"dim_{number}" for number in range(array.ndim - like.ndim)]
        image = xr.DataArray(array, dims=[*pixels, *like.dims][: array.ndim])
    if any(image.sizes.get(axis) != size for axis, size in like.sizes.items()):
        raise InputError(
            f"measured has the shape {image.shape}, and must end in the axes {dict(like.sizes)}"
        )
    if not isinstance(errors, xr.DataArray):
        errors = image.copy(data=np.broadcast_to(0.0 if errors is None else errors, image.shape))
    both = xr.Dataset({"value": image, "errors": errors.broadcast_like(image)})
    both = both.sel(
        {axis: like[axis] for axis in like.dims if axis in image.indexes},
        method="nearest",
        tolerance=1e-6,
    )
    value, error = (both[name].transpose(..., *like.dims) for name in ("value", "errors"))
    frame = value.isel(dict.fromkeys(like.dims, 0), drop=True)
    dims, shape = (*frame.dims, "channel"), (*frame.shape, like.size)
    return (
        xr.DataArray(value.values.reshape(shape), frame.coords, dims),
        xr.DataArray(error.values.reshape(shape), frame.coords, dims),
    )


class _Surface:
    """The table, refined by cubic splines until straight lines can join its nodes.

    Channels that are always above 0 are kept as logarithms, which are nearer to straight.
    """

    def __init__(self, grid: list[Floats], values: Floats, noise: Floats) -> None:
        all_nodes = tuple(range(len(grid)))
        self._is_log = (values > 0).all(axis=all_nodes)
        self._sizes = np.abs(values).max(axis=all_nodes).clip(min=np.finfo(float).tiny)
        values, noise = self._scaled(values, noise)
        factor = int(
            np.clip((MOST_NODES / values[..., 0].size) ** (1 / len(grid)), 1, MOST_REFINED)
        )
        self._grid = []
        for axis, nodes in enumerate(grid):
            places = np.arange(len(nodes))
            finer = np.linspace(0, places[-1], factor * places[-1] + 1)
            line = np.log(nodes) if nodes[0] > 0 else nodes
            fine_line = np.interp(finer, places, line)
            order = min(3, len(nodes) - 1)
            values = interpolate.make_interp_spline(line, values, order, axis=axis)(fine_line)
            noise = interpolate.make_interp_spline(line, noise, 1, axis=axis)(fine_line)
            self._grid.append(np.exp(fine_line) if nodes[0] > 0 else fine_line)
        self._values, self._noise = values, noise
        self._slopes = [np.gradient(values, axis=axis) for axis in all_nodes]
        self._nearest = spatial.KDTree(values.reshape(-1, values.shape[-1]))

    def solve(self, measured: Floats, errors: Floats) -> Floats:
        """For each row: the keys, their errors and the misfit, by Gauss-Newton."""
        count = len(self._grid)
        found = np.full((len(measured), 2 * count + 1), np.nan)
        measured, errors = self._scaled(measured, errors)
        usable = np.isfinite(measured).all(axis=1)
        measured, errors = measured[usable], errors[usable]
        shape = self._values.shape[:-1]
        last = np.array(shape) - 1
        place = np.column_stack(np.unravel_index(self._nearest.query(measured)[1], shape))
        variance = errors**2 + _at(self._noise, place) ** 2
        weights = np.where(errors.any(axis=1, keepdims=True), 1 / (variance + 1e-16), 1)
        for _ in range(STEPS):
            slopes = np.stack([_at(each, place) for each in self._slopes], axis=1)
            normal = np.einsum("pic,pc,pjc->pij", slopes, weights, slopes) + 1e-30 * np.eye(count)
            normal *= 1 + 1e-12 * np.eye(count)
            gain = np.linalg.solve(normal, slopes * weights[:, None])
            wanted = place + np.einsum("pic,pc->pi", gain, measured - _at(self._values, place))
            place = wanted.clip(0, last)
        residuals = measured - _at(self._values, place)
        spread = np.sqrt(np.einsum("pic,pc->pi", gain**2, variance))
        keys, key_errors = [], []
        for axis, nodes in enumerate(self._grid):
            places = np.arange(len(nodes))
            keys.append(np.interp(place[:, axis], places, nodes))
            key_errors.append(
                spread[:, axis] * np.interp(place[:, axis], places, np.gradient(nodes))
            )
        rows = np.column_stack([*keys, *key_errors, np.sqrt((residuals**2).mean(axis=1))])
        rows[(np.abs(wanted - place) > OVERHANG * last).any(axis=1)] = np.nan
        found[usable] = rows
        return found

    def _scaled(self, values: Floats, errors: Floats) -> tuple[Floats, Floats]:
        with np.errstate(divide="ignore", invalid="ignore"):
            sizes = np.where(self._is_log, values, self._sizes)
            return np.where(self._is_log, np.log(values), values / sizes), errors / sizes


def _at(table: Floats, places: Any) -> Floats:
    """Each channel of the table at places between its nodes."""
    channels = np.moveaxis(table, -1, 0)
    return np.column_stack(
        [ndimage.map_coordinates(each, places.T, order=1, mode="nearest") for each in channels]
    )
