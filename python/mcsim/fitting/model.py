"""A scenario as a function of some of its keys, with its slopes and its noise."""

import re
import warnings
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from mcsim.axis import Floats
from mcsim.errors import InputError, RunWarning
from mcsim.readout import Readout
from mcsim.results import coefficients_of, scenario_words
from mcsim.running import run

# Bins, and the points of a sweep, share random numbers. Only the scatter between runs with other
# seeds shows what that does to a fitted value.
REPLICAS = 16
SEEDS = "rng.seed"
# These keys act only through a material's mua or mus.
OF_COEFFICIENTS = re.compile(
    r"(materials\.[^.]+\.(mua|mus|musp|absorbers|saturation)|absorbers)(\.|$)", re.IGNORECASE
)
# The score of a tally that has the derivatives of an array that has none itself.
STAND_INS = {
    "summary/reflected": "reflectance",
    "summary/transmitted": "transmittance",
    "tallies/detectors": "reading",
}
# A replica has few batches by design, and a clear layer's mus is not what is being fitted.
EXPECTED_WARNINGS = ("fewer than", "mus is 0", "few histories")


@dataclass(frozen=True)
class Evaluation:
    values: Floats  # by replica and datum
    slopes: Floats  # by replica, datum and key


class Model:
    def __init__(
        self,
        scenario: Any,
        of: Sequence[str],
        bounds: Mapping[str, tuple[float, float]],
        changes: Mapping[str, Any],
        seed: int | None,
        options: Mapping[str, Any],
    ) -> None:
        self._scenario, self._options = scenario, options
        self._changes = {**changes, "until": None, "records": False}
        self.keys = list(bounds)
        self.low, self.high = np.array(list(bounds.values()), float).T
        self.warnings: list[str] = []
        self._rates: dict[str, xr.Dataset] = {}
        (self.blank,) = self._dry_runs([{}])
        words = scenario_words(self.blank)
        for key in ("histories", *self.keys):
            if (
                key in self.blank["summary"].coords
                or f"sweep.{key}" in self.blank["summary"].coords
            ):
                raise InputError(f"a fit sets {key} itself, so the scenario cannot sweep it")
        self.readouts = [Readout.of(path, self.blank) for path in of]
        self.start = np.array([_number_at(words, key) for key in self.keys])
        first = int(words["rng"]["seed"]) if seed is None else seed
        self._seeds = [(first * REPLICAS + each) % 2**53 for each in range(REPLICAS)]
        self._tallies = words.get("tallies", {})
        self._derivative_tallies = [self._derivative_tally(each, words) for each in self.readouts]
        has_slopes = None not in self._derivative_tallies and words["particle"] == "optical"
        has_slopes = has_slopes and "maps" not in words["geometry"].get("voxels", {})
        # A derivative is by the same change in every band, and a key may change only one.
        has_slopes = has_slopes and "produced" not in self.blank["summary"].data_vars
        self._chained = [key for key in self.keys if has_slopes and OF_COEFFICIENTS.match(key)]
        if "splitting" not in words:  # Steering may aim at the other tallies.
            used = {each.group for each in self.readouts}
            self._changes |= {
                f"tallies.{t}": None for t in self._tallies if f"tallies/{t}" not in used
            }

    def evaluate(self, point: Floats, histories: int) -> Evaluation:
        """`histories` are those of each case, in all replicas together."""
        at = dict(zip(self.keys, point.tolist(), strict=True))
        steps = dict(zip(self.keys, self._steps(point), strict=True))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", RunWarning)
            tree = self._simulate(at | self._derivatives(), histories)
            self._update_rates(at, steps, tree)
            slopes = {key: self._chain(tree, rates) for key, rates in self._rates.items()}
            for key in (each for each in self.keys if each not in self._rates):
                down, up = (
                    self._simulate(at | {key: at[key] + by}, histories) for by in steps[key]
                )
                change = self.wrapped(self._read(up) - self._read(down))
                slopes[key] = change / (steps[key][1] - steps[key][0])
        said = (str(each.message) for each in caught if each.category is RunWarning)
        self.warnings = [
            m for m in dict.fromkeys(said) if not any(w in m for w in EXPECTED_WARNINGS)
        ]
        return Evaluation(self._read(tree), np.stack([slopes[key] for key in self.keys], axis=-1))

    def by_datum(self, of_readouts: Sequence[Any]) -> Any:
        """One entry for each readout, repeated for each of its values."""
        return np.repeat(of_readouts, [each.values(self.blank).size for each in self.readouts])

    def wrapped(self, differences: Floats) -> Floats:
        """Lags that are a whole turn apart are the same."""
        is_lag = self.by_datum([each.array == "lag" for each in self.readouts])
        return np.where(is_lag, (differences + 180) % 360 - 180, differences)

    def _dry_runs(self, variants: Sequence[Mapping[str, Any]]) -> list[xr.DataTree]:
        """Results with the scenario's axes and coefficients, for next to no transport."""
        # Only a sweep's result keeps its keys as they were given, such as musp.
        brief = {**self._changes, "splitting": None, "batch_size": 1, f"sweep.{SEEDS}": [1]}

        def dry_run(changes: Mapping[str, Any]) -> Any:
            tree = run(
                self._scenario, 1, set={**brief, **changes}, backend="cpu", threads=1, quiet=True
            )
            return tree.isel({SEEDS: 0}, drop=True)

        with warnings.catch_warnings(), ThreadPoolExecutor() as pool:
            warnings.simplefilter("ignore", RunWarning)
            return list(pool.map(dry_run, variants))

    def _update_rates(
        self, at: Mapping[str, float], steps: Mapping[str, tuple[float, float]], tree: xr.DataTree
    ) -> None:
        """Finds how fast each chained key changes the coefficients, by a tiny step in doubles."""
        is_linear = all(key.lower().endswith((".mua", ".mus", ".musp")) for key in self.keys)
        if not self._chained or (is_linear and self._rates):
            return
        nudges = {key: 1e-5 * max(steps[key], key=abs) for key in self._chained}
        nudged = self._dry_runs([{**at, key: at[key] + by} for key, by in nudges.items()])
        here = coefficients_of(tree)
        for (key, by), there in zip(nudges.items(), nudged, strict=True):
            self._rates[key] = (coefficients_of(there) - here) / by

    def _simulate(self, changes: Mapping[str, Any], histories: int) -> xr.DataTree:
        each = -(-histories // REPLICAS)
        changes = {**self._changes, **changes, f"sweep.{SEEDS}": self._seeds}
        changes["batch_size"] = -(-each // 2)
        return run(self._scenario, each, set=changes, quiet=True, **self._options)

    def _steps(self, point: Floats) -> list[tuple[float, float]]:
        """Down and up for each key, within its bounds. Smaller steps would drown in the noise."""
        reach = self.high - self.low
        size = 0.1 * np.minimum(np.abs(point), reach)
        size = np.where(size > 0, size, 0.02 * np.where(np.isfinite(reach), reach, 1))
        down, up = np.maximum(-size, self.low - point), np.minimum(size, self.high - point)
        return list(zip(down.tolist(), up.tolist(), strict=True))

    def _derivative_tally(self, readout: Readout, words: Any) -> str | None:
        """The name of the tally whose derivatives give the readout's, if one can."""
        if readout.path in STAND_INS:
            is_sound = "layers" in words["geometry"] or readout.group != "summary"
            return f"fit_{readout.name}" if is_sound else None
        name = readout.group.removeprefix("tallies/")
        score = self._tallies.get(name, {}).get("score", "jacobian")
        # A camera that gives derivatives takes no estimates, and would be far noisier.
        return (
            name
            if score not in ("jacobian", "image") and readout.array in ("value", "lag")
            else None
        )

    def _derivatives(self) -> dict[str, Any]:
        """The changes to the scenario that make a run score the derivatives."""
        is_mus = {bool(re.match(r"materials\.[^.]+\.mus", key.lower())) for key in self._chained}
        wanted = sorted("mus" if each else "mua" for each in is_mus)
        changes: dict[str, Any] = {}
        for readout, name in zip(self.readouts, self._derivative_tallies, strict=True):
            if wanted and readout.path in STAND_INS:
                changes[f"tallies.{name}"] = {
                    "score": STAND_INS[readout.path],
                    "derivatives": wanted,
                }
            elif wanted:
                changes[f"tallies.{name}.derivatives"] = wanted
        return changes

    def _chain(self, tree: xr.DataTree, rates: xr.Dataset) -> Floats:
        """The slopes by a key that changes the materials' coefficients at these rates."""
        slopes = []
        for readout, name in zip(self.readouts, self._derivative_tallies, strict=True):
            tally = tree[f"tallies/{name}"].to_dataset()
            prefix = "lag_d_" if readout.array == "lag" else "d_"
            slope: Any = sum(
                (tally[f"{prefix}{key}"].variable * rate.rename(material="of").variable).sum(
                    "of", skipna=False
                )
                for key, rate in rates.items()
                if f"{prefix}{key}" in tally
            )
            if readout.group == "summary":  # It is a share, whatever the source's power.
                slope = slope * (readout.values(tree) / tally["value"]).variable
            slopes.append(self._flat(readout, slope))
        return np.nan_to_num(np.hstack(slopes))

    def _read(self, tree: xr.DataTree) -> Floats:
        return np.hstack([self._flat(each, each.values(tree).variable) for each in self.readouts])

    def _flat(self, readout: Readout, array: xr.Variable) -> Floats:
        ordered = array.transpose(SEEDS, *readout.values(self.blank).dims)
        return np.asarray(ordered.values.reshape(REPLICAS, -1))


def _number_at(words: Any, key: str) -> float:
    with suppress(AttributeError, LookupError, TypeError, ValueError):
        for name in key.split("."):
            if isinstance(words, list):
                words = words[int(name)]
            else:
                words = words[name if name in words else name.lower()]
        return float(words)
    raise InputError(f"the scenario has no number at {key} for the fit to start from")
