"""Readings as SNIRF, Homer and NIRFAST files."""

import warnings

import h5py
import numpy as np
import pytest
from scipy.io import loadmat

import mcsim
from mcsim import InputError, RunWarning

# It is in cm, its wavelengths fall, its optodes are above the tissue, and one detector stays dark.
STUDY = """
histories: 4000
units: {length: cm}
materials: {tissue: {mua: 0.1, mus: 10, n: 1.4}}
sweep:
  rows:
    - {wavelength: 0.83 um, materials.tissue.mua: 0.1}
    - {wavelength: 0.69 um, materials.tissue.mua: 0.4}
geometry: {voxels: {shape: [8, 4, 4], spacing: 0.5, fill: tissue}}
sources:
  A: {position: [1, 1, -0.3], snap: true}
  B: {position: [2, 1, 0]}
detectors:
  P: {position: [1.4, 1, -0.2], radius: 0.2, snap: true}
  Q: {position: [1.6, 1.1, 0], radius: 0.2}
  lost: {position: [30, 0, 0], radius: 0.1}
detector_times: {edges: [0, 0.05, 0.2, 10]}
tallies:
  fd: {score: reading, bins: {frequency: [100, 200]}}
  J: {score: jacobian, bins: voxels, pairs: [[B, Q], [A, P]]}
  Jf: {score: jacobian, bins: {voxels: all, frequency: 200}, pairs: [[A, P], [B, Q]]}
"""
SLAB = """
histories: 2000
materials: {tissue: {mua: 0.02, mus: 1}}
geometry: {layers: [{material: tissue, thickness: 10}]}
detectors: {near: {position: [3, 0, 0], radius: 2}}
"""
CHANNELS = [("A", "P"), ("A", "Q"), ("B", "P"), ("B", "Q")]


@pytest.fixture(scope="module")
def study(result_of):
    return mcsim.open(result_of(STUDY))


def written(result, path, **options):
    """The group /nirs, and its measurement lists as columns."""
    nirs = h5py.File(mcsim.export(result, path, **options)[0])["nirs"]
    count = nirs["data1/dataTimeSeries"].shape[1]
    lists = [nirs[f"data1/measurementList{n + 1}"] for n in range(count)]
    return nirs, {name: [each[name][()] for each in lists] for name in lists[0]}


def expected(study, path):
    """Gives the study's values at `path`, by channel and rising wavelength."""
    rows = [study[path].sel(source=s, detector=d).sortby("wavelength") for s, d in CHANNELS]
    return np.array(rows)


def test_continuous_readings_with_their_probe_and_errors(study, tmp_path):
    with pytest.warns(RunWarning, match="2 of 6 channels, which are left out: Alost, Blost"):
        nirs, lists = written(study, tmp_path / "a.snirf")
    assert lists["sourceIndex"] == [1, 1, 1, 1, 2, 2, 2, 2]
    assert lists["detectorIndex"] == [1, 1, 2, 2] * 2
    assert lists["wavelengthIndex"] == [1, 2] * 4 and set(lists["dataType"]) == {1}
    assert nirs["probe/wavelengths"][()].tolist() == [690, 830]
    assert nirs["data1/time"][()].tolist() == [0, 1]
    for path, array in (("data1", "value"), ("aux1", "value_errors")):
        values = expected(study, f"tallies/detectors/{array}").ravel()
        np.testing.assert_array_equal(nirs[f"{path}/dataTimeSeries"], [values, values])
    np.testing.assert_allclose(nirs["probe/sourcePos3D"], [[10, 10, 0], [20, 10, 0]], atol=0.7)
    assert nirs["probe/detectorPos3D"][0, 2] == 0
    assert nirs["probe/detectorLabels"].asstr()[()].tolist() == ["P", "Q", "lost"]


def test_gates_add_up_to_the_reading(study, tmp_path):
    nirs, lists = written(study, tmp_path / "a.snirf", tally="detector_times", max_separation=1)
    assert lists["dataTypeIndex"][:4] == [1, 2, 3, 1] and set(lists["dataType"]) == {201}
    np.testing.assert_allclose(nirs["probe/timeDelays"], [0, 5e-11, 2e-10])
    np.testing.assert_allclose(nirs["probe/timeDelayWidths"], [5e-11, 1.5e-10, 9.8e-9])
    sums = nirs["data1/dataTimeSeries"][0].reshape(4, 2, 3).sum(axis=2)
    np.testing.assert_allclose(sums, expected(study, "tallies/detectors/value"), rtol=1e-5)


