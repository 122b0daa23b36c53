"""Sources with their beams, detectors, cameras and panels, where they fall on a plane."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from numpy.typing import NDArray
from scipy.spatial import ConvexHull

from mcsim import words
from mcsim.anatomy import Anatomy, Beam, Camera, Detector, Panel
from mcsim.axis import Floats
from mcsim.pictures.labels import Keys
from mcsim.pictures.planes import Plane

SOURCE_COLOUR, DETECTOR_COLOUR, PANEL_COLOUR = "#e8202a", "#1f6fff", "#00876c"
CAMERA_COLOUR = "#d96b00"
FIELD_LOOK: dict[str, Any] = {"linewidth": 1.5, "linestyle": (0, (5, 1.5))}
LENS_LOOK: dict[str, Any] = {"linewidth": 3, "solid_capstyle": "round"}
FAINT = 0.4
MOST_NAMED = 12
# Of more things than this, the markers are smaller, and those far from the plane are left out.
MANY = 12
FAR_SHARE = 0.12
# How far a beam that scatters at once is drawn into the geometry, as a share of the picture.
STUB_SHARE = 0.06
# Light whose mean direction is shorter than this has no beam to outline. A Lambertian one has 2/3.
WIDE_SPREAD = 0.85
MOST_CUT_RAYS = 200
THINNEST = 1e-4
ARROW_INCHES = 0.24
HALO = [patheffects.withStroke(linewidth=1.8, foreground="white")]


def draw_sources(
    axes: Axes, plane: Plane, anatomy: Anatomy, sources: Sequence[Beam] | None = None
) -> Keys:
    """The place, direction, beam and orbit of each: by default, of all the geometry's sources.

    A beam of X-rays is drawn right through the geometry, and any other a little way into it.
    """
    plane.frame(axes)
    sources = anatomy.sources if sources is None else sources
    if not sources:
        return {}
    places = np.array([source.position for source in sources], float)
    opacities = _opacities(plane, places, np.zeros(len(sources)))
    names = [source.name if source.name != "source" else "" for source in sources]
    keys = _mark(axes, plane, places, opacities, names, "source")
    is_xray = anatomy.particle == "xray"
    for source, opacity in zip(sources, opacities, strict=True):
        if opacity == 1 or len(sources) <= MANY:
            keys |= _draw_beam(axes, plane, anatomy, source, is_xray)
            keys |= _draw_orbit(axes, plane, source)
    is_drawn = (opacities > 0) & plane.shows(plane.flat(places))
    is_drawn &= [not _is_isotropic(_rays_of(source)[1]) for source in sources]
    directions = np.array([source.direction for source in sources], float)
    _draw_arrows(axes, plane, places[is_drawn], directions[is_drawn], opacities[is_drawn])
    return keys


def draw_detectors(axes: Axes, plane: Plane, anatomy: Anatomy) -> Keys:
    """The place and the rim of each. On layers, one with no direction lies flat on the face.

    A detector that is a whole face ends at the geometry's bounds.
    """
    plane.frame(axes)
    detectors = [
        each for each in anatomy.detectors if np.isfinite([*each.position, each.radius or 0]).all()
    ]
    if not detectors:
        return {}
    rims = [_rims_of(each, plane, anatomy) for each in detectors]
    places = np.array([each.position for each in detectors], float)
    reaches = np.array([np.ptp(plane.offsets(own[0])) / 2 for own in rims])
    opacities = _opacities(plane, places, reaches)
    for number, own in enumerate(rims):
        if len(own) == 2:  # A ring's centre is often the source, so its marker goes on the ring.
            places[number] = (own[0] + own[1])[plane.flat(own[0])[:, 0].argmax()] / 2
        if opacities[number] > 0:
            lines = _drawn_rims(plane, own)
            style = {"color": DETECTOR_COLOUR, "alpha": opacities[number], "linewidth": 1.3}
            axes.add_collection(LineCollection(lines, zorder=4, **style), autolim=False)
    names = [each.name for each in detectors]
    return _mark(axes, plane, places, opacities, names, "detector")


def draw_panels(axes: Axes, plane: Plane, panels: Sequence[Panel]) -> Keys:
    """The frame of each, which is a thick line where the panel is seen from its edge."""
    plane.frame(axes)
    keys: Keys = {}
    for panel in panels:
        frame = plane.flat(panel.corners)
        opacity = 1 if _meets(plane, panel.corners) else FAINT
        style: dict[str, Any] = {"color": PANEL_COLOUR, "linewidth": 2}
        axes.add_artist(Polygon(frame, fill=False, alpha=opacity, zorder=4, **style))
        if _overlaps(plane, frame):
            keys["panel"] = Line2D([], [], color=PANEL_COLOUR, linewidth=2)
    return keys


def draw_cameras(
    axes: Axes, plane: Plane, cameras: Sequence[Camera], *, with_sights: bool = True
) -> Keys:
    """The lens of each, its field in the focal plane, and the lines of sight between them."""
    plane.frame(axes)
    keys: Keys = {}
    for camera in [] if plane.is_revolved else cameras:
        is_met = _meets(plane, np.vstack([camera.lens, camera.field]))
        style: dict[str, Any] = {"color": CAMERA_COLOUR, "alpha": 1 if is_met else FAINT}
        style["zorder"] = 4
        is_ahead = abs(camera.axes[2] @ plane.normal) > 0.999
        if with_sights and not is_ahead:
            sights = list(plane.flat(camera.sight_lines))
            axes.add_collection(LineCollection(sights, lw=0.6, **style), autolim=False)
        lines = {"camera's field": (camera.field, FIELD_LOOK)}
        if not (is_ahead and camera.is_parallel):  # It would cover the field.
            lines["lens"] = camera.lens, LENS_LOOK
        for label, (line, look) in lines.items():
            drawn = plane.flat(line)
            # An edge that is drawn twice would fill the gaps of its own dashes.
            drawn = drawn[_ends_of(drawn)] if _is_edge_on(drawn) else drawn
            axes.add_artist(Line2D(*drawn.T, **(style | look)))
            if plane.shows(np.vstack([drawn, drawn.mean(axis=0)]), 0).any():
                keys[label] = Line2D([], [], color=CAMERA_COLOUR, **look)
    return keys


def _opacities(plane: Plane, places: Floats, reaches: Floats) -> Floats:
    distances = np.abs(plane.offsets(places)) - reaches
    is_too_far = (distances > FAR_SHARE * plane.size) & (len(places) > MANY)
    return np.where(distances <= plane.nearness, 1, np.where(is_too_far, 0, FAINT))


def _mark(
    axes: Axes, plane: Plane, places: Floats, opacities: Floats, names: Sequence[str], kind: str
) -> Keys:
    """Filled markers in the plane, and hollow ones off it."""
    drawn = plane.flat(places)
    is_shown = plane.shows(drawn) & (opacities > 0)
    colour, marker = (SOURCE_COLOUR, "o") if kind == "source" else (DETECTOR_COLOUR, "s")
    size = 5.5 if is_shown.sum() <= MANY else 3.5
    keys: Keys = {}
    for label, is_own, face, edge in (
        (kind, is_shown & (opacities == 1), colour, "white"),
        (f"{kind} off the plane", is_shown & (opacities < 1), "none", colour),
    ):
        if is_own.any():
            style: dict[str, Any] = {"marker": marker, "ms": size, "mfc": face, "mec": edge}
            style |= {"mew": 0.8, "ls": "", "zorder": 6 if face == colour else 5}
            style |= {} if face == colour else {"path_effects": HALO}
            axes.add_artist(Line2D(*drawn[is_own].T, clip_on=False, in_layout=False, **style))
            keys[label] = Line2D([], [], **style)
    is_named = is_shown if is_shown.sum() <= MOST_NAMED else is_shown & (opacities == 1)
    if is_named.sum() <= MOST_NAMED:
        # A name beside a heap of markers could belong to any of them.
        gaps = np.linalg.norm(drawn[is_named, None] - drawn[is_shown], axis=-1)
        is_named = is_named.copy()
        is_named[is_named] = (gaps < 0.025 * plane.size).sum(axis=1) == 1
        order = [i for i in np.argsort(-opacities, kind="stable") if is_named[i] and names[i]]
        for number in order:
            _write_name(axes, plane, drawn[number], names[number], colour)
    return keys


def _write_name(axes: Axes, plane: Plane, place: Floats, name: str, colour: str) -> None:
    """On the side toward the picture's middle, unless another name is already there."""
    name = words.shortened(name, 16)
    for other in axes.texts:
        apart = np.abs(np.array(getattr(other, "xy", np.inf)) - place) / plane.size
        if (apart < [0.02 * max(len(name), len(other.get_text())) + 0.02, 0.045]).all():
            return
    right, above = axes.transLimits.transform(place) < [0.85, 0.92]
    axes.annotate(
        name,
        (place[0], place[1]),
        ((4 if above else 6) * (1 if right else -1), 4 if above else -1.5),
        textcoords="offset points",
        ha="left" if right else "right",
        va="bottom" if above else "top",
        color=colour,
        fontsize=7.5,
        path_effects=HALO,
        parse_math=False,
        annotation_clip=False,
        in_layout=False,
        zorder=7,
    )


