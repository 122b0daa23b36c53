"""Cuts a tally down to what a page can hold, and says what that cost.

A frame is what is drawn at once: a curve, a map or a volume. The other axes get sliders. Frames are
stored in blocks, each cropped to the bins that have scores. A block holds one large frame or many
small ones, so the script unpacks little to draw one, and a long sweep is read in a few steps.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from mcsim.axis import Axis, Floats, Indices
from mcsim.pictures.quantity import MOST_READ, Quantity
from mcsim.polarisation import STOKES_AXES
from mcsim.reporting.chunks import Box, StoredBoxes

SUM = -1  # In place of an index, it stands for the sum over the axis.
# Each entry of these axes has a scale of its own, so no block holds two, and none is left out.
APART = ("band", *STOKES_AXES)
# The most entries along a side of a curve, a map and a volume.
LONGEST_SIDE = {1: 5000, 2: 1024, 3: 512}
MOST_ENTRIES = 2000  # of a slider or a menu
LARGEST_FRAME = 1 << 23
LARGEST_SHARED_BLOCK = 1 << 18
MOST_BLOCKS = 1000
MOST_SUMMED = 1 << 27
# Frames are left out rather than made coarser than this many bins.
COARSEST_FRAME = 1 << 15
# An empty bin inside a block adds this much to the page, where a bin with a score adds 1.
EMPTY_COST = 1 / 64


@dataclass
class Allowance:
    """Bins that may be stored in the page, and bins that may be read from the result."""

    stored: float
    read: float


@dataclass
class Block:
    start: list[int]
    value: Floats
    errors: Floats
    label: str = ""
    notes: tuple[str, ...] = ()

    @property
    def cost(self) -> float:
        return int(np.count_nonzero(np.abs(self.value) > 0)) + EMPTY_COST * self.value.size

    def coarsened(self, place: int, axis: Axis, step: int) -> "Block":
        """With the means of `step` neighbours along one axis.

        Neighbours share histories, so the mean of their errors is taken, which is an upper bound.
        """
        if step == 1 or not self.value.size:
            return self
        bins = self.start[place] + np.arange(self.value.shape[place])
        totals = np.add.reduceat(axis.sizes, np.arange(0, len(axis), step))
        weights = axis.sizes[bins] / totals[bins // step]
        weights = weights.reshape([-1] + [1] * (self.value.ndim - place - 1))
        firsts = np.flatnonzero(np.diff(bins // step, prepend=-1))
        return replace(
            self,
            start=[first // step if i == place else first for i, first in enumerate(self.start)],
            value=np.add.reduceat(self.value * weights, firsts, place),
            errors=np.add.reduceat(self.errors * weights, firsts, place),
        )


@dataclass
class Frames:
    """There is a block for each entry of the outer axes, with the last of them fastest."""

    quantity: Quantity
    shown: Sequence[Axis]
    kept: dict[str, Indices]  # The entries of each axis that are in the page.
    inner: list[Axis]
    outer: list[Axis]
    steps: dict[str, int]  # How many bins of each shown axis are joined.
    stored: StoredBoxes
    blocks: list[Block] = field(default_factory=list)

    @property
    def bins_read(self) -> float:
        entries = (_entries_read(axis, self.kept[axis.name]) for axis in self.quantity.axes)
        return self.stored.share * math.prod(entries)

    def coarse(self, axis: Axis) -> Axis:
        """The axis with the bins that are in the page."""
        step = self.steps.get(axis.name, 1)
        return axis if step == 1 else axis.coarsened(step)

    def left_out(self, axis: Axis) -> int:
        return len(axis) - int(np.count_nonzero(self.kept[axis.name] != SUM))

    def read(self, most_stored: float) -> None:
        while self._frame_size() > LARGEST_FRAME and self._coarsen():
            pass
        cost = 0.0
        for indices in itertools.product(*(self.kept[axis.name] for axis in self.outer)):
            self.blocks.append(self._block_at(indices))
            cost += self.blocks[-1].cost
            while cost > most_stored and self._coarsen():
                cost = sum(block.cost for block in self.blocks)

    def _frame_size(self) -> int:
        return math.prod(len(self.coarse(axis)) for axis in self.shown)

    def _coarsen(self) -> bool:
        """Halves the bins along the side that has the most, if any side can be halved."""
        sides = [self.coarse(axis) for axis in self.shown if axis.kind == "binned"]
        side = max(sides, key=len, default=None)
        if side is None or len(side) < 4:
            return False
        place = [axis.name for axis in self.inner].index(side.name)
        self.blocks = [block.coarsened(place, side, 2) for block in self.blocks]
        self.steps[side.name] *= 2
        return True

    def _block_at(self, indices: Sequence[int]) -> Block:
        part = self.quantity
        for axis in self.inner:
            if self.left_out(axis):
                part = part.part(axis, self.kept[axis.name])
        for axis, index in zip(self.outer, indices, strict=True):
            part = part if index == SUM else part.fixed(axis, int(index))
        part = replace(part, notes=())
        for axis, index in zip(self.outer, indices, strict=True):
            part = part.summed(axis) if index == SUM else part
        box = self.stored.box_at(
            dict(zip([a.name for a in self.outer], indices, strict=True)), part
        )
        return replace(self._in_slabs(part, box), label=part.label, notes=part.notes)

    def _in_slabs(self, part: Quantity, box: Box) -> Block:
        """Reads a block that may be too large for memory until it is coarsened."""
        rows, *rest = box
        thickness = max(1, MOST_READ // max(1, math.prod(side.stop - side.start for side in rest)))
        firsts = range(rows.start, max(rows.stop, 1), thickness)
        slabs = [self._slab(part, (slice(i, min(i + thickness, rows.stop)), *rest)) for i in firsts]
        slabs = [slab for slab in slabs if slab.value.size] or slabs[:1]
        if len(slabs) == 1:
            return slabs[0]
        start = np.min([slab.start for slab in slabs], axis=0)
        shape = np.max([np.add(slab.start, slab.value.shape) for slab in slabs], axis=0) - start
        whole = Block(start.tolist(), np.zeros(shape), np.zeros(shape))
        for slab in slabs:
            box = tuple(map(slice, slab.start - start, slab.start - start + slab.value.shape))
            whole.value[box] += slab.value
            whole.errors[box] += slab.errors
        return whole

    def _slab(self, part: Quantity, box: Box) -> Block:
        value = part.value[box].values
        scored = _box_of(value != 0)
        start = [outer.start + inner.start for outer, inner in zip(box, scored, strict=True)]
        value = value[scored].astype(float)
        errors = part.errors[box][scored].values if value.size else value
        slab = Block(start, value, errors.astype(float))
        for place, axis in enumerate(self.inner):
            slab = slab.coarsened(place, axis, self.steps.get(axis.name, 1))
        return slab


def frames_of(
    quantity: Quantity,
    shown: Sequence[Axis],
    summed: Sequence[Axis],
    stored: StoredBoxes,
    allowance: Allowance,
) -> Frames | None:
    """The axes in `summed` get their sum as a first entry. None if a frame is too large."""
    if stored.share * math.prod(map(len, shown)) > allowance.read:
        return None
    if math.prod(map(len, [*shown, *summed])) > min(allowance.read / 2 ** len(summed), MOST_SUMMED):
        summed = []
    kept = _kept(quantity, shown, summed, stored, allowance)
    inner, size = list(shown), math.prod(len(kept[axis.name]) for axis in shown)
    for axis in reversed(quantity.axes):
        fits = size * len(kept[axis.name]) <= LARGEST_SHARED_BLOCK
        if fits and axis not in (*shown, *summed) and not _is_apart(axis, shown):
            inner.append(axis)
            size *= len(kept[axis.name])
    longest = LONGEST_SIDE[len(shown)]
    frames = Frames(
        quantity,
        shown,
        kept,
        inner=[axis for axis in quantity.axes if axis in inner],
        outer=[axis for axis in quantity.axes if axis not in inner],
        steps={axis.name: -(-len(axis) // longest) for axis in shown if axis.kind == "binned"},
        stored=stored,
    )
    frames.read(allowance.stored)
    return frames


def spread(length: int, count: int) -> Indices:
    """This many indices, evenly spread from the first to the last."""
    return np.asarray(np.linspace(0, length - 1, min(count, length)).round(), np.intp)


def _kept(
    quantity: Quantity,
    shown: Sequence[Axis],
    summed: Sequence[Axis],
    stored: StoredBoxes,
    allowance: Allowance,
) -> dict[str, Indices]:
    """Thins out the longest slider until the frames are few enough."""
    longest = LONGEST_SIDE[len(shown)]
    kept = {a.name: spread(len(a), len(a) if a.kind == "binned" else longest) for a in shown}
    size = math.prod(map(len, kept.values()))
    share = 1.0 if summed else stored.share  # A sum reads empty bins too.
    most_frames = allowance.stored / min(size, COARSEST_FRAME) / share
    offered = {axis: stored.entries_of(axis) for axis in quantity.axes if axis not in shown}
    counts = {axis: min(len(entries), MOST_ENTRIES) for axis, entries in offered.items()}
    while True:
        for axis, entries in offered.items():
            chosen = entries[spread(len(entries), counts[axis])]
            kept[axis.name] = np.append(SUM, chosen) if axis in summed else chosen
        frames_read = math.prod(_entries_read(axis, kept[axis.name]) for axis in counts)
        fits = (
            math.prod(len(kept[axis.name]) for axis in counts) <= most_frames
            and math.prod(len(kept[axis.name]) for axis in summed) <= MOST_BLOCKS
            and share * size * frames_read <= allowance.read
        )
        sliders = [axis for axis in counts if counts[axis] > 1 and axis.name not in APART]
        if fits or not sliders:
            return kept
        longest_slider = max(sliders, key=counts.__getitem__)
        counts[longest_slider] -= max(1, counts[longest_slider] // 16)


def _is_apart(axis: Axis, shown: Sequence[Axis]) -> bool:
    """A tally that is only a Mueller matrix is drawn whole."""
    return axis.name in APART and not (axis.name in STOKES_AXES and shown[0].name in STOKES_AXES)


def _entries_read(axis: Axis, kept: Indices) -> int:
    return len(kept) + (len(axis) - 1) * int(kept[0] == SUM)


def _box_of(is_filled: NDArray[np.bool_]) -> Box:
    """The smallest box that holds all filled places."""
    if not is_filled.any():
        return (slice(0, 0),) * is_filled.ndim
    box = []
    for _ in range(is_filled.ndim):
        filled = np.flatnonzero(is_filled.reshape(len(is_filled), -1).any(axis=1))
        box.append(slice(int(filled[0]), int(filled[-1]) + 1))
        is_filled = np.asarray(is_filled[box[-1]].any(axis=0))
    return tuple(box)
