"""Gives each bin to the nearest vertex of the surface that it counts toward."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from mcsim.axis import Floats
from mcsim.channels import Indices
from mcsim.errors import InputError, RunWarning
from mcsim.sensitivities.bins import Bins, Sparse
from mcsim.sensitivities.surfaces import BRAIN, SCALP, Surface, surfaces_of
from mcsim.sensitivities.tissues import Tissues, chosen_tissues, default_tissues
from mcsim.words import listed, point

# In mm: how far a surface may be from its tissue, and how far it cannot.
NEAR, FAR = 3.0, 10.0
NOWHERE, UNKNOWN = -1, -2
SAMPLE = 2000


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
            _warn(f"no light reached what counts toward the surface ({self.rules})")
            return
        distance = self._moment / self._weight
        usual = max(FAR, self._bins.width, 2 * _spacing(self.vertices))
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
                counts[counts] = self._is_beneath(centres[counts], tree.data[nearest[counts]])
            self._owners[left[counts]] = numbers[nearest[counts]]
            self._distances[left[counts]] = distances[counts]

    def _is_beneath(self, centres: Floats, vertices: Floats) -> NDArray[np.bool_]:
        """Whether each is on the far side of its vertex, along the surface's normal there.

        Bare vertices have no normal, so it is that of a plane through the vertex's neighbours,
        turned toward the nearest optode.
        """
        tree, optodes = self._groups[BRAIN][1], np.concatenate(self._bins.probe.positions)
        distinct, places = np.unique(vertices, axis=0, return_inverse=True)
        outward = optodes[KDTree(optodes).query(distinct)[1]] - distinct
        if tree.n >= 3:
            patches = tree.data[tree.query(distinct, min(tree.n, 9))[1]]
            normals = np.linalg.svd(patches - patches.mean(axis=1, keepdims=True))[2][:, 2]
            outward = normals * np.sign((normals * outward).sum(axis=1, keepdims=True))
        return np.asarray(((centres - vertices) * outward[places.ravel()]).sum(axis=1) <= 1e-6)

    def _placed(self, surface: Surface) -> Surface:
        """The surface with its kind, after a check that it lies where the tissues do."""
        vertices, bins = surface.vertices, self._bins
        inside = _sample(vertices[bins.holds(vertices)])
        if not len(inside):
            raise InputError(self._misplaced("the surface is outside the tally's bins", vertices))
        if (
            len(vertices) > 20
            and np.ptp(vertices, axis=0).max() < np.ptp(bins.box, axis=0).max() / 200
        ):
            raise InputError(self._misplaced("the surface is far too small", vertices))
        kinds = [k for k in self._members if surface.kind in (None, k) and self._members[k].any()]
        if not kinds:
            return replace(surface, kind=surface.kind or self._kind_by_optodes(surface))
        gaps = {kind: self._gaps(inside, self._members[kind]) for kind in kinds}
        kind = min(gaps, key=lambda each: float(np.median(gaps[each])))
        near, gap = max(NEAR, bins.width), float(np.median(gaps[kind]))
        if gap > max(FAR, 2 * near):
            fault = f"the surface lies {gap:.3g} mm from the {kind}'s tissue"
            raise InputError(self._misplaced(fault, vertices))
        if (share := (gaps[kind] > near).mean()) > 0.2:
            fault = f"{share:.0%} of the surface is over {near:.2g} mm from the {kind}'s tissue"
            _warn(self._misplaced(fault, vertices))
        return replace(surface, kind=kind)

    def _gaps(self, vertices: Floats, is_member: NDArray[np.bool_]) -> Floats:
        return self._bins.nearest(vertices, among=is_member)[0]

    def _optode_gap(self, surface: Surface) -> float:
        """How far the optodes are from it, beyond what the spacing of its vertices explains."""
        distances = KDTree(surface.vertices).query(np.concatenate(self._bins.probe.positions))[0]
        return float(
            np.sqrt(max(np.median(distances) ** 2 - _spacing(surface.vertices) ** 2 / 2, 0))
        )

    def _kind_by_optodes(self, surface: Surface) -> str:
        is_scalp = len(surface.vertices) > 2 and self._optode_gap(surface) < NEAR
        return SCALP if is_scalp else BRAIN

    def _check_scalp(self, scalp: Surface) -> None:
        if (gap := self._optode_gap(scalp)) > max(NEAR, self._bins.width):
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


def _sample(vertices: Floats) -> Floats:
    return vertices[:: len(vertices) // SAMPLE + 1]


def _spacing(vertices: Floats) -> float:
    """The usual distance from a vertex to its neighbours. It is infinite for a lone one."""
    distances = KDTree(vertices).query(_sample(vertices), [min(max(len(vertices), 2), 4)])[0]
    return float(np.median(distances))


def _warn(message: str) -> None:
    warnings.warn(message, RunWarning, stacklevel=4)
