"""Runs MCX or uMCX on the slabs of exact_cube. Their distances are shown, but not judged."""

import math
import statistics
import tempfile
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.grids import READERS
from benchmarks.peers import Peer
from benchmarks.process import Launcher, RunError
from benchmarks.sample import Job
from validation.exact_cube import VARIANTS, ExactCube
from validation.figures import Estimate, Figure
from validation.running import Outcome, seed_of

RUNS = 8


def mean_of(values: Sequence[float]) -> Estimate:
    error = statistics.stdev(values) / math.sqrt(len(values))
    return Estimate(statistics.mean(values), error, len(values) - 1)


@dataclass(frozen=True)
class PeerRunner:
    peer: Peer
    program: Path
    scale: float
    seed: int
    timeout: float

    def run(self, variant: str, pool: Executor) -> list[Outcome]:
        cube = VARIANTS[variant]
        sizes = [max(1000, round(photons * self.scale)) for photons in cube.peer_photons]
        return [self._run_set(f"{self.peer.name}/{variant}", cube, size, pool) for size in sizes]

    def _run_set(self, name: str, cube: ExactCube, photons: int, pool: Executor) -> Outcome:
        jobs = [Job(photons, seed_of(f"{name} {photons} {run}", self.seed)) for run in range(RUNS)]
        try:
            printed, summed = zip(*pool.map(partial(self._absorbed, cube), jobs), strict=True)
        except RunError as error:
            return Outcome(name, photons, self.seed, failure=str(error))
        figures = [
            Figure("absorbed", mean_of(printed), cube.absorbed),
            Figure("mua x path", mean_of(summed), cube.absorbed),
        ]
        return Outcome(name, photons, self.seed, figures)

    def _absorbed(self, cube: ExactCube, job: Job) -> tuple[float, float]:
        """Gives the share that the peer prints, and the one that its map of fluence implies."""
        with tempfile.TemporaryDirectory(prefix="mcsim-validate-") as name:
            launcher = Launcher(Path(name), None, self.timeout)
            sample = self.peer.run(self.program, cube.volume, job, launcher)
            fluence = READERS[self.peer.name](cube.volume, launcher.folder)
        return sample.fraction, cube.mua * float(fluence.sum(dtype=float))
