"""What the report keeps of large tallies and of the geometry, for its live pictures."""

import base64
import zlib

import h5py
import numpy as np
import pytest
import xarray as xr

import mcsim
from mcsim.anatomy import anatomy_of
from mcsim.axis import Axis
from mcsim.pictures import contents
from mcsim.pictures.quantity import Quantity
from mcsim.reporting import explorers, frames
from mcsim.reporting.geometry import Geometry
from mcsim.reporting.label_grids import Survey
from mcsim.reporting.surfaces import Cells, cells_of, surfaces_of

ROOM = """
particle: xray
histories: 10
units: {length: cm}
materials: {air: air, concrete: concrete, lead: lead, water: water}
geometry:
  solids:
    - {box: {min: [0, 0, 0], max: [800, 600, 300]}, material: air}
    - {box: {min: [613, 0, 0], max: [637, 600, 300]}, material: concrete}
    - {box: {min: [612.9, 0, 0], max: [613, 600, 300]}, material: lead}
    - {sphere: {center: [200, 300, 150], radius: 100}, material: water}
source: {type: isotropic, position: [400, 300, 150], energy: 100}
"""
LATTICE = """
histories: 10
materials: {water: {mua: 1}, pin: {mua: 2}}
geometry:
  parts: {rod: [{cylinder: {from: [0, 0, 0], to: [0, 0, 10], radius: 0.4}, material: pin}]}
  solids:
    - {box: {min: [0, 0, 0], max: [3, 3, 10]}, material: water}
    - lattice: {pitch: 1, origin: [0, 0], key: {R: rod}, rows: [RRR, RRR, RRR]}
"""
LAYERS = """
histories: 10
materials: {film: {mua: 1, mus: 1}, bulk: {mua: 2, mus: 1}}
geometry: {layers: [{material: film, thickness: 0.001}, {material: bulk, thickness: 10}]}
sweep: {geometry.layers.0.thickness: [0.001, 2], materials.film.mua: [1, 2]}
tallies:
  map: {score: fluence, bins: {r: {from: 0, to: 4, count: 2}, z: {from: 0, to: 4, count: 2}}}
"""
PAIRS = """
histories: 300
materials: {tissue: {mua: 0.5, mus: 2}}
geometry: {voxels: {shape: [80, 64, 64], spacing: 1, fill: tissue}}
source: {type: pencil, position: [70, 50, 0]}
detectors:
  far: {position: [2, 2, 0], radius: 1}
  near: {position: [70, 50, 0], radius: 3}
  ring: {position: [70, 50, 0], radius: 3, inner_radius: 1}
tallies: {map: {score: jacobian, bins: voxels, pairs: all}}
"""


def unpacked(packed):
    dtype = np.dtype(packed["type"])
    shuffled = np.frombuffer(zlib.decompress(base64.b64decode(packed["data"])), np.uint8)
    return shuffled.reshape(dtype.itemsize, -1).T.copy().view(dtype).ravel()


def whole(explorer, number, array="value"):
    """One block, with the zeros that were cropped from it."""
    block = explorer["blocks"][number]
    full = np.zeros([len(a["entries"]) for a in explorer["axes"] if a["name"] in explorer["inner"]])
    box = tuple(
        slice(first, first + n) for first, n in zip(block["start"], block["shape"], strict=True)
    )
    full[box] = block["scale"] * unpacked(block[array]).astype(float).reshape(block["shape"])
    return full


def explorer_of(values):
    """Makes the explorer of a tally that has a volume for each view, with errors of a tenth."""
    axes = [Axis("view", "swept", np.arange(len(values), dtype=float))]
    for name, length in zip("zyx", values.shape[1:], strict=True):
        bounds = np.arange(length)[:, None] + [0.0, 1]
        axes.append(Axis(name, "binned", bounds.mean(axis=1), "mm", bounds))
    value = xr.Variable([axis.name for axis in axes], values)
    quantity = Quantity("dose", "dose", "Gy", value, value / 10, tuple(axes))
    return explorers.explorers_of([quantity])[quantity]


def volumes_of(survey, cells):
    """What each material's surface encloses. A hole or a face turned inward would spoil it."""
    return {
        survey.anatomy.materials[each.material]: np.linalg.det(each.points[each.triangles]).sum()
        / 6
        for each in surfaces_of(survey, cells)
    }


def test_packing_loses_far_less_than_the_error_however_small_the_values():
    values = 1e-50 * np.random.default_rng(1).lognormal(0, 4, (2, 20, 21, 22))
    values[0, :3], values[1, 5] = 0, np.nan
    explorer = explorer_of(values)
    np.testing.assert_allclose(whole(explorer, 0), values, rtol=0.1 / 500)
    np.testing.assert_allclose(whole(explorer, 0, "errors"), values / 10, rtol=1 / 250)
    assert explorer["notes"] == []


