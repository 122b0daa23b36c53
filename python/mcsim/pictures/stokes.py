"""A Stokes vector as a row of pictures, and a Mueller matrix as four such rows."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import SubFigure

from mcsim import words
from mcsim.axis import Axis, Floats, Places
from mcsim.pictures import curves, labels, maps, scales
from mcsim.pictures.colouring import EMPTY_COLOUR, SIGNED, Colouring, paint_bins
from mcsim.pictures.panel import Panel
from mcsim.pictures.quantity import Quantity
from mcsim.pictures.sheets import Sheet, Window, window_of
from mcsim.pictures.style import Style
from mcsim.pictures.views import View
from mcsim.polarisation import NAMES, STOKES_AXES, ratio_of

# A faint element is drawn so many times stronger, if its values and their noise then still fit.
GAINS, FITTING_SHARE = (20, 10, 5, 2), 0.98
SIGNAL_ERRORS, LEAST_SIGNAL = 5, 1e-4  # A share stands out of noise and rounding above these.
# In inches: a row of each kind of picture, and the room for titles, labels and the caption.
NUMBERS, CURVES, TALLEST_MAP, FRAME = 0.62, 2.1, 2.35, 1.3
LEAST_REACH = 0.02  # Of the axis of a curve, so that rounding does not pass for a signal.


def panels_of(
    quantity: Quantity, at: Places, through: Sequence[float] | None, *, close_up: bool
) -> "list[Panel | Matrix]":
    """For a quantity that still has all its Stokes parameters, those of them that `at` chooses."""
    axes = [quantity.axis(name) for name in STOKES_AXES if name in quantity.value.dims]
    kept = [[a.index_of(at[a.name])] if a.name in at else range(len(a)) for a in axes]
    places = list(itertools.product(*kept))
    wholes = Panel.each_of(_element(quantity, axes, [0] * len(axes)), through, close_up=close_up)
    panels: list[Panel | Matrix] = []
    for whole in wholes:
        cells = [_like(whole, quantity, axes, place, through, close_up) for place in places]
        if len(cells) == 1 or whole.slices:
            panels += cells
        else:
            panels.append(Matrix.of(whole, cells, places, axes))
    return panels


def _element(quantity: Quantity, axes: Sequence[Axis], place: Sequence[int]) -> Quantity:
    for axis, index in zip(axes, place, strict=True):
        quantity = quantity.fixed(axis, index)
    return quantity


def _like(
    whole: Panel,
    quantity: Quantity,
    axes: Sequence[Axis],
    place: Sequence[int],
    through: Sequence[float] | None,
    close_up: bool,
) -> Panel:
    """One element, cut down as the intensity was. Its noise is judged by that intensity."""
    if not any(place):
        return whole
    element, fixed_at = _element(quantity, axes, place), whole.view.quantity.fixed_at
    for axis in element.axes:
        if axis.name in fixed_at:
            element = element.fixed(axis, fixed_at[axis.name][0])
    if whole.is_volume and through is None:
        through = whole.meeting_point
    panel = Panel.of(element, through, close_up=close_up)
    if not quantity.is_stokes:
        return panel
    if panel.slices:
        pairs = zip(panel.slices, whole.slices, strict=True)
        return replace(panel, slices=[replace(own, intensity=total) for own, total in pairs])
    own = replace(panel.view.quantity, intensity=whole.view.quantity)
    return Panel(replace(panel.view, quantity=own))


@dataclass(frozen=True)
class Matrix:
    """What is read for the pictures of all elements. All but the intensity are shares of it."""

    view: View  # That of the intensity.
    cells: list[Quantity]  # By rows, each under the name of its element.

    @classmethod
    def of(
        cls,
        whole: Panel,
        panels: Sequence[Panel],
        places: Sequence[Sequence[int]],
        axes: Sequence[Axis],
    ) -> "Matrix":
        own = tuple(f"{axis.name} = " for axis in axes)
        total = whole.view.quantity
        total = replace(total, notes=tuple(n for n in total.notes if not n.startswith(own)))
        first, cells = _name_of(axes, [0] * len(axes)), []
        for panel, place in zip(panels, places, strict=True):
            cell = replace(panel.view.quantity, name=_name_of(axes, place), notes=())
            if cell.intensity is not None:
                value, errors = ratio_of(cell.value, cell.errors, total.value, total.errors)
                # An amplitude has no sign.
                name = (f"|{cell.name}|" if cell.is_modulated else cell.name) + f" / {first}"
                cell = replace(cell, name=name, value=value, errors=errors, is_share=True)
            cells.append(cell)
        return cls(replace(whole.view, quantity=total), cells)

    def relative_error(self) -> "Matrix":
        view = replace(self.view, quantity=self.view.quantity.relative_error())
        return Matrix(view, [cell.relative_error() for cell in self.cells])

    def drawing(self, style: Style) -> "Grid":
        return Grid(self, style)


def _name_of(axes: Sequence[Axis], place: Sequence[int]) -> str:
    """A tally with only `stokes_in` holds the first row of a matrix."""
    at = {axis.name: NAMES.index(axis.values[i]) for axis, i in zip(axes, place, strict=True)}
    if "stokes_in" not in at:
        return NAMES[at["stokes"]]
    return f"M{at.get('stokes', 0)}{at['stokes_in']}"


def _gain_for(share: Sheet, noisy: float) -> int:
    """The largest that leaves its peak within the colour bar. Mere noise is not magnified."""
    is_sure = share.is_sure(noisy)
    sizes = np.abs(share.values[is_sure])
    is_signal = share.stands_out(SIGNAL_ERRORS)[is_sure] & (sizes > LEAST_SIGNAL)
    if not is_signal.any():
        return 1
    reach = max(sizes[is_signal].max(), np.quantile(sizes, FITTING_SHARE))
    return next((gain for gain in GAINS if gain * reach <= 1), 1)


class Grid:
    """Draws the cells of a matrix with the same axes: as numbers, points, curves or maps."""

    is_wide = True

    def __init__(self, matrix: Matrix, style: Style) -> None:
        self.view, self.cells, self.style = matrix.view, matrix.cells, style
        self.rows = -(-len(self.cells) // len(NAMES))
        self.sheets: list[Sheet] = []
        self.window: Window = {}
        if self.view.kind == "map":
            self.sheets = [Sheet(cell, *self.view.axes) for cell in self.cells]
            whole = Sheet(self.view.quantity, *self.view.axes)
            self.colouring = Colouring([whole], style, is_on_scan=False)
            if style.crop and not whole.quantity.is_image and not whole.is_polar:
                window = window_of([whole], style.noisy, [])
                self.window = {n: ends for n, ends in window.items() if n not in style.ranged}
            self.limits = maps.limits_of(whole, self.window)

    def height(self, width: float) -> float:
        """In inches, of the whole panel."""
        if self.sheets:
            shape = maps.drawn_shape(self.sheets[0], self.limits)
            row = 0.3 + float(np.clip((width - 2.5) / len(NAMES) / shape, 1, TALLEST_MAP))
        else:
            row = CURVES if self.view.order else NUMBERS
        return self.rows * row + (FRAME if self.view.order else FRAME / 2)

    def draw(self, place: SubFigure) -> None:
        is_polar = bool(self.sheets) and self.sheets[0].is_polar
        look = {"projection": "polar"} if is_polar else {}
        grid = place.subplots(self.rows, len(NAMES), squeeze=False, subplot_kw=look)
        keys: labels.Keys = {}
        if self.sheets:
            remarks = self._draw_maps(list(grid.flat))
        elif self.view.order:
            remarks, keys = self._draw_charts(list(grid.flat))
        else:
            remarks = self._draw_numbers(list(grid.flat))
        for (row, column), axes in np.ndenumerate(grid):
            self._tidy(axes, is_lowest=row == self.rows - 1, is_first=column == 0)
        place.suptitle(labels.title_of(self.view.quantity, 2 * labels.LINE_LENGTH), fontsize=10)
        labels.add_key(place, keys, remarks)

    def _tidy(self, axes: Axes, *, is_lowest: bool, is_first: bool) -> None:
        """An axis that all cells share is labelled only at the edge."""
        axes.tick_params(labelsize=8)
        shares_x, shares_y = self.view.kind != "points", self.view.kind != "curves"
        if shares_x and not is_lowest:
            axes.set_xlabel("")
            axes.tick_params(labelbottom=False)
        if shares_y and not is_first:
            axes.set_ylabel("")
            axes.tick_params(labelleft=False)

    def _draw_numbers(self, grid: Sequence[Axes]) -> list[str]:
        for axes, cell in zip(grid, self.cells, strict=False):
            value, error = float(cell.value), float(cell.errors)
            text = words.followed_by(words.measured(value, error), cell.shown_units)
            text = scales.percent(float(f"{value:.2g}"), None) if cell.is_relative_error else text
            is_tinted = cell.is_share and not cell.is_relative_error and np.isfinite(value)
            axes.set_facecolor(SIGNED(0.5 + 0.3 * value) if is_tinted else EMPTY_COLOUR)
            axes.set(xticks=[], yticks=[])
            axes.text(0.5, 0.5, f"{cell.name}\n{text}", ha="center", va="center", fontsize=10)
        return self._remarks()

    def _draw_charts(self, grid: Sequence[Axes]) -> tuple[list[str], labels.Keys]:
        shown, keys, remarks = self.view.axes, {}, self._remarks()
        for axes, cell in zip(grid, self.cells, strict=False):
            log = False if cell.is_share and not cell.is_relative_error else self.style.log
            if self.view.kind == "points":
                curves.draw_points(axes, cell, shown, log)
            else:
                curves.draw_curves(axes, self._without_noise(cell), shown, log)
                if self.style.crop and shown[0].name not in self.style.ranged:
                    remarks += curves.crop(axes, self.view.quantity, shown)
                curves.set_ticks(axes, shown[0])
            if legend := axes.get_legend():
                names = (f"{shown[1].name} = {shown[1].entry(i)}" for i in range(len(shown[1])))
                keys = dict(zip(names, filter(None, legend.legend_handles), strict=True))
                legend.remove()
            axes.set_title(cell.name, fontsize=9)
            if cell.is_share:
                self._set_share_axis(axes, cell)
        if any(self._without_noise(cell) is not cell for cell in self.cells):
            remarks.append(
                f"Shares are left out where the intensity's error is over {self._noisy}."
            )
        return list(dict.fromkeys(remarks)), keys

    def _set_share_axis(self, axes: Axes, cell: Quantity) -> None:
        is_curve = self.view.kind == "curves"
        (axes.yaxis if is_curve else axes.xaxis).set_label_text("")
        if not cell.is_relative_error:
            cell = self._without_noise(cell)
            tips = np.abs(cell.value.values) + np.nan_to_num(cell.errors.values)
            reach = 1.1 * min(np.fmax.reduce(tips, axis=None, initial=LEAST_REACH), 1)
            (axes.set_ylim if is_curve else axes.set_xlim)(
                0 if cell.is_modulated else -reach, reach
            )
            (axes.axhline if is_curve else axes.axvline)(0, color="0.4", linewidth=0.7, zorder=1)

    def _without_noise(self, cell: Quantity) -> Quantity:
        """A share of a few hits could be anything, and would hide the rest of its curve."""
        total = cell.intensity
        if total is None or not self.style.fade or self.view.kind != "curves":
            return cell
        is_noisy = total.errors > self.style.noisy * total.value
        kept = cell.value.copy(data=np.where(is_noisy, np.nan, cell.value))
        return replace(cell, value=kept) if is_noisy.any() else cell

    def _draw_maps(self, grid: Sequence[Axes]) -> list[str]:
        gains = []
        for axes, sheet in zip(grid, self.sheets, strict=False):
            x, y = maps.frame_sheet(axes, sheet, self.limits)
            name = sheet.quantity.name
            if sheet.quantity.is_share and not sheet.quantity.is_relative_error:
                gains.append(self._paint_share(axes, sheet, x, y))
                name += f"  \N{MULTIPLICATION SIGN}{gains[-1]}" * (gains[-1] > 1)
            elif sheet.quantity.is_relative_error or sheet.quantity.is_stokes:
                self.colouring.paint(axes, sheet, x, y, False)
            else:  # A lag or a derivative is no share of anything, so it has its own scale.
                own = Colouring([sheet], self.style, is_on_scan=False)
                own.paint(axes, sheet, x, y, False)
                own.add_bar([axes], has_label=False)
            axes.set_title(name, fontsize=9)
        self._add_bars(grid, has_shares=bool(gains))
        remarks = [*self.colouring.remarks(), *self._remarks()]
        remarks += maps.remarks_on(self.colouring.sheets, self.window)
        if gains and self.style.fade and self.colouring.has_noisy_bins:
            remarks.append(f"Shares fade where the intensity's error is over {self._noisy}.")
        if max(gains, default=1) > 1:
            remarks.append("A faint share is multiplied by the factor in its title.")
        return remarks

    def _paint_share(self, axes: Axes, sheet: Sheet, x: Floats, y: Floats) -> int:
        """Gives the factor that it is drawn with."""
        gain = _gain_for(sheet, self.style.noisy)
        opacity = sheet.opacities(self.style.noisy) if self.style.fade else 1
        axes.set_facecolor(EMPTY_COLOUR)
        drawn = np.ma.masked_invalid(gain * sheet.values)
        paint_bins(axes, x, y, drawn, opacity, Normalize(-1, 1), SIGNED)
        return gain

    def _add_bars(self, grid: Sequence[Axes], *, has_shares: bool) -> None:
        first = self.cells[0]
        if first.is_relative_error:
            self.colouring.add_bar(list(grid))
        elif first.is_stokes and not first.is_share:
            self.colouring.add_bar(list(grid[:1]), location="left")
        if has_shares:
            whole = self.cells[-1].name.rpartition(" ")[2]
            scale = ScalarMappable(Normalize(-1, 1), SIGNED)
            label, shrink = f"share of {whole}", min(1, 1.6 / self.rows)
            grid[0].figure.colorbar(scale, ax=grid, pad=0.02, shrink=shrink, label=label)

    def _remarks(self) -> list[str]:
        first, last = self.cells[0], self.cells[-1]
        remarks = []
        if last.is_relative_error and last.is_share:
            remarks.append("The error of a share is given as it is, and not over its value.")
        if not self.view.order and not first.is_relative_error:
            remarks.append(f"The tally is the {self.view.quantity.label}.")
        if last.is_share and (not self.sheets or last.is_relative_error):
            remarks.append("The errors of shares ignore correlations, and tend to be too large.")
        return remarks

    @property
    def _noisy(self) -> str:
        return f"{100 * self.style.noisy:g}%"