def _draw_arrows(
    axes: Axes, plane: Plane, places: Floats, directions: Floats, opacities: Floats
) -> None:
    """An arrow is shorter the more it points out of the plane."""
    flat = plane.flat_directions(directions)
    is_seen = np.linalg.norm(flat, axis=1) > 0.3
    if is_seen.any():
        axes.quiver(
            *plane.flat(places[is_seen]).T,
            *flat[is_seen].T * 1e-6 * plane.size,
            angles="xy",
            units="inches",
            scale_units="inches",
            scale=1e-6 * plane.size / (ARROW_INCHES if len(places) <= MANY else ARROW_INCHES / 2),
            width=0.014,
            headwidth=4.5,
            path_effects=[patheffects.withStroke(linewidth=0.9, foreground="white")],
            color=SOURCE_COLOUR,
            alpha=opacities[is_seen],
            zorder=5,
        )


def _rays_of(source: Beam) -> tuple[Floats, Floats]:
    """Of an orbit, only those that start from the view that is drawn."""
    starts, directions = np.asarray(source.starts, float), np.asarray(source.directions, float)
    if source.orbit is None or len(source.orbit) < 2:
        return starts, directions
    gaps = np.linalg.norm(source.orbit - source.position, axis=1)
    is_own = np.linalg.norm(starts - source.position, axis=1) <= np.sort(gaps)[1] / 2
    is_spread = np.linalg.norm(starts.mean(axis=0) - source.position) > gaps.max() / 4
    return (starts[is_own], directions[is_own]) if is_spread else (starts, directions)


