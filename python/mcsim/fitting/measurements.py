"""Lines a measurement up with the arrays of a result."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from mcsim.axis import Axis, Floats
from mcsim.errors import InputError
from mcsim.fitting import tables
from mcsim.polarisation import intensity_of
from mcsim.readout import Readout
from mcsim.words import listed

ERROR_WORDS = ("errors", "error", "err", "sigma", "sd", "std", "uncertainty")


@dataclass(frozen=True)
class Data:
    """The values of all readouts in a row, with NaN where nothing was measured."""

    blank: xr.DataTree
    readouts: Sequence[Readout]
    values: Floats
    errors: Floats | None
    sizes: Floats  # What a relative error is a share of.

    def beside(self, fitted: Floats, noise: Floats, assumed_error: float) -> dict[str, xr.Dataset]:
        errors = assumed_error * self.sizes if self.errors is None else self.errors
        arrays = {
            "measured": self.values,
            "measured_errors": errors,
            "fitted": fitted,
            "fitted_errors": noise,
        }
        curves, first = {}, 0
        for readout in self.readouts:
            like = readout.values(self.blank)
            own = {
                name: like.copy(data=array[first : first + like.size].reshape(like.shape))
                for name, array in arrays.items()
            }
            curves[readout.path] = xr.Dataset(own, self.blank[readout.group].to_dataset().coords)
            first += like.size
        return curves


def table_of(measured: Any) -> pd.DataFrame | None:
    """With plain headings, if the measurement is a table."""
    if isinstance(measured, str | os.PathLike):
        measured = tables.read(Path(measured).expanduser())
    return tables.with_plain_headings(measured) if isinstance(measured, pd.DataFrame) else None


def wavelengths_in(table: pd.DataFrame | None) -> dict[str, Any]:
    """The change that has a scenario run at the table's wavelengths, if it has any."""
    if table is None or "wavelength" not in table:
        return {}
    unit = table.attrs["units"]["wavelength"]
    if unit.lower() not in (*tables.UNSTATED, "nm"):
        raise InputError(f"the table's wavelengths must be in nm, not {unit}")
    return {"wavelengths": np.unique(tables.numbers(table, "wavelength").dropna()).tolist()}


def gather(blank: xr.DataTree, readouts: Sequence[Readout], measured: Any, errors: Any) -> Data:
    if errors is None or np.isscalar(errors):
        errors = [errors] * len(readouts)
    is_table = isinstance(measured, pd.DataFrame)
    if len(errors) != len(readouts) or (not is_table and len(measured) != len(readouts)):
        raise InputError(
            f"of names {len(readouts)} arrays, so measured and errors must list as many"
        )
    all_values, all_errors, all_sizes = [], [], []
    for number, (readout, given) in enumerate(zip(readouts, errors, strict=True)):
        like = readout.values(blank)
        if is_table:
            values, own = _from_table(measured, blank, readout, readouts)
        else:
            values, own = _shaped(measured[number], like, readout.path), None
        all_sizes.append(_sizes_of(values, like, readout))
        if isinstance(given, str):
            own = _share(given) * all_sizes[-1]
        elif given is not None:
            own = (
                np.full(like.size, given, float)
                if np.ndim(given) == 0
                else _shaped(given, like, "errors")
            )
        all_values.append(values)
        all_errors.append(own)
    values, sizes = np.concatenate(all_values), np.concatenate(all_sizes)
    if not np.nan_to_num(values).any() or np.isinf(values).any():
        raise InputError("the measurement must have finite values, and some that are not 0")
    known = [each for each in all_errors if each is not None]
    if not known:
        return Data(blank, readouts, values, None, sizes)
    if len(known) < len(readouts) or not (np.concatenate(known)[np.isfinite(values)] >= 0).all():
        raise InputError("each measured value needs an error from 0 up, if any has one")
    return Data(blank, readouts, values, np.concatenate(known), sizes)


