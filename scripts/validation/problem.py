"""A problem with an independent answer, and the words in which its scenario is written."""

import itertools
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
