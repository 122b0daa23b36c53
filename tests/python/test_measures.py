"""Spectra, shared paths, modulated light and derivatives, each against another way to get it."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import mcsim

SLAB = {
    "materials": {
        "top": {"mua": 0.05, "mus": 3, "g": 0.5, "n": 1.4},
        "deep": {"mua": 0.1, "mus": 2, "g": 0.3, "n": 1.4},
    },
    "geometry": {
        "layers": [{"material": "top", "thickness": 0.5}, {"material": "deep", "thickness": 2.5}]
    },
}
BLOCK = {
    "materials": {"m": {"mua": 0.05, "mus": 2, "g": 0.3, "n": 1.4}},
    "geometry": {
        "voxels": {
            "shape": [12, 12, 6],
            "spacing": 1,
            "origin": [-6, -6, 0],
            "paint": [{"box": {"min": [-6, -6, 0], "max": [6, 6, 6]}, "material": "m"}],
        }
    },
}
RING = {"ring": {"position": [0, 0, 0], "radius": 3, "inner_radius": 1}}
EVERYTHING = {
    "R": {"score": "reflectance", "derivatives": ["mua", "mus"]},
    "fd": {"score": "reading", "bins": {"frequency": [0, 1000]}, "derivatives": "mua"},
    "sfdi": {"score": "reflectance", "bins": {"fx": [0, 0.2]}},
    "depth": {"score": "absorption", "bins": {"z": {"from": 0, "to": 3, "count": 3}}},
    "probe": {"score": "fluence", "at": [[0.5, 0, 1]], "radius": 0.5},
}


def run(base, histories=4e4, seed=1, **keys):
    return mcsim.run({**base, **keys}, histories, seed=seed, backend="cpu", quiet=True)


def assert_near(ours, errors, answer, most_error):
    assert np.all(errors <= most_error * np.abs(answer))
    assert np.all(np.abs(ours - answer) <= 4 * errors + 1e-6 * np.abs(answer))


def test_absorbers_and_power_laws_give_the_published_coefficients():
    material = {
        "absorbers": {"blood": 0.02, "melanosome": 0.01},
        "saturation": 1,
        "musp": {"at_500nm": 4, "power": 1.3},
        "g": 0.9,
    }
    blood = {**material, "absorbers": {"blood": 1}, "saturation": 0}
    result = run(SLAB, 10, materials={"top": material, "deep": blood}, wavelengths=[660, 800])
    found = result["materials"].to_dataset().sel(wavelength=660)
    # Prahl's molar extinctions at 660 nm, for 150 g/l, and Jacques's law for melanosomes.
    oxy, deoxy = (np.log(10) * each * 150 / 64500 / 10 for each in (319.6, 3226.56))
    melanosome = 6.6e10 * 660**-3.33
    assert found["mua"].sel(material="deep") == pytest.approx(deoxy, rel=2e-3)
    assert found["mua"].sel(material="top") == pytest.approx(
        0.02 * oxy + 0.01 * melanosome, rel=1e-4
    )
    assert found["mus"].sel(material="top") == pytest.approx(40 * (660 / 500) ** -1.3)


def test_a_users_table_is_interpolated_and_never_extended(tmp_path):
    (tmp_path / "dye.csv").write_text(
        "Dye 3\r\nWavelength (nm);mua (1/cm)\r\n700;1,0\r\n800;3,0\r\n"
    )
    keys = {
        "absorbers": {"dye": {"file": tmp_path / "dye.csv"}},
        "materials": {**SLAB["materials"], "top": {"mua": 0.5, "absorbers": {"dye": 2}}},
    }
    found = run(SLAB, 10, wavelengths=750, **keys)["materials/mua"]
    assert found.sel(material="top").item() == pytest.approx(0.9)
    with pytest.raises(mcsim.InputError, match="covers 700 to 800 nm, and not 801"):
        run(SLAB, 10, wavelengths=801, **keys)


def test_maps_of_blood_and_musp_give_what_the_material_does():
    material = {
        "absorbers": {"blood": 0.04},
        "saturation": 0.3,
        "musp": {"at_500nm": 2, "power": 1},
    }
    plain = run(BLOCK, materials={"m": material}, wavelengths=650)
    maps = {"blood": 0.04, "saturation": 0.3, "musp": 2.0}
    voxels = {
        **BLOCK["geometry"]["voxels"],
        "maps": {k: np.full((12, 12, 6), v) for k, v in maps.items()},
    }
    other = {"musp": {"at_500nm": 9, "power": 1}}
    mapped = run(
        BLOCK, seed=2, materials={"m": other}, wavelengths=650, geometry={"voxels": voxels}
    )
    assert mcsim.compare(plain, mapped)


def test_cases_that_share_paths_agree_with_their_own_walks():
    keys = {
        "detectors": RING,
        "tallies": EVERYTHING,
        "sweep": {
            "materials.top.mua": [0, 0.3],
            "materials.top.g": [0, 0.5],
            "materials.deep.mua": [0.02, 1],
        },
    }
    shared, apart = run(SLAB, **keys), run(SLAB, seed=2, share_paths=False, **keys)
    assert shared.attrs["shared_paths"] == "materials.top.mua, materials.deep.mua"
    assert "shared_paths" not in apart.attrs
    comparison = mcsim.compare(shared, apart)
    assert comparison, comparison
    assert comparison.table.loc["tallies/fd/lag", "tested"] > 0
    summary = shared["summary"].to_dataset()
    terms = ("specular", "reflected", "transmitted", "absorbed", "roulette")
    assert sum(summary[each] for each in terms).values == pytest.approx(1, abs=1e-5)


def test_shared_paths_keep_their_bits_in_shards_and_threads(tmp_path, command):
    scenario = {
        **SLAB,
        "detectors": RING,
        "tallies": EVERYTHING,
        "sweep": {"materials.top.mua": [0.1, 0.3, 1]},
    }
    options = {"backend": "cpu", "quiet": True}
    whole = mcsim.run(scenario, 3000, threads=1, **options)
    for part in (0, 1):
        mcsim.run(
            scenario, 3000, threads=3, shard=f"{part}/2", output=tmp_path / f"{part}.h5", **options
        )
    command("merge", "0.h5", "1.h5", "-o", "all.h5", cwd=tmp_path)
    merged = mcsim.open(tmp_path / "all.h5")
    for name in ("summary", *(f"tallies/{each}" for each in EVERYTHING)):
        xr.testing.assert_identical(merged[name].to_dataset(), whole[name].to_dataset())


def test_the_slab_has_the_amplitude_lag_and_moments_of_its_records():
    result = run(SLAB, detectors=RING, tallies=EVERYTHING, records=True)
    rows = mcsim.records(result)
    weight, time = rows["weight"].astype(float) / 4e4, rows["time"].astype(float)
    phasor = (weight * np.exp(2j * np.pi * time)).sum()
    fd, moments = (
        result["tallies/fd"].to_dataset().sel(frequency=1000),
        result["tallies/detector_moments"],
    )
    assert fd["value"].item() == pytest.approx(abs(phasor), rel=1e-4)
    assert fd["lag"].item() == pytest.approx(np.angle(phasor, deg=True), rel=1e-4)
    mean = np.average(time, weights=weight)
    assert moments["mean"].item() == pytest.approx(mean, rel=1e-4)
    assert moments["variance"].item() == pytest.approx(
        np.average((time - mean) ** 2, weights=weight), rel=1e-3
    )
    # A collision's mean of 1 - cos is 1 - g, but for the turns that lead to the detector.
    assert rows["momentum_transfer_deep"].sum() / rows["collisions_deep"].sum() == pytest.approx(
        0.7, rel=0.1
    )


def test_reweighting_to_another_mus_gives_a_run_with_it():
    found = mcsim.reweight(
        run(SLAB, 1e5, detectors=RING, records=True), {"top": 0.1}, mus={"deep": 2.4}
    )
    materials = {
        "top": {**SLAB["materials"]["top"], "mua": 0.1},
        "deep": {**SLAB["materials"]["deep"], "mus": 2.4},
    }
    direct = run(SLAB, 2e5, 2, detectors=RING, materials=materials)["tallies/detectors"]
    errors = np.hypot(found["value_errors"], direct["value_errors"]).item()
    assert_near(found["value"].item(), errors, direct["value"].item(), 0.012)


@pytest.mark.parametrize("splitting", [None, "auto"])
def test_jacobians_add_up_to_the_derivatives_of_the_reading(splitting):
    bins = {"voxels": "all", "frequency": 500}
    tallies = {
        "fd": {"score": "reading", "bins": {"frequency": 500}, "derivatives": ["mua", "mus"]},
        "mua": {"score": "jacobian", "bins": bins},
        "mus": {"score": "jacobian", "of": "mus", "bins": bins},
        "gated": {
            "score": "jacobian",
            "bins": {"voxels": "all", "arrival": {"edges": [0, 0.02, 0.04]}},
        },
    }
    found = run(BLOCK, detectors=RING, tallies=tallies, splitting=splitting)["tallies"]
    fd = found["fd"].to_dataset().squeeze()
    for by, most in (("mua", 0.01), ("mus", 0.1)):
        scale = found["mua/value"].sum().item()
        assert -found[f"{by}/value"].sum().item() == pytest.approx(
            (fd[f"d_{by}"] / fd["value"]).item(), abs=0.01 * scale
        )
        assert found[f"{by}/lag"].sum().item() == pytest.approx(
            fd[f"lag_d_{by}"].item(), rel=3 * most
        )
    # In one material a path is as long as its time, so the gates bound their mean paths.
    paths = found["gated/value"].sum(["x", "y", "z"]).values.ravel() * 1.4 / 299.792458
    assert 0.005 < paths[0] < 0.02 < paths[1] < 0.04


def test_derivatives_of_absorption_and_of_a_probe_are_those_of_shared_paths():
    tallies = {
        name: {**EVERYTHING[name], "derivatives": "mua"} for name in ("depth", "probe", "fd")
    }
    found = run(
        SLAB, detectors=RING, tallies=tallies, sweep={"materials.deep.mua": [0.099, 0.1, 0.101]}
    )
    for name, array, slope in (
        ("depth", "value", "d_mua"),
        ("probe", "value", "d_mua"),
        ("fd", "lag", "lag_d_mua"),
    ):
        tally = found[f"tallies/{name}"].to_dataset()
        difference = (tally[array][2] - tally[array][0]).values / 0.002
        assert tally[slope].sel(of="deep")[1].values == pytest.approx(
            difference, rel=5e-3, abs=1e-4
        )


def test_a_probe_in_a_pure_absorber_has_the_exact_mean_fluence():
    keys = {
        "materials": {"m": {"mua": 0.2}},
        "source": {"type": "isotropic", "position": [0, 0, 3]},
        "tallies": {"probe": {"score": "fluence", "at": [[0, 0, 3]], "radius": 2}},
    }
    probe = run(BLOCK, **keys)["tallies/probe"]
    exact = (1 - np.exp(-0.4)) / 0.2 / (4 / 3 * np.pi * 8)
    assert_near(probe["value"].item(), probe["value_errors"].item(), exact, 0.005)


def test_rectangles_and_tilted_fibres_take_the_rays_that_their_shapes_say():
    def rays(detector):
        return mcsim.records(run(SLAB, 2e4, detectors={"d": detector}, records=True))

    every = rays({"position": [0, 0, 0], "radius": 50})
    x, y, ux, uz = (every[name] for name in ("x", "y", "direction_x", "direction_z"))
    inside = (abs(x - 1) < 1) & (abs(y) < 0.25) & (uz < 0)
    assert len(rays({"position": [1, 0, 0], "size": [2, 0.5]})) == inside.sum() > 100
    tilt = np.array([0.6, 0, 0.8])
    fibre = rays(
        {"type": "fiber", "position": [0, 0, -2], "direction": tilt, "radius": 1.5, "na": 0.6}
    )
    cosine = -(ux * tilt[0] + uz * tilt[2])
    way = (x * tilt[0] + 2 * tilt[2]) / cosine
    miss = np.sqrt(
        (x + way * ux) ** 2 + (y + way * every["direction_y"]) ** 2 + (2 + way * uz) ** 2
    )
    assert len(fibre) == ((cosine >= 0.8) & (way >= 0) & (miss <= 1.5)).sum() > 100


def test_speckle_contrast_is_the_integral_over_the_records():
    materials = {name: {**each, "brownian": 1e-6} for name, each in SLAB["materials"].items()}
    delays = {"from": "1 us", "to": "100 ms", "count": 31, "scale": "log"}
    tallies = {"dcs": {"score": "reading", "bins": {"delay": delays}}}
    result = run(
        SLAB,
        1e4,
        materials=materials,
        wavelengths=785,
        detectors=RING,
        tallies=tallies,
        records=True,
    )
    rows, exposure = mcsim.records(result), 5e-3
    rates = (
        2
        * (2 * np.pi * 1.4 / 785e-6) ** 2
        * 1e-6
        * (rows["momentum_transfer_top"] + rows["momentum_transfer_deep"])
    )
    times = (np.arange(2000) + 0.5) / 2000 * exposure
    g1 = np.average(np.exp(-np.outer(times, rates)), axis=1, weights=rows["weight"])
    found = mcsim.speckle_contrast(result, "dcs", exposure, beta=0.5)
    assert found["value"].item() == pytest.approx(
        np.sqrt(np.mean((1 - times / exposure) * g1**2)), rel=1e-3
    )
    assert 0 < found["value_errors"].item() < 0.01


def test_a_dose_volume_histogram_follows_beers_law():
    paint = [
        {"box": {"min": [-6, -6, 0], "max": [6, 6, depth]}, "material": "m", "name": name}
        for name, depth in (("deep", 6), ("upper", 2))
    ]
    result = run(
        BLOCK,
        1e5,
        materials={"m": {"mua": 0.5}},
        geometry={"voxels": {**BLOCK["geometry"]["voxels"], "paint": paint}},
        source={
            "type": "rectangle",
            "size": [12, 12],
            "irradiance": "100 mW/cm2",
            "exposure": "10 min",
        },
        tallies={"dose": {"score": "fluence", "bins": "voxels"}},
    )
    # The surface gets 60 J/cm2, and the levels are what is left at depths of 1 and 3 mm.
    found = mcsim.dose_volume(result, "dose", 0.6 * np.exp([-0.5, -1.5]))
    assert found["level"].attrs["units"] == "J/mm^2"
    assert found["value"].sel(region="upper").values == pytest.approx([0.5, 1], abs=0.01)
    assert found["value"].sel(region="deep").values == pytest.approx([0, 0.25], abs=0.01)


def test_companions_are_drawn_and_exported(tmp_path, no_images):
    result = run(SLAB, 2000, detectors=RING, tallies=EVERYTHING)
    assert "degree" in mcsim.plot(result, "fd/lag").axes[0].get_ylabel()
    assert mcsim.plot(result, ["R/d_mus", "fd/lag_d_mua"], relative_error=True).png()
    table = pd.read_csv(mcsim.export(result, tmp_path / "R.csv", tally="R")[0])
    assert table["d_mua (mm)"].values == pytest.approx(result["tallies/R/d_mua"].values)
    assert "fd/lag" in mcsim.report(result, tmp_path / "page.html").read_text()


def test_moments_stay_precise_where_nothing_bounds_the_time_of_flight():
    voxels = {**BLOCK["geometry"]["voxels"], "maps": {"mua": np.full((12, 12, 6), 0.05)}}
    result = run(BLOCK, 1e4, geometry={"voxels": voxels}, detectors=RING, records=True)
    rows = mcsim.records(result)
    variance = np.cov(rows["time"], aweights=rows["weight"], bias=True)
    assert result["tallies/detector_moments/variance"].item() == pytest.approx(variance, rel=1e-4)


@pytest.mark.parametrize("paired", ["A", "B"])
def test_a_source_in_no_pair_of_a_modulated_jacobian_keeps_its_readings(paired):
    scenario = {
        "materials": {"tissue": {"mua": 0.01, "mus": 1}},
        "geometry": {"layers": [{"material": "tissue", "thickness": 10}]},
        "sources": {"A": {"position": [2, 0, 0]}, "B": {"position": [1, 0, 0]}},
        "detectors": {
            name: {"position": [x, 0, 0], "radius": 2} for name, x in (("P", 3), ("Q", 4))
        },
    }
    results = []
    for pairs in ([[paired, "P"]], "all"):
        tallies = {"J": {"score": "jacobian", "bins": {"frequency": 200}, "pairs": pairs}}
        results.append(mcsim.run(scenario | {"tallies": tallies}, 1000, threads=1, quiet=True))
    few, every = (result["tallies"] for result in results)
    for path in ("detectors/value", "detector_paths/value"):
        np.testing.assert_array_equal(few[path], every[path])
    assert few["J/lag"].item() == every["J/lag"].sel(pair=f"{paired}/P").item() != 0
