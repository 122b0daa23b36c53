"""scripts/validate: its own solvers and statistics, and that it fails a wrong result."""

import json
import math
import shutil
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from validation import verdict
from validation.adding_doubling import Slab, solve
from validation.families import FAMILIES, all_problems
from validation.figures import Estimate, Figure, Reference, student_tail
from validation.mie import read_spheres
from validation.references import FOLDER
from validation.running import Outcome, seed_of
from validation.scatter import judged, stated_over_scatter
from validation.slabs import read_slabs

SLAB = ("--case", "slabs/van_de_hulst_pencil", "--histories", "2e5")


@pytest.fixture
def validate(script):
    return partial(script, "validate")


def test_the_solver_gives_the_slab_table():
    slabs = read_slabs(FOLDER)
    assert len(slabs) == 32
    for name, lit in slabs.items():
        fates = solve(lit.slab, diffuse=lit.light == "diffuse", count=32)
        assert fates.reflected == pytest.approx(lit.reflected, abs=3e-6), name
        assert fates.transmitted == pytest.approx(lit.transmitted, abs=3e-6), name


@pytest.mark.parametrize("n", [1, 1.37])
def test_the_solver_has_converged(n):
    slab = Slab(0.005, 1, 0.01, n, 20)
    assert solve(slab).absorbed == pytest.approx(solve(slab, count=24).absorbed, abs=1e-7)
    assert solve(replace(slab, mua=0)).absorbed == pytest.approx(0, abs=1e-7)


def test_the_series_gives_the_table_of_spheres():
    spheres = read_spheres(FOLDER)
    assert len(spheres) == 5
    for sphere, rows in spheres.values():
        degrees, *listed = np.transpose(rows)
        found = sphere.matrix(np.cos(np.radians(degrees)))
        assert found / listed[0] == pytest.approx(listed / listed[0], abs=1e-7)


def test_a_figure_of_either_sign_is_measured_against_its_intensity():
    whole = Figure("I", Estimate(0.5, 1e-3), Reference(0.5))
    part = whole.part("Q", Estimate(-0.01, 1e-3), 0)
    assert part.is_testable(1)
    assert (part.distance, part.relative_difference) == pytest.approx((-10, -0.02))
    assert not replace(part, whole=replace(whole, ours=Estimate(0.5, 0.1))).is_testable(10**9)


def test_a_small_run_of_each_family_passes(validate, tmp_path):
    cases = ["slabs/s16*", "slab_shapes/s12*", "closed_forms", "exact_cube/mismatched"]
    cases += ["mcml/glass*", "mcx/spherebox", "sood/problem4", "neutrons/*3ii", "neutrons/reed"]
    cases += ["geant4/al2_100", "tg195/case4_120kVp"]
    cases += ["geometries/cube60b", "points/kobayashi3i", "steered/rings", "twins/wall"]
    cases += ["measures/*_slab", "imaging/water_block", "imaging/nai_662_local"]
    cases += ["mie/bead*", "polarised/oblique_rayleigh", "optics/rhomb", "fluorescence/matched"]
    cases += ["cameras/under_glass", "nuclides/[!m]*"]
    options = [word for case in cases for word in ("--case", case)]
    done = validate(*options, "--histories", "3e4", "--json", tmp_path / "all.json")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("| pass |") == len(FAMILIES.keys() - {"scatter"})
    assert all(each["figures"] for each in json.loads((tmp_path / "all.json").read_text()))


def test_a_transmission_of_1e_minus_12_is_judged(validate):
    deep = ("--case", "steered/deep_absorber", "--histories", "1e5")
    assert validate(*deep).returncode == 0
    done = validate(*deep, "--set", "materials.slab.mua=0.98")
    assert done.returncode == 1
    assert "deep_absorber T is +" in done.stdout


def test_a_sweep_of_seeds_gives_the_ratio_of_errors(validate):
    near = "detectors={near: {position: [1, 0, 0], radius: 1}}"
    quick = ("--set", near, "--set", "splitting=null", "--set", "cutoff.time=0.02")
    done = validate("--case", "scatter/reading", "--histories", "1e3", *quick)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "| scatter/reading | stated error / scatter |" in done.stdout


def test_only_independent_bins_sharpen_the_ratio_of_errors():
    values, errors = np.random.default_rng(1).normal(size=(100, 25)), np.ones((100, 25))
    apart = stated_over_scatter(values, errors)
    assert apart.value == pytest.approx(1, abs=0.05)
    assert apart.error == pytest.approx(0.071 / 5, rel=0.3)
    together = stated_over_scatter(values[:, [0] * 25], errors)
    assert together.error == pytest.approx(0.071, rel=0.3)


@pytest.mark.parametrize(("ratio", "passes"), [(0.83, False), (0.87, True), (1.17, False)])
def test_stated_errors_must_be_within_15_percent(ratio, passes):
    outcome = Outcome("scatter/map", 1, 1, [judged(Estimate(ratio, 0.01, 99))])
    assert (not verdict.judge([outcome])[0].faults) == passes


def test_a_changed_input_fails(validate):
    assert validate(*SLAB).returncode == 0
    done = validate(*SLAB, "--set", "materials.slab.mua=1.05")
    assert done.returncode == 1
    assert "van_de_hulst_pencil A is +" in done.stdout


def test_a_changed_reference_fails(validate, tmp_path):
    table = shutil.copytree(FOLDER, tmp_path / "reference") / "slabs.txt"
    reflected = read_slabs(FOLDER)["van_de_hulst_pencil"].reflected
    table.write_text(table.read_text().replace(f"{reflected:.6f}", f"{1.1 * reflected:.6f}"))
    done = validate(*SLAB, "--references", table.parent)
    assert done.returncode == 1
    assert "van_de_hulst_pencil R is -" in done.stdout


def test_a_run_that_is_refused_fails(validate):
    done = validate(*SLAB, "--rng", "dice")
    assert done.returncode == 1
    assert "did not run" in done.stdout


@pytest.mark.parametrize("options", [("--case", "slab"), ("--scale", "0"), ("--backend", "auto")])
def test_bad_usage_is_refused(validate, options):
    assert validate(*options).returncode == 2


def test_each_problem_has_its_own_seed():
    names = all_problems(FOLDER)
    assert len({seed_of(name, seed) for name in names for seed in (1, 2)}) == 2 * len(names)


def test_the_tail_is_students():
    assert student_tail(1.96, math.inf) == pytest.approx(0.05, rel=1e-3)
    for size, freedom in ((5.408, 7), (3.883, 19), (3.392, 99)):
        assert student_tail(size, freedom) == pytest.approx(1e-3, rel=0.1)


def test_an_allowance_covers_only_its_own_width():
    reference = Reference.spread([0.99, 1.01], margin=0.01)
    assert Figure("within", Estimate(1.019, 1e-3), reference).excess == 0
    beyond = Figure("beyond", Estimate(0.975, 1e-3), reference)
    assert (beyond.distance, beyond.excess) == pytest.approx((-25, 5))


def test_false_alarms_are_no_more_common_than_stated(monkeypatch):
    monkeypatch.setattr(verdict, "FALSE_ALARM", 0.1)
    trials = np.random.default_rng(1).standard_t(7, size=(1000, 2, 10))

    def fails(trial):
        outcomes = [
            Outcome(
                f"family{number}/problem",
                1,
                1,
                [Figure("x", Estimate(100), Reference(100 + off, 1, freedom=7)) for off in offsets],
            )
            for number, offsets in enumerate(trial)
        ]
        return any(family.faults for family in verdict.judge(outcomes))

    assert 0.05 < np.mean([fails(trial) for trial in trials]) < 0.13
