"""Meshes of tetrahedra: from other programs' files, and from a result."""

import contextlib
import io
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import xarray as xr
from numpy.typing import NDArray

from mcsim.axis import Floats, Indices
from mcsim.errors import InputError
from mcsim.results import scenario_words
from mcsim.words import listed

# The command reads these itself.
NATIVE = (".msh", ".dat", ".node", ".ele")
# meshio waits for ever on a file of these kinds that ends before such a line.
NEEDED_LINES = {".ply": rb"\nend_header", ".off": rb"\n[ \t]*\d"} | dict.fromkeys(
    (".bdf", ".fem", ".nas"), rb"\nENDDATA"
)
# The names under which programs keep the labels of elements, the likeliest first.
LABEL_NAMES = (
    *("gmsh:physical", "medit:ref", "tetgen:ref", "netgen:index", "nastran:ref"),
    *("label", "labels", "elemprop", "prop", "region", "material", "materialid", "tissue", "tag"),
    *("cellentityids", "gmsh:geometrical"),
)
POINTS_AT_ONCE = 1 << 20
# A point on a face lies in both its elements, however it was rounded.
ON_FACE = 1e-9


@dataclass(frozen=True)
class Mesh:
    """Rows of x, y and z; rows of four nodes, which count from 0; and a label for each element."""

    nodes: NDArray[np.float64]
    elements: NDArray[np.int64]
    labels: NDArray[np.int64]
    names: dict[int, str] = field(default_factory=dict)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as a binary Gmsh file of version 2, which the command reads."""
        nodes = np.empty(len(self.nodes), [("number", "=i4"), ("point", "=f8", 3)])
        nodes["number"], nodes["point"] = np.arange(1, len(nodes) + 1), self.nodes
        count = len(self.elements)
        rows = [np.arange(1, count + 1), self.labels, self.labels, self.elements + 1]
        names = "".join(f'3 {label} "{name}"\n' for label, name in self.names.items())
        with Path(path).open("wb") as file:
            file.write(b"$MeshFormat\n2.2 1 8\n" + np.int32(1).tobytes() + b"\n$EndMeshFormat\n")
            file.write(f"$PhysicalNames\n{len(self.names)}\n{names}$EndPhysicalNames\n".encode())
            file.write(f"$Nodes\n{len(nodes)}\n".encode() + nodes.tobytes() + b"\n$EndNodes\n")
            file.write(f"$Elements\n{count}\n".encode() + np.array([4, count, 2], "=i4").tobytes())
            file.write(np.column_stack(rows).astype("=i4").tobytes() + b"\n$EndElements\n")

    def elements_on(self, axes: list[NDArray[np.float64]]) -> NDArray[np.int64]:
        """The element at each point of an even grid, indexed [z, y, x]; -1 outside the mesh."""
        low = np.array([axis[0] for axis in axes])
        step = np.array([axis[1] - axis[0] for axis in axes])
        last = np.array([len(axis) - 1 for axis in axes])
        found = np.full(last[::-1] + 1, -1)
        corners = (self.nodes[self.elements] - low) / step
        first = np.maximum(np.ceil(corners.min(axis=1)), 0).astype(int)
        ends = np.minimum(np.floor(corners.max(axis=1)), last).astype(int) + 1
        sizes = np.maximum(ends - first, 0)
        counts = sizes.prod(axis=1) * (signed_volumes(corners) != 0)
        groups = np.cumsum(counts) // POINTS_AT_ONCE
        for group in np.unique(groups):
            own = np.flatnonzero((groups == group) & (counts > 0))
            element, x, y, z = _points_within(corners[own], first[own], sizes[own])
            found[z, y, x] = own[element]
        return found


def signed_volumes(corners: Floats) -> Floats:
    """The volumes of tetrahedra with four corners each, which are negative if inside out."""
    return np.asarray(np.linalg.det(corners[:, 1:] - corners[:, :1]) / 6)


def _points_within(corners: Floats, first: Indices, sizes: Indices) -> tuple[Indices, ...]:
    """The tetrahedron, x, y and z of each whole point inside one, within its box of points.

    Along a row of x the four barycentric coordinates are linear. So the points where none is
    negative form one run, and only its ends have to be found.
    """
    gradients = np.linalg.inv(corners[:, 1:] - corners[:, :1])
    gradients = np.concatenate([-gradients.sum(axis=2, keepdims=True), gradients], axis=2)
    element, place = _runs(sizes[:, 1] * sizes[:, 2])
    up, across = np.divmod(place, sizes[element, 1])
    starts = first[element] + np.column_stack([np.zeros_like(place), across, up])

    shares = np.einsum("ni,nij->nj", starts - corners[element, 0], gradients[element])
    shares += np.array([1, 0, 0, 0]) + ON_FACE
    slopes = gradients[element, 0]
    zeros = -shares / np.where(slopes == 0, 1, slopes)
    low = np.where(slopes > 0, zeros, 0).max(axis=1, initial=0)
    high = np.minimum(np.where(slopes < 0, zeros, np.inf).min(axis=1), sizes[element, 0] - 1)
    is_met = ((slopes != 0) | (shares >= 0)).all(axis=1) & (low <= high)
    element, starts, low, high = (each[is_met] for each in (element, starts, low, high))

    starts[:, 0] += np.ceil(low).astype(int)
    row, along = _runs((np.floor(high) - np.ceil(low) + 1).astype(int))
    return element[row], starts[row, 0] + along, starts[row, 1], starts[row, 2]


def _runs(lengths: Indices) -> tuple[Indices, Indices]:
    """For runs of these lengths laid end to end, the run of each entry and its place in it."""
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) - (np.cumsum(lengths) - lengths)[run]


def read_mesh(source: Any, *, label: str | None = None) -> Mesh:
    """The tetrahedra of a MATLAB file, of any file that meshio reads, or of a `meshio.Mesh`.

    `label` names the array or variable that holds the labels, where that is not evident.
    """
    if not isinstance(source, str | os.PathLike):
        return _from_meshio(source, label, "the mesh")
    path = Path(source).expanduser()
    if not path.is_file():
        raise InputError(f"{path}: there is no such file")
    if path.suffix.lower() == ".mat":
        return _from_matlab(path, label)
    return _from_meshio(read_with_meshio(path), label, str(path))


def read_with_meshio(path: Path) -> Any:
    import meshio  # It takes long to load.

    needed = NEEDED_LINES.get(path.suffix.lower())
    if needed and not re.search(needed, path.read_bytes()):
        raise InputError(f"{path} is cut short, or is not of the format that its name says")
    try:
        # It prints its complaints and then exits.
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            return meshio.read(path)
    except (Exception, SystemExit) as error:
        cause = (
            error if isinstance(error, Exception) else "it is not of the format that its name says"
        )
        raise InputError(f"{path} cannot be read as a mesh: {cause}") from None


def mesh_of(tree: xr.DataTree) -> Mesh:
    """The mesh that a result with bins of elements holds."""
    if "mesh" not in tree.children:
        raise InputError("the result does not hold the mesh of its elements")
    group = tree["mesh"].to_dataset()
    return Mesh(group["nodes"].values, group["elements"].values, group["labels"].values)


def materials_of_elements(tree: xr.DataTree) -> Indices:
    """The place among the scenario's materials of that in each element of a result, or -1."""
    scenario = scenario_words(tree)
    mesh = scenario["geometry"]["tetrahedra"]
    numbers = {name: number for number, name in enumerate(scenario["materials"])}
    labels, places = np.unique(mesh_of(tree).labels, return_inverse=True)
    names = [mesh.get("labels", {}).get(str(label), mesh.get("fill")) for label in labels]
    return np.array([numbers.get(name, -1) for name in names], np.intp).take(places)


