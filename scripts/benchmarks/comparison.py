"""Runs mcsim and its peers in turn on one case."""

import math
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from benchmarks.cases import Case
from benchmarks.mcsim import Mcsim, McsimSample
from benchmarks.peers import Peer
from benchmarks.process import Launcher, RunError
from benchmarks.sample import Job, Noise, Sample

# The peers round their sums or use single precision, which shows at 1e9 photons. The check on
# a fraction is there to catch a different problem, not to validate either side.
PEER_BIAS = 5e-4

SampleT = TypeVar("SampleT", bound=Sample)


def same_fraction(ours: float, theirs: float, photons: int) -> bool:
    # Peers state no error, but scores between 0 and 1 have a variance of at most 1/4.
    error_of_difference = math.sqrt(2 * 0.25 / photons)
    return abs(ours - theirs) <= 4 * error_of_difference + PEER_BIAS


@dataclass
class Series(Generic[SampleT]):
    """The repeats of one program, which end at its first failure."""

    name: str
    run: Callable[[Job, Launcher], SampleT]
    read_grid: Callable[[Path], Any] | None = None
    samples: list[SampleT] = field(default_factory=list)
    grids: list[Any] = field(default_factory=list)
    failure: str | None = None

    def add_sample(self, job: Job, core: int | None, timeout: float) -> None:
        if self.failure:
            return
        with tempfile.TemporaryDirectory(prefix="mcsim-benchmark-") as folder:
            try:
                self.samples.append(self.run(job, Launcher(Path(folder), core, timeout)))
                if self.read_grid:
                    self.grids.append(self.read_grid(Path(folder)))
                print(f"  {self.name}: {self.samples[-1].seconds:.3f} s", file=sys.stderr)
            except RunError as error:
                self.failure = str(error)
                print(f"  {self.name} failed: {error}", file=sys.stderr)

    @property
    def rate(self) -> float:
        return statistics.median(sample.photons_per_ms for sample in self.samples)

    @property
    def wall_seconds(self) -> float:
        return statistics.median(sample.wall_seconds for sample in self.samples)

    @property
    def spread(self) -> float:
        """The range of the rates, as a fraction of their median."""
        rates = [sample.photons_per_ms for sample in self.samples]
        return (max(rates) - min(rates)) / self.rate


@dataclass(frozen=True)
class Comparison:
    case: Case
    backend: str
    photons: int
    ours: Series[McsimSample]
    ours_short: Series[McsimSample]  # a tenth of the histories, to see whether memory grows
    peers: Sequence[Series[Sample]]
    noise: dict[str, Noise]  # by peer, with --to-error

    def agrees_with(self, peer: Series[Sample]) -> bool:
        ours, theirs = self.ours.samples[0].fraction, peer.samples[0].fraction
        return same_fraction(ours, theirs, self.photons)

    @property
    def problems(self) -> list[str]:
        everyone: list[Series[Any]] = [self.ours_short, self.ours, *self.peers]
        failures = [
            f"{series.name} failed: {series.failure}" for series in everyone if series.failure
        ]
        different_totals = [
            f"mcsim and {peer.name} disagree on {' + '.join(self.case.checked)}"
            for peer in self.peers
            if self.ours.samples and peer.samples and not self.agrees_with(peer)
        ]
        different_grids = [
            f"mcsim and {name} disagree on {self.case.grid} by cell"
            for name, noise in self.noise.items()
            if not noise.same_means
        ]
        return failures + different_totals + different_grids


def keep_grids(case: Case, ours: Series[McsimSample], peers: Sequence[Series[Sample]]) -> None:
    # Imported late: numpy and h5py would triple this process, and hide a small peak of mcsim's.
    from benchmarks.grids import READERS, read_result

    if case.grid:
        ours.read_grid = partial(read_result, case.grid)
        for peer in peers:
            peer.read_grid = partial(READERS[peer.name], case.problem)


def noise_by_peer(ours: Series[McsimSample], peers: Sequence[Series[Sample]]) -> dict[str, Noise]:
    """For those that gave a grid in as many repeats as mcsim did."""
    if len(ours.grids) < 2:
        return {}
    from benchmarks.noise import compare_noise

    complete = [peer for peer in peers if len(peer.grids) == len(ours.grids)]
    return {peer.name: compare_noise(ours.grids, peer.grids) for peer in complete}


@dataclass(frozen=True)
class Bench:
    mcsim: Mcsim
    peers: dict[Peer, Path]
    scale: float
    repeats: int
    core: int
    timeout: float
    to_error: bool
    whole: bool

    def compare(self, case: Case, backend: str) -> Comparison:
        photons = max(10, round(case.photons[backend] * self.scale))
        print(f"{case.name} on {backend}, {photons:,} photons", file=sys.stderr)
        core = self.core if backend == "cpu" else None
        run = partial(self.mcsim.run, case, backend)
        ours, short = Series("mcsim", run), Series("mcsim (short run)", run)
        peers = [
            Series(peer.name, partial(peer.run, program, case.problem))
            for peer, program in self.peers.items()
            if peer.takes(case, backend)
        ]
        if self.to_error:
            keep_grids(case, ours, peers)

        # First, so that it also warms the device up.
        short.add_sample(Job(photons // 10, seed=1), core, self.timeout)
        # Taking turns spreads any drift in the machine's speed over all sides.
        for seed in range(1, self.repeats + 1):
            job = Job(photons, seed, usual_output=self.whole)
            ours.add_sample(job, core, self.timeout)
            for peer in peers:
                peer.add_sample(job, core, self.timeout)
        return Comparison(case, backend, photons, ours, short, peers, noise_by_peer(ours, peers))
