"""Running scenarios from Python."""

import io
import os
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
import yaml

import mcsim
from mcsim import program
from mcsim.process import execute

SLAB = {
    "histories": 1000,
    "materials": {"tissue": {"mua": 1, "mus": 9}},
    "geometry": {"layers": [{"material": "tissue", "thickness": 0.2}]},
}
MCML_RUN = "{}.mco A\n1000\n0.01 0.01\n2 2 2\n1\n1\n1 {} 90 0.75 0.02\n1\n"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Runs each test in an empty folder, and gives the one for temporary files."""
    for name in ("here", "scratch"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "here")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    return tmp_path / "scratch"


def run(scenario, **options):
    return mcsim.run(scenario, **{"backend": "cpu", "threads": 1, "quiet": True, **options})


def stand_in(monkeypatch, script):
    """Puts a shell script in the command's place."""
    program = Path("stand-in").absolute()
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    monkeypatch.setenv("MCSIM_PROGRAM", str(program))


def one_dark_voxel(shape=(3, 5, 7)):
    labels = np.ones(shape, dtype=np.int64)
    labels[2, 1, 4] = 2
    return {
        "histories": 2000,
        "materials": {"clear": {}, "dark": {"mua": 1}},
        "geometry": {"voxels": {"file": labels, "labels": {1: "clear", np.int8(2): "dark"}}},
        "source": {"type": "rectangle", "position": (1.5, 2.5, 0), "size": np.array([3, 5])},
        "tallies": {"map": {"score": "absorption", "bins": "voxels"}},
    }


def test_a_path_gives_what_the_command_does(root, result_of):
    changes = {"materials.tissue.mua": np.float64(0.5)}
    result = run(root / "configs" / "slab.yaml", histories=2e3, seed=2**64 - 1, set=changes)
    options = ("-n", "2000", "--seed", str(2**64 - 1), "--set", "materials.tissue.mua=0.5")
    assert result["tallies"].equals(mcsim.open(result_of("slab", *options))["tallies"])


@pytest.mark.parametrize("order", ["C", "F"])
def test_a_volume_is_indexed_x_y_z(order):
    scenario = one_dark_voxel()
    voxels = scenario["geometry"]["voxels"]
    voxels["file"] = np.asarray(voxels["file"], order=order)
    absorbed = run(scenario)["tallies/map/value"]
    assert absorbed.sel(x=2.5, y=1.5, z=4.5) == absorbed.sum() > 0


def test_a_map_may_be_a_data_array_and_be_set():
    mua = xr.DataArray(np.zeros((7, 5, 3), np.float16), dims=("z", "y", "x"))
    mua[6, 0, 1] = 1
    absorbed = run(one_dark_voxel(), set={"geometry.voxels.maps.mua": mua})["tallies/map/value"]
    assert absorbed.sel(x=1.5, y=0.5, z=6.5) == absorbed.sum() > 0


def test_a_pattern_is_indexed_row_column():
    scenario = one_dark_voxel()
    scenario["source"] |= {"type": "pattern", "image": np.arange(15).reshape(5, 3) == 5}
    absorbed = run(scenario)["summary/absorbed"].item()
    assert absorbed == pytest.approx(1 - np.exp(-1), abs=0.05)


def test_names_and_numbers_arrive_unchanged():
    names = ["no", "1e3", "null", "~", "<<", "a: #b", '"\\', "皮膚🙂"]
    values = [0.1 + 0.2, 1e-7, 1 / 3]
    result = run(
        {
            "histories": np.int32(100),
            "materials": {name: {"mua": np.float32(1)} for name in names},
            "geometry": {"layers": ({"material": "null", "thickness": np.inf},), "fresnel": False},
            "tallies": {"on": {"score": "absorption", "bins": {"material": "all"}}},
            "sweep": {"materials.no.mus": np.array(values), "rng.seed": range(2)},
        }
    )
    absorbed = result["tallies/on/value"]
    assert absorbed["material"].values.tolist() == names
    assert absorbed["materials.no.mus"].values.tolist() == values
    np.testing.assert_allclose(absorbed.sel(material="null"), 1)


