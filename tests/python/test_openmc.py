"""Models of OpenMC, in made-up nuclides."""

import h5py
import numpy as np
import pytest

import mcsim
from mcsim.anatomy.inputs import opened
from validation import toy_nuclides as toy

# Black is one collision in a centimetre, and every collision absorbs.
MATERIALS = """<materials><cross_sections>library</cross_sections>
  <material id="1" name="black"><density units="sum"/><nuclide name="B10" ao="0.1"/></material>
  <material id="2" name="fuel"><density units="g/cc" value="3"/>
    <nuclide name="U235" wo="1"/><nuclide name="H1" wo="0.2"/><sab name="c_H_toy"/></material>
  <material id="3"><density units="sum"/><nuclide name="Unused99" ao="1"/></material>
</materials>"""
FIXED = "<run_mode>fixed source</run_mode><particles>1000</particles><batches>100</batches>"
CRITICAL = "<particles>1000</particles><batches>45</batches><inactive>5</inactive>"
BALL = '<surface id="9" type="sphere" coeffs="0 0 0 9" boundary="vacuum"/>'
FILLINGS = '<cell id="1" universe="1" material="void"/><cell id="2" universe="2" material="1"/>'
BLACK_BALL = f'{BALL}<cell id="1" material="1" region="-9"/>'


@pytest.fixture
def model(tmp_path):
    (tmp_path / "library").mkdir()
    toy.write_reactor(tmp_path / "library")
    toy.write_nuclide(tmp_path / "library", "B10", 10, toy.EVERYWHERE, {102: (10,)})

    def write(geometry, settings=FIXED, tallies=""):
        path = tmp_path / "model.xml"
        path.write_text(
            f"<model>{MATERIALS}\n<geometry>{geometry}</geometry>\n"
            f"<settings>{settings}</settings>\n<tallies>{tallies}</tallies></model>"
        )
        return path

    return write


def run(path, **options):
    return mcsim.run(path, quiet=True, **options)


def source(space="0 0 0", rest=""):
    space = space if "<" in space else f'<space type="point" parameters="{space}"/>'
    return f"<source>{space}{rest}</source>"


def near(group, name, expected, other_error=0):
    error = np.hypot(group[f"{name}_errors"].values, other_error)
    assert np.all(error <= 0.03 * np.max(expected))
    return np.all(np.abs(group[name].values - expected) <= 4.5 * error + 1e-5 * np.max(expected))


def is_black(path, points):
    with opened(path, {}, {}) as (study, case):
        anatomy = study.anatomy(case)
        return [anatomy.materials[one] == "black" for one in anatomy.sample(points).material]


ROOT_3 = np.sqrt(3)


@pytest.mark.parametrize(
    ("lattice", "black", "clear"),
    [
        (
            '<lattice id="5" dimension="2 2 2" pitch="2 2 2" lower_left="-2 -2 -2" outer="1">'
            "<universes>1 2 1 1  1 1 1 1</universes></lattice>",
            [1, 1, -1],
            [[1, -1, -1], [-1, 1, -1], [1, 1, 1], [3, 1, -1]],
        ),
        (
            '<hex_lattice id="5" n_rings="2" pitch="2" center="1 0" outer="1">'
            "<universes>1  1 2  1  1 1  1</universes></hex_lattice>",
            [1 + ROOT_3, 1, 0],
            [[1 + ROOT_3, -1, 0], [1 - ROOT_3, 1, 0], [1, 2, 0]],
        ),
        (
            '<hex_lattice id="5" n_rings="2" n_axial="2" orientation="x" pitch="2 3" outer="1"'
            ' center="1 0 0"><universes>1 1 1 1 1 1 1  1 2 1 1 1 1 1</universes></hex_lattice>',
            [2, ROOT_3, 1],
            [[2, -ROOT_3, 1], [0, ROOT_3, 1], [2, ROOT_3, -1]],
        ),
    ],
)
def test_tiles_lie_where_openmc_puts_them(model, lattice, black, clear):
    geometry = f'{BALL}{FILLINGS}{lattice}<cell id="3" fill="5" region="-9"/>'
    assert is_black(model(geometry), [black, *clear]) == [True] + [False] * len(clear)
    # Flights through the tiles beyond the lattice end too, however they graze it.
    summary = run(model(geometry, FIXED + source("4 4 4")), histories=100_000)["summary"]
    assert summary["escaped"] + summary["absorbed"] == pytest.approx(1, abs=1e-6)
    assert summary["absorbed"] > 0


