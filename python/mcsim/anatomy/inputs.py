"""Opens whatever a user wants to look at: an input of `mcsim run`, a dict, or a result."""

import os
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import xarray as xr

from mcsim.anatomy.locator import Locator
from mcsim.anatomy.studies import Case, Study
from mcsim.axis import SPACE, Axis, Places, check_axes
from mcsim.documents import Inputs
from mcsim.errors import InputError, RunWarning
from mcsim.results import ResultOrPath, as_tree

Viewable = ResultOrPath | Mapping[str, Any]


@contextmanager
def opened(
    source: Viewable, changes: Mapping[str, Any], at: Places
) -> Iterator[tuple[Study, Case]]:
    """The study, and the case that `at` chooses. `at` may also name the run of an MCML input."""
    tree = _result_in(source)
    if tree is not None:
        if changes:
            raise InputError("a result's scenario cannot be changed; look at the input instead")
        study = Study.for_pictures(tree)
        case = _case_of(study, at)
        if not study.knows(case):
            study = Study.from_files(tree, "the result does not hold this geometry")
        yield study, case
        return
    locator = _read(source, changes)
    try:
        for message in locator.warnings:
            warnings.warn(message, RunWarning, stacklevel=4)
        runs = Axis("run", "named", np.array([each["name"] for each in locator.studies]))
        study = Study(locator, runs.index_of(at["run"]) if "run" in at else 0)
        yield study, _case_of(study, at, "run")
    finally:
        locator.close()


def _result_in(source: Viewable) -> xr.DataTree | None:
    if isinstance(source, xr.DataTree):
        return as_tree(source)
    if isinstance(source, str | os.PathLike) and h5py.is_hdf5(Path(source).expanduser()):
        return as_tree(source)
    return None


def _read(scenario: Any, changes: Mapping[str, Any]) -> Locator:
    # The program has read every array by the time that it answers.
    with tempfile.TemporaryDirectory(prefix="mcsim-") as folder:
        inputs = Inputs(Path(folder))
        arguments = inputs.arguments(scenario, changes)
        try:
            return Locator(arguments, reworded=inputs.reworded)
        except InputError as error:
            if "'histories'" not in str(error):
                raise
        # A scenario may leave their number to the command that runs it.
        return Locator(["--histories=1e6", *arguments], reworded=inputs.reworded)


def _case_of(study: Study, at: Places, *others: str) -> Case:
    check_axes(at, [*SPACE, *(axis.name for axis in study.axes), *others])
    return {axis.name: axis.index_of(at[axis.name]) for axis in study.axes if axis.name in at}
