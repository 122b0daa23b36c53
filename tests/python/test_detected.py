"""Tables of detected histories, and readings at another absorption that are made from them."""

import numpy as np
import pytest
import xarray as xr

import mcsim
from mcsim import reweighting

PLAIN = """
histories: 4e4
units: {length: cm}
materials: {"no": {mua: 0.2, mus: 20, n: 1.4}, deep: {mua: 1, mus: 20, n: 1.4}}
geometry: {layers: [{material: "no", thickness: 0.1}, {material: deep, thickness: 0.3}]}
detectors:
  near: {position: [0.1, 0, 0], radius: 0.1}
  far: {position: [0.4, 0, 0], radius: 0.15}
  dark: {position: [90, 0, 0], radius: 0.1}
detector_times: {edges: [0, 0.02, 0.05, 0.1]}
records: true
"""
STUDY = (
    PLAIN.replace("4e4", "4e3")
    + """
sources: {left: {power: 2 mW}, right: {position: [0.2, 0, 0], power: 3}}
sweep:
  sources.right.power: [3, 5]
  rows:
    - {wavelength: 760, materials.no.mua: 0.1, histories: 2000}
    - {wavelength: 800, materials.no.mua: 0.03 /mm, histories: 3000}
    - {wavelength: 850, materials.no.mua: 0.4, histories: 4000}
"""
)
DYED = """
histories: 3000
batch_size: 100
wavelengths: [500]
emission_wavelengths: {edges: [520, 560, 640]}
materials:
  gel:
    mus: 2
    n: 1.4
    phase: rayleigh
    fluorophore: {mua: 0.5, spectrum: {peak: 570, fwhm: 30}}
geometry: {layers: [{material: gel, thickness: 1}]}
source: {polarization: [1, 0.4, 0.5, 0.7]}
detectors: {top: {position: [0, 0, 0], radius: 3}}
records: true
tallies:
  light: {score: reading, bins: {band: all, stokes: all}}
  spectrum: {score: reading, bins: {emission_wavelength: all}}
"""


def assert_agree(reweighted, run):
    apart = abs(reweighted["value"] - run["value"])
    assert (apart <= 4 * np.hypot(reweighted["value_errors"], run["value_errors"])).all()


def test_the_table_gives_the_readings_and_mean_paths(result_of):
    result = mcsim.open(result_of(PLAIN))
    table = mcsim.records(result)
    far = table[table["detector"] == "far"]
    assert far["weight"].sum() / 4e4 == pytest.approx(result["tallies/detectors/value"][1].item())
    mean_path = result["tallies/detector_paths/value"].sel(detector="far", material="deep").item()
    assert np.average(far["path_deep"], weights=far["weight"]) == pytest.approx(mean_path, 1e-5)
    assert table.attrs["units"]["path_no"] == "cm"


def test_the_table_of_a_study_names_each_case(result_of):
    table = mcsim.records(result_of(STUDY))
    row = table[table["point"] == 4].iloc[-1]
    assert (row["source"], row["wavelength"], row["sources.right.power"]) == ("right", 800, 5)


@pytest.mark.parametrize("scenario", [PLAIN, PLAIN + "source: {pulse_energy: 2}", STUDY])
@pytest.mark.parametrize(("times", "tally"), [(False, "detectors"), (True, "detector_times")])
def test_the_same_mua_gives_the_stored_readings(result_of, scenario, times, tally, monkeypatch):
    monkeypatch.setattr(reweighting, "RECORDS_AT_ONCE", 3000)
    stored = mcsim.open(result_of(scenario))["tallies"][tally]
    same = mcsim.reweight(result_of(scenario), {"deep": 1}, times=times)
    xr.testing.assert_allclose(same["value"], stored["value"], rtol=1e-5)
    assert same["value"].attrs["units"] == stored["value"].attrs["units"]
    ratio = (same["value_errors"] / stored["value_errors"]).where(same["effective_records"] > 20)
    assert ratio.mean() == pytest.approx(1, abs=0.15)


def test_the_branches_of_a_history_count_as_one_in_the_error(result_of, monkeypatch):
    monkeypatch.setattr(reweighting, "RECORDS_AT_ONCE", 7)
    result = result_of(PLAIN + "splitting: {z: [0.02], importance: [1, 8]}", "-n", "300")
    table = mcsim.records(result)
    branches = table[table["detector"] == "near"].groupby("history")["weight"]
    assert branches.size().max() > 1
    scores = np.zeros(300)
    scores[branches.sum().index] = branches.sum()
    near = mcsim.reweight(result, {"deep": 1}).sel(detector="near")
    assert near["value_errors"].item() == pytest.approx(scores.std(ddof=1) / 300**0.5, 1e-5)


@pytest.mark.parametrize("mua", [0.3, 3])
def test_another_mua_agrees_with_a_run_at_it(result_of, mua):
    changes = ("--set", f"materials.deep.mua={mua}", "--set", "materials.no.mua=0.5")
    run = mcsim.open(result_of(PLAIN, "--seed", "2", *changes))["tallies"]
    wanted = {"deep": mua, "no": 0.5}
    assert_agree(mcsim.reweight(result_of(PLAIN), wanted), run["detectors"])
    assert_agree(mcsim.reweight(result_of(PLAIN), wanted, times=True), run["detector_times"])


