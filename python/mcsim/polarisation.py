"""What follows from Stokes vectors and Mueller matrices.

A result holds no covariances, so all errors here are combined as if the Stokes parameters of a bin
were independent. They come from the same histories, so the error of a ratio tends to be too large.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Literal, TypeVar

import numpy as np
import xarray as xr

from mcsim.axis import Floats
from mcsim.errors import InputError
from mcsim.readout import Readout
from mcsim.results import ResultOrPath, as_tree, scenario_words
from mcsim.words import listed

# M[i, j] is at stokes = i and stokes_in = j. Each axis has the entries I, Q, U and V.
STOKES_AXES = ("stokes", "stokes_in")
NAMES = ["I", "Q", "U", "V"]
PARTS = {"total": ["Q", "U", "V"], "linear": ["Q", "U"], "circular": ["V"]}
ROUNDING = 0.005  # People type 0.707 or 0.71 for the root of a half.

# As a scenario writes it: [I, Q, U, V], or {"angle": DEGREES}.
State = Sequence[float] | Floats | Mapping[str, float]
Array = TypeVar("Array", xr.DataArray, xr.Variable)


def intensity_of(array: Array) -> Array:
    """For each bin, the I that its Q, U or V is a part of, or M00 for any element of a matrix."""
    first = {axis: np.zeros(array.sizes[axis], int) for axis in STOKES_AXES if axis in array.dims}
    return array.copy(data=array.isel(first).values) if first else array


def mueller_matrix(result: ResultOrPath, tally: str) -> xr.Dataset:
    """The Mueller matrix of each bin over its own M00, as `value` and `value_errors`.

    `stokes` counts the rows and `stokes_in` the columns. A bin that no light reached is NaN.
    The errors ignore that the elements are correlated.
    """
    found = _read(result, tally, STOKES_AXES)
    first = found.sel(dict.fromkeys(STOKES_AXES, "I"), drop=True)
    value, errors = ratio_of(
        found["value"], found["value_errors"], first["value"], first["value_errors"]
    )
    errors = errors.where((found["stokes"] != "I") | (found["stokes_in"] != "I"), 0 * value)
    return _dataset(value, errors, found, "Mueller matrix over M00", "1")


def apply_mueller(
    result: ResultOrPath, tally: str, polarization: State, analyzer: State | None = None
) -> xr.Dataset:
    """What a run with `polarization: mueller` gives for one state of its source.

    Args:
        result: What `mcsim.open` or `mcsim.run` gave, or the path of a result.
        tally: One with the axis `stokes_in`.
        polarization: The source's, as `[I, Q, U, V]` or `{"angle": degrees}`.
        analyzer: The state that an ideal polariser passes: a vector in the tally's own basis, or an
            angle as in a scenario. The answer is then the light behind it, with no axis `stokes`.

    The errors ignore that the elements are correlated, so they may be off by a factor of about 2.
    """
    found = _read(result, tally, STOKES_AXES[analyzer is None :])
    given = _stokes_vector(polarization, "polarization")
    if isinstance(polarization, Mapping) and abs(given[2]) > 1e-12 and _starts_upward(result):
        given[2] *= -1
    factors = _along("stokes_in", given)
    if analyzer is not None:
        passed = _stokes_vector(analyzer, "analyzer")
        if math.hypot(*passed[1:]) < 1 - ROUNDING:
            raise InputError("analyzer is what an ideal polariser passes, so it is fully polarised")
        if (
            isinstance(analyzer, Mapping)
            and abs(passed[2]) > 1e-12
            and _leaves_upward(result, tally)
        ):
            passed[2] *= -1
        factors = factors * _along("stokes", passed / 2)
    value = (found["value"] * factors).sum(factors.dims, skipna=False)
    variance = ((found["value_errors"] * factors) ** 2).sum(factors.dims, skipna=False)
    about = found["value"].attrs
    return _dataset(value, variance**0.5, found, about["long_name"], about["units"])


def degree_of_polarization(
    result: ResultOrPath,
    tally: str,
    kind: Literal["total", "linear", "circular"] = "total",
    *,
    polarization: State | None = None,
) -> xr.Dataset:
    """The share of each bin's light that is polarised, as `value` and `value_errors`.

    It is the root of Q² + U² + V² over I. `linear` leaves out V, and `circular` leaves out Q and U.
    A Mueller result needs the source's `polarization`. A bin that no light reached is NaN.
    Noise alone gives a degree of one or two errors. The errors ignore correlations.
    """
    if kind not in PARTS:
        raise InputError(f"kind is one of {listed(PARTS)}, and not {kind!r}")
    found = _read(result, tally, STOKES_AXES[: 1 if polarization is None else 2])
    if polarization is not None:
        found = apply_mueller(result, tally, polarization)
    elif "stokes_in" in found.dims:
        raise InputError(f"{tally!r} is a Mueller matrix, so give the source's polarization")
    parts = found.sel(stokes=PARTS[kind])
    length = (parts["value"] ** 2).sum("stokes", skipna=False) ** 0.5
    # Each part counts by its share of the length, and all count alike if there is no length.
    shares = (parts["value"] ** 2 / length.where(length > 0) ** 2).fillna(1 / len(PARTS[kind]))
    spread = (shares * parts["value_errors"] ** 2).sum("stokes", skipna=False) ** 0.5
    first = found.sel(stokes="I", drop=True)
    value, errors = ratio_of(length, spread, first["value"], first["value_errors"])
    name = "degree of polarisation" if kind == "total" else f"degree of {kind} polarisation"
    return _dataset(value, errors, found, name, "1")


def ratio_of(value: Array, errors: Array, whole: Array, its_errors: Array) -> tuple[Array, Array]:
    """The ratio and its error, which are NaN where `whole` is 0."""
    divisor = whole.copy(data=np.where(whole > 0, whole, np.nan))
    ratio = value / divisor
    return ratio, (errors**2 + (ratio * its_errors) ** 2) ** 0.5 / divisor


def _read(result: ResultOrPath, tally: str, needed: Sequence[str]) -> xr.Dataset:
    tree = as_tree(result)
    readout = Readout.of(tally, tree)
    group: xr.Dataset = tree[readout.group].to_dataset()
    cures = {"stokes": "the bins {stokes: all}", "stokes_in": "a source with polarization: mueller"}
    for axis in needed:
        if axis not in group.dims:
            raise InputError(f"{tally!r} has no axis {axis}, which needs {cures[axis]}")
        if group[axis].values.tolist() != NAMES:
            raise InputError(f"{tally!r} has lost a part of its axis {axis} to a selection")
    if readout.array != "value" or "lag" in group:
        raise InputError(f"{tally!r} is not the Stokes vector of steady or pulsed light")
    return group


def _stokes_vector(state: State, name: str) -> Floats:
    """The state as a vector with an I of 1, as a scenario takes it."""
    refusal = InputError(f"{name} takes [I, Q, U, V] with I above 0, or {{'angle': degrees}}")
    try:
        if isinstance(state, Mapping):
            twice = 2 * math.radians(state["angle"])
            state = [1, math.cos(twice), math.sin(twice), 0]
        vector = np.array(state, float)
    except (KeyError, TypeError, ValueError):
        raise refusal from None
    if vector.shape != (4,) or not np.isfinite(vector).all() or vector[0] <= 0:
        raise refusal
    degree = math.hypot(*vector[1:]) / vector[0]
    if degree > 1 + ROUNDING:
        raise InputError(f"{name} is more than fully polarised: its degree is {degree:.3g}")
    return np.append(1, vector[1:] / vector[0] / max(degree, 1))


def _rise(keys: Mapping[str, Sequence[str]]) -> float:
    """The z of a source's or a camera's direction."""
    return float(keys["direction"][2]) if "direction" in keys else 1


def _starts_upward(result: ResultOrPath) -> bool:
    """Whether the source's light travels toward -z, which reverses the U of a given angle."""
    scenario = scenario_words(as_tree(result))
    sources = scenario["sources"].values() if "sources" in scenario else [scenario["source"]]
    ways = {_rise(each.get("mix", [each])[0]) < 0 for each in sources}
    if len(ways) > 1:
        raise InputError("the sources face both ways along z, so give a vector and not an angle")
    return ways.pop()


