"""Neutrons in real nuclides, against OpenMC. It needs OPENMC_CROSS_SECTIONS.

The answers are those of OpenMC 0.16.0 at 294 K, as [mean, error]. The systems are ICSBEP's
HEU-MET-FAST-001 and U233-MET-FAST-001, problem 1 of INDC(USA)-107, and a ball of water.
"""

import os

import h5py
import numpy as np
import pytest

import mcsim
from mcsim.results import file_of

pytestmark = pytest.mark.skipif(
    not os.environ.get("OPENMC_CROSS_SECTIONS"), reason="OPENMC_CROSS_SECTIONS is not set"
)

# The checksums of the data that gave the answers. Other evaluations differ from them a little.
CHECKSUMS = {
    "crc32:0e60ec32",
    "crc32:573877b2",
    "crc32:6281e721",
    "crc32:640db4b2",
    "crc32:6e16b402",
    "crc32:dbc611e9",
    "crc32:fd373ff7",
}
WATER = {"nuclides": {"H1": 2, "O16": 1}, "density": 1, "thermal": "c_H_in_H2O"}
GODIVA = {"U234": 0.00049184, "U235": 0.044994, "U238": 0.0024984}
JEZEBEL = {"U233": 0.046712, "U234": 0.00059026, "U235": 1.4281e-05, "U238": 0.00028561}


@pytest.fixture
def run(tmp_path):
    usual = {"particle": "neutron", "units": {"length": "cm"}, "source": {"type": "isotropic"}}
    return lambda histories, **keys: mcsim.run(
        usual | keys, histories=histories, quiet=True, output=tmp_path / "result.h5"
    )


def ball(radius):
    return {"solids": [{"sphere": {"center": [0, 0, 0], "radius": radius}, "material": "m"}]}


def assert_agrees(result, path, name, expected, scale=1, evaluations=0.008):
    value, error = (result[path][each].values * scale for each in (name, f"{name}_errors"))
    mean, noise = np.transpose(expected)
    allowance = 0 if checksums_of(result) <= CHECKSUMS else evaluations * mean
    assert np.all(error < 1.2 * noise)
    assert np.all(np.abs(value - mean) <= 4 * np.hypot(error, noise) + allowance), value


def checksums_of(result):
    with h5py.File(file_of(result)) as file:
        state = file["state"].attrs
        pairs = zip(state["checksum_keys"], state["checksums"], strict=True)
        return {checksum for key, checksum in pairs if key.startswith("nuclear_data.")}


@pytest.mark.parametrize(
    ("nuclides", "radius", "k", "leakage"),
    [
        (GODIVA, 8.7407, [1.00312, 0.00048], [0.57099, 0.00036]),
        (JEZEBEL, 5.9838, [1.00033, 0.0005], [0.61338, 0.00039]),
    ],
)
def test_bare_spheres(run, nuclides, radius, k, leakage):
    result = run(
        1e4,
        materials={"m": {"nuclides": nuclides}},
        geometry=ball(radius),
        eigenvalue={"generations": 420, "inactive": 20},
    )
    assert_agrees(result, "summary", "k_eff", k)
    assert_agrees(result, "summary", "escaped", leakage)


def test_a_thermal_pin(run):
    walls = {
        f"{axis}{side}": {f"{axis}_plane": 2.54 * (2 * side - 1), "boundary": "mirror"}
        for axis in "xy"
        for side in (0, 1)
    }
    result = run(
        4000,
        materials={"u": {"nuclides": {"U238": 99.02, "U235": 0.98}, "density": 18.8}, "w": WATER},
        geometry={
            "surfaces": walls | {"pin": {"z_cylinder": [0, 0, 1.27]}},
            "cells": [
                {"within": "-pin", "material": "u"},
                {"within": "+pin +x0 -x1 +y0 -y1", "material": "w"},
            ],
        },
        eigenvalue={"generations": 105, "inactive": 5},
    )
    assert_agrees(result, "summary", "k_eff", [0.96263, 0.0028])


def test_the_spectra_of_a_ball_of_water(run):
    edges = [0, 2.5e-5, 1e-4, 6.25e-4, 0.1, 10, 100, 1000, 1900, 2100]
    bins = {"energy": {"edges": edges}}
    result = run(
        3e5,
        materials={"m": WATER},
        geometry=ball(20),
        source={"type": "isotropic", "energy": "2 MeV"},
        tallies={score: {"score": score, "bins": bins} for score in ("fluence", "escape")},
    )
    answers = {
        "fluence": [
            [10.4, 26.729, 5.4947, 3.4324, 3.1265, 1.9285, 4.3822, 2.9121, 4.4377],
            [0.043, 0.11, 0.022, 0.0076, 0.0082, 0.0073, 0.017, 0.015, 0.018],
        ],
        "escape": [
            [0.01504, 0.054387, 0.01624, 0.014, 0.0126, 0.0086667, 0.025973, 0.021467, 0.011067],
            [0.00038, 0.0007, 0.00042, 0.00045, 0.00042, 0.00034, 0.00058, 0.00057, 0.0005],
        ],
    }
    for name, answer in answers.items():
        assert_agrees(
            result, f"tallies/{name}", "value", np.transpose(answer), np.diff(edges), 0.05
        )
    assert_agrees(result, "summary", "absorbed", [0.81852, 0.0032])
