"""Chooses which materials the 3-D view starts by seeing through, so that none hides another."""

import numpy as np
from numpy.typing import NDArray

from mcsim.anatomy import Anatomy
from mcsim.axis import Floats
from mcsim.pictures import palette
from mcsim.reporting.label_grids import Labels
from mcsim.reporting.scans import CLASSES
from mcsim.reporting.surfaces import Cells

HIDDEN, FAINT, THIN = 0.0, 0.12, 0.35
# More translucent materials than this are a fog. Among many, further ones start hidden instead.
MOST_PEELED, MANY = 3, 8
MOST_CELLS_ALONG = 64
# A material is in sight if this share of its largest silhouette shows from some side.
IN_SIGHT = 0.5


def opacities_of(anatomy: Anatomy, cells: Cells) -> list[float]:
    """One for each material. Outer ones are peeled off until all the rest are in sight."""
    if anatomy.materials is CLASSES:
        return [HIDDEN, FAINT, FAINT, 1.0]  # Bones show best where a patient lies.
    opacities = np.array([HIDDEN, *(not palette.is_empty(name) for name in anatomy.materials)])
    present = np.flatnonzero(np.bincount(cells.labels.ravel()))
    if not opacities[present].any():
        return [FAINT] * len(anatomy.materials)
    is_lattice = cells.is_stepped and min(map(len, cells.edges)) == 2
    if anatomy.kind != "layers" and not is_lattice:  # These show best at their edges.
        _peel(opacities, _evenly(cells))
    if np.count_nonzero(opacities[present]) == 1:
        opacities[opacities == 1] = THIN
    opacities[_around_sources(anatomy, cells, opacities == 1)] = THIN
    return [float(opacity) for opacity in opacities[1:]]


def _evenly(cells: Cells) -> Labels:
    """The labels on a coarse grid of cubes, in which areas can be counted."""
    width = max(edges[-1] - edges[0] for edges in cells.edges) / MOST_CELLS_ALONG
    places = [
        np.linspace(e[0], e[-1], 3 + round((e[-1] - e[0]) / width))[1:-1] for e in cells.edges
    ]
    return cells.labels[np.ix_(*map(np.searchsorted, cells.edges, places))]


def _peel(opacities: Floats, labels: Labels) -> None:
    """Sees through the material that shows most, again and again."""
    present = np.unique(labels)
    views = [np.moveaxis(labels, axis, 0)[::step] for axis in range(3) for step in (1, -1)]
    silhouettes = np.array([max((v == own).any(axis=0).sum() for v in views) for own in present])
    is_many = len(present) > MANY
    for peeled in range(len(present) if is_many else MOST_PEELED):
        seen = np.array([_seen(view, opacities == 1) for view in views])
        in_sight = (seen.max(axis=0)[present] >= IN_SIGHT * silhouettes)[opacities[present] == 1]
        if in_sight.sum() >= len(in_sight) * (IN_SIGHT if is_many else 1):
            return
        opacities[seen.sum(axis=0).argmax()] = FAINT if peeled < MOST_PEELED else HIDDEN


def _seen(view: Labels, is_opaque: NDArray[np.bool_]) -> NDArray[np.intp]:
    """How many lines of sight end on each label."""
    first = np.take_along_axis(view, is_opaque[view].argmax(axis=0)[None], axis=0)
    return np.bincount(first[is_opaque[first]], minlength=len(is_opaque))


def _around_sources(anatomy: Anatomy, cells: Cells, is_opaque: NDArray[np.bool_]) -> list[int]:
    """The opaque labels that shut in a small source, as the walls of a room do."""
    walls: list[int] = []
    for source in anatomy.sources:
        if np.ptp(source.starts, axis=0).max() > 0.1 * np.ptp(anatomy.bounds, axis=0).max():
            continue
        i, j, k = map(np.searchsorted, cells.edges, source.position)
        lines = [cells.labels[:, j, k], cells.labels[i, :, k], cells.labels[i, j]]
        sides = [
            side
            for line, n in zip(lines, (i, j, k), strict=True)
            for side in (line[:n], line[n + 1 :])
        ]
        if sum(is_opaque[side].any() for side in sides) == len(sides):
            walls += [int(label) for side in sides for label in np.unique(side[is_opaque[side]])]
    return walls
