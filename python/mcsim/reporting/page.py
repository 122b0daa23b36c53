"""Fills the template of a report with alerts, tables, still pictures and the data of live ones."""

import base64
import io
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import xarray as xr
from matplotlib.figure import Figure

from mcsim.axis import Places, check_axes
from mcsim.errors import InputError
from mcsim.pictures import contents, labels, views
from mcsim.pictures.composing import ReadPanel, compose, panels_of
from mcsim.pictures.generations import Generations
from mcsim.pictures.panel import Panel
from mcsim.pictures.picture import PANEL_WIDTH
from mcsim.pictures.quantity import Quantity
from mcsim.pictures.scenes import draw_scene
from mcsim.process import execute
from mcsim.reporting import tables
from mcsim.reporting.explorers import explorers_of
from mcsim.reporting.frames import APART
from mcsim.reporting.geometry import Geometry
from mcsim.reporting.packing import Json
from mcsim.reporting.template import filled
from mcsim.results import ResultOrPath, as_tree, file_of, shortcoming_of
from mcsim.staging import staged
from mcsim.steering import case_axes, importances_of

# These bound the size of the page.
MOST_PICTURED, MOST_STILLS = 24, 8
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
    live: Json | None = None  # What the page's script draws in place of the images.
    notes: Sequence[str] = ()


def report(
    result: ResultOrPath, output: str | os.PathLike[str] | None = None, *, at: Places | None = None
) -> Path:
    """Writes the result as one HTML page that works offline, and gives its path.

    Args:
        result: What `mcsim.open` or `mcsim.run` gave, or the path of a result.
        output: The page. By default it is the result's stem, in the current folder.
        at: For any axis, the name or number to keep, or a `slice` of numbers, as for `plot`.
            The pictures then hold that part of each tally, in more detail if the tally is large.
    """
    tree = as_tree(result)
    source = file_of(tree)
    if output is None:
        if source is None:
            raise InputError("this result has no file to name the page after; give an output")
        output = f"{source.stem}.html"
    path = Path(output).expanduser()
    with staged(path, inputs=[source], extensions=(".html", ".htm")) as (draft,):
        page = _page(tree, source.name if source else path.stem, at or {})
        draft.write_bytes(page.encode(errors="replace"))  # A file's name need not be UTF-8.
    return path


def _page(tree: xr.DataTree, title: str, at: Places) -> str:
    summary, tallies = contents.summary_of(tree), contents.tallies_of(tree)
    check_axes(at, (axis.name for each in (summary["absorbed"], *tallies) for axis in each.axes))
    scenario = str(tree["scenario"].item())
    readings = next((tally for tally in tallies if tally.name == "detectors"), None)
    geometry, overview = Geometry(tree, at), contents.overview_of(tree)
    swept = [each for each in overview if isinstance(each, Quantity)]
    live = _live_pictures([*swept, *tallies[:MOST_PICTURED]], geometry, at)
    sections = [_section(tally, at, i < MOST_PICTURED) for i, tally in enumerate(tallies)]
    for section, tally in zip(sections, tallies, strict=True):
        section.table = _table_of(tree, tally, geometry)
        section.live = live.get(tally)
        section.notes = _notes_on(tree, tally, section.live) if tally in live else ()
    return filled(
        title=title,
        flag=tables.FLAG,
        alerts=list(_alerts(tree, summary)),
        places=[f"{name} = {_place_words(place)}" for name, place in at.items()],
        balance=tables.balance_of(tree, summary),
        overview=[_overview_section(subject, live, at) for subject in overview],
        geometry=_geometry_section(geometry),
        readings=readings and tables.readings_of(readings),
        sections=sections,
        importance=_importance_image(tree) if importances_of(tree) else None,
        is_study=bool(case_axes(tree)),
        most_pictured=MOST_PICTURED,
        provenance=tables.provenance_of(tree),
        scenario=scenario[:MOST_SCENARIO_CHARACTERS],
        characters_left_out=max(0, len(scenario) - MOST_SCENARIO_CHARACTERS),
        stores=geometry.stores,
    )


def _place_words(place: object) -> str:
    if isinstance(place, slice):
        return ":".join("" if end is None else str(end) for end in (place.start, place.stop))
    return str(place)


def _alerts(tree: xr.DataTree, summary: dict[str, Quantity]) -> Iterator[str]:
    if shortcoming := shortcoming_of(tree):
        yield f"{shortcoming}."
    if (imbalance := tables.worst_imbalance(summary)) > BALANCE_TOLERANCE:
        yield f"The balance is off by {imbalance:.2g}."
    if (summary["lost"].value > 0).any():
        yield "The geometry lost track of some histories; see lost in the balance."
    yield from _warnings_of(tree)


