"""Polarised light in scattering slabs, against vector doubling and two published tables."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from validation.adding_doubling import Floats
from validation.figures import Estimate, Figure, Reference
from validation.problem import (
    FACES,
    Keys,
    Problem,
    far_camera,
    heading,
    layers,
    per_steradian,
    slab_variants,
    tally,
)
from validation.references import read_rows, read_table
from validation.result import Result

Rows = list[list[float]]
TABLE_ERROR = 1e-6
# An aperture of this size, and single precision at its rim, each change a radiance by up to 2e-5.
NA, RADIANCE_ERROR = 0.003, 2e-5
# The mean over a bin of these half widths in degrees is not quite the value at its middle.
HALF_ANGLE, HALF_AZIMUTH, BIN_ALLOWANCE = 1, 3, 0.006


def slab_keys(row: Sequence[float], polarisation: object, **more: object) -> Keys:
    """A slab 1 thick, from the row that starts it in the table."""
    depth, albedo, n, cosine, diameter, around = row
    spheres = {"type": "mie", "diameter": f"{diameter} um", "index": 1.59, "medium_index": around}
    medium = {"mua": depth * (1 - albedo), "mus": depth * albedo, "n": n}
    return {
        "wavelengths": [632.8],
        "materials": {"slab": medium | {"phase": spheres if diameter else "rayleigh"}},
        "geometry": layers(("slab", 1)),
        "source": {"direction": heading(cosine), "polarization": polarisation},
        **more,
    }


def element(matrix: Sequence[Estimate], row: int, column: int) -> Estimate:
    """Picks one element from a tally whose axes are `stokes_in` and `stokes`."""
    return matrix[4 * column + row]


def sum_tallies() -> Keys:
    return {
        f"{face}_{basis}": tally(score, stokes="all") | {"basis": basis}
        for face, score in FACES.items()
        for basis in ("meridian", "xy")
    }


def normal_mueller(name: str, slab: Sequence[float], sums: Rows) -> Problem:
    def figures(result: Result) -> Iterator[Figure]:
        for face, (_, i, q, q_xy, v) in zip(FACES, sums, strict=True):
            meridian, xy = result.tallies[f"{face}_meridian"], result.tallies[f"{face}_xy"]
            yield (whole := Figure(f"{face} I", meridian[0], Reference(i, TABLE_ERROR)))
            yield whole.part(f"{face} Q", element(meridian, 1, 0), q)
            yield whole.part(f"{face} Q in xy", element(xy, 1, 1), q_xy)
            yield whole.part(f"{face} V", element(meridian, 3, 3), v)

    return Problem(name, 5e8, slab_keys(slab, "mueller", tallies=sum_tallies()), figures)


def normal_elliptical(name: str, slab: Sequence[float], sums: Rows) -> Problem:
    """A polarised history chooses other paths than the unpolarised one of a Mueller run does."""
    linear, circular = 0.6, 0.8

    def figures(result: Result) -> Iterator[Figure]:
        for face, (_, i, _, q_xy, v) in zip(FACES, sums, strict=True):
            ours = result.tallies[f"{face}_xy"]
            yield (whole := Figure(f"{face} I", ours[0], Reference(i, TABLE_ERROR)))
            yield whole.part(f"{face} Q in xy", ours[1], linear * q_xy)
            yield whole.part(f"{face} V", ours[3], circular * v)

    keys = slab_keys(slab, [1, linear, 0, circular], tallies=sum_tallies())
    return Problem(f"{name}_elliptical", 5e8, keys, figures)


def ring_size(low: float, high: float, degrees: float) -> float:
    """The solid angle between two cosines, over so much of the azimuth."""
    return (high - low) * math.radians(degrees)


def oblique(name: str, slab: Sequence[float], bins: Rows) -> Problem:
    """Each bin's mirror image is judged too. Unscattered light falls in a slit between the two."""
    slit, angles = 1e-5, [0, math.degrees(math.acos(0.7)), 90]
    azimuths = [-180, -120, -60, -slit, slit, 60, 120, 180]
    axes = {"stokes": "all", "angle": {"edges": angles}, "azimuth": {"edges": azimuths}}

    def figures(result: Result) -> Iterator[Figure]:
        for number, (side, low, high, start, end, *matrix) in enumerate(bins):
            face, size = list(FACES)[int(side)], ring_size(low, high, end - start)
            for hand in (1, -1):
                place = (7 if low == 0 else 0) + 3 + hand * round(end / 60)
                ours = [each.times(size) for each in result.tallies[face][place::14]]
                answer = Reference(matrix[0], TABLE_ERROR)
                yield (whole := Figure("M11", ours[0], answer, 2 * number + (hand < 0)))
                for row, column in list(np.ndindex(4, 4))[1:]:
                    sign = hand if (row < 2) != (column < 2) else 1
                    label, value = f"M{row + 1}{column + 1}", sign * matrix[4 * row + column]
                    yield whole.part(label, element(ours, row, column), value)

    tallies = {face: tally(score, **axes) for face, score in FACES.items()}
    return Problem(name, 5e8, slab_keys(slab, "mueller", tallies=tallies), figures)


