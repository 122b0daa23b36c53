"""How much there is of each material and region."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from mcsim import words
from mcsim.anatomy.inputs import Viewable, opened
from mcsim.anatomy.studies import Case, Study
from mcsim.axis import Places
from mcsim.conventions import MM_IN

KG_IN_MM3 = 1e-6  # At 1 g/cm3.


def volumes(
    scenario: Viewable, *, at: Places | None = None, set: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """The `volume` of each material and region, and for X-rays its `mass` in kg.

    The arguments are those of `view`. Layers have a `thickness` in place of a volume, and their
    mass is for a unit of area. `attrs["units"]` has the unit of each column.
    """
    with opened(scenario, set or {}, at or {}) as (study, case):
        return amounts_in(study, case)


def amounts_in(study: Study, case: Case) -> pd.DataFrame:
    scene, unit = study.scene(case), study.facts["unit"]
    densities = study.properties(case)["density"]
    kilograms = MM_IN[unit] ** 3 * KG_IN_MM3
    units = {"volume": f"{unit}^3", "mass": "kg"}
    rows = []
    if scene["layers"]:
        units = {"thickness": unit, "mass": f"kg/{unit}^2"}
        for material, given in scene["layers"]:
            thickness, density = given or np.inf, densities[material]
            mass = thickness * density * kilograms if density else 0
            rows.append(("layer", scene["materials"][material], thickness, mass))
    else:
        if study.stored:
            found = study.stored.amounts(densities * kilograms, kilograms, len(scene["regions"]))
        else:
            found = study.locator.ask(study.run, study.point_of(case), "amounts")
        for kind, own in found.items():
            masses = own["masses"] or [0] * len(own["volumes"])
            rows += [
                (kind, *row) for row in zip(scene[f"{kind}s"], own["volumes"], masses, strict=True)
            ]
    table: pd.DataFrame = pd.DataFrame(rows, columns=["kind", "name", *units])
    table = table.set_index(["kind", "name"])
    if study.facts["particle"] != "xray":  # Only their materials have a density.
        del table["mass"], units["mass"]
    is_exact = study.stored is None or (
        study.stored.is_exact
        and not scene["is_cut"]
        and not ("mass" in units and scene["has_maps"])
    )
    table.attrs = {"units": units, "exact": is_exact, "outside": scene.get("outside")}
    return table


def amounts_text(table: pd.DataFrame) -> str:
    """A table for materials or layers, and another for any regions."""
    heads = [words.with_units(name, unit) for name, unit in table.attrs["units"].items()]
    names = [words.shortened(name) for name in table.index.get_level_values("name")]
    width = max(map(len, [*names, "material"]))
    lines, last_kind = [], None
    for (kind, whole_name), name, amounts in zip(table.index, names, table.to_numpy(), strict=True):
        if kind != last_kind:
            lines += ["", f"{kind:<{width}}" + "".join(f"  {head:>15}" for head in heads)]
        last_kind = kind
        remark = "" if amounts[0] else "  (nowhere in the geometry)"
        if kind == "material" and whole_name == table.attrs["outside"]:
            remark = "  (and the surroundings)" if amounts[0] else "  (only the surroundings)"
        lines.append(f"{name:<{width}}" + "".join(f"  {each:>15.6g}" for each in amounts) + remark)
    if not table.attrs["exact"]:
        lines.append("These are estimates from the result's copy of the geometry.")
    return "\n".join(lines[1:])
