"""Writes OpenMC's input for configs/c5g7.yaml, given as JSON. OpenMC's own Python runs this."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import openmc  # type: ignore[import-not-found]


def write_materials(listed: dict[str, Any]) -> dict[str, Any]:
    groups = openmc.mgxs.EnergyGroups(np.geomspace(1e-5, 2e7, 8))
    library = openmc.MGXSLibrary(groups)
    materials = {}
    for name, given in listed.items():
        data = openmc.XSdata(name, groups)
        data.order = 0
        for key, values in given.items():
            table = np.array(values, dtype=float)
            if key == "scatter":
                data.set_scatter_matrix(np.moveaxis(table, 0, -1))
            else:
                getattr(data, f"set_{key}")(table)
        library.add_xsdata(data)
        materials[name] = openmc.Material(name=name)
        materials[name].set_density("macro", 1.0)
        materials[name].add_macroscopic(name)
    library.export_to_hdf5("mgxs.h5")
    all_materials = openmc.Materials(materials.values())
    all_materials.cross_sections = "mgxs.h5"
    all_materials.export_to_xml()
    return materials


def write_geometry(geometry: dict[str, Any], materials: dict[str, Any]) -> None:
    """Parts are pins or lattices of pins, and the world holds one lattice of those."""
    world, core = geometry["solids"]
    water = materials[world["material"]]
    moderator = openmc.Universe(cells=[openmc.Cell(fill=water)])
    universes: dict[str, Any] = {}

    def lattice_of(given: dict[str, Any]) -> Any:
        lattice = openmc.RectLattice()
        rows = [str(row).replace(" ", "") for row in given["rows"]]
        lattice.pitch = [given["pitch"]] * 2
        lattice.lower_left = given.get("origin", [-given["pitch"] * len(rows) / 2] * 2)
        lattice.universes = [[universes[given["key"][word]] for word in row] for row in rows]
        lattice.outer = moderator
        return lattice

    for name, (solid,) in geometry["parts"].items():
        if "lattice" in solid:
            cells = [openmc.Cell(fill=lattice_of(solid["lattice"]))]
        else:
            side = openmc.ZCylinder(r=solid["cylinder"]["radius"])
            pin = openmc.Cell(fill=materials[solid["material"]], region=-side)
            cells = [pin, openmc.Cell(fill=water, region=+side)]
        universes[name] = openmc.Universe(cells=cells)

    width = world["box"]["max"][0]
    inside = openmc.Intersection(
        +plane(0, boundary_type="reflective") & -plane(width, boundary_type="vacuum")
        for plane in (openmc.XPlane, openmc.YPlane)
    )
    openmc.Geometry([openmc.Cell(fill=lattice_of(core["lattice"]), region=inside)]).export_to_xml()


def main() -> None:
    scenario = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    write_geometry(scenario["geometry"], write_materials(scenario["materials"]))

    box = scenario["source"]["box"]
    source = openmc.IndependentSource(space=openmc.stats.Box(box["min"], box["max"]))
    source.energy = openmc.stats.Discrete([1e7], [1])
    openmc.Settings(
        energy_mode="multi-group",
        batches=scenario["eigenvalue"]["generations"],
        inactive=0,
        particles=int(sys.argv[2]),
        seed=int(sys.argv[3]),
        source=source,
    ).export_to_xml()

    bins = scenario["tallies"]["pin_power"]["bins"]
    mesh = openmc.RegularMesh()
    mesh.lower_left, mesh.upper_right, mesh.dimension = (
        [bins[axis][key] for axis in "xy"] for key in ("from", "to", "count")
    )
    powers = openmc.Tally()
    powers.filters, powers.scores = [openmc.MeshFilter(mesh)], ["fission"]
    powers.estimator = "collision"  # As mcsim's is, and quicker than along flights.
    openmc.Tallies([powers]).export_to_xml()


if __name__ == "__main__":
    main()
