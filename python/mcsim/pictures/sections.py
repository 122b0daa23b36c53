"""A geometry sampled on a plane, and drawn as filled materials or as their outlines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import contourpy
import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from numpy.typing import NDArray
from scipy import ndimage

from mcsim.anatomy import Anatomy
from mcsim.axis import Floats
from mcsim.pictures import palette
from mcsim.pictures.films import Labels, films_in
from mcsim.pictures.labels import Keys
from mcsim.pictures.planes import Plane

Outlined = Literal["material", "region"]

PIXELS, FEWEST_PIXELS = 500, 120  # along the longer and the shorter side
# In g/cm3: between air or lung and soft tissue, and between that and bone.
DENSITY_BORDERS = (0.6, 1.25)
MOST_OUTLINED = 64
REGION_COLOUR = "#d6249f"
# Halving the gap between two samples this often puts a border well within a printed dot.
BISECTIONS = 4
# An outline with more corners than this goes into an SVG or a PDF as an image.
MOST_VECTOR_CORNERS = 40_000
# Above this many corners for each sample, full lines would hide what lies beneath them.
CROWDED = 0.07
FILM_WIDTH = 2.0  # points
SCAN_PREFIX = "ct_"  # The names of a scan's own tissues start with this.


@dataclass(frozen=True, eq=False)
class Section:
    """The arrays are images: rows go up the plane from its least b, and columns go across."""

    anatomy: Anatomy
    plane: Plane
    a: Floats
    b: Floats
    material: Labels
    region: Labels
    density: Floats | None  # Only where it shades the picture.
    is_rounded: bool = False

    @classmethod
    def of(cls, anatomy: Anatomy, plane: Plane, pixels: int | None = None) -> "Section":
        pixels = pixels or PIXELS
        counts = np.maximum(pixels * plane.sides / plane.size, min(pixels, FEWEST_PIXELS))
        a, b = (
            low + (high - low) * (np.arange(count) + 0.5) / count
            for (low, high), count in zip(plane.limits, counts.astype(int), strict=True)
        )
        found = anatomy.sample(plane.in_world(a[None, :], b[:, None]))
        density = np.asarray(found.density, float) if is_shaded_by_density(anatomy) else None
        return cls(anatomy, plane, a, b, found.material, found.region, density)

    @cached_property
    def films(self) -> dict[int, Floats]:
        """Points (a, b) along the layers of each material that are thinner than a pixel or two."""
        first, steps = (
            np.array([self.a[0], self.b[0]]),
            self.plane.sides / self.material.shape[::-1],
        )
        spacing = self.anatomy.spacing
        is_drawn = is_painted(self.anatomy) | (self.density is None)
        if self.is_rounded or (spacing is not None and spacing.min() > steps.max()):
            return {}  # The pixels show every voxel.

        def lookup(places: Floats) -> Labels:
            a, b = np.moveaxis(first + steps * places[..., ::-1], -1, 0)
            return self.anatomy.sample(self.plane.in_world(a, b)).material

        found = films_in(self.material, lookup) if is_drawn.any() else {}
        return {n: first + steps * own[:, ::-1] for n, own in found.items() if is_drawn[n]}

    @cached_property
    def shown(self) -> set[int]:
        """The numbers of the materials that it shows."""
        return {*np.unique(self.material).tolist(), *self.films} - {-1}

    def rounded(self, length: float) -> "Section":
        """With corners smoothed over this length, for a plane that cuts voxels at a slant."""
        blur = (
            np.ceil(length * np.array(self.material.shape) / self.plane.sides[::-1]).astype(int) | 1
        )
        best, material = np.zeros(self.material.shape), self.material.copy()
        for label in np.unique(self.material):
            share = ndimage.uniform_filter(
                ndimage.uniform_filter(1.0 * (self.material == label), blur), blur
            )
            material[share > best], best = label, np.maximum(share, best)
        return replace(self, material=material, is_rounded=True)

    def image(self, grey: bool = False) -> NDArray[np.uint8]:
        """Red, green, blue and opacity. The surroundings are clear."""
        is_plain = grey and self.density is None
        colours_of = palette.material_greys if is_plain else palette.material_colours
        colours = colours_of(self.anatomy.materials)
        table = np.round(255 * np.column_stack([colours, np.ones(len(colours))])).astype(np.uint8)
        image: NDArray[np.uint8] = table.take(self.material, axis=0)
        if self.density is not None:
            is_scanned = ~is_painted(self.anatomy)[self.material]
            greys = np.round(255 * palette.density_greys(self.density[is_scanned]))
            image[is_scanned, :3] = greys[:, None]
        image[self.material < 0, 3] = 0
        return image

    def borders(self, of: Outlined = "material") -> Floats:
        """The corners (a, b) of the lines between materials or regions. NaN parts the lines."""
        if of == "material" and self.density is not None:
            return self._density_borders(self.density)
        labels = getattr(self, of)
        present, counts = np.unique(labels, return_counts=True)
        largest = np.sort(present[np.argsort(-counts)[:MOST_OUTLINED]])
        # Taking each label out once it is outlined draws every border only once.
        is_done = np.zeros(labels.shape, bool)
        lines = [np.empty((0, 2))]
        for label in largest[: len(present) - 1]:
            is_own = labels == label
            lines.append(_border_of(is_own, is_done))
            is_done |= is_own
        return self._refined(np.concatenate(lines), of)

    def _density_borders(self, density: Floats) -> Floats:
        """A scan's noise would be outlined too, so it is smoothed over a voxel or so."""
        voxel = 0 if self.anatomy.spacing is None else float(np.min(self.anatomy.spacing))
        blur = np.clip(0.7 * voxel * np.array(density.shape) / self.plane.sides[::-1], 1.5, 12)
        smooth = ndimage.gaussian_filter(np.where(self.material < 0, 0.0, density), blur)
        tracer = contourpy.contour_generator(self.a, self.b, smooth, line_type="Separate")
        lines = [line for level in DENSITY_BORDERS for line in tracer.lines(level)]
        return _joined([line for line in lines if line is not None and len(line) > 8 * blur.max()])

    def _refined(self, corners: Floats, of: Outlined) -> Floats:
        """From columns and rows to a and b, with each corner moved onto the true border."""
        is_corner = ~np.isnan(corners[:, 0])
        if not is_corner.any():
            return np.empty((0, 2))
        first, last = (ends(corners[is_corner]).astype(int).T for ends in (np.floor, np.ceil))
        own = getattr(self, of)[first[1], first[0]][:, None]
        near, far = (np.column_stack([self.a[i], self.b[j]]) for i, j in (first, last))
        for _ in range(0 if self.is_rounded and of == "material" else BISECTIONS):
            middle = (near + far) / 2
            found = self.anatomy.sample(self.plane.in_world(*middle.T))
            is_same = getattr(found, of)[:, None] == own
            near, far = np.where(is_same, middle, near), np.where(is_same, far, middle)
        corners[is_corner] = (near + far) / 2
        return corners


