"""Turns the errors of a run into a relative variance for one history."""

import math
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

from benchmarks.goals import FAINT, Goal
from benchmarks.process import RunError
from benchmarks.sample import LIT_SHARE

Floats = NDArray[np.float64]
Bins = NDArray[np.intp]

# With fewer hits than this, the rare heavy ones that make up a variance are mostly missing.
FEWEST_HITS = 30
# A band of a map has thousands of voxels to average over, so each needs only a few.
FEWEST_HITS_IN_A_VOXEL = 3
BAND = 2  # The faint voxels are within this factor of their level.


@dataclass(frozen=True)
class Scores:
    values: Floats
    errors: Floats

    def hits(self, bins: Bins) -> Floats:
        """How many equal scores would give each bin its relative error."""
        values, errors = self.values[bins], self.errors[bins]
        ratios = np.divide(values, errors, out=np.zeros_like(values), where=errors > 0)
        return np.asarray(ratios**2)


@dataclass(frozen=True)
class Run:
    histories: int
    seconds: float  # of transport
    search_seconds: float
    wall_seconds: float
    converged: bool
    device: str
    tallies: dict[str, Scores]
    absorbed: float = math.nan

    def variances(self, tally: str, bins: Bins, means: Floats) -> Floats:
        """For one history, relative to means that a better run may have given."""
        return np.asarray(self.histories * (self.tallies[tally].errors[bins] / means) ** 2)


def read_run(file: Path, tally: str, wall_seconds: float) -> Run:
    with h5py.File(file) as result:
        about, tallies = result.attrs, result.get("tallies", {})
        if tally not in tallies:
            raise RunError(f"its result has no tally {tally}")
        scores = {
            name: Scores(*(np.ravel(tallies[name][key][()]) for key in ("value", "value_errors")))
            for name in {tally, "detectors"} & set(tallies)
        }
        return Run(
            int(about["histories"]),
            float(about["transport_seconds"]),
            float(about.get("search_seconds", 0)),
            wall_seconds,
            bool(about.get("converged", 0)),
            str(about["device"]),
            scores,
            float(result["summary/absorbed"][()]),
        )


def wanted_bins(goal: Goal, means: Floats) -> Bins:
    if goal.only:
        bins = np.array([list(goal.keys["detectors"]).index(goal.only)])
    elif goal.bins == "bright":
        lit = np.flatnonzero(means)
        order = lit[np.argsort(-means[lit])]
        bins = order[: np.searchsorted(np.cumsum(means[order]), LIT_SHARE * means.sum()) + 1]
    elif goal.bins == "faint":
        level = FAINT * means.max()
        bins = np.flatnonzero((level / BAND < means) & (means < level * BAND))
    else:
        bins = np.arange(len(means))
    if not bins.size or not np.all(means[bins] > 0):
        raise RunError("the steered run did not reach its result: raise --seconds")
    return bins


def pooled(goal: Goal, variances: Floats) -> float:
    return float(variances.max() if goal.bins == "worst" else variances.mean())


def hits_of(goal: Goal, run: Run, bins: Bins) -> tuple[float, bool]:
    """The hits behind a run's variance, and whether they are enough to trust it."""
    if goal.bins == "faint":
        hits = float(np.median(run.tallies[goal.tally].hits(bins)))
        return hits, hits >= FEWEST_HITS_IN_A_VOXEL
    if goal.bins == "bright":  # A Jacobian is made of its detector's hits.
        hits = float(run.tallies["detectors"].hits(np.arange(1))[0])
    else:
        hits = float(run.tallies[goal.tally].hits(bins).min())
    return hits, hits >= FEWEST_HITS


def disagree(ours: Scores, theirs: Scores, bins: Bins) -> bool:
    """This is to catch a different problem, where both sides have the hits to tell."""
    bins = bins[np.minimum(ours.hits(bins), theirs.hits(bins)) >= FEWEST_HITS]
    margin = 5 * np.hypot(ours.errors[bins], theirs.errors[bins])
    return bool(np.any(np.abs(ours.values[bins] - theirs.values[bins]) > margin))
