"""Result files, as `mcsim.open` and other readers see them."""

import json
import os
import pickle
import shutil
import subprocess
import sys
import tracemalloc

import h5py
import numpy as np
import pytest
import xarray as xr
from silx.io import nxdata

import mcsim
from mcsim.results import scenario_words

TISSUE = """
histories: 2000
materials: {tissue: {mua: 0.1, mus: 5}, µ: {mua: 1, mus: 5}}
"""
LAYERS = TISSUE + "geometry: {layers: [{material: tissue, thickness: 1}]}\n"
DETECTORS = """
detectors: {near: {position: [0, 0, 0], radius: 1}, far: {position: [2, 0, 0], radius: 1}}
"""
SOURCES = "sources: {left: {}, right: {position: [1, 0, 0]}}\n"
DEPTH = "tallies: {depth: {score: absorption, bins: {z: {from: 0, to: 1, count: 4}}}}\n"
TABLE = """
sweep:
  materials.tissue.g: [0, 0.5]
  rows:
    - {wavelength: 760 nm, materials.tissue.mua: 0.1}
    - {wavelength: 850 nm, materials.tissue.mua: 0.2}
"""
VOXELS = """
geometry: {voxels: {shape: [30, 20, 40], spacing: 0.1, origin: [-1, -1, 0], fill: tissue}}
tallies: {map: {score: fluence, bins: voxels}}
"""
JACOBIAN = "tallies: {j: {score: jacobian, bins: {material: all, z: {edges: [0, 0.5, 1]}}}}"
SMALL = "tallies: {total: {score: fluence}, 深さ: {score: fluence, bins: {z: {edges: [0, 1]}}}}"
KINDS = {
    "plain": ("slab", "-n", "2000"),
    "no bins and one": (LAYERS + SMALL,),
    "jacobian": (LAYERS + DETECTORS + SOURCES + JACOBIAN,),
    "records": (LAYERS + DEPTH + DETECTORS + SOURCES + TABLE + "records: true",),
    "voxels": (TISSUE + VOXELS,),
    "xray": ("lead_shield", "-n", "200", "--set", "splitting=null"),
    "neutron": ("neutron_shield", "-n", "200", "--set", "splitting=null"),
    "criticality": ("critical_sphere", "-n", "100"),
}


@pytest.fixture(params=[*KINDS, "format_1", "format_2", "format_3"])
def any_result(request, result_of, root):
    if request.param in KINDS:
        return result_of(*KINDS[request.param])
    return root / "tests" / "data" / f"{request.param}.h5"


@pytest.mark.filterwarnings("ignore:numpy.ndarray size changed")
@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_xarray_reads_what_open_does(any_result, engine):
    ours = mcsim.open(any_result)
    with xr.open_datatree(any_result, engine=engine) as theirs:
        assert set(ours.groups) == set(theirs.groups) - {"/state"}
        for node in ours.subtree:
            raw = theirs[node.path]
            assert set(node.variables) == set(raw.variables)
            assert node.attrs.keys() == raw.attrs.keys()
            for name, array in node.variables.items():
                expected = raw.variables.get(f"{name}_names", raw.variables[name])
                assert array.dims == expected.dims
                assert "units" in array.attrs
                np.testing.assert_array_equal(array.values, expected.values)


def test_every_tally_is_valid_nxdata(any_result):
    with h5py.File(any_result) as file:
        for tally in file["tallies"].values():
            data = nxdata.NXdata(tally)
            assert nxdata.is_valid_nxdata(tally), data.issues
            assert data.errors.shape == data.signal.shape
            assert all(axis is not None for axis in data.axes)
        assert nxdata.get_default(file).signal.name.startswith("/tallies/")


def test_axes_are_labelled(result_of):
    result = mcsim.open(result_of(*KINDS["records"]))
    readings = result["tallies/detectors/value"]
    chosen = readings.sel(detector="far", source="right", wavelength=850)
    np.testing.assert_array_equal(chosen, readings.values[:, 1, 1, 1])
    assert chosen["materials.tissue.mua"] == 0.2
    assert list(result["tallies/detector_paths/value"]["material"]) == ["tissue", "µ"]
    assert set(result["tallies/detector_times"].data_vars) == {"value", "value_errors"}
    assert "records: true" in result["scenario"].item()
    assert "right/far" in mcsim.open(result_of(*KINDS["jacobian"]))["tallies/j/pair"]


