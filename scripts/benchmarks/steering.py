"""Times a steered run, a plain run and any peer to the same error."""

import json
import math
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from benchmarks.comparison import same_fraction
from benchmarks.far_problems import DuctEnd, FarProblem, HalfSpace, Head, Keys
from benchmarks.goals import Goal
from benchmarks.mcsim import RESULT, Mcsim
from benchmarks.peers import run_mcx_detectors, run_openmc_cube
from benchmarks.process import Launcher, RunError
from benchmarks.sample import Job, Sample
from benchmarks.spread import (
    Bins,
    Floats,
    Run,
    Scores,
    disagree,
    hits_of,
    pooled,
    read_run,
    wanted_bins,
)
from benchmarks.steering_report import Row, Time

# The first try of a run, which shows its rate.
FIRST_STEERED = {"cpu": 100_000, "cuda": 50_000_000}
FIRST_MAP = {"cpu": 20_000, "cuda": 2_000_000}
FIRST_PLAIN = {"cpu": 100_000, "cuda": 10_000_000}
FIRST_MCX = 100_000_000  # It runs more slowly with fewer.
PATIENCE = 4  # A run that can end at its error may take this many times as long as the others.
MOMENT_ERROR = 0.03  # of a second moment, and so of a plain run's time
PLAIN_BATCHES = 1000  # They give a variance to 5%.

Timed = TypeVar("Timed", Run, Sample)


def lasting(seconds: float, histories: int, run: Callable[[int], Timed]) -> Timed:
    """Runs more and more histories, until a run takes about this long or meets its `until`."""
    while True:
        done = run(histories)
        if done.seconds > seconds / 2 or (isinstance(done, Run) and done.converged):
            return done
        growth = min(seconds / done.seconds, 1000)
        histories = PLAIN_BATCHES * math.ceil(histories * growth / PLAIN_BATCHES)


