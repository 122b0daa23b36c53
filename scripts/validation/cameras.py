"""Cameras: their estimates against the count of exits, and point sources against geometry."""

import itertools
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from validation.figures import Figure, Reference, profile
from validation.optics import GLASS, reflection
from validation.problem import (
    Keys,
    Problem,
    Twin,
    ball,
    box,
    heading,
    layers,
    stack_as_shapes,
    tally,
)
from validation.result import Result
from validation.twins import answers

TISSUE = {"mua": 0.2, "mus": 4, "g": 0.7, "n": 1.4}
SLAB = {
    "materials": {"tissue": TISSUE},
    "geometry": layers(("tissue", 2)),
    "source": {"position": [0.3, -0.2, 0]},
}
SIDE = 3  # in pixels
# Single precision blurs the rim of an aperture, and the edge of a pixel.
ROUNDING = 1e-5


def looking(direction: Sequence[float], distance: float = 20, **keys: Any) -> Keys:
    """A camera that looks at the origin."""
    position = [-distance * part for part in direction]
    own = {"position": position, "direction": direction, "size": [3, 3], "pixels": [SIDE, SIDE]}
    return own | ({} if "aperture" in keys else {"na": 0.25}) | keys


def image(camera: Keys, **bins: Any) -> Keys:
    return tally("image", **bins) | {"camera": camera}


ABOVE, TILTED = looking([0, 0, 1]), looking(heading(0.6, 40))


def against_count(name: str, keys: Keys, *cameras: Keys, **bins: Any) -> Problem:
    def tallies(**more: Any) -> Keys:
        views = {f"view{n}": image(camera | more, **bins) for n, camera in enumerate(cameras)}
        return {"tallies": views}

    def figures(result: Result) -> Iterator[Figure]:
        assert result.twin
        for view, counted in result.twin.tallies.items():
            if view not in tallies()["tallies"]:
                continue
            found = profile(view, result.tallies[view], answers(counted))
            # The first image of a polarised camera is I, or M11, and bounds all the others.
            for number, each in enumerate(found):
                whole = found[number % SIDE**2] if "stokes" in bins and number >= SIDE**2 else None
                yield Figure(view, each.ours, each.reference, number, whole)

    plain = tallies(next_event=False) | {"splitting": None}
    return Problem(name, 3e8, keys | tallies(), figures, twin=Twin(2e9, plain))


def flat_samples() -> Iterator[Problem]:
    below = looking([0, 0, -1])
    yield against_count("flat", SLAB, ABOVE, TILTED, below)
    near = looking(heading(0.9, 200), 6, aperture=3)
    yield against_count("perspective", SLAB, near, looking([0, 0, 1], 4, aperture=2, focus=5))
    yield against_count("by_time", SLAB, TILTED, t={"edges": [0, 0.005, 0.015, 1]})
    matched = {"materials": {"tissue": TISSUE | {"n": 1}}}
    yield against_count("matched", SLAB | matched, TILTED, near)
    yield against_count("steered", SLAB | {"splitting": {"toward": "tallies.view0"}}, below)

    stack = [("glass", 0.5), ("air", 0.5), ("tissue", 2)]
    covered = SLAB | {"materials": {"tissue": TISSUE, "glass": {"n": GLASS}, "air": {"n": 1}}}
    for kind, geometry in ({"layers": layers(*stack)} | stack_as_shapes(stack, 2)).items():
        yield against_count(f"cover_{kind}", covered | {"geometry": geometry}, TILTED, near)


