"""Steered runs against long plain runs of the same problems."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.far_problems import BALL_RADIUS, MAZE, Head, wall
from benchmarks.volumes import Volume
from validation.figures import Estimate, Figure, Reference, profile
from validation.problem import Keys, Problem, Twin, box, even, tally
from validation.result import Result

PLAIN = {"splitting": None}
BY_MATERIAL = tally("fluence", material="all")
PROBE = 2  # among the materials of a room
BALL_ALLOWANCE = 0.005  # The mean over the ball is not quite the fluence at its centre.


def answers(estimates: Sequence[Estimate]) -> list[Reference]:
    return [Reference(each.value, each.error, each.freedom) for each in estimates]


def plain_tallies(result: Result) -> dict[str, list[Estimate]]:
    assert result.twin
    return result.twin.tallies


def with_detectors(
    name: str, histories: tuple[float, float], keys: Keys, base: Volume | None = None
) -> Problem:
    """The histories are those of the steered run, and of the plain one."""
    names = list(keys["detectors"])

    def figures(result: Result) -> Iterator[Figure]:
        plain = plain_tallies(result)
        for index, reading in enumerate(answers(plain["detectors"])):
            yield Figure(names[index], result.tallies["detectors"][index], reading)
            if not reading.is_bright:  # A ratio from a few hits can claim a small error.
                continue
            for part in ("detector_paths", "detector_times", "jacobian"):
                size = len(plain[part]) // len(names)
                own = slice(index * size, (index + 1) * size)
                quantity = f"{names[index]} {part.removeprefix('detector_')}"
                yield from profile(quantity, result.tallies[part][own], answers(plain[part][own]))

    keys = keys | {"detector_times": even(5, 20), "splitting": {"toward": "detectors"}}
    return Problem(name, histories[0], keys, figures, base, Twin(histories[1], PLAIN))


def clear_layer() -> Problem:
    """Light runs far along the clear layer, which an importance from diffusion would miss."""
    paint = [
        box([-30, -40, 0], [70, 40, depth], material=material)
        for material, depth in (("clear", 10), ("scalp", 8))
    ]
    voxels = {"shape": [50, 40, 20], "spacing": 2, "origin": [-30, -40, 0], "fill": "brain"}
    keys = {
        "materials": {
            "scalp": {"mua": 0.019, "mus": 2, "g": 0.6, "n": 1.37},
            "clear": {"mua": 0.0004, "mus": 0.01, "g": 0.9, "n": 1.33},
            "brain": {"mua": 0.03, "mus": 3, "g": 0.6, "n": 1.4},
        },
        "geometry": {"voxels": voxels | {"paint": paint}},
        "detectors": {f"d{x}": {"position": [x, 0, 0], "radius": 3} for x in (10, 20, 30, 40)},
        "tallies": {"jacobian": tally("jacobian", z=even(20, 5), x=even(50, 6, start=-10))},
        "cutoff": {"time": 5},
    }
    return with_detectors("clear_layer", (3e7, 2e9), keys)


def colin27(atlas: Volume) -> Problem:
    jacobian = tally("jacobian", z=even(175, 6, start=115), y=even(110, 6, start=20))
    head = Head(atlas, ("d10", "d20", "d30", "d40", "d50"))
    keys = {"detectors": head.detectors, "tallies": {"jacobian": jacobian}}
    return with_detectors("colin27", (2e7, 2e9), keys, atlas)


def behind_a_wall() -> Problem:
    spectra = tally("fluence", energy=even(1400, 7), material="all")
    keys = wall("x").scenario | {
        "tallies": {"fluence": BY_MATERIAL, "spectra": spectra},
        "splitting": {"toward": "tallies.fluence"},
    }

    def figures(result: Result) -> Iterator[Figure]:
        for name, plain in plain_tallies(result).items():
            yield from profile(name, result.tallies[name], answers(plain))

    return Problem("wall", 2e8, keys, figures, twin=Twin(5e9, PLAIN))


def maze() -> Problem:
    """The plain run has no point tally, so it checks that estimator too."""
    keys = MAZE.scenario | {
        "tallies": {"fluence": BY_MATERIAL, "door": {"score": "fluence", "at": [MAZE.probe]}},
        "splitting": {"toward": "tallies.door"},
    }

    def figures(result: Result) -> Iterator[Figure]:
        plain = answers(plain_tallies(result)["fluence"])
        yield from profile("fluence", result.tallies["fluence"], plain)
        ball = plain[PROBE]  # A bin of one material holds the path in it, not the fluence.
        volume = 4 / 3 * math.pi * BALL_RADIUS**3
        mean = ball.value / volume
        centre = Reference(mean, ball.error / volume, ball.freedom, BALL_ALLOWANCE * mean)
        yield Figure("door", result.tallies["door"][0], centre)

    twin = Twin(1e10, PLAIN | {"tallies": {"fluence": BY_MATERIAL}})
    return Problem("maze", 1e8, keys, figures, twin=twin)


def problems(_references: Path) -> Iterator[Problem]:
    yield clear_layer()
    yield behind_a_wall()
    yield maze()
