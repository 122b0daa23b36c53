"""MCX's diffuse reflectance: the weight that leaves the tissue, in the empty voxel that it enters.

A tally by voxel would put it in the voxel that it leaves, which may touch several empty ones. So
there is a tally for each axis, with a thin bin about each plane of faces across that axis.
"""

from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from mcsim.pmcx.engine import Grid
from mcsim.pmcx.estimates import Estimate, in_voxels, widths
from mcsim.pmcx.settings import Gates

AXES = "xyz"


class Surface:
    """The faces between a labelled voxel and an empty one, within the grid."""

    def __init__(self, labels: NDArray[Any], grid: Grid) -> None:
        self._grid = grid
        self._is_empty = labels == 0
        # For each axis, the index of the voxel on the low side of each face.
        faces = {axis: np.argwhere(np.diff(self._is_empty, axis=axis)) for axis in range(3)}
        self._faces = {axis: found for axis, found in faces.items() if len(found)}

    def tallies(self, gates: Gates) -> dict[str, Any]:
        return {
            f"extra_{AXES[axis]}": {
                "score": "escape",
                "bins": {**gates.bins("t"), **self._bins(axis)},
            }
            for axis in self._faces
        }

    def escaped(self, result: xr.DataTree, shape: tuple[int, ...]) -> Estimate:
        """For a unit of launched weight, indexed [x, y, z, gate]."""
        total = Estimate.zeros(shape)
        for axis, faces in self._faces.items():
            tally = result[f"tallies/extra_{AXES[axis]}"].to_dataset()
            bins = faces - faces.min(axis=0)
            bins[:, axis] = 2 * np.unique(faces[:, axis], return_inverse=True)[1]
            sizes = np.prod([widths(tally, AXES[each])[bins[:, each]] for each in range(3)], axis=0)
            weights = in_voxels(tally)[tuple(bins.T)] * np.outer(sizes, widths(tally, "t"))
            empty = faces.copy()
            empty[:, axis] += ~self._is_empty[tuple(faces.T)]
            np.add.at(total.value, tuple(empty.T), weights.value)
            np.hypot.at(total.errors, tuple(empty.T), weights.errors)
        return total

    def _bins(self, axis: int) -> dict[str, Any]:
        faces, unit = self._faces[axis], self._grid.unit
        low, high = faces.min(axis=0).tolist(), (faces.max(axis=0) + 1).tolist()
        bins: dict[str, Any] = {
            name: {"from": first * unit, "to": end * unit, "count": end - first}
            for name, first, end in zip(AXES, low, high, strict=True)
        }
        # An exit is scored within the voxel that it leaves, by up to 2^-19 of the grid's length.
        # The bin is little wider than that, since it also takes exits through other faces.
        half = 2**-18 * self._grid.shape[axis]
        planes = np.unique(faces[:, axis]) + 1
        bins[AXES[axis]] = {"edges": (np.add.outer(planes, [-half, half]).ravel() * unit).tolist()}
        return bins
