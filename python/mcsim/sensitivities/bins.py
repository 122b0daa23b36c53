"""The bins in space of a tally: where they lie, what fills them, and which of them have a value."""

import math
from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray
from scipy.spatial import KDTree

from mcsim import slabs
from mcsim.axis import Floats, Indices
from mcsim.channels import Probe
from mcsim.errors import InputError
from mcsim.meshes import materials_of_elements, mesh_of, signed_volumes
from mcsim.oblique import ObliqueGrid, is_on_grid
from mcsim.result_file import chunked_dataset
from mcsim.results import groups_in

GRID, ELEMENTS = ("z", "y", "x"), ("element",)
# A compressed chunk of zeros is smaller than this.
BLANK_BYTES = 4096
# The bin that is nearest to a point is sought among this many, whose centres are nearest.
CANDIDATES = 8

Sparse = tuple[Indices, NDArray[np.floating[Any]]]  # Some bins, and their values.


def space_of(tally: xr.Dataset | xr.DataTree) -> tuple[str, ...]:
    """The last axes of a map of the volume, or none if the tally is not one."""
    dims = tuple(tally["value"].dims)
    return next((space for space in (GRID, ELEMENTS) if dims[-len(space) :] == space), ())


class Bins:
    """They are numbered in C order. Lengths are in mm, in the scenario's world."""

    def __init__(self, name: str, tally: xr.Dataset, probe: Probe) -> None:
        self.name, self.tally, self.probe = name, tally, probe
        self.space = space_of(tally)
        self.shape = tuple(tally.sizes[axis] for axis in self.space)
        self.count = math.prod(self.shape)
        self._oblique = ObliqueGrid.of(probe.scenario) if is_on_grid(tally) else None

    def centres(self, bins: Indices) -> Floats:
        if self.space == ELEMENTS:
            return np.asarray(self._corners[bins].mean(axis=1))
        places = zip(GRID, np.unravel_index(bins, self.shape), strict=True)
        own = np.column_stack([self.tally[axis].values[place] for axis, place in places][::-1])
        if self._oblique:
            own = self._oblique.in_world(own)
        return np.asarray(own * self.probe.mm)

    @cached_property
    def volumes(self) -> Floats:
        if self.space == ELEMENTS:
            return np.abs(signed_volumes(self._corners))
        widths = (np.diff(self.tally[f"{axis}_bounds"].values)[:, 0] for axis in GRID)
        return np.asarray(math.prod(np.ix_(*widths)) * self.probe.mm**3, float).ravel()

    @cached_property
    def width(self) -> float:
        """The diagonal of a voxel, or the like for one of the larger elements."""
        if self.space == ELEMENTS:
            return float(np.quantile(np.linalg.norm(np.ptp(self._corners, axis=1), axis=1), 0.9))
        widths = [np.diff(self.tally[f"{axis}_bounds"].values).max() for axis in GRID]
        return float(np.linalg.norm(widths)) * self.probe.mm

    @cached_property
    def box(self) -> Floats:
        """The lowest and the highest x, y and z of their centres, or of the nodes."""
        if self.space == ELEMENTS:
            points = self._corners.reshape(-1, 3)
        else:
            ends = np.ix_(*([0, size - 1] for size in self.shape))
            points = self.centres(np.ravel_multi_index(ends, self.shape).ravel())
        return np.array([points.min(axis=0), points.max(axis=0)])

    def holds(self, points: Floats) -> NDArray[np.bool_]:
        low, high = self.box
        return np.asarray(((points > low - self.width) & (points < high + self.width)).all(axis=1))

    def nearest(self, points: Floats, among: NDArray[np.bool_]) -> tuple[Floats, Indices]:
        """For each of a few points, the distance to the nearest of some bins, and that bin."""
        bins, tree = self._tree(among)
        distances, places = tree.query(points)
        return distances, bins[places]

    def gaps(self, points: Floats, among: NDArray[np.bool_]) -> Floats:
        """How far each of a few points lies outside some bins, whose centres may be far off."""
        bins, tree = self._tree(among)
        places = tree.query(points, np.arange(min(len(bins), CANDIDATES)) + 1)[1]
        offsets = points[:, None] - tree.data[places]
        outside = self._outside_elements if self.space == ELEMENTS else self._outside_voxels
        return np.asarray(outside(offsets, bins[places]).min(axis=1))

    def _tree(self, among: NDArray[np.bool_]) -> tuple[Indices, KDTree]:
        bins = np.flatnonzero(among)
        return bins, KDTree(self.centres(bins), 64, compact_nodes=False, balanced_tree=False)

    def _outside_voxels(self, offsets: Floats, bins: Indices) -> Floats:
        """The distance from each bin of a point at that offset from its centre."""
        places = zip(GRID, np.unravel_index(bins, self.shape), strict=True)
        sides = [np.diff(self.tally[f"{a}_bounds"].values)[place, 0] for a, place in places]
        own = offsets @ self._oblique.rotation if self._oblique else offsets
        beyond = abs(own) - np.stack(sides[::-1], axis=-1) * self.probe.mm / 2
        return np.asarray(np.linalg.norm(np.maximum(beyond, 0), axis=-1))

    def _outside_elements(self, offsets: Floats, bins: Indices) -> Floats:
        """A lower bound of the same, from the planes of the faces and the enclosing sphere."""
        corners = self._corners[bins] - self._corners[bins].mean(axis=-2, keepdims=True)
        a, b, c = (np.roll(corners, step, axis=-2) for step in range(3))
        normals = np.cross(b - a, c - a)
        normals *= np.sign((normals * a).sum(axis=-1, keepdims=True))
        lengths = np.maximum(np.linalg.norm(normals, axis=-1), np.finfo(float).tiny)
        planes = (((offsets[..., None, :] - a) * normals).sum(axis=-1) / lengths).max(axis=-1)
        sphere = np.linalg.norm(offsets, axis=-1) - np.linalg.norm(corners, axis=-1).max(axis=-1)
        return np.asarray(np.maximum(np.maximum(planes, sphere), 0))

    @cached_property
    def materials(self) -> NDArray[np.int32]:
        """The place among the scenario's materials of that in each bin, or -1."""
        if self.space == ELEMENTS:
            return materials_of_elements(self.probe.tree).astype(np.int32)
        maps = groups_in(self.probe.tree, "material_maps")
        if self.name not in maps:
            raise InputError(
                "the result has no map of its materials, since it is of an earlier mcsim or its "
                "sweep changes the geometry"
            )
        return np.asarray(maps[self.name]["material"].values, np.int32).ravel()

    def made_of(self, names: list[str]) -> NDArray[np.bool_]:
        is_named = [name in names for name in self.probe.scenario["materials"]]
        return np.asarray(np.array([*is_named, False])[self.materials])

    @cached_property
    def _corners(self) -> Floats:
        mesh = mesh_of(self.probe.tree)
        return mesh.nodes[mesh.elements] * self.probe.mm


