"""Point tallies against the published fluxes of Kobayashi's problems."""

from collections.abc import Iterator
from pathlib import Path

from validation.figures import Figure, Reference, profile
from validation.neutrons import PUBLISHED_ERROR, SOURCE_RATE, kobayashi_keys
from validation.problem import Problem
from validation.references import read_rows
from validation.result import Result


def kobayashi(number: int, case: str, references: Path) -> Problem:
    rows = read_rows(references / "kobayashi_points.txt", f"kobayashi{number}", 6)
    if case == "i":
        published = [Reference(flux, PUBLISHED_ERROR * flux) for *_, flux, _, _ in rows]
    else:
        published = [Reference(flux, error * flux) for *_, flux, error in rows]
    keys = kobayashi_keys(number, case) | {
        "tallies": {"flux": {"score": "fluence", "at": [row[:3] for row in rows]}},
        "splitting": "auto",
    }

    def figures(result: Result) -> list[Figure]:
        ours = [flux.times(SOURCE_RATE) for flux in result.tallies["flux"]]
        return profile("flux", ours, published)

    return Problem(f"kobayashi{number}{case}", 2e7, keys, figures)


def problems(references: Path) -> Iterator[Problem]:
    for number in (1, 3):
        for case in ("i", "ii"):
            yield kobayashi(number, case, references)
