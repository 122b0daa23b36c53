"""The report's live pictures, used in headless Chromium as a reader would use them."""

import re
import shutil

import numpy as np
import pytest

import mcsim
from mcsim import words
from mcsim.reporting import explorers
from mcsim.reporting.page import Image

CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

# It would start a comment and a script, and be a tag, an entity and a template to plotly.
NAME = "<!--<script><b>&amp;%{x}$y$"
MATERIAL = "<a href='x'>m<br>"
SCENARIO = f"""
histories: 3000
materials:
  tissue: {{mua: 0.05, mus: 2, n: 1.4}}
  "{MATERIAL}": {{mua: 0.3, mus: 2, n: 1.4}}
geometry:
  solids:
    - {{box: {{min: [-4, -3, 0], max: [4, 3, 5]}}, material: tissue}}
    - {{box: {{min: [1, -1, 1], max: [3, 2, 3]}}, material: "{MATERIAL}"}}
sources:
  left: {{type: pencil, position: [-2.5, 0.5, 0]}}
  "{NAME}": {{type: pencil, position: [2.5, -1.5, 0]}}
sweep: {{materials.tissue.mua: [0.05, 0.1, 0.4]}}
tallies:
  "{NAME}":
    score: fluence
    bins:
      x: {{from: -4, to: 4, count: 8}}
      y: {{from: -3, to: 3, count: 6}}
      z: {{from: 0, to: 5, count: 5}}
      t: {{edges: [0, 0.02, 1]}}
  depth: {{score: absorption, bins: {{z: {{from: 0, to: 5, count: 5}}, material: all}}}}
"""
MUA = "materials.tissue.mua"


class Reader:
    """Someone at one live picture. Each action waits until the picture is drawn."""

    def __init__(self, page, name):
        self.page, self.root = page, page.locator(f"#live-{name}")
        self.root.scroll_into_view_if_needed()
        self.wait()

    def wait(self):
        self.root.and_(self.page.locator("[aria-busy=false]")).wait_for()

    def slide(self, axis, index):
        self.root.get_by_role("slider", name=axis, exact=True).fill(str(index))
        self.wait()

    def choose(self, menu, entry):
        self.root.get_by_role("combobox", name=menu, exact=True).select_option(label=entry)
        self.wait()

    def click(self, text):
        self.root.get_by_text(text, exact=True).click()
        self.wait()

    def places(self, *axes):
        sliders = (self.root.get_by_role("slider", name=axis, exact=True) for axis in axes)
        return tuple(int(slider.input_value()) for slider in sliders)

    def plot(self, number):
        return self.root.locator(".js-plotly-plot").nth(number)

    def traces(self, number, key):
        return self.plot(number).evaluate("(plot, key) => plot.data.map((t) => t[key])", key)

    def map(self, number):
        return np.array(self.traces(number, "z")[0], float)

    def point_at(self, number, x, y):
        """Moves the mouse to these coordinates of a plot, and gives the lines that appear."""
        plot = self.plot(number)
        plot.scroll_into_view_if_needed()
        across, down = plot.evaluate(
            "({_fullLayout: {xaxis, yaxis}}, [x, y]) =>"
            "[xaxis._offset + xaxis.d2p(x), yaxis._offset + yaxis.d2p(y)]",
            [x, y],
        )
        box, tip = plot.bounding_box(), self.page.locator("#tip")
        self.page.mouse.move(0, 0)
        tip.wait_for(state="hidden")
        self.page.mouse.move(box["x"] + across, box["y"] + down)
        tip.wait_for()
        return tip.text_content().split("\n")


@pytest.fixture(scope="module")
def result(result_of):
    return mcsim.open(result_of(SCENARIO))


@pytest.fixture(scope="module")
def address(result, tmp_path_factory, coarse_pictures):
    with pytest.MonkeyPatch.context() as patch:
        # Still pictures take long, and other tests look at them.
        patch.setattr("mcsim.reporting.page._image", lambda _, text: Image("", text, False))
        patch.setattr(explorers, "MOST_EXACT", 100)  # The volume is then packed as a large one is.
        return mcsim.report(result, tmp_path_factory.mktemp("page") / "page.html").as_uri()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # Without a GPU, WebGL is drawn by SwiftShader. No name of a host can be resolved.
        options = ["--enable-unsafe-swiftshader", "--host-resolver-rules=MAP * ~NOTFOUND"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=options)


