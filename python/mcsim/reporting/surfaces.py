"""The surface of each material as triangles, by surface nets.

Each face between two cells of different materials is a quadrilateral. Its corners move to the mean
of the nearby places where the geometry really changes, which smooths the steps of the grid, but
they stay on the geometry's flat faces, which keeps boxes square.

A lattice of a thousand pins has too many faces for that. Its faces stay in steps and are joined in
rows, which allows a much finer grid.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mcsim.axis import Floats, Indices
from mcsim.reporting.label_grids import LabelGrid, Labels, Survey

HALVINGS = 6
# Steps are ugly, so they must save this factor of triangles, and that must be needed.
WORTH_STEPS = 3
FEWEST_CELLS = 1000
# The corners of a face, anticlockwise about its normal, as steps along the next two axes.
AROUND = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


@dataclass(frozen=True, eq=False)
class Surface:
    material: int
    points: Floats
    triangles: Indices
    is_flat: bool  # Most of it lies in flat faces.


@dataclass(frozen=True, eq=False)
class Cells:
    """A label grid with a rim of surroundings, and without slices that are like both neighbours."""

    edges: list[Floats]
    centres: list[Floats]
    labels: Labels
    is_stepped: bool = False  # Then faces in a row are joined, and nothing is smoothed.

    @classmethod
    def of(cls, grid: LabelGrid) -> "Cells":
        labels, all_edges, all_centres = np.pad(grid.labels, 1), [], []
        for axis, edges in enumerate(grid.edges):
            others = tuple({0, 1, 2} - {axis})
            changes = np.asarray(np.diff(labels, axis=axis).any(axis=others))
            changes[[0, -1]] = True
            on_faces = np.isin(edges[changes], grid.faces[axis])
            firsts = np.flatnonzero(changes) + 1  # Of each run of like slices, but the first rim.
            # Between two flat faces one slice will do. Else the two ends keep the shape.
            lasts = firsts[1:][~(on_faces[1:] & on_faces[:-1])] - 1
            kept = np.union1d([0, *firsts], lasts).astype(np.intp)
            centres = np.array([edges[0], *(edges[1:] + edges[:-1]) / 2, edges[-1]])[kept]
            between = (centres[1:] + centres[:-1]) / 2
            all_edges.append(np.where(np.isin(kept[1:], firsts), edges[kept[1:] - 1], between))
            all_centres.append(centres)
            labels = labels.take(kept, axis)
        return cls(all_edges, all_centres, labels)

    def borders(self, axis: int) -> tuple[Indices, Indices]:
        """The first and the last cell below each face that is square to an axis, in columns."""
        below, above = (np.delete(self.labels, end, axis).astype(np.uint32) for end in (-1, 0))
        pairs = np.where(below == above, 0, below << 16 | above)
        if not self.is_stepped:
            return (np.array(np.nonzero(pairs)),) * 2
        runs = [_runs(pairs, along) for along in range(3) if along != axis]
        return min(runs, key=lambda each: each[0].size)

    @property
    def triangle_count(self) -> int:
        """Each material has its own triangles, so an inner face counts twice."""
        firsts = [self.borders(axis)[0] for axis in range(3)]
        sides = [
            first + step * np.eye(3, dtype=np.intp)[:, [axis]]
            for axis, first in enumerate(firsts)
            for step in (0, 1)
        ]
        return 2 * sum(int(np.count_nonzero(self.labels[tuple(side)])) for side in sides)


@dataclass(frozen=True, eq=False)
class Faces:
    """The faces between materials that are square to one axis."""

    corners: Indices  # Four numbers of the grid's corners for each.
    below: Labels
    above: Labels
    crossings: Floats
    is_flat: NDArray[np.bool_]


def cells_of(survey: Survey, grid: LabelGrid, most_triangles: float) -> tuple[LabelGrid, Cells]:
    """The grid, or a coarser one if it has too many triangles, and its cells."""
    cells, most_cells = Cells.of(grid), float(grid.labels.size)
    count = cells.triangle_count
    stepped = replace(cells, is_stepped=True)
    if count > WORTH_STEPS * most_triangles and count > WORTH_STEPS * stepped.triangle_count:
        cells, count = stepped, stepped.triangle_count
    while count > most_triangles and most_cells > FEWEST_CELLS:
        most_cells *= min(0.85, most_triangles / count)
        grid = survey.grid(most_cells)
        cells = replace(Cells.of(grid), is_stepped=cells.is_stepped)
        count = cells.triangle_count
    return grid, cells


def surfaces_of(survey: Survey, cells: Cells) -> list[Surface]:
    faces = [_faces_across(survey, cells, axis) for axis in range(3)]
    used, corners = np.unique(np.concatenate([each.corners for each in faces]), return_inverse=True)
    corners = corners.reshape(-1, 4)
    points = _smoothed(_at(cells.edges, np.unravel_index(used, _shape(cells))), corners, faces)
    below, above, is_flat = (
        np.concatenate([getattr(each, name) for each in faces])
        for name in ("below", "above", "is_flat")
    )
    diagonals = points[corners[:, 2:]] - points[corners[:, :2]]
    areas = np.linalg.norm(np.cross(diagonals[:, 0], diagonals[:, 1]), axis=1)
    surfaces = []
    for label in np.setdiff1d(np.union1d(below, above), [0]):
        quads = np.concatenate([corners[below == label], corners[above == label, ::-1]])
        own, renumbered = np.unique(quads, return_inverse=True)
        triangles = renumbered.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
        is_own = (below == label) | (above == label)
        is_mostly_flat = bool(areas[is_own & is_flat].sum() > areas[is_own].sum() / 4)
        surfaces.append(Surface(int(label) - 1, points[own], triangles, is_mostly_flat))
    return surfaces


def _runs(pairs: NDArray[np.uint32], along: int) -> tuple[Indices, Indices]:
    """Where each row of like numbers other than 0 starts and ends."""
    rows = np.moveaxis(pairs, along, -1)
    changes = np.diff(rows, prepend=0, append=0) != 0
    order = np.argsort([*(axis for axis in range(3) if axis != along), along])
    firsts, lasts = (
        np.nonzero(each & (rows != 0)) for each in (changes[..., :-1], changes[..., 1:])
    )
    return np.array(firsts)[order], np.array(lasts)[order]


def _shape(cells: Cells) -> list[int]:
    return [len(edges) for edges in cells.edges]


def _at(places: list[Floats], indices: tuple[Indices, ...] | Indices) -> Floats:
    return np.column_stack([along[index] for along, index in zip(places, indices, strict=True)])


def _faces_across(survey: Survey, cells: Cells, axis: int) -> Faces:
    low, last = cells.borders(axis)
    high = low + np.eye(3, dtype=np.intp)[:, [axis]]
    below, above = cells.labels[tuple(low)], cells.labels[tuple(high)]
    places = np.repeat(low[..., None], 4, axis=2)
    for side, is_far in zip([(axis + 1) % 3, (axis + 2) % 3], AROUND.T, strict=True):
        places[side] = np.where(is_far, last[side, :, None], low[side, :, None] - 1)
    corners = np.ravel_multi_index(tuple(places), _shape(cells))
    near, far, edge = (
        _at(cells.centres, low),
        _at(cells.centres, high),
        cells.edges[axis][low[axis]],
    )
    crossings = survey.crossings(near, far, below, HALVINGS)
    # A curved surface can pass through the plane of a flat face, and then it misses the edge.
    slack = 1.5 * (far - near)[:, axis] / 2**HALVINGS
    is_flat = np.isin(edge, survey.faces[axis]) & (np.abs(crossings[:, axis] - edge) <= slack)
    is_flat |= (edge == survey.low[axis]) | (edge == survey.high[axis]) | cells.is_stepped
    return Faces(np.asarray(corners), below, above, crossings, is_flat)


def _smoothed(points: Floats, corners: Indices, faces: list[Faces]) -> Floats:
    is_flat = np.concatenate([each.is_flat for each in faces])
    crossings = np.concatenate([each.crossings for each in faces])[~is_flat].repeat(4, axis=0)
    normals = np.repeat(np.arange(3), [len(each.corners) for each in faces])
    curved = corners[~is_flat].ravel()
    counts = np.bincount(curved, minlength=len(points))
    smoothed: Floats = points.copy()
    for axis in range(3):
        moves = counts > 0
        moves[corners[is_flat & (normals == axis)]] = False
        sums = np.bincount(curved, crossings[:, axis], len(points))
        smoothed[moves, axis] = sums[moves] / counts[moves]
    return smoothed
