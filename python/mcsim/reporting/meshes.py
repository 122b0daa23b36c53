"""Describes the surfaces of one geometry to the page's script, and chooses how each looks."""

from dataclasses import replace

import numpy as np
from matplotlib.colors import to_hex

from mcsim import words
from mcsim.anatomy import Samples
from mcsim.axis import Floats
from mcsim.pictures import palette
from mcsim.pictures.sections import REGION_COLOUR
from mcsim.reporting.label_grids import LabelGrid, Survey
from mcsim.reporting.opacities import FAINT, HIDDEN, opacities_of
from mcsim.reporting.packing import Json, packed
from mcsim.reporting.surfaces import Cells, Surface, cells_of, surfaces_of

PIECE = 0.06  # The length of the piece of a lattice that is drawn, as a share of its width.
MOST_REGIONS, REGION_CELLS, REGION_TRIANGLES, REGION_OPACITY = 12, 1 << 20, 40_000, 0.6


def meshes_of(survey: Survey, fine: LabelGrid, most_triangles: float) -> tuple[list[Json], str]:
    """One for each material that is found, and a note of what they lack."""
    anatomy = survey.anatomy
    grid, cells = cells_of(survey, fine, most_triangles)
    surfaces, note = _shortened(survey, cells, surfaces_of(survey, cells))
    legend = legend_of(anatomy.materials, palette.material_colours(anatomy.materials))
    opacities = opacities_of(anatomy, cells)
    meshes = [legend[each.material] | _mesh(each, opacities[each.material]) for each in surfaces]
    return meshes, f"The surfaces come from {spacing_of(grid, anatomy.unit)}.{note}"


def region_meshes_of(survey: Survey) -> list[Json]:
    """They start hidden, since the surface of a region is often that of a material too."""
    anatomy = survey.anatomy
    if not 0 < len(anatomy.regions) <= MOST_REGIONS or anatomy.kind == "layers":
        return []

    def locate(points: Floats) -> Samples:
        found = anatomy.sample(points)
        return replace(found, material=found.region)

    survey = replace(survey, anatomy=replace(anatomy, materials=anatomy.regions, locate=locate))
    _, cells = cells_of(survey, survey.grid(REGION_CELLS), REGION_TRIANGLES)
    return [
        _mesh(each, REGION_OPACITY)
        | {"name": f"region {anatomy.regions[each.material]}", "colour": REGION_COLOUR}
        | {"hidden": True}
        for each in surfaces_of(survey, cells)
    ]


def legend_of(names: list[str], colours: Floats) -> list[Json]:
    pairs = zip(names, colours, strict=True)
    return [{"name": name, "colour": to_hex(tuple(colour))} for name, colour in pairs]


def spacing_of(grid: LabelGrid, unit: str) -> str:
    widths = [words.amount(float(f"{np.diff(edges).max():.2g}")) for edges in grid.edges]
    shown = widths if len(set(widths)) > 1 else widths[:1]
    return f"samples up to {' by '.join(shown)} {unit} apart"


def _shortened(survey: Survey, cells: Cells, surfaces: list[Surface]) -> tuple[list[Surface], str]:
    """A thousand long pins hide each other and are slow to draw, and a piece shows as much."""
    sides, middle = survey.high - survey.low, (survey.high + survey.low) / 2
    is_extruded = np.array([len(edges) == 2 for edges in cells.edges])
    length = PIECE * sides[~is_extruded].max(initial=0)
    if not cells.is_stepped or is_extruded.sum() != 1 or sides[is_extruded][0] <= length:
        return surfaces, ""
    shares = np.where(is_extruded, length / sides, 1)
    return [replace(each, points=middle + (each.points - middle) * shares) for each in surfaces], (
        f" The geometry is the same all along {'xyz'[is_extruded.argmax()]}, and the 3-D view "
        f"shows only {length:.2g} of its {sides[is_extruded][0]:g} {survey.anatomy.unit}."
    )


def _mesh(surface: Surface, opacity: float) -> Json:
    return {
        "points": [packed(each, "float32") for each in surface.points.T],
        "corners": [packed(each, "int32") for each in surface.triangles.T],
        "opacity": opacity or FAINT,
        "hidden": opacity == HIDDEN,
        "flat": surface.is_flat,
    }
