"""Splits MCX's sources and patterns into beams, which run one at a time.

MCX launches again each photon that misses, so every source sends the same number into the tissue
however much of it misses. Its photons may also start with a weight, while mcsim's are drawn in
proportion to it. A beam has what is needed to undo both differences.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mcsim.axis import Floats
from mcsim.pmcx.document import Document
from mcsim.pmcx.settings import Settings, fail


@dataclass(frozen=True)
class Beam:
    source: Document  # As in MCX's JSON.
    number: int  # The row of its source or its pattern, from 0.
    photons: int  # Those that are to enter the tissue.
    weight: float  # The mean at launch, over those that MCX would launch.
    seed: int = 0
    # The source that launches evenly wherever MCX would, if this one is uneven.
    outline: Document | None = None


def beams_of(settings: Settings, photons: int, seed: int, folder: Path) -> list[Beam]:
    sources = _sources(settings)
    if settings.patterns > 1 and len(sources) > 1:
        fail("srcnum", "several patterns cannot go with several sources, as in MCX")
    if settings.source_id > len(sources):
        fail("srcid", f"there are only {len(sources)} sources")
    if settings.has_adjoint_sources:
        sources += _detectors_as_sources(settings)
    is_one = settings.source_id > 0 and not settings.has_adjoint_sources
    numbers = [settings.source_id - 1] if is_one else range(len(sources))
    if photons < len(numbers):
        fail("nphoton", "there must be a photon for each source")
    beams: list[Beam] = []
    for place, number in enumerate(numbers):
        source, weight = sources[number]
        share = (photons + place) // len(numbers)
        beam = Beam(source, number, share, weight * _mean_of_stripes(source), 0, _unstriped(source))
        if source["Type"] in ("pattern", "pattern3d"):
            beams += _pattern_beams(settings, beam, folder)
        elif settings.patterns > 1:
            fail("srcnum", "several patterns need the srctype 'pattern' or 'pattern3d'")
        else:
            beams.append(beam)
    # Beams are added up, so each needs random numbers of its own.
    return [replace(beam, seed=seed + (place << 32)) for place, beam in enumerate(beams)]


def has_idle_spread(settings: Settings) -> bool:
    """Whether srcdir asks a pencil to spread. MCX does so only with a table or adjoint sources."""
    return (
        settings.text("srctype", "pencil") == "pencil"
        and "angleinvcdf" not in settings.cfg
        and not settings.has_adjoint_sources
        and not np.isfinite(settings.rows("srcdir", 3, 4)[:, 3]).all()
    )


def _sources(settings: Settings) -> list[tuple[Document, float]]:
    """Each source, and the weight of its photons."""
    positions = settings.rows("srcpos", 3, 4)
    tables = {"Pos": positions[:, :3]}
    columns = (("srcdir", "Dir", 3), ("srcparam1", "Param1", 1), ("srcparam2", "Param2", 1))
    for key, name, least in columns:
        is_given = key in settings.cfg or key == "srcdir"
        table = settings.rows(key, least, 4) if is_given else np.zeros((1, 4))
        if len(table) not in (1, len(positions)):
            fail(key, f"this has {len(table)} rows, and srcpos has {len(positions)}")
        tables[name] = np.broadcast_to(table, (len(positions), 4))
    if not np.isfinite(positions).all():
        fail("srcpos", "expected finite numbers")
    if not np.isfinite(tables["Dir"][:, :3]).all():
        fail("srcdir", "the first three numbers must be finite; only a fourth may be nan or inf")
    if has_idle_spread(settings):
        tables["Dir"] = tables["Dir"][:, :3]
    common: Document = {"Type": settings.text("srctype", "pencil")}
    if "angleinvcdf" in settings.cfg:
        common["AngleInverseCDF"] = settings.array("angleinvcdf").ravel(order="F")
    return [
        ({**common, **{name: table[row] for name, table in tables.items()}}, weight or 1.0)
        for row, weight in enumerate(positions[:, 3].tolist())
    ]


def _detectors_as_sources(settings: Settings) -> list[tuple[Document, float]]:
    directions = settings.rows("detdir", 3, 4)
    if len(directions) != len(settings.detectors):
        fail("detdir", "this needs a row for each row of detpos")
    return [
        ({"Type": "disk", "Pos": place[:3], "Dir": direction, "Param1": [abs(place[3])]}, 1.0)
        for place, direction in zip(settings.detectors, directions, strict=True)
    ]


def _mean_of_stripes(source: Document) -> float:
    """The mean weight that a Fourier source gives its photons, and 1 for any other."""

    def mean_wave(cycles: float, phase: float) -> complex:
        return complex(np.sinc(cycles) * np.exp(1j * np.pi * (cycles + 2 * phase)))

    if source["Type"] == "fourier":
        along, phase = divmod(source["Param1"][3], 1)
        across, damping = divmod(source["Param2"][3], 1)
    elif source["Type"] == "fourierx":
        along, across, phase, damping = source["Param2"]
    elif source["Type"] == "fourierx2d":
        along, across, phase, other_phase = source["Param2"]
        return (1 + mean_wave(along, phase).imag * mean_wave(across, other_phase).imag) / 2
    else:
        return 1.0
    return float(1 + (1 - damping) * (mean_wave(along, phase) * mean_wave(across, 0)).real) / 2


def _unstriped(source: Document) -> Document | None:
    """The outline of a Fourier source: one with no cycles and no phase, which is even."""
    if source["Type"] == "fourier":
        return {**source, **{name: [*source[name][:3], 0] for name in ("Param1", "Param2")}}
    if source["Type"] in ("fourierx", "fourierx2d"):
        return {**source, "Type": "fourierx", "Param2": [0, 0, 0, 0]}
    return None


def _refuse_other_size(source: Document, pixels: int) -> None:
    """Counts that are no counts at all are left to the importer."""
    if source["Type"] == "pattern3d":
        counts, given = source["Param1"][:3], "srcparam1 counts"
    else:
        counts, given = [source["Param1"][3], source["Param2"][3]], "srcparam1 and srcparam2 count"
    if min(counts) >= 1 and np.prod(counts) != pixels:
        sizes = " x ".join(f"{count:g}" for count in counts)
        fail("srcpattern", f"a pattern has {pixels} pixels, but {given} {sizes}")


def _pattern_beams(settings: Settings, beam: Beam, folder: Path) -> Iterator[Beam]:
    """A beam for each pattern, and another for its negative pixels.

    MCX launches nothing from the dark pixels of a lone pattern. Patterns that share photons each
    get them all, from every pixel and with no weight from `srcpos`.
    """
    values = settings.array("srcpattern").ravel(order="F")
    if values.size % settings.patterns or not np.isfinite(values).all():
        fail("srcpattern", f"expected finite numbers for {settings.patterns} patterns of one size")
    _refuse_other_size(beam.source, values.size // settings.patterns)

    def emitting(pixels: Floats, name: str) -> Document:
        file = folder / f"pattern-{name}.raw"
        pixels.astype("<f4").tofile(file)
        return {**beam.source, "Pattern": {"Data": str(file)}}

    is_shared = settings.patterns > 1
    for index, pattern in enumerate(values.reshape(-1, settings.patterns).T):
        if not pattern.any():
            fail("srcpattern", f"pattern {index + 1} is all zeros")
        launches = np.ones_like(pattern) if is_shared else (pattern != 0).astype(float)
        outline = emitting(launches, "outline")
        weight = (1 if is_shared else beam.weight) / launches.sum()
        for sign in (1, -1):
            part = np.maximum(sign * pattern, 0)
            if sign < 0 and part.any() and (settings.saves_photons or settings.is_replay):
                fail("srcpattern", "negative pixels give no detected photons; set issavedet to 0")
            if part.any():
                source = emitting(part, f"{index}{sign:+}")
                number = index if is_shared else beam.number
                yield Beam(source, number, beam.photons, sign * weight * part.sum(), 0, outline)
