"""Reads the vertices of surfaces, from arrays, files and other programs' objects."""

import os
from collections.abc import Mapping, Sized
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
from numpy.typing import NDArray

from mcsim.axis import Floats
from mcsim.conventions import MM_IN
from mcsim.errors import InputError
from mcsim.meshes import matlab_variables, read_with_meshio
from mcsim.sensitivities.bins import GRID, Bins
from mcsim.words import listed

BRAIN, SCALP = KINDS = ("brain", "scalp")
FREESURFER_MAGIC = (b"\xff\xff\xfe", b"\xff\xff\xff", b"\xff\xff\xfd")

Members = dict[str, NDArray[np.bool_]]  # For a kind of surface, the bins that count toward it.


@dataclass(frozen=True)
class Surface:
    vertices: Floats  # In mm.
    kind: str | None = None
    parcels: Any = None


def surfaces_of(onto: Any, bins: Bins) -> tuple[list[Surface], Members]:
    """The surfaces, and the bins of their tissues if a head model tells those."""
    if hasattr(onto, "voxel_to_vertex_brain"):
        return _of_head_model(onto, bins)
    if isinstance(onto, Mapping) and "vertices" not in onto:
        if not onto or not onto.keys() <= set(KINDS):
            raise InputError(f"onto has the keys {listed(onto)}; it takes brain and scalp")
        return [
            replace(surface, kind=kind)
            for kind in KINDS
            if kind in onto
            for surface in _each_of(onto[kind], bins.probe.mm)
        ], {}
    return _each_of(onto, bins.probe.mm), {}


def _each_of(given: Any, mm: float) -> list[Surface]:
    """A list may be the rows of one surface, its vertices and faces, or several surfaces."""
    is_list = isinstance(given, list | tuple) and given
    if not is_list or (isinstance(given[0], list | tuple | np.ndarray) and np.ndim(given[0]) == 1):
        return [_surface(given, mm)]
    if len(given) == 2 and _are_faces(given[1], given[0]):
        return [_surface(given[0], mm)]
    return [surface for each in given for surface in _each_of(each, mm)]


def _are_faces(given: Any, vertices: Any) -> bool:
    """They count from 0 or 1, and MATLAB's are floats."""
    if not isinstance(given, np.ndarray | list) or not isinstance(vertices, Sized):
        return False
    try:
        faces = np.asarray(given, float)
    except (TypeError, ValueError):
        return False
    if not faces.size or not (0 <= faces.min() <= 1 and faces.max() <= len(vertices)):
        return False
    if np.asarray(given).dtype.kind in "iu":
        return True
    if faces.ndim != 2 or (faces != np.rint(faces)).any():
        return False
    # Vertices may be whole numbers too, but a face has three different corners.
    return bool(np.diff(np.sort(faces[:, :3])).all() or faces.max() >= len(vertices) - 1)


def _surface(given: Any, mm: float) -> Surface:
    """Bare numbers are in the scenario's unit, which has this many mm."""
    if isinstance(given, str | os.PathLike):
        given, mm = _read(Path(given).expanduser(), mm)
    elif hasattr(given, "agg_data"):  # A GIFTI image.
        given, mm = given.agg_data("pointset"), 1
    elif isinstance(given, Mapping):
        given = given["vertices"]
    parcels = getattr(given, "vertex_coords", {}).get("parcel")
    if not hasattr(given, "dims"):  # An array of Cedalion's has an accessor called `points`.
        given = getattr(given, "vertices", getattr(given, "points", given))
    if hasattr(
        quantity := getattr(given, "data", given) if hasattr(given, "dims") else given, "m_as"
    ):
        if quantity.dimensionless:
            raise InputError(
                "the surface is in voxel indices; give the whole head model, or the surface's "
                "apply_transform(head.t_ijk2ras)"
            )
        given, mm = quantity.m_as("mm"), 1
    elif hasattr(given, "dims"):
        mm = MM_IN.get(given.attrs.get("units"), mm)
    try:
        vertices = np.array(given, float)
    except (TypeError, ValueError):
        raise InputError(f"a {type(given).__name__} is not a surface") from None
    if vertices.ndim != 2 or vertices.shape[1] != 3 or not len(vertices):
        raise InputError(
            f"a surface's vertices are rows of x, y and z, not of shape {vertices.shape}"
        )
    if not np.isfinite(vertices).all():
        raise InputError("a surface has a vertex that is not finite")
    return Surface(vertices * mm, parcels=parcels)


