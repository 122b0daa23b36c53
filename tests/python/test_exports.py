"""Reads each export back with the usual reader of its format."""

import json
import os
import tracemalloc

import nibabel
import numpy as np
import pandas as pd
import pytest
from nibabel.affines import apply_affine, from_matvec
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkIOHDF import vtkHDFReader

import mcsim
from mcsim import slabs
from mcsim.exports import tables

# Only the voxel [2, 1, 4] absorbs.
ONE_VOXEL = """
histories: 2000
units: {length: cm}
materials: {clear: {}, dark: {mua: 1}}
geometry:
  voxels:
    shape: [3, 5, 7]
    spacing: [0.1, 0.2, 0.3]
    origin: [1, -2, 3]
    fill: clear
    paint: [{sphere: {center: [1.25, -1.7, 4.35], radius: 0.01}, material: dark}]
source: {type: volume, box: {min: [1, -2, 3], max: [1.3, -1, 5.1]}}
tallies:
  map: {score: absorption, bins: voxels}
"""
CENTRE_IN_CM = [1.25, -1.7, 4.35]

PHOTOGRAPHED = """
histories: 2000
materials: {gel: {mus: 2, fluorophore: {mua: 0.5, quantum_yield: 0.5}}}
geometry: {layers: [{material: gel, thickness: 2}]}
source: {position: [1, 0.3, 0]}
detectors: {top: {position: [0, 0, 0], radius: 3}}
tallies:
  photo:
    score: image
    camera: {position: [0, 0, -9], size: [4, 3], pixels: [4, 2], na: 0.3}
    bins: {band: all}
"""

STUDY = """
histories: 300
materials: {"=1+1": {mua: 0.2, mus: 2}, 'é, "b"': {}}
geometry: {layers: [{material: "=1+1", thickness: 2}]}
sources: {left: {}, "-right": {position: [0.5, 0, 0]}}
detectors: {"@top": {position: [0, 0, 0], radius: 1}}
records: true
tallies:
  film:
    score: fluence
    bins:
      t: {from: 0, to: 0.012, count: 3}
      z: {from: 0, to: 2, count: 4}
      y: {from: -1, to: 1, count: 1}
      x: {from: -1, to: 2, count: 5}
  face: {score: reflectance, bins: {x: {edges: [-1, 0, 1, 2]}, y: {from: -1, to: 1, count: 4}}}
  paths: {score: jacobian, bins: {x: {from: -1, to: 1, count: 2}, z: {from: 0, to: 2, count: 3}}}
  rings: {score: absorption, bins: {r: {from: 0, to: 1, count: 2}, z: {from: 0, to: 2, count: 2}}}
  uneven: {score: absorption, bins: {x: {edges: [0, 1]}, z: {edges: [0, 0.5, 2]}}}
  summary: {score: absorption, bins: {material: all}}
sweep:
  rows: [{colour: 700 nm, materials.=1+1.g: 0.1}, {colour: 800.5 nm, materials.=1+1.g: 0.2}]
"""


@pytest.fixture(scope="module")
def one_voxel(result_of):
    return result_of(ONE_VOXEL)


@pytest.fixture(scope="module")
def study(result_of):
    return mcsim.open(result_of(STUDY))


def read_csv(path):
    # The default parser of older pandas can miss a float's last bit.
    return pd.read_csv(path, dtype=str).apply(as_numbers)


def as_numbers(column):
    try:
        return column.map(float)
    except ValueError:
        return column


def vtk_reader(path):
    reader = vtkHDFReader()
    reader.SetFileName(str(path))
    reader.Update()
    return reader


def cell_array(image, name):
    shape = [points - 1 for points in reversed(image.GetDimensions())]
    return vtk_to_numpy(image.GetCellData().GetArray(name)).reshape(shape)


