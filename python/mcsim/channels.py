"""A result of light as fNIRS programs see it: optodes, channels and wavelengths."""

import itertools
import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from mcsim.axis import Axis, Floats, Indices, Places, check_axes
from mcsim.conventions import MM_IN
from mcsim.errors import InputError, RunWarning
from mcsim.placing import PLACING_KEYS, scenario_at, snapped
from mcsim.results import case_histories, tallies_of
from mcsim.words import listed

LONE_SOURCE = "S1"
NM_IN = {"1": 1.0, "µm": 1e3, **{unit: mm * 1e6 for unit, mm in MM_IN.items()}}

Channel = tuple[str, str]  # The names of a source and a detector.


@dataclass(frozen=True, eq=False)
class Points:
    """The entries of a tally's axes, laid out by rising wavelength and then along `axes`."""

    group: xr.Dataset
    wavelengths: Floats  # In nm. NaN if the result has none.
    axes: list[str]  # Those that are left with several entries.
    places: dict[str, Indices]  # Along each axis of the tally, in the shape of the layout.
    coordinates: dict[str, xr.Variable]

    @classmethod
    def of(
        cls, group: xr.Dataset, axes: list[str], at: Places, wavelength: float | None
    ) -> "Points":
        """Those of `axes` that `at` keeps. `wavelength` is for a result that has none."""
        column = _wavelength_column(group, axes)
        check_axes(at, [*axes, *([column] if column else [])])
        kept = {axis: np.arange(group.sizes[axis]) for axis in axes}
        for axis in at.keys() - {column}:
            kept[axis] = np.atleast_1d(kept[axis][Axis.of(group, axis).pick(at[axis])])
        wavelengths = _given_wavelength(wavelength, column)
        along = str(group[column].dims[0]) if column else ""
        rows = np.zeros((1, 1), np.intp)
        if column:
            wavelengths, rows = _rows_by_wavelength(group, column, kept.pop(along), at)
        # A table that has each wavelength many times gives an axis of samples.
        entries = {along: rows[0], **kept}
        dims = {axis: "sample" if axis == along else axis for axis in entries}
        several = [axis for axis in entries if len(entries[axis]) > 1]
        shape = (len(rows), *(len(entries[axis]) for axis in several))
        grid = dict(
            zip(["wavelength", *(dims[a] for a in several)], np.indices(shape), strict=True)
        )
        steps = {
            axis: grid[dims[axis]] if axis in several else np.zeros(shape, int) for axis in dims
        }
        places = {axis: kept[axis][steps[axis]] for axis in kept}
        if column:
            places[along] = rows[grid["wavelength"], steps[along]]
        coordinates = {
            str(name): _coordinate(each.variable[entries[axis]], dims[axis])
            for name, each in group.coords.items()
            if each.ndim == 1 and (axis := str(each.dims[0])) in entries and name != column
            if axis != along or (rows.shape[1] > 1 and np.ptp(each.values[rows], axis=0).max() == 0)
        }
        return cls(group, wavelengths, [dims[axis] for axis in several], places, coordinates)

    @property
    def shape(self) -> tuple[int, ...]:
        return next(iter(self.places.values())).shape if self.places else (1,)

    def place(self, point: tuple[int, ...]) -> dict[str, int]:
        return {axis: int(places[point]) for axis, places in self.places.items()}

    def take(self, array: xr.DataArray, channels: list[Channel]) -> Floats:
        """An array by source and detector, as one by channel, point and any axes of its own."""
        dims = ["channel", *(f"point_{n}" for n in range(len(self.shape)))]
        key = {axis: xr.Variable(dims[1:], each) for axis, each in self.places.items()}
        for axis, names in zip(("source", "detector"), zip(*channels, strict=True), strict=True):
            if axis in array.dims:
                key[axis] = xr.Variable("channel", array.indexes[axis].get_indexer(list(names)))
        taken = array.variable.compute().isel(key, missing_dims="ignore")
        sizes = dict(zip(dims, (len(channels), *self.shape), strict=True)) | dict(taken.sizes)
        return np.array(taken.set_dims(sizes).values, float)

    def swept(self) -> dict[str, Floats]:
        """The value of each column of the sweep at each point."""
        return {
            str(name): each.values[self.places[str(each.dims[0])]].ravel()
            for name, each in self.group.coords.items()
            if each.ndim == 1 and each.dims[0] in self.places and each.dtype.kind == "f"
        }


