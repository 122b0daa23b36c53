"""The functions with which pmcx's users take `detp` apart and weigh it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mcsim.axis import Floats
from mcsim.errors import InputError

NAMES = {
    **{"d": "detid", "s": "nscat", "p": "ppath", "m": "mom"},
    **{"x": "p", "v": "v", "w": "w0", "i": "s"},
}
# The rows of each letter. The others have one for each medium.
WIDTHS = {"d": 1, "x": 3, "v": 3, "w": 1, "i": 4}
LIGHT_SPEED = 299_792_458e3  # In mm/s.

Photons = Mapping[str, Any]


def detphoton(
    detp: ArrayLike,
    medianum: int,
    savedetflag: str,
    issaveref: int | None = None,
    srcnum: int | None = None,
) -> dict[str, NDArray[Any]]:
    """The named columns of `detp`, with a row for each photon. `medianum` leaves out label 0."""
    if (issaveref or 0) > 1 or (srcnum or 0) > 1:
        raise InputError("mcsim.pmcx gives no detp with issaveref or srcnum above 1")
    data = np.asarray(detp, np.float32)
    letters = [letter for letter in NAMES if letter in savedetflag.lower()]
    ends = np.cumsum([0, *(WIDTHS.get(letter, medianum) for letter in letters)])
    if letters[-1:] == ["i"] and data.shape[:1] == (ends[-2],):
        letters, ends = letters[:-1], ends[:-1]  # MCX drops I from a run that is not polarised.
    if data.ndim != 2 or len(data) < ends[-1]:
        raise InputError(f"savedetflag: '{savedetflag}' needs {ends[-1]} rows of detected photons")
    named = {NAMES[each]: data[ends[i] : ends[i + 1]].T for i, each in enumerate(letters)}
    if "nscat" in named:
        named["nscat"] = np.ascontiguousarray(named["nscat"]).view(np.uint32)
    if "w0" in named:
        named["w0"] = named["w0"][:, 0]
    if "detid" in named:
        number = named["detid"] = named["detid"][:, 0].astype(int)
        if (number > 0xFFFF).any():
            named |= {"srcid": number >> 16, "detid": number & 0xFFFF}
    return named


def detweight(
    detp: Photons, prop: ArrayLike | None = None, unitinmm: float | None = None
) -> Floats:
    """The weight with which each photon is detected, for the absorption in `prop`."""
    absorption = _paths(detp, unitinmm) @ _media(detp, prop)[:, 0]
    return np.asarray(np.exp(-absorption) * np.ravel(detp.get("w0", 1)))


def dettime(detp: Photons, prop: ArrayLike | None = None, unitinmm: float | None = None) -> Floats:
    """Each photon's time in the tissue, in seconds, as one row."""
    return np.atleast_2d(_paths(detp, unitinmm) @ _media(detp, prop)[:, 3] / LIGHT_SPEED)


def meanpath(detp: Photons, prop: ArrayLike | None = None) -> Floats:
    """The weighted mean of the path in each medium, in mm."""
    return np.asarray(np.average(_paths(detp, None), axis=0, weights=detweight(detp, prop)))


def meanscat(detp: Photons, prop: ArrayLike | None = None) -> Floats:
    """The weighted mean of the number of collisions in each medium."""
    return np.asarray(np.average(detp["nscat"], axis=0, weights=detweight(detp, prop)))


def _paths(detp: Photons, unit: float | None) -> Floats:
    paths: Floats = np.asarray(detp["ppath"], float)
    return paths * float(unit or detp.get("unitinmm", 1))


def _media(detp: Photons, prop: ArrayLike | None) -> Floats:
    media: Floats = np.asarray(detp["prop"] if prop is None else prop, float)
    return media[1:]
