"""What exports share in every format: the choice of tallies and bins, refusals and safeguards."""

import os

import nibabel
import numpy as np
import pytest
from export_helpers import STUDY, cell_array, read_csv, vtk_reader
from nibabel.affines import apply_affine
from vtkmodules.util.numpy_support import vtk_to_numpy

import mcsim
from mcsim import slabs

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


@pytest.fixture(scope="module")
def one_voxel(result_of):
    return result_of(ONE_VOXEL)


@pytest.fixture(scope="module")
def study(result_of):
    return mcsim.open(result_of(STUDY))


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
