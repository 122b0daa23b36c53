"""The tables of a report, as text."""

import math
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import xarray as xr

from mcsim import words
from mcsim.axis import Axis
from mcsim.pictures import contents
from mcsim.pictures.quantity import MOST_READ, Quantity
from mcsim.polarisation import STOKES_AXES
from mcsim.reporting.frames import APART

# These bound the size of the page.
MOST_ROWS = 200
MOST_COLUMNS = 12
NOISY = 0.2  # A value with a larger relative error is flagged.
FLAG = f" (error over {NOISY:.0%})"


@dataclass
class Table:
    headings: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)


def _sums(summary: dict[str, Quantity]) -> xr.Variable:
    first, *rest = (summary[name].value for name in contents.BALANCE)
    return sum(rest, first)


def worst_imbalance(summary: dict[str, Quantity]) -> float:
    """Over the cases that have run, and NaN if none has."""
    expected = 1 + summary["produced"].value if "produced" in summary else 1
    return float(np.fmax.reduce(np.abs((_sums(summary) - expected).values), axis=None))


def _balance_note(summary: dict[str, Quantity]) -> str:
    note = "Shares of the launched weight (for X-rays, energy), with one standard error."
    if math.isnan(imbalance := worst_imbalance(summary)):
        return note
    expected = "1 + produced" if "produced" in summary else "1"
    return f"{note} The sum should be {expected}, and is off by at most {imbalance:.2g}."


def cell(quantity: Quantity, index: tuple[int, ...] = ()) -> str:
    value, error = float(quantity.value.values[index]), float(quantity.errors.values[index])
    if quantity.name == "summary.roulette":  # It is noise about zero.
        return words.measured(value, error)
    return _measured(value, error)


def _measured(value: float, error: float, size: float | None = None) -> str:
    """The error is judged beside `size`, which by default is the value."""
    return words.measured(value, error) + FLAG * (
        error > NOISY * abs(value if size is None else size)
    )


def _reading(tally: Quantity, index: tuple[int, ...], divisor: float = 1) -> str:
    """A Q, U or V near 0 is as sure as the intensity that it is a part of."""
    places = zip(tally.value.dims, index, strict=True)
    whole = tuple(0 if name in STOKES_AXES and tally.is_stokes else i for name, i in places)
    numbers = tally.value[index], tally.errors[index], tally.value[whole]
    return _measured(*(float(each) / divisor for each in numbers))


def _sum_cell(total: float) -> str:
    return "no value" if math.isnan(total) else f"{total:.6f}"


def balance_of(tree: xr.DataTree, summary: dict[str, Quantity]) -> Table:
    return _balance_by_case(tree, summary) if summary["absorbed"].axes else _balance(summary)


def _balance(summary: dict[str, Quantity]) -> Table:
    def row(name: str) -> list[str]:
        return [name, cell(summary[name]), summary[name].value.attrs.get("long_name", "")]

    rows = [row(name) for name in contents.BALANCE]
    rows.append(["sum", _sum_cell(float(_sums(summary))), "of the terms above"])
    rows += [row(name) for name in summary if name not in contents.BALANCE]
    return Table(["term", "value", "meaning"], rows, [_balance_note(summary)])


def _balance_by_case(tree: xr.DataTree, summary: dict[str, Quantity]) -> Table:
    axes, cases, sums = summary["absorbed"].axes, tree["cases"].to_dataset(), _sums(summary).values
    has_run = np.isfinite(sums)
    zero = [
        n for n, term in summary.items() if has_run.any() and not term.value.values[has_run].any()
    ]
    group = tree["summary"].to_dataset()
    # What a table's rows set.
    columns = [
        (place, group[name])
        for place, axis in enumerate(axes)
        for name in group[axis.name].attrs.get("columns", [])[:MOST_COLUMNS]
    ]
    terms = [name for name in contents.BALANCE if name not in zero]
    others = [name for name in summary if name not in (*zero, *contents.BALANCE)]
    has_goal = "converged" in tree.attrs
    keys = [words.with_units(str(column.name), column.attrs["units"]) for _, column in columns]
    headings = [*(axis.label for axis in axes), *keys, *terms, "sum", *others, "histories"]
    table = _table_over(axes, [*headings, *["converged"] * has_goal], "cases")
    for row, index in zip(table.rows, _listed(axes), strict=True):
        row += [words.amount(column.values[index[place]]) for place, column in columns]
        row += [cell(summary[name], index) for name in terms]
        row += [_sum_cell(sums[index]), *(cell(summary[name], index) for name in others)]
        row += [f"{int(cases['histories'].values[index]):,}"]
        row += ["yes" if cases["converged"].values[index] else "no"] * has_goal
    table.notes.insert(0, _balance_note(summary))
    if zero:
        table.notes.append(f"0 in every case run: {', '.join(zero)}.")
    return table


