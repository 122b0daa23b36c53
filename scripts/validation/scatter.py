"""The errors that steered runs state, against the scatter of their values between seeds."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.far_problems import HALF_SPACE, MAZE
from benchmarks.sample import LIT_SHARE
from validation.adding_doubling import Floats
from validation.figures import Estimate, Figure, Reference
from validation.problem import Keys, Problem, even, layers, tally
from validation.result import Result

SEEDS = 100
TOLERANCE = 0.15
VERDICT_ERRORS = 4  # The verdict itself lets about this many standard errors pass.


@dataclass(frozen=True)
class ErrorRatio(Figure):
    def is_testable(self, histories: int) -> bool:
        """Its error comes from the number of seeds, and not from a lack of hits."""
        return True


def stated_over_scatter(values: Floats, errors: Floats) -> Estimate:
    """Pools the ratio over the bins of arrays that are indexed [seed, bin].

    One bin gives it only to 7% from 100 seeds. Bins share their histories, so the gain from
    pooling them is found by leaving out each seed in turn (the jackknife).
    """

    def ratio(left_out: list[int]) -> float:
        variances = np.delete(values, left_out, axis=0).var(axis=0, ddof=1)
        stated = np.mean(np.delete(errors, left_out, axis=0) ** 2, axis=0)
        return float(np.mean(variances / stated) ** -0.5)

    seeds = len(values)
    error = np.std([ratio([seed]) for seed in range(seeds)]) * (seeds - 1) ** 0.5
    return Estimate(ratio([]), float(error), seeds - 1)


def judged(ratio: Estimate) -> Figure:
    """It fails beyond the tolerance or, if the seeds cannot resolve that, beyond their noise."""
    allowance = max(0, TOLERANCE - VERDICT_ERRORS * ratio.error)
    return ErrorRatio("stated error / scatter", ratio, Reference(1, allowance=allowance))


def over_seeds(name: str, histories: float, keys: Keys, of: str) -> Problem:
    def figures(result: Result) -> list[Figure]:
        pairs = np.array([(each.value, each.error) for each in result.tallies[of]])
        values, errors = pairs.T.reshape(2, SEEDS, -1)
        means = values.mean(axis=0)
        order = np.argsort(-means)
        lit = order[: np.searchsorted(np.cumsum(means[order]), LIT_SHARE * means.sum()) + 1]
        return [judged(stated_over_scatter(values[:, lit], errors[:, lit]))]

    return Problem(name, histories, keys | {"splitting": "auto"}, figures, seeds=SEEDS)


def half_space(*places: tuple[float, float]) -> Keys:
    return {
        "materials": {"tissue": HALF_SPACE.tissue},
        "geometry": layers(("tissue", "inf")),
        "detectors": {
            f"d{index}": {"position": [*place, 0], "radius": 1}
            for index, place in enumerate(places)
        },
        "cutoff": {"time": 5},
    }


def problems(_references: Path) -> Iterator[Problem]:
    """Each has the histories for an error of 5 to 10%, where a few heavy ones matter most."""
    around = half_space((30, 0), (0, 30), (-30, 0), (0, -30))
    yield over_seeds("reading", 3e4, around, "detectors")

    banana = tally("jacobian", z=even(24, 8), y=even(15, 10, start=-15), x=even(39, 16, start=-9))
    yield over_seeds("jacobian", 2e4, half_space((30, 0)) | {"tallies": {"map": banana}}, "map")

    door = {"door": {"score": "fluence", "at": [MAZE.probe]}}
    yield over_seeds("door", 1e5, MAZE.scenario | {"tallies": door}, "door")
