"""Where the optodes of a result without a probe lay, which its stored scenario does not say.

The command knows where they snap to, from that scenario and the volume files that it names.
"""

import json
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import xarray as xr
import yaml

from mcsim.errors import McsimError, RunWarning
from mcsim.process import execute
from mcsim.results import scenario_words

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


def _bare(scenario: Any) -> dict[str, Any]:
    """The geometry alone, in materials that need no wavelength."""
    geometry = {k: v for k, v in scenario["geometry"].items() if k not in ("regions", "tracking")}
    if "voxels" in geometry:
        geometry["voxels"] = {k: v for k, v in geometry["voxels"].items() if k != "maps"}
    return {
        "histories": 1,
        "units": scenario["units"],
        "materials": {name: {"mua": 1} for name in scenario["materials"]},
        "geometry": geometry,
    }


def _checked(scenario: dict[str, Any]) -> Any:
    with tempfile.TemporaryDirectory(prefix="mcsim-") as folder:
        path = Path(folder, "scenario.yaml")
        path.write_text(json.dumps(scenario, ensure_ascii=False), encoding="utf-8")
        outcome = execute(["check", str(path)], quiet=True, keeps_output=False)
    outcome.check(lambda message: message.removeprefix(f"{path}:1: "))
    return yaml.load(outcome.printed, yaml.CBaseLoader)


def _with_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_nulls(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_nulls(item) for item in value]
    return None if value == "null" else value
