"""Exports to NIfTI and VTKHDF put each value in its place, in space and in time."""

import json
import tracemalloc

import nibabel
import numpy as np
import pytest
from export_helpers import STUDY, cell_array, vtk_reader
from nibabel.affines import apply_affine, from_matvec
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline

import mcsim
from mcsim import slabs


@pytest.fixture(scope="module")
def study(result_of):
    return mcsim.open(result_of(STUDY))


FLIPPED = from_matvec(np.array([[0, 0, -3.0], [1, 0, 0], [0, -2, 0]]), [10, -20, 30])
TURNED = from_matvec(np.array([[0.6, -1.6, 0], [0.8, 1.2, 0], [0, 0, -3]]), [10, -20, 30])
SHEARED = from_matvec(np.array([[1, 0.5, 0], [0, 2, 0], [0, 0, 3]]), [10, -20, 30])


def run_on_volume(command, folder, affine, *, unit="mm", keys="", space="mni"):
    """The voxel [2, 1, 4] of the file absorbs. `affine` is in mm, whatever the file's unit."""
    labels = np.ones((3, 5, 7), np.uint8)
    labels[2, 1, 4] = 2
    scale = {"mm": 1, "micron": 1e3, "meter": 1e-3}[unit]
    image = nibabel.Nifti1Image(labels, None)
    image.set_sform(np.diag([scale, scale, scale, 1]) @ affine, space)
    image.header.set_xyzt_units(unit)
    nibabel.save(image, folder / "head.nii.gz")
    (folder / "head.yaml").write_text(
        "histories: 3000\nunits: {length: cm}\nmaterials: {clear: {}, dark: {mua: 1}}\n"
        f"geometry: {{voxels: {{file: head.nii.gz, labels: {{1: clear, 2: dark}}, {keys}}}}}\n"
        "source: {type: volume, box: {min: [-1, -2, 2.2], max: [1.1, -1.8, 3]}}\n"
        "tallies: {map: {score: absorption, bins: voxels}}\n"
    )
    command("run", "head.yaml", "--backend", "cpu", "--threads", "1", "-q", cwd=folder)
    return folder / "head.h5"


@pytest.mark.parametrize(
    ("affine", "options"),
    [
        (FLIPPED, {}),
        (FLIPPED, {"unit": "micron"}),
        (FLIPPED, {"unit": "meter"}),
        (FLIPPED, {"keys": "origin: [-0.5, -2, 2.2], spacing: 0.1"}),
        (TURNED, {"keys": "origin: [0, -2.2, 1.2]"}),
        (SHEARED, {"keys": "origin: [0, -2.2, 1.2]"}),
    ],
)
def test_nifti_lies_on_its_input_voxel_for_voxel(affine, options, command, tmp_path):
    mcsim.export(run_on_volume(command, tmp_path, affine, **options), tmp_path / "out.nii")
    volume = nibabel.load(tmp_path / "out.nii")
    assert volume.shape == (3, 5, 7)
    assert np.argwhere(volume.get_fdata()).tolist() == [[2, 1, 4]]
    assert volume.affine == pytest.approx(affine, abs=1e-5)
    assert volume.header["sform_code"] == 4
    if affine is SHEARED:
        assert volume.header["qform_code"] == 0
    else:
        assert volume.get_qform() == pytest.approx(affine, abs=1e-3)


def test_nifti_is_in_the_same_world_when_its_input_has_moved(command, tmp_path):
    result = run_on_volume(command, tmp_path, FLIPPED, unit="micron")
    with pytest.raises(ValueError, match="is an input"):
        mcsim.export(result, tmp_path / "head.nii.gz")
    moved = (tmp_path / "head.nii.gz").rename(tmp_path / "moved.nii.gz")
    with pytest.warns(UserWarning, match="--like"):
        mcsim.export(result, tmp_path / "out.nii")
    volume = nibabel.load(tmp_path / "out.nii")
    assert nibabel.aff2axcodes(volume.affine) == ("R", "A", "S")
    (hit,) = np.argwhere(volume.get_fdata())
    assert apply_affine(volume.affine, hit) == pytest.approx(apply_affine(FLIPPED, [2, 1, 4]))

    mcsim.export(result, tmp_path / "like.nii", like=moved)
    assert nibabel.load(tmp_path / "like.nii").affine == pytest.approx(FLIPPED, abs=1e-5)
    nibabel.save(nibabel.load(moved).slicer[1:], tmp_path / "other.nii")
    with pytest.raises(ValueError, match="shape"):
        mcsim.export(result, tmp_path / "bad.nii", like=tmp_path / "other.nii")
    with pytest.raises(ValueError, match="not a NIfTI"):
        mcsim.export(result, tmp_path / "bad.nii", like=result)


