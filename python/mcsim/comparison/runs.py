"""What a comparison needs of each result, and whether two can be compared at all."""

from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from mcsim.comparison.significance import Estimates
from mcsim.conventions import fewest_batches
from mcsim.polarisation import STOKES_AXES
from mcsim.results import arrays_of, case_histories, scenario_words
from mcsim.slabs import Slab
from mcsim.steering import same_importances

# They describe the method, not the problem.
IGNORED = {"summary/roulette", "summary/splits_capped"}
# Errors ignore that one generation resembles the last. Even in a small sphere they are 20% too low.
CRITICALITY_ALLOWANCE = 1.5


class Run:
    def __init__(self, tree: xr.DataTree) -> None:
        self._tree = tree
        summary = tree["summary"].to_dataset()
        self.quantities = {
            f"summary/{name}": xr.Dataset({"value": value, "value_errors": errors})
            for name, value in summary.data_vars.items()
            if (errors := summary.get(f"{name}_errors")) is not None
            and f"summary/{name}" not in IGNORED
        }
        for name, tally in arrays_of(tree).items():
            self.quantities[f"tallies/{name}"] = tally.to_dataset()

        scenario = scenario_words(tree)
        self.particle = scenario["particle"]
        self.has_branches = self.particle != "optical" or "splitting" in scenario
        self.has_branches |= "produced" in summary
        tracking = scenario["geometry"].get("tracking", "auto")
        self._method = [scenario.get("splitting"), scenario["roulette"], tracking]
        self._counting_cameras = {
            f"tallies/{name}"
            for name, tally in scenario.get("tallies", {}).items()
            if "camera" in tally
            and (tally["camera"].get("next_event") == "false" or "derivatives" in tally)
        }
        self._allowance = CRITICALITY_ALLOWANCE if "eigenvalue" in scenario else 1
        self.histories = case_histories(tree).astype(float)
        batches = np.ceil(self.histories / _batch_size(scenario, self.histories)).values
        self.freedom = float(batches[batches > 1].min(initial=max(batches.max(), 2))) - 1

    def has_method_of(self, other: "Run") -> bool:
        """Whether a history has the same variance in both runs, if their problem is the same."""
        # The same words can steer toward other targets.
        return self._method == other._method and same_importances(self._tree, other._tree)

    def counts_exits(self, name: str) -> bool:
        """Whether this is the image of a camera that takes no estimates, and so is far noisier."""
        return "/".join(name.split("/")[:2]) in self._counting_cameras

    def read(self, name: str, slab: Slab) -> Estimates:
        value, errors = (self.quantities[name][each] for each in ("value", "value_errors"))
        variance = np.square(errors.variable[slab].values * self._allowance)
        histories = _spread(self.histories, value)[tuple(slab.values())]
        own = value.variable[slab].values
        first: Slab = {axis: slice(1) for axis in STOKES_AXES if axis in value.dims}
        if not first or name.count("/") > 1:
            return Estimates(own, variance, histories)
        intensity = np.broadcast_to(value.variable[slab | first].values, own.shape)
        return Estimates(own, variance, histories, intensity)

    def has_enough_hits(self, name: str) -> NDArray[np.bool_]:
        """False where a value is a mean over too few detected histories to have a sound error."""
        value = self.quantities[name]["value"]
        tally = "/".join(name.split("/")[:2])
        if "pair" in value.dims or tally in ("tallies/detector_paths", "tallies/detector_moments"):
            tally = "tallies/detectors"
        elif tally == name:
            return np.broadcast_to(True, value.shape)
        readings = self.quantities[tally]
        return _spread(5 * readings["value_errors"] < abs(readings["value"]), value)


def mismatch(name: str, first: Run, second: Run) -> str | None:
    if name not in first.quantities or name not in second.quantities:
        return f"only in the {'first' if name in first.quantities else 'second'}"
    if first.particle != second.particle:
        return f"{first.particle} and {second.particle}"
    a, b = first.quantities[name], second.quantities[name]
    for key in ("long_name", "units"):
        if (ours := a["value"].attrs.get(key)) != (theirs := b["value"].attrs.get(key)):
            return f"{key} {ours} and {theirs}"
    if list(a["value"].sizes.items()) != list(b["value"].sizes.items()):
        return f"axes {dict(a['value'].sizes)} and {dict(b['value'].sizes)}"
    for axis, ours in a.coords.items():
        if ours.ndim and axis in b.coords and not _same_labels(ours, b[axis]):
            return f"'{axis}' has other values or units"
    return None


def _same_labels(a: xr.DataArray, b: xr.DataArray) -> bool:
    if a.shape != b.shape or a.attrs.get("units") != b.attrs.get("units"):
        return False
    if a.dtype.kind != "f" or b.dtype.kind != "f":
        return np.array_equal(a, b)
    # Edges that were worked out in two ways may differ in their last bits, even about 0.
    return np.allclose(a, b, rtol=1e-12, atol=1e-14 * np.abs(a.values).max(initial=0))


def _batch_size(scenario: Any, histories: xr.DataArray) -> Any:
    if "batch_size" in histories.coords:
        return histories["batch_size"]
    if "batch_size" in scenario:
        return float(scenario["batch_size"])
    if "eigenvalue" in scenario:
        return histories.coords.get("sweep.histories", float(scenario["histories"]))
    # Swept histories each have their default.
    return (histories / fewest_batches(has_until="until" in scenario)).clip(min=1)


def _spread(leading: xr.DataArray, value: xr.DataArray) -> NDArray[Any]:
    """An array over the first axes of `value`, as a view of its whole shape."""
    if "pair" in value.dims:
        sources, _, detectors = np.char.rpartition(value["pair"].values, "/").T
        ends = {"source": sources, "detector": detectors}
        leading = leading.sel(
            {
                axis: xr.Variable("pair", names)
                for axis, names in ends.items()
                if axis in leading.dims
            }
        )
    padded = leading.values.reshape(leading.shape + (1,) * (value.ndim - leading.ndim))
    return np.broadcast_to(padded, value.shape)
