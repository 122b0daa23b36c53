"""Values over two axes as colours: one map, or a row of them with one colour bar."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator

from mcsim.axis import Floats
from mcsim.pictures import backdrops, labels, naming, scales
from mcsim.pictures.backdrops import Backdrop
from mcsim.pictures.colouring import Colouring
from mcsim.pictures.isodose import Isodose
from mcsim.pictures.picture import PANEL_WIDTH
from mcsim.pictures.quantity import Quantity, span_of
from mcsim.pictures.sheets import Sheet, Window, window_of
from mcsim.pictures.style import Style

MOST_CELLS = 1000  # along a side
MOST_TRUE_ASPECT = 8
MOST_LEVEL_CHARACTERS = 36  # of names under a map
TITLE_LETTERS = 13  # in an inch
# Upright slices that are wider than this for their height stand one above the other.
STACKED_ASPECT, STACKED = 1.5, 4.3  # The height of the two together is in inches.
# In inches: the tallest map, and the room for ticks and labels, for a colour bar and for a line.
TALLEST, TICKS, BAR, LINE = 3.7, 0.75, 1.05, 0.17


class Maps:
    """The maps of one panel. Their limits and colours are chosen before the figure is laid out."""

    def __init__(self, whole: Quantity, sheets: Sequence[Sheet], style: Style) -> None:
        self.whole, self.sheets, self.style = whole, sheets, style
        self.quantity = quantity = sheets[0].quantity
        self.is_wide = len(sheets) > 1
        self.window: Window = {}
        if style.crop and not (quantity.is_image or quantity.is_importance or sheets[0].is_polar):
            self.window = window_of(sheets, style.noisy, backdrops.optode_places(quantity))
            self.window = {n: ends for n, ends in self.window.items() if n not in style.ranged}
        self.limits = [limits_of(sheet, self.window) for sheet in sheets]
        self.backdrops = [
            Backdrop.of(*each, style) for each in zip(sheets, self.limits, strict=True)
        ]
        self.colouring = Colouring(sheets, style, any(b and b.is_scan for b in self.backdrops))
        has_lines = not self.colouring.is_noise or style.asks_for_lines
        self.isodose = Isodose.of(sheets, self.colouring.norm, style) if has_lines else None

    def height(self, width: float) -> float:
        """In inches, of the whole panel."""
        lines: float = self._title().count("\n") + 1 + self.is_wide
        lines += len(labels.caption_lines(self._remarks(), width))
        lines += any(self.backdrops) * (1 if self.is_wide else 1.5)
        tallest = STACKED if self._is_stacked else max(self._inches(width)[:, 1].max(), 1.7)
        return float(tallest + 0.8 * TICKS + LINE * lines)

    def draw(self, place: SubFigure) -> None:
        inches = self._inches(place.bbox.width / place.dpi)
        if self._is_stacked:
            grid = place.add_gridspec(2, 2, width_ratios=[inches[0, 0], inches[1:, 0].max()])
            row = [place.add_subplot(cell) for cell in (grid[:, 0], grid[0, 1], grid[1, 1])]
        else:
            grid = place.add_gridspec(1, len(self.sheets), width_ratios=inches[:, 0])
            row = [
                place.add_subplot(grid[column], projection="polar" if sheet.is_polar else None)
                for column, sheet in enumerate(self.sheets)
            ]
        keys: labels.Keys = {}
        for axes, sheet, limits, backdrop in zip(
            row, self.sheets, self.limits, self.backdrops, strict=True
        ):
            self._draw_sheet(axes, sheet, limits, backdrop)
            keys |= backdrop.draw(axes, self.style) if backdrop else {}
            if self.isodose:
                self.isodose.draw(axes, sheet)
            if self.is_wide:
                notes = [*sheet.quantity.notes, *_scale_notes(sheet, limits)]
                axes.set_title("\n".join(notes), fontsize=9, pad=7)
        if self.is_wide:
            place.suptitle(self._title(), fontsize=10)
        else:
            row[0].set_title(self._title(), fontsize=10, pad=8)
        self.colouring.add_bar(row[1:] if self._is_stacked else row[-1:])
        labels.add_key(
            place,
            self._name_materials(row, inches) | dict(sorted(keys.items(), reverse=True)),
            self._remarks(),
        )

    @property
    def _is_stacked(self) -> bool:
        flat = [STACKED_ASPECT < _aspect(limits) <= MOST_TRUE_ASPECT for limits in self.limits]
        return flat == [False, True, True] and _is_to_scale(self.sheets[0], self.limits[0])

    def _inches(self, width: float) -> Floats:
        """The width and height of each map. Those that are to scale share one."""
        room = width - BAR - TICKS * len(self.sheets)
        sides = np.array([np.ptp(limits, axis=1) for limits in self.limits])
        if self.sheets[0].is_polar:
            return np.full((1, 2), TALLEST)
        if not all(map(_is_to_scale, self.sheets, self.limits)):
            shares = np.clip(sides[:, 0] / sides[:, 1], 0.7, 1.5)
            return np.column_stack(
                [room * shares / shares.sum(), np.full(len(shares), 0.8 * TALLEST)]
            )
        if self._is_stacked:
            first = sides[0] * min(STACKED / sides[0, 1], 0.6 * room / sides[0, 0])
            scale = min(
                (room + TICKS - first[0]) / sides[1:, 0].max(), (STACKED - TICKS) / 2 / sides[1, 1]
            )
            return np.vstack([first, sides[1:] * scale])
        return np.asarray(sides * min(room / sides[:, 0].sum(), TALLEST / sides[:, 1].max()))

    def _title(self) -> str:
        whole = self.whole
        if not self.is_wide:
            notes = _scale_notes(self.sheets[0], self.limits[0])
            length = int(
                np.clip(TITLE_LETTERS * self._inches(PANEL_WIDTH)[0, 0], 40, labels.LINE_LENGTH)
            )
            return labels.title_of(replace(whole, notes=(*whole.notes, *notes)), length)
        if self.quantity.is_relative_error:
            is_combined = any(sheet.quantity.has_combined_errors for sheet in self.sheets)
            whole = replace(whole, is_relative_error=True, has_combined_errors=is_combined)
        return labels.title_of(whole, 2 * labels.LINE_LENGTH)

    def _remarks(self) -> list[str]:
        remarks = self.colouring.remarks() + remarks_on(self.sheets, self.window)
        remarks += [self.isodose.remark] if self.isodose and self.isodose.remark else []
        return remarks + [each.remark for each in self.backdrops[:1] if each and each.remark]

    def _draw_sheet(
        self, axes: Axes, sheet: Sheet, limits: Floats, backdrop: Backdrop | None
    ) -> None:
        x, y = frame_sheet(axes, sheet, limits)
        self.colouring.paint(axes, sheet, x, y, backdrop.air_in(sheet) if backdrop else False)
        if self.style.anatomy and not sheet.is_place:
            for axis in (sheet.across, sheet.up):
                backdrops.draw_faces(
                    axes, backdrops.bands_along(sheet.quantity, axis), axis is sheet.across
                )
        scores = sheet.sizes if sheet.quantity.is_signed and sheet.sizes.any() else sheet.values
        labels.remark_if_blank(axes, scores, sheet.quantity.is_relative_error)

    def _name_materials(self, row: Sequence[Axes], inches: Floats) -> labels.Keys:
        maps = [
            (axes, backdrop.section, (size[0], size[1]))
            for axes, backdrop, size in zip(row, self.backdrops, inches, strict=True)
            if backdrop and backdrop.section
        ]
        return naming.name_materials(maps, self.colouring.leaves_gaps) if maps else {}


def limits_of(sheet: Sheet, window: Window) -> Floats:
    """The least and the greatest coordinate that is shown, across a map and up it."""
    return np.array([window.get(a.name, a.edges[[0, -1]]) for a in (sheet.across, sheet.up)])


def drawn_shape(sheet: Sheet, limits: Floats) -> float:
    """Its width over its height."""
    return _aspect(limits) if _is_to_scale(sheet, limits) else 1 if sheet.is_polar else 1.2


def frame_sheet(axes: Axes, sheet: Sheet, limits: Floats) -> tuple[Floats, Floats]:
    """Sets the scales, limits and labels of a map, and gives the drawn edges of its bins."""
    across, up = sheet.across, sheet.up
    if sheet.is_polar:
        return _frame_polar(axes, sheet)
    is_log = [
        a.kind == "binned" and not sheet.is_place and scales.is_geometric(a) for a in (across, up)
    ]
    x, y = scales.drawn_edges(across, is_log[0]), scales.drawn_edges(up, is_log[1])
    axes.set(xscale="log" if is_log[0] else "linear", yscale="log" if is_log[1] else "linear")
    axes.set(xlabel=sheet.quantity.label_of(across), ylabel=sheet.quantity.label_of(up))
    axes.set(
        xlim=(max(limits[0, 0], x[0]), limits[0, 1]), ylim=(max(limits[1, 0], y[0]), limits[1, 1])
    )
    # Depth and lists both run down a page.
    if (up.name == "z" and sheet.quantity.z_is_depth) or up.kind == "named":
        axes.invert_yaxis()
    _set_ticks(axes, sheet, limits)
    return x, y


def remarks_on(sheets: Sequence[Sheet], window: Window) -> list[str]:
    """What a reader must know of the axes of these maps."""
    quantity = sheets[0].quantity
    axes = {axis.name: axis for sheet in sheets for axis in (sheet.across, sheet.up)}
    if quantity.own_frame is not None:
        return ["Cropped to the pair."]
    if window:
        wholes = ", ".join(f"{name} = {span_of(axes[name])}" for name in sorted(window))
        return [f"Cropped; the bins span {wholes}."]
    if sheets[0].is_polar:
        return ["The angle grows outward, and the azimuth turns from +x toward +y."]
    return backdrops.remarks_on_camera(quantity) if {*axes} == {*"uv"} else []


def _frame_polar(axes: Axes, sheet: Sheet) -> tuple[Floats, Floats]:
    angles = sheet.up.edges
    axes.set_ylim(0, angles[-1])
    axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 1.5, 2, 3, 6, 10], prune="both"))
    axes.yaxis.set_major_formatter("{x:g}°")
    marks = np.arange(0, 360, 45)
    lowest = min(sheet.across.edges[0], 0)  # The numbers are those of the bins, such as -90.
    names = [f"{mark if mark <= lowest + 360 else mark - 360}°" for mark in marks]
    axes.set_xticks(np.radians(marks), names)
    axes.tick_params(labelsize=8, pad=0)
    axes.grid(color="0.3", alpha=0.3, linewidth=0.5)
    return np.radians(sheet.across.edges), angles


def _aspect(limits: Floats) -> float:
    return float(np.ptp(limits[0]) / np.ptp(limits[1]))


def _is_to_scale(sheet: Sheet, limits: Floats) -> bool:
    """Both sides of a map of space have one scale, unless it would be a sliver."""
    return sheet.is_place and 1 / MOST_TRUE_ASPECT <= _aspect(limits) <= MOST_TRUE_ASPECT


def _scale_notes(sheet: Sheet, limits: Floats) -> list[str]:
    return ["not to scale"] if sheet.is_place and not _is_to_scale(sheet, limits) else []


def _set_ticks(axes: Axes, sheet: Sheet, limits: Floats) -> None:
    if sheet.is_place:
        for side in (axes.xaxis, axes.yaxis):  # Steps of 2.5 need a digit more, and crowd.
            side.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    elif sheet.across.kind == "binned":
        scales.space_ticks(axes)
    if _is_to_scale(sheet, limits):
        axes.set_aspect("equal")
        if _aspect(limits) < 1 / 4:
            axes.tick_params("x", labelrotation=90)
    most_names = scales.MOST_NAMED_TICKS
    if sheet.across.kind != "binned":
        lengths = [len(name) for name in scales.name_ticks(axes.xaxis, sheet.across)]
        if len(lengths) * max(lengths) > MOST_LEVEL_CHARACTERS:
            axes.tick_params("x", labelrotation=90, labelsize=7)
            most_names //= 2 if max(lengths) > 6 else 1  # Upright names take from the height.
    if sheet.up.kind != "binned":
        scales.name_ticks(
            axes.yaxis, sheet.up, most_names // (1 if sheet.up.kind == "named" else 3)
        )