def test_a_phase_is_the_mean_time_of_flight(study, tmp_path):
    nirs, _ = written(study, tmp_path / "m.snirf", tally="detector_moments", max_separation=1)
    totals, means, variances = nirs["data1/dataTimeSeries"][0].reshape(8, 3).T
    assert nirs["data1/measurementList2/dataUnit"][()] == b"ps"
    np.testing.assert_array_equal(totals, expected(study, "tallies/detectors/value").ravel())
    options = {"tally": "fd", "at": {"frequency": 200}, "max_separation": 1}
    nirs, lists = written(study, tmp_path / "f.snirf", **options)
    assert lists["dataType"] == [101, 102] * 8
    amplitudes, phases = nirs["data1/dataTimeSeries"][0].reshape(8, 2).T
    omega = 2 * np.pi * nirs["probe/frequencies"][()].item() * 1e-12
    np.testing.assert_allclose(phases, omega * means, rtol=0.02)
    np.testing.assert_allclose(1 - amplitudes / totals, omega**2 * variances / 2, rtol=0.1)


def test_a_table_of_times_and_wavelengths_is_a_time_series(result_of, tmp_path):
    rows = [(w, t, mua) for t, mua in ((500, 0.1), (0, 0.02), (1000, 0.3)) for w in (850, 760)]
    table = ", ".join(
        f"{{time: {t} ms, wavelength: {w}, materials.tissue.mua: {mua * w / 850}}}"
        for w, t, mua in rows
    )
    result = mcsim.open(result_of(f"{SLAB}sweep: {{rows: [{table}]}}"))
    nirs, _ = written(result, tmp_path / "a.snirf")
    assert nirs["data1/time"][()].tolist() == [0, 0.5, 1]
    readings = result["tallies/detectors/value"].values[:, 0]
    np.testing.assert_array_equal(nirs["data1/dataTimeSeries"], readings[[[3, 2], [1, 0], [5, 4]]])


