"""X-rays against XCOM, Geant4 and the four codes of AAPM Task Group 195."""

import functools
from collections.abc import Iterator
from pathlib import Path

from validation.figures import Estimate, Figure, Reference, profile
from validation.problem import Keys, Problem, ball, box, even, layers, tally
from validation.references import read_table
from validation.result import Result

Table = dict[str, list[float]]

# Each is allowed beside the spread of the models, for other data and approximations.
XCOM_MARGIN, GEANT4_MARGIN, TG195_MARGIN = 0.001, 0.01, 0.005

XRAYS = {"particle": "xray", "units": {"length": "cm"}}
WATER = {"mass_fractions": {"H": 0.111898, "O": 0.888102}, "density": 1}
SLAB_MATERIALS = {
    "water": WATER,
    "al": {"formula": "Al", "density": 2.699},
    "pb": {"formula": "Pb", "density": 11.35},
}
AIR = {
    "mass_fractions": {"C": 0.000124, "N": 0.755268, "O": 0.231781, "Ar": 0.012827},
    "density": 0.001205,
}
PMMA_DENSITY = 1.19
PMMA = {"mass_fractions": {"H": 0.080541, "C": 0.599846, "O": 0.319613}, "density": PMMA_DENSITY}
TISSUE = {
    "mass_fractions": {"H": 0.105, "C": 0.256, "N": 0.027, "O": 0.602, "Na": 0.001, "P": 0.002}
    | {"S": 0.003, "Cl": 0.002, "K": 0.002},
    "density": 1.03,
}


def slab(name: str, table: Table) -> Problem:
    energy, thickness, uncollided = table[name]
    depths = 20
    keys = XRAYS | {
        "materials": {"slab": SLAB_MATERIALS[name.rstrip("0123456789_")]},
        "geometry": layers(("slab", thickness)),
        "source": {"energy": energy},
        "tallies": {
            "photons": {"score": "reflectance", "counts": "particles"},
            "depth": tally("absorption", z=even(thickness, depths)),
        },
    }

    def figures(result: Result) -> Iterator[Figure]:
        through, direct = result.summary["transmitted"], result.summary["transmitted_unscattered"]
        yield Figure("uncollided", direct, Reference.spread([uncollided], XCOM_MARGIN))
        totals = {
            "absorbed": result.summary["absorbed"],
            "reflected": result.summary["reflected"],
            "scattered_through": Estimate(through.value - direct.value, through.error),
            "photons_reflected": result.tallies["photons"][0],
        }
        for quantity, ours in totals.items():
            *models, error = table[f"{name}.{quantity}"]
            yield Figure(quantity, ours, Reference.spread(models, GEANT4_MARGIN, error))
        if f"{name}.depth.error" in table:
            rows = (table[f"{name}.depth.{row}"] for row in ("error", "livermore", "penelope"))
            answers = [
                Reference.spread(models, GEANT4_MARGIN, error)
                for error, *models in zip(*rows, strict=True)
            ]
            doses = [dose.times(thickness / depths) for dose in result.tallies["depth"]]
            yield from profile("depth", doses, answers)

    return Problem(name, 2e8, keys, figures)


def point_source(name: str, table: Table) -> Problem:
    energy, radius, step = table[name]
    answers = [
        Reference.spread([value], GEANT4_MARGIN, error)
        for value, error in zip(table[f"{name}.shells"], table[f"{name}.error"], strict=True)
    ]
    radii = [*(step * (shell + 1) for shell in range(len(answers))), radius]
    shells = {f"shell{number}": outer for number, outer in enumerate(radii)}
    keys = XRAYS | {
        "materials": dict.fromkeys(shells, WATER),
        "geometry": {"solids": [ball(shells[shell], material=shell) for shell in reversed(shells)]},
        "source": {"type": "isotropic", "energy": energy},
        "tallies": {"shells": tally("absorption", material="all")},
    }
    return Problem(name, 5e7, keys, lambda got: profile("shells", got.tallies["shells"], answers))


