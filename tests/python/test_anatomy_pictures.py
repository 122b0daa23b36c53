"""Plots with the geometry beneath them: crops, fading, isodose lines, bananas and probes."""

import numpy as np
import pytest
from matplotlib.collections import LineCollection
from matplotlib.colors import SymLogNorm
from matplotlib.patches import PathPatch, Polygon
from matplotlib.text import Text

import mcsim

# A speck of light in a wide block, off its middle and beside a buried ball.
BLOCK = """
histories: 10000
materials: {muscle: {mua: 0.5, mus: 2}, tumour: {mua: 1, mus: 2}}
geometry:
  voxels:
    shape: [80, 60, 40]
    spacing: 1
    fill: muscle
    paint: [{sphere: {center: [23, 40, 4], radius: 3}, material: tumour, name: target}]
source: {position: [20.5, 40.5, 0], pulse_energy: 1 mJ}
tallies: {dose: {score: fluence, bins: voxels}}
"""
# The pair lies at 45 degrees to the bins.
LAYERS = """
histories: 10000
materials: {fat: {mua: 0.1, mus: 1}, muscle: {mua: 0.1, mus: 1}}
geometry: {layers: [{material: fat, thickness: 2}, {material: muscle, thickness: 8}]}
detectors: {D: {position: [4, 4, 0], radius: 1.5}}
tallies:
  depth: {score: fluence, bins: {z: {from: 0, to: 10, count: 10}}}
  F: {score: fluence, derivatives: [mua], bins: {z: &ten {from: 0, to: 10, count: 10}, r: *ten}}
  J: {score: jacobian, bins: {x: &wide {from: -8, to: 12, count: 20}, y: *wide, z: *ten}}
"""
ROW = ", ".join(f"D{x}: {{position: [{x}, 0, 0], radius: 0.5}}" for x in range(1, 10))
PROBE = f"""
histories: 3000
materials: {{tissue: {{mua: 0.02, mus: 1}}}}
geometry: {{layers: [{{material: tissue, thickness: 5}}]}}
sources: {{A: {{position: [0, 0, 0]}}, B: {{position: [9.5, 0, 0]}}}}
detectors: {{{ROW}}}
"""
# The shield is as light as lung, and takes far more dose than the water.
SHIELDED = """
particle: xray
histories: 4000
materials: {water: water, shield: {element: Bi, density: 0.28}}
geometry:
  voxels:
    shape: [6, 6, 8]
    spacing: 4
    fill: water
    paint: [{box: {min: [0, 0, 0], max: [12, 24, 4]}, material: shield}]
source: {type: collimated, position: [12, 12, -100], size: [24, 24], distance: 100, energy: 60}
tallies:
  dose: {score: kerma, bins: voxels}
  image:
    score: image
    bins: {scatter: all}
    panel: {distance: 150, size: [40, 40], pixels: [48, 48]}
"""


def texts(figure):
    return "\n".join(text.get_text() for text in figure.findobj(Text))


def markers(axes):
    return {line.get_marker(): line.get_xydata()[0] for line in axes.lines}


def lines_of(axes):
    found = [each for each in axes.findobj(LineCollection) if each.get_label()[0] != "_"]
    return {each.get_label(): each.get_segments() for each in found}


def test_a_speck_is_cropped_and_faded_on_its_anatomy(opened):
    tally = opened(BLOCK)["tallies/dose"].isel(y=40)
    figure = mcsim.plot(opened(BLOCK), "dose")
    axes = figure.axes[1]
    noise = (tally["value_errors"] / tally["value"]).values
    low, high = axes.get_xlim()
    sure = tally["x"].values[(noise <= 0.3).any(axis=0)]
    assert low < sure.min() and sure.max() < high < low + 30
    opacity = axes.collections[0].get_alpha()
    assert (opacity[noise <= 0.3] == 1).all() and 0 < opacity[noise > 0.8].max() < 0.3
    assert np.allclose(markers(axes)["o"], [20.5, 0])
    outline = axes.findobj(PathPatch)[0].get_path().vertices
    assert np.nanmax(abs(np.hypot(*(outline - [23, 4]).T) - 3)) < 1
    assert all(word in texts(figure) for word in ("Cropped", "faded", "tumour", "muscle"))


