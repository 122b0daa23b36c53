"""Detectors that run as sources, against the cosine law and reciprocity."""

import warnings

import numpy as np
import pytest

import mcsim

# Each with its area times the square of its aperture, which is its etendue over pi.
DETECTORS = {
    "disk": ({"position": [0, 0, 0], "radius": 1.5}, np.pi * 1.5**2),
    "narrow": ({"position": [3, 0, 0], "radius": 1.5, "na": 0.7}, np.pi * 1.5**2 * 0.49),
    "ring": ({"position": [0, 1, 0], "radius": 3, "inner_radius": 2}, np.pi * 5),
    "oblong": ({"position": [-3, 0, 0], "size": [1, 6], "na": 0.8}, 6 * 0.64),
    "raised": ({"position": [0, -3, -1.5], "radius": 2.5}, np.pi * 4),
}


def slab(material, detectors, **others):
    layers = [{"material": "a", "thickness": 4}]
    keys = {"materials": {"a": material}, "geometry": {"layers": layers}, "detectors": detectors}
    return keys | {"adjoint": True} | others


@pytest.mark.filterwarnings("ignore::mcsim.RunWarning")
def test_a_detector_emits_by_the_cosine_law_within_its_aperture():
    edges = np.array([0, 15, 30, 45, 60, 90])
    tallies = {"T": {"score": "transmittance", "bins": {"angle": {"edges": edges}}}}
    detectors = {"all": DETECTORS["disk"][0], "some": DETECTORS["oblong"][0]}
    tally = mcsim.run(slab({}, detectors, tallies=tallies), 1e5)["tallies/T"]
    solid_angles = -2 * np.pi * np.diff(np.cos(np.radians(edges)))
    for name, aperture in ("all", 1), ("some", 0.8):
        shares = np.diff(np.minimum(np.sin(np.radians(edges)) / aperture, 1) ** 2)
        found = tally["value"].sel(source=name) * solid_angles
        np.testing.assert_allclose(found, shares, atol=4 * np.sqrt(0.25 / 1e5))


def test_readings_between_detectors_are_reciprocal():
    detectors = {name: keys for name, (keys, _) in DETECTORS.items()}
    tally = mcsim.run(slab({"mua": 0.02, "mus": 1, "n": 1.4}, detectors), 2e5)["tallies/detectors"]
    etendues = np.array([[etendue] for _, etendue in DETECTORS.values()])
    value, error = (
        tally[name].sel(source=list(DETECTORS)).values * etendues
        for name in ("value", "value_errors")
    )
    assert np.median(error / value) < 0.02
    assert (np.abs(value - value.T) <= 4 * np.hypot(error, error.T)).all()


def test_a_detectors_fluence_gives_what_it_reads_from_inside_a_ball():
    ball = {"material": "a", "sphere": {"center": [0, 0, 0], "radius": 50}}
    way = np.array([1, 2, 3]) / np.sqrt(14)
    scenario = {
        "materials": {"a": {"mua": 0.1, "mus": 0.5, "n": 1.4}},
        "geometry": {"solids": [ball]},
        "source": {"type": "volume", "sphere": {"center": 47 * way, "radius": 1.5}},
        "detectors": {"d": {"position": 50 * way, "radius": 1.5, "snap": True}},
        "tallies": {"f": {"score": "fluence", "at": [47 * way], "radius": 1.5}},
        "adjoint": True,
    }
    tallies = mcsim.run(scenario, 4e5)["tallies"]
    reading = tallies["detectors"].to_dataset().sel(source="source").squeeze()
    fluence = tallies["f"].to_dataset().sel(source="d").squeeze()
    error = np.hypot(*(float(each["value_errors"] / each["value"]) for each in (reading, fluence)))
    assert error < 0.015
    ratio = np.pi * 1.5**2 * fluence["value"] / (4 * 1.4**2) / reading["value"]
    assert float(ratio) == pytest.approx(1, abs=4 * error)


@pytest.mark.parametrize("splitting", [None, "auto"])
def test_until_waits_for_channels_and_for_nothing_far_from_an_adjoint(splitting):
    places = {"near": [3, 0, 0], "other": [0, 3, 0], "unread": [90, 0, 0]}
    scenario = slab(
        {"mua": 0.05, "mus": 1},
        None,
        probe={
            "sources": {"S": [0, 0, 0]},
            "detectors": places,
            "channels": [["S", "near"], ["S", "other"]],
        },
        until={"relative_error": 0.05, "of": "detectors"},
        splitting=splitting,
        tallies={"J": {"score": "jacobian"}},
    )
    with warnings.catch_warnings():
        warnings.simplefilter("error", mcsim.RunWarning)
        result = mcsim.run(scenario, 1e7, set={"batch_size": 1000})
    assert result.attrs["converged"]
    assert result["cases/histories"].max() < 1e6
    assert list(result["tallies/J/value"]["pair"].values) == ["S/near", "S/other"]
