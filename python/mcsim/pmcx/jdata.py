"""Arrays within JSON, as the JData specification has them and MCX's files use them."""

import base64
import gzip
import lzma
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcsim.errors import InputError

UNPACKERS: dict[str, Callable[[bytes], bytes]] = {
    "zlib": zlib.decompress,
    "gzip": gzip.decompress,
    "lzma": lzma.decompress,
    "base64": bytes,
}


def encode(array: NDArray[Any]) -> dict[str, Any]:
    """Row-major, as is the default."""
    packed = zlib.compress(array.tobytes(order="C"), level=1)
    return {
        "_ArrayType_": "single" if array.dtype == np.float32 else array.dtype.name,
        "_ArraySize_": array.shape,
        "_ArrayZipType_": "zlib",
        "_ArrayZipSize_": [1, array.size],
        "_ArrayZipData_": base64.b64encode(packed).decode(),
    }


def decode(annotated: dict[str, Any]) -> NDArray[Any]:
    """Its values keep the order in which they are stored, since MCX heeds no other."""
    if "_ArrayData_" in annotated:
        return np.reshape(annotated["_ArrayData_"], annotated["_ArraySize_"])
    method = annotated["_ArrayZipType_"]
    try:
        stored = UNPACKERS[method](base64.b64decode(annotated["_ArrayZipData_"]))
    except (KeyError, OSError, EOFError, zlib.error, lzma.LZMAError):
        raise InputError(f"an array that is packed with '{method}' cannot be unpacked") from None
    values = np.frombuffer(stored, np.dtype(str(annotated["_ArrayType_"])))
    return np.reshape(values, annotated["_ArraySize_"])
