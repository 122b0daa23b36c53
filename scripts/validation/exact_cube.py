"""Slabs like MCX's cube60 and cube60b that have exact answers, as inputs for both programs.

MCX seeds each of its threads with words that have more ones than zeros, so a thread's first free
path is too long on average. That bias goes as one over the photons in a run, which its short runs
here show. The other variants each remove or magnify some other suspect.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from benchmarks.volumes import AIR, CUBE_MEDIUM, Volume, one_gate, pencil
from validation.adding_doubling import Slab, solve
from validation.figures import Figure, Reference
from validation.problem import Problem
from validation.result import Result

SIZE = [180, 180, 20]  # Under 1e-6 of the light gets as far as the sides.
GATE = 5e-8  # No light stays in the slab this long.
SOLVER_ERROR = 2e-7


@dataclass(frozen=True)
class ExactCube:
    peer_photons: tuple[float, ...]  # a peer makes a set of runs of each size
    mismatch: bool = False
    mua: float = CUBE_MEDIUM["mua"]
    g: float = CUBE_MEDIUM["g"]
    shift: float = 0  # of the beam, from an edge of four voxels

    @property
    def volume(self) -> Volume:
        media = [AIR, {**CUBE_MEDIUM, "mua": self.mua, "g": self.g}]
        sections = {
            "Forward": one_gate(GATE),
            "Domain": {"Dim": SIZE, "OriginType": 1, "LengthUnit": 1, "Media": media},
            "Shapes": [{"Grid": {"Tag": 1, "Size": SIZE}}],
            "Optode": {"Source": pencil(SIZE[0] / 2 + self.shift, SIZE[1] / 2 + self.shift)},
        }
        return Volume(sections, self.mismatch)

    @cached_property
    def absorbed(self) -> Reference:
        """The absorbed share of the light that enters, as MCX counts it."""
        slab = Slab(self.mua, CUBE_MEDIUM["mus"], self.g, CUBE_MEDIUM["n"], SIZE[2])
        fates = solve(slab if self.mismatch else replace(slab, n=1))
        return Reference(fates.absorbed / (1 - fates.specular), SOLVER_ERROR)

    def figures(self, result: Result) -> Iterator[Figure]:
        yield Figure("absorbed", result.summary["absorbed"], self.absorbed)


VARIANTS = {
    "matched": ExactCube((1e6, 1e8)),
    "mismatched": ExactCube((1e6, 1e8), mismatch=True),
    # This avoids the rounding in Henyey and Greenstein's formula at a small g, and a voxel's edge.
    "isotropic_centred": ExactCube((5e7,), g=0, shift=0.5),
    # Rounding in the loss of weight at each step counts ten times as much.
    "faint": ExactCube((5e7,), mua=CUBE_MEDIUM["mua"] / 10),
}


def problems(_references: Path) -> Iterator[Problem]:
    for name, cube in VARIANTS.items():
        yield Problem(name, 1e9, {"tallies": None}, cube.figures, cube.volume)