def test_each_addition_can_be_turned_off(opened):
    off = dict.fromkeys(("anatomy", "optodes", "crop", "fade", "isodose"), False)
    figure = mcsim.plot(opened(BLOCK), "dose", at={"y": 40.5}, **off)
    axes = figure.axes[0]
    (mesh,) = axes.collections
    assert (axes.get_xlim(), mesh.get_alpha()) == ((0, 80), 1)
    assert not (axes.images or axes.lines or axes.texts or axes.patches)
    assert "Cropped" not in texts(figure) and "faded" not in texts(figure)


def test_a_run_that_is_all_noise_is_shown_whole_and_says_so(opened):
    result = opened(
        BLOCK.replace("10000", "30").replace("{position", "{type: disk, radius: 4, position")
    )
    figure = mcsim.plot(result, "dose", at={"y": 40.5})
    axes = figure.axes[0]
    scored = result["tallies/dose/x"][result["tallies/dose/value"].isel(y=40).any("z")]
    assert axes.collections[0].get_alpha() == 1 and "Mostly noise" in texts(figure)
    assert axes.get_xlim()[0] < scored.min() and scored.max() < axes.get_xlim()[1]


def test_isodose_lines_lie_at_their_values(opened):
    result = opened(BLOCK).copy(deep=True)
    tally = result["tallies/dose"]
    tally["value"].values[:] = 100 - np.hypot(tally["x"] - 40.5, tally["y"] - 30.5).values.T
    tally["value_errors"].values[:] = 0.1
    for options, label, radius in (({"isodose": [90]}, "90%", 10), ({"contours": [85]}, "85", 15)):
        axes = mcsim.plot(result, "dose", at={"z": 1}, **options).axes[0]
        (line,) = lines_of(axes)[label]
        assert np.allclose(np.hypot(*(line - [40.5, 30.5]).T), radius, atol=0.05)


def test_a_shield_takes_neither_the_slices_nor_the_scale_of_a_dose(opened):
    value = opened(SHIELDED)["tallies/dose/value"].values
    figure = mcsim.plot(opened(SHIELDED), "dose")
    assert value[0].max() > 20 * value[1:].max()
    assert value[1:].max() / 2 < figure.axes[0].collections[0].norm.vmax < 2 * value[1:].max()
    assert figure.axes[0].get_title() != "z = 0 to 4 mm" and "in tissue" in texts(figure)


def test_a_caption_tells_only_of_lines_that_are_drawn(opened):
    shown = texts(mcsim.plot(opened(BLOCK), "dose", at={"y": 40.5}, contours=[99]))
    assert "No line at 99" in shown.replace("\n", " ") and "Lines:" not in shown


def test_an_image_keeps_its_primary_and_averages_its_scatter(opened):
    parts = opened(SHIELDED)["tallies/image/value"]
    figure = mcsim.plot(opened(SHIELDED), "image")
    drawn = (
        figure.axes[0].collections[0].get_array().filled(0) - parts.sel(scatter="primary").values
    )
    scatter = (parts.sum("scatter") - parts.sel(scatter="primary")).values
    assert drawn.sum() == pytest.approx(scatter.sum(), rel=0.02)
    assert drawn.std() < 0.7 * scatter.std() and "scatter averaged" in texts(figure)


def test_the_views_of_one_row_are_a_sinogram_even_with_scatter_apart(opened):
    orbit = "energy: 60, orbit: {axis: [0, 1, 0], views: 12, separate: true}"
    scan = SHIELDED.replace("energy: 60", orbit).replace("48]", "1]").replace("4000", "50")
    axes = mcsim.plot(opened(scan), "image").axes[0]
    assert axes.collections[0].get_array().shape == (12, 48)


