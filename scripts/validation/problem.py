"""A problem with an independent answer, and the words in which its scenario is written."""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.volumes import Volume
from validation.figures import Figure
from validation.result import Result

Keys = dict[str, Any]


@dataclass(frozen=True)
class Twin:
    """A second run of a problem, which gives the answers."""

    histories: float  # on a GPU
    keys: Keys  # They replace the problem's.


@dataclass(frozen=True)
class Problem:
    name: str
    histories: float  # on a GPU
    keys: Keys  # of the scenario. They replace those of `base`.
    figures: Callable[[Result], Iterable[Figure]]
    base: Path | Volume | None = None
    twin: Twin | None = None
    # With several, each runs all the histories, whatever the scale, and leads every tally's axes.
    seeds: int = 1
    write_files: Callable[[Path], None] | None = None  # It puts what `keys` name in a folder.


def even(end: float, count: int, start: float = 0) -> Keys:
    return {"from": start, "to": end, "count": count}


def tally(score: str, **bins: Any) -> Keys:
    return {"score": score, "bins": bins} if bins else {"score": score}


def layers(*stack: tuple[str, float | str]) -> Keys:
    return {"layers": [{"material": name, "thickness": depth} for name, depth in stack]}


def box(low: Sequence[float], high: Sequence[float], **keys: Any) -> Keys:
    return {"box": {"min": low, "max": high}, **keys}


def ball(radius: float, **keys: Any) -> Keys:
    return {"sphere": {"center": [0, 0, 0], "radius": radius}, **keys}


def meshed(sides: Sequence[float], depths: Sequence[float], materials: Sequence[str]) -> Keys:
    """Layers between `depths`, each of six tetrahedra, with the same two `sides` along x and y."""
    elements = [
        [*itertools.accumulate(steps, initial=4 * layer), layer + 1]
        for layer in range(len(materials))
        for steps in itertools.permutations((1, 2, 4))
    ]
    nodes = [[x, y, z] for z in depths for y in sides for x in sides]
    labels = {str(label): name for label, name in enumerate(materials, 1)}
    return {"tetrahedra": {"nodes": nodes, "elements": elements, "labels": labels}}


def endless(material: str) -> Keys:
    return {
        "solids": [box([-50] * 3, [50] * 3, material=material)],
        "boundaries": {"all": "mirror"},
    }


ENDLESS_SIDES = {"all": "periodic", "z_min": "open", "z_max": "open"}


def stack_as_shapes(stack: Sequence[tuple[str, float]], scale: float) -> dict[str, Keys]:
    """The same layers in each other geometry. They must be whole quarters of `scale` thick."""
    half_width, spacing = 2 * scale, scale / 4
    depths = [0.0, *itertools.accumulate(depth for _, depth in stack)]
    boxes = [
        box([-half_width, -half_width, 0], [half_width, half_width, end], material=material)
        for (material, _), end in zip(stack, depths[1:], strict=True)
    ][::-1]
    voxels = {
        "shape": [16, 16, round(depths[-1] / spacing)],
        "spacing": spacing,
        "origin": [-half_width, -half_width, 0],
        "paint": boxes,
    }
    # A mesh has no periodic faces, so it is made too wide for light to reach its sides.
    sides = [-500 * half_width, 500 * half_width]
    return {
        "voxels": {"voxels": voxels, "boundaries": ENDLESS_SIDES},
        "solids": {"solids": boxes, "boundaries": ENDLESS_SIDES},
        "tetrahedra": meshed(sides, depths, [material for material, _ in stack]),
    }


def slab_variants(material: str, thickness: float, target: str) -> dict[str, Keys]:
    """Keys that change how a slab is simulated, but not its answers. `target` names a tally."""
    shapes = stack_as_shapes([(material, thickness)], thickness)
    smooth = shapes["voxels"] | {"voxels": shapes["voxels"]["voxels"] | {"surface": "smooth"}}
    return {kind: {"geometry": shape} for kind, shape in (shapes | {"smooth": smooth}).items()} | {
        "steered": {"splitting": {"toward": f"tallies.{target}"}}
    }


FACES = {"R": "reflectance", "T": "transmittance"}


def heading(cosine: float, degrees: float = 0) -> list[float]:
    """The direction with this cosine to the z axis, at an azimuth from the x axis."""
    sine, azimuth = math.sqrt(1 - cosine**2), math.radians(degrees)
    return [sine * math.cos(azimuth), sine * math.sin(azimuth), cosine]


def far_camera(direction: Sequence[float], na: float, **bins: Any) -> Keys:
    """A tally of one pixel of 200 by 200, for the light that leaves the origin this way."""
    camera = {
        "position": [1000 * part for part in direction],
        "direction": [-part for part in direction],
        "size": [FAR_FIELD, FAR_FIELD],
        "pixels": [1, 1],
        "na": na,
        "focus": 1000,
    }
    return tally("image", **bins) | {"camera": camera, "basis": "meridian"}


FAR_FIELD = 200


def per_steradian(na: float) -> float:
    """The factor that turns the value of a `far_camera` into a share for each steradian."""
    return FAR_FIELD**2 / (math.tau * (1 - math.sqrt(1 - na**2)))
