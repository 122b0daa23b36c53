"""Draws a scenario before it runs: its materials in slices, with all that looks at them."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from scipy import ndimage

from mcsim import words
from mcsim.anatomy import Anatomy, Study
from mcsim.anatomy.amounts import amounts_in
from mcsim.anatomy.inputs import Viewable, opened
from mcsim.anatomy.studies import Case
from mcsim.axis import Floats, Places
from mcsim.pictures import overlays
from mcsim.pictures.framing import Framing, is_depth
from mcsim.pictures.instruments import hull_of
from mcsim.pictures.naming import LONGEST_WRITTEN, MOST_WRITTEN, NAME_STYLE
from mcsim.pictures.overlays import Keys, Plane, Section
from mcsim.pictures.picture import Picture
from mcsim.pictures.planes import SIDES
from mcsim.pictures.sections import REGION_COLOUR, is_painted

WIDTH, NARROWEST, TALLEST_ROW, MARGINS = 11.0, 6.0, 4.2, 0.75  # inches
# A slice is drawn to scale up to this shape.
MOST_STRETCHED = 8
TALLY_COLOURS = ("#5b21b6", "#0e7490", "#b45309", "#4d7c0f", "#9d174d", "#374151")
MOST_NAMED_LAYERS = 24
MOST_NAMED_MISSING = 12


def view(
    scenario: Viewable,
    *,
    at: Places | None = None,
    through: Sequence[float] | None = None,
    set: Mapping[str, Any] | None = None,
) -> Figure:
    """A figure of the materials, sources, detectors and tallies. Nothing is simulated.

    Args:
        scenario: Whatever `mcsim.run` takes, or a result.
        at: For `x`, `y` or `z`, the place of the only slice to draw, or a `slice` to zoom in on.
            For an axis of a study, such as `source` or `view`, the case to draw.
        through: The point (x, y, z) where the slices meet.
        set: Changes to the scenario, as for `mcsim.run`.
    """
    with opened(scenario, set or {}, at or {}) as (study, case):
        return draw_scene(study, case, at or {}, through)


def draw_scene(study: Study, case: Case, at: Places, through: Sequence[float] | None) -> Figure:
    anatomy = study.anatomy(case)
    framing = Framing.of(anatomy, at, through)
    rows = [
        [Plane.square_to(normal, framing.through[axis], *box) for axis, normal in framing.normals]
        for box in framing.boxes
    ]
    if anatomy.kind == "layers":  # A closer look changes only the view from the side.
        rows[1:] = [row[:1] for row in rows[1:]]
    shapes = [np.array([_drawn_shape(anatomy, plane) for plane in row]) for row in rows]
    heights = np.array([_row_height(row) for row in shapes]) + MARGINS
    needed = max(
        (height - MARGINS) * row.sum() + MARGINS * len(row)
        for height, row in zip(heights, shapes, strict=True)
    )
    picture = Picture(float(np.clip(needed, NARROWEST, WIDTH)), float(heights.sum()) + 0.9)
    parts = picture.subfigures(len(rows), 1, squeeze=False, height_ratios=heights)[:, 0]
    sections: list[Section] = []
    panels: list[Axes] = []
    keys: Keys = {}
    for part, row, own in zip(parts, rows, shapes, strict=True):
        for axes, plane, (axis, normal) in zip(
            _panels(part, own), row, framing.normals, strict=False
        ):
            sections.append(Section.of(anatomy, plane))
            panels.append(axes)
            keys |= _draw_slice(axes, sections[-1], normal)
            if anatomy.kind != "layers" or normal != "z":
                place = words.amount(framing.through[axis], anatomy.unit)
                axes.set_title(f"{normal} = {place}", fontsize=9)
    last_row = slice(-len(rows[-1]), None)
    _name_regions(panels[last_row], sections[last_row])
    remarks = _missing(study, case, sections)
    overlays.add_key(picture, overlays.material_keys(sections) | keys, remarks)
    picture.suptitle(_title(study, case), fontsize=10)
    picture.keep_names_literal()
    return picture


def _missing(study: Study, case: Case, sections: Sequence[Section]) -> list[str]:
    """A remark on the materials and regions that are in the geometry, and in none of the slices."""
    anatomy = sections[0].anatomy
    sought = is_painted(anatomy) | (sections[0].density is None)
    materials = {*np.flatnonzero(sought).tolist()}.difference(*(each.shown for each in sections))
    regions = {*range(len(anatomy.regions))}.difference(*(np.unique(s.region) for s in sections))
    unseen = {(False, anatomy.materials[number]) for number in materials}
    unseen |= {(True, anatomy.regions[number]) for number in regions}
    if not unseen:
        return []
    amounts = amounts_in(study, case)
    names = dict.fromkeys(
        "region " * (kind == "region") + words.shortened(name)
        for (kind, name), amount in zip(amounts.index, amounts.to_numpy()[:, 0], strict=True)
        if amount > 0 and (kind == "region", name) in unseen
    )
    listed = ", ".join([*names][:MOST_NAMED_MISSING])
    more = f" and {len(names) - MOST_NAMED_MISSING} more" * (len(names) > MOST_NAMED_MISSING)
    return [f"In the geometry, but not seen in these slices: {listed}{more}."] if names else []


def _name_regions(panels: Sequence[Axes], sections: Sequence[Section]) -> None:
    """Each is named on the slice that shows most of it, and beside it if the name would hide it."""
    anatomy = sections[0].anatomy
    shares = np.array(
        [
            np.bincount(each.region.ravel() + 1, minlength=len(anatomy.regions) + 1)[1:]
            / each.region.size
            for each in sections
        ]
    )
    present = np.flatnonzero(shares.any(axis=0))
    for number in present if len(present) <= MOST_WRITTEN else ():
        if (name := anatomy.regions[number]) in anatomy.materials:
            continue
        best = int(shares[:, number].argmax())
        section = sections[best]
        depths = ndimage.distance_transform_edt(np.pad(section.region == number, 1))[1:-1, 1:-1]
        deepest = np.argwhere(depths == depths.max())
        row, column = deepest[len(deepest) // 2]
        is_small = depths.max() < 0.04 * max(depths.shape)
        is_high = (row > len(depths) / 2) != panels[best].yaxis_inverted()
        panels[best].annotate(
            words.shortened(name, LONGEST_WRITTEN),
            (section.a[column], section.b[row]),
            (0, 16 * is_small * (-1 if is_high else 1)),
            textcoords="offset points",
            arrowprops={"arrowstyle": "-", "color": REGION_COLOUR, "lw": 0.6} if is_small else None,
            ha="center",
            va="center",
            color=REGION_COLOUR,
            **NAME_STYLE,
        )


def _drawn_shape(anatomy: Anatomy, plane: Plane) -> float:
    """Its width over its height."""
    if anatomy.kind == "layers" and plane.up[2]:
        return 3.5
    return float(np.clip(plane.sides[0] / plane.sides[1], 1 / MOST_STRETCHED, MOST_STRETCHED))


def _is_stacked(shapes: Floats) -> bool:
    """The side views of a flat scene lie one above the other, so that its plan can be large."""
    return len(shapes) == 3 and 0.6 < shapes[0] < 2 and shapes[1:].min() > 1.7 * shapes[0]


def _row_height(shapes: Floats) -> float:
    if _is_stacked(shapes):
        return TALLEST_ROW
    return float(min((WIDTH - MARGINS * len(shapes)) / shapes.sum(), TALLEST_ROW))


def _panels(part: FigureBase, shapes: Floats) -> list[Axes]:
    if not _is_stacked(shapes):
        return list(part.subplots(1, len(shapes), squeeze=False, width_ratios=list(shapes))[0])
    plan = shapes[0] * TALLEST_ROW
    grid = part.add_gridspec(
        2, 2, hspace=0.2, width_ratios=[plan, max(WIDTH - 2 * MARGINS - plan, 2)]
    )
    return [part.add_subplot(place) for place in (grid[:, 0], grid[0, 1], grid[1, 1])]


def _draw_slice(axes: Axes, section: Section, normal: str) -> Keys:
    anatomy, plane = section.anatomy, section.plane
    is_layered = anatomy.kind == "layers"
    axes.set_box_aspect(1 / _drawn_shape(anatomy, plane))
    if _drawn_shape(anatomy, plane) < 0.5:  # The usual numbers would run into each other.
        axes.locator_params(axis="x", nbins=1, min_n_ticks=1)
    plane.frame(axes)
    if normal != "z" and is_depth(anatomy):
        axes.invert_yaxis()
    overlays.draw_materials(axes, section)
    overlays.draw_outlines(axes, section)
    keys = overlays.draw_outlines(axes, section, "region") if anatomy.regions else {}
    keys |= overlays.draw_sources(axes, plane, anatomy)
    keys |= overlays.draw_detectors(axes, plane, anatomy)
    keys |= overlays.draw_panels(axes, plane, anatomy.panels)
    keys |= overlays.draw_cameras(axes, plane, anatomy.cameras)
    keys |= _draw_tallies(axes, plane, anatomy)
    if is_layered and normal != "z":
        _mark_layers(axes, anatomy, plane)
    across, up = (words.with_units(name, anatomy.unit) for name in SIDES[normal])
    axes.set(xlabel=across, ylabel=up)
    return keys


def _draw_tallies(axes: Axes, plane: Plane, anatomy: Anatomy) -> Keys:
    """The box of each one's bins, or its points. A box that the plane misses is faint."""
    placed = [t for t in anatomy.tallies if t.corners is not None or t.points is not None]
    keys: Keys = {}
    for number, (tally, colour) in enumerate(zip(placed, cycle(TALLY_COLOURS))):
        label = f"tally {tally.name}" if len(placed) <= len(TALLY_COLOURS) else "tallies"
        style: dict[str, Any] = {"color": colour if label != "tallies" else TALLY_COLOURS[0]}
        if tally.points is not None:
            style |= {"marker": "x", "markersize": 5, "linestyle": ""}
            is_near = np.abs(plane.offsets(tally.points)) <= plane.nearness
            for points, opacity in ((tally.points[is_near], 1), (tally.points[~is_near], 0.4)):
                axes.add_artist(Line2D(*plane.flat(points).T, alpha=opacity, zorder=5, **style))
        elif tally.corners is not None:
            # Dashes that start at different places let boxes with the same edge all show.
            style |= {"linewidth": 1.2, "linestyle": (2.5 * number, (2, 3))}
            corners = _with_endless_sides(tally.corners, anatomy, plane)
            offsets = plane.offsets(corners)
            opacity = 1 if offsets.min() <= plane.nearness >= -offsets.max() else 0.4
            outline = hull_of(plane.flat(corners))
            axes.add_artist(Polygon(outline, fill=False, alpha=opacity, zorder=3.5, **style))
        keys[label] = Line2D([], [], **style)
    return keys


