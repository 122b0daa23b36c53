"""MCX's standard volumes, from inputs in its format, against its answers."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.volumes import Volume, cube60, medium, pencil, skinvessel
from validation.figures import Figure, Reference, profile
from validation.problem import Problem, even, tally
from validation.references import means_and_errors, read_table
from validation.result import Result

RUNS = 8  # behind each reference
MARGIN = 1e-3  # for MCX's own bias: see the family exact_cube

# MCX takes a path from the loss of weight over mua. In these planes of water that loss is three
# units in a float's last place, and comes out 1 to 2% short.
SKINVESSEL_WATER = range(20)

PLANAR_BEAM = {
    "Type": "planar",
    "Pos": [10, 10, -10],
    "Dir": [0, 0, 1],
    "Param1": [40, 0, 0, 0],
    "Param2": [0, 40, 0, 0],
}

CUBES = {
    "cube60": cube60(mismatch=False, detectors=True),
    "cube60b": cube60(mismatch=True, detectors=True),
    "cube60planar": cube60(mismatch=True, detectors=True, source=PLANAR_BEAM),
    "cubesph60b": cube60(mismatch=True, detectors=True, balls=[(15, medium(0.002, 5, 0.9, 1))]),
    "spherebox": cube60(
        mismatch=False,
        detectors=True,
        source=pencil(29.5, 29.5),
        fill=medium(0.002, 1, 0.01, 1.37),
        balls=[(10, medium(0.05, 5, 0.9, 1.37))],
    ),
    "sphshells": cube60(
        mismatch=True,
        source=pencil(30, 30.1),
        fill=medium(0.02, 7, 0.89, 1.37),
        balls=[
            (25, medium(0.004, 0.009, 0.89, 1.37)),
            (23, medium(0.02, 9, 0.89, 1.37)),
            (10, medium(0.05, 0, 1, 1.37)),
        ],
    ),
}


def problem(name: str, volume: Volume, histories: float, table: dict[str, list[float]]) -> Problem:
    domain = volume.sections["Domain"]
    spacing = domain.get("LengthUnit", 1)
    tallies = {"path": tally("fluence")}
    for axis, count in zip("xyz", domain["Dim"], strict=True):
        tallies[axis] = tally("fluence", **{axis: even(count * spacing, count)})

    def answers(quantity: str) -> list[Reference]:
        return means_and_errors(table[f"{name}.{quantity}"][1:], runs=RUNS, margin=MARGIN)

    def figures(result: Result) -> Iterator[Figure]:
        yield Figure("absorbed", result.summary["absorbed"], answers("absorbed")[0])
        yield Figure("path", result.tallies["path"][0], answers("path")[0])
        for axis in "xyz":
            planes = [plane.times(spacing) for plane in result.tallies[axis]]
            for figure in profile(axis, planes, answers(axis), int(table[f"{name}.{axis}"][0])):
                if not ((name, axis) == ("skinvessel", "z") and figure.bin in SKINVESSEL_WATER):
                    yield figure
        if volume.detects:
            yield from profile("detectors", result.tallies["detectors"], answers("readings"))

    return Problem(name, histories, {"tallies": tallies}, figures, volume)


def problems(references: Path) -> Iterator[Problem]:
    table = read_table(references / "mcx.txt")
    for name, volume in CUBES.items():
        yield problem(name, volume, 2e7 if name == "sphshells" else 1e8, table)
    yield problem("skinvessel", skinvessel(), 3e7, table)


def colin27(references: Path, volume: Volume) -> Problem:
    return problem("colin27", volume, 2e7, read_table(references / "mcx_colin27.txt"))
