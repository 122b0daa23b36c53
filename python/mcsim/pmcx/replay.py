"""MCX's replay, from Jacobian tallies.

MCX walks its detected photons again, and adds up their weighted paths or collisions in each voxel.
Here the run that detected them is repeated with a Jacobian tally, which estimates the same sums for
each unit of detected weight. The given photons supply that weight.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from mcsim.axis import Floats
from mcsim.pmcx.detection import SOURCE_SHIFT
from mcsim.pmcx.estimates import Estimate, in_voxels, widths
from mcsim.pmcx.fields import megahertz
from mcsim.pmcx.photons import detphoton, dettime, detweight
from mcsim.pmcx.settings import Settings, fail
from mcsim.pmcx.study import Study

# A column of `seeds` describes the whole run. `peers` counts the photons of that source and
# detector, which shows whether a replay was given them all.
SEED = np.dtype([("mark_and_photons", "<u8"), ("seed", "<u4"), ("peers", "<u4")])
PHOTON_BITS, MARK = 50, 0x2D63
# Sums that are weighted by time come from modulation that turns this far, in radians, by the last
# arrival.
SMALL_TURN = 0.03


def seeds_of(study: Study, numbers: NDArray[np.int64]) -> NDArray[np.uint8]:
    seeds = np.zeros(len(numbers), SEED)
    seeds["mark_and_photons"] = MARK << PHOTON_BITS | study.photons
    seeds["seed"] = study.seed
    _, group, counts = np.unique(numbers, return_inverse=True, return_counts=True)
    seeds["peers"] = counts[group]
    return np.asarray(seeds.view(np.uint8).reshape(-1, SEED.itemsize).T, np.uint8)


@dataclass
class Replay:
    """The photons that are to be replayed, and the run that they came from."""

    photons: int
    seed: int
    detp: NDArray[np.float32]
    seeds: NDArray[np.uint8]

    @staticmethod
    def of(settings: Settings) -> "Replay":
        seeds = np.asarray(settings.cfg["seed"])
        if seeds.ndim != 2 or len(seeds) != SEED.itemsize:
            fail("seed", "expected a number, or the `seeds` of a run with issaveseed")
        seeds = seeds.astype(np.uint8)
        runs = _unpacked(seeds)
        if (runs["mark_and_photons"] >> PHOTON_BITS != MARK).any():
            fail("seed", "these are another program's seeds; run the baseline with mcsim.pmcx too")
        if len(np.unique(runs[["mark_and_photons", "seed"]])) > 1:
            fail("seed", "these come from several runs; replay each by itself")
        if "detphotons" not in settings.cfg:
            fail("detphotons", "a replay needs the `detp` of the run that gave its seeds")
        given = settings.cfg["detphotons"]
        detp = np.asarray(given.get("data") if isinstance(given, Mapping) else given, np.float32)
        if detp.ndim != 2 or detp.shape[1] != len(runs):
            fail("detphotons", "this needs a column for each column of `seed`")
        photons = int(runs["mark_and_photons"][0]) % (1 << PHOTON_BITS)
        return Replay(photons, int(runs["seed"][0]), detp, seeds)


class Replayer:
    """Picks the photons that `replaydet`, `srcid` and the gates choose, and maps their sums."""

    def __init__(self, study: Study, replay: Replay) -> None:
        self._study = study
        settings = self._settings = study.settings
        study.require_labels("seed")
        self._choice = settings.whole("replaydet", 0, least=-1)
        count = len(settings.detectors)
        if self._choice > count or count == 0 or settings.has_face_detectors:
            fail("replaydet", f"a replay is of the {count} detectors of detpos, and of no face")
        if settings.normalisation == 2 and self._choice != -1:
            fail("isnormalized", "in a replay, 2 needs a replaydet of -1")
        media = study.media
        named = self._columns(replay.detp, len(media) - 1)
        detector = named.get("detid", np.ones(replay.detp.shape[1], int))
        source = named.get("srcid", np.full_like(detector, study.beams[0].number + 1)) - 1
        paths = {"ppath": named["ppath"], "prop": media, "unitinmm": study.grid.unit}
        chosen = np.isin(source, [beam.number for beam in study.beams])
        chosen &= (self._choice <= 0) | (detector == self._choice)
        _refuse_selections(replay.seeds[:, chosen], (source << SOURCE_SHIFT | detector)[chosen])
        time = dettime(paths)[0]
        chosen &= (time >= settings.gates.start) & (time <= settings.gates.end)
        self.detp, self.seeds = replay.detp[:, chosen], replay.seeds[:, chosen]
        self.weights = detweight(paths)[chosen]
        self._source, self._detector = source[chosen], detector[chosen]
        self.normaliser = 1.0
        self._omega = settings.omega if settings.output in ("rf", "rfmus") else 0.0
        if settings.output in ("wltof", "wptof") and chosen.any():
            self._omega = SMALL_TURN / time[chosen].max()
        for number in np.unique(self._detector):
            _refuse_overlap(settings.detectors, number)

    def sums(self) -> tuple[Estimate, tuple[int, ...]]:
        """The output, and the shape that pmcx gives it."""
        study, settings = self._study, self._settings
        detectors = len(settings.detectors) if self._choice == -1 else 1
        sources = len(study.beams) if settings.source_id < 0 else 1
        parts = 2 if settings.output in ("rf", "rfmus") else 1
        front = (*study.grid.shape, settings.gates.count)
        total = Estimate.zeros((*front, detectors, sources, parts))
        for place, beam in enumerate(study.beams):
            numbers = np.unique(self._detector[self._source == beam.number]).tolist()
            if not numbers:
                continue
            result = study.run(beam, {"tallies": self._tallies(numbers)})
            for number in numbers:
                weight = self.weights[(self._source == beam.number) & (self._detector == number)]
                for part, estimate in enumerate(self._parts(result, number)):
                    slot = total[..., (number - 1) % detectors, place % sources, part]
                    slot.add(estimate * weight.sum())
        if settings.normalisation:
            total.scale(self._factors(detectors, sources)[:, np.newaxis, np.newaxis])
        if sources * parts > 1:
            return total, (*front, detectors, sources * parts)
        return total, (*front, detectors) if detectors > 1 else front

    def _columns(self, detp: NDArray[np.float32], media: int) -> dict[str, NDArray[Any]]:
        columns = self._settings.columns
        if "p" not in columns or ("d" not in columns and len(self._settings.detectors) > 1):
            fail("savedetflag", "a replay needs D and P, in the baseline too")
        named = detphoton(detp, media, columns)
        rows = sum(np.size(array[0]) for name, array in named.items() if name != "srcid")
        if rows != len(detp):
            fail("detphotons", f"this has {len(detp)} rows, and savedetflag stands for {rows}")
        return named

    @property
    def _counts_collisions(self) -> bool:
        return self._settings.output in ("nscat", "rfmus", "wptof")

    def _tallies(self, numbers: list[int]) -> dict[str, Any]:
        gates = self._settings.gates
        modulated = {"frequency": megahertz(self._omega)} if self._omega else {}
        bins = {"voxels": "all", **gates.bins("arrival"), **modulated}
        jacobian = {"score": "jacobian", "bins": bins, "pairs": list(map(str, numbers))}
        tallies = {"flux": jacobian, "extra_readings": _reading(gates.bins("t"))}
        if modulated:
            tallies["extra_waves"] = _reading({**gates.bins("t"), **modulated})
        if self._counts_collisions:
            tallies["extra_mus"] = {**jacobian, "of": "mus"}
        return tallies

    def _parts(self, result: xr.DataTree, number: int) -> list[Estimate]:
        """MCX's sums for a unit of detected weight, with paths in voxel edges."""
        name, output = str(number), self._settings.output
        readings = _by_gate(result, "extra_readings", name)
        waves = _by_gate(result, "extra_waves", name) if self._omega else readings
        shares = waves / (readings.real.sum() or np.inf)
        parts = _weighted_paths(result["tallies/flux"].to_dataset().sel(pair=name), shares)
        if self._counts_collisions:
            # The sensitivity to mus is the path less the collisions over mus.
            less = _weighted_paths(result["tallies/extra_mus"].to_dataset().sel(pair=name), -shares)
            for part, other in zip(parts, less, strict=True):
                part.add(other)
            factor: Any = self._study.by_voxel("mus", "outputtype")[..., np.newaxis]
        else:
            factor = (-1 if output == "rf" else 1) / self._study.grid.unit
        if output in ("wltof", "wptof"):
            return [parts[1] * (factor / self._omega)]
        return [part * factor for part in parts]

    def _factors(self, detectors: int, sources: int) -> Floats:
        """MCX takes counts for lengths too, unless each detector has a map of its own."""
        unit = self._study.grid.unit
        if detectors == 1:
            is_raw = self._settings.normalisation == 2
            factors = np.array([unit * sources / (1 if is_raw else self.weights.sum() or np.inf)])
        else:
            weights = np.bincount(self._detector - 1, self.weights, detectors)
            divisors = np.where((weights > 0) & (self._settings.normalisation == 1), weights, 1)
            factors = (1 if self._counts_collisions else unit) / divisors
        self.normaliser = float(factors[-1])
        return factors


