"""Exports to CSV hold every number exactly."""

import numpy as np
import pytest
from export_helpers import STUDY, read_csv

import mcsim
from mcsim.exports import tables


@pytest.fixture(scope="module")
def study(result_of):
    return mcsim.open(result_of(STUDY))


def test_csv_holds_every_tally_exactly_and_names_as_text(study, tmp_path):
    written = mcsim.export(study, tmp_path / "all.csv")
    for path, tally in zip(written, study["tallies"].children.values(), strict=True):
        table = read_csv(path)
        for column, name in enumerate(tally.data_vars, -len(tally.data_vars)):
            assert np.array_equal(table.iloc[:, column], tally[name].values.ravel(), equal_nan=True)
    table = read_csv(tmp_path / "all.summary.csv")
    assert table.columns[:4].tolist() == ["colour (nm)", "materials.=1+1.g", "source", "material"]
    assert table.iloc[-2, :4].tolist() == [800.5, 0.2, "'-right", "'=1+1"]
    assert table["material"].iloc[-1] == 'é, "b"'


def test_csv_of_the_summary_and_the_records(study, tmp_path, monkeypatch):
    mcsim.export(study, tmp_path / "summary.csv", tally="/summary", at={"source": "left"})
    summary = read_csv(tmp_path / "summary.csv")
    assert np.array_equal(summary["absorbed_errors"], study["summary/absorbed_errors"][:, 0])

    monkeypatch.setattr(tables, "ROWS", 100)
    mcsim.export(study, tmp_path / "records.csv", tally="records")
    records = read_csv(tmp_path / "records.csv")
    assert len(records) > 200
    assert np.array_equal(records["time (ns)"].astype("f4"), study["records/time"])
    assert np.array_equal(records["path_=1+1 (mm)"].astype("f4"), study["records/paths"][:, 0])
    assert set(records["detector"]) == {"'@top"}
    assert set(records["source"]) == {"left", "'-right"}


def test_csv_of_generations_and_of_a_result_without_tallies(result_of, tmp_path):
    result = mcsim.open(result_of("critical_sphere", "-n", "100", "--set", "tallies=null"))
    mcsim.export(result, tmp_path / "k.csv", tally="generations")
    table = read_csv(tmp_path / "k.csv")
    assert table.columns.tolist() == ["generation", "k", "entropy (bit)", "active"]
    assert np.array_equal(table["k"], result["generations/k"])
    mcsim.export(result, tmp_path / "summary.csv")
    assert read_csv(tmp_path / "summary.csv")["k_eff"].tolist() == [result["summary/k_eff"].item()]
    with pytest.raises(ValueError, match="no tally is an image"):
        mcsim.export(result, tmp_path / "k.nii")


def test_csv_is_the_same_in_any_size_of_slab(study, tmp_path, monkeypatch):
    mcsim.export(study, tmp_path / "whole.csv", tally="film")
    monkeypatch.setattr(tables, "ROWS", 17)
    mcsim.export(study, tmp_path / "slabs.csv", tally="film")
    assert (tmp_path / "whole.csv").read_bytes() == (tmp_path / "slabs.csv").read_bytes()
