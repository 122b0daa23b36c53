"""Steered runs against answers that need no random numbers."""

import math
from collections.abc import Iterator
from pathlib import Path

from validation.adding_doubling import Slab, solve
from validation.figures import Figure, Reference, profile
from validation.neutrons import NEUTRONS
from validation.problem import ENDLESS_SIDES, Problem, box, layers, tally
from validation.references import exact, read_rows
from validation.result import Result

RINGS_ERROR = 5e-5 / 3  # They are good to 5e-5 of each value.
SOLVER_ERROR = 1e-5  # relative, for a transmission of 1e-12

# Each lets about 1e-12 of a normal beam through.
ABSORBER = Slab(mua=1, mus=0, g=0, n=1, thickness=27.6)
TISSUE = Slab(mua=1, mus=9, g=0.75, n=1.4, thickness=9.7)
SHIELD = Slab(mua=0.5, mus=0.5, g=0, n=1, thickness=28)


def rings(references: Path) -> Problem:
    rows = read_rows(references / "rings.txt", "rings", 3)
    keys = {
        "materials": {"tissue": {"mua": 0.01, "mus": 5, "g": 0.8, "n": 1.4}},
        "geometry": layers(("tissue", "inf")),
        "source": {"type": "gaussian", "waist": 2},
        "tallies": {"rings": tally("reflectance", r={"edges": [0, *(row[1] for row in rows)]})},
        "splitting": {"toward": "tallies.rings"},
    }

    def figures(result: Result) -> list[Figure]:
        ours = [
            ring.times(math.pi * (outer**2 - inner**2))
            for ring, (inner, outer, _) in zip(result.tallies["rings"], rows, strict=True)
        ]
        return profile("R", ours, [Reference(share, RINGS_ERROR * share) for *_, share in rows])

    return Problem("rings", 2e8, keys, figures)


def transmission(slab: Slab) -> Reference:
    if not slab.mus:
        return exact(math.exp(-slab.mua * slab.thickness))
    share = solve(slab).transmitted
    return Reference(share, SOLVER_ERROR * share)


def deep_layer(name: str, slab: Slab) -> Problem:
    keys = {
        "materials": {"slab": {"mua": slab.mua, "mus": slab.mus, "g": slab.g, "n": slab.n}},
        "geometry": layers(("slab", slab.thickness)),
        "splitting": {"toward": "summary.transmitted"},
    }
    return Problem(
        name, 1e8, keys, lambda got: [Figure("T", got.summary["transmitted"], transmission(slab))]
    )


def deep_solid(name: str, slab: Slab) -> Problem:
    """With one group and isotropic scattering, neutrons obey the equation of light."""
    solid = box([-20, -20, 0], [20, 20, slab.thickness], material="slab")
    keys = NEUTRONS | {
        "materials": {"slab": {"total": slab.mua + slab.mus, "scatter": slab.mus}},
        "geometry": {"solids": [solid], "boundaries": ENDLESS_SIDES},
        "tallies": {"through": tally("transmittance")},
        "splitting": {"toward": "tallies.through"},
    }
    return Problem(
        name, 1e8, keys, lambda got: [Figure("T", got.tallies["through"][0], transmission(slab))]
    )


def problems(references: Path) -> Iterator[Problem]:
    yield rings(references)
    yield deep_layer("deep_absorber", ABSORBER)
    yield deep_layer("deep_tissue", TISSUE)
    yield deep_solid("deep_shield", SHIELD)
