"""The other simulators: how to give each a case, and how to read its timer and its answer."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from benchmarks.cases import Case, Stack
from benchmarks.particles import Ducts
from benchmarks.process import Launcher, RunError
from benchmarks.sample import Sample
from benchmarks.volumes import Volume

NUMBER = r"(\d+\.?\d*(?:[eE][-+]?\d+)?)"
MCI, MCO = "case.mci", "case.mco"


@dataclass(frozen=True)
class Peer:
    name: str
    option: str  # --OPTION gives the path of its program
    backend: str  # the back end of mcsim that it is set against
    kind: type[Stack | Volume | Ducts]  # of the problems that `run` takes
    run: Callable[[Path, Any, int, Launcher], Sample]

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


def run_mcml(program: Path, stack: Stack, photons: int, launcher: Launcher) -> Sample:
    write_mci(stack, photons, launcher.folder)
    printed = launcher.run([program, MCI]).stdout
    # The copy that comes with GPU-MCML has a fine timer. The original prints whole seconds.
    seconds = find_number(printed, "time", r"DoOneRun took {} seconds", r"User time:\s*{} sec")
    return Sample(photons, seconds, read_mco_reflectance(launcher.folder))


def run_gpumcml(program: Path, stack: Stack, photons: int, launcher: Launcher) -> Sample:
    if photons >= 2**32:
        raise RunError("it counts photons in 32 bits: lower --scale")
    write_mci(stack, photons, launcher.folder)
    # It reads its random number multipliers from executable/ in the current folder.
    (launcher.folder / "executable").symlink_to(program.parent / "executable")
    printed = launcher.run([program, "-S12345", MCI]).stdout
    milliseconds = find_number(printed, "time", r"Simulation time: {} ms")
    return Sample(photons, milliseconds / 1000, read_mco_reflectance(launcher.folder))


def read_mcx_sample(printed: str, photons: int) -> Sample:
    plain = re.sub(r"\x1b\[[0-9;]*m", "", printed)  # without colours
    rate = find_number(plain, "speed", r"speed:? {} photon/ms")
    if rate == 0:
        raise RunError("it gives its speed as 0")
    percent = find_number(plain, "absorbed fraction", r"absorbed:? {}%")
    return Sample(photons, photons / rate / 1000, percent / 100)


def run_mcx(program: Path, volume: Volume, photons: int, launcher: Launcher) -> Sample:
    file = volume.write(photons, launcher.folder)
    # With -S 0 it would not score the fluence at all, so it saves that, in its quickest format.
    detect = ["-d", str(int(volume.detects))]
    printed = launcher.run([program, "-f", file, *detect, "-F", "mc2"]).stdout
    return read_mcx_sample(printed, photons)


def run_umcx(program: Path, volume: Volume, photons: int, launcher: Launcher) -> Sample:
    file = volume.write(photons, launcher.folder)
    printed = launcher.run(["env", "OMP_NUM_THREADS=1", program, "-f", file]).stdout
    return read_mcx_sample(printed, photons)


def run_openmc(program: Path, ducts: Ducts, histories: int, launcher: Launcher) -> Sample:
    # conda-forge installs its Python package beside the program.
    writer = Path(__file__).with_name("openmc_input.py")
    problem = json.dumps(asdict(ducts))
    launcher.run([program.with_name("python"), "-I", writer, problem, str(histories)])
    printed = launcher.run([program, "--threads", "1"]).stdout
    rate = find_number(printed, "rate", r"Calculation Rate \(active\)\s*= {}")
    leakage = find_number(printed, "leakage", r"Leakage Fraction\s*= {}")
    return Sample(histories, histories / rate, leakage)


PEERS = (
    Peer("MCML", "mcml", "cpu", Stack, run_mcml),
    Peer("GPU-MCML", "gpumcml", "cuda", Stack, run_gpumcml),
    Peer("uMCX", "umcx", "cpu", Volume, run_umcx),
    Peer("MCX", "mcx", "cuda", Volume, run_mcx),
    Peer("OpenMC", "openmc", "cpu", Ducts, run_openmc),
)
