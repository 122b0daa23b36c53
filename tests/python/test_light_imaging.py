"""Polarised light, fluorescence and cameras in the package: its functions, pictures and files."""

import json

import nibabel
import numpy as np
import pytest
import xarray as xr
import yaml
from matplotlib.collections import QuadMesh

import mcsim
from mcsim.anatomy import anatomy_of
from mcsim.fitting.measurements import gather
from mcsim.fitting.model import Model
from mcsim.pictures import contents
from mcsim.pictures.composing import panels_of
from mcsim.pictures.style import Style
from mcsim.readout import Readout
from mcsim.reporting import marks, tables
from mcsim.reporting.explorers import explorers_of

MUELLER = """
histories: 1e4
materials: {m: {mua: 0.1, mus: 2, n: 1.33, phase: rayleigh}}
geometry: {layers: [{material: m, thickness: 1}]}
source: {polarization: mueller}
tallies:
  total: {score: reflectance, basis: xy, bins: {stokes: all}}
  crossed: {score: reflectance, analyzer: {angle: 120}}
  rings: {score: reflectance, basis: xy, bins: {stokes: all, r: {edges: [0, 0.3, 1, 90, 99]}}}
  image:
    score: image
    camera: {position: [0, 0, -9], size: [2, 1], pixels: [4, 2], na: 0.1}
    bins: {stokes: all}
  sky:
    score: reflectance
    bins: {angle: {edges: [0, 30, 90]}, azimuth: {edges: [-180, -60, 0, 180]}}
  polar: {score: reflectance, bins: {angle: {edges: [0, 30, 90]}}}
  around: {score: reflectance, bins: {azimuth: {edges: [-180, -60, 0, 180]}}}
"""
DYED = """
histories: 4000
materials:
  m:
    {mua: 0.2, mus: 2, n: 1.4, emission: {mua: 0.05},
     fluorophore: {mua: 1e-4, quantum_yield: 0.5, lifetime: 2}}
geometry: {layers: [{material: m, thickness: 4}]}
tallies:
  photo:
    score: image
    camera: {position: [0, 0, -9], size: [6, 3], pixels: [6, 3], na: 0.05}
    bins: {band: all}
  decay: {score: reflectance, bins: {band: all, t: {from: 0, to: 4, count: 4}}}
"""
VOXELS = """
histories: 10
materials: {m: {mua: 1, mus: 1}}
geometry: {voxels: {file: %s, labels: {1: m}}}
source: {position: [2, 2, 0]}
detectors: {pad: {position: [9, 2, 2], size: [2, 1], snap: true}}
tallies:
  side:
    score: image
    camera:
      {position: [2, -6, 2], direction: [0, 1, 0], up: [0, 0, 1], size: [3, 1], pixels: [2, 2],
       aperture: 1}
"""


@pytest.fixture(scope="module")
def mueller(result_of):
    return mcsim.open(result_of(MUELLER))


@pytest.fixture(scope="module")
def slanted(result_of):
    """Another run of it, with light that is polarised across its analyser's angle."""
    return mcsim.open(result_of(MUELLER, "--seed=5", "--set=source.polarization={angle: 30}"))


@pytest.fixture(scope="module")
def dyed(result_of):
    return mcsim.open(result_of(DYED))


def tally(result, name):
    return next(each for each in contents.tallies_of(result) if each.name == name)


def meshes_of(figure):
    maps = [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]
    return [mesh for axes in maps for mesh in axes.findobj(QuadMesh)]


def assert_agree(one, other):
    errors = np.hypot(one["value_errors"], other["value_errors"])
    assert (abs(one["value"] - other["value"]) < 4 * errors).all()
    assert (errors < 0.05 * abs(one["value"]).max()).all()


def test_a_mueller_result_gives_what_a_run_with_that_polarisation_does(mueller, slanted):
    state = {"angle": 30}
    assert_agree(mcsim.apply_mueller(mueller, "total", state), slanted["tallies/total"])
    behind = mcsim.apply_mueller(mueller, "total", state, analyzer={"angle": 120})
    assert_agree(behind, slanted["tallies/crossed"])
    assert np.isclose(behind["value"], mcsim.apply_mueller(mueller, "crossed", state)["value"])


