"""Turns Python values into the text and files that the command reads."""

import hashlib
import json
import math
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
import yaml
from numpy.typing import NDArray

from mcsim.conventions import FILE_KEYS
from mcsim.errors import InputError
from mcsim.meshes import NATIVE, Mesh, read_mesh
from mcsim.staging import staged

Keys = tuple[str, ...]


class Encoder:
    """Makes values plain. Volumes, meshes and images become files in `folder`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.saved: dict[Path, Keys] = {}
        self._new_files: list[Path] = []

    def plain(self, value: object, keys: Keys = ()) -> Any:
        """The value at these keys of a scenario, in the types of JSON."""
        if isinstance(value, Mapping):
            return self._plain_map(value, keys)
        if _is_at(keys, "tetrahedra", "file") and not _is_native_mesh(value):
            return self._save_mesh(value if isinstance(value, Mesh) else read_mesh(value), keys)
        if isinstance(value, os.PathLike) or (isinstance(value, str) and _names_file(keys)):
            # The text will lie in another folder than the one that the user is in.
            return str(Path(value).expanduser().absolute())
        if value is None or isinstance(value, str | int):
            return value
        if isinstance(value, float):
            return value if math.isfinite(value) else str(float(value))
        if _is_table(keys) or (_is_at(keys, "regions", "file") and np.ndim(value) == 1):  # type: ignore[arg-type]
            return self._save(value, keys, ("row", "column") if _is_table(keys) else ("element",))
        if _is_volume(keys):
            return self._save(value, keys, ("x", "y", "z"))
        if hasattr(value, "__array__"):
            if _is_image(keys):
                return self._save(value, keys, ("y", "x"))
            array = np.asarray(value)
            if array.dtype.kind == "f":
                array = array.astype(float)
            return self.plain(array.tolist(), keys)
        if isinstance(value, Sequence) and not isinstance(value, bytes):
            return [self.plain(item, (*keys, str(index))) for index, item in enumerate(value)]
        raise InputError(f"{'.'.join(keys)}: a scenario cannot hold a {type(value).__name__}")

    def discard(self) -> None:
        """Removes the files that were not there before."""
        for file in self._new_files:
            file.unlink(missing_ok=True)
        with suppress(OSError):  # It holds the arrays of other runs, or was never made.
            self.folder.rmdir()

    def _plain_map(self, entries: Mapping[Any, object], keys: Keys) -> dict[str, Any]:
        plain = {}
        for key, value in entries.items():
            name = str(key)
            if name in plain:
                raise InputError(f"{'.'.join(keys)}: the key '{name}' is repeated")
            plain[name] = self.plain(value, (*keys, name))
        return plain

    def _save(self, value: object, keys: Keys, axes: Keys) -> str:
        if isinstance(value, xr.DataArray) and set(value.dims) == set(axes):
            value = value.transpose(*axes)  # A tally is [z, y, x].
        array = np.asarray(value)
        if array.ndim != len(axes) or array.dtype.kind not in "biuf":
            raise InputError(
                f"{'.'.join(keys)}: expected an array of real numbers, indexed [{', '.join(axes)}],"
                f" and got one of {array.dtype} with shape {array.shape}"
            )
        if array.dtype.kind == "f" and array.itemsize not in (4, 8):
            array = array.astype(float)
        array = np.ascontiguousarray(array)
        return self._keep([array], ".npy", lambda draft: np.save(draft, array), keys)

    def _save_mesh(self, mesh: Mesh, keys: Keys) -> str:
        arrays = [mesh.nodes, mesh.elements, mesh.labels, np.array(str(mesh.names))]
        return self._keep(arrays, ".msh", mesh.save, keys)

    def _keep(
        self, arrays: list[NDArray[Any]], suffix: str, write: Callable[[Path], None], keys: Keys
    ) -> str:
        # Named by content, so that a later run cannot change what an earlier result refers to.
        digest = hashlib.sha256()
        for array in arrays:
            digest.update(f"{array.dtype.str}{array.shape}".encode())
            digest.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
        file = self.folder / f"{digest.hexdigest()[:16]}{suffix}"
        if not file.exists():
            self.folder.mkdir(exist_ok=True)
            self._new_files.append(file)
            with staged(file) as (draft,):
                write(draft)
        self.saved[file] = keys
        return str(file)


class Inputs:
    """The files that stand for a dict and its arrays. Messages must not speak of them."""

    def __init__(self, scratch: Path, arrays: Path | None = None) -> None:
        """The files go into the folder `scratch`, unless the arrays are to last in another."""
        self.encoder = Encoder(arrays or scratch / "arrays")
        self._file = scratch / "scenario.yaml"
        self._plain: object = None

    def arguments(
        self, scenario: str | os.PathLike[str] | Mapping[str, Any], changes: Mapping[str, Any]
    ) -> list[str]:
        if not isinstance(changes, Mapping):
            raise InputError("set must map key paths to values, as in {'materials.skin.mua': 0.1}")
        if not isinstance(scenario, Mapping):
            changes = {**_foreign_mesh(Path(scenario).expanduser()), **changes}
        try:
            arguments = [
                f"--set={key}={_text_of(self.encoder.plain(value, tuple(key.split('.'))))}"
                for key, value in changes.items()
            ]
            if not isinstance(scenario, Mapping):
                return [*arguments, "--", str(Path(scenario).expanduser())]
            self._plain = self.encoder.plain(scenario)
        except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
            raise InputError(f"cannot write in {self.encoder.folder}: {error.strerror}") from None
        self._file.write_text(_text_of(self._plain, indent=1), encoding="utf-8")
        return [*arguments, str(self._file)]

    def reworded(self, message: str) -> str:
        def place(found: re.Match[str]) -> str:
            keys = list(_keys_by_line(self._plain))[int(found[1] or 1) - 1]
            return ".".join(keys) or "the scenario"

        message = re.sub(re.escape(str(self._file)) + r"(?::(\d+))?", place, message)
        for file, keys in self.encoder.saved.items():
            message = message.replace(str(file), f"the array for {'.'.join(keys)}")
        return message


def _text_of(plain: object, indent: int | None = None) -> str:
    """JSON, which is YAML with every word in quotes and every digit of a float."""
    return json.dumps(plain, ensure_ascii=False, indent=indent)


def _keys_by_line(plain: object, keys: Keys = ()) -> Iterator[Keys]:
    """The place in the scenario of each line of its indented text."""
    yield keys
    if plain and isinstance(plain, dict | list):
        for key, value in plain.items() if isinstance(plain, dict) else enumerate(plain):
            yield from _keys_by_line(value, (*keys, str(key)))
        yield keys


def _foreign_mesh(scenario: Path) -> dict[str, Path]:
    """The change that has the package read the mesh of a YAML file, if the command cannot."""
    if scenario.suffix.lower() not in (".yaml", ".yml") or not scenario.is_file():
        return {}
    # The command has the words for any fault of the file.
    with suppress(OSError, yaml.YAMLError, AttributeError, KeyError, TypeError):
        text = scenario.read_bytes()
        found: Any = yaml.load(text, yaml.CBaseLoader) if b"tetrahedra" in text.lower() else {}
        for key in ("geometry", "tetrahedra", "file"):
            found = {name.lower(): value for name, value in found.items()}[key]
        if not _is_native_mesh(found):
            return {"geometry.tetrahedra.file": scenario.parent / found}
    return {}


def _is_native_mesh(value: object) -> bool:
    return isinstance(value, str | os.PathLike) and Path(value).suffix.lower() in NATIVE


def _is_at(keys: Keys, *within_geometry: str) -> bool:
    return [key.lower() for key in keys] == ["geometry", *within_geometry]


def _is_table(keys: Keys) -> bool:
    return _is_at(keys, "tetrahedra", "nodes") or _is_at(keys, "tetrahedra", "elements")


def _is_volume(keys: Keys) -> bool:
    match [key.lower() for key in keys]:
        case (
            ["geometry", "voxels" | "regions", "file", *rest]
            | ["geometry", "voxels", "ct", *rest]
            | ["geometry", "voxels", "maps" | "cuts", _, *rest]
            | ["geometry", "regions", "masks", _, *rest]
        ):
            return rest in ([], ["path"])
        case ["source" | "sources", *_, "map"] | ["source" | "sources", *_, "map", "file"]:
            return True
    return False


def _is_image(keys: Keys) -> bool:
    return len(keys) > 1 and keys[-1].lower() == "image"


def _names_file(keys: Keys) -> bool:
    match [key.lower() for key in keys]:
        case ["geometry", "voxels", "calibration", *rest]:
            return rest in ([], ["density"])
        case ["tallies", _, "response"] | ["probe"]:
            return True
        case ["probe", "optodes" | "channels" | "coordsystem"]:
            return True
    return bool(keys) and (keys[-1].lower() in FILE_KEYS or _is_volume(keys) or _is_table(keys))
