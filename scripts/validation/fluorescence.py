"""Fluorescent slabs against discrete ordinates, and endless media against formulas."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from validation.closed_forms import BINS, LIGHT_SPEED, decay, matches
from validation.figures import Estimate, Figure, Reference, profile
from validation.measures import radians
from validation.problem import (
    FACES,
    Keys,
    Problem,
    Twin,
    endless,
    even,
    layers,
    slab_variants,
    tally,
)
from validation.references import exact, read_rows, read_table
from validation.result import BATCHES, Result

TABLE_ERROR = 3e-7
WEAK, STRONG = 1e-6, 0.1  # A dye's mua, in 1/mm.


@dataclass(frozen=True)
class DyedSlab:
    n: float
    lifetime: float
    frequency: float
    stack: list[list[float]]
    faces: list[list[float]]

    def keys(self, dye_share: float = 1) -> Keys:
        """With a smaller share of the dye, the host absorbs more, and only the emission changes."""
        materials = {}
        for number, (_, mua, mus, g, *emitted, dye, quantum_yield) in enumerate(self.stack):
            dye *= dye_share
            own: Keys = {"mua": mua - dye, "mus": mus, "g": g, "n": self.n}
            own["emission"] = dict(zip(("mua", "mus", "g"), emitted, strict=True))
            if dye:
                own["fluorophore"] = {
                    "mua": dye,
                    "quantum_yield": quantum_yield,
                    "lifetime": self.lifetime,
                }
            materials[f"layer{number}"] = own
        depths = [str(layer[0]) for layer in self.stack]
        bins = {"band": "all", "frequency": [0, self.frequency]}
        return {
            "materials": materials,
            "geometry": layers(*zip(materials, depths, strict=True)),
            "tallies": {
                face: tally(FACES[face], **bins) for face in list(FACES)[: len(self.faces)]
            },
        }

    def figures(self, result: Result, dye_share: float = 1) -> Iterator[Figure]:
        for face, (own, emitted, amplitude, lag) in zip(FACES, self.faces, strict=False):
            ours = result.tallies[face]
            yield Figure(f"{face} of the source's light", ours[0], Reference(own, TABLE_ERROR))
            for quantity, place, answer in (("emitted", 2, emitted), ("amplitude", 3, amplitude)):
                scaled = ours[place].times(1 / dye_share)
                yield Figure(f"{face} {quantity}", scaled, Reference(answer, TABLE_ERROR))
            yield Figure(f"{face} lag", radians(result.tallies[f"{face}/lag"][3]), exact(lag))


def noise_ratio(weak: Estimate, strong: Estimate) -> Figure:
    """The weak dye's relative error over the strong one's, which must not be much above 1."""
    ratio = weak.error / weak.value / (strong.error / strong.value) if weak.value else math.inf
    ours = Estimate(ratio, 1 / math.sqrt(BATCHES), BATCHES - 1)
    return Figure("relative error over the strong dye's", ours, Reference(1, allowance=0.25))


def weak_in_tissue(slab: DyedSlab) -> Problem:
    def figures(result: Result) -> Iterator[Figure]:
        assert result.twin
        yield from slab.figures(result, WEAK / STRONG)
        yield noise_ratio(result.tallies["R"][2], result.twin.tallies["R"][2])

    keys = slab.keys(WEAK / STRONG)
    return Problem("weak_in_tissue", 2e8, keys, figures, twin=Twin(2e8, slab.keys()))


def weak_in_cuvette() -> Problem:
    """Nothing else absorbs or scatters, so only one history in a million collides."""

    def dyed(mua: float) -> Keys:
        return {"materials": {"water": {"fluorophore": {"mua": mua, "quantum_yield": 0.9}}}}

    def figures(result: Result) -> Iterator[Figure]:
        assert result.twin
        for name, mua, run in (("weak", WEAK, result), ("strong", STRONG, result.twin)):
            emitted = 0.9 * -math.expm1(-mua)
            yield Figure(f"{name} R", run.tallies["R"][1], exact(emitted / 2))
            yield Figure(f"{name} produced", run.summary["produced"], exact(emitted))
        yield noise_ratio(result.tallies["R"][1], result.twin.tallies["R"][1])

    keys = {"geometry": layers(("water", 1)), "tallies": {"R": tally("reflectance", band="all")}}
    return Problem("weak_in_cuvette", 2e8, keys | dyed(WEAK), figures, twin=Twin(2e8, dyed(STRONG)))


def lifetime() -> Problem:
    """In an endless medium, excitation, the dye and the emitted light decay one after another."""
    host, dye, emitted_mua, quantum_yield, delay, n, end = 0.004, 0.006, 0.02, 0.7, 1.5, 1.4, 5
    fluorophore = {"mua": dye, "quantum_yield": quantum_yield, "lifetime": delay}
    medium = {"mua": host, "mus": 0.05, "g": 0.5, "n": n, "fluorophore": fluorophore}
    keys = {
        "materials": {"dyed": medium | {"emission": {"mua": emitted_mua}}},
        "geometry": endless("dyed"),
        "source": {"type": "isotropic"},
        "tallies": {"by_time": tally("fluence", band="all", t=even(end, BINS))},
    }
    speed = LIGHT_SPEED / n
    rates = [speed * (host + dye), 1 / delay, speed * emitted_mua]
    density = sum(
        np.multiply(decay(rate, end), rate * math.prod(r / (r - rate) for r in rates if r != rate))
        for rate in rates
    )
    path = quantum_yield * dye / (host + dye) / emitted_mua
    answers = [exact(value) for value in np.multiply(density, path).tolist()]

    def figures(result: Result) -> list[Figure]:
        return profile("emitted", result.tallies["by_time"][BINS:], answers)

    return Problem("lifetime", 1e8, keys, figures)


def reabsorption(name: str, host: float, quantum_yield: float) -> Problem:
    """In an endless medium each photon is absorbed somewhere, so the generations form a series.

    The spectra are straight lines, so a band's mean is its value in the middle.
    """
    edges = [520, 540, 560, 600, 620]
    middles = [(low + high) / 2 for low, high in itertools.pairwise(edges)]
    absorbs: Keys = {"wavelengths": [500, 620], "values": [0.6, 0.0]}
    emits: Keys = {"wavelengths": [520, 620], "values": [3.0, 1.0]}
    dye = {"mua": absorbs, "spectrum": emits, "quantum_yield": quantum_yield}
    keys = {
        "wavelengths": [500],
        "emission_wavelengths": {"edges": edges},
        "materials": {"dyed": {"mua": host, "mus": 0.3, "g": 0.5, "fluorophore": dye}},
        "geometry": endless("dyed"),
        "source": {"type": "isotropic"},
        "tallies": {
            "spectrum": tally("fluence", emission_wavelength="all"),
            "absorbed": tally("absorption", band="all"),
        },
    }
    first, *again = np.interp([500, *middles], absorbs["wavelengths"], absorbs["values"])
    density = np.interp(middles, emits["wavelengths"], emits["values"])
    density /= density @ np.diff(edges)
    paths = density / np.add(again, host)
    repeats = quantum_yield * (paths * again) @ np.diff(edges)
    produced = float(quantum_yield * first / (first + host) / (1 - repeats))
    in_bins = matches(spectrum=(produced * paths).tolist(), absorbed=[1, produced])

    def figures(result: Result) -> Iterator[Figure]:
        yield Figure("produced", result.summary["produced"], exact(produced))
        yield from in_bins(result)

    return Problem(name, 2e7, keys, figures)


def read_slabs(references: Path) -> dict[str, DyedSlab]:
    file = references / "fluorescence.txt"
    return {
        name: DyedSlab(
            row[0],
            row[1],
            row[2],
            read_rows(file, f"{name}.layers", 9),
            read_rows(file, f"{name}.faces", 4),
        )
        for name, row in read_table(file).items()
        if "." not in name
    }


def problems(references: Path) -> Iterator[Problem]:
    slabs = read_slabs(references)
    for name, slab in slabs.items():
        yield (plain := Problem(name, 5e8, slab.keys(), slab.figures))
        if name not in ("matched", "tissue"):
            continue
        for kind, keys in slab_variants("layer0", slab.stack[0][0], "T").items():
            yield replace(plain, name=f"{name}_{kind}", histories=2e8, keys=plain.keys | keys)
    yield weak_in_tissue(slabs["tissue"])
    yield weak_in_cuvette()
    yield lifetime()
    yield reabsorption("reabsorption", 0.2, 0.8)
    yield reabsorption("long_reabsorption", 0.01, 1)
