"""Stacks of layers against MCML, with profiles in depth, radius and angle."""

import math
from collections.abc import Iterator
from pathlib import Path

from benchmarks.cases import SKIN7, THREE_LAYER, Layer, Stack
from validation.figures import Figure, Reference, profile
from validation.problem import Keys, Problem, even, layers, tally
from validation.references import means_and_errors, read_table
from validation.result import Result

RUNS = 20  # behind each reference

GLASS = Layer(1.5, 0, 0, 0, 0.1)
GLASS_SANDWICH = Stack(
    (GLASS, Layer(1.4, 2, 100, 0.9, 0.1), GLASS), dz=0.005, dr=0.02, nz=60, nr=50, angles=30
)


def scenario(stack: Stack) -> Keys:
    named = {f"layer{number}": layer for number, layer in enumerate(stack.layers)}
    radii, angles = even(stack.dr * stack.nr, stack.nr), even(90, stack.angles)
    return {
        "units": {"length": "cm"},
        "materials": {
            name: {"mua": layer.mua, "mus": layer.mus, "g": layer.g, "n": layer.n}
            for name, layer in named.items()
        },
        "geometry": layers(*((name, layer.thickness) for name, layer in named.items())),
        "tallies": {
            "A_l": tally("absorption", material="all"),
            "A_z": tally("absorption", z=even(stack.dz * stack.nz, stack.nz)),
            "Rd_r": tally("reflectance", r=radii),
            "Tt_r": tally("transmittance", r=radii),
            "Rd_a": tally("reflectance", angle=angles),
            "Tt_a": tally("transmittance", angle=angles),
        },
    }


def problem(name: str, stack: Stack, histories: float, table: dict[str, list[float]]) -> Problem:
    keys = scenario(stack)
    # MCML takes sin(a) da for a bin's solid angle over 2 pi, which is 2 sin(a) sin(da / 2).
    half_bin = math.pi / 4 / stack.angles

    def answers(quantity: str) -> list[Reference]:
        scale = half_bin / math.sin(half_bin) if quantity.endswith("_a") else 1
        return means_and_errors(table[f"{name}.{quantity}"][1:], runs=RUNS, scale=scale)

    def figures(result: Result) -> Iterator[Figure]:
        diffuse = answers("Rd")[0]
        reflected = diffuse.value + answers("specular")[0].value
        ours = result.summary["specular"].plus(result.summary["reflected"])
        yield Figure("R", ours, Reference(reflected, diffuse.error, RUNS - 1))
        yield Figure("A", result.summary["absorbed"], answers("A")[0])
        yield Figure("T", result.summary["transmitted"], answers("Tt")[0])
        for quantity in keys["tallies"]:
            stride = int(table[f"{name}.{quantity}"][0])
            bins = profile(quantity, result.tallies[quantity], answers(quantity), stride)
            # MCML counts the second face of a glass cover as specular, and mcsim in the first bin.
            yield from bins[1:] if stack.layers[0].mus == 0 and quantity.startswith("Rd") else bins

    return Problem(name, histories, keys, figures)


def problems(references: Path) -> Iterator[Problem]:
    table = read_table(references / "mcml.txt")
    for case, histories in ((THREE_LAYER, 2e8), (SKIN7, 5e7)):
        assert isinstance(case.problem, Stack)
        yield problem(case.name, case.problem, histories, table)
    yield problem("glass_sandwich", GLASS_SANDWICH, 2e8, table)
