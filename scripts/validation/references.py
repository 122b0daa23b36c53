"""Reads the tables of independent answers."""

import math
from collections.abc import Sequence
from pathlib import Path

from validation.figures import Reference

FOLDER = Path(__file__).resolve().parents[2] / "tests" / "reference"


def read_table(file: Path) -> dict[str, list[float]]:
    """Each row is a name and numbers. A repeated name continues its row."""
    rows: dict[str, list[float]] = {}
    for line in file.read_text().splitlines():
        if words := line.partition("#")[0].split():
            rows.setdefault(words[0], []).extend(map(float, words[1:]))
    return rows


def read_rows(file: Path, name: str, width: int) -> list[list[float]]:
    """The rows of that name, which each have `width` numbers."""
    numbers = read_table(file)[name]
    return [numbers[start : start + width] for start in range(0, len(numbers), width)]


def means_and_errors(
    row: Sequence[float], *, runs: float = math.inf, scale: float = 1, margin: float = 0
) -> list[Reference]:
    """Reads means and standard errors in turn. Each mean gets the share `margin` as allowance."""
    return [
        Reference(mean * scale, error * scale, runs - 1, margin * mean * scale)
        for mean, error in zip(row[::2], row[1::2], strict=True)
    ]


def exact(value: float) -> Reference:
    """Transport is in single precision, so even an exact answer is met only this well."""
    return Reference(value, 1e-6 * value)
