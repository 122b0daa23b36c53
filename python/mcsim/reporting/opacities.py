"""Chooses which materials the 3-D view starts by seeing through, so that none hides another."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from mcsim.anatomy import Anatomy
from mcsim.pictures import palette
from mcsim.reporting.label_grids import Labels
from mcsim.reporting.scans import CLASSES
from mcsim.reporting.surfaces import Cells

HIDDEN, FAINT, THIN = 0.0, 0.12, 0.35
# More translucent materials than this are a fog. Among many, further ones start hidden instead.
MOST_PEELED, MANY = 3, 8
MOST_CELLS_ALONG = 64
# A material is in sight if this share of its silhouette shows from some side.
IN_SIGHT = 0.5


def opacities_of(anatomy: Anatomy, cells: Cells) -> list[float]:
    """One for each material. Outer ones are peeled off until all the rest are in sight."""
    if anatomy.materials is CLASSES:
        return [HIDDEN, FAINT, FAINT, 1.0]  # Bones show best where a patient lies.
    labels = cells.labels[
        tuple(slice(None, None, 1 + n // MOST_CELLS_ALONG) for n in cells.labels.shape)
    ]
    opacities = np.array([HIDDEN, *(not palette.is_empty(name) for name in anatomy.materials)])
    present = np.unique(labels)
    if not opacities[present].any():
        return [FAINT] * len(anatomy.materials)
    silhouettes = np.zeros((len(opacities), 6))
    for label in present:
        silhouettes[label] = [(view == label).any(axis=0).sum() for view in _views(labels)]
    for peeled in range(len(present) if len(present) > MANY else MOST_PEELED):
        seen = np.array([_seen(view, opacities == 1) for view in _views(labels)]).T
        in_sight = (seen >= IN_SIGHT * silhouettes).any(axis=1)[present][opacities[present] == 1]
        if in_sight.mean() >= (1 if len(present) <= MANY else IN_SIGHT):
            break
        opacities[seen.sum(axis=1).argmax()] = FAINT if peeled < MOST_PEELED else HIDDEN
    if np.count_nonzero(opacities[present]) == 1:
        opacities[opacities == 1] = THIN
    opacities[_around_sources(anatomy, cells, opacities == 1)] = THIN
    return [float(opacity) for opacity in opacities[1:]]


def _views(labels: Labels) -> Iterator[Labels]:
    """From each of the six sides, with the line of sight along the first axis."""
    for axis in range(3):
        yield from (np.moveaxis(labels, axis, 0)[::step] for step in (1, -1))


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
