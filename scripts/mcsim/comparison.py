"""Says whether two results agree within their errors."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from mcsim.errors import InputError
from mcsim.results import ResultOrPath, as_tree, case_histories, scenario_words
from mcsim.significance import Estimates, Tails, deviations

Slab = tuple[slice, ...]

BINS_AT_ONCE = 1 << 20
# They describe the method, not the problem.
IGNORED = {"summary/roulette", "summary/splits_capped"}
# A history of light scores in one bin of these at most, so the errors of a region are known too.
EXIT_SCORES = {"reflectance", "transmittance", "reading"}
# Errors ignore that one generation resembles the last. Even in a small sphere they are 20% too low.
CRITICALITY_ALLOWANCE = 1.5
COLUMNS = ["verdict", "bins", "tested", "worst", "p_value", "note"]


@dataclass(frozen=True, eq=False)
class Comparison:
    """True if the results agree. `table` has a row for each summary value and tally."""

    table: pd.DataFrame
    false_alarm: float

    def __bool__(self) -> bool:
        verdicts = set(self.table["verdict"])
        return "agrees" in verdicts and verdicts <= {"agrees", "empty", "too dim"}

    def __repr__(self) -> str:
        if self:
            headline = "The results agree"
        elif "differs" in set(self.table["verdict"]):
            headline = "The results differ"
        else:
            headline = "The results cannot be compared in full"
        formats: Any = {"worst": "{:+.1f}".format, "p_value": "{:.2g}".format}
        table = self.table.to_string(formatters=formats, na_rep="", index_names=False)
        return f"{headline}, at a false-alarm rate of {self.false_alarm:g}.\n{table}"


def compare(
    a: ResultOrPath,
    b: ResultOrPath,
    *,
    only: str | Sequence[str] | None = None,
    false_alarm: float = 1e-3,
) -> Comparison:
    """Whether two results agree within their errors, in every summary value and tally.

    Two runs of one problem are said to differ with a chance of at most `false_alarm`, however many
    bins they have. `only` chooses what to compare, as in `["summary", "tallies/depth"]`.
    """
    if not 0 < false_alarm < 1:
        raise InputError("false_alarm must lie between 0 and 1")
    first, second = _Run(as_tree(a)), _Run(as_tree(b))
    names = _chosen(list(first.quantities | second.quantities), only)
    rows = [_row(name, first, second) for name in names]
    table = pd.DataFrame(rows, pd.Index(names, name="quantity"), COLUMNS)
    # Each quantity gets an equal share of the rate, so a large map does not blunt the totals.
    table["p_value"] = (table["p_value"] * table["p_value"].count()).clip(upper=1)
    table.loc[table["p_value"] < false_alarm, "verdict"] = "differs"
    return Comparison(table, false_alarm)


class _Run:
    """What the test needs of one result."""

    def __init__(self, tree: xr.DataTree) -> None:
        if not {"summary", "tallies"} <= tree.children.keys():
            raise InputError("compare takes whole results, or their paths")
        summary = tree["summary"].to_dataset()
        self.quantities = {
            f"summary/{name}": xr.Dataset({"value": value, "value_errors": errors})
            for name, value in summary.data_vars.items()
            if (errors := summary.get(f"{name}_errors")) is not None
            and f"summary/{name}" not in IGNORED
        }
        for name, tally in tree.children["tallies"].children.items():
            self.quantities[f"tallies/{name}"] = tally.to_dataset()

        scenario = scenario_words(tree)
        self.particle = scenario["particle"]
        self.has_branches = self.particle != "optical" or "splitting" in scenario
        tracking = scenario["geometry"].get("tracking", "auto")
        self.method = [scenario.get("splitting"), scenario["roulette"], tracking]
        self._allowance = CRITICALITY_ALLOWANCE if "eigenvalue" in scenario else 1
        self.histories = case_histories(tree).astype(float)
        batches = np.ceil(self.histories / _batch_size(scenario, self.histories)).values
        self.freedom = float(batches[batches > 1].min(initial=max(batches.max(), 2))) - 1

    def read(self, name: str, slab: Slab) -> Estimates:
        value, errors = (self.quantities[name][each] for each in ("value", "value_errors"))
        variance = np.square(errors.variable[slab].values * self._allowance)
        histories = _spread(self.histories, value)[slab]
        return Estimates(value.variable[slab].values, variance, histories)

    def has_enough_hits(self, name: str) -> NDArray[np.bool_]:
        """False where a value is a mean over too few detected histories to have a sound error."""
        value = self.quantities[name]["value"]
        if "pair" not in value.dims and name != "tallies/detector_paths":
            return np.broadcast_to(True, value.shape)
        readings = self.quantities["tallies/detectors"]
        return _spread(5 * readings["value_errors"] < readings["value"], value)


def _batch_size(scenario: Any, histories: xr.DataArray) -> Any:
    if "batch_size" in histories.coords:
        return histories["batch_size"]
    if "batch_size" in scenario:
        return float(scenario["batch_size"])
    if "eigenvalue" in scenario:
        return histories.coords.get("sweep.histories", float(scenario["histories"]))
    # Swept histories each have their default, which gives 50 batches or more, or 20 with `until`.
    return (histories / (20 if "until" in scenario else 50)).clip(min=1)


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


def _chosen(names: list[str], only: str | Sequence[str] | None) -> list[str]:
    if only is None:
        return names
    chosen = []
    for wanted in [only] if isinstance(only, str) else only:
        found = [name for name in names if f"{name}/".startswith(wanted.strip("/") + "/")]
        if not found:
            raise InputError(f"neither result has '{wanted}'; they have {', '.join(names)}")
        chosen += found
    return list(dict.fromkeys(chosen))


def _mismatch(name: str, first: _Run, second: _Run) -> str | None:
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


def _row(name: str, first: _Run, second: _Run) -> dict[str, Any]:
    if note := _mismatch(name, first, second):
        return {"verdict": "mismatch", "bins": 0, "tested": 0, "p_value": math.nan, "note": note}
    value = first.quantities[name]["value"]
    pooled = first.method == second.method
    enough_hits = [run.has_enough_hits(name) for run in (first, second)]
    region_axes: tuple[int, ...] = ()
    if value.attrs.get("long_name") in EXIT_SCORES and not (
        first.has_branches or second.has_branches
    ):
        region_axes = tuple(i for i, axis in enumerate(value.dims) if "bounds" in value[axis].attrs)

    bins, regions = Tails(), Tails()
    unknown = scored = 0
    worst, note = math.nan, ""
    for slab in _slabs(value.shape):
        a, b = first.read(name, slab), second.read(name, slab)
        known = np.isfinite(a.value + b.value + a.variance + b.variance)
        unknown += int(np.count_nonzero(~known))
        scored += int(np.count_nonzero((a.value != 0) | (b.value != 0)))
        tested = _testable(a, b, pooled) & enough_hits[0][slab] & enough_hits[1][slab]
        if not tested.any():
            continue
        apart = deviations(a, b, pooled=pooled)
        bins.add(apart[tested])
        at = np.unravel_index(np.where(tested, np.abs(apart), -1).argmax(), apart.shape)
        if not abs(apart[at]) <= abs(worst):
            worst = float(apart[at])
            note = f"{a.value[at]:.5g} and {b.value[at]:.5g}{_place(value, slab, at)}"
        while any(a.value.shape[axis] > 1 for axis in region_axes):
            a, b = _coarser(a, region_axes), _coarser(b, region_axes)
            regions.add(deviations(a, b, pooled=pooled)[_testable(a, b, pooled)])

    freedom = _freedom(first, second, pooled)
    chances = [tails.p_value(freedom) for tails in (bins, regions) if tails.count]
    if len(chances) == 2 and chances[1] < min(chances[0], 0.01):
        note += "; regions are farther apart"
    verdict = "agrees" if bins.count else "too dim" if scored else "empty"
    if unknown:
        verdict, note = "unknown", f"{unknown} bins have not run, or have under two batches"
    return {
        "verdict": verdict,
        "bins": value.size,
        "tested": bins.count,
        "worst": worst,
        "p_value": min(chances, default=math.nan) * len(chances),
        "note": note,
    }


def _testable(a: Estimates, b: Estimates, pooled: bool) -> NDArray[np.bool_]:
    if not pooled:  # Then nothing says how large the error of a dim bin should be.
        return a.bright() & b.bright()
    known = np.isfinite(a.value + b.value + a.variance + b.variance)
    return np.asarray(known & ((a.value != 0) | (b.value != 0)))


def _freedom(first: _Run, second: _Run, pooled: bool) -> float:
    """Welch's degrees of freedom, for variances that go as 1 / histories; else the lowest."""
    if not pooled:
        return min(first.freedom, second.freedom)
    ours, theirs = first.histories.values.clip(min=1), second.histories.values.clip(min=1)
    share = theirs / (ours + theirs)
    return float(np.min(1 / (share**2 / first.freedom + (1 - share) ** 2 / second.freedom)))