def test_one_absorbing_voxel_is_in_the_same_place_in_every_format(one_voxel, tmp_path):
    tally = mcsim.open(one_voxel)["tallies/map"]
    assert np.argwhere(tally["value"].values).tolist() == [[4, 1, 2]]
    value, error = tally["value"].values.max(), tally["value_errors"].values.max()
    for name in ("a.csv", "a.NII.GZ", "a.vtkhdf"):
        assert mcsim.export(one_voxel, tmp_path / name) == [tmp_path / name]

    table = read_csv(tmp_path / "a.csv")
    hit = table[table["value (1/cm^3)"] > 0].squeeze()
    assert len(table) == 105
    assert hit[["x (cm)", "y (cm)", "z (cm)"]].tolist() == pytest.approx(CENTRE_IN_CM)
    assert hit[["y_low (cm)", "y_high (cm)"]].tolist() == pytest.approx([-1.8, -1.6])
    assert (hit["value (1/cm^3)"], hit["value_errors (1/cm^3)"]) == (value, error)

    volume = nibabel.load(tmp_path / "a.NII.GZ")
    assert volume.shape == (3, 5, 7)
    assert np.argwhere(volume.get_fdata() == value).tolist() == [[2, 1, 4]]
    assert volume.header.get_xyzt_units()[0] == "mm"
    assert volume.header["descrip"] == b"absorption (1/cm^3)"
    for affine, code in (volume.get_sform(coded=True), volume.get_qform(coded=True)):
        assert code > 0
        assert apply_affine(affine, [2, 1, 4]) / 10 == pytest.approx(CENTRE_IN_CM)
    mcsim.export(one_voxel, tmp_path / "errors.nii", errors=True)
    assert nibabel.load(tmp_path / "errors.nii").get_fdata()[2, 1, 4] == error

    image = vtk_reader(tmp_path / "a.vtkhdf").GetOutput()
    (cell,) = np.flatnonzero(vtk_to_numpy(image.GetCellData().GetScalars()))
    assert image.GetCell(cell).GetBounds() == pytest.approx([1.2, 1.3, -1.8, -1.6, 4.2, 4.5])
    assert cell_array(image, "value")[4, 1, 2] == value
    assert cell_array(image, "value_errors")[4, 1, 2] == error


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


def test_without_a_name_each_fitting_tally_gets_a_file(study, tmp_path):
    written = mcsim.export(study, tmp_path / "run.1.vtkhdf", at={"colour": 700, "t": 0})
    assert sorted(tmp_path.iterdir()) == sorted(written)
    assert [path.name for path in written] == [f"run.1{n}.vtkhdf" for n in ("", ".face", ".paths")]
    film, face, paths = (vtk_reader(path).GetOutput() for path in written)
    assert np.array_equal(
        cell_array(film, "value source=left"), study["tallies/film/value"][0, 0, 0]
    )
    assert np.array_equal(
        cell_array(face, "value source=left")[0], study["tallies/face/value"][0, 0]
    )
    cells = cell_array(paths, "value pair=left:@top")
    assert np.array_equal(cells[:, 0], study["tallies/paths/value"][0, 0])


def test_csv_holds_every_tally_exactly_and_names_as_text(study, tmp_path):
    written = mcsim.export(study, tmp_path / "all.csv")
    for path, tally in zip(written, study["tallies"].children.values(), strict=True):
        table = read_csv(path)
        for column, name in enumerate(tally.data_vars, -len(tally.data_vars)):
            assert np.array_equal(table.iloc[:, column], tally[name].values.ravel(), equal_nan=True)
    table = read_csv(tmp_path / "all.summary.csv")
    assert table.columns[:4].tolist() == ["colour (nm)", "materials.=1+1.g", "source", "material"]
    assert table.iloc[-2, :4].tolist() == [800.5, 0.2, "'-right", "'=1+1"]
    assert table["material"].iloc[-1] == 'é, "b"'


def test_csv_of_the_summary_and_the_records(study, tmp_path, monkeypatch):
    mcsim.export(study, tmp_path / "summary.csv", tally="/summary", at={"source": "left"})
    summary = read_csv(tmp_path / "summary.csv")
    assert np.array_equal(summary["absorbed_errors"], study["summary/absorbed_errors"][:, 0])

    monkeypatch.setattr(tables, "ROWS", 100)
    mcsim.export(study, tmp_path / "records.csv", tally="records")
    records = read_csv(tmp_path / "records.csv")
    assert len(records) > 200
    assert np.array_equal(records["time (ns)"].astype("f4"), study["records/time"])
    assert np.array_equal(records["path_=1+1 (mm)"].astype("f4"), study["records/paths"][:, 0])
    assert set(records["detector"]) == {"'@top"}
    assert set(records["source"]) == {"left", "'-right"}


def test_csv_of_generations_and_of_a_result_without_tallies(result_of, tmp_path):
    result = mcsim.open(result_of("critical_sphere", "-n", "100", "--set", "tallies=null"))
    mcsim.export(result, tmp_path / "k.csv", tally="generations")
    table = read_csv(tmp_path / "k.csv")
    assert table.columns.tolist() == ["generation", "k", "entropy (bit)", "active"]
    assert np.array_equal(table["k"], result["generations/k"])
    mcsim.export(result, tmp_path / "summary.csv")
    assert read_csv(tmp_path / "summary.csv")["k_eff"].tolist() == [result["summary/k_eff"].item()]
    with pytest.raises(ValueError, match="no tally is an image"):
        mcsim.export(result, tmp_path / "k.nii")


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


def test_a_range_ends_at_the_edges_that_were_typed(result_of, tmp_path):
    depth = mcsim.open(result_of("slab", "-n", "1000"))
    for first in range(19):
        at = {"z": f"{first / 100}:{(first + 2) / 100}"}
        mcsim.export(depth, tmp_path / "cut.csv", tally="depth", at=at)
        values = read_csv(tmp_path / "cut.csv")["value (1/mm)"]
        assert np.array_equal(values, depth["tallies/depth/value"][first : first + 2])


