"""Point tallies in pictures, reports, exports and comparisons."""

import numpy as np
import pandas as pd
import pytest

import mcsim

POINTS = """
particle: xray
histories: 2000
units: {length: cm}
materials: {water: {nist: "Water, Liquid"}}
geometry: {solids: [{sphere: {center: [0, 0, 0], radius: 10}, material: water}]}
source: {type: isotropic, position: [0, 0, 0], energy: 100}
tallies:
  line: {score: fluence, at: [[1, 20, 0], [1, 40, 0], [1, 30, 0]]}
  slant: {score: fluence, at: [[12, 0, 0], [15, 4, 0], [18, 8, 0]]}
  loose: {score: fluence, at: [[20, 0, 0], [0, 20, 0], [0, 0, -20]]}
  spectra:
    score: fluence
    at: [[20, 0, 0], [30.5, 0, 0]]
    bins: {energy: {edges: [0, 50, 99, 101]}}
"""


@pytest.fixture
def result(result_of):
    return mcsim.open(result_of(POINTS))


@pytest.mark.parametrize(
    ("name", "label", "places", "order"),
    [
        ("line", "y (cm)", [20, 30, 40], [0, 2, 1]),
        ("slant", "distance from (12, 0, 0) (cm)", [0, 5, 10], [0, 1, 2]),
    ],
)
def test_points_on_a_line_are_drawn_along_it_with_bars(result, name, label, places, order):
    (axes,) = mcsim.plot(result, name).axes
    stored = result["tallies"][name].isel(at=order)
    line, _, (bars,) = axes.containers[0]
    assert axes.get_xlabel() == label
    np.testing.assert_allclose(line.get_xydata().T, [places, stored["value"]])
    np.testing.assert_allclose(np.ptp(bars.get_segments(), 1)[:, 1] / 2, stored["value_errors"])


def test_other_points_are_listed_by_their_coordinates(result):
    axes = mcsim.plot(result, "loose").axes[0]
    assert axes.get_yticklabels()[2].get_text() == "(0, 0, -20)"


def test_each_point_has_a_spectrum(result):
    (axes,) = mcsim.plot(result, "spectra").axes
    entries = [text.get_text() for text in axes.get_legend().get_texts()]
    assert (axes.get_xlabel(), entries) == ("energy (keV)", ["(20, 0, 0) cm", "(30.5, 0, 0) cm"])


@pytest.mark.parametrize("point", [1, "1", "30.5,0,0", "(30.5, 0, 0)", (30.5, 0, 0)])
def test_a_point_is_chosen_by_its_number_or_its_place(result, tmp_path, point):
    (path,) = mcsim.export(result, tmp_path / "one.csv", tally="spectra", at={"at": point})
    table = pd.read_csv(path)
    assert table.iloc[0, :4].to_dict() == {
        "at": 1,
        "at_x (cm)": 30.5,
        "at_y (cm)": 0,
        "at_z (cm)": 0,
    }
    np.testing.assert_allclose(table.iloc[:, -2], result["tallies/spectra/value"][1])


@pytest.mark.parametrize("point", [2, "door", "30,0,0", (1, 2), slice(0, 1)])
def test_a_point_that_is_not_there_is_refused(result, point):
    with pytest.raises(mcsim.InputError, match=r"0 \(20, 0, 0\), 1 \(30.5, 0, 0\)|no bins"):
        mcsim.plot(result, "spectra", at={"at": point})


def test_the_report_lists_the_points(result, tmp_path, no_images):
    assert "<td>(0, 0, -20)</td>" in mcsim.report(result, tmp_path / "page.html").read_text()


def test_runs_compare_only_at_the_same_points(result, result_of):
    moved = "tallies.loose.at=[[21, 0, 0], [0, 20, 0], [0, 0, -20]]"
    table = mcsim.compare(result, result_of(POINTS, "--seed", "2", "--set", moved)).table
    assert table.loc["tallies/loose", "verdict"] == "mismatch"
    assert table.loc["tallies/line", "verdict"] == "agrees"
    assert " at (1, " in table.loc["tallies/line", "note"]