@pytest.fixture(scope="module")
def watched(browser, address):
    """The open page, and all that it did wrong."""
    page, faults = browser.new_page(viewport={"width": 1100, "height": 600}, offline=True), []
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("request", lambda ask: ask.url.startswith((address, "blob:")) or faults.append(ask.url))
    page.goto(address)
    return page, faults


@pytest.fixture
def page(watched):
    page, faults = watched
    yield page
    assert faults == []


def arrays_of(result, name):
    tally = result["tallies"][name]
    return tally["value"].values, tally["value_errors"].values


def test_pictures_wait_until_they_are_in_view(page):
    assert page.locator("#live-tally-2 > *").count() == 0
    Reader(page, "tally-2")
    assert page.locator("#live-tally-2 .js-plotly-plot").count() == 1


def test_a_curve_follows_its_sliders_and_menus(page, result):
    values, errors = arrays_of(result, "depth")  # by mua, source, material and z
    reader = Reader(page, "tally-2")
    reader.root.get_by_label("log scale").uncheck()
    reader.slide(MUA, 2)
    reader.choose("source", NAME)
    np.testing.assert_array_equal(reader.traces(0, "y")[1::2], values[2, 1])
    lines = reader.point_at(0, 0.5, values[2, 1, 0, 0])
    assert (
        lines[0] == f"absorption (1/mm): {words.measured(values[2, 1, 0, 0], errors[2, 1, 0, 0])}"
    )
    assert {f"source: {NAME}", "material: tissue", "z: 0 to 1 mm"} < set(lines)

    assert reader.root.locator(".legendtext").all_text_contents() == ["tissue", MATERIAL]
    reader.root.locator(".legendtoggle").last.click()
    page.wait_for_function("(plot) => plot.data[3].visible", arg=reader.plot(0).element_handle())
    assert reader.traces(0, "visible") == [None, None, "legendonly", "legendonly"]

    reader.choose("along", MUA)
    reader.slide("z", 1)
    np.testing.assert_array_equal(reader.traces(0, "y"), values[:, 1, :, 1].T)
    assert reader.traces(0, "visible") == [None, "legendonly"]


def test_a_volume_shows_the_slices_of_its_sliders(page, result):
    values, errors = arrays_of(result, NAME)  # by mua, source, t, z, y and x
    reader = Reader(page, "tally-1")
    total = np.tensordot(values[0, 0], [0.02, 0.98], (0, 0))
    assert reader.places("z", "y", "x") == np.unravel_index(total.argmax(), total.shape)
    np.testing.assert_allclose(10 ** reader.map(0), total[0], rtol=3e-3)
    assert "summed over t" in reader.root.text_content()

    reader.choose("source", NAME)
    assert reader.places("z", "y", "x") == (0, 1, 6)  # It has gone to this source's peak.
    for axis, index in ((MUA, 1), ("t", 2), ("z", 2), ("y", 3), ("x", 4)):
        reader.slide(axis, index)
    volume, error = values[1, 1, 1], errors[1, 1, 1]
    for number, cut in enumerate([volume[2], volume[:, 3], volume[:, :, 4]]):
        np.testing.assert_allclose(np.nan_to_num(10 ** reader.map(number)), cut, rtol=3e-3)

    first, *rest = reader.point_at(0, 3.5, -1.5)
    shown = re.fullmatch(r"fluence \(1/mm²/ns\): \(?(\S+) ± ([\d.]+)\)?(e\S+)?", first).groups("")
    assert float(shown[0] + shown[2]) == pytest.approx(volume[2, 1, 7], abs=error[2, 1, 7] / 15)
    assert float(shown[1] + shown[2]) == pytest.approx(error[2, 1, 7], rel=0.06)
    assert {"t: 0.02 to 1 ns", "x: 3 to 4 mm", "y: -2 to -1 mm", "z: 2 to 3 mm"} < set(rest)
    page.mouse.down()
    page.mouse.up()
    reader.root.get_by_text("x = 3 to 4 mm").wait_for()
    assert reader.places("z", "y", "x") == (2, 1, 7)

    reader.choose("show", "relative error")
    percent = np.divide(100 * error[2], volume[2], np.full((6, 8), np.nan), where=volume[2] > 0)
    np.testing.assert_allclose(10 ** reader.map(0), percent, rtol=1e-2)
    reader.click("go to the peak")
    assert reader.places("z", "y", "x") == np.unravel_index(volume.argmax(), volume.shape)


