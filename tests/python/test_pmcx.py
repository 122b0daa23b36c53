"""The stand-in for pmcx, against pmcxcl's own arrays and against closed forms."""

import copy
import functools
import json
import re
from pathlib import Path

import numpy as np
import pytest
import yaml

import mcsim
from mcsim import pmcx
from mcsim.pmcx import jdata
from mcsim.pmcx.__main__ import execute
from mcsim.pmcx.engine import Engine
from mcsim.pmcx.simulating import Output

pytestmark = pytest.mark.filterwarnings("error::mcsim.RunWarning")

SHAPE = (12, 10, 8)
LABELS = np.pad(np.full((10, 8, 3), 2, np.uint8), ((1, 1), (1, 1), (4, 1)), constant_values=1)
BLOCK = {
    "nphoton": 20_000,
    "vol": LABELS,
    "prop": [[0, 0, 1, 1], [0.05, 2, 0.3, 1.37], [0.02, 1, 0, 1.37]],
    "unitinmm": 0.5,
    "tstart": 0,
    "tend": 2e-10,
    "tstep": 2e-10,
    "srcpos": [5.3, 4.2, 0],
    "srcdir": [0, 0, 1],
    "issrcfrom0": 1,
}
STEPPED = LABELS.copy()
STEPPED[:, :, 0] = STEPPED[8:, :, :3] = 0
PIXELS = np.array([[1, 0, 0.5], [0.2, 3, 0], [0, 1, 1], [2, 0.1, 0.4]], np.float32)
# Part of this lies beside the grid.
SHEET = {"srcpos": [-3, 1, -1], "srcparam1": [8, 0, 0, 4], "srcparam2": [0, 6, 0, 3]}
PAIR = {"srcpos": [[3.2, 3.1, 0, 1], [8.5, 6.5, 0, 3]], "srcdir": [[0, 0, 1], [0, 0.6, 0.8]]}
OVERLAPPING = [[7, 4, 0, 2], [5, 6, 0, 2], [2, 2, 0, 1.5]]
RAMPS = np.stack([np.linspace(0.01, 0.4, 960), np.linspace(3, 1, 960)]).astype(np.float32)
CONTINUOUS = np.where(STEPPED > 0, RAMPS.reshape(2, *SHAPE), np.float32("nan"))

CASES = {
    "energy": {"outputtype": "energy", "isreflect": 0, "issrcfrom0": 0, "srcpos": [5.3, 4.2, 1]},
    "specular": {
        **{"isspecular": 1, "srcpos": [2.3, 4.2, -1], "srcdir": [0.8, 0, 0.6]},
        **{"detpos": OVERLAPPING, "savedetflag": "dspmxvw"},
    },
    "missing": {**SHEET, "srctype": "planar", "detpos": OVERLAPPING, "outputtype": "fluence"},
    "raw_pattern": {**SHEET, "srctype": "pattern", "srcpattern": PIXELS - 0.2, "isnormalized": 0},
    "patterns": {
        **{**SHEET, "srctype": "pattern", "srcnum": 2},
        "srcpattern": np.stack([PIXELS, PIXELS[::-1] ** 2]),
    },
    "merged": {**PAIR, "detpos": OVERLAPPING[:1]},
    "apart": {**PAIR, "srcid": -1},
    "reflectance": {"vol": STEPPED, "issaveref": 1, "srcpos": [6.5, 4.2, 0]},
    "modulated": {"omega": 2e10, "outputtype": "fluence"},
    "continuous": {"vol": CONTINUOUS, "detpos": [[7, 4, 1, 2]], "savedetflag": "dpxv"},
    "face": {"detpos": [[5, 4, 0, 1.5], [5, 4, 0, 3]], "bc": "______000001"},
    "stripes": {
        **{"srctype": "fourier", "srcpos": [1, 1, -1], "isnormalized": 0},
        **{"srcparam1": [8, 0, 0, 0.2], "srcparam2": [0, 6, 0, 0.3]},
    },
}


def figures(result):
    """The numbers of a result that are compared with pmcxcl's."""
    found = {"energytot": [result["stat"]["energytot"]]}
    for name in result.keys() & {"flux", "dref"}:
        sums = result[name].sum(axis=(0, 1, 2), dtype=complex).ravel()
        found[name] = [*sums.real, *sums.imag[sums.imag != 0]]
        sizes = np.abs(result[name])
        places = np.indices(sizes.shape)[:3]
        found[f"{name}_centre"] = [np.average(each, weights=sizes) for each in places]
    if "detp" in result:
        rows = np.ascontiguousarray(result["detp"])
        numbers, counts = np.unique(rows[0], return_counts=True)
        found["detectors"], found["counts"] = numbers, counts
        is_count = (np.abs(rows) < 1e-30).all(axis=1, keepdims=True)
        found["detp"] = np.where(is_count, rows.view(np.uint32), rows)[1:].mean(axis=1)
    return found


