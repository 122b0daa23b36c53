"""Chooses where `view` cuts a geometry, and how much of the world it shows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mcsim.anatomy import Anatomy
from mcsim.axis import Floats, Places
from mcsim.errors import InputError
from mcsim.pictures.sections import is_painted, is_shaded_by_density

MARGIN = 0.05
# If the whole scene is this much larger than the geometry, a second row shows the geometry alone.
CLOSE_UP_RATIO = 2.5
SURVEY_SIDE = 80
MOST_SOUGHT = 100  # materials, and as many regions
# Showing a material or region is worth 1, and a slice leaves the beam only to gain more than this.
COST_OF_MOVING = 0.3
THIN_SHARE = 0.02  # of the depth that is shown


@dataclass(frozen=True, eq=False)
class Framing:
    through: Floats
    normals: list[tuple[int, str]]  # The axis that each slice lies across, by number and name.
    boxes: list[Floats]  # The low and high corner of what each row of slices shows.

    @classmethod
    def of(cls, anatomy: Anatomy, at: Places, through: Sequence[float] | None) -> "Framing":
        if through is not None and (len(through) != 3 or not np.isfinite(through).all()):
            raise InputError("through takes three numbers: x, y and z")
        body = _around_layers(anatomy) if anatomy.kind == "layers" else anatomy.bounds
        scene = _box_around([body, *_instrument_points(anatomy)])
        places, window = _asked(at)
        boxes = [_padded(scene, is_flat=anatomy.kind == "layers")]
        if np.isfinite(window).any():
            boxes = [np.where(np.isfinite(window), window, _padded(body))]
            if (boxes[0][0] >= boxes[0][1]).any():
                raise InputError("the range to zoom in on holds none of the geometry")
        elif _needs_close_up(anatomy, scene, body):
            boxes.append(_padded(body, is_flat=anatomy.kind == "layers" and bool(anatomy.cameras)))
        elif depth := _depth_of_thin_layers(anatomy, body):
            boxes.append(_padded(np.array([body[0], [*body[1, :2], depth]]), is_flat=True))
        if through is None:
            point = _meeting_point(anatomy, np.clip(body, *boxes[-1]))
        else:
            point = np.array(through, float)
        normals = [(2, "z"), (1, "y"), (0, "x")]
        if anatomy.kind == "layers":
            optodes = [each.position for each in anatomy.sources]
            spread = np.ptp(optodes + [each.position for each in anatomy.detectors], axis=0)
            normals = [(0, "x") if spread[1] > spread[0] else (1, "y")]
            normals += (
                [(2, "z")] if anatomy.detectors or anatomy.cameras or spread[:2].any() else []
            )
        if np.isfinite(places).any():
            normals = [(axis, "xyz"[axis]) for axis in (2, 1, 0) if np.isfinite(places[axis])]
        return cls(np.where(np.isnan(places), point, places), normals, boxes)


def is_depth(anatomy: Anatomy) -> bool:
    """Whether z runs downward, as it does in the pictures of a result."""
    return anatomy.kind == "layers" or all(
        each.directions[:, 2].mean() > 0.5 and each.direction[2] > 0.7 for each in anatomy.sources
    )


def _asked(at: Places) -> tuple[Floats, Floats]:
    """The places of the slices and the corners of the window, with NaN for those not given."""
    places, window = np.full(3, np.nan), np.full((2, 3), np.nan)
    for axis, name in enumerate("xyz"):
        if name not in at:
            continue
        given = at[name]
        ends = [given.start, given.stop] if isinstance(given, slice) else str(given).split(":")
        try:
            numbers = [np.nan if end in (None, "") else float(end) for end in ends]
        except ValueError:
            numbers = []
        if len(numbers) == 1 and np.isfinite(numbers[0]):
            places[axis] = numbers[0]
        elif len(numbers) == 2 and not numbers[0] >= numbers[1]:
            window[:, axis] = numbers
        else:
            raise InputError(f"{name} takes a plain number, or LOW:HIGH, and not {given!r}")
    return places, window


def _needs_close_up(anatomy: Anatomy, scene: Floats, body: Floats) -> bool:
    """Layers are stretched to fill the height of their picture, which a distant lens would take."""
    whole, own = np.ptp(scene, axis=0), np.ptp(body, axis=0)
    if anatomy.kind == "layers" and anatomy.cameras and whole[2] > CLOSE_UP_RATIO * own[2]:
        return True
    return bool(whole.max() > CLOSE_UP_RATIO * own.max())


def _instrument_points(anatomy: Anatomy) -> list[Floats]:
    points = [each.starts for each in anatomy.sources]
    points += [each.orbit for each in anatomy.sources if each.orbit is not None]
    points += [each.position[None] for each in anatomy.detectors]
    points += [each.corners for each in anatomy.panels]
    points += [line for each in anatomy.cameras for line in (each.lens, each.field)]
    return points + [each.points for each in anatomy.tallies if each.points is not None]


def _box_around(points: Sequence[Floats]) -> Floats:
    joined = np.concatenate(points)
    return np.array([joined.min(axis=0), joined.max(axis=0)])


def _padded(box: Floats, *, is_flat: bool = False) -> Floats:
    """A flat box is drawn with its depth stretched, so each side gets its own margin."""
    sides = np.ptp(box, axis=0)
    margins = MARGIN * (sides if is_flat else np.maximum(sides, 0.2 * sides.max()))
    return np.asarray(box + np.outer([-1, 1], margins))


def _depth_of_thin_layers(anatomy: Anatomy, body: Floats) -> float:
    """How deep a close-up must reach to show the top layers, or 0 if they need none."""
    is_thin = np.diff(anatomy.faces) < THIN_SHARE * body[1, 2]
    count = int(np.argmin(np.append(is_thin, False)))
    return (
        1.3 * float(anatomy.faces[count])
        if count > 0 and anatomy.faces[count] < body[1, 2] / 4
        else 0
    )


def _around_layers(anatomy: Anatomy) -> Floats:
    """Layers have no sides and may have no end, so what looks at them decides."""
    points = [each.corners for each in anatomy.tallies if each.corners is not None]
    points += [
        each.position + each.radius * np.array([[-1, -1, 0], [1, 1, 0]])
        for each in anatomy.detectors
    ]
    points += [each.starts * [1, 1, 0] for each in anatomy.sources]
    points += [each.field * [1, 1, 0] for each in anatomy.cameras]
    box = _box_around(points)
    box[0, 2], depth = 0, anatomy.faces[-1]
    width = np.ptp(box[:, :2], axis=0).max()
    if np.isinf(anatomy.bounds[1, 2]):
        depth = max(1.5 * depth, box[1, 2] if depth == 0 else 0) or 0.4 * width or 1
    box[1, 2] = depth
    half = max(width, depth if width == 0 else 0) / 2
    box[:, :2] = box[:, :2].mean(axis=0) + np.outer(
        [-1, 1], np.maximum(np.ptp(box[:, :2], axis=0) / 2, 0.6 * half)
    )
    return box


def _meeting_point(anatomy: Anatomy, box: Floats) -> Floats:
    """On the source's path, but for any slice that can show a material or region that is missed."""
    point = np.clip(_on_beam(anatomy, box), *_inside(box))
    if anatomy.kind == "layers":
        return np.array([*point[:2], box[0, 2] + 1e-4 * np.ptp(box[:, 2])])
    steps = [np.append(_centres(*box[:, axis]), point[axis]) for axis in range(3)]
    found = anatomy.sample(np.stack(np.meshgrid(*steps, indexing="ij"), axis=-1))
    material, is_scan = found.material, is_shaded_by_density(anatomy)
    if is_scan:  # Every slice of a CT scan lacks one or other of its many tissues.
        material = np.where(is_painted(anatomy)[material], material, -1)
    worths = [
        np.hstack([_worth(material, axis, is_scan), _worth(found.region, axis, True)])
        for axis in range(3)
    ]
    source = next(each for each in anatomy.sources if each.active)
    is_on_source = np.abs(source.position - point) <= 0.02 * np.ptp(box, axis=0)
    staying = np.flatnonzero(is_on_source | ~is_on_source.any()).tolist()
    _, chosen = max((_best_slices(worths, axis) for axis in staying), key=lambda best: best[0])
    for axis, place in enumerate(chosen):
        planes = np.moveaxis(found.material, axis, 0)
        if place == SURVEY_SIDE and np.ptp(planes[place]) == 0:  # It may run between pins.
            nearest = np.argsort(np.abs(steps[axis] - point[axis]))[:4]
            chosen[axis] = next((near for near in nearest if np.ptp(planes[near])), place)
    return np.array([own[place] for own, place in zip(steps, chosen, strict=True)])