def test_one_axis_of_a_sweep_is_the_time(result_of, tmp_path):
    sweep = "sweep: {materials.tissue.mua: [0.01, 0.1, 0.05], source.position.1: [0, 1]}"
    result, path = mcsim.open(result_of(SLAB + sweep)), tmp_path / "a.snirf"
    for at, cause in (({}, "only one of"), ({"materials.tissue.mua": 0.1}, "moves an optode")):
        with pytest.raises(InputError, match=cause):
            mcsim.export(result, path, at=at, wavelength=800)
    with pytest.raises(InputError, match="needs a wavelength"):
        mcsim.export(result, path, at={"source.position.1": 1})
    assert not list(tmp_path.iterdir())
    nirs, _ = written(result, path, at={"source.position.1": 1}, wavelength=800)
    readings = result["tallies/detectors/value"].values[:, 1]
    np.testing.assert_array_equal(nirs["data1/dataTimeSeries"], readings)
    assert nirs["aux2/dataTimeSeries"][:, 0].tolist() == [0.01, 0.1, 0.05]
    assert nirs["probe/sourcePos3D"][()].tolist() == [[0, 1, 0]]


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.snirf", {"tally": "J"}, "not a tally of readings"),
        ("a.snirf", {"wavelength": 700}, "its own wavelengths"),
        ("a.snirf", {"max_separation": 0.1}, "the shortest is 0.4"),
        ("a.snirf", {"onto": "lh.pial"}, "in a .mat file"),
        ("a.csv", {"wavelength": 700}, "are for snirf"),
        ("a.nirs", {"tally": "fd", "max_separation": 1}, "only continuous"),
        ("a.mat", {"tally": "fd", "max_separation": 1}, "one frequency"),
        ("a.mat", {}, "choose one of J, Jf"),
    ],
)
def test_refusals(study, tmp_path, name, options, cause):
    with pytest.raises(InputError, match=cause):
        mcsim.export(study, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_homer_has_one_wavelength_after_the_other(study, tmp_path):
    (path,) = mcsim.export(study, tmp_path / "a.nirs", max_separation=1)
    file = loadmat(path, appendmat=False, simplify_cells=True)
    layout, readings = file["SD"], study["tallies/detectors/value"]
    assert layout["MeasList"][:, 3].tolist() == [1] * 4 + [2] * 4
    assert layout["Lambda"].tolist() == [690, 830] and layout["SpatialUnit"] == "mm"
    for (source, detector, _, wavelength), value in zip(
        layout["MeasList"], file["d"][0], strict=True
    ):
        assert value == readings.values[2 - int(wavelength), int(source) - 1, int(detector) - 1]
    assert len(file["t"]) == len(file["s"]) == len(file["aux"]) == len(file["d"])


def test_nirfast_has_its_own_signs(study, tmp_path):
    """More absorption everywhere dims a channel by its mean path, and shortens its lag."""
    file = loadmat(mcsim.export(study, tmp_path / "a.mat", tally="J")[0], simplify_cells=True)
    paths = 10 * expected(study, "tallies/detector_paths/value")[[3, 0], :, 0]
    assert file["link"].tolist() == [[2, 2, 1, 1], [1, 1, 1, 1]]
    assert file["SD"]["MeasList"][:2, :2].tolist() == [[2, 2], [1, 1]]
    np.testing.assert_allclose(file["Adot"].sum(axis=1), paths, rtol=5e-3)
    np.testing.assert_allclose(file["J"][1]["complete"].toarray().sum(1), -paths[:, 1], rtol=5e-3)

    file = loadmat(mcsim.export(study, tmp_path / "a.mat", tally="Jf")[0], simplify_cells=True)
    dimming, delay = file["J"][1]["mua"].toarray().sum(axis=1)[:2]
    variance = expected(study, "tallies/detector_moments/variance")[0, 1]
    assert dimming == pytest.approx(-paths[1, 1], rel=0.05)
    # The formula is of first order, which makes it 5% too large here, and the noise is 3%.
    assert delay == pytest.approx(-2 * np.pi * 0.2 * variance * 299.79 / 1.4, rel=0.2)
    assert file["data"]["paa"][0, 3] == pytest.approx(expected(study, "tallies/fd/lag")[0, 1, 1])


@pytest.mark.parametrize("tally", ["detectors", "detector_times", "detector_moments", "fd"])
def test_the_validator_accepts_it(study, tmp_path, monkeypatch, tally):
    monkeypatch.chdir(tmp_path)  # It writes a log where it is imported.
    snirf = pytest.importorskip("snirf")
    (path,) = mcsim.export(study, "a.snirf", tally=tally, max_separation=1)
    outcome = snirf.validateSnirf(str(path))
    assert outcome.is_valid() and not outcome.warnings


def test_mne_reads_it(study, tmp_path):
    mne = pytest.importorskip("mne")
    raw = mne.io.read_raw_snirf(mcsim.export(study, tmp_path / "a.snirf", max_separation=1)[0])
    assert raw.ch_names[:3] == ["S1_D1 690", "S1_D1 830", "S1_D2 690"]
    np.testing.assert_allclose(
        raw.get_data()[:, 0], expected(study, "tallies/detectors/value").ravel()
    )
    distances = mne.preprocessing.nirs.source_detector_distances(raw.info)
    assert distances[-1] == pytest.approx(np.hypot(0.004, 0.001))


def test_a_probe_comes_back_from_its_own_file(study, tmp_path):
    """Its channels keep their order, in the readings and in both kinds of matrix."""
    (cap,) = mcsim.export(study, tmp_path / "cap.snirf", max_separation=1)
    with h5py.File(cap, "r+") as file:
        file["nirs/probe/detectorPos3D"][2] = [39, 19, 0]
    scenario = {
        "materials": {"tissue": {"mua": 0.3, "mus": 2}},
        "geometry": {"voxels": {"shape": [20, 10, 10], "spacing": 2, "fill": "tissue"}},
        "probe": {"file": cap, "channels": [["B", "P"], ["A", "lost"], ["A", "P"]]},
        "adjoint": True,
        "tallies": {name: {"score": name, "bins": "voxels"} for name in ("jacobian", "fluence")},
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RunWarning)
        result = mcsim.run(scenario, 8000, threads=1, quiet=True)
    with pytest.warns(RunWarning, match="1 of 3 channels, so those readings are NaN: Alost"):
        nirs, lists = written(result, tmp_path / "again.snirf")
    assert lists["sourceIndex"][::2] == [2, 1, 1] and lists["detectorIndex"][::2] == [1, 3, 1]
    assert np.isnan(nirs["data1/dataTimeSeries"][0]).tolist() == [0, 0, 1, 1, 0, 0]
    assert nirs["probe/sourceLabels"].asstr()[()].tolist() == ["A", "B"]
    for name in ("wavelengths", "sourcePos3D", "detectorPos3D"):
        np.testing.assert_allclose(
            nirs["probe"][name], h5py.File(cap)["nirs/probe"][name], atol=0.3
        )
    paths = result["tallies/detector_paths/value"].sel(detector="P", source=["B", "A"])
    for method in ("jacobian", "fluence_product"):
        with pytest.warns(RunWarning, match="their sensitivity is 0: Alost"):
            sums = mcsim.sensitivity(result, method=method).sum("voxel")
        assert sums["channel"].values.tolist() == ["BP", "Alost", "AP"] and not sums[1].any()
        np.testing.assert_allclose(sums[::2], paths.squeeze().T, rtol=5e-3)


def probed(study, tmp_path, sweep):
    """A run of two channels of the study's probe, on a box whose top is at 0."""
    (cap,) = mcsim.export(study, tmp_path / "cap.snirf", max_separation=1)
    with h5py.File(cap, "r+") as file:
        file["nirs/probe/detectorPos3D"][2] = [30, 10, 0]
    box = {"box": {"min": [0, 0, 0], "max": [40, 20, 20]}, "material": "tissue"}
    scenario = {
        "materials": {"tissue": {"mua": 0.02, "mus": 1}},
        "geometry": {"solids": [box]},
        "probe": {"file": cap, "channels": [["A", "P"], ["B", "Q"]], "detector": {"radius": 2}},
        "sweep": sweep,
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RunWarning)
        return mcsim.run(scenario, 3000, threads=1, quiet=True)


def test_a_column_lambda_is_not_the_wavelength_of_a_probe(study, tmp_path):
    rows = [{"lambda": f"{w} nm", "materials.tissue.mua": w / 1e4} for w in (760, 850)]
    result = probed(study, tmp_path, {"rows": rows})
    with pytest.warns(RunWarning, match="'lambda' is not used as the wavelength"):
        nirs, _ = written(result, tmp_path / "a.snirf")
    assert nirs["probe/wavelengths"][()].tolist() == [690, 830]
    readings = result["tallies/detectors/value"].sel(source="A", detector="P")
    np.testing.assert_array_equal(
        nirs["data1/dataTimeSeries"][:, :2], readings.transpose(..., "wavelength")
    )


def test_optodes_are_those_of_the_chosen_geometry(study, tmp_path):
    key = "geometry.solids.0.box.min.2"
    result = probed(study, tmp_path, {key: [0, 2]})
    for top in (0, 2):
        nirs, _ = written(result, tmp_path / f"{top}.snirf", at={key: top})
        for kind in ("source", "detector"):
            np.testing.assert_allclose(nirs[f"probe/{kind}Pos3D"][:, 2], top, atol=1e-3)


def test_pairs_whose_labels_join_alike_stay_apart(result_of, tmp_path):
    optodes = """
sources: {"1": {position: [0, 0, 0]}, "11": {position: [1, 0, 0]}}
detectors: {"12": {position: [3, 0, 0], radius: 2}, "2": {position: [0, 3, 0], radius: 2}}
tallies: {J: {score: jacobian, bins: {x: &all {edges: [-50, 0, 50]}, y: *all, z: *all}}}
"""
    result = mcsim.open(result_of(SLAB.partition("detectors")[0] + optodes))
    file = loadmat(mcsim.export(result, tmp_path / "a.mat")[0], simplify_cells=True)
    assert file["channels"].tolist() == ["1_12", "1_2", "11_12", "11_2"]
    assert file["link"][:, :2].tolist() == [[1, 1], [1, 2], [2, 1], [2, 2]]
    np.testing.assert_array_equal(file["d"][0], result["tallies/detectors/value"].values.ravel())
