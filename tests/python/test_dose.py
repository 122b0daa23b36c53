"""Exports of dose, and the masses behind them."""

import numpy as np
import pandas as pd
import pytest

import mcsim
from mcsim.pictures import contents, views

PHANTOM = """
particle: xray
histories: 2e4
materials: {water: {formula: H2O, density: 1}, bone: {element: Ca, density: 2}}
geometry:
  solids:
    - {box: {min: [-10, -10, 0], max: [10, 10, 20]}, material: water}
    - {sphere: {center: [0, 0, 10], radius: 5}, material: bone}
source: {energy: 60}
tallies:
  organs: {score: dose, bins: {t: {edges: [0, 1, 2]}, material: all}}
  plain: {score: dose, bins: {z: &z {edges: [0, 8, 20, 30]}, x: &x {edges: [-9, 1, 9]}}}
  parted: {score: dose, bins: {material: all, z: *z, x: *x}}
"""


@pytest.fixture(scope="module")
def phantom(result_of):
    return result_of(PHANTOM)


def test_a_map_of_dose_averages_its_materials_by_mass(phantom):
    _, plain, parted = contents.chosen(mcsim.open(phantom), ["organs", "plain", "parted"])
    shown = views.view_of(parted).quantity
    assert shown.units == "Gy"
    assert shown.notes == ("mean over material, by mass",)
    assert plain.value.values[:2].min() > 0
    np.testing.assert_allclose(shown.value.values, plain.value.values, rtol=1e-6)


def test_a_table_of_dose_has_the_masses(phantom, tmp_path):
    mcsim.export(phantom, tmp_path / "organs.csv", tally="organs")
    bone = 4 / 3 * np.pi * 0.5**3
    masses = pd.read_csv(tmp_path / "organs.csv")["mass (kg)"]
    np.testing.assert_allclose(1000 * masses, [8 - bone, 2 * bone] * 2)
