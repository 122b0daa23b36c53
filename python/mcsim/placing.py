"""Finds where a result's optodes lay after sweeps and snapping, which its scenario omits."""

import warnings
from collections.abc import Mapping
from typing import Any

import xarray as xr

from mcsim.anatomy import Anatomy, Study
from mcsim.anatomy.studies import Case
from mcsim.errors import InputError, RunWarning
from mcsim.results import scenario_words

# The keys of a sweep that move an optode or change the geometry start with these.
PLACING_KEYS = ("geometry.", "source.", "sources.", "detectors.")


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


def snapped(tree: xr.DataTree, case: Case, *, is_first: bool) -> Anatomy:
    """The optodes after any `snap`. `is_first` says that the sweep has not placed them anew."""
    study = Study.of(tree)
    if not study.facts["whole"] and not (study.stored and is_first):
        try:
            study = Study.from_files(tree, "the optodes' positions are those before snapping")
        except InputError as error:
            warnings.warn(str(error), RunWarning, stacklevel=2)
    return study.anatomy(case)


def _with_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_nulls(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_nulls(item) for item in value]
    return None if value == "null" else value
