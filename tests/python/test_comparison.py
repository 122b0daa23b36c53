"""`mcsim.compare` finds real differences between results, and rarely raises a false alarm."""

import numpy as np
import pytest

import mcsim
from mcsim.comparison import comparing
from mcsim.comparison.significance import student_tail

SLAB = """
histories: 2e4
materials: {tissue: {mua: 1, mus: 9, g: 0.75}}
geometry: {layers: [{material: tissue, thickness: 0.2}]}
tallies:
  depth: {score: absorption, bins: {z: {from: 0, to: 0.2, count: 20}}}
  radial: {score: reflectance, bins: {r: {from: 0, to: 0.5, count: 256}}}
"""
# Most bins are dim, and those of a history's path are correlated.
DIM = """
materials: {tissue: {mua: 0.3, mus: 3, n: 1.4}}
geometry: {voxels: {shape: [10, 10, 10], spacing: 0.5, origin: [-2.5, -2.5, 0], fill: tissue}}
detectors: {near: {position: [0, 0, 0], radius: 1}, far: {position: [2, 2, 0], radius: 0.5}}
tallies:
  fluence: {score: fluence, bins: voxels}
  top: {score: reflectance, bins: voxels}
  sensitivity: {score: jacobian, bins: voxels}
"""


def verdicts(a, b, **options):
    return mcsim.compare(a, b, **options).table["verdict"]


def test_two_seeds_agree(result_of):
    outcome = mcsim.compare(result_of(SLAB), mcsim.open(result_of(SLAB, "--seed", "2")))
    assert outcome
    assert "The results agree" in repr(outcome)
    assert "tallies/radial" in repr(outcome)


def test_false_alarms_are_as_rare_as_stated(result_of):
    def seeds(first, count):
        sweep = f"sweep.rng.seed={list(range(first, first + 20))}"
        return mcsim.open(result_of(DIM, "-n", count, "--set", sweep))

    a, b = seeds(0, "500"), seeds(20, "5000")  # Unequal runs are the harder case.
    pairs = [(a.isel({"rng.seed": index}), b.isel({"rng.seed": index})) for index in range(20)]
    assert sum(not mcsim.compare(*pair, false_alarm=0.1) for pair in pairs) <= 4


def test_two_percent_in_mua_is_caught(result_of):
    changed = result_of(SLAB, "-n", "1e6", "--seed", "2", "--set", "materials.tissue.mua=1.02")
    outcome = mcsim.compare(result_of(SLAB, "-n", "1e6"), changed)
    assert not outcome
    assert outcome.table.loc["summary/absorbed", "verdict"] == "differs"


@pytest.mark.parametrize("factor", [0, 1.3])
def test_one_bin_is_caught_and_located_in_any_slab(result_of, factor, monkeypatch):
    monkeypatch.setattr(comparing, "BINS_AT_ONCE", 7)
    changed = mcsim.open(result_of(SLAB, "--seed", "2"))
    changed["tallies/depth/value"][13] *= factor
    table = mcsim.compare(result_of(SLAB), changed).table
    assert list(table.index[table["verdict"] == "differs"]) == ["tallies/depth"]
    assert table.loc["tallies/depth", "note"].endswith("at z=0.135")
    assert table.loc["tallies/depth", "tested"] == 20


def test_a_region_is_caught_where_no_bin_of_it_would_be(result_of):
    changed = mcsim.open(result_of(SLAB, "--seed", "2"))
    for name in ("value", "value_errors"):
        changed["tallies/radial"][name][64:128] *= 1.5
    row = mcsim.compare(result_of(SLAB), changed).table.loc["tallies/radial"]
    assert abs(row["worst"]) < 4.5
    assert row["verdict"] == "differs"


def test_a_value_with_no_error_must_match(result_of):
    a, b = (result_of(SLAB, "--set", f"materials.tissue.n={n}") for n in (1.4, 1.4001))
    assert verdicts(a, b)["summary/specular"] == "differs"


@pytest.mark.parametrize(
    "change",
    [
        "tallies.depth.bins.z.count=10",
        "tallies.depth.bins.z.to=0.3",
        "tallies.depth.score=fluence",
        "units.length=cm",
        "source.power=1",
        "tallies=null",
    ],
)
def test_other_axes_units_or_tallies_never_agree(result_of, change):
    a, b = mcsim.open(result_of(SLAB)), mcsim.open(result_of(SLAB, "--set", change))
    outcome = mcsim.compare(a, b)
    assert not outcome
    assert outcome.table.loc["tallies/depth", "verdict"] == "mismatch"
    assert mcsim.compare(a, b, only="summary")


def test_nothing_to_compare_is_not_agreement(result_of):
    assert not mcsim.compare(result_of(SLAB), result_of(SLAB), only="summary/lost")
    one_batch = result_of(SLAB, "--set", "batch_size=2e4")
    assert set(verdicts(result_of(SLAB), one_batch)) == {"unknown"}
    with pytest.raises(mcsim.InputError, match="neither result has"):
        mcsim.compare(result_of(SLAB), result_of(SLAB), only="tallies/dept")


def test_splitting_agrees_with_a_run_that_reaches_less_deep(result_of):
    deep = SLAB.replace("0.2", "8")
    split = result_of(deep + "splitting: auto", "-n", "5000")
    assert mcsim.compare(result_of(deep), split)
    assert not mcsim.compare(result_of(deep, "--set", "materials.tissue.mua=1.2"), split)


def test_a_study_of_pairs_agrees(result_of):
    study = DIM + "sources: {a: {}, b: {position: [1, 0, 0]}}\nsweep: {histories: [500, 2000]}"
    outcome = mcsim.compare(result_of(study), result_of(study, "--seed", "2"))
    assert outcome
    assert outcome.table.loc["tallies/sensitivity", "tested"] > 0


def test_students_tail_matches_closed_forms():
    for size in (0, 1, 30):
        assert student_tail(size, 1) == pytest.approx(1 - 2 / np.pi * np.arctan(size))
        assert student_tail(size, 2) == pytest.approx(1 - size / np.sqrt(2 + size**2))


def test_criticality_runs_agree_unless_the_size_differs(result_of):
    a, b = (result_of("critical_sphere", "-n", "300", "--seed", seed) for seed in "12")
    larger = result_of("critical_sphere", "-n", "300", "--set", "geometry.solids.0.sphere.radius=9")
    assert mcsim.compare(a, b)
    assert verdicts(b, larger)["summary/k_eff"] == "differs"
