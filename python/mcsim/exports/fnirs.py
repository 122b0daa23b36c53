"""Chooses what goes into a file for an fNIRS program."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from mcsim.axis import Places
from mcsim.channels import sweep_axes
from mcsim.errors import InputError, RunWarning
from mcsim.exports import matlab
from mcsim.exports.series import AMPLITUDE, CONTINUOUS, Series, reading_tallies, series_of
from mcsim.exports.snirf import write_snirf
from mcsim.results import scenario_words
from mcsim.sensitivities.matrix import maps_of, sensitivity


def write_channels(
    tree: xr.DataTree,
    path: Path,
    format: str,
    tally: str | None,
    at: Places,
    wavelength: float | None,
    max_separation: float | None,
    mapping: dict[str, Any],
) -> None:
    """`mapping` has the arguments of `sensitivity` that were given."""
    _warn_of_fluorescence(tree)
    if format == "mat":
        variables = _variables(tree, tally, at, wavelength, max_separation, mapping)
        matlab.write_matlab(variables, path)
        return
    series = series_of(tree, tally, at, wavelength, max_separation)
    if np.isnan(series.wavelengths).any():
        raise InputError(
            f"a .{format} file needs a wavelength, and the result has none; give --wavelength in "
            "nm, or run with `wavelengths` or with a sweep's column `wavelength`"
        )
    if format == "snirf":
        write_snirf(series, path)
    elif _kind(series) == CONTINUOUS:
        matlab.write_matlab(matlab.homer_variables(series), path)
    else:
        raise InputError(f"a .nirs file holds only continuous readings; write {tally!r} as SNIRF")


def _warn_of_fluorescence(tree: xr.DataTree) -> None:
    scenario = scenario_words(tree)
    has_dye = any("fluorophore" in each for each in scenario["materials"].values())
    if has_dye and any(
        each.get("band") != "excitation" for each in scenario.get("detectors", {}).values()
    ):
        warnings.warn(
            "these readings hold light that dyes emitted, but the file labels them all with the "
            "source's wavelength; CSV can keep the bands apart",
            RunWarning,
            stacklevel=4,
        )


def _variables(
    tree: xr.DataTree,
    tally: str | None,
    at: Places,
    wavelength: float | None,
    max_separation: float | None,
    mapping: dict[str, Any],
) -> dict[str, Any]:
    """With a sensitivity, all readings are of its channels, so that the rows of all agree."""
    variables: dict[str, Any] = {}
    of_readings, pairs = (tally, at), None
    of_sweep = {
        axis: place for axis, place in at.items() if axis not in ("t", "frequency", "arrival")
    }
    if tally not in reading_tallies(tree) and (tally or mapping or maps_of(tree, "jacobian")):
        options = {"at": at, "wavelength": wavelength, "max_separation": max_separation, **mapping}
        matrix, lag = sensitivity(tree, tally=tally, **options), None
        of_readings = None, of_sweep
        pairs = list(zip(matrix["source"].values, matrix["detector"].values, strict=True))
        if "frequency" in matrix.coords:
            lag = sensitivity(tree, tally=f"{matrix.attrs['tally']}/lag", **options)
            of_readings = _modulated(tree, matrix["frequency"].values, of_sweep)
        variables = matlab.sensitivity_variables(matrix, lag)
    elif mapping:
        raise InputError(f"{tally!r} holds readings, which cannot go onto a surface")
    series = series_of(tree, *of_readings, wavelength, max_separation, pairs)
    if _kind(series) not in (CONTINUOUS, AMPLITUDE):
        raise InputError(f"Homer and NIRFAST have no layout for {tally!r}; write it as SNIRF")
    steady = series
    if _kind(series) == AMPLITUDE:
        steady = series_of(tree, None, of_sweep, wavelength, max_separation, pairs)
    return {**matlab.homer_variables(steady), **matlab.nirfast_variables(series), **variables}


def _modulated(tree: xr.DataTree, frequency: Any, at: Places) -> tuple[str | None, Places]:
    """The readings at a Jacobian's frequency, or else the continuous ones."""
    others = {*sweep_axes(tree), "source", "detector"}
    for name, tally in reading_tallies(tree).items():
        is_modulated = set(tally["value"].dims) - others == {"frequency"}
        if is_modulated and frequency.size == 1 and frequency in tally["frequency"].values:
            return name, {**at, "frequency": frequency.item()}
    return None, at


def _kind(series: Series) -> int:
    return series.quantities[0].kind
