"""Holds configs/scenario.schema.json to the parser, by asking both about the same scenarios."""

import copy
import json
import math
import operator
import re
import subprocess
from functools import partial, reduce
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import yaml

from mcsim import program

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "configs/scenario.schema.json").read_text(encoding="utf-8"))
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
load = partial(yaml.load, Loader=yaml.CSafeLoader)
CORPUS = (ROOT / "tests/data/schema_corpus.yaml").read_text(encoding="utf-8")
SCENARIOS = list(yaml.load_all(CORPUS, yaml.CSafeLoader))
PLAIN = SCENARIOS[-1]
NONSENSE = "qqqq"


def places(node, path=()):
    """Every value and its path. Of a list of plain values, the first stands for all."""
    yield path, node
    if isinstance(node, dict):
        for key, child in node.items():
            yield from places(child, (*path, key))
    elif isinstance(node, list):
        for index, child in enumerate(node):
            if index == 0 or isinstance(child, dict):
                yield from places(child, (*path, index))


def all_places():
    """A sweep fills in what its keys lack, so only the sweep of a scenario with one is probed."""
    for scenario in SCENARIOS:
        for path, value in places(scenario):
            if "sweep" not in scenario or path[:1] == ("sweep",):
                yield scenario, path, value


def distinct_places():
    """Gives one place of each kind, since the corpus repeats many."""
    seen = set()
    for scenario, path, value in all_places():
        keys = [key for key in path if isinstance(key, str)]
        role = (type(value), *keys[-2:])
        if keys[:1] == ["materials"]:
            role = (type(value), scenario.get("particle", "optical"), *keys[2:], len(keys))
        if role not in seen:
            seen.add(role)
            yield scenario, path, value


def value_at(scenario, path):
    return reduce(operator.getitem, path, scenario)


def changed(scenario, path, value):
    if not path:
        return value
    scenario = copy.copy(scenario)
    inner = scenario[path[0]] if path[1:] else None
    scenario[path[0]] = changed(inner, path[1:], value)
    return scenario


def errors(scenario, path):
    """Only the section that holds `path` is validated, which is several times quicker."""
    if not path:
        return list(VALIDATOR.iter_errors(scenario))
    section = {key: scenario[key] for key in ("particle", path[0]) if key in scenario}
    return [error for error in VALIDATOR.iter_errors(section) if error.path]


def faults(scenario, keyword, path):
    """The schema's complaints of one kind about one place, in any of its alternatives."""
    pending = errors(scenario, path)
    for error in pending:
        pending += error.context
    return [e for e in pending if e.validator == keyword and tuple(e.absolute_path) == path]


def row_of(scenario, path):
    """Stands for the row in the table of keys that describes a place, or the list that holds it."""
    if isinstance(path[-1], int):
        return *row_of(scenario, path[:-1]), "item"
    wrong = changed(scenario, (*path[:-1], NONSENSE), 1)
    if strict := faults(wrong, "additionalProperties", path[:-1]):
        return frozenset(id(each.schema) for each in strict), path[-1]
    return (path,) if path[0] == "sweep" else (scenario.get("particle"), path[:-1])


def offered(message):
    """The words that the parser offers in place of an unknown one."""
    found = re.search(r"\(valid: (.*?)\)", message) or re.search(r"did you mean '(.*?)'", message)
    return set(found[1].split(", ")) if found else None


