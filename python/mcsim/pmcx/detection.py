"""Detected photons, in the columns of MCX's `detp`.

MCX's photons take steps by `mus` alone and play no roulette, so that users can weigh them by their
paths for any absorption. mcsim's steps depend on `mua` too, so these come from a run without it.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from mcsim.pmcx.beams import Beam
from mcsim.pmcx.document import LABEL_FORMATS
from mcsim.pmcx.engine import label_of
from mcsim.pmcx.settings import fail
from mcsim.pmcx.study import Study

# MCX drops the columns that go by medium from these formats.
UNLABELLED = ("mua_float", "muamus_float", "muamus_half", "muamus_short", "asgn_byte")
BY_MEDIUM = {"s": "collisions", "p": "paths", "m": "momentum_transfer"}
FACE = -1  # The number of any face of the grid that detects.
SOURCE_SHIFT = 16
SHORTEST_TRIAL = 10_000


def columns_of(study: Study) -> str:
    columns = study.settings.columns
    if study.media_format in UNLABELLED:
        return "".join(letter for letter in columns if letter not in BY_MEDIUM)
    if study.media_format in (*LABEL_FORMATS, "svmc"):
        return columns
    if study.settings.number("ismomentum", 0):
        fail("ismomentum", f"a volume of '{study.media_format}' has no momentum by medium")
    if "savedetflag" in study.settings.cfg and set(columns) & set(BY_MEDIUM):
        fail("savedetflag", f"a volume of '{study.media_format}' has no S, P or M; try 'DXV'")
    return columns.replace("p", "")  # It was only the default.


def detected_photons(study: Study) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """`detp`, with a column for each photon, and each one's number of detector and source."""
    most, share = study.settings.most_saved, _share_to_run(study)
    table, numbers = _detect(study, share)
    if len(numbers) > most:
        study.engine.warn(
            f"maxdetphoton: about {len(numbers) / share:.3g} photons are detected, and only {most} "
            "are kept; raise it"
        )
    return table[:most].T, numbers[:most]


def _share_to_run(study: Study) -> float:
    """Of the photons. Once `maxdetphoton` are detected, more would only fill the disk."""
    most = study.settings.most_saved
    trial = max(most, SHORTEST_TRIAL) / study.photons
    if trial > 0.25:
        return 1.0
    warned = list(study.engine.warnings)
    count = len(_detect(study, trial)[1])
    study.engine.warnings = warned  # Few hits in the trial say nothing of the run.
    surely = count - 4 * math.sqrt(count)
    return min(1.0, trial * (1.1 * most + 200) / surely) if surely > 0 else 1.0


def _detect(study: Study, share: float) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """The sources' photons are interleaved, so that the first of them are a fair sample."""
    changes: dict[str, Any] = {"records": True, "roulette.below": 0, **_no_absorption(study)}
    tables, numbers, places = [], [], []
    for beam in study.beams:
        whole = beam.photons / study.precise_reach(beam.source)
        result = study.engine.run(beam.source, max(round(whole * share), 1), beam.seed, changes)
        records, number = _first_detections(result)
        if len(study.beams) > 1:
            number |= (beam.number + 1) << SOURCE_SHIFT
        tables.append(_table(study, beam, records, number))
        numbers.append(number)
        places.append(records["history"].values / whole)
    order = np.argsort(np.concatenate(places), kind="stable")
    return np.concatenate(tables)[order], np.concatenate(numbers)[order]


def _no_absorption(study: Study) -> dict[str, Any]:
    changes: dict[str, Any] = {f"materials.{name}.mua": 0 for name in study.scenario["materials"]}
    maps = study.scenario["geometry"]["voxels"].get("maps", {})
    if "mua" in maps:
        changes["geometry.voxels.maps"] = {name: maps[name] for name in maps if name != "mua"}
    return changes


def _first_detections(result: xr.DataTree) -> tuple[xr.Dataset, NDArray[np.int64]]:
    """MCX gives a photon to a face that detects, or else to the first detector that it meets."""
    records = result["records"].to_dataset()
    names = result["tallies/detectors"].to_dataset()["detector_names"].values
    numbers = np.array([int(name) if name.isdigit() else FACE for name in names])
    number = numbers[records["detector"].values]
    order = np.lexsort((number, records["history"].values))
    first = order[np.unique(records["history"].values[order], return_index=True)[1]]
    return records.load().isel({records["history"].dims[0]: first}), number[first]


def _entering_weight(study: Study, beam: Beam) -> float:
    """The mean over the photons that reach the tissue, since MCX launches the others again."""
    if not beam.outline:
        return beam.weight
    return beam.weight * study.precise_reach(beam.source) / study.precise_reach(beam.outline)


def _table(
    study: Study, beam: Beam, records: xr.Dataset, number: NDArray[np.int64]
) -> NDArray[np.float32]:
    """A row for each photon. Lengths are in voxels."""
    unit = study.grid.unit

    def by_medium(letter: str) -> NDArray[Any]:
        table = np.zeros((len(number), len(study.engine.document["Domain"]["Media"])), np.float32)
        labels = [label_of(name) for name in records["material"].values]
        table[:, labels] = records[BY_MEDIUM[letter]].values
        return table[:, 1:]

    def vectors(prefix: str) -> NDArray[Any]:
        return np.stack([records[prefix + axis].values for axis in "xyz"], axis=1)

    def stokes() -> NDArray[Any]:
        """Both programs refer it to the meridian plane, but their V have opposite signs."""
        q, u, v = (records[f"stokes_{name}"].values for name in "quv")
        return np.stack([np.ones_like(q), q, u, -v], axis=1)

    columns: dict[str, Callable[[], NDArray[Any]]] = {
        "d": lambda: number[:, np.newaxis],
        "s": lambda: by_medium("s").astype(np.uint32).view(np.float32),  # MCX stores the bits.
        "p": lambda: by_medium("p") / unit,
        "m": lambda: by_medium("m"),
        "x": lambda: vectors("") / unit,
        "v": lambda: vectors("direction_"),
        "w": lambda: records["weight"].values[:, np.newaxis] * _entering_weight(study, beam),
        "i": stokes,
    }
    wanted = [columns[letter]().astype(np.float32) for letter in columns_of(study)]
    return np.concatenate([np.empty((len(number), 0), np.float32), *wanted], axis=1)
