"""Samples a geometry on a grid whose cells end at its flat faces.

An even grid would miss a lead sheet in a room. So lines are first cast along each axis, and a place
where several of them change material is taken for a face, and becomes an edge of the grid.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mcsim.anatomy import Anatomy
from mcsim.axis import Floats
from mcsim.oblique import ObliqueGrid

Labels = NDArray[np.uint16]  # 0 in the surroundings, and else 1 more than the material's number.

LINES, POINTS_ON_LINE = 256, 1024
MOST_CROSSINGS = 20_000
MOST_COATS = 4  # of materials between two points of a line
MOST_FACES = 128  # along an axis
# A face takes this many lines. Any line that changes material in voxels does so on a small face.
LEAST_LINES, LEAST_LINES_IN_VOXELS = 3, LINES // 6
# Places that differ by less than this share of the box are the same, in single precision.
TOLERANCE = 2e-6
MOST_CELLS_ALONG = 768
# Along an axis with no change of material, one with only flat faces, and any of only boxes.
CELLS_IF_EXTRUDED, CELLS_IF_FLAT, CELLS_OF_BOXES = 8, 48, 96
# An axis has curved surfaces if this many changes of material are on no face.
LEAST_STRAYS = 16


@dataclass(frozen=True, eq=False)
class LabelGrid:
    edges: list[Floats]
    faces: list[Floats]  # Those edges at which the geometry has a flat face.
    labels: Labels  # [x, y, z]


@dataclass(frozen=True, eq=False)
class Survey:
    """A box in a geometry, in the world's axes or an oblique grid's. It may have no thickness."""

    anatomy: Anatomy
    low: Floats
    high: Floats
    oblique: ObliqueGrid | None = None

    def labels_at(self, points: Floats) -> Labels:
        if self.oblique:
            points = self.oblique.in_world(points)
        return (self.anatomy.sample(points).material + 1).astype(np.uint16)

    def crossings(self, near: Floats, far: Floats, labels: Labels, halvings: int) -> Floats:
        """For each pair of points, the first found beyond the material `labels` of the near one."""
        for _ in range(halvings):
            middle = (near + far) / 2
            is_same = (self.labels_at(middle) == labels)[:, None]
            near, far = np.where(is_same, middle, near), np.where(is_same, far, middle)
        return far

    @property
    def faces(self) -> list[Floats]:
        """Where the flat faces are along each axis, with the ends of the box."""
        return [places for places, _ in self._found]

    def grid(self, most_cells: float) -> LabelGrid:
        edges = [self._edges(axis, width) for axis, width in enumerate(self._widths(most_cells))]
        x, y, z = ((each[1:] + each[:-1]) / 2 for each in edges)
        slabs = np.array_split(x, min(len(x), 1 + len(x) * len(y) * len(z) // 2**18))
        points = (np.stack(np.meshgrid(slab, y, z, indexing="ij"), axis=-1) for slab in slabs)
        return LabelGrid(
            edges, self.faces, np.concatenate([self.labels_at(each) for each in points])
        )

    @cached_property
    def _found(self) -> list[tuple[Floats, int]]:
        """For each axis, its faces, and how often a line changed material elsewhere."""
        found = []
        for axis, (low, high) in enumerate(zip(self.low, self.high, strict=True)):
            if self.anatomy.kind == "layers":
                places, strays = self.anatomy.faces[: None if axis == 2 else 0], 0
            else:
                places, strays = self._faces_along(axis) if high > low else (np.zeros(0), 0)
            margin = TOLERANCE * (high - low) * (self.anatomy.kind != "layers")
            inside = np.unique(places[(places > low + margin) & (places < high - margin)])
            found.append((np.array([low, *inside, high]), strays))
        return found

    def _faces_along(self, axis: int) -> tuple[Floats, int]:
        places = np.sort(self._changes_along(axis))
        gap = TOLERANCE * max(self.high[axis] - self.low[axis], np.abs(places).max(initial=0) / 8)
        firsts = np.flatnonzero(np.diff(places, prepend=-np.inf) > gap)
        lines = np.diff(firsts, append=len(places))
        least = LEAST_LINES if self.anatomy.spacing is None else LEAST_LINES_IN_VOXELS
        faces = np.argsort(-lines, kind="stable")[: min(MOST_FACES, int((lines >= least).sum()))]
        return places[firsts[faces]], len(places) - int(lines[faces].sum())

    def _changes_along(self, axis: int) -> Floats:
        """Where lines along an axis change material."""
        shares = np.random.default_rng(axis).random((LINES, 1, 3)).repeat(POINTS_ON_LINE, axis=1)
        shares[..., axis] = (shares[..., axis] + np.arange(POINTS_ON_LINE)) / POINTS_ON_LINE
        shares[:, [0, -1], axis] = TOLERANCE, 1 - TOLERANCE
        points = self.low + shares * (self.high - self.low)
        labels = self.labels_at(points)
        lines, steps = (each[:MOST_CROSSINGS] for each in np.nonzero(np.diff(labels)))
        near, far, last = points[lines, steps], points[lines, steps + 1], labels[lines, steps + 1]
        own, places = labels[lines, steps], [np.zeros(0)]
        while len(near) and len(places) <= MOST_COATS:
            near = self.crossings(near, far, own, 16)
            places.append(near[:, axis])
            own = self.labels_at(near)
            near, far, own, last = (each[own != last] for each in (near, far, own, last))
        return np.concatenate(places)

    def _widths(self, most_cells: float) -> Floats:
        """Of the even cells. Only axes along which surfaces curve need fine ones."""
        sides = self.high - self.low
        if self.anatomy.kind == "layers":
            return sides
        spacing = self.anatomy.spacing
        if spacing is not None and np.prod(np.maximum(sides / spacing, 1)) <= most_cells:
            return spacing
        strays = np.array([strays for _, strays in self._found])
        if not strays.any():
            return self._in_voxels(sides / min(CELLS_OF_BOXES, most_cells ** (1 / 3)))
        is_curved = strays >= LEAST_STRAYS if strays.max() >= 4 * LEAST_STRAYS else sides > 0
        is_extruded = (strays == 0) & [len(faces) == 2 for faces in self.faces]
        counts = np.where(is_extruded, CELLS_IF_EXTRUDED, min(CELLS_IF_FLAT, most_cells ** (1 / 3)))
        cells = most_cells / np.prod(counts[~is_curved & (sides > 0)])
        width = (np.prod(sides[is_curved]) / cells) ** (1 / is_curved.sum())
        fine = np.clip(width, sides / MOST_CELLS_ALONG, sides / CELLS_IF_EXTRUDED)
        return self._in_voxels(np.where(is_curved, fine, sides / counts))

    def _in_voxels(self, widths: Floats) -> Floats:
        """Cells that are only a little wider than voxels would beat with them."""
        if (spacing := self.anatomy.spacing) is None:
            return widths
        return np.where(widths > 2 * spacing, widths, spacing * np.ceil(widths / spacing - 1e-6))

    def _edges(self, axis: int, width: float) -> Floats:
        faces, low, high = self.faces[axis], self.low[axis], self.high[axis]
        if low == high:
            return faces
        is_on_voxels = self.anatomy.spacing is not None and not self.oblique
        first = low - (low - self.anatomy.bounds[0, axis]) % width if is_on_voxels else low
        even = np.arange(first, high, width)
        even = even[(even > low) & (np.abs(even[:, None] - faces).min(axis=1) > width / 4)]
        return np.union1d(faces, even)
