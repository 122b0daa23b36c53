"""A sparse Jacobian's way through result files."""

import numpy as np
import pytest

import mcsim

SCENARIO = """
histories: 3000
batch_size: 70
splitting: auto
materials: {tissue: {mua: 0.03, mus: 1, n: 1.4}}
geometry: {voxels: {shape: [70, 70, 60], fill: tissue}}
sources: {A: {position: [35, 35, 0]}, B: {position: [30, 35, 0]}}
detectors: {P: {position: [42, 35, 0], radius: 2}, Q: {position: [35, 42, 0], radius: 2}}
tallies: {J: {score: jacobian, bins: voxels, pairs: [[A, P], [A, Q], [B, Q]]}}
"""


def test_shards_merge_into_the_maps_of_a_whole_run(result_of, command, tmp_path):
    shards = [result_of(SCENARIO, "--shard", shard) for shard in ("0/2", "1/2")]
    command("merge", *shards, "-o", tmp_path / "merged.h5")
    whole, merged = mcsim.open(result_of(SCENARIO)), mcsim.open(tmp_path / "merged.h5")
    for path in ("tallies/J/value", "tallies/J/value_errors", "material_maps/J/material"):
        np.testing.assert_array_equal(merged[path], whole[path])
    path = whole["tallies/detector_paths/value"].sel(source="B", detector="Q").item()
    assert whole["tallies/J/value"].sel(pair="B/Q").sum().item() == pytest.approx(path, rel=0.01)
    lit = np.count_nonzero(whole["tallies/J/value"])
    assert result_of(SCENARIO).stat().st_size < 400_000 + 16 * lit