def _sizes_of(values: Floats, like: xr.DataArray, readout: Readout) -> Floats:
    """A Q, U or V is a difference of intensities, so its error goes with theirs, if I is given."""
    if readout.array != "value":
        return np.abs(values)
    totals = intensity_of(xr.Variable(like.dims, values.reshape(like.shape))).values.ravel()
    return np.asarray(np.abs(np.where(np.isnan(totals), values, totals)))


def _share(text: str) -> float:
    try:
        if text.strip().endswith("%"):
            return float(text.strip()[:-1]) / 100
    except ValueError:
        pass
    raise InputError(f"errors takes numbers, or a share such as '1%', and not {text!r}")


def _shaped(given: Any, like: xr.DataArray, what: str) -> Floats:
    like = like.squeeze()
    if isinstance(given, xr.DataArray) and set(given.squeeze().dims) == set(like.dims):
        given = given.squeeze().transpose(*like.dims)
        for axis in given.indexes.keys() & like.indexes.keys():
            if given.sizes[axis] == like.sizes[axis] and set(given[axis].values) == set(
                like[axis].values
            ):
                given = given.sel({axis: like[axis].values})
            elif (
                like[axis].dtype.kind == "f"
                and given.sizes[axis] == like.sizes[axis]
                and not np.allclose(given[axis], like[axis])
            ):
                raise InputError(f"the measurement's {axis} has other values than the scenario's")
    array = np.asarray(given, float)
    if array.squeeze().shape != like.shape:
        raise InputError(
            f"{what} has the axes {dict(like.sizes)}, and this has the shape {array.shape}"
        )
    return array.ravel()


def _from_table(
    table: pd.DataFrame, blank: xr.DataTree, readout: Readout, readouts: Sequence[Readout]
) -> tuple[Floats, Floats | None]:
    like, group = readout.values(blank), blank[readout.group].to_dataset()
    axes = [Axis.of(group, str(name)) for name in like.dims]
    if list(table) == [str(number) for number in range(table.shape[1])]:  # It has no header.
        names = [axis.name.lower() for axis in axes if len(axis) > 1] + ["value", "error"]
        table = table.set_axis((names + list(table))[: table.shape[1]], axis=1)
    headings = list(map(str, table))
    places = {axis: _column(table, axis.name, axis.name.rpartition(".")[2]) for axis in axes}
    others = [
        each for each in headings if each not in places.values() and not each.endswith(ERROR_WORDS)
    ]
    column = _column(
        table, readout.path, readout.name, readout.array, like.attrs.get("long_name", "")
    )
    if column is None and len(others) == len(readouts) == 1:
        column = others[0]
    if column is None:
        raise InputError(
            f"the table needs a column named {readout.name}; it has {listed(headings)}"
        )
    own_errors = [f"{column}{joint}{word}" for word in ERROR_WORDS for joint in "_ "]
    error_column = _column(table, *own_errors, *(ERROR_WORDS if readout == readouts[0] else ()))
    table = table[tables.numbers(table, column).notna()]

    indices = []
    for axis, name in places.items():
        if name is None and len(axis) > 1:
            raise InputError(
                f"the table needs a column named {axis.name}; it has {listed(headings)}"
            )
        if name is None:
            indices.append([0] * len(table))
            continue
        entries = table[name] if axis.kind == "named" else tables.numbers(table, name, axis.units)
        indices.append([axis.index_of(entry) for entry in entries])
    rows = (
        np.ravel_multi_index(tuple(np.array(indices, int)), like.shape)
        if axes
        else np.zeros(len(table), int)
    )
    if len(set(rows.tolist())) < len(rows):
        raise InputError(f"two rows of the table are for the same value of {readout.path}")

    def spread(name: str) -> Floats:
        array = np.full(like.size, np.nan)
        array[rows] = tables.numbers(table, name, like.attrs["units"])
        return array

    return spread(column), None if error_column is None else spread(error_column)


def _column(table: pd.DataFrame, *names: str) -> str | None:
    return next((name.lower() for name in names if name.lower() in table), None)