def test_each_point_starts_from_its_own_mua(result_of):
    stored = mcsim.open(result_of(STUDY))["tallies/detectors"].to_dataset()
    new = mcsim.reweight(result_of(STUDY), {"no": [0.1, 0.3, 0.4]})
    for row in range(3):
        value = new["value"].isel(mua_no=row, wavelength=row)
        np.testing.assert_allclose(value, stored["value"].isel(wavelength=row), rtol=1e-5)


def test_lists_make_a_grid_and_data_arrays_share_an_axis(result_of):
    grid = mcsim.reweight(result_of(PLAIN), {"no": [0.1, 0.2], "deep": [1, 2, 3]})["value"]
    assert grid.dims == ("mua_no", "mua_deep", "detector")
    scale = xr.DataArray([1, 2], {"nm": [700, 800]})
    spectrum = mcsim.reweight(result_of(PLAIN), {"no": 0.1 * scale, "deep": scale})["value"]
    np.testing.assert_allclose(spectrum.sel(nm=800), grid.sel(mua_no=0.2, mua_deep=2))


def test_a_far_mua_warns(result_of):
    with pytest.warns(mcsim.RunWarning, match="few records"):
        mcsim.reweight(result_of(PLAIN), {"no": 100})


@pytest.mark.parametrize(
    ("mua", "message"),
    [({"depe": 1}, "no, deep"), ({"deep": -1}, "from 0 up"), ({"deep": "1 /mm"}, "in 1/cm")],
)
def test_bad_values_are_refused(result_of, mua, message):
    with pytest.raises(mcsim.InputError, match=message):
        mcsim.reweight(result_of(PLAIN), mua)


def test_results_that_would_mislead_are_refused(result_of):
    with pytest.raises(mcsim.InputError, match="records: true"):
        mcsim.records(result_of("slab", "-n", "2000"))
    study = mcsim.open(result_of(STUDY))
    for part in ({"wavelength": 0}, {"wavelength": [0]}, {"wavelength": [2, 1, 0]}):
        with pytest.raises(mcsim.InputError, match="whole result"):
            mcsim.reweight(study.isel(part), {"deep": 1})
    mapped = {
        "materials": {"a": {"mus": 1}},
        "geometry": {"voxels": {"fill": "a", "maps": {"mua": np.ones((2, 2, 2))}}},
        "detectors": {"d": {"position": [0, 0, 0], "radius": 1}},
        "records": True,
    }
    with pytest.raises(mcsim.InputError, match="map of mua"):
        mcsim.reweight(mcsim.run(mapped, 100, backend="cpu", quiet=True), {"a": 1})


def test_a_run_that_detects_nothing_reads_zero(result_of):
    path = result_of(PLAIN + "source: {position: [-90, 0, 0]}", "-n", "100")
    assert mcsim.records(path).empty
    assert not mcsim.reweight(path, {"deep": 2})["value"].any()


def test_records_add_up_to_the_stokes_vector_of_each_band(result_of):
    result = mcsim.open(result_of(DYED))
    table = mcsim.records(result).assign(stokes_i=1.0)
    scores = table[[f"stokes_{name}" for name in "iquv"]].mul(table["weight"] / 3000, axis=0)
    sums = scores.groupby(table["band"], observed=True).sum()
    light = result["tallies/light/value"].squeeze().sel(band=list(sums.index))
    assert abs(sums.loc["excitation", "stokes_v"]) > 0.01
    np.testing.assert_allclose(sums, light, atol=1e-5)
    by_wavelength = scores["stokes_i"].groupby(table["emission_wavelength"]).sum()
    assert list(by_wavelength.index) == [540, 600]
    spectrum = result["tallies/spectrum/value"].squeeze()
    np.testing.assert_allclose(by_wavelength / [40, 80], spectrum, rtol=1e-3)


def test_stokes_vectors_and_bands_survive_shards_and_a_resume(result_of, command, tmp_path):
    whole, scenario = result_of(DYED), result_of(DYED).with_name("scenario.yaml")
    run = ("run", scenario, "--backend", "cpu", "--threads", 1, "-q", "-o")
    command(
        "merge", *(result_of(DYED, "--shard", f"{n}/2") for n in (1, 0)), "-o", tmp_path / "a.h5"
    )
    command(*run, tmp_path / "b.h5", "-n", 1000)
    command(*run, tmp_path / "b.h5", "--resume")
    for name in ("a.h5", "b.h5"):
        assert mcsim.records(tmp_path / name).equals(mcsim.records(whole))


def test_plain_light_has_neither_stokes_vectors_nor_bands(result_of):
    assert not {"stokes_q", "band"} & set(mcsim.records(result_of(PLAIN)))


def test_fluorescent_records_are_not_reweighted(result_of):
    with pytest.raises(mcsim.InputError, match="several wavelengths"):
        mcsim.reweight(result_of(DYED), {"gel": 0.1})
