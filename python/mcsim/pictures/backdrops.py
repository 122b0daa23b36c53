"""The geometry and the instruments that go with a map or a curve of a tally."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from numpy.typing import NDArray

from mcsim import words
from mcsim.anatomy import Anatomy
from mcsim.axis import Axis, Floats
from mcsim.pictures import overlays, palette
from mcsim.pictures.labels import Keys
from mcsim.pictures.naming import NAME_STYLE
from mcsim.pictures.planes import Plane
from mcsim.pictures.quantity import Quantity
from mcsim.pictures.sections import Section
from mcsim.pictures.sheets import Sheet
from mcsim.pictures.style import Style

# These are scored on the surface, where no cut through the geometry belongs beneath them.
ON_SURFACE = ("reflectance", "transmittance", "escape", "reading")
FACES = {"reflectance": 0, "transmittance": 1}  # The low and the high face along z.
MOST_REGIONS_OUTLINED = 30
DENSEST_AIR = 0.1  # In g/cm3, with the noise of a scan.
MOST_BANDS, LINE_SAMPLES = 40, 2000


@dataclass(frozen=True, eq=False)
class Backdrop:
    """A plane of a tally's own axes, so that its drawing coordinates are the map's."""

    anatomy: Anatomy
    plane: Plane
    section: Section | None
    remark: str = ""
    is_scan: bool = False  # Then it shows through the field, and needs no outlines.

    @classmethod
    def of(cls, sheet: Sheet, limits: Floats, style: Style) -> "Backdrop | None":
        quantity, names = sheet.quantity, {sheet.across.name, sheet.up.name}
        is_cut = names < {*"xyz"} or names == {*"rz"}
        if not (is_cut and sheet.is_place and (style.anatomy or style.optodes)):
            return None
        if (anatomy := quantity.anatomy) is None:
            return None
        plane, remark = _plane_of(sheet, limits, anatomy)
        if not (style.anatomy and anatomy.materials) or quantity.score in ON_SURFACE:
            return cls(anatomy, plane, None)
        section = Section.of(anatomy, plane)
        is_slanted = quantity.own_frame is not None and np.abs(plane.normal).max() < 0.999
        if is_slanted and anatomy.spacing is not None:
            section, remark = section.rounded(anatomy.spacing.max()), "Outlines are smoothed."
        # The colours of relative errors must be the same on every map, so they are opaque.
        is_scan = section.density is not None and not quantity.is_relative_error
        return cls(anatomy, plane, section, remark * (anatomy.kind != "layers"), is_scan)

    def air_in(self, sheet: Sheet) -> NDArray[np.bool_] | bool:
        """The bins of a map that lie in a scan's air."""
        section = self.section
        if section is None or section.density is None:
            return False
        rows = np.searchsorted(section.b[:-1], sheet.up.values)
        columns = np.searchsorted(section.a[:-1], sheet.across.values)
        return np.asarray(section.density[np.ix_(rows, columns)] < DENSEST_AIR)

    def draw(self, axes: Axes, style: Style) -> Keys:
        keys: Keys = {}
        if self.section is not None:
            axes.set_facecolor("white")
            shaded = self.section
            if shaded.density is not None:  # Black air would darken the colours over it.
                is_air = shaded.density < DENSEST_AIR
                shaded = replace(shaded, material=np.where(is_air, -1, shaded.material))
            overlays.draw_materials(axes, shaded, grey=True)
            if not self.is_scan:
                overlays.draw_outlines(axes, self.section)
            if 0 < len(np.unique(self.section.region)) - 1 <= MOST_REGIONS_OUTLINED:
                keys |= overlays.draw_outlines(axes, self.section, "region")
        if style.optodes:
            anatomy = self.anatomy
            keys |= overlays.draw_sources(axes, self.plane, anatomy)
            keys |= overlays.draw_detectors(axes, self.plane, anatomy)
            keys |= overlays.draw_cameras(axes, self.plane, anatomy.cameras, with_sights=False)
        return keys


def remarks_on_camera(image: Quantity) -> list[str]:
    """Where u and v run. They and the line of sight are right-handed, as x, y and z are."""
    anatomy = image.anatomy if image.is_photograph else None
    name = image.name.partition("/")[0]
    camera = (
        next((each for each in anatomy.cameras if each.name == name), None) if anatomy else None
    )
    if camera is None:
        return []
    u, v = map(_direction_words, camera.axes[:2])
    return [f"u runs along {u} and v along {v}. A photograph is its mirror image."]


def _direction_words(unit: Floats) -> str:
    longest = int(np.abs(unit).argmax())
    if abs(unit[longest]) > 1 - 1e-9:
        return ("+" if unit[longest] > 0 else "\N{MINUS SIGN}") + "xyz"[longest]
    return words.point(unit.round(2) + 0.0)


def optode_places(quantity: Quantity) -> list[dict[str, float]]:
    """Where the source and the detector of a pair lie on its axes, so that a crop keeps them."""
    anatomy = quantity.anatomy if "pair" in quantity.fixed_at else None
    if anatomy is None:
        return []
    places = [each.position for each in anatomy.sources] + [d.position for d in anatomy.detectors]
    own = quantity.on_own_axes(np.reshape(places, (-1, 3)))
    return [dict(zip("xyz", place, strict=True)) for place in own if np.isfinite(place).all()]


