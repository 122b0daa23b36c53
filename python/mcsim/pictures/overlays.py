"""Draws a geometry, with its sources and detectors, on matplotlib axes.

A `Plane` is a rectangle in the world. A `Section` is the geometry sampled on a plane, once, for
all that is drawn of it:

    plane = Plane.square_to("y", 12.0, *anatomy.bounds)  # x across and z up, at y = 12
    section = Section.of(anatomy, plane)
    draw_materials(axes, section)  # or with grey=True, beneath a field
    draw_outlines(axes, section)  # or with of="region"
    keys = material_keys([section])
    keys |= draw_sources(axes, plane, anatomy)
    keys |= draw_detectors(axes, plane, anatomy)
    keys |= draw_panels(axes, plane, anatomy.panels)
    keys |= draw_cameras(axes, plane, anatomy.cameras)
    add_key(figure, keys)

Axes that have no limits yet get the plane's, and the limits never change after that. So invert
an axis, or set wider limits, before or after as you like. Labels and the aspect are the caller's.

The functions that draw things give their entries for a legend, as a dict from label to handle.
The dicts of several planes join with `|`. Things off the plane are drawn fainter, where they
project onto it. For other drawing libraries there are `material_colours`, `Section.image` and
`Section.borders`, which give plain arrays.
"""

from mcsim.pictures.instruments import draw_cameras, draw_detectors, draw_panels, draw_sources
from mcsim.pictures.labels import Keys, add_key
from mcsim.pictures.palette import material_colours
from mcsim.pictures.planes import Plane
from mcsim.pictures.sections import (
    Section,
    draw_materials,
    draw_outlines,
    is_shaded_by_density,
    material_keys,
)

__all__ = [
    "Keys",
    "Plane",
    "Section",
    "add_key",
    "draw_cameras",
    "draw_detectors",
    "draw_materials",
    "draw_outlines",
    "draw_panels",
    "draw_sources",
    "is_shaded_by_density",
    "material_colours",
    "material_keys",
]