def _worth(labels: NDArray[np.int32], axis: int, needs_width: bool) -> Floats:
    """For each slice across an axis, what it shows of each label. The last is the beam's slice."""
    counts = np.bincount(labels.ravel() + 1)
    sought = 1 + np.flatnonzero(counts[1:])[:MOST_SOUGHT]
    planes = np.moveaxis(labels, axis, 0) + 1
    areas = np.array([np.bincount(p.ravel(), minlength=len(counts))[sought] for p in planes], float)
    if not len(sought):
        return areas
    widths = areas / areas.max(axis=0)
    # Of slices that are equally wide, the middle one is best.
    widths[:-1] += 0.01 * ndimage.gaussian_filter1d(widths[:-1], 8, axis=0, mode="constant")
    # What is rare counts for more, so a small inclusion is cut through its widest part.
    rarity = counts[sought].min() / counts[sought]
    weights = min(1, 4 / len(sought)) if needs_width else 0.2 * rarity / rarity.sum()
    return np.asarray((areas > 0) * (1 + weights * widths))


def _best_slices(worths: Sequence[Floats], staying: int) -> tuple[float, list[int]]:
    """What three slices show at best, and their places, if one stays on the beam."""
    first, second = (worths[axis] for axis in range(3) if axis != staying)
    shown = np.maximum(np.maximum(first[:, None], second), worths[staying][-1]).sum(axis=-1)
    costs = COST_OF_MOVING * (np.arange(len(first)) < SURVEY_SIDE)
    # Where the whole is as good, each slice should show as much as it can.
    own = [1e-3 * each.sum(axis=1) / max(each.shape[1], 1) - costs for each in (first, second)]
    scores = shown + own[0][:, None] + own[1]
    places = [int(place) for place in np.unravel_index(scores.argmax(), scores.shape)]
    places.insert(staying, SURVEY_SIDE)
    return float(scores.max()), places


