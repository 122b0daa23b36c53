"""Finds the layers in a slice that are too thin for its pixels, such as the lead in a wall."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial import KDTree

from mcsim.axis import Floats

Labels = NDArray[np.integer[Any]]
Lookup = Callable[[Floats], Labels]  # The material at places that are given in rows and columns.

HALVINGS, MOST_COATS = 12, 3
# A sheet with one material on both sides is sought along a few finely sampled rows.
FINE_ROWS, SAMPLES_IN_PIXEL, MOST_SHEETS = 48, 4, 32
SHORTEST = 12  # pixels; the tip of a round solid is thin too.
APART = 4.5  # pixels, between the lines of films that touch
# If more of the pixels than this are on borders, as in a lattice, lines would hide the rest.
CROWDED = 0.08


def films_in(pixels: Labels, lookup: Lookup) -> dict[int, Floats]:
    """For each material that forms a film, the row and column of points a pixel apart on it."""
    if (np.diff(pixels) != 0).mean() > CROWDED:
        return {}
    turned = _across_rows(pixels.T, lambda places: lookup(places[..., ::-1]))
    places = np.concatenate([_across_rows(pixels, lookup), turned[:, ::-1]])
    if not len(places):
        return {}
    found = lookup(places)
    films = {int(n): _long(places[found == n], pixels.shape) for n in np.unique(found[found >= 0])}
    thinnest_first = sorted(
        films, key=lambda number: (pixels == number).sum() / (1 + len(films[number]))
    )
    return _side_by_side({number: films[number] for number in thinnest_first if len(films[number])})


def _side_by_side(films: dict[int, Floats]) -> dict[int, Floats]:
    """Each is pushed away from those before it, whose lines it would otherwise cover."""
    placed: dict[int, Floats] = {}
    for number, own in films.items():
        placed[number] = own
        if len(placed) > 1:
            others = np.concatenate([*placed.values()][:-1])
            gaps, nearest = KDTree(others).query(own)
            stretch = np.maximum(APART / np.maximum(gaps, 1e-9), 1)[:, None]
            placed[number] = others[nearest] + stretch * (own - others[nearest])
    return placed


def _across_rows(pixels: Labels, lookup: Lookup) -> Floats:
    """Places whose material ends within a pixel on both sides."""
    places = np.concatenate([_at_borders(pixels, lookup), _on_sheets(pixels, lookup)])
    return places[_is_thin(places, lookup)] if len(places) else places


def _is_thin(places: Floats, lookup: Lookup) -> NDArray[np.bool_]:
    before, own, after = lookup(places + np.array([[[0, -1]], [[0, 0]], [[0, 1]]]))
    return np.asarray((own != before) & (own != after))


def _at_borders(pixels: Labels, lookup: Lookup) -> Floats:
    """The pixel before each border, and a place in each further material before the next pixel."""
    rows, columns = np.nonzero(np.diff(pixels))
    near = np.column_stack([rows, columns]).astype(float)
    end, own, last = near + np.array([0, 1]), pixels[rows, columns], pixels[rows, columns + 1]
    places = [near]
    while len(near) and len(places) <= MOST_COATS:
        far = end
        for _ in range(HALVINGS):
            middle = (near + far) / 2
            is_same = (lookup(middle) == own)[:, None]
            near, far = np.where(is_same, middle, near), np.where(is_same, far, middle)
        own = lookup(far)
        is_third = own != last
        near, end, own, last = far[is_third], end[is_third], own[is_third], last[is_third]
        places.append(near)
    return np.concatenate(places)


def _on_sheets(pixels: Labels, lookup: Lookup) -> Floats:
    """Whole columns of places, wherever a fine row meets what the pixels on both sides lack."""
    height, width = pixels.shape
    rows = np.linspace(0, height - 1, FINE_ROWS).round().astype(int)[:, None]
    shifts = (0.618034 * np.arange(FINE_ROWS)[:, None]) % 1
    columns = (np.arange((width - 1) * SAMPLES_IN_PIXEL) + shifts) / SAMPLES_IN_PIXEL
    found, before = lookup(np.stack(np.broadcast_arrays(rows, columns), -1)), columns.astype(int)
    is_new = (found != pixels[rows, before]) & (found != pixels[rows, before + 1])
    _, firsts, hits = np.unique(before[is_new], return_index=True, return_counts=True)
    sheets = columns[is_new][firsts[np.argsort(-hits)[:MOST_SHEETS]]]
    return np.stack(np.meshgrid(np.arange(height, dtype=float), sheets), -1).reshape(-1, 2)


def _long(places: Floats, shape: tuple[int, ...]) -> Floats:
    cells = tuple(places.round().astype(int).T)
    is_taken = np.zeros(shape, bool)
    is_taken[cells] = True
    pieces = ndimage.label(is_taken, np.ones((3, 3)))[0]
    return np.asarray(places[np.bincount(pieces.ravel())[pieces[cells]] >= SHORTEST])
