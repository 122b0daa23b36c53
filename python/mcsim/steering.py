"""The importances that steered a run. Each case has its own, on a mesh of its own."""

import numpy as np
import xarray as xr

from mcsim.axis import Axis, Places
from mcsim.errors import InputError
from mcsim.results import case_histories, groups_in

IMPORTANCE = "importance"


def importances_of(tree: xr.DataTree) -> dict[int, xr.DataTree]:
    """Each case's importance by the case's number, in order. A plain run has none."""
    groups = groups_in(tree, IMPORTANCE)
    return {int(name): groups[name] for name in sorted(groups, key=int)}


def case_axes(tree: xr.DataTree) -> list[Axis]:
    """The axes of a study, over which its cases are numbered with the last one fastest."""
    return [Axis.of(tree["cases"].to_dataset(), str(name)) for name in case_histories(tree).dims]


def importance_at(tree: xr.DataTree, at: Places) -> xr.DataTree:
    """The importance of the first case at these places. Only the study's axes count."""
    stored, axes = importances_of(tree), case_axes(tree)
    if not stored:
        raise InputError(
            "the result has no importance; it comes from `splitting: auto` or `toward`"
        )
    if not any(axis.name in at for axis in axes):
        return stored[min(stored)]
    numbers = np.arange(case_histories(tree).size).reshape([len(axis) for axis in axes])
    if max(stored) >= numbers.size:
        raise InputError("choosing an importance needs the whole result, with all its cases")
    key = tuple(axis.pick(at[axis.name]) if axis.name in at else slice(None) for axis in axes)
    matches = stored.keys() & set(np.ravel(numbers[key]).tolist())
    if not matches:
        raise InputError(
            f"this case's importance is not stored; the result has those of {len(stored)} "
            f"of its {numbers.size} cases"
        )
    return stored[min(matches)]


def same_importances(a: xr.DataTree, b: xr.DataTree) -> bool:
    """Whether two runs were steered alike, as far as they say, or were both not steered."""
    ours, theirs = importances_of(a), importances_of(b)
    return ours.keys() == theirs.keys() and all(
        # Through copies, or the results would keep what is read.
        ours[case].to_dataset().compute().equals(theirs[case].to_dataset().compute())
        for case in ours
    )
