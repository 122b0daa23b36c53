"""The 10-20, 10-10 and 10-5 positions, against what they are on a sphere and on an ellipsoid."""

import numpy as np
import pytest
import yaml

import mcsim
from mcsim.scalp import scalp_positions


def head(shape, radii=(90, 90, 90), **others):
    x, y, _ = radii
    landmarks = {"nasion": [0, y, 0], "INION": [0, -y, 0], "al": [-x, 0, 0], "rpa": [x, 0, 0]}
    solid = {"material": "a", "ellipsoid": {"center": [0, 0, 0], "radii": list(radii)}}
    geometry = {"solids": [solid]} if shape is None else {"voxels": shape | {"paint": [solid]}}
    return {
        "histories": 100,
        "materials": {"a": {}},
        "geometry": geometry,
        "landmarks": landmarks,
    } | others


def at(polar, azimuth):
    """Gives the point at these degrees from the vertex, and from the nose toward the right ear."""
    polar, azimuth = np.radians([polar, azimuth])
    return 90 * np.array(
        [np.sin(polar) * np.sin(azimuth), np.sin(polar) * np.cos(azimuth), np.cos(polar)]
    )


def halfway(start, end):
    """Along the circle through a point on the left, its mirror image and one on the midline."""
    normal = np.cross([1, 0, 0], end - start)
    centre = normal * (normal @ end) / (normal @ normal)
    middle = (start + end) / 2 - centre
    return centre + middle * np.linalg.norm(end - centre) / np.linalg.norm(middle)


EXACT = {
    "Cz": at(0, 0),
    "Fpz": at(72, 0),
    "Pz": at(36, 180),
    "C3": at(36, -90),
    "C6": at(54, 90),
    "T8": at(72, 90),
    "Fp1": at(72, -18),
    "O2": at(72, 162),
    "FT9": at(90, -72),
    "T9h": at(81, -90),
    "F3": halfway(at(72, -54), at(36, 0)),
    "PO3": halfway(at(72, -144), at(54, 180)),
}
COARSE = {"shape": [64, 64, 40], "spacing": 3, "origin": [-96, -96, -24]}


@pytest.mark.parametrize(("grid", "tolerance"), [(None, 0.03), (COARSE, 3)])
def test_positions_on_a_sphere(grid, tolerance):
    found = scalp_positions(head(grid), "10-5").sel(name=list(EXACT))
    np.testing.assert_allclose(found, list(EXACT.values()), atol=tolerance)


def test_shares_are_of_length_and_not_of_angle():
    angles = np.linspace(0, np.pi / 2, 10001)
    y, z = 100 * np.cos(angles), 70 * np.sin(angles)
    lengths = np.r_[0, np.hypot(np.diff(y), np.diff(z)).cumsum()]
    wanted = [0, *(np.interp(0.6 * lengths[-1], lengths, each) for each in (y, z))]
    found = scalp_positions(head(None, (80, 100, 70)), "10-20")
    np.testing.assert_allclose(found.sel(name="Fz"), wanted, atol=0.05)
    classic = "Fp1 Fpz Fp2 F7 F3 Fz F4 F8 T7 C3 Cz C4 T8 P7 P3 Pz P4 P8 O1 Oz O2"
    assert list(found["name"].values) == ["Nz", "Iz", "LPA", "RPA", *classic.split()]


def test_swapped_ears_do_not_put_the_cap_on_the_neck():
    scenario = head(COARSE)
    scenario["landmarks"] |= {"al": [90, 0, 0], "rpa": [-90, 0, 0]}
    with pytest.raises(mcsim.InputError, match="left and right"):
        scalp_positions(scenario)
    scenario["landmarks"]["Cz"] = [0, 0, 90]
    with pytest.warns(mcsim.RunWarning, match="mirrored head"):
        assert scalp_positions(scenario).sel(name="C3", xyz="x") > 0


def test_sources_detectors_and_probes_take_names(command, tmp_path):
    def resolved(**keys):
        (tmp_path / "in.yaml").write_text(yaml.safe_dump(head(None, **keys)))
        return yaml.safe_load(command("check", tmp_path / "in.yaml"))

    plain = resolved(source={"position": "c3"}, detectors={"d": {"position": "T4", "radius": 1}})
    probe = resolved(probe={"sources": ["C3"], "detectors": {"d": "T8"}})
    for source, detectors in (
        (plain["source"], plain["detectors"]),
        (probe["sources"]["C3"], probe["detectors"]),
    ):
        np.testing.assert_allclose(np.array(source["position"], float), EXACT["C3"], atol=0.03)
        np.testing.assert_allclose(
            np.array(source["direction"], float), -EXACT["C3"] / 90, atol=1e-3
        )
        np.testing.assert_allclose(
            np.array(detectors["d"]["position"], float), EXACT["T8"], atol=0.03
        )
    with pytest.raises(mcsim.InputError, match="Nz, Iz, LPA and RPA"):
        mcsim.run(head(None, source={"position": "C3"}, landmarks=None))
