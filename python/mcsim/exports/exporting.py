"""Chooses what goes into which file."""

import itertools
import os
import warnings
from pathlib import Path
from typing import Any

import xarray as xr

from mcsim.axis import Axis, Places, check_axes
from mcsim.errors import InputError, RunWarning
from mcsim.exports.grid import Grid
from mcsim.exports.nifti import write_nifti
from mcsim.exports.stacks import write_geometry, write_stack
from mcsim.exports.tables import write_records, write_table
from mcsim.exports.vtkhdf import write_tetrahedra, write_vtkhdf
from mcsim.exports.world import input_volume
from mcsim.meshes import mesh_of
from mcsim.oblique import ObliqueGrid, is_on_grid
from mcsim.radiographs import Exposure, is_image, is_photograph
from mcsim.results import (
    ResultOrPath,
    arrays_of,
    as_tree,
    file_of,
    scenario_words,
    shortcoming_of,
    tallies_of,
)
from mcsim.staging import staged
from mcsim.steering import IMPORTANCE, case_axes, importance_at
from mcsim.words import listed

CHANNEL_FORMATS = ("snirf", "nirs", "mat")
FORMATS = ("csv", "nii", "nii.gz", "vtkhdf", *CHANNEL_FORMATS)
TABLES = ("summary", "records", "generations", IMPORTANCE)


def export(
    result: ResultOrPath,
    output: str | os.PathLike[str],
    *,
    tally: str | None = None,
    at: Places | None = None,
    format: str | None = None,
    errors: bool = False,
    like: str | os.PathLike[str] | None = None,
    mAs: float | None = None,  # noqa: N803
    photons: float | None = None,
    seed: int = 0,
    wavelength: float | None = None,
    max_separation: float | None = None,
    onto: Any = None,
    method: str | None = None,
    tissues: Any = None,
    within: float | None = None,
) -> list[Path]:
    """Writes `tally`, or each tally that fits the format, and gives the paths of the files.

    The first goes to `output`, and any more to `STEM.NAME.EXTENSION`. `at` is as for `plot`.
    For NIfTI, `errors` writes standard errors, and `like` is the input volume if it has moved.
    A panel's image becomes a stack of projections, with their geometry in a JSON file beside it.
    `mAs` or `photons`, and `seed`, add noise to it as in `radiograph`.

    SNIRF and Homer's `.nirs` hold the readings of `tally`, in the channels within `max_separation`.
    `wavelength` is for a result that has none. A `.mat` file adds the matrix of `sensitivity`,
    whose arguments are the last four.
    """
    output = Path(output).expanduser()
    format = _format_of(output, format)
    if (errors or like) and not format.startswith("nii"):
        raise InputError("--errors and --like are for NIfTI; other formats always hold the errors")
    given = {"onto": onto, "method": method, "tissues": tissues, "within": within}
    mapping = {name: value for name, value in given.items() if value is not None}
    if mapping and format != "mat":
        raise InputError(f"--{next(iter(mapping))} is for the sensitivity in a .mat file")
    if (wavelength, max_separation) != (None, None) and format not in CHANNEL_FORMATS:
        raise InputError(f"--wavelength and --max-separation are for {listed(CHANNEL_FORMATS)}")
    tree = as_tree(result)
    exposure = Exposure(tree, mAs, photons, seed)
    if format in CHANNEL_FORMATS:
        from mcsim.exports.fnirs import write_channels  # SciPy takes long to load.

        _check_exposure(exposure, has_stack=False)
        paths = [output]
        with staged(output, inputs=[file_of(tree), *_files_in(onto)]) as (draft,):
            write_channels(
                tree, draft, format, tally, at or {}, wavelength, max_separation, mapping
            )
    else:
        paths = _write_tallies(tree, output, format, tally, at or {}, errors, like, exposure)
    if shortcoming := shortcoming_of(tree):  # No format has a place to say so.
        warnings.warn(shortcoming, RunWarning, stacklevel=2)
    return paths


def _write_tallies(
    tree: xr.DataTree,
    output: Path,
    format: str,
    tally: str | None,
    at: Places,
    errors: bool,
    like: str | os.PathLike[str] | None,
    exposure: Exposure,
) -> list[Path]:
    is_nifti = format.startswith("nii")
    groups = [_named(tree, tally, format)] if tally is not None else _all_fitting(tree, format)
    is_importance = groups[0].path == f"/{IMPORTANCE}"
    if is_importance:
        groups = [importance_at(tree, at)]
    parts = _selected(groups, at, case_axes(tree) if is_importance else [])
    scenario = scenario_words(tree)
    stacks = [is_nifti and is_image(group) for group in groups]
    _check_exposure(exposure, has_stack=any(stacks) and scenario["particle"] != "optical")
    volume = input_volume(tree, scenario, like) if is_nifti and not all(stacks) else None
    paths = [output, *(_beside(output, group.name) for group in groups[1:])]
    paths += [path.with_name(f"{_stem(path)}.json") for path in itertools.compress(paths, stacks)]
    with staged(*paths, inputs=[file_of(tree), volume.path if volume else None]) as drafts:
        geometries = iter(drafts[len(groups) :])
        for group, data, draft in zip(groups, parts, drafts, strict=False):
            oblique = ObliqueGrid.of(scenario) if is_importance or is_on_grid(group) else None
            if group.path == "/records":
                write_records(tree, draft)
            elif format == "csv":
                write_table(data, draft, oblique)
            elif is_photograph(tree, group):
                write_stack(data, None, draft, errors=errors, compress=format == "nii.gz")
                write_geometry(data, None, next(geometries))
            elif is_image(group):
                write_stack(data, exposure, draft, errors=errors, compress=format == "nii.gz")
                places = _kept_of(tree[f"panels/{group.name}"].to_dataset(), at)
                write_geometry(data, places, next(geometries))
            elif is_nifti:
                grid, compress = Grid.of(data, oblique), format == "nii.gz"
                write_nifti(data, grid, draft, volume, errors=errors, compress=compress)
            elif "element" in data.dims:
                write_tetrahedra(data, mesh_of(tree), draft)
            else:
                write_vtkhdf(data, Grid.of(data, oblique), draft)
    return paths


