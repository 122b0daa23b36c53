"""Arrays as text for the page's script, which unpacks one only when it is drawn."""

import base64
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcsim.axis import Floats

Json = dict[str, Any]
VALUE_BITS, ERROR_BITS = 9, 8  # kept below the leading bit of a value's error


def packed(array: NDArray[Any], dtype: str) -> Json:
    """The first bytes of all numbers come first, then the second ones, which deflates better."""
    numbers = np.ascontiguousarray(array, np.dtype(dtype).newbyteorder("<"))
    shuffled = numbers.reshape(-1, 1).view(np.uint8).T.tobytes()
    return {"type": dtype, "data": base64.b64encode(zlib.compress(shuffled, 2)).decode()}


def packed_measurements(value: Floats, errors: Floats, is_exact: bool) -> Json:
    """Unless exact, they lose digits beyond a 500th of the error, which would only pack badly."""
    if is_exact:
        return {"scale": 1, "value": packed(value, "float64"), "errors": packed(errors, "float64")}
    # Doses behind a shield can be smaller than any single-precision number.
    scale = float(np.ldexp(1.0, np.frexp(np.fmax.reduce(np.abs(value), None, initial=0))[1]))
    exponents = np.frexp(np.where(errors > 0, np.fmin(errors, np.abs(value)), value / 2**20))[1]
    return {
        "scale": scale,
        "value": packed(_rounded(value, exponents - VALUE_BITS) / scale, "float32"),
        "errors": packed(_rounded(errors, np.frexp(errors)[1] - ERROR_BITS) / scale, "float32"),
    }


def _rounded(numbers: Floats, exponents: NDArray[np.intc]) -> Floats:
    """To multiples of these powers of two."""
    rounded: Floats = np.ldexp(np.rint(np.ldexp(numbers, -exponents)), exponents)
    return rounded
