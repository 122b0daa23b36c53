"""Arrays with standard errors, taken from tallies and laid out as MCX's are."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray


@dataclass
class Estimate:
    """The error of a complex value is the root of the summed variances of its two parts."""

    value: NDArray[Any]
    errors: NDArray[Any]

    @staticmethod
    def zeros(shape: tuple[int, ...], is_complex: bool = False) -> "Estimate":
        value = np.zeros(shape, np.complex64 if is_complex else np.float32, order="F")
        return Estimate(value, np.zeros(shape, np.float32, order="F"))

    def __getitem__(self, place: Any) -> "Estimate":
        return Estimate(self.value[place], self.errors[place])

    def __mul__(self, factor: Any) -> "Estimate":
        return Estimate(self.value * factor, self.errors * np.abs(factor))

    def add(self, independent: "Estimate") -> None:
        self.value += independent.value
        np.hypot(self.errors, independent.errors, out=self.errors)

    def scale(self, factor: Any) -> None:
        self.value *= factor
        self.errors *= np.abs(factor)

    def named(self, name: str, shape: tuple[int, ...]) -> dict[str, NDArray[Any]]:
        arrays = {name: self.value, f"{name}_errors": self.errors}
        return {key: array.reshape(shape, order="F") for key, array in arrays.items()}


def in_voxels(tally: xr.Dataset, name: str = "value") -> Estimate:
    """One array of a tally, indexed [x, y, z, gate]."""

    def arranged(array: xr.DataArray) -> NDArray[Any]:
        values: NDArray[Any] = array.isel(frequency=0, missing_dims="ignore").values
        values = values.astype(np.float32).T
        return values if values.ndim == 4 else values[..., np.newaxis]

    return Estimate(arranged(tally[name]), arranged(tally[f"{name}_errors"]))


def widths(tally: xr.Dataset, axis: str) -> NDArray[Any]:
    """Those of the bins that a tally's value was divided by, or 1 if it has no such axis."""
    if axis not in tally.dims:
        return np.ones(1, np.float32)
    return np.asarray(np.diff(tally[f"{axis}_bounds"].values)[:, 0], np.float32)