def _is_isotropic(directions: Floats) -> bool:
    return bool(len(directions) and np.linalg.norm(directions.mean(axis=0)) < 0.3)


def _draw_beam(axes: Axes, plane: Plane, anatomy: Anatomy, source: Beam, is_xray: bool) -> Keys:
    """Seen from the side, its silhouette. Seen from ahead, where it crosses the plane."""
    starts, directions = _rays_of(source)
    if not len(starts):
        return {}
    is_wide = np.linalg.norm(directions.mean(axis=0)) < WIDE_SPREAD
    if is_wide and anatomy.particle == "optical" and not _is_isotropic(directions):
        return _draw_face(axes, plane, starts)
    points = starts
    if not _is_isotropic(directions):
        lengths = _beam_lengths(plane, anatomy, starts, directions, is_xray)
        points = np.vstack([starts, starts + lengths[:, None] * directions])
        slopes = directions @ plane.normal
        if abs(slopes.mean()) > 0.7 and not plane.is_revolved:
            steps = -plane.offsets(starts) / np.where(slopes == 0, np.nan, slopes)
            crosses = (steps >= 0) & (steps <= lengths)
            crossings = (starts + steps[:, None] * directions)[crosses]
            points = crossings if crosses.mean() > 0.5 else starts
    outline = hull_of(plane.flat(points))
    breadth = np.ptp(outline if is_xray else plane.flat(starts), axis=0).max() / plane.size
    is_short = (np.ptp(outline, axis=0) < 1.5 * STUB_SHARE * plane.sides).all()
    if is_short and breadth < 0.02:  # The marker and the arrow say as much.
        return {}
    if not _overlaps(plane, outline):
        return {}
    style: dict[str, Any] = {"color": SOURCE_COLOUR, "linewidth": 0.9, "linestyle": (0, (4, 2))}
    opacity = 0.9 if _meets(plane, points) else FAINT
    axes.add_artist(Polygon(outline, fill=False, alpha=opacity, zorder=3, **style))
    label = "beam" if source.orbit is None else "beam of one view"
    return {"extent of the source" if _is_isotropic(directions) else label: Line2D([], [], **style)}


def _draw_face(axes: Axes, plane: Plane, starts: Floats) -> Keys:
    """The whole of a source's face if it lies in the plane, and else where the plane cuts it."""
    offsets, points = plane.offsets(starts), starts
    if np.abs(offsets).max() > plane.nearness:
        above, below = (starts[side][:MOST_CUT_RAYS] for side in (offsets > 0, offsets <= 0))
        high, low = plane.offsets(above)[:, None, None], plane.offsets(below)[:, None]
        points = ((high * below - low * above[:, None]) / (high - low)).reshape(-1, 3)
    if not len(points):
        return {}
    outline = hull_of(plane.flat(points))
    if np.ptp(outline, axis=0).max() < 0.02 * plane.size or not _overlaps(plane, outline):
        return {}
    style: dict[str, Any] = {"color": SOURCE_COLOUR, "linewidth": 1.6}
    axes.add_artist(Polygon(outline, fill=False, zorder=3, joinstyle="round", **style))
    return {"emitting face": Line2D([], [], **style)}