def _slabs(shape: tuple[int, ...]) -> Iterator[Slab]:
    """Near cubes, as the file's chunks are."""
    sides = list(shape)
    while math.prod(sides) > BINS_AT_ONCE:
        sides[sides.index(max(sides))] = (max(sides) + 1) // 2
    return itertools.product(
        *(
            [slice(start, start + side) for start in range(0, size, side or 1)]
            for size, side in zip(shape, sides, strict=True)
        )
    )


def _coarser(fine: Estimates, axes: tuple[int, ...]) -> Estimates:
    """With neighbours joined in twos along these axes."""
    value, variance, histories = fine.value, fine.variance, fine.histories
    for axis in axes:
        starts = np.arange(0, value.shape[axis], 2)
        value, variance = (np.add.reduceat(each, starts, axis) for each in (value, variance))
        histories = histories[(slice(None),) * axis + (slice(None, None, 2),)]
    return Estimates(value, variance, histories)


def _place(value: xr.DataArray, slab: Slab, within: tuple[Any, ...]) -> str:
    words = []
    for axis, part, index in zip(value.dims, slab, within, strict=True):
        label = value[axis].values[part.start + index]
        words.append(f"{axis}={label}" if isinstance(label, str) else f"{axis}={label:g}")
    return " at " + ", ".join(words) if words else ""
