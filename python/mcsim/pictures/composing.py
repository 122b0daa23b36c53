"""Lays the pictures of a result out in one figure."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from mcsim.axis import Places, check_axes
from mcsim.errors import InputError
from mcsim.pictures import contents, views
from mcsim.pictures.generations import Generations, draw_generations
from mcsim.pictures.panel import Panel
from mcsim.pictures.picture import Picture
from mcsim.pictures.quantity import Quantity
from mcsim.results import ResultOrPath, as_tree, shortcoming_of
from mcsim.steering import case_axes

MOST_PANELS = 36
PANEL_WIDTH, PANEL_HEIGHT = 6.0, 4.2  # inches


def plot(
    result: ResultOrPath,
    tally: str | Sequence[str] | None = None,
    *,
    at: Places | None = None,
    through: Sequence[float] | None = None,
    log: bool | None = None,
    relative_error: bool = False,
) -> Figure:
    """A figure with a fitting picture of each tally. It needs no display.

    Args:
        result: What `mcsim.open` or `mcsim.run` gave, or the path of a result.
        tally: One name or several; also `summary`, `summary.NAME`, `generations` and `importance`.
        at: For any axis, the name or number to fix it at, or a `slice` of numbers to keep.
            The axis `at` of a point tally takes a point's number, or its (x, y, z).
        through: The world's point (x, y, z) where slices of a volume meet, in place of its peak.
        log: Whether values have a log scale. By default their range decides.
        relative_error: Show each standard error over its value, in place of the value.
    """
    tree, at = as_tree(result), at or {}
    names = [tally] if isinstance(tally, str) else list(tally or [])
    subjects = contents.chosen(tree, names, at)
    axes = [axis for each in subjects for axis in each.axes]
    if any(isinstance(each, Quantity) and each.is_importance for each in subjects):
        if relative_error:
            raise InputError("an importance has no errors to draw")
        axes += case_axes(tree)
    check_axes(at, (axis.name for axis in axes))
    if through is not None and len(through) != 3:
        raise InputError(f"through takes x, y and z, not {len(through)} numbers")
    warnings = [shortcoming_of(tree)]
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
    at: Places,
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
