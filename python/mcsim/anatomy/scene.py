"""What there is to draw of one case, in the world's coordinates and the scenario's unit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mcsim.axis import Floats

Kind = Literal["layers", "voxels", "solids", "tetrahedra"]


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

    def sample(self, points: ArrayLike) -> Samples:
        """What lies at each of the points, which have the shape (..., 3)."""
        return self.locate(np.asarray(points, float))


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
    )
