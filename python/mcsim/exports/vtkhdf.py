"""Writes a tally as VTKHDF image data or tetrahedra, for ParaView."""

from collections.abc import Hashable, Iterator
from itertools import product
from pathlib import Path

import h5py
import numpy as np
import xarray as xr

from mcsim import slabs
from mcsim.exports.grid import Grid, other_axes
from mcsim.meshes import Mesh, signed_volumes

VTK_TETRA = 10


def write_vtkhdf(tally: xr.Dataset, grid: Grid, path: Path) -> None:
    """Each bin is a cell, `t` gives time steps, and other axes give separate arrays."""
    sizes: dict[Hashable, int] = {"t": tally.sizes["t"]} if "t" in other_axes(tally) else {}
    sizes.update(zip("zyx", reversed(grid.shape), strict=True))
    with h5py.File(path, "w", locking=False) as file:
        image = file.create_group("VTKHDF")
        image.attrs.update(
            Version=[2, 0],
            Type=np.bytes_("ImageData"),
            WholeExtent=[end for cells in grid.shape for end in (0, cells)],
            Origin=grid.to_world[:3] @ [*grid.corner, 1],
            Spacing=grid.spacing,
            Direction=grid.to_world[:3, :3].ravel(),
            units=grid.unit,
        )
        if "t" in sizes:
            steps = image.create_group("Steps")
            steps.attrs["NSteps"] = sizes["t"]
            steps["Values"] = tally["t"].values
        _write_cell_data(image, tally, sizes)


def write_tetrahedra(tally: xr.Dataset, mesh: Mesh, path: Path) -> None:
    """Each element is a cell, with its label. Other axes give separate arrays."""
    kept = tally["element"].values.astype(int)
    corners = mesh.elements[kept]
    # VTK takes an element of the other orientation to have a negative volume.
    is_inverted = signed_volumes(mesh.nodes[corners]) < 0
    corners[is_inverted] = corners[is_inverted][:, [1, 0, 2, 3]]
    with h5py.File(path, "w", locking=False) as file:
        grid = file.create_group("VTKHDF")
        grid.attrs.update(Version=[2, 0], Type=np.bytes_("UnstructuredGrid"))
        grid["NumberOfPoints"], grid["NumberOfCells"] = [len(mesh.nodes)], [len(kept)]
        grid["NumberOfConnectivityIds"] = [corners.size]
        grid["Points"], grid["Connectivity"] = mesh.nodes, corners.ravel().astype(np.int64)
        grid["Offsets"] = np.arange(0, corners.size + 1, 4)
        grid["Types"] = np.full(len(kept), VTK_TETRA, np.uint8)
        cells = _write_cell_data(grid, tally, {"element": len(kept)})
        cells["label"] = mesh.labels[kept]


def _write_cell_data(grid: h5py.Group, tally: xr.Dataset, sizes: dict[Hashable, int]) -> h5py.Group:
    """Each place on the axes that `sizes` lacks gets an array of values and one of errors."""
    cells = grid.create_group("CellData")
    for label, place in _places(tally, [axis for axis in other_axes(tally) if axis not in sizes]):
        for name in ("value", "value_errors"):
            _write_array(cells, name + label, tally[name].variable.isel(place), sizes)
    # The array that is shown at first.
    next(iter(cells.values())).attrs["Attribute"] = np.bytes_("Scalars")
    return cells


def _places(tally: xr.Dataset, axes: list[str]) -> Iterator[tuple[str, dict[str, int]]]:
    labels = [_labels(tally[axis]) for axis in axes]
    for entries in product(*map(enumerate, labels)):
        indices = {axis: index for axis, (index, _) in zip(axes, entries, strict=True)}
        yield "".join(label for _, label in entries), indices


def _labels(axis: xr.DataArray) -> list[str]:
    # A slash, as in the name of a pair, would make an HDF5 group.
    texts = [
        f"{each:.12g}" if isinstance(each, float) else str(each).replace("/", ":")
        for each in axis.values.tolist()
    ]
    if len(set(texts)) < len(texts):
        texts = [f"{text}#{index}" for index, text in enumerate(texts)]
    return [f" {axis.name}={text}" for text in texts]


def _write_array(
    cells: h5py.Group, name: str, array: xr.Variable, sizes: dict[Hashable, int]
) -> None:
    array = array.isel({axis: 0 for axis in array.dims if axis not in sizes})
    stored = cells.create_dataset(name, tuple(sizes.values()), float)
    stored.attrs["units"] = array.attrs["units"]
    for slab in slabs.in_order(sizes, slabs.VALUES):
        piece = array.isel(slab, missing_dims="ignore").load()
        stored[tuple(slab.values())] = piece.set_dims(list(sizes)).values
