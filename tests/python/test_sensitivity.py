"""The sensitivity matrix, against the mean paths that the detectors measure by other means."""

from types import SimpleNamespace

import meshio
import nibabel
import numpy as np
import pytest
import xarray as xr

import mcsim
from mcsim import InputError, RunWarning
from mcsim.sensitivities import matrix

OPTODES = """
sources: {S1: {position: [14, 20, 0]}, S2: {position: [30, 20, 0]}}
detectors: {D1: {position: [22, 20, 0], radius: 3}}
"""
HEAD = f"""
histories: 5000
wavelengths: [830, 690]
materials:
  skin: {{mua: 0.02, mus: 1}}
  shell: {{mua: 0.02, mus: 1}}
  lump: {{mua: 0.05, mus: 1}}
  gm: {{mua: {{at_500nm: 0.1, power: 3}}, mus: 1}}
geometry:
  voxels:
    shape: [44, 40, 24]
    fill: gm
    paint:
      - {{box: {{min: [0, 0, 0], max: [44, 40, 4]}}, material: shell}}
      - {{box: {{min: [0, 0, 0], max: [44, 40, 2]}}, material: skin}}
      - {{sphere: {{center: [18, 20, 7], radius: 2.5}}, material: lump}}
{OPTODES}
tallies:
  J: {{score: jacobian, bins: voxels}}
"""
LAYERS = f"""
histories: 3000
materials: {{top: {{mua: 0.02, mus: 1}}, deep: {{mua: 0.05, mus: 1}}}}
geometry: {{layers: [{{material: top, thickness: 4}}, {{material: deep, thickness: 8}}]}}
{OPTODES}
tallies:
  J:
    score: jacobian
    bins:
      arrival: {{edges: [0, 0.05, 100]}}
      x: {{from: -40, to: 80, count: 20}}
      y: {{from: -40, to: 80, count: 20}}
      z: {{edges: [0, 2, 4, 6, 12]}}
"""


def plane(depth, step=2):
    x, y = np.meshgrid(np.arange(0.3, 44, step), np.arange(0.4, 40, step))
    return np.column_stack([x.ravel(), y.ravel(), np.full(x.size, depth)])


CORTEX, SCALP = plane(4), plane(0, 4)


@pytest.fixture(scope="module")
def head(result_of):
    return mcsim.open(result_of(HEAD))


def paths(result, *materials):
    """Gives the mean path in these materials, by channel and rising wavelength."""
    own = result["tallies/detector_paths/value"].sel(material=list(materials), detector="D1")
    return own.sum("material").sortby("wavelength").transpose("source", ...).values


def test_each_surface_gets_the_path_in_its_tissue(head):
    adot = mcsim.sensitivity(head, onto=(CORTEX, SCALP))
    assert adot.dims == ("channel", "vertex", "wavelength") and adot.attrs["units"] == "mm"
    assert adot["channel"].values.tolist() == ["S1D1", "S2D1"]
    assert adot["source"].values.tolist() == ["S1", "S2"]
    assert adot["wavelength"].values.tolist() == [690, 830]
    assert adot["is_brain"].values.tolist() == [True] * len(CORTEX) + [False] * len(SCALP)
    np.testing.assert_allclose(
        adot[:, : len(CORTEX)].sum("vertex"), paths(head, "gm", "lump"), rtol=1e-3
    )
    np.testing.assert_allclose(adot[:, len(CORTEX) :].sum("vertex"), paths(head, "skin"), rtol=1e-3)
    weights = adot.values[:, : len(CORTEX), 0]
    middles = weights @ CORTEX / weights.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(middles, [[18, 20, 4], [26, 20, 4]], atol=2)


def test_tissues_and_distance_choose_what_counts(head):
    whole = mcsim.sensitivity(head, CORTEX, tissues="all").sum("vertex")
    np.testing.assert_allclose(whole, paths(head, "skin", "shell", "gm", "lump"), rtol=1e-3)
    near = mcsim.sensitivity(
        head, plane(4, 0.5), tissues=["shell", "gm", "lump"], within=2, errors=True
    )
    errors = head["tallies/J/value_errors"].sel(z=slice(2, 6)).sum(["x", "y", "z"])
    np.testing.assert_allclose(near.sum("vertex"), errors.sortby("wavelength").T)