@pytest.fixture(scope="module", autouse=True)
def _pilots_run_once():
    """Most of the time goes in starting the program, and many tests share a source and a volume.

    Detectors, gates and coefficients do not change what reaches the tissue, and the long runs still
    check them.
    """
    known, pilot = {}, Engine.pilot

    def content(value):
        is_file = isinstance(value, str) and value.endswith(".raw")
        return Path(value).read_bytes() if is_file else repr(value)

    def shared(engine, source, *run):
        domain = engine.document["Domain"]
        keys = {**domain, **source, "Media": len(domain["Media"])}
        keys |= keys.pop("Pattern", {})
        key = (frozenset((name, content(value)) for name, value in keys.items()), run)
        # The scenario of a volume of values names a file, which is gone by the next call.
        if key not in known or "maps" in known[key][1]["geometry"]["voxels"]:
            known[key] = pilot(engine, source, *run)
        return known[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Engine, "pilot", shared)
        yield


@functools.cache
def result_of_case(name):
    cfg = {**BLOCK, **CASES[name]}
    before = copy.deepcopy(cfg)
    result = pmcx.run(cfg)
    np.testing.assert_equal(cfg, before)
    return result


@pytest.fixture(scope="module")
def peer(root):
    return yaml.safe_load((root / "tests/reference/pmcxcl.yaml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_arrays_agree_with_those_of_pmcxcl(name, peer):
    result, expected = result_of_case(name), dict(peer[name])
    assert list(result["flux"].shape) == expected.pop("shape")
    assert result["flux"].dtype == expected.pop("dtype")
    assert result["flux"].flags.f_contiguous
    assert result["flux_errors"].shape == result["flux"].shape
    found = figures(result)
    assert found.keys() == expected.keys()
    for key, (means, spreads) in expected.items():
        # Most spreads are about 1% of their means.
        allowed = 4.5 * np.array(spreads) + 2e-4 * np.abs(means) + 1e-5
        assert np.all(np.abs(np.array(found[key]) - means) <= allowed), (key, found[key], means)


def test_gates_and_errors_follow_the_law_of_a_beam_in_a_plain_absorber():
    gate, speed = 1e-11, 299_792_458e3 / 1.5
    cfg = {**BLOCK, "vol": np.ones(SHAPE), "prop": [[0, 0, 1, 1], [0.3, 0, 1, 1.5]], "isreflect": 0}
    result = pmcx.run(cfg, tstart=gate / 2, tend=2.5 * gate, tstep=gate)
    flux, errors = result["flux"][5, 4], result["flux_errors"][5, 4]
    depths, reached = np.arange(9)[:, None] * 0.5, speed * gate * np.array([0.5, 1.5, 2.5])
    left = np.exp(-0.3 * np.clip(depths, reached[:-1], reached[1:]))
    exact = -np.diff(left, axis=0) / 0.3 / 0.5**3 / gate
    assert flux.sum() == pytest.approx(result["flux"].sum())
    assert np.all(np.abs(flux - exact) <= 4 * errors)
    assert np.all(errors[exact > exact.max() / 10] < 0.02 * exact[exact > exact.max() / 10])


def test_reflectance_in_a_closed_shell_holds_all_that_is_not_absorbed():
    body = np.pad(STEPPED, 1)
    result = pmcx.run(BLOCK, vol=body, issaveref=1, outputtype="energy", tend=1e-8, tstep=5e-9)
    assert result["dref"].sum() + result["flux"].sum() == pytest.approx(1, abs=5e-4)
    assert not result["dref"][body > 0].any()
    assert not result["flux"][body == 0].any()


def test_detected_photons_can_be_weighed_for_any_absorption():
    """Photons from a walk by mua + mus would read 20% high here."""
    media = [[0, 0, 1, 1], [0.6, 1, 0, 1], [0.6, 1, 0, 1]]
    cfg = {**BLOCK, "prop": media, "detpos": [5, 4, 0, 4], "issave2pt": 0, "nphoton": 100_000}
    photons = pmcx.mcxlab(cfg)["detp"]
    scenario = {
        "materials": {"a": {"mua": 0.6, "mus": 1}},
        "geometry": {"voxels": {"shape": SHAPE, "spacing": 0.5, "fill": "a"}},
        "source": {"position": [2.65, 2.1, 0]},
        "detectors": {"a": {"position": [2.5, 2, 0], "radius": 2}},
    }
    tallies = mcsim.run(scenario, 1e5, quiet=True)["tallies"]
    reading = tallies["detectors/value"].item()
    assert pmcx.detweight(photons).sum() / 1e5 == pytest.approx(reading, rel=0.03)
    path = tallies["detector_paths/value"].sum().item()
    assert pmcx.meanpath(photons).sum() == pytest.approx(path, rel=0.03)
    times = photons["ppath"].sum(1) / 599_584_916e3
    np.testing.assert_allclose(pmcx.dettime(photons)[0], times, rtol=1e-5)


def test_a_negative_radius_cuts_a_hole_in_a_later_detector():
    ring = pmcx.run(BLOCK, detpos=[[5, 4, 0, -1.5], [5, 4, 0, 3]], issave2pt=0)["detp"]
    others = result_of_case("face")["detp"]
    np.testing.assert_array_equal(ring, others[:, others[0] == 2])


def test_mcxlab_gives_patterns_an_axis_and_leaves_the_dict_alone(monkeypatch):
    cfg, arrays = {**BLOCK, **CASES["patterns"]}, result_of_case("patterns")
    monkeypatch.setattr(pmcx, "simulate", lambda _: Output(dict(arrays), None, "", [], []))
    before = copy.deepcopy(cfg)
    flux = pmcx.mcxlab(cfg)["flux"]
    np.testing.assert_equal(cfg, before)
    np.testing.assert_array_equal(flux[..., 1], arrays["flux"][1::2])


# The far half of this lies beside the grid.
OVERHANG = {**BLOCK, "nphoton": 1000, "srcpos": [0, 0, 0]}


def test_the_initial_weight_is_that_of_the_pixels_over_the_tissue():
    cfg = {**OVERHANG, "srctype": "pattern", "srcpattern": [[0.4], [1]], "issave2pt": 0}
    cfg |= {"srcparam1": [24, 0, 0, 2], "srcparam2": [0, 10, 0, 1]}
    photons = pmcx.mcxlab({**cfg, "bc": "______111111", "savedetflag": "w"})["detp"]
    # The pilots' error is 1%, and the mean of the whole pattern is 0.7.
    assert photons["w0"] == pytest.approx(0.4, rel=0.04)


def test_stripes_have_their_mean_weight_over_the_tissue():
    stripes = {"srctype": "fourier", "srcparam1": [24, 0, 0, 1.25], "srcparam2": [0, 10, 0, 0]}
    # The grid has the half cycle of (1 - sin) / 2 that is dim. The error is 2%.
    found = pmcx.run(OVERHANG, **stripes, nphoton=2500)["stat"]["energytot"]
    assert found == pytest.approx(2500 * (0.5 - 1 / np.pi), rel=0.07)


def test_a_pencil_does_not_spread_and_a_volume_of_values_needs_no_savedetflag():
    clear = np.multiply.outer([0.01, 0, 0, 1], np.ones(SHAPE))
    cfg = {**BLOCK, "nphoton": 100, "vol": clear, "detpos": [5.3, 4.2, 8, 0.1], "issave2pt": 0}
    with pytest.warns(mcsim.RunWarning, match="a pencil ignores the fourth number"):
        detp = pmcx.run(cfg, srcdir=[0, 0, 1, np.nan], isreflect=0)["detp"]
    np.testing.assert_array_equal(detp, np.ones((1, 100)))


def test_the_module_has_a_version_and_sends_users_to_pmcx_for_its_helpers():
    assert re.match(r"\d+\.\d+", pmcx.__version__)
    with pytest.raises(AttributeError, match="still come from pmcx"):
        _ = pmcx.mcxcreate
    with pytest.raises(mcsim.InputError, match="one dict for each call"):
        pmcx.mcxlab([BLOCK, BLOCK])


def test_shapes_are_painted_over_the_volume():
    box = {"Shapes": [{"Box": {"Tag": 0, "O": [0, 0, 3], "Size": [2, 3, 2]}}]}
    painted = pmcx.run(BLOCK, shapes=json.dumps(box), dumpmask=1, issave2pt=0)["vol"]
    expected = LABELS.copy()
    expected[:2, :3, 3:5] = 0
    np.testing.assert_array_equal(painted, expected)


def test_adjoint_jacobians_are_products_of_the_fluences():
    detectors = {"detpos": OVERLAPPING[:2], "detdir": [[0, 0, 1, 0]] * 2, "issavedet": 0}
    result = pmcx.run(BLOCK, outputtype="adjoint_mua_d", **detectors)
    source, _, detector = np.moveaxis(result["flux"][:, :, :, 0], -1, 0)
    assert np.average(np.arange(10) + 0.5, weights=detector[:, :, 0].sum(0)) == pytest.approx(
        6, 0.1
    )
    np.testing.assert_allclose(result["jmua"][..., 1], -0.125 * source * detector, rtol=1e-5)
    slopes = np.multiply(*(np.gradient(each, edge_order=2) for each in (source, detector)))
    np.testing.assert_allclose(result["jd"][..., 1], -0.5 * slopes.sum(axis=0), atol=1e-6)


REPLAYED = {
    **BLOCK,
    **{"nphoton": 60_000, "detpos": [[7, 4, 0, 2], [2, 3, 0, 2]], "savedetflag": "dsp"},
    **{"tend": 1e-10, "tstep": 5e-11},
}


@pytest.fixture(scope="module")
def baseline():
    return pmcx.mcxlab({**REPLAYED, "issaveseed": 1, "issave2pt": 0})


@pytest.mark.parametrize(
    ("output", "detector"), [("jacobian", -1), ("wp", -1), ("rf", 1), ("rfmus", 1), ("wltof", 0)]
)
def test_a_replay_adds_up_to_the_sums_over_its_photons(output, detector, baseline):
    photons, omega = baseline["detp"], 1e10
    keys = {"outputtype": output, "replaydet": detector, "omega": omega}
    keys["isnormalized"] = int(detector == -1)
    flux = pmcx.run(REPLAYED, seed=baseline["seeds"], detphotons=photons, **keys)["flux"]

    weights, times = pmcx.detweight(photons), pmcx.dettime(photons)[0]
    scores = photons["nscat" if output in ("wp", "rfmus") else "ppath"].sum(axis=1)
    if detector == -1:
        own = [weights * (photons["detid"] == number) for number in (1, 2)]
        factors = [each / each.sum() * (0.5 if output == "jacobian" else 1) for each in own]
    elif output == "wltof":
        factors = [weights * times]
    else:
        own = weights * (photons["detid"] == 1) * (-1 if output == "rf" else 1)
        factors = [own * np.cos(omega * times), own * np.sin(omega * times)]
    gate = (times >= 5e-11).astype(int)
    expected = np.array([np.bincount(gate, each * scores) for each in factors]).T
    assert flux.shape == (*SHAPE, 2, *{-1: (2,), 0: (), 1: (1, 2)}[detector])
    sums = flux.sum(axis=(0, 1, 2)).reshape(2, -1)
    # The two runs differ by about 1.5% in the first gate, and by 8% in the second.
    np.testing.assert_allclose(sums[0], expected[0], rtol=0.06)
    np.testing.assert_allclose(sums[1], expected[1], rtol=0.3)


def test_a_replay_refuses_photons_that_it_cannot_stand_for(baseline):
    seeds, data = baseline["seeds"], baseline["detp"]["data"]
    cfg = {**REPLAYED, "outputtype": "jacobian", "seed": seeds, "detphotons": data}
    with pytest.raises(mcsim.InputError, match="not a selection"):
        pmcx.run(cfg, seed=seeds[:, 1:], detphotons=data[:, 1:])
    with pytest.raises(mcsim.InputError, match="another program's"):
        pmcx.run(cfg, seed=~seeds)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"nphotons": 1}, "nphotons: pmcx has no such key; did you mean 'nphoton'"),
        ({"polprop": [[0, 1, 1, 1.5, 1.3]]}, "^lambda: this key is required"),
        ({"debuglevel": "PM"}, "debuglevel: 'M' is not supported"),
        ({"gscatter": 10}, "gscatter: "),
        ({"issaveref": 2}, "issaveref: 2 is not supported"),
        ({"outputtype": "jacobian"}, "outputtype: 'jacobian' needs a replay"),
        ({"tend": None}, "tend: this key is required"),
        ({"vol": LABELS / 2}, "vol: a 3-D volume holds labels"),
        ({"vol": LABELS + 1}, "^prop: the volume has label 3"),
        ({"srctype": "laser"}, "^srctype: .*laser"),
        ({"srcpos": [5, 4, 9]}, "srcpos: all or nearly all of source 1 misses"),
        ({"srcdir": [0, 0, np.nan]}, "^srcdir: the first three numbers must be finite"),
        ({"detpoz": None, "polprop": []}, "^detpoz: pmcx has no such key; did you mean 'detpos'.$"),
        ({"prop": [*BLOCK["prop"][:2], [np.nan, 1, 0, 1]]}, "^prop: expected finite .* label 2"),
        ({"shapes": [{"Sphere": {"O": [5, 5, 5], "R": 2, "Tag": 3}}]}, "^shapes: tag 3 has no row"),
        ({"shapes": [{"ZLayers": [[1, 7, 1], [7, 8, 3]]}]}, "^shapes: tag 3 has no row"),
        ({**SHEET, "srctype": "pattern", "srcpattern": np.ones((4, 5))}, "20 pixels, .* 4 x 3$"),
    ],
)
def test_what_cannot_be_honoured_is_an_error_that_names_its_key(keys, message):
    with pytest.raises(mcsim.InputError, match=message):
        pmcx.run({**BLOCK, **keys})


