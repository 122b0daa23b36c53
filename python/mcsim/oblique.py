"""Where the bins of an oblique grid lie in the world."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from mcsim.axis import Floats


@dataclass(frozen=True, eq=False)
class ObliqueGrid:
    """Its own coordinates are `origin` plus the distance along each axis."""

    origin: Floats
    spacing: Floats
    rotation: Floats  # Its columns are the grid's axes.

    @classmethod
    def of(cls, scenario: Any) -> "ObliqueGrid | None":
        """The grid of `scenario_words`, if it has one and that is oblique."""
        voxels = scenario["geometry"].get("voxels", {})
        if "axes" not in voxels:
            return None
        origin, spacing, axes = (np.array(voxels[k], float) for k in ("origin", "spacing", "axes"))
        return cls(origin, spacing, axes.T)

    @property
    def to_world(self) -> Floats:
        """The 4 x 4 matrix from its own coordinates."""
        affine = np.eye(4)
        affine[:3, :3] = self.rotation
        affine[:3, 3] = self.in_world(np.zeros(3))
        return affine

    @property
    def tilt(self) -> float:
        """The largest angle between one of its axes and the world's, in degrees."""
        return float(np.degrees(np.arccos(np.clip(self.rotation.diagonal().min(), -1, 1))))

    def in_world(self, own: Floats) -> Floats:
        """The points have x, y and z on their last axis."""
        return np.asarray(self.origin + (own - self.origin) @ self.rotation.T)

    def in_grid(self, world: Floats) -> Floats:
        return self.origin + np.asarray(world - self.origin) @ self.rotation


def is_on_grid(tally: xr.Dataset | xr.DataTree) -> bool:
    """Whether its x, y and z are an oblique grid's own, and not the world's."""
    return "affine" in tally.attrs
