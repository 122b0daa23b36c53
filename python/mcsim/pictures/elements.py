"""A tally by element, sampled on a grid so that it can be drawn as slices."""

import numpy as np
import xarray as xr

from mcsim.axis import bounds_between
from mcsim.meshes import Mesh

MOST_POINTS, MOST_VALUES = 1 << 21, 1 << 25


def on_grid(tally: xr.Dataset, mesh: Mesh, unit: str) -> xr.Dataset:
    """Each point has the value of the element that it is in, and 0 outside the mesh."""
    low, high = mesh.nodes.min(axis=0), mesh.nodes.max(axis=0)
    points = min(MOST_POINTS, MOST_VALUES * len(mesh.elements) / tally["value"].size)
    counts = np.clip(np.round((high - low) * (points / np.prod(high - low)) ** (1 / 3)), 2, 512)
    edges = [np.linspace(low[i], high[i], int(counts[i]) + 1) for i in range(3)]
    centres = [(each[1:] + each[:-1]) / 2 for each in edges]
    found = xr.Variable(("z", "y", "x"), mesh.elements_on(centres))
    sampled = tally[["value", "value_errors"]].drop_vars("element").load().isel(element=found)
    for name in ("value", "value_errors"):
        sampled[name] = sampled[name].where(found >= 0, 0).assign_attrs(tally[name].attrs)
    coordinates = {name: each for name, each in tally.coords.items() if name != "element"}
    for name, middles, ends in zip("xyz", centres, edges, strict=True):
        coordinates[name] = xr.DataArray(middles, dims=name, attrs={"units": unit})
        coordinates[f"{name}_bounds"] = xr.DataArray(bounds_between(ends), dims=(name, "side"))
    gridded: xr.Dataset = sampled.assign_coords(coordinates)
    return gridded
