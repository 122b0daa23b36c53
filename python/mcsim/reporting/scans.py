"""Simplifies a CT scan, whose noise scatters its two dozen materials like confetti."""

from dataclasses import replace
from itertools import compress

import numpy as np

from mcsim.anatomy import Anatomy, Samples
from mcsim.axis import Floats
from mcsim.pictures import palette
from mcsim.pictures.sections import DENSITY_BORDERS, is_painted, is_shaded_by_density

FEWEST_MATERIALS = 9
BORDERS = (0.1, *DENSITY_BORDERS)  # g/cm3
CLASSES = ["air", "lung", "soft tissue", "bone"]
NOTE = (
    "In 3-D and in outlines, the scan is divided by density into air, lung, soft tissue and bone, "
    "at {:g}, {:g} and {:g} g/cm³, so blurred skin counts as lung. In the slices, denser "
    "materials are lighter."
).format(*BORDERS)


def is_scan(anatomy: Anatomy) -> bool:
    return len(anatomy.materials) >= FEWEST_MATERIALS and is_shaded_by_density(anatomy)


def by_density(scan: Anatomy) -> Anatomy:
    """With a few classes of density in place of its tissues. Painted materials are kept."""
    painted = is_painted(scan)
    numbers = len(CLASSES) + np.cumsum(painted) - 1

    def locate(points: Floats) -> Samples:
        found = scan.sample(points)
        classes = np.digitize(np.asarray(found.density), BORDERS)
        classes = np.where(painted[found.material], numbers[found.material], classes)
        return replace(found, material=np.where(found.material < 0, -1, classes))

    names = [*CLASSES, *compress(scan.materials, painted)]
    return replace(scan, materials=names, locate=locate)


def greys_of(scan: Anatomy) -> Floats:
    """Red, green and blue for each tissue, by its mean density. Painted materials have colours."""
    found = scan.sample_at_random(100_000)
    sums, counts = (
        np.bincount(found.material + 1, weights, len(scan.materials) + 1)[1:]
        for weights in (found.density, None)
    )
    greys = np.where(counts, palette.density_greys(sums / np.maximum(counts, 1)), 1)
    colours = palette.material_colours(scan.materials)
    return np.where(is_painted(scan)[:, None], colours, greys[:, None])
