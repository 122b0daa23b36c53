"""What a run says of cameras, dyes and polarised light, and where it rightly says nothing."""

import subprocess

import pytest
import yaml

from mcsim import program

TISSUE = {"mua": 0.3, "mus": 2, "n": 1.4}
DYE = {"mua": 0.1, "quantum_yield": 0.5, "lifetime": 2}
SLAB = {
    "histories": 2000,
    "materials": {"m": TISSUE},
    "geometry": {"layers": [{"material": "m", "thickness": 2}]},
}
DYED = SLAB | {"materials": {"m": TISSUE | {"fluorophore": DYE}}}
BOX = {"box": {"min": [-5, -5, 0], "max": [5, 5, 4]}, "material": "m"}
BY_BAND = {"tallies": {"R": {"score": "reflectance", "bins": {"band": "all"}}}}


def ball(center, radius, material="m"):
    return {"sphere": {"center": center, "radius": radius}, "material": material}


def solids(*listed):
    return {"geometry": {"solids": list(listed)}}


def image(tally=None, **camera):
    usual = {"position": [0, 0, -50], "size": [4, 4], "pixels": [64, 64], "na": 0.1}
    return {"tallies": {"C": {"score": "image", "camera": usual | camera} | (tally or {})}}


@pytest.fixture
def said(tmp_path):
    def run(verb, scenario, *options):
        (tmp_path / "s.yaml").write_text(yaml.safe_dump(scenario), encoding="utf-8")
        if verb == "run":
            options = ("--backend", "cpu", "--threads", "1", "-q", "-o", "s.h5")
        return subprocess.run(
            [program.find(), verb, "s.yaml", *options],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=True,
        )

    return run


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        (SLAB | image(direction=[0, 0, -1]), "sees none of the geometry"),
        (SLAB | solids(BOX) | image(size=[200, 200]), "fills only"),
        (SLAB | solids(ball([0, 0, 3], 3)) | image(), "curved and refracts"),
        (SLAB | image({"derivatives": ["mua"]}), "`derivatives` gets no estimates"),
        (SLAB | solids(BOX) | image(position=[6, 0, -50]), "its axis meets nothing"),
        (
            SLAB
            | {"materials": {"m": TISSUE, "water": {"n": 1.33}}}
            | solids(BOX | {"material": "water"}, ball([0, 0, 3], 1))
            | image(),
            "focused on a clear surface",
        ),
        (DYED | image(), "tallies.C: the source's own light and the fluorescence"),
        (
            DYED | {"detectors": {"d": {"position": [0, 0, 0], "radius": 1}}},
            "detectors.d: the source's own light and the fluorescence",
        ),
        (
            SLAB | {"detectors": {"d": {"position": [0, 0, 0], "radius": 1, "band": "emission"}}},
            "no material has a `fluorophore`",
        ),
        (DYED | BY_BAND | {"cutoff": {"time": 2}}, "cuts off at least 37%"),
    ],
)
def test_check_gives_one_warning(said, scenario, words):
    warnings = said("check", scenario).stderr
    assert words in warnings
    assert warnings.count("warning:") == 1


def test_a_dye_that_no_light_reaches_is_named(said):
    materials = {"m": {"mua": 0.1}, "dyed": {"fluorophore": DYE}}
    scenario = SLAB | {"materials": materials} | solids(BOX, ball([3, 0, 2], 1, "dyed"))
    glow = {"position": [3, 0, 0], "radius": 1, "band": "emission"}
    warnings = said("run", scenario | {"detectors": {"glow": glow}}).stderr
    assert "materials.dyed.fluorophore: no light reached the dye" in warnings
    assert warnings.count("warning:") == 1


def test_bright_excitation_does_not_hide_that_the_emission_had_few_hits(said):
    centre = {"score": "transmittance", "bins": {"band": "all", "r": {"edges": [0, 0.01]}}}
    assert "tallies.T (emission): " in said("run", DYED | {"tallies": {"T": centre}}).stderr


def test_signed_and_empty_bins_give_no_warning(said):
    tallies = {
        "S": {"score": "reflectance", "bins": {"stokes": "all", "band": "all"}},
        "T": {"score": "transmittance", "analyzer": {"angle": 90}, "bins": {"band": "all"}},
    } | image({"bins": {"stokes": "all", "band": "all"}})["tallies"]
    scenario = DYED | solids(BOX) | {"source": {"polarization": "mueller"}, "tallies": tallies}
    scenario["materials"] = {"m": DYED["materials"]["m"] | {"phase": "rayleigh"}}
    assert said("run", scenario).stderr == ""


def test_a_trace_shows_each_emission_and_its_band(said):
    glowing = DYED | {"materials": {"m": TISSUE | {"fluorophore": DYE | {"mua": 5}}}}
    traces = [said("trace", glowing, "--history", str(number)).stdout for number in range(8)]
    lines = [line.split() for trace in traces for line in trace.splitlines()]
    assert {words[-2] for words in lines if words[0] == "launch"} == {"excitation"}
    assert {words[-2] for words in lines if words[0] == "emission"} == {"emission"}
