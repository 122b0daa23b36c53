"""Times mcsim itself."""

import json
from dataclasses import dataclass
from pathlib import Path

from benchmarks.cases import Case
from benchmarks.process import Launcher, PeakMemory, RunError
from benchmarks.sample import Sample


@dataclass(frozen=True)
class McsimSample(Sample):
    device: str
    memory: PeakMemory


@dataclass(frozen=True)
class Mcsim:
    program: Path
    settings: list[str]  # each for one --set

    def run(self, case: Case, backend: str, photons: int, launcher: Launcher) -> McsimSample:
        options = [
            "-n",
            str(photons),
            "--backend",
            backend,
            "-o",
            "result.h5",
            "--force",
            "--quiet",
        ]
        if backend == "cpu":
            options += ["--threads", "1"]
        for setting in self.settings:
            options += ["--set", setting]
        file = case.mcsim_input(photons, launcher.folder)
        memory = launcher.run([self.program, "run", file, *options]).memory

        shown = launcher.run([self.program, "show", "result.h5", "--json"]).stdout
        try:
            result = json.loads(shown)
            summary = result["summary"]
            return McsimSample(
                photons=result["histories"],
                seconds=result["transport_seconds"],
                fraction=sum(summary[part]["value"] for part in case.checked),
                device=result["device"],
                memory=memory,
            )
        except (KeyError, TypeError, ValueError) as error:
            raise RunError(f"cannot read the output of `show --json`: {error!r}") from error
