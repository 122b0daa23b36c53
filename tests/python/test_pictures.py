import shutil
import warnings
from functools import cache
from itertools import pairwise

import h5py
import numpy as np
import pytest
from matplotlib.collections import QuadMesh
from matplotlib.colors import LogNorm
from matplotlib.text import Text

import mcsim
from mcsim import words
from mcsim.pictures import composing, searching, views

SLAB = """
histories: 2000
materials: {tissue: {mua: 1, mus: 9, g: 0.75}}
geometry: {layers: [{material: tissue, thickness: 1}]}
"""
BINNED = (
    SLAB
    + """
tallies:
  depth: {score: absorption, bins: {z: {edges: [0, 0.1, 0.5, 1]}}}
  radial: {score: reflectance, bins: {r: {from: 0, to: 20, count: 100}}}
  map: {score: fluence, bins: {z: {edges: [0, 0.1, 0.5, 1, 2]}, r: {edges: [0, 0.1, 1, 3]}}}
  timed:
    score: fluence
    bins: {t: {edges: [0, 0.002, 0.01, 9]}, z: {edges: [0, 0.1, 0.5, 1, 2]},
           r: {edges: [0, 0.1, 1, 3]}}
  total: {score: absorption}
  one_bin: {score: absorption, bins: {z: {edges: [0, 1]}}}
  missed: {score: fluence, bins: {z: {from: 5, to: 6, count: 2}, r: {from: 0, to: 1, count: 2}}}
  long: {score: absorption, bins: {z: {from: 0, to: 1, count: 12000}}}
"""
)
# Only the voxel from (4, 1, 2) to (6, 2, 2.5) absorbs.
ONE_VOXEL = """
histories: 2000
materials: {clear: {mus: 1}, black: {mua: 1, mus: 1}}
geometry:
  voxels:
    shape: [3, 5, 7]
    spacing: [2, 1, 0.5]
    fill: clear
    paint: [{box: {min: [4, 1, 2], max: [6, 2, 2.5]}, material: black}]
source: {position: [5, 1.5, 0]}
tallies:
  absorbed: {score: absorption, bins: voxels}
  movie: {score: fluence, bins: {voxels: all, t: {edges: [0, 0.005, 1]}}}
"""
STUDY = (
    SLAB
    + """
sources: {_left: {position: [0, 0, 0]}, "$\\\\no^$": {position: [1, 0, 0]}}
detectors:
  never: {position: [99, 0, 0], radius: 1}
  "_a $x$": {position: [0.5, 0, 0], radius: 1}
tallies:
  depth: {score: absorption, bins: {z: {from: 0, to: 1, count: 4}}}
  banana: {score: jacobian, bins: {z: {from: 0, to: 1, count: 4}, x: {from: 0, to: 1, count: 3}}}
sweep: {materials.tissue.mua: [1, 0.01, 0.1]}
"""
)
CORE = """
particle: neutron
histories: 200
eigenvalue: {generations: 12, inactive: 4}
materials: {fuel: {total: 0.3264, scatter: 0.225216, nu_fission: 0.264384, chi: 1}}
geometry: {solids: [{sphere: {center: [0, 0, 0], radius: 6}, material: fuel}]}
source: {type: isotropic}
"""
CAPTURES = """
particle: neutron
histories: 200
units: {length: cm}
nuclear_data: DATA
materials: {m: {nuclides: {H1: 0.7, U235: 0.01}}}
geometry: {layers: [{material: m, thickness: 4}]}
source: {energy: 1 MeV}
tallies:
  whole: {score: reaction_rate, reaction: capture,
          bins: {z: &z {edges: [0, 1, 4]}, r: &r {edges: [0, 1, 9]}}}
  parts: {score: reaction_rate, reaction: capture, bins: {nuclide: all, z: *z, r: *r}}
  twice: {score: reaction_rate, reaction: capture, bins: {nuclide: [U235, U], z: *z, r: *r}}
  spectra: {score: fluence, bins: {energy: &e {from: 1e-8, to: 2e8, count: 32, scale: log}, z: *z}}
  summed: {score: fluence, bins: {energy: *e, z: *z, r: *r}}
"""


@pytest.fixture(scope="module")
def opened(result_of):
    return cache(lambda scenario: mcsim.open(result_of(scenario)))


@pytest.fixture
def captures(opened, root):
    return opened(CAPTURES.replace("DATA", str(root / "tests" / "data" / "nuclides")))


