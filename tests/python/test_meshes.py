"""Surfaces and tetrahedra from other programs' files, and results by element and by region."""

import itertools
import json
import struct

import h5py
import meshio
import numpy as np
import pytest
from scipy.io import savemat

import mcsim

MATERIALS = {"skin": {"mua": 0.1, "mus": 1, "n": 1.4}, "fat": {"mua": 0.3, "mus": 2, "n": 1.4}}
LABELS = {1: "skin", 2: "fat"}
SOURCE = {"position": [2.1, 1.8, 0]}

NODES = np.array(list(itertools.product([0, 2, 4], repeat=3)), float)
STEPS = [np.cumsum([0, *order]) for order in itertools.permutations([9, 3, 1])]
ELEMENTS = np.array([start + steps for start in (0, 1, 3, 4, 9, 10, 12, 13) for steps in STEPS])
DEPTHS = np.where(NODES[ELEMENTS].mean(axis=1)[:, 2] < 2, 1, 2)

CORNERS = np.array([[0, 0, 0], [6, 0, 0], [0, 6, 0], [0, 0, 6]], float)
FACES = np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])


def run(geometry, tallies=None, **options):
    scenario = {"materials": MATERIALS, "geometry": geometry, "source": SOURCE}
    scenario["tallies"] = tallies or {"taken": {"score": "absorption", "bins": {"material": "all"}}}
    return mcsim.run(scenario, histories=2000, backend="cpu", threads=1, quiet=True, **options)


def taken(geometry):
    return run(geometry)["tallies/taken"].value.values


@pytest.fixture(scope="module")
def cube():
    return {"nodes": NODES, "elements": np.column_stack([ELEMENTS, DEPTHS]), "labels": LABELS}


@pytest.fixture(scope="module")
def in_cube(cube):
    return taken({"tetrahedra": cube})


def write_mmc_tables(folder):
    numbers = np.arange(1, 49)
    tables = {
        "node": np.column_stack([numbers[:27], NODES]),
        "elem": np.column_stack([numbers, ELEMENTS + 1, DEPTHS]),
        "prop": [[1, 0.1, 1, 0, 1.4], [2, 0.3, 2, 0, 1.4]],
    }
    for kind, rows in tables.items():
        np.savetxt(folder / f"{kind}_cube.dat", rows, "%g", header=f"1 {len(rows)}", comments="")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.msh", {"file_format": "gmsh22", "binary": False}),
        ("a.msh", {"file_format": "gmsh22", "binary": True}),
        ("a.vtu", {}),
        ("a.mesh", {}),
    ],
)
def test_files_of_tetrahedra_give_what_arrays_do(tmp_path, in_cube, name, options):
    kinds = ["gmsh:physical", "gmsh:geometrical"] if name == "a.msh" else ["tissue"]
    labels = {kind: [DEPTHS] for kind in kinds}
    meshio.Mesh(NODES, [("tetra", ELEMENTS)], cell_data=labels).write(tmp_path / name, **options)
    assert (taken({"tetrahedra": {"file": tmp_path / name, "labels": LABELS}}) == in_cube).all()


def test_gmsh_4_names_the_materials_by_its_groups(tmp_path, in_cube):
    lines = ["$MeshFormat", "4.1 0 8", "$EndMeshFormat", "$PhysicalNames", "2"]
    lines += ['3 7 "skin"', '3 8 "fat"', "$EndPhysicalNames", "$Entities", "0 0 0 2"]
    lines += ["1 0 0 0 4 4 2 1 7 0", "2 0 0 2 4 4 4 1 8 0", "$EndEntities"]
    lines += ["$Nodes", "1 27 1 27", "3 1 0 27", *map(str, range(1, 28))]
    lines += [*(" ".join(map(str, node)) for node in NODES), "$EndNodes", "$Elements", "2 48 1 48"]
    for label in (1, 2):
        rows = np.column_stack([np.arange(48), ELEMENTS])[label == DEPTHS] + 1
        lines += [f"3 {label} 4 24", *(" ".join(map(str, row)) for row in rows)]
    (tmp_path / "a.msh").write_bytes("\r\n".join([*lines, "$EndElements"]).encode())
    np.testing.assert_allclose(taken({"tetrahedra": {"file": tmp_path / "a.msh"}}), in_cube, 1e-3)


