"""Describes a result's geometry to the page's script: for its own section, and for outlines."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
import pandas as pd
import xarray as xr

from mcsim import words
from mcsim.anatomy import Anatomy, Beam, Camera, Study, anatomy_of
from mcsim.anatomy.amounts import amounts_in
from mcsim.anatomy.studies import Case, case_in_study
from mcsim.axis import Axis, Floats, Places
from mcsim.errors import InputError
from mcsim.pictures import palette
from mcsim.pictures.framing import Framing, is_depth
from mcsim.pictures.quantity import Quantity
from mcsim.reporting import marks, scans
from mcsim.reporting.explorers import axis_json
from mcsim.reporting.frames import spread
from mcsim.reporting.label_grids import LabelGrid, Survey
from mcsim.reporting.meshes import legend_of, meshes_of, region_meshes_of, spacing_of
from mcsim.reporting.packing import Json, packed
from mcsim.steering import case_axes

# These bound the size of the page, and the time to make it and to open it.
MOST_CASES, MOST_SHAPES, MOST_OUTLINED_BOXES = 48, 12, 6
MOST_VOXELS, MOST_CELLS = 1 << 23, 1 << 22  # Colin27 has a little under 2^23 voxels.
MOST_TRIANGLES = 300_000
# The keys of a scenario whose sweeps move what is drawn in a geometry.
PLACING = {"source", "sources", "detectors", "probe", "tallies", "view"}


class Geometry:
    """Large arrays go in `stores`, by an id, since cases and tallies share them."""

    def __init__(self, tree: xr.DataTree, at: Places) -> None:
        self.stores: dict[str, object] = {}
        self._tree, self._all_axes = tree, case_axes(tree)
        self._fixed = {a.name: a.index_of(at[a.name]) for a in self._all_axes if a.name in at}
        self.first = anatomy_of(tree) and self._anatomy({})
        self._is_scan = bool(self.first and scans.is_scan(self.first))
        free = [axis for axis in self._all_axes if len(axis) > 1 and axis.name not in at]
        self._shaping = [axis for axis in free if "geometry" in self._swept_keys(axis)]
        # All sources are drawn at once, but each has its own panels.
        placing = PLACING - (set() if self.first and self.first.panels else {"source"})
        self._placing = [
            axis
            for axis in free
            if axis not in self._shaping
            and self._swept_keys(axis) & (placing if axis.name == "source" else PLACING)
        ]
        self._kept = _thinned(self._shaping, MOST_SHAPES)
        cases = _cases(self._shaping, self._kept) if self.first else {}
        found = {key: self._anatomy(case) for key, case in cases.items()}
        self._shapes = {key: anatomy for key, anatomy in found.items() if anatomy}
        self._lacks_shapes = len(self._shapes) < len(found)
        if self._lacks_shapes:  # Of a geometry from files, only the first is stored.
            self._shapes = dict(list(self._shapes.items())[:1])
            self._kept = {name: [0] for name in self._kept}
        self._kept |= _thinned(self._placing, MOST_CASES // max(len(self._shapes), 1))
        self._framings = {key: Framing.of(each, {}, None) for key, each in self._shapes.items()}
        self._grids: dict[object, tuple[str, LabelGrid]] = {}
        self._boxes: set[object] = set()

    @cached_property
    def study(self) -> Study:
        return Study.for_pictures(self._tree)

    @cached_property
    def _from_files(self) -> Study | None:
        with suppress(InputError):
            return Study.from_files(self._tree, "the result holds only a copy of the geometry")
        return None

    @cached_property
    def amounts(self) -> pd.DataFrame | None:
        """The volumes and masses, where they are exact and the same in every case."""
        if not self.first or self.first.kind == "layers" or self.study.facts["sweeps_geometry"]:
            return None
        amounts = amounts_in(self.study, {})
        if not amounts.attrs["exact"] and self._from_files:
            amounts = amounts_in(self._from_files, {})
        if any("materials" in self._swept_keys(axis) for axis in self._all_axes):
            amounts = amounts.drop(columns="mass", errors="ignore")
        return amounts if amounts.attrs["exact"] else None

    def view(self) -> Json | None:
        """What the section of the geometry draws."""
        if not self.first or not self._shapes:
            return None
        axes = [*self._shaping, *self._placing]
        shapes = {key: self._shape(key, anatomy) for key, anatomy in self._shapes.items()}
        cases = []
        for case in _cases(axes, self._kept).values():
            key = _key(self._shaping, case)
            anatomy = self._anatomy(case) or self._shapes[key]
            own = marks.marks_of(anatomy, self._box_of(key))
            cases.append({"shape": list(shapes).index(key), "marks": own})
        colours = (
            scans.greys_of(self.first)
            if self._is_scan
            else palette.material_colours(self.first.materials)
        )
        return {
            "unit": self.first.unit,
            "down": is_depth(self.first),
            "layered": self.first.kind == "layers",
            "materials": legend_of(self.first.materials, colours),
            "axes": [axis_json(axis, self._kept[axis.name]) for axis in axes],
            "shapes": list(shapes.values()),
            "cases": cases,
            "notes": list(self._notes(self.first, next(iter(shapes.values())))),
        }

    def outlines(self, tally: Quantity, shown: Sequence[str]) -> Json | None:
        """For a map or a volume, the materials on its own axes in each case that has them."""
        if not self.first or (box := _tally_box(tally, shown, self.first)) is None:
            return None
        place = (box.tobytes(), tally.oblique is None)
        if len(self._boxes | {place}) > MOST_OUTLINED_BOXES and self.first.kind != "layers":
            return None
        self._boxes.add(place)
        grids = {
            key: self._grid(key, Survey(self._simplified(anatomy), box[0], box[1], tally.oblique))[
                0
            ]
            for key, anatomy in self._shapes.items()
        }
        sides = [name.replace("r", "x") for name in shown[:2]]
        is_still = not (self._shaping or self._placing or tally.oblique or "r" in shown)
        own = marks.marks_of(self.first, self._box_of()) if is_still else []
        return {
            "axes": [axis.name for axis in self._shaping],
            "grids": grids,
            "plane": [*sides, *(set("xyz") - set(sides))],
            "marks": [mark for mark in own if "symbol" in mark],
            "note": "The outlines are those in the plane y = 0."
            * ("r" in shown and self.first.kind != "layers"),
        }

    def in_study(self, case: Case) -> Case:
        """With the axes that the user has fixed, and as the whole study counts it."""
        return case_in_study(self._tree, {**self._fixed, **case})

    def _anatomy(self, case: Case) -> Anatomy | None:
        own = self.in_study(case)
        return self.study.anatomy(own) if self.study.knows(own) else None

    def _swept_keys(self, axis: Axis) -> set[str]:
        """The first word of each key that an axis sets."""
        columns = self._tree["summary"].to_dataset()[axis.name].attrs.get("columns", [])
        return {name.removeprefix("sweep.").split(".")[0] for name in [axis.name, *columns]}

    def _box_of(self, case: str | None = None) -> Floats:
        """The corners of a shape, or of the first. Of layers, a part with the instruments in it."""
        case = next(iter(self._shapes)) if case is None else case
        bounds = self._shapes[case].bounds
        if self._shapes[case].kind != "layers":
            return bounds
        return np.clip(self._framings[case].boxes[0], *bounds)

    def _store(self, content: object) -> str:
        name = f"store-{len(self.stores)}"
        self.stores[name] = content
        return name

    def _grid(self, case: str, survey: Survey) -> tuple[str, LabelGrid]:
        corners = np.array([survey.low, survey.high], np.float32).tobytes()
        key = (case, corners, survey.oblique is None, *survey.anatomy.materials)
        if key not in self._grids:
            most = MOST_CELLS if survey.anatomy.spacing is None else MOST_VOXELS
            grid = survey.grid(most / len(self._shapes))
            edges = {name: _digits(each) for name, each in zip("xyz", grid.edges, strict=True)}
            name = self._store({"edges": edges, "labels": packed(grid.labels, "uint16")})
            self._grids[key] = name, grid
        return self._grids[key]

    def _simplified(self, anatomy: Anatomy) -> Anatomy:
        return scans.by_density(anatomy) if self._is_scan else anatomy

    def _shape(self, case: str, anatomy: Anatomy) -> Json:
        low, high = self._box_of(case)
        survey = Survey(self._simplified(anatomy), low, high)
        most_triangles = MOST_TRIANGLES / math.sqrt(len(self._shapes))
        meshes, note = meshes_of(survey, self._grid(case, survey)[1], most_triangles)
        meshes += region_meshes_of(Survey(anatomy, low, high))
        name, grid = self._grid(case, Survey(anatomy, low, high))
        through = self._framings[case].through.tolist()
        return {
            "grid": name,
            "surfaces": self._store(meshes),
            "through": dict(zip("xyz", through, strict=True)),
            "note": f"{note} The slices come from {spacing_of(grid, anatomy.unit)}.",
        }

    def _notes(self, anatomy: Anatomy, shape: Json) -> Iterator[str]:
        if anatomy.kind == "layers":
            depth = ", and the last has no bottom" * bool(np.isinf(anatomy.bounds[1, 2]))
            yield f"The layers have no sides{depth}. A part is drawn, not to scale."
        else:
            yield shape["note"]
            yield "Smaller things may be missing, unless they are wide and lie square to an axis."
        if self._is_scan:
            yield scans.NOTE
        instruments: list[Beam | Camera] = [*anatomy.sources, *anatomy.cameras]
        if far := [each.name for each in instruments if marks.is_far(each, self._box_of())]:
            yield f"Too far away to be marked, so that only their beams show: {words.listed(far)}."
        for axis in self._all_axes:
            if axis.name in self._fixed:
                yield f"Shown for {axis.name} = {axis.entry(self._fixed[axis.name])}."
            elif (count := len(self._kept.get(axis.name, axis.values))) < len(axis):
                yield f"The page holds {count} of the {len(axis):,} entries of {axis.name}."
        if self._lacks_shapes:
            yield "The result keeps only its first geometry, and its files cannot be read again."


def _thinned(axes: Sequence[Axis], most: int) -> dict[str, list[int]]:
    counts = {axis: min(len(axis), most) for axis in axes}
    while math.prod(counts.values()) > most:
        counts[max(counts, key=counts.__getitem__)] -= 1
    return {axis.name: spread(len(axis), count).tolist() for axis, count in counts.items()}


def _key(axes: Sequence[Axis], case: Case) -> str:
    """The key by which the page's script looks a case up."""
    return ",".join(str(case[axis.name]) for axis in axes)