def readings_of(readings: Quantity) -> Table:
    table = _table_over(readings.axes, [axis.label for axis in readings.axes], "readings")
    table.headings.append(readings.label)
    if readings.value.size <= MOST_READ // 16:  # One read is quicker than many.
        readings = readings.read(MOST_READ)
    for row, index in zip(table.rows, _listed(readings.axes), strict=True):
        row.append(_reading(readings, index))
    return table


def parts_of(tree: xr.DataTree, tally: Quantity, amounts: pd.DataFrame | None) -> Table:
    """A tally by material or region, with the size of each, and a fluence's mean in it."""
    table, sizes = readings_of(tally), _sizes_of(tree, tally, amounts)
    places = [dict(zip(tally.value.dims, index, strict=True)) for index in _listed(tally.axes)]
    for name, size in sizes.items():
        table.headings.append(words.with_units(name, size.attrs["units"]))
        for row, place in zip(table.rows, places, strict=True):
            row.append(f"{float(size.isel(place, missing_dims='ignore')):.6g}")
    if "volume" in sizes and tally.meaning in ("fluence", "flux"):
        length = sizes["volume"].attrs["units"].removesuffix("^3")
        if tally.units.rpartition("*")[2] == length:
            units = f"{tally.units.rpartition('*')[0] or 1}/{length}^2"
            table.headings.append(words.with_units(f"mean {tally.meaning}", units))
            for row, place in zip(table.rows, places, strict=True):
                volume = float(sizes["volume"].isel(place, missing_dims="ignore")) or math.nan
                row.append(_reading(tally, tuple(place.values()), volume))
            table.notes.append("The value is a total over the volume, and the mean is their ratio.")
    return table


def _sizes_of(
    tree: xr.DataTree, tally: Quantity, amounts: pd.DataFrame | None
) -> dict[str, xr.Variable]:
    """The volume and the mass of each bin, as far as they are known."""
    own = [axis for axis in tally.axes if axis.name not in (*tree["summary"].dims, *APART)]
    if len(own) != 1:
        return {}
    kind, names, sizes = own[0].name, own[0].values.tolist(), {}
    if amounts is not None and all((kind, name) in amounts.index for name in names):
        rows = amounts.loc[[(kind, name) for name in names]]
        for column in map(str, amounts.columns):
            units = {"units": amounts.attrs["units"][column]}
            sizes[column] = xr.Variable(kind, rows[column].to_numpy(), units)
    groups = [tree["tallies"][tally.name.split("/")[0]].to_dataset()]
    if kind == "region" and "regions" in tree.children:
        regions = tree["regions"].to_dataset()
        if set(names) <= set(regions["region"].values):
            groups.insert(0, regions.sel(region=names))
    for group in groups:
        sizes |= {
            name: group[name].variable for name in ("volume", "mass") if name in group.data_vars
        }
    return {name: size for name, size in sizes.items() if np.isfinite(size.values).any()}


def _listed(axes: tuple[Axis, ...]) -> list[tuple[int, ...]]:
    """The indices that get a row."""
    shape = [len(axis) for axis in axes]
    rows = range(min(math.prod(shape), MOST_ROWS))
    return [tuple(map(int, np.unravel_index(row, shape))) for row in rows]


def _table_over(axes: tuple[Axis, ...], headings: list[str], plural: str) -> Table:
    """With rows that so far only say where they are on the axes."""
    rows = [list(map(Axis.bare_entry, axes, index)) for index in _listed(axes)]
    count = math.prod(map(len, axes))
    notes = [f"The first {MOST_ROWS} of {count:,} {plural}."] if count > MOST_ROWS else []
    return Table(headings, rows, notes)


def provenance_of(tree: xr.DataTree) -> Table:
    facts = tree.attrs
    rows = [
        ["mcsim version", facts["mcsim_version"]],
        ["format version", facts["format_version"]],
        ["stream version", facts["stream_version"]],
        ["physics version", facts.get("physics_version", 1)],
        ["seed", facts["seed"]],
        ["engine", facts["engine"]],
        ["math", facts["math"]],
        ["kernel", facts.get("kernel", "general")],
        ["back end", facts["backend"]],
        ["device", facts["device"]],
        ["histories", f"{facts['histories']:,}"],
        ["transport time", f"{facts['transport_seconds']:,.3f} s"],
    ]
    if "search_seconds" in facts:
        rows.append(["search for the importance", f"{facts['search_seconds']:,.3f} s"])
    rows.append(["complete", "yes" if facts["complete"] else "no"])
    if "converged" in facts:
        rows.append(["converged", "yes" if facts["converged"] else "no"])
    if "generations" in tree.children:
        active = tree["generations"].to_dataset()["active"].values
        rows.append(["generations", f"{len(active)}, of which {(active == 0).sum()} inactive"])
    return Table([], rows)
