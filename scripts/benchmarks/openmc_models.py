"""Runs OpenMC's criticality models in both programs, and compares k and the time to its error."""

import json
import math
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from benchmarks.mcsim import RESULT, Mcsim
from benchmarks.peers import find_number
from benchmarks.process import Launcher, RunError

# Many short generations give a precise error, on which the ratio of times rests.
INACTIVE, ACTIVE, PARTICLES = 30, 400, 1000
# A GPU needs generations this many times as large, to keep its threads at work.
GPU_FACTOR = 200
HEADING = """| model | k | OpenMC's k | distance | times its rate | times sooner to the same error |
| --- | --: | --: | --: | --: | --: |"""


@dataclass(frozen=True)
class Answer:
    k: float
    error: float
    seconds: float
    particles: int  # in each generation

    def __str__(self) -> str:
        return f"{self.k:.5f} ± {self.error:.5f}"


def copy_model(model: Path, folder: Path, particles: int) -> None:
    """Leaves out its tallies, and gives it the same generations as every other model."""
    counts = {"batches": INACTIVE + ACTIVE, "inactive": INACTIVE, "particles": particles}
    for name in "geometry.xml", "materials.xml":
        shutil.copyfile(model / name, folder / name)
    settings = ElementTree.parse(model / "settings.xml")
    for name, count in counts.items():
        for element in settings.iter(name):
            element.text = str(count)
    settings.write(folder / "settings.xml")


@dataclass(frozen=True)
class ModelBench:
    """On the CPU each program has one core. Against a GPU, OpenMC has them all."""

    mcsim: Mcsim
    openmc: Path
    backend: str
    core: int
    scale: float
    timeout: float

    def report(self, models: list[Path]) -> bool:
        """Prints a table, and says whether every model ran and agreed."""
        print(HEADING)
        gaps = []
        for model in models:
            try:
                ours, theirs = self._answers(model)
            except (RunError, OSError, ElementTree.ParseError) as error:
                print(f"| {model} | **{error}** |", flush=True)
                continue
            gap, noise = ours.k - theirs.k, math.hypot(ours.error, theirs.error)
            gaps.append((gap, noise))
            rate = theirs.seconds / ours.seconds * ours.particles / theirs.particles
            sooner = theirs.seconds / ours.seconds * (theirs.error / ours.error) ** 2
            cells = (model, ours, theirs, f"{gap / noise:.1f}", f"{rate:.1f}", f"{sooner:.1f}")
            print("|", " | ".join(map(str, cells)), "|", flush=True)
        if gaps:
            weight = sum(noise**-2 for _, noise in gaps)
            bias = sum(gap / noise**2 for gap, noise in gaps) / weight
            rms = math.sqrt(sum((gap / noise) ** 2 for gap, noise in gaps) / len(gaps))
            print(f"\nThe rms distance is {rms:.2f}, and the bias {bias:.5f} ± {weight**-0.5:.5f}.")
        return len(gaps) == len(models) and all(abs(gap) < 4.5 * noise for gap, noise in gaps)

    def _answers(self, model: Path) -> tuple[Answer, Answer]:
        is_cpu = self.backend == "cpu"
        particles = round(PARTICLES * self.scale)
        own_particles = particles if is_cpu else GPU_FACTOR * particles
        with tempfile.TemporaryDirectory(prefix="mcsim-benchmark-") as folder:
            launcher = Launcher(Path(folder), self.core if is_cpu else None, self.timeout)
            copy_model(model, launcher.folder, own_particles)
            options = [*self.mcsim.options_for(self.backend, launcher), *self.mcsim.set_options]
            launcher.run([self.mcsim.program, "run", ".", *options, "-o", RESULT])
            shown = launcher.run([self.mcsim.program, "show", RESULT, "--json"]).stdout
            copy_model(model, launcher.folder, particles)
            printed = launcher.run([self.openmc, *(["--threads", "1"] if is_cpu else [])]).stdout
        result = json.loads(shown)
        k = result["summary"]["k_eff"]
        return Answer(k["value"], k["error"], result["transport_seconds"], own_particles), Answer(
            find_number(printed, "k", r"Combined k-effective += {}"),
            find_number(printed, "error of k", r"Combined k-effective += \S+ \+/- {}"),
            find_number(printed, "time", r"Time in transport only += {}"),
            particles,
        )