def _read(path: Path, mm: float) -> tuple[Any, float]:
    if not path.is_file():
        raise InputError(f"{path}: there is no such file")
    name = path.name.lower()
    if name.endswith(".mat"):
        variables = matlab_variables(path)
        if found := [key for key in ("vertices", "node", "nodes") if key in variables]:
            return np.atleast_2d(variables[found[0]])[:, :3], mm
        raise InputError(f"{path} has no variable 'vertices' or 'node'")
    with path.open("rb") as file:
        is_freesurfer = file.read(3) in FREESURFER_MAGIC
    if not is_freesurfer and not name.endswith((".gii", ".gii.gz", ".npy", ".obj")):
        return read_with_meshio(path).points, mm
    nib: Any = nibabel
    try:
        if name.endswith(".npy"):
            return np.load(path), mm
        if name.endswith(".obj"):  # meshio fails on shared normals, and misreads a BOM.
            lines = map(str.split, path.read_text("utf-8-sig", "replace").splitlines())
            return np.array([words[1:4] for words in lines if words[:1] == ["v"]], float), mm
        if not is_freesurfer:
            return nib.load(path).agg_data("pointset"), 1
        vertices, _, volume = nib.freesurfer.read_geometry(path, read_metadata=True)
    except Exception as error:
        raise InputError(f"{path} cannot be read as a surface: {error}") from None
    # Its origin is the centre of the scan, and a volume's is the scanner's.
    is_valid = volume.get("valid", "").startswith("1")
    return vertices + (volume["cras"] if is_valid else 0), 1


def _of_head_model(head: Any, bins: Bins) -> tuple[list[Surface], Members]:
    """Cedalion's TwoSurfaceHeadModel, whose maps have a row for each voxel of its masks."""
    masks = np.asarray(head.segmentation_masks).any(axis=0)
    transform = head.t_ijk2ras.data
    to_ras = np.array(transform.m_as("mm") if hasattr(transform, "m_as") else transform, float)
    to_world = _grid_of_masks(masks.shape, to_ras, bins)
    cells = np.full(bins.count, -1)
    for first in range(0, bins.count, 1 << 20):
        some = np.arange(first, min(first + (1 << 20), bins.count))
        ijk = np.rint(_moved(np.linalg.inv(to_world), bins.centres(some))).astype(int)
        is_inside = ((ijk >= 0) & (ijk < masks.shape)).all(axis=1)
        cells[some[is_inside]] = np.ravel_multi_index(tuple(ijk[is_inside].T), masks.shape)
    surfaces, members = [], {}
    for kind in KINDS:
        own = getattr(head, kind)
        if own.crs == head.t_ijk2ras.dims[1]:
            ijk = np.asarray(own.mesh.vertices)
        else:
            ijk = _moved(np.linalg.inv(to_ras), _surface(own, 1).vertices)
        parcels = getattr(own, "vertex_coords", {}).get("parcel")
        surfaces.append(Surface(_moved(to_world, ijk), kind, parcels))
        is_member = np.zeros(masks.size + 1, bool)
        is_member[getattr(head, f"voxel_to_vertex_{kind}").nonzero()[0]] = True
        members[kind] = is_member[cells]
    return surfaces, members


def _moved(affine: NDArray[Any], points: NDArray[Any]) -> Floats:
    return np.asarray(points @ affine[:3, :3].T + affine[:3, 3], float)


def _grid_of_masks(shape: tuple[int, ...], to_ras: Floats, bins: Bins) -> Floats:
    """From the masks' indices to the scenario's world, which is theirs unless it lost the affine.

    A scenario that was made from the bare array has the same voxels in another place.
    """
    corners = np.array(list(np.ndindex(2, 2, 2))) * (np.array(shape) - 1)
    in_ras = _moved(to_ras, corners)
    is_in_place = np.allclose([in_ras.min(axis=0), in_ras.max(axis=0)], bins.box, 0, bins.width / 8)
    if is_in_place or bins.space != GRID or bins.shape[::-1] != shape:
        return to_ras
    centres = bins.centres(np.ravel_multi_index(tuple(corners.T[::-1]), bins.shape))
    fitted = np.linalg.lstsq(np.column_stack([corners, np.ones(8)]), centres, rcond=None)[0]
    return np.vstack([fitted.T, [0, 0, 0, 1]])