def _unpacked(seeds: NDArray[np.uint8]) -> NDArray[Any]:
    return np.ascontiguousarray(seeds.T).view(SEED)[:, 0]


def _refuse_selections(seeds: NDArray[np.uint8], numbers: NDArray[Any]) -> None:
    _, group, counts = np.unique(numbers, return_inverse=True, return_counts=True)
    if (counts[group] != _unpacked(seeds)["peers"]).any():
        fail("detphotons", "a replay takes all of a detector's photons, and not a selection")


def _refuse_overlap(detectors: Floats, number: int) -> None:
    """In MCX an earlier detector would take some of this one's light. A hole is the importer's."""
    own, earlier = detectors[number - 1], detectors[: number - 1]
    gaps = np.linalg.norm(earlier[:, :3] - own[:3], axis=1) - earlier[:, 3] - own[3]
    if len(others := np.flatnonzero((gaps < 0) & (earlier[:, 3] > 0))):
        fail("detpos", f"detector {number} overlaps {others[0] + 1}, so it cannot be replayed")


def _reading(bins: dict[str, Any]) -> dict[str, Any]:
    return {"score": "reading", **({"bins": bins} if bins else {})}


def _by_gate(result: xr.DataTree, name: str, detector: str) -> NDArray[Any]:
    """The sum of w exp(i omega t) over a detector's photons."""
    tally = result[f"tallies/{name}"].to_dataset().sel(detector=detector)
    sums: NDArray[Any] = tally["value"].values.ravel() * widths(tally, "t")
    if "lag" not in tally:
        return sums
    return np.asarray(sums * np.exp(1j * np.radians(np.nan_to_num(tally["lag"].values.ravel()))))


def _weighted_paths(tally: xr.Dataset, shares: NDArray[Any]) -> list[Estimate]:
    """Minus the derivative of each gate's sum: the real part, and any imaginary one."""

    def finite(name: str) -> Estimate:
        found = in_voxels(tally, name)
        return Estimate(np.nan_to_num(found.value), np.nan_to_num(found.errors))

    amplitude = finite("value")
    if "lag" not in tally:
        return [amplitude * shares]
    lag = finite("lag") * (np.pi / 180)
    real, imaginary = amplitude * shares.real, amplitude * shares.imag
    real.add(lag * shares.imag)
    imaginary.add(lag * -shares.real)
    return [real, imaginary]
