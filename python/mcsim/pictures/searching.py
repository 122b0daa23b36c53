"""Finds where a tally has something to show, while reading a bounded part of it."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from mcsim.axis import Axis, Floats
from mcsim.pictures.quantity import MOST_READ, Quantity
from mcsim.pictures.tissue import tissue_in

MOST_TRIED = 32
MOST_SAMPLED = 1 << 22
CLIMBING_ROUNDS = 3


def first_with_scores(quantity: Quantity, axes: Sequence[Axis]) -> tuple[int, ...]:
    """Indices on these axes where there are scores, or failing that a case that has run."""
    if not axes:
        return ()
    names, shape = [axis.name for axis in axes], [len(axis) for axis in axes]
    count, value = math.prod(shape), quantity.value
    if value.size <= MOST_SAMPLED:
        places = value.get_axis_num(names)
        rows = np.moveaxis(value.values, places, range(len(axes))).reshape(count, -1)
        best = int(np.argmax(_worth(rows)))
    else:
        spread = np.linspace(0, count - 1, MOST_TRIED // 2).astype(int)
        tried = np.union1d(np.arange(min(count, MOST_TRIED // 2)), spread)
        # Of a large block only a plane is read: across its middle, or failing that at an end.
        shares = (0.5, 0, 1) if value.size // count > MOST_SAMPLED else (0.5,)
        best, best_worth = 0, 0
        for share, flat in itertools.product(shares, tried):
            block = value.isel(dict(zip(names, np.unravel_index(flat, shape), strict=True)))
            if (worth := _worth(_sample(block, share).values.reshape(1, -1))[0]) > best_worth:
                best, best_worth = int(flat), worth
            if worth == 2:
                break
    return tuple(int(index) for index in np.unravel_index(best, shape))


def peak_of(volume: Quantity) -> tuple[dict[str, int], str] | None:
    """Where its slices should meet, and that place in words. None if it is empty."""
    if volume.value.size <= MOST_READ:
        return _centre_of_peak(volume)
    found = _climb_to_peak(volume.value)
    return (found, "the largest value found") if found else None


def _climb_to_peak(volume: xr.Variable) -> dict[str, int] | None:
    """A peak of a volume that is too large to read, which may be a local one; None if empty."""
    point, height = {str(name): size // 2 for name, size in volume.sizes.items()}, 0.0
    for plane in _starting_planes(volume):
        found, found_height = _highest(volume, plane)
        if found_height > 0:
            point, height = found, found_height
            break
    # Each plane through the best point so far may hold a better one.
    seen = []
    for name in list(point) * CLIMBING_ROUNDS:
        if height > 0 and (plane := {name: point[name]}) not in seen:
            seen.append(plane)
            found, found_height = _highest(volume, plane)
            if found_height > height:
                point, height = found, found_height
    return point if height > 0 else None


def _centre_of_peak(volume: Quantity) -> tuple[dict[str, int], str] | None:
    """The middle of the bins within half of the peak, or else the peak; None if all are empty.

    Under a broad beam the very highest bin is a matter of chance, and in air it may be one hit.
    So the peak is taken of the values less two errors, if any stand that far above their noise.
    """
    heights = np.abs(np.nan_to_num(volume.value[...].values), dtype=np.float32)
    is_tissue, matter = tissue_in(volume), ""
    if is_tissue is not None and heights[is_tissue].any() and heights[~is_tissue].any():
        heights, matter = heights * is_tissue, " in tissue"
    peak = np.unravel_index(heights.argmax(), heights.shape)
    if not heights[peak] > 0:
        return None
    if volume.errors[peak].values > 0.2 * heights[peak]:
        sure = heights - 2 * volume.errors[...].values.astype(np.float32)
        if sure.max() > 0:
            heights, peak = sure, np.unravel_index(sure.argmax(), heights.shape)
    high = np.nonzero(heights >= heights[peak] / 2)
    middle = tuple(round(np.average(each, weights=heights[high] / heights[peak])) for each in high)
    # The middle of a ring of high bins is low, but a slice through it still shows them.
    seen = max(heights.take(index, axis).max() for axis, index in enumerate(middle))
    is_fit = heights[middle] >= heights[peak] / 10 and seen >= 0.7 * heights[peak]
    place = middle if is_fit else peak
    where = "the peak" if heights[place] >= heights[peak] / 2 else "the middle of the highest bins"
    where += matter
    return {str(name): int(i) for name, i in zip(volume.value.dims, place, strict=True)}, where


def smallest_peak_of(importance: Quantity) -> dict[str, int]:
    """The smallest cell with the largest value. Wide cells of air may copy that of a target."""
    values = importance.value[...].values
    peaks = np.nonzero(values == values.max())
    pairs = list(zip(importance.axes, peaks, strict=True))
    smallest = np.prod([axis.sizes[cells] for axis, cells in pairs], axis=0).argmin()
    return {axis.name: int(cells[smallest]) for axis, cells in pairs}


def _worth(rows: Floats) -> NDArray[np.int_]:
    """For each row: 2 with a score, 1 with only zeros, 0 with no values."""
    return np.add((np.abs(rows) > 0).any(axis=1), np.isfinite(rows).any(axis=1), dtype=int)


def _sample(block: xr.Variable, share: float) -> xr.Variable:
    while block.size > MOST_SAMPLED:
        block = block[round(share * (block.shape[0] - 1))]
    return block


def _starting_planes(volume: xr.Variable) -> Iterator[dict[str, int]]:
    for share in (0.5, 0, 1, 0.25, 0.75):
        for name, size in reversed(list(volume.sizes.items())):
            yield {str(name): round(share * (size - 1))}


def _highest(volume: xr.Variable, plane: dict[str, int]) -> tuple[dict[str, int], float]:
    part = volume.isel(plane)
    values = np.fmax(np.abs(part.values), 0)
    place = np.unravel_index(values.argmax(), values.shape)
    found = {str(name): int(index) for name, index in zip(part.dims, place, strict=True)}
    return plane | found, float(values[place])
