"""One call's beams and domain, and the short runs that survey them before the long ones start."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from mcsim.axis import Floats
from mcsim.pmcx.beams import Beam, beams_of, has_idle_spread
from mcsim.pmcx.document import (
    LABEL_FORMATS,
    Document,
    common_document,
    label_keys,
    media_format,
)
from mcsim.pmcx.engine import Engine, Grid
from mcsim.pmcx.settings import Settings, fail

FIRST_PILOT, LONGEST_PILOT = 20_000, 4_000_000
# MCX gives up on a photon after 1000 launches.
LEAST_REACH = 1e-3


class Study:
    """Once it is made, the importer has accepted every beam, and each reaches the tissue."""

    def __init__(
        self, settings: Settings, base: Document, photons: int, seed: int, folder: Path
    ) -> None:
        self.settings = settings
        self.photons = photons
        self.seed = seed
        self.beams = beams_of(settings, photons, seed, folder)
        self.engine = Engine(settings, common_document(settings, base, folder), folder)
        self.media_format = media_format(self.engine.document)
        if has_idle_spread(settings):
            self.engine.warn(
                "srcdir: as in MCX, a pencil ignores the fourth number; to spread the light, "
                "use the srctype 'isotropic', or a small 'disk'"
            )
        if "shapes" in settings.cfg:
            self._paint_shapes(folder / "painted.raw")
        self._reaches: dict[str, float] = {}
        self._refined: set[str] = set()
        self.scenario = self._pilot(self.beams[0].source, FIRST_PILOT)
        voxels = self.scenario["geometry"]["voxels"]
        self.grid = Grid(tuple(map(int, voxels["shape"])), float(voxels["spacing"][0]))
        for beam in self.beams:
            if self.reach(beam.source) < LEAST_REACH:
                fail(
                    "srcpos",
                    f"all or nearly all of source {beam.number + 1} misses the labelled voxels; "
                    "check srcdir and issrcfrom0, and note that a grid's high faces lie outside it",
                )

    def reach(self, source: Document) -> float:
        """The share of a source that reaches the tissue, to about 1% of the whole."""
        if repr(source) not in self._reaches:
            self._pilot(source, FIRST_PILOT)
        return self._reaches[repr(source)]

    def precise_reach(self, source: Document) -> float:
        """The same, where its error would pass into the result."""
        rough = self.reach(source)
        if rough < 1 and repr(source) not in self._refined:
            wanted = 4 * self.photons / max(rough, LEAST_REACH)
            if wanted > FIRST_PILOT:
                self._pilot(source, int(min(wanted, LONGEST_PILOT)))
            self._refined.add(repr(source))
        return self.reach(source)

    def run(self, beam: Beam, changes: dict[str, Any]) -> xr.DataTree:
        """Launches so many that the beam's photons enter."""
        histories = round(beam.photons / self.reach(beam.source))
        return self.engine.run(beam.source, histories, beam.seed, changes)

    @cached_property
    def labels(self) -> NDArray[Any]:
        return self.engine.labels(self.engine.document, self.beams[0].source)

    @cached_property
    def media(self) -> Floats:
        """The table `prop`, with the coefficients that any `polprop` puts in its place."""
        if not self.settings.is_polarised:
            return self.settings.rows("prop", 4, 4)
        outside = float(self.scenario["materials"]["medium_0"]["n"])
        return np.vstack([[0, 0, 1, outside], self.engine.suspensions])

    def by_voxel(self, name: str, key: str) -> Floats:
        """The `mus` or `g` of each voxel. `key` is the one to blame if there are no labels."""
        self.require_labels(key)
        return np.take(self.media[:, {"mus": 1, "g": 2}[name]], self.labels)

    def require_labels(self, key: str) -> None:
        if self.media_format not in LABEL_FORMATS:
            fail(key, f"this needs a volume of labels, and not one of '{self.media_format}'")

    def _pilot(self, source: Document, histories: int) -> Any:
        """Notes the reach, and gives the scenario. The importer also judges the whole input."""
        entry, scenario = self.engine.pilot(source, histories, self.seed + (1 << 63))
        # Sums are rounded, but one miss would show.
        self._reaches[repr(source)] = 1.0 if entry.reached > 1 - 0.5 / histories else entry.reached
        return scenario

    def _paint_shapes(self, file: Path) -> None:
        """pmcx paints over `vol`. The importer paints over a spare label, which then gives way."""
        self.require_labels("shapes")
        document = self.engine.document
        domain = document["Domain"]
        spare = len(domain["Media"])
        shapes = _listed_shapes(self.settings.cfg["shapes"])
        if (highest := max(_tags(shapes), default=0)) >= spare:
            fail(
                "shapes", f"tag {highest:g} has no row in prop, whose last is for label {spare - 1}"
            )
        blank = {"Grid": {"Tag": spare, "Size": domain["Dim"]}}
        canvas = {key: value for key, value in domain.items() if key != "VolumeFile"}
        canvas["Media"] = [*domain["Media"], domain["Media"][-1]]
        if self.settings.is_polarised:
            canvas["MieScatter"] = [*domain["MieScatter"], domain["MieScatter"][-1]]
        drawn = {**document, "Domain": canvas, "Shapes": [blank, *shapes]}
        painted = self.engine.labels(drawn, self.beams[0].source)
        if (painted == spare).any():
            painted = np.where(painted == spare, self.settings.cfg["vol"], painted)
        domain |= label_keys(painted, file)


def _listed_shapes(shapes: Any) -> list[Any]:
    try:
        found = json.loads(shapes, strict=False) if isinstance(shapes, str) else shapes
    except ValueError as error:
        fail("shapes", f"this is not JSON: {error}")
    found = found.get("Shapes") if isinstance(found, dict) else found
    if not isinstance(found, list):
        fail("shapes", 'expected JSON such as {"Shapes": [{"Sphere": ...}]}')
    return found


def _tags(shapes: list[Any]) -> Iterator[float]:
    """The labels that the shapes paint. A malformed shape is left to the importer."""
    for shape in shapes:
        with suppress(AttributeError, TypeError, ValueError):
            for kind, keys in shape.items():
                if kind.lower().endswith("layers"):
                    yield from np.asarray(keys, float).ravel()[2::3]
                else:
                    yield from (float(tag) for key, tag in keys.items() if key.lower() == "tag")
