"""Reads what one picture needs, and hands it to the drawer of its kind."""

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.figure import SubFigure

from mcsim.pictures import curves, maps, scales, views
from mcsim.pictures.quantity import Quantity
from mcsim.pictures.views import View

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


def _with_log_notes(quantity: Quantity) -> Quantity:
    if sum(axis.is_spatial for axis in quantity.axes) == 2:
        return quantity
    for axis in quantity.axes:
        is_cut = axis.kind == "binned" and axis.edges[0] == 0 and scales.is_geometric(axis)
        if is_cut and (quantity.value.isel({axis.name: 0}) > 0).any():
            quantity = quantity.noted(f"the first {axis.name} bin starts at 0")
    return quantity
