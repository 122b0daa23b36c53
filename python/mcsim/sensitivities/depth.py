"""How deep a surface lies in the head, which tells a cortex from a scalp."""

import numpy as np
from scipy.spatial import KDTree

from mcsim.axis import Floats, Indices
from mcsim.errors import InputError
from mcsim.sensitivities.bins import Bins

SAMPLE = 2000
NEIGHBOURS = 9


def depth_of(vertices: Floats, bins: Bins) -> float:
    """Its distance in mm from the head's outer boundary, on which the detectors lie."""
    try:
        detectors = bins.probe.positions[1]
    except InputError:  # A detector is a whole face, or an optode moves.
        return _depth_in_bins(sample(vertices[bins.holds(vertices)]), bins)
    # A patch lies under only some of them.
    return float(np.quantile(distances_to(vertices, detectors), 0.25))


def distances_to(vertices: Floats, points: Floats) -> Floats:
    """From each point to the surface, which may pass far nearer than its vertices do."""
    tree = KDTree(vertices)
    most = np.asarray(tree.query(points)[0])
    if len(vertices) < 4:
        return most
    least = np.sqrt(np.maximum(most**2 - spacing(vertices) ** 2 / 2, 0))
    heights = heights_over(tree, tree.query(points)[1], points, points)
    return np.asarray(np.clip(abs(heights), least, most))


def heights_over(tree: KDTree, nearest: Indices, points: Floats, above: Floats) -> Floats:
    """Of each point over the surface at its nearest vertex, toward the nearest of `above`.

    Bare vertices have no normals, and a coarse surface curves between them. So it is taken to be
    the paraboloid through that vertex which best fits its neighbours.
    """
    distinct, places = np.unique(nearest, return_inverse=True)
    origins, offsets = tree.data[distinct], points - tree.data[nearest]
    upward = above[KDTree(above).query(origins)[1]] - origins
    if tree.n < 3:
        return np.asarray((offsets * upward[places]).sum(axis=1))
    patches = tree.data[tree.query(origins, min(tree.n, NEIGHBOURS))[1]] - origins[:, None]
    frames = np.linalg.svd(patches - patches.mean(axis=1, keepdims=True))[2]
    frames[:, 2] *= np.where((frames[:, 2] * upward).sum(axis=1, keepdims=True) < 0, -1, 1)
    local = patches @ frames.transpose(0, 2, 1)
    fits = (np.linalg.pinv(_terms(local), 1e-9) @ local[..., 2:])[..., 0]
    own = np.einsum("nij,nj->ni", frames[places], offsets)
    return np.asarray(own[:, 2] - (_terms(own) * fits[places]).sum(axis=1))


def sample(vertices: Floats) -> Floats:
    return vertices[:: len(vertices) // SAMPLE + 1]


def spacing(vertices: Floats) -> float:
    """The usual distance from a vertex to its neighbours. It is infinite for a lone one."""
    distances = KDTree(vertices).query(sample(vertices), [min(max(len(vertices), 2), 4)])[0]
    return float(np.median(distances))


def _terms(local: Floats) -> Floats:
    u, v = local[..., 0], local[..., 1]
    return np.stack([u, v, u**2 + v**2], axis=-1)


def _depth_in_bins(vertices: Floats, bins: Bins) -> float:
    """The head is taken to end where the bins do, or where they are empty."""
    depths = abs(vertices[:, None] - bins.box).min(axis=(1, 2))
    if (is_empty := bins.materials < 0).any():
        depths = np.minimum(depths, bins.gaps(vertices, is_empty))
    return float(np.median(depths))
