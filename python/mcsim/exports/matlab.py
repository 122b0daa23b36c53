"""Writes readings and sensitivities as MATLAB variables for Homer, AtlasViewer and NIRFAST.

The layouts are those that these programs read: Homer3's NirsClass, AtlasViewer's image
reconstruction, and NIRFAST's `load_data` and `build_jacobian`.
"""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray
from scipy import io, sparse

from mcsim.errors import InputError, RunWarning
from mcsim.exports.series import AMPLITUDE, CONTINUOUS, PHASE, Series

# A variable of a MATLAB file of version 5 must be under 2 GB.
MOST_DENSE, MOST_SPARSE = 1 << 28, 10**8


def write_matlab(variables: dict[str, Any], path: Path) -> None:
    with path.open("wb") as file:
        io.savemat(file, variables, do_compression=True, oned_as="column")


def homer_variables(series: Series) -> dict[str, Any]:
    """Homer wants all the channels of one wavelength before those of the next."""
    probe, (quantity,), times = series.probe, series.quantities, series.times
    ends = probe.numbers(series.channels) + 1.0
    wavelengths = range(1, len(series.wavelengths) + 1)
    measurements = np.array([[*pair, 1, number] for number in wavelengths for pair in ends])
    values, errors = (each.T.reshape(len(times), -1) for each in (quantity.values, quantity.errors))
    sources, detectors = probe.positions
    landmarks = {
        "pos": np.reshape(list(probe.landmarks.values()), (-1, 3)),
        "labels": _cells(probe.landmarks),
    }
    layout = {
        "Lambda": series.wavelengths[None],
        "SrcPos": sources,
        "DetPos": detectors,
        "SrcPos3D": sources,
        "DetPos3D": detectors,
        "nSrcs": float(len(sources)),
        "nDets": float(len(detectors)),
        "MeasList": measurements,
        "MeasListAct": np.isfinite(values).all(axis=0).astype(float),
        "SpatialUnit": "mm",
        "Landmarks3D": landmarks,
    }
    no_events = np.zeros((len(times), 1))
    aux = np.column_stack(list(series.swept.values())) if series.swept else no_events
    return {"SD": layout, "d": values, "d_errors": errors, "t": times, "s": no_events, "aux": aux}


def nirfast_variables(series: Series) -> dict[str, Any]:
    """Of the first sample. `paa` has an amplitude and a lag in degrees for each wavelength."""
    frequencies = series.parameters.get("frequencies", np.zeros(1)) / 1e6
    if len(frequencies) > 1:
        raise InputError("NIRFAST's data have one frequency; choose it with --at frequency=...")
    by_kind = {each.kind: (each.values[..., 0], each.errors[..., 0]) for each in series.quantities}
    amplitudes = np.array(by_kind.get(AMPLITUDE) or by_kind[CONTINUOUS])
    lags = np.degrees(by_kind.get(PHASE, 0 * amplitudes))
    paa, errors = np.stack([amplitudes, lags], axis=-1).reshape(2, len(series.channels), -1)
    link = np.column_stack([series.probe.numbers(series.channels) + 1, amplitudes[0] > 0]) * 1.0
    data = {"paa": paa, "paa_errors": errors, "link": link, "frequency": frequencies[0]}
    if len(series.wavelengths) > 1:
        data["wv"] = series.wavelengths[None]
    else:
        data |= {"amplitude": paa[:, 0], "phase": paa[:, 1]}
    source, meas = (
        {"coord": each, "num": np.arange(1.0, len(each) + 1), "fixed": 0.0}
        for each in series.probe.positions
    )
    source |= {"fwhm": np.zeros(len(series.probe.sources)), "distributed": 0.0}
    names = _cells(map(series.probe.name, series.channels))
    return {"data": data, "link": link, "source": source, "meas": meas, "channels": names}


def sensitivity_variables(matrix: xr.DataArray, lag: xr.DataArray | None) -> dict[str, Any]:
    """`lag` is the sensitivity of the phase, for modulated light."""
    variables: dict[str, Any] = {"method": matrix.attrs["method"]}
    if "x" in matrix.coords:
        variables["positions"] = np.column_stack([matrix[axis].values for axis in "xyz"])
    if matrix.size > MOST_DENSE:
        message = f"the file has J but no Adot, which would have {matrix.size:,} values"
        warnings.warn(message, RunWarning, stacklevel=4)
    elif matrix.dims[1] == "vertex" and 0 < matrix["is_brain"].values.mean() < 1:
        is_brain, values = matrix["is_brain"].values, matrix.values.astype(np.float32, copy=False)
        variables |= {"Adot": values[:, is_brain], "Adot_scalp": values[:, ~is_brain]}
    else:
        variables["Adot"] = matrix.load().values.astype(np.float32, copy=False)
    return {**variables, "J": _jacobians(matrix, lag)}


def _jacobians(matrix: xr.DataArray, lag: xr.DataArray | None) -> NDArray[Any]:
    """NIRFAST's is +d ln(amplitude), and below each such row that of the lag in radians.

    With modulated light, its `complete` also has columns for diffusion, which this one lacks.
    """
    field = "complete" if lag is None and matrix.attrs["of"] == "mua" else matrix.attrs["of"]
    structs = np.empty(matrix.shape[2:], [(field, object)])
    parts = [(matrix, -1.0)] if lag is None else [(matrix, -1.0), (lag, np.pi / 180)]
    count = 0
    for point in np.ndindex(structs.shape):
        rows = []
        for channel in range(len(matrix)):
            key = (channel, slice(None), *point)
            for array, scale in parts:
                row = array.variable[key].values.astype(float)
                rows.append(sparse.csr_matrix(row[None] * scale))
                if (count := count + rows[-1].nnz) > MOST_SPARSE:
                    raise InputError(
                        f"J has over {MOST_SPARSE:,} values, too many for a MATLAB file; put it "
                        "on a surface with --onto, or keep less with --tissues or --at"
                    )
        structs[point] = (sparse.vstack(rows).tocsc(),)
    return structs


def _cells(texts: Iterable[str]) -> NDArray[Any]:
    return np.array(list(texts), object)
