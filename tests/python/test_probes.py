"""Probes from SNIRF and BIDS files, on a sphere where every place is known exactly."""

import json
import subprocess

import h5py
import numpy as np
import pytest
import yaml

import mcsim
from mcsim import program

RADIUS, CENTRE = 80.0, np.array([10.0, -20.0, 30.0])


def on_sphere(x, y, z):
    return CENTRE + RADIUS * np.array([x, y, z]) / np.linalg.norm([x, y, z])


FOUR = {"Nz": (0, 1, 0), "Iz": (0, -1, 0), "LPA": (-1, 0, 0), "RPA": (1, 0, 0)}
FIVE = {name: on_sphere(*way) for name, way in (FOUR | {"Cz": (0, 0, 1)}).items()}
LANDMARKS = {name: FIVE[name].tolist() for name in FOUR}
SOURCES = np.array([on_sphere(-0.3, 0.1, 1), on_sphere(0.25, 0.2, 1)])
DETECTORS = np.array(
    [on_sphere(0, 0.3, 1), on_sphere(0, -0.1, 1), on_sphere(-0.6, 0.2, 1), on_sphere(0.6, 0, 1)]
)
CHANNELS = [(0, 2), (0, 0), (1, 3), (1, 0), (0, 1), (1, 1)]
SPHERE = {"solids": [{"material": "a", "sphere": {"center": CENTRE.tolist(), "radius": RADIUS}}]}
HEAD = {"histories": 200, "materials": {"a": {"mua": 0.1, "mus": 0.1}}, "geometry": SPHERE}
SLAB = HEAD | {"geometry": {"layers": [{"material": "a", "thickness": 50}]}}
TURN = np.array([[2, -1, 2], [2, 2, -1], [-1, 2, 2]]) / 3


def digitised(points):
    """Gives the points in metres, in another frame, on a head that is a tenth smaller."""
    return 0.9e-3 * np.asarray(points) @ TURN + [0.3, 0.1, -0.2]


def write_snirf(path, move=digitised, unit="m", marks=FIVE, text=str, edit=None, **arrays):
    """`arrays` replace those of the probe, and None leaves one out."""
    kind = h5py.string_dtype("ascii") if text is str else "S"
    own = {
        "wavelengths": [760.0, 850.0],
        "sourcePos3D": move(SOURCES),
        "detectorPos3D": move(DETECTORS),
        "landmarkPos3D": move(np.array(list(marks.values()))) if marks else None,
        "landmarkLabels": list(marks),
        "sourceLabels": ["S1", "S2"],
        "detectorLabels": ["D1", "D2", "D3", "D4"],
    }
    with h5py.File(path, "w") as file:
        file["nirs/metaDataTags/LengthUnit"] = np.array(unit, kind)
        for name, values in (own | arrays).items():
            if values is not None:
                file[f"nirs/probe/{name}"] = np.array(values, kind if "Labels" in name else float)
        for number, (source, detector) in enumerate(CHANNELS * 2, 1):
            file[f"nirs/data1/measurementList{number}/sourceIndex"] = source + 1
            file[f"nirs/data1/measurementList{number}/detectorIndex"] = [detector + 1.0]
        if edit:
            edit(file)
    return str(path)


@pytest.fixture
def check(tmp_path):
    """Gives the resolved scenario with `log` added, or only `log` if it is refused."""

    def run(probe, base=HEAD | {"landmarks": LANDMARKS}, *options):
        file = tmp_path / "in.yaml"
        file.write_text(json.dumps(base | {"probe": probe}))
        done = subprocess.run(
            [program.find(), "check", file, *options], capture_output=True, text=True
        )
        assert done.returncode in (0, 2), done.stderr
        resolved = yaml.load(done.stdout, yaml.CSafeLoader) or {}
        return resolved | {"log": done.stderr} | ({"text": done.stdout} if resolved else {})

    return run


def positions(resolved, kind):
    assert kind in resolved, resolved["log"]
    return np.array([each["position"] for each in resolved[kind].values()], float)