@pytest.mark.parametrize(
    ("rotation", "place"),
    [("0 0 90", [0, 3, 0]), ("90 0 90", [0, 0, 3]), ("0 1 0 -1 0 0 0 0 1", [0, 3, 0])],
)
def test_a_fill_is_turned_as_in_openmc(model, rotation, place):
    geometry = f"""{BALL}<surface id="1" type="sphere" coeffs="3 0 0 1"/>
      <cell id="1" universe="1" material="1" region="-1"/>
      <cell id="2" universe="1" material="void" region="~(-1)"/>
      <cell id="3" fill="1" region="-9" rotation="{rotation}" translation="1 1 0"/>"""
    assert is_black(model(geometry), np.add([place, [3, 0, 0]], [1, 1, 0])) == [True, False]


@pytest.mark.parametrize(
    ("kind", "coefficients", "chord"),
    [
        ("sphere", "0 0 4 2", 2 * np.sqrt(3)),
        ("y-cylinder", "0 4 2", 2 * np.sqrt(3)),
        ("x-cone", "0 0 4 2.25", 3),
        ("quadric", "1 1 4 0 0 0 0 0 -32 59", 2),
    ],
)
def test_a_beam_crosses_each_surface_by_its_chord(model, kind, coefficients, chord):
    geometry = f"""{BALL}<surface id="1" type="{kind}" coeffs="{coefficients}"/>
      <surface id="2" type="z-plane" coeffs="7"/><surface id="3" type="plane" coeffs="0 0 2 15"/>
      <cell id="1" material="1" region="-9(-1 | 2-3)"/>
      <cell id="2" material="void" region="-9 ~(-1 | 2 -3)"/>"""
    beam = source("1 0 0", '<angle type="monodirectional" reference_uvw="0 0 1"/>')
    assert near(run(model(geometry, FIXED + beam))["summary"], "escaped", np.exp(-chord - 0.5))


def box_of(boundary):
    planes = [
        f'<surface id="{2 * axis + side + 1}" type="{"xyz"[axis]}-plane" coeffs="{4 * side - 2}"'
        f' boundary="{boundary}" periodic_surface_id="{2 * axis + 2 - side}"/>'
        for axis in range(3)
        for side in range(2)
    ]
    return "".join(planes) + '<cell id="1" material="2" region="1 -2 3 -4 5 -6"/>'


def test_closed_boundaries_give_the_k_of_an_infinite_medium(model):
    vast = '<surface id="1" type="sphere" coeffs="0 0 0 1e4" boundary="vacuum"/>'
    endless = run(model(f'{vast}<cell id="1" material="2" region="-1"/>', CRITICAL))["summary"]
    for boundary in "reflective", "white", "periodic":
        summary = run(model(box_of(boundary), CRITICAL))["summary"]
        assert near(summary, "k_eff", endless["k_eff"].item(), endless["k_eff_errors"].item())


def test_tallies_on_cells_and_meshes_with_a_mix_of_sources(model):
    geometry = f"""{BALL}<surface id="1" type="sphere" coeffs="0 0 0 1"/>
      <cell id="1" name="core" material="1" region="-1"/>
      <cell id="2" material="1" region="1 -9"/>"""
    sources = """
      <source strength="1"><energy type="discrete" parameters="1e3 1e6 0.5 0.5"/></source>
      <source strength="3"><energy type="normal" parameters="14e6 1e5"/></source>"""
    tallies = """<mesh id="1" dimension="2 1" lower_left="-9 -9" upper_right="9 9"/>
      <filter id="1" type="cell" bins="1 2"/><filter id="2" type="mesh" bins="1"/>
      <filter id="3" type="energy" bins="0 1e4 2e6 2e7"/>
      <tally id="1" name="by cell" filters="1" scores="(n,gamma) flux"/>
      <tally id="2" filters="2 3" scores="absorption" nuclides="B10"/>"""
    result = run(model(geometry, FIXED + sources, tallies))["tallies"]
    assert set(result.children) == {"by_cell_n_gamma", "by_cell_flux", "tally_2"}
    captures = result["by_cell_n_gamma"].to_dataset().sel(region=["core", "cell_2"])
    assert near(captures, "value", -4 * np.diff(np.exp([0, -1, -9])))
    mesh = result["tally_2"].to_dataset()[["value", "value_errors"]].squeeze().transpose("x", ...)
    assert near(mesh * 9 * 18 * np.diff([0, 10, 2e3, 2e4]), "value", [[0.25, 0.25, 1.5]] * 2)


