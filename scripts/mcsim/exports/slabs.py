"""Reads an array that may not fit in memory, piece by piece."""

import math
from collections.abc import Hashable, Iterator, Mapping
from itertools import product

# 32 MB of doubles: thick enough that few of a result's chunks are inflated more than twice.
VALUES = 1 << 22

Slab = dict[Hashable, slice]


def slabs(sizes: Mapping[Hashable, int], most: int) -> Iterator[Slab]:
    """Slices of at most `most` elements, which follow one another in C order over `sizes`."""
    shape = list(sizes.values())
    cuts = []
    for place, size in enumerate(shape):
        step = max(1, most // math.prod(shape[place + 1 :]))
        cuts.append([slice(start, min(start + step, size)) for start in range(0, size, step)])
    for slices in product(*cuts):
        yield dict(zip(sizes, slices, strict=True))
