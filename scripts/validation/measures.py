"""Modulated light, time gates, speckle and derivatives, against discrete ordinates."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import yaml

from validation.figures import Estimate, Figure, Reference
from validation.problem import FACES, Keys, Problem, ball, box, layers, tally
from validation.result import Result

Case = dict[str, Any]
Figures = Iterator[Figure]
TABLE_ERROR, RING_ERROR = 1e-6, 2e-5
WAVELENGTH = 785
NS_IN_SECOND = 1e9


def figure(name: str, ours: Estimate, answer: float, error: float = TABLE_ERROR) -> Figure:
    """Figures are judged as amounts above 0, so a negative answer turns both signs."""
    turned = Estimate(math.copysign(1, answer) * ours.value, ours.error, ours.freedom)
    return Figure(name, turned, Reference(abs(answer), error + 1e-6 * abs(answer)))


def radians(lag: Estimate) -> Estimate:
    return lag.times(math.pi / 180)


def sides_of(case: Case) -> dict[str, str]:
    is_endless = case["layers"][-1]["d"] == "inf"
    return {"R": FACES["R"]} if is_endless else FACES


def slab_keys(case: Case, **more: Any) -> Keys:
    materials = {
        f"layer{number}": {key: layer[key] for key in ("mua", "mus", "g")}
        | {"n": case["n"], "brownian": layer.get("Db_mm2_per_s", case.get("Db_mm2_per_s", 0))}
        for number, layer in enumerate(case["layers"])
    }
    stack = [(name, layer["d"]) for name, layer in zip(materials, case["layers"], strict=True)]
    return {"materials": materials, "geometry": layers(*stack), **more}


def exit_keys(case: Case, **bins: Any) -> Keys:
    tallies = {side: tally(score, **bins) for side, score in sides_of(case).items()}
    return slab_keys(case, tallies=tallies)


def frequency_infinite(case: Case) -> tuple[Keys, Callable[[Result], Figures]]:
    """A shell is a region of its own, and the surroundings are too far away to matter."""
    rows = case["values"]
    frequencies = sorted({row["MHz"] for row in rows})
    shells = sorted({(row["from_mm"], row["to_mm"]) for row in rows}, reverse=True)
    solids = [box([-1000] * 3, [1000] * 3, material="medium")]
    for number, radii in enumerate(shells):
        for radius, name in zip(radii[::-1], (f"shell{number}", "between"), strict=True):
            solids.append(ball(radius, material="medium", name=name))
    regions = list(dict.fromkeys(solid["name"] for solid in solids[1:]))
    keys = {
        "materials": {"medium": {key: case[key] for key in ("mua", "mus", "g", "n")}},
        "geometry": {"solids": solids},
        "source": {"type": "isotropic", "position": [0, 0, 0]},
        "tallies": {"F": tally("fluence", frequency=frequencies, region="all")},
    }

    def figures(result: Result) -> Figures:
        for row in rows:
            inner, outer = row["from_mm"], row["to_mm"]
            region = regions.index(f"shell{shells.index((inner, outer))}")
            place = region * len(frequencies) + frequencies.index(row["MHz"])
            mean = result.tallies["F"][place].times(3 / (4 * math.pi * (outer**3 - inner**3)))
            name = f"{inner} to {outer} mm, {row['MHz']} MHz"
            yield figure(name, mean, row["amplitude"], 0)
            if row["MHz"]:
                yield figure(f"lag {name}", radians(result.tallies["F/lag"][place]), row["lag"])

    return keys, figures


def frequency_slabs(case: Case) -> tuple[Keys, Callable[[Result], Figures]]:
    keys = exit_keys(case, frequency=[row["MHz"] for row in case["values"]])
    depth = sum(float(layer["d"]) for layer in case["layers"])
    faces = {"R": (0, 1), "T": (depth, -1)}
    keys["detectors"] = {
        side: {
            "position": [0, 0, faces[side][0]],
            "direction": [0, 0, faces[side][1]],
            "radius": 1e4,
        }
        for side in sides_of(case)
    }

    def figures(result: Result) -> Figures:
        for number, side in enumerate(sides_of(case)):
            mean = result.tallies["detector_moments"][number]
            yield figure(f"{side} mean time", mean, case[f"{side}_mean_time_ns"], 1e-7)
            for place, row in enumerate(case["values"]):
                name, lag = f"{side} at {row['MHz']} MHz", result.tallies[f"{side}/lag"][place]
                yield figure(name, result.tallies[side][place], row[f"{side}_amplitude"], 1e-7)
                yield figure(f"lag of {name}", radians(lag), row[f"{side}_lag"])

    return keys, figures


def time_slabs(case: Case) -> tuple[Keys, Callable[[Result], Figures]]:
    rows = case["values"]

    def figures(result: Result) -> Figures:
        for side in sides_of(case):
            for row, ours in zip(rows, result.tallies[side], strict=True):
                gate = ours.times(row["to_ns"] - row["from_ns"])
                yield figure(f"{side} from {row['from_ns']} ns", gate, row[side])

    return exit_keys(
        case, t={"edges": [rows[0]["from_ns"], *(row["to_ns"] for row in rows)]}
    ), figures


def sfdi(case: Case) -> tuple[Keys, Callable[[Result], Figures]]:
    def figures(result: Result) -> Figures:
        for side in sides_of(case):
            for row, ours in zip(case["values"], result.tallies[side], strict=True):
                yield figure(f"{side} at {row['fx_per_mm']} /mm", ours, row[side])

    return exit_keys(case, fx=[row["fx_per_mm"] for row in case["values"]]), figures


def dcs(case: Case) -> tuple[Keys, Callable[[Result], Figures]]:
    def figures(result: Result) -> Figures:
        for side in sides_of(case):
            for row, ours in zip(case["values"], result.tallies[f"{side}/g1"], strict=True):
                yield figure(f"g1 of {side} at {row['delay_s']} s", ours, row[f"g1_{side}"], 1e-7)

    keys = exit_keys(case, delay=[row["delay_s"] * NS_IN_SECOND for row in case["values"]])
    return keys | {"wavelengths": [WAVELENGTH]}, figures


def rings(case: Case) -> tuple[Keys, Callable[[Result], Figures]]:
    keys = slab_keys(
        case,
        wavelengths=[WAVELENGTH],
        source={"type": "gaussian", "waist": case["beam_radius_mm"]},
        detectors={
            f"ring{number}": {
                "position": [0, 0, 0],
                "radius": row["to_mm"],
                "inner_radius": row["from_mm"],
            }
            for number, row in enumerate(case["values"])
        },
        tallies={
            "fd": tally("reading", frequency=[case["MHz"]]),
            "dcs": tally("reading", delay=[case["delay_s"] * NS_IN_SECOND]),
        },
    )

    def figures(result: Result) -> Figures:
        arrays = {"R": "detectors", "amplitude": "fd", "lag": "fd/lag", "g1": "dcs/g1"}
        for name, array in arrays.items():
            for row, ours in zip(case["values"], result.tallies[array], strict=True):
                own = radians(ours) if name == "lag" else ours
                yield figure(
                    f"{name} from {row['from_mm']} mm", own, row[name], RING_ERROR * row[name]
                )

    return keys, figures


def derivatives(case: Case) -> tuple[Keys, Callable[[Result], Figures]]:
    keys = exit_keys(case)
    for each in keys["tallies"].values():
        each["derivatives"] = ["mua", "mus"]

    def figures(result: Result) -> Figures:
        for side in sides_of(case):
            for row in case["values"]:
                for by in ("mua", "mus"):
                    ours = result.tallies[f"{side}/d_{by}"][row["layer"] - 1]
                    name = f"d{side}/d{by} of layer {row['layer']}"
                    yield figure(name, ours, row[f"d{side}_d{by}"], 0)

    return keys, figures


KINDS = (frequency_infinite, frequency_slabs, time_slabs, sfdi, dcs, rings, derivatives)


def problems(references: Path) -> Iterator[Problem]:
    answers = yaml.safe_load((references / "measures.yaml").read_text())
    for kind in KINDS:
        for name, case in answers[kind.__name__].items():
            yield Problem(f"{kind.__name__}_{name}", 2e8, *kind(case))
