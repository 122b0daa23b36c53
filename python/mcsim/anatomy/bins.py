"""Puts the geometry, or a user's own array, on the axes of a tally.

Arrays go into a scenario as [x, y, z], and tallies come out as [z, y, x]. On a cube, mixing the
two gives believable wrong numbers. What these functions give has named axes, so xarray lines it up.
"""

import os
import warnings
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any, Literal

import nibabel
import numpy as np
import xarray as xr
from numpy.typing import ArrayLike, NDArray

from mcsim.anatomy.studies import Case, Study
from mcsim.axis import POINT_COLUMNS, SPACE, Axis, Floats
from mcsim.errors import InputError, RunWarning
from mcsim.exports.world import Layout, input_volume, layout_of
from mcsim.meshes import materials_of_elements, mesh_of
from mcsim.oblique import ObliqueGrid, is_on_grid
from mcsim.results import ResultOrPath, as_tree, groups_in, scenario_words, tallies_of
from mcsim.words import listed

# The axes along which a bin has a place.
PLACES = (*SPACE, "r", "element", "at")
MOST_VALUES = 1 << 29
POINTS_AT_ONCE = 1 << 20


def labels(
    result: ResultOrPath, tally: str, *, of: Literal["material", "region"] = "material"
) -> xr.DataArray:
    """The name of the material, or of the region, at the centre of each bin of a tally.

    It is "" in the surroundings, and where there is no region. If a sweep changes the geometry,
    its axes lead. `fluence.where(labels == "grey")` keeps the bins of one material.
    """
    if of not in ("material", "region"):
        raise InputError(f"of is material or region, not {of!r}")
    bins = _Bins(as_tree(result), tally)
    names = bins.study.scene({})[f"{of}s"]
    if not names:
        raise InputError("the scenario has no regions; name some solids, or give geometry.regions")
    numbers = _numbers(bins, of)
    named: xr.DataArray = numbers.copy(data=np.array([*names, ""], object)[numbers.values])
    named.name = of
    return named


def maps(result: ResultOrPath, tally: str) -> xr.Dataset:
    """`mua`, `mus`, `g` and `n`, or for X-rays `density`, at the centre of each bin of a tally.

    They are NaN in the surroundings. The axes of a sweep lead, such as `wavelength`.
    """
    bins = _Bins(as_tree(result), tally)
    study, length = bins.study, bins.study.facts["unit"]
    units = {
        "optical": {"mua": f"1/{length}", "mus": f"1/{length}", "g": "1", "n": "1"},
        "xray": {"density": "g/cm3"},
    }.get(study.facts["particle"])
    if units is None:
        raise InputError("neutrons have no maps; mcsim.labels gives the material of each bin")
    swept = [axis for axis in study.sweep_axes if axis.name != "view"]
    if study.scene({})["has_maps"]:
        whole = _read_again(bins, "the result does not hold the maps of its voxels")
        media = bins.gathered(swept, whole.media)
        found = {name: np.where(media["material"] < 0, np.nan, media[name]) for name in units}
        arrays = {name: bins.array(values, swept) for name, values in found.items()}
    else:
        arrays = _by_material(bins, swept, list(units))
    return xr.Dataset({name: arrays[name].assign_attrs(units=units[name]) for name in units})


def on_axes(
    result: ResultOrPath, tally: str, volume: ArrayLike | str | os.PathLike[str]
) -> xr.DataArray:
    """An array that is indexed [x, y, z], or a .npy or NIfTI file, on the axes of a tally.

    It needs one value for each bin. The voxels of a NIfTI file are turned as a scenario's are.
    """
    bins = _Bins(as_tree(result), tally)
    if bins.dims != ["z", "y", "x"]:
        raise InputError(f"{tally} needs bins along x, y and z, and has {listed(bins.dims)}")
    layout = Layout()
    if not isinstance(volume, str | os.PathLike):
        array = np.asarray(
            volume.transpose("x", "y", "z") if isinstance(volume, xr.DataArray) else volume
        )
        _warn_if_turned(bins.tree, volume)
    elif (path := Path(volume).expanduser()).suffix.lower() == ".npy":
        array = np.load(path)
    else:
        layout = layout_of(path)
        image: Any = nibabel.load(path)
        array = np.asarray(image.dataobj)
    wanted = tuple(bins.shape[::-1][axis] for axis in layout.axes)
    if array.shape != wanted:
        raise InputError(f"the array has the shape {array.shape}, and {tally} needs {wanted}")
    rising = np.flip(array, tuple(np.flatnonzero(layout.falling))).transpose(
        np.argsort(layout.axes)
    )
    return bins.array(rising.T, [])


