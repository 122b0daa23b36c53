"""The HTML report: what it says of a result, and what it lets a browser load."""

import base64
import hashlib
import json
import re
from html.parser import HTMLParser

import pytest

import mcsim
from mcsim.process import Outcome
from mcsim.reporting import tables

pytestmark = pytest.mark.usefixtures("coarse_pictures")

SLAB = """
histories: 1000
rng: {seed: 18446744073709551615}
materials: {tissue: {mua: 1, mus: 9, g: 0.75}}
geometry: {layers: [{material: tissue, thickness: 1}]}
"""
NAME = """<script>"a" & 'b'"""
NAMED = (
    SLAB
    + """
detectors:
  &name <script>"a" & 'b': {position: [0, 0, 0], radius: 1}
tallies:
  *name : {score: fluence, bins: {z: {from: 0, to: 1, count: 4}, r: {from: 0, to: 1, count: 4}}}
"""
)
FUEL = """
particle: neutron
histories: 200
materials: {fuel: {total: 0.3264, scatter: 0.225216, nu_fission: 0.264384, chi: 1}}
geometry: {solids: [{sphere: {center: [0, 0, 0], radius: 3}, material: fuel}]}
source: {type: isotropic}
"""


class Page(HTMLParser):
    """Each element as (tag, attributes, text), and each table's rows."""

    def __init__(self, path):
        super().__init__()
        self.elements, self.rows = [], []
        self.source = path.read_text(encoding="utf-8")
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.elements.append([tag, dict(attributes), ""])
        if tag == "tr":
            self.rows.append([])

    def handle_data(self, data):
        if self.elements:
            self.elements[-1][2] += data

    def handle_endtag(self, tag):
        if tag in ("td", "th"):
            self.rows[-1].append(self.elements[-1][2])

    def texts(self, tag):
        return [text.strip() for name, _, text in self.elements if name == tag]

    def data(self, name):
        texts = [text for _, attributes, text in self.elements if attributes.get("id") == name]
        return json.loads(texts[0])

    def row(self, first):
        return next(row[1:] for row in self.rows if row[0] == first)

    @property
    def images(self):
        return [attributes for tag, attributes, _ in self.elements if tag == "img"]

    @property
    def alerts(self):
        return [text for _, attributes, text in self.elements if attributes.get("role") == "alert"]


@pytest.fixture(scope="module")
def named(result_of, tmp_path_factory):
    result = mcsim.open(result_of(NAMED))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("mcsim.reporting.page.MOST_PICTURED", 1)
        return result, Page(mcsim.report(result, tmp_path_factory.mktemp("page") / "page.html"))


@pytest.fixture
def page_of(result_of, tmp_path, no_images):
    def make(scenario, *options):
        result = result_of(scenario, *options)
        return Page(mcsim.report(result, tmp_path / "page.html"))

    return make


def test_names_stay_text(named):
    result, page = named
    assert not any('<script>"a"' in script for script in page.texts("script"))
    assert page.data("live-tally-1-data")["name"] == NAME
    assert page.texts("h3")[0] == NAME
    assert [image["alt"] for image in page.images[1:]] == [NAME, f"relative error of {NAME}"]
    assert page.texts("pre") == [result["scenario"].item().strip()]


def test_the_name_of_a_pair_does_not_end_a_script(page_of):
    page = page_of(
        SLAB
        + """
sources: {"<": {type: pencil}}
detectors: {"script>": {position: [0, 0, 0], radius: 1}, b: {position: [0, 0, 0], radius: 2}}
tallies: {map: {score: jacobian, pairs: all, bins: {z: {from: 0, to: 1, count: 2}}}}
"""
    )
    assert page.data("live-tally-1-data")["axes"][0]["entries"] == ["</script>", "</b"]


def test_the_page_needs_nothing_else(named):
    _, page = named
    for tag, attributes, text in page.elements:
        assert attributes.get("href", "#").startswith("#")
        assert ("src" in attributes) == (tag == "img")
        assert tag != "style" or not ("url(" in text or "@import" in text)
    for image in page.images:
        head, _, content = image["src"].partition(",")
        assert head == "data:image/png;base64"
        assert base64.b64decode(content).startswith(b"\x89PNG")


def test_the_policy_lets_only_the_pages_own_scripts_run(named):
    _, page = named
    (policy,) = [each["content"] for _, each, _ in page.elements if "http-equiv" in each]
    rules = {name: set(values) for name, *values in map(str.split, policy.split(";"))}
    scripts = re.findall("<script>(.*?)</script>", page.source, re.DOTALL)
    digests = [hashlib.sha256(script.encode()).digest() for script in scripts]
    assert rules["script-src"] == {f"'sha256-{base64.b64encode(d).decode()}'" for d in digests}
    assert rules["default-src"] == {"'none'"} and "connect-src" not in rules


