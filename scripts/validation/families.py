"""All the problems, by the kind of their independent answer."""

from pathlib import Path

from benchmarks.volumes import Volume
from validation import (
    cameras,
    closed_forms,
    exact_cube,
    fluorescence,
    geometries,
    imaging,
    mcml,
    mcx,
    measures,
    mie,
    neutrons,
    nuclides,
    optics,
    points,
    polarised,
    scatter,
    slabs,
    steered,
    twins,
    xrays,
)
from validation.problem import Problem

FAMILIES = {
    "slabs": slabs.as_layers,
    "slab_shapes": slabs.as_shapes,
    "closed_forms": closed_forms.problems,
    "exact_cube": exact_cube.problems,
    "measures": measures.problems,
    "mie": mie.problems,
    "polarised": polarised.problems,
    "optics": optics.problems,
    "fluorescence": fluorescence.problems,
    "cameras": cameras.problems,
    "mcml": mcml.problems,
    "mcx": mcx.problems,
    "geant4": xrays.geant4,
    "tg195": xrays.tg195,
    "imaging": imaging.problems,
    "sood": neutrons.criticality,
    "neutrons": neutrons.fixed_sources,
    "nuclides": nuclides.problems,
    "geometries": geometries.problems,
    "points": points.problems,
    "steered": steered.problems,
    "twins": twins.problems,
    "scatter": scatter.problems,
}


def all_problems(
    references: Path, colin27: Volume | None = None, phantom: Path | None = None
) -> dict[str, Problem]:
    """Gives the problems by their full names, FAMILY/PROBLEM."""
    problems = {
        f"{family}/{problem.name}": problem
        for family, listed in FAMILIES.items()
        for problem in listed(references)
    }
    if colin27:
        problems["mcx/colin27"] = mcx.colin27(references, colin27)
        problems["twins/colin27"] = twins.colin27(colin27)
    if phantom:
        problems |= {
            f"imaging/{each.name}": each for each in imaging.with_phantom(references, phantom)
        }
    return problems