def schema_parts(node=SCHEMA):
    """Gives the parts that describe a value, and not those that tie it to another."""
    if isinstance(node, dict):
        yield node
        node = [part for key, part in node.items() if key not in ("if", "dependencies")]
    if isinstance(node, list):
        for part in node:
            yield from schema_parts(part)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds the files that the corpus names."""
    folder = tmp_path_factory.mktemp("schema")
    (folder / "nuclides").symlink_to(ROOT / "tests/data/nuclides")
    (folder / "labels.raw").write_bytes(bytes([1] * 8))
    (folder / "lines.csv").write_text("1.17,1\n1.33,1\n")
    (folder / "corner.asc").write_text(
        "#!ascii\n4 4\n0 0 0 0\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0 2 1 0\n0 1 3 0\n0 3 2 0\n1 2 3 0\n"
    )
    (folder / "cap_optodes.tsv").write_text(
        "name\ttype\tx\ty\tz\nS1\tsource\t0\t0\t0\nD1\tdetector\t20\t0\t0\n"
    )
    marks = {"a": [0, 0, 0], "b": [50, 0, 0], "c": [0, 40, 0]}
    (folder / "cap_coordsystem.json").write_text(
        json.dumps({"AnatomicalLandmarkCoordinates": marks})
    )
    np.save(folder / "map.npy", np.ones((2, 2, 2)))
    np.save(folder / "small.npy", np.full((2, 2, 2), 0.1))
    return folder


@pytest.fixture(scope="module")
def refusal(folder):
    """Gives the parser's message about a scenario, which is empty if it is valid."""
    reader = program.find().resolve().parent / "tests/python/read_scenarios"
    assert reader.is_file(), "build the target read_scenarios, as scripts/test does"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([reader], cwd=folder, **pipes) as parser:

        def ask(scenario):
            print(json.dumps(scenario, ensure_ascii=False), file=parser.stdin, flush=True)
            answer = parser.stdout.readline()
            assert answer, f"the parser crashed on {scenario}"
            return answer.strip()

        yield ask


@pytest.mark.parametrize(
    ("file", "options"),
    [("configs/scenario.schema.json", []), ("docs/reference/keys.md", ["--markdown"])],
)
def test_the_files_made_from_the_table_of_keys_are_current(file, options, command):
    remedy = " ".join(["mcsim schema", *options, ">", file])
    assert command("schema", *options) == (ROOT / file).read_text(encoding="utf-8"), remedy


