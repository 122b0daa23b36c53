"""Writes a result as one HTML page that needs nothing else."""

import base64
import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path

import jinja2
import numpy as np
import xarray as xr

from mcsim.errors import InputError
from mcsim.pictures import contents, labels, saving, words
from mcsim.pictures.axis import Axis
from mcsim.pictures.composing import Panel, compose
from mcsim.pictures.generations import Generations
from mcsim.pictures.quantity import MOST_READ, Quantity
from mcsim.results import ResultOrPath, as_tree

# These bound the size of the page.
MOST_ROWS = 200
MOST_COLUMNS = 12
MOST_PICTURED = 24
MOST_SCENARIO_CHARACTERS = 200_000
# Scores are rounded at random, to 1e-9 of a launched weight, and weights are single precision.
BALANCE_TOLERANCE = 1e-4


@dataclass
class Table:
    headings: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)


@dataclass
class Image:
    png: str  # in base64
    description: str
    is_wide: bool


@dataclass
class Section:
    name: str
    description: str
    images: list[Image]


def report(result: ResultOrPath, output: str | os.PathLike[str] | None = None) -> Path:
    """Writes the page and gives its path: by default the result's stem, in the current folder."""
    tree = as_tree(result)
    source = Path(tree.encoding["source"]) if "source" in tree.encoding else None
    if output is None:
        if source is None:
            raise InputError("this result has no file to name the page after; give an output")
        output = f"{source.stem}.html"
    path = Path(output).expanduser()
    saving.check_output(path, (".html", ".htm"), source)
    page = _page(tree, source.name if source else path.stem)
    saving.write_whole(path, page.encode(errors="replace"))  # A file's name need not be UTF-8.
    return path


