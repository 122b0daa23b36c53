import subprocess
import sys

import numpy as np
import pytest

from benchmarks import grids, volumes
from benchmarks.cases import Stack
from benchmarks.noise import compare_noise
from benchmarks.process import RunError
from mcsim import program

FALLING = np.exp(-np.arange(40_000) / 10_000)


def noisy_runs(means, noise, count, seed):
    draws = np.random.default_rng(seed).normal(size=(count, len(means)))
    return list(means * (1 + noise * draws))


@pytest.fixture
def benchmark(root):
    def run(*options):
        command = [sys.executable, root / "scripts" / "benchmark", "--mcsim", program.find()]
        return subprocess.run([*command, *map(str, options)], capture_output=True, text=True)

    return run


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


def test_to_error_needs_repeats(benchmark):
    done = benchmark("--to-error", "--repeats", 1)
    assert done.returncode == 2
    assert "2 or more" in done.stderr
