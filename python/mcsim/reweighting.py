"""Re-weights detector records to other coefficients."""

import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike, NDArray

from mcsim.axis import Axis, Floats, bounds_between
from mcsim.detected import NOT_WHOLE, stored_records, swept_values
from mcsim.errors import InputError, RunWarning
from mcsim.results import (
    ResultOrPath,
    as_tree,
    case_histories,
    coefficients_of,
    scenario_words,
    sources_in,
)
from mcsim.words import listed

RECORDS_AT_ONCE = 1 << 18
# The coefficient that each map of a grid sets.
MAPPED = {"mua": "mua", "blood": "mua", "saturation": "mua", "mus": "mus", "musp": "mus"}


def reweight(
    result: ResultOrPath,
    mua: Mapping[str, ArrayLike] | None = None,
    *,
    mus: Mapping[str, ArrayLike] | None = None,
    times: bool | ArrayLike = False,
) -> xr.Dataset:
    """The detectors' readings with other coefficients, from the records alone.

    `mua` and `mus` map materials to coefficients in the result's own units; the rest keep theirs.
    A list adds a leading axis such as `mua_NAME`, and DataArrays bring their own axes, which they
    may share. A new `mus` has to be near the old one: within 1 / sqrt(collisions) of it.
    `times` resolves the readings in time: by the bins of `detector_times`, or by these edges.

    Gives `value`, `value_errors` and `effective_records`, on the axes of `tallies/detectors`.
    """
    tree = as_tree(result)
    stored = stored_records(tree)
    scenario = scenario_words(tree)
    given = {key: new for key, new in (("mua", mua), ("mus", mus)) if new is not None} or {
        "mua": {}
    }
    _check_reweightable(scenario, stored, given)
    readings = tree["tallies/detectors"].to_dataset()
    reading = readings["value"]
    materials = stored["material"].values.tolist()
    wanted = _wanted(given, materials, reading, f"1/{stored['paths'].attrs['units']}")
    edges = _time_edges(tree, times)

    # Each trial is one set of the wanted values. They are by trial, point and coefficient.
    keys = [(key, materials.index(name)) for key, new in given.items() for name in new]
    trials = wanted.values.reshape(len(keys), -1).T[:, None, :]
    coefficients = coefficients_of(tree)
    before = np.stack([coefficients[key].values[..., own].ravel() for key, own in keys], axis=1)
    is_mus = np.array([key == "mus" for key, _ in keys])
    if (before[:, is_mus] == 0).any() or (trials[..., is_mus] == 0).any():
        raise InputError("a mus cannot be re-weighted from 0 or to 0")
    # A path's density has the factor mus^collisions exp(-(mua + mus) path) in each material.
    ratios = trials[..., is_mus] / before[:, is_mus]
    exponents = np.concatenate([before - trials, np.log(ratios)], axis=-1)
    columns = [("paths", own) for _, own in keys]
    columns += [("collisions", own) for key, own in keys if key == "mus"]
    own, sums = _sums(stored, scenario, exponents, columns, edges)

    # Both by point, source, detector and time.
    power = _power(readings, scenario, own[0], case_histories(tree))[:, :, None, None]
    histories = case_histories(tree).values.astype(float).reshape(len(power), -1, 1, 1)
    _check_whole(reading, own, power, histories)
    widths = 1.0 if edges is None else np.diff(edges)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = sums[0] / histories
        error = np.sqrt(np.maximum(sums[1] / histories - mean**2, 0) / (histories - 1))
    _warn_if_few_count(own, sums.sum(axis=-1, keepdims=True))

    dims = (*wanted.dims[1:], *reading.dims, *([] if edges is None else ["t"]))
    shape = (*wanted.shape[1:], *reading.shape, *([] if edges is None else [len(edges) - 1]))
    units = reading.attrs["units"] + ("" if edges is None else "/ns")
    arrays = {
        "value": (mean * power / widths, {"units": units, "long_name": "reading"}),
        "value_errors": (error * power / widths, {"units": units}),
        "effective_records": (_effective(sums), {"units": "1"}),
    }
    coordinates: dict[Any, Any] = {**wanted.drop_vars("variable").coords, **reading.coords}
    if edges is not None:
        bounds = bounds_between(edges)
        coordinates["t"] = ("t", bounds.mean(axis=1), {"units": "ns", "bounds": "t_bounds"})
        coordinates["t_bounds"] = (("t", "side"), bounds, {"units": "ns"})
    return xr.Dataset(
        {name: (dims, values.reshape(shape), attrs) for name, (values, attrs) in arrays.items()},
        coordinates,
    )