@dataclass(frozen=True)
class SteeringBench:
    mcsim: Mcsim
    peers: dict[str, Path]  # by name
    seconds: float  # of a run that is extrapolated
    core: int | None
    threads: int
    timeout: float
    # Rows of one problem share the runs that do not depend on the goal.
    _runs: dict[str, Run] = field(default_factory=dict)
    _mcx_samples: dict[str, Sample] = field(default_factory=dict)

    def compare(self, goal: Goal, backend: str) -> Row:
        print(f"{goal.name} on {backend}", file=sys.stderr)
        row = Row(goal.name, backend, goal.errors[backend])
        try:
            self._fill(row, goal)
        except RunError as error:
            print(f"  failed: {error}", file=sys.stderr)
            row.problems.append(f"a run failed: {error}")
        return row

    def _fill(self, row: Row, goal: Goal) -> None:
        steered = self._steered(goal, row.backend, goal.problem, row.error)
        scores = steered.tallies[goal.tally]
        bins = wanted_bins(goal, scores.values)
        means = scores.values[bins]
        row.device, row.search_seconds = steered.device, steered.search_seconds
        row.steered = steered_time(goal, steered, bins, row.error)

        plain = self._plain(goal, row.backend)
        row.plain = scatter_time(goal, plain, bins, means, row.error)
        if goal.bins == "worst" and disagree(scores, plain.tallies[goal.tally], bins):
            row.problems.append("the steered and plain runs disagree")

        if isinstance(goal.problem, Head | HalfSpace) and goal.tally == "detectors":
            moments = self._second_moments(goal, row.backend, goal.problem)[bins]
            histories = pooled(goal, moments / means**2 - 1) / row.error**2
            seconds = histories * plain.seconds / plain.histories
            basis = "squared weights"
            if row.plain.seconds:
                basis += f"; {row.plain.seconds / seconds:.2f} of that by {row.plain.basis}"
            row.plain = Time(seconds, basis)
            if "MCX" in self.peers and (row.backend == "cuda" or goal.whole):
                sample = self._mcx(goal.problem)
                row.peer = "MCX", Time(histories * sample.seconds / sample.photons, "")
                if not same_fraction(plain.absorbed, sample.fraction, plain.histories):
                    row.problems.append("mcsim and MCX disagree on absorbed")
        elif isinstance(goal.problem, DuctEnd) and "OpenMC" in self.peers:
            theirs = self._openmc(goal.problem, goal.tally)
            row.peer = "OpenMC", scatter_time(goal, theirs, bins, means, row.error)
            if disagree(scores, theirs.tallies[goal.tally], bins):
                row.problems.append("mcsim and OpenMC disagree")

    @contextmanager
    def _launcher(self, *, pinned: bool) -> Iterator[Launcher]:
        with tempfile.TemporaryDirectory(prefix="mcsim-benchmark-") as folder:
            yield Launcher(Path(folder), self.core if pinned else None, self.timeout)

    def _threads(self, goal: Goal) -> int:
        return 1 if goal.whole else self.threads

    def _run(self, goal: Goal, backend: str, problem: FarProblem, keys: Keys, job: Job) -> Run:
        with self._launcher(pinned=backend == "cpu" and self._threads(goal) == 1) as launcher:
            options = ["--backend", backend]
            if backend == "cpu":
                options += ["--threads", str(self._threads(goal))]
            elif self.mcsim.compiles_kernels(launcher):
                options += ["--kernel", "compiled"]
            for key, value in (goal.keys | keys).items():
                options += ["--set", f"{key}={json.dumps(value)}"]
            file = problem.write(job, launcher.folder)
            finished = self.mcsim.simulate(file, job, options, launcher)
            run = read_run(launcher.folder / RESULT, goal.tally, finished.wall_seconds)
        kind = "steered" if "splitting" in keys else "plain"
        times = f"{run.seconds:.3f} s of {run.wall_seconds:.1f}"
        print(f"  {kind}: {run.histories:,} histories, {times}", file=sys.stderr)
        return run

    def _steered(self, goal: Goal, backend: str, problem: FarProblem, error: float) -> Run:
        def run(histories: int) -> Run:
            return self._run(goal, backend, problem, goal.steering(error), Job(histories, seed=1))

        if goal.whole:
            return run(10**9)
        if goal.bins == "worst":
            return lasting(PATIENCE * self.seconds, FIRST_STEERED[backend], run)
        return lasting(self.seconds, FIRST_MAP[backend], run)

    def _plain(self, goal: Goal, backend: str) -> Run:
        def run(histories: int) -> Run:
            # A map has many bins to average over, and each batch of it costs time.
            keys = {"batch_size": histories // PLAIN_BATCHES} if goal.bins == "worst" else {}
            return self._run(goal, backend, goal.problem, keys, Job(histories, seed=2))

        key = repr((goal.problem, goal.keys, backend, self._threads(goal)))
        if key not in self._runs:
            self._runs[key] = lasting(self.seconds, FIRST_PLAIN[backend], run)
        return self._runs[key]

    def _second_moments(self, goal: Goal, backend: str, problem: Head | HalfSpace) -> Floats:
        """A plain history scores its weight once or not at all. So the mean square of its score
        is the reading in tissue whose albedo is squared, which a steered run finds quickly.

        This leaves out the noise that roulette adds, which is in the plain run's favour.
        """
        key = repr(problem)
        if key not in self._runs:
            every = replace(goal, only=None, whole=False)
            self._runs[key] = self._steered(every, backend, problem.squared(), MOMENT_ERROR)
        return self._runs[key].tallies[goal.tally].values

    def _mcx(self, problem: Head | HalfSpace) -> Sample:
        def run(photons: int) -> Sample:
            with self._launcher(pinned=False) as launcher:
                job = Job(photons, seed=1)
                sample = run_mcx_detectors(self.peers["MCX"], problem.for_mcx(), job, launcher)
            print(f"  MCX: {photons:,} photons, {sample.seconds:.3f} s", file=sys.stderr)
            return sample

        key = repr(problem)
        if key not in self._mcx_samples:
            self._mcx_samples[key] = lasting(self.seconds, FIRST_MCX, run)
        return self._mcx_samples[key]

    def _openmc(self, problem: DuctEnd, tally: str) -> Run:
        def run(histories: int) -> Run:
            with self._launcher(pinned=True) as launcher:
                job = Job(histories, seed=1)
                sample, flux, error = run_openmc_cube(self.peers["OpenMC"], problem, job, launcher)
            print(f"  OpenMC: {histories:,} histories, {sample.seconds:.3f} s", file=sys.stderr)
            scores = {tally: Scores(np.array([flux]), np.array([error]))}
            return Run(histories, sample.seconds, 0, sample.wall_seconds, False, "", scores)

        return lasting(PATIENCE * self.seconds, FIRST_PLAIN["cpu"], run)


def extrapolated(goal: Goal, run: Run, bins: Bins, means: Floats, error: float) -> float:
    histories = pooled(goal, run.variances(goal.tally, bins, means)) / error**2
    return histories * run.seconds / run.histories


def scatter_time(goal: Goal, run: Run, bins: Bins, means: Floats, error: float) -> Time:
    hits, enough = hits_of(goal, run, bins)
    counted = f"{hits:,.0f} hits" + (" a voxel" if goal.bins == "faint" else "")
    if not enough:
        return Time(None, f"too few: {counted}")
    return Time(extrapolated(goal, run, bins, means, error), counted)


def steered_time(goal: Goal, run: Run, bins: Bins, error: float) -> Time:
    if run.converged and goal.bins == "worst":
        if goal.whole:
            return Time(run.wall_seconds, "the whole process")
        return Time(run.search_seconds + run.seconds, "ran to it")
    means = run.tallies[goal.tally].values[bins]
    time = scatter_time(goal, run, bins, means, error)
    if time.seconds is None:
        return time
    reached = math.sqrt(pooled(goal, run.variances(goal.tally, bins, means)) / run.histories)
    return Time(run.search_seconds + time.seconds, f"from {reached:.2%} in {run.seconds:.1f} s")
