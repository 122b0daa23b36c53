"""Neutrons against Sood's analytic k, OpenMC, and adding-doubling for a shield."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.cases import CONFIGS
from benchmarks.particles import KOBAYASHI_3II
from validation.figures import Figure, Reference, profile
from validation.problem import Keys, Problem, ball, box, endless, even, tally
from validation.references import means_and_errors, read_table
from validation.result import BATCHES, Result

Table = dict[str, list[float]]

NEUTRONS = {"particle": "neutron", "units": {"length": "cm"}}
OPENMC_BATCHES = 100
PUBLISHED_ERROR = 1e-5  # relative, for answers and sizes that are given to six digits
SOURCE_RATE = 1000  # neutrons a second in Kobayashi's problems
FAR = 900  # No neutron goes this far along a slab or a cylinder.


def sood_geometry(shape: str, regions: list[tuple[str, float]]) -> Keys:
    if shape == "endless":
        return endless(regions[0][0])

    def solid(edge: float) -> Keys:
        if shape == "slab":
            return box([-FAR, -FAR, -edge], [FAR, FAR, edge])
        if shape == "cylinder":
            return {"cylinder": {"from": [0, 0, -FAR], "to": [0, 0, FAR], "radius": edge}}
        return ball(edge)

    return {"solids": [solid(edge) | {"material": material} for material, edge in regions]}


def sood(name: str, given: Keys, references: Path) -> Problem:
    inactive = 30
    keys = {
        "geometry": sood_geometry(given["shape"], given["regions"]),
        "source": {"type": "isotropic"},
        "eigenvalue": {"generations": inactive + BATCHES, "inactive": inactive},
    }
    answer = Reference(given["k"], PUBLISHED_ERROR * given["k"])
    return Problem(
        name,
        3e7,
        keys,
        lambda result: [Figure("k", result.summary["k_eff"], answer)],
        references / given["materials"],
    )


def criticality(references: Path) -> Iterator[Problem]:
    for name, given in json.loads((references / "sood.json").read_text())["problems"].items():
        yield sood(name, given, references)


def kobayashi_keys(number: int, case: str) -> Keys:
    third = KOBAYASHI_3II
    size, ducts = (third.size, third.ducts) if number == 3 else ([100] * 3, [([0] * 3, [50] * 3)])
    scatter_share = third.scatter_share if case == "ii" else 0
    paint = [
        *(box(*duct, material="duct") for duct in ducts),
        box(*third.source, material="shield"),
    ]
    shape = [side // 10 for side in size]
    return NEUTRONS | {
        "materials": {
            material: {"total": total, "scatter": total * scatter_share}
            for material, total in third.totals.items()
        },
        "geometry": {
            "voxels": {"shape": shape, "spacing": 10, "fill": "shield", "paint": paint},
            "boundaries": {f"{axis}_min": "mirror" for axis in "xyz"},
        },
        "source": box(*third.source, type="volume"),
    }


def kobayashi(number: int, case: str, table: Table) -> Problem:
    name = f"kobayashi{number}{case}"
    keys = kobayashi_keys(number, case) | {"tallies": {"flux": tally("fluence", voxels="all")}}
    shape = keys["geometry"]["voxels"]["shape"]
    *fluxes, leakage = means_and_errors(table[name], runs=OPENMC_BATCHES)
    cubes = [(0, y) for y in range(10)] + [(x, 5) for x in range(1, 6)]

    def figures(result: Result) -> Iterator[Figure]:
        yield Figure("leakage", result.summary["escaped"], leakage)
        ours = [result.tallies["flux"][y * shape[0] + x].times(SOURCE_RATE) for x, y in cubes]
        yield from profile("flux", ours, fluxes)

    return Problem(name, 1e8, keys, figures)


def reed(table: Table) -> Problem:
    regions = {"white": 8, "void": 5, "grey": 3, "black": 2}  # by their far sides
    sources = {(0, 2): 100, (5, 6): 1}
    answers = means_and_errors(table["reed"], runs=OPENMC_BATCHES, scale=1 / sum(sources.values()))
    keys = NEUTRONS | {
        "materials": {
            "black": {"total": 50},
            "grey": {"total": 5},
            "void": {"total": 0},
            "white": {"total": 1, "scatter": 0.9},
        },
        "geometry": {
            "solids": [box([-9, -9, 0], [9, 9, z], material=name) for name, z in regions.items()],
            "boundaries": {"all": "mirror", "z_max": "open"},
        },
        "source": {
            "mix": [
                box([-1, -1, low], [1, 1, high], type="volume", weight=rate)
                for (low, high), rate in sources.items()
            ]
        },
        "cutoff": {"reflections": 1_000_000},
        "tallies": {"flux": tally("fluence", z=even(regions["white"], len(answers)))},
    }
    return Problem("reed", 2e8, keys, lambda got: profile("flux", got.tallies["flux"], answers))


def shield(table: Table) -> Problem:
    def figures(result: Result) -> Iterator[Figure]:
        for name in ("reflection", "transmission", "flux"):
            values = table[f"shield.{name}"][::2]
            answers = [Reference(value, PUBLISHED_ERROR * value) for value in values]
            yield from profile(name, result.tallies[name], answers)

    return Problem("shield", 5e7, {}, figures, CONFIGS / "neutron_shield.yaml")


def fixed_sources(references: Path) -> Iterator[Problem]:
    table = read_table(references / "neutron.txt")
    for number in (1, 3):
        for case in ("i", "ii"):
            yield kobayashi(number, case, table)
    yield reed(table)
    yield shield(table)
