"""Tests each summary value and tally of two results, and joins the verdicts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from mcsim.axis import POINT_COLUMNS
from mcsim.comparison.runs import Run, mismatch
from mcsim.comparison.significance import Tails, deviations, testable
from mcsim.errors import InputError
from mcsim.results import ResultOrPath, as_tree
from mcsim.slabs import Slab, cubes
from mcsim.words import listed, point

BINS_AT_ONCE = 1 << 20
# A history of light scores in one bin of these at most, so the errors of a region are known too.
EXIT_SCORES = {"reflectance", "transmittance", "reading"}
MOMENTS = "tallies/detector_moments"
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
    first, second = Run(as_tree(a)), Run(as_tree(b))
    names = _chosen(list(first.quantities | second.quantities), only)
    # A result of an earlier format lacks the moments, and is no different for that.
    shared = first.quantities.keys() & second.quantities.keys()
    names = [name for name in names if name in shared or not name.startswith(MOMENTS)]
    pooled = first.has_method_of(second)
    rows = [_row(name, first, second, pooled) for name in names]
    table = pd.DataFrame(rows, pd.Index(names, name="quantity"), COLUMNS)
    # Each quantity gets an equal share of the rate, so a large map does not blunt the totals.
    table["p_value"] = (table["p_value"] * table["p_value"].count()).clip(upper=1)
    table.loc[table["p_value"] < false_alarm, "verdict"] = "differs"
    return Comparison(table, false_alarm)


def _chosen(names: list[str], only: str | Sequence[str] | None) -> list[str]:
    if only is None:
        return names
    chosen = []
    for wanted in [only] if isinstance(only, str) else only:
        found = [name for name in names if f"{name}/".startswith(wanted.strip("/") + "/")]
        if not found:
            raise InputError(f"neither result has '{wanted}'; they have {listed(names)}")
        chosen += found
    return list(dict.fromkeys(chosen))


def _row(name: str, first: Run, second: Run, pooled: bool) -> dict[str, Any]:
    if note := mismatch(name, first, second):
        return {"verdict": "mismatch", "bins": 0, "tested": 0, "p_value": math.nan, "note": note}
    value = first.quantities[name]["value"]
    pooled = pooled and first.counts_exits(name) == second.counts_exits(name)
    enough_hits = [run.has_enough_hits(name) for run in (first, second)]
    region_axes: tuple[int, ...] = ()
    if value.attrs.get("long_name") in EXIT_SCORES and not (
        first.has_branches or second.has_branches
    ):
        region_axes = tuple(i for i, axis in enumerate(value.dims) if "bounds" in value[axis].attrs)

    bins, regions = Tails(), Tails()
    unknown = scored = 0
    worst, note = math.nan, ""
    for slab in cubes(value.sizes, BINS_AT_ONCE):
        a, b = first.read(name, slab), second.read(name, slab)
        unknown += int(np.count_nonzero(~(a.known() & b.known())))
        scored += int(np.count_nonzero((a.value != 0) | (b.value != 0)))
        key = tuple(slab.values())
        tested = testable(a, b, pooled=pooled) & enough_hits[0][key] & enough_hits[1][key]
        if not tested.any():
            continue
        apart = deviations(a, b, pooled=pooled)
        bins.add(apart[tested])
        at = np.unravel_index(np.where(tested, np.abs(apart), -1).argmax(), apart.shape)
        if not abs(apart[at]) <= abs(worst):
            worst = float(apart[at])
            note = f"{a.value[at]:.5g} and {b.value[at]:.5g}{_place(value, slab, at)}"
        while any(a.value.shape[axis] > 1 for axis in region_axes):
            a, b = a.coarser(region_axes), b.coarser(region_axes)
            regions.add(deviations(a, b, pooled=pooled)[testable(a, b, pooled=pooled)])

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


def _freedom(first: Run, second: Run, pooled: bool) -> float:
    """Welch's degrees of freedom, for variances that go as 1 / histories; else the lowest."""
    if not pooled:
        return min(first.freedom, second.freedom)
    ours, theirs = first.histories.values.clip(min=1), second.histories.values.clip(min=1)
    share = theirs / (ours + theirs)
    return float(np.min(1 / (share**2 / first.freedom + (1 - share) ** 2 / second.freedom)))


def _place(value: xr.DataArray, slab: Slab, within: tuple[Any, ...]) -> str:
    words = []
    for (axis, part), index in zip(slab.items(), within, strict=True):
        label = value[axis].values[part.start + index]
        if value[axis].attrs.get("columns") == POINT_COLUMNS:
            words.append(point(value[name].values[part.start + index] for name in POINT_COLUMNS))
        else:
            words.append(f"{axis}={label}" if isinstance(label, str) else f"{axis}={label:g}")
    return " at " + ", ".join(words) if words else ""
