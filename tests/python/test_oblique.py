"""Volumes that nibabel writes, from the input to exports and pictures, wherever they lie."""

import nibabel
import numpy as np
import pandas as pd
import pytest
from nibabel.affines import apply_affine, from_matvec
from nibabel.eulerangles import euler2mat
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOHDF import vtkHDFReader

import mcsim

STEPS = np.array([[0, 0, -3.0], [1, 0, 0], [0, -2, 0]])
OBLIQUE = from_matvec(euler2mat(0.3, -0.2, 0.4) @ STEPS, [10, -20, 30])
GANTRY = from_matvec(np.array([[-1.0, 0, 0], [0, -1, 0.6], [0, 0, 2]]), [10, -20, 30])
ANALYZE = from_matvec(np.diag([-1.0, 2, 3]), [1, -4, -9])
DARK = [2, 1, 4]
CENTRE = apply_affine(OBLIQUE, DARK)


def save(path, affine):
    labels = np.ones((3, 5, 7), np.uint8)
    labels[tuple(DARK)] = 2
    if path.suffix == ".mha":
        lps = np.diag([-1, -1, 1, 1]) @ affine
        widths = np.linalg.norm(lps[:3, :3], axis=0)
        keys = {"TransformMatrix": (lps[:3, :3] / widths).T, "Offset": lps[:3, 3]}
        keys |= {"ElementSpacing": widths, "NDims": 3, "DimSize": labels.shape}
        lines = [f"{key} = {' '.join(map(str, np.ravel(each)))}\n" for key, each in keys.items()]
        lines += ["ElementType = MET_UCHAR\nElementDataFile = LOCAL\n"]
        path.write_bytes("".join(lines).encode() + labels.tobytes("F"))
    else:
        kind = nibabel.AnalyzeImage if affine is ANALYZE else nibabel.Nifti1Image
        nibabel.save(kind(labels, affine), path)


def run(command, volume, affine, *options):
    """Light starts around the one voxel that absorbs."""
    save(volume, affine)
    volume.with_name("head.yaml").write_text(
        "histories: 400\nbatch_size: 100\nunits: {length: cm}\n"
        "materials: {clear: {}, dark: {mua: 10}}\n"
        f"geometry: {{voxels: {{file: {volume.name}, labels: {{1: clear, 2: dark}}}}}}\n"
        "source: {type: volume, sphere: {radius: 0.1, "
        f"center: {(apply_affine(affine, DARK) / 10).tolist()}}}}}\n"
        "tallies: {map: {score: absorption, bins: voxels}}\n"
    )
    command("run", "head.yaml", "--backend", "cpu", "-q", *options, cwd=volume.parent)
    return volume.with_name("head.h5")


@pytest.fixture(scope="module")
def without_input(command, tmp_path_factory):
    volume = tmp_path_factory.mktemp("oblique") / "head.nii"
    result = run(command, volume, OBLIQUE)
    volume.rename(volume.with_name("moved.nii"))
    return result


@pytest.mark.parametrize("name", ["v.nii.gz", "v.img", "v.mgz", "v.mha", "analyze.img"])
def test_an_export_lies_on_its_input_voxel_for_voxel(name, command, tmp_path):
    affine = ANALYZE if name == "analyze.img" else OBLIQUE
    mcsim.export(run(command, tmp_path / name, affine), tmp_path / "out.nii")
    volume = nibabel.load(tmp_path / "out.nii")
    assert volume.shape == (3, 5, 7)
    assert np.argwhere(volume.get_fdata()).tolist() == [DARK]
    assert volume.affine == pytest.approx(affine, abs=1e-5)


def test_a_resampled_volume_is_exported_in_its_inputs_world(command, tmp_path):
    mcsim.export(run(command, tmp_path / "v.nii", GANTRY), tmp_path / "out.nii")
    volume = nibabel.load(tmp_path / "out.nii")
    (hit,) = np.argwhere(volume.get_fdata())
    assert apply_affine(volume.affine, hit) == pytest.approx(apply_affine(GANTRY, DARK), abs=0.5)