def _check_exposure(exposure: Exposure, *, has_stack: bool) -> None:
    if exposure.adds_noise and not has_stack:
        raise InputError("--mAs and --photons are for a panel's image, as NIfTI")


def _files_in(onto: Any) -> list[Path]:
    if isinstance(onto, dict | list | tuple):
        parts = onto.values() if isinstance(onto, dict) else onto
        return [file for part in parts for file in _files_in(part)]
    return [Path(onto).expanduser()] if isinstance(onto, str | os.PathLike) else []


def _extension(output: Path) -> str | None:
    return next((each for each in FORMATS if output.name.lower().endswith(f".{each}")), None)


def _format_of(output: Path, given: str | None) -> str:
    extension = _extension(output)
    format = given.lower() if given else extension
    if format is None:
        raise InputError(f"{output}: its extension or --format must be one of {listed(FORMATS)}")
    if format not in FORMATS:
        raise InputError(f"unknown format {given!r}; there are {listed(FORMATS)}")
    # Readers decide by the name whether to inflate.
    return "nii.gz" if format == "nii" and output.suffix.lower() == ".gz" else format


def _stem(output: Path) -> str:
    extension = _extension(output)
    return output.name[: -len(extension) - 1] if extension else output.stem


def _beside(output: Path, name: str | None) -> Path:
    stem = _stem(output)
    return output.with_name(f"{stem}.{name}{output.name[len(stem) :]}")


def _named(tree: xr.DataTree, name: str, format: str) -> xr.DataTree:
    tallies = arrays_of(tree)
    tables: dict[str, xr.DataTree] = {
        key: each for key, each in tree.children.items() if key in TABLES
    }
    if name in tallies:
        if format != "csv" and (cause := _misfit(tallies[name], format)):
            raise InputError(f"{cause}; CSV takes any bins")
        return tallies[name]
    # The slash reaches a table whose name a tally has taken.
    if name.removeprefix("/") not in tables:
        raise InputError(f"the result has no {name!r}; it has {listed([*tallies, *tables])}")
    if format != "csv":
        kind = "has uneven cells" if name.removeprefix("/") == IMPORTANCE else "is a table"
        raise InputError(f"{name} {kind}, so it can only go to CSV")
    return tables[name.removeprefix("/")]


def _all_fitting(tree: xr.DataTree, format: str) -> list[xr.DataTree]:
    tallies = list(tallies_of(tree).values())
    if format == "csv":
        return tallies or [tree.children["summary"]]
    fitting = [tally for tally in tallies if not _misfit(tally, format)]
    if not fitting:
        causes = (
            "; ".join(str(_misfit(tally, format)) for tally in tallies[:4]) or "the result has none"
        )
        raise InputError(f"no tally is an image: {causes}")
    return fitting


def _misfit(tally: xr.DataTree, format: str) -> str | None:
    """Why it is not an image, if it is not."""
    if is_image(tally):
        return None if format.startswith("nii") else f"{tally.name!r} is an image, for NIfTI"
    if "element" in tally.dims:
        return (
            None if format == "vtkhdf" else f"{tally.name!r} is by element, which VTKHDF can hold"
        )
    try:
        Grid.of(tally.to_dataset())
    except InputError as error:
        return f"{tally.name!r} {error}"
    return None


def _selected(groups: list[xr.DataTree], at: Places, used: list[Axis]) -> list[xr.Dataset]:
    """`used` are the axes that have already chosen the groups."""
    if at and groups[0].path == "/records":
        raise InputError("records have no axes for --at")
    parts = [group.to_dataset() for group in groups]
    check_axes(
        at, [*(axis.name for axis in used), *(str(n) for part in parts for n in part.indexes)]
    )
    return [_kept_of(part, at) for part in parts]


def _kept_of(part: xr.Dataset, at: Places) -> xr.Dataset:
    """One place stays an axis of one entry, so that it keeps its coordinate and its bin's edges."""
    keys = {axis: Axis.of(part, axis).slice_of(at[axis]) for axis in at if axis in part.dims}
    kept: xr.Dataset = part.isel(keys)
    return kept
