"""A rectangle in the world, and the coordinates in which it is drawn."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from mcsim.axis import Floats

# For each normal, the axes across and up.
SIDES = {"z": "xy", "y": "xz", "x": "yz"}
# What lies within this share of a picture's size from its plane looks as if it were in it.
NEAR_SHARE = 0.025


@dataclass(frozen=True, eq=False)
class Plane:
    """The point drawn at (a, b) is `origin + a * across + b * up` in the world."""

    origin: Floats
    across: Floats
    up: Floats
    limits: Floats  # The least and greatest a in the first row, and the same of b in the second.
    thickness: float = 0.0  # Of the slab that the picture stands for, such as one bin.
    is_revolved: bool = False  # Then a is the distance from the axis `up`, at any azimuth.

    @classmethod
    def square_to(cls, normal: str, at: float, low: ArrayLike, high: ArrayLike) -> "Plane":
        """The cut where the axis `normal` equals `at`, through a box with finite corners."""
        sides, unit = ["xyz".index(name) for name in SIDES[normal]], np.eye(3)
        limits = np.array([low, high], float).T[sides]
        return cls(at * unit["xyz".index(normal)], unit[sides[0]], unit[sides[1]], limits)

    @property
    def normal(self) -> Floats:
        return np.asarray(np.cross(self.across, self.up), float)

    @property
    def sides(self) -> Floats:
        return np.asarray(self.limits[:, 1] - self.limits[:, 0])

    @property
    def size(self) -> float:
        return float(self.sides.max())

    @property
    def nearness(self) -> float:
        """How far from the plane a thing may be, and still count as in it."""
        return max(self.thickness / 2, NEAR_SHARE * self.size)

    def in_world(self, a: ArrayLike, b: ArrayLike) -> Floats:
        """The points at these coordinates, which broadcast, with x, y and z on a last axis."""
        a, b = np.asarray(a), np.asarray(b)
        parts = zip(self.origin, self.across, self.up, strict=True)
        return np.stack([origin + (a * across + b * up) for origin, across, up in parts], axis=-1)

    def flat(self, points: ArrayLike) -> Floats:
        """Where points of the world are drawn, with a and b on the last axis."""
        drawn = self.flat_directions(np.asarray(points, float) - self.origin)
        if self.is_revolved:
            drawn[..., 0] = np.hypot(
                drawn[..., 0], (np.asarray(points) - self.origin) @ self.normal
            )
        return drawn

    def flat_directions(self, directions: ArrayLike) -> Floats:
        return np.asarray(np.asarray(directions, float) @ np.column_stack([self.across, self.up]))

    def offsets(self, points: ArrayLike) -> Floats:
        """How far points lie from the plane, along its normal."""
        offsets = (np.asarray(points, float) - self.origin) @ self.normal
        return np.asarray(offsets * (not self.is_revolved))

    def shows(self, drawn: Floats, margin: float = 0.01) -> NDArray[np.bool_]:
        """Whether each drawn point is in the rectangle, or within this share of it outside."""
        low, high = self.limits.T + np.outer([-margin, margin], self.sides)
        return np.asarray(((low <= drawn) & (drawn <= high)).all(axis=-1))

    def frame(self, axes: Axes) -> None:
        """Gives axes that have no limits yet the plane's, so that drawing does not move them."""
        if axes.get_autoscalex_on():
            axes.set_xlim(*self.limits[0])
        if axes.get_autoscaley_on():
            axes.set_ylim(*self.limits[1])
