"""MCX's standard problems, in its own format, which mcsim runs too."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Volume:
    sections: dict[str, Any]  # of an MCX input, all but Session
    mismatch: bool

    @property
    def detects(self) -> bool:
        return "Detector" in self.sections["Optode"]

    def write(self, photons: int, folder: Path) -> Path:
        """An input that scores the fluence in every voxel."""
        session = {
            "ID": "case",
            "Photons": photons,
            "RNGSeed": 1,
            "DoMismatch": int(self.mismatch),
            "DoPartialPath": int(self.detects),
            "OutputType": "f",
        }
        file = folder / "case.json"
        file.write_text(json.dumps({"Session": session, **self.sections}))
        return file


def medium(mua: float, mus: float, g: float, n: float) -> dict[str, float]:
    return {"mua": mua, "mus": mus, "g": g, "n": n}


def one_gate(seconds: float) -> dict[str, float]:
    return {"T0": 0, "T1": seconds, "Dt": seconds}


def cube60(*, mismatch: bool, detectors: bool = False) -> Volume:
    """A uniform 60 mm cube in air, under a pencil beam, with any detectors 10 mm from it."""
    size = [60, 60, 60]
    media = [medium(0, 0, 1, 1), medium(0.005, 1, 0.01, 1.37)]
    optode: dict[str, Any] = {"Source": {"Type": "pencil", "Pos": [29, 29, 0], "Dir": [0, 0, 1]}}
    if detectors:
        places = ([29, 19, 0], [29, 39, 0], [19, 29, 0], [39, 29, 0])
        optode["Detector"] = [{"Pos": place, "R": 1} for place in places]
    sections = {
        "Forward": one_gate(5e-9),
        "Domain": {"Dim": size, "OriginType": 1, "LengthUnit": 1, "Media": media},
        "Shapes": [{"Grid": {"Tag": 1, "Size": size}}],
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