def shaped_samples() -> Iterator[Problem]:
    corner = looking(heading(1 / math.sqrt(3), 45))
    block = {"solids": [box([-1, -1, -1], [1, 1, 1], material="tissue")]}
    lit = SLAB | {"source": {"position": [0.3, -0.2, -1]}}
    yield against_count("three_faces", lit | {"geometry": block}, corner)
    round_one = {"solids": [ball(1.5, material="tissue")]}
    grid = {"shape": [16] * 3, "spacing": 0.25, "origin": [-2] * 3, "paint": round_one["solids"]}
    lit = SLAB | {"source": {"position": [0.3, -0.2, -3]}}
    yield against_count("curved", lit | {"geometry": round_one}, TILTED)
    yield against_count("staircase", lit | {"geometry": {"voxels": grid}}, TILTED)
    smooth = {"voxels": grid | {"surface": "smooth"}}
    yield against_count("smooth_voxels", lit | {"geometry": smooth}, TILTED)
    matched = {"materials": {"tissue": TISSUE | {"n": 1}}, "geometry": round_one}
    yield against_count("curved_matched", lit | matched, TILTED)
    # A lens within the sample bends some of the light that the flat top lets out.
    lens = [box([-4, -4, 0], [4, 4, 2], material="tissue")]
    lens += [{"sphere": {"center": [0, 0, 0.6], "radius": 0.5}, "material": "glass"}]
    keys = {"materials": {"tissue": TISSUE, "glass": {"n": 1.8}}, "geometry": {"solids": lens}}
    yield against_count("buried_lens", SLAB | keys, ABOVE)


def other_light() -> Iterator[Problem]:
    spheres = {"type": "mie", "diameter": "0.4 um", "index": 1.59}
    fibres = {"delta_n": 2e-4, "axis": [1, 2, 0.5]}
    beads = {"mua": 0.1, "mus": 2, "n": 1.33, "phase": spheres}
    for name, medium, light in (
        ("mueller", beads, "mueller"),
        ("birefringent", beads | {"birefringence": fibres}, [1, 0.6, 0, 0.8]),
    ):
        keys = {
            "wavelengths": [632.8],
            "materials": {"tissue": medium},
            "source": SLAB["source"] | {"polarization": light},
        }
        yield against_count(name, SLAB | keys, ABOVE, TILTED, stokes="all")
    dye = {"mua": 0.5, "quantum_yield": 0.8, "lifetime": 1}
    dyed = TISSUE | {"fluorophore": dye, "emission": {"mua": 0.05, "mus": 2, "g": 0.5}}
    keys = SLAB | {"materials": {"tissue": dyed}}
    yield against_count("fluorescent", keys, TILTED, band="all", t={"edges": [0, 1, 100]})


def cone_share(sine: float) -> float:
    return (1 - math.sqrt(1 - sine**2)) / 2


def glowing_point(name: str, keys: Keys, **views: tuple[Keys, list[float]]) -> Problem:
    """Each view is a camera and the share in each of its pixels. Each also runs as a count."""
    both: dict[str, tuple[Keys, list[float]]] = {
        f"{view}{ending}": (camera | {"next_event": not ending}, shares)
        for view, (camera, shares) in views.items()
        for ending in ("", "_counted")
    }

    def figures(result: Result) -> Iterator[Figure]:
        for view, (camera, shares) in both.items():
            area = math.prod(camera["size"]) / len(shares)
            ours = [each.times(area) for each in result.tallies[view]]
            found = profile(view, ours, [Reference(s, ROUNDING * max(shares)) for s in shares])
            whole = found[shares.index(max(shares))]
            for each in found:
                is_dark = each.reference.value == 0
                yield Figure(view, each.ours, each.reference, each.bin, whole if is_dark else None)

    tallies = {view: image(camera) for view, (camera, _) in both.items()}
    source = {"source": {"type": "isotropic"}, "tallies": tallies}
    return Problem(name, 5e8, source | keys, figures)


AIR = {"materials": {"air": {"n": 1}}, "geometry": {"solids": [ball(1, material="air")]}}
ONE_PIXEL = {"pixels": [1, 1]}


