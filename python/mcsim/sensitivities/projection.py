"""Gives each bin to the nearest vertex of the surface that it counts toward."""

import contextlib
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from mcsim.axis import Floats, Indices
from mcsim.errors import InputError, RunWarning
from mcsim.sensitivities.bins import Bins, Sparse
from mcsim.sensitivities.depth import depth_of, distances_to, heights_over, sample, spacing
from mcsim.sensitivities.surfaces import BRAIN, SCALP, Surface, surfaces_of
from mcsim.sensitivities.tissues import Tissues, chosen_tissues, default_tissues
from mcsim.words import listed, point

# In mm: how far a surface may be from its tissue, and how far it cannot.
NEAR, FAR = 3.0, 10.0
NOWHERE, UNKNOWN = -1, -2


class Projection:
    """Vertices are found only for the bins that light reached, as the maps come."""

    def __init__(
        self, bins: Bins, onto: Any, tissues: Tissues | None, within: float | None
    ) -> None:
        if within is not None and not within > 0:
            raise InputError(f"within must be a length above 0, not {within}")
        self._bins, self._takes_all = bins, tissues == "all"
        self._within = np.inf if within is None else within * bins.probe.mm
        surfaces, self._members = surfaces_of(onto, bins)
        self._rules = dict.fromkeys(self._members, "the head model's mask")
        if self._members:
            self._check_scalp(surfaces[1])
        elif not self._takes_all:
            self._count(default_tissues(bins, "the brain is not told by its tissue") or {})
        self._leeway = 0.0  # How far above the surface what counts toward it is meant to reach.
        if self._is_all_brain():
            self.surfaces = self._placed_in_brain(surfaces)
        else:
            self.surfaces = [self._placed(surface) for surface in surfaces]
        self.vertices = np.concatenate([surface.vertices for surface in self.surfaces])
        self.is_brain = np.concatenate([[s.kind == BRAIN] * len(s.vertices) for s in self.surfaces])
        self._is_chosen = tissues is not None
        if tissues is not None and not self._takes_all:
            self._count(chosen_tissues(bins, tissues, BRAIN if self.is_brain.any() else SCALP))
        kinds = {BRAIN: self.is_brain, SCALP: ~self.is_brain}
        groups = {"all": self.is_brain | ~self.is_brain} if self._takes_all else kinds
        self._groups = {
            kind: (np.flatnonzero(own), KDTree(self.vertices[own]))
            for kind, own in groups.items()
            if own.any()
        }
        self._owners = np.full(bins.count, UNKNOWN, np.int32)
        self._distances = np.zeros(bins.count, np.float32)
        self._weight = self._moment = 0.0

    def __call__(self, sparse: Sparse) -> Floats:
        """The sum at each vertex."""
        bins, values = sparse
        if len(new := bins[self._owners[bins] == UNKNOWN]):
            self._assign(new)
        owners = self._owners[bins]
        counts = owners != NOWHERE
        weights = abs(values[counts])
        self._weight += float(weights.sum())
        self._moment += float((weights * self._distances[bins[counts]]).sum())
        return np.bincount(owners[counts], values[counts], len(self.vertices)).astype(float)

    @property
    def rules(self) -> str:
        """What counted toward each kind of surface, in words."""
        others = {"all": "every tissue", BRAIN: "all beneath it", SCALP: "all that is left"}
        reach = f", within {self._within:g} mm" if self._within < np.inf else ""
        return "; ".join(f"{k}: {self._rules.get(k, others[k])}{reach}" for k in self._groups)

    def check_distances(self) -> None:
        """Once all maps have come: whether their values lay near the vertices that got them."""
        if not self._weight:
            fault = f"no light reached what counts toward the surface ({self.rules})"
            _warn(self._misplaced(fault, self.vertices))
            return
        distance = self._moment / self._weight
        usual = max(FAR, self._bins.width, 2 * spacing(self.vertices)) + self._leeway
        fault = f"the sensitivity lies {distance:.3g} mm from its nearest vertices, on average"
        if distance > 3 * usual:
            raise InputError(self._misplaced(fault, self.vertices))
        if distance > usual and not self._is_chosen:
            _warn(self._misplaced(fault, self.vertices) + ". For a patch, give `within`")

    def _count(self, tissues: dict[str, list[str]]) -> None:
        for kind, names in tissues.items():
            self._members[kind], self._rules[kind] = self._bins.made_of(names), listed(names)

    def _assign(self, bins: Indices) -> None:
        self._owners[bins] = NOWHERE
        for kind, (numbers, tree) in self._groups.items():
            left = bins[self._owners[bins] == NOWHERE]
            left = left[self._members[kind][left]] if kind in self._members else left
            centres = self._bins.centres(left)
            distances, nearest = tree.query(centres, distance_upper_bound=self._within, workers=-1)
            counts = np.isfinite(distances)
            if kind == BRAIN and kind not in self._members:
                optodes = np.concatenate(self._bins.probe.positions)
                heights = heights_over(tree, nearest[counts], centres[counts], optodes)
                counts[counts] = heights <= 1e-6
            self._owners[left[counts]] = numbers[nearest[counts]]
            self._distances[left[counts]] = distances[counts]

    def _is_all_brain(self) -> bool:
        """Whether the brain is all there is, so that its tissue says nothing of a surface."""
        if BRAIN not in self._members or self._members[SCALP].any():
            return False
        if self._members[BRAIN].any():
            with contextlib.suppress(InputError):  # The optodes may have no one position.
                gaps = self._bins.gaps(self._bins.probe.positions[1], self._members[BRAIN])
                return bool(gaps.min() < self._bins.width)
        return False

    def _placed_in_brain(self, given: list[Surface]) -> list[Surface]:
        """They share all of it, unless a scalp's is to have what lies above a brain's."""
        members, self._members = self._members, {}
        surfaces = [self._placed(surface) for surface in given]
        if len({each.kind for each in surfaces}) > 1 or any(s.kind == SCALP for s in given):
            self._rules = {}
            return surfaces
        self._members = members
        # One in too large a unit is deep too, but it is small.
        vertices = np.concatenate([each.vertices for each in surfaces])
        self._leeway = min(depth_of(vertices, self._bins), np.ptp(vertices, axis=0).max() / 2)
        return [replace(surface, kind=BRAIN) for surface in surfaces]

    def _placed(self, surface: Surface) -> Surface:
        """The surface with its kind, after a check that it lies where the tissues do."""
        vertices, bins = surface.vertices, self._bins
        inside = sample(vertices[bins.holds(vertices)])
        if not len(inside):
            raise InputError(self._misplaced("the surface is outside the tally's bins", vertices))
        if (
            len(vertices) > 20
            and np.ptp(vertices, axis=0).max() < np.ptp(bins.box, axis=0).max() / 200
        ):
            raise InputError(self._misplaced("the surface is far too small", vertices))
        gaps = {
            kind: bins.gaps(inside, is_member)
            for kind, is_member in self._members.items()
            if surface.kind in (None, kind) and is_member.any()
        }
        kind = surface.kind or self._kind(vertices, gaps.get(BRAIN))
        if kind in gaps:
            self._check_gaps(vertices, kind, gaps[kind])
        else:
            self._check_in_tissue(vertices)
        return replace(surface, kind=kind)

    def _kind(self, vertices: Floats, from_brain: Floats | None) -> str:
        """A scalp's is nearer to the outer boundary than to the brain, or else lies on it.

        The scalp's own tissue cannot tell, since it may reach down to the cortex.
        """
        deepest = min(NEAR, self._bins.width) if from_brain is None else np.median(from_brain)
        return SCALP if depth_of(vertices, self._bins) < deepest else BRAIN

    def _check_gaps(self, vertices: Floats, kind: str, gaps: Floats) -> None:
        near, gap = max(NEAR, self._bins.width), float(np.median(gaps))
        if gap > max(FAR, 2 * near):
            fault = f"the surface lies {gap:.3g} mm from the {kind}'s tissue"
            raise InputError(self._misplaced(fault, vertices))
        if (share := (gaps > near).mean()) > 0.2:
            fault = f"{share:.0%} of the surface is over {near:.2g} mm from the {kind}'s tissue"
            _warn(self._misplaced(fault, vertices))

    def _check_in_tissue(self, vertices: Floats) -> None:
        """Only beside the detectors, since a plane may reach out of a round head elsewhere."""
        bins = self._bins
        try:
            detectors, is_tissue = bins.probe.positions[1], bins.materials >= 0
        except InputError:
            return
        beside = vertices[KDTree(vertices).query(detectors)[1]]
        if is_tissue.any():
            gap = np.median(bins.gaps(beside, is_tissue) - bins.gaps(detectors, is_tissue))
            if gap > max(NEAR, bins.width):
                _warn(
                    self._misplaced(f"the surface lies {gap:.3g} mm outside the tissue", vertices)
                )

    def _check_scalp(self, scalp: Surface) -> None:
        optodes = np.concatenate(self._bins.probe.positions)
        gap = float(np.median(distances_to(scalp.vertices, optodes)))
        if gap > max(NEAR, self._bins.width):
            fault = f"the optodes lie {gap:.3g} mm from the head model's scalp"
            if gap > FAR:
                raise InputError(self._misplaced(fault, scalp.vertices))
            _warn(self._misplaced(fault, scalp.vertices))

    def _misplaced(self, fault: str, vertices: Floats) -> str:
        own, bins = (
            f"{point(np.round(each.min(axis=0), 3))} to {point(np.round(each.max(axis=0), 3))} mm"
            for each in (vertices, self._bins.box)
        )
        return (
            f"{fault}. Is it in another frame or unit than the scenario? It reaches from {own}, "
            f"and the bins from {bins}"
        )


def _warn(message: str) -> None:
    warnings.warn(message, RunWarning, stacklevel=4)