def test_voxels_are_those_of_the_tally_however_they_are_read(head, monkeypatch):
    whole = head["tallies/J/value"].compute().sortby("wavelength")
    whole = whole.transpose("pair", "x", "y", "z", "wavelength").values.reshape(2, -1, 2)
    adot = mcsim.sensitivity(head)
    assert adot["voxel"].values.tolist() == np.flatnonzero(whole.any(axis=(0, 2))).tolist()
    np.testing.assert_array_equal(adot, whole[:, adot["voxel"]])
    np.testing.assert_array_equal(adot["is_brain"], adot["z"] > 4)
    np.testing.assert_array_equal(adot["x"], adot["voxel"] // (40 * 24) + 0.5)
    monkeypatch.setattr(matrix, "MOST_DOUBLES", 10)
    lazy = mcsim.sensitivity(mcsim.open(head.encoding["source"]), tissues="gm")
    assert lazy.dtype == np.float32
    part = {"channel": ["S2D1"], "wavelength": 830, "voxel": lazy["voxel"].values[::-3]}
    xr.testing.assert_allclose(lazy.sel(part), adot.sel(part))
    turned = mcsim.open(head.encoding["source"]).isel(wavelength=[1, 0])
    xr.testing.assert_allclose(mcsim.sensitivity(turned, tissues="gm"), lazy)


def test_surfaces_from_files_and_objects(head, tmp_path):
    faces = np.array([[0, 1, 22], [1, 23, 22]], np.int32)
    mesh = meshio.Mesh(CORTEX, [("triangle", faces)])
    mesh.write(tmp_path / "brain.ply")
    lines = [f"v {x} {y} {z} 0.5 0.5 0.5" for x, y, z in CORTEX]
    (tmp_path / "brain.OBJ").write_text("\r\n".join([*lines, "vn 0 0 1"]), "utf-8-sig")
    points = nibabel.gifti.GiftiDataArray(CORTEX.astype(np.float32), "pointset")
    nibabel.save(nibabel.GiftiImage(darrays=[points]), tmp_path / "brain.surf.gii")
    volume = dict(zip(("xras", "yras", "zras"), np.eye(3), strict=True))
    volume |= {"head": [2, 0, 20], "valid": "1", "filename": "T1.mgz", "volume": [256] * 3}
    volume |= {"voxelsize": [1, 1, 1], "cras": [5, -20, 30]}
    moved = CORTEX - volume["cras"]
    nibabel.freesurfer.write_geometry(tmp_path / "lh.pial", moved, faces, volume_info=volume)
    in_metres = xr.DataArray(CORTEX / 1000, attrs={"units": "m"})
    forms = [*tmp_path.iterdir(), mesh, SimpleNamespace(vertices=CORTEX), (CORTEX, faces)]
    forms += [(CORTEX, faces + 1.0)]  # MATLAB counts from 1, in floats.
    forms += [CORTEX.tolist(), in_metres]
    adot = mcsim.sensitivity(head, forms, tissues="all", at={"wavelength": 830})
    by_form = adot.values.reshape(2, len(forms), -1).sum(axis=1)
    expected = mcsim.sensitivity(head, CORTEX, tissues="all").values[..., 1]
    np.testing.assert_allclose(by_form, expected)


@pytest.mark.parametrize(
    ("onto", "options", "cause"),
    [
        (CORTEX / 1000, {}, "far too small"),
        (CORTEX + 100, {}, "outside the tally's bins"),
        ({"scalp": plane(20)}, {}, "from the scalp's tissue"),
        (CORTEX[:, :2], {}, "rows of x, y and z"),
        ("absent.obj", {}, "no such file"),
        ({"cortex": CORTEX}, {}, "takes brain and scalp"),
        (CORTEX, {"tissues": ["grey"]}, "it has skin, shell, lump, gm"),
        (None, {"within": 2}, "needs `onto`"),
        (None, {"method": "fluence_product"}, "no fluence tally"),
        (None, {"at": {"wavelength": 700}}, "has no 700"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(head, onto, options, cause):
    with pytest.raises(InputError, match=cause):
        mcsim.sensitivity(head, onto, **options)


def test_a_surface_in_centimetres_is_noticed(head):
    with pytest.warns(RunWarning, match="another frame or unit"):
        mcsim.sensitivity(head, CORTEX / 10)


def test_without_a_brain_by_name_a_surface_takes_what_is_beneath_it(result_of):
    result = mcsim.open(result_of(LAYERS))
    adot = mcsim.sensitivity(result, [CORTEX, SCALP], wavelength=800)
    assert adot.dims == ("channel", "vertex", "wavelength", "arrival")
    tally = result["tallies/J/value"]
    for is_brain, depths in ((True, slice(4, 12)), (False, slice(0, 4))):
        sums = adot.sel(wavelength=800)[:, adot["is_brain"] == is_brain].sum("vertex")
        np.testing.assert_allclose(sums, tally.sel(z=depths).sum(["x", "y", "z"]))
    late = mcsim.sensitivity(result, CORTEX, tissues="deep", at={"arrival": 1})
    np.testing.assert_allclose(late, adot[:, : len(CORTEX), :, 1])


def sphere(radius, count):
    turns = np.arange(count) + 0.5
    z, angles = 1 - 2 * turns / count, 2.39996 * turns
    rings = np.sqrt(1 - z**2)
    return radius * np.column_stack([rings * np.cos(angles), rings * np.sin(angles), z])


def round_head(radii):
    """Each material is a sphere, and the first has a radius of 45."""
    paint = [
        {"sphere": {"center": [0, 0, 0], "radius": r}, "material": m} for m, r in radii.items()
    ]
    scenario = {
        "materials": {name: {"mua": 0.02, "mus": 0.5} for name in radii},
        "geometry": {
            "voxels": {"shape": [48] * 3, "spacing": 2, "origin": [-48] * 3, "paint": paint}
        },
        "source": {"position": [-7, 1, 44], "direction": [0, 0, -1], "snap": True},
        "detectors": {"D1": {"position": [7, 1, 44], "radius": 5, "snap": True}},
        "tallies": {"J": {"score": "jacobian", "bins": "voxels"}},
    }
    result = mcsim.run(scenario, 4000, threads=1, quiet=True)
    return result, result["tallies/detector_paths/value"].squeeze("detector")


@pytest.mark.parametrize(
    ("radii", "cortex"),
    [({"scalp": 45, "brain": 35}, 35), ({"scalp": 45, "skull": 40, "csf": 34, "gm": 32}, 36)],
)
def test_a_cortex_beside_the_scalp_is_not_taken_for_it(radii, cortex):
    result, measured = round_head(radii)
    for count in (42, 162, 3000):
        adot = mcsim.sensitivity(result, [sphere(cortex, count), sphere(45, count)])
        assert adot["is_brain"].values.tolist() == [True] * count + [False] * count
        sums = adot.values.reshape(2, -1).sum(axis=1)
        np.testing.assert_allclose(sums, measured[[-1, 0]], rtol=1e-3)


@pytest.mark.parametrize("name", ["tissue", "brain"])
def test_a_surface_in_one_material(name):
    result, measured = round_head({name: 45})
    voxels = mcsim.sensitivity(result).squeeze()
    deep = voxels[voxels["x"] ** 2 + voxels["y"] ** 2 + voxels["z"] ** 2 < 35**2].sum().item()
    whole = measured.item()
    for count in (162, 3000):
        adot = mcsim.sensitivity(result, sphere(35, count))
        assert adot["is_brain"].all()
        assert adot.sum().item() == pytest.approx(whole if name == "brain" else deep, rel=0.03)
    both = mcsim.sensitivity(result, [sphere(35, 500), sphere(45, 500)])
    assert both.values.reshape(2, -1).sum(axis=1) == pytest.approx([deep, whole - deep], rel=0.03)
    assert mcsim.sensitivity(result, sphere(45, 500)).sum() == pytest.approx(whole, rel=1e-3)
    flat = mcsim.sensitivity(result, plane(0, 1) * 2.4 - [50, 48, -30]).sum().item()
    below = voxels[voxels["z"] < 30].sum().item()
    assert flat == pytest.approx(whole if name == "brain" else below, rel=1e-3)
    for misplaced in (sphere(3.5, 500), np.add(sphere(35, 500), [0, 0, 20])):
        with pytest.warns(RunWarning, match="another frame or unit"):
            mcsim.sensitivity(result, misplaced)


def test_a_detector_that_is_a_whole_face_needs_no_position(result_of):
    scenario = HEAD.replace("{position: [22, 20, 0], radius: 3}", "{face: z_min}")
    scenario = scenario.replace("lump", "white").replace("shell", "skull")
    result = mcsim.open(result_of(scenario.replace("5000", "200")))
    adot = mcsim.sensitivity(result, [CORTEX, SCALP])
    assert adot["is_brain"].values.tolist() == [True] * len(CORTEX) + [False] * len(SCALP)


def test_an_oblique_grid_in_centimetres_whose_volume_is_gone(tmp_path):
    labels = np.ones((12, 12, 8), np.uint8)
    labels[:, :, 2:] = 2
    axes = np.array([[1, 0, 0], [0, 0.8, 0.6], [0, -0.6, 0.8]])
    origin = np.array([1, 2, 3])
    voxels = {"file": labels, "labels": {1: "scalp", 2: "brain"}, "spacing": 0.2}
    scenario = {
        "units": {"length": "cm"},
        "materials": {name: {"mua": 0.2, "mus": 10} for name in ("scalp", "brain")},
        "geometry": {"voxels": {**voxels, "origin": origin, "axes": axes}},
        "source": {"position": origin + [0.8, 1.2, 0] @ axes, "direction": axes[2]},
        "detectors": {"D1": {"position": origin + [1.6, 1.2, 0] @ axes, "radius": 0.3}},
        "tallies": {"J": {"score": "jacobian", "bins": "voxels"}},
    }
    result = mcsim.run(scenario, 3000, output=tmp_path / "a.h5", threads=1, quiet=True)
    cortex = origin + plane(4)[(plane(4) < 24).all(axis=1)] / 10 @ axes
    adot = mcsim.sensitivity(result, cortex)
    in_brain = result["tallies/detector_paths/value"].sel(material="brain").item()
    assert adot.sum().item() == pytest.approx(10 * in_brain, rel=1e-3)
    next((tmp_path / "a.h5.arrays").iterdir()).unlink()
    np.testing.assert_array_equal(mcsim.sensitivity(result, cortex), adot)
    with pytest.warns(RunWarning, match="no map of its materials"):
        older = result.drop_nodes("material_maps")
        np.testing.assert_allclose(mcsim.sensitivity(older, cortex), adot)


def test_elements_go_by_their_labels():
    nodes = [[0, 0, 0], [20, 0, 0], [0, 20, 0], [0, 0, 4], [5, 5, 20]]
    mesh = {"nodes": nodes, "elements": [[0, 1, 2, 3, 7], [1, 2, 3, 4, 3]], "base": 0}
    scenario = {
        "materials": {name: {"mua": 0.02, "mus": 1} for name in ("scalp", "brain")},
        "geometry": {"tetrahedra": {**mesh, "labels": {7: "scalp", 3: "brain"}}},
        "source": {"position": [3, 3, 0]},
        "detectors": {"D1": {"position": [6, 6, 0], "radius": 3}},
        "tallies": {"J": {"score": "jacobian", "bins": "elements"}},
    }
    result = mcsim.run(scenario, 2000, threads=1, quiet=True)
    adot = mcsim.sensitivity(result)
    assert adot.dims[1] == "element" and adot["is_brain"].values.tolist() == [False, True]
    measured = result["tallies/detector_paths/value"].values[0]
    np.testing.assert_allclose(adot.values.ravel(), measured, rtol=1e-3)
    onto = mcsim.sensitivity(result, {"brain": nodes[1:]})
    assert onto.sum().item() == pytest.approx(measured[1], rel=1e-3)
    shares = np.random.default_rng(0).dirichlet([1, 1, 1], 200)
    both = mcsim.sensitivity(result, [shares @ nodes[1:4], shares @ nodes[:3]])
    np.testing.assert_allclose(both.values.reshape(2, -1).sum(axis=1), measured[::-1], rtol=1e-3)


def test_a_head_model_gives_its_own_masks(head):
    """Its voxels are the scenario's in another frame, and it takes the shell for brain."""
    masks = np.zeros((2, 44, 40, 24), np.uint8)
    masks[0, :, :, 2:], masks[1, :, :, :2] = 1, 2
    affine = np.eye(4) + np.outer([-90, 40, 10, 0], [0, 0, 0, 1])
    model = SimpleNamespace(
        segmentation_masks=masks, t_ijk2ras=xr.DataArray(affine, dims=("ras", "ijk"))
    )
    for kind, mask, vertices in (("brain", masks[0], plane(2)), ("scalp", masks[1], SCALP)):
        setattr(
            model, kind, SimpleNamespace(crs="ijk", mesh=SimpleNamespace(vertices=vertices - 0.5))
        )
        setattr(model, f"voxel_to_vertex_{kind}", mask.reshape(-1, 1))
    both = {"brain": plane(2), "scalp": SCALP}
    expected = mcsim.sensitivity(head, both, tissues={"brain": ["shell", "gm", "lump"]})
    xr.testing.assert_allclose(mcsim.sensitivity(head, model), expected)


# The lower layer's index is far above the upper's, so a product without 1 / n^2 would show.
ADJOINT = """
histories: 200000
materials: {top: {mua: 0.03, mus: 1.5, n: 1.1}, deep: {mua: 0.06, mus: 1.5, n: 1.6}}
geometry: {layers: [{material: top, thickness: 2}, {material: deep, thickness: 12}]}
sources:
  S1: {type: diffuse, radius: 1}
  D1: {type: diffuse, radius: 3, position: [7, 0, 0]}
detectors: {D1: {radius: 3, position: [7, 0, 0]}}
roulette: {below: 0.1}
tallies:
  J:
    score: jacobian
    pairs: [[S1, D1]]
    bins: &bins
      x: {from: -15, to: 21, count: 36}
      y: {from: -15, to: 15, count: 30}
      z: {edges: [0, 0.5, 1, 2, 3, 4, 6, 9, 13, 14]}
  F: {score: fluence, bins: *bins}
  narrow: {score: fluence, bins: {<<: *bins, y: {from: -2, to: 2, count: 4}}}
"""


def test_a_noisy_product_says_so(result_of):
    with pytest.warns(RunWarning, match="map of S1D1 has an error of"):
        mcsim.sensitivity(
            result_of(ADJOINT.replace("200000", "500")), method="fluence_product", tally="F"
        )


def test_the_product_is_near_the_jacobian(result_of):
    result = mcsim.open(result_of(ADJOINT))
    exact = mcsim.sensitivity(result).squeeze()
    product = mcsim.sensitivity(result, method="fluence_product", tally="F").squeeze()
    assert product["channel"] == "S1D1" and "not the exact" in product.attrs["approximation"]
    assert product.sum().item() == pytest.approx(exact.sum().item(), rel=0.01)
    # The deep part has an error of 4.5%, and would be 60% higher without the indices.
    deep = [each[each["z"] > 2].sum().item() for each in (product, exact)]
    assert deep[0] == pytest.approx(deep[1], rel=0.15)
    product, exact = xr.align(product, exact, join="outer", fill_value=0)
    assert np.linalg.norm(product - exact) < 0.15 * np.linalg.norm(exact)
    with pytest.warns(RunWarning, match="outermost bins"):
        mcsim.sensitivity(result, method="fluence_product", tally="narrow")
