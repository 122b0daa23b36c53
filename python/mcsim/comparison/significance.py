"""Tests whether two sets of Monte Carlo estimates have the same means."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from mcsim.axis import Floats

# Transport is in single precision, so even values with no error differ by about this much.
ROUNDING = 1e-6
STEPS = np.arange(2, 10, 0.125)


@dataclass(frozen=True)
class Estimates:
    value: Floats
    variance: Floats
    histories: Floats
    # Of Stokes parameters, the I of each. A Q near 0 is as well known as a large one.
    intensity: Floats | None = None

    @property
    def size(self) -> Floats:
        """What an error is judged beside."""
        return np.abs(self.value if self.intensity is None else self.intensity)

    def known(self) -> NDArray[np.bool_]:
        return np.asarray(np.isfinite(self.value + self.variance))

    def bright(self) -> NDArray[np.bool_]:
        """Where the relative error is under a tenth, which takes 100 hits or more."""
        return 100 * self.variance < self.size**2

    def coarser(self, axes: tuple[int, ...]) -> "Estimates":
        """With neighbours joined in twos along these axes."""
        value, variance, histories = self.value, self.variance, self.histories
        intensity = self.intensity
        for axis in axes:
            starts = np.arange(0, value.shape[axis], 2)
            value, variance = (np.add.reduceat(each, starts, axis) for each in (value, variance))
            intensity = None if intensity is None else np.add.reduceat(intensity, starts, axis)
            histories = histories.take(starts, axis)
        return Estimates(value, variance, histories, intensity)


def testable(a: Estimates, b: Estimates, *, pooled: bool) -> NDArray[np.bool_]:
    if not pooled:  # Then nothing says how large the error of a dim bin should be.
        return a.bright() & b.bright()
    return np.asarray(a.known() & b.known() & ((a.value != 0) | (b.value != 0)))


def deviations(a: Estimates, b: Estimates, *, pooled: bool) -> Floats:
    """b less a, in standard errors of that difference.

    A bin that by chance got few hits understates its own error, down to 0 with none. If the runs
    are `pooled`, a history has the same variance in both, and the two together say what it is. The
    larger of the two errors then keeps both tails within Student's, however dim the bin.
    Otherwise both relative errors are taken to be of the larger value.
    """
    larger = np.maximum(a.size, b.size)
    with np.errstate(divide="ignore", invalid="ignore"):
        if pooled:
            ratio = a.histories / b.histories
            variance = np.maximum(a.variance + b.variance, a.variance * ratio + b.variance / ratio)
        else:
            variance = (a.variance / a.size**2 + b.variance / b.size**2) * larger**2
        return np.asarray((b.value - a.value) / np.sqrt(variance + (ROUNDING * larger) ** 2))


class Tails:
    """Counts deviations by size, for Simes' test.

    Unlike chi-square, it holds for bins that share their histories. It fails on one bin far out, or
    on many that are less so.
    """

    def __init__(self) -> None:
        self.count = 0
        self._largest = 0.0
        self._beyond = np.zeros(len(STEPS), dtype=np.int64)

    def add(self, deviations: Floats) -> None:
        sizes = np.abs(deviations)
        self.count += sizes.size
        self._largest = max(self._largest, sizes.max(initial=0))
        far = np.sort(sizes[sizes >= STEPS[0]])
        self._beyond += far.size - np.searchsorted(far, STEPS)

    def p_value(self, freedom: float) -> float:
        """At most the chance of such deviations, if the means are the same."""
        tails = [(self._largest, 1), *zip(STEPS.tolist(), self._beyond.tolist(), strict=True)]
        chances = [student_tail(size, freedom) * self.count / n for size, n in tails if n]
        return float(min(1.0, *chances))


def student_tail(size: float, freedom: float) -> float:
    """The chance that Student's t is beyond this on either side."""
    return float(2 * special.stdtr(freedom, -size))
