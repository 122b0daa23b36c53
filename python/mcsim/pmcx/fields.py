"""The maps of a forward run, `flux` and `dref`, in MCX's units and with its normalisation."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from mcsim.pmcx.beams import Beam
from mcsim.pmcx.engine import NO_DETECTORS, Entry
from mcsim.pmcx.estimates import Estimate, in_voxels, widths
from mcsim.pmcx.reflectance import Surface
from mcsim.pmcx.settings import ADJOINTS, Settings, fail
from mcsim.pmcx.study import Study


@dataclass
class Fields:
    """Maps are indexed [pattern, x, y, z, gate, source], and energies are in photon weights."""

    maps: dict[str, Estimate]
    entered: float = 0.0
    absorbed: float = 0.0
    normaliser: float = 1.0


def forward_fields(study: Study) -> Fields:
    settings = study.settings
    is_shared = settings.patterns > 1
    is_apart = not is_shared and (settings.source_id < 0 or settings.has_adjoint_sources)
    sources = len({beam.number for beam in study.beams}) if is_apart else 1
    shape = (settings.patterns, *study.grid.shape, settings.gates.count, sources)
    fields = Fields({"flux": Estimate.zeros(shape, settings.omega > 0)})
    tallies = {"flux": _tally(settings)}
    if settings.saves_reflectance and study.media_format == "svmc":
        fail("issaveref", "this is not supported with split voxels")
    surface = Surface(study.labels, study.grid) if settings.saves_reflectance else None
    if surface:
        fields.maps["dref"] = Estimate.zeros(shape)
        tallies |= surface.tallies(settings.gates)
        if study.labels.all():
            study.engine.warn("issaveref: dref is 0, since it is kept only in voxels of label 0")

    for beam in study.beams:
        result = study.run(beam, {**NO_DETECTORS, "tallies": tallies})
        entry = Entry.of(result)
        launched = _launched_weight(study, beam, entry)
        place = (beam.number * is_shared, ..., beam.number * is_apart)
        fields.maps["flux"][place].add(_deposits(study, result) * launched)
        if surface:
            fields.maps["dref"][place].add(surface.escaped(result, shape[1:-1]) * launched)
        fields.entered += launched * entry.entered
        fields.absorbed += launched * entry.absorbed
    if is_shared:
        # Shared photons have a weight of 1, whatever the patterns hold.
        fields.entered = study.photons * entry.entered / entry.reached
        fields.absorbed = study.photons * entry.absorbed / entry.reached
    if settings.normalisation:
        _normalise(study, fields)
    return fields


def megahertz(omega: float) -> float:
    return omega / (2e6 * np.pi)


def _tally(settings: Settings) -> dict[str, Any]:
    bins = {"voxels": "all", **settings.gates.bins("t")}
    if settings.omega:
        bins["frequency"] = megahertz(settings.omega)
    return {"score": "absorption" if settings.output == "energy" else "fluence", "bins": bins}


def _launched_weight(study: Study, beam: Beam, entry: Entry) -> float:
    """All the weight that MCX would launch for this beam, with what misses the tissue."""
    reach = study.precise_reach(beam.outline) if beam.outline else entry.reached
    return beam.photons * beam.weight / reach


def _deposits(study: Study, result: xr.DataTree) -> Estimate:
    """What MCX adds up for a unit of launched weight: energy, or weighted path in voxel edges."""
    tally = result["tallies/flux"].to_dataset()
    power = 3 if study.settings.output == "energy" else 2
    deposits = in_voxels(tally)
    deposits.scale(widths(tally, "t") * study.grid.unit**power)
    if "lag" not in tally:
        return deposits
    lag = in_voxels(tally, "lag") * (np.pi / 180)
    turn, spread = np.nan_to_num(lag.value), np.nan_to_num(lag.errors)
    return Estimate(
        deposits.value * np.exp(-1j * turn), np.hypot(deposits.errors, deposits.value * spread)
    )


def _normalise(study: Study, fields: Fields) -> None:
    """Divides by the weight that entered, a voxel's face for fluence, and a gate for flux."""
    settings = study.settings
    size = 1.0
    if settings.output not in ("energy", "length"):
        is_rate = settings.output != "fluence" and settings.output not in ADJOINTS
        size = study.grid.unit**2 * (settings.gates.step if is_rate else 1)
    weights = np.full(settings.patterns, fields.entered / fields.maps["flux"].value.shape[-1])
    if settings.patterns > 1:
        numbers = [beam.number for beam in study.beams]
        weights = weights * np.bincount(numbers, [beam.weight for beam in study.beams])
    if not np.all(np.abs(weights) > 1e-9 * study.photons * abs(study.beams[0].weight)):
        is_pattern = "Pattern" in study.beams[0].source and len(settings.rows("srcpos", 3, 4)) == 1
        whose = "a pattern's weights" if is_pattern else "the weights of the sources"
        fail("isnormalized", f"{whose} add up to 0, so set this to 0")
    factors = 1 / (weights * size)
    fields.normaliser = float(factors[0])
    for name, estimate in fields.maps.items():
        if name == "flux" or settings.normalisation != 2:
            estimate.scale(factors.reshape(-1, 1, 1, 1, 1, 1))