class Probe:
    """The optodes of a result, whether its scenario had a `probe` or named them one by one."""

    def __init__(self, tree: xr.DataTree, points: Points) -> None:
        self.tree, self.points = tree, points
        self._swept = points.swept()
        self.scenario = scenario_at(tree, {k: float(v[0]) for k, v in self._swept.items()})
        self.mm = MM_IN[self.scenario["units"]["length"]]
        readings = readings_of(tree)
        self.detectors: list[str] = readings["detector"].values.tolist()
        self.all_sources: list[str] = (
            readings["source"].values.tolist() if "source" in readings.dims else [LONE_SOURCE]
        )
        self._stored = tree["probe"].to_dataset() if "probe" in tree.children else None
        self.has_adjoints = self._has_adjoints()
        own = [name for name in self.all_sources if name not in self.detectors]
        self.sources = own if own and self.has_adjoints else self.all_sources
        names: list[str] = self.sources if "sources" in self.scenario else [LONE_SOURCE]
        # SNIRF wants a label to be unique among both kinds.
        labels = names, self.detectors
        if not set(names).isdisjoint(self.detectors):
            labels = [f"S{name}" for name in names], [f"D{name}" for name in self.detectors]
        self.source_labels: dict[str, str] = dict(zip(self.sources, labels[0], strict=True))
        self.detector_labels: dict[str, str] = dict(zip(self.detectors, labels[1], strict=True))

    @property
    def lists_channels(self) -> bool:
        return self._stored is not None

    @cached_property
    def channels(self) -> list[Channel]:
        """Those of the probe's file, or else every pair."""
        if self._stored is None:
            return [(source, detector) for source in self.sources for detector in self.detectors]
        ends = (self._stored[f"channel_{end}"].values.astype(int) for end in ("source", "detector"))
        return [(self.sources[s], self.detectors[d]) for s, d in zip(*ends, strict=True)]

    @cached_property
    def positions(self) -> tuple[Floats, Floats]:
        """Of the sources and of the detectors, in mm."""
        for key, values in self._swept.items():
            if key.startswith(PLACING_KEYS) and ".position." in key and np.ptp(values) > 0:
                raise InputError(f"the sweep of {key} moves an optode; choose one place with --at")
        # The stored ones are those of the sweep's first point.
        if self._stored is not None and not self._is_placed_anew():
            sources, detectors = (
                self._stored[f"{kind}_positions"].values * self.mm
                for kind in ("source", "detector")
            )
            return sources, detectors
        optodes = [self._source(name) for name in self.sources]
        optodes += [self.scenario["detectors"][name] for name in self.detectors]
        for name, optode in zip([*self.sources, *self.detectors], optodes, strict=True):
            if "position" not in optode:
                raise InputError(f"{name} has no one position, as an optode must")
        positions = np.array([optode["position"] for optode in optodes], float)
        if any(optode.get("snap") == "true" for optode in optodes):
            case = self.points.place((0,) * len(self.points.shape))
            found = snapped(self.tree, case, is_first=not self._is_placed_anew())
            sources = [found.sources[0].name] if "source" in self.scenario else self.sources
            beams = {beam.name: beam.position for beam in found.sources}
            detectors = [detector.position for detector in found.detectors]
            positions = np.array([*(beams[name] for name in sources), *detectors])
        return positions[: len(self.sources)] * self.mm, positions[len(self.sources) :] * self.mm

    @property
    def landmarks(self) -> dict[str, Floats]:
        """The position of each by its name, in mm."""
        if self._stored is None or "landmark_positions" not in self._stored:
            return {}
        names = self._stored["landmark_names"].values.tolist()
        return dict(zip(names, self._stored["landmark_positions"].values * self.mm, strict=True))

    def numbers(self, channels: list[Channel]) -> Indices:
        """The source and the detector of each, counted from 0."""
        return np.array([(self.sources.index(s), self.detectors.index(d)) for s, d in channels])

    def name(self, channel: Channel) -> str:
        return self.source_labels[channel[0]] + self._joint + self.detector_labels[channel[1]]

    def labelled(self, labels: list[tuple[str, str]]) -> list[Channel]:
        """The channels whose source and detector have these labels."""
        sources, detectors = (
            {label: name for name, label in each.items()}
            for each in (self.source_labels, self.detector_labels)
        )
        return [(sources[source], detectors[detector]) for source, detector in labels]

    def near(self, channels: list[Channel], max_separation: float | None) -> list[Channel]:
        if max_separation is None:
            return channels
        (sources, detectors), (s, d) = self.positions, self.numbers(channels).T
        separations = np.linalg.norm(sources[s] - detectors[d], axis=1) / self.mm
        if not separations.min() <= max_separation:
            raise InputError(
                f"no channel is within {max_separation:g}; the shortest is {separations.min():g}"
            )
        return [
            c for c, length in zip(channels, separations, strict=True) if length <= max_separation
        ]

    def is_dark(self, channels: list[Channel]) -> NDArray[np.bool_]:
        """By channel and point: whether no light arrived, or the case has not run."""
        return ~(self.points.take(readings_of(self.tree)["value"], channels) > 0)

    def warn_of(self, channels: list[Channel], is_faulty: NDArray[np.bool_], message: str) -> None:
        """Names those that are faulty at any point. `message` has a place for their number."""
        which = at_any_point(is_faulty)
        if names := [self.name(each) for each, hit in zip(channels, which, strict=True) if hit]:
            count = f"{len(names)} of {len(channels)} channels"
            shown = listed(names[:8]) + (" ..." if len(names) > 8 else "")
            warnings.warn(f"{message.format(count)}: {shown}", RunWarning, stacklevel=4)

    @cached_property
    def _joint(self) -> str:
        """Nothing, as Cedalion joins the labels, unless two pairs would then have one name."""
        pairs = list(itertools.product(self.source_labels.values(), self.detector_labels.values()))
        joint = ""
        while len({joint.join(pair) for pair in pairs}) < len(pairs):
            joint = f"_{joint}-" if joint else "_"
        return joint

    def _is_placed_anew(self) -> bool:
        """Whether what places the optodes differs from that at the sweep's first point."""
        return any(
            key.startswith(PLACING_KEYS) and values[0] != self.points.group[key].values[0]
            for key, values in self._swept.items()
        )

    def _source(self, name: str) -> Any:
        sources = self.scenario.get("sources")
        return sources[name] if sources else self.scenario["source"]

    def _has_adjoints(self) -> bool:
        """Whether each detector is also a source, by `adjoint` or by its name and position."""
        if not set(self.detectors) <= set(self.all_sources):
            return False
        if self._stored is not None or self.scenario.get("adjoint") == "true":
            return True
        return all(
            self._source(name).get("position") == self.scenario["detectors"][name].get("position")
            for name in self.detectors
        )


