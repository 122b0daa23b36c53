"""Reads what one picture needs, and hands it to the drawer of its kind."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mcsim.pictures import curves, maps, pairs, scales, slicing, views
from mcsim.pictures.quantity import Quantity
from mcsim.pictures.sheets import Sheet
from mcsim.pictures.style import Style
from mcsim.pictures.views import View

# The relative error that averaging aims for, and the fewest pixels that it leaves along a side.
SMOOTH_NOISE, FEWEST_AVERAGED = 0.05, 16


@dataclass(frozen=True)
class Panel:
    """What is read for one picture, which is small however large its tally."""

    view: View
    slices: Sequence[Quantity] = ()  # Maps that stand in a row, with one colour bar.

    @classmethod
    def of(
        cls, quantity: Quantity, through: Sequence[float] | None = None, *, close_up: bool = True
    ) -> "Panel":
        """With `close_up`, a Jacobian is cut through its optodes, and only near them."""
        row = slicing.views_of(quantity)
        if row is None:
            view = views.view_of(pairs.by_separation(quantity))
            if view.kind != "slices":
                most = maps.MOST_CELLS if view.kind == "map" else curves.MOST_STEPS
                return cls(
                    View(
                        view.kind,
                        _with_log_notes(_denoised([view.quantity.read(most)])[0]),
                        view.order,
                    )
                )
            row = pairs.banana_of(view.quantity) if close_up and through is None else None
            row = row or slicing.slices_through(view.quantity, through)
        whole, slices = row
        slices = _denoised([each.read(maps.MOST_CELLS) for each in slices])
        return cls(View("slices", whole.unread(), ()), slices)

    @property
    def is_volume(self) -> bool:
        return bool(self.slices) and "u" not in self.slices[0].value.dims

    @property
    def is_place(self) -> bool:
        return bool(self.slices) or sum(axis.is_spatial for axis in self.view.axes) == 2

    def relative_error(self) -> "Panel":
        if self.slices:
            return Panel(self.view, [each.relative_error() for each in self.slices])
        return Panel(View(self.view.kind, self.view.quantity.relative_error(), self.view.order))

    def drawing(self, style: Style) -> maps.Maps | curves.Chart:
        if self.slices:
            sheets = [Sheet(each, each.axes[1], each.axes[0]) for each in self.slices]
            return maps.Maps(self.view.quantity, sheets, style)
        if self.view.kind == "map":
            return maps.Maps(
                self.view.quantity, [Sheet(self.view.quantity, *self.view.axes)], style
            )
        return curves.Chart(self.view, style)


def _denoised(images: list[Quantity]) -> list[Quantity]:
    """Smooth images are averaged over squares of pixels, until their noise is modest."""
    first = images[0]
    if not first.is_smooth or not all(axis.is_spatial for axis in first.axes):
        return images
    value, errors = (np.nansum(each) for each in first.arrays(*first.axes))
    most = min(map(len, first.axes), default=0) // FEWEST_AVERAGED
    step = max(1, min(round(errors / (value or 1) / SMOOTH_NOISE), most))
    return [each.averaged(dict.fromkeys(each.axes, step)) for each in images]


def _with_log_notes(quantity: Quantity) -> Quantity:
    if sum(axis.is_spatial for axis in quantity.axes) == 2:
        return quantity
    for axis in quantity.axes:
        is_cut = axis.kind == "binned" and axis.edges[0] == 0 and scales.is_geometric(axis)
        if is_cut and (quantity.value.isel({axis.name: 0}) > 0).any():
            quantity = quantity.noted(f"the first {axis.name} bin starts at 0")
    return quantity
