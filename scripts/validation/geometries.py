"""MMC's cube against MCX, the C5G7 core against its report, and smooth voxels against a solid."""

import functools
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.cases import CONFIGS
from validation import mcx
from validation.figures import Estimate, Figure, Reference
from validation.problem import Problem, Twin, ball, even, meshed, tally
from validation.references import means_and_errors, read_table
from validation.result import BATCHES, Result

FUEL_PINS = 1056
# Generations are correlated, so the errors that their scatter gives are too small by up to this.
CORRELATION = 2.5


def cube(name: str, fresnel: bool, table: dict[str, list[float]]) -> Problem:
    keys = {
        "materials": {"tissue": {"mua": 0.005, "mus": 1, "g": 0.01, "n": 1.37}},
        "geometry": meshed([0, 60], [0, 60], ["tissue"]) | {"fresnel": fresnel},
        "source": {"position": [29, 29, 0], "entry": "direct"},
        "cutoff": {"time": 5},
    }
    (answer,) = means_and_errors(table[f"{name}.absorbed"][1:], runs=mcx.RUNS, margin=mcx.MARGIN)
    return Problem(
        name, 1e8, keys, lambda got: [Figure("absorbed", got.summary["absorbed"], answer)]
    )


def c5g7(table: dict[str, list[float]]) -> Problem:
    inactive, halves = 50, even(42.84, 2)
    keys = {
        "eigenvalue": {"generations": inactive + BATCHES, "inactive": inactive},
        "tallies.assemblies": tally("fission", y=halves, x=halves),
    }

    def answer(name: str) -> Reference:
        value, error, half_digit = table[f"c5g7.{name}"]
        return Reference(value, error, allowance=half_digit)

    def scaled(powers: list[Estimate]) -> list[Estimate]:
        scale = FUEL_PINS / (sum(power.value for power in powers) or 1)
        return [Estimate(p.value * scale, p.error * scale * CORRELATION, p.freedom) for p in powers]

    def figures(result: Result) -> Iterator[Figure]:
        yield Figure("k", result.summary["k_eff"], answer("k"))
        names = ("inner_uo2", "mox", "mox", "outer_uo2")
        for number, power in enumerate(scaled(result.tallies["assemblies"])):
            yield Figure("assembly", power, answer(names[number]), number)
        pins = scaled(result.tallies["pin_power"])
        for name, row, column in (("strongest_pin", 3, 4), ("weakest_pin", 32, 32)):
            yield Figure(name, pins[34 * row + column], answer(name), 34 * row + column)

    return Problem("c5g7", 3e8, keys, figures, CONFIGS / "c5g7.yaml")


def slope(name: str, toward: tuple[int, int, int]) -> Problem:
    """Rings of detectors 6 mm from a source on a ball, where its normal is `toward`."""
    radius, count = 40, 8
    normal = np.array(toward) / np.linalg.norm(toward)
    _, _, (_, across, along) = np.linalg.svd([normal])
    places = [
        radius
        * (math.cos(0.15) * normal + math.sin(0.15) * (math.cos(a) * across + math.sin(a) * along))
        for a in np.arange(count) * math.tau / count
    ]
    solid = [ball(radius, material="tissue")]
    grid = {"shape": [84] * 3, "origin": [-42] * 3, "paint": solid, "surface": "smooth"}
    keys = {
        "materials": {"tissue": {"mua": 0.02, "mus": 1, "n": 1.37}},
        "geometry": {"voxels": grid},
        "source": {"position": (radius * normal).tolist(), "snap": True, "entry": "direct"},
        "detectors": {
            f"{kind}{number}": {"position": place.tolist(), "radius": 2, "snap": True, **aperture}
            for kind, aperture in (("open", {}), ("fibre", {"na": 0.39}))
            for number, place in enumerate(places)
        },
    }

    def ring(result: Result, first: int) -> Estimate:
        return functools.reduce(Estimate.plus, result.tallies["detectors"][first : first + count])

    def figures(result: Result) -> Iterator[Figure]:
        assert result.twin
        for quantity, first in (("no aperture", 0), ("NA 0.39", count)):
            exact = ring(result.twin, first)
            answer = Reference(exact.value, exact.error, exact.freedom, 0.05 * exact.value)
            yield Figure(quantity, ring(result, first), answer)

    return Problem(
        f"smooth_{name}", 1e8, keys, figures, twin=Twin(1e8, {"geometry": {"solids": solid}})
    )


def problems(references: Path) -> Iterator[Problem]:
    table = read_table(references / "mcx.txt")
    yield cube("cube60", False, table)
    yield cube("cube60b", True, table)
    yield c5g7(read_table(references / "neutron.txt"))
    for name, toward in (("pole", (0, 0, 1)), ("edge", (1, 0, 1)), ("corner", (1, 1, 1))):
        yield slope(name, toward)
