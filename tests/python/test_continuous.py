"""Neutrons of continuous energy in made-up nuclides, against closed forms."""

import itertools

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import gammainc

import mcsim
from validation import toy_nuclides as toy

# These act only on a source of 14 MeV, so that what they emit leaves with no other collision.
WINDOW, AT_SOURCE = [1e-5, 13.9e6, 13.95e6, 2e7], np.array([0, 0, 1, 1])
VAST = {"sphere": {"center": [0, 0, 0], "radius": 1000}, "material": "m"}


@pytest.fixture
def run(tmp_path):
    """Runs with the library that the test has written, by default in a vast ball of `nuclides`."""

    def run_with(nuclides, histories=1e5, **keys):
        scenario = {
            "particle": "neutron",
            "units": {"length": "cm"},
            "nuclear_data": str(tmp_path),
            "materials": {"m": nuclides if "nuclides" in nuclides else {"nuclides": nuclides}},
            "geometry": {"solids": [VAST]},
        }
        options = {name: keys.pop(name) for name in ("output", "resume", "threads") if name in keys}
        return mcsim.run(scenario | keys, histories=histories, quiet=True, **options)

    return run_with


def in_ev(edges):
    return {"edges": [f"{edge:.12g} eV" for edge in edges]}


def point(energy):
    return {"type": "isotropic", "energy": f"{energy} eV"}


def estimate(result, name):
    if name in result["summary"]:
        return np.array([result["summary"][name], result["summary"][f"{name}_errors"]])
    tally = result["tallies"][name]
    return np.array([tally["value"], tally["value_errors"]])


def spectrum(result, name, edges):
    """Gives the amount in each bin of energy, which the result states for each keV."""
    return estimate(result, name).reshape(2, -1) * np.diff(edges) / 1000


def assert_agrees(found, expected, precision):
    """Values must be within 4.5 errors, and errors below `precision` times the largest value."""
    values, errors = found
    assert np.all(errors <= precision * np.max(expected))
    assert np.all(np.abs(values - expected) <= 4.5 * errors + 1e-4 * np.max(expected)), found


def shares(density, edges):
    areas = np.array([quad(density, *pair)[0] for pair in itertools.pairwise(edges)])
    return areas / areas.sum()


def test_slowing_down_in_hydrogen_has_one_collision_in_each_unit_of_lethargy(tmp_path, run):
    reactions = {2: (1, toy.neutrons(toy.elastic())), 102: ([1e3, 1e3, 0, 0],)}
    toy.write_nuclide(tmp_path, "H1", 1, [1e-5, 9, 10, 2e7], reactions)
    edges = np.geomspace(100, 1e7, 11)
    tallies = {"F": {"score": "fluence", "bins": {"energy": in_ev(edges)}}}
    result = run({"H1": 2}, source=point(14e6), tallies=tallies)
    assert_agrees(2 * spectrum(result, "F", edges), np.diff(np.log(edges)), 0.006)


@pytest.mark.parametrize("mass", [1, 4])
def test_a_gas_brings_neutrons_to_maxwells_spectrum(tmp_path, run, mass):
    toy.write_gas(tmp_path, "He4", mass)
    edges = toy.KT * np.array([0, 0.1, 0.3, 0.6, 1, 1.5, 2, 3, 5, 30])
    bins = {"t": {"edges": ["0.3 ms", "1 ms"]}, "energy": in_ev(edges)}
    tallies = {"F": {"score": "fluence", "bins": bins}}
    result = run({"He4": 1}, 1e4, source=point(1), cutoff={"time": "1 ms"}, tallies=tallies)
    mean_speed = 29.9792458 * np.sqrt(8 * toy.KT / np.pi / 939.56542e6)  # In cm/ns.
    expected = mean_speed * np.diff(gammainc(2, edges / toy.KT))
    assert_agrees(spectrum(result, "F", edges), expected, 0.004)


