"""Finds where a scenario's grid lies in the world of the NIfTI volume that it was read from."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
import xarray as xr
from nibabel.filebasedimages import ImageFileError
from nibabel.spatialimages import HeaderDataError

from mcsim.axis import Floats
from mcsim.errors import InputError
from mcsim.results import scenario_words

MM_IN = {"nm": 1e-6, "um": 1e-3, "mm": 1.0, "cm": 10.0, "m": 1e3}
MM_IN_NIFTI_UNIT = {1: 1e3, 3: 1e-3}  # By code: metres and microns. The rest are mm.
SCANNER = 1
PLACING_KEYS = ("geometry.voxels.origin", "geometry.voxels.spacing")

Affine = Floats


@dataclass(frozen=True)
class Layout:
    """For each index of a file: which of x, y and z it runs along, and whether it falls."""

    axes: tuple[int, ...] = (0, 1, 2)
    falling: tuple[bool, ...] = (False, False, False)

    def to_rising(self, shape: tuple[int, ...]) -> Affine:
        """From a file's indices to those along x, y and z, in a grid with this shape."""
        affine = np.diag([0.0, 0.0, 0.0, 1.0])
        for index, (axis, falls) in enumerate(zip(self.axes, self.falling, strict=True)):
            affine[axis, [index, 3]] = (-1, shape[axis] - 1) if falls else (1, 0)
        return affine


@dataclass(frozen=True)
class Volume:
    path: Path
    layout: Layout
    to_world: Affine  # From the scenario's coordinates, to mm.
    space: int  # NIfTI's code for that world, such as a scanner's or MNI's.


def centres(corner: Floats, spacing: Floats) -> Affine:
    """From the indices of cells to their centres."""
    affine = np.diag([*spacing, 1.0])
    affine[:3, 3] = corner + spacing / 2
    return affine


def input_volume(result: xr.DataTree, like: str | os.PathLike[str] | None) -> Volume | None:
    """`like`, or else the geometry's own NIfTI file if it is still the one that was run.

    A result holds only the grid, with its axes reordered, and not the file's affine.
    """
    voxels = scenario_words(result)["geometry"].get("voxels")
    swept = map(str, result["summary"].coords)
    if any(key.startswith(PLACING_KEYS) for key in swept):
        if like is not None:
            raise InputError(
                "--like needs a grid that stays in place, and the sweep moves this one"
            )
        return None
    if like is not None:
        if voxels is None:
            raise InputError("--like needs a geometry of voxels")
        return _volume(Path(like).expanduser(), voxels)
    if voxels is None or (path := _nifti_file(voxels)) is None:
        return None
    try:
        return _volume(path, voxels)
    except (InputError, OSError) as error:
        warnings.warn(
            f"the input volume cannot be used ({error}), so the export has the scenario's "
            "coordinates and x, y and z rising; --like VOLUME.nii gives it the input's",
            stacklevel=3,
        )
        return None


def _nifti_file(voxels: dict[str, Any]) -> Path | None:
    files = [voxels.get("file"), *voxels.get("maps", {}).values()]
    paths = [file["path"] for file in files if isinstance(file, dict)]
    return next((Path(each) for each in paths if each.lower().endswith((".nii", ".nii.gz"))), None)


def _volume(path: Path, voxels: dict[str, Any]) -> Volume:
    header = _header(path)
    affine, layout, space = _placement(header)
    shape = tuple(map(int, voxels["shape"]))
    if (*header.get_data_shape(), 1, 1)[:3] != tuple(shape[axis] for axis in layout.axes):
        raise InputError(f"{path} does not have the shape of the scenario's grid")
    grid = centres(np.array(voxels["origin"], float), np.array(voxels["spacing"], float))
    return Volume(path, layout, affine @ np.linalg.inv(grid @ layout.to_rising(shape)), space)


def _header(path: Path) -> Any:
    try:
        image = nibabel.load(path)
    except (ImageFileError, HeaderDataError, EOFError) as error:
        raise InputError(f"{path} is not a NIfTI file: {error}") from None
    if not isinstance(image, nibabel.Nifti1Pair):
        raise InputError(f"{path} is not a NIfTI file")
    return image.header


def _placement(header: Any) -> tuple[Affine, Layout, int]:
    """The rules and tolerances are those of core/io/volume/nifti.cpp."""
    if space := int(header["sform_code"]):
        affine, tolerance = header.get_sform(), 1e-5
    elif space := int(header["qform_code"]):
        affine, tolerance = header.get_qform(), 1e-3
    else:
        affine, tolerance, space = np.diag([*header["pixdim"][1:4], 1.0]), 1e-3, SCANNER
    affine[:3] *= MM_IN_NIFTI_UNIT.get(int(header["xyzt_units"]) & 7, 1.0)
    steps = affine[:3, :3].T
    axes = np.abs(steps).argmax(axis=1)
    sideways = np.linalg.norm(steps * (1 - np.eye(3)[axes]), axis=1)
    if len(set(axes)) < 3 or (sideways >= tolerance * np.linalg.norm(steps, axis=1)).any():
        return affine, Layout(), space  # Rotated or sheared: the array's own axes were x, y and z.
    return affine, Layout(tuple(axes.tolist()), tuple((steps[range(3), axes] < 0).tolist())), space
