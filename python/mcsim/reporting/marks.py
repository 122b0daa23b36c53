"""Sources, detectors, cameras, panels and the bounds of tallies, as points and lines in 3-D."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.linalg import null_space

from mcsim import words
from mcsim.anatomy import Anatomy, Beam, Camera, Detector
from mcsim.axis import Floats
from mcsim.pictures.instruments import CAMERA_COLOUR, DETECTOR_COLOUR, PANEL_COLOUR, SOURCE_COLOUR
from mcsim.reporting.packing import Json

TALLY_COLOUR, SIGHT_COLOUR = "#7a3fb5", "#eab584"
MOST_RAYS, FEWEST_RAYS = 36, 3  # of all sources together, and of each
MOST_TALLIES_NAMED = 8
MOST_ORBIT_POINTS = 1000
# In diagonals of the geometry: how far a short ray reaches, and where a source is too far to show.
STUB, FAR = 0.05, 8
BOX_EDGES = [(i, i | bit) for bit in (1, 2, 4) for i in range(8) if not i & bit]


def marks_of(anatomy: Anatomy, box: Floats) -> list[Json]:
    """Each has an entry in the legend. `box` has the corners of the geometry as it is drawn."""
    size = float(np.linalg.norm(box[1] - box[0]))
    near = [each for each in anatomy.sources if not is_far(each, box)]
    count = max(FEWEST_RAYS, MOST_RAYS // max(len(anatomy.sources), 1))
    rays = [ray for each in anatomy.sources for ray in _rays(anatomy, each, box, count)]
    orbits = [each.orbit for each in near if each.orbit is not None]
    # One that takes all that leaves has no size, and so no place worth a marker.
    detectors = [each for each in anatomy.detectors if (each.radius or 0) < FAR * size]
    rims = [rim for each in detectors for rim in _rims(each, anatomy.kind == "layers")]
    marks = [
        _points("sources", SOURCE_COLOUR, "circle", [(each.name, each.position) for each in near]),
        _lines("beams", f"{SOURCE_COLOUR}66", rays),
        _lines("orbit", SOURCE_COLOUR, [o[:: -(-len(o) // MOST_ORBIT_POINTS)] for o in orbits]),
        _points("detectors", DETECTOR_COLOUR, "square", [(d.name, d.position) for d in detectors]),
        _lines("rims of detectors", DETECTOR_COLOUR, rims),
        _lines("panels", PANEL_COLOUR, [each.corners[[0, 1, 2, 3, 0]] for each in anatomy.panels]),
        *_cameras(anatomy.cameras, box),
        *_tallies(anatomy, box),
    ]
    return [mark for mark in marks if mark["x"]]


def is_far(source: Beam | Camera, box: Floats) -> bool:
    """Whether the geometry would be a speck in a view that held this source or lens."""
    distance = np.linalg.norm(source.position - box.mean(axis=0))
    return bool(distance > FAR * np.linalg.norm(box[1] - box[0]))


def _points(name: str, colour: str, symbol: str, named: Sequence[tuple[str, Floats]]) -> Json:
    texts = [f"{words.shortened(own)} {words.point(np.round(at, 9))}" for own, at in named]
    mark = {"name": name, "colour": colour, "symbol": symbol, "text": texts}
    return mark | _coordinates([at for _, at in named])


def _lines(name: str, colour: str, lines: Sequence[Floats]) -> Json:
    points = [point for line in lines for point in (*line, np.full(3, np.nan))]
    return {"name": name, "colour": colour} | _coordinates(points)


def _coordinates(points: Sequence[Floats]) -> Json:
    """None breaks a line."""
    return {
        name: [float(f"{point[i]:.7g}") if np.isfinite(point[i]) else None for point in points]
        for i, name in enumerate("xyz")
    }


def _rays(anatomy: Anatomy, source: Beam, box: Floats, count: int) -> Floats:
    """A beam of X-rays goes right through the geometry, and any other a little way into it."""
    size = np.linalg.norm(box[1] - box[0])
    stub = min(STUB * size, (box[1] - box[0]).min() / 4)
    starts, directions = source.starts[:count], source.directions[:count]
    if not len(starts):
        return np.zeros((0, 2, 3))
    if np.linalg.norm(source.directions.mean(axis=0)) < 0.3 and source.orbit is None:
        return np.stack([starts, starts + stub * directions], axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        to_faces = (box[:, None, :] - starts) / directions
    entry = np.fmin(*to_faces).max(axis=1, initial=0, where=directions != 0)
    leaving = np.fmax(*to_faces).min(axis=1, initial=np.inf, where=directions != 0)
    nearest = np.maximum(np.sum((box.mean(axis=0) - starts) * directions, axis=1), 0)
    lengths = np.where(entry <= leaving, entry, nearest) + stub
    if anatomy.particle == "xray":
        lengths = np.where(entry <= leaving, leaving, nearest + size / 2)
        for panel in anatomy.panels[:1]:
            normal = null_space(panel.corners[[1, 3]] - panel.corners[0])[:, 0]
            slopes = np.where(directions @ normal == 0, np.nan, directions @ normal)
            to_panel = (panel.corners[0] - starts) @ normal / slopes
            lengths = np.where(
                (to_panel > 0) & (to_panel < nearest + FAR * size), to_panel, lengths
            )
    skipped = np.maximum(nearest - size, 0) * is_far(source, box)
    return np.stack([starts + each[:, None] * directions for each in (skipped, lengths)], axis=1)


def _rims(detector: Detector, is_layered: bool) -> list[Floats]:
    """One with no direction takes light within a sphere, unless it lies on layers."""
    if detector.direction is not None or is_layered:
        return [rim[:: 2 if len(rim) > 5 else 1] for rim in detector.rims()]
    return [detector.rims(np.delete(np.eye(3), normal, 0))[0][::2] for normal in range(3)]


def _cameras(cameras: Sequence[Camera], box: Floats) -> Iterator[Json]:
    """The lines of sight of a far lens are cut short, as the beam of a far source is."""
    near = [each for each in cameras if not is_far(each, box)]
    sights = []
    for camera in cameras:
        lens, field = camera.sight_lines.swapaxes(0, 1)
        share = 1 if camera in near else min(np.linalg.norm(box[1] - box[0]) / camera.focus, 1)
        sights += list(np.stack([field + share * (lens - field), field], axis=1))
    yield _points("cameras", CAMERA_COLOUR, "cross", [(each.name, each.position) for each in near])
    yield _lines("lenses", CAMERA_COLOUR, [each.lens for each in near])
    yield _lines("fields in focus", CAMERA_COLOUR, [each.field for each in cameras])
    yield _lines("lines of sight", SIGHT_COLOUR, sights)


def _tallies(anatomy: Anatomy, box: Floats) -> Iterator[Json]:
    """Bins that reach far beyond the geometry, or have no end, are drawn to a little beyond it."""
    margin = (box[1] - box[0]) * (0 if anatomy.kind == "layers" else 1)
    edges = {
        each.name: _clipped(each.corners, box[0] - margin, box[1] + margin)[np.array(BOX_EDGES)]
        for each in anatomy.tallies
        if each.corners is not None
    }
    if len(edges) > MOST_TALLIES_NAMED:
        yield _lines("bounds of tallies", TALLY_COLOUR, list(np.concatenate([*edges.values()])))
    else:
        yield from (_lines(f"bounds of {name}", TALLY_COLOUR, list(edges[name])) for name in edges)
    points = [(t.name, at) for t in anatomy.tallies if t.points is not None for at in t.points]
    yield _points("points of tallies", TALLY_COLOUR, "diamond", points)


def _clipped(corners: Floats, low: Floats, high: Floats) -> Floats:
    """In layers, a tally with no bins along x or y has no width there, and means all of it."""
    is_upper = (np.arange(8)[:, None] >> np.arange(3)) & 1
    is_endless = (np.ptp(corners, axis=0) == 0) & [True, True, False]
    return np.clip(np.where(is_endless, np.where(is_upper, high, low), corners), low, high)
