"""Panels, CT doses and pulse heights against TG-195, MC-GPU and Geant4."""

import functools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks import cylinder
from validation.figures import Estimate, Figure, Reference, profile
from validation.problem import Keys, Problem, box, tally
from validation.references import means_and_errors, read_table
from validation.result import Result
from validation.xrays import AIR, PMMA, PMMA_DENSITY, TISSUE, WATER, XRAYS, Table, Tg195Beam

# Each is allowed beside the answers' own spread or errors. MC-GPU's cross sections are not XCOM's.
TG195_MARGIN, MCGPU_MARGIN, GEANT4_MARGIN = 0.01, 0.03, 0.02
KINDS = ("primary", "compton", "rayleigh", "multiple")
BEAMS = ("56.4keV", "120kVp")
JOULES_PER_EV = 1.602176634e-19
FIELD = {"type": "collimated", "size": [39, 39], "distance": 180}
BLOCK = [-19.5, -19.5, 155], [19.5, 19.5, 175]
SQUARES = 13  # of 3 cm, along each side of the panel
IMAGE = {
    "score": "image",
    "panel": {"distance": 180, "size": [39, 39], "pixels": [SQUARES] * 2},
    "bins": {"scatter": "all"},
}


def spreads(row: list[float]) -> list[Reference]:
    return [Reference.spread(pair, TG195_MARGIN) for pair in zip(row[::2], row[1::2], strict=True)]


def pixel_sums(
    result: Result, kind: str, groups: Iterable[Iterable[int]], factor: float
) -> list[Estimate]:
    """A history gives to few pixels, so their errors are nearly independent."""
    image = result.tallies["image"]
    first = KINDS.index(kind) * len(image) // len(KINDS)
    return [
        functools.reduce(Estimate.plus, (image[first + pixel] for pixel in group)).times(factor)
        for group in groups
    ]