def assert_in_place(resolved, tolerance=1e-3):
    np.testing.assert_allclose(positions(resolved, "sources"), SOURCES, atol=tolerance)
    np.testing.assert_allclose(positions(resolved, "detectors"), DETECTORS, atol=tolerance)
    sources, detectors = list(resolved["sources"]), list(resolved["detectors"])
    assert resolved["probe"]["channels"] == [[sources[s], detectors[d]] for s, d in CHANNELS]
    assert resolved["wavelengths"] == [760, 850]


def assert_refused(resolved, *words):
    assert "text" not in resolved
    assert all(word in resolved["log"] for word in words), resolved["log"]


def as_lists(file):
    del file["nirs/data1"]
    file["nirs/data1/measurementLists/sourceIndex"] = [s + 1 for s, _ in CHANNELS]
    file["nirs/data1/measurementLists/detectorIndex"] = [d + 1 for _, d in CHANNELS]
    file.move("nirs", "nirs1")


MARKS = digitised(list(FIVE.values()))
VARIANTS = {
    "plain": {},
    "fixed strings": {"text": bytes},
    "lists in nirs1": {"edit": as_lists},
    "transposed": {
        "sourcePos3D": digitised(SOURCES).T,
        "detectorPos3D": digitised(DETECTORS).T,
        "landmarkPos3D": MARKS.T,
    },
    "indexed landmarks": {
        "landmarkPos3D": [[9, 9, 9, 0], *np.c_[MARKS, 1:6][::-1]],
        "landmarkLabels": ["NASION", "inion", "Left pre-auricular point", "AR", "cz"],
    },
    "three landmarks": {"marks": {name: FIVE[name] for name in ("Nz", "LPA", "RPA")}},
    "no labels": {"sourceLabels": None, "detectorLabels": None},
    "odd labels": {"sourceLabels": [["a/1", "x"], ["a.2", "y"]], "detectorLabels": list("dddd")},
    "no unit": {"unit": ""},
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_snirf_probe_in_metres_is_registered(check, tmp_path, variant):
    resolved = check(write_snirf(tmp_path / "cap.snirf", **VARIANTS[variant]))
    assert_in_place(resolved)
    assert resolved["log"] == ""
    assert "from m by similarity fit" in resolved["text"]
    assert "scale 1.111" in resolved["text"]


def test_an_affine_fit_takes_cz_from_the_arcs_and_needs_it(check, tmp_path):
    def squashed(points):
        return digitised(points * [1, 1.1, 0.9])

    probe = {"file": write_snirf(tmp_path / "a.snirf", squashed), "fit": "affine"}
    assert_in_place(check(probe | {"landmarks": LANDMARKS}, HEAD))
    probe["file"] = write_snirf(tmp_path / "b.snirf", marks=LANDMARKS)
    assert_refused(check(probe), "nearly in a plane")


def test_a_rigid_fit_keeps_the_size_and_says_how_far_each_moved(check, tmp_path):
    resolved = check({"file": write_snirf(tmp_path / "a.snirf", marks=LANDMARKS), "fit": "rigid"})
    assert_in_place(resolved)
    assert list(resolved["probe"]["detector_moved"].values()) == pytest.approx([8] * 4, abs=1e-3)
    assert "residuals 8 mm rms" in resolved["text"]
    assert "8 mm on average" in resolved["text"]


def test_without_landmarks_the_file_is_in_the_world(check, tmp_path):
    file = write_snirf(tmp_path / "a.snirf", lambda points: points / 10, "cm")
    assert_in_place(check(file, HEAD))
    matrix = [10, 0, 0, 0, 0, 10, 0, 0, 0, 0, 10, 0, 0, 0, 0, 1]
    assert check(file, HEAD)["probe"]["affine"] == matrix
    assert_in_place(check({"file": file, "affine": np.reshape(matrix, (4, 4)).tolist()}))
    assert_refused(check({"file": file, "fit": "rigid"}, HEAD), "needs landmarks")
    file = write_snirf(tmp_path / "b.snirf", np.copy, "mm", {"Nz": CENTRE})
    assert "own landmark Nz lies 80 mm" in check(file, HEAD)["log"]


def test_a_wrong_unit_is_put_right_or_named(check, tmp_path):
    resolved = check(write_snirf(tmp_path / "a.snirf", unit="mm"))
    assert_in_place(resolved)
    assert "gives its unit as mm, but its landmarks fit the head in m" in resolved["log"]
    file = write_snirf(tmp_path / "b.snirf", lambda points: points / 1000, "mm")
    assert_refused(check(file, HEAD), "unit (mm) may be wrong", "looks like m")
    assert_in_place(check(file, HEAD, "--set=probe.unit=m"))
    file = write_snirf(tmp_path / "c.snirf", lambda points: points / 10, "mm")
    assert_refused(check(file, HEAD), "far from the head", "'unit: cm'")


def test_a_probe_far_from_the_head_names_the_cause(check, tmp_path):
    assert_refused(check(write_snirf(tmp_path / "a.snirf"), HEAD), "far from", "give 'landmarks'")
    assert_refused(check(write_snirf(tmp_path / "b.snirf", marks={})), "has no 3-D landmarks")
    astray = digitised(DETECTORS + np.outer([0, 1, 0, 0], [0, 0, 50]))
    file = write_snirf(tmp_path / "c.snirf", detectorPos3D=astray)
    assert_refused(check(file), "'D2' is far from the head")
    assert "'D2' by 49.8 mm" in check({"file": file, "max_move": 60})["log"]
    in_metres = {name: (point / 1000).tolist() for name, point in FIVE.items()}
    assert_refused(check(file, HEAD | {"landmarks": in_metres}), "the landmark Nz is")


@pytest.mark.parametrize("marks", [FIVE, LANDMARKS])
def test_a_mirror_image_is_refused_unless_it_is_meant(check, tmp_path, marks):
    swapped = marks | {"LPA": marks["RPA"], "RPA": marks["LPA"]}
    assert_refused(check(write_snirf(tmp_path / "a.snirf", marks=swapped)), "left and right")
    file = write_snirf(tmp_path / "b.snirf", lambda points: -digitised(points), marks=marks)
    assert_refused(check(file), "mirror: true")
    assert_in_place(check({"file": file, "mirror": True}))


def test_a_file_in_the_heads_own_frame_is_no_mirror_image_whatever_its_hand(check, tmp_path):
    swapped = LANDMARKS | {"LPA": LANDMARKS["RPA"], "RPA": LANDMARKS["LPA"]}
    file = write_snirf(tmp_path / "a.snirf", lambda points: points / 1000, marks=swapped)
    assert_in_place(check(file, HEAD | {"landmarks": swapped}))


def test_a_flat_layout_suits_a_slab_and_needs_places_on_a_head(check, tmp_path):
    flat = {"sourcePos2D": SOURCES[:, :2] / 1000, "detectorPos2D": DETECTORS[:, :2] / 1000}
    file = write_snirf(tmp_path / "a.snirf", np.zeros_like, **flat)
    np.testing.assert_allclose(positions(check(file, SLAB), "sources"), SOURCES * [1, 1, 0])
    assert_refused(check(file), "no 3-D positions", "2-D")
    assert_refused(check(write_snirf(tmp_path / "b.snirf", np.zeros_like)), "no 3-D positions")
    places = {
        "sources": {"S1": SOURCES[0].tolist(), "S2": "Cz"},
        "detectors": {"D1": "FCz", "D2": "CPz", "D3": "C1", "D4": "C2"},
    }
    found = positions(check({"file": file} | places), "sources")
    np.testing.assert_allclose(found, [SOURCES[0], FIVE["Cz"]], atol=1e-3)


def test_optodes_without_positions_may_be_named_after_them(check, tmp_path):
    names = {"sourceLabels": ["Cz", "T3"], "detectorLabels": ["FCz", "CPz", "C1", "C2"]}
    resolved = check(write_snirf(tmp_path / "a.snirf", np.zeros_like, **names))
    left = on_sphere(-np.cos(np.pi / 10), 0, np.sin(np.pi / 10))
    np.testing.assert_allclose(positions(resolved, "sources"), [FIVE["Cz"], left], atol=0.03)
    lost = {"sourceLabels": ["T2", "T3"], "sourcePos3D": digitised(SOURCES) * [[1], [np.nan]]}
    assert_refused(check(write_snirf(tmp_path / "b.snirf", **lost)), "'T3' has no position")


def test_a_probe_that_collapses_when_snapped_is_refused(check):
    probe = {"sources": {"S": [0, 0, -20]}, "detectors": {"D": [1, 0, 0]}}
    assert_refused(check(probe, SLAB), "collapses")
    probe["detectors"] = {"D": [20, 0, 0]}
    assert "S/D from 28.3 mm to 20 mm" in check(probe, SLAB)["log"]


def write_bids(folder, columns=("x", "y", "z")):
    names = [("S1", "source"), ("S2", "source")] + [(f"D{n}", "detector") for n in range(1, 5)]
    rows = [["name", "type", *columns]]
    points = digitised([*SOURCES, *DETECTORS])
    rows += [[*name, *point] for name, point in zip(names, points, strict=True)]
    channels = [["name", "type", "source", "detector", "wavelength_nominal", "status"]]
    for wavelength in (760, 850):
        channels += [
            ["c", "NIRS", f"S{s + 1}", f"D{d + 1}", wavelength, "bad"] for s, d in CHANNELS
        ]
    channels.append(["a", "ACCEL", "n/a", "n/a", "n/a", "good"])
    tables = {"1_optodes": rows, "1_task-a_channels": channels, "2_task-a_channels": channels[:2]}
    for name, table in tables.items():
        text = "".join("\t".join(map(str, row)) + "\r\n" for row in table)
        (folder / f"sub-{name}.tsv").write_text(text, "utf-8-sig")
    system = {
        "NIRSCoordinateUnits": "m",
        "AnatomicalLandmarkCoordinateUnits": "mm",
        "AnatomicalLandmarkCoordinates": dict(
            zip(["NAS", "INI", "LPA", "RPA"], (MARKS[:4] * 1e3).tolist(), strict=True)
        ),
    }
    (folder / "sub-1_coordsystem.json").write_text(json.dumps(system))


@pytest.mark.parametrize("columns", ["xyz", ("template_x", "template_y", "template_z")])
def test_bids_tables_find_each_other(check, tmp_path, columns):
    write_bids(tmp_path, columns)
    for probe in ("sub-1_optodes.tsv", ".", {"channels": "sub-1_task-a_channels.tsv"}):
        assert_in_place(check(probe))
    other = (tmp_path / "sub-2_task-a_channels.tsv").rename(tmp_path / "sub-1_task-b_channels.tsv")
    assert_refused(check("sub-1_optodes.tsv"), "could be meant")
    other.write_text("source\tdetector\nS1\tD9\n")
    assert_refused(check(other.name), "channels.tsv:2", "no detector 'D9'")


def test_bids_tables_without_landmarks_take_those_of_their_recording(check, tmp_path):
    write_bids(tmp_path)
    (tmp_path / "sub-1_coordsystem.json").write_text('{"NIRSCoordinateUnits": "m"}')
    write_snirf(tmp_path / "sub-1_task-a_nirs.snirf", lambda points: digitised(points) * 100, "cm")
    assert_in_place(check("sub-1_optodes.tsv"))
    write_snirf(tmp_path / "sub-1_task-a_nirs.snirf", lambda points: points, "mm")
    assert_refused(check("sub-1_optodes.tsv"), "has no 3-D landmarks")


def test_files_that_are_no_probe_are_named(check, tmp_path):
    (tmp_path / "text.snirf").write_text("hello")
    assert_refused(check("text.snirf"), "not HDF5")
    assert_refused(check("absent.snirf"), "no such file")
    file = write_snirf(tmp_path / "a.snirf", detectorPos3D=digitised(DETECTORS[:2]))
    assert_refused(check(file), "measurementList1 names detector 3")
    assert_refused(check(file, HEAD | {"wavelengths": 800, "source": {}}), "in place of 'source'")


def test_the_scenario_may_give_its_own_wavelengths(check, tmp_path):
    file, head = write_snirf(tmp_path / "a.snirf"), HEAD | {"landmarks": LANDMARKS}
    assert check(file, head | {"wavelengths": [690]})["wavelengths"] == [690]
    rows = [{"wavelength": f"{each} nm", "materials.a.mua": each / 1e4} for each in (690, 850)]
    resolved = check(file, head | {"sweep": {"rows": rows}})
    assert "wavelengths" not in resolved
    assert "not the probe's, [760, 850]" in resolved["log"]


def test_channels_are_the_default_pairs(check, tmp_path):
    tallies = {
        "a": {"score": "jacobian"},
        "b": {"score": "jacobian", "pairs": "all"},
        "c": {"score": "jacobian", "pairs": {"max_separation": 25}},
    }
    base = HEAD | {"landmarks": LANDMARKS, "tallies": tallies, "adjoint": True}
    resolved = check(write_snirf(tmp_path / "a.snirf"), base)
    pairs = {name: tally["pairs"] for name, tally in resolved["tallies"].items()}
    near = [(s, d) for s, d in CHANNELS if np.linalg.norm(SOURCES[s] - DETECTORS[d]) <= 25]
    assert 0 < len(near) < len(CHANNELS)
    assert pairs["a"] == resolved["probe"]["channels"]
    assert pairs["b"] == "all"
    assert pairs["c"] == [[f"S{s + 1}", f"D{d + 1}"] for s, d in near]


@pytest.mark.filterwarnings("ignore::mcsim.RunWarning")
@pytest.mark.parametrize("sweep", [None, {"probe.detector.radius": [3, 6]}])
def test_a_result_has_the_probe_and_runs_again_without_its_file(tmp_path, monkeypatch, sweep):
    monkeypatch.chdir(tmp_path)
    write_snirf("cap.snirf")
    scenario = HEAD | {
        "probe": "cap.snirf",
        "landmarks": LANDMARKS,
        "adjoint": True,
        "sweep": sweep,
    }
    result = mcsim.run(scenario, output="out.h5", threads=1)
    probe = result["probe"]
    np.testing.assert_allclose(probe["source_positions"], SOURCES, atol=1e-3)
    np.testing.assert_allclose(probe["landmark_positions"].sel(landmark="Nz"), FIVE["Nz"])
    np.testing.assert_equal(np.c_[probe["channel_source"], probe["channel_detector"]], CHANNELS)
    moved = np.c_[digitised(DETECTORS), [1] * 4] @ np.reshape(probe.attrs["affine"], (4, 4)).T
    np.testing.assert_allclose(moved[:, :3], probe["detector_positions"], atol=1e-3)
    readings = result["tallies/detectors/value"]
    assert list(readings["source"].values) == ["S1", "S2", "D1", "D2", "D3", "D4"]
    assert readings.sum() > 0

    mcsim.run(scenario, 400, output="out.h5", resume=True, threads=1)
    write_snirf("cap.snirf", sourcePos3D=digitised(SOURCES + 1))
    with pytest.raises(mcsim.InputError, match=r"sources\.S1\.position"):
        mcsim.run(scenario, 800, output="out.h5", resume=True, threads=1)
    (tmp_path / "cap.snirf").unlink()
    (tmp_path / "again.yaml").write_text(result["scenario"].item())
    again = mcsim.run("again.yaml", threads=1)
    assert again["scenario"] == result["scenario"]
    assert again["probe"].to_dataset().identical(probe.to_dataset())
    assert again["tallies/detectors/value"].equals(readings)
