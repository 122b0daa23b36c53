"""The map of one channel at a time: the exact Jacobian, or the product of two fluences."""

import re
import warnings
from functools import lru_cache
from typing import Any

import numpy as np

from mcsim.axis import Floats
from mcsim.channels import Channel, Probe
from mcsim.errors import InputError, RunWarning
from mcsim.sensitivities.bins import GRID, Bins, Sparse, SparseReader

Point = tuple[int, ...]
# Of all the fluences that are kept at once, counting dark bins too.
MOST_KEPT_BINS = 1 << 29
EDGE_SHARE = 0.01
# The noise of about this many channels is looked at, since it takes a second read.
NOISE_SAMPLE, NOISY = 8, 0.2


class Jacobian:
    """The maps of a `jacobian` tally, in mm."""

    def __init__(self, bins: Bins, errors: bool) -> None:
        tally, probe = bins.tally, bins.probe
        self._points, self._mm = probe.points, probe.mm
        self._reader = SparseReader(
            tally["value_errors" if errors else "value"].variable, bins.space
        )
        ends = (tally[f"pair_{end}"].values.astype(int) for end in ("source", "detector"))
        self._pairs = {
            (probe.all_sources[source], probe.detectors[detector]): place
            for place, (source, detector) in enumerate(zip(*ends, strict=True))
        }
        in_probe = [c for c in probe.channels if c in self._pairs] if probe.lists_channels else []
        real = [pair for pair in self._pairs if pair[0] in probe.sources]
        self.channels = list(dict.fromkeys([*in_probe, *real]))
        if not self.channels:
            raise InputError("every pair of the Jacobian starts at a detector")
        length = probe.scenario["units"]["length"]
        self.attributes = {
            "units": re.sub(rf"\b{length}\b", "mm", tally["value"].attrs["units"]),
            "method": "jacobian",
        }

    def __call__(self, channel: Channel, point: Point) -> Sparse:
        bins, values = self._reader.read(
            {**self._points.place(point), "pair": self._pairs[channel]}
        )
        return bins, values * self._mm