def _checked(where: str, nodes: Any, elements: Any, labels: Any, names: dict[int, str]) -> Mesh:
    nodes, elements, labels = np.asarray(nodes, float), np.asarray(elements), np.ravel(labels)
    if nodes.ndim != 2 or nodes.shape[1] < 3:
        raise InputError(f"{where}: its nodes must be rows of x, y and z")
    if (elements != np.round(elements)).any() or elements.min() < 0 or elements.max() >= len(nodes):
        raise InputError(f"{where}: an element has a node that is not among the {len(nodes)}")
    if len(labels) != len(elements) or not _are_labels(labels):
        raise InputError(f"{where}: the labels must be one whole number for each element")
    return Mesh(nodes[:, :3], elements.astype(np.int64), labels.astype(np.int64), names)


def _are_labels(values: NDArray[Any]) -> bool:
    if values.dtype.kind not in "iuf" or values.size != len(values):
        return False
    return bool(((values == np.round(values)) & (np.abs(values) < 2**31)).all())


def _from_meshio(mesh: Any, label: str | None, where: str) -> Mesh:
    if others := {c.type for c in mesh.cells if c.dim == 3 and not c.type.startswith("tetra")}:
        raise InputError(f"{where} has cells of {listed(sorted(others))}; mesh it with tetrahedra")
    blocks = [number for number, cells in enumerate(mesh.cells) if cells.dim == 3]
    if not blocks:
        raise InputError(
            f"{where} has no tetrahedra; a closed surface is a solid, `mesh: {{file}}`"
        )
    elements = np.concatenate([mesh.cells[block].data[:, :4] for block in blocks])
    arrays = {
        name: np.concatenate([data[block] for block in blocks])
        for name, data in mesh.cell_data.items()
    }
    arrays = {name: values for name, values in arrays.items() if _are_labels(values)}
    if label is not None and label not in arrays:
        raise InputError(f"{where} has no labels {label!r}; it has {listed(arrays) or 'none'}")
    by_name = {name.lower(): name for name in arrays}
    label = label or next((by_name[name] for name in LABEL_NAMES if name in by_name), None)
    if label is None and len(arrays) > 1:
        raise InputError(
            f"{where} has several arrays of labels, {listed(arrays)}; choose one with `label`"
        )
    if arrays:
        names = {
            int(v[0]): name for name, v in mesh.field_data.items() if len(v) == 2 and v[1] == 3
        }
        return _checked(where, mesh.points, elements, arrays[label or next(iter(arrays))], names)
    return _checked(where, mesh.points, elements, *_labels_of_sets(mesh, blocks))


