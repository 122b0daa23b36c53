"""Problems whose answers few histories reach. Each writes a scenario that is not yet steered."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from benchmarks.particles import Box, Ducts, box, write_scenario
from benchmarks.sample import Job
from benchmarks.volumes import AIR, Volume, medium, one_gate, pencil

Keys = dict[str, Any]

SCALP = {
    "d10": (84.5, 67.5, 169.99),
    "d20": (80.5, 85.5, 172.99),
    "d30": (50.5, 84.5, 162.99),
    "d35": (47.5, 87.5, 160.99),
    "d40": (48.5, 48.5, 143.99),
    "d50": (87.5, 29.5, 134.99),
}
BALL_RADIUS = 15  # cm, of the probe in a room


def with_squared_albedo(material: dict[str, float]) -> dict[str, float]:
    """Light takes the same paths in this, and each collision leaves the square of its share."""
    total = material["mua"] + material["mus"]
    scattering = material["mus"] ** 2 / total if material["mua"] else material["mus"]
    return material | {"mua": total - scattering, "mus": scattering}


@dataclass(frozen=True)
class Head:
    """Detectors on Colin27's scalp, named by their distance in mm from the beam."""

    atlas: Volume
    names: tuple[str, ...] = ()

    @property
    def detectors(self) -> Keys:
        return {name: {"position": SCALP[name], "radius": 1.5} for name in self.names}

    def write(self, job: Job, folder: Path) -> Path:
        return self.atlas.write(job, folder)

    def squared(self) -> "Head":
        domain = self.atlas.sections["Domain"]
        domain = domain | {"Media": [with_squared_albedo(each) for each in domain["Media"]]}
        atlas = replace(self.atlas, sections=self.atlas.sections | {"Domain": domain})
        return replace(self, atlas=atlas)

    def for_mcx(self) -> Volume:
        listed = [
            {"Pos": each["position"], "R": each["radius"]} for each in self.detectors.values()
        ]
        optode = self.atlas.sections["Optode"] | {"Detector": listed}
        return replace(self.atlas, sections=self.atlas.sections | {"Optode": optode})


@dataclass(frozen=True)
class HalfSpace:
    """Tissue under a pencil beam for 5 ns, with one detector of radius 1 mm."""

    tissue: dict[str, float]
    separation: float

    def write(self, job: Job, folder: Path) -> Path:
        scenario = {
            "histories": job.photons,
            "materials": {"tissue": self.tissue},
            "geometry": {"layers": [{"material": "tissue", "thickness": "inf"}]},
            "source": {"entry": "direct"},  # As in MCX, a history starts with its whole weight.
            "detectors": {"far": {"position": [self.separation, 0, 0], "radius": 1}},
            "cutoff": {"time": 5},
        }
        file = folder / "case.yaml"
        file.write_text(json.dumps(scenario))
        return file

    def squared(self) -> "HalfSpace":
        return replace(self, tissue=with_squared_albedo(self.tissue))

    def for_mcx(self) -> Volume:
        size = [200, 200, 100]
        detector = {"Pos": [100 + self.separation, 100, 0], "R": 1}
        sections = {
            "Forward": one_gate(5e-9),
            "Domain": {"Dim": size, "OriginType": 1, "LengthUnit": 1, "Media": [AIR, self.tissue]},
            "Shapes": [{"Grid": {"Tag": 1, "Size": size}}],
            "Optode": {"Source": pencil(100, 100), "Detector": [detector]},
        }
        return Volume(sections, mismatch=True)


HALF_SPACE = HalfSpace(medium(0.01, 10, 0.9, 1.37), separation=30)


@dataclass(frozen=True)
class Room:
    """X-rays among boxes of air and concrete, with a ball of air that is a material of its own."""

    boxes: tuple[tuple[Box, str], ...]
    source: Keys
    probe: tuple[int, ...]  # the centre of the ball

    @property
    def scenario(self) -> Keys:
        air = {"nist": "Air, Dry (near sea level)"}
        solids = [box(corners) | {"material": material} for corners, material in self.boxes]
        ball = {"center": self.probe, "radius": BALL_RADIUS}
        solids.append({"sphere": ball, "material": "probe"})
        return {
            "particle": "xray",
            "units": {"length": "cm"},
            "materials": {"air": air, "concrete": {"nist": "Concrete, Portland"}, "probe": air},
            "geometry": {"solids": solids},
            "source": {"type": "isotropic", **self.source},
        }

    def write(self, job: Job, folder: Path) -> Path:
        return write_scenario(self.scenario | {"histories": job.photons}, folder)


# Caesium-137 in a bunker, whose door is round two corners.
MAZE = Room(
    boxes=(
        (((-300, -300, -50), (550, 500, 350)), "concrete"),
        (((-200, -200, 0), (200, 200, 300)), "air"),
        (((200, -200, 0), (450, -80, 300)), "air"),
        (((330, -200, 0), (450, 500, 300)), "air"),
    ),
    source={"position": [0, 100, 100], "energy": 661.7},
    probe=(390, 460, 100),
)


def wall(axis: str) -> Room:
    """Cobalt-60 a metre from 60 cm of concrete, with the probe 30 cm behind it."""

    def point(along: int, across: int) -> tuple[int, int, int]:
        x, y, z = (along if name == axis else across for name in "xyz")
        return x, y, z

    return Room(
        boxes=(
            ((point(-50, -200), point(250, 200)), "air"),
            ((point(100, -200), point(160, 200)), "concrete"),
        ),
        source={"spectrum": {"energies": [1173.2, 1332.5], "weights": [1, 1]}},
        probe=point(190, 0),
    )


@dataclass(frozen=True)
class DuctEnd:
    """The flux in one cube of a shield with ducts."""

    ducts: Ducts
    cube: Box

    def write(self, job: Job, folder: Path) -> Path:
        return self.ducts.write(job, folder)

    @property
    def tally(self) -> Keys:
        bins = {axis: {"edges": edges} for axis, *edges in zip("xyz", *self.cube, strict=True)}
        return {"score": "fluence", "bins": bins}


FarProblem = Head | HalfSpace | Room | DuctEnd