def readings_of(tree: xr.DataTree) -> xr.Dataset:
    """The tally `detectors` of a result of light."""
    if not str(tree["scenario"].item()).startswith("particle: optical"):
        raise InputError("channels and their sensitivity are for light, and this result is not")
    if "detectors" not in tallies_of(tree):
        raise InputError("the result has no channels, since its scenario has no detectors")
    if tree.attrs.get("parts"):
        raise InputError("the result is a checkpoint in parts; join them with `mcsim merge`")
    readings: xr.Dataset = tree["tallies/detectors"].to_dataset()
    return readings


def at_any_point(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.asarray(flags.reshape(len(flags), -1).any(axis=1))


def sweep_axes(tree: xr.DataTree) -> list[str]:
    return [str(axis) for axis in case_histories(tree).dims if axis != "source"]


def _column(group: xr.Dataset, axes: list[str], names: tuple[str, ...]) -> str | None:
    """The coordinate along one of `axes` that has one of these names, in any letter case."""
    along = (str(n) for n, each in group.coords.items() if each.ndim == 1 and each.dims[0] in axes)
    return next((name for name in along if name.lower() in names), None)


def _wavelength_column(group: xr.Dataset, axes: list[str]) -> str | None:
    """The run knows only `wavelength`, so another name serves only where there is none."""
    own, other = (_column(group, axes, n) for n in (("wavelength",), ("wavelengths", "lambda")))
    if own and other:
        warnings.warn(
            f"the sweep's column {other!r} is not used as the wavelength, since the result has "
            "its own; if it is meant to be, name it `wavelength` and run again",
            RunWarning,
            stacklevel=4,
        )
    return own or other


def _given_wavelength(wavelength: float | None, column: str | None) -> Floats:
    if wavelength is not None and column:
        raise InputError(f"the result has its own wavelengths; choose one with --at {column}=...")
    if wavelength is not None and not 0 < wavelength < np.inf:
        raise InputError(f"the wavelength must be a positive number of nm, not {wavelength}")
    return np.array([np.nan if wavelength is None else wavelength], float)


def _rows_by_wavelength(
    group: xr.Dataset, column: str, rows: Indices, at: Places
) -> tuple[Floats, Indices]:
    """The distinct wavelengths in nm, and for each the rows that have it, in order of any time."""
    values, unit = group[column].values, group[column].attrs["units"]
    if unit not in NM_IN:
        raise InputError(f"the sweep's {column} is in {unit!r}, which is not a length")
    if column in at:
        chosen = Axis(column, "swept", values[rows], unit).index_of(at[column])
        rows = rows[values[rows] == values[rows][chosen]]
    time = _column(group, [str(group[column].dims[0])], ("time",))
    rows = rows[np.argsort(group[time].values[rows], kind="stable")] if time else rows
    distinct, counts = np.unique(values[rows], return_counts=True)
    if np.ptp(counts):
        raise InputError("the sweep's table must have each wavelength equally often")
    table = rows[np.argsort(values[rows], kind="stable")].reshape(len(distinct), -1)
    if time and table.shape[1] > 1 and np.ptp(group[time].values[table], axis=0).any():
        raise InputError("the sweep's table must have each wavelength at the same times")
    return np.round(distinct * NM_IN[unit], 9), table


def _coordinate(entries: xr.Variable, axis: str) -> xr.Variable:
    attributes = {"units": entries.attrs.get("units", "1")}
    if len(entries) == 1:
        return xr.Variable((), entries.values[0], attributes)
    return xr.Variable(axis, entries.values, attributes)
