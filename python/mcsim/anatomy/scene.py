"""What there is to draw of one case, in the world's coordinates and the scenario's unit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mcsim.axis import Floats

Kind = Literal["layers", "voxels", "solids", "tetrahedra", "cells"]
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) / 2
_TURN = np.linspace(0, 2 * np.pi, 49)
CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


@dataclass(frozen=True, eq=False)
class Samples:
    """Materials and regions count from 0, and are -1 in the surroundings or in no region."""

    material: NDArray[np.int32]
    region: NDArray[np.int32]
    density: NDArray[np.float32] | None = None  # In g/cm3, for X-rays.


@dataclass(frozen=True, eq=False)
class Beam:
    """A source, or one part of a mix, with rays that the kernels' own code has drawn."""

    name: str
    position: Floats
    direction: Floats
    starts: Floats
    directions: Floats
    active: bool = True  # It belongs to the case's source.
    orbit: Floats | None = None  # Its position in each view.


@dataclass(frozen=True, eq=False)
class Detector:
    name: str
    position: Floats
    direction: Floats | None
    radius: float
    inner_radius: float = 0
    size: Floats | None = None  # The two sides of a rectangle.
    # The unit vectors along those sides. If it has no direction, they are x and y.
    sides: Floats = field(default_factory=lambda: np.eye(3)[:2])

    def rims(self, sides: Floats | None = None) -> list[Floats]:
        """Closed lines in the world, the outer one first. A sphere can be cut along any `sides`."""
        shapes = [self.radius * CIRCLE] + [self.inner_radius * CIRCLE] * bool(self.inner_radius)
        shapes = shapes if self.size is None else [self.size * SQUARE]
        return [self.position + each @ (self.sides if sides is None else sides) for each in shapes]


@dataclass(frozen=True, eq=False)
class Camera:
    name: str
    position: Floats  # Of the middle of its lens.
    axes: Floats  # In rows: the image's u and v, and the way that it looks.
    size: Floats  # Of its field, in the focal plane.
    focus: float
    is_parallel: bool  # It is orthographic.
    aperture: float = 0  # The diameter of its lens, if the scenario gives that.
    sine: float = 0  # Otherwise, that of the half angle of the rays that it takes.

    @property
    def field(self) -> Floats:
        """A closed line around what it sees of the focal plane."""
        middle = self.position + self.focus * self.axes[2]
        return np.asarray(middle + self.size * SQUARE @ self.axes[:2])

    @property
    def lens(self) -> Floats:
        """A closed line around it. That of an orthographic camera is as large as its field."""
        if self.is_parallel:
            return np.asarray(self.field - self.focus * self.axes[2])
        radius = self.aperture / 2 or self.focus * self.sine / max(1 - self.sine**2, 1e-2) ** 0.5
        return np.asarray(self.position + radius * CIRCLE @ self.axes[:2])

    @property
    def sight_lines(self) -> Floats:
        """The two ends of the line from the lens to each corner of the field."""
        starts = self.lens[:4] if self.is_parallel else np.tile(self.position, (4, 1))
        return np.stack([starts, self.field[:4]], axis=1)


@dataclass(frozen=True, eq=False)
class Panel:
    name: str
    corners: Floats  # In order around it.


@dataclass(frozen=True, eq=False)
class TallyBounds:
    name: str
    corners: Floats | None  # Of the box that its bins cover; the index is 4 z + 2 y + x.
    points: Floats | None


@dataclass(frozen=True, eq=False)
class Anatomy:
    unit: str
    particle: str
    kind: Kind
    materials: list[str]
    regions: list[str]
    bounds: Floats  # The low and the high corner. Layers are endless in x and y, and may be in z.
    faces: Floats  # The z of each face of layers.
    spacing: Floats | None  # Of voxels or stored samples. None if it is exact at any zoom.
    sources: list[Beam]
    detectors: list[Detector]
    panels: list[Panel]
    tallies: list[TallyBounds]
    locate: Callable[[Floats], Samples]
    cameras: list[Camera] = field(default_factory=list)

    def sample(self, points: ArrayLike) -> Samples:
        """What lies at each of the points, which have the shape (..., 3)."""
        return self.locate(np.asarray(points, float))

    def sample_at_random(self, count: int) -> Samples:
        """What lies at so many points within its bounds. Each call takes the same points."""
        shares = np.random.default_rng(0).random((count, 3))
        return self.sample(self.bounds[0] + shares * np.ptp(self.bounds, axis=0))


def anatomy_in(
    study: Mapping[str, Any],
    scene: Mapping[str, Any],
    source: int,
    locate: Callable[[Floats], Samples],
) -> Anatomy:
    """From the program's descriptions of a study and of one of its points."""
    corners = np.array(scene["corners"], float)
    bounds = np.array([corners.min(axis=0), corners.max(axis=0)])
    faces = np.zeros(0)
    if scene["layers"]:  # JSON has null for infinity.
        faces = np.cumsum([0.0, *(thickness or np.inf for _, thickness in scene["layers"])])
        bounds = np.array([[-np.inf, -np.inf, 0], [np.inf, np.inf, faces[-1]]])
    return Anatomy(
        unit=study["unit"],
        particle=study["particle"],
        kind=scene["kind"],
        materials=scene["materials"],
        regions=scene["regions"],
        bounds=bounds,
        faces=faces[np.isfinite(faces)],
        spacing=_optional(scene, "spacing"),
        sources=[_beam(each, source) for each in scene["beams"]],
        detectors=[_detector(each) for each in scene["detectors"]],
        panels=[Panel(each["name"], np.array(each["corners"][source])) for each in scene["panels"]],
        tallies=[
            TallyBounds(each["name"], _optional(each, "corners"), _optional(each, "points"))
            for each in scene["tallies"]
        ],
        locate=locate,
        cameras=[_camera(each) for each in scene["cameras"]],
    )


def _optional(entry: Mapping[str, Any], key: str) -> Floats | None:
    return np.array(entry[key], float) if entry.get(key) else None


def _beam(entry: Mapping[str, Any], source: int) -> Beam:
    position, direction, starts, directions = (
        np.array(entry[key], float) for key in ("position", "direction", "starts", "directions")
    )
    active, orbit = entry["source"] == source, _optional(entry, "orbit")
    return Beam(entry["name"], position, direction, starts, directions, active, orbit)


def _detector(entry: Mapping[str, Any]) -> Detector:
    return Detector(
        entry["name"],
        np.array(entry["position"], float),
        _optional(entry, "direction"),
        entry["radius"],
        entry["inner_radius"],
        _optional(entry, "size"),
        np.array(entry["sides"], float),
    )


def _camera(entry: Mapping[str, Any]) -> Camera:
    """If the program was not given the surface that it focuses on, its focus is NaN."""
    position, axes, size = (np.array(entry[key], float) for key in ("position", "axes", "size"))
    optics = (entry[key] for key in ("is_parallel", "aperture", "sine"))
    return Camera(entry["name"], position, axes, size, entry.get("focus", np.nan), *optics)