def test_a_slice_of_a_huge_tally_takes_little_memory(result_of, tmp_path):
    path = shutil.copy(result_of(*KINDS["plain"]), tmp_path)
    with h5py.File(path, "r+") as file:
        tally = file.create_group("tallies/huge")
        value = tally.create_dataset("value", (1400,) * 3, "f8", chunks=(32,) * 3)
        value[700, 3, 5] = 7
        for dimension, axis in zip(value.dims, "zyx", strict=True):
            tally[axis] = np.arange(1400.0)
            tally[axis].make_scale(axis)
            dimension.attach_scale(tally[axis])
    mcsim.open(result_of(*KINDS["plain"]))  # The imports are not to count.
    tracemalloc.start()
    result = mcsim.open(path)
    assert "22GB" in repr(result)
    assert result["tallies/huge/value"].sel(z=700, y=3).values[5] == 7
    assert result["tallies/huge/value"].isel(z=[700, 2], y=[3, 1], x=5).sum() == 7
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


@pytest.mark.parametrize("units", [["mm", "ns"], np.bytes_("mm"), 3])
def test_an_attribute_that_another_program_wrote_keeps_its_form(units, result_of, tmp_path):
    path = shutil.copy(result_of(*KINDS["plain"]), tmp_path)
    with h5py.File(path, "r+") as file:
        file["summary/absorbed"].attrs["units"] = units
    assert mcsim.open(path)["summary/absorbed"].attrs["units"] == units


def test_an_open_result_outlives_the_run_that_replaces_it(result_of, command, tmp_path):
    original = result_of(*KINDS["voxels"])
    path = shutil.copy(original, tmp_path)
    held = mcsim.open(path)
    command("run", original.with_name("scenario.yaml"), "--seed", 2, "--force", "-o", path)
    assert held["tallies/map/value"].equals(mcsim.open(original)["tallies/map/value"])
    assert not held["tallies/map/value"].equals(mcsim.open(path)["tallies/map/value"])


def test_an_open_result_takes_no_lock(result_of, tmp_path):
    path = shutil.copy(result_of(*KINDS["voxels"]), tmp_path)
    with mcsim.open(path), h5py.File(path, "r+") as file:
        assert file.attrs["complete"] == 1


def test_closing_frees_the_file_and_keeps_what_was_read(result_of, tmp_path):
    # HDF5 shares one descriptor with any other tree of the same file, so this needs its own.
    path = shutil.copy(result_of(*KINDS["voxels"]), tmp_path)
    with mcsim.open(path) as result:
        value = result["tallies/map/value"].load()
        descriptors = len(os.listdir("/dev/fd"))  # noqa: PTH208
    assert len(os.listdir("/dev/fd")) < descriptors  # noqa: PTH208
    assert value.sum() > 0
    assert result["summary/absorbed"] > 0
    with pytest.raises(ValueError, match="closed"):
        result["tallies/map/value_errors"].load()


def test_a_result_can_be_copied_and_once_loaded_pickled(result_of):
    result = mcsim.open(result_of(*KINDS["voxels"]))
    copy = result.copy(deep=True)
    copy["tallies/map/value"][0] = -1
    with pytest.raises(TypeError, match="load"):
        pickle.dumps(result)
    assert pickle.loads(pickle.dumps(result.load())).identical(result)
    assert result["tallies/map/value"].min() == 0


def test_other_files_are_refused(result_of, tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.h5"):
        mcsim.open(tmp_path / "absent.h5")
    (tmp_path / "text.h5").write_text("histories: 1")
    h5py.File(tmp_path / "other.h5", "w").close()
    for name in ("text.h5", "other.h5"):
        with pytest.raises(mcsim.InputError, match="not an mcsim result"):
            mcsim.open(tmp_path / name)
    newer = shutil.copy(result_of(*KINDS["plain"]), tmp_path)
    with h5py.File(newer, "r+") as file:
        file.attrs["format_version"] += 1
    with pytest.raises(mcsim.InputError, match="install a newer"):
        mcsim.open(newer)


@pytest.mark.parametrize("use", ["compare", "export", "records"])
def test_a_part_of_a_result_is_refused(use, result_of, tmp_path):
    result = mcsim.open(result_of(*KINDS["plain"]))
    second = {"compare": [result], "export": [tmp_path / "a.csv"]}.get(use, [])
    for part in (result["tallies/depth"], result["tallies/depth/value"]):
        with pytest.raises(mcsim.InputError, match="whole result"):
            getattr(mcsim, use)(part, *second)


def test_the_command_does_not_wait_for_the_libraries():
    code = "import sys, mcsim.program; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_stored_scenario_gives_back_every_name(result_of):
    names = ["a\u2028b", "c\x85d", "\ufffe", 'it\'s \\n "so"', "😀"]
    tallies = {name: {"score": "fluence"} for name in names}
    result = mcsim.open(result_of(f"{LAYERS}tallies: {json.dumps(tallies, ensure_ascii=False)}\n"))
    assert list(scenario_words(result)["tallies"]) == names
