"""Describes a tally to the page's script: its axes, its frames, its scales and what they lack."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from mcsim import words
from mcsim.axis import Axis
from mcsim.pictures import scales
from mcsim.pictures.quantity import Quantity
from mcsim.pictures.views import MOST_SERIES, can_be_summed
from mcsim.polarisation import STOKES_AXES
from mcsim.reporting.chunks import StoredBoxes
from mcsim.reporting.frames import APART, SUM, Allowance, Block, Frames, frames_of
from mcsim.reporting.packing import Json, packed_measurements

# For all tallies together, these bound the size of the page and the time to make it.
MOST_STORED = 4_000_000
MOST_READ = 1 << 28
MOST_EXACT = 1 << 14  # A tally with no more bins than this keeps all its digits.
MOST_SAMPLED = 1 << 14  # of each block, to choose a scale


def explorers_of(quantities: Sequence[Quantity]) -> dict[Quantity, Json | None]:
    """Small tallies take what they need, and large ones share the rest. None: too large."""
    explorers: dict[Quantity, Json | None] = {}
    left = Allowance(MOST_STORED, MOST_READ)
    waiting = sorted((q for q in quantities if q.value.size > 1), key=lambda q: q.value.size)
    for done, quantity in enumerate(waiting):
        count = len(waiting) - done
        frames = _frames_of(quantity, Allowance(left.stored / count, left.read / count))
        explorers[quantity] = _explorer(frames) if frames else None
        if frames:
            left.stored -= sum(block.cost for block in frames.blocks)
            left.read -= frames.bins_read
    return explorers


def axis_json(axis: Axis, kept: Sequence[int]) -> Json:
    """What a slider or a menu needs. `indices` are those of its entries in the result."""
    entry = axis.bare_entry if axis.kind == "named" and axis.units == "1" else axis.entry
    return {
        "name": axis.name,
        "caption": axis.name,
        "kind": axis.kind,
        "entries": ["all" if index == SUM else entry(index) for index in kept],
        "indices": [int(index) for index in kept],
    }


def _frames_of(quantity: Quantity, allowance: Allowance) -> Frames | None:
    stored = StoredBoxes.of(quantity)
    for axis in quantity.axes:
        if len(axis) == 1:
            quantity = quantity.fixed(axis, 0)
        elif (line := axis.along_line()) is not None:
            quantity = quantity.with_axis(line)
    shown = _shown(quantity.axes)
    own = [axis for axis in quantity.axes if can_be_summed(axis)]
    summed = [axis for axis in own if axis not in shown and len(shown) > 1 and quantity.adds_up]
    return frames_of(quantity, shown, summed, stored, allowance)


def _shown(axes: Sequence[Axis]) -> list[Axis]:
    """The axes of a volume, those across and up a map, or the one along a curve."""
    inner_first = list(reversed(axes))
    spatial = [axis for axis in inner_first if axis.is_spatial]
    if {"x", "y", "z"} <= {axis.name for axis in spatial}:
        return [axis for axis in spatial if axis.name in "xyz"]
    if len(spatial) > 1:
        return sorted(spatial[:2], key=lambda axis: axis.name == "z")
    binned = [axis for axis in inner_first if axis.kind == "binned"]
    swept = [axis for axis in axes if axis.kind == "swept" and len(axis) > 2]
    named = sorted(inner_first, key=lambda axis: axis.name in APART)
    return (binned or sorted(swept, key=len, reverse=True) or named)[:1]


def _explorer(frames: Frames) -> Json:
    quantity = frames.quantity
    is_exact = sum(block.value.size for block in frames.blocks) <= MOST_EXACT
    places = list(itertools.product(*(frames.kept[axis.name] for axis in frames.outer)))
    # A sum has other units than its terms, and so a scale of its own.
    keys = [
        tuple(
            int(i) if a.name in APART else bool(i == SUM)
            for a, i in zip(frames.outer, place, strict=True)
        )
        for place in places
    ]
    groups: dict[tuple[int, ...], list[Block]] = {}
    for block, key in zip(frames.blocks, keys, strict=True):
        groups.setdefault(key, []).append(block)
    return {
        "name": quantity.name,
        "axes": [_drawn_axis(frames, axis) for axis in quantity.axes],
        "inner": [axis.name for axis in frames.inner],
        "shown": [axis.name for axis in frames.shown],
        "series": _series(frames),
        "start": _start(frames),
        "colours": _colours_of(quantity),
        "parts": [a.name for a in quantity.axes if a.name in STOKES_AXES and quantity.is_stokes],
        "scales": [
            _scale(frames, blocks, _entry_of(frames, key)) for key, blocks in groups.items()
        ],
        "blocks": [
            {"start": block.start, "shape": block.value.shape, "group": list(groups).index(key)}
            | packed_measurements(block.value, block.errors, is_exact)
            for block, key in zip(frames.blocks, keys, strict=True)
        ],
        "notes": list(_notes(frames)),
    }


def _colours_of(quantity: Quantity) -> str:
    if quantity.meaning != "image":
        return "value"
    return "light" if quantity.is_photograph else "image"


def _entry_of(frames: Frames, key: Sequence[int]) -> Quantity:
    """The band and the Stokes parameter that the blocks of one scale hold."""
    quantity = frames.quantity
    for axis, index in zip(frames.outer, key, strict=True):
        quantity = quantity.fixed(axis, index) if axis.name in APART else quantity
    return quantity


def _drawn_axis(frames: Frames, whole: Axis) -> Json:
    axis, quantity = frames.coarse(whole), frames.quantity
    kept = frames.kept[axis.name] if axis is whole else np.arange(len(axis))
    is_log = scales.is_geometric(axis) and not (axis.is_spatial and len(frames.shown) > 1)
    drawn = axis_json(axis, kept.tolist()) | {
        "caption": quantity.name_of(axis),
        "label": quantity.label_of(axis),
        "log": is_log,
        "down": axis.name == "z" and quantity.z_is_depth,
        "spatial": axis.is_spatial,
    }
    if axis.kind == "swept":
        drawn["values"] = axis.values[kept].astype(float).tolist()
    elif axis.kind == "binned" and not frames.left_out(whole):
        drawn["edges"] = scales.drawn_edges(axis, is_log).tolist()
    return drawn


def _series(frames: Frames) -> str | None:
    """The axis that starts with a curve for each entry, or with a row of a map of names."""
    along = frames.shown[0]
    named = [axis for axis in frames.inner if axis.kind == "named" and axis is not along]
    fitting = [axis for axis in named if len(axis) <= MOST_SERIES or along.kind == "named"]
    return fitting[-1].name if fitting and len(frames.shown) == 1 else None


def _start(frames: Frames) -> dict[str, int]:
    """Where the sliders start: at the largest value of the first block that has a score."""
    scored = (i for i, block in enumerate(frames.blocks) if (np.abs(block.value) > 0).any())
    number = next(scored, 0)
    block = frames.blocks[number]
    outer = np.unravel_index(number, [len(frames.kept[axis.name]) for axis in frames.outer])
    start = {axis.name: int(index) for axis, index in zip(frames.outer, outer, strict=True)}
    sizes = np.fmax(np.abs(block.value), 0)
    for axis, first in zip(frames.inner, block.start, strict=True):
        if not sizes.any():
            start[axis.name] = len(frames.coarse(axis)) // 2 if axis.is_spatial else 0
            continue
        heights = sizes.reshape(len(sizes), -1).max(axis=1)
        index = int(np.argmax(heights if axis.kind == "binned" else heights > 0))
        start[axis.name], sizes = first + index, sizes[index]
    return start


def _scale(frames: Frames, blocks: Sequence[Block], entry: Quantity) -> Json:
    """One scale for these blocks, so that a colour or a height means the same in each frame."""
    samples = [np.zeros(0)]
    for block in blocks:
        if (scores := block.value[np.abs(block.value) > 0]).size:
            sample = scores[:: -(-scores.size // MOST_SAMPLED)]
            samples.append(np.append(sample, [scores.min(), scores.max()]))
    scores = np.concatenate(samples)
    scores = scores if scores.size else np.ones(1)
    sizes, is_curve = np.abs(scores), len(frames.shown) == 1
    wants_log = scales.wants_log(scores) if is_curve else sizes.max() > 10 * scores.min() > 0
    # A few stray scores would take most of the scale. That of a curve grows where it must.
    least = max(np.quantile(sizes, 0.05 if is_curve else 0.01), sizes.max() / 1e12)
    wants_log = wants_log or (entry.is_emission and frames.shown[0].name == "t")
    is_signed = entry.is_signed or (entry.is_stokes and frames.shown[0].name in STOKES_AXES)
    is_plain = is_signed or frames.quantity.meaning == "field autocorrelation"
    is_plain = is_plain or frames.shown[0].name == "emission_wavelength"
    note = "; ".join(blocks[0].notes)
    if note:
        note = f"Shown here: {note}. Errors are combined as if bins were independent."
    return {
        "label": blocks[0].label,
        "note": note,
        "low": float(scores.min()),
        "high": float(scores.max()),
        "least": float(least),
        "log": bool(wants_log) and not is_plain,
        "signed": is_signed,
    }


def _notes(frames: Frames) -> Iterator[str]:
    quantity = frames.quantity
    if quantity.notes:
        yield f"Shown here: {'; '.join(quantity.notes)}."
    joined = {name: step for name, step in frames.steps.items() if step > 1}
    if joined:
        steps = words.listed(f"{step} along {name}" for name, step in joined.items())
        yield (
            f"To keep the page small, each value is the mean of up to {math.prod(joined.values())} "
            f"bins ({steps}), so peaks are lower than in the result. Its error is the mean of "
            "their errors, which is an upper bound."
        )
    for axis in quantity.axes:
        offered, count = len(frames.stored.entries_of(axis)), len(axis) - frames.left_out(axis)
        if offered < len(axis):
            yield (
                f"Of the {len(axis):,} entries of {axis.name}, {len(axis) - offered:,} have no "
                "score in any bin, and are not in the menu."
            )
        if count < offered:
            yield (
                f"To keep the page small, it holds only {count:,} of the {offered:,} entries of "
                f"{axis.name}, evenly spread."
            )
        drawn_from_0 = axis.kind == "binned" and axis.edges[0] == 0
        if drawn_from_0 and len(frames.shown) == 1 and scales.is_geometric(frames.coarse(axis)):
            yield f"The first bin of {axis.name} starts at 0, which a log axis cannot show."