def test_keys_of_hardware_change_nothing_and_a_full_buffer_warns():
    cfg = {**BLOCK, **CASES["specular"], "issave2pt": 0, "maxdetphoton": 100, "respin": 10**6}
    with pytest.warns(mcsim.RunWarning, match="only 100 are kept"):
        result = pmcx.run(cfg, cuda=True, gpuid=1, autopilot=1, nthread=64, session="a")
    np.testing.assert_array_equal(result["detp"], result_of_case("specular")["detp"][:, :100])
    assert pmcx.gpuinfo()[0]["id"] == 1


@pytest.fixture
def mcx_input(tmp_path, monkeypatch):
    """The case "continuous" as SIMPA would write it, with z fastest in its volume."""
    monkeypatch.chdir(tmp_path)
    np.moveaxis(CONTINUOUS, 0, -1).copy().tofile("media.bin")
    domain = {"Dim": SHAPE, "VolumeFile": "media.bin", "MediaFormat": "muamus_float"}
    document = {
        "Session": {"ID": "out", "Photons": 20_000, "RNGSeed": 1648335518, "DoAutoThread": 1},
        "Forward": {"T0": 0, "T1": 2e-10, "Dt": 2e-10},
        "Domain": {**domain, "OriginType": 1, "LengthUnit": 0.5, "Media": BLOCK["prop"]},
        "Optode": {
            "Source": {"Pos": BLOCK["srcpos"], "Dir": [0, 0, 1]},
            "Detector": [{"Pos": [7, 4, 1], "R": 2}],
        },
    }
    (tmp_path / "in.json").write_text(json.dumps(document))
    return tmp_path


