"""Reads each program's grid: the score in each cell, with x or r fastest, in any unit."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from benchmarks.cases import Stack
from benchmarks.mcsim import RESULT
from benchmarks.peers import MCO
from benchmarks.process import RunError
from benchmarks.volumes import SESSION, Volume

Grid = NDArray[np.float32]


def read_output(file: Path) -> bytes:
    if not file.exists():
        raise RunError(f"it wrote no {file.name}")
    return file.read_bytes()


def by_ring(density: Grid) -> Grid:
    """From A(z, r) for each volume, less the last bins, where MCML puts what is off the grid."""
    areas = 2 * np.arange(density.shape[1], dtype=np.float32) + 1
    return (density * areas)[:-1, :-1].astype(np.float32).ravel()


def read_result(tally: str, folder: Path) -> Grid:
    with h5py.File(folder / RESULT) as result:
        group = result["tallies"][tally]
        values: Grid = group["value"][...].astype(np.float32)
        return by_ring(values) if "r" in group else values.ravel()


def read_mco(stack: Stack, folder: Path) -> Grid:
    _, _, rest = read_output(folder / MCO).partition(b"\nA_rz")
    words = rest.partition(b"#")[0].split()
    if len(words) != stack.nr * stack.nz:
        raise RunError("its A_rz does not fit the grid")
    return by_ring(np.array(words, dtype=np.float32).reshape(stack.nr, stack.nz).T)


def read_last_floats(volume: Volume, data: bytes) -> Grid:
    size = 4 * math.prod(volume.sections["Domain"]["Dim"])
    if len(data) < size:
        raise RunError("its volume does not fit the grid")
    return np.frombuffer(data[-size:], "<f4")


def read_mc2(volume: Volume, folder: Path) -> Grid:
    return read_last_floats(volume, read_output(folder / f"{SESSION}.mc2"))


def read_bnii(volume: Volume, folder: Path) -> Grid:
    # In uMCX's binary JData, this starts an array of floats that runs to the end of the file.
    _, _, array = read_output(folder / f"{SESSION}.bnii").partition(b"NIFTIData[$d#")
    z_fastest = read_last_floats(volume, array).reshape(volume.sections["Domain"]["Dim"])
    return np.ravel(z_fastest, order="F")


READERS: dict[str, Callable[[Any, Path], Grid]] = {
    "MCML": read_mco,
    "GPU-MCML": read_mco,
    "uMCX": read_bnii,
    "MCX": read_mc2,
}
