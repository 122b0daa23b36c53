"""Wave plates, glass and polarisers, against Jones's calculus of the complex field."""

import cmath
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from validation.adding_doubling import Floats
from validation.figures import Estimate, Figure, Reference
from validation.polarised import element
from validation.problem import Keys, Problem, box, heading, layers, tally
from validation.references import exact
from validation.result import Result

WAVELENGTH = 500e-6  # mm
GLASS = 1.5
ROUNDING = 3e-6  # A few rotations in single precision err this much with a GPU's fast sines.
# Each gives a Stokes parameter from the field, for fields that vary as exp(-i w t).
PAULI = np.array([[[1, 0], [0, 1]], [[1, 0], [0, -1]], [[0, 1], [1, 0]], [[0, -1j], [1j, 0]]])


def mueller(first: complex, second: complex, turn: float = 0) -> Floats:
    """The matrix that multiplies two crossed fields by these. The first is `turn` rad from e1."""
    axes = np.array([[math.cos(turn), -math.sin(turn)], [math.sin(turn), math.cos(turn)]])
    jones = axes @ np.diag([first, second]) @ axes.T
    return np.array(
        [[np.trace(a @ jones @ b @ jones.conj().T).real / 2 for b in PAULI] for a in PAULI]
    )


def reflection(ratio: float, cosine: float) -> tuple[complex, complex]:
    """Fresnel's amplitudes for p and s. `ratio` is the index beyond over the index here."""
    beyond = cmath.sqrt(ratio**2 - 1 + cosine**2)
    p = (ratio**2 * cosine - beyond) / (ratio**2 * cosine + beyond)
    return p, (cosine - beyond) / (cosine + beyond)


def through_glass(cosine: float, inside: Floats) -> Floats:
    """Sums the passes between two parallel faces, where one pass has the matrix `inside`."""
    p, s = reflection(GLASS, cosine)
    face, back = mueller(math.sqrt(1 - abs(p) ** 2), math.sqrt(1 - abs(s) ** 2)), mueller(p, s)
    echoes = np.linalg.inv(np.eye(4) - back @ inside @ back @ inside)
    return face @ inside @ echoes @ face


def transmits(name: str, keys: Keys, matrix: Floats, cosine: float = 1) -> Iterator[Problem]:
    """Runs for the whole matrix, and for one beam that has each kind of polarisation."""
    beam = [1, 0.48, -0.6, 0.64]

    def compared(ours: Sequence[Estimate], answers: Floats, quantity: str) -> Iterator[Figure]:
        yield (whole := Figure(quantity, ours[0], Reference(answers[0], ROUNDING), 0))
        for number in range(1, len(answers)):
            answer = Reference(answers[number], ROUNDING)
            yield Figure(quantity, ours[number], answer, number, whole)

    def of_matrix(result: Result) -> Iterator[Figure]:
        ours = [element(result.tallies["T"], *place) for place in np.ndindex(4, 4)]
        return compared(ours, matrix.ravel(), "M")

    def of_beam(result: Result) -> Iterator[Figure]:
        return compared(result.tallies["T"], matrix @ beam, "S")

    for ending, light, figures in (("", "mueller", of_matrix), ("_one_beam", beam, of_beam)):
        more = {
            "source": {"direction": heading(cosine), "polarization": light},
            "tallies": {"T": tally("transmittance", stokes="all")},
        }
        yield Problem(name + ending, 2e8, keys | more, figures)


def wave_plates(name: str, cosine: float, *plates: tuple[float, list[float]]) -> Iterator[Problem]:
    """Each plate is 1 mm thick, and has a retardance in waves and an optic axis."""
    direction = np.array(heading(cosine))
    first = np.cross([0, 1, 0], direction)
    matrix = np.eye(4)
    materials: dict[str, Any] = {}
    for number, (waves, axis) in enumerate(plates):
        materials[f"plate{number}"] = {
            "birefringence": {"delta_n": waves * WAVELENGTH, "axis": axis}
        }
        lag = math.tau * waves * (1 - (direction @ axis) ** 2 / np.dot(axis, axis)) / cosine
        matrix = mueller(cmath.exp(1j * lag), 1, math.atan2(axis[1], first @ axis)) @ matrix
    keys = {
        "wavelengths": [1e6 * WAVELENGTH],
        "materials": materials,
        "geometry": layers(*((material, 1) for material in materials)),
    }
    return transmits(name, keys, matrix, cosine)