def test_at_keeps_a_part_of_each_picture(named, tmp_path, no_images):
    result, _ = named
    page = Page(mcsim.report(result, tmp_path / "page.html", at={"z": 0.3}))
    assert page.data("live-tally-1-data")["notes"] == ["Shown here: z = 0.25 to 0.5 mm."]
    assert any("hold only z = 0.3" in text for text in page.texts("p"))
    with pytest.raises(ValueError, match="no axis 'depth'"):
        mcsim.report(result, tmp_path / "page.html", at={"depth": 1})


def test_balance_readings_and_provenance_are_the_results(named):
    result, page = named
    for first, path in (("reflected", "summary/reflected"), (NAME, "tallies/detectors/value")):
        value, error = map(float, page.row(first)[0].split(" ± "))
        assert value == pytest.approx(result[path].item(), abs=error / 10)
        assert error == pytest.approx(result[f"{path}_errors"].item(), rel=0.05)
    assert page.row("sum")[0] == "1.000000"
    assert page.row("seed") == ["18446744073709551615"]
    assert page.row("histories") == ["1,000"]
    assert page.row("engine") == [result.attrs["engine"]]
    assert page.alerts == []


def test_tallies_beyond_the_limit_are_listed_without_pictures(named):
    _, page = named
    assert len(page.texts("h3")) == 6 and len(page.images) == 3
    assert "Only the first 1 of the 6" in page.texts("code")[-1]


def test_shards_and_unconverged_runs_are_flagged(page_of):
    assert page_of(SLAB, "--shard", "0/2").alerts[0].startswith("Incomplete")
    page = page_of(SLAB + "until: {relative_error: 1e-4, of: summary.reflected}")
    assert page.alerts[0].startswith("Not converged")
    assert page.row("converged") == ["no"]


def test_the_warnings_that_show_repeats_are_alerts(page_of, monkeypatch):
    def show(arguments, **_):
        return Outcome(warnings=[f"{arguments[0]}: detectors.far has few hits"])

    monkeypatch.setattr("mcsim.reporting.page.execute", show)
    assert page_of(SLAB).alerts[0].strip() == "show: detectors.far has few hits"


def test_a_fluence_by_material_has_its_mean_and_noisy_values_are_flagged(
    result_of, tmp_path, no_images
):
    scenario = """
histories: 200
materials: {tissue: {mua: 1, mus: 9}}
geometry: {solids: [{box: {min: [-1, -1, 0], max: [1, 1, 2]}, material: tissue}]}
tallies: {parts: {score: fluence, bins: {material: all}}}
"""
    result = mcsim.open(result_of(scenario))
    total = result["tallies/parts/value"].item()
    result["tallies/parts/value_errors"].values = [0.21 * total]
    page = Page(mcsim.report(result, tmp_path / "page.html"))
    value, volume, mean = page.row("tissue")
    assert page.row("material") == ["fluence (mm)", "volume (mm³)", "mean fluence (1/mm²)"]
    assert float(volume) == pytest.approx(8, rel=1e-3)
    assert float(mean.split()[0]) == pytest.approx(total / 8, rel=0.02)
    assert value.endswith(tables.FLAG) and mean.endswith(tables.FLAG)
    assert not page.row("absorbed")[0].endswith(tables.FLAG)


def test_a_broken_balance_is_flagged(result_of, tmp_path, no_images):
    result = mcsim.open(result_of(SLAB))
    result["summary/absorbed"].values += 0.1
    assert "off by 0.1" in Page(mcsim.report(result, tmp_path / "page.html")).alerts[0]


def test_fission_adds_to_the_balance(page_of):
    page = page_of(FUEL)
    produced, error = map(float, page.row("produced")[0].removesuffix(tables.FLAG).split(" ± "))
    assert float(page.row("sum")[0]) == pytest.approx(1 + produced, abs=error / 10)
    assert page.alerts == []


def test_a_criticality_run_shows_k(page_of):
    page = page_of(FUEL + "eigenvalue: {generations: 8, inactive: 2}")
    assert "±" in page.row("k_eff")[0]
    assert page.row("generations") == ["8, of which 2 inactive"]
    assert page.images[0]["alt"] == "k and entropy by generation"


def test_a_large_study_has_a_bounded_table(page_of):
    rows = ", ".join(f"{{materials.tissue.mua: {i + 2}}}" for i in range(300))
    page = page_of(SLAB + f"sweep: {{rows: [{rows}]}}", "-n", "20")
    headings, *cases = [row for row in page.rows if len(row) > 2]
    assert headings[:2] == ["row", "materials.tissue.mua (1/mm)"]
    assert len(cases) == tables.MOST_ROWS and cases[5][:2] == ["5", "7"]
    assert {case[headings.index("sum")] for case in cases} == {"1.000000"}
    assert any("The first 200 of 300 cases" in text for text in page.texts("p"))