def is_shaded_by_density(anatomy: Anatomy) -> bool:
    """Whether the density varies within its materials, as in a CT."""
    if anatomy.kind != "voxels":
        return False
    found = anatomy.sample_at_random(4000)
    if found.density is None:
        return False
    pairs = np.unique(np.column_stack([found.material, np.nan_to_num(found.density)]), axis=0)
    return len(pairs) > len(np.unique(found.material))


def is_painted(scan: Anatomy) -> NDArray[np.bool_]:
    """For each material, whether it was added to a CT scan. Without the default names, none was."""
    is_tissue = np.array([name.startswith(SCAN_PREFIX) for name in scan.materials], bool)
    return np.asarray(~is_tissue & is_tissue.any())


def draw_materials(axes: Axes, section: Section, *, grey: bool = False) -> None:
    """Fills each material with its colour, or with a grey that leaves the colours to a field."""
    section.plane.frame(axes)
    left, right, bottom, top = section.plane.limits.ravel()
    axes.imshow(
        section.image(grey),
        origin="lower",
        extent=(left, right, bottom, top),
        aspect=axes.get_aspect(),
        zorder=0,
    )
    colours = palette.material_colours(section.anatomy.materials)
    lines = dict(section.films)
    if section.density is not None:  # A field would hide what is painted on a scan.
        for number in section.shown & {*np.flatnonzero(is_painted(section.anatomy)).tolist()}:
            is_own = section.material == number
            rows, columns = np.nonzero(is_own & ~ndimage.binary_erosion(is_own))
            rim = np.column_stack([section.a[columns], section.b[rows]])
            lines[number] = np.concatenate([rim, lines.get(number, rim[:0])])
    dots: dict[str, Any] = {"marker": "s", "markersize": FILM_WIDTH, "markeredgewidth": 0}
    for number, points in lines.items():
        line = Line2D(*points.T, color=tuple(colours[number]), linestyle="", **dots)
        line.set(zorder=2.5, rasterized=True, snap=False)
        axes.add_artist(line)


