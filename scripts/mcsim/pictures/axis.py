"""An axis of a result: its bins, swept values or names, and how users point at them."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from mcsim import selection
from mcsim.errors import InputError
from mcsim.pictures import words

Floats = NDArray[np.float64]
SPATIAL = ("x", "y", "z", "r")
# Inside one case. A sweep cannot use these names.
COUNTED = ("group", "material")


@dataclass(frozen=True, eq=False)
class Axis:
    name: str
    kind: Literal["binned", "swept", "named"]
    values: NDArray[Any]
    units: str = "1"
    bounds: Floats | None = None

    @classmethod
    def of(cls, group: xr.Dataset, name: str) -> "Axis":
        units = group[name].attrs.get("units", "1")
        if f"{name}_bounds" in group:
            return cls(name, "binned", group[name].values, units, group[f"{name}_bounds"].values)
        if f"{name}_names" in group:
            return cls(name, "named", group[f"{name}_names"].values.astype(str))
        # These numbers are not places on a line.
        if name in ("group", "rng.seed") or np.isinf(group[name].values).any():
            return cls(
                name, "named", np.array([words.amount(n) for n in group[name].values]), units
            )
        return cls(name, "swept", group[name].values, units)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def is_spatial(self) -> bool:
        return self.kind == "binned" and self.name in SPATIAL

    @property
    def label(self) -> str:
        return words.with_units(self.name, self.units)

    @property
    def edges(self) -> Floats:
        """Of the bins; on other axes, of unit cells about 0, 1, 2 ..."""
        if self.bounds is None:
            return np.arange(len(self) + 1, dtype=float) - 0.5
        return np.append(self.bounds[:, 0], self.bounds[-1, 1])

    @property
    def sizes(self) -> Floats:
        """What a tally is divided by in each bin."""
        if self.kind == "binned" and self.name == "r":
            return np.pi * np.diff(self.edges**2)
        if self.kind == "binned" and self.name == "angle":
            return -2 * np.pi * np.diff(np.cos(np.radians(self.edges)))
        return np.diff(self.edges)

    def part(self, key: slice | NDArray[np.intp]) -> "Axis":
        bounds = None if self.bounds is None else self.bounds[key]
        return replace(self, values=self.values[key], bounds=bounds)

    def entry(self, index: int) -> str:
        """One bin, value or name, in words."""
        if self.kind == "named":
            return words.followed_by(words.shortened(str(self.values[index])), self.units)
        if self.bounds is not None:
            return words.span(self.bounds[index, 0], self.bounds[index, 1], self.units)
        return words.amount(self.values[index], self.units)

    def index_of(self, wanted: object) -> int:
        """The place of a name, of the bin that holds a number, or of a swept value."""
        data = xr.Dataset(coords={self.name: self.values})
        if self.bounds is not None:
            data[f"{self.name}_bounds"] = (self.name, "side"), self.bounds, {"units": self.units}
        is_number = self.kind == "named" and isinstance(wanted, float)
        text = words.amount(self._number(wanted)) if is_number else str(wanted)
        return selection.index_at(data, self.name, text)

    def range_of(self, wanted: slice) -> slice:
        """The bins that overlap a range of numbers, either of whose ends may be open."""
        if self.bounds is None:
            raise InputError(f"{self.name} has no bins, so it takes one value and not a range")
        low = -np.inf if wanted.start in (None, "") else self._number(wanted.start)
        high = np.inf if wanted.stop in (None, "") else self._number(wanted.stop)
        inside = np.flatnonzero((self.bounds[:, 1] > low) & (self.bounds[:, 0] < high))
        if not inside.size:
            reach = words.span(self.edges[0], self.edges[-1], self.units)
            raise InputError(f"no bin of {self.name} is from {low:g} to {high:g}; it has {reach}")
        return slice(int(inside[0]), int(inside[-1]) + 1)

    def _number(self, wanted: object) -> float:
        try:
            return float(str(wanted))
        except ValueError:
            units = "" if self.units == "1" else f", in {self.units}"
            raise InputError(f"{self.name} takes a plain number{units}, not {wanted!r}") from None
