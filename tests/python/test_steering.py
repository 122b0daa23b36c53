"""Steered results: their importances, their comparison and their records."""

import shutil

import h5py
import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import QuadMesh
from matplotlib.colors import LogNorm
from matplotlib.text import Text

import mcsim
from mcsim import reweighting
from mcsim.comparison.runs import Run
from mcsim.pictures import contents

PLAIN = """
histories: 400
materials: {tissue: {mua: 0.1, mus: 1}}
geometry: {layers: [{material: tissue, thickness: 10}]}
detectors: {far: {position: [8, 0, 0], radius: 1}}
"""
FAR = PLAIN + "splitting: auto\nrecords: true\n"
STUDY = (
    FAR
    + """
sources: {A: {position: [0, 0, 0]}, B: {position: [4, 0, 0]}}
sweep: {materials.tissue.mua: [0.1, 0.2]}
"""
)
SHIELD = ("neutron_shield", "-n", "200")
VOID = """
histories: 100
materials: {clear: {}}
geometry: {layers: [{material: clear, thickness: 1}]}
splitting: auto
"""


def texts(figure):
    return "\n".join(text.get_text() for text in figure.findobj(Text))


def meshes(figure):
    return [each for each in figure.findobj(QuadMesh) if each.axes.get_label() != "<colorbar>"]


@pytest.fixture
def edited(tmp_path):
    """Gives a copy of a result, in which a function has changed the importances."""

    def edit(path, change):
        copy = shutil.copy(path, tmp_path / "edited.h5")
        with h5py.File(copy, "r+") as file:
            change(file["importance"])
        return copy

    return edit


def test_slices_show_the_true_cells_through_the_target(result_of):
    stored = mcsim.open(result_of(FAR))["importance/0"]
    figure = mcsim.plot(result_of(FAR), "importance")
    top = meshes(figure)[0]
    assert isinstance(top.norm, LogNorm)
    assert top.norm.vmax == stored["value"].max()
    np.testing.assert_array_equal(top.get_coordinates()[0, :-1, 0], stored["x_bounds"][:, 0])
    np.testing.assert_array_equal(top.get_array(), stored["value"][0])
    assert figure.png()


def test_the_outer_cells_have_no_end(result_of):
    stored = mcsim.open(result_of(FAR))["importance/0/value"]
    figure = mcsim.plot(result_of(FAR), "importance", through=(0, 0, 1e6))
    np.testing.assert_array_equal(meshes(figure)[0].get_array(), stored[-1])


def test_times_are_not_added_up(result_of):
    path = result_of(PLAIN + "splitting: {toward: [tallies.detector_times]}\ncutoff: {time: 0.2}")
    stored = mcsim.open(path)["importance/0/value"]
    for at, index in (({}, 0), ({"t": stored["t"].values[3]}, 3)):
        figure = mcsim.plot(path, "importance", at={"z": 0, **at})
        np.testing.assert_array_equal(meshes(figure)[0].get_array(), stored[index, 0])


def test_layers_give_a_curve_for_each_group(result_of):
    stored = mcsim.open(result_of(*SHIELD))["importance/0/value"]
    (axes,) = mcsim.plot(result_of(*SHIELD), "importance").axes
    assert (axes.get_xlabel(), axes.get_yscale()) == ("z (cm)", "log")
    np.testing.assert_array_equal([line.get_ydata()[::2] for line in axes.lines], stored[..., 0, 0])


def test_joined_groups_go_by_their_own_numbers(result_of, edited):
    def join(importances):
        importances["0/group_bounds"][...] = [[0, 1], [1, 4], [4, 5], [5, 6]]

    path = edited(result_of(*SHIELD), join)
    (axes,) = mcsim.plot(path, "importance", at={"group": 3}).axes
    stored = mcsim.open(path)["importance/0/value"]
    np.testing.assert_array_equal(axes.lines[0].get_ydata()[::2], stored[1, :, 0, 0])


