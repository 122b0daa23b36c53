"""The cases of an input or of a result, and the anatomy of each."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from mcsim.anatomy.locator import PROPERTIES, Locator
from mcsim.anatomy.scene import Anatomy, Samples, anatomy_in
from mcsim.anatomy.stored import StoredGeometry
from mcsim.axis import Axis, Floats
from mcsim.errors import InputError, RunWarning
from mcsim.results import file_of
from mcsim.results import open as open_result

Case = Mapping[str, int]  # The place along each axis of a study. Those left out count as 0.


class Study:
    """One run of the input that the program holds."""

    def __init__(
        self, locator: Locator, run: int = 0, stored: StoredGeometry | None = None
    ) -> None:
        self.locator, self.run, self.stored = locator, run, stored
        self.facts = locator.studies[run]
        self.sweep_axes = [
            Axis(axis["name"], "swept", np.array(axis.get("values", range(axis["size"])), float))
            for axis in self.facts["axes"]
        ]

    @classmethod
    def of(cls, tree: xr.DataTree) -> "Study":
        """The study as the result alone describes it, without its scenario's files."""
        stored = StoredGeometry(tree.children["geometry"]) if "geometry" in tree.children else None
        return cls(_outline(tree["scenario"].item()), stored=stored)

    @classmethod
    def for_pictures(cls, tree: xr.DataTree) -> "Study":
        """From the scenario's files if they are still there, and the result's copy lacks much.

        That copy has only the first geometry of a sweep, and loses thin solids beside a mesh.
        """
        study, path = cls.of(tree), file_of(tree)
        if (
            study.stored
            and path
            and (study.facts["sweeps_geometry"] or study.scene({})["kind"] == "solids")
        ):
            with suppress(InputError, OSError):
                return cls(
                    _remembered_files(path, tree["scenario"].item(), path.stat().st_mtime_ns)
                )
        return study

    @classmethod
    def from_files(cls, tree: xr.DataTree, lack: str) -> "Study":
        """With the files that the result's scenario names. `lack` says why they are needed."""
        path = file_of(tree)
        if path is None:
            raise InputError(f"{lack}; run with an output, which keeps the input's arrays too")
        try:
            return cls(_read_files(path, tree["scenario"].item()))
        except (InputError, OSError) as error:
            raise InputError(f"{lack}, and its files cannot be read again: {error}") from None

    @property
    def axes(self) -> list[Axis]:
        names = self.facts["sources"]
        return [*self.sweep_axes, *([Axis("source", "named", np.array(names))] if names else [])]

    def point_of(self, case: Case) -> int:
        point = 0
        for axis in self.sweep_axes:
            point = point * len(axis) + int(case.get(axis.name, 0))
        return point

    def scene(self, case: Case) -> Any:
        return _scene(self.locator, self.run, self.point_of(case))

    def knows(self, case: Case) -> bool:
        """Whether the geometry of that case is to be had."""
        is_first = self.point_of(case) == 0 or not self.facts["sweeps_geometry"]
        return bool(self.facts["whole"]) or (self.stored is not None and is_first)

    def anatomy(self, case: Case) -> Anatomy:
        anatomy = self._as_given(case)
        return self.stored.placed(anatomy, self._as_given({})) if self.stored else anatomy

    def sample(self, case: Case, points: Floats) -> Samples:
        of_xrays = self.facts["particle"] == "xray"
        if self.stored:
            densities = self.properties(case)["density"] if of_xrays else None
            return self.stored.sample(points, densities)
        found = self.media(case, points)
        return Samples(found["material"], found["region"], found["density"] if of_xrays else None)

    def media(self, case: Case, points: Floats) -> NDArray[np.void]:
        """All that the program knows of each point. Its geometry must be whole."""
        return self.locator.media(self.run, self.point_of(case), points)

    def properties(self, case: Case) -> dict[str, Floats]:
        """The coefficients and density of each material, before any maps replace them."""
        return dict(zip(PROPERTIES, np.array(self.scene(case)["properties"], float).T, strict=True))

    def _as_given(self, case: Case) -> Anatomy:
        source = int(case.get("source", 0)) if self.facts["sources"] else 0
        own = dict(case)
        return anatomy_in(self.facts, self.scene(case), source, lambda at: self.sample(own, at))


def case_in_study(tree: xr.DataTree, case: Case) -> Case:
    """The case as the whole study counts it, since a user may have selected some of the cases."""
    found = {}
    for axis in Study.of(tree).axes:
        found[axis.name] = index = case.get(axis.name, 0)
        kept = np.ravel(tree["summary"].coords.get(axis.name, axis.values))
        if not np.array_equal(kept, axis.values):
            matches = np.flatnonzero(axis.values == kept[index])
            found[axis.name] = int(matches[0]) if len(matches) else index
    return found


def anatomy_of(tree: xr.DataTree, case: Case | None = None) -> Anatomy | None:
    """The anatomy of one case of a result, or None if the result does not hold its geometry."""
    try:
        study = Study.for_pictures(tree)
        return study.anatomy(case or {}) if study.knows(case or {}) else None
    except FileNotFoundError:
        cause = "the mcsim program was not found; set MCSIM_PROGRAM to its path"
    except InputError as error:
        cause = str(error)
    warnings.warn(f"the geometry is left out: {cause}", RunWarning, stacklevel=2)
    return None


def _read_files(result: Path, scenario: str) -> Locator:
    if open_result(result)["scenario"].item() != scenario:
        raise InputError(f"{result} is now the result of another run")
    return Locator(["--", str(result)])


@lru_cache(maxsize=1)
def _remembered_files(result: Path, scenario: str, _written_at: int) -> Locator:
    return _read_files(result, scenario)


@lru_cache(maxsize=2)
def _outline(scenario: str) -> Locator:
    return Locator(["--outline", "scenario"], scenario)


@lru_cache(maxsize=4)
def _scene(locator: Locator, run: int, point: int) -> Any:
    return locator.ask(run, point, "scene")
