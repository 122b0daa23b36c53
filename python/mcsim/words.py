"""Numbers, units and names as they are written in pictures, pages and messages."""

import math
from collections.abc import Iterable

LONGEST_NAME = 40
MOST_LISTED = 40
SUPERSCRIPTS = {"^2": "²", "^3": "³", "^4": "⁴"}


def unit(units: str) -> str:
    for plain, raised in SUPERSCRIPTS.items():
        units = units.replace(plain, raised)
    return units


def with_units(name: str, units: str) -> str:
    return name if units in ("1", "") else f"{name} ({unit(units)})"


def amount(number: float, units: str = "1") -> str:
    is_whole = float(number).is_integer() and abs(number) < 1e16
    return followed_by(str(int(number)) if is_whole else f"{number:g}", units)


def point(coordinates: Iterable[float]) -> str:
    return f"({', '.join(map(amount, coordinates))})"


def followed_by(text: str, units: str) -> str:
    if units in ("1", ""):
        return text
    return f"{text} {unit(units).removeprefix('1') if units.startswith('1/') else unit(units)}"


def span(low: float, high: float, units: str) -> str:
    return f"{amount(low)} to {amount(high, units)}"


def measured(value: float, error: float) -> str:
    """A value to the second digit of its error."""
    if math.isnan(value):
        return "no value"
    if math.isnan(error):
        return f"{value:.6g} ± unknown"
    if error <= 1e-9 * abs(value):
        return f"{value:.6g}"
    exponent = math.floor(math.log10(max(abs(value), error)))
    if -3 <= exponent < 5:
        exponent = 0
    value, error = value / 10.0**exponent, error / 10.0**exponent
    decimals = max(0, 1 - math.floor(math.log10(error)))
    text = f"{value:.{decimals}f} ± {error:.{decimals}f}"
    return f"({text})e{exponent}" if exponent else text


def shortened(name: str, longest: int = LONGEST_NAME) -> str:
    """Without its middle, since long names tend to differ at an end."""
    half = (longest - 1) // 2
    return name if len(name) <= longest else f"{name[:half]}…{name[-half:]}"


def listed(choices: Iterable[str]) -> str:
    names = list(choices)
    more = f" and {len(names) - MOST_LISTED} more" if len(names) > MOST_LISTED else ""
    return (", ".join(names[:MOST_LISTED]) or "none") + more
