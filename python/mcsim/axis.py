"""An axis of a result: its bins, swept values or names, and how users point at them."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from mcsim import words
from mcsim.errors import InputError

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
# For each axis, a name, a number, or a range as a slice or as the text LOW:HIGH.
Places = Mapping[str, object]

SPACE = ("x", "y", "z")
SPATIAL = (*SPACE, "r", "u", "v")
POINT_COLUMNS = ["at_x", "at_y", "at_z"]


@dataclass(frozen=True, eq=False)
class Axis:
    name: str
    kind: Literal["binned", "swept", "named"]
    values: NDArray[Any]
    units: str = "1"
    bounds: Floats | None = None
    is_endless: bool = False  # Its outer bins hold all that lies beyond them.
    points: Floats | None = None  # The x, y and z of each entry, on the axis of a point tally.
    caption: str = ""  # What its values are, if its name does not say.

    @classmethod
    def of(cls, group: xr.Dataset, name: str) -> "Axis":
        units = group[name].attrs.get("units", "1")
        if f"{name}_bounds" in group:
            return cls(name, "binned", group[name].values, units, group[f"{name}_bounds"].values)
        if f"{name}_names" in group:
            return cls(name, "named", group[f"{name}_names"].values.astype(str))
        if group[name].attrs.get("columns") == POINT_COLUMNS:
            points = np.column_stack([group[column].values for column in POINT_COLUMNS])
            numbers = group[name].values.astype(int).astype(str)
            return cls(name, "named", numbers, group["at_x"].attrs["units"], points=points)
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
        return words.with_units(self.caption or self.name, self.units)

    @property
    def edges(self) -> Floats:
        """Of the bins; on other axes, of unit cells about 0, 1, 2 ..."""
        if self.bounds is None:
            return np.arange(len(self) + 1, dtype=float) - 0.5
        return np.append(self.bounds[:, 0], self.bounds[-1, 1])

    @property
    def reach(self) -> str:
        """From the first edge to the last, in words."""
        return self._span(self.edges[0], self.edges[-1])

    @property
    def sizes(self) -> Floats:
        """What a tally is divided by in each bin."""
        if self.kind == "binned" and self.name == "r":
            return np.pi * np.diff(self.edges**2)
        if self.kind == "binned" and self.name == "angle":
            return -2 * np.pi * np.diff(np.cos(np.radians(self.edges)))
        return np.diff(self.edges)

    def part(self, key: slice | Indices) -> "Axis":
        bounds = None if self.bounds is None else self.bounds[key]
        points = None if self.points is None else self.points[key]
        return replace(self, values=self.values[key], bounds=bounds, points=points)

    def coarsened(self, step: int) -> "Axis":
        """With so many neighbours joined as one bin. The last bin may hold fewer."""
        bounds = bounds_between(np.append(self.edges[:-1:step], self.edges[-1]))
        return replace(self, values=bounds.mean(axis=1), bounds=bounds)

    def along_line(self) -> "Axis | None":
        """Its points as places on a line, if they lie on one: by a coordinate, or by distance."""
        if self.points is None or not (spans := np.ptp(self.points, axis=0)).any():
            return None
        longest = int(spans.argmax())
        if np.count_nonzero(spans) == 1:
            return replace(
                self, kind="swept", values=self.points[:, longest], caption="xyz"[longest]
            )
        ends = self.points[:, longest].argmin(), self.points[:, longest].argmax()
        start, end = self.points[sorted(ends)]
        offsets, length = self.points - start, np.linalg.norm(end - start)
        # Any two points are on a line. Others may miss theirs by the digits that were typed.
        misses = np.linalg.norm(np.cross(offsets, end - start), axis=1) / length
        if len(self) < 3 or misses.max() > 0.01 * length:
            return None
        caption = f"distance from {words.point(start)}"
        return replace(self, kind="swept", values=np.linalg.norm(offsets, axis=1), caption=caption)

    def entry(self, index: int) -> str:
        """One bin, value or name, in words."""
        if self.points is not None:
            return words.followed_by(words.point(self.points[index]), self.units)
        if self.kind == "named":
            return words.followed_by(words.shortened(str(self.values[index])), self.units)
        if self.bounds is not None:
            return self._span(self.bounds[index, 0], self.bounds[index, 1])
        return words.amount(self.values[index], self.units)

    def bare_entry(self, index: int) -> str:
        """One value, name or point in full, with no unit."""
        if self.points is not None:
            return words.point(self.points[index])
        entry = self.values[index]
        return str(entry) if self.kind == "named" else words.amount(entry)

    def pick(self, wanted: object) -> int | slice:
        """The place of one entry, or those of a range."""
        if isinstance(wanted, str) and self.kind != "named" and wanted.count(":") == 1:
            wanted = slice(*wanted.split(":"))
        return self._range_of(wanted) if isinstance(wanted, slice) else self.index_of(wanted)

    def slice_of(self, wanted: object) -> slice:
        """As `pick`, but one entry is a range too, so that a selection keeps the axis."""
        key = self.pick(wanted)
        return key if isinstance(key, slice) else slice(key, key + 1)

    def index_of(self, wanted: object) -> int:
        """The place of a name, of the bin that holds a number, of a swept value or of a point."""
        if self.points is not None:
            return self._point_of(wanted, self.points)
        if self.kind == "binned":
            return self._bin_of(self._number(wanted))
        if self.kind == "named":
            matches = self.values == str(wanted)
            if not matches.any():  # Names can be numbers, and then 1.0 is 1.
                with suppress(ValueError):
                    matches = self.values == words.amount(float(str(wanted)))
        else:
            # Within what six printed digits can say, and then the nearest.
            distances = np.abs(self.values - self._number(wanted))
            matches = (distances == distances.min()) & (distances <= 1e-5 * np.abs(self.values))
        if not matches.any():
            choices = words.listed(map(self.bare_entry, range(len(self))))
            raise InputError(f"{self.name} has no {wanted}; it has {choices}")
        return int(matches.argmax())

    def _span(self, low: float, high: float) -> str:
        # In space, an edge that should be 0 is often a rounding error away from it. An energy or a
        # time can really be that small, since logarithmic bins span many decades.
        noise = 1e-9 * (high - low) if self.is_spatial else 0
        low, high = (0 if abs(edge) < noise else edge for edge in (low, high))
        return words.span(low, high, self.units)

    def _point_of(self, wanted: object, points: Floats) -> int:
        """By its number, or by its x, y and z."""
        matches = np.zeros(len(self), bool)
        with suppress(TypeError, ValueError):
            given: Any = wanted.strip("()[] ").split(",") if isinstance(wanted, str) else wanted
            numbers = np.array(given, float).ravel()
            if numbers.size == 1:
                matches = self.values.astype(float) == numbers
            elif numbers.size == 3:  # Within what six printed digits can say, and then the nearest.
                distances = np.abs(points - numbers).max(axis=1)
                matches = (distances == distances.min()) & (distances <= 1e-5 * abs(points).max())
        if not matches.any():
            choices = words.listed(f"{n} {self.bare_entry(i)}" for i, n in enumerate(self.values))
            raise InputError(f"{self.name} has no point {wanted}; it has {choices}")
        return int(matches.argmax())

    def _bin_of(self, number: float) -> int:
        edges = self.edges
        if self.is_endless:
            number = float(np.clip(number, edges[0], edges[-1]))
        # An edge that was worked out, such as 0.30000000000000004, counts as the one typed.
        slack = 1e-9 * np.diff(edges)
        if not edges[0] - slack[0] <= number <= edges[-1] + slack[-1]:
            raise InputError(
                f"{self.name} = {number:g} is outside the bins, which run from {self.reach}"
            )
        return int(np.searchsorted(edges[:-1] - slack, number, side="right")) - 1

    def _range_of(self, wanted: slice) -> slice:
        """The bins that overlap a range of numbers, either of whose ends may be open."""
        if self.bounds is None:
            raise InputError(f"{self.name} has no bins, so it takes one value and not a range")
        low = -np.inf if wanted.start in (None, "") else self._number(wanted.start)
        high = np.inf if wanted.stop in (None, "") else self._number(wanted.stop)
        slack = 1e-9 * np.diff(self.edges)
        lows, highs = self.bounds.T
        inside = np.flatnonzero((highs - slack > low) & (lows + slack < high))
        if not inside.size:
            raise InputError(
                f"no bin of {self.name} is from {low:g} to {high:g}; it has {self.reach}"
            )
        return slice(int(inside[0]), int(inside[-1]) + 1)

    def _number(self, wanted: object) -> float:
        try:
            return float(str(wanted))
        except ValueError:
            units = "" if self.units == "1" else f", in {self.units}"
            raise InputError(f"{self.name} takes a plain number{units}, not {wanted!r}") from None


def bounds_between(edges: Floats) -> Floats:
    """A row with the low and the high edge of each bin."""
    return np.column_stack([edges[:-1], edges[1:]])


def check_axes(at: Places, axes: Iterable[str]) -> None:
    known = list(dict.fromkeys(axes))
    for name in at:
        if name not in known:
            raise InputError(f"there is no axis {name!r}; there are {words.listed(known)}")
