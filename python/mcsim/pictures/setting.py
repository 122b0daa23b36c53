"""Where a tally was scored: the geometry of each case, and the optodes that belong to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import xarray as xr

from mcsim.anatomy import Anatomy, Beam, Detector, Samples, anatomy_of
from mcsim.anatomy.studies import case_in_study
from mcsim.axis import Axis, Floats
from mcsim.placing import PLACING_KEYS
from mcsim.results import case_histories, scenario_words

# The entry that each fixed axis is left at: its place, and an axis of that entry alone.
Fixed = Mapping[str, tuple[int, Axis]]


@dataclass(frozen=True, eq=False)
class Setting:
    """The geometry is not asked for until a picture needs it."""

    tree: xr.DataTree
    _anatomies: dict[object, Anatomy | None] = field(default_factory=dict)

    @property
    def unit(self) -> str:
        return str(scenario_words(self.tree)["units"]["length"])

    def anatomy(self, fixed: Fixed) -> Anatomy | None:
        """With the case's source alone, and with one detector if these entries single it out."""
        anatomy = self._whole(fixed)
        if anatomy is None:
            return None
        detector = self.optode_names(fixed)[1]
        # The source of a criticality run is only a first guess.
        has_source = "generations" not in self.tree.children
        return replace(
            anatomy,
            sources=[each for each in anatomy.sources if each.active and has_source],
            detectors=[each for each in anatomy.detectors if detector in (None, each.name)],
        )

    def optode_names(self, fixed: Fixed) -> tuple[str | None, str | None]:
        """Those of the source and the detector that are fixed, alone or as a pair."""
        if "pair" not in fixed:
            source, detector = (
                str(fixed[name][1].values[0]) if name in fixed else None
                for name in ("source", "detector")
            )
            return source, detector
        first, _, second = str(fixed["pair"][1].values[0]).rpartition("/")
        return first or None, second

    def places(self, fixed: Fixed) -> tuple[dict[str, Floats], dict[str, Detector]]:
        """The sources' positions and the detectors, by name. A lone source's name is empty."""
        anatomy = self._whole(fixed)
        if anatomy is None:
            return {}, {}
        if self._sources:
            sources = {each.name: each.position for each in anatomy.sources}
        else:
            sources = {"": anatomy.sources[0].position} if len(anatomy.sources) == 1 else {}
        return sources, {each.name: each for each in anatomy.detectors}

    def varies_along(self, axis: Axis) -> bool:
        """Whether the geometry or the optodes may change along this axis."""
        if axis.name == "source" or axis.name not in case_histories(self.tree).dims:
            return False
        keys = [name for name, each in self.tree["cases"].coords.items() if axis.name in each.dims]
        return any(str(key).startswith(PLACING_KEYS) or ".camera." in str(key) for key in keys)

    def _whole(self, fixed: Fixed) -> Anatomy | None:
        case = {name: index for name, (index, _) in fixed.items()}
        if (source := self.optode_names(fixed)[0]) in self._sources:
            case["source"] = self._sources.index(str(source))
        if self._anatomy_at({}) is None:
            return self._probe_alone(case.get("source", 0))
        return self._anatomy_at(case_in_study(self.tree, case))

    def _anatomy_at(self, case: Mapping[str, int]) -> Anatomy | None:
        key = frozenset((name, index) for name, index in case.items() if index)
        if key not in self._anatomies:
            self._anatomies[key] = anatomy_of(self.tree, case)
        return self._anatomies[key]

    @property
    def _sources(self) -> list[str]:
        names = self.tree["summary"].coords.get("source_names")
        return [] if names is None else [str(name) for name in np.atleast_1d(names.values)]

    def _probe_alone(self, source: int) -> Anatomy | None:
        """An older result knows where a probe's optodes are, though it has no materials to draw."""
        if "probe" not in self.tree.children:
            return None
        probe = self.tree["probe"].to_dataset()
        sources, detectors = (
            zip(map(str, probe[f"{k}_names"].values), probe[f"{k}_positions"].values, strict=True)
            for k in ("source", "detector")
        )
        rays, active = np.empty((0, 3)), self._sources[source : source + 1]
        return Anatomy(
            unit=self.unit,
            particle="optical",
            kind="solids",
            materials=[],
            regions=[],
            bounds=np.outer([-1, 1], np.full(3, np.inf)),
            faces=np.zeros(0),
            spacing=None,
            sources=[Beam(n, at, np.zeros(3), rays, rays, n in active) for n, at in sources],
            detectors=[Detector(name, at, None, 0) for name, at in detectors],
            panels=[],
            tallies=[],
            locate=lambda points: Samples(*np.full((2, *points.shape[:-1]), -1)),
        )
