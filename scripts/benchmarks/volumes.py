"""MCX's standard problems, in its own format, which mcsim runs too."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.sample import Job

SESSION = "case"  # the stem of the input, and of what MCX and uMCX write


@dataclass(frozen=True)
class Volume:
    sections: dict[str, Any]  # of an MCX input, all but Session
    mismatch: bool

    @property
    def detects(self) -> bool:
        return "Detector" in self.sections["Optode"]

    def write(self, job: Job, folder: Path) -> Path:
        """An input that scores the fluence in every voxel."""
        session = {
            "ID": SESSION,
            "Photons": job.photons,
            "RNGSeed": job.seed,
            "DoMismatch": int(self.mismatch),
            "DoPartialPath": int(self.detects),
            "OutputType": "f",
        }
        file = folder / f"{SESSION}.json"
        file.write_text(json.dumps({"Session": session, **self.sections}))
        return file


def medium(mua: float, mus: float, g: float, n: float) -> dict[str, float]:
    return {"mua": mua, "mus": mus, "g": g, "n": n}


def one_gate(seconds: float) -> dict[str, float]:
    return {"T0": 0, "T1": seconds, "Dt": seconds}


def pencil(x: float, y: float) -> dict[str, Any]:
    return {"Type": "pencil", "Pos": [x, y, 0], "Dir": [0, 0, 1]}


AIR = medium(0, 0, 1, 1)
CUBE_MEDIUM = medium(0.005, 1, 0.01, 1.37)
CUBE_BEAM = pencil(29, 29)


def cube60(
    *,
    mismatch: bool,
    detectors: bool = False,
    source: dict[str, Any] = CUBE_BEAM,
    fill: dict[str, float] = CUBE_MEDIUM,
    balls: Sequence[tuple[float, dict[str, float]]] = (),
) -> Volume:
    """A 60 mm cube in air, with any balls (radius, medium) at its centre, and any detectors."""
    size = [60, 60, 60]
    media = [AIR, fill, *(inside for _, inside in balls)]
    spheres = [
        {"Sphere": {"Tag": tag, "O": [30, 30, 30], "R": radius}}
        for tag, (radius, _) in enumerate(balls, start=2)
    ]
    optode: dict[str, Any] = {"Source": source}
    if detectors:
        places = ([29, 19, 0], [29, 39, 0], [19, 29, 0], [39, 29, 0])
        optode["Detector"] = [{"Pos": place, "R": 1} for place in places]
    sections = {
        "Forward": one_gate(5e-9),
        "Domain": {"Dim": size, "OriginType": 1, "LengthUnit": 1, "Media": media},
        "Shapes": [{"Grid": {"Tag": 1, "Size": size}}, *spheres],
        "Optode": optode,
    }
    return Volume(sections, mismatch)


def skinvessel() -> Volume:
    """A 1 mm cube of water, epidermis and dermis with a blood vessel, under a flat beam."""
    size = [200, 200, 200]
    media = [
        medium(1e-5, 0, 1, 1.37),
        medium(3.564e-5, 1, 1, 1.37),  # water
        medium(23.05426549, 9.398496241, 0.9, 1.37),  # blood
        medium(0.04584957865, 35.65405549, 0.9, 1.37),  # dermis
        medium(1.657237447, 37.59398496, 0.9, 1.37),  # epidermis
    ]
    beam = {"Type": "disk", "Pos": [100, 100, 20], "Dir": [0, 0, 1], "Param1": [60, 0, 0, 0]}
    sections = {
        "Forward": one_gate(5e-8),
        "Domain": {"Dim": size, "OriginType": 1, "LengthUnit": 0.005, "Media": media},
        "Shapes": [
            {"Grid": {"Tag": 1, "Size": size}},
            {"ZLayers": [[21, 32, 4], [33, 200, 3]]},
            {"Cylinder": {"Tag": 2, "C0": [0, 100.5, 100.5], "C1": [200, 100.5, 100.5], "R": 20}},
        ],
        "Optode": {"Source": beam},
    }
    return Volume(sections, mismatch=False)


def from_file(file: Path) -> Volume:
    """An input that embeds its volume, less its detectors."""
    given = json.loads(file.read_bytes(), strict=False)
    sections = {name: given[name] for name in ("Forward", "Domain", "Shapes")}
    sections["Optode"] = {"Source": given["Optode"]["Source"]}
    return Volume(sections, bool(given["Session"].get("DoMismatch", True)))
