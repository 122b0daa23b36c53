"""Polarised light through pmcx's keys and MCX's JSON, in MCX's conventions."""

import json

import numpy as np
import pytest
import yaml

import mcsim
from mcsim import pmcx
from mcsim.pmcx import jdata
from mcsim.pmcx.__main__ import execute

pytestmark = pytest.mark.filterwarnings("error::mcsim.RunWarning")

# The first spheres have a large S34, and the second take their number from the musp in `prop`.
SLAB = {
    "nphoton": 100_000,
    "vol": np.pad(np.full((6, 6, 2), 2, np.uint8), 1, constant_values=1),
    "prop": [[0, 0, 1, 1], [0, 0, 1, 1], [0, 1, 0.7, 1]],
    "polprop": [[0.1, 0.15, 0.005, 2.2, 1.33], [0.2, 0.3, 1, 1.59, 1.4]],
    "lambda": 632.8,
    "srciquv": [1, 0.4, 0.5, 0.7],
    "unitinmm": 0.5,
    "tend": 5e-9,
    "issrcfrom0": 1,
    "srcpos": [4.2, 4.3, 0],
    "srcdir": [0.36, 0.48, 0.8],
    "isreflect": 0,
    "bc": "cc_cc_001001",
    "issave2pt": 0,
}


def test_detected_stokes_vectors_agree_with_those_of_mcxcl(root):
    photons = pmcx.mcxlab(SLAB)["detp"]
    x, y, z = photons["v"].T
    twice = 2 * np.arctan2(y, x)
    weights = pmcx.detweight(photons) / SLAB["nphoton"]
    found = [
        (weights * side * factor) @ photons["s"]
        for side in (z < 0, z > 0)
        for factor in (1, np.cos(twice), np.sin(twice))
    ]
    peer = yaml.safe_load((root / "tests/reference/mcxcl_polarised.yaml").read_text())
    # That is 4 standard errors of the noisiest. With V's sign wrong, some are 0.02 off.
    np.testing.assert_allclose(found, peer["moments"], atol=0.005)


def test_the_returned_media_are_those_that_the_spheres_make():
    result = pmcx.run(SLAB, nphoton=2000, issave2pt=1, savedetflag="dx")
    mua, mus, g, n = result["prop"][:, 1:]
    np.testing.assert_allclose([mua, n], [[0.1, 0.2], [1.33, 1.4]], rtol=1e-6)
    assert mus[1] * (1 - g[1]) == pytest.approx(0.3)
    assert result["flux"].shape == (8, 8, 4, 1)
    # MCX adds the columns P, V, W and I to those that were asked for.
    named = pmcx.detphoton(result["detp"], 2, "dpxvwi")
    assert len(result["detp"]) == 14
    unscattered = np.isclose(named["v"], SLAB["srcdir"], atol=1e-6).all(axis=1)
    assert unscattered.sum() > 10
    assert np.allclose(named["s"][unscattered], SLAB["srciquv"], atol=1e-5)


def test_the_letter_i_is_dropped_without_polarisation():
    assert pmcx.detphoton(np.ones((3, 5)), 2, "dpi").keys() == {"detid", "ppath"}


def test_polarised_fresnel_faces_run_with_a_warning():
    with pytest.warns(mcsim.RunWarning, match="^polprop: the answer differs from MCX's"):
        pmcx.run(SLAB, nphoton=100, isreflect=1)


def test_a_stokes_vector_that_is_too_long_is_refused_by_its_key():
    with pytest.raises(mcsim.InputError, match=r"^srciquv: .*more than fully polarised"):
        pmcx.run(SLAB, srciquv=[1, 1, 1, 0])


def test_the_stand_in_writes_stokes_vectors(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spheres = {"mua": 0, "radius": 0.1, "rho": 0, "nsph": 1.59, "nmed": 1.33}
    source = {"Pos": [2, 2, 0], "Dir": [0, 0, 1], "IQUV": [1, 0, 0.6, 0.8], "WaveLength": 633}
    document = {
        "Session": {"ID": "out", "Photons": 10, "DoMismatch": 0, "BCFlags": "______000001"},
        "Forward": {"T0": 0, "T1": 1e-9, "Dt": 1e-9},
        "Domain": {"OriginType": 1, "Media": SLAB["prop"][:2], "MieScatter": [spheres]},
        "Shapes": [{"Grid": {"Tag": 1, "Size": [4, 4, 4]}}],
        "Optode": {"Source": source},
    }
    (tmp_path / "in.json").write_text(json.dumps(document))
    assert execute(["-f", "in.json", "-S", "0"]) == 0
    photons = json.loads((tmp_path / "out_detp.jdat").read_text())["MCXData"]["PhotonData"]
    np.testing.assert_allclose(jdata.decode(photons["s"]), [source["IQUV"]] * 10, atol=1e-6)