def _at_points(readings: xr.Dataset, unswept: Mapping[str, str]) -> Floats:
    """The values of these key paths, by point and key."""
    swept = swept_values(readings)
    points = max(map(len, swept.values()), default=1)
    return np.stack(
        [swept.get(key, np.full(points, float(word))) for key, word in unswept.items()], axis=1
    )


def _power(readings: xr.Dataset, scenario: Any, weights: Floats, histories: xr.DataArray) -> Floats:
    """The factor from launched weight to the readings' unit, by point and source."""
    sources = sources_in(scenario)
    if any({"irradiance", "exposure"} & each.keys() for each in sources.values()):
        # The factor then depends on the source's shape, and the readings say what it came to.
        totals = readings["value"].values.reshape(weights.shape).sum(axis=(2, 3))
        recorded = weights.sum(axis=(2, 3)).clip(min=np.finfo(float).tiny)
        return np.asarray(totals * histories.values.reshape(totals.shape) / recorded).clip(
            min=1e-300
        )
    key = "pulse_energy" if readings["value"].attrs["units"] == "J" else "power"
    return _at_points(readings, {f"{at}.{key}": each.get(key, "1") for at, each in sources.items()})


def _check_reweightable(scenario: Any, stored: xr.Dataset, given: Collection[str]) -> None:
    if scenario["particle"] != "optical":
        raise InputError(f"only light has a mua, and this result is of {scenario['particle']}s")
    if "band" in stored:
        raise InputError(
            "records with fluorescence cannot be re-weighted: a path adds up the light of several "
            "wavelengths, each with coefficients of its own; use a sweep"
        )
    for name in scenario["geometry"].get("voxels", {}).get("maps", {}):
        if MAPPED.get(name) in given:
            raise InputError(
                f"a result with a map of {name} cannot be re-weighted: paths are by material"
            )
    if "mus" in given and ("collisions" not in stored or stored["collisions"][:1].isnull().any()):
        raise InputError("these records are of an earlier format, without collisions; run again")


def _wanted(
    given: Mapping[str, Mapping[str, ArrayLike]],
    materials: list[str],
    reading: xr.DataArray,
    units: str,
) -> xr.DataArray:
    """The new values, by coefficient and then by any axes of their own."""

    def array_of(key: str, name: str, new: ArrayLike) -> Any:
        if name not in materials:
            raise InputError(f"there is no material '{name}'; there are {listed(materials)}")
        values = np.asarray(new)
        if values.dtype.kind not in "iuf" or not np.all(np.isfinite(values) & (values >= 0)):
            raise InputError(f"the {key} of '{name}' must be finite numbers from 0 up, in {units}")
        if isinstance(new, xr.DataArray):
            return new.astype(float)
        if values.ndim == 0:
            return xr.DataArray(float(values))
        if values.ndim > 1 or not values.size:
            raise InputError(f"the {key} of '{name}' must be a number, a list or a DataArray")
        axis = f"{key}_{name}"
        return xr.DataArray(values, {axis: (axis, values, {"units": units})}, [axis])

    arrays = []
    for key, by_material in given.items():
        if not isinstance(by_material, Mapping) or not by_material:
            raise InputError(
                f"{key} must map materials to values, as in {{{materials[0]!r}: 0.01}}"
            )
        arrays += [array_of(key, name, new) for name, new in by_material.items()]
    aligned = xr.align(*arrays, join="exact")
    wanted = xr.Dataset(dict(enumerate(aligned))).to_dataarray()
    if taken := {*wanted.dims, *wanted.coords} & {*reading.coords, "t"}:
        raise InputError(f"the readings have their own '{taken.pop()}'; rename that axis of mua")
    return wanted


def _time_edges(tree: xr.DataTree, times: bool | ArrayLike) -> Floats | None:
    if times is False:
        return None
    if times is True:
        times = Axis.of(tree["tallies/detector_times"].to_dataset(), "t").edges
    edges = np.asarray(times, dtype=float)
    if edges.ndim != 1 or edges.size < 2 or not np.all(np.diff(edges) > 0):
        raise InputError("times must be True, or two or more rising edges in ns")
    return edges