MEV = np.linspace(0, 6e6, 13)
LAWS = {
    "maxwell": (toy.formula("maxwell", {"theta": 2e6}, u=8e6), lambda e: e**0.5 * np.exp(-e / 2)),
    "evaporation": (
        toy.formula("evaporation", {"theta": 2e6}, u=8e6),
        lambda e: e * np.exp(-e / 2),
    ),
    "watt": (
        toy.formula("watt", {"a": 1e6, "b": 3e-6}, u=8e6),
        lambda e: np.exp(-e) * np.sinh(np.sqrt(3 * e)),
    ),
    # Between two rows, the range of energies is interpolated, and not just the density.
    "tabulated": (
        toy.tabulated([([0, 4e6], [1, 0]), ([0, 8e6], [1, 0])], [12e6, 16e6]),
        lambda e: 6 - e,
    ),
    "three bodies": (
        toy.phase_space(n_particles=3, total_mass=2, atomic_weight_ratio=1e6, q_value=-2e6),
        lambda e: np.sqrt(e * (6 - e)),
    ),
    "kalbach-mann": (toy.kalbach_mann([0, 6e6], [0, 1], 0.5, 2), lambda e: e),
    "correlated": (toy.correlated([0, 6e6], [1, 2]), lambda e: 6 + e),
}


@pytest.mark.parametrize("name", LAWS)
def test_each_law_gives_its_energies_to_both_neutrons(tmp_path, run, name):
    law, density = LAWS[name]
    reactions = {16: (AT_SOURCE, toy.neutrons(law, 2))}
    toy.write_nuclide(tmp_path, "W184", 1e6, WINDOW, reactions, centred=False)
    tallies = {"out": {"score": "escape", "bins": {"energy": in_ev(MEV)}}}
    result = run({"W184": 0.1}, source=point(14e6), tallies=tallies)
    assert_agrees(spectrum(result, "out", MEV), 2 * shares(density, MEV / 1e6), 0.02)


def cosines_of(run, nuclides, energy, **keys):
    """The shares in ten even bins of the cosine, of a beam that collides once."""
    angles = {"edges": np.degrees(np.arccos(np.linspace(1, 0, 6))).tolist()}
    result = run(
        nuclides,
        geometry={"layers": [{"material": "m", "thickness": 1000}]},
        source={"energy": f"{energy} eV"},
        tallies={
            side: {"score": side, "bins": {"angle": angles}}
            for side in ("reflectance", "transmittance")
        },
        **keys,
    )
    back, on = (estimate(result, side) for side in ("reflectance", "transmittance"))
    return np.concatenate([back, on[:, ::-1]], axis=1) * 0.4 * np.pi


@pytest.mark.parametrize(
    ("law", "mass", "density"),
    [
        (LAWS["kalbach-mann"][0], 1e8, lambda mu: np.cosh(2 * mu) + 0.5 * np.sinh(2 * mu)),
        (LAWS["correlated"][0], 1e8, lambda mu: 1 + mu),
        # The centre of mass moves at half the speed that the neutron has beside it.
        (
            toy.formula("level", threshold=10.5e6, mass_ratio=0.25),
            7,
            lambda mu: (mu / 2 + np.sqrt(0.75 + mu**2 / 4)) ** 2 / np.sqrt(0.75 + mu**2 / 4),
        ),
    ],
)
def test_each_law_gives_its_angles(tmp_path, run, law, mass, density):
    toy.write_nuclide(tmp_path, "W184", mass, WINDOW, {51: (AT_SOURCE, toy.neutrons(law))})
    expected = shares(density, np.linspace(-1, 1, 11))
    assert_agrees(cosines_of(run, {"W184": 0.1}, 14e6), expected, 0.01)


def test_bound_atoms_follow_their_thermal_law(tmp_path, run):
    toy.write_nuclide(tmp_path, "H1", 1, toy.EVERYWHERE, {})
    toy.write_thermal_law(tmp_path, "c_H_toy", "H1", 1, [0.01, 0.02, 0.03, 0.2], [-0.9, 0.1])
    material = {"nuclides": {"H1": 0.1}, "thermal": "c_H_toy"}
    edges = [0, 0.015, 0.1, 0.3, 2]
    tallies = {"out": {"score": "escape", "bins": {"energy": in_ev(edges)}}}
    result = run(material, source=point(0.8), tallies=tallies)
    assert_agrees(spectrum(result, "out", edges), [0.25, 0.5, 0.25, 0], 0.005)
    found = cosines_of(run, material, 0.8)[0]
    assert found @ np.linspace(-0.9, 0.9, 10) == pytest.approx(-0.4, abs=0.01)


