"""Times voxel doses and scatter images of the cylinder beside MC-GPU 1.3."""

import json
import re
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from benchmarks import cylinder
from benchmarks.grids import Grid
from benchmarks.mcsim import RESULT, Mcsim
from benchmarks.noise import compare_noise
from benchmarks.process import Launcher, RunError
from benchmarks.sample import Job

PIXELS = 256
PEER_HISTORIES = 4e8


@dataclass(frozen=True)
class Task:
    title: str
    tally: dict[str, Any]
    histories: float  # mcsim's

    @property
    def is_image(self) -> bool:
        return bool(self.tally["score"] == "image")


TASKS = (
    Task("voxel dose, along flights", {"score": "kerma", "bins": "voxels"}, 2e8),
    Task("voxel dose, at collisions", {"score": "dose", "bins": "voxels"}, 4e8),
    Task("scatter image", cylinder.image(PIXELS, PIXELS), 1e8),
)


@dataclass(frozen=True)
class Run:
    histories: float
    seconds: float
    grid: Grid


def material_numbers() -> NDArray[np.intp]:
    """By z, y and x, and in the order of `cylinder.DENSITIES`."""
    centres = (np.arange(cylinder.VOXELS) + 0.5) * cylinder.SPACING - cylinder.HALF_SIDE
    z, y, x = np.ix_(centres, centres, centres)
    is_level = np.abs(z) < cylinder.HALF_HEIGHT
    in_body = is_level & (np.hypot(x, y) < cylinder.RADIUS)
    in_rod = is_level & (np.hypot(x - cylinder.ROD_X, y) < cylinder.ROD_RADIUS)
    return np.asarray(in_body.astype(np.intp) + in_rod)


@dataclass(frozen=True)
class McGpu:
    program: Path
    materials: Path  # It holds NAME.mcgpu or NAME.mcgpu.gz for each of `cylinder.DENSITIES`.

    def write_phantom(self, folder: Path, spectrum: list[float]) -> None:
        lines = np.array([f"{n} {d}" for n, d in enumerate(cylinder.DENSITIES.values(), 1)])
        header = [
            "[SECTION VOXELS HEADER v.2008-04-13]",
            f"{cylinder.VOXELS} " * 3,
            f"{cylinder.SPACING} " * 3,
            *"120",
            "[END OF VXH SECTION]",
        ]
        voxels = lines[material_numbers().ravel()].tolist()
        (folder / "phantom.vox").write_text("\n".join([*header, *voxels, ""]))
        bins = enumerate([*spectrum, -1], cylinder.LOWEST_KEV)
        (folder / "beam.spc").write_text("".join(f"{1000 * kev} {n}\n" for kev, n in bins))

    def run(self, job: Job, launcher: Launcher, *, with_dose: bool) -> Run:
        (launcher.folder / "case.in").write_text(self._input(job, with_dose))
        printed = launcher.run([self.program, "case.in"]).stdout
        seconds = re.search(r"transport only: *([\d.]+)", printed)
        histories = re.search(r"Total number of simulated x rays: *(\d+)", printed)
        if not seconds or not histories:
            raise RunError("MC-GPU did not print its time and its histories")
        values = np.fromfile(launcher.folder / ("dose.raw" if with_dose else "image.raw"), "<f4")
        # Its images are the whole, the primary, and then the three kinds of scatter.
        grid = values if with_dose else values.reshape(5, -1)[2:].sum(axis=0)
        return Run(float(histories[1]), float(seconds[1]), grid)

    def _input(self, job: Job, with_dose: bool) -> str:
        middle, side = cylinder.HALF_SIDE, cylinder.PANEL_SIDE
        position = f"{middle} {middle - cylinder.SOURCE_TO_AXIS} {middle}"
        dose = "YES" if with_dose else "NO"
        sections: dict[str, list[Any]] = {
            "SIMULATION CONFIG v.2009-05-12": [job.photons, job.seed, 0, 128, 150],
            "SOURCE v.2011-07-12": ["beam.spc", position, "0 1 0", "-1 -1"],
            "IMAGE DETECTOR v.2009-12-02": [
                "image",
                f"{PIXELS} {PIXELS}",
                f"{side} {side}",
                cylinder.SOURCE_TO_PANEL,
            ],
            "CT SCAN TRAJECTORY v.2011-10-25": [1, 0, "0 360", cylinder.SOURCE_TO_AXIS, 0],
            "DOSE DEPOSITION v.2012-12-12": ["NO", dose, "dose", *[f"1 {cylinder.VOXELS}"] * 3],
            "VOXELIZED GEOMETRY FILE v.2009-11-30": ["phantom.vox"],
            "MATERIAL FILE LIST v.2009-11-30": list(map(self._file_of, cylinder.DENSITIES)),
        }
        return "".join(
            f"#[SECTION {name}]\n" + "".join(f"{line}\n" for line in lines)
            for name, lines in sections.items()
        )

    def _file_of(self, material: str) -> Path:
        for file in sorted(self.materials.glob(f"{material}.mcgpu*")):
            return file
        raise RunError(f"there is no {material}.mcgpu in {self.materials}")


