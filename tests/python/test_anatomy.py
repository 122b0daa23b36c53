"""The geometry as `view` draws it, as results keep it, and on the axes of their tallies."""

import itertools
import shutil
from pathlib import Path

import nibabel
import numpy as np
import pytest
import yaml

import mcsim
from mcsim.anatomy import anatomy_of
from mcsim.anatomy.inputs import opened
from mcsim.commands import main
from mcsim.pictures.framing import Framing

NAMES = np.array(["", "a", "b", "c"], object)
MATERIALS = {name: {"mua": mua, "mus": 1} for name, mua in (("a", 0.1), ("b", 0.2), ("c", 0.3))}
# A cube, on which swapped axes give no error.
CUBE = np.random.default_rng(1).integers(0, 4, (6, 6, 6), np.uint8)
FLUENCE = {"fluence": {"score": "fluence", "bins": "voxels"}}
SHIELD = """
particle: xray
units: {length: cm}
materials: {gas: {nist: air, density: 0.001}, shield: {element: Pb, density: 11}}
geometry:
  solids:
    - {box: {min: [-50, -50, -50], max: [50, 50, 50]}, material: gas}
    - {sphere: {center: [20, 30, -10], radius: 4}, material: shield, name: ball}
source: {type: collimated, energy: 60, position: [0, -200, 0], direction: [0, 1, 0], up: [0, 0, 1],
         size: [30, 4], distance: 200}
tallies: {image: {score: image, panel: {distance: 260, size: [40, 10], pixels: [4, 4]}}}
"""


def run(scenario, output=None, **options):
    scenario = {"materials": MATERIALS, "source": {"position": [3, 3, -1]}, **scenario}
    return mcsim.run(scenario, 200, backend="cpu", threads=1, quiet=True, output=output, **options)


def voxels(file, **more):
    return {"voxels": {"file": file, "spacing": 1, "labels": {1: "a", 2: "b", 3: "c"}, **more}}


def axis(low, high, count):
    return {"from": low, "to": high, "count": count}


pytestmark = pytest.mark.filterwarnings("ignore::mcsim.RunWarning")


def test_view_weighs_each_material_and_region_and_needs_no_histories(tmp_path, capsys):
    (tmp_path / "s.yaml").write_text(SHIELD)
    assert main(["view", str(tmp_path / "s.yaml"), "-o", str(tmp_path / "s.png")]) == 0
    assert (tmp_path / "s.png").read_bytes().startswith(b"\x89PNG")
    rows = {row[0]: row[1:] for row in map(str.split, capsys.readouterr().out.splitlines()) if row}
    ball = 4 / 3 * np.pi * 4**3
    for name, volume, density in (
        ("ball", ball, 11),
        ("shield", ball, 11),
        ("gas", 1e6 - ball, 1e-3),
    ):
        assert np.array(rows[name], float) == pytest.approx([volume, volume * density / 1000], 1e-4)


def test_view_cuts_what_the_beam_misses_and_has_the_beam_that_runs():
    with opened(yaml.safe_load(SHIELD), {}, {}) as (study, case):
        anatomy = study.anatomy(case)
        through = Framing.of(anatomy, {}, None).through
    assert (np.abs(through - [20, 30, -10]) < 2).any()
    (beam,) = anatomy.sources
    field = beam.starts + beam.directions * 200 / beam.directions[:, 1:2]
    assert np.ptp(field, axis=0) == pytest.approx([30, 0, 4], abs=0.2)
    corners = anatomy.panels[0].corners
    assert [corners.min(axis=0), corners.max(axis=0)] == pytest.approx(
        np.array([[-20, 60, -5], [20, 60, 5]])
    )


def test_a_covered_solid_has_no_volume_and_warns():
    scenario = yaml.safe_load(SHIELD)
    scenario["geometry"]["solids"].append(
        {"sphere": {"center": [0, 0, 0], "radius": 49}, "material": "gas"}
    )
    with pytest.warns(mcsim.RunWarning, match="no volume left"):
        assert mcsim.volumes(scenario).loc[("material", "shield"), "volume"] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"at": {"q": 1}}, "no axis 'q'"),
        ({"at": {"x": "wide"}}, "plain number"),
        ({"at": {"x": "900:"}}, "none of the geometry"),
        ({"through": (1, 2)}, "three numbers"),
        ({"set": {"source.energy": -1}}, "energy"),
    ],
)
def test_view_refuses_bad_input(options, message):
    with pytest.raises(mcsim.InputError, match=message):
        mcsim.view(yaml.safe_load(SHIELD), **options)


def test_view_names_what_its_slices_miss():
    (legend,) = mcsim.view(yaml.safe_load(SHIELD), at={"z": 40}).legends
    assert "not seen in these slices: shield" in legend.get_title().get_text()


