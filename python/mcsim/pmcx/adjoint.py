"""MCX's adjoint Jacobians: products of a source's and a detector's fluence, or of their gradients.

They keep MCX's scale, in which `mus` is for each voxel edge.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcsim.pmcx.estimates import Estimate
from mcsim.pmcx.settings import ADJOINTS
from mcsim.pmcx.study import Study


def adjoint_jacobians(study: Study, fluence: Estimate) -> dict[str, NDArray[Any]]:
    """`fluence` is indexed [x, y, z, gate, optode], with the detectors last."""
    steady = Estimate(fluence.value.sum(axis=3), np.hypot.reduce(fluence.errors, axis=3))
    detectors, unit = len(study.settings.detectors), study.grid.unit
    arrays: dict[str, NDArray[Any]] = {}
    for name in ADJOINTS[study.settings.output]:
        if name == "jmua":
            jacobian = _products(steady, detectors) * -(unit**3)
        else:
            jacobian, *others = (_products(_slope(steady, axis), detectors) for axis in range(3))
            for other in others:
                jacobian.add(other)
            jacobian.scale(-unit * _diffusion_slope(study, name))
        arrays |= jacobian.named(name, jacobian.value.shape)
    return {name: np.asfortranarray(array) for name, array in arrays.items()}


def _products(fields: Estimate, detectors: int) -> Estimate:
    """For each pair, with the detector changing fastest."""
    source, detector = fields[..., :-detectors, np.newaxis], fields[..., np.newaxis, -detectors:]
    shape = (*fields.value.shape[:3], -1)
    errors = np.hypot((source * detector.value).errors, (detector * source.value).errors)
    return Estimate((source.value * detector.value).reshape(shape), errors.reshape(shape))


def _slope(fields: Estimate, axis: int) -> Estimate:
    """Differences of second order. Their errors take the voxels to be independent."""
    count = fields.value.shape[axis]
    identity = np.eye(count, dtype=np.float32)
    weights = np.asarray(np.gradient(identity, axis=0, edge_order=2 if count > 2 else 1))

    def applied(matrix: NDArray[Any], array: NDArray[Any]) -> NDArray[Any]:
        return np.moveaxis(np.tensordot(matrix, array, (1, axis)), 0, axis)

    return Estimate(applied(weights, fields.value), np.sqrt(applied(weights**2, fields.errors**2)))


def _diffusion_slope(study: Study, name: str) -> Any:
    """The size of the derivative of D = 1 / (3 musp) by the coefficient that `name` is for."""
    if name == "jd":
        return 1.0
    mus = study.by_voxel("mus", "outputtype") * study.grid.unit
    forward = 1 - study.by_voxel("g", "outputtype")
    divisor = 3 * mus**2 * forward ** (1 if name == "jmus" else 2)
    return np.divide(1, divisor, out=np.zeros_like(divisor), where=divisor > 0)[..., np.newaxis]