def _labels_of_sets(mesh: Any, blocks: list[int]) -> tuple[NDArray[np.int64], dict[int, str]]:
    """Sets are numbered from 1. Where they overlap, the smaller one has the element."""
    starts = np.cumsum([0, *(len(mesh.cells[block]) for block in blocks)])
    sets = {
        name: np.concatenate(
            [
                np.asarray(members[block], int) + start
                for block, start in zip(blocks, starts, strict=False)
            ]
        )
        for name, members in mesh.cell_sets.items()
    }
    names = dict(enumerate((name for name in sets if len(sets[name])), 1))
    labels = np.full(starts[-1], len(names) + 1)
    for number in sorted(names, key=lambda each: -len(sets[names[each]])):
        labels[sets[names[number]]] = number
    return labels, names


def matlab_variables(path: Path) -> dict[str, Any]:
    """By their names in lower case, with the fields of structs such as `cfg` among them."""
    found: dict[str, Any] = {}

    def add(variables: Any, depth: int) -> None:
        for name, value in variables.items():
            if isinstance(value, dict | h5py.Group):
                if depth == 0:
                    add(value, 1)
            elif depth == 0 or name.lower() not in found:
                found[name.lower()] = value[()].T if isinstance(value, h5py.Dataset) else value

    if h5py.is_hdf5(path):
        with h5py.File(path, "r", locking=False) as file:
            add(file, 0)
        return found
    from scipy.io import loadmat  # It takes long to load.

    try:
        add(loadmat(path, simplify_cells=True), 0)
    except Exception as error:
        raise InputError(f"{path} cannot be read as a MATLAB file: {error}") from None
    return found


def _from_matlab(path: Path, label: str | None) -> Mesh:
    variables = matlab_variables(path)

    def first_of(*names: str) -> NDArray[Any]:
        for name in names:
            if name in variables:
                return np.atleast_2d(variables[name])
        known = listed(name for name in variables if not name.startswith("__"))
        raise InputError(f"{path} has no variable {names[0]!r}; it has {known}")

    nodes, elements = first_of("node", "nodes", "no"), first_of("elem", "elements", "elems", "el")
    if elements.shape[1] not in (4, 5, 10, 11):
        raise InputError(f"{path}: its elements must be rows of four nodes and perhaps a label")
    if label is not None:
        labels = first_of(label.lower())
    elif elements.shape[1] % 2 == 1:
        labels = elements[:, -1]
    else:
        fitting = (
            variables[n] for n in LABEL_NAMES if np.size(variables.get(n, ())) == len(elements)
        )
        labels = next(fitting, np.ones(len(elements)))
    return _checked(str(path), nodes, elements[:, :4].astype(float) - 1, labels, {})
