"""The geometry and the instruments on a plane, and beneath a field."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from mcsim.anatomy import Anatomy, Beam, Detector, Samples
from mcsim.pictures import overlays
from mcsim.pictures.framing import Framing
from mcsim.pictures.overlays import Plane, Section


def ball(points):
    """Bone within 3 of the origin, and water about it up to 10."""
    radius = np.linalg.norm(points, axis=-1)
    material = np.select([radius < 3, radius < 10], [1, 0], -1)
    return Samples(material, np.where(radius < 5, 0, -1))


def scan(points):
    """Forty classes of noisy soft tissue, about a core of bone."""
    noise = np.sin(np.floor(points * 2) @ [12.9, 78.2, 37.7])
    density = np.where(np.linalg.norm(points, axis=-1) < 3, 1.7, 1 + 0.1 * noise)
    return Samples((20 + 19 * noise).astype(int), np.full(noise.shape, -1), density)


BALL = Anatomy(
    unit="mm",
    particle="xray",
    kind="solids",
    materials=["water", "bone"],
    regions=["target"],
    bounds=np.array([[-12.0] * 3, [12.0] * 3]),
    faces=np.zeros(0),
    spacing=None,
    sources=[],
    detectors=[],
    panels=[],
    tallies=[],
    locate=ball,
)
EQUATOR = Plane.square_to("z", 0, *BALL.bounds)


def test_borders_lie_on_the_surfaces_and_are_drawn_once():
    section = Section.of(BALL, EQUATOR, pixels=60)
    corners = section.borders()
    radii = np.hypot(*corners[~np.isnan(corners[:, 0])].T)
    assert np.minimum(abs(radii - 3), abs(radii - 10)).max() < 0.02  # A pixel is 0.4.
    length = np.nansum(np.hypot(*np.diff(corners, axis=0).T))
    assert length == pytest.approx(2 * np.pi * 13, rel=0.01)
    assert np.nanmedian(np.hypot(*section.borders("region").T)) == pytest.approx(5, abs=0.02)


def test_a_scan_is_grey_and_only_its_bone_is_outlined():
    names = [f"tissue {number}" for number in range(40)]
    ct = replace(BALL, kind="voxels", materials=names, spacing=np.full(3, 0.5), locate=scan)
    section = Section.of(ct, EQUATOR, pixels=120)
    assert not np.ptp(section.image()[..., :3], axis=-1).any()
    assert np.nanmax(abs(np.hypot(*section.borders().T) - 3)) < 0.4
    assert all("g/cm³" in label for label in overlays.material_keys([section]))


def test_what_is_painted_on_a_scan_has_a_colour_and_a_name():
    names = ["shield", *(f"ct_soft_{number}" for number in range(40))]

    def painted(points):
        found = scan(points)
        return replace(found, material=np.where(points[..., 0] > 9, 0, found.material + 1))

    ct = replace(BALL, kind="voxels", materials=names, spacing=np.full(3, 0.5), locate=painted)
    section = Section.of(ct, EQUATOR, pixels=120)
    is_coloured = np.ptp(section.image()[..., :3], axis=-1) > 0
    assert np.array_equal(is_coloured, section.material == 0)
    assert [key for key in overlays.material_keys([section]) if "g/cm³" not in key] == ["shield"]


def test_slices_cut_a_region_of_a_scan_through_its_middle_and_one_stays_on_the_beam():
    centre, down = np.array([6.0, 7, -5]), np.array([0.0, 0, -1])

    def with_organ(points):
        is_in = np.linalg.norm(points - centre, axis=-1) < 3
        return replace(scan(points), region=np.where(is_in, 0, -1))

    beam = Beam("tube", -20 * down, down, -20 * down[None], down[None])
    names = [f"ct_soft_{number}" for number in range(40)]
    ct = replace(BALL, kind="voxels", materials=names, sources=[beam], locate=with_organ)
    through = Framing.of(ct, {}, None).through
    assert np.abs(through - centre).min() < 0.5
    assert (through[:2] == 0).any()


@pytest.mark.parametrize("behind", [0, 1])
def test_a_sheet_thinner_than_a_pixel_is_found_with_or_without_a_wall_behind_it(behind):
    def room(points):
        x = points[..., 0]
        return Samples(np.select([x < 5.03, x < 5.035], [0, 2], behind), np.full(x.shape, -1))

    lined = replace(BALL, materials=["air", "wall", "lead"], locate=room)
    section = Section.of(lined, EQUATOR, pixels=120)
    assert 2 not in section.material and list(section.films) == [2]
    assert section.films[2][:, 0] == pytest.approx(5.0325, abs=0.003)
    assert np.ptp(section.films[2][:, 1]) > 23
    assert "lead" in overlays.material_keys([section], grey=True)
    assert not Section.of(BALL, EQUATOR, pixels=120).films


def test_colours_are_distinct_and_customary():
    names = ["air", "Bone, cortical", "skull", *(f"m{number}" for number in range(30))]
    colours = overlays.material_colours(names)
    assert len(np.unique(colours, axis=0)) == len(names)
    assert colours[0].min() > 0.9
    assert np.array_equal(colours[1], overlays.material_colours(["fat", "bone"])[1])


def test_a_beam_is_its_silhouette_from_the_side_and_its_cut_from_ahead():
    rays = np.array([[x, y, 10] for x in (-1, 1) for y in (-2, 2)]) / np.sqrt(105)
    start = np.array([0, 0, -20.0])
    beam = Beam("tube", start, np.array([0, 0, 1.0]), np.tile(start, (4, 1)), rays)
    ahead, side = Figure().subplots(2)
    overlays.draw_sources(ahead, EQUATOR, BALL, [beam])
    overlays.draw_sources(side, Plane.square_to("y", 0, *BALL.bounds), BALL, [beam])
    assert np.allclose(abs(ahead.findobj(Polygon)[0].get_xy()), [2, 4])
    x, z = side.findobj(Polygon)[0].get_xy().T
    assert np.allclose(abs(x), (z + 20) / 10) and z.max() > 12
    assert side.get_ylim() == (-12, 12)


def test_of_many_detectors_only_those_near_the_plane_are_drawn():
    def marked(heights):
        axes = Figure().subplots()
        row = [Detector(f"D{z}", np.array([z / 2, 0, z]), None, 0.1) for z in heights]
        keys = overlays.draw_detectors(axes, EQUATOR, replace(BALL, detectors=row))
        return list(keys), [len(line.get_xdata()) for line in axes.lines]

    assert marked([0, 9]) == (["detector", "detector off the plane"], [1, 1])
    assert marked(range(-10, 11))[1] == [1, 4]