def test_every_format_has_the_affine_without_the_input(without_input, tmp_path):
    tally = mcsim.open(without_input)["tallies/map"]
    (hit,) = np.argwhere(tally["value"].values.T)
    assert apply_affine(np.reshape(tally.attrs["affine"], (4, 4)), hit) * 10 == pytest.approx(
        CENTRE
    )
    for name in ("a.nii", "a.csv", "a.vtkhdf"):
        mcsim.export(without_input, tmp_path / name)

    volume = nibabel.load(tmp_path / "a.nii")
    (hit,) = np.argwhere(volume.get_fdata())
    assert apply_affine(volume.affine, hit) == pytest.approx(CENTRE)

    table = pd.read_csv(tmp_path / "a.csv")
    row = table[table["value (1/cm^3)"] > 0].squeeze()
    assert row[["x (cm)", "y (cm)", "z (cm)"]].tolist() == pytest.approx(CENTRE / 10)
    assert row["grid_x_high (cm)"] - row["grid_x_low (cm)"] == pytest.approx(0.3)

    reader = vtkHDFReader()
    reader.SetFileName(str(tmp_path / "a.vtkhdf"))
    reader.Update()
    (cell,) = np.flatnonzero(vtk_to_numpy(reader.GetOutput().GetCellData().GetScalars()))
    corners = vtk_to_numpy(reader.GetOutput().GetCell(cell).GetPoints().GetData())
    assert corners.mean(axis=0) == pytest.approx(CENTRE / 10)

    mcsim.export(without_input, tmp_path / "like.nii", like=without_input.with_name("moved.nii"))
    assert np.argwhere(nibabel.load(tmp_path / "like.nii").get_fdata()).tolist() == [DARK]


def test_a_slice_of_an_oblique_tally_keeps_its_place(without_input, tmp_path):
    value = mcsim.open(without_input)["tallies/map/value"]
    mcsim.export(without_input, tmp_path / "a.nii", at={"z": value.sum(["x", "y"]).idxmax().item()})
    volume = nibabel.load(tmp_path / "a.nii")
    (hit,) = np.argwhere(volume.get_fdata())
    assert apply_affine(volume.affine, hit) == pytest.approx(CENTRE)


def test_the_affine_survives_a_merge_and_a_resume(without_input, command, tmp_path):
    for shard in "01":
        run(command, tmp_path / "v.nii", OBLIQUE, "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    command("merge", "0.h5", "1.h5", "-o", "head.h5", cwd=tmp_path)
    expected = mcsim.open(without_input)["tallies/map"].attrs["affine"]
    assert mcsim.open(tmp_path / "head.h5")["tallies/map"].attrs["affine"] == expected
    longer = mcsim.open(run(command, tmp_path / "v.nii", OBLIQUE, "--resume", "-n", "800"))
    assert longer["tallies/map"].attrs["affine"] == expected


def test_slices_meet_at_a_point_of_the_world_and_name_the_grids_axes(without_input):
    figure = mcsim.plot(without_input, "map", through=CENTRE / 10)
    slices = [axes for axes in figure.axes if axes.get_xlabel()]
    assert [axes.get_xlabel() for axes in slices] == ["grid x (cm)", "grid x (cm)", "grid y (cm)"]
    assert all(axes.collections[0].get_array().count() == 1 for axes in slices)
    with pytest.raises(ValueError, match="not in the oblique grid"):
        mcsim.plot(without_input, "map", through=(0, 0, 0))


def test_a_result_of_physics_version_1_has_the_own_axes_of_a_tilted_file(command, tmp_path):
    """Its grid had the array as it is stored, which an upright file gives too."""
    result = mcsim.open(run(command, tmp_path / "v.nii", np.eye(4)))
    result.attrs["physics_version"] = 1
    save(tmp_path / "v.nii", OBLIQUE)
    mcsim.export(result, tmp_path / "out.nii")
    volume = nibabel.load(tmp_path / "out.nii")
    assert np.argwhere(volume.get_fdata()).tolist() == [DARK]
    assert volume.affine == pytest.approx(OBLIQUE, abs=1e-5)
