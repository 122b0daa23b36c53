"""Reads what one picture needs, and hands it to the drawer of its kind."""

from collections.abc import Sequence
from dataclasses import dataclass

from mcsim.pictures import curves, maps, pairs, scales, slicing, views
from mcsim.pictures.denoising import denoised
from mcsim.pictures.quantity import Quantity
from mcsim.pictures.sheets import Sheet
from mcsim.pictures.style import Style
from mcsim.pictures.views import View

# Each entry of these axes is a measurement of its own, and so many of them get a picture each.
TRANSFORMS, MOST_APART = ("fx", "frequency", "delay"), 4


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
                        _with_log_notes(denoised([view.quantity.read(most)])[0]),
                        view.order,
                    )
                )
            row = pairs.banana_of(view.quantity) if close_up and through is None else None
            row = row or slicing.slices_through(view.quantity, through)
        whole, slices = row
        slices = denoised([each.read(maps.MOST_CELLS) for each in slices])
        return cls(View("slices", whole.unread(), ()), slices)

    @classmethod
    def each_of(
        cls, quantity: Quantity, through: Sequence[float] | None, *, close_up: bool
    ) -> list["Panel"]:
        """One for each of a few frequencies or delays, if one picture has no room for them."""
        panel = cls.of(quantity, through, close_up=close_up)
        for axis in quantity.axes:
            is_left_out = axis.name in TRANSFORMS and axis.name in panel.view.quantity.fixed_at
            if is_left_out and 1 < len(axis) <= MOST_APART:
                # Steady light has no lag.
                kept = [i for i, at in enumerate(axis.values) if at or not quantity.is_angle]
                return [cls.of(quantity.fixed(axis, i), through, close_up=close_up) for i in kept]
        return [panel]

    @property
    def is_volume(self) -> bool:
        return bool(self.slices) and "u" not in self.slices[0].value.dims

    @property
    def is_place(self) -> bool:
        return bool(self.slices) or sum(axis.is_spatial for axis in self.view.axes) == 2

    @property
    def meeting_point(self) -> list[float]:
        """Where the slices of a volume meet, in the world."""
        cuts = {name: cut for each in self.slices for name, (_, cut) in each.fixed_at.items()}
        own = [*(cuts[name].values[0] for name in "xyz"), 1]
        return [float(each) for each in (self.slices[0].to_world @ own)[:3]]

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


def _with_log_notes(quantity: Quantity) -> Quantity:
    if sum(axis.is_spatial for axis in quantity.axes) == 2:
        return quantity
    for axis in quantity.axes:
        is_cut = axis.kind == "binned" and axis.edges[0] == 0 and scales.is_geometric(axis)
        if is_cut and (quantity.value.isel({axis.name: 0}) > 0).any():
            quantity = quantity.noted(f"the first {axis.name} bin starts at 0")
    return quantity
