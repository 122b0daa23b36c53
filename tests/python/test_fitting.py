"""Fits to measurements, and look-up tables that invert them."""

from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
import xarray as xr
import yaml

import mcsim
from mcsim.commands import main
from mcsim.fitting import tables
from validation.adding_doubling import Slab, solve

MUA, MUS = "materials.t.mua", "materials.t.mus"
SLAB = {
    "materials": {"t": {"mua": 0.1, "mus": 30, "g": 0.75}},
    "geometry": {"layers": [{"material": "t", "thickness": 0.2}]},
}
# Van de Hulst's slab, with mua 1 and mus 9, from tests/reference/measures.yaml.
EXACT = [0.0973946, 0.6609577]
BOTH = ["summary/reflected", "summary/transmitted"]
BLOOD, OXYGEN = "materials.t.absorbers.blood", "materials.t.saturation"
OPTIONS = {"backend": "cpu", "quiet": True}


def tissue(blood, saturation):
    material = {
        "absorbers": {"blood": blood},
        "saturation": saturation,
        "musp": {"at_500nm": 1, "power": 1},
    }
    return {
        **SLAB,
        "wavelengths": [470, 500, 540, 560, 580, 600],
        "materials": {"t": material},
        "geometry": {"layers": [{"material": "t", "thickness": 1}]},
        "tallies": {"T": {"score": "transmittance"}},
    }


@pytest.fixture(scope="module")
def spectrum():
    return mcsim.run(tissue(0.03, 0.7), 4e5, seed=99, **OPTIONS)["tallies/T/value"]


def assert_recovered(found, truth, most_error):
    for key, value in truth.items():
        assert found.errors[key] < most_error * value
        assert abs(found.values[key] - value) < 4 * found.errors[key]


def test_a_slab_is_recovered_from_its_exact_r_and_t():
    found = mcsim.fit(SLAB, EXACT, BOTH, {MUA: (0, 10), MUS: (1, 100)}, histories=4e5, **OPTIONS)
    assert found.converged
    assert_recovered(found, {MUA: 1, MUS: 9}, 0.01)
    assert found.errors == pytest.approx(found.simulation_errors)


def test_a_key_without_derivatives_is_found_by_differences():
    scenario = {**SLAB, "materials": {"t": {"mua": 1, "mus": 9, "g": 0.5}}}
    # A tally that is not fitted must not be in the way.
    scenario["tallies"] = {"depth": {"score": "fluence", "bins": {"z": {"edges": [0, 0.1, 0.2]}}}}
    found = mcsim.fit(
        scenario, EXACT[0], BOTH[0], {"materials.t.g": (0, 0.95)}, histories=1e5, **OPTIONS
    )
    assert_recovered(found, {"materials.t.g": 0.75}, 0.01)


def test_the_errors_hold_the_measurements_through_the_chain_rule(spectrum):
    vary = {BLOOD: (0, 0.2), OXYGEN: (0, 1)}
    found = mcsim.fit(tissue(0.01, 0.3), spectrum, "T", vary, "1%", 1e5, **OPTIONS)
    assert_recovered(found, {BLOOD: 0.03, OXYGEN: 0.7}, 0.1)

    def slope(blood, saturation):
        up, down = (
            mcsim.run(tissue(0.03 + s * blood, 0.7 + s * saturation), 1e5, **OPTIONS)
            for s in (1, -1)
        )
        return (up["tallies/T/value"] - down["tallies/T/value"]).values / (2 * (blood + saturation))

    slopes = np.column_stack([slope(0.001, 0), slope(0, 0.05)]) / (0.01 * spectrum.values[:, None])
    expected = np.sqrt(np.diag(np.linalg.inv(slopes.T @ slopes)))
    measurements = [found.errors[key] ** 2 - found.simulation_errors[key] ** 2 for key in vary]
    assert np.sqrt(measurements) == pytest.approx(expected, rel=0.1)


def test_keys_that_the_data_cannot_tell_apart_are_named():
    with pytest.warns(mcsim.RunWarning, match=f"cannot tell {MUA}, {MUS} apart"):
        found = mcsim.fit(
            SLAB, EXACT[0], BOTH[0], {MUA: (0, 10), MUS: (1, 100)}, histories=4000, **OPTIONS
        )
    assert np.isinf(found.errors[MUA])