def test_degrees_and_shares_are_those_of_each_bin(mueller):
    raw = mueller["tallies/rings/value"]
    matrix = mcsim.mueller_matrix(mueller, "rings")
    assert "r_bounds" in matrix.coords and matrix["value"].isel(r=-1).isnull().all()
    xr.testing.assert_allclose(matrix["value"], raw / raw.sel(stokes="I", stokes_in="I", drop=True))
    assert matrix["value_errors"][0, 0, 0] == 0 and matrix["value_errors"][1, 1, 0] > 0

    i, q, u, v = (raw.values[0] + raw.values[3])[:, :3]
    for kind, length in {"total": np.sqrt(q**2 + u**2 + v**2), "circular": abs(v)}.items():
        found = mcsim.degree_of_polarization(mueller, "rings", kind, polarization=[2, 0, 0, 2])
        assert np.allclose(found["value"][:3], length / i)


def test_the_errors_of_a_degree_cover_its_scatter_between_seeds(result_of):
    changes = ["source.polarization=[1, 1, 0, 0]", "tallies.image=null"]
    changes.append("sweep={rng.seed: {from: 1, to: 40, count: 40}}")
    result = result_of(MUELLER, "-n", 1000, *(f"--set={each}" for each in changes))
    found = mcsim.degree_of_polarization(result, "total", "linear")
    assert 0.8 < found["value_errors"].mean() / found["value"].std() < 2.2


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("total", [1, 1, 1, 0]), "more than fully polarised"),
        (("total", [1, 1, 0]), r"\[I, Q, U, V\]"),
        (("total", "mueller"), r"\[I, Q, U, V\]"),
        (("total", [1, 0, 0, 0], [1, 0.5, 0, 0]), "fully polarised"),
        (("sky", [1, 0, 0, 0]), "no axis stokes_in"),
        (("crossed", [1, 0, 0, 0], {"angle": 0}), "no axis stokes,"),
    ],
)
def test_a_state_or_a_tally_that_does_not_fit_is_refused(mueller, arguments, complaint):
    with pytest.raises(mcsim.InputError, match=complaint):
        mcsim.apply_mueller(mueller, *arguments)


def test_a_mueller_image_is_drawn_by_rows_over_its_first_element(mueller):
    meshes = meshes_of(mcsim.plot(mueller, "image"))
    shares = mcsim.mueller_matrix(mueller, "image")["value"]
    assert len(meshes) == 16 and meshes[0].cmap.name == "inferno"
    assert np.allclose(meshes[0].get_array(), mueller["tallies/image/value"][0, 0])
    for number, mesh in enumerate(meshes[1:], 1):
        row, column = divmod(number, 4)
        name, _, gain = mesh.axes.get_title().partition("  \N{MULTIPLICATION SIGN}")
        assert name == f"M{row}{column} / M00" and mesh.get_clim() == (-1, 1)
        wanted = int(gain or 1) * shares.isel(stokes=row, stokes_in=column)
        assert np.allclose(mesh.get_array(), wanted)


def test_an_element_that_is_only_noise_about_zero_is_not_faded_or_flagged(mueller):
    (panel,) = panels_of(tally(mueller, "image"), {"stokes": "U", "stokes_in": "V"})
    colouring = panel.drawing(Style()).colouring
    assert not colouring.is_faded and not colouring.is_noise
    assert colouring.norm.vmin == -colouring.norm.vmax
    assert not any(
        tables.FLAG in row[-1] for row in tables.readings_of(tally(mueller, "total")).rows
    )
    (errors,) = panels_of(tally(mueller, "total"), {"stokes": "U", "stokes_in": "I"})
    assert 0 < errors.relative_error().view.quantity.value < 0.05


def test_sums_over_directions_are_those_of_a_tally_without_the_axis(mueller):
    sky = tally(mueller, "sky")
    for gone, name in (("azimuth", "polar"), ("angle", "around")):
        summed, wanted = sky.summed(sky.axis(gone)), tally(mueller, name)
        assert summed.units == wanted.units and np.allclose(summed.value, wanted.value, rtol=1e-4)
    (mesh,) = meshes_of(mcsim.plot(mueller, "sky"))
    assert mesh.axes.name == "polar"