def test_paths_in_a_dict_start_from_the_current_folder():
    scenario = one_dark_voxel()
    np.save("labels.npy", scenario["geometry"]["voxels"]["file"])
    np.save("image.npy", np.ones((2, 2)))
    Path("table.csv").write_text("materials.dark.mua\n1\n2\n")
    scenario["geometry"]["voxels"] |= {"file": "labels.npy", "maps": {"mus": "labels.npy"}}
    scenario["source"] |= {"type": "pattern", "image": Path("image.npy")}
    assert run(scenario | {"Sweep": "table.csv"})["summary/absorbed"].shape == (2,)


def test_a_temporary_result_leaves_no_file_and_still_reads(scratch):
    absorbed = run(one_dark_voxel((30, 20, 40)))["tallies/map/value"]
    assert not [*scratch.iterdir(), *Path().iterdir()]
    assert absorbed.sum() > 0


def test_a_run_with_arrays_resumes_and_repeats():
    scenario = one_dark_voxel() | {"batch_size": 20}
    run(scenario, histories=1000, output="out.h5")
    resumed = run(scenario, output="out.h5", resume=True)
    assert resumed["tallies"].equals(run(scenario)["tallies"])

    run(one_dark_voxel((4, 5, 7)), output="out.h5")
    Path("again.yaml").write_text(mcsim.open("out.1.h5")["scenario"].item())
    assert run("again.yaml")["tallies"].equals(resumed["tallies"])
    assert run(yaml.safe_load(resumed["scenario"].item()))["tallies"].equals(resumed["tallies"])
    with pytest.raises(mcsim.InputError, match="cannot resume"):
        run(scenario, output="out.h5", resume=True)


def test_each_run_of_an_mcml_input_is_a_child():
    Path("two.mci").write_text("1.0\n2\n" + MCML_RUN.format("a", 1) + MCML_RUN.format("b", 10))
    result = run("two.mci")
    assert result["a/summary/absorbed"] < result["b/summary/absorbed"]
    assert result["b"].attrs["histories"] == 1000


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"materials": {"tissue": {"mau": 1}}}, r"^materials\.tissue\.mau: .*'mua'"),
        ({"tallies": {"a": {"score": "fluence"}, "b": {"score": "x"}}}, r"^tallies\.b\.score: "),
        ({"histories": {1}}, "^histories: a scenario cannot hold a set"),
        ({"geometry": {"voxels": {"file": np.ones((2, 2))}}}, r"indexed \[x, y, z\]"),
        ({"geometry": {"voxels": {"file": np.ones((2, 2, 2))}}}, "the array for geometry"),
    ],
)
def test_a_mistake_in_a_dict_names_its_key_and_writes_nothing(changes, message, scratch):
    with pytest.raises(mcsim.InputError, match=message) as caught:
        run(SLAB | changes, output="out.h5")
    assert str(scratch) not in str(caught.value)
    assert not [*scratch.iterdir(), *Path().iterdir()]


def test_a_mistake_in_a_file_names_its_line():
    Path("-bad.yaml").write_text("histories: 10\ncolour: red\n")
    with pytest.raises(mcsim.InputError, match=r"^-bad\.yaml:2: "):
        run("-bad.yaml")


def test_changes_must_be_a_mapping():
    with pytest.raises(mcsim.InputError, match="set must map"):
        run(SLAB, set=["materials.tissue.mua=2"])


def test_a_shard_has_its_share_of_the_histories():
    assert run(SLAB, shard="1/2").attrs["histories"] == 500


def test_a_bar_is_shown_even_if_it_arrives_with_the_next_line(monkeypatch, capsys):
    stand_in(monkeypatch, r"printf '\r[##] 100%%\033[K\r\033[K12:00:00 info: done\n' >&2")
    execute([], quiet=False, keeps_output=False)
    assert capsys.readouterr().err == "\r[##] 100%\r         \rdone\n"


