"""Writes readings as a SNIRF 1.1 file, by the specification at github.com/fNIRS/snirf."""

import itertools
from collections.abc import Mapping
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from mcsim.channels import readings_of
from mcsim.errors import InputError
from mcsim.exports.series import Series

# Each column takes an HDF5 group of its own, of about 3 kB.
MOST_COLUMNS = 500_000


def write_snirf(series: Series, path: Path) -> None:
    """The standard errors are the first `aux`, since MNE reads only files with one `data`."""
    columns = len(series.channels) * len(series.wavelengths) * len(series.quantities)
    if columns > MOST_COLUMNS:
        raise InputError(
            f"the file would have {columns:,} columns, and the limit is {MOST_COLUMNS:,}; "
            "keep fewer with --at or --max-separation"
        )
    values, errors = (
        np.stack([getattr(each, name) for each in series.quantities], axis=2).reshape(columns, -1).T
        for name in ("values", "errors")
    )
    aux = {"standard_errors": errors, **{key: v[:, None] for key, v in series.swept.items()}}
    with h5py.File(path, "w", locking=False) as file:
        _write(file, {"formatVersion": "1.1"})
        nirs = file.create_group("nirs")
        _write(nirs.create_group("metaDataTags"), _tags(series))
        _write(nirs.create_group("probe"), _probe(series))
        data = nirs.create_group("data1")
        _write(data, {"dataTimeSeries": values, "time": series.times})
        _write_measurement_lists(series, data)
        for number, (name, array) in enumerate(aux.items(), 1):
            entries = {"name": name, "dataTimeSeries": array, "time": series.times}
            _write(nirs.create_group(f"aux{number}"), entries)


def _tags(series: Series) -> dict[str, str]:
    now, tree = datetime.now(timezone.utc), series.probe.tree
    return {
        "SubjectID": "simulation",
        "MeasurementDate": f"{now:%Y-%m-%d}",
        "MeasurementTime": f"{now:%H:%M:%SZ}",
        "LengthUnit": "mm",
        "TimeUnit": "s",
        "FrequencyUnit": "Hz",
        "ManufacturerName": "mcsim",
        "Model": tree.attrs["mcsim_version"],
        # MNE refuses any `dataUnit` of an amplitude but volts.
        "ReadingUnit": readings_of(tree)["value"].attrs["units"],
    }


def _probe(series: Series) -> dict[str, Any]:
    probe = series.probe
    entries = {
        "wavelengths": series.wavelengths,
        "sourcePos3D": probe.positions[0],
        "detectorPos3D": probe.positions[1],
        "sourceLabels": list(probe.source_labels.values()),
        "detectorLabels": list(probe.detector_labels.values()),
        **series.parameters,
    }
    if landmarks := probe.landmarks:
        entries["landmarkLabels"] = list(landmarks)
        entries["landmarkPos3D"] = np.array([[*p, n] for n, p in enumerate(landmarks.values(), 1)])
    return entries


def _write_measurement_lists(series: Series, data: h5py.Group) -> None:
    """The wavelengths of a channel stay together, as MNE wants them."""
    ends = series.probe.numbers(series.channels)
    columns = itertools.product(ends, range(len(series.wavelengths)), series.quantities)
    scalar = h5py.h5s.create(h5py.h5s.SCALAR)
    for number, ((source, detector), wavelength, quantity) in enumerate(columns, 1):
        group = data.create_group(f"measurementList{number}")
        integers = {
            b"sourceIndex": source + 1,
            b"detectorIndex": detector + 1,
            b"wavelengthIndex": wavelength + 1,
            b"dataType": quantity.kind,
            b"dataTypeIndex": quantity.parameter + 1,
        }
        # Gated data have a great many of these, and h5py's plain way takes several times as long.
        for name, value in integers.items():
            stored = h5py.h5d.create(group.id, name, h5py.h5t.STD_I32LE, scalar)
            stored.write(scalar, scalar, np.array(value, np.int32))
        if quantity.unit:
            _write(group, {"dataUnit": quantity.unit})


def _write(group: h5py.Group, entries: Mapping[str, Any]) -> None:
    for name, value in entries.items():
        is_text = isinstance(value, str | list)
        group.create_dataset(name, data=value, dtype=h5py.string_dtype() if is_text else float)
