"""Single spheres, as whole runs see them: their cross sections, their g and their matrix."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from validation.adding_doubling import Floats
from validation.figures import Figure, Reference
from validation.problem import Keys, Problem, ball, far_camera, heading, layers, per_steradian
from validation.references import exact, read_rows, read_table
from validation.result import Result

NA = 0.03
# mcsim holds a matrix in steps of up to 0.27 degrees, which the rim of the aperture cuts through.
# The error of that grows as the square of the size parameter, and is this at 10.
STEP_ALLOWANCE = 3e-4


@dataclass(frozen=True)
class Sphere:
    diameter: float  # in um, as the wavelength is
    wavelength: float
    n: float
    k: float
    around: float
    extinction: float
    scattering: float
    g: float

    @property
    def size(self) -> float:
        return math.pi * self.diameter * self.around / self.wavelength

    @property
    def albedo(self) -> float:
        return self.scattering / self.extinction

    def keys(self, geometry: Keys, collisions: int, **amount: object) -> Keys:
        """By default there are enough spheres for a free path of 1 mm."""
        number = 1e-3 / (self.extinction * math.pi * self.diameter**2 / 4)
        index = {"n": self.n, "k": self.k}
        phase = {"type": "mie", "diameter": f"{self.diameter} um", "index": index}
        medium = amount or {"concentration": f"{number} /um^3"}
        return {
            "wavelengths": [1000 * self.wavelength],
            "materials": {"spheres": medium | {"n": self.around, "phase": phase}},
            "geometry": geometry | {"fresnel": False},
            "cutoff": {"collisions": collisions},
        }

    def matrix(self, cosines: Floats) -> Floats:
        """S11, S12, S33 and S34, by Mie's series, to carry the table over an aperture."""
        x, m = self.size, complex(self.n, self.k) / self.around
        orders = round(x + 4 * x ** (1 / 3) + 4)
        slopes = [0j]  # The logarithmic derivative inside, which is stable only downward.
        for order in range(orders + round(abs(m * x)) + 30, 0, -1):
            slopes.insert(0, order / (m * x) - 1 / (slopes[0] + order / (m * x)))
        last, wave = np.exp(1j * x), -1j * np.exp(1j * x)
        before, pi = np.zeros_like(cosines), np.ones_like(cosines)
        s1, s2 = np.zeros((2, *cosines.shape), complex)
        for order in range(1, orders + 1):
            last, wave = wave, (2 * order - 1) / x * wave - last
            a, b = (
                (factor * wave.real - last.real) / (factor * wave - last)
                for factor in (slopes[order] / m + order / x, slopes[order] * m + order / x)
            )
            tau = order * cosines * pi - (order + 1) * before
            share = (2 * order + 1) / (order * (order + 1))
            s1, s2 = s1 + share * (a * pi + b * tau), s2 + share * (a * tau + b * pi)
            before, pi = pi, ((2 * order + 1) * cosines * pi - (order + 1) * before) / order
        across, within, product = abs(s1) ** 2, abs(s2) ** 2, s2 * s1.conj()
        return np.array([(within + across) / 2, (within - across) / 2, product.real, product.imag])


def cross_sections(name: str, sphere: Sphere) -> Problem:
    """Histories end at their first collision, so `cut_off` has the light that it scatters."""

    def figures(result: Result) -> Iterator[Figure]:
        yield Figure("Qext", result.summary["transmitted_unscattered"], exact(math.exp(-1)))
        yield Figure("Qsca", result.summary["cut_off"], exact(sphere.albedo * -math.expm1(-1)))

    return Problem(f"{name}_cross_sections", 2e9, sphere.keys(layers(("spheres", 1)), 1), figures)


def anisotropy(name: str, sphere: Sphere) -> Problem:
    """mcsim finds mus from `musp` by its own g, so the unscattered light shows 1 - g."""
    keys = sphere.keys(layers(("spheres", 1)), 1, musp=1 - sphere.g)

    def figures(result: Result) -> Iterator[Figure]:
        yield Figure("1 - g", result.summary["transmitted_unscattered"], exact(math.exp(-1)))

    return Problem(f"{name}_g", 2e9, keys, figures)


def scattered_once(cosines: Floats) -> Floats:
    """The share of a beam from the centre of a ball, 1 free path in radius, that collides once."""
    nodes, weights = np.polynomial.legendre.leggauss(200)
    depth, cosine = (nodes + 1) / 2, cosines[..., None]
    way_out = np.sqrt(1 - depth**2 * (1 - cosine**2)) - depth * cosine
    return np.asarray(np.exp(-depth - way_out) @ weights / 2)


def cosines_in_aperture(degrees: float) -> tuple[Floats, Floats]:
    """The cosines to the beam of rays that fill a camera's cone, and weights for their mean."""
    nodes, weights = np.polynomial.legendre.leggauss(16)
    own = 1 - (1 - math.sqrt(1 - NA**2)) * (nodes[:, None] + 1) / 2
    around, angle = (np.arange(16) + 0.5) * math.pi / 16, math.radians(degrees)
    cosines = own * math.cos(angle) + np.sqrt(1 - own**2) * np.cos(around) * math.sin(angle)
    return cosines.ravel(), np.repeat(weights / 32, 16)


def single_scattering(name: str, sphere: Sphere, rows: Sequence[Sequence[float]]) -> Problem:
    """Circular light scatters into (S11, S12, S34, S33), in the meridian basis of any azimuth."""
    # The first camera stands just aside from the unscattered beam.
    angles = [max(row[0], math.degrees(1.1 * NA)) for row in rows]
    keys = sphere.keys({"solids": [ball(1, material="spheres")]}, 2) | {
        "source": {"polarization": [1, 0, 0, 1]},
        "tallies": {
            f"view{number}": far_camera(heading(math.cos(math.radians(angle))), NA, stokes="all")
            for number, angle in enumerate(angles)
        },
    }
    scale = per_steradian(NA) * math.pi * sphere.size**2 * sphere.extinction

    def figures(result: Result) -> Iterator[Figure]:
        for number, (degrees, *listed) in enumerate(rows):
            cosines, weights = cosines_in_aperture(angles[number])
            weights *= scattered_once(cosines)
            at_angle = sphere.matrix(np.cos(np.radians([degrees])))[:, 0]
            blur = sphere.matrix(cosines) @ weights / weights.sum() - at_angle
            s11, s12, s33, s34 = (listed + blur).tolist()
            view = result.tallies[f"view{number}"]
            i, q, u, v = (each.times(scale / float(weights.sum())) for each in view)
            allowance = STEP_ALLOWANCE * max(sphere.size / 10, 1) ** 2 * s11
            yield (
                whole := Figure("S11", i, Reference(s11, 1e-5 * s11, allowance=allowance), number)
            )
            yield whole.part("S12", q, s12)
            yield whole.part("S33", v, s33)
            yield whole.part("S34", u, s34)

    return Problem(f"{name}_matrix", 5e8, keys, figures)


def read_spheres(references: Path) -> dict[str, tuple[Sphere, list[list[float]]]]:
    file = references / "spheres.txt"
    return {
        name: (Sphere(*row), read_rows(file, f"{name}.matrix", 5))
        for name, row in read_table(file).items()
        if "." not in name
    }


def problems(references: Path) -> Iterator[Problem]:
    for name, (sphere, rows) in read_spheres(references).items():
        yield cross_sections(name, sphere)
        yield anisotropy(name, sphere)
        yield single_scattering(name, sphere, rows)