def test_the_schema_is_sound_and_describes_every_key():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    for part in schema_parts():
        if part.get("additionalProperties") is False:
            for key, value in part["properties"].items():
                assert value["description"], key
                if "default" in value:
                    VALIDATOR.evolve(schema=value).validate(value["default"])


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/*.yaml")), ids=lambda path: path.stem)
def test_configs_are_valid_as_written_and_as_resolved(path, command):
    VALIDATOR.validate(load(path.read_text(encoding="utf-8")))
    VALIDATOR.validate(load(command("check", path)))


def test_scenarios_and_parts_of_them_in_the_docs_are_valid():
    checked = 0
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        for block in re.findall(r"```yaml\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
            part = load(block)
            if not isinstance(part, dict) or not part.keys() & SCHEMA["properties"].keys():
                continue
            rest = {"materials": {"a": {}}, "geometry": PLAIN["geometry"]}
            if "total:" in block or "within:" in block:
                rest["particle"] = "neutron"
            assert not [error.message for error in VALIDATOR.iter_errors(rest | part)], page
            checked += 1
    assert checked > 10


@pytest.mark.parametrize("scenario", SCENARIOS, ids=range(len(SCENARIOS)))
def test_the_corpus_is_valid_for_both_and_so_is_its_resolved_form(scenario, folder, command):
    (folder / "s.yaml").write_text(json.dumps(scenario, ensure_ascii=False), encoding="utf-8")
    VALIDATOR.validate(scenario)
    VALIDATOR.validate(load(command("check", "s.yaml", cwd=folder)))


def test_every_map_has_the_keys_of_the_parser(refusal):
    # A source has too many keys for one message to list, so the next test compares them.
    compared = {id(SCHEMA["definitions"]["source_keys"])}
    for scenario, path, value in distinct_places():
        if not isinstance(value, dict):
            continue
        wrong = changed(scenario, path, {**value, NONSENSE: 1})
        strict = faults(wrong, "additionalProperties", path)
        if strict and id(strict[0].schema) in compared:
            continue
        message = refusal(wrong)
        assert bool(strict) == ("unknown key" in message), (path, message)
        if strict:
            assert offered(message) == strict[0].schema["properties"].keys(), path
            compared.add(id(strict[0].schema))
    # The bins of all axes have the same keys, so that a new axis need not be in the corpus.
    axis = SCHEMA["definitions"]["t_axis"]
    assert id(axis) in compared
    for name, part in SCHEMA["definitions"].items():
        if name.endswith("_axis"):
            assert part["properties"].keys() == axis["properties"].keys()
            compared.add(id(part))
    maps = [part for part in schema_parts() if part.get("additionalProperties") is False]
    assert not [part for part in maps if id(part) not in compared]


def test_each_type_of_source_has_the_keys_of_the_parser(refusal):
    source = SCHEMA["definitions"]["source_keys"]
    all_keys = {"mix"}
    for kind in source["properties"]["type"]["enum"]:
        foreign = "na" if kind == "gaussian" else "waist"
        keys = offered(refusal(PLAIN | {"source": {"type": kind, foreign: 1}}))
        all_keys |= keys
        for key, rule in source["dependencies"].items():
            if "enum" in (rule.get("properties", {}).get("type") or {}):
                assert (kind in rule["properties"]["type"]["enum"]) == (key in keys), (kind, key)
    assert all_keys == source["properties"].keys()


def test_every_choice_has_the_words_of_the_parser(refusal):
    compared = set()
    for scenario, path, value in distinct_places():
        if isinstance(value, dict | list):
            continue
        wrong = changed(scenario, path, NONSENSE)
        choices = faults(wrong, "enum", path)[:1]
        if choices and id(choices[0].schema) not in compared:
            compared.add(id(choices[0].schema))
            words = {word for word in choices[0].validator_value if isinstance(word, str)}
            if path[-1] == "bins":
                assert words == {"voxels", "elements"}
            elif path[-1] == "polarization":  # Its message lists its other forms too.
                assert words == {"mueller"}
                assert "or 'mueller'" in refusal(wrong)
            elif path[-1] == "phase":  # The others have parameters.
                assert words < offered(refusal(wrong))
            else:
                assert {word for word in words if word.isascii()} == offered(refusal(wrong)), path
    unlisted = [
        part["enum"] for part in schema_parts() if "enum" in part and id(part) not in compared
    ]
    unlisted = [words for words in unlisted if words != ["linear", "log"]]  # Every axis has them.
    # These are the words of `pairs` and `splitting`, which VARIANTS tries.
    assert sorted(unlisted) == [["all", "channels"], ["auto"]]


def test_numbers_have_the_ranges_of_the_parser(refusal):
    compared, probed = 0, set()
    for scenario, path, value in distinct_places():
        if not re.match(r"-?\d", str(value)) or path[0] == "sweep":
            continue
        if (row := row_of(scenario, path)) in probed:
            continue
        probed.add(row)
        huge = changed(scenario, path, 1e200)
        assert errors(huge, path), path
        found = re.search(r"must be (a whole number )?from (\S+) to ([^\s,]+)", refusal(huge))
        if not found:
            continue
        least, most = map(int if found[1] else float, found.groups()[1:])
        below, above = math.nextafter(least, -math.inf), math.nextafter(most, math.inf)
        for number in (least - 1, most + 1) if found[1] else (below, above):
            assert errors(changed(scenario, path, number), path), (path, number)
        for number in (least, most):
            edge = changed(scenario, path, number)
            assert not errors(edge, path) or refusal(edge), (path, number)
        compared += 1
    assert compared > 60


def test_both_need_the_same_keys_and_take_null_in_the_same_places(refusal):
    """The parser either refuses null or takes it for no key. So a needed key takes one probe."""
    probed = set()
    for scenario, path, _ in all_places():
        if not path or isinstance(path[-1], int):
            continue
        others = {k: v for k, v in value_at(scenario, path[:-1]).items() if k != path[-1]}
        less, empty = changed(scenario, path[:-1], others), changed(scenario, path, None)
        is_needed, refuses_null = bool(errors(less, path[:-1])), bool(errors(empty, path))
        if (role := (row_of(scenario, path), is_needed, refuses_null)) in probed:
            continue
        probed.add(role)
        assert errors(changed(scenario, path, [[{}]]), path), path
        assert not is_needed or refusal(less), path
        if not refuses_null:
            assert "not empty" not in refusal(empty), path
        elif not is_needed:
            assert refusal(empty), path


def quantity(place, good, bad):
    """Puts each value at the %s of `place`, and says whether the result is valid."""
    return [(place % each, True) for each in good] + [(place % each, False) for each in bad]


DETECTOR = "detectors: {d: {position: [0, 0, 0], radius: 1}}\n"
XRAYS = "particle: xray\nsource: {energy: %s}\n"
SPHERES = "wavelengths: 500\nmaterials: {a: {%s, phase: {type: mie, diameter: 9 nm, index: %s}}}"
VARIANTS = [
    *quantity(
        SPHERES % ("concentration: %s", 2),
        ["1 /um^3", "1 1/µm³", "1e9 /mL", "1e9 cm-3", "1e6 uL^-1"],
        ["1 /um", "1 uM", "-1"],
    ),
    *quantity(SPHERES % ("mus: 1", "%s"), ["[1.5, 0.1]"], ["[1.5]", "[1.5, -1]", "{k: 1}"]),
    *quantity(
        "materials: {a: {fluorophore: {extinction: 1, concentration: %s}}}",
        ["1 µM", "1 mmol/L"],
        ["1 um", "1 /mL"],
    ),
    *quantity("materials: {a: {fluorophore: {mua: 1, quantum_yield: %s}}}", ["1"], ["1.01"]),
    *quantity("emission_wavelengths: %s", ["0.6 um", "{edges: [500, 600]}"], ["[500, 600]"]),
    *quantity("histories: %s", ["1e7", "2.5e6", "'20_000'", "1.0e+3"], ["1.5", "1e-3", "many"]),
    *quantity(
        "geometry: {layers: [{material: a, thickness: %s}]}",
        ["3nm", "3 μm", "2 CM", ".5 m", "1e-3", ".inf", "inf"],
        ["0", "-1 mm", "1 ns", "1 km", "'1,5'", "-.inf"],
    ),
    *quantity(
        "materials: {a: {mus: %s}}",
        ["10/cm", "10 1/cm", "10 cm-1", "10 cm⁻¹", "1 / mm"],
        ["10 cm", "-1 /cm", "inf", "true"],
    ),
    *quantity("cutoff: {time: %s}", ["1 fs", "1 µs", "1 s", "inf"], ["1 min", "0"]),
    *quantity("source: {power: %s}", ["1 uW", "1 kW"], ["1 MW", "1 J"]),
    *quantity("source: {pulse_energy: %s}", ["1 mJ"], ["1 MJ"]),
    *quantity("source: {type: cone, half_angle: %s}", ["10°", "1 rad"], ["181", "1 mm"]),
    *quantity(XRAYS + "materials: {a: {}}", ["5000 eV", "1 mev"], ["1 meV", "0.5"]),
    *quantity(
        XRAYS % 50 + "materials: {a: {formula: H2O, density: %s}}",
        ["1 g/cm³", "1 g/cm^3", "1 g/ml", "1 mg/cm3", "1 kg/m3"],
        ["1 g", "-1"],
    ),
    *quantity(XRAYS % 50 + "materials: {a: %s}", ["steel", "{nist: PMMA}"], ["[water]", "1"]),
    *quantity("rng: {seed: %s}", ["random", "18446744073709551615"], ["-1", "any"]),
    *quantity("splitting: %s", ["auto"], ["manual"]),
    *quantity(
        DETECTOR + "tallies: {j: {score: jacobian, pairs: %s}}",
        ["all", "[d]", "4 cm"],
        ["some", "[]"],
    ),
    *quantity("tallies: {%s: {score: fluence}}", ["深さ", "1"], ["a.b", "detector_x", "detectors"]),
    ("materials: {a: &a {mua: 1}, b: {<<: *a, g: 0.5}}", True),
    ("materials: {a: {mus: 1, musp: 1}}", False),
    ("materials: {a: {density: 1}}", False),
    ("materials: {a: {mau: 1}}", False),
    ("materials: {a: {mua: [1]}}", False),
    ("materials: {a: {g: 1.01}}", False),
    ("source: {type: disk}", False),
    ("source: {radius: 1}", False),
    ("source: {weight: 1}", False),
    ("source: {mix: [{power: 1}]}", False),
    ("source: {direction: [0, 0, 0]}", False),
    ("source: {position: [0, 0]}", False),
    ("tallies: {t: {score: fluence, bins: {z: {edges: [0, 1], count: 1}}}}", False),
    ("geometry: {outside: a}", False),
]


@pytest.mark.parametrize(("lines", "is_valid"), VARIANTS)
def test_both_judge_a_variant_alike(lines, is_valid, refusal):
    scenario = PLAIN | {"materials": {"a": {"mua": 1}}, "sweep": None}
    scenario |= load(lines)
    assert VALIDATOR.is_valid(scenario) == is_valid
    assert bool(refusal(scenario)) != is_valid


def test_only_the_parser_takes_capitals(refusal):
    scenario = PLAIN | {"Particle": "OPTICAL"}
    assert not refusal(scenario)
    assert not VALIDATOR.is_valid(scenario)