class FluenceProduct:
    """The adjoint approximation of the Jacobian, from the fluences of a source and a detector.

    By reciprocity, a detector of etendue G outside the tissue sees light at a place of index n as
    G (n_outside / n)^2 times the radiance that it would give there as a source. If both radiances
    are isotropic, a bin of volume V has G (n_outside / n)^2 V F_s F_d / (4 pi reading). The exact
    map adds up to the mean path, so that fixes the constant here. It holds for any kind of optode,
    and has less noise than the reading and the far fluences have.
    """

    def __init__(self, bins: Bins, errors: bool) -> None:
        self._bins, self._probe, self._errors = bins, bins.probe, errors
        if not bins.probe.has_adjoints:
            raise InputError(
                "the product needs each detector to have run as a source; run with `adjoint: true`"
            )
        self.channels = [(s, d) for s, d in bins.probe.channels if s != d]
        self.attributes = {
            "units": "mm",
            "method": "fluence_product",
            "approximation": "not the exact Jacobian, but the product of the source's and the "
            "detector's fluence, scaled to the channel's mean path",
        }
        self._readers = {
            name: SparseReader(bins.tally[name].variable, bins.space)
            for name in ("value", "value_errors")
        }
        self._read = lru_cache(max(MOST_KEPT_BINS // bins.count, 4))(self._read_anew)
        self._point: Point | None = None
        self._weights = bins.volumes
        self._unchecked = set(self.channels[:: len(self.channels) // NOISE_SAMPLE + 1])
        self._may_be_cut = bins.space == GRID and not _covers_grid(bins)
        paths = bins.probe.tree["tallies/detector_paths"].to_dataset()
        self._paths, self._path_errors = (
            dict(
                zip(self.channels, bins.probe.points.take(each, self.channels).sum(-1), strict=True)
            )
            for each in (paths["value"], paths["value_errors"])
        )
        if self._may_be_cut and not bins.holds(np.concatenate(bins.probe.positions)).all():
            raise InputError("the product needs a fluence whose bins reach all the optodes")

    def __call__(self, channel: Channel, point: Point) -> Sparse:
        if point != self._point:
            self._read.cache_clear()
            self._point, self._weights = point, self._weights_at(point)
        source, detector = channel
        bins, of_detector = self._read(detector, "value")
        of_source = self._at(bins, source, "value")
        is_lit = of_source > 0
        bins, of_source, of_detector = bins[is_lit], of_source[is_lit], of_detector[is_lit]
        values = self._weights[bins] * of_source * of_detector
        path = self._paths[channel][point]
        if not path > 0 or not len(bins):
            return bins[:0], values[:0]
        if self._may_be_cut:
            self._check_edges(bins, values)
        values *= path * self._probe.mm / values.sum()
        if not self._errors and channel not in self._unchecked:
            return bins, values
        errors = values * (
            self._at(bins, source, "value_errors") / of_source
            + self._at(bins, detector, "value_errors") / of_detector
            + self._path_errors[channel][point] / path
        )
        if channel in self._unchecked:
            self._check_noise(channel, float(np.linalg.norm(errors) / np.linalg.norm(values)))
        return bins, errors if self._errors else values

    def _check_noise(self, channel: Channel, noise: float) -> None:
        """Precise readings hide it, since no reading tells of a detector's light at a source."""
        self._unchecked.remove(channel)
        if noise > NOISY:
            self._unchecked.clear()
            warnings.warn(
                f"the product's map of {self._probe.name(channel)} has an error of {noise:.0%} of "
                "its norm. `until` and steering do not watch a detector's light at the sources, so "
                "run more histories, use coarser bins, or take the exact Jacobian",
                RunWarning,
                stacklevel=2,
            )

    def _read_anew(self, optode: str, array: str) -> Sparse:
        place = self._probe.points.place(self._point or ())
        source = self._probe.all_sources.index(optode)
        bins, values = self._readers[array].read({**place, "source": source})
        return bins.astype(np.uint32), values.astype(np.float32)

    def _at(self, wanted: Any, optode: str, array: str) -> Floats:
        bins, values = self._read(optode, array)
        dense = np.zeros(self._bins.count, np.float32)
        dense[bins] = values
        return np.asarray(dense[wanted], float)

    def _weights_at(self, point: Point) -> Floats:
        """V / n^2, but for a constant."""
        indices = _indices(self._probe, point)
        if np.ptp(indices) == 0:
            return self._bins.volumes
        try:
            materials = self._bins.materials
        except InputError as error:
            message = f"{error}. So the product takes all materials to have one refractive index"
            warnings.warn(message, RunWarning, stacklevel=2)
            return self._bins.volumes
        # A voxel whose centre is outside may still hold some of the tissue.
        return np.asarray(
            self._bins.volumes / np.append(indices, np.median(indices))[materials] ** 2
        )

    def _check_edges(self, bins: Any, values: Floats) -> None:
        """What lies beyond the bins is added to the rest. The brightest face is the skin."""
        places = zip(np.unravel_index(bins, self._bins.shape), self._bins.shape, strict=True)
        faces = [values[each == end].sum() for each, size in places for end in (0, size - 1)]
        if (share := sorted(faces)[-2] / values.sum()) > EDGE_SHARE:
            self._may_be_cut = False
            warnings.warn(
                f"{share:.0%} of a channel's map is in the outermost bins of the fluence. If the "
                "tissue goes on beyond them, the product is too high; widen them",
                RunWarning,
                stacklevel=2,
            )


def _covers_grid(bins: Bins) -> bool:
    voxels = bins.probe.scenario["geometry"].get("voxels")
    if voxels is None:
        return False
    origin, spacing, shape = (np.array(voxels[k], float) for k in ("origin", "spacing", "shape"))
    low, high = np.array([bins.tally[f"{a}_bounds"].values[[0, -1], [0, 1]] for a in "xyz"]).T
    return bool(
        (low < origin + spacing / 2).all() & (high > origin + spacing * (shape - 0.5)).all()
    )


def _indices(probe: Probe, point: Point) -> Floats:
    """The refractive index of each material."""
    if "materials" not in probe.tree.children:
        return np.array([each["n"] for each in probe.scenario["materials"].values()], float)
    stored = probe.tree["materials"].to_dataset()["n"]
    return np.asarray(stored.isel(probe.points.place(point), missing_dims="ignore"))