def _sums(
    stored: xr.Dataset,
    scenario: Any,
    exponents: Floats,
    columns: list[tuple[str, int]],
    edges: Floats | None,
) -> tuple[Floats, Floats]:
    """Sums of the histories' weights and of their squares, by point, source, detector and time.

    The first pair is of the weights as recorded, at all times. The second has each trial's, whose
    logarithms grow by these columns of the records times the trial's `exponents`.
    """
    shape = (exponents.shape[1], len(sources_in(scenario)), len(scenario["detectors"]))
    bins = 1 if edges is None else len(edges) - 1
    own = np.zeros((2, np.prod(shape)))
    sums = np.zeros((2, len(exponents), np.prod(shape) * bins))
    for rows in _blocks(stored):
        history = rows["history"].values
        weight = rows["weight"].values.astype(float)
        point, source, detector = (
            rows[name].values.astype(int) if name in rows else np.zeros(len(weight), int)
            for name in ("point", "source", "detector")
        )
        if point.max() >= shape[0]:
            raise InputError(NOT_WHOLE)
        place = np.ravel_multi_index((point, source, detector), shape)
        _adder(history, place)(own, weight)
        if edges is not None:
            # In single precision and with the last edge inside, as the transport bins them.
            time, ends = rows["time"].values, edges.astype(np.float32)
            weight *= (time >= ends[0]) & (time <= ends[-1])
            place = place * bins + np.searchsorted(ends[1:-1], time, side="right")
        cells = np.column_stack([rows[name].values[:, material] for name, material in columns])
        add = _adder(history, place)
        for trial, exponent in enumerate(exponents):
            add(sums[:, trial], weight * np.exp((cells * exponent[point]).sum(axis=1)))
    return own.reshape(2, *shape, 1), sums.reshape(2, len(exponents), *shape, bins)


def _blocks(stored: xr.Dataset) -> Iterator[xr.Dataset]:
    """The records, in blocks that fit in memory and never divide a history."""
    history, first, count = stored["history"], 0, stored.sizes["record"]
    while first < count:
        end = min(first + RECORDS_AT_ONCE, count)
        last = history[end - 1].values
        while end < count:  # A steered history can have thousands of records.
            others = np.flatnonzero(history[end : end + RECORDS_AT_ONCE].values != last)
            if others.size:
                end += int(others[0])
                break
            end = min(end + RECORDS_AT_ONCE, count)
        yield stored.isel(record=slice(first, end))
        first = end


def _adder(
    history: NDArray[np.uint64], place: NDArray[np.intp]
) -> Callable[[Floats, Floats], None]:
    """A function that adds these records' weights, and their squares, to the sums of their places.

    The branches of a split history are not independent, so they are added up before squaring.
    """
    run = np.cumsum(np.diff(history, prepend=history[:1]) != 0)
    _, firsts, group = np.unique(
        run * (place.max() + 1) + place, return_index=True, return_inverse=True
    )

    def add(sums: Floats, weight: Floats) -> None:
        total = np.bincount(group, weight)
        sums[0] += np.bincount(place[firsts], total, len(sums[0]))
        sums[1] += np.bincount(place[firsts], total**2, len(sums[1]))

    return add


def _effective(sums: Floats) -> Floats:
    """How many histories of equal weight would be as precise."""
    return np.asarray(sums[0] ** 2 / np.where(sums[1] > 0, sums[1], 1))


def _check_whole(reading: xr.DataArray, own: Floats, power: Floats, histories: Floats) -> None:
    """Records number their cases, so those of a tree that was cut down would be misread."""
    if reading.size == own[0].size:
        expected = np.nan_to_num(reading.values.reshape(own[0].shape) * histories / power)
        # Each score is rounded to about 1e-9 of a history.
        if np.all(np.abs(own[0] - expected) <= 1e-4 * expected + 1e-8 * np.sqrt(histories)):
            return
    raise InputError(NOT_WHOLE)


def _warn_if_few_count(own: Floats, sums: Floats) -> None:
    effective = _effective(sums)
    if np.any((effective > 0) & (effective < np.minimum(_effective(own) / 10, 100))):
        warnings.warn(
            "a few records carry some of these readings, whose errors are then unreliable; "
            "see effective_records, and run with coefficients nearer to the new ones",
            RunWarning,
            stacklevel=3,
        )
