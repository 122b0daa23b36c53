"""The search: steps on few histories at first, and on more as it closes in."""

import math
import os
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from scipy import special

from mcsim import words
from mcsim.axis import Floats
from mcsim.errors import InputError, RunWarning
from mcsim.fitting import measurements
from mcsim.fitting.least_squares import LeastSquares, Uncertainty
from mcsim.fitting.model import Evaluation, Model
from mcsim.fitting.outcome import Fit
from mcsim.results import case_histories

# By default the last step has this many histories in all, or more so that each case has enough.
DEFAULT_TOTAL, DEFAULT_LEAST = 1_000_000, 100_000
FEWEST_HISTORIES = 1600
GROWTH = 8
MOST_STEPS, MOST_LAST_STEPS = 30, 4
# A step may multiply or divide a key by this, until one has failed.
REACH = 5.0
SCALE = "scale"


def fit(
    scenario: str | os.PathLike[str] | Mapping[str, Any],
    measured: Any,
    of: str | Sequence[str],
    vary: Mapping[str, tuple[float, float]],
    errors: Any = None,
    histories: float | str | None = None,
    *,
    scale: bool = False,
    set: Mapping[str, Any] | None = None,
    seed: int | None = None,
    backend: Literal["auto", "cpu", "cuda", "hip"] | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Fit:
    """Finds the values of keys that bring a result nearest to a measurement, by least squares.

    Args:
        scenario: A file or a dict, as for `run`. The search starts from its values.
        measured: An array with the shape of `of`, in which NaN is left out; a list of them for
            several `of`; or a table, as a DataFrame or the path of a CSV file.
        of: What was measured, such as `tallies/R`, `tallies/fd/lag` or `summary/transmitted`.
        vary: For each key path, its lowest and highest value, in the scenario's units.
        errors: Standard errors, as `measured` is given, as one number, or as a share such as "1%".
            Without them, all values are taken to have the relative error that the misfit implies.
        histories: Those of each case in the last step. By default the cases share a million, and
            each has at least 100,000.
        scale: Whether the measurement has an unknown factor, which is then fitted as `scale`.

    The other options are those of `run`.
    """
    paths = [of] if isinstance(of, str) else list(of)
    if not paths or (histories is not None and not float(histories) >= 1):
        raise InputError("a fit needs something in `of`, and some histories")
    table = measurements.table_of(measured)
    changes = {**(set or {}), **measurements.wavelengths_in(table)}
    options = {"backend": backend, "threads": threads}
    model = Model(scenario, paths, _checked(vary), changes, seed, options)
    if isinstance(of, str):
        measured, errors = [measured], [errors]
    data = measurements.gather(
        model.blank, model.readouts, measured if table is None else table, errors
    )
    search = _Search(model, data, scale, quiet)
    default = max(DEFAULT_TOTAL // case_histories(model.blank).size, DEFAULT_LEAST)
    found = search.run(int(float(histories or default)))
    for message in (*model.warnings, *found.warnings):
        warnings.warn(message, RunWarning, stacklevel=2)
    return found


def _checked(vary: Mapping[str, tuple[float, float]]) -> Mapping[str, tuple[float, float]]:
    if not isinstance(vary, Mapping) or not vary:
        raise InputError("vary must map key paths to bounds, as in {'materials.skin.mua': (0, 1)}")
    for key, bounds in vary.items():
        pair = np.asarray(bounds)
        if pair.shape != (2,) or pair.dtype.kind not in "iuf" or not pair[0] < pair[1]:
            raise InputError(f"the bounds of {key} must be two numbers, the lower first")
    return vary


class _Search:
    def __init__(self, model: Model, data: measurements.Data, scale: bool, quiet: bool) -> None:
        self.model, self.data, self.has_scale, self.quiet = model, data, scale, quiet
        for key, start, low, high in zip(
            model.keys, model.start, model.low, model.high, strict=True
        ):
            if not low <= start <= high:
                raise InputError(
                    f"{key} starts at {start:g}, outside its bounds {low:g} and {high:g}"
                )
        self.keys = model.keys + [SCALE] * scale
        self.low, self.high = (
            np.append(model.low, [0] * scale),
            np.append(model.high, [np.inf] * scale),
        )
        self.used = np.isfinite(data.values)
        self.freedom = int(self.used.sum()) - len(self.keys)
        self.steps = 0

    def run(self, last: int) -> Fit:
        levels = [last]
        while levels[0] >= GROWTH * FEWEST_HISTORIES:
            levels.insert(0, levels[0] // GROWTH)
        if levels[0] >= 3 * FEWEST_HISTORIES:
            levels.insert(0, FEWEST_HISTORIES)
        point = np.append(self.model.start, [np.nan] * self.has_scale)
        for histories in levels:
            is_last = histories == last
            most = MOST_LAST_STEPS if is_last and len(levels) > 1 else MOST_STEPS
            squares, point, has_settled = self._descend(point, histories, most, is_last)
        uncertainty = squares.uncertainty(point, self.freedom)
        fitted, noise = np.full((2, len(self.used)), np.nan)
        fitted[self.used], noise[self.used] = squares.model(point), squares.noise
        chi_square = squares.chi_square(squares.model(point))
        return Fit(
            dict(zip(self.keys, point.tolist(), strict=True)),
            uncertainty.covariance,
            dict(zip(self.keys, uncertainty.simulation.tolist(), strict=True)),
            chi_square,
            self.freedom,
            squares.assumed_error,
            has_settled,
            tuple(self._warnings(point, uncertainty, chi_square, has_settled)),
            self.data.beside(fitted, noise, squares.assumed_error),
        )

    def _descend(
        self, point: Floats, histories: int, most: int, is_last: bool
    ) -> tuple[LeastSquares, Floats, bool]:
        """Steps until these histories can see no further."""
        best, reach = self._evaluate(point, histories), REACH
        for steps_left in reversed(range(most)):
            point = best.solve(*self._region(best.point, reach))
            if self._is_close(best, point, is_last):
                return best, best.solve(*self._region(best.point, REACH, to_bounds=True)), True
            if steps_left == 0:
                break
            trial = self._evaluate(point, histories)
            # The two runs have the same seeds, but only some of their noise is common.
            worse = best.chi_square(trial.values) - best.chi_square(best.values)
            if worse < 2 * math.sqrt(best.chi_square(best.values)) + 2:
                best, reach = trial, min(reach**2, REACH)
            else:
                reach **= 0.4
        return best, point, False

    def _evaluate(self, point: Floats, histories: int) -> LeastSquares:
        count, measured = len(self.model.keys), self.data.values
        found = self.model.evaluate(point[:count], histories)
        values, slopes = found.values, found.slopes
        # A lag or a g1 has no value in a replica that scored nothing, and there it says nothing.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)
            values = measured + self.model.wrapped(values - measured)
            values = np.nan_to_num(np.where(np.isnan(values), np.nanmean(values, axis=0), values))
        if self.has_scale:
            scaled = self.model.by_datum(
                [each.array not in ("lag", "g1") for each in self.model.readouts]
            )
            if np.isnan(point[-1]):
                total = np.abs(values.mean(axis=0)[scaled & self.used]).sum()
                point = np.append(
                    point[:-1], np.abs(measured[scaled & self.used]).sum() / (total or 1)
                )
            factor = np.where(scaled, point[-1], 1)
            slopes = np.dstack([slopes * factor[:, None], values * scaled])
            values = values * factor
        if not values[:, self.used].any() and histories > FEWEST_HISTORIES * GROWTH**2:
            raise InputError("the simulation scores nothing where the measurement has values")
        errors = None if self.data.errors is None else self.data.errors[self.used]
        found = Evaluation(values[:, self.used], np.nan_to_num(slopes[:, self.used]))
        squares = LeastSquares(
            point, found, measured[self.used], errors, self.freedom, self.data.sizes[self.used]
        )
        self.steps += 1
        if not self.quiet:
            misfit = np.linalg.norm(squares.values - squares.measured) / np.linalg.norm(
                squares.measured
            )
            place = ", ".join(f"{value:.4g}" for value in point)
            print(
                f"fit: step {self.steps}, {histories:,} histories, misfit {misfit:.2%} at {place}",
                file=sys.stderr,
                flush=True,
            )
        return squares

    def _region(
        self, point: Floats, reach: float, to_bounds: bool = False
    ) -> tuple[Floats, Floats]:
        """How far the slopes are trusted. A key that cannot be negative moves by factors."""
        width = self.high - self.low
        size = np.where(np.isfinite(width), width, np.maximum(np.abs(point), 1))
        by_factors = (self.low >= 0) & (point > 1e-3 * np.where(np.isfinite(width), width, 0))
        shift = size * math.log(reach) / 4
        low = np.where(by_factors & (not to_bounds), point / reach, point - shift)
        high = np.where(by_factors, point * reach, point + shift)
        return np.maximum(low, self.low), np.minimum(high, self.high)

    def _is_close(self, squares: LeastSquares, point: Floats, is_last: bool) -> bool:
        """Whether the step is within the noise, or so short that the slopes hold along it."""
        gain = squares.chi_square(squares.values) - squares.chi_square(squares.model(point))
        sizes = np.maximum(np.abs(point), np.abs(squares.point))
        is_short = (np.abs(point - squares.point) <= (0.1 if is_last else 0.25) * sizes).all()
        # An assumed error grows with the misfit, so that no gain looks large beside it.
        least = 0.1 * squares.chi_square(squares.values) if squares.assumed_error else np.inf
        return bool(is_short or gain < min(3 * len(point), least))

    def _warnings(
        self, point: Floats, uncertainty: Uncertainty, chi_square: float, has_settled: bool
    ) -> Iterator[str]:
        keys, errors = np.array(self.keys), np.sqrt(np.diag(uncertainty.covariance))
        if not has_settled:
            yield "the fit has not settled; start nearer to the answer, or give it more histories"
        if uncertainty.unseen.any():
            names = words.listed(keys[uncertainty.unseen])
            what = f"the value of {names}" if uncertainty.unseen.sum() == 1 else f"{names} apart"
            yield f"the data cannot tell {what}; fix a key, measure more, or try more histories"
        with np.errstate(divide="ignore", invalid="ignore"):
            correlation = np.triu(uncertainty.covariance / np.outer(errors, errors), 1)
        is_vague = errors > 0.25 * np.minimum(np.abs(point), self.high - self.low)
        for one, other in np.argwhere(np.abs(correlation) > 0.98):
            if (is_vague[one] or is_vague[other]) and not uncertainty.unseen[[one, other]].all():
                yield (
                    f"the data can hardly tell {keys[one]} and {keys[other]} apart: "
                    f"their correlation is {correlation[one, other]:.3f}"
                )
        if (loose := ~uncertainty.unseen & (errors > (self.high - self.low) / 3)).any():
            yield f"the data say less than the bounds do of {words.listed(keys[loose])}"
        if (
            held := np.minimum(point - self.low, self.high - point) <= 1e-3 * errors.clip(max=1)
        ).any():
            yield f"{words.listed(keys[held])} ended at a bound, where the error is only a guide"
        if special.chdtrc(max(self.freedom, 1), chi_square) < 1e-4:
            yield (
                f"the model does not fit: chi-square is {chi_square:.4g} for "
                f"{max(self.freedom, 0)} degrees of freedom, so the errors are too small"
            )