def texts(figure):
    return "\n".join(text.get_text() for text in figure.findobj(Text))


def mesh_of(axes):
    (mesh,) = [each for each in axes.collections if isinstance(each, QuadMesh)]
    corners = mesh.get_coordinates()
    return corners[0, :, 0].tolist(), corners[:, 0, 1].tolist(), mesh


def legend_of(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


def test_a_curve_steps_at_its_bin_edges_inside_its_error_band(opened):
    tally = opened(BINNED)["tallies/depth"]
    (axes,) = mcsim.plot(opened(BINNED), "depth").axes
    assert axes.lines[0].get_xdata().tolist() == [0, 0.1, 0.1, 0.5, 0.5, 1]
    assert np.array_equal(axes.lines[0].get_ydata()[::2], tally["value"])
    band = set(axes.collections[0].get_paths()[0].vertices[:, 1])
    value, error = tally["value"].values, tally["value_errors"].values
    assert band == {*(value - error), *(value + error)}
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("z (mm)", "absorption (1/mm)")
    assert axes.get_yscale() == "linear"


def test_a_wide_range_gets_a_log_scale_with_gaps_for_empty_bins(opened):
    (axes,) = mcsim.plot(opened(BINNED), "radial").axes
    empty = opened(BINNED)["tallies/radial/value"].values == 0
    assert axes.get_yscale() == "log"
    assert empty.any() and np.array_equal(np.isnan(axes.lines[0].get_ydata()[::2]), empty)
    assert mcsim.plot(opened(BINNED), "radial", log=False).axes[0].get_yscale() == "linear"


def test_a_map_is_to_scale_with_depth_down_and_empty_bins_masked(opened):
    axes, bar = mcsim.plot(opened(BINNED), "map").axes
    across, up, mesh = mesh_of(axes)
    value = opened(BINNED)["tallies/map/value"].values
    assert (across, up) == ([0, 0.1, 1, 3], [0, 0.1, 0.5, 1, 2])
    assert np.array_equal(mesh.get_array().filled(0), value)
    assert mesh.get_array().mask[-1].all()
    assert isinstance(mesh.norm, LogNorm)
    assert axes.get_aspect() == 1 and axes.yaxis_inverted()
    assert bar.get_ylabel() == "fluence (1/mm²)"
    assert "Bins with no score have no colour." in texts(axes.figure)


def test_a_sum_over_time_equals_the_tally_without_time_bins(opened):
    axes, bar = mcsim.plot(opened(BINNED), "timed").axes
    expected = opened(BINNED)["tallies/map/value"].values
    assert np.allclose(mesh_of(axes)[2].get_array().filled(0), expected, rtol=1e-4)
    assert "summed over t, 0 to 9 ns" in axes.get_title()
    assert bar.get_ylabel() == "fluence (1/mm²)"


def test_captions_keep_the_lowest_edge_of_logarithmic_bins(captures):
    assert "summed over energy, 1e-08 to " in texts(mcsim.plot(captures, "summed"))
    assert "the bins span energy = 1e-08 to " in texts(mcsim.plot(captures, "spectra"))


def test_a_map_is_summed_over_nuclides_unless_they_overlap(captures):
    axes = mcsim.plot(captures, "parts").axes[0]
    assert "summed over nuclide" in axes.get_title()
    assert np.allclose(mesh_of(axes)[2].get_array(), captures["tallies/whole/value"], rtol=1e-3)
    assert "nuclide = U235" in mcsim.plot(captures, "twice").axes[0].get_title()


def test_a_map_of_relative_errors(opened):
    tally = opened(BINNED)["tallies/map"]
    mesh = mesh_of(mcsim.plot(opened(BINNED), "map", relative_error=True).axes[0])[2]
    assert np.allclose(mesh.get_array()[:3], (tally["value_errors"] / tally["value"])[:3])
    assert mesh.get_array().mask[-1].all()
    assert "independent" in texts(mcsim.plot(opened(BINNED), "timed", relative_error=True))


def test_at_fixes_an_axis_or_keeps_a_range(opened):
    (axes,) = mcsim.plot(opened(BINNED), "map", at={"r": 0.5, "z": slice(0.2, 1)}).axes
    assert "r = 0.1 to 1 mm" in axes.get_title()
    assert axes.lines[0].get_xdata().tolist() == [0.1, 0.5, 0.5, 1]
    expected = opened(BINNED)["tallies/map/value"][1:3, 1]
    assert np.array_equal(axes.lines[0].get_ydata()[::2], expected)


def test_scalars_single_bins_and_tallies_with_no_hits(opened):
    total = opened(BINNED)["tallies/total"]
    shown = texts(mcsim.plot(opened(BINNED), ["total", "one_bin", "missed"]))
    assert words.measured(total["value"].item(), total["value_errors"].item()) in shown
    assert "one_bin\nz = 0 to 1 mm" in shown
    assert "nothing scored" in shown


def test_averaging_many_bins_keeps_their_total(opened):
    (axes,) = mcsim.plot(opened(BINNED), "long").axes
    x, y = axes.lines[0].get_data()
    assert len(x) == 2 * 4000 and "means of 3 bins" in axes.get_title()
    absorbed = opened(BINNED)["summary/absorbed"].item()
    assert np.nansum((x[1::2] - x[::2]) * y[::2]) == pytest.approx(absorbed, rel=1e-4)


@pytest.mark.parametrize("most_read", [1 << 24, 50])
def test_slices_show_one_absorbing_voxel_in_its_place(opened, monkeypatch, most_read):
    monkeypatch.setattr(searching, "MOST_READ", most_read)
    *slices, _ = mcsim.plot(opened(ONE_VOXEL), "absorbed").axes
    places = {"x (mm)": [4, 6], "y (mm)": [1, 2], "z (mm)": [2, 2.5]}
    for axes in slices:
        across, up, mesh = mesh_of(axes)
        ((row, column),) = np.argwhere(~mesh.get_array().mask)
        assert across[column : column + 2] == places[axes.get_xlabel()]
        assert up[row : row + 2] == places[axes.get_ylabel()]
        assert mesh.norm is mesh_of(slices[0])[2].norm
        assert axes.get_aspect() == 1
        assert axes.yaxis_inverted() == (axes.get_ylabel() == "z (mm)")
    titles = [axes.get_title() for axes in slices]
    assert titles == ["z = 2 to 2.5 mm", "y = 1 to 2 mm", "x = 4 to 6 mm"]


@pytest.mark.parametrize(
    ("source", "is_depth"),
    [
        ("{position: [5, 1.5, 0], direction: [0.5, 0, 1]}", True),
        ("{position: [5, 1.5, 3.5], direction: [0, 0, -1]}", False),
        ("{position: [5, 1.5, 9], snap: true}", False),
        ("{mix: [{position: [5, 1.5, 0]}, {type: isotropic, position: [5, 1.5, 1]}]}", False),
    ],
)
def test_z_runs_down_only_where_it_is_depth(opened, source, is_depth):
    result = opened(ONE_VOXEL.replace("{position: [5, 1.5, 0]}", source))
    (axes, _) = mcsim.plot(result, "absorbed", at={"y": 1.5}).axes
    assert (axes.get_ylabel(), axes.yaxis_inverted()) == ("z (mm)", is_depth)


def test_slices_go_through_a_chosen_point_and_time(opened):
    figure = mcsim.plot(opened(ONE_VOXEL), "movie", at={"t": 0.5}, through=(1, 4.5, 0.2))
    value = opened(ONE_VOXEL)["tallies/movie/value"].values[1]
    for axes, plane in zip(figure.axes[:3], (value[0], value[:, 4], value[:, :, 0]), strict=True):
        assert np.array_equal(mesh_of(axes)[2].get_array().filled(0), plane)
    assert "t = 0.005 to 1 ns" in texts(figure)


def test_a_volume_too_large_to_sum_is_shown_at_one_time(opened, monkeypatch):
    monkeypatch.setattr(views, "MOST_SUMMED", 200)
    shown = texts(mcsim.plot(opened(ONE_VOXEL), "movie"))
    assert "t = 0 to 0.005 ns" in shown and "summed" not in shown


def test_only_slices_of_a_huge_tally_are_read(result_of, tmp_path, monkeypatch):
    path = shutil.copy(result_of(ONE_VOXEL), tmp_path)
    side = 400
    with h5py.File(path, "a") as file:
        group = file["tallies"].create_group("huge")
        group.create_dataset("side", data=[0, 1]).make_scale()
        for name in "zyx":
            group.create_dataset(name, data=np.arange(side) + 0.5).make_scale()
            bounds = group.create_dataset(f"{name}_bounds", data=np.c_[0.0:side, 1 : side + 1])
            bounds.dims[0].attach_scale(group[name])
            bounds.dims[1].attach_scale(group["side"])
        for name in ("value", "value_errors"):
            array = group.create_dataset(name, (side,) * 3, "f8", chunks=(32, 32, 32))
            array.attrs.update(units="1", long_name="fluence")
            array[:3, 7, 300] = [1, 2, 3]
            for dimension, axis in zip(array.dims, "zyx", strict=True):
                dimension.attach_scale(group[axis])
    sizes, read = [], h5py.Dataset.__getitem__

    def counted(array, key):
        values = read(array, key)
        sizes.append(np.size(values))
        return values

    monkeypatch.setattr(h5py.Dataset, "__getitem__", counted)
    titles = [axes.get_title() for axes in mcsim.plot(path, "huge").axes[:3]]
    assert titles == ["z = 2 to 3", "y = 7 to 8", "x = 300 to 301"]
    assert side**2 <= sum(sizes) < 30 * side**2


def test_sweep_curves_are_sorted_and_say_what_is_fixed(opened):
    (axes,) = mcsim.plot(opened(STUDY), "summary.reflected").axes
    reflected = opened(STUDY)["summary/reflected"].values
    assert axes.lines[1].get_xdata().tolist() == [0.01, 0.1, 1]
    assert np.array_equal(axes.lines[1].get_ydata(), reflected[[1, 2, 0], 1])
    assert (axes.get_xscale(), axes.get_xlabel()) == ("log", "materials.tissue.mua (1/mm)")
    (axes,) = mcsim.plot(opened(STUDY), "depth", at={"source": "_left"}).axes
    assert axes.get_title() == "depth\nsource = _left"
    assert legend_of(axes) == ["1 /mm", "0.01 /mm", "0.1 /mm"]


def test_a_few_swept_values_are_points_and_a_wide_fall_has_a_log_scale(opened):
    result = opened(STUDY).copy(deep=True)
    for top, scale in ((0.3, "log"), (0.9, "linear")):
        result["summary/reflected"].values[:] = top / np.array([[30], [1], [5]])
        (axes,) = mcsim.plot(result, "summary.reflected").axes
        assert (axes.get_yscale(), axes.lines[0].get_linestyle()) == (scale, "None")


def test_long_numbers_under_a_chart_stay_apart(opened):
    sweep = "sweep: {source.position.0: [2000.05, 2000.1, 2000.15, 2000.2]}"
    figure = mcsim.plot(opened(SLAB + sweep), "summary")
    figure.draw_without_rendering()
    boxes = [label.get_window_extent() for label in figure.axes[0].get_xticklabels()]
    assert len(boxes) > 2 and all(a.x1 + 5 < b.x0 for a, b in pairwise(boxes))


def test_a_few_frequencies_get_a_map_each_and_a_steady_source_gives_rates(opened):
    bins = "{frequency: [0, 500], z: &two {edges: [0, 0.5, 1]}, r: *two}"
    result = opened(
        SLAB + f"source: {{power: 1 W}}\ntallies: {{F: {{score: fluence, bins: {bins}}}}}"
    )
    shown = texts(mcsim.plot(result, "F"))
    assert all(f"frequency = {each} MHz" in shown for each in (0, 500))
    assert "fluence rate (W/mm²)" in shown
    assert len(mcsim.plot(result, "F", at={"frequency": 500}).axes) == 2


def test_readings_are_points_with_error_bars_by_name(opened):
    at = {"materials.tissue.mua": 0.1, "source": "_left"}
    (axes,) = mcsim.plot(opened(STUDY), "detectors", at=at).axes
    readings = opened(STUDY)["tallies/detectors"]
    value, error = readings["value"].values[2, 0], readings["value_errors"].values[2, 0]
    assert [label.get_text() for label in axes.get_yticklabels()] == ["never", "_a $x$"]
    assert np.array_equal(axes.lines[0].get_xdata(), value)
    bar = axes.collections[0].get_segments()[1][:, 0]
    assert np.allclose(bar, [value[1] - error[1], value[1] + error[1]])


def test_a_jacobian_starts_at_a_pair_with_scores(opened):
    assert "pair = _left/_a $x$" in mcsim.plot(opened(STUDY), "banana").axes[0].get_title()


def test_names_are_drawn_as_they_are(opened):
    figure = mcsim.plot(opened(STUDY), ["depth", "detector_paths"])
    assert legend_of(figure.axes[0]) == ["_left", "$\\no^$"]
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_characters_that_no_font_has_give_one_warning(opened):
    result = opened(SLAB + "tallies: {\U0010fffc\U0010fffd: {score: absorption}}")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        mcsim.plot(result)._repr_png_()
    assert ["no installed font" in str(each.message) for each in caught] == [True]


def test_dozens_of_detectors_become_a_map(opened):
    places = ", ".join(f"d{i}: {{position: [{i / 20}, 0, 0], radius: 0.2}}" for i in range(40))
    result = opened(SLAB + f"detectors: {{{places}}}")
    axes = mcsim.plot(result, "detector_times").axes[0]
    value = result["tallies/detector_times/value"].values
    assert np.array_equal(mesh_of(axes)[2].get_array().filled(0), value)
    assert axes.get_xscale() == "log" and axes.get_xlim()[1] < 1


def test_a_figure_says_how_many_tallies_it_leaves_out(opened, monkeypatch):
    monkeypatch.setattr(composing, "MOST_PANELS", 2)
    figure = mcsim.plot(opened(BINNED))
    assert len(figure.axes) == 2 and "The first 2 of 8" in texts(figure)


def test_without_tallies_the_summary_is_drawn(opened):
    (axes,) = mcsim.plot(opened(SLAB)).axes
    names = [label.get_text() for label in axes.get_yticklabels()]
    assert names[:3] == ["reflected", "transmitted", "absorbed"]
    assert axes.lines[0].get_xdata()[:3].sum() == pytest.approx(1, abs=1e-3)


def test_a_sweep_to_infinity_keeps_its_last_point(opened):
    result = opened(SLAB + "sweep: {geometry.layers.0.thickness: [1, inf]}")
    (axes,) = mcsim.plot(result, "summary.absorbed").axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["1", "inf"]


def test_generations_mark_the_inactive_ones(opened):
    result = opened(CORE + "sweep: {geometry.solids.0.sphere.radius: [5, 6]}")
    k, entropy = mcsim.plot(result, "generations", at={"geometry.solids.0.sphere.radius": 6}).axes
    assert np.array_equal(k.lines[0].get_ydata(), result["generations/k"][1])
    assert np.array_equal(entropy.lines[0].get_ydata(), result["generations/entropy"][1])
    assert k.lines[1].get_ydata()[0] == result["summary/k_eff"][1]
    assert k.lines[1].get_xdata()[0] == 3.5
    assert legend_of(k)[0] == "inactive"


def test_a_checkpoint_is_flagged_and_starts_at_a_case_with_values(opened):
    result = opened(STUDY).copy(deep=True)
    result.attrs["complete"] = 0
    result["tallies/depth/value"].values[0] = np.nan
    shown = texts(mcsim.plot(result, "depth"))
    assert "Incomplete" in shown and "materials.tissue.mua = 0.01 /mm" in shown
    assert "no values" in texts(mcsim.plot(result, "depth", at={"materials.tissue.mua": 1}))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tally": "dept"}, "no tally 'dept'; there are depth, banana, detectors"),
        (
            {"tally": "depth", "at": {"t": 1}},
            "no axis 't'; there are materials.tissue.mua, source, z",
        ),
        ({"at": {"source": "up"}}, "it has _left"),
        ({"at": {"z": 7}}, "outside the bins"),
        ({"at": {"z": "7:8"}}, "no bin of z"),
        ({"at": {"materials.tissue.mua": "0:1"}}, "not a range"),
        ({"through": (0, 0)}, "x, y and z"),
        ({"through": (0, 0, 0)}, "no volume"),
    ],
)
def test_bad_choices_are_refused(opened, options, message):
    with pytest.raises(ValueError, match=message):
        mcsim.plot(opened(STUDY), **options)


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (0.123456, 0.00123, "0.1235 ± 0.0012"),
        (0.5, 0.0, "0.5"),
        (1.597e-4, 9.8e-7, "(1.5970 ± 0.0098)e-4"),
        (-5.7e-7, 5.4e-6, "(-0.6 ± 5.4)e-6"),
        (120.0, 11.0, "120 ± 11"),
        (0.25, np.nan, "0.25 ± unknown"),
        (np.nan, np.nan, "no value"),
    ],
)
def test_values_are_rounded_to_their_errors(value, error, text):
    assert words.measured(value, error) == text
