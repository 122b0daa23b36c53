"""Compares the noise in two programs' grids, from equally many separately seeded runs of each."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from benchmarks.grids import Grid
from benchmarks.sample import LIT_SHARE, Noise


def well_lit(light: NDArray[np.float64]) -> NDArray[np.intp]:
    """The places of the brightest cells that together hold LIT_SHARE of the light."""
    order = np.argsort(-light)
    return order[: np.searchsorted(np.cumsum(light[order]), LIT_SHARE * light.sum()) + 1]


def compare_noise(ours: Sequence[Grid], theirs: Sequence[Grid]) -> Noise:
    """A few runs give a poor variance in any one cell. But with as many on each side, the ratio of
    two such estimates is as likely to be too high as too low, so its median over cells is sound.
    """
    our_sum, their_sum = (np.asarray(sum(side), dtype=np.float64) for side in (ours, theirs))
    # Scaling each side to one total takes out its units.
    light = our_sum / our_sum.sum() + their_sum / their_sum.sum()
    lit = well_lit(light)
    our_runs = np.array([grid[lit] for grid in ours], dtype=np.float64) / our_sum[lit].sum()
    their_runs = np.array([grid[lit] for grid in theirs], dtype=np.float64) / their_sum[lit].sum()

    our_variance, their_variance = our_runs.var(axis=0, ddof=1), their_runs.var(axis=0, ddof=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.nanmedian(their_variance / our_variance)
    # This is to catch another grid or order of axes, not to validate either side.
    our_mean, their_mean = our_runs.mean(axis=0), their_runs.mean(axis=0)
    margin = 3 * np.sqrt(our_variance + their_variance) + 0.01 * our_mean
    same_means = np.mean(np.abs(our_mean - their_mean) <= margin) > 0.5
    return Noise(len(lit), float(ratio), bool(same_means))