def _plane_of(sheet: Sheet, limits: Floats, anatomy: Anatomy) -> tuple[Plane, str]:
    """With a remark where the map is a sum along an axis, and the plane only one cut of that."""
    quantity = sheet.quantity
    directions, origin = quantity.to_world[:3, :3].T, quantity.to_world[:3, 3]
    if "r" in (sheet.across.name, sheet.up.name):
        plane = Plane(origin, directions[0], directions[2], limits, is_revolved=True)
        return plane, "The anatomy is cut along the +x axis."
    across, up = ("xyz".index(axis.name) for axis in (sheet.across, sheet.up))
    third = 3 - across - up
    name, remark = "xyz"[third], ""
    if name in quantity.fixed_at:
        cut = quantity.fixed_at[name][1]
        at, thickness = cut.values[0], float(np.ptp(cut.edges))
    elif name == "z" and quantity.score in FACES:
        at, thickness = np.nan_to_num(anatomy.bounds[FACES[quantity.score], 2], posinf=0), 0
    else:
        at, thickness = _middle_of(anatomy, third), np.inf
        remark = f"The anatomy is cut at {name} = {words.amount(float(f'{at:.4g}'), anatomy.unit)}."
    plane = Plane(origin + at * directions[third], directions[across], directions[up], limits)
    return replace(plane, thickness=thickness), remark


def _middle_of(anatomy: Anatomy, axis: int) -> float:
    """Level with the source if that is inside, and else halfway through."""
    low, high = anatomy.bounds[:, axis]
    at = anatomy.sources[0].position[axis] if anatomy.sources else 0
    return float(at if low < at < high or not np.isfinite(high - low) else (low + high) / 2)


@dataclass(frozen=True)
class Band:
    """A stretch of one material along an axis."""

    name: str
    low: float
    high: float
    colour: tuple[float, float, float]


def bands_along(quantity: Quantity, axis: Axis) -> list[Band]:
    """The layers along z, or the materials along a line of bins. None if there is only one."""
    name = axis.name if axis.kind == "binned" else axis.caption
    others = [other for other in "xyz" if other != name]
    if len(others) != 2 or quantity.score in ON_SURFACE:
        return []
    if (anatomy := quantity.anatomy) is None:
        return []
    low, high = axis.edges[[0, -1]]
    if axis.kind != "binned":  # A chart of points has a margin about them.
        low, high = np.sort(axis.values)[[0, -1]] + np.ptp(axis.values) * np.array([-0.1, 0.1])
    if anatomy.kind == "layers" and name == "z":
        inside = anatomy.faces[(low < anatomy.faces) & (anatomy.faces < high)]
        edges = np.concatenate([[low], inside, [high]])
        place = dict.fromkeys(others, 0.0)
    elif all(other in quantity.fixed_at for other in others):
        edges = np.linspace(low, high, LINE_SAMPLES + 1)
        place = {other: quantity.fixed_at[other][1].values[0] for other in others}
    else:
        return []
    own = np.broadcast_arrays(*(place.get(each, (edges[1:] + edges[:-1]) / 2) for each in "xyz"))
    found = anatomy.sample(quantity.in_world(np.column_stack(own)))
    starts = np.flatnonzero(np.diff(found.material, prepend=-2))
    colours = palette.material_colours(anatomy.materials)
    bands = [
        Band(anatomy.materials[number], edges[first], edges[end], tuple(colours[number]))
        for number, first, end in zip(
            found.material[starts], starts, [*starts[1:], -1], strict=True
        )
        if number >= 0
    ]
    return bands if 1 < len(starts) <= MOST_BANDS else []


def draw_bands(axes: Axes, bands: Sequence[Band], inches: float) -> Keys:
    """Tints a curve's background, and names each band at its top, or in a legend if any is thin."""
    keys: Keys = {}
    low, high = axes.get_xlim()
    shown = [band for band in bands if band.high > low and band.low < high]
    ends = np.clip([(band.low, band.high) for band in shown], low, high).reshape(-1, 2)
    shares = (axes.transScale + axes.transLimits).transform(
        np.column_stack([ends.ravel(), np.ones(ends.size)])
    )
    widths = inches * np.diff(shares[:, 0])[::2]
    is_named = all(width > 0.062 * len(b.name) for b, width in zip(shown, widths, strict=True))
    for band, middle in zip(shown, shares[:, 0].reshape(-1, 2).mean(axis=1), strict=True):
        axes.axvspan(band.low, band.high, color=band.colour, alpha=0.22, linewidth=0, zorder=0)
        axes.axvspan(
            band.low,
            band.high,
            0.94,
            1,
            facecolor=band.colour,
            alpha=0.75,
            edgecolor="0.3",
            linewidth=0.4,
            zorder=0.5,
        )
        if is_named:
            axes.text(
                middle,
                0.968,
                band.name,
                transform=axes.transAxes,
                ha="center",
                va="center",
                fontsize=7.5,
            )
        else:
            keys[band.name] = Patch(
                facecolor=band.colour, alpha=0.75, edgecolor="0.3", linewidth=0.4
            )
    axes.set_xlim(low, high)
    return keys


def draw_faces(axes: Axes, bands: Sequence[Band], is_across: bool) -> None:
    """Marks and names the layers on a map of depth against something else."""
    for band in bands:
        if band is not bands[0]:
            (axes.axvline if is_across else axes.axhline)(band.low, color="0.1", linewidth=0.6)
        low, high = sorted(axes.get_xlim() if is_across else axes.get_ylim())
        top, bottom = max(band.low, low), min(band.high, high)
        if bottom - top > 0.05 * (high - low):
            middle = (top + bottom) / 2
            axes.text(
                *((middle, 0.98) if is_across else (0.98, middle)),
                band.name,
                transform=axes.get_xaxis_transform() if is_across else axes.get_yaxis_transform(),
                ha="center" if is_across else "right",
                va="top" if is_across else "center",
                rotation=90 * is_across,
                **NAME_STYLE,
            )