def test_another_failure_is_a_run_error(monkeypatch):
    stand_in(monkeypatch, "echo '12:00:00 error: the disk is full' >&2; exit 1")
    with pytest.raises(mcsim.RunError, match=r"^the disk is full$"):
        run(SLAB)


def test_warnings_pass_on_to_the_caller():
    with pytest.warns(mcsim.RunWarning, match="fewer than 10 batches") as caught:
        run(SLAB | {"batch_size": 500})
    assert caught[0].filename == __file__


def test_warnings_of_the_setup_and_the_result_pass_on():
    buried = {"detectors": {"probe": {"position": [0, 0, 0.1], "radius": 0.01}}}
    with pytest.warns(mcsim.RunWarning, match="detectors.probe") as caught:
        run(SLAB | buried)
    before, after = (str(warning.message) for warning in caught)
    assert "does not reach the surface" in before
    assert "no hits" in after


def test_a_time_limit_gives_an_incomplete_result():
    with pytest.warns(mcsim.RunWarning, match="time limit.*incomplete"):
        result = run(SLAB, histories=1e13, time_limit=timedelta(seconds=0.2))
    assert result.attrs["complete"] == 0
    assert result.attrs["histories"] > 0


def test_threads_can_run_at_once():
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(lambda seed: run(SLAB, seed=seed), [5, 6])
    assert [result.attrs["seed"] for result in results] == [5, 6]


@pytest.mark.parametrize("notebook", [False, True])
def test_progress_is_a_bar_in_a_notebook_and_lines_in_a_log(notebook, monkeypatch):
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    if notebook:
        monkeypatch.setitem(sys.modules, "ipykernel", None)
    run(SLAB)
    assert not sys.stderr.getvalue()
    run(SLAB, quiet=False)
    shown = sys.stderr.getvalue()
    assert "100%" in shown
    assert ("\r[###" in shown) == notebook
    assert "\x1b" not in shown
    assert "wrote" not in shown


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGINT), (os.kill, signal.SIGKILL)],
    ids=["terminal", "notebook", "killed"],
)
def test_a_signal_ends_the_command_with_a_checkpoint(send, number):
    # The command inherits this pipe, so its end says that the command has ended.
    ended, held = os.pipe()
    code = f"""
import functools, signal, subprocess, mcsim
signal.signal(signal.SIGINT, signal.default_int_handler)
subprocess.Popen.__init__ = functools.partialmethod(subprocess.Popen.__init__, pass_fds=[{held}])
mcsim.run({SLAB}, 1e13, backend="cpu", threads=1, output="out.h5", time_limit=60)
"""
    with subprocess.Popen(
        [sys.executable, "-c", code],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        pass_fds=[held],
    ) as python:
        os.close(held)
        next(line for line in python.stderr if line.startswith("histories"))
        send(python.pid, number)
        assert ("KeyboardInterrupt" in python.stderr.read()) == (number == signal.SIGINT)
    with os.fdopen(ended) as pipe:
        pipe.read()
    checkpoint = mcsim.open("out.h5")
    assert checkpoint.attrs["complete"] == 0
    assert checkpoint.attrs["transport_seconds"] < 50  # It was not the time limit that ended it.


def test_the_version_is_the_commands(command):
    assert mcsim.__version__ in command("--version").split()


def test_a_run_whose_output_is_taken_returns_its_own_result(tmp_path: Path) -> None:
    scenario, output = tmp_path / "slab.yaml", tmp_path / "out.h5"
    scenario.write_text(yaml.safe_dump(SLAB))
    options = ["-n", "1e14", "--backend", "cpu", "--threads", "1", "--resume", "-o", str(output)]
    with subprocess.Popen([program.find(), "run", str(scenario), *options]) as other:
        try:
            while other.poll() is None and not Path(f"{output}.running").exists():
                time.sleep(0.01)
            with pytest.warns(mcsim.RunWarning, match="another run"):
                result = mcsim.run(scenario, seed=2, output=output, backend="cpu", quiet=True)
        finally:
            other.kill()
    assert result.attrs["seed"] == 2
