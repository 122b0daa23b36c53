"""One map's values, with how noisy each is, and the part of the map that matters."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mcsim.axis import Axis, Floats
from mcsim.pictures.quantity import Quantity
from mcsim.pictures.tissue import tissue_in

# The least and the greatest coordinate that is shown, by the name of the axis.
Window = dict[str, tuple[float, float]]

FAINTEST = 0.25
# Above this relative error, the highest bin is a matter of chance, and lines would wander.
ROUGH = 0.03
# A picture is mostly noise if its sure bins hold less than this share of its total, or are fewer
# than this share of its bins with scores.
LEAST_SURE_SHARE, LEAST_SURE_BINS = 0.2, 0.05
# A crop leaves out at most this share of the total at each side, and no sure bin.
CROPPED_SHARE = 0.001
MARGIN = 0.12
FEWEST_BINS_SHOWN = 16
# A crop that keeps more of an axis than this gains too little.
MOST_KEPT = 0.8


@dataclass(frozen=True, eq=False)
class Sheet:
    quantity: Quantity
    across: Axis
    up: Axis

    @cached_property
    def values(self) -> Floats:
        return self.quantity.arrays(self.up, self.across)[0]

    @cached_property
    def sizes(self) -> Floats:
        """The size of what was measured in each bin, even if its error or its Q is drawn."""
        return np.nan_to_num(np.abs(self._measured.arrays(self.up, self.across)[0]))

    @cached_property
    def contents(self) -> Floats:
        """What each bin holds: a wide ring far out may hold much, though its value is low."""
        return np.asarray(self.sizes * np.outer(self.up.sizes, self.across.sizes))

    @cached_property
    def noise(self) -> Floats:
        """Each error over its value, or over a radian for a lag. It is 0 where it is unknown."""
        measured = self._measured
        errors = measured.arrays(self.up, self.across)[1]
        scale = np.degrees(1) if measured.is_angle else np.where(self.sizes > 0, self.sizes, np.inf)
        return np.asarray(np.nan_to_num(errors / scale))

    @cached_property
    def tissue(self) -> NDArray[np.bool_]:
        """The bins of a dose that lie in tissue. Nothing else has any."""
        found = tissue_in(self.quantity)
        if found is None:
            return np.zeros(self.values.shape, bool)
        return found if self.quantity.axes[0].name == self.up.name else found.T

    @property
    def is_place(self) -> bool:
        return self.across.is_spatial and self.up.is_spatial

    @property
    def is_polar(self) -> bool:
        return (self.across.name, self.up.name) == ("azimuth", "angle")

    @property
    def _measured(self) -> Quantity:
        return self.quantity.intensity or self.quantity.measured or self.quantity

    def is_sure(self, noisy: float) -> NDArray[np.bool_]:
        return (self.sizes > 0) & (self.noise <= noisy)

    def stands_out(self, errors: float) -> NDArray[np.bool_]:
        """The bins that lie more than so many standard errors from 0."""
        return np.asarray(
            np.abs(self.values) > errors * self.quantity.arrays(self.up, self.across)[1]
        )

    def opacities(self, noisy: float) -> Floats:
        """A bin with one hit has an error as large as its value, and is among the faintest."""
        return np.asarray(np.interp(self.noise, [noisy, min(2.5 * noisy, 1)], [1, FAINTEST]))


@dataclass(frozen=True)
class Peak:
    """The top of some maps, as far as their noise lets it be known."""

    value: float
    bins: list[NDArray[np.bool_]]  # Those of each map that it is taken from.
    is_in_tissue: bool

    @classmethod
    def of(cls, sheets: Sequence[Sheet], noisy: float) -> "Peak | None":
        bins = [sheet.is_sure(noisy) for sheet in sheets]
        own = [sure & sheet.tissue for sheet, sure in zip(sheets, bins, strict=True)]
        if is_in_tissue := any(o.any() and (o != b).any() for o, b in zip(own, bins, strict=True)):
            bins = own
        # The very highest of many noisy bins lies well above the true peak.
        lows = [s.values * (1 - 2 * np.minimum(s.noise, 0.4) * (s.noise > ROUGH)) for s in sheets]
        heights = np.concatenate([low[kept] for low, kept in zip(lows, bins, strict=True)])
        if not heights.size:
            return None
        return cls(float(heights[np.abs(heights).argmax()]), bins, is_in_tissue)


def is_mostly_noise(sheets: Sequence[Sheet], noisy: float) -> bool:
    sure = np.concatenate([sheet.sizes[sheet.is_sure(noisy)] for sheet in sheets])
    scored = np.concatenate([sheet.sizes[sheet.sizes > 0] for sheet in sheets])
    is_faint = sure.sum() < LEAST_SURE_SHARE * scored.sum()
    # A small field on a large panel is a good image, however noisy the scatter about it.
    is_sparse = sure.size < LEAST_SURE_BINS * scored.size and not sheets[0].quantity.is_image
    return bool(is_faint or is_sparse)


def window_of(sheets: Sequence[Sheet], noisy: float, kept: Sequence[dict[str, float]]) -> Window:
    """For the axes that are worth cropping, one range that all the sheets share.

    It holds every sure bin, nearly all of the total, and the `kept` places, such as optodes.
    """
    axes = {a.name: a for sheet in sheets for a in (sheet.across, sheet.up) if a.kind == "binned"}
    spans: dict[str, list[float]] = {name: [] for name in axes}
    for sheet in sheets:
        is_sure = sheet.is_sure(noisy)
        for axis, other in ((sheet.across, 0), (sheet.up, 1)):
            if axis.name in axes and sheet.sizes.any():
                shares = np.cumsum(sheet.contents.sum(axis=other)) / sheet.contents.sum()
                bulk = np.searchsorted(shares, [CROPPED_SHARE, 1 - CROPPED_SHARE])
                bins = np.append(np.flatnonzero(is_sure.any(axis=other)), bulk)
                spans[axis.name] += [axis.edges[bins.min()], axis.edges[bins.max() + 1]]
    if not all(spans.values()):
        return {}
    for name, span in spans.items():
        span += [place[name] for place in kept if name in place]
    # Equal margins in space leave a narrow beam some surroundings.
    widest = max((np.ptp(spans[name]) for name in axes if axes[name].is_spatial), default=0)
    window = {
        name: _padded(axis, spans[name], widest if axis.is_spatial else 0)
        for name, axis in axes.items()
    }
    return {
        n: ends for n, ends in window.items() if np.ptp(ends) < MOST_KEPT * np.ptp(axes[n].edges)
    }


def _padded(axis: Axis, span: Sequence[float], widest: float) -> tuple[float, float]:
    """With a margin, and out to the edges of bins."""
    edges, length = axis.edges, np.ptp(span)
    margin = max(MARGIN * max(length, widest), (widest / 2 - length) / 2)
    first = max(int(np.searchsorted(edges, min(span) - margin, "right")) - 1, 0)
    last = min(int(np.searchsorted(edges, max(span) + margin)), len(axis))
    count = max(last - first, min(FEWEST_BINS_SHOWN, len(axis)))
    first = int(np.clip((first + last - count) // 2, 0, len(axis) - count))
    return float(edges[first]), float(edges[first + count])
