"""What a result does not hold of its geometry: where optodes snapped to, and what fills each bin.

The command knows both, from the stored scenario and the volume files that it names.
"""

import json
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
import yaml
from numpy.typing import NDArray

from mcsim.errors import InputError, McsimError, RunWarning
from mcsim.meshes import mesh_of
from mcsim.oblique import is_on_grid
from mcsim.process import execute
from mcsim.results import scenario_words
from mcsim.running import run

# The keys of a sweep that move an optode or change the geometry start with these.
PLACING_KEYS = ("geometry.", "source.", "sources.", "detectors.")
SNAPPING_KEYS = ("position", "direction", "snap")


def scenario_at(tree: xr.DataTree, swept: Mapping[str, float]) -> Any:
    """`scenario_words` with None for null, and with the swept values that place things."""
    scenario = _with_nulls(scenario_words(tree))
    for key, value in swept.items():
        if key.startswith(PLACING_KEYS):
            *path, last = key.split(".")
            holder = scenario
            for step in path:
                holder = holder[int(step)] if isinstance(holder, list) else holder.get(step, {})
            holder[int(last) if isinstance(holder, list) else last] = repr(value)
    return scenario


def snapped(scenario: Any, optodes: list[Any]) -> list[Any]:
    """The positions of these sources and detectors of a scenario, after any `snap`."""
    positions = [optode["position"] for optode in optodes]
    moving = {
        str(place): {key: optode[key] for key in SNAPPING_KEYS if key in optode}
        for place, optode in enumerate(optodes)
        if optode.get("snap") == "true"
    }
    if not moving:
        return positions
    try:
        found = _checked({**_bare(scenario), "sources": moving})["sources"]
    except (McsimError, OSError) as error:
        warnings.warn(
            f"the optodes' positions are those before snapping, since the geometry cannot be "
            f"read again: {error}",
            RunWarning,
            stacklevel=2,
        )
        return positions
    return [found.get(str(n), optode)["position"] for n, optode in enumerate(optodes)]


def materials_in(tree: xr.DataTree, tally: xr.Dataset, scenario: Any) -> NDArray[np.int16]:
    """The place among the scenario's materials of that at each bin's centre, or -1, in C order."""
    numbers = {name: number for number, name in enumerate(scenario["materials"])}
    geometry = scenario["geometry"]
    if "layers" in geometry:
        depths = np.cumsum([0, *(_thickness(layer) for layer in geometry["layers"])])
        table = [-1, *(numbers[layer["material"]] for layer in geometry["layers"]), -1]
        along_z = np.array(table, np.int16)[np.searchsorted(depths, tally["z"].values, "right")]
        return np.repeat(along_z, tally.sizes["y"] * tally.sizes["x"])
    cells = geometry.get("voxels") or geometry.get("tetrahedra") or {}
    fill = cells.get("fill")
    if "element" in tally.dims:
        labels, places = np.unique(mesh_of(tree).labels, return_inverse=True)
        names = [(cells.get("labels") or {}).get(str(label), fill) for label in labels]
    else:
        names, places = _regions_by_material(tally, _bare(scenario))
        names.append(fill)  # The place of a bin in no region is -1.
    return np.array([numbers.get(name, -1) for name in names], np.int16)[places.ravel()]


def _regions_by_material(tally: xr.Dataset, bare: Any) -> tuple[list[Any], NDArray[Any]]:
    """From one history of a geometry whose regions are its materials."""
    geometry = bare["geometry"] = _named_by_material(bare["geometry"])
    cells = geometry.get("voxels") or geometry.get("tetrahedra") or {}
    cells.pop("surface", None)
    labels = {label: name for label, name in (cells.get("labels") or {}).items() if name}
    if labels:
        geometry["regions"] = {"labels": labels}
    bounds = {axis: tally[f"{axis}_bounds"].values for axis in "zyx"}
    edges = {axis: {"edges": [each[0, 0], *each[:, 1]]} for axis, each in bounds.items()}
    bare["tallies"] = {
        "map": {"score": "fluence", "bins": "voxels" if is_on_grid(tally) else edges}
    }
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RunWarning)
            survey = run(bare, backend="cpu", threads=1, quiet=True)
    except (McsimError, OSError) as error:
        raise InputError(f"the geometry cannot be read again for its tissues: {error}") from None
    if "region_maps" not in survey.children:
        return [], np.full([len(each) for each in bounds.values()], -1)
    names, places = (survey[path].to_dataset()["region"] for path in ("regions", "region_maps/map"))
    return names.values.tolist(), places.values


def _named_by_material(value: Any) -> Any:
    if isinstance(value, list):
        return [_named_by_material(item) for item in value]
    if not isinstance(value, dict):
        return value
    named = {key: _named_by_material(item) for key, item in value.items() if key != "name"}
    return named | {"name": named["material"]} if isinstance(named.get("material"), str) else named


def _bare(scenario: Any) -> dict[str, Any]:
    """The geometry alone, in materials that end a history at once."""
    geometry = {k: v for k, v in scenario["geometry"].items() if k not in ("regions", "tracking")}
    if "voxels" in geometry:
        geometry["voxels"] = {k: v for k, v in geometry["voxels"].items() if k != "maps"}
    return {
        "histories": 1,
        "units": scenario["units"],
        "materials": {name: {"mua": 1e6} for name in scenario["materials"]},
        "geometry": geometry,
    }


def _checked(scenario: dict[str, Any]) -> Any:
    with tempfile.TemporaryDirectory(prefix="mcsim-") as folder:
        path = Path(folder, "scenario.yaml")
        path.write_text(json.dumps(scenario, ensure_ascii=False), encoding="utf-8")
        outcome = execute(["check", str(path)], quiet=True, keeps_output=False)
    outcome.check(lambda message: message.removeprefix(f"{path}:1: "))
    return yaml.load(outcome.printed, yaml.CBaseLoader)


def _thickness(layer: Any) -> float:
    return float(layer["thickness"].replace(".inf", "inf"))


def _with_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_nulls(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_nulls(item) for item in value]
    return None if value == "null" else value