def _on_beam(anatomy: Anatomy, box: Floats) -> Floats:
    """The middle of the central ray in the geometry, or the place of a source with no aim."""
    source = next(each for each in anatomy.sources if each.active)
    if len(anatomy.sources) > 8:
        return np.asarray(box.mean(axis=0))
    if np.linalg.norm(source.directions.mean(axis=0)) < 0.3:
        return source.position
    nearest = (box.mean(axis=0) - source.position) @ source.direction
    reach = np.linalg.norm(np.ptp(box, axis=0)) / 2
    steps = np.linspace(max(nearest - reach, 0), max(nearest + reach, 0), 1001)
    path = source.position + steps[:, None] * source.direction
    inside = path[
        (anatomy.sample(path).material >= 0) & ((box[0] <= path) & (path <= box[1])).all(axis=1)
    ]
    if not len(inside):
        return np.asarray(box.mean(axis=0))
    middle = (inside[0] + inside[-1]) / 2
    if anatomy.particle == "optical" and np.abs(source.direction).max() < 0.999:
        middle = inside[0]  # Light stays near where it enters, and a slanted ray leaves that place.
    return np.where(np.abs(source.direction) < 1e-9, source.position, _rounded(middle, box))


def _rounded(point: Floats, box: Floats) -> Floats:
    """To the digits that a picture of the box can show."""
    step = 10 ** np.floor(np.log10(np.ptp(box, axis=0) / 100))
    return np.asarray(np.round(point / step) * step + 0.0)


def _inside(box: Floats) -> Floats:
    """A slice along an outer face would show nothing."""
    return np.asarray(box + np.outer([1, -1], 1e-3 * np.ptp(box, axis=0)))


def _centres(low: float, high: float) -> Floats:
    centres = low + (high - low) * (np.arange(SURVEY_SIDE) + 0.5) / SURVEY_SIDE
    return _rounded(centres, np.array([low, high]))
