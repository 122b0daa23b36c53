"""Reads a table of measurements, as spreadsheets and instruments save it."""

import csv
import re
from pathlib import Path

import pandas as pd

from mcsim.conventions import MM_IN
from mcsim.errors import InputError

NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|nan", re.IGNORECASE)
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
HEADING = re.compile(r"(.*?)\s*(?:[(\[](.*)[)\]])?")
# The size of each unit that a column may have, in the first of its kind.
UNITS = [
    MM_IN,
    {f"1/{name}": 1 / size for name, size in MM_IN.items()},
    {"ns": 1, "ps": 1e-3, "us": 1e3, "ms": 1e6, "s": 1e9},
    {"MHz": 1, "Hz": 1e-6, "kHz": 1e-3, "GHz": 1e3},
    {"degree": 1, "degrees": 1, "deg": 1, "°": 1, "rad": 57.29577951308232},
    {"1": 1, "%": 0.01},
]
# A spreadsheet's error, such as #N/A, is no comment.
COMMENT = re.compile(r"\s*#(?![A-Z/0]+[!?]|N/A)")
UNSTATED = ("", "a.u.", "au", "counts", "-")


def read(file: Path) -> pd.DataFrame:
    """Its cells as text. The header is the row above the first with a number, if there is one."""
    try:
        lines = file.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise InputError(f"{file} is not text in UTF-8; save it as CSV UTF-8") from None
    lines = [line for line in lines if line.strip(' \t,;"')]

    def is_row(line: str) -> bool:
        return not COMMENT.match(line) and any(letter.isdigit() for letter in line)

    last = next((line for line in reversed(lines) if is_row(line)), "")
    separator = next((each for each in "\t;," if each in last), " ")

    def cells(line: str) -> list[str]:
        if separator == " ":  # A unit stays with its heading.
            line = re.sub(r"\s+(?=[(\[])", "", line.strip())
        (row,) = csv.reader([line], delimiter=separator, skipinitialspace=separator != "\t")
        return [cell.strip() for cell in row]

    def has_number(row: list[str]) -> bool:
        return any(NUMBER.fullmatch(cell) for cell in row)

    def filled(row: list[str]) -> int:
        return max((number for number, cell in enumerate(row, 1) if cell), default=0)

    rows = {n: cells(line) for n, line in enumerate(lines) if not COMMENT.match(line)}
    data = [number for number, row in rows.items() if has_number(row)]
    if not data:
        raise InputError(f"{file} has no row of numbers")
    width = filled(rows[data[-1]])
    # Lines of settings above the table may have numbers too, so the last row of words is sought.
    headers = [
        number
        for number, row in rows.items()
        if number < data[-1]
        and len(row) >= width
        and not has_number(row)
        and (all(row[1:width]) or all(map(_is_unit, row)))
    ]
    if headers:
        header = rows[headers[-1]]
        if headers[-1] - 1 in headers and all(map(_is_unit, header)):
            pairs = zip(rows[headers[-1] - 1], header, strict=False)
            header = [name and f"{name} ({unit.strip('()[]')})" for name, unit in pairs]
    else:  # NumPy writes the header as a comment.
        header = cells(lines[data[0] - 1].lstrip("# ") or "-") if data[0] else []
        header = header if filled(header) == width else list(map(str, range(width)))
    body = [rows[number] for number in data if number > max(headers, default=-1)]
    if ragged := next((row for row in body if filled(row) > len(header)), None):
        raise InputError(
            f"{file}: the row '{separator.join(ragged)}' has more cells than the header"
        )
    table = pd.DataFrame(
        [(row + [""] * len(header))[: len(header)] for row in body], columns=header
    )
    _check_commas(file, [cell for row in body for cell in row if NUMBER.fullmatch(cell)])
    named: pd.DataFrame = table.loc[:, [bool(name) for name in header]]
    return named


def _check_commas(file: Path, numbers: list[str]) -> None:
    """A comma is read as a decimal one, so the file must show that it does not group thousands."""
    commas = [cell for cell in numbers if "," in cell]
    has_points = any("." in cell for cell in numbers)
    if commas and (has_points or all(map(THOUSANDS.fullmatch, commas))):
        raise InputError(
            f"{file}: the comma in {commas[0]!r} could mark decimals or thousands; "
            "write all numbers with a point and no commas"
        )


def _is_unit(cell: str) -> bool:
    known = {word.lower() for kind in UNITS for word in kind}
    return cell.startswith(("(", "[")) or cell.lower() in (*known, *UNSTATED)


def with_plain_headings(table: pd.DataFrame) -> pd.DataFrame:
    """In lower case, and with their units in `attrs`."""
    parts = [HEADING.fullmatch(" ".join(str(name).split())) for name in table]
    units = {each[1].lower(): each[2] or "" for each in parts if each}
    if len(units) < len(parts):
        raise InputError("two columns of the table have the same name")
    table = table.set_axis(list(units), axis=1)
    table.attrs = {"units": units}
    return table


def numbers(table: pd.DataFrame, name: str, unit: str | None = None) -> "pd.Series[float]":
    """A column, in `unit` if its heading has another. An empty cell is NaN."""
    cells = table[name].astype(str).fillna("nan").str.replace(",", ".").replace("", "nan")
    if wrong := next((cell for cell in cells if not NUMBER.fullmatch(cell)), None):
        raise InputError(f"the column {name} has {wrong!r}, which is no number")
    given = table.attrs.get("units", {}).get(name, "").replace("\N{MICRO SIGN}", "u").strip()
    factor = 1.0
    if unit is not None and given.lower() not in (*UNSTATED, unit.lower()):
        kinds = [{word.lower(): size for word, size in kind.items()} for kind in UNITS]
        kind = next((each for each in kinds if {given.lower(), unit.lower()} <= each.keys()), None)
        if kind is None:
            raise InputError(f"the column {name} is in {given}, and the result's is in {unit}")
        factor = kind[given.lower()] / kind[unit.lower()]
    return cells.astype(float) * factor