def test_view_draws_the_case_that_is_asked_for():
    layers = {"layers": [{"material": "a", "thickness": 1}, {"material": "b", "thickness": "inf"}]}
    study = {
        "materials": MATERIALS,
        "geometry": layers,
        "sweep": {"geometry.layers.0.thickness": [1, 3]},
    }
    at = {"geometry.layers.0.thickness": 3}
    assert mcsim.volumes(study, at=at)["thickness"].tolist() == [3, np.inf]
    assert "thickness = 3" in mcsim.view(study, at=at).get_suptitle()


def test_labels_and_maps_line_up_with_the_tally_after_the_input_has_gone(tmp_path):
    np.save(tmp_path / "cube.npy", CUBE)
    scenario = {"geometry": voxels(tmp_path / "cube.npy"), "tallies": FLUENCE}
    result = run(scenario | {"sweep": {"materials.b.mua": [0.2, 0.7]}}, tmp_path / "r.h5")
    (tmp_path / "cube.npy").unlink()
    labels = mcsim.labels(result, "fluence")
    assert labels.dims == ("z", "y", "x")
    assert (labels.transpose("x", "y", "z").values == NAMES[CUBE]).all()
    assert (mcsim.on_axes(result, "fluence", CUBE) == 2).equals(labels.rename(None) == "b")
    mua = mcsim.maps(result, "fluence")["mua"]
    assert mua.dims == result["tallies/fluence/value"].dims
    np.testing.assert_array_equal(mua[1].values.T, np.array([np.nan, 0.1, 0.7, 0.3])[CUBE])
    assert mcsim.volumes(result)["volume"].tolist() == np.bincount(CUBE.ravel())[1:].tolist()


def test_maps_of_voxels_are_read_again_and_must_not_have_changed(tmp_path):
    mua = np.random.default_rng(2).random((6, 6, 6), np.float32)
    np.save(tmp_path / "mua.npy", mua)
    grid = {"voxels": {"fill": "a", "spacing": 1, "maps": {"mua": tmp_path / "mua.npy"}}}
    result = run({"geometry": grid, "tallies": FLUENCE}, tmp_path / "r.h5")
    np.testing.assert_array_equal(mcsim.maps(result, "fluence")["mua"].values.T, mua)
    np.save(tmp_path / "mua.npy", mua.T)
    with pytest.raises(mcsim.InputError, match="have changed"):
        mcsim.maps(result, "fluence")


@pytest.mark.parametrize("tilt", [0, 0.3])
def test_a_nifti_file_is_turned_as_the_geometry_was(tmp_path, tilt):
    affine, turn = np.eye(4), np.eye(4)
    affine[:3, :3] = [[0, -1, 0], [0, 0, 1], [-1, 0, 0]]
    turn[:2, :2] = [[np.cos(tilt), -np.sin(tilt)], [np.sin(tilt), np.cos(tilt)]]
    block = CUBE[:, :5, :4]
    nibabel.save(nibabel.Nifti1Image(block, turn @ affine), tmp_path / "v.nii")
    geometry = {"voxels": {"file": tmp_path / "v.nii", "labels": {1: "a", 2: "b", 3: "c"}}}
    result = run({"geometry": geometry, "tallies": FLUENCE})
    own = mcsim.on_axes(result, "fluence", tmp_path / "v.nii")
    assert (NAMES[own.values] == mcsim.labels(result, "fluence").values).all()
    centres = nibabel.affines.apply_affine(
        turn @ affine, np.moveaxis(np.indices(block.shape), 0, -1)
    )
    assert (anatomy_of(result).sample(centres).material + 1 == block).all()
    with (
        pytest.warns(mcsim.RunWarning, match="mirrored"),
        pytest.raises(ValueError, match="shape"),
    ):
        mcsim.on_axes(result, "fluence", block)


def test_maps_lose_no_score_in_the_voxels_that_a_smooth_surface_cuts():
    ball = (np.linalg.norm(np.indices((14, 14, 14)) - 6.5, axis=0) < 6).astype(np.uint8)
    tissue = {name: {"mua": 0.1, "mus": 1, "n": 1.4} for name in "abc"}
    geometry = voxels(ball, surface="smooth")
    scenario = {"materials": tissue, "geometry": geometry, "source": {"position": [7, 5, -1]}}
    result = run(scenario | {"tallies": FLUENCE})
    fluence = result["tallies/fluence/value"]
    assert fluence.values[ball.T == 0].sum() > 0.01 * fluence.sum()
    absorbed = fluence * mcsim.maps(result, "fluence")["mua"]
    assert absorbed.sum().item() == pytest.approx(0.1 * fluence.sum().item(), 1e-3)


