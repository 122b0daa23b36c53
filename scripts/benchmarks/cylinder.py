"""A water cylinder with an aluminium rod, in a 90 kV beam that just covers a panel behind it."""

from collections.abc import Sequence
from typing import Any

VOXELS, SPACING = 128, 0.2
HALF_SIDE = VOXELS * SPACING / 2
RADIUS, HALF_HEIGHT = 10, 10
ROD_X, ROD_RADIUS = 4, 1.5
SOURCE_TO_AXIS, SOURCE_TO_PANEL, PANEL_SIDE = 60, 100, 40
LOWEST_KEV = 10
DENSITIES = {"air": 0.00120479, "water": 1.0, "aluminium": 2.6989}


def scenario(spectrum: Sequence[float]) -> dict[str, Any]:
    """It has no tallies. `spectrum` has the photons in each keV."""

    def upright(x: float, radius: float, material: str) -> dict[str, Any]:
        ends = {"from": [x, 0, -HALF_HEIGHT], "to": [x, 0, HALF_HEIGHT]}
        return {"cylinder": ends | {"radius": radius}, "material": material}

    names = {"air": "Air, Dry (near sea level)", "water": "Water, Liquid", "aluminium": "Al"}
    edges = list(range(LOWEST_KEV, LOWEST_KEV + len(spectrum) + 1))
    return {
        "particle": "xray",
        "units": {"length": "cm"},
        "materials": {name: {"nist": names[name], "density": DENSITIES[name]} for name in names},
        "geometry": {
            "voxels": {
                "shape": [VOXELS] * 3,
                "spacing": SPACING,
                "origin": [-HALF_SIDE] * 3,
                "fill": "air",
                "paint": [upright(0, RADIUS, "water"), upright(ROD_X, ROD_RADIUS, "aluminium")],
            }
        },
        "source": {
            "type": "collimated",
            "position": [0, -SOURCE_TO_AXIS, 0],
            "direction": [0, 1, 0],
            "up": [0, 0, 1],
            "size": [PANEL_SIDE] * 2,
            "distance": SOURCE_TO_PANEL,
            "spectrum": {"edges": edges, "weights": list(spectrum)},
        },
    }


def image(columns: int, rows: int) -> dict[str, Any]:
    panel = {"distance": SOURCE_TO_PANEL, "size": [PANEL_SIDE] * 2, "pixels": [columns, rows]}
    return {"score": "image", "panel": panel, "bins": {"scatter": "all"}}