def test_outlines_are_those_of_the_slice(page):
    def paths():
        return reader.plot(0).evaluate("(plot) => (plot.layout.shapes ?? []).map((s) => s.path)")

    reader = Reader(page, "tally-1")
    reader.slide("z", 4)
    assert paths() == []
    reader.slide("z", 2)
    segments = np.array(re.findall(r"M(\S+?),(\S+?)[HV]([^M]+)", paths()[0]), float)
    np.testing.assert_allclose(segments, [[1, -1, 3], [1, 2, 3], [1, -1, 2], [3, -1, 2]], atol=1e-4)
    reader.click("outlines")
    assert paths() == []


def test_the_geometry_turns_and_hides_its_parts(page):
    reader = Reader(page, "geometry")
    scene = reader.plot(0)
    scene.scroll_into_view_if_needed()
    legend = scene.locator(".legendtext").all_text_contents()
    assert legend[:4] == ["tissue", MATERIAL, "sources", "beams"]
    assert f"bounds of {NAME}" in legend

    def eye():
        return scene.evaluate("(plot) => plot._fullLayout.scene.camera.eye")

    def picture():
        return scene.locator("canvas").first.screenshot()

    before, first = eye(), picture()
    box = scene.bounding_box()
    page.mouse.move(box["x"] + 300, box["y"] + 250)
    page.mouse.down()
    page.mouse.move(box["x"] + 450, box["y"] + 280, steps=2)
    page.mouse.up()
    turned, second = eye(), picture()
    assert turned != pytest.approx(before, abs=0.05) and second != first

    scene.locator(".legendtoggle").nth(1).click()
    page.wait_for_function("(plot) => plot.data[1].visible !== true", arg=scene.element_handle())
    assert reader.traces(0, "opacity")[0] < 1
    reader.click("see through outer materials")
    assert reader.traces(0, "opacity")[0] == 1
    assert reader.traces(0, "visible")[1] == "legendonly"
    assert eye() == pytest.approx(turned, abs=0.05)


def test_the_slices_of_the_geometry_name_its_materials(page):
    reader = Reader(page, "geometry")
    edges = reader.traces(2, "y")[0]
    reader.slide("z", np.searchsorted(edges, 2))
    assert reader.point_at(1, 2, 0.5)[0] == MATERIAL
    assert reader.point_at(1, -2, 0.5)[0] == "tissue"


def test_nothing_leads_away_from_the_page(page):
    buttons = page.locator(".modebar-btn").evaluate_all("(all) => all.map((b) => b.dataset.title)")
    assert buttons and not re.search("cloud|share|plotly", " ".join(buttons), re.IGNORECASE)
    assert page.locator("a:not([href^='#'])").count() == 0


def test_still_pictures_are_there_on_request_in_print_and_without_scripts(page, browser, address):
    def shows(page):
        section = page.locator("section", has=page.locator("#live-tally-2"))
        return [section.locator(part).first.is_visible() for part in (".live", "img")]

    assert shows(page) == [True, False]
    page.emulate_media(media="print")
    assert shows(page) == [False, True]
    page.emulate_media(media="screen")
    page.locator("#live-tally-2 ~ label").click()
    assert shows(page) == [True, True]

    plain = browser.new_page(java_script_enabled=False, offline=True)
    plain.goto(address)
    assert shows(plain) == [False, True]


POLARISED = """
histories: 3000
materials: {m: {mua: 0.1, mus: 2, phase: rayleigh}}
geometry: {layers: [{material: m, thickness: 2}]}
source: {polarization: [1, 1, 0, 0]}
tallies:
  image:
    score: image
    camera: {position: [0, 0, -9], size: [5, 3], pixels: [5, 3], na: 0.1}
    bins: {stokes: all}
"""


def test_a_stokes_parameter_has_a_signed_scale_and_errors_over_the_intensity(
    browser, result_of, tmp_path, no_images
):
    result, page = mcsim.open(result_of(POLARISED)), browser.new_page(offline=True)
    values, errors = arrays_of(result, "image")
    page.goto(mcsim.report(result, tmp_path / "page.html").as_uri())
    reader = Reader(page, "tally-1")
    assert reader.root.get_by_label("log scale").is_checked()
    reader.choose("stokes", "U")
    np.testing.assert_array_equal(reader.map(0), values[2])
    reach = np.abs(values[2]).max()
    assert reader.traces(0, "zmin") + reader.traces(0, "zmax") == [-reach, reach]
    reader.choose("show", "relative error")
    np.testing.assert_allclose(reader.map(0), 100 * errors[2] / values[0])
    page.close()