def test_solids_are_exact_from_the_scenario_alone():
    solids = [
        {"box": {"min": [0, 0, 0], "max": [6, 6, 6]}, "material": "a"},
        {"sphere": {"center": [2, 3, 4], "radius": 1.6}, "material": "b", "name": "ball"},
    ]
    bins = {name: axis(0, 6, 12) for name in "xyz"}
    tallies = {
        "f": {"score": "fluence", "bins": bins},
        "z": {"score": "fluence", "bins": {"z": axis(0, 6, 2)}},
    }
    result = run({"geometry": {"solids": solids}, "tallies": tallies})
    assert "geometry" not in result.children
    regions = mcsim.labels(result, "f", of="region")
    inside = (regions.x - 2) ** 2 + (regions.y - 3) ** 2 + (regions.z - 4) ** 2 < 1.6**2
    assert inside.any() and ((regions == "ball") == inside).all()
    with pytest.raises(mcsim.InputError, match="no one centre"):
        mcsim.labels(result, "z")


def test_tetrahedra_are_kept_on_a_grid_and_labelled_by_element():
    nodes = np.array(list(itertools.product([0, 6], repeat=3)), float)
    orders = list(itertools.permutations([4, 2, 1]))
    elements = np.array([[*np.cumsum([0, *order]), 1 + (order[0] == 4)] for order in orders])
    mesh = {"nodes": nodes, "elements": elements, "labels": {1: "a", 2: "b"}}
    result = run(
        {
            "geometry": {"tetrahedra": mesh},
            "tallies": {"f": {"score": "fluence", "bins": "elements"}},
        }
    )
    assert mcsim.labels(result, "f").values.tolist() == NAMES[elements[:, 4]].tolist()
    # Those that first step along x fill the part of the cube where x is the largest coordinate.
    points = np.random.default_rng(3).uniform(0, 6, (20_000, 3))
    lead = points[:, 0] - points[:, 1:].max(axis=1)
    is_clear = np.abs(lead) > 0.04
    assert (anatomy_of(result).sample(points).material == (lead > 0))[is_clear].all()


def test_a_noisy_volume_is_kept_coarser_within_a_few_megabytes(tmp_path):
    noise = np.random.default_rng(4).integers(1, 4, (200, 200, 200), np.uint8)
    point = {"p": {"score": "fluence", "at": [[10.5, 20.5, 30.5]], "radius": 0.4}}
    result = run({"geometry": voxels(noise), "tallies": point}, tmp_path / "r.h5")
    assert (tmp_path / "r.h5").stat().st_size < 4.5e6 and not result["geometry"].attrs["exact"]
    assert anatomy_of(result).bounds.tolist() == [[0, 0, 0], [200, 200, 200]]
    assert mcsim.labels(result, "p").item() == NAMES[noise[10, 20, 30]]
    shutil.rmtree(tmp_path / "r.h5.arrays")
    with pytest.raises(mcsim.InputError, match="cannot be read again"):
        mcsim.labels(result, "p")


def test_merged_shards_keep_the_geometry_and_where_the_optodes_snapped(tmp_path, command):
    scenario = {
        "geometry": voxels(np.maximum(CUBE, 1)),
        "source": {"type": "cone", "half_angle": 10, "position": [9, 2.5, 3.5], "snap": True},
        "detectors": {"d": {"position": [2.5, -2, 1.5], "radius": 1, "snap": True}},
    }
    for shard in (0, 1):
        run(scenario, tmp_path / f"{shard}.h5", shard=f"{shard}/2")
    for folder in tmp_path.glob("*.arrays"):
        shutil.rmtree(folder)
    command("merge", *sorted(tmp_path.glob("*.h5")), "-o", tmp_path / "all.h5")
    anatomy = anatomy_of(mcsim.open(tmp_path / "all.h5"))
    (beam,), (detector,) = anatomy.sources, anatomy.detectors
    assert beam.position == pytest.approx([6, 2.5, 3.5], abs=1e-3)
    assert -beam.directions[:, 0] == pytest.approx(1, abs=1.01 - np.cos(np.radians(10)))
    assert detector.position == pytest.approx([2.5, 0, 1.5], abs=1e-3)
    assert anatomy.sample([1.5, 2.5, 3.5]).material + 1 == max(CUBE[1, 2, 3], 1)


def test_released_results_give_their_geometry_if_their_scenario_has_it(root):
    assert anatomy_of(mcsim.open(root / "tests/data/released/study.h5")).materials
    for path in Path(root, "tests/data").glob("format_*.h5"):
        result = mcsim.open(path)
        has_files = "voxels:" in result["scenario"].item() and "geometry" not in result.children
        assert (anatomy_of(result) is None) == has_files
