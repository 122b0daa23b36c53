"""Values over two axes as colours: one map, or a row of them with one colour bar."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, ListedColormap, LogNorm, Normalize
from matplotlib.figure import SubFigure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from mcsim.axis import Axis, Floats
from mcsim.pictures import backdrops, labels, naming, scales
from mcsim.pictures.backdrops import Backdrop
from mcsim.pictures.isodose import Isodose
from mcsim.pictures.picture import Picture
from mcsim.pictures.quantity import Quantity, span_of
from mcsim.pictures.sheets import Sheet, is_mostly_noise, window_of
from mcsim.pictures.style import Style

MOST_CELLS = 1000  # along a side
MOST_TRUE_ASPECT = 8
MOST_LEVEL_CHARACTERS = 36  # of names under a map
EMPTY_COLOUR = "0.92"
# Low values are pale, so that outlines show through them and noise fades into the greys beneath.
FIELD = ListedColormap(colormaps["YlGnBu"](np.linspace(0.06, 1, 256)), "field")
# Upright slices that are wider than this for their height stand one above the other.
STACKED_ASPECT, STACKED = 1.5, 4.3  # The height of the two together is in inches.
# Over a scan's greys only hue can tell values apart. The lowest are clear, and leave the scan bare.
WASH = ListedColormap(
    colormaps["turbo"](np.linspace(0.12, 0.95, 256), np.clip(np.arange(256) / 16 - 0.15, 0, 1)),
    "wash",
)
WASH_OPACITY = 0.6
# In inches: the tallest map, and the room for ticks and labels, for a colour bar and for a line.
TALLEST, TICKS, BAR, LINE = 3.7, 0.75, 1.05, 0.17


class Maps:
    """All that is decided about them before the figure is laid out."""

    def __init__(self, whole: Quantity, sheets: Sequence[Sheet], style: Style) -> None:
        self.whole, self.sheets, self.style = whole, sheets, style
        self.quantity = quantity = sheets[0].quantity
        self.is_wide = len(sheets) > 1
        self.is_image = (quantity.measured or quantity).meaning == "image"
        self.is_noise = is_mostly_noise(sheets, style.noisy)
        # A faded grey would pass for another grey.
        is_exempt = self.is_noise or self.is_image or quantity.is_relative_error
        is_noisy = any(((s.noise > style.noisy) & (s.sizes > 0)).any() for s in sheets)
        self.is_faded = bool(style.fade) and is_noisy and not is_exempt
        self.values = np.concatenate([sheet.values.ravel() for sheet in sheets])
        self.window = {}
        if style.crop and not self.is_image and not quantity.is_importance:
            self.window = window_of(sheets, style.noisy, backdrops.optode_places(quantity))
        self.limits = [np.array([self._ends(s.across), self._ends(s.up)]) for s in sheets]
        self.backdrops = [
            Backdrop.of(*each, style) for each in zip(sheets, self.limits, strict=True)
        ]
        self.norm, self.colours = self._norm(), self._colour_map()
        self.isodose = (
            None
            if self.is_noise and style.isodose is None
            else Isodose.of(sheets, self.norm, style)
        )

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
            row = [place.add_subplot(grid[column]) for column in range(len(self.sheets))]
        keys: labels.Keys = {}
        for axes, sheet, limits, backdrop in zip(
            row, self.sheets, self.limits, self.backdrops, strict=True
        ):
            self._draw_sheet(axes, sheet, limits)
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
        self._add_colour_bar(row[1:] if self._is_stacked else row[-1:])
        labels.add_key(
            place,
            self._name_materials(row, inches) | dict(sorted(keys.items(), reverse=True)),
            self._remarks(),
        )

    @property
    def _is_stacked(self) -> bool:
        flat = [STACKED_ASPECT < _aspect(limits) <= MOST_TRUE_ASPECT for limits in self.limits]
        return flat == [False, True, True] and _is_to_scale(self.sheets[0], self.limits[0])

    @property
    def _is_wrapped(self) -> bool:
        """A lag of nearly a full turn is next to one of nearly none, and should look so."""
        return self.quantity.is_angle and bool((self.values > 330).any())

    @property
    def _is_on_scan(self) -> bool:
        return any(each and each.is_scan for each in self.backdrops)

    def _ends(self, axis: Axis) -> tuple[float, float]:
        return self.window.get(axis.name, (axis.edges[0], axis.edges[-1]))

    def _inches(self, width: float) -> Floats:
        """The width and height of each map. Those that are to scale share one."""
        room = width - BAR - TICKS * len(self.sheets)
        sides = np.array([np.ptp(limits, axis=1) for limits in self.limits])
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

    def _norm(self) -> Normalize:
        quantity, values, log = self.quantity, self.values, self.style.log
        if quantity.is_importance and log is not False:  # It has no stray values to leave out.
            return LogNorm(values.min(), max(values.max(), 10 * values.min()))
        if quantity.is_relative_error:  # One scale, so that a colour means the same on every map.
            return LogNorm(1e-3, 1)
        if self._is_wrapped and not log:
            return Normalize(0, 360)
        sure = np.concatenate([s.values[s.is_sure(self.style.noisy)] for s in self.sheets])
        sure = sure[:0] if self.is_noise else sure
        is_plain = quantity.is_angle or quantity.meaning == "field autocorrelation"
        if log is None and (is_plain or (self.is_noise and (values < 0).any())):
            log = False
        elif log is None and sure.size and quantity.is_dose:
            # Isodose lines at shares of the peak suit a dose that fills a good part of the map.
            log = bool(np.mean(sure > sure.max() / 10) < 0.1)
        elif log is None and sure.size and self.is_image:
            log = bool(np.quantile(sure, 0.05) < sure.max() / 10)
        return scales.colour_scale(values, sure, log)

    def _colour_map(self) -> Colormap:
        if self.quantity.is_relative_error:
            return colormaps["plasma"]
        if (self.values < 0).any():
            return colormaps["RdBu_r"]
        if self._is_wrapped:
            return colormaps["twilight"]
        if self.is_image:  # On film, what stops the rays is white.
            return colormaps["gray_r"]
        return WASH if self._is_on_scan else FIELD

    def _title(self) -> str:
        whole = self.whole
        if not self.is_wide:
            notes = _scale_notes(self.sheets[0], self.limits[0])
            return labels.title_of(replace(whole, notes=(*whole.notes, *notes)))
        if self.quantity.is_relative_error:
            is_combined = any(sheet.quantity.has_combined_errors for sheet in self.sheets)
            whole = replace(whole, is_relative_error=True, has_combined_errors=is_combined)
        return labels.title_of(whole, 2 * labels.LINE_LENGTH)

    def _remarks(self) -> list[str]:
        noisy = f"{100 * self.style.noisy:g}%"
        if (self.quantity.measured or self.quantity).is_angle:
            noisy = f"{np.degrees(self.style.noisy):.0f}°"
        remarks = []
        if self.is_noise and not self.quantity.is_relative_error:
            remarks.append(f"Mostly noise, with errors over {noisy}: run more histories.")
        if self.is_faded:
            remarks.append(f"Bins with errors over {noisy} are faded.")
        axes = {axis.name: axis for sheet in self.sheets for axis in (sheet.across, sheet.up)}
        if self.quantity.own_frame is not None:
            remarks.append("Cropped to the pair.")
        elif self.window:
            wholes = ", ".join(f"{name} = {span_of(axes[name])}" for name in sorted(self.window))
            remarks.append(f"Cropped; the bins span {wholes}.")
        remarks += ["The lowest values are clear."] if self.colours is WASH else []
        remarks += [self.isodose.remark] if self.isodose else []
        return remarks + [each.remark for each in self.backdrops[:1] if each and each.remark]

    def _draw_sheet(self, axes: Axes, sheet: Sheet, limits: Floats) -> None:
        across, up, values = sheet.across, sheet.up, sheet.values
        is_log = [
            a.kind == "binned" and not sheet.is_place and scales.is_geometric(a)
            for a in (across, up)
        ]
        x, y = scales.drawn_edges(across, is_log[0]), scales.drawn_edges(up, is_log[1])
        axes.set(xscale="log" if is_log[0] else "linear", yscale="log" if is_log[1] else "linear")
        axes.set(xlabel=sheet.quantity.label_of(across), ylabel=sheet.quantity.label_of(up))
        axes.set_facecolor("white" if self.colours.name == "gray_r" else EMPTY_COLOUR)
        opacity: Any = WASH_OPACITY if self._is_on_scan else 1
        if self.colours is WASH:
            opacity *= WASH(self.norm(np.nan_to_num(values)))[..., 3]
        axes.pcolormesh(
            x,
            y,
            np.ma.masked_where(~(np.abs(values) > 0), values),
            norm=self.norm,
            cmap=self.colours,
            alpha=opacity * sheet.opacities(self.style.noisy) if self.is_faded else opacity,
            rasterized=True,
        )
        axes.set(
            xlim=(max(limits[0, 0], x[0]), limits[0, 1]),
            ylim=(max(limits[1, 0], y[0]), limits[1, 1]),
        )
        # Depth and lists both run down a page.
        if (up.name == "z" and sheet.quantity.z_is_depth) or up.kind == "named":
            axes.invert_yaxis()
        _set_ticks(axes, sheet, limits)
        if self.style.anatomy and not sheet.is_place:
            for axis in (across, up):
                backdrops.draw_faces(
                    axes, backdrops.bands_along(sheet.quantity, axis), axis is across
                )
        labels.remark_if_blank(axes, values, sheet.quantity.is_relative_error)

    def _name_materials(self, row: Sequence[Axes], inches: Floats) -> labels.Keys:
        maps = [
            (axes, backdrop.section, (size[0], size[1]))
            for axes, backdrop, size in zip(row, self.backdrops, inches, strict=True)
            if backdrop and backdrop.section
        ]
        is_bare = self.is_faded or bool(np.mean(np.abs(self.values) > 0) < 0.95)
        return naming.name_materials(maps, is_bare) if maps else {}

    def _add_colour_bar(self, beside: list[Axes]) -> None:
        scores, norm = self.values[np.abs(self.values) > 0], self.norm
        if not scores.size:
            return
        is_film = self.colours.name == "gray_r"
        is_empty = (self.values == 0).any() and not (is_film or self._is_on_scan)
        blank = "no value" if np.isnan(self.values).any() else ""
        grey = " or ".join(filter(None, ["empty" if is_empty else "", blank]))
        beyond = int(scores.min() < norm.vmin) + 2 * int(scores.max() > 1.001 * norm.vmax)
        bar = beside[0].figure.colorbar(
            ScalarMappable(norm, self.colours),
            ax=beside,
            pad=0.03,
            panchor=(0.5, 0.5),
            aspect=25,
            label=self.quantity.label + (f"; grey: {grey}" if grey else ""),
            extend=("neither", "min", "max", "both")[beyond],
        )
        if self.quantity.is_relative_error:
            bar.formatter = FuncFormatter(scales.percent)
        elif type(norm) is Normalize:
            bar.formatter = scales.plain_numbers()
            bar.ax.yaxis.set_offset_position("left")
        if scores.max() < 0:
            bar.ax.set_ylim(top=0)
        if isinstance(picture := beside[0].figure.figure, Picture):
            picture.colour_bars.append((bar.ax, beside))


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
