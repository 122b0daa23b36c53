"""scripts/benchmark, on small problems and with stand-ins for the other programs."""

import re
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from benchmarks import grids, volumes
from benchmarks.cases import Stack
from benchmarks.far_problems import HALF_SPACE, HalfSpace
from benchmarks.goals import ON_COLIN27, Goal, all_goals, on_colin27
from benchmarks.mcsim import Mcsim
from benchmarks.noise import compare_noise
from benchmarks.process import RunError
from benchmarks.spread import Run, Scores, wanted_bins
from benchmarks.steering import SteeringBench, scatter_time
from mcsim import program

FALLING = np.exp(-np.arange(40_000) / 10_000)
# So much is absorbed here that the mean square of a score is far below its mean.
NEAR = HalfSpace(HALF_SPACE.tissue | {"mua": 0.3, "mus": 2, "g": 0.5}, separation=2)
SHORT_MAZE = ("--set", "source.position=[390, 300, 100]")


def noisy_runs(means, noise, count, seed):
    draws = np.random.default_rng(seed).normal(size=(count, len(means)))
    return list(means * (1 + noise * draws))


def steering_bench(**peers):
    mcsim = Mcsim(Path(program.find()), [])
    return SteeringBench(mcsim, peers, seconds=0.1, core=None, threads=1, timeout=60)


@pytest.fixture
def benchmark(script):
    return partial(script, "benchmark")


@pytest.mark.parametrize("count", [2, 5])
def test_few_runs_give_the_ratio_of_variances_in_any_units(count):
    ours, theirs = noisy_runs(FALLING, 0.01, count, 1), noisy_runs(7 * FALLING, 0.02, count, 2)
    noise = compare_noise(ours, theirs)
    assert noise.variance_ratio == pytest.approx(4, rel=0.1)
    assert noise.same_means
    assert FALLING[: noise.cells].sum() / FALLING.sum() == pytest.approx(0.9, abs=0.005)


def test_a_grid_in_another_order_is_noticed():
    turned = FALLING.reshape(200, 200).T.ravel()
    noise = compare_noise(noisy_runs(FALLING, 0.01, 3, 1), noisy_runs(turned, 0.01, 3, 2))
    assert not noise.same_means


def test_an_mcml_grid_is_read_by_ring_without_its_last_bins(tmp_path):
    text = "# A_rz, Rd_ra\n\nA_rz\n1 2 9 3 4\n9 9 9 9\n\n# Rd[r][angle]\nRd_ra\n5 6\n"
    (tmp_path / "case.mco").write_text(text)
    assert grids.read_mco(Stack((), 1, 1, 3, 3, 1), tmp_path).tolist() == [1, 9, 2, 12]
    with pytest.raises(RunError, match="does not fit"):
        grids.read_mco(Stack((), 1, 1, 4, 3, 1), tmp_path)


def test_umcx_and_mcx_volumes_come_in_one_order(tmp_path):
    cube = volumes.cube60(mismatch=False)
    by_xyz = np.arange(60**3, dtype="<f4").reshape(60, 60, 60)
    (tmp_path / "case.mc2").write_bytes(by_xyz.T.tobytes())
    (tmp_path / "case.bnii").write_bytes(b"NIFTIData[$d#[$i#i\x04<<<\x01" + by_xyz.tobytes())
    assert np.array_equal(grids.read_bnii(cube, tmp_path), grids.read_mc2(cube, tmp_path))


def test_a_missing_or_short_volume_is_an_error(tmp_path):
    cube = volumes.cube60(mismatch=False)
    with pytest.raises(RunError, match="wrote no"):
        grids.read_mc2(cube, tmp_path)
    (tmp_path / "case.mc2").write_bytes(bytes(400))
    with pytest.raises(RunError, match="does not fit"):
        grids.read_mc2(cube, tmp_path)


def test_whole_adds_the_time_of_the_process(benchmark):
    done = benchmark("--case", "slab", "--whole", "--repeats", 1)
    assert done.returncode == 0, done.stderr
    assert "| slab | cpu | 100,000 |" in done.stdout.partition("whole process")[2]


def test_a_camera_is_timed_beside_its_count(benchmark):
    done = benchmark("--optics", "--case", "camera", "--scale", 0.02, "--repeats", 1)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"\| NA 0.05 \|.* \+/- ", done.stdout)


