"""Slabs against Prahl's adding-doubling: as layers, voxels, solids and tetrahedra."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from validation.adding_doubling import Slab
from validation.figures import Estimate, Figure, Reference
from validation.problem import Keys, Problem, layers, stack_as_shapes, tally
from validation.references import read_table
from validation.result import Result

TABLE_ERROR = 1e-5 / 3  # It is good to 1e-5.
CLOSED_FORM_ERROR = 1e-6  # It has six decimals.


@dataclass(frozen=True)
class LitSlab:
    slab: Slab
    light: str
    reflected: float
    transmitted: float
    unscattered: float  # 0 where the table has none

    @property
    def stack(self) -> list[tuple[str, float]]:
        slide = self.slab.thickness / 4
        top = [("top", slide)] if self.slab.top_slide != 1 else []
        bottom = [("bottom", slide)] if self.slab.bottom_slide != 1 else []
        return [*top, ("slab", self.slab.thickness), *bottom]

    def keys(self, geometry: Keys) -> Keys:
        slab = self.slab
        keys = {
            "materials": {
                "slab": {"mua": slab.mua, "mus": slab.mus, "g": slab.g, "n": slab.n},
                "top": {"n": slab.top_slide},
                "bottom": {"n": slab.bottom_slide},
            },
            "geometry": geometry,
            "source": {"type": self.light},
        }
        # In a thick, white slab, most of the time would go on histories that have little weight.
        if slab.mus * slab.thickness > 50 > 1000 * slab.mua / slab.mus:
            keys["roulette"] = {"below": 0.5, "survival": 0.5}
        return keys

    @property
    def absorbed(self) -> Reference:
        return Reference(1 - self.reflected - self.transmitted, math.sqrt(2) * TABLE_ERROR)

    def in_layers(self, result: Result) -> Iterator[Figure]:
        yield from self._balance(result, result.summary["reflected"], result.summary["transmitted"])
        if self.unscattered:
            reference = Reference(self.unscattered, CLOSED_FORM_ERROR)
            yield Figure("T unscattered", result.summary["transmitted_unscattered"], reference)

    def in_shapes(self, result: Result) -> Iterator[Figure]:
        yield from self._balance(result, result.tallies["up"][0], result.tallies["down"][0])
        in_slab = result.tallies["path"][0]
        yield Figure("mua x path", in_slab.times(self.slab.mua), self.absorbed)

    def _balance(self, result: Result, up: Estimate, down: Estimate) -> Iterator[Figure]:
        reflected = result.summary["specular"].plus(up)
        yield Figure("R", reflected, Reference(self.reflected, TABLE_ERROR))
        if self.transmitted:
            yield Figure("T", down, Reference(self.transmitted, TABLE_ERROR))
        yield Figure("A", result.summary["absorbed"], self.absorbed)


def read_slabs(references: Path) -> dict[str, LitSlab]:
    slabs = {}
    for name, row in read_table(references / "slabs.txt").items():
        slab, (r, t, r_diffuse, t_diffuse, unscattered) = Slab(*row[:7]), row[7:]
        slabs[f"{name}_pencil"] = LitSlab(slab, "pencil", r, t, unscattered)
        slabs[f"{name}_diffuse"] = LitSlab(slab, "diffuse", r_diffuse, t_diffuse, 0)
    return slabs


def as_layers(references: Path) -> Iterator[Problem]:
    for name, lit in read_slabs(references).items():
        # JSON has no infinity, so the thicknesses go as text.
        geometry = layers(*((material, str(depth)) for material, depth in lit.stack))
        yield Problem(name, 1e9, lit.keys(geometry), lit.in_layers)


def as_shapes(references: Path) -> Iterator[Problem]:
    slabs = read_slabs(references)
    for name in ("van_de_hulst_pencil", "s04_diffuse", "s08_pencil", "s12_diffuse"):
        lit = slabs[name]
        for kind, geometry in stack_as_shapes(lit.stack, lit.slab.thickness).items():
            keys = lit.keys(geometry)
            keys["tallies"] = {
                "up": tally("reflectance"),
                "down": tally("transmittance"),
                "path": tally("fluence", material="all"),
            }
            yield Problem(f"{name}_{kind}", 5e8, keys, lit.in_shapes)
