"""Solves a uniform slab in air without random numbers, by van de Hulst's doubling method.

Light is a vector of the power in each of a set of cones about the normal. One more entry, which
nothing scatters into, holds a normal beam.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import NDArray

Floats = NDArray[np.float64]

THIN = 1e-6  # free paths in the layer that doubling starts from
OPAQUE = 1e5  # free paths that stand for a half space


@dataclass(frozen=True)
class Slab:
    mua: float
    mus: float
    g: float
    n: float
    thickness: float
    top_slide: float = 1  # the index of a clear cover, or 1 for none
    bottom_slide: float = 1


@dataclass(frozen=True)
class Fates:
    """Shares of the incident light."""

    specular: float
    reflected: float  # with `specular`
    transmitted: float

    @property
    def absorbed(self) -> float:
        return 1 - self.reflected - self.transmitted


def cones(n: float, count: int) -> tuple[Floats, Floats]:
    """Cosines and quadrature weights, `count` on each side of the critical angle, and the beam."""
    nodes, weights = legendre.leggauss(count)
    nodes, weights = (nodes + 1) / 2, weights / 2
    # Reflection is smooth in the cosine outside, but has a branch point in the one inside.
    free = np.sqrt(1 - (1 - nodes**2) / n**2)
    cosines, widths = [free, np.ones(1)], [weights * nodes / (n**2 * free), np.zeros(1)]
    if n > 1:
        critical = math.sqrt(1 - 1 / n**2)
        cosines.insert(0, critical * nodes)
        widths.insert(0, critical * weights)
    return np.concatenate(cosines), np.concatenate(widths)


def fresnel(n_sine: Floats, first: float, second: float) -> Floats:
    """The reflectance between two indices. Snell's law keeps `n_sine` the same in all media."""
    passes = n_sine < min(first, second)
    a, b = (np.sqrt(1 - np.where(passes, n_sine / n, 0) ** 2) for n in (first, second))
    across = (first * a - second * b) / (first * a + second * b)
    along = (first * b - second * a) / (first * b + second * a)
    return np.where(passes, (across**2 + along**2) / 2, 1.0)


def face_reflectance(cosines: Floats, n: float, slide: float) -> Floats:
    n_sine = n * np.sqrt(1 - cosines**2)
    inner, outer = fresnel(n_sine, n, slide), fresnel(n_sine, slide, 1)
    passed = (1 - inner) * (1 - outer) / np.maximum(1 - inner * outer, np.finfo(float).tiny)
    return np.asarray(1 - passed)


def scattering(cosines: Floats, weights: Floats, g: float) -> tuple[Floats, Floats]:
    """The chances of going on and of turning back, as [into, from], by Henyey and Greenstein."""
    orders = np.arange(math.ceil(math.log(1e-16) / math.log(abs(g))) if g else 1)
    polynomials = legendre.legvander(cosines, orders[-1])
    onward, back = (
        weights[:, None] * (polynomials * (orders + 0.5) * moment**orders) @ polynomials.T
        for moment in (g, -g)
    )
    # What the quadrature misses of the forward peak goes straight on, so no light is lost.
    return onward + np.diag(1 - onward.sum(axis=0) - back.sum(axis=0)), back


def bare_slab(slab: Slab, cosines: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The matrices of reflection and transmission, without the faces."""
    depth = min((slab.mua + slab.mus) * slab.thickness, OPAQUE)
    doublings = max(0, math.ceil(math.log2(depth / THIN)))
    albedo, one = slab.mus / (slab.mua + slab.mus), np.eye(len(cosines))
    onward, back = scattering(cosines, weights, slab.g)

    # Across the thin layer, the trapezoidal rule gives T + R and T - R separately.
    half_paths = depth / 2**doublings / 2 / cosines
    even, odd = (
        np.linalg.solve(one + loss, one - loss)
        for loss in ((one - albedo * (onward + sign * back)) * half_paths for sign in (1, -1))
    )
    reflection, transmission = (even - odd) / 2, (even + odd) / 2
    for _ in range(doublings):
        between = np.linalg.solve(one - reflection @ reflection, transmission)
        reflection = reflection + transmission @ reflection @ between
        transmission = transmission @ between
    return reflection, transmission


def solve(slab: Slab, *, diffuse: bool = False, count: int = 48) -> Fates:
    """Under a normal beam, or Lambertian light."""
    cosines, weights = cones(slab.n, count)
    reflection, transmission = bare_slab(slab, cosines, weights)
    top, bottom = (
        face_reflectance(cosines, slab.n, slide) for slide in (slab.top_slide, slab.bottom_slide)
    )
    incident = 2 * slab.n**2 * cosines * weights if diffuse else np.eye(len(cosines))[-1]
    entering = np.concatenate([incident * (1 - top), np.zeros_like(top)])

    # These vectors hold the light at the top face, and then that at the bottom.
    faces = np.concatenate([top, bottom])
    response = np.block([[reflection, transmission], [transmission, reflection]])
    inward = np.linalg.solve(np.eye(len(faces)) - faces[:, None] * response, entering)
    up, down = np.split((1 - faces) * (response @ inward), 2)
    specular = 1 - float(entering.sum())
    return Fates(specular, specular + float(up.sum()), float(down.sum()))
