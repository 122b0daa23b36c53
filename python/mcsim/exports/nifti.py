"""Writes a tally as a NIfTI volume."""

import gzip
import json
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
import xarray as xr

from mcsim import slabs
from mcsim.axis import SPACE
from mcsim.errors import InputError
from mcsim.exports.grid import Grid, even_width, other_axes
from mcsim.exports.headers import SCANNER
from mcsim.exports.world import Affine, Layout, Volume, centres, to_mm
from mcsim.words import listed

MOST_FRAME_AXES = 4
LONGEST_NIFTI1_AXIS = 32_767


def write_nifti(
    tally: xr.Dataset,
    grid: Grid,
    path: Path,
    volume: Volume | None,
    *,
    errors: bool,
    compress: bool,
) -> None:
    """With a `volume`, the file has its world and its order of voxels."""
    layout = volume.layout if volume else Layout()
    to_world = (volume.to_world if volume else to_mm(grid.unit)) @ grid.to_world
    affine = to_world @ centres(grid.corner, grid.spacing) @ layout.to_rising(grid.shape)
    frames = _frame_axes(tally)
    space = [SPACE[axis] for axis in layout.axes]
    sizes: dict[Hashable, int] = {axis: tally.sizes.get(axis, 1) for axis in [*space, *frames]}

    header = nifti_header(tuple(sizes.values()), affine, volume.space if volume else SCANNER)
    _describe(header, tally, frames, errors)
    array = tally["value_errors" if errors else "value"].variable
    falling = [axis for axis, falls in zip(space, layout.falling, strict=True) if falls]
    array = array.isel(dict.fromkeys(falling, slice(None, None, -1)), missing_dims="ignore")
    array = array.isel({axis: 0 for axis in array.dims if axis not in sizes})
    stored = {axis: sizes[axis] for axis in reversed(sizes) if axis in array.dims}
    with gzip.open(path, "wb", compresslevel=1) if compress else path.open("wb") as file:
        header.write_to(file)
        for slab in slabs.in_order(stored, slabs.VALUES):
            file.write(array.isel(slab).load().transpose(*stored).values.astype("=f8").tobytes())


def _frame_axes(tally: xr.Dataset) -> list[str]:
    """The fourth dimension and on. NIfTI keeps the fourth for time, if there is any."""
    axes = other_axes(tally)[::-1]
    axes.sort(key=lambda axis: axis != "t")
    if len(axes) > MOST_FRAME_AXES:
        raise InputError(
            f"NIfTI holds {MOST_FRAME_AXES} axes beside x, y and z, not all of {listed(axes)}; "
            "choose with --at AXIS=VALUE"
        )
    return axes


def nifti_header(shape: tuple[int, ...], affine: Affine, space: int) -> Any:
    kind: Any = nibabel.Nifti1Header if max(shape) <= LONGEST_NIFTI1_AXIS else nibabel.Nifti2Header
    header = kind()
    header.set_data_dtype(np.float64)
    header.set_data_shape(shape)
    header.set_xyzt_units("mm")
    header.set_sform(affine, space)
    header.set_qform(affine, space)
    directions = affine[:3, :3] / np.linalg.norm(affine[:3, :3], axis=0)
    if not np.allclose(directions.T @ directions, np.eye(3), atol=1e-5):
        header["qform_code"] = 0  # A quaternion cannot hold a shear.
    return header


def _describe(header: Any, tally: xr.Dataset, frames: list[str], errors: bool) -> None:
    value = tally["value"].attrs
    quantity = ("standard error of " if errors else "") + value["long_name"]
    header["descrip"] = f"{quantity} ({value['units']})".encode()
    if "t" in frames and (width := even_width(tally, "t")):
        header.set_xyzt_units("mm", "usec")  # NIfTI has no ns.
        header["pixdim"][4] = width / 1000
        header["toffset"] = tally["t"].values[0] / 1000
    if frames:
        axes = [
            {"name": axis, "units": each.attrs["units"], "values": each.values.tolist()}
            for axis in frames
            for each in [tally[axis]]
        ]
        comment = json.dumps({"axes": axes}).encode()
        header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", comment))