def _with_endless_sides(corners: Floats, anatomy: Anatomy, plane: Plane) -> Floats:
    """In layers, a tally with no bins along x or y reaches on without end."""
    if anatomy.kind != "layers":
        return corners
    is_endless = (np.ptp(corners, axis=0) == 0) & [True, True, False]
    signs = 2 * ((np.arange(8)[:, None] >> np.arange(3)) & 1) - 1
    far = 10 * (np.abs(plane.limits).max() + np.abs(plane.origin).max())
    return np.where(is_endless, far * signs, corners)


def _mark_layers(axes: Axes, anatomy: Anatomy, plane: Plane) -> None:
    """A line at each face, since a thin layer can fall between two rows of the picture."""
    if len(anatomy.faces) <= MOST_NAMED_LAYERS:
        axes.hlines(anatomy.faces, *plane.limits[0], color="0.1", linewidth=0.4, zorder=2)


def _title(study: Study, case: Case) -> str:
    notes = [
        f"{words.shortened(axis.name)} = {axis.entry(case.get(axis.name, 0))}"
        for axis in study.axes
        if len(axis) > 1 and (axis.name != "source" or "source" in case)
    ]
    name = words.shortened(study.facts["name"]) or "geometry"
    return name + (f" ({', '.join(notes)})" if notes else "")
