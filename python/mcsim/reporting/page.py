"""Fills the template of a report with alerts, tables and pictures."""

import base64
import os
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

import jinja2
import xarray as xr

from mcsim.errors import InputError
from mcsim.pictures import contents, labels
from mcsim.pictures.composing import compose
from mcsim.pictures.generations import Generations
from mcsim.pictures.panel import Panel
from mcsim.pictures.quantity import Quantity
from mcsim.reporting import tables
from mcsim.results import ResultOrPath, as_tree, file_of, shortcoming_of
from mcsim.staging import staged
from mcsim.steering import importances_of

# These bound the size of the page.
MOST_PICTURED = 24
MOST_SCENARIO_CHARACTERS = 200_000
# Scores are rounded at random, to 1e-9 of a launched weight, and weights are single precision.
BALANCE_TOLERANCE = 1e-4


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
    table: tables.Table | None = None


def report(result: ResultOrPath, output: str | os.PathLike[str] | None = None) -> Path:
    """Writes the page and gives its path: by default the result's stem, in the current folder."""
    tree = as_tree(result)
    source = file_of(tree)
    if output is None:
        if source is None:
            raise InputError("this result has no file to name the page after; give an output")
        output = f"{source.stem}.html"
    path = Path(output).expanduser()
    with staged(path, inputs=[source], extensions=(".html", ".htm")) as (draft,):
        page = _page(tree, source.name if source else path.stem)
        draft.write_bytes(page.encode(errors="replace"))  # A file's name need not be UTF-8.
    return path


def _page(tree: xr.DataTree, title: str) -> str:
    summary, tallies = contents.summary_of(tree), contents.tallies_of(tree)
    scenario = str(tree["scenario"].item())
    readings = next((tally for tally in tallies if tally.name == "detectors"), None)
    template: jinja2.Template = jinja2.Template(
        resources.files("mcsim.reporting").joinpath("page.html.jinja").read_text(encoding="utf-8"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return template.render(
        title=title,
        alerts=list(_alerts(tree, summary)),
        balance=tables.balance_of(tree, summary),
        overview=[_overview_image(subject) for subject in contents.overview_of(tree)],
        readings=readings and tables.readings_of(readings),
        sections=[_section(tally, i < MOST_PICTURED) for i, tally in enumerate(tallies)],
        importance=_importance_image(tree) if importances_of(tree) else None,
        is_study=bool(summary["absorbed"].axes),
        most_pictured=MOST_PICTURED,
        provenance=tables.provenance_of(tree),
        scenario=scenario[:MOST_SCENARIO_CHARACTERS],
        characters_left_out=max(0, len(scenario) - MOST_SCENARIO_CHARACTERS),
    )


def _alerts(tree: xr.DataTree, summary: dict[str, Quantity]) -> Iterator[str]:
    if shortcoming := shortcoming_of(tree):
        yield f"{shortcoming}."
    if (imbalance := tables.worst_imbalance(summary)) > BALANCE_TOLERANCE:
        yield f"The balance is off by {imbalance:.2g}."
    if (summary["lost"].value > 0).any():
        yield "The geometry lost track of some histories; see lost in the balance."


def _image(panel: Panel | Generations, description: str) -> Image:
    png = compose([panel], {}).png()
    is_wide = isinstance(panel, Generations) or bool(panel.slices)
    return Image(base64.b64encode(png).decode(), description, is_wide)


def _overview_image(subject: contents.Subject) -> Image:
    if isinstance(subject, Generations):
        return _image(subject, "k and entropy by generation")
    return _image(Panel.of(subject), f"{subject.name}, over the study")


def _importance_image(tree: xr.DataTree) -> Image:
    panel = Panel.of(contents.importance_of(tree, {}))
    return _image(panel, labels.title_of(panel.view.quantity).replace("\n", "; "))


def _section(tally: Quantity, is_pictured: bool) -> Section:
    if not tally.axes:
        return Section(tally.name, f"{tally.label}: {tables.cell(tally)}", [])
    sizes = " \N{MULTIPLICATION SIGN} ".join(f"{axis.name} ({len(axis)})" for axis in tally.axes)
    section = Section(tally.name, f"{tally.label}, by {sizes}", [])
    has_points = any(axis.points is not None for axis in tally.axes)
    if has_points and all(axis.kind != "binned" for axis in tally.axes):
        section.table = tables.readings_of(tally)
    if is_pictured:
        panel = Panel.of(tally)
        description = labels.title_of(panel.view.quantity).replace("\n", "; ")
        section.images.append(_image(panel, description))
        if panel.view.quantity.axes or panel.slices:
            section.images.append(
                _image(panel.relative_error(), f"relative error of {description}")
            )
    return section
