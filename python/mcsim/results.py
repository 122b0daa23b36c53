"""Opens result files as xarray trees.

xarray's own engines read these files too, but they lock them, and open them again by name. After
the next run that name is another file.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

import h5py
import numpy as np
import xarray as xr
import yaml
from numpy.typing import NDArray
from xarray.backends import BackendArray
from xarray.core import indexing

from mcsim.errors import InputError

NEWEST_FORMAT = 3
# Arrays up to this size are read at once, so that a small result keeps no file open.
EAGER_BYTES = 1 << 16
QUOTED = re.compile(r"""(?:'[^']*')+|"[^"]*\"""")
SCALE_ATTRIBUTES = {"CLASS", "NAME", "DIMENSION_LIST", "REFERENCE_LIST", "coordinates"}
BARE_DIMENSION = b"This is a netCDF dimension but not a netCDF variable"
OTHER_PROCESS = "an unread array cannot go to another process; call .load() on it first"

ResultOrPath = xr.DataTree | str | os.PathLike[str]


def open(path: str | os.PathLike[str]) -> xr.DataTree:
    """A result or a checkpoint, with the groups of its file. Large arrays are read when used.

    The tree goes on showing the file as it was, even if a later run replaces it.
    """
    path = Path(path).expanduser()
    file = _open_file(path)
    stored: list[_StoredArray] = []
    groups = {group.name: _dataset(group, stored) for group in _public_groups(file)}
    tree: xr.DataTree = xr.DataTree.from_dict(groups)
    if parts := len(file.get("state/part_checksum", ())):
        tree.attrs["parts"] = parts
    tree.encoding["source"] = str(path.absolute())
    tree.set_close(_Closer(stored))
    return tree


def as_tree(result: ResultOrPath) -> xr.DataTree:
    """The result itself, or the one at that path."""
    if isinstance(result, str | os.PathLike):
        return open(result)
    if not {"summary", "tallies"} <= set(getattr(result, "children", ())):
        raise InputError("expected the whole result of one run, or its path")
    return result


def file_of(tree: xr.DataTree) -> Path | None:
    """None for a run that kept no output."""
    return Path(tree.encoding["source"]) if "source" in tree.encoding else None


def tallies_of(tree: xr.DataTree) -> dict[str, xr.DataTree]:
    return dict(tree.children["tallies"].children)


def companions_of(tally: xr.DataTree) -> dict[str, xr.DataTree]:
    """The arrays beside a tally's `value`, such as `lag` or `d_mua`, each as a tally of its own."""
    data = tally.to_dataset()
    found = {}
    for name in map(str, data.data_vars):
        if f"{name}_errors" in data and name not in ("value", "mean"):  # The mean is the value.
            own = data[[name, f"{name}_errors"]].rename(
                {name: "value", f"{name}_errors": "value_errors"}
            )
            bounds = {f"{axis}_bounds" for axis in own.dims} & set(data.coords)
            own = own.assign_coords({each: data[each] for each in bounds})
            found[name] = xr.DataTree(own, name=f"{tally.name}.{name}")
    return found


def arrays_of(tree: xr.DataTree) -> dict[str, xr.DataTree]:
    """Each tally by its name, and its companions as TALLY/ARRAY."""
    found = {}
    for name, tally in tallies_of(tree).items():
        found[name] = tally
        found |= {f"{name}/{array}": each for array, each in companions_of(tally).items()}
    return found


def coefficients_of(tree: xr.DataTree) -> xr.Dataset:
    """The `mua` and `mus` of light by `material`, and by the axes of the sweep if they may vary."""
    if "materials" in tree.children:
        stored: xr.Dataset = tree["materials"].to_dataset()[["mua", "mus"]]
        return stored
    materials = scenario_words(tree)["materials"]
    points = case_histories(tree).isel(source=0, drop=True, missing_dims="ignore")

    def along_sweep(name: str, key: str) -> Any:
        given = points.coords.get(f"materials.{name}.{key}", float(materials[name].get(key, "nan")))
        return (xr.zeros_like(points, float) + given).reset_coords(drop=True)

    def of(name: str) -> xr.Dataset:
        mus = (along_sweep(name, "musp") / (1 - along_sweep(name, "g"))).fillna(
            along_sweep(name, "mus")
        )
        return xr.Dataset({"mua": along_sweep(name, "mua"), "mus": mus})

    names = xr.DataArray(list(materials), dims="material")
    joined: xr.Dataset = xr.concat([of(name) for name in materials], names).transpose(
        ..., "material"
    )
    return joined


def shortcoming_of(tree: xr.DataTree) -> str:
    """Why the result is not yet what its scenario asked for, if it is not."""
    if tree.attrs.get("parts"):
        return "Incomplete: a checkpoint with values in parts, which `mcsim merge` joins"
    if not tree.attrs["complete"]:
        return "Incomplete: a checkpoint or a shard, without all its histories"
    if not tree.attrs.get("converged", 1):
        return "Not converged: the histories ran out before the precision of `until` was reached"
    return ""


def scenario_words(tree: xr.DataTree) -> Any:
    """The stored scenario as dicts and lists, with every name and number left as text."""
    text = QUOTED.sub(_with_escapes, tree["scenario"].item())
    return yaml.load(text, yaml.CBaseLoader)


