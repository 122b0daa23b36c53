"""Least squares on one evaluation of a noisy model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize

from mcsim.axis import Floats
from mcsim.fitting.model import Evaluation

# The most of a curvature that is put down to noise, in the errors and in a step.
MOST_NOISE, MOST_NOISE_IN_STEP = 0.9, 0.5
FLAT = 1e-9


@dataclass(frozen=True)
class Uncertainty:
    covariance: Floats  # from the measurement and the simulation together
    simulation: Floats  # the standard errors from the simulation alone
    unseen: NDArray[np.bool_]  # the keys of a combination whose effect is lost in the noise


class LeastSquares:
    """Carries the model from the point where it was run to those nearby, along its slopes.

    Values that are above 0 are carried as logarithms, since light decays exponentially.
    """

    def __init__(
        self,
        point: Floats,
        found: Evaluation,
        measured: Floats,
        errors: Floats | None,
        freedom: int,
        sizes: Floats | None = None,
    ) -> None:
        """Without `errors`, they are the share of the `sizes` that the misfit implies."""
        self.point, self.measured, self._found = point, measured, found
        self._sizes = sizes = np.abs(measured) if sizes is None else sizes
        self.values, self.slopes = found.values.mean(axis=0), found.slopes.mean(axis=0)
        self.noise = found.values.std(axis=0, ddof=1) / np.sqrt(len(found.values))
        self._is_log = (self.values > 3 * self.noise) & (measured > 0)
        # A value that came out low by chance must not get more weight for that.
        ratio = np.divide(measured, self.values, np.ones(len(measured)), where=self._is_log)
        floor = 1e-6 * sizes + 1e-12 * np.abs(measured).max()
        own = self.noise**2 * ratio.clip(0.1, 10) + floor**2
        own = np.where(self.values == 0, own + sizes**2, own)  # Nothing has scored there yet.
        self.errors = np.zeros(len(measured)) if errors is None else errors
        self.assumed_error = 0.0
        if errors is None:
            self.assumed_error = _relative_error(
                self.values - measured, own, sizes, max(freedom, 1)
            )
        self.weights = 1 / (own + self.errors**2 + (self.assumed_error * sizes) ** 2)
        self._own = own

    def model(self, point: Floats) -> Floats:
        change = self.slopes @ (point - self.point)
        exponent = change / np.where(self._is_log, self.values, np.inf)
        grown = self.values * np.exp(exponent.clip(max=50))
        return np.asarray(np.where(self._is_log, grown, self.values + change))

    def chi_square(self, values: Floats) -> float:
        return float(self.weights @ (values - self.measured) ** 2)

    def solve(self, low: Floats, high: Floats) -> Floats:
        """The best point within these bounds."""
        width, root = high - low, np.sqrt(self.weights)

        def residuals(step: Floats) -> Floats:
            # The second part holds still what the data say nothing of.
            return np.append(
                root * (self.model(self.point + step * width) - self.measured), 1e-2 * step
            )

        bounds = (low - self.point) / width, (high - self.point) / width
        step = optimize.least_squares(residuals, np.zeros(len(width)), bounds=bounds).x * width
        free = (self.point + step > low + 1e-6 * width) & (self.point + step < high - 1e-6 * width)
        if free.any():  # Noisy slopes look steeper than they are, which shortens the step.
            curvature, shares, directions = self._noise_shares(free)
            gains = 1 / (1 - shares.clip(0, MOST_NOISE_IN_STEP))
            step[free] = directions * gains @ directions.T @ curvature @ step[free]
        return np.asarray((self.point + step).clip(low, high))

    def uncertainty(self, point: Floats, freedom: int) -> Uncertainty:
        """That of the solution at `point`. Bounds are not taken to narrow it."""
        curvature, shares, directions = self._noise_shares(np.ones(len(point), bool))
        inverse = directions / (1 - shares.clip(0, MOST_NOISE)) @ directions.T
        gain = inverse @ self.slopes.T * self.weights
        shifts = gain @ (self._found.values - self.values).T
        count = shifts.shape[1]
        simulation = shifts @ shifts.T / (count * (count - 1))
        variances = self.errors**2
        if self.assumed_error and freedom > 0:
            residuals = self.model(point) - self.measured
            self.assumed_error = _relative_error(residuals, self._own, self._sizes, freedom)
            variances = (self.assumed_error * self._sizes) ** 2
            self.weights = 1 / (self._own + variances)
        elif self.assumed_error:
            self.assumed_error, self.weights = 0.0, 1 / self._own
        covariance = gain * variances @ gain.T + simulation

        sizes = np.sqrt(np.diag(curvature))
        levels, axes = np.linalg.eigh(curvature / np.outer(sizes, sizes))
        flat = (np.abs(axes[:, levels < 10 * FLAT]) > 0.01).any(axis=1) | ~self.slopes.any(axis=0)
        covariance[flat, flat] = np.inf
        drowned = np.abs(directions[:, shares > 0.7]) * sizes[:, None]
        unseen = flat | (drowned > 0.2 * drowned.max(axis=0)).any(axis=1)
        return Uncertainty(covariance, np.sqrt(np.diag(simulation)), unseen)

    def _noise_shares(self, keys: NDArray[np.bool_]) -> tuple[Floats, Floats, Floats]:
        """The curvature J'WJ, and the share that is the slopes' noise along each direction."""
        slopes = self.slopes[:, keys]
        curvature = slopes.T * self.weights @ slopes
        diagonal = np.diag(curvature)
        curvature = curvature + np.diag(np.where(diagonal > 0, FLAT * diagonal, 1))
        scatter = self._found.slopes[..., keys] - slopes
        count = len(scatter)
        noise = np.einsum("rdi,d,rdj->ij", scatter, self.weights, scatter) / (count * (count - 1))
        shares, directions = linalg.eigh(noise, curvature)
        return curvature, shares, directions


def _relative_error(residuals: Floats, variances: Floats, sizes: Floats, freedom: int) -> float:
    """The one that brings chi-square down to its degrees of freedom, or 0."""

    def excess(share: float) -> float:
        return float((residuals**2 / (variances + (share * sizes) ** 2)).sum() - freedom)

    most = 1e6
    if excess(0) <= 0:
        return 0.0
    return most if excess(most) > 0 else float(optimize.brentq(excess, 0, most, xtol=1e-9))
