"""Holds the rules that the package repeats to those of the command."""

import json

import h5py
import pytest
import yaml

from mcsim.conventions import FILE_KEYS, MM_IN, fewest_batches

SLAB = """
materials: {a: {mua: 1, mus: 1}}
geometry: {layers: [{material: a, thickness: 1 mm}]}
source: {type: pencil}
"""


def keys_in(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", {})
        schema = list(schema.values())
    if isinstance(schema, list):
        for part in schema:
            yield from keys_in(part)


def test_every_length_unit_has_the_commands_size(command, tmp_path):
    schema = json.loads(command("schema"))
    names = schema["definitions"]["units"]["properties"]["length"]["enum"]
    resolved = set()
    for name in names:
        file = tmp_path / "slab.yaml"
        file.write_text(f"histories: 1\nunits: {{length: {name}}}{SLAB}", encoding="utf-8")
        scenario = yaml.safe_load(command("check", file))
        unit = scenario["units"]["length"]
        thickness = float(scenario["geometry"]["layers"][0]["thickness"])
        assert thickness * MM_IN[unit] == pytest.approx(1)
        resolved.add(unit)
    assert resolved == set(MM_IN)


def test_the_keys_that_name_files_are_the_commands(command):
    assert set(keys_in(json.loads(command("schema")))) >= FILE_KEYS


@pytest.mark.parametrize("until", ["", "until: {relative_error: 0.9, of: [summary.absorbed]}\n"])
def test_default_batches_are_as_few_as_assumed(result_of, until):
    with h5py.File(
        result_of(f"histories: 1000\n{until}sweep: {{histories: [1000, 1900]}}{SLAB}")
    ) as file:
        batches = file["cases/histories"][:] / file["state/case_batch_size"][:]
    assert batches.min() == fewest_batches(has_until=bool(until))
