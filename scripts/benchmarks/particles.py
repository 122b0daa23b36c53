"""Problems of neutrons and X-rays. JSON is YAML, so each writes its scenario as that."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.sample import Job

Box = tuple[tuple[int, int, int], tuple[int, int, int]]


def write_scenario(scenario: dict[str, Any], folder: Path) -> Path:
    file = folder / "case.yaml"
    file.write_text(json.dumps({"units": {"length": "cm"}, **scenario}))
    return file


def box(corners: Box) -> dict[str, Any]:
    return {"box": {"min": corners[0], "max": corners[1]}}


@dataclass(frozen=True)
class Ducts:
    """One group in a shield with ducts, mirrored at its low faces, and the flux in 10 cm cubes."""

    size: tuple[int, int, int]
    source: Box
    ducts: tuple[Box, ...]
    totals: dict[str, float]  # of "shield" and "duct", in 1/cm
    scatter_share: float

    def write(self, job: Job, folder: Path) -> Path:
        materials = {
            name: {"total": total, "scatter": total * self.scatter_share}
            for name, total in self.totals.items()
        }
        voxels = {
            "shape": [side // 10 for side in self.size],
            "spacing": 10,
            "fill": "shield",
            "paint": [{**box(duct), "material": "duct"} for duct in self.ducts],
        }
        mirrors = {f"{axis}_min": "mirror" for axis in "xyz"}
        scenario = {
            "particle": "neutron",
            "histories": job.photons,
            "materials": materials,
            "geometry": {"voxels": voxels, "boundaries": mirrors},
            "source": {"type": "volume", **box(self.source)},
            "tallies": {"flux": {"score": "fluence", "bins": "voxels"}},
        }
        return write_scenario(scenario, folder)


KOBAYASHI_3II = Ducts(
    size=(60, 100, 60),
    source=((0, 0, 0), (10, 10, 10)),
    ducts=(
        ((0, 10, 0), (10, 60, 10)),
        ((10, 50, 0), (40, 60, 10)),
        ((30, 50, 10), (40, 60, 40)),
        ((30, 60, 30), (40, 100, 40)),
    ),
    totals={"shield": 0.1, "duct": 1e-4},
    scatter_share=0.5,
)


@dataclass(frozen=True)
class WaterSlab:
    """A pencil of X-rays, with the depth dose in 20 bins."""

    thickness: float  # cm
    energy: float  # keV

    def write(self, job: Job, folder: Path) -> Path:
        depths = {"from": 0, "to": self.thickness, "count": 20}
        scenario = {
            "particle": "xray",
            "histories": job.photons,
            "materials": {"water": {"formula": "H2O", "density": 1}},
            "geometry": {"layers": [{"material": "water", "thickness": self.thickness}]},
            "source": {"energy": self.energy},
            "tallies": {"depth": {"score": "absorption", "bins": {"z": depths}}},
        }
        return write_scenario(scenario, folder)
