"""Finds the bins of a dose that lie in tissue, so that a shield or an implant is not its peak."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcsim.axis import Axis
from mcsim.pictures.quantity import Quantity
from mcsim.results import scenario_words

GAS, TISSUE, OTHER = range(3)
# In g/cm3: from above any gas to above any bone.
LIGHTEST, DENSEST = 0.02, 2.5
# Density is not enough, since a shield of bismuth in foam is as light as lung. By mass, bone has
# over 3% of hydrogen, and concrete and gypsum have less.
LEAST_HYDROGEN, LEAST_OF_THE_BODY = 0.03, 0.9
OF_THE_BODY = ("H", "C", "N", "O", "Na", "Mg", "P", "S", "Cl", "K", "Ca")
MOST_AT_ONCE = 1 << 20
MOST_WITH_CORNERS = 1 << 17


def tissue_in(dose: Quantity) -> NDArray[np.bool_] | None:
    """On the dose's axes. None if it is no dose in space, or if the geometry has no tissue."""
    if dose.meaning not in ("dose", "kerma") or dose.setting is None:
        return None
    axes = {name: entry for name, (_, entry) in dose.fixed_at.items() if entry.is_spatial}
    axes = {axis.name: axis for axis in dose.axes} | axes
    if {*axes} not in ({*"xyz"}, {*"rz"}) or (anatomy := dose.anatomy) is None:
        return None
    materials = scenario_words(dose.setting.tree)["materials"]
    # The last is that of the surroundings, whose number is -1.
    kinds = np.array([*(_kind_of(materials.get(name, {})) for name in anatomy.materials), GAS])
    if not (kinds == TISSUE).any():
        return None

    def kinds_at(shares: tuple[float, ...]) -> NDArray[np.int_]:
        blocks = np.array_split(np.arange(dose.value.size), -(-dose.value.size // MOST_AT_ONCE))
        points = (_points_in(dose, [*axes.values()], bins, shares) for bins in blocks)
        return np.concatenate([kinds[anatomy.sample(each).material] for each in points])

    is_tissue = kinds_at((0.5,) * len(axes)) == TISSUE
    if dose.value.size <= MOST_WITH_CORNERS:  # A coarse bin may hold part of a shield.
        for corner in itertools.product((0.02, 0.98), repeat=len(axes)):
            is_tissue &= kinds_at(corner) != OTHER
    return np.asarray(is_tissue.reshape(dose.value.shape))


def _kind_of(material: Any) -> int:
    density, shares = float(material.get("density", 0)), material.get("mass_fractions", {})
    if density < LIGHTEST:
        return GAS
    own = sum(float(shares.get(element, 0)) for element in OF_THE_BODY)
    is_like = float(shares.get("H", 0)) >= LEAST_HYDROGEN and own >= LEAST_OF_THE_BODY
    return TISSUE if is_like and density < DENSEST else OTHER


def _points_in(
    dose: Quantity, axes: list[Axis], bins: NDArray[np.intp], shares: tuple[float, ...]
) -> NDArray[np.float64]:
    """In the world, at these shares of the way across each bin. Rings are met along +x."""
    own = np.zeros((len(bins), 3))
    indices = np.unravel_index(bins, [len(axis) for axis in axes])
    for axis, index, share in zip(axes, indices, shares, strict=True):
        places = axis.edges[:-1] + share * np.diff(axis.edges)
        own[:, "xyz".index(axis.name.replace("r", "x"))] = places[index]
    return dose.in_world(own)