def _leaves_upward(result: ResultOrPath, tally: str) -> bool:
    """The same for the light that a tally scores. A camera's travels against the way it looks."""
    tree = as_tree(result)
    given = scenario_words(tree)["tallies"][Readout.of(tally, tree).group.rpartition("/")[2]]
    if given["score"] in ("escape", "reading"):
        raise InputError(
            f"{tally!r} may hold light of both ways, so give a vector and not an angle"
        )
    if given.get("basis") == "meridian" and "camera" in given:
        return _rise(given["camera"]) > 0
    return bool(given["score"] != "transmittance")


def _along(axis: str, vector: Floats) -> xr.DataArray:
    return xr.DataArray(vector, {axis: NAMES}, axis)


def _dataset(
    value: xr.DataArray, errors: xr.DataArray, like: xr.Dataset, name: str, units: str
) -> xr.Dataset:
    """With the coordinates of `like` that still apply, such as the edges of its bins."""
    gone = [axis for axis in STOKES_AXES if axis in like.dims and axis not in value.dims]
    arrays = {
        "value": (value.dims, value.values, {"units": units, "long_name": name}),
        "value_errors": (value.dims, errors.transpose(*value.dims).values, {"units": units}),
    }
    return xr.Dataset(arrays, like.drop_dims(gone).coords)