def test_the_stand_in_writes_the_arrays_of_the_same_dict(mcx_input):
    flags = ["-f", "in.json", "-a", "1", "-F", "jnii", "--savedetflag", "DXV"]
    assert execute(flags) == 0
    expected = result_of_case("continuous")
    flux = jdata.decode(json.loads((mcx_input / "out.jnii").read_text())["NIFTIData"])
    np.testing.assert_array_equal(flux[..., 0], expected["flux"])
    photons = json.loads((mcx_input / "out_detp.jdat").read_text())["MCXData"]["PhotonData"]
    np.testing.assert_array_equal(jdata.decode(photons["p"]), expected["detp"][1:4].T)


def test_the_stand_in_writes_raw_files_with_reflectance_below_zero(mcx_input):
    assert (
        execute(["-f", "in.json", "-a", "1", "-F", "mc2", "-O", "E", "--saveref", "-w", "17"]) == 0
    )
    values = np.fromfile("out.mc2", np.float32).reshape(SHAPE, order="F")
    assert values[STEPPED == 0].sum() < -0.2 < 0.2 < values[STEPPED > 0].sum()
    header = np.fromfile("out.mch", np.uint32, 16)
    assert header[[2, 3, 4, 5, 13]].tolist() == [2, 1, 4, 20_000, 17]
    assert (mcx_input / "out.mch").stat().st_size == 64 + 16 * header[7]


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--dumpjson"], "--dumpjson: this is not"), (["-F", "tx3"], "tx3"), (["-O", "J"], "'J'")],
)
def test_the_stand_in_refuses_flags_by_name(flags, message, mcx_input, capsys):
    assert execute(["-f", "in.json", *flags]) == 2
    assert message in capsys.readouterr().err
    assert not list(mcx_input.glob("out*"))