def test_matlab_counts_from_one_and_may_turn_elements_inside_out(tmp_path, in_cube):
    elements = np.column_stack([ELEMENTS[:, ::-1] + 1, DEPTHS]).astype(float)
    savemat(tmp_path / "a.mat", {"cfg": {"node": NODES, "elem": elements}})
    ours = taken({"tetrahedra": {"file": tmp_path / "a.mat", "labels": LABELS}})
    np.testing.assert_allclose(ours, in_cube, 1e-3)


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.ply", "ply\nformat ascii 1.0\n"), ("a.off", "OFF\n# 4\n"), ("a.bdf", "BEGIN BULK\n")],
)
def test_a_file_that_ends_in_its_header_is_refused(tmp_path, name, start):
    (tmp_path / name).write_text(start)
    with pytest.raises(mcsim.InputError, match="cut short"):
        mcsim.read_mesh(tmp_path / name)


def test_mmc_inputs_run_as_they_are(tmp_path, cube):
    write_mmc_tables(tmp_path)
    text = "2000 # photons\n7\n2.1 1.8 0\n0 0 1\n0 5e-9 5e-9\ncube\n1\n0 1\n"
    (tmp_path / "cube.inp").write_text(text)
    document = {
        "Mesh": {"MeshID": "cube", "InitElem": 1},
        "Session": {"Photons": 2000, "RNGSeed": 7},
        "Forward": {"T0": 0, "T1": 5e-9, "Dt": 5e-9},
        "Optode": {"Source": {"Pos": [2.1, 1.8, 0], "Dir": [0, 0, 1]}},
    }
    (tmp_path / "cube.json").write_text(json.dumps(document))
    native = run({"tetrahedra": cube}, set={"source.entry": "direct"}, seed=7)["summary"]
    for name in ("cube.inp", "cube.json"):
        result = mcsim.run(tmp_path / name, backend="cpu", quiet=True)
        assert result["tallies/fluence"].value.shape == (48,)
        assert float(result["summary"].absorbed) == pytest.approx(float(native.absorbed), rel=1e-3)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"labels": {1: "skin"}}, "a label with no material: 2"),
        ({"elements": np.vstack([ELEMENTS, ELEMENTS[:1]])}, "listed twice"),
        ({"elements": ELEMENTS + 5}, "row"),
        ({"nodes": NODES * [1, 1, 0]}, "flat"),
    ],
)
def test_a_bad_mesh_is_refused_with_its_cause(cube, change, cause):
    with pytest.raises(mcsim.InputError, match=cause):
        taken({"tetrahedra": cube | change})


def test_elements_add_up_to_their_regions_and_go_to_paraview(tmp_path, cube):
    tallies = {
        "map": {"score": "absorption", "bins": "elements"},
        "parts": {"score": "absorption", "bins": {"region": "all"}},
    }
    regions = {"labels": {1: "top", 2: "bottom"}}
    result = run({"tetrahedra": cube, "regions": regions}, tallies, output=tmp_path / "a.h5")
    by_element = result["tallies/map"].value.values
    totals = np.bincount(DEPTHS, by_element * 8 / 6)[1:]
    np.testing.assert_allclose(result["tallies/parts"].value.values, totals, 1e-5)
    np.testing.assert_allclose(result["regions"].volume.values, [32, 32])

    mcsim.export(tmp_path / "a.h5", tmp_path / "a.vtkhdf", tally="map")
    with h5py.File(tmp_path / "a.vtkhdf") as file:
        grid = file["VTKHDF"]
        corners = grid["Points"][()][grid["Connectivity"][()].reshape(-1, 4)]
        np.testing.assert_allclose(corners.mean(axis=1), NODES[ELEMENTS].mean(axis=1))
        assert any(np.allclose(array[()], by_element) for array in grid["CellData"].values())
    assert mcsim.plot(tmp_path / "a.h5", tally="map").axes


def test_each_point_of_a_grid_gets_an_element_that_holds_it():
    axes = [np.linspace(-1, 5, count) for count in (13, 25, 10)]  # Many lie on faces and edges.
    found = mcsim.Mesh(NODES, ELEMENTS, DEPTHS).elements_on(axes).T
    points = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    is_inside = (abs(points - 2) <= 2).all(axis=-1)
    np.testing.assert_array_equal(found >= 0, is_inside)
    corners = NODES[ELEMENTS[found[is_inside]]]
    offsets = points[is_inside][:, None] - corners[:, :1]
    shares = offsets @ np.linalg.inv(corners[:, 1:] - corners[:, :1])
    assert shares.min() > -1e-8 and shares.sum(axis=-1).max() < 1 + 1e-8


