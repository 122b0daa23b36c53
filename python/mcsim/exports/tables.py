"""Writes tidy CSV files."""

from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from mcsim import slabs
from mcsim.axis import SPACE
from mcsim.detected import records
from mcsim.oblique import ObliqueGrid

ROWS = 1 << 18
FORMULA_STARTS = ("=", "+", "-", "@")


def write_table(data: xr.Dataset, path: Path, oblique: ObliqueGrid | None = None) -> None:
    """A row for each bin or case: its coordinates, then each array of `data`.

    The bins of an `oblique` grid have its own coordinates, and then their centres in the world.
    """
    arrays = {name: data.variables[name] for name in data.data_vars}
    sizes = dict(max(arrays.values(), key=lambda array: array.ndim).sizes)
    # A coordinate repeats in many rows, so it is made text once.
    columns = [
        (f"grid_{name}" if oblique and axis in SPACE else name, _as_text(each))
        for axis in sizes
        for name, each in _coordinates(data, axis)
    ]
    headings = [_heading(name, each.attrs["units"]) for name, each in columns]
    headings += [_heading(name, data["x"].attrs["units"]) for name in SPACE if oblique]
    headings += [_heading(name, each.attrs["units"]) for name, each in arrays.items()]

    def frames() -> Iterator[pd.DataFrame]:
        for slab in slabs.in_order(sizes, ROWS):
            shape = {axis: cut.stop - cut.start for axis, cut in slab.items()}
            pieces = [each.isel(slab, missing_dims="ignore") for _, each in columns]
            pieces += _world_centres(data.isel(slab), oblique) if oblique else []
            pieces += [each.isel(slab, missing_dims="ignore").load() for each in arrays.values()]
            yield pd.DataFrame(
                dict(enumerate(each.set_dims(shape).values.ravel() for each in pieces))
            )

    _write(path, headings, frames())


def _world_centres(data: xr.Dataset, oblique: ObliqueGrid) -> list[xr.Variable]:
    """The bins of a surface, which have no z, are placed in the first layer of voxels."""
    first = oblique.origin + oblique.spacing / 2
    x, y, z = (
        data.variables[axis].to_base_variable() if axis in data.coords else xr.Variable((), centre)
        for axis, centre in zip(SPACE, first, strict=True)
    )
    return [x * row[0] + y * row[1] + z * row[2] + row[3] for row in oblique.to_world[:3]]


def write_records(result: xr.DataTree, path: Path) -> None:
    """A row for each record."""

    def rows(first: int, count: int) -> pd.DataFrame:
        table = records(result.isel(record=slice(first, first + count)))
        for name in table.select_dtypes("category"):
            table[name] = table[name].map(_inert)
        return table

    empty = rows(0, 0)
    headings = [_heading(name, empty.attrs["units"].get(name, "")) for name in empty]
    firsts = range(0, result["records"].sizes["record"], ROWS)
    _write(path, headings, (rows(first, ROWS) for first in firsts))


def _coordinates(data: xr.Dataset, axis: Hashable) -> Iterator[tuple[Hashable, xr.Variable]]:
    centres = data.variables[axis]
    yield axis, centres
    for column in centres.attrs.get("columns", []):
        yield column, data.variables[column]
    if bounds := centres.attrs.get("bounds"):
        yield f"{axis}_low", data.variables[bounds][:, 0]
        yield f"{axis}_high", data.variables[bounds][:, 1]


def _as_text(coordinate: xr.Variable) -> xr.Variable:
    texts = [
        _inert(each) if isinstance(each, str) else repr(each).removesuffix(".0")
        for each in coordinate.values.tolist()
    ]
    return xr.Variable(coordinate.dims, np.array(texts, dtype=object), coordinate.attrs)


def _inert(text: str) -> str:
    """Keeps a spreadsheet from running a name as a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text


def _heading(name: Hashable, units: str) -> str:
    return _inert(str(name) if units in ("", "1") else f"{name} ({units})")


def _write(path: Path, headings: list[str], frames: Iterable[pd.DataFrame]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        pd.DataFrame(columns=headings).to_csv(file, index=False, lineterminator="\n")
        for frame in frames:
            frame.to_csv(file, header=False, index=False, lineterminator="\n")