def test_a_measurement_out_of_reach_is_not_called_fitted():
    with pytest.warns(mcsim.RunWarning) as said:
        mcsim.fit(SLAB, EXACT, BOTH, {MUA: (0, 0.2)}, 1e-3, 4000, **OPTIONS)
    assert any("does not fit" in str(each.message) for each in said)
    assert any("at a bound" in str(each.message) for each in said)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"vary": {"materials.t.musp": (0, 1)}}, "no number at materials.t.musp"),
        ({"vary": {MUA: (1, 2)}}, "starts at 0.1, outside"),
        ({"vary": {MUA: (1, 0)}}, "the lower first"),
        ({"of": "tallies/none"}, "there is no 'tallies/none'"),
        ({"measured": [1, 2]}, r"the shape \(2,\)"),
    ],
)
def test_mistakes_are_named(changes, message):
    with pytest.raises(mcsim.InputError, match=message):
        mcsim.fit(SLAB, **{"measured": 0.1, "of": BOTH[0], "vary": {MUA: (0, 1)}, **changes})


def test_the_command_fits_a_file_with_an_unknown_factor(spectrum, tmp_path, monkeypatch, capsys):
    (tmp_path / "model.yaml").write_text(yaml.safe_dump({**tissue(0.02, 0.7), "wavelengths": 800}))
    pd.DataFrame({"Wavelength (nm)": spectrum["wavelength"], "Counts": 500 * spectrum}).to_csv(
        tmp_path / "data.csv", index=False
    )
    words = f"fit model.yaml data.csv --of T --vary {BLOOD}=0:0.2"
    words += " --errors 0.3% --scale -n 4e4 --backend cpu"
    monkeypatch.chdir(tmp_path)
    status, (printed, progress) = main(words.split()), capsys.readouterr()
    assert status == 0, progress
    values = [float(line.split()[2]) for line in printed.splitlines()[:2]]
    assert values == pytest.approx([0.03, 500], rel=0.04)
    assert "step 1" in progress
    assert (tmp_path / "data_fit.png").stat().st_size > 10_000


@pytest.mark.parametrize(
    "text",
    [
        "delay (us),g1\n1,0.5\n2,0.25\n",
        "delay,g1\nus,\n1,0.5\n2,0.25\n",
        "\ufeffProbe 3\r\ngain;4\r\n\r\nDelay [ms];G1 (%)\r\n0,001;50\r\n;\r\n0,002;25\r\n",
        "# delay g1\n  1000   0.5\n# a note\n  2000   2.5e-1\nEnd of data\n",
        'delay\tg1\t\r"1000"\t0.5\t\r2000\t0.25\t\r',
    ],
)
def test_tables_are_read_as_people_save_them(text, tmp_path):
    (tmp_path / "table").write_bytes(text.encode())
    table = tables.with_plain_headings(tables.read(tmp_path / "table"))
    assert tables.numbers(table, "delay", "ns").tolist() == pytest.approx([1000, 2000])
    assert tables.numbers(table, "g1", "1").tolist() == pytest.approx([0.5, 0.25])


@pytest.mark.parametrize("rows", ["900;0.5\n1,100;0.25", "900;1\n1,100;2", "900;0,5\n1.100;2"])
def test_a_comma_that_may_group_thousands_is_refused(rows, tmp_path):
    (tmp_path / "table").write_text(f"wavelength;R\n{rows}\n")
    with pytest.raises(mcsim.InputError, match="decimals or thousands"):
        tables.read(tmp_path / "table")


@pytest.fixture(scope="module")
def table():
    sweep = {
        MUA: {"from": 0.2, "to": 5, "count": 7, "scale": "log"},
        MUS: {"from": 3, "to": 30, "count": 6, "scale": "log"},
    }
    return mcsim.run({**SLAB, "sweep": sweep}, 2e5, **OPTIONS)


def test_an_image_is_inverted_to_what_adding_doubling_made_it_from(table):
    truth = np.array([[(0.5, 5), (1, 9)], [(2, 20), (3.5, 12)]])
    images = np.moveaxis(
        [[astuple(solve(Slab(*pair, 0.75, 1, 0.2)))[1:] for pair in row] for row in truth], -1, 0
    )
    found = mcsim.invert(table, [xr.DataArray(each, dims=("y", "x")) for each in images], BOTH)
    for key, values in zip((MUA, MUS), np.moveaxis(truth, -1, 0), strict=True):
        assert found[key].dims == ("y", "x")
        assert np.all(found[f"{key}_errors"] < 0.03 * values)
        assert np.all(abs(found[key] - values) < 4 * found[f"{key}_errors"])


def test_what_the_table_does_not_reach_is_nan(table):
    with pytest.warns(mcsim.RunWarning, match="1 of 3 measurements are beyond"):
        found = mcsim.invert(table, [[0.9, np.nan, EXACT[0]], [0.05, 0.5, EXACT[1]]], BOTH)
    assert np.isnan(found[MUA].values).tolist() == [True, True, False]
    with pytest.raises(mcsim.InputError, match="cannot tell"):
        mcsim.invert(table, 0.1, BOTH[0])
