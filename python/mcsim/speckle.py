"""Speckle contrast from the field autocorrelation."""

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from mcsim.axis import Floats
from mcsim.errors import InputError
from mcsim.readout import Readout
from mcsim.results import ResultOrPath, as_tree

NS_IN_SECOND = 1e9
STEPS = 2000
# What is left of g1 squared below this adds nothing to the contrast.
DECAYED = 0.01


def speckle_contrast(
    result: ResultOrPath, tally: str, exposure: ArrayLike, *, beta: float = 1
) -> xr.Dataset:
    """The contrast K of a camera's speckle, for a tally with bins of `delay`.

    K^2 is 2 beta / T times the integral of (1 - delay / T) g1^2 up to the exposure T (Bandyopadhyay
    and others 2005). `exposure` is in seconds, and a list gives an axis in place of `delay`.
    The errors take those of all delays to move together, as they nearly do.
    """
    tree = as_tree(result)
    group = tree[Readout.of(tally, tree).group].to_dataset()
    if "g1" not in group:
        raise InputError(f"{tally!r} has no g1; give it bins of `delay`, and none of `frequency`")
    seconds = np.asarray(exposure, float)
    if seconds.ndim > 1 or not np.all(seconds > 0) or not 0 < beta <= 1:
        raise InputError("exposure takes times above 0, in seconds, and beta a number up to 1")
    group = group[["g1", "g1_errors"]].sortby("delay").transpose(..., "delay")
    group = group.isel(delay=group["delay"].values > 0)
    g1, errors, delays = group["g1"].values, group["g1_errors"].values, group["delay"].values
    if not delays.size or (
        seconds.max() * NS_IN_SECOND > 1.001 * delays[-1] and (g1[..., -1] > DECAYED).any()
    ):
        raise InputError(
            f"g1 has not decayed by the last delay, so the delays must reach {seconds.max():g} s"
        )

    def contrast(curve: Floats) -> Floats:
        squares = [_mean_square(delays, curve, time) for time in seconds.ravel() * NS_IN_SECOND]
        return np.asarray(np.sqrt(beta * np.stack(squares, axis=-1)))

    spread = (contrast(g1 + errors) - contrast(g1 - errors)) / 2
    dims, attrs = (
        (*group["g1"].dims[:-1], "exposure"),
        {"units": "1", "long_name": "speckle contrast"},
    )
    found = xr.Dataset(
        {"value": (dims, contrast(g1), attrs), "value_errors": (dims, spread, {"units": "1"})},
        {
            **group.drop_dims("delay").coords,
            "exposure": ("exposure", seconds.ravel(), {"units": "s"}),
        },
    )
    return found if seconds.ndim else found.isel(exposure=0)


def _mean_square(delays: Floats, g1: Floats, exposure: float) -> Floats:
    """The decay's exponent is close to a power of the delay, so it is interpolated as one."""
    end = min(exposure, delays[-1])
    edges = np.append(0, np.geomspace(1e-3 * min(end, delays[0]), end, STEPS))
    times = (edges[1:] + edges[:-1]) / 2
    weights = 2 / exposure * (1 - times / exposure) * np.diff(edges)

    def integral(curve: Floats) -> float:
        exponents = np.log(-np.log(curve.clip(1e-30, 1 - 1e-12)))
        between = np.exp(np.interp(np.log(times), np.log(delays), exponents))
        return float(weights @ np.exp(-2 * between * (times / delays[0]).clip(max=1)))

    return np.asarray(np.apply_along_axis(integral, -1, g1))
