"""Runs what a dict asks for, and gathers pmcx's result."""

import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mcsim.pmcx.adjoint import adjoint_jacobians
from mcsim.pmcx.detection import columns_of, detected_photons
from mcsim.pmcx.document import Document
from mcsim.pmcx.engine import Grid
from mcsim.pmcx.fields import forward_fields
from mcsim.pmcx.replay import Replay, Replayer, seeds_of
from mcsim.pmcx.settings import ADJOINTS, Settings
from mcsim.pmcx.study import Study


@dataclass
class Output:
    arrays: dict[str, Any]  # What pmcx returns.
    grid: Grid
    columns: str  # The letters of the rows of `detp`.
    media: list[Any]  # As in the JSON, from label 0.
    warnings: list[str]


def simulate(settings: Settings, base: Document | None = None) -> Output:
    """`base` is the rest of an MCX input, with the volume and its media, if the dict has none."""
    started = time.perf_counter()
    replay = Replay.of(settings) if settings.is_replay else None
    run = (replay.photons, replay.seed) if replay else (settings.photons(), settings.draw_seed())
    with tempfile.TemporaryDirectory(prefix="mcsim-", ignore_cleanup_errors=True) as folder:
        study = Study(settings, base or {}, *run, Path(folder))
        columns = columns_of(study) if settings.saves_photons else ""
        arrays: dict[str, Any] = {}
        if settings.number("dumpmask", 0):
            study.require_labels("dumpmask")
            arrays["vol"] = np.asfortranarray(study.labels, np.uint32)
        arrays |= _replayed(study, replay) if replay else _forward(study)
    if "stat" in arrays:
        milliseconds = round(1e3 * (time.perf_counter() - started))
        arrays["stat"] |= {"runtime": milliseconds, "unitinmm": study.grid.unit, "workload": [1.0]}
    media = study.engine.document["Domain"]["Media"]
    if settings.is_polarised:
        media = study.media.tolist()
        arrays["prop"] = np.asfortranarray(study.media.T, np.float32)
    return Output(arrays, study.grid, columns, list(media), study.engine.warnings)


def _forward(study: Study) -> dict[str, Any]:
    settings = study.settings
    arrays = _maps(study) if settings.saves_field else {}
    numbers = np.empty(0, np.int64)
    if settings.saves_photons:
        detp, numbers = detected_photons(study)
        if len(numbers):  # pmcx leaves the key out otherwise.
            arrays["detp"] = detp
    if settings.number("issaveseed", 0):
        arrays["seeds"] = seeds_of(study, numbers)
    return arrays


def _maps(study: Study) -> dict[str, Any]:
    fields = forward_fields(study)
    patterns, width, *middle, sources = fields.maps["flux"].value.shape
    is_adjoint = study.settings.output in ADJOINTS
    last = () if sources == 1 else (sources,) if is_adjoint else (1, sources)
    arrays: dict[str, Any] = {}
    for name, estimate in fields.maps.items():
        arrays |= estimate.named(name, (patterns * width, *middle, *last))
    if is_adjoint:
        arrays |= adjoint_jacobians(study, fields.maps["flux"][0])
    arrays["stat"] = _stat(study.photons, fields.entered, fields.absorbed, fields.normaliser)
    return arrays


def _replayed(study: Study, replay: Replay) -> dict[str, Any]:
    replayer = Replayer(study, replay)
    count = len(replayer.weights)
    arrays: dict[str, Any] = {}
    if study.settings.saves_field:
        sums, shape = replayer.sums()
        arrays |= sums.named("flux", shape)
        absorbed = count - replayer.weights.sum()
        arrays["stat"] = _stat(count, count, absorbed, replayer.normaliser)
    if study.settings.saves_photons and count:
        arrays["detp"] = np.asfortranarray(replayer.detp)
    if study.settings.number("issaveseed", 0):
        arrays["seeds"] = replayer.seeds
    return arrays


def _stat(photons: int, entered: float, absorbed: float, normaliser: float) -> dict[str, Any]:
    energies = {"energytot": float(entered), "energyabs": float(absorbed)}
    return {"nphoton": photons, **energies, "normalizer": normaliser}