class _Bins:
    """The bins of a tally in space."""

    def __init__(self, tree: xr.DataTree, tally: str) -> None:
        tallies = tallies_of(tree)
        self.tree, self.name = tree, tally.removeprefix("/").removeprefix("tallies/")
        if self.name not in tallies:
            raise InputError(f"there is no tally {tally!r}; there are {listed(tallies)}")
        self.group = tallies[self.name].to_dataset()
        self.dims = [str(axis) for axis in self.group["value"].dims if axis in PLACES]
        self.shape = tuple(self.group.sizes[axis] for axis in self.dims)

    @property
    def study(self) -> Study:
        return Study.of(self.tree)

    def array(self, values: NDArray[Any], swept: list[Axis]) -> xr.DataArray:
        dims = [*(axis.name for axis in swept), *self.dims]
        coordinates = {
            name: each.variable
            for name, each in self.group.coords.items()
            if each.ndim == 1 and each.dims[0] in dims
        }
        return xr.DataArray(values, coordinates, dims)

    def gathered(
        self, swept: list[Axis], find: Callable[[Case, Floats], NDArray[Any]]
    ) -> NDArray[Any]:
        """What `find` gives at the centre of each bin, at each point of these axes of the sweep."""
        parts = [find(case, at) for case in self.cases(swept) for at in self._centres()]
        return np.concatenate(parts).reshape(*map(len, swept), *self.shape)

    def cases(self, swept: list[Axis]) -> list[Case]:
        if np.prod([*map(len, swept), *self.shape], dtype=float) > MOST_VALUES:
            raise InputError(
                f"{self.name} has over {MOST_VALUES:,} bins in space, in all its cases"
            )
        names = [axis.name for axis in swept]
        places = product(*(range(len(axis)) for axis in swept))
        return [dict(zip(names, place, strict=True)) for place in places]

    def _centres(self) -> Iterator[Floats]:
        """In the world, in C order, and a part at a time."""
        if self.dims == ["at"]:
            yield np.column_stack([self.group[name].values for name in POINT_COLUMNS])
            return
        if self.dims == ["element"]:
            mesh = mesh_of(self.tree)
            yield mesh.nodes[mesh.elements].mean(axis=1)
            return
        if self.dims != ["z", "y", "x"] and not (
            "z" in self.dims and self.study.scene({})["layers"]
        ):
            raise InputError(
                f"a bin of {self.name} has no one centre. That needs bins along x, y and z, or in "
                f"layers along z, and it has {listed(self.dims)}"
            )
        grid = ObliqueGrid.of(scenario_words(self.tree)) if is_on_grid(self.group) else None
        count = int(np.prod(self.shape))
        for first in range(0, count, POINTS_AT_ONCE):
            numbers = np.arange(first, min(first + POINTS_AT_ONCE, count))
            points = np.zeros((len(numbers), 3))
            for axis, places in zip(self.dims, np.unravel_index(numbers, self.shape), strict=True):
                points[:, "xyz".index("x" if axis == "r" else axis)] = self.group[axis].values[
                    places
                ]
            yield grid.in_world(points) if grid else points


def _numbers(bins: _Bins, of: str) -> xr.DataArray:
    """The number of the material or the region in each bin, from 0, or -1 for none."""
    study = bins.study
    swept = study.sweep_axes if study.facts["sweeps_geometry"] else []
    swept = [axis for axis in swept if axis.name != "view"]
    if bins.dims == ["element"] and not swept:
        return bins.array(_of_elements(bins, of), [])
    is_kept = study.stored is not None and study.stored.is_exact and not swept
    if not study.facts["whole"] and not is_kept:
        study = _read_again(bins, "the result does not hold its exact geometry")
    found = bins.gathered(swept, lambda case, at: getattr(study.sample(case, at), of))
    return bins.array(found, swept)


def _read_again(bins: _Bins, lack: str) -> Study:
    if bins.study.scene({})["is_cut"]:
        warnings.warn(
            "the surface cuts some voxels, and those whose centre lies outside it count as the "
            "surroundings although they have scores; for sums, use bins: {material: all}",
            RunWarning,
            stacklevel=2,
        )
    return Study.from_files(bins.tree, lack)


def _of_elements(bins: _Bins, of: str) -> NDArray[np.intp]:
    """The result has the label of each element, and its region if the tally is of a volume."""
    if of == "material":
        return materials_of_elements(bins.tree)
    maps = groups_in(bins.tree, "region_maps")
    if bins.name not in maps:
        raise InputError(f"the result does not hold the regions of the elements of {bins.name}")
    return np.asarray(maps[bins.name]["region"], np.intp)


def _by_material(bins: _Bins, swept: list[Axis], wanted: list[str]) -> dict[str, xr.DataArray]:
    study = bins.study
    cases, numbers = bins.cases(swept), _numbers(bins, "material")
    rows = np.broadcast_to(numbers.values, (*map(len, swept), *bins.shape)).reshape(len(cases), -1)
    tables = [study.properties(case) for case in cases]
    arrays = {}
    for name in wanted:
        values = [
            np.append(table[name], np.nan)[row] for table, row in zip(tables, rows, strict=True)
        ]
        arrays[name] = bins.array(np.reshape(values, (*map(len, swept), *bins.shape)), swept)
    return arrays


def _warn_if_turned(tree: xr.DataTree, given: object) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Its warning is about exports.
        volume = input_volume(tree, scenario_words(tree), None)
    if volume and volume.layout != Layout() and not isinstance(given, xr.DataArray):
        warnings.warn(
            f"your array may be mirrored or turned, because {volume.path.name} stores its voxels "
            "in another order than x, y and z rising; if the array came from such a file, pass the "
            "file's path instead",
            RunWarning,
            stacklevel=3,
        )