def test_each_band_has_its_own_picture_and_its_own_scale(dyed):
    figure = mcsim.plot(dyed)
    peaks = dyed["tallies/photo/value"].max(["u", "v"])
    assert np.allclose([mesh.norm.vmax for mesh in meshes_of(figure)], peaks, atol=0)
    (decay,) = (a for a in figure.axes if a.get_title() == "decay\nband = emission")
    assert decay.get_yscale() == "log"
    (live,) = explorers_of([tally(dyed, "photo")]).values()
    assert np.allclose([scale["high"] for scale in live["scales"]], peaks, atol=0)
    assert "produced" in contents.balance_of(contents.summary_of(dyed)).axes[0].values


def test_a_camera_is_exported_as_it_is_and_is_no_radiograph(dyed, tmp_path):
    stack, about = mcsim.export(dyed, tmp_path / "photo.nii")
    assert np.array_equal(nibabel.load(stack).get_fdata().T, dyed["tallies/photo/value"])
    assert json.loads(about.read_text())["axes"][0]["values"] == ["excitation", "emission"]
    with pytest.raises(mcsim.InputError, match="camera"):
        mcsim.radiograph(dyed, "photo")
    with pytest.raises(mcsim.InputError, match="panel"):
        mcsim.export(dyed, tmp_path / "photo.nii", photons=1e6)


def test_a_comparison_knows_a_faint_q_and_a_camera_that_only_counts(result_of, slanted, dyed):
    unpolarised = "--set=source.polarization=[1, 0, 0, 0]", "--set=roulette.below=0.01"
    outcome = mcsim.compare(slanted, result_of(MUELLER, *unpolarised), only="tallies/total")
    assert not outcome and outcome.table["tested"].item() == 4
    counted = result_of(DYED, "--seed=5", "--set=tallies.photo.camera.next_event=false")
    assert mcsim.compare(dyed, counted)


def test_a_fit_takes_the_slope_of_the_one_band_that_a_key_changes():
    """The run's own derivative is by the same change in both bands, and is far steeper."""
    scenario = yaml.safe_load(DYED.replace("1e-4", "0.0001"))
    scenario["tallies"] = {"back": {"score": "reflectance", "bins": {"band": "all"}}}
    model = Model(scenario, ["back"], {"materials.m.mua": (0, 1)}, {}, 1, {"threads": 1})
    low, high = (
        mcsim.run(scenario, 4e4, set={"materials.m.mua": mua}, threads=1, quiet=True)
        for mua in (0.15, 0.25)
    )
    wanted = (high["tallies/back/value"] - low["tallies/back/value"]).values / 0.1
    slopes = model.evaluate(np.array([0.2]), 40_000).slopes.mean(axis=0)[:, 0]
    assert np.allclose(slopes, wanted, rtol=0.3, atol=0)


def test_a_measured_q_has_the_error_of_its_intensity(slanted):
    data = gather(slanted, [Readout.of("total", slanted)], [[0.5, 0.2, 0, -0.1]], "2%")
    assert np.allclose(data.errors, 0.01)


def test_a_result_keeps_the_focus_and_the_sides_that_its_files_decided(result_of, tmp_path):
    np.save(tmp_path / "block.npy", np.ones((4, 4, 4), np.uint8))
    result = mcsim.open(result_of(VOXELS % (tmp_path / "block.npy")))
    (tmp_path / "block.npy").unlink()
    anatomy = anatomy_of(result)
    (rim,), (camera,) = anatomy.detectors[0].rims(), anatomy.cameras
    assert np.allclose([rim.min(axis=0), rim.max(axis=0)], [[4, 1.5, 1], [4, 2.5, 3]], atol=1e-3)
    field = [camera.field.min(axis=0), camera.field.max(axis=0)]
    assert np.allclose(field, [[0.5, 0, 1.5], [3.5, 0, 2.5]], atol=1e-3)
    assert np.allclose(np.linalg.norm(camera.lens - [2, -6, 2], axis=1), 0.5)
    names = {mark["name"] for mark in marks.marks_of(anatomy, anatomy.bounds)}
    assert {"cameras", "lenses", "fields in focus"} <= names
    legend = {text.get_text() for text in mcsim.view(result).legends[0].get_texts()}
    assert {"lens", "camera's field"} <= legend
