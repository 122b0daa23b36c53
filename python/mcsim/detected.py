"""Detector records, as a table."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from mcsim.axis import Floats
from mcsim.errors import InputError
from mcsim.results import ResultOrPath, as_tree, scenario_words

NOT_WHOLE = "records need the whole result, unchanged; select from the answer instead"
BANDS = ("excitation", "emission")
# The arrays that have a value for each material, and how their columns' names begin.
BY_MATERIAL = {
    "paths": "path",
    "collisions": "collisions",
    "momentum_transfer": "momentum_transfer",
}


def records(result: ResultOrPath) -> pd.DataFrame:
    """A row for each detection, with a column `path_NAME` for each material.

    Light also has `collisions_NAME`, and `momentum_transfer_NAME`: their sum of 1 - cos.
    Polarised light has `stokes_q`, `stokes_u` and `stokes_v`. With fluorescence `band` is
    "excitation" or "emission", and `emission_wavelength` is the middle of any bin of wavelength.
    The rows of one split history share its number in `history`, and are not independent.
    A study adds `source`, `point` and the swept values. `attrs["units"]` has each column's unit.
    """
    tree = as_tree(result)
    stored = stored_records(tree)
    readings = tree["tallies/detectors"].to_dataset()
    arrays = {
        str(name): array for name, array in stored.data_vars.items() if name not in BY_MATERIAL
    }
    columns: dict[str, Any] = {name: array.values for name, array in arrays.items()}
    units = {name: array.attrs["units"] for name, array in arrays.items()}
    scenario = scenario_words(tree)
    for name in columns.keys() & {"source", "detector"}:
        columns[name] = pd.Categorical.from_codes(columns[name], pd.Index(scenario[f"{name}s"]))
    if "band" in columns:
        bands = columns["band"]
        columns["band"] = pd.Categorical.from_codes(np.minimum(bands, 1), pd.Index(BANDS))
        if isinstance(bins := scenario.get("emission_wavelengths"), dict):
            columns["emission_wavelength"] = _band_wavelengths(bins)[bands]
            units["emission_wavelength"] = "nm"
    for name, values in swept_values(readings).items():
        column = f"sweep.{name}" if name in columns else name
        columns[column] = values[columns["point"]]
        units[column] = readings[name].attrs["units"]
    for name in (each for each in BY_MATERIAL if each in stored):
        for material, cells in zip(stored["material"].values, stored[name].values.T, strict=True):
            columns[f"{BY_MATERIAL[name]}_{material}"] = cells
            units[f"{BY_MATERIAL[name]}_{material}"] = stored[name].attrs["units"]
    table: pd.DataFrame = pd.DataFrame(columns)
    table.attrs["units"] = units
    return table


def _band_wavelengths(bins: dict[str, Any]) -> Floats:
    """The middle of each band. Band 0 is the source's own light, which was not emitted."""
    if "edges" in bins:
        edges = np.array(bins["edges"], float)
    else:
        edges = np.linspace(float(bins["from"]), float(bins["to"]), int(bins["count"]) + 1)
    return np.concatenate([[np.nan], (edges[:-1] + edges[1:]) / 2])


def stored_records(tree: xr.DataTree) -> xr.Dataset:
    if "records" not in tree.children:
        raise InputError("the result has no records; run it with detectors and `records: true`")
    if tree.attrs.get("parts"):
        raise InputError("this checkpoint has records in parts; join them with `mcsim merge`")
    readings = tree["tallies/detectors"].to_dataset()
    if any(coordinate.ndim == 0 for coordinate in readings.coords.values()):
        raise InputError(NOT_WHOLE)
    return tree["records"].to_dataset()


def swept_values(readings: xr.Dataset) -> dict[str, Floats]:
    """Each coordinate of the sweep, by the number of the point."""
    sizes = {
        axis: size
        for axis, size in readings["value"].sizes.items()
        if axis not in ("source", "detector")
    }
    return {
        str(name): coordinate.variable.set_dims(sizes).values.ravel()
        for name, coordinate in readings.coords.items()
        if set(coordinate.dims) <= sizes.keys()
    }
