"""The 10-20, 10-10 and 10-5 positions on a head."""

import os
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import xarray as xr

from mcsim.documents import Inputs
from mcsim.errors import RunWarning
from mcsim.process import execute


def scalp_positions(
    scenario: str | os.PathLike[str] | Mapping[str, Any],
    system: Literal["10-20", "10-10", "10-5"] = "10-10",
    *,
    set: Mapping[str, Any] | None = None,
) -> xr.DataArray:
    """The positions on the scenario's head by `name` and `xyz`, as `mcsim positions` gives them.

    The scenario is a file or a dict, as for `run`, with the `landmarks` Nz, Iz, LPA and RPA.
    """
    with tempfile.TemporaryDirectory(prefix="mcsim-") as scratch:
        inputs = Inputs(Path(scratch))
        arguments = ["positions", f"--system={system}", *inputs.arguments(scenario, set or {})]
        outcome = execute(arguments, quiet=True, keeps_output=False)
        for message in outcome.warnings:
            warnings.warn(inputs.reworded(message), RunWarning, stacklevel=2)
        outcome.check(inputs.reworded)
    rows = [line.split("\t") for line in outcome.printed.splitlines()[1:]]
    return xr.DataArray(
        [[float(cell) for cell in row[1:4]] for row in rows],
        coords={"name": [row[0] for row in rows], "xyz": ["x", "y", "z"]},
        name="position",
        attrs={"units": rows[0][4]},
    )