def run_mcsim(
    mcsim: Mcsim, keys: dict[str, Any], task: Task, job: Job, backend: str, launcher: Launcher
) -> Run:
    file = launcher.folder / "case.yaml"
    file.write_text(json.dumps(keys | {"tallies": {"map": task.tally}}))
    kernel = ["--kernel", "compiled"] if backend == "cuda" else ["--threads", "1"]
    mcsim.simulate(file, job, ["--backend", backend, *kernel], launcher)
    with h5py.File(launcher.folder / RESULT) as result:
        values = result["tallies/map/value"][()]
        grid = values[1:].sum(axis=0)[:, ::-1] if task.is_image else values  # u runs against x.
        return Run(job.photons, float(result.attrs["transport_seconds"]), grid.ravel())


def row_of(task: Task, ours: list[Run], theirs: list[Run]) -> tuple[str, bool]:
    """With whether the two sides agree. Dose in the air is left out, since it would flatter us."""
    cells = slice(None) if task.is_image else material_numbers().ravel() > 0
    noise = compare_noise([run.grid[cells] for run in ours], [run.grid[cells] for run in theirs])
    seconds = [statistics.median(run.seconds for run in side) for side in (ours, theirs)]
    rates = [side[0].histories / time for side, time in zip((ours, theirs), seconds, strict=True)]
    sooner = noise.variance_ratio * seconds[1] / seconds[0]
    figures = [*(rate / 1e6 for rate in rates), rates[0] / rates[1], sooner]
    return " | ".join(["", task.title, *(f"{each:.3g}" for each in figures), ""]), noise.same_means


def compare(
    mcsim: Mcsim,
    peer: McGpu,
    spectrum: list[float],
    backend: str,
    *,
    scale: float,
    repeats: int,
    timeout: float,
) -> tuple[str, bool]:
    """A Markdown table, and whether the two sides agree."""
    lines = [
        "| task | mcsim, M/s | MC-GPU, M/s | ratio | sooner to the same error |",
        "| --- | --- | --- | --- | --- |",
    ]
    agree, keys = True, cylinder.scenario(spectrum)
    seeds = [1 + 7919 * number for number in range(repeats)]
    with tempfile.TemporaryDirectory(prefix="mcsim-benchmark-") as name:
        launcher = Launcher(Path(name), None, timeout)
        peer.write_phantom(launcher.folder, spectrum)
        jobs = [Job(round(PEER_HISTORIES * scale), seed) for seed in seeds]
        theirs = {
            dose: [peer.run(job, launcher, with_dose=dose) for job in jobs]
            for dose in (True, False)
        }
        for task in TASKS:
            jobs = [Job(round(task.histories * scale), seed) for seed in seeds]
            ours = [run_mcsim(mcsim, keys, task, job, backend, launcher) for job in jobs]
            row, same = row_of(task, ours, theirs[not task.is_image])
            lines.append(row.strip() + ("" if same else " The two sides disagree."))
            agree = agree and same
    return "\n".join(lines), agree
