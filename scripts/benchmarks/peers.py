"""The other simulators: how to give each a case, and how to read its timer and its answer."""

import json
import math
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.cases import Case, Stack
from benchmarks.far_problems import DuctEnd
from benchmarks.geometries import Core, HeadMesh
from benchmarks.particles import Box, Ducts
from benchmarks.process import Finished, Launcher, RunError
from benchmarks.sample import Job, Sample
from benchmarks.volumes import Volume

NUMBER = r"(\d+\.?\d*(?:[eE][-+]?\d+)?)"
MCI, MCO = "case.mci", "case.mco"


@dataclass(frozen=True)
class Peer:
    name: str
    option: str  # --OPTION gives the path of its program
    backend: str  # the back end of mcsim that it is set against
    kind: type | tuple[type, ...]  # of the problems that `run` takes
    run: Callable[[Path, Any, Job, Launcher], Sample]

    def takes(self, case: Case, backend: str) -> bool:
        return backend == self.backend and isinstance(case.problem, self.kind)


def find_number(text: str, what: str, *patterns: str) -> float:
    """The number at `{}` in the first of the patterns that matches."""
    for pattern in patterns:
        if match := re.search(pattern.replace("{}", NUMBER), text):
            return float(match[1])
    raise RunError(f"its output holds no {what}")


def write_mci(stack: Stack, photons: int, folder: Path) -> None:
    rows: list[Sequence[object]] = [
        [1.0],  # format version
        [1],  # runs
        [MCO, "A"],
        [photons],
        [stack.dz, stack.dr],
        [stack.nz, stack.nr, stack.angles],
        [len(stack.layers)],
        [1.0],  # n of the air
        *stack.layers,
        [1.0],  # n of the air
    ]
    (folder / MCI).write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))


def read_mco_reflectance(folder: Path) -> float:
    if not (folder / MCO).exists():
        raise RunError("it wrote no result")
    text = (folder / MCO).read_text(errors="replace")
    specular = find_number(text, "specular reflectance", r"{}\s*#Specular reflectance")
    return specular + find_number(text, "diffuse reflectance", r"{}\s*#Diffuse reflectance")


def run_mcml(program: Path, stack: Stack, job: Job, launcher: Launcher) -> Sample:
    write_mci(stack, job.photons, launcher.folder)
    time.sleep(1 - time.time() % 1)  # Its seed is the clock, in seconds.
    finished = launcher.run([program, MCI])
    # The copy that comes with GPU-MCML has a fine timer. The original prints whole seconds.
    seconds = find_number(
        finished.stdout, "time", r"DoOneRun took {} seconds", r"User time:\s*{} sec"
    )
    return Sample(
        job.photons, seconds, read_mco_reflectance(launcher.folder), finished.wall_seconds
    )


def run_gpumcml(program: Path, stack: Stack, job: Job, launcher: Launcher) -> Sample:
    if job.photons >= 2**32:
        raise RunError("it counts photons in 32 bits: lower --scale")
    write_mci(stack, job.photons, launcher.folder)
    # It reads its random number multipliers from executable/ in the current folder.
    (launcher.folder / "executable").symlink_to(program.parent / "executable")
    finished = launcher.run([program, f"-S{job.seed}", MCI])
    seconds = find_number(finished.stdout, "time", r"Simulation time: {} ms") / 1000
    return Sample(
        job.photons, seconds, read_mco_reflectance(launcher.folder), finished.wall_seconds
    )


def read_mcx_sample(finished: Finished, photons: int) -> Sample:
    rate = find_number(
        finished.stdout, "speed", r"speed:? {} photon/ms", r"speed \.\.\.\s+{} photon/ms"
    )
    if rate == 0:
        raise RunError("it gives its speed as 0")
    percent = find_number(finished.stdout, "absorbed fraction", r"absorbed:? {}%")
    return Sample(photons, photons / rate / 1000, percent / 100, finished.wall_seconds)


def run_mcx(program: Path, volume: Volume, job: Job, launcher: Launcher) -> Sample:
    file = volume.write(job, launcher.folder)
    detect = ["-d", str(int(volume.detects))]
    # With -S 0 it would not score the fluence at all, so it saves that, in its quickest format.
    output = [] if job.usual_output else ["-F", "mc2"]
    finished = launcher.run([program, "-f", file, *detect, *output])
    return read_mcx_sample(finished, job.photons)