def test_a_sweep_can_be_cut_at_infinity(result_of, tmp_path):
    key = "geometry.layers.0.thickness"
    result = result_of("slab", "-n", "100", "--set", f"sweep.{key}=[1, inf]")
    for wanted in ("inf", "1.0"):
        mcsim.export(result, tmp_path / "cut.csv", tally="summary", at={key: wanted})
        assert read_csv(tmp_path / "cut.csv")[f"{key} (mm)"].tolist() == [float(wanted)]


def test_an_incomplete_result_is_exported_with_a_warning(result_of, tmp_path):
    shard = mcsim.open(result_of(ONE_VOXEL, "--shard", "0/2"))
    with pytest.warns(mcsim.RunWarning, match="Incomplete.*shard"):
        mcsim.export(shard, tmp_path / "a.csv")
    shard.attrs["parts"] = 1
    with pytest.warns(mcsim.RunWarning, match="mcsim merge"):
        mcsim.export(shard, tmp_path / "a.csv")


def test_csv_is_the_same_in_any_size_of_slab(study, tmp_path, monkeypatch):
    mcsim.export(study, tmp_path / "whole.csv", tally="film")
    monkeypatch.setattr(tables, "ROWS", 17)
    mcsim.export(study, tmp_path / "slabs.csv", tally="film")
    assert (tmp_path / "whole.csv").read_bytes() == (tmp_path / "slabs.csv").read_bytes()


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.nii", {"tally": "rings"}, "'rings' has rings of r"),
        ("a.vtkhdf", {"tally": "uneven"}, "uneven bins along z"),
        ("a.nii", {"tally": "detectors"}, "fewer than two"),
        ("a.nii", {"tally": "records"}, "only go to CSV"),
        ("a.csv", {"tally": "flim"}, "no 'flim'; it has film"),
        ("a.csv", {"at": {"q": 1}}, "no axis 'q'"),
        ("a.csv", {"at": {"z": 2.1}}, "from 0 to 2 mm"),
        ("a.csv", {"at": {"z": "deep"}}, "plain number"),
        ("a.csv", {"at": {"colour": 750}}, "it has 700, 800.5"),
        ("a.csv", {"at": {"source": "Left"}}, "it has left, -right"),
        ("a.csv", {"tally": "records", "at": {"source": "left"}}, "no axes"),
        ("a.csv", {"errors": True}, "for NIfTI"),
        ("a.nii", {"like": "head.nii"}, "geometry of voxels"),
        ("a.txt", {}, "extension"),
        ("a", {"format": "tiff"}, "unknown format"),
        ("nowhere/a.csv", {}, "no folder"),
    ],
)
def test_bad_requests_are_refused_with_the_cause(name, options, cause, study, tmp_path):
    with pytest.raises(ValueError, match=cause):
        mcsim.export(study, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_failure_leaves_earlier_files_as_they_were(study, tmp_path, monkeypatch):
    in_order = slabs.in_order

    def fail_on_rings(sizes, most):
        if "r" in sizes:
            raise OSError("the disk is full")
        return in_order(sizes, most)

    monkeypatch.setattr(slabs, "in_order", fail_on_rings)
    (tmp_path / "a.csv").write_text("earlier")
    with pytest.raises(OSError, match="full"):
        mcsim.export(study, tmp_path / "a.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_neither_the_result_nor_a_special_file_is_replaced(one_voxel, tmp_path):
    (tmp_path / "link.csv").symlink_to(one_voxel)
    os.mkfifo(tmp_path / "pipe")
    for output in (one_voxel, tmp_path / "link.csv", tmp_path / "pipe"):
        with pytest.raises(ValueError, match=r"is an input|name a file"):
            mcsim.export(one_voxel, output, format="csv")
    assert mcsim.open(one_voxel).attrs["complete"] == 1


def test_a_cameras_image_lies_in_its_own_plane(result_of, tmp_path):
    path = result_of(PHOTOGRAPHED)
    image = mcsim.open(path)["tallies/photo/value"]
    mcsim.export(path, tmp_path / "a.nii")
    written = nibabel.load(tmp_path / "a.nii")
    np.testing.assert_array_equal(written.get_fdata(), image.values.T)
    np.testing.assert_allclose(apply_affine(written.affine, [0, 0, 0]), [-1.5, -0.75, 0])


def test_snirf_warns_that_it_mislabels_emitted_light(result_of, tmp_path):
    with pytest.warns(mcsim.RunWarning, match="dyes emitted"):
        mcsim.export(result_of(PHOTOGRAPHED), tmp_path / "a.snirf", wavelength=700)