def _warnings_of(tree: xr.DataTree) -> list[str]:
    """Those that the run gave of its numbers. The program finds them again from the file."""
    if (path := file_of(tree)) is None:
        return []
    try:
        return execute(["show", str(path.absolute())], quiet=True, keeps_output=False).warnings
    except FileNotFoundError:  # The geometry warns that there is no program.
        return []


def _live_pictures(
    quantities: Sequence[Quantity], geometry: Geometry, at: Places
) -> dict[Quantity, Json | None]:
    """For each that has more than one number. None stands for one that is too large."""
    wholes = {_part_at(quantity, at): quantity for quantity in quantities}
    explorers = explorers_of(list(wholes))
    for part, explorer in explorers.items():
        if explorer:
            explorer["outlines"] = geometry.outlines(part, explorer["shown"])
    return {wholes[part]: explorer for part, explorer in explorers.items()}


def _part_at(quantity: Quantity, at: Places) -> Quantity:
    """It keeps every axis, so that a slice of a volume still says where it lies."""
    for axis in quantity.axes:
        if axis.name in at:
            quantity = quantity.part(axis, axis.slice_of(at[axis.name]))
    return quantity


def _notes_on(tree: xr.DataTree, tally: Quantity, live: Json | None) -> list[str]:
    if live is None:
        return ["This tally is too large for a live picture, unless --at chooses a part of it."]
    is_sampled = "element" in tree["tallies"][tally.name.split("/")[0]].dims
    return [*live["notes"], *["Each bin shows the element that holds its centre."] * is_sampled]


def _image_of(figure: Figure, description: str) -> Image:
    is_wide = figure.get_figwidth() > 1.5 * PANEL_WIDTH
    figure.savefig(png := io.BytesIO(), format="png")
    return Image(base64.b64encode(png.getvalue()).decode(), description, is_wide)


def _image(panel: ReadPanel | Generations, description: str) -> Image:
    return _image_of(compose([panel], {}), description)


def _overview_section(
    subject: contents.Subject, live: dict[Quantity, Json | None], at: Places
) -> Section:
    if isinstance(subject, Generations):
        return Section("", "", [_image(subject, "k and entropy by generation")])
    image = _image(Panel.of(views.selected(subject, at)), f"{subject.name}, over the study")
    own = live.get(subject)
    return Section(subject.name, "", [image], live=own, notes=own["notes"] if own else ())


def _geometry_section(geometry: Geometry) -> Section | None:
    if (live := geometry.view()) is None:
        return None
    figure = draw_scene(geometry.study, geometry.in_study({}), {}, None)
    image = _image_of(figure, "slices of the geometry")
    return Section("", "", [image], live=live, notes=live["notes"])


def _importance_image(tree: xr.DataTree) -> Image:
    panel = Panel.of(contents.importance_of(tree, {}))
    return _image(panel, labels.title_of(panel.view.quantity).replace("\n", "; "))


def _table_of(tree: xr.DataTree, tally: Quantity, geometry: Geometry) -> tables.Table | None:
    if any(axis.kind == "binned" for axis in tally.axes):
        return None
    if any(axis.name in ("material", "region") for axis in tally.axes):
        return tables.parts_of(tree, tally, geometry.amounts)
    is_listed = any(axis.points is not None or axis.name in APART for axis in tally.axes)
    return tables.readings_of(tally) if is_listed else None


def _section(tally: Quantity, at: Places, is_pictured: bool) -> Section:
    if not tally.axes:
        return Section(tally.name, f"{tally.label}: {tables.cell(tally)}", [])
    sizes = " \N{MULTIPLICATION SIGN} ".join(f"{axis.name} ({len(axis)})" for axis in tally.axes)
    section = Section(tally.name, f"{tally.label}, by {sizes}", [])
    for panel in _stills_of(tally, at) if is_pictured else ():
        description = labels.title_of(panel.view.quantity).replace("\n", "; ")
        section.images.append(_image(panel, description))
        if panel.view.quantity.axes or (isinstance(panel, Panel) and panel.slices):
            section.images.append(
                _image(panel.relative_error(), f"relative error of {description}")
            )
    return section


def _stills_of(tally: Quantity, at: Places) -> list[ReadPanel]:
    """One picture stands for all frequencies or delays, but each band has its own."""
    if not any(axis.name in APART for axis in tally.axes):
        return [Panel.of(views.selected(tally, at))]
    return panels_of(tally, at)[:MOST_STILLS]