def defocus() -> Problem:
    """A point that is out of focus fills a disc, where a pixel gets its own solid angle."""
    na, off, distance, radius = 0.4, 2.0, 10, 3.0
    blur = off * na / math.sqrt(1 - na**2)

    def rectangle(x: float, y: float) -> float:
        return math.atan(x * y / (off * math.hypot(x, y, off))) / (4 * math.pi)

    edges = list(itertools.pairwise(np.linspace(-0.7 * blur, 0.7 * blur, SIDE + 1)))
    inner = [
        rectangle(x1, y1) - rectangle(x0, y1) - rectangle(x1, y0) + rectangle(x0, y0)
        for (y0, y1), (x0, x1) in itertools.product(edges, edges)
    ]
    parallel = looking([0, 0, 1], distance, na=na, focus=distance + off)
    lens = looking([0, 0, 1], distance, aperture=2 * radius, focus=distance - off)
    lens_blur, lens_share = (
        radius * off / distance,
        cone_share(radius / math.hypot(radius, distance)),
    )

    def only_middle(camera: Keys, width: float, share: float) -> tuple[Keys, list[float]]:
        return camera | {"size": [SIDE * width] * 2}, [0] * 4 + [share] + [0] * 4

    return glowing_point(
        "defocus",
        AIR,
        inside=(parallel | {"size": [1.4 * blur] * 2}, inner),
        whole=only_middle(parallel, 2.001 * blur, cone_share(na)),
        lens_inside=(
            lens | ONE_PIXEL | {"size": [1.4 * lens_blur] * 2},
            [4 * rectangle(0.7 * lens_blur, 0.7 * lens_blur)],
        ),
        lens_whole=only_middle(lens, 2.001 * lens_blur, lens_share),
    )


def under_glass() -> Problem:
    """A point under a flat face is in focus at its depth over the index."""
    na, depth = 0.1, 3
    nodes, weights = np.polynomial.legendre.leggauss(8)
    share = cone_share(na / GLASS)
    passes = [
        1 - sum(abs(each) ** 2 for each in reflection(1 / GLASS, 1 - share * (node + 1))) / 2
        for node in nodes
    ]
    keys = {
        "materials": {"glass": {"n": GLASS}},
        "geometry": layers(("glass", 2 * depth)) | {"below": "glass"},
        "source": {"type": "isotropic", "position": [0, 0, depth]},
    }
    camera = looking([0, 0, 1], na=na, focus=20 + depth / GLASS, size=[0.01, 0.01])
    shares = [0] * 4 + [share * float(weights @ passes) / 2] + [0] * 4
    return glowing_point("under_glass", keys, sharp=(camera, shares))


def half_hidden() -> Iterator[Problem]:
    """A black screen covers x > 0, between a point and a camera that is focused beyond it."""
    lamp, screen = box([-1] * 3, [1] * 3), box([0, -3, -4], [3, 3, -3])
    room = box([-3, -3, -4], [3, 3, 1], material="air")
    paint = [lamp | {"material": "air"}, screen | {"material": "black"}]
    voxels = {"shape": [6, 6, 5], "origin": [-3, -3, -4], "paint": paint}
    geometries = {
        "in_air": {"solids": [room, paint[1]]},
        "solids": {"solids": [{"union": [lamp, screen], "material": "air"}, paint[1]]},
        "voxels": {"voxels": voxels},
    }
    camera = looking([0, 0, 1], pixels=[2, 1], focus=22, na=0.3)
    materials = {"air": {"n": 1}, "black": {"mua": 100}}
    for kind, geometry in geometries.items():
        keys = {"materials": materials, "geometry": geometry}
        yield glowing_point(f"hidden_{kind}", keys, view=(camera, [0, cone_share(0.3) / 2]))


def against_reflectance() -> Problem:
    """The image adds up to the reflectance within the aperture, which a tally of exits gives."""
    na, field = 0.05, 200
    camera = looking([0, 0, 1], na=na, size=[field, field]) | ONE_PIXEL
    cone = tally("reflectance", angle={"edges": [0, math.degrees(math.asin(na))]})

    def figures(result: Result) -> Iterator[Figure]:
        assert result.twin
        (counted,) = answers([result.twin.tallies["cone"][0].times(4 * math.pi * cone_share(na))])
        yield Figure("NA 0.05", result.tallies["view"][0].times(field**2), counted)

    keys = SLAB | {"tallies": {"view": image(camera)}}
    return Problem("reflectance", 1e8, keys, figures, twin=Twin(4e9, {"tallies": {"cone": cone}}))


def problems(_references: Path) -> Iterator[Problem]:
    yield against_reflectance()
    yield from flat_samples()
    yield from shaped_samples()
    yield from other_light()
    yield defocus()
    yield under_glass()
    yield from half_hidden()