def _cases(axes: Sequence[Axis], kept: Mapping[str, list[int]]) -> dict[str, dict[str, int]]:
    names = [axis.name for axis in axes]
    places = itertools.product(*(kept[name] for name in names))
    cases = [dict(zip(names, place, strict=True)) for place in places]
    return {_key(axes, case): case for case in cases}


def _tally_box(tally: Quantity, shown: Sequence[str], anatomy: Anatomy) -> Floats | None:
    """What a map or a volume covers. None where no one plane of the geometry lies beneath it."""
    spans = {axis.name: axis.edges[[0, -1]] for axis in tally.axes if axis.is_spatial}
    if len(shown) < 2 or not set(shown) <= set("xyzr") or ("r" in spans and "z" not in shown):
        return None
    if "r" in shown:
        return np.column_stack([spans["r"], [0, 0], spans["z"]])
    for number, name in enumerate("xyz"):
        if name not in spans and anatomy.kind != "layers":
            if not _is_extruded(anatomy, number):
                return None
            spans[name] = anatomy.bounds[:, number]
        if name not in shown:
            spans[name] = np.full(2, np.mean(spans.get(name, 0.0)))
    return np.column_stack([spans[name] for name in "xyz"])


def _is_extruded(anatomy: Anatomy, axis: int) -> bool:
    """Whether the geometry is the same all along an axis, as a lattice of pins is."""
    shares = np.random.default_rng(0).random((2, 20_000, 3))
    shares[1] = np.where(np.arange(3) == axis, shares[1], shares[0])
    found = anatomy.sample(anatomy.bounds[0] + shares * np.ptp(anatomy.bounds, axis=0)).material
    return bool((found[0] == found[1]).all())


def _digits(edges: Floats) -> list[float]:
    """Without the noise of arithmetic, which would double the length of an outline."""
    return [float(f"{edge:.9g}") for edge in edges]