def run_mcx_detectors(program: Path, volume: Volume, job: Job, launcher: Launcher) -> Sample:
    """Scores only the detectors."""
    file = volume.write(job, launcher.folder)
    finished = launcher.run([program, "-f", file, "-d", "1", "-S", "0"])
    return read_mcx_sample(finished, job.photons)


def run_umcx(program: Path, volume: Volume, job: Job, launcher: Launcher) -> Sample:
    file = volume.write(job, launcher.folder)
    finished = launcher.run(["env", "OMP_NUM_THREADS=1", program, "-f", file])
    return read_mcx_sample(finished, job.photons)


def run_openmc(
    program: Path, ducts: Ducts, job: Job, launcher: Launcher, cube: Box | None = None
) -> Sample:
    # conda-forge installs its Python package beside the program.
    writer = Path(__file__).with_name("openmc_input.py")
    problem = json.dumps(asdict(ducts) | {"cube": cube})
    launcher.run([program.with_name("python"), "-I", writer, problem, str(job.photons)])
    finished = launcher.run([program, "--threads", "1"])
    rate = find_number(finished.stdout, "rate", r"Calculation Rate \(active\)\s*= {}")
    leakage = find_number(finished.stdout, "leakage", r"Leakage Fraction\s*= {}")
    return Sample(job.photons, job.photons / rate, leakage, finished.wall_seconds)


def run_openmc_cube(
    program: Path, problem: DuctEnd, job: Job, launcher: Launcher
) -> tuple[Sample, float, float]:
    """Also gives the flux in the cube, and its standard error."""
    sample = run_openmc(program, problem.ducts, job, launcher, problem.cube)
    if not (file := launcher.folder / "tallies.out").exists():
        raise RunError("it wrote no tallies")
    text = file.read_text(errors="replace")
    volume = math.prod(high - low for low, high in zip(*problem.cube, strict=True))
    path, error = find_number(text, "flux", r"Flux\s+{}"), find_number(text, "error", r"\+/- {}")
    return sample, path / volume, error / volume


def run_openmc_core(program: Path, core: Core, job: Job, launcher: Launcher) -> Sample:
    writer = Path(__file__).with_name("openmc_core.py")
    arguments = [str(word) for word in (core.write(job, launcher.folder), job.photons, job.seed)]
    launcher.run([program.with_name("python"), "-I", writer, *arguments])
    finished = launcher.run([program, "--threads", "1"])
    rate = find_number(finished.stdout, "rate", r"Calculation Rate \(active\)\s*= {}")
    k = find_number(finished.stdout, "k", r"k-effective \(Absorption\)\s*= {}")
    histories = job.photons * core.generations
    return Sample(histories, histories / rate, k, finished.wall_seconds)


def run_any_openmc(program: Path, problem: Ducts | Core, job: Job, launcher: Launcher) -> Sample:
    if isinstance(problem, Core):
        return run_openmc_core(program, problem, job, launcher)
    return run_openmc(program, problem, job, launcher)


def run_mmc(compute: str, program: Path, head: HeadMesh, job: Job, launcher: Launcher) -> Sample:
    file = head.write(job, launcher.folder)
    options = ["-c", compute, "-G", "-1" if compute == "sse" else "1", "-F", "bin", "-D", "T"]
    finished = launcher.run(["env", "OMP_NUM_THREADS=1", program, "-f", file.name, *options])
    return read_mcx_sample(finished, job.photons)


PEERS = (
    Peer("MCML", "mcml", "cpu", Stack, run_mcml),
    Peer("GPU-MCML", "gpumcml", "cuda", Stack, run_gpumcml),
    Peer("uMCX", "umcx", "cpu", Volume, run_umcx),
    Peer("MCX", "mcx", "cuda", Volume, run_mcx),
    Peer("OpenMC", "openmc", "cpu", (Ducts, Core), run_any_openmc),
    Peer("MMC (SSE)", "mmc", "cpu", HeadMesh, partial(run_mmc, "sse")),
    Peer("MMC (CUDA)", "mmc_cuda", "cuda", HeadMesh, partial(run_mmc, "cuda")),
    Peer("MMC (OpenCL)", "mmc_opencl", "cuda", HeadMesh, partial(run_mmc, "opencl")),
)