def _page(tree: xr.DataTree, title: str) -> str:
    summary, tallies = contents.summary_of(tree), contents.tallies_of(tree)
    scenario = str(tree["scenario"].item())
    readings = next((tally for tally in tallies if tally.name == "detectors"), None)
    template: jinja2.Template = jinja2.Template(
        resources.files("mcsim").joinpath("report.html.jinja").read_text(encoding="utf-8"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return template.render(
        title=title,
        alerts=list(_alerts(tree, summary)),
        balance=_balance_by_case(tree, summary) if summary["absorbed"].axes else _balance(summary),
        overview=[_overview_image(subject) for subject in contents.overview_of(tree)],
        readings=readings and _readings(readings),
        sections=[_section(tally, i < MOST_PICTURED) for i, tally in enumerate(tallies)],
        most_pictured=MOST_PICTURED,
        provenance=_provenance(tree),
        scenario=scenario[:MOST_SCENARIO_CHARACTERS],
        characters_left_out=max(0, len(scenario) - MOST_SCENARIO_CHARACTERS),
    )


def _alerts(tree: xr.DataTree, summary: dict[str, Quantity]) -> Iterator[str]:
    if shortcoming := contents.shortcoming_of(tree):
        yield f"{shortcoming}."
    if (imbalance := _worst_imbalance(summary)) > BALANCE_TOLERANCE:
        yield f"The balance is off by {imbalance:.2g}."
    if (summary["lost"].value > 0).any():
        yield "The geometry lost track of some histories; see lost in the balance."


def _sums(summary: dict[str, Quantity]) -> xr.Variable:
    first, *rest = (summary[name].value for name in contents.BALANCE)
    return sum(rest, first)


def _worst_imbalance(summary: dict[str, Quantity]) -> float:
    """Over the cases that have run, and NaN if none has."""
    expected = 1 + summary["produced"].value if "produced" in summary else 1
    return float(np.fmax.reduce(np.abs((_sums(summary) - expected).values), axis=None))


def _balance_note(summary: dict[str, Quantity]) -> str:
    note = "Shares of the launched weight (for X-rays, energy), with one standard error."
    if math.isnan(imbalance := _worst_imbalance(summary)):
        return note
    expected = "1 + produced" if "produced" in summary else "1"
    return f"{note} The sum should be {expected}, and is off by at most {imbalance:.2g}."


def _cell(quantity: Quantity, index: tuple[int, ...] = ()) -> str:
    return words.measured(float(quantity.value.values[index]), float(quantity.errors.values[index]))


def _sum_cell(total: float) -> str:
    return "no value" if math.isnan(total) else f"{total:.6f}"


def _balance(summary: dict[str, Quantity]) -> Table:
    def row(name: str) -> list[str]:
        return [name, _cell(summary[name]), summary[name].value.attrs.get("long_name", "")]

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
        row += [_cell(summary[name], index) for name in terms]
        row += [_sum_cell(sums[index]), *(_cell(summary[name], index) for name in others)]
        row += [f"{int(cases['histories'].values[index]):,}"]
        row += ["yes" if cases["converged"].values[index] else "no"] * has_goal
    table.notes.insert(0, _balance_note(summary))
    if zero:
        table.notes.append(f"0 in every case run: {', '.join(zero)}.")
    return table


def _readings(readings: Quantity) -> Table:
    table = _table_over(readings.axes, [axis.label for axis in readings.axes], "readings")
    table.headings.append(readings.label)
    if readings.value.size <= MOST_READ // 16:  # One read is quicker than many.
        readings = readings.read(MOST_READ)
    for row, index in zip(table.rows, _listed(readings.axes), strict=True):
        row.append(words.measured(float(readings.value[index]), float(readings.errors[index])))
    return table


def _listed(axes: tuple[Axis, ...]) -> list[tuple[int, ...]]:
    """The indices that get a row."""
    shape = [len(axis) for axis in axes]
    rows = range(min(math.prod(shape), MOST_ROWS))
    return [tuple(map(int, np.unravel_index(row, shape))) for row in rows]


def _table_over(axes: tuple[Axis, ...], headings: list[str], plural: str) -> Table:
    """With rows that so far only say where they are on the axes."""

    def cell(axis: Axis, i: int) -> str:
        return str(axis.values[i]) if axis.kind == "named" else words.amount(axis.values[i])

    rows = [list(map(cell, axes, index)) for index in _listed(axes)]
    count = math.prod(map(len, axes))
    notes = [f"The first {MOST_ROWS} of {count:,} {plural}."] if count > MOST_ROWS else []
    return Table(headings, rows, notes)


def _image(panel: Panel | Generations, description: str) -> Image:
    png = saving.encoded(compose([panel], {}), "png")
    is_wide = isinstance(panel, Generations) or bool(panel.slices)
    return Image(base64.b64encode(png).decode(), description, is_wide)


def _overview_image(subject: contents.Subject) -> Image:
    if isinstance(subject, Generations):
        return _image(subject, "k and entropy by generation")
    return _image(Panel.of(subject), f"{subject.name}, over the study")


def _section(tally: Quantity, is_pictured: bool) -> Section:
    if not tally.axes:
        return Section(tally.name, f"{tally.label}: {_cell(tally)}", [])
    sizes = " \N{MULTIPLICATION SIGN} ".join(f"{axis.name} ({len(axis)})" for axis in tally.axes)
    section = Section(tally.name, f"{tally.label}, by {sizes}", [])
    if is_pictured:
        panel = Panel.of(tally)
        description = labels.title_of(panel.view.quantity).replace("\n", "; ")
        section.images.append(_image(panel, description))
        if panel.view.quantity.axes or panel.slices:
            section.images.append(
                _image(panel.relative_error(), f"relative error of {description}")
            )
    return section


def _provenance(tree: xr.DataTree) -> Table:
    facts = tree.attrs
    rows = [
        ["mcsim version", facts["mcsim_version"]],
        ["format version", facts["format_version"]],
        ["stream version", facts["stream_version"]],
        ["seed", facts["seed"]],
        ["engine", facts["engine"]],
        ["math", facts["math"]],
        ["back end", facts["backend"]],
        ["device", facts["device"]],
        ["histories", f"{facts['histories']:,}"],
        ["transport time", f"{facts['transport_seconds']:,.3f} s"],
        ["complete", "yes" if facts["complete"] else "no"],
    ]
    if "converged" in facts:
        rows.append(["converged", "yes" if facts["converged"] else "no"])
    if "generations" in tree.children:
        active = tree["generations"].to_dataset()["active"].values
        rows.append(["generations", f"{len(active)}, of which {(active == 0).sum()} inactive"])
    return Table([], rows)