def radiograph(beam: Tg195Beam, field: str, table: Table) -> Problem:
    steps = [(-6, -6), (0, -6), (-3, -3), (0, -3), (0, 0), (3, 3), (6, 6)]
    shrink = 3 if field == "pencil" else 1
    squares = [[(6 + y // shrink) * SQUARES + 6 + x // shrink] for x, y in steps]
    world = box([-50, -50, -10], [50, 50, 180], material="air")
    keys = XRAYS | {
        "materials": {"air": AIR, "body": TISSUE},
        "geometry": {"solids": [world, box(*BLOCK, material="body")]},
        "source": beam.keys | ({} if field == "pencil" else FIELD),
        "tallies": {"image": IMAGE},
    }

    def figures(result: Result) -> Iterator[Figure]:
        for kind in KINDS:
            lit = squares[4:5] if (field, kind) == ("pencil", "primary") else squares
            ours = pixel_sums(result, kind, lit, 9 * 1000 * beam.mean_energy)
            yield from profile(kind, ours, spreads(table[f"2.{beam.name}.{field}.{kind}"]))

    return Problem(f"case2_{field}_{beam.name}", 2e8, keys, figures)


def rods(beam: Tg195Beam, table: Table, *, separate: bool) -> Problem:
    def upright(x: float, radius: float, reach: float, **keys: str) -> Keys:
        shape = {"from": [x, 0, -reach], "to": [x, 0, reach], "radius": radius}
        return {"cylinder": shape, "material": "pmma", **keys}

    orbit = {"views": 19, "arc": 190, "separate": True} if separate else {"views": 36}
    fan = {"type": "collimated", "position": [-60, 0, 0], "direction": [1, 0, 0]}
    world = box([-70, -70, -160], [70, 70, 160], material="air")
    parts = [upright(0, 0.5, 5, name="centre"), upright(-15, 0.5, 5, name="periphery")]
    keys = XRAYS | {
        "materials": {"air": AIR, "pmma": PMMA},
        "geometry": {"solids": [world, upright(0, 16, 150), *parts]},
        "source": fan | beam.keys | {"size": [32, 1], "distance": 60, "orbit": orbit},
        "tallies": {"rods": tally("kerma", region="all")},
    }
    kilograms = PMMA_DENSITY / 1000 * math.pi * 0.5**2 * 10

    def figures(result: Result) -> Iterator[Figure]:
        for number, rod in enumerate(("centre", "periphery")):
            doses = result.tallies["rods"][number::2]
            ours = [dose.times(kilograms / JOULES_PER_EV) for dose in doses]
            row = table[f"4.{beam.name}.{rod}" + ("" if separate else ".turn")]
            yield from profile(rod, ours, spreads(row))

    name = f"case4_{'views' if separate else 'turn'}_{beam.name}"
    return Problem(name, 2e7 if separate else 2e8, keys, figures)


def organs(beam: Tg195Beam, table: Table, phantom: Path) -> Problem:
    labels, first_organ = 20, 3
    materials = {}
    for label in range(labels):
        density, *parts = table[f"5.material{label}"]
        shares = {f"{z:g}": share for z, share in zip(parts[::2], parts[1::2], strict=True)}
        materials[f"m{label}"] = {"density": density, "mass_fractions": shares}
    grid = {
        "file": str(phantom),
        "shape": [500, 320, 260],
        "spacing": 0.1,
        "origin": [-25, -16, -13],
        "labels": {str(label): f"m{label}" for label in range(labels)},
    }
    fan = {"type": "collimated", "position": [0, -60, 0], "direction": [0, 1, 0], "distance": 60}
    orbit = {"axis": [0, 0, -1], "views": 8, "separate": True}
    keys = XRAYS | {
        "materials": materials,
        "geometry": {"voxels": grid},
        "source": fan | beam.keys | {"size": [50, 1], "orbit": orbit},
        "tallies": {"organs": tally("heating", material="all")},
    }

    def figures(result: Result) -> Iterator[Figure]:
        for view in range(8):
            if row := table.get(f"5.{beam.name}.{45 * view}"):
                shares = result.tallies["organs"][view * labels : (view + 1) * labels]
                ours = [share.times(1000 * beam.mean_energy) for share in shares[first_organ:]]
                yield from profile(f"{45 * view} degrees", ours, spreads(row))

    return Problem(f"case5_{beam.name}", 1e8, keys, figures)


def against_mcgpu(
    name: str, table: Table, groups: list[list[int]], factor: float
) -> Callable[[Result], Iterator[Figure]]:
    def figures(result: Result) -> Iterator[Figure]:
        for kind in KINDS:
            answers = means_and_errors(table[f"{name}.{kind}"], margin=MCGPU_MARGIN)
            yield from profile(kind, pixel_sums(result, kind, groups, factor), answers)

    return figures


def water_block(table: Table) -> Problem:
    """Its answers are for four square rings."""
    rings: list[list[int]] = [[], [], [], []]
    for pixel in range(SQUARES**2):
        rings[max(abs(place - 6) for place in divmod(pixel, SQUARES)) // 2].append(pixel)
    keys = XRAYS | {
        "materials": {"water": WATER},
        "geometry": {"solids": [box(*BLOCK, material="water")]},
        "source": FIELD | {"energy": 56.4},
        "tallies": {"image": IMAGE},
    }
    return Problem("water_block", 1e8, keys, against_mcgpu("block", table, rings, 9 * 56_400))


def cylinder_with_rod(table: Table) -> Problem:
    """Its answers are for 20 upright strips, over the middle half of the panel's height."""
    spectrum = table["cylinder.spectrum"]
    energies = (cylinder.LOWEST_KEV + 0.5 + step for step in range(len(spectrum)))
    mean_ev = 1000 * sum(e * n for e, n in zip(energies, spectrum, strict=True)) / sum(spectrum)
    tallies = {"image": cylinder.image(20, 4), "absorbed": tally("heating", material="all")}
    strips = [[20 + u, 40 + u] for u in reversed(range(20))]  # Here u runs against x.
    of_panel = against_mcgpu("cylinder", table, strips, 20 * mean_ev)

    def figures(result: Result) -> Iterator[Figure]:
        yield from of_panel(result)
        answers = means_and_errors(table["cylinder.absorbed"], margin=MCGPU_MARGIN)
        ours = [share.times(mean_ev) for share in result.tallies["absorbed"]]
        yield from profile("absorbed", ours, answers)

    return Problem("cylinder", 1e8, cylinder.scenario(spectrum) | {"tallies": tallies}, figures)


def crystal(name: str, table: Table) -> Problem:
    words = name.split(".")
    energy, is_followed = float(".".join(words[1:-1])), words[-1] == "followed"
    radius, length, distance = 3.81, 7.62, 10
    shape = {"from": [0, 0, distance], "to": [0, 0, distance + length], "radius": radius}
    edges = [1, energy - 0.5, energy + 0.5]
    keys = XRAYS | {
        "bremsstrahlung": is_followed,
        "materials": {"nai": {"formula": "NaI", "density": 3.667}},
        "geometry": {"solids": [{"cylinder": shape, "material": "nai"}]},
        "source": {
            "type": "cone",
            "half_angle": math.degrees(math.atan2(radius, distance)),
            "energy": energy,
        },
        "tallies": {"pulses": tally("pulse_height", energy={"edges": edges}) | {"in": "nai"}},
    }
    total, peak, deposit = means_and_errors(table[name], margin=GEANT4_MARGIN)
    if is_followed and energy > 1000:  # Electrons that leave the crystal take from the peak too.
        peak = replace(peak, allowance=0.08 * peak.value)
        deposit = replace(deposit, allowance=0.03 * deposit.value)

    def figures(result: Result) -> Iterator[Figure]:
        below, full = result.tallies["pulses"]
        yield Figure("total efficiency", below.times(energy - 1.5).plus(full), total)
        yield Figure("peak efficiency", full, peak)
        yield Figure("mean deposit", result.summary["absorbed"].times(energy), deposit)

    return Problem(f"nai_{energy:.0f}_{words[-1]}", 1e8, keys, figures)


def beams(references: Path) -> list[Tg195Beam]:
    table = read_table(references / "xray_tg195.txt")
    return [Tg195Beam(name, table) for name in BEAMS]


def problems(references: Path) -> Iterator[Problem]:
    table = read_table(references / "xray_imaging.txt")
    for beam in beams(references):
        yield from (radiograph(beam, field, table) for field in ("field", "pencil"))
        yield from (rods(beam, table, separate=separate) for separate in (True, False))
    yield water_block(table)
    yield cylinder_with_rod(table)
    yield from (crystal(name, table) for name in table if name.startswith("nai."))


def with_phantom(references: Path, phantom: Path) -> list[Problem]:
    table = read_table(references / "xray_imaging.txt")
    return [organs(beam, table, phantom.resolve()) for beam in beams(references)]