@dataclass(frozen=True)
class Radiances:
    name: str
    keys: Keys
    rows: Rows

    def by_cameras(self) -> Problem:
        tallies = {
            f"view{number}": far_camera(heading(mu if side else -mu, azimuth), NA, stokes="all")
            for number, (side, mu, azimuth, *_) in enumerate(self.rows)
        }

        def figures(result: Result) -> Iterator[Figure]:
            for number, (name, row) in enumerate(zip(tallies, self.rows, strict=True)):
                ours = [each.times(per_steradian(NA) / row[1]) for each in result.tallies[name]]
                yield from self._figures(number, ours, 0)

        return Problem(f"{self.name}_cameras", 1e8, self.keys | {"tallies": tallies}, figures)

    def by_bins(self) -> Problem:
        def edges(middles: Sequence[float], half: float) -> Keys:
            return {"edges": [middle + side for middle in middles for side in (-half, half)]}

        cosines = sorted({row[1] for row in self.rows}, reverse=True)
        azimuths = sorted({row[2] for row in self.rows})
        axes = {
            "angle": edges([math.degrees(math.acos(mu)) for mu in cosines], HALF_ANGLE),
            "azimuth": edges(azimuths, HALF_AZIMUTH),
        }
        columns = 2 * len(azimuths) - 1

        def figures(result: Result) -> Iterator[Figure]:
            for number, (side, mu, azimuth, *_) in enumerate(self.rows):
                place = 2 * (cosines.index(mu) * columns + azimuths.index(azimuth))
                found = result.tallies[list(FACES)[int(side)]]
                ours = [each.times(1 / mu) for each in found[place :: len(found) // 4]]
                yield from self._figures(number, ours, BIN_ALLOWANCE)

        tallies = {face: tally(score, stokes="all", **axes) for face, score in FACES.items()}
        return Problem(f"{self.name}_bins", 2e9, self.keys | {"tallies": tallies}, figures)

    def _figures(self, number: int, ours: list[Estimate], allowance: float) -> Iterator[Figure]:
        """`ours` are radiances for a unit of power on a unit area."""
        ours = [each.times(math.pi * self.keys["source"]["direction"][2]) for each in ours]
        i, q, u = self.rows[number][3:]
        answer = Reference(i, TABLE_ERROR + RADIANCE_ERROR * i, allowance=allowance * i)
        yield (whole := Figure("I", ours[0], answer, number))
        yield whole.part("Q", ours[1], q)
        yield whole.part("U", ours[2], u)


def wigner(m: int, n: int, cosines: Floats, orders: int) -> Floats:
    """Wigner's d functions of the orders from 0, by their recurrence. `n` is 2 or -2."""
    d = np.zeros((orders, len(cosines)))
    d[2] = (1 + n / 2 * cosines) ** 2 / 4 if m else math.sqrt(6) / 4 * (1 - cosines**2)

    def root(s: int) -> float:
        return math.sqrt((s * s - m * m) * (s * s - n * n))

    for s in range(2, orders - 1):
        rise = (2 * s + 1) * (s * (s + 1) * cosines - m * n) * d[s]
        d[s + 1] = (rise - (s + 1) * root(s) * d[s - 1]) / (s * root(s + 1))
    return d


def aerosol(series: Rows) -> Keys:
    """The matrix as a user's table. The radiances do not depend on its last row and column."""
    a1, a2, a3, b1 = np.transpose(series)
    angles = np.linspace(0, 180, 1801)
    cosines = np.cos(np.radians(angles))
    total, difference = (
        (a2 + sign * a3) @ wigner(2, 2 * sign, cosines, len(a1)) for sign in (1, -1)
    )
    columns = {
        "angles": angles,
        "values": np.polynomial.legendre.legval(cosines, a1),
        "s12": b1 @ wigner(0, 2, cosines, len(a1)),
        "s22": (total + difference) / 2,
        "s33": (total - difference) / 2,
        "s34": 0 * angles,
    }
    return {"type": "table"} | {name: column.tolist() for name, column in columns.items()}


def problems(references: Path) -> Iterator[Problem]:
    file = references / "polarised.txt"
    table = read_table(file)
    found = {}
    for name, slab in table.items():
        if f"{name}.sums" in table:
            sums = read_rows(file, f"{name}.sums", 5)
            for each in (normal_mueller(name, slab, sums), normal_elliptical(name, slab, sums)):
                found[each.name] = each
        elif f"{name}.bins" in table:
            found[name] = oblique(name, slab, read_rows(file, f"{name}.bins", 21))
    yield from found.values()

    for name in ("normal_rayleigh_glass_elliptical", "oblique_400nm_water"):
        target = next(reversed(found[name].keys["tallies"]))
        for kind, keys in slab_variants("slab", 1, target).items():
            changed = found[name].keys | keys
            yield replace(found[name], name=f"{name}_{kind}", histories=2e8, keys=changed)

    for name in ("natraj", "siewert"):
        keys = slab_keys(table[name], [1, 0, 0, 0])
        if f"{name}.series" in table:
            keys["materials"]["slab"]["phase"] = aerosol(read_rows(file, f"{name}.series", 4))
        radiances = Radiances(name, keys, read_rows(file, f"{name}.radiances", 6))
        yield radiances.by_cameras()
        yield radiances.by_bins()
