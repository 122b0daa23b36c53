"""What a fit found, and its picture."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import xarray as xr

from mcsim import words
from mcsim.axis import Floats

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class Fit:
    """`curves` has `measured`, `fitted` and their `_errors` for each array that was fitted."""

    values: dict[str, float]
    covariance: Floats  # in the order of `values`
    simulation_errors: dict[str, float]  # the part of `errors` that more histories would remove
    chi_square: float
    freedom: int
    assumed_error: float  # the measurement's, as a share of each value, if none was given
    converged: bool
    warnings: tuple[str, ...]
    curves: dict[str, xr.Dataset]

    @property
    def errors(self) -> dict[str, float]:
        """Standard errors, from the measurement and the simulation together."""
        return dict(zip(self.values, np.sqrt(np.diag(self.covariance)).tolist(), strict=True))

    def plot(self) -> "Figure":
        """The measurement with the fitted curve, and the residuals below."""
        from mcsim.pictures.fits import draw_fit

        return draw_fit(self.curves, [*self._lines(), self._verdict()])

    def __repr__(self) -> str:
        return "\n".join([*self._lines(), self._verdict()])

    def _lines(self) -> list[str]:
        def stated(value: float, error: float) -> str:
            return words.measured(value, error) if np.isfinite(error) else "not determined"

        return [f"{key} = {stated(self.values[key], error)}" for key, error in self.errors.items()]

    def _verdict(self) -> str:
        assumed = f", with errors of {self.assumed_error:.2%} assumed" if self.assumed_error else ""
        freedom = max(self.freedom, 0)
        return f"chi-square {self.chi_square:.1f} for {freedom} degrees of freedom{assumed}"
