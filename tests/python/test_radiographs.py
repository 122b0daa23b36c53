"""Stacks of X-ray images: their geometry, noise and pictures."""

import json

import nibabel
import numpy as np
import pytest

import mcsim

BEAD = (3, -2, 1)
SCAN = """
particle: xray
histories: 2000
units: {length: cm}
materials: {air: air, steel: steel}
geometry:
  solids:
    - {box: {min: [-5, -5, -5], max: [5, 5, 5]}, material: air}
    - {sphere: {center: [3, -2, 1], radius: 0.4}, material: steel}
source:
  type: collimated
  position: [0, -50, 0]
  direction: [0, 1, 0]
  size: [30, 20]
  distance: 100
  spectrum: {tube: {kvp: 80, filters: {Al: 3 mm}}}
  mAs: 6
  orbit: {views: 3, feed: 3, separate: true}
tallies:
  film:
    score: image
    bins: {scatter: all}
    panel: &panel {distance: 100, size: [24, 16], pixels: [60, 32], offset: [1, 0], samples: 4}
  counter: {score: image, counts: particles, panel: *panel}
"""


@pytest.fixture(scope="module")
def scan(result_of):
    return mcsim.open(result_of(SCAN))


@pytest.mark.parametrize("at", [{}, {"u": "-11:10", "view": 1, "scatter": "primary"}])
def test_the_geometry_of_a_stack_finds_the_shadow_of_a_bead(scan, tmp_path, at):
    stack, geometry = mcsim.export(scan, tmp_path / "stack.nii.gz", tally="film", at=at)
    image, frames = nibabel.load(stack), json.loads(geometry.read_text())["frames"]
    assert image.header.get_zooms() == (4, 5, 1)
    assert len(frames) == image.shape[2] == (1 if at else 3)
    for view, frame in zip(np.moveaxis(image.get_fdata(), 2, 0), frames, strict=True):
        shadow = np.clip(0.95 - view / np.median(view), 0, 1)
        found = [np.average(places, weights=shadow) for places in np.indices(view.shape)]
        *expected, depth = np.array(frame["matrix"]) @ [*np.multiply(BEAD, 10), 1]
        assert found == pytest.approx(np.divide(expected, depth), abs=0.1)


def test_quantum_noise_is_that_of_the_photons(scan):
    quiet = {name: mcsim.radiograph(scan, name)["value"] * 1e-4 for name in ("film", "counter")}
    noisy = {name: mcsim.radiograph(scan, name, mAs=6e-4, seed=1)["value"] for name in quiet}
    photons = quiet["counter"] * 0.4 * 0.5
    scores = {name: (noisy[name] / quiet[name] - 1) * photons**0.5 for name in quiet}
    assert float(scores["counter"].std()) == pytest.approx(1, abs=0.03)
    # Photons of unequal energies are noisier, by the root of <E^2> / <E>^2.
    assert float(scores["film"].std()) == pytest.approx(1.05, abs=0.03)
    assert all(abs(float(each.mean())) < 0.05 for each in scores.values())
    assert noisy["film"].equals(mcsim.radiograph(scan, "film", mAs=6e-4, seed=1)["value"])


def test_a_result_for_each_history_takes_photons(scan, result_of):
    bare = result_of(SCAN.replace("  mAs: 6\n", ""))
    photons = float(
        scan["tallies/counter/value"].sum() / mcsim.open(bare)["tallies/counter/value"].sum()
    )
    image = mcsim.radiograph(bare, "film", photons=photons)["value"]
    assert image.attrs["units"] == "J/cm^2"
    assert float(image.sum() / scan["tallies/film/value"].sum()) == pytest.approx(1, abs=1e-4)
    with pytest.raises(mcsim.InputError, match="give photons"):
        mcsim.radiograph(bare, "film", mAs=1)
    with pytest.raises(mcsim.InputError, match="give mAs"):
        mcsim.radiograph(scan, "film", photons=1)


def test_noise_that_the_simulations_own_would_hide_is_warned_of(result_of):
    thick = result_of(SCAN.replace("air: air", "air: water").replace("[60, 32]", "[6, 4]"))
    with pytest.warns(mcsim.RunWarning, match="own noise"):
        mcsim.radiograph(thick, "film", mAs=100)


def test_the_default_picture_shows_the_whole_and_the_scatter(scan):
    titles = [axes.get_title().partition("\n")[0] for axes in mcsim.plot(scan).axes]
    assert {"film", "film: scatter", "counter"} <= set(titles)
