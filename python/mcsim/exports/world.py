"""Finds where a scenario's grid lies in the world of the volume that it was read from."""

import os
import warnings
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from mcsim.axis import Floats
from mcsim.conventions import MM_IN
from mcsim.errors import InputError
from mcsim.exports.headers import EXTENSIONS, Header, read_header
from mcsim.oblique import ObliqueGrid

# A sweep of these moves the grid, which then has no one place in the world.
GRID_KEYS = ("geometry.voxels.origin", "geometry.voxels.spacing")

Affine = Floats


@dataclass(frozen=True)
class Layout:
    """For each index of a file: which of x, y and z it runs along, and whether it falls."""

    axes: tuple[int, ...] = (0, 1, 2)
    falling: tuple[bool, ...] = (False, False, False)

    @classmethod
    def nearest(cls, steps: Floats) -> "Layout":
        """For the columns of an affine. The rules are those of core/io/arrays/placement.cpp."""
        if not abs(np.linalg.det(steps)) > 1e-3 * np.linalg.norm(steps, axis=0).prod():
            return cls()
        directions, triangle = np.linalg.qr(steps)
        directions = directions * np.sign(triangle.diagonal())
        best, best_fit = cls(), 0.0
        for axes in permutations(range(3)):
            cosines = directions[axes, range(3)]
            if (fit := np.abs(cosines).sum()) > best_fit + 1e-4:
                best, best_fit = cls(axes, tuple((cosines < 0).tolist())), fit
        return best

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


def to_mm(unit: str) -> Affine:
    return np.diag([*[MM_IN[unit]] * 3, 1.0])


def centres(corner: Floats, spacing: Floats) -> Affine:
    """From the indices of cells to their centres."""
    affine = np.diag([*spacing, 1.0])
    affine[:3, 3] = corner + spacing / 2
    return affine


def input_volume(
    result: xr.DataTree, scenario: Any, like: str | os.PathLike[str] | None
) -> Volume | None:
    """`like`, or else the geometry's own file if it is still the one that was run.

    A result knows where its grid lies, but not the file's order of voxels.
    """
    voxels = scenario["geometry"].get("voxels")
    swept = map(str, result["summary"].coords)
    if any(key.startswith(GRID_KEYS) for key in swept):
        if like is not None:
            raise InputError(
                "--like needs a grid that stays in place, and the sweep moves this one"
            )
        return None
    is_early = result.attrs.get("physics_version", 1) == 1
    if like is not None:
        if voxels is None:
            raise InputError("--like needs a geometry of voxels")
        return _volume(Path(like).expanduser(), scenario, is_early)
    if voxels is None or (file := _placed_file(voxels)) is None:
        return None
    try:
        return _volume(Path(file["path"]), scenario, is_early)
    except (InputError, OSError) as error:
        if "axes" not in voxels:  # An oblique grid has kept its place in the world.
            warnings.warn(
                f"the input volume cannot be used ({error}), so the export has the scenario's "
                "coordinates and x, y and z rising; --like VOLUME.nii gives it the input's",
                stacklevel=3,
            )
        return None


def layout_of(path: Path) -> Layout:
    """How the indices of a file run, as a scenario would read it."""
    return _layout(read_header(path), is_early=False)


def _placed_file(voxels: dict[str, Any]) -> dict[str, str] | None:
    """The first of the grid's files whose format has an affine."""
    files = [voxels.get("file"), voxels.get("ct"), *voxels.get("maps", {}).values()]
    named = [file for file in files if isinstance(file, dict) and "dataset" not in file]
    return next((file for file in named if file["path"].lower().endswith(EXTENSIONS)), None)


def _layout(header: Header, is_early: bool) -> Layout:
    """Physics version 1 took the own axes of a rotated or sheared array for x, y and z."""
    steps = header.affine[:3, :3] if header.assumed_steps is None else header.assumed_steps
    layout = Layout.nearest(steps)
    sideways = np.linalg.norm(steps * (1 - np.eye(3)[:, layout.axes]), axis=0)
    tolerance = 1e-5 if header.has_sform else 1e-3
    is_aligned = (sideways < tolerance * np.linalg.norm(steps, axis=0)).all()
    return Layout() if is_early and not is_aligned else layout


def _volume(path: Path, scenario: Any, is_early: bool) -> Volume:
    header, voxels = read_header(path), scenario["geometry"]["voxels"]
    layout = _layout(header, is_early)
    shape = tuple(map(int, voxels["shape"]))
    if header.shape != tuple(shape[axis] for axis in layout.axes):
        if (_placed_file(voxels) or {}).get("resample") != "true":
            raise InputError(f"{path} does not have the shape of the scenario's grid")
        # The grid has other voxels than the sheared file, in the same world.
        return Volume(path, layout, to_mm(scenario["units"]["length"]), header.space)
    grid = centres(np.array(voxels["origin"], float), np.array(voxels["spacing"], float))
    if oblique := ObliqueGrid.of(scenario):
        grid = oblique.to_world @ grid
    to_world = header.affine @ np.linalg.inv(grid @ layout.to_rising(shape))
    return Volume(path, layout, to_world, header.space)