def test_fission_gives_prompt_and_delayed_neutrons(tmp_path, run):
    prompt, late = (toy.tabulated([([low, low + 1e6], [1, 1])] * 2) for low in (2e6, 0.5e6))
    products = [toy.neutrons(prompt, 2), toy.neutrons(late, 0.5, decay_rate=10)]
    reactions = {18: (3 * AT_SOURCE, *products), 102: (AT_SOURCE,)}
    toy.write_nuclide(tmp_path, "U235", 233, WINDOW, reactions, centred=False, nu=2.5)
    times, edges = np.array([0, 1e-5, 0.1, 0.3, 9]), [0, 1.8e6, 4e6]
    bins = {"t": {"edges": (1e9 * times).tolist()}, "energy": in_ev(edges)}
    tallies = {"out": {"score": "escape", "bins": bins}, "fissions": {"score": "fission"}}
    result = run({"U235": 0.1}, source=point(14e6), tallies=tallies)
    found = estimate(result, "out") * np.outer(1e9 * np.diff(times), np.diff(edges) / 1000)
    expected = np.transpose([-0.5 * np.diff(np.exp(-10 * times)), [2, 0, 0, 0]])
    assert_agrees(found, 0.75 * expected, 0.003)
    assert_agrees(estimate(result, "fissions"), 0.75, 0.003)


def test_k_and_the_rates_of_an_infinite_mixture(tmp_path, run):
    fission = (2, toy.neutrons(LAWS["watt"][0], 2.5))
    toy.write_nuclide(tmp_path, "U235", 233, toy.EVERYWHERE, {18: fission, 102: (1,)}, nu=2.5)
    for name, barns in ("B10", 5), ("B11", 0):
        reactions = {2: (3, toy.neutrons(toy.elastic())), 107: (barns,)}
        toy.write_nuclide(tmp_path, name, int(name[1:]), toy.EVERYWHERE, reactions)
    rate = {"score": "reaction_rate"}
    result = run(
        {"U235": 0.1, "B": 0.1},
        2000,
        source=point(1e6),
        eigenvalue={"generations": 52, "inactive": 2},
        tallies={
            "taken": rate | {"reaction": "absorption", "bins": {"nuclide": ["U235", "B"]}},
            "alphas": rate | {"reaction": "(n,a)"},
        },
    )
    boron = 5 * 0.198  # The share of B10 is within 0.001 of this in every table.
    absorbed = np.array([3, boron]) / (3 + boron)
    assert estimate(result, "k_eff")[0] == pytest.approx(5 / (3 + boron), abs=0.003)
    assert_agrees(estimate(result, "alphas"), absorbed[1], 0.005)
    assert_agrees(estimate(result, "taken"), absorbed, 0.005)


def through_slabs(run, nuclides, source, count=1, **keys):
    layers = [{"material": "m", "thickness": 1 / count}] * count
    result = run(nuclides, 4e5, geometry={"layers": layers}, source=source, **keys)
    return estimate(result, "transmitted")


def test_a_neutron_keeps_its_band_of_a_probability_table_across_faces(tmp_path, run):
    toy.write_nuclide(tmp_path, "U238", 236, toy.EVERYWHERE, {102: (20,)}, bands=[2, 8, 50])
    arguments = (run, {"U238": 0.1}, {"energy": "10 keV"}, 4)
    assert_agrees(through_slabs(*arguments), np.mean(np.exp([-0.2, -0.8, -5])), 0.003)
    assert_agrees(through_slabs(*arguments, probability_tables=False), np.exp(-2), 0.006)


