"""The group /geometry of a result: a grid of materials, and where the optodes snapped to."""

from dataclasses import replace
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from mcsim.anatomy.scene import Anatomy, Beam, Camera, Detector, Samples
from mcsim.axis import Floats

# A point on a face belongs to the cell above it, as in the kernels, however it was rounded.
NUDGE = 1e-6


class StoredGeometry:
    def __init__(self, group: xr.DataTree) -> None:
        self._group = group.to_dataset()
        self.is_exact = bool(group.attrs["exact"])
        self.spacing = np.array(group.attrs["spacing"], float)
        self._origin = np.array(group.attrs["origin"], float)
        self._axes = np.reshape(group.attrs["directions"], (3, 3))
        self._shape = np.array(group["material"].shape[::-1])

    def sample(self, points: Floats, densities: Floats | None) -> Samples:
        """`densities` are those of the materials, for X-rays."""
        offsets = (points.reshape(-1, 3) - self._origin) @ (self._axes.T / self.spacing) + NUDGE
        inside = np.ones(len(offsets), bool)
        cells = np.zeros(len(offsets), np.intp)
        for axis in (2, 1, 0):
            along = offsets[:, axis]
            inside &= (along >= 0) & (along < self._shape[axis])
            cells = cells * self._shape[axis] + np.where(inside, along, 0).astype(np.intp)

        def looked_up(name: str) -> NDArray[np.float32]:
            values = self._group[name].values.ravel()[cells] if name in self._group else 0
            return np.where(inside, values, 0).reshape(points.shape[:-1])

        material, region = (looked_up(name).astype(np.int32) - 1 for name in ("material", "region"))
        if densities is None:
            return Samples(material, region)
        own = looked_up("density") if "density" in self._group else densities[material]
        return Samples(material, region, np.where(material < 0, 0, own).astype(np.float32))

    def amounts(
        self, densities: Floats, scale: float, regions: int
    ) -> dict[str, dict[str, list[float]]]:
        """As the program gives them. `scale` takes a stored density to the unit of `densities`."""
        materials = self._group["material"].values.ravel()
        if "density" in self._group:
            weights = scale * self._group["density"].values.ravel()
        else:
            weights = np.append(0, densities)[materials]
        cell, found = self.spacing.prod(), {}
        for kind, count in (("material", len(densities)), ("region", regions)):
            if count:
                cells = np.where(materials > 0, self._group[kind].values.ravel(), 0)
                volumes, masses = (np.bincount(cells, w, count + 1)[1:] for w in (None, weights))
                found[kind] = {"volumes": list(cell * volumes), "masses": list(cell * masses)}
        return found

    def placed(self, anatomy: Anatomy, first: Anatomy) -> Anatomy:
        """Moves the optodes, which are as the scenario gives them, to where they snapped.

        Only those of the sweep's first point are stored, so any that the sweep has moved stay.
        """
        beams = zip(anatomy.sources, first.sources, *self._placements("beam"), strict=False)
        widths = self._group.get("detector_widths", [None] * len(first.detectors))
        detectors = zip(
            anatomy.detectors, first.detectors, *self._placements("detector"), widths, strict=False
        )
        foci = np.asarray(self._group.get("camera_foci", []))
        return replace(
            anatomy,
            spacing=self.spacing,
            sources=[
                _moved(beam, position, direction) if _is_as(beam, given) else beam
                for beam, given, position, direction in beams
            ],
            detectors=[
                _snapped(detector, *place) if _is_as(detector, given) else detector
                for detector, given, *place in detectors
            ],
            cameras=list(map(_focused, anatomy.cameras, first.cameras, foci)),
        )

    def _placements(self, kind: str) -> list[Floats]:
        names = f"{kind}_positions", f"{kind}_directions"
        return [self._group[name].values for name in names if name in self._group]


def _is_as(optode: Beam | Detector, other: Beam | Detector) -> bool:
    return np.array_equal(optode.position, other.position) and np.array_equal(
        np.asarray(optode.direction), np.asarray(other.direction)
    )


def _snapped(detector: Detector, position: Floats, axis: Floats, width: Any) -> Detector:
    """An older result has no `width`, so there the sides are only turned with the detector."""
    if not axis.any():
        return replace(detector, position=position, direction=None)
    if width is None:
        width = _least_turn(np.cross(*detector.sides), axis) @ detector.sides[0]
    sides = np.array([width, np.cross(axis, width)])
    return replace(detector, position=position, direction=axis, sides=sides)


def _focused(camera: Camera, first: Camera, focus: float) -> Camera:
    """One that a sweep has moved is taken to focus as deep as it did at first."""
    if np.isfinite(camera.focus):
        return camera
    middle = first.position + focus * first.axes[2]
    return replace(camera, focus=float((middle - camera.position) @ camera.axes[2]))


def _least_turn(start: Floats, end: Floats) -> Floats:
    """Two reflections make the least turn that takes one direction to another."""
    turn = _reflection(end)
    return turn @ _reflection(start + end) if np.linalg.norm(start + end) > 1e-9 else turn


def _moved(beam: Beam, position: Floats, direction: Floats) -> Beam:
    turn = _least_turn(beam.direction, direction)
    return replace(
        beam,
        position=position,
        direction=direction,
        starts=position + (beam.starts - beam.position) @ turn.T,
        directions=beam.directions @ turn.T,
    )


def _reflection(normal: Floats) -> Floats:
    reflection: Floats = np.eye(3) - 2 * np.outer(normal, normal) / (normal @ normal)
    return reflection