def _with_escapes(quoted: re.Match[str]) -> str:
    """Names may hold characters that PyYAML refuses, or takes for line breaks, unless escaped."""
    text = quoted[0]
    if text.startswith("'"):
        text = '"' + re.sub(r'["\\]', r"\\\g<0>", text[1:-1].replace("''", "'")) + '"'
    return re.sub(r"[^ -~]", lambda letter: f"\\U{ord(letter[0]):08x}", text)


def sources_in(scenario: Any) -> dict[str, Any]:
    """Each source of `scenario_words`, by its key path. A detector stands for its `adjoint`."""
    named = {f"sources.{name}": source for name, source in scenario.get("sources", {}).items()}
    sources = named or {"source": scenario["source"]}
    if scenario.get("adjoint") == "true":
        for name, detector in scenario["detectors"].items():
            own = {"type": "diffuse", "direction": ["0", "0", "1"]}
            sources[f"detectors.{name}"] = own | {
                key: detector[key] for key in ("position", "direction") if key in detector
            }
    return sources


def case_histories(tree: xr.DataTree) -> xr.DataArray:
    """The histories of each case, along the axes of the study if there is one."""
    if "cases" in tree.children:
        return tree["cases"].to_dataset()["histories"]
    return xr.DataArray(tree.attrs["histories"])


def _open_file(path: Path) -> h5py.File:
    path.open("rb").close()  # Python words a missing or forbidden file better than HDF5 does.
    try:
        # With the default driver, HDF5 would refuse other readers in this process that want locks.
        file = h5py.File(path, "r", driver="stdio", locking=False)
    except OSError as error:
        if path.suffix.lower() in (".yaml", ".yml", ".json", ".mci", ".xml"):
            raise InputError(
                f"{path} is an input, not an mcsim result; `mcsim run` makes a result of it, and "
                "`mcsim view` draws it as it is"
            ) from None
        raise InputError(f"{path} is not an mcsim result, or is damaged: {error}") from None
    if not {"format_version", "mcsim_version"} <= file.attrs.keys():
        raise InputError(f"{path} is an HDF5 file, but not an mcsim result")
    if (version := file.attrs["format_version"]) > NEWEST_FORMAT:
        raise InputError(
            f"{path} has format {version}, and this mcsim reads up to {NEWEST_FORMAT}; "
            "install a newer one"
        )
    return file


def _public_groups(group: h5py.Group) -> Iterator[h5py.Group]:
    yield group
    for member in group.values():
        if isinstance(member, h5py.Group) and member.name != "/state":
            yield from _public_groups(member)


def _dataset(group: h5py.Group, stored: list["_StoredArray"]) -> xr.Dataset:
    arrays = {name: each for name, each in group.items() if isinstance(each, h5py.Dataset)}
    axes = {array: name for name, array in arrays.items() if array.is_scale}
    variables = {
        name: xr.Variable(
            [name] if array in axes else [axes[dimension[0]] for dimension in array.dims],
            _values(array, stored),
            _attributes(array),
        )
        for name, array in arrays.items()
        if not array.attrs.get("NAME", b"").startswith(BARE_DIMENSION)
    }
    labels = {name for array in arrays.values() for name in array.attrs.get("columns", [])}
    for axis in axes.values():
        labels |= {axis, f"{axis}_names", f"{axis}_bounds"}
        if (names := variables.get(f"{axis}_names")) is not None and names.dtype.kind == "U":
            variables[axis] = names.copy()
    coordinates = {name: variables.pop(name) for name in list(variables) if name in labels}
    return xr.Dataset(variables, coordinates, _attributes(group))


def _values(array: h5py.Dataset, stored: list["_StoredArray"]) -> Any:
    if h5py.check_string_dtype(array.dtype):
        return np.array(array.asstr("utf-8")[()], dtype=str)
    if array.nbytes <= EAGER_BYTES:
        return array[()]
    stored.append(_StoredArray(array))
    lazy: Any = indexing.LazilyIndexedArray(stored[-1])
    return indexing.MemoryCachedArray(indexing.CopyOnWriteArray(lazy))  # type: ignore[no-untyped-call]


def _attributes(holder: h5py.HLObject) -> dict[str, Any]:
    values = {name: holder.attrs[name] for name in holder.attrs if name not in SCALE_ATTRIBUTES}
    return {
        name: value.tolist() if isinstance(value, np.ndarray | np.generic) else value
        for name, value in values.items()
    }


class _StoredArray(BackendArray):
    """An array on disk. Its file stays open for as long as it lives."""

    def __init__(self, array: h5py.Dataset) -> None:
        self.shape = array.shape
        self.dtype = array.dtype
        self.array: h5py.Dataset | None = array
        self._process = os.getpid()

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        support = indexing.IndexingSupport.OUTER_1VECTOR
        return indexing.explicit_indexing_adapter(key, self.shape, support, self._read)

    def _read(self, key: tuple[Any, ...]) -> NDArray[Any]:
        if self.array is None:
            raise ValueError("this result was closed before the array was read")
        if os.getpid() != self._process:  # Forked processes share one position in the file.
            raise RuntimeError(OTHER_PROCESS)
        return np.asarray(self.array[key])

    def __deepcopy__(self, _: object) -> "_StoredArray":
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError(OTHER_PROCESS)


class _Closer:
    """Lets go of a tree's file. A pickled one has nothing to close, so a loaded tree pickles."""

    def __init__(self, stored: list[_StoredArray]) -> None:
        self._stored = stored

    def __call__(self) -> None:
        for each in self._stored:
            each.array = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Closer, ([],)
