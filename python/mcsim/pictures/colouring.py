"""How the values of maps become colours: their scale, their fading and their colour bar."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, ListedColormap, LogNorm, Normalize
from matplotlib.ticker import FuncFormatter
from numpy.typing import NDArray

from mcsim.axis import Floats
from mcsim.pictures import scales
from mcsim.pictures.picture import Picture
from mcsim.pictures.sheets import Peak, Sheet, is_mostly_noise
from mcsim.pictures.style import Style

EMPTY_COLOUR = "0.92"
# Low values are pale, so that outlines show through them and noise fades into the greys beneath.
FIELD = ListedColormap(colormaps["YlGnBu"](np.linspace(0.06, 1, 256)), "field")
# Over a scan's greys only hue can tell values apart. The lowest are clear, and leave the scan bare.
WASH = ListedColormap(
    colormaps["turbo"](np.linspace(0.12, 0.95, 256), np.clip(np.arange(256) / 16 - 0.15, 0, 1)),
    "wash",
)
WASH_OPACITY = 0.6
UNEXPOSED = {"gray_r": "white", "inferno": "black"}  # The colour of a pixel that nothing reached.
SIGNED = colormaps["RdBu_r"]
LIGHT = colormaps["inferno"]  # As in a photograph, more light is brighter.
# Tissue sets both ends of a scale if it has this share of the sure bins, and else only the top.
LEAST_TISSUE = 0.2


def paint_bins(
    axes: Axes,
    x: Floats,
    y: Floats,
    values: Floats,
    opacity: Any,
    norm: Normalize,
    colours: Colormap,
) -> None:
    """Bins have straight sides, so those of a polar map are cut into thin slices."""
    if axes.name == "polar":
        cuts = int(np.ceil(np.diff(x).max() / np.radians(3)))
        x = np.interp(np.arange((len(x) - 1) * cuts + 1) / cuts, np.arange(len(x)), x)
        opacity = np.broadcast_to(opacity, values.shape).repeat(cuts, axis=1).astype(float)
        values = values.repeat(cuts, axis=1)
    axes.pcolormesh(x, y, values, norm=norm, cmap=colours, alpha=opacity, rasterized=True)


class Colouring:
    """One scale for all the maps of a panel."""

    def __init__(self, sheets: Sequence[Sheet], style: Style, is_on_scan: bool) -> None:
        self.sheets, self.style, self.is_on_scan = sheets, style, is_on_scan
        self.quantity = quantity = sheets[0].quantity
        self.values = np.concatenate([sheet.values.ravel() for sheet in sheets])
        self.is_noise = is_mostly_noise(sheets, style.noisy)
        # In an image, a faded grey would pass for another grey.
        is_image = quantity.is_image and not quantity.is_signed
        is_exempt = self.is_noise or is_image or quantity.is_relative_error
        self.has_noisy_bins = any(((s.noise > style.noisy) & (s.sizes > 0)).any() for s in sheets)
        self.is_faded = bool(style.fade) and self.has_noisy_bins and not is_exempt
        has_peak = quantity.is_dose and sheets[0].is_place and not self.is_noise
        self.peak = Peak.of(sheets, style.noisy) if has_peak else None
        self.norm, self.colours = self._norm(), self._colour_map()

    @property
    def leaves_gaps(self) -> bool:
        """Whether what lies beneath the maps shows through."""
        return self.is_faded or bool(np.mean(np.abs(self.values) > 0) < 0.95)

    def paint(
        self, axes: Axes, sheet: Sheet, x: Floats, y: Floats, is_air: NDArray[np.bool_] | bool
    ) -> None:
        """`x` and `y` are the edges of the bins. In air, a scan has nothing to show through."""
        axes.set_facecolor(UNEXPOSED.get(self.colours.name, EMPTY_COLOUR))
        opacity: Any = np.where(is_air, 1, WASH_OPACITY) if self.is_on_scan else 1
        if self.colours is WASH:
            opacity = opacity * WASH(self.norm(np.nan_to_num(sheet.values)))[..., 3]
        if self.is_faded:
            opacity = opacity * sheet.opacities(self.style.noisy)
        sizes = sheet.sizes if self.quantity.is_signed else np.abs(sheet.values)
        scored = np.ma.masked_where(~(sizes > 0), sheet.values)
        paint_bins(axes, x, y, scored, opacity, self.norm, self.colours)

    def remarks(self) -> list[str]:
        noisy = f"{100 * self.style.noisy:g}%"
        if (self.quantity.measured or self.quantity).is_angle:
            noisy = f"{np.degrees(self.style.noisy):.0f}°"
        remarks = []
        if self.is_noise and not self.quantity.is_relative_error:
            remarks.append(f"Mostly noise, with errors over {noisy}: run more histories.")
        if self.is_faded:
            whose = "whose intensity has" if self.quantity.intensity else "with"
            remarks.append(f"Bins {whose} errors over {noisy} are faded.")
        if self.peak and self.peak.is_in_tissue:
            remarks.append("The scale ends at the peak in tissue, not in air or shielding.")
        elif self.peak and np.nanmax(self.values) > 1.1 * self.peak.value:
            remarks.append("The scale ends at the peak, less its noise.")
        if self.colours is WASH:
            remarks.append("The scan shows through the colours, and the lowest values are clear.")
        return remarks + self._remarks_on_gaps()

    def _remarks_on_gaps(self) -> list[str]:
        is_empty = (self.values == 0).any() and not (self.quantity.is_image or self.is_on_scan)
        kinds = ["score"] * bool(is_empty) + ["value"] * bool(np.isnan(self.values).any())
        is_needed = kinds and (np.abs(self.values) > 0).any()
        return [f"Bins with no {' or '.join(kinds)} have no colour."] if is_needed else []

    def add_bar(
        self, beside: list[Axes], *, location: str = "right", has_label: bool = True
    ) -> None:
        scores, norm = self.values[np.abs(self.values) > 0], self.norm
        if not scores.size:
            return
        beyond = int(scores.min() < norm.vmin) + 2 * int(scores.max() / 1.001 > norm.vmax)
        bar = beside[0].figure.colorbar(
            ScalarMappable(norm, self.colours),
            ax=beside,
            location=location,
            pad=0.1 if beside[0].name == "polar" or location == "left" else 0.03,
            panchor=(0.5, 0.5),
            aspect=25,
            label=self.quantity.label if has_label else "",
            extend=("neither", "min", "max", "both")[beyond],
        )
        if self.quantity.is_relative_error:
            bar.formatter = FuncFormatter(scales.percent)
        elif type(norm) is Normalize:
            bar.formatter = scales.plain_numbers()
            bar.ax.yaxis.set_offset_position("left")
        if scores.max() < 0 and not self.quantity.is_signed:
            bar.ax.set_ylim(top=0)
        if isinstance(picture := beside[0].figure.figure, Picture) and location == "right":
            picture.colour_bars.append((bar.ax, beside))

    @property
    def _is_wrapped(self) -> bool:
        """A lag of nearly a full turn is next to one of nearly none, and should look so."""
        return self.quantity.is_angle and bool((self.values > 330).any())

    def _norm(self) -> Normalize:
        quantity, values, log = self.quantity, self.values, self.style.log
        if quantity.is_importance and log is not False:  # It has no stray values to leave out.
            return LogNorm(values.min(), max(values.max(), 10 * values.min()))
        if quantity.is_relative_error:  # One scale, so that a colour means the same on every map.
            return LogNorm(1e-3, 1)
        if self._is_wrapped and not log:
            return Normalize(0, 360)
        sure = np.concatenate([s.values[s.is_sure(self.style.noisy)] for s in self.sheets])
        if quantity.intensity is not None:  # The noise about 0 should not get colours of its own.
            sure = np.concatenate(
                [s.values[s.is_sure(self.style.noisy) & s.stands_out(3)] for s in self.sheets]
            )
        sure = sure[:0] if self.is_noise else sure
        top = self.peak.value if self.peak else 0
        if self.peak and top > 0:
            own = [s.values[bins] for s, bins in zip(self.sheets, self.peak.bins, strict=True)]
            sure = np.concatenate(own) if sum(map(len, own)) > LEAST_TISSUE * len(sure) else sure
            sure = np.minimum(sure, top)
        if log is None and quantity.intensity is not None:
            # By its own range, the noise about a Q of 0 would call for a log scale.
            sizes = np.concatenate([sheet.sizes[sheet.sizes > 0] for sheet in self.sheets])
            log = bool(sure.size and np.median(sizes) < sizes.max() / 10)
        is_plain = quantity.is_angle or quantity.meaning == "field autocorrelation"
        if log is None and (is_plain or (self.is_noise and (values < 0).any())):
            log = False
        elif log is None and sure.size and (quantity.is_dose or quantity.is_photograph):
            # A linear scale suits a dose or a glow that fills a good part of the map.
            log = bool(np.mean(sure > sure.max() / 10) < 0.1)
        elif log is None and sure.size and quantity.is_image:
            log = bool(np.quantile(sure, 0.05) < sure.max() / 10)
        return scales.colour_scale(values, sure, log, max(top, 0), is_signed=quantity.is_signed)

    def _colour_map(self) -> Colormap:
        if self.quantity.is_relative_error:
            return colormaps["plasma"]
        if self.quantity.is_signed or (self.values < 0).any():
            return SIGNED
        if self._is_wrapped:
            return colormaps["twilight"]
        if self.quantity.is_image and self.quantity.is_photograph:
            return LIGHT
        if self.quantity.is_image:  # On film, what stops the rays is white.
            return colormaps["gray_r"]
        return WASH if self.is_on_scan else FIELD
