"""Writes OpenMC's input for a Ducts problem, given as JSON. OpenMC's own Python runs this."""

import json
import sys
from functools import cache
from typing import Any

import openmc  # type: ignore[import-not-found]

BATCHES = 50


def write_materials(problem: dict[str, Any]) -> dict[str, Any]:
    groups = openmc.mgxs.EnergyGroups([0.0, 2e7])
    library = openmc.MGXSLibrary(groups)
    materials = {}
    for name, total in problem["totals"].items():
        data = openmc.XSdata(name, groups)
        data.order = 0
        data.set_total([total])
        data.set_absorption([total * (1 - problem["scatter_share"])])
        data.set_scatter_matrix([[[total * problem["scatter_share"]]]])
        library.add_xsdata(data)
        materials[name] = openmc.Material(name=name)
        materials[name].set_density("macro", 1.0)
        materials[name].add_macroscopic(name)
    library.export_to_hdf5("mgxs.h5")
    listed = openmc.Materials(materials.values())
    listed.cross_sections = "mgxs.h5"
    listed.export_to_xml()
    return materials


def write_geometry(problem: dict[str, Any], materials: dict[str, Any]) -> None:
    @cache  # two surfaces in one place would lose particles
    def plane(axis: int, place: float) -> Any:
        kind = {0: "reflective", problem["size"][axis]: "vacuum"}.get(place, "transmission")
        return (openmc.XPlane, openmc.YPlane, openmc.ZPlane)[axis](place, boundary_type=kind)

    def inside(low: list[float], high: list[float]) -> Any:
        return openmc.Intersection(
            [+plane(axis, low[axis]) & -plane(axis, high[axis]) for axis in range(3)]
        )

    world = inside([0, 0, 0], problem["size"])
    ducts = [inside(*duct) for duct in problem["ducts"]]
    cells = [openmc.Cell(fill=materials["duct"], region=duct) for duct in ducts]
    cells.append(openmc.Cell(fill=materials["shield"], region=world & ~openmc.Union(ducts)))
    openmc.Geometry(cells).export_to_xml()


def main() -> None:
    problem, histories = json.loads(sys.argv[1]), int(sys.argv[2])
    write_geometry(problem, write_materials(problem))

    source = openmc.IndependentSource(space=openmc.stats.Box(*problem["source"]))
    source.energy = openmc.stats.Discrete([1e6], [1])
    openmc.Settings(
        energy_mode="multi-group",
        run_mode="fixed source",
        batches=BATCHES,
        particles=histories // BATCHES,
        source=source,
    ).export_to_xml()

    mesh = openmc.RegularMesh()
    low, high = problem["cube"] or ((0, 0, 0), problem["size"])
    mesh.lower_left, mesh.upper_right = low, high
    mesh.dimension = [(end - start) // 10 for start, end in zip(low, high, strict=True)]
    flux = openmc.Tally()
    flux.filters, flux.scores = [openmc.MeshFilter(mesh)], ["flux"]
    openmc.Tallies([flux]).export_to_xml()


if __name__ == "__main__":
    main()
