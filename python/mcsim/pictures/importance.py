"""An importance, made ready to be drawn as a tally is."""

from dataclasses import replace

import numpy as np
import xarray as xr

from mcsim.axis import Axis
from mcsim.pictures.quantity import Quantity
from mcsim.steering import IMPORTANCE


def quantity_of(group: xr.DataTree) -> Quantity:
    """Without the axes of space along which it has only one cell."""
    data = group.to_dataset()
    value, axes = data.variables["value"], []
    for axis in [Axis.of(data, str(name)) for name in value.dims]:
        if axis.name == "group":
            # Groups that were joined share a value, and users know each by its own number.
            counts = np.diff(axis.edges).astype(int)
            value = value.isel(group=np.repeat(np.arange(len(axis)), counts))
            axes.append(
                Axis("group", "named", np.arange(*axis.edges[[0, -1]], dtype=int).astype(str))
            )
        elif axis.is_spatial and len(axis) == 1:
            value = value.isel({axis.name: 0})
        else:
            axes.append(replace(axis, is_endless=axis.is_spatial))
    notes = [group.attrs["case"]] if "case" in group.attrs else []
    if not any(axis.is_spatial for axis in axes):
        notes.append("the same everywhere")
    errors = xr.Variable(value.dims, np.broadcast_to(0.0, value.shape))
    return Quantity(IMPORTANCE, IMPORTANCE, "1", value, errors, tuple(axes), tuple(notes))
