"""Finds where a large volume has scores without reading it, from the chunks that its file holds.

A dense probe has a map of the whole head for each of hundreds of pairs, and nearly all is empty.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcsim.axis import Axis
from mcsim.pictures.quantity import Quantity
from mcsim.result_file import chunked_dataset
from mcsim.sensitivities.bins import GRID

Box = tuple[slice, ...]


@dataclass(frozen=True)
class StoredBoxes:
    """With no `names`, nothing is known and all must be read."""

    names: tuple[str, ...] = ()  # The axes other than those of space.
    # For each place on those axes that has chunks, the low and the high corner that hold them.
    corners: dict[tuple[int, ...], NDArray[np.intp]] = field(default_factory=dict)
    share: float = 1.0  # Of such a volume's bins, those within its box on average.

    @classmethod
    def of(cls, quantity: Quantity) -> "StoredBoxes":
        names = tuple(axis.name for axis in quantity.axes)
        dataset = chunked_dataset(quantity.value) if names[-3:] == GRID else None
        # A missing chunk is a case that has not run, if it reads as NaN.
        if dataset is None or dataset.fillvalue != 0 or math.prod(dataset.chunks[:-3]) > 1:
            return cls()
        offsets: list[Any] = []
        dataset.id.chunk_iter(lambda chunk: offsets.append(chunk.chunk_offset))
        starts: dict[tuple[int, ...], list[Any]] = {}
        for offset in offsets:
            starts.setdefault(offset[:-3], []).append(offset[-3:])
        sides, shape = dataset.chunks[-3:], dataset.shape[-3:]
        corners = {
            place: np.array([np.min(own, axis=0), np.minimum(np.max(own, axis=0) + sides, shape)])
            for place, own in starts.items()
        }
        shares = [np.prod((high - low) / shape) for low, high in corners.values()]
        return cls(names[:-3], corners, float(np.mean(shares))) if corners else cls()

    def entries_of(self, axis: Axis) -> NDArray[np.intp]:
        """All of them, but of pairs only those that light has reached."""
        if axis.name != "pair" or axis.name not in self.names:
            return np.arange(len(axis))
        return np.unique([place[self.names.index(axis.name)] for place in self.corners])

    def box_at(self, place: Mapping[str, int], part: Quantity) -> Box:
        """What must be read of `part`, which is the tally at that place."""
        key = tuple(int(place.get(name, 0)) for name in self.names)
        if not self.names or part.value.dims != GRID or min(key) < 0:
            return tuple(slice(0, length) for length in part.value.shape)
        low, high = self.corners.get(key, np.zeros((2, 3), np.intp)).tolist()
        return tuple(map(slice, low, high))
