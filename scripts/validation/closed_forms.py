"""Fluence, where a formula gives it."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path

from validation.figures import Figure, profile
from validation.problem import ENDLESS_SIDES, Keys, Problem, ball, endless, even, layers, tally
from validation.references import exact
from validation.result import Result

LIGHT_SPEED = 299.792458  # mm/ns
BINS = 10


def matches(**expected: list[float]) -> Callable[[Result], Iterator[Figure]]:
    """Each argument names a tally, and gives its bins."""

    def figures(result: Result) -> Iterator[Figure]:
        for name, values in expected.items():
            if len(values) == 1:
                yield Figure(name, result.tallies[name][0], exact(values[0]))
            else:
                yield from profile(name, result.tallies[name], list(map(exact, values)))

    return figures


def decay(rate: float, end: float) -> list[float]:
    """The mean of exp(-rate x) in each bin from 0 to `end`."""
    step = rate * end / BINS
    return [math.exp(-step * index) * -math.expm1(-step) / step for index in range(BINS)]


def mean_path(name: str, geometry: Keys, bins: Keys, area: float = 1) -> Problem:
    """Diffuse light on both faces of a white slab, 1 thick, fills it evenly, however it scatters.

    So the mean path is 2 n^2 times the thickness (Blanco and Fournier's invariance).
    """
    n = 1.4
    beams = [
        {"type": "diffuse", "position": [0, 0, z], "direction": [0, 0, 1 - 2 * z]} for z in (0, 1)
    ]
    keys = {
        "materials": {"white": {"mus": 3, "g": 0.6, "n": n}},
        "geometry": geometry,
        "source": {"mix": beams},
        "tallies": {"path": tally("fluence"), "fluence": tally("fluence", **bins)},
    }
    return Problem(name, 5e8, keys, matches(path=[2 * n**2], fluence=[2 * n**2 / area] * BINS))


def beer_lambert() -> Problem:
    """The fluence in voxels is the only tally, since that case has a kernel of its own."""
    mua = 2.0
    column = {"shape": [1, 1, BINS], "spacing": [1, 1, 1 / BINS], "fill": "ink"}
    keys = {
        "materials": {"ink": {"mua": mua}},
        "geometry": {"voxels": column},
        "source": {"position": [0.5, 0.5, 0]},
        "tallies": {"fluence": tally("fluence", voxels="all")},
    }
    return Problem("beer_lambert", 1e9, keys, matches(fluence=decay(mua, 1)))


def endless_medium() -> Problem:
    """Nothing leaves, so the light decays with its path, however it scatters."""
    mua, n, end = 0.1, 1.5, 0.2
    keys = {
        "materials": {"tissue": {"mua": mua, "mus": 0.4, "g": 0.8, "n": n}},
        "geometry": endless("tissue"),
        "source": {"type": "isotropic"},
        "tallies": {"path": tally("fluence"), "by_time": tally("fluence", t=even(end, BINS))},
    }
    speed = LIGHT_SPEED / n
    by_time = [speed * left for left in decay(mua * speed, end)]
    return Problem("endless_medium", 2e8, keys, matches(path=[1 / mua], by_time=by_time))


def glowing_ball() -> Problem:
    """Light that starts evenly throughout a ball of radius 1, which only absorbs."""
    mua = 1.5
    escapes = 3 / (8 * mua**3) * (2 * mua**2 - 1 + (1 + 2 * mua) * math.exp(-2 * mua))
    keys = {
        "materials": {"ink": {"mua": mua}},
        "geometry": {"solids": [ball(1, material="ink")]},
        "source": ball(1, type="volume"),
        "tallies": {"path": tally("fluence"), "absorbed": tally("absorption")},
    }
    figures = matches(path=[(1 - escapes) / mua], absorbed=[1 - escapes])
    return Problem("glowing_ball", 1e9, keys, figures)


def problems(_references: Path) -> Iterator[Problem]:
    yield mean_path("mean_path_layers", layers(("white", 1)), {"z": even(1, BINS)})
    column = {"shape": [1, 1, BINS], "spacing": [2, 2, 1 / BINS], "origin": [-1, -1, 0]}
    voxels = {"voxels": {**column, "fill": "white"}, "boundaries": ENDLESS_SIDES}
    yield mean_path("mean_path_voxels", voxels, {"voxels": "all"}, area=4)
    yield beer_lambert()
    yield endless_medium()
    yield glowing_ball()