def geant4(references: Path) -> Iterator[Problem]:
    table = read_table(references / "xray_geant4.txt")
    for name in table:
        if "." not in name:
            yield point_source(name, table) if name.startswith("point") else slab(name, table)


class Tg195Beam:
    def __init__(self, name: str, table: Table) -> None:
        self.name, self.table = name, table
        self.keys: Keys
        if name.endswith("keV"):
            self.mean_energy = float(name.removesuffix("keV"))
            self.keys = {"energy": self.mean_energy}
        else:
            weights = table[name]
            edges = [3.5 + 0.5 * index for index in range(len(weights) + 1)]
            total = sum(w * (low + 0.25) for w, low in zip(weights, edges[:-1], strict=True))
            self.mean_energy = total / sum(weights)
            self.keys = {"spectrum": {"edges": edges, "weights": weights}}

    def answer(self, case: int, part: int | str) -> Reference:
        """Gives a share of the launched energy. The report gives eV for each photon."""
        codes = self.table[f"{case}.{self.name}.{part}"]
        return Reference.spread([ev / (1000 * self.mean_energy) for ev in codes], TG195_MARGIN)


def tissue_block(beam: Tg195Beam) -> Problem:
    centres = [(0, -15, 165), (-15, 0, 165), (0, 0, 165), (15, 0, 165), (0, 15, 165)]
    centres += [(0, 0, depth) for depth in (159, 162, 168, 171)]
    cubes = [
        box([at - 1.5 for at in centre], [at + 1.5 for at in centre], material=f"cube{number}")
        for number, centre in enumerate(centres, start=1)
    ]
    world = box([-50, -50, -10], [50, 50, 200], material="air")
    body = box([-19.5, -19.5, 155], [19.5, 19.5, 175], material="body")
    keys = XRAYS | {
        "materials": {"air": AIR, **{part["material"]: TISSUE for part in (body, *cubes)}},
        "geometry": {"solids": [world, body, *cubes]},
        "source": {"type": "collimated", "size": [39, 39], "distance": 180, **beam.keys},
        "tallies": {"parts": tally("absorption", material="all")},
    }

    def figures(result: Result) -> Iterator[Figure]:
        tissue = result.tallies["parts"][1:]
        yield Figure("body", functools.reduce(Estimate.plus, tissue), beam.answer(2, "body"))
        for number, ours in enumerate(tissue[1:], start=1):
            yield Figure(f"cube {number}", ours, beam.answer(2, number))

    return Problem(f"case2_{beam.name}", 5e8, keys, figures)


def cylinder(beam: Tg195Beam) -> Problem:
    """Turned, so that the beam runs along z and the cylinder along y."""
    slices = 4
    rod = {"cylinder": {"from": [0, -150, 0], "to": [0, 150, 0], "radius": 16}, "material": "pmma"}
    fan = {"type": "collimated", "position": [0, 0, -60], "size": [32, 1], "distance": 60}
    keys = XRAYS | {
        "materials": {"air": AIR, "pmma": PMMA},
        "geometry": {"solids": [box([-70, -160, -70], [70, 160, 70], material="air"), rod]},
        "source": fan | beam.keys,
        "tallies": {"slices": tally("absorption", material="all", y=even(3.5, slices, -0.5))},
    }

    def figures(result: Result) -> Iterator[Figure]:
        for number, ours in enumerate(result.tallies["slices"][slices:], start=1):
            yield Figure(f"slice {number}", ours, beam.answer(4, number))

    return Problem(f"case4_{beam.name}", 2e8, keys, figures)


def tg195(references: Path) -> Iterator[Problem]:
    table = read_table(references / "xray_tg195.txt")
    for name in ("56.4keV", "120kVp"):
        yield tissue_block(Tg195Beam(name, table))
        yield cylinder(Tg195Beam(name, table))
