"""Writes MCX's output files: the map as JNIfTI, NIfTI or raw floats, and the detected photons."""

import json
import os
import struct
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
from numpy.typing import NDArray

from mcsim.errors import InputError
from mcsim.pmcx import jdata
from mcsim.pmcx.photons import WIDTHS, detphoton
from mcsim.pmcx.settings import COLUMNS, Settings, fail
from mcsim.pmcx.simulating import Output
from mcsim.staging import staged

FORMATS = ("jnii", "nii", "mc2")
# The header of an .mch file: its mark and version, the counts of media, detectors, columns and of
# photons launched, detected and saved, the unit, the size of a seed, the normaliser, the counts of
# repeats and patterns, the mask of columns, the count of sources, and a spare word.
HISTORY_HEADER = struct.Struct("<4s7IfIfi3Ii")


def refuse_unwritable(settings: Settings, stem: Path, output_format: str) -> None:
    if output_format not in FORMATS:
        fail("outputformat", f"'{output_format}' is not supported; use {', '.join(FORMATS)}")
    if settings.has_adjoint_sources:
        fail("srcid", "-2 is supported only by mcsim.pmcx.run")
    if not os.access(stem.parent, os.W_OK):
        raise InputError(f"{stem.parent}: the output cannot be written in this folder")


def write_output(output: Output, settings: Settings, stem: Path, output_format: str) -> list[Path]:
    """The errors are in a file of their own, which is laid out as the map's is."""
    contents = {}
    if "flux" in output.arrays:
        for suffix in ("", "_errors"):
            values = output.arrays[f"flux{suffix}"]
            if "dref" in output.arrays:  # MCX keeps it in the same map, with a minus sign.
                values = values + output.arrays[f"dref{suffix}"] * (1 if suffix else -1)
            contents[f"{suffix}.{output_format}"] = _map(values, output, settings, output_format)
    if settings.saves_photons:
        media = len(output.media) - 1
        rows = sum(WIDTHS.get(each, media) for each in output.columns)
        detp = output.arrays.get("detp", np.empty((rows, 0), np.float32))
        info = _history_info(detp, output, settings)
        if output_format == "jnii":
            contents["_detp.jdat"] = _photons_as_json(detp, output, info)
        else:
            contents[".mch"] = HISTORY_HEADER.pack(b"MCXH", *info.values(), 0) + detp.tobytes("F")
    paths = [Path(f"{stem}{ending}") for ending in contents]
    with staged(*paths) as drafts:
        for draft, content in zip(drafts, contents.values(), strict=True):
            draft.write_bytes(content)
    return paths


def _map(values: NDArray[Any], output: Output, settings: Settings, output_format: str) -> bytes:
    unit, gates = output.grid.unit, settings.gates
    if output_format == "mc2":
        return values.tobytes("F")
    if output_format == "nii":
        volume = values.reshape((*values.shape[:3], -1), order="F")
        image: Any = nibabel.Nifti1Image(volume, np.diag([unit, unit, unit, 1]))  # type: ignore[no-untyped-call]
        image.header.set_zooms((unit, unit, unit, gates.step * 1e6))
        image.header.set_xyzt_units("mm", "usec")
        return bytes(image.to_bytes())
    # MCX gives the patterns the fifth axis, and yet stores them as pmcx does.
    shape = (*output.grid.shape, gates.count, settings.patterns, *values.shape[5:])
    header = {
        "Dim": shape,
        "DataType": "single",
        "BitDepth": 32,
        "VoxelSize": (unit, unit, unit, gates.step, 1, 1)[: len(shape)],
        "Unit": {"L": "mm", "T": "s"},
        "Description": f"mcsim: {settings.output}, in MCX's units",
        "NIIFormat": "jnifti",
    }
    data = jdata.encode(values.reshape(shape, order="F"))
    return json.dumps({"NIFTIHeader": header, "NIFTIData": data}).encode()


def _history_info(detp: NDArray[Any], output: Output, settings: Settings) -> dict[str, Any]:
    """In the order of `HISTORY_HEADER`, and with the names of the JSON file."""
    return {
        "Version": 1,
        "MediaNum": len(output.media) - 1,
        "DetNum": len(settings.detectors),
        "ColumnNum": len(detp),
        "TotalPhoton": min(settings.photons(), 2**32 - 1),
        "DetectedPhoton": detp.shape[1],
        "SavedPhoton": detp.shape[1],
        "LengthUnit": output.grid.unit,
        "SeedByte": 0,
        "Normalizer": output.arrays.get("stat", {}).get("normalizer", 1.0),
        "Repeat": 1,
        "SrcNum": 1,
        "SaveDetFlag": sum(1 << COLUMNS.index(letter) for letter in output.columns),
        "TotalSource": len(settings.rows("srcpos", 3, 4)),
    }


def _photons_as_json(detp: NDArray[Any], output: Output, info: dict[str, Any]) -> bytes:
    columns = {}
    for name, values in detphoton(detp, len(output.media) - 1, output.columns).items():
        table = values[:, np.newaxis] if values.ndim == 1 else values
        columns[name] = jdata.encode(table.astype(np.uint32) if name.endswith("id") else table)
    names = ("mua", "mus", "g", "n")
    media = [
        dict(zip(names, row, strict=True)) if isinstance(row, list) else row for row in output.media
    ]
    return json.dumps(
        {"MCXData": {"Info": {**info, "Media": media}, "PhotonData": columns}}
    ).encode()
