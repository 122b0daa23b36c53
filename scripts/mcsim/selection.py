"""Picks places along a result's axes, for `--at AXIS=VALUE`."""

from collections.abc import Iterable, Mapping

import numpy as np
import xarray as xr

from mcsim.errors import InputError

Places = Mapping[str, float | str]


def parse_places(options: Iterable[str]) -> dict[str, str]:
    """From the texts of `--at`."""
    places = {}
    for option in options:
        axis, equals, value = option.partition("=")
        if not equals:
            raise InputError(f"--at takes AXIS=VALUE, not {option!r}")
        if axis in places:
            raise InputError(f"--at gives the axis {axis!r} twice")
        places[axis] = value
    return places


def index_at(data: xr.Dataset, axis: str, value: float | str) -> int:
    """The index of a name, of the bin that holds a number, or of a sweep's value."""
    points = data[axis].values
    if points.dtype.kind == "U":
        matches = points == str(value)
    elif f"{axis}_bounds" in data.variables:
        return _bin_at(data[f"{axis}_bounds"], axis, _number(axis, value))
    else:
        # Within what six printed digits can say, and then the nearest.
        distances = np.abs(points - _number(axis, value))
        matches = (distances == distances.min()) & (distances <= 1e-5 * np.abs(points))
    if not matches.any():
        raise InputError(f"{axis} has no {value}; it has {listed(points.tolist())}")
    return int(matches.argmax())


def listed(choices: Iterable[object], most: int = 12) -> str:
    """The first few, for a message."""
    texts = [f"{each:g}" if isinstance(each, float) else str(each) for each in choices]
    return ", ".join(texts[:most]) + (" ..." if len(texts) > most else "") or "none"


def _number(axis: str, value: float | str) -> float:
    try:
        return float(value)
    except ValueError:
        raise InputError(f"{axis} takes a plain number, not {value!r}") from None


def _bin_at(bounds: xr.DataArray, axis: str, value: float) -> int:
    low, high = bounds.values.T
    # An edge that was worked out, such as 0.30000000000000004, counts as the one typed.
    slack = 1e-9 * (high - low)
    if not low[0] - slack[0] <= value <= high[-1] + slack[-1]:
        raise InputError(
            f"{axis} = {value:g} is outside the bins, which run from {low[0]:g} to {high[-1]:g} "
            f"{bounds.attrs['units']}"
        )
    return int(np.searchsorted(low - slack, value, side="right")) - 1
