"""Cuts an array that may not fit in memory into pieces."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import product

# 32 MB of doubles: thick enough that few of a result's chunks are inflated more than twice.
VALUES = 1 << 22

Slab = dict[Hashable, slice]


def in_order(sizes: Mapping[Hashable, int], most: int) -> Iterator[Slab]:
    """Slabs of at most `most` elements, which follow one another in C order over `sizes`."""
    shape = list(sizes.values())
    return _tiles(sizes, [most // math.prod(shape[place + 1 :]) for place in range(len(shape))])


def cubes(sizes: Mapping[Hashable, int], most: int) -> Iterator[Slab]:
    """Slabs of at most `most` elements that are near cubes, as the file's chunks are."""
    sides = list(sizes.values())
    while math.prod(sides) > most:
        sides[sides.index(max(sides))] = (max(sides) + 1) // 2
    return _tiles(sizes, sides)


def _tiles(sizes: Mapping[Hashable, int], sides: Sequence[int]) -> Iterator[Slab]:
    cuts = [
        [slice(start, min(start + side, size)) for start in range(0, size, side)]
        for size, side in zip(sizes.values(), (max(side, 1) for side in sides), strict=True)
    ]
    for slices in product(*cuts):
        yield dict(zip(sizes, slices, strict=True))
