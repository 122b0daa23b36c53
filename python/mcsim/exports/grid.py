"""The even Cartesian grid of a tally, which image formats need."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from mcsim.axis import SPACE, Floats
from mcsim.errors import InputError
from mcsim.oblique import ObliqueGrid


@dataclass(frozen=True)
class Grid:
    """Along the tally's own x, y and z, in the result's length unit."""

    shape: tuple[int, ...]
    corner: Floats
    spacing: Floats
    unit: str
    to_world: Floats  # A 4 x 4 matrix, which turns the bins of an oblique grid.

    @classmethod
    def of(cls, tally: xr.Dataset, oblique: ObliqueGrid | None = None) -> "Grid":
        """An axis that is not binned is one thin cell about 0, or the first layer of `oblique`."""
        if "r" in tally.dims:
            raise InputError("has rings of r, which are not Cartesian")
        if any(axis in tally.coords and axis not in tally.dims for axis in SPACE):
            raise InputError("has lost an axis to a selection; select with `at` instead")
        widths = {axis: even_width(tally, axis) for axis in SPACE if axis in tally.dims}
        if len(widths) < 2:
            raise InputError("has bins along fewer than two of x, y and z")
        even = {axis: width for axis, width in widths.items() if width is not None}
        if uneven := [axis for axis in widths if axis not in even]:
            raise InputError(f"has uneven bins along {' and '.join(uneven)}")
        thin = min(even.values())
        lows = {axis: float(tally[f"{axis}_bounds"].values[0, 0]) for axis in even}
        if oblique and "z" not in even:
            lows["z"], even["z"] = oblique.origin[2], oblique.spacing[2]
        return cls(
            shape=tuple(tally.sizes.get(axis, 1) for axis in SPACE),
            corner=np.array([lows.get(axis, -thin / 2) for axis in SPACE]),
            spacing=np.array([even.get(axis, thin) for axis in SPACE]),
            unit=tally[next(iter(even))].attrs["units"],
            to_world=oblique.to_world if oblique else np.eye(4),
        )


def even_width(tally: xr.Dataset, axis: str) -> float | None:
    """The width that all the bins of an axis have, if there is one."""
    low, high = tally[f"{axis}_bounds"].values.T
    width = float(high[-1] - low[0]) / len(low)
    drift = np.abs(low - low[0] - width * np.arange(len(low))).max()
    return width if drift <= 1e-6 * width else None


def other_axes(tally: xr.Dataset) -> list[str]:
    """Those beside x, y and z that have several entries, slowest first."""
    sizes = tally["value"].sizes
    return [str(axis) for axis in sizes if axis not in SPACE and sizes[axis] > 1]