def in_surface(file):
    return taken({"solids": [{"mesh": {"file": file}, "material": "skin"}]})


@pytest.fixture(scope="module")
def in_pyramid():
    planes = [([0, 0, 0], normal) for normal in -np.eye(3)] + [([6, 0, 0], [1, 1, 1])]
    shapes = [{"half_space": {"point": point, "normal": normal}} for point, normal in planes]
    shapes.append({"box": {"min": [-1, -1, -1], "max": [7, 7, 7]}})
    return taken({"solids": [{"intersection": shapes, "material": "skin"}]})


@pytest.mark.parametrize("faces", [FACES, FACES[:, ::-1]], ids=["outward", "inward"])
@pytest.mark.parametrize("name", ["a.stl", "a.obj", "a.ply", "a.off", "lh.pial"])
def test_files_of_triangles_hold_their_solid(tmp_path, in_pyramid, name, faces):
    file = tmp_path / name
    if name == "lh.pial":
        tables = CORNERS.astype(">f4").tobytes() + faces.astype(">i4").tobytes()
        file.write_bytes(b"\xff\xff\xfecreated by a test\n\n" + struct.pack(">2i", 4, 4) + tables)
    else:
        meshio.Mesh(CORNERS, [("triangle", faces.astype(np.int32))]).write(file)
    np.testing.assert_allclose(in_surface(file), in_pyramid, 5e-3)


@pytest.mark.parametrize(
    ("faces", "cause"),
    [(FACES[1:], r"is open: .*6, 0, 0"), ([*FACES, [0, 1, 4]], "is open|not manifold")],
)
def test_a_surface_that_holds_nothing_is_refused_with_the_place(tmp_path, faces, cause):
    corners = np.vstack([CORNERS, [3, -3, -3]])
    meshio.Mesh(corners, [("triangle", faces)]).write(tmp_path / "a.stl")
    with pytest.raises(mcsim.InputError, match=cause):
        in_surface(tmp_path / "a.stl")


def test_regions_have_volumes_masses_and_doses():
    ring = {"torus": {"center": [0, 0, 3], "radii": [2, 1]}, "material": "bone", "name": "ring"}
    world = {"box": {"min": [-4, -4, 0], "max": [4, 4, 6]}, "material": "water", "name": "bath"}
    scenario = {
        "particle": "xray",
        "units": {"length": "cm"},
        "materials": {
            "water": {"formula": "H2O", "density": 1},
            "bone": {"element": "Ca", "density": 2},
        },
        "geometry": {"solids": [world, ring]},
        "source": {"type": "disk", "radius": 4, "energy": 50},
        "tallies": {
            score: {"score": score, "bins": {"region": "all"}} for score in ("dose", "absorption")
        },
    }
    result = mcsim.run(scenario, histories=2e4, backend="cpu", quiet=True)
    volumes = np.array([384 - 4 * np.pi**2, 4 * np.pi**2])
    np.testing.assert_allclose(result["regions"].volume.values, volumes, 1e-3)
    np.testing.assert_allclose(result["regions"].mass.values, volumes * [1e-3, 2e-3], 1e-3)
    joules = result["tallies/absorption"].value.values * 50 * 1.602177e-16
    dose = result["tallies/dose"].value.sel(region=["bath", "ring"]).values
    np.testing.assert_allclose(dose, joules / result["regions"].mass.values, 1e-4)


def test_a_map_of_regions_is_apart_from_the_materials():
    sides = np.zeros((4, 4, 4), np.uint8)
    sides[:2], sides[2:, :1] = 5, 9
    geometry = {
        "voxels": {"shape": [4, 4, 4], "spacing": 1, "origin": [0, 0, 0], "fill": "skin"},
        "regions": {"file": sides, "labels": {5: "left", 9: "corner"}},
    }
    tallies = {
        "parts": {"score": "absorption", "bins": {"region": "all"}},
        "map": {"score": "absorption", "bins": "voxels"},
    }
    result = run(geometry, tallies)
    by_voxel = result["tallies/map"].value.values.T
    expected = [by_voxel[sides == label].sum() for label in (5, 9)]
    np.testing.assert_allclose(result["tallies/parts"].value.values, expected, 1e-5)
    np.testing.assert_allclose(result["regions"].volume.values, [32, 8])