def draw_outlines(axes: Axes, section: Section, of: Outlined = "material", **style: Any) -> Keys:
    """The borders between materials, or dashed ones round regions. `style` is a patch's."""
    section.plane.frame(axes)
    corners = section.borders(of)
    if not len(corners):
        return {}
    crowding = max(1, len(corners) / section.material.size / CROWDED)
    style = {
        "edgecolor": "0.1" if of == "material" else REGION_COLOUR,
        "linewidth": max(0.15, 0.5 / crowding) if of == "material" else 0.9,
        "linestyle": "-" if of == "material" else (0, (3, 1.5)),
        "alpha": max(0.25, 0.8 / crowding**0.5),
        "fill": False,
        **style,
    }
    is_large = len(corners) > MOST_VECTOR_CORNERS
    axes.add_artist(PathPatch(Path(corners), zorder=2, rasterized=is_large, **style))
    return {"region": Patch(**style)} if of == "region" else {}


def material_keys(sections: Sequence[Section], *, grey: bool = False) -> Keys:
    """The materials that these sections of one geometry show. A CT has a few densities instead."""
    anatomy = sections[0].anatomy
    names, shown = anatomy.materials, sorted(set().union(*(each.shown for each in sections)))
    colours = palette.material_colours(names)
    if sections[0].density is not None:
        densities, painted = np.array([0.3, 1, 1.8]), is_painted(anatomy)
        greys = zip(densities, palette.density_greys(densities), strict=True)
        keys: Keys = {f"{density:g} g/cm³": _swatch(str(shade)) for density, shade in greys}
        return keys | {names[n]: _swatch(colours[n]) for n in shown if painted[n]}
    fills = palette.material_greys(names) if grey else colours
    return {
        names[n]: Line2D([], [], color=tuple(colours[n]), linewidth=FILM_WIDTH)
        if _is_only_film(sections, n)
        else _swatch(fills[n])
        for n in shown
    }


def _is_only_film(sections: Sequence[Section], number: int) -> bool:
    on_films = sum(len(each.films.get(number, ())) for each in sections)
    return (
        on_films > 0 and sum((each.material == number).sum() for each in sections) <= 2 * on_films
    )


def _swatch(colour: Any) -> Patch:
    return Patch(facecolor=colour, edgecolor="0.25", linewidth=0.5)


def _border_of(is_own: NDArray[np.bool_], is_done: NDArray[np.bool_]) -> Floats:
    """In columns and rows, and without the stretches that run along what is done."""
    tracer = contourpy.contour_generator(z=is_own.astype(float), line_type="Separate")
    corners = _joined(tracer.lines(0.5))
    places = np.nan_to_num(corners[:, ::-1]).T
    is_old = (
        is_done[tuple(np.floor(places).astype(int))] | is_done[tuple(np.ceil(places).astype(int))]
    )
    is_new = ~is_old & ~np.isnan(corners[:, 0])
    # One old corner at each end of a stretch joins it to the line that it meets.
    is_kept = ndimage.binary_dilation(is_new) if len(corners) else is_new
    corners[~is_kept] = np.nan
    return np.asarray(corners[is_kept | np.roll(is_kept, 1)])


def _joined(lines: Sequence[Any]) -> Floats:
    gap = np.full((1, 2), np.nan)
    return np.concatenate([gap[:0], *(part for line in lines for part in (line, gap))])
