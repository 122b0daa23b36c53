"""Runs and times mcsim itself."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.cases import Case
from benchmarks.process import Finished, Launcher, PeakMemory, RunError
from benchmarks.sample import Job, Sample

RESULT = "result.h5"


@dataclass(frozen=True)
class McsimSample(Sample):
    device: str
    memory: PeakMemory


@dataclass(frozen=True)
class Mcsim:
    program: Path
    settings: list[str]  # each for one --set

    @property
    def set_options(self) -> list[str]:
        return [word for setting in self.settings for word in ("--set", setting)]

    def options_for(self, backend: str, launcher: Launcher, *, is_cold: bool = False) -> list[str]:
        """Takes one core, or else waits for the GPU's compiled kernel unless the run `is_cold`."""
        if backend == "cpu":
            return ["--backend", "cpu", "--threads", "1"]
        waits = not is_cold and self.compiles_kernels(launcher)
        return ["--backend", backend, *(["--kernel", "compiled"] if waits else [])]

    def simulate(
        self, file: Path, job: Job, options: Sequence[str], launcher: Launcher
    ) -> Finished:
        """Leaves RESULT in the launcher's folder."""
        size = ["-n", str(job.photons), *([] if job.sweeps_seeds else ["--seed", str(job.seed)])]
        output = ["-o", RESULT, "--force", "--quiet"]
        # A whole process is timed as a user's first run, with no kernel in the cache.
        cold = ["env", "XDG_CACHE_HOME=/dev/null"] if job.usual_output else []
        words = [*size, *options, *self.set_options, *output]
        return launcher.run([*cold, self.program, "run", file, *words])

    def compiles_kernels(self, launcher: Launcher) -> bool:
        return "kernels: compiled" in launcher.run([self.program, "devices"]).stdout

    def run(self, case: Case, backend: str, job: Job, launcher: Launcher) -> McsimSample:
        options = self.options_for(backend, launcher, is_cold=job.usual_output)
        finished = self.simulate(case.mcsim_input(job, launcher.folder), job, options, launcher)

        shown = launcher.run([self.program, "show", RESULT, "--json"]).stdout
        try:
            result = json.loads(shown)
            summary = result["summary"]
            return McsimSample(
                photons=result["histories"],
                seconds=result["transport_seconds"],
                fraction=sum(summary[part]["value"] for part in case.checked),
                wall_seconds=finished.wall_seconds,
                device=result["device"],
                memory=finished.memory,
            )
        except (KeyError, TypeError, ValueError) as error:
            raise RunError(f"cannot read the output of `show --json`: {error!r}") from error
