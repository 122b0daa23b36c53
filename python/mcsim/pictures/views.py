"""Chooses how to show a quantity, and deals with the axes that the picture has no room for."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mcsim.axis import Axis, Places
from mcsim.pictures import denoising, searching
from mcsim.pictures.quantity import MOST_READ, Quantity

Kind = Literal["curves", "points", "map", "slices"]
MOST_SERIES = 10  # The colours that can be told apart.
MOST_DODGED = 4
SAMPLED_SERIES = 6
MOST_SUMMED = 1 << 26
# Axes of names inside one case, whose entries add up. A sweep cannot use these names.
COUNTED = ("group", "material", "scatter")


@dataclass(frozen=True)
class View:
    """The quantity has just these axes. They are: along and series; across and up; x, y and z."""

    kind: Kind
    quantity: Quantity
    order: tuple[str, ...]

    @property
    def axes(self) -> list[Axis]:
        return [self.quantity.axis(name) for name in self.order]


def selected(quantity: Quantity, at: Places) -> Quantity:
    """At the values and in the ranges asked for, on those of the axes that it has."""
    for axis in quantity.axes:
        if axis.name in at:
            key = axis.pick(at[axis.name])
            quantity = (
                quantity.part(axis, key) if isinstance(key, slice) else quantity.fixed(axis, key)
            )
    return quantity


def view_of(quantity: Quantity) -> View:
    for axis in quantity.axes:
        if len(axis) == 1:
            quantity = quantity.fixed(axis, 0)
    quantity = _with_points_lined_up(quantity)
    kind, shown = _layout(quantity.axes)
    order = tuple(axis.name for axis in shown)
    if kind == "curves" and len(shown) == 2 and len(shown[1]) > MOST_SERIES:
        quantity = _sampled(quantity, shown[1])
    quantity = _windowed(quantity, order)
    rest = [axis for axis in quantity.axes if axis.name not in order]
    if quantity.is_importance:
        for axis in rest:  # Histories start early and fast.
            quantity = quantity.fixed(axis, len(axis) - 1 if axis.name == "energy" else 0)
        return View(kind, quantity, order)
    summed = _summable(quantity, order) if kind in ("map", "slices") and quantity.adds_up else []
    fixed = [axis for axis in rest if axis not in summed]
    for axis, index in zip(fixed, searching.first_with_scores(quantity, fixed), strict=True):
        quantity = quantity.fixed(axis, index)
    for axis in sorted(summed, key=lambda axis: axis.name == "scatter"):
        is_of_image = axis.name == "scatter" and quantity.is_image
        quantity = denoising.whole_image(quantity, axis) if is_of_image else quantity.summed(axis)
    return View(kind, quantity, order)


def can_be_summed(axis: Axis) -> bool:
    """Whether its entries are separate shares of one case's score."""
    if axis.name == "nuclide" and axis.kind == "named":
        # The entry of an element, such as U, also counts any of its nuclides that are listed.
        elements = {re.sub(r"\d.*", "", name) for name in axis.values if not name.isalpha()}
        return elements.isdisjoint(axis.values)
    return axis.kind == "binned" or axis.name in COUNTED


def _with_points_lined_up(quantity: Quantity) -> Quantity:
    """Points on a line become the axis of a curve, unless bins or a longer sweep take that."""
    for axis in quantity.axes:
        if (line := axis.along_line()) is not None and not any(
            other.kind == "binned" or (other.kind == "swept" and len(other) >= len(axis))
            for other in quantity.axes
        ):
            start, end = int(line.values.argmin()), int(line.values.argmax())
            note = f"from {line.bare_entry(start)} to {line.entry(end)}"
            return quantity.with_axis(line).noted(note)
    return quantity


def _layout(axes: Sequence[Axis]) -> tuple[Kind, list[Axis]]:
    """The kind of picture, and the axes that it shows."""
    inner_first = list(reversed(axes))  # x or r, y, z, angle, energy, t, then the cases' axes
    binned = [axis for axis in inner_first if axis.kind == "binned"]
    named = [axis for axis in inner_first if axis.kind == "named"]
    swept = sorted((axis for axis in axes if axis.kind == "swept"), key=len, reverse=True)
    if sum(axis.is_spatial for axis in binned) == 3:
        return "slices", binned[:3]
    if len(binned) >= 2:
        across, up = binned[:2]
        return "map", [up, across] if across.name == "z" else [across, up]
    if binned:
        # The views of one row of pixels are a sinogram, whatever other axes it has.
        orbit = [a for a in swept if (binned[0].name, a.name) == ("u", "view")]
        orbit = [axis for axis in orbit if len(axis) > MOST_SERIES]
        along, series = binned[0], (orbit + named + swept)[:1]
    elif swept and (len(named) < 2 or len(swept[0]) > 2):
        along, series = swept[0], (named + swept[1:])[:1]
    else:
        pair = named[:2]
        return "map" if len(pair) == 2 and len(pair[1]) > MOST_DODGED else "points", pair
    is_many = bool(series) and len(series[0]) > MOST_SERIES
    if is_many and (series[0].kind == "named" or (along.name, series[0].name) == ("u", "view")):
        return "map", [along, *series]
    return "curves", [along, *series]


def _sampled(quantity: Quantity, axis: Axis) -> Quantity:
    kept = np.linspace(0, len(axis) - 1, SAMPLED_SERIES).round().astype(np.intp)
    note = f"{SAMPLED_SERIES} of {len(axis)} values of {axis.name}"
    return quantity.part(axis, kept).noted(note)


def _windowed(quantity: Quantity, order: Sequence[str]) -> Quantity:
    """With its longest axes cut short, if even one plane is too large to read."""
    lengths = {name: len(quantity.axis(name)) for name in order}
    while math.prod(sorted(lengths.values())[-2:]) > MOST_READ:
        lengths[max(lengths, key=lengths.__getitem__)] //= 2
    for name, length in lengths.items():
        axis = quantity.axis(name)
        if length < len(axis):
            first = (len(axis) - length) // 2 if name in ("x", "y") else 0  # where beams tend to be
            quantity = quantity.part(axis, slice(first, first + length))
            kept = quantity.axis(name).reach if axis.kind == "binned" else f"the first {length}"
            quantity = quantity.noted(f"only {kept} of {name}")
    return quantity


def _summable(quantity: Quantity, order: Sequence[str]) -> list[Axis]:
    """The tally's own axes that are not shown, unless adding them up would read too much."""
    rest = [axis for axis in quantity.axes if axis.name not in order]
    own = [axis for axis in rest if can_be_summed(axis)]
    own = [axis for axis in own if axis.name != "arrival"]  # Each gate has its own reading.
    shown = math.prod(len(quantity.axis(name)) for name in order)
    return own if shown <= MOST_READ and shown * math.prod(map(len, own)) <= MOST_SUMMED else []