@pytest.mark.parametrize("centre", [1e-4, 1, 1e7])
def test_a_narrow_resonance_is_resolved_at_any_energy(tmp_path, run, centre):
    low, high = centre * (1 - 1e-4), centre * (1 + 1e-4)
    energies = [1e-5, low, centre, high, 2e7]
    toy.write_nuclide(tmp_path, "U238", 236, energies, {102: ([0, 0, 30, 0, 0],)})
    source = {"spectrum": in_ev([low, high]) | {"weights": [1]}}
    assert_agrees(through_slabs(run, {"U238": 0.1}, source), (1 - np.exp(-3)) / 3, 0.003)


def test_fractions_by_weight(tmp_path, run):
    for name, mass, barns in ("Li6", 6, 10), ("Pb208", 200, 100):
        toy.write_nuclide(tmp_path, name, mass, toy.EVERYWHERE, {102: (barns,)})
    material = {"nuclides": {"Li6": 1, "Pb208": 3}, "fractions": "weight", "density": 2}
    depth = 2 * 0.602214 / 1.008665 * (0.25 * 10 / 6 + 0.75 * 100 / 200)
    assert_agrees(through_slabs(run, material, {"energy": "1 MeV"}), np.exp(-depth), 0.003)


BALL = {"solids": [{"sphere": {"center": [0, 0, 0], "radius": 6}, "material": "m"}]}
SOLUTION = {"nuclides": {"H1": 0.7, "U235": 0.01}, "thermal": "c_H_toy"}


def test_a_point_tally_and_steering_agree_with_the_flights_there(tmp_path, run):
    toy.write_reactor(tmp_path)
    cube = {
        axis: {"edges": [low, low + 1]} for axis, low in zip("xyz", [8, -0.5, -0.5], strict=True)
    }
    air = {"box": {"min": [-10] * 3, "max": [10] * 3}, "material": "air"}
    keys = {
        "materials": {"m": SOLUTION, "air": {}},
        "geometry": {"solids": [air, *BALL["solids"]]},
        "source": point(14e6),
    }
    flights = run(SOLUTION, 5e5, **keys, tallies={"F": {"score": "fluence", "bins": cube}})
    expected, noise = estimate(flights, "F").ravel()
    keys["tallies"] = {"F": {"score": "fluence", "at": [8.5, 0, 0]}}
    for steering in {}, {"splitting": "auto"}:
        value, error = estimate(run(SOLUTION, 5e4, **keys, **steering), "F").ravel()
        assert_agrees((value, np.hypot(error, noise)), expected, 0.04)


def test_threads_and_resuming_leave_the_bits_of_k(tmp_path, run):
    toy.write_reactor(tmp_path)

    def k_of(generations, **keys):
        eigenvalue = {"generations": generations, "inactive": 2}
        result = run(SOLUTION, 500, geometry=BALL, source=point(1e6), eigenvalue=eigenvalue, **keys)
        return result["generations/k"].values

    output = tmp_path / "results" / "k.h5"
    output.parent.mkdir()
    k_of(13, output=output, threads=2)
    np.testing.assert_array_equal(k_of(20, output=output, resume=True), k_of(20, threads=1))
    toy.write_gas(tmp_path, "H1", 1, capture=0.03)
    with pytest.raises(mcsim.InputError, match="nuclear_data"):
        k_of(30, output=output, resume=True)


def test_a_missing_nuclide_is_named_with_its_library(tmp_path, run):
    toy.write_reactor(tmp_path)
    with pytest.raises(mcsim.InputError, match=f"'U238'.* {tmp_path}, which has U235"):
        run({"U238": 0.1}, source=point(1))


def test_a_dose_warns_that_it_has_no_gamma_rays(tmp_path, run):
    toy.write_reactor(tmp_path)
    tallies = {"H": {"score": "ambient_dose", "at": [100, 0, 0]}}
    with pytest.warns(mcsim.RunWarning, match="gamma"):
        result = run({"H1": 1e-9}, 1000, geometry=BALL, source=point(1e6), tallies=tallies)
    # ICRP 74 has 416 pSv cm2 at 1 MeV.
    assert estimate(result, "H")[0] == pytest.approx(416e-12 / (4 * np.pi * 1e4), rel=0.005)