def test_polarised_light_is_timed_beside_plain_light(benchmark):
    done = benchmark("--optics", "--case", "polarised", "--scale", 0.002, "--repeats", 1)
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(re.findall(r"\| (layers|voxels) \| (plain|polarised|Mueller) \|", done.stdout)) == 6
    assert "needs --mcx" in benchmark("--optics", "--case", "polarised_example").stderr


def test_to_error_needs_repeats(benchmark):
    done = benchmark("--to-error", "--repeats", 1)
    assert done.returncode == 2
    assert "2 or more" in done.stderr


def test_steering_runs_to_the_error(benchmark):
    done = benchmark("--steering", "--case", "door_point", "--seconds", 0.1, *SHORT_MAZE)
    assert done.returncode == 0, done.stderr
    assert re.search(r"\| door_point \| cpu \| 5% \|.*\| ran to it \|", done.stdout)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--steering", "--case", "jacobian"), "needs --colin27"),
        (("--steering", "--case", "slab"), "must be one of"),
        (("--case", "wall_x"), "must be one of"),
        (("--steering", "--seconds", 0), "positive"),
    ],
)
def test_bad_steering_options_are_refused(benchmark, options, message):
    done = benchmark(*options)
    assert done.returncode == 2
    assert message in done.stderr


def test_squared_weights_give_the_variance_of_a_plain_run():
    row = steering_bench().compare(Goal("near", NEAR, {}, "detectors", {"cpu": 0.01}), "cpu")
    assert not row.problems
    assert float(re.search(r"([\d.]+) of that", row.plain.basis)[1]) == pytest.approx(1, abs=0.2)


def test_mcx_is_timed_beside_one_core_and_checked(tmp_path):
    mcx = tmp_path / "mcx"
    mcx.write_text("#!/bin/sh\necho 'speed: 1000.0 photon/ms, absorbed: 1.0%'\n")
    mcx.chmod(0o755)
    goal = Goal("near", NEAR, {}, "detectors", {"cpu": 0.05}, whole=True)
    row = steering_bench(MCX=mcx).compare(goal, "cpu")
    assert row.steered.basis == "the whole process"
    assert row.peer[1].seconds > 0
    assert row.problems == ["mcsim and MCX disagree on absorbed"]


def test_a_model_whose_k_differs_from_openmcs_is_shown(benchmark, root, tmp_path, monkeypatch):
    files = {
        "materials.xml": '<materials><material id="1"><density units="sum"/>'
        '<nuclide name="U235" ao="0.05"/></material></materials>',
        "geometry.xml": '<geometry><cell id="1" material="1" region="-1"/>'
        '<surface id="1" type="sphere" coeffs="0 0 0 5" boundary="vacuum"/></geometry>',
        "settings.xml": "<settings><batches/><inactive/><particles/></settings>",
        "openmc": "#!/bin/sh\necho 'Time in transport only = 1.0e+00 seconds'\n"
        "echo 'Combined k-effective = 9.00000 +/- 0.00100'\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "openmc").chmod(0o755)
    monkeypatch.setenv("OPENMC_CROSS_SECTIONS", str(root / "tests" / "data" / "nuclides"))
    done = benchmark("--openmc", tmp_path / "openmc", "--openmc-models", tmp_path, "--scale", 0.1)
    assert "| 9.00000 ± 0.00100 | -" in done.stdout
    assert done.returncode == 1


def test_a_plain_run_with_few_hits_gets_no_time():
    goal, bins, means = all_goals(None)["door_point"], np.arange(1), np.ones(1)

    def time(value, error):
        scores = {"probe": Scores(np.full(1, value, float), np.full(1, error, float))}
        return scatter_time(goal, Run(1000, 2, 0, 3, False, "", scores), bins, means, 0.05).seconds

    assert time(0, 0) is None
    assert time(1, 0.3) is None
    assert time(1.1, 0.1) == pytest.approx(8)


def test_the_voxels_of_a_map_are_chosen_by_their_level():
    goals = {goal.name: goal for goal in on_colin27(volumes.cube60(mismatch=True))}
    assert tuple(goals) == ON_COLIN27
    means = np.array([0, 1e-7, 1.5e-6, 0.05, 0.5, 1, 7e-7])
    assert wanted_bins(goals["jacobian"], means).tolist() == [5, 4]
    assert wanted_bins(goals["faint_fluence"], means).tolist() == [2, 6]
