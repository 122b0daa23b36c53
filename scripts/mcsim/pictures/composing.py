"""Lays the pictures of a result out in one figure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure, SubFigure

from mcsim.errors import InputError
from mcsim.pictures import contents, curves, maps, scales, views, words
from mcsim.pictures.contents import Subject
from mcsim.pictures.generations import Generations, draw_generations
from mcsim.pictures.picture import Picture
from mcsim.pictures.quantity import Quantity
from mcsim.pictures.views import View
from mcsim.results import ResultOrPath, as_tree

MOST_PANELS = 36
PANEL_WIDTH, PANEL_HEIGHT = 6.0, 4.2  # inches
DRAWERS = {"curves": curves.draw_curves, "points": curves.draw_points, "map": maps.draw_map}


@dataclass(frozen=True)
class Panel:
    """What is read for one picture, which is small however large its tally."""

    view: View
    slices: Sequence[Quantity] = ()

    @classmethod
    def of(cls, quantity: Quantity, through: Sequence[float] | None = None) -> "Panel":
        view = views.view_of(quantity)
        if view.kind != "slices":
            most = maps.MOST_CELLS if view.kind == "map" else curves.MOST_STEPS
            return cls(View(view.kind, _with_log_notes(view.quantity.read(most)), view.order))
        volume, slices = maps.slices_through(view.quantity, through)
        return cls(View("slices", volume.unread(), ()), [s.read(maps.MOST_CELLS) for s in slices])

    def relative_error(self) -> "Panel":
        if self.slices:
            return Panel(self.view, [each.relative_error() for each in self.slices])
        return Panel(View(self.view.kind, self.view.quantity.relative_error(), self.view.order))

    def draw(self, place: SubFigure, log: bool | None) -> None:
        if self.slices:
            maps.draw_slices(place, self.view.quantity, self.slices, log)
        else:
            DRAWERS[self.view.kind](place.subplots(), self.view.quantity, self.view.axes, log)


def plot(
    result: ResultOrPath,
    tally: str | Sequence[str] | None = None,
    *,
    at: Mapping[str, object] | None = None,
    through: Sequence[float] | None = None,
    log: bool | None = None,
    relative_error: bool = False,
) -> Figure:
    """A figure with a fitting picture of each tally. It needs no display.

    Args:
        result: What `mcsim.open` or `mcsim.run` gave, or the path of a result.
        tally: One name or several; also `summary`, `summary.NAME` and `generations`.
        at: For any axis, the name or number to fix it at, or a `slice` of numbers to keep.
        through: The point (x, y, z) where slices of a volume meet, in place of its peak.
        log: Whether values have a log scale. By default their range decides.
        relative_error: Show each standard error over its value, in place of the value.
    """
    tree, at = as_tree(result), at or {}
    names = [tally] if isinstance(tally, str) else list(tally or [])
    subjects = contents.chosen(tree, names)
    _check_axes(subjects, at)
    if through is not None and len(through) != 3:
        raise InputError(f"through takes x, y and z, not {len(through)} numbers")
    warnings = [contents.shortcoming_of(tree)]
    if not names and len(subjects) > MOST_PANELS:
        warnings.append(f"The first {MOST_PANELS} of {len(subjects)}; ask for the rest by name")
        subjects = subjects[:MOST_PANELS]

    panels = [
        each if isinstance(each, Generations) else Panel.of(views.selected(each, at), through)
        for each in subjects
    ]
    if through is not None and not any(isinstance(p, Panel) and p.slices for p in panels):
        raise InputError("through is for slices of a volume, and no volume is drawn")
    if relative_error:
        panels = [each.relative_error() if isinstance(each, Panel) else each for each in panels]
    return compose(panels, at, log, "\n".join(filter(None, warnings)))


def compose(
    panels: Sequence[Panel | Generations],
    at: Mapping[str, object],
    log: bool | None = None,
    warning: str = "",
) -> Picture:
    """Slices and generations take a row each, and the rest follow two or three to a row."""
    wide = [each for each in panels if isinstance(each, Generations) or each.slices]
    narrow = [each for each in panels if isinstance(each, Panel) and not each.slices]
    columns = 3 if len(narrow) > 8 else 2 if wide or len(narrow) > 1 else 1
    rows = len(wide) + -(-len(narrow) // columns)
    picture = Picture(columns * PANEL_WIDTH, rows * PANEL_HEIGHT)
    grid = picture.add_gridspec(rows, columns)
    places = [grid[row, :] for row in range(len(wide))]
    places += [grid[len(wide) + i // columns, i % columns] for i in range(len(narrow))]
    for panel, place in zip([*wide, *narrow], places, strict=True):
        if isinstance(panel, Generations):
            draw_generations(picture.add_subfigure(place), panel, at)
        else:
            panel.draw(picture.add_subfigure(place), log)
    if warning:
        picture.suptitle(warning, color="firebrick", fontsize=9)
    picture.keep_names_literal()
    return picture


def _with_log_notes(quantity: Quantity) -> Quantity:
    if sum(axis.is_spatial for axis in quantity.axes) == 2:
        return quantity
    for axis in quantity.axes:
        is_cut = axis.kind == "binned" and axis.edges[0] == 0 and scales.is_geometric(axis)
        if is_cut and (quantity.value.isel({axis.name: 0}) > 0).any():
            quantity = quantity.noted(f"the first {axis.name} bin starts at 0")
    return quantity


def _check_axes(subjects: Sequence[Subject], at: Mapping[str, object]) -> None:
    known = list(dict.fromkeys(axis.name for each in subjects for axis in each.axes))
    for name in at:
        if name not in known:
            raise InputError(f"no axis {name!r} in what is drawn; it has {words.listed(known)}")