def test_a_multigroup_model_takes_its_source_and_filter_in_groups(model, tmp_path):
    with h5py.File(tmp_path / "groups.h5", "w") as file:
        file.attrs.update({"filetype": np.bytes_("mgxs"), "version": [1, 0], "energy_groups": 2})
        file.attrs["group structure"] = [0, 1, 2e7]
        entry = file.create_group("absorber")
        words = {"representation": "isotropic", "scatter_format": "legendre"}
        words["scatter_shape"] = "[G][G'][Order]"
        entry.attrs.update({name: np.bytes_(word) for name, word in words.items()})
        entry.attrs.update(fissionable=0, order=0)
        entry["kTs/294K"] = toy.KT
        entry["294K/total"] = entry["294K/absorption"] = [2.0, 4.0]
        for name, values in ("g_min", [1, 2]), ("g_max", [1, 2]), ("scatter_matrix", [0.0, 0.0]):
            entry[f"294K/scatter_data/{name}"] = values
    energies = source(rest='<energy type="discrete" parameters="0.5 1e6 1 3"/>')
    path = model(
        BLACK_BALL,
        f"{FIXED}<energy_mode>multi-group</energy_mode>{energies}",
        '<tally id="1" scores="flux"><filter type="energy" bins="0 1 2e7"/></tally>',
    )
    materials = """<materials><cross_sections>groups.h5</cross_sections><material id="1">
      <density units="macro" value="1"/><macroscopic name="absorber"/></material></materials>"""
    path.write_text(path.read_text().replace(MATERIALS, materials))
    assert near(run(path)["tallies/tally_1"], "value", [0.75 / 2, 0.25 / 4])


def test_a_folder_and_a_converted_model_give_the_same_bits(model, command, tmp_path):
    whole = run(model(box_of("reflective"), CRITICAL), histories=100)["generations/k"].values
    command("convert", "model.xml", "-o", "converted.yaml", cwd=tmp_path)
    (tmp_path / "model.xml").unlink()
    parts = {
        "materials": MATERIALS,
        "geometry": f"<geometry>{box_of('reflective')}</geometry>",
        "settings": f"\ufeff<settings><eigenvalue>{CRITICAL}</eigenvalue>\r\n</settings>",
    }
    for name, text in parts.items():
        (tmp_path / f"{name}.xml").write_text(text, encoding="utf-8")
    for path in tmp_path, tmp_path / "geometry.xml", tmp_path / "converted.yaml":
        np.testing.assert_array_equal(run(path, histories=100)["generations/k"], whole)


@pytest.mark.parametrize(
    ("geometry", "settings", "tallies", "message"),
    [
        (BLACK_BALL + '<surface id="1" type="z-torus"/>', "", "", r"model.xml:7: .*'z-torus'"),
        (BLACK_BALL + "<dagmc_universe/>", "", "", "'dagmc_universe' in <geometry> is not"),
        (BLACK_BALL.replace('"vacuum"', '"reflective" albedo="0.5"'), "", "", "'albedo'"),
        (BLACK_BALL.replace('"1" region', '"3" region'), "", "", "'Unused99'.* library"),
        (BLACK_BALL.replace("0 0 0 9", "0 0 0 9,5"), "", "", "'9,5' .* not a number"),
        (BLACK_BALL.replace('"vacuum"', '"transmission"'), "", "", r"gap .* at \["),
        (
            BLACK_BALL + '<cell id="2" universe="2" material="1"/>',
            "",
            "",
            "only one can be the root",
        ),
        (BLACK_BALL, "<photon_transport>true</photon_transport>", "", "'photon_transport'"),
        (BLACK_BALL, source('<space type="box" parameters="0 0 0 9 9 9"/>'), "", "% of the source"),
        (BLACK_BALL, "", '<tally id="1" scores="heating"/>', r"model.xml:9: the score 'heating'"),
        (BLACK_BALL, "", '<tally id="1" scores="flux"><filter type="mu"/></tally>', "filter 'mu'"),
        (BLACK_BALL, "<a>" * 40 + "</a>" * 40, "", "nested more than 32"),
        (BLACK_BALL, "<seed>", "", "not valid XML"),
    ],
)
def test_what_cannot_be_run_is_refused_by_name(model, geometry, settings, tallies, message):
    with pytest.raises(mcsim.InputError, match=message):
        run(model(geometry, FIXED + settings, tallies))