def test_an_importance_of_one_cell_is_drawn(result_of):
    tree = mcsim.open(result_of(VOID))
    tree["importance/0"] = tree["importance/0"].isel(x=[0], y=[0], z=[0])
    figure = mcsim.plot(tree, "importance")
    assert "the same everywhere" in texts(figure)
    assert figure.png()


def test_the_axes_of_a_study_choose_the_case(result_of, edited):
    at = {"materials.tissue.mua": 0.2, "source": "A"}
    assert "mua = 0.2, source A" in texts(mcsim.plot(result_of(STUDY), "importance", at=at))
    tree = mcsim.open(result_of(STUDY))
    assert contents.importance_of(tree, {"source": "B"}).notes[0].endswith("0.1, source B")
    with pytest.raises(mcsim.InputError, match="whole result"):
        mcsim.plot(tree.sel(source=["B"]), "importance", at={"source": "B"})
    with pytest.raises(mcsim.InputError, match="3 of its 4 cases"):
        mcsim.plot(edited(result_of(STUDY), lambda group: group.pop("2")), "importance", at=at)


def test_what_an_importance_lacks_is_refused(result_of, tmp_path):
    with pytest.raises(mcsim.InputError, match="no importance"):
        mcsim.plot(result_of(PLAIN), "importance")
    with pytest.raises(mcsim.InputError, match="no errors"):
        mcsim.plot(result_of(FAR), "importance", relative_error=True)
    with pytest.raises(mcsim.InputError, match="uneven cells"):
        mcsim.export(result_of(FAR), tmp_path / "map.nii", tally="importance")


def test_a_tally_may_be_called_importance(result_of):
    tree = mcsim.open(result_of(FAR + "tallies: {importance: {score: absorption}}"))
    chosen = contents.chosen(tree, ["importance", "/importance"])
    assert [each.meaning for each in chosen] == ["absorption", "importance"]


def test_a_case_exports_to_csv(result_of, tmp_path):
    at = {"source": "B", "z": 0}
    (path,) = mcsim.export(result_of(STUDY), tmp_path / "map.csv", tally="importance", at=at)
    stored = mcsim.open(result_of(STUDY))["importance/1/value"]
    np.testing.assert_allclose(pd.read_csv(path)["value"], stored[0].values.ravel(), rtol=1e-6)


def test_the_report_has_the_importance_and_its_time(result_of, tmp_path, no_images):
    page = mcsim.report(result_of(*SHIELD), tmp_path / "page.html").read_text()
    assert '<img alt="importance' in page
    assert "search for the importance" in page


def test_only_runs_with_the_same_importance_share_their_variance(result_of):
    paths = (
        result_of(FAR),
        result_of(FAR, "--seed", "2"),
        result_of(FAR, "--set", "detectors.far.radius=2"),
        result_of(PLAIN, "-n", "2e4"),
    )
    first, *others = (Run(mcsim.open(path)) for path in paths)
    assert [first.has_method_of(other) for other in others] == [True, False, False]
    outcome = mcsim.compare(paths[0], paths[3])
    assert outcome, outcome
    assert not any("importance" in name for name in outcome.table.index)


def test_errors_of_records_go_by_history(result_of, monkeypatch):
    monkeypatch.setattr(reweighting, "RECORDS_AT_ONCE", 2)
    table = mcsim.records(result_of(FAR))
    assert table.groupby("history").size().max() > 4
    weights = table["weight"].astype(float) * np.exp(-0.05 * table["path_tissue"].astype(float))
    scores = weights.groupby(table["history"]).sum().reindex(range(400), fill_value=0)
    reading = mcsim.reweight(result_of(FAR), {"tissue": 0.15})
    assert reading["value"].item() == pytest.approx(scores.mean(), rel=1e-5)
    assert reading["value_errors"].item() == pytest.approx(scores.sem(), rel=1e-5)
