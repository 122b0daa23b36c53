"""Opens a result and finds its parts: its tallies, its cases and the scenario that it ran."""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import xarray as xr
import yaml

from mcsim.errors import InputError
from mcsim.result_file import read_tree

QUOTED = re.compile(r"""(?:'[^']*')+|"[^"]*\"""")

ResultOrPath = xr.DataTree | str | os.PathLike[str]


def open(path: str | os.PathLike[str]) -> xr.DataTree:
    """A result or a checkpoint, with the groups of its file. Large arrays are read when used.

    The tree goes on showing the file as it was, even if a later run replaces it.
    """
    return read_tree(Path(path).expanduser())


def as_tree(result: ResultOrPath) -> xr.DataTree:
    """The result itself, or the one at that path."""
    if isinstance(result, str | os.PathLike):
        return open(result)
    if not {"summary", "tallies"} <= set(getattr(result, "children", ())):
        raise InputError("expected the whole result of one run, or its path")
    return result


def file_of(tree: xr.DataTree) -> Path | None:
    """The path of the result, or None for a run that kept no output."""
    return Path(tree.encoding["source"]) if "source" in tree.encoding else None


def groups_in(tree: xr.DataTree, name: str) -> dict[str, xr.DataTree]:
    """The children of one of the result's groups, or none if it lacks that group."""
    return dict(tree.children[name].children) if name in tree.children else {}


def tallies_of(tree: xr.DataTree) -> dict[str, xr.DataTree]:
    return groups_in(tree, "tallies")


def companions_of(tally: xr.DataTree) -> dict[str, xr.DataTree]:
    """The arrays beside a tally's `value`, such as `lag` or `d_mua`, each as a tally of its own."""
    data = tally.to_dataset()
    found = {}
    for name in map(str, data.data_vars):
        if f"{name}_errors" in data and name not in ("value", "mean"):  # The mean is the value.
            own = data[[name, f"{name}_errors"]].rename(
                {name: "value", f"{name}_errors": "value_errors"}
            )
            bounds = {f"{axis}_bounds" for axis in own.dims} & set(data.coords)
            own = own.assign_coords({each: data[each] for each in bounds})
            found[name] = xr.DataTree(own, name=f"{tally.name}.{name}")
    return found


def arrays_of(tree: xr.DataTree) -> dict[str, xr.DataTree]:
    """Each tally by its name, and its companions as TALLY/ARRAY."""
    found = {}
    for name, tally in tallies_of(tree).items():
        found[name] = tally
        found |= {f"{name}/{array}": each for array, each in companions_of(tally).items()}
    return found


def coefficients_of(tree: xr.DataTree) -> xr.Dataset:
    """The `mua` and `mus` of light by `material`, and by the axes of the sweep if they may vary."""
    if "materials" in tree.children:
        stored: xr.Dataset = tree["materials"].to_dataset()[["mua", "mus"]]
        return stored
    materials = scenario_words(tree)["materials"]
    points = case_histories(tree).isel(source=0, drop=True, missing_dims="ignore")

    def along_sweep(name: str, key: str) -> Any:
        given = points.coords.get(f"materials.{name}.{key}", float(materials[name].get(key, "nan")))
        return (xr.zeros_like(points, float) + given).reset_coords(drop=True)

    def of(name: str) -> xr.Dataset:
        mus = (along_sweep(name, "musp") / (1 - along_sweep(name, "g"))).fillna(
            along_sweep(name, "mus")
        )
        return xr.Dataset({"mua": along_sweep(name, "mua"), "mus": mus})

    names = xr.DataArray(list(materials), dims="material")
    joined: xr.Dataset = xr.concat([of(name) for name in materials], names).transpose(
        ..., "material"
    )
    return joined


def shortcoming_of(tree: xr.DataTree) -> str:
    """Why the result is not yet what its scenario asked for, if it is not."""
    if tree.attrs.get("parts"):
        return "Incomplete: a checkpoint with values in parts, which `mcsim merge` joins"
    if not tree.attrs["complete"]:
        return "Incomplete: a checkpoint or a shard, without all its histories"
    if not tree.attrs.get("converged", 1):
        return "Not converged: the histories ran out before the precision of `until` was reached"
    return ""


def scenario_words(tree: xr.DataTree) -> Any:
    """The stored scenario as dicts and lists, with every name and number left as text.

    Callers share what it gives, so they must not change it.
    """
    return _parsed(tree["scenario"].item())


@lru_cache(maxsize=4)
def _parsed(scenario: str) -> Any:
    return yaml.load(QUOTED.sub(_with_escapes, scenario), yaml.CBaseLoader)


def _with_escapes(quoted: re.Match[str]) -> str:
    """Names may hold characters that PyYAML refuses, or takes for line breaks, unless escaped."""
    text = quoted[0]
    if text.startswith("'"):
        text = '"' + re.sub(r'["\\]', r"\\\g<0>", text[1:-1].replace("''", "'")) + '"'
    return re.sub(r"[^ -~]", lambda letter: f"\\U{ord(letter[0]):08x}", text)


def sources_in(scenario: Any) -> dict[str, Any]:
    """Each source of `scenario_words`, by its key path. A detector stands for its `adjoint`."""
    named = {f"sources.{name}": source for name, source in scenario.get("sources", {}).items()}
    sources = named or {"source": scenario["source"]}
    if scenario.get("adjoint") == "true":
        for name, detector in scenario["detectors"].items():
            own = {"type": "diffuse", "direction": ["0", "0", "1"]}
            sources[f"detectors.{name}"] = own | {
                key: detector[key] for key in ("position", "direction") if key in detector
            }
    return sources


def case_histories(tree: xr.DataTree) -> xr.DataArray:
    """The histories of each case, along the axes of the study if there is one."""
    if "cases" in tree.children:
        return tree["cases"].to_dataset()["histories"]
    return xr.DataArray(tree.attrs["histories"])
