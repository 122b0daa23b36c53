"""The problems that are timed. A stack repeats, for the peers, a scenario in configs/."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks import volumes
from benchmarks.geometries import Core, Example, HeadMesh, Vessels
from benchmarks.particles import KOBAYASHI_3II, Ducts, WaterSlab
from benchmarks.sample import Job
from benchmarks.volumes import Volume

CONFIGS = Path(__file__).resolve().parents[2] / "configs"


class Layer(NamedTuple):
    """In cm and 1/cm, and in the order of an MCML input."""

    n: float
    mua: float
    mus: float
    g: float
    thickness: float


@dataclass(frozen=True)
class Stack:
    """Layers in air under a pencil beam, with the grid of A(r, z), R(r, angle) and T(r, angle)."""

    layers: tuple[Layer, ...]
    dz: float
    dr: float
    nz: int
    nr: int
    angles: int


@dataclass(frozen=True)
class Case:
    name: str
    photons: dict[str, int]  # for each back end that it runs on
    problem: Stack | Volume | Ducts | WaterSlab | Example | Core | Vessels | HeadMesh
    grid: str | None = None  # mcsim's tally whose cells the peers score too

    @property
    def checked(self) -> tuple[str, ...]:
        """The parts of mcsim's summary whose sum the peers must agree with."""
        if isinstance(self.problem, Ducts):
            return ("escaped",)
        if isinstance(self.problem, Core):
            return ("k_eff",)
        return ("specular", "reflected") if isinstance(self.problem, Stack) else ("absorbed",)

    def mcsim_input(self, job: Job, folder: Path) -> Path:
        if isinstance(self.problem, Stack):
            return CONFIGS / f"{self.name}.yaml"
        return self.problem.write(job, folder)


# So short a run is nearly all start-up. The others take a second or more of the peer's time.
SLAB = Case(
    "slab",
    photons={"cpu": 100_000},
    problem=Stack((Layer(1, 10, 90, 0.75, 0.02),), dz=0.001, dr=0.002, nz=20, nr=100, angles=1),
)

SKIN7 = Case(
    "skin7",
    photons={"cpu": 100_000, "cuda": 500_000_000},
    problem=Stack(
        layers=(
            Layer(1.53, 0.2, 1000, 0.9, 0.002),
            Layer(1.34, 0.15, 400, 0.85, 0.008),
            Layer(1.4, 0.7, 300, 0.8, 0.01),
            Layer(1.39, 1, 350, 0.9, 0.008),
            Layer(1.4, 0.7, 200, 0.76, 0.162),
            Layer(1.39, 1, 350, 0.95, 0.02),
            Layer(1.44, 0.3, 150, 0.8, 0.59),
        ),
        dz=0.002,
        dr=0.01,
        nz=500,
        nr=200,
        angles=30,
    ),
    grid="absorption",
)

THREE_LAYER = Case(
    "three_layer",
    photons={"cpu": 1_000_000, "cuda": 3_000_000_000},
    problem=Stack(
        layers=(
            Layer(1.37, 1, 100, 0.9, 0.1),
            Layer(1.37, 1, 10, 0, 0.1),
            Layer(1.37, 2, 10, 0.7, 0.2),
        ),
        dz=0.01,
        dr=0.01,
        nz=40,
        nr=50,
        angles=30,
    ),
    grid="absorption",
)

CUBE60 = Case("cube60", {"cuda": 150_000_000}, volumes.cube60(mismatch=False), "fluence")
CUBE60B = Case(
    "cube60b", {"cpu": 100_000, "cuda": 100_000_000}, volumes.cube60(mismatch=True), "fluence"
)
DETECTORS = Case(
    "cube60b_detectors", {"cuda": 100_000_000}, volumes.cube60(mismatch=True, detectors=True)
)
SKINVESSEL = Case("skinvessel", {"cuda": 50_000_000}, volumes.skinvessel(), "fluence")

KOBAYASHI = Case("kobayashi3", {"cpu": 1_000_000, "cuda": 1_000_000_000}, KOBAYASHI_3II)
WATER = Case("water60", {"cpu": 5_000_000, "cuda": 2_000_000_000}, WaterSlab(10, 60))

GEOMETRIES = (
    Case("c5g7", {"cpu": 10_000, "cuda": 30_000_000}, Core(CONFIGS / "c5g7.yaml")),
    Case(
        "layered_head", {"cpu": 50_000, "cuda": 50_000_000}, Example(CONFIGS / "layered_head.yaml")
    ),
    Case("vessels100", {"cpu": 200_000, "cuda": 200_000_000}, Vessels(100)),
    Case("vessels10000", {"cpu": 50_000, "cuda": 50_000_000}, Vessels(10_000)),
)

CASES = {
    case.name: case
    for case in (
        *(SLAB, SKIN7, THREE_LAYER, CUBE60, CUBE60B, DETECTORS, SKINVESSEL, KOBAYASHI, WATER),
        *GEOMETRIES,
    )
}


def colin27(atlas: Volume) -> Case:
    """The atlas is not ours to distribute, so the user gives the input that holds it."""
    return Case("colin27", {"cuda": 20_000_000}, atlas, "fluence")


def head_mesh(file: Path) -> Case:
    """Nor is MMC's."""
    return Case("head_mesh", {"cpu": 100_000, "cuda": 20_000_000}, HeadMesh(file.resolve()))