def test_nifti_of_a_grid_that_a_sweep_moves_has_the_scenarios_coordinates(command, tmp_path):
    result = run_on_volume(command, tmp_path, FLIPPED, keys="origin: [0, -2, 2.2]")
    bins = "tallies.map.bins={x: {edges: [0, 1]}, y: {edges: [2, 3]}}"
    options = ["--set", bins, "--set", "sweep.geometry.voxels.origin.0=[0, 1]", "--force", "-q"]
    command("run", "head.yaml", "--backend", "cpu", *options, cwd=tmp_path)
    mcsim.export(result, tmp_path / "out.nii")
    assert nibabel.load(tmp_path / "out.nii").affine[:3, 3] == pytest.approx([5, 25, 0])


def test_nifti_has_time_as_its_fourth_dimension_and_names_the_rest(study, tmp_path):
    mcsim.export(study, tmp_path / "film.nii", tally="film", at={"colour": 800.5})
    volume = nibabel.load(tmp_path / "film.nii")
    expected = study["tallies/film/value"].sel(colour=800.5).transpose("x", "y", "z", "t", "source")
    assert np.array_equal(volume.get_fdata(), expected.values)
    assert volume.header.get_xyzt_units() == ("mm", "usec")
    assert volume.header.get_zooms()[:4] == pytest.approx([0.6, 2, 0.5, 4e-6])
    axes = json.loads(volume.header.extensions[0].get_content())["axes"]
    assert [axis["name"] for axis in axes] == ["t", "source"]
    assert axes[1]["values"] == ["left", "-right"]


def test_a_slice_keeps_its_place_and_an_unbinned_axis_lies_at_zero(study, tmp_path):
    at = {"colour": "700", "source": "left"}
    mcsim.export(study, tmp_path / "cut.nii", tally="film", at={**at, "t": 0.005, "z": 1})
    cut = nibabel.load(tmp_path / "cut.nii")
    assert np.array_equal(cut.get_fdata()[:, 0, 0], study["tallies/film/value"][0, 0, 1, 2, 0])
    assert cut.affine[:3, 3] == pytest.approx([-0.7, 0, 1.25])
    mcsim.export(study, tmp_path / "face.nii", tally="face", at=at)
    face = nibabel.load(tmp_path / "face.nii")
    assert np.array_equal(face.get_fdata()[..., 0], study["tallies/face/value"][0, 0].T)
    assert face.affine[:3, 3] == pytest.approx([-0.5, -0.75, 0])
    with pytest.raises(ValueError, match="lost an axis"):
        mcsim.export(study.isel(z=1), tmp_path / "misplaced.nii", tally="film")


def test_vtkhdf_has_time_steps_and_an_array_for_each_case(study, tmp_path):
    mcsim.export(study, tmp_path / "film.vtkhdf", tally="film")
    reader = vtk_reader(tmp_path / "film.vtkhdf")
    times = reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS())
    assert times == pytest.approx([0.002, 0.006, 0.01])
    for step, time in enumerate(times):
        reader.UpdateTimeStep(time)
        assert reader.GetOutput().GetCellData().GetNumberOfArrays() == 8
        for name in ("value", "value_errors"):
            cells = cell_array(reader.GetOutput(), f"{name} colour=800.5 source=-right")
            assert cells.any()
            assert np.array_equal(cells, study["tallies/film"][name][1, 1, step])


def test_a_large_tally_is_never_held_whole(command, tmp_path, monkeypatch):
    result = run_on_volume(command, tmp_path, FLIPPED)
    axes = "x: {from: -1, to: 1, count: 60}, y: {from: -2, to: -1.8, count: 80}"
    bins = f"tallies.map.bins={{{axes}, z: {{from: 2.2, to: 3, count: 100}}}}"
    options = ["--set", bins, "--set", "tallies.map.score=fluence", "--force", "-q"]
    command("run", "head.yaml", "--backend", "cpu", *options, cwd=tmp_path)
    monkeypatch.setattr(slabs, "VALUES", 30_000)
    tree = mcsim.open(result)
    for name in ("a.nii", "a.vtkhdf"):
        tracemalloc.start()
        mcsim.export(tree, tmp_path / name)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < tree["tallies/map/value"].nbytes / 2
    expected = tree["tallies/map/value"].values
    volume = nibabel.as_closest_canonical(nibabel.load(tmp_path / "a.nii"))
    assert np.array_equal(volume.get_fdata(), expected.T)
    assert volume.affine[:3, 3] == pytest.approx([-10 + 1 / 6, -19.9875, 22.04])
    assert np.array_equal(
        cell_array(vtk_reader(tmp_path / "a.vtkhdf").GetOutput(), "value"), expected
    )