def _beam_lengths(
    plane: Plane, anatomy: Anatomy, starts: Floats, directions: Floats, is_xray: bool
) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        steps = (anatomy.bounds[:, None, :] - starts) / directions
    entries = np.fmax(np.fmax.reduce(np.fmin(*steps), axis=1), 0)
    reach = np.linalg.norm(starts - plane.in_world(*plane.limits.mean(axis=1)), axis=1) + plane.size
    if not is_xray:
        hits = entries <= np.fmin.reduce(np.fmax(*steps), axis=1)
        entry = np.where(hits, entries, np.median(entries[hits]) if hits.any() else 0)
        entry = np.minimum(entry, 2 * np.median(entry))  # A grazing ray would go far aside.
        return np.asarray(np.minimum(entry + STUB_SHARE * plane.sides.min(), reach))
    for panel in anatomy.panels[:1]:
        normal = np.cross(*(panel.corners[[1, 3]] - panel.corners[0]))
        with np.errstate(divide="ignore", invalid="ignore"):
            to_panel = (panel.corners[0] - starts) @ normal / (directions @ normal)
        reach = np.where(to_panel > 0, np.minimum(to_panel, reach), reach)
    return np.asarray(reach)


def _draw_orbit(axes: Axes, plane: Plane, source: Beam) -> Keys:
    if source.orbit is None or not plane.shows(path := plane.flat(source.orbit)).any():
        return {}
    style: dict[str, Any] = {"color": SOURCE_COLOUR, "alpha": 0.6, "linewidth": 0.6, "ms": 2.5}
    style |= {"marker": "o", "linestyle": ""} if len(path) <= 72 else {}
    axes.add_artist(Line2D(*path.T, zorder=3, **style))
    return {"orbit": Line2D([], [], **style)}


def _rims_of(detector: Detector, plane: Plane, anatomy: Anatomy) -> list[Floats]:
    """Closed lines in the world, the outer one first."""
    if detector.direction is None:
        is_layered = anatomy.kind == "layers"
        return detector.rims(None if is_layered else np.array([plane.across, plane.up]))
    if detector.size is None or min(detector.size) > THINNEST * max(detector.size):
        return detector.rims()
    # A face is held as a slit that is seen from its edge, and that reaches past the geometry.
    sides = np.array([detector.sides[np.argmax(detector.size)], detector.direction])
    (corners,) = replace(detector, size=np.full(2, max(detector.size))).rims(sides)
    return [np.clip(corners, *anatomy.bounds)]


def _drawn_rims(plane: Plane, rims: Sequence[Floats]) -> list[Floats]:
    """A ring seen from its edge is drawn as its cut, with the gap in its middle."""
    lines = [plane.flat(rim) for rim in rims]
    if len(lines) == 1 or not (_is_edge_on(lines[0]) or plane.is_revolved):
        return lines
    return [np.array([line[end] for line in lines]) for end in _ends_of(lines[0])]


def _is_edge_on(line: Floats) -> bool:
    spans = np.linalg.svd(line - line.mean(axis=0), compute_uv=False)
    return bool(spans[1] <= 0.05 * spans[0])


def _ends_of(line: Floats) -> list[int]:
    """The places of the two points that lie farthest apart, of a closed line seen from its edge."""
    along = line[:, np.ptp(line, axis=0).argmax()]
    return [int(along.argmin()), int(along.argmax())]


def _meets(plane: Plane, points: Floats) -> bool:
    offsets = plane.offsets(points)
    return bool(offsets.min() <= plane.nearness and offsets.max() >= -plane.nearness)


def _overlaps(plane: Plane, drawn: Floats) -> bool:
    low, high = plane.limits.T
    return bool((drawn.min(axis=0) <= high).all() and (drawn.max(axis=0) >= low).all())


def hull_of(points: Floats) -> Floats:
    """Joggling lets Qhull take points that lie on one line, as those of a pencil beam do."""
    if len(points) < 4 or not np.ptp(points, axis=0).any():
        return points[:3]
    corners: NDArray[np.intp] = ConvexHull(points, qhull_options="QJ Pp").vertices
    return points[corners]