class SparseReader:
    """Reads the maps of an array one by one, and of each only the chunks that hold something."""

    def __init__(self, array: xr.Variable, space: tuple[str, ...]) -> None:
        self._array, self._space = array, space
        self._leading = array.ndim - len(space)
        self._shape = array.shape[self._leading :]
        self._stored = chunked_dataset(array)
        self._blanks: set[bytes] = set()

    def read(self, place: dict[str, int]) -> Sparse:
        """The map at a place along the other axes, without its zeros and NaNs."""
        key = tuple(place[str(axis)] for axis in self._array.dims[: self._leading])
        found: list[Sparse] = [(np.zeros(0, np.intp), np.zeros(0))]
        for corner, block in self._blocks(key):
            own = np.flatnonzero(abs(block) > 0)
            places = np.unravel_index(own, block.shape)
            moved = tuple(each + first for each, first in zip(places, corner, strict=True))
            found.append((np.ravel_multi_index(moved, self._shape), block.ravel()[own]))
        bins, values = map(np.concatenate, zip(*found, strict=True))
        return bins, values

    def _blocks(self, key: tuple[int, ...]) -> Any:
        if self._stored is None:
            for slab in slabs.cubes(dict(zip(self._space, self._shape, strict=True)), slabs.VALUES):
                cuts = tuple(slab.values())
                yield [cut.start for cut in cuts], self._array[key + cuts].values
            return
        sides = self._stored.chunks
        start = tuple(n - n % side for n, side in zip(key, sides, strict=False))
        is_own = math.prod(sides[: self._leading]) == 1
        for corner, size in self._chunks.get(start, ()):
            is_small = is_own and size < BLANK_BYTES
            packed = self._stored.id.read_direct_chunk(start + corner)[1] if is_small else b""
            if packed in self._blanks:
                continue
            ends = zip(corner, sides[self._leading :], strict=True)
            block = self._stored[key + tuple(slice(first, first + side) for first, side in ends)]
            # A chunk at an edge is padded with zeros, so its bytes stand for a blank one anywhere.
            if is_small and not block.any():
                self._blanks.add(packed)
            yield corner, block

    @cached_property
    def _chunks(self) -> dict[tuple[int, ...], list[tuple[tuple[int, ...], int]]]:
        """The corner in space and the size of each chunk, by where it starts along the rest."""
        chunks = defaultdict(list)

        def add(chunk: Any) -> None:
            offset = chunk.chunk_offset
            chunks[offset[: self._leading]].append((offset[self._leading :], chunk.size))

        self._stored.id.chunk_iter(add)
        return chunks