def test_a_large_tally_is_averaged_and_thinned_and_says_so(monkeypatch):
    monkeypatch.setattr(explorers, "MOST_STORED", 1600)
    for name, size in (("COARSEST_FRAME", 512), ("LARGEST_SHARED_BLOCK", 1), ("MOST_READ", 800)):
        monkeypatch.setattr(frames, name, size)
    values = np.random.default_rng(2).random((9, 16, 16, 16))
    values[:, :3] = values[..., :5] = 0
    explorer = explorer_of(values)
    view, *space = explorer["axes"]
    assert view["entries"] == ["0", "4", "8"]
    assert [axis["edges"] for axis in space] == [list(range(0, 17, 2))] * 3
    means = values[4].reshape(8, 2, 8, 2, 8, 2).mean(axis=(1, 3, 5))
    np.testing.assert_allclose(whole(explorer, 1), means)
    np.testing.assert_allclose(whole(explorer, 1, "errors"), means / 10)
    assert "mean of up to 8 bins" in explorer["notes"][0]
    assert "only 3 of the 9 entries of view" in explorer["notes"][1]

    monkeypatch.setattr(explorers, "MOST_READ", 4000)
    assert explorer_of(values) is None


def test_only_the_stored_part_of_a_sparse_jacobian_is_read(result_of):
    path = result_of(PAIRS)
    (tally,) = [each for each in contents.tallies_of(mcsim.open(path)) if each.name == "map"]
    explorer = explorers.explorers_of([tally])[tally]
    assert explorer["axes"][0]["indices"] == [1, 2]
    assert "1 have no score" in explorer["notes"][0]
    with h5py.File(path) as file:
        np.testing.assert_allclose(whole(explorer, 1), file["tallies/map/value"][2], rtol=3e-3)


def test_surfaces_enclose_the_volumes_of_a_room_with_a_thin_lining(result_of):
    anatomy = anatomy_of(mcsim.open(result_of(ROOM)))
    survey = Survey(anatomy, *anatomy.bounds)
    volumes = volumes_of(survey, Cells.of(survey.grid(200_000)))
    assert volumes["lead"] == pytest.approx(0.1 * 600 * 300, rel=0.01)
    assert volumes["concrete"] == pytest.approx(24 * 600 * 300, rel=1e-4)
    assert volumes["water"] == pytest.approx(4 / 3 * np.pi * 100**3, rel=0.02)
    assert sum(volumes.values()) == pytest.approx(800 * 600 * 300)


def test_a_lattice_keeps_a_fine_grid_by_joining_its_faces(result_of):
    anatomy = anatomy_of(mcsim.open(result_of(LATTICE)))
    survey = Survey(anatomy, *anatomy.bounds)
    fine = survey.grid(100_000)
    grid, cells = cells_of(survey, fine, 10_000)
    assert grid is fine and cells.is_stepped and cells.triangle_count <= 10_000
    volumes = volumes_of(survey, cells)
    assert volumes["pin"] == pytest.approx(9 * np.pi * 0.4**2 * 10, rel=0.01)
    assert volumes["pin"] + volumes["water"] == pytest.approx(3 * 3 * 10)


def test_a_scan_is_drawn_by_density():
    numbers = np.full((8, 8, 8), -1000, np.int16)
    numbers[1:7, 1:7, 1:7] = np.random.default_rng(3).integers(-50, 50, (6, 6, 6))
    numbers[3:5, 3:5, 3:5] = 900
    scenario = {
        "particle": "xray",
        "geometry": {"voxels": {"ct": numbers, "spacing": 1}},
        "source": {"type": "isotropic", "position": [4, 4, 4], "energy": 60},
    }
    geometry = Geometry(mcsim.run(scenario, histories=1000, threads=1), {})
    meshes = geometry.stores[geometry.view()["shapes"][0]["surfaces"]]
    assert [mesh["name"] for mesh in meshes] == ["air", "soft tissue", "bone"]
    assert [np.ptp(unpacked(each)) for each in meshes[2]["points"]] == pytest.approx([2] * 3, 0.1)


def test_each_case_of_a_swept_geometry_has_its_own_outlines(result_of):
    result = mcsim.open(result_of(LAYERS))
    geometry = Geometry(result, {})
    assert [axis["name"] for axis in geometry.view()["axes"]] == ["geometry.layers.0.thickness"]
    grids = geometry.outlines(contents.tallies_of(result)[0], ["r", "z"])["grids"]
    for case, face in (("0", 0.001), ("1", 2)):
        grid = geometry.stores[grids[case]]
        assert grid["edges"]["z"] == [0, face, 4]
        assert unpacked(grid["labels"]).tolist() == [1, 2]
