"""Runs one problem through mcsim."""

import hashlib
import json
import sys
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

from benchmarks.mcsim import RESULT, Mcsim
from benchmarks.process import Launcher, RunError
from benchmarks.sample import Job
from benchmarks.volumes import Volume
from validation.figures import Figure
from validation.problem import Problem
from validation.result import BATCHES, Result, read_result


@dataclass(frozen=True)
class Outcome:
    name: str  # FAMILY/PROBLEM
    histories: int
    seed: int
    figures: list[Figure] = field(default_factory=list)
    too_dim: int = 0  # figures left out
    platform: str | None = None
    failure: str | None = None

    @property
    def family(self) -> str:
        return self.name.partition("/")[0]


def seed_of(name: str, seed: int) -> int:
    """Gives each name its own seed, whichever others run. It fits MCX's signed 32 bits."""
    digest = hashlib.sha256(f"{seed} {name}".encode()).digest()
    return 1 + int.from_bytes(digest[:4], "little") % 2**30


def read_figures(problem: Problem, result: Result) -> list[Figure]:
    try:
        return list(problem.figures(result))
    except LookupError as error:  # as when --set takes a tally away
        raise RunError(f"its result lacks a figure: {error}") from error


@dataclass(frozen=True)
class Runner:
    mcsim: Mcsim
    options: list[str]  # of `mcsim run`
    scale: float
    histories: float | None  # for every problem, in place of its own times `scale`
    seed: int
    timeout: float

    def run(self, name: str, problem: Problem) -> Outcome:
        batch = self._batch(problem.histories, 1 if problem.seeds > 1 else self.scale)
        histories, seed = batch * BATCHES, seed_of(name, self.seed)
        try:
            result = self._simulate(problem, batch, seed)
            if twin := problem.twin:
                other = replace(problem, keys=problem.keys | twin.keys)
                size = self._batch(twin.histories, self.scale)
                answers = self._simulate(other, size, seed_of(f"{name} twin", self.seed))
                result = replace(result, twin=answers)
            figures = read_figures(problem, result)
        except RunError as error:
            print(f"{name} failed: {error}", file=sys.stderr)
            return Outcome(name, histories, seed, failure=str(error))
        seconds = sum(each.transport_seconds for each in (result, result.twin) if each)
        print(f"{name}: {seconds:.2f} s", file=sys.stderr)
        tested = [figure for figure in figures if figure.is_testable(histories)]
        return Outcome(name, histories, seed, tested, len(figures) - len(tested), result.platform)

    def _batch(self, histories: float, scale: float) -> int:
        return max(1, round((self.histories or histories * scale) / BATCHES))

    def _simulate(self, problem: Problem, batch: int, seed: int) -> Result:
        # The batches of a criticality run are its generations, and `histories` counts just one.
        if "eigenvalue" in problem.keys:
            job, keys = Job(batch, seed), problem.keys
        elif problem.seeds > 1:  # Its errors are on trial, so it keeps the batches that users get.
            sweep = {"rng.seed": list(range(seed, seed + problem.seeds))}
            job = Job(batch * BATCHES, seed, sweeps_seeds=True)
            keys = problem.keys | {"sweep": sweep}
        else:
            job, keys = Job(batch * BATCHES, seed), problem.keys | {"batch_size": batch}

        with tempfile.TemporaryDirectory(prefix="mcsim-validate-") as name:
            folder, options = Path(name), list(self.options)
            if problem.write_files:
                problem.write_files(folder)
            if problem.base is None:
                file = folder / "scenario.yaml"
                file.write_text(json.dumps(keys))  # JSON is YAML.
            else:
                base = problem.base
                file = base.write(job, folder) if isinstance(base, Volume) else base
                for key, value in keys.items():
                    options += ["--set", f"{key}={json.dumps(value)}"]
            self.mcsim.simulate(file, job, options, Launcher(folder, None, self.timeout))
            return read_result(folder / RESULT)
