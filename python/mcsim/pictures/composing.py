"""Lays the pictures of a result out in one figure."""

from collections.abc import Sequence

from matplotlib.figure import Figure, SubFigure

from mcsim.axis import Places, check_axes
from mcsim.errors import InputError
from mcsim.pictures import contents, stokes, views
from mcsim.pictures.curves import Chart
from mcsim.pictures.generations import Convergence, Generations
from mcsim.pictures.maps import Maps
from mcsim.pictures.panel import Panel
from mcsim.pictures.picture import PANEL_WIDTH, Picture
from mcsim.pictures.quantity import Quantity
from mcsim.pictures.style import Style
from mcsim.polarisation import STOKES_AXES
from mcsim.results import ResultOrPath, as_tree, shortcoming_of
from mcsim.steering import case_axes

MOST_PANELS = 36
SHORT = 2.6  # The height of a short list of points, in inches.

Drawing = Convergence | Chart | Maps | stokes.Grid
ReadPanel = Panel | stokes.Matrix


def plot(
    result: ResultOrPath,
    tally: str | Sequence[str] | None = None,
    *,
    at: Places | None = None,
    through: Sequence[float] | None = None,
    log: bool | None = None,
    relative_error: bool = False,
    anatomy: bool = True,
    optodes: bool = True,
    crop: bool = True,
    fade: bool | float = True,
    isodose: bool | Sequence[float] | None = None,
    contours: Sequence[float] = (),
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
        anatomy: Show the materials beneath a map or a curve, with their outlines and names.
        optodes: Show sources, beams and detectors on maps.
        crop: Leave out the margins that are empty or only noise.
        fade: Fade the bins of a map whose relative error is over 0.3, or over this number.
        isodose: Draw isodose lines, or those at these percentages of the peak. Doses have them.
        contours: Draw lines at these values, in the tally's unit, in place of isodose lines.
    """
    style = Style(log, anatomy, optodes, crop, fade, isodose, contours, tuple(at or ()))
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

    close_up = crop and not {*"xyz"} & {*at}
    panels: list[ReadPanel | Generations] = []
    for each in subjects:
        if isinstance(each, Generations):
            panels.append(each)
        else:
            panels += panels_of(each, at, through, close_up=close_up)
    if through is not None and not any(isinstance(p, Panel) and p.is_volume for p in panels):
        raise InputError("through is for slices of a volume, and no volume is drawn")
    has_lines = len(style.percents) or len(contours)
    if has_lines and (
        relative_error or not any(isinstance(p, Panel) and p.is_place for p in panels)
    ):
        raise InputError("isodose and contours are for values, and no map of space draws any")
    if relative_error:
        panels = [
            each if isinstance(each, Generations) else each.relative_error() for each in panels
        ]
    return compose(panels, at, style, "\n".join(filter(None, warnings)))


def panels_of(
    quantity: Quantity, at: Places, through: Sequence[float] | None = None, *, close_up: bool = True
) -> list[ReadPanel]:
    """The pictures of one tally. Fluorescence is faint, so each band has its own."""
    # A user's own selection of a result may have left out the intensity.
    firsts = {axis.values[0] for axis in quantity.axes if axis.name in STOKES_AXES}
    parts = STOKES_AXES if firsts == {"I"} else ()
    quantity = views.selected(quantity, {name: at[name] for name in at if name not in parts})
    bands = [quantity]
    if "band" in quantity.value.dims and quantity.value.size > len(quantity.axis("band")):
        bands = [
            quantity.fixed(quantity.axis("band"), i) for i in range(quantity.value.sizes["band"])
        ]
    if parts:
        return [p for each in bands for p in stokes.panels_of(each, at, through, close_up=close_up)]
    return [panel for each in bands for panel in Panel.each_of(each, through, close_up=close_up)]


def compose(
    panels: Sequence[ReadPanel | Generations],
    at: Places,
    style: Style = Style(),  # noqa: B008
    warning: str = "",
) -> Picture:
    """Slices and generations take a row each, and the rest follow two or three to a row."""
    drawings = [
        Convergence(p, at) if isinstance(p, Generations) else p.drawing(style) for p in panels
    ]
    wide = [[each] for each in drawings if each.is_wide]
    cells = _cells_of([each for each in drawings if not each.is_wide])
    columns = 3 if len(cells) > 8 else 2 if wide or len(cells) > 1 else 1
    rows = [[each] for each in wide] + [
        cells[i : i + columns] for i in range(0, len(cells), columns)
    ]

    def heights_in(cell: Sequence[Drawing]) -> list[float]:
        return [each.height(PANEL_WIDTH * (columns if each.is_wide else 1)) for each in cell]

    heights = [max(sum(heights_in(cell)) for cell in row) for row in rows]
    picture = Picture(columns * PANEL_WIDTH, sum(heights) + 0.2 * len(warning.splitlines()))
    # Half columns let a last row that is not full stand in the middle.
    grid = picture.add_gridspec(len(rows), 2 * columns, height_ratios=heights)
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            first = columns - len(row) + 2 * column
            span = slice(None) if cell[0].is_wide else slice(first, first + 2)
            _fill(
                picture.add_subfigure(grid[number, span]), cell, heights_in(cell), heights[number]
            )
    if warning:
        picture.suptitle(warning, color="firebrick", fontsize=9)
    picture.keep_names_literal()
    return picture


def _cells_of(drawings: Sequence[Drawing]) -> list[list[Drawing]]:
    """Beside taller pictures, two short ones share a cell."""
    is_short = [each.height(PANEL_WIDTH) <= SHORT for each in drawings]
    cells: list[list[Drawing]] = []
    half_full: list[Drawing] = []
    for drawing, short in zip(drawings, is_short, strict=True):
        if short and len(half_full) == 1 and not all(is_short):
            half_full.append(drawing)
        else:
            cells.append([drawing])
            half_full = cells[-1] if short else half_full
    return cells


def _fill(place: SubFigure, cell: Sequence[Drawing], heights: list[float], room: float) -> None:
    """A picture that is much shorter than its row is not stretched to fill it."""
    if len(cell) == 1 and heights[0] > 0.7 * room:
        cell[0].draw(place)
        return
    gaps = [(room - heights[0]) / 2] if len(cell) == 1 else []
    grid = place.add_gridspec(len(cell) + 2 * len(gaps), height_ratios=[*gaps, *heights, *gaps])
    for number, drawing in enumerate(cell, len(gaps)):
        drawing.draw(place.add_subfigure(grid[number]))
