"""Cuts a volume into the slices that are drawn, and an orbit's images into a few views."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mcsim import words
from mcsim.axis import Floats
from mcsim.errors import InputError
from mcsim.pictures import searching, views
from mcsim.pictures.quantity import Quantity

NORMALS = "zyx"
VIEWS_SHOWN = 4


def slices_through(
    volume: Quantity, point: Sequence[float] | None
) -> tuple[Quantity, list[Quantity]]:
    """The volume, with a note of where it is cut, and its slices in the order of NORMALS."""
    if point is None:
        indices, where = _peak_of(volume)
        if volume.oblique:
            own = np.array([volume.axis(name).values[indices[name]] for name in "xyz"])
            where += f", at {rounded_point(volume.oblique.in_world(own))}"
    else:
        indices, where = _bin_at(volume, point), words.point(point)
    where += " in the world" if volume.oblique else ""
    bare = replace(volume, notes=())
    slices = [bare.fixed(bare.axis(normal), indices[normal]) for normal in NORMALS]
    return volume.noted(f"slices through {where}"), slices


def views_of(images: Quantity) -> tuple[Quantity, list[Quantity]] | None:
    """What the views have in common, and a few of them; None unless these are a scan's images."""
    lengths = {axis.name: len(axis) for axis in images.axes}
    if lengths.get("view", 0) < VIEWS_SHOWN or min(lengths.get(name, 0) for name in "uv") < 2:
        return None
    axis = images.axis("view")
    # Opposite views are near mirror images, so those of half a turn say more.
    reach = len(axis) // 2 if len(axis) >= 2 * VIEWS_SHOWN else len(axis)
    places = np.arange(VIEWS_SHOWN) * reach // VIEWS_SHOWN
    shown = [views.view_of(images.fixed(axis, int(place))).quantity for place in places]
    own = len(images.notes)
    later = dict.fromkeys(note for each in shown for note in each.notes[own + 1 :])
    notes = (*images.notes, *later, f"{VIEWS_SHOWN} of {len(axis)} views")
    return replace(shown[0], notes=notes), [replace(s, notes=s.notes[own : own + 1]) for s in shown]


def rounded_point(point: Floats) -> str:
    return words.point(float(f"{each:.4g}") for each in point.round(9))


def _peak_of(volume: Quantity) -> tuple[dict[str, int], str]:
    if volume.is_importance:
        return searching.smallest_peak_of(volume), "the peak"
    middle = {axis.name: len(axis) // 2 for axis in volume.axes}
    return (None if volume.is_angle else searching.peak_of(volume)) or (middle, "the middle")


def _bin_at(volume: Quantity, point: Sequence[float]) -> dict[str, int]:
    """`point` is in the world's coordinates."""
    own = volume.oblique.in_grid(np.array(point, float)) if volume.oblique else point
    try:
        return {name: volume.axis(name).index_of(at) for name, at in zip("xyz", own, strict=True)}
    except InputError as error:
        if volume.oblique is None:
            raise
        raise InputError(f"{words.point(point)} is not in the oblique grid: its {error}") from None
