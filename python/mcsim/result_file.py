"""Reads the HDF5 file of a result into an xarray tree.

xarray's own engines read these files too, but they lock them, and open them again by name. After
the next run that name is another file.

A result has many small arrays, so this uses h5py's low-level calls. Its high-level objects would
make opening a short run's result take longer than the run.
"""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import h5py
import numpy as np
import xarray as xr
from h5py import h5a, h5d, h5ds, h5g, h5o, h5s, h5t
from numpy.typing import NDArray
from xarray.backends import BackendArray
from xarray.core import indexing

from mcsim.errors import InputError

NEWEST_FORMAT = 3
# Arrays up to this size are read at once, so that a small result keeps no file open.
EAGER_BYTES = 1 << 16
# These attributes tie arrays to their axes, which the tree does by itself.
SCALE_ATTRIBUTES = {b"CLASS", b"NAME", b"DIMENSION_LIST", b"REFERENCE_LIST", b"coordinates"}
BARE_DIMENSION = b"This is a netCDF dimension but not a netCDF variable"
# Nearly every array has these attributes, and each is one string.
TEXT_ATTRIBUTES = {b"units", b"long_name"}
TEXT = h5t.py_create(h5py.string_dtype())
OTHER_PROCESS = "an unread array cannot go to another process; call .load() on it first"


def read_tree(path: Path) -> xr.DataTree:
    """The public groups of the file. It stays open only for the arrays that are not yet read."""
    file = _open_file(path)
    stored: list[_StoredArray] = []
    tree: xr.DataTree = xr.DataTree.from_dict(dict(_public_groups(file["/"].id, "", stored)))
    if parts := len(file.get("state/part_checksum", ())):
        tree.attrs["parts"] = parts
    tree.encoding["source"] = str(path.absolute())
    tree.set_close(_Closer(stored))
    return tree


def chunked_dataset(array: xr.Variable) -> Any:
    """The dataset under xarray's lazy wrappers, if the array is all of it and still unread."""
    layer: Any = array._data
    while hasattr(layer, "array"):
        key = getattr(getattr(layer, "key", None), "tuple", ())
        if not all(isinstance(cut, slice) and cut == slice(None) for cut in key):
            return None
        layer = layer.array
    is_chunked = isinstance(layer, h5py.Dataset) and layer.chunks
    return layer if is_chunked and hasattr(layer.id, "chunk_iter") else None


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


def _public_groups(
    group: h5g.GroupID, path: str, stored: list["_StoredArray"]
) -> Iterator[tuple[str, xr.Dataset]]:
    """The group and all below it but /state, by their paths. Unread arrays go into `stored`."""
    members = {name.decode(): h5o.open(group, name) for name in group}
    arrays = {name: each for name, each in members.items() if isinstance(each, h5d.DatasetID)}
    yield path or "/", _dataset(arrays, _attributes(group), stored)
    for name, member in members.items():
        if isinstance(member, h5g.GroupID) and (path, name) != ("", "state"):
            yield from _public_groups(member, f"{path}/{name}", stored)


def _dataset(
    arrays: dict[str, h5d.DatasetID], attributes: dict[str, Any], stored: list["_StoredArray"]
) -> xr.Dataset:
    axes = {array: name for name, array in arrays.items() if h5ds.is_scale(array)}
    variables = {}
    for name, array in arrays.items():
        is_axis = name in axes.values()
        if is_axis and (h5ds.get_scale_name(array) or b"").startswith(BARE_DIMENSION):
            continue
        values = _values(array, stored)
        dims = [name] if is_axis else [h5ds.iterate(array, i, axes.get) for i in range(values.ndim)]
        variables[name] = dims, values, _attributes(array)

    labels = {name for _, _, own in variables.values() for name in own.get("columns", [])}
    for axis in axes.values():
        labels |= {axis, f"{axis}_names", f"{axis}_bounds"}
        if names := variables.get(f"{axis}_names"):
            dims, values, own = names
            if values.dtype.kind == "U":
                variables[axis] = dims, values.copy(), own
    coordinates = {name: variables.pop(name) for name in list(variables) if name in labels}
    return xr.Dataset(variables, coordinates, attributes)


def _values(array: h5d.DatasetID, stored: list["_StoredArray"]) -> Any:
    shape, dtype = array.shape, array.dtype
    is_text = h5py.check_string_dtype(dtype)
    if not is_text and math.prod(shape) * dtype.itemsize > EAGER_BYTES:
        stored.append(_StoredArray(h5py.Dataset(array, readonly=True)))
        lazy: Any = indexing.LazilyIndexedArray(stored[-1])
        return indexing.MemoryCachedArray(indexing.CopyOnWriteArray(lazy))  # type: ignore[no-untyped-call]
    values = np.zeros(shape, dtype)
    array.read(h5s.ALL, h5s.ALL, values)
    if is_text:
        return np.array([each.decode() for each in values.flat], str).reshape(shape)
    return values


def _attributes(holder: h5g.GroupID | h5d.DatasetID) -> dict[str, Any]:
    names: list[bytes] = []
    h5a.iterate(holder, names.append, index_type=h5py.h5.INDEX_CRT_ORDER)
    return {
        name.decode(): _attribute(holder, name) for name in names if name not in SCALE_ATTRIBUTES
    }


def _attribute(holder: h5g.GroupID | h5d.DatasetID, name: bytes) -> Any:
    """Its value in Python's own types."""
    # The low-level read does not check that the attribute fits.
    if name in TEXT_ATTRIBUTES and (attribute := h5a.open(holder, name)).shape == ():
        with suppress(OSError, TypeError):  # Another program may have stored it in another form.
            text = np.empty((), object)
            attribute.read(text, TEXT)
            return text.item().decode(errors="surrogateescape")
    value = h5py.AttributeManager(h5py.HLObject(holder))[name]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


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
