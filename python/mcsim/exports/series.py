"""The readings of a result as the time series that an instrument would record."""

import itertools
from dataclasses import dataclass

import numpy as np
import xarray as xr

from mcsim.axis import Floats, Places
from mcsim.channels import Channel, Points, Probe, at_any_point, readings_of, sweep_axes
from mcsim.errors import InputError
from mcsim.results import tallies_of
from mcsim.words import listed

# SNIRF's numbers for the kinds of data.
CONTINUOUS, AMPLITUDE, PHASE, GATED, MOMENT = 1, 101, 102, 201, 301
SECONDS_IN = {"1": 1.0, "s": 1.0, "sec": 1.0, "ms": 1e-3, "min": 60.0, "h": 3600.0}
NOISY = 0.2


@dataclass(frozen=True)
class Quantity:
    """What each channel measures at each wavelength, such as one gate or one phase."""

    kind: int
    parameter: int  # Its place in the lists of `Series.parameters`.
    unit: str  # Empty for a reading, which has the result's own.
    values: Floats  # By channel, wavelength and sample.
    errors: Floats


@dataclass(frozen=True)
class Series:
    probe: Probe
    channels: list[Channel]
    times: Floats  # In s.
    quantities: list[Quantity]
    parameters: dict[str, Floats]  # By SNIRF's names, in Hz and s.
    swept: dict[str, Floats]  # The keys that change from sample to sample.

    @property
    def wavelengths(self) -> Floats:
        return self.probe.points.wavelengths


def series_of(
    tree: xr.DataTree,
    tally: str | None,
    at: Places,
    wavelength: float | None,
    max_separation: float | None,
    pairs: list[tuple[str, str]] | None = None,
) -> Series:
    """The readings of a tally, in the channels with the labels in `pairs` or else the probe's."""
    readings = readings_of(tree)
    group = _reading_tally(tree, tally or "detectors")
    own = [
        str(a) for a in group["value"].dims if a not in (*sweep_axes(tree), "source", "detector")
    ]
    if len(own) > 1 or not set(own) <= {"t", "frequency"}:
        raise InputError(f"{tally!r} has bins of {listed(own)}; it may have t or frequency alone")
    for axis in at.keys() & own:
        kept = Points.of(group, own, {axis: at[axis]}, None).places[axis].ravel()
        group = group.isel({axis: kept})
    of_sweep = {axis: place for axis, place in at.items() if axis not in own}
    points = Points.of(readings, sweep_axes(tree), of_sweep, wavelength)
    if len(points.axes) > 1:
        raise InputError(
            f"only one of {listed(points.axes)} can be the time; fix the others with --at"
        )
    probe = Probe(tree, points)
    channels = _lit_channels(probe, pairs, max_separation)
    times, swept = _samples(points)
    quantities, parameters = _quantities(probe, channels, group, len(times))
    return Series(probe, channels, times, quantities, parameters, swept)


def reading_tallies(tree: xr.DataTree) -> dict[str, xr.Dataset]:
    return {
        name: tally.to_dataset()
        for name, tally in tallies_of(tree).items()
        if name == "detector_moments" or tally["value"].attrs.get("long_name") == "reading"
    }


def _reading_tally(tree: xr.DataTree, name: str) -> xr.Dataset:
    tallies = reading_tallies(tree)
    if name not in tallies:
        raise InputError(f"{name!r} is not a tally of readings; the result has {listed(tallies)}")
    return tallies[name]


def _lit_channels(
    probe: Probe, pairs: list[tuple[str, str]] | None, max_separation: float | None
) -> list[Channel]:
    """A channel that was asked for keeps its place even if it is dark."""
    channels = probe.channels if pairs is None else probe.labelled(pairs)
    channels = probe.near(channels, max_separation)
    is_dark = at_any_point(probe.is_dark(channels))
    if is_dark.all():
        raise InputError(
            "no channel has a reading at every wavelength and time; run more histories, or "
            "steer them with `splitting: auto`"
        )
    if probe.lists_channels or pairs is not None:
        probe.warn_of(channels, is_dark, "no light reached {}, so those readings are NaN")
    else:
        probe.warn_of(channels, is_dark, "no light reached {}, which are left out")
        channels = list(itertools.compress(channels, ~is_dark))
    readings = readings_of(probe.tree)
    values, errors = (probe.points.take(readings[n], channels) for n in ("value", "value_errors"))
    is_noisy = errors > NOISY * values
    probe.warn_of(channels, is_noisy, f"{{}} have a standard error of over {NOISY:.0%}")
    return channels


def _samples(points: Points) -> tuple[Floats, dict[str, Floats]]:
    """Readers need two samples for a rate, so a steady reading is given twice."""
    if not points.axes:
        return np.array([0.0, 1.0]), {}
    columns = {name: each for name, each in points.coordinates.items() if each.ndim}
    swept = {name: each.values for name, each in columns.items() if name.lower() != "time"}
    times = np.arange(points.shape[1], dtype=float)
    for name in columns.keys() - swept.keys():
        unit = columns[name].attrs["units"]
        if unit not in SECONDS_IN:
            raise InputError(f"the sweep's {name} is in {unit!r}; give it in s, ms, min or h")
        times = columns[name].values * SECONDS_IN[unit]
        if not (np.diff(times) > 0).all():
            raise InputError(f"the sweep's {name} must rise from row to row")
    # SNIRF takes two times for a start and a step. From 0, both readings of them agree.
    return (times - times[0] if len(times) == 2 else times), swept


def _quantities(
    probe: Probe, channels: list[Channel], group: xr.Dataset, samples: int
) -> tuple[list[Quantity], dict[str, Floats]]:
    shape = (len(channels), len(probe.points.wavelengths))
    is_dark = probe.is_dark(channels).reshape(*shape, -1, 1)

    def each_bin(
        kind: int,
        of: xr.Dataset,
        name: str,
        unit: str = "",
        scale: Floats | float = 1,
        first: int = 0,
    ) -> list[Quantity]:
        arrays = []
        for array in (of[name], of[f"{name}_errors"]):
            taken = probe.points.take(array, channels).reshape(*is_dark.shape[:3], -1) * scale
            marked = np.where(is_dark, np.nan, taken)
            arrays.append(np.broadcast_to(marked, (*shape, samples, taken.shape[-1])))
        values, errors = arrays
        return [
            Quantity(kind, first + n, unit, values[..., n], errors[..., n])
            for n in range(values.shape[-1])
        ]

    if "variance" in group:  # MNE takes moments to be in ps, whatever a file says.
        moments = [
            *each_bin(MOMENT, readings_of(probe.tree), "value"),
            *each_bin(MOMENT, group, "mean", "ps", 1e3, first=1),
            *each_bin(MOMENT, group, "variance", "ps^2", 1e6, first=2),
        ]
        return moments, {"momentOrders": np.arange(3.0)}
    if "t" in group["value"].dims:
        starts, ends = group["t_bounds"].values.T
        gates = {"timeDelays": starts / 1e9, "timeDelayWidths": (ends - starts) / 1e9}
        return each_bin(GATED, group, "value", scale=ends - starts), gates
    if "frequency" in group["value"].dims:
        phases = each_bin(PHASE, group, "lag", "rad", np.pi / 180)
        frequencies = {"frequencies": group["frequency"].values * 1e6}
        return [*each_bin(AMPLITUDE, group, "value"), *phases], frequencies
    return each_bin(CONTINUOUS, group, "value"), {}