def test_a_lambertian_disk_is_drawn_as_its_face(opened):
    result = opened(
        BLOCK.replace("source: {", "source: {type: disk, radius: 4, spread: lambertian, ")
    )
    (face,) = mcsim.plot(result, "dose", at={"y": 40.5}).axes[0].findobj(Polygon)
    assert np.allclose(np.ptp(face.get_xy(), axis=0), [8, 0], atol=0.7)


def test_a_dose_with_regions_gets_its_histogram(opened):
    (axes,) = mcsim.plot(opened(BLOCK), "dose/dvh").axes
    level, share = axes.lines[0].get_data()
    band = axes.collections[0].get_paths()[0].vertices[:, 1]
    assert (band.min(), band.max()) == (0, 100)
    expected = mcsim.dose_volume(opened(BLOCK), "dose", level)["value"].values[0]
    assert np.allclose(share, 100 * expected) and (share[0], share[-1]) == (100, 0)


def test_a_curve_of_depth_marks_and_names_the_layers(opened):
    (axes,) = mcsim.plot(opened(LAYERS), "depth").axes
    middles = {text.get_text(): text.get_position()[0] for text in axes.texts}
    assert middles == pytest.approx({"fat": 0.1, "muscle": 0.6})
    swept = opened(LAYERS + "sweep: {geometry.layers.0.thickness: [2, 5]}")
    assert not mcsim.plot(swept, "depth").axes[0].texts  # No one face suits both curves.
    (axes,) = mcsim.plot(swept, "depth", at={"geometry.layers.0.thickness": 5}).axes
    assert axes.texts[0].get_position()[0] == pytest.approx(0.25)
    (axes,) = mcsim.plot(swept.sel({"geometry.layers.0.thickness": 5}), "depth").axes
    assert axes.texts[0].get_position()[0] == pytest.approx(0.25)


def test_signed_values_have_diverging_colours(opened):
    mesh = mcsim.plot(opened(LAYERS), "F/d_mua").axes[0].collections[0]
    assert isinstance(mesh.norm, SymLogNorm) and mesh.norm(0) == 0.5
    assert mesh.get_array().max() < 0


def test_a_jacobian_is_sliced_through_both_optodes(opened):
    axes = mcsim.plot(opened(LAYERS), "J").axes[0]
    half = np.hypot(4, 4) / 2
    assert np.allclose([markers(axes)["o"], markers(axes)["s"]], [[-half, 0], [half, 0]])
    mesh = axes.collections[0]
    along, depth = mesh.get_coordinates()[0, :, 0], mesh.get_coordinates()[:, 0, 1]
    drawn = mesh.get_array()[np.searchsorted(depth, 1.5), np.searchsorted(along, 0.7)]
    assert drawn == opened(LAYERS)["tallies/J/value"].sel(x=2.5, y=2.5, z=1.5).item()
    whole = mcsim.plot(opened(LAYERS), "J", crop=False, anatomy=False).axes[0]
    assert (whole.get_xlabel(), whole.get_xlim()) == ("x (mm)", (-8, 12))


def test_many_pairs_are_drawn_against_their_separation(opened):
    (axes,) = mcsim.plot(opened(PROBE), "detectors").axes
    separations, readings = axes.lines[0].get_data()
    assert separations.tolist() == [*range(1, 10), *np.arange(8.5, 0, -1)]
    assert np.array_equal(
        np.nan_to_num(readings), opened(PROBE)["tallies/detectors/value"].values.ravel()
    )
    assert (axes.get_xlabel(), axes.get_yscale()) == ("separation (mm)", "log")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fade": 30}, "between 0 and 1"),
        ({"isodose": 50}, "a list of numbers"),
        ({"isodose": [0]}, "percentages"),
        ({"isodose": [50], "contours": [1]}, "not both"),
        ({"contours": [1], "tally": "depth"}, "no map of space"),
    ],
)
def test_bad_choices_are_refused(opened, options, message):
    with pytest.raises(ValueError, match=message):
        mcsim.plot(opened(LAYERS), **options)