WINDOW = {"materials": {"glass": {"n": GLASS}}, "geometry": layers(("glass", 1))}


def brewster() -> Problem:
    """A window at Brewster's angle passes all of p, so what it reflects is wholly s."""
    cosine, s = 1 / math.hypot(1, GLASS), ((GLASS**2 - 1) / (GLASS**2 + 1)) ** 2
    keys = WINDOW | {
        "source": {"direction": heading(cosine), "polarization": {"angle": 30}},
        "tallies": {
            "R": tally("reflectance", stokes="all"),
            "p": tally("transmittance") | {"analyzer": {"angle": 0}, "basis": "meridian"},
        },
    }

    def figures(result: Result) -> Iterator[Figure]:
        echoes = (2 * s / (1 + s) - s) / 4
        yield Figure("specular", result.summary["specular"], exact(s / 4))
        yield Figure("T of p", result.tallies["p"][0], exact(3 / 4))
        yield (whole := Figure("R", result.tallies["R"][0], exact(echoes)))
        yield whole.part("Q of R", result.tallies["R"][1], -echoes)

    return Problem("brewster", 5e8, keys, figures)


def rhomb() -> Iterator[Problem]:
    """Fresnel's rhomb: two total reflections, which each shift p from s by about 45 degrees."""
    angle, between = math.radians(53), 4
    normal = np.array([-math.sin(angle), 0, math.cos(angle)])
    first = np.array([0, 0, 2])
    second = first + between * np.array([math.sin(2 * angle), 0, -math.cos(2 * angle)])
    walls = [
        {"half_space": {"point": point.tolist(), "normal": (side * normal).tolist()}}
        for point, side in ((first, 1), (second, -1))
    ]
    solid = {"intersection": [box([-5, -2, 0], [9, 2, second[2] + 2]), *walls], "material": "glass"}
    bounce = mueller(*reflection(1 / GLASS, math.cos(angle)))
    keys = WINDOW | {"geometry": {"solids": [solid]}}
    return transmits("rhomb", keys, through_glass(1, bounce @ bounce))


def malus() -> Problem:
    """Analysers on tallies and on detectors, behind a clear layer."""
    beam, angles = 20, (20, 50, 65, 110, -45)
    analysers = {f"at{number}": {"analyzer": {"angle": a}} for number, a in enumerate(angles)}
    keys = {
        "materials": {"air": {"n": 1}},
        "geometry": layers(("air", 1)),
        "source": {"polarization": {"angle": beam}},
        "tallies": {name: tally("transmittance") | each for name, each in analysers.items()},
        "detectors": {
            name: {"position": [0, 0, 1], "radius": 0.5} | each for name, each in analysers.items()
        },
    }

    def figures(result: Result) -> Iterator[Figure]:
        yield (whole := Figure("T", result.summary["transmitted"], Reference(1, ROUNDING)))
        for number, angle in enumerate(angles):
            share = math.cos(math.radians(angle - beam)) ** 2
            yield whole.part(f"tally at {angle}", result.tallies[f"at{number}"][0], share)
            yield whole.part(f"detector at {angle}", result.tallies["detectors"][number], share)

    return Problem("malus", 1e7, keys, figures)


def problems(_references: Path) -> Iterator[Problem]:
    yield from wave_plates("quarter_wave", 1, (0.25, [1, 1, 0]))
    yield from wave_plates("half_wave", 1, (0.5, heading(0, 30)))
    yield from wave_plates("oblique_axis", 0.8, (1.3, [1, -2, 1.5]))
    yield from wave_plates("two_plates", 1, (0.25, heading(0, 20)), (-0.4, heading(0, 75)))
    for degrees in (30, 75):
        cosine = math.cos(math.radians(degrees))
        yield from transmits(f"window_{degrees}", WINDOW, through_glass(cosine, np.eye(4)), cosine)
    yield brewster()
    yield from rhomb()
    yield malus()
