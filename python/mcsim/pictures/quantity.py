"""Values with their errors and axes, and the ways to cut them down to what a picture holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from mcsim import words
from mcsim.anatomy import Anatomy
from mcsim.axis import Axis, Floats
from mcsim.oblique import ObliqueGrid
from mcsim.pictures.setting import Fixed, Setting
from mcsim.polarisation import STOKES_AXES
from mcsim.steering import IMPORTANCE

# The most numbers that are in memory as one array.
MOST_READ = 1 << 24
# A dose is a mean, and this array beside it has the weight of each bin.
WEIGHED_BY = {"dose": "mass", "kerma": "mass"} | dict.fromkeys(
    ("air_kerma", "ambient_dose", "effective_dose"), "volume"
)
RATES = (*WEIGHED_BY, "fluence", "absorption", "fission")
AMPLITUDES = ("reading", "fluence", "absorption", "reflectance", "transmittance", "escape", "image")


def span_of(axis: Axis) -> str:
    """From the first edge to the last; in space, to three digits of the distance between them."""
    low, high = axis.edges[[0, -1]]
    if not (axis.is_spatial and np.isfinite(high - low)):
        return axis.reach
    decimals = max(0, 2 - int(np.floor(np.log10(high - low))))
    return words.span(round(low, decimals), round(high, decimals), axis.units)


@dataclass(frozen=True, eq=False)
class Quantity:
    """Nothing is read until values are asked for. `notes` say what has been done to it."""

    name: str
    meaning: str
    units: str
    value: xr.Variable
    errors: xr.Variable
    axes: tuple[Axis, ...]
    notes: tuple[str, ...] = ()
    has_combined_errors: bool = False
    is_relative_error: bool = False
    z_is_depth: bool = False
    oblique: ObliqueGrid | None = None  # If x, y and z are its own, and not the world's.
    mass: xr.Variable | None = None  # Of a dose's bins, if they are not each of one density.
    is_smooth: bool = False  # As an image's scatter is, whose noisy pixels may be averaged.
    is_sampled: bool = False  # Its values are those at the middles of its bins, as on a mesh.
    setting: Setting | None = None
    fixed_at: Fixed = field(default_factory=dict)
    own_frame: Floats | None = None  # The 4 x 4 matrix to the world, if it has been resampled.
    measured: "Quantity | None" = None  # What a relative error is the error of.
    is_photograph: bool = False  # It is a camera's, and not an X-ray panel's.
    is_companion: bool = False  # It is an array beside a tally's value, such as a lag.
    # Of Q, U, V or an element of a Mueller matrix: I or M00 in the same bins, once they are read.
    intensity: "Quantity | None" = None
    is_share: bool = False  # It has been divided by that intensity.

    @classmethod
    def of(cls, name: str, group: xr.Dataset, array: str, meaning: str = "") -> "Quantity":
        value = group.variables[array]
        axes = tuple(Axis.of(group, str(each)) for each in value.dims)
        meaning = meaning or value.attrs["long_name"]
        errors = group.variables[f"{array}_errors"]
        mass = group.variables.get(WEIGHED_BY.get(meaning, ""))
        if meaning == "dose" and mass is not None and not mass.attrs["units"].startswith("kg"):
            mass = None  # In an older file, it may be a column of a sweep.
        return cls(name, meaning, value.attrs["units"], value, errors, axes, mass=mass)

    @property
    def label(self) -> str:
        meaning = self.spoken_meaning
        is_amplitude = self.is_modulated and self.meaning in AMPLITUDES
        meaning = f"amplitude of {meaning}" if is_amplitude else meaning
        return words.with_units(meaning, self.shown_units)

    @property
    def shown_units(self) -> str:
        return "1" if self.is_share else self.units

    @property
    def spoken_meaning(self) -> str:
        """A steady source gives rates, which have names of their own."""
        meaning = self.meaning.replace("_", " ") if self.meaning in WEIGHED_BY else self.meaning
        is_rate = self.units.startswith("W") or "s" in self.units.split("/")[1:]
        if meaning == "pulse_height":
            return "pulse rate" if is_rate else "pulses"
        return f"{meaning} rate" if is_rate and self.meaning in RATES else meaning

    @property
    def score(self) -> str:
        """The meaning of what was scored, even if this is its relative error."""
        return (self.measured or self).meaning

    @property
    def is_modulated(self) -> bool:
        return "frequency" in {*self.value.dims, *self.fixed_at}

    @property
    def is_dose(self) -> bool:
        """Of X-rays, or of light: a fluence in joules, as for photodynamic therapy."""
        is_light_dose = self.meaning == "fluence" and self.units.startswith("J/")
        return self.meaning in WEIGHED_BY or is_light_dose

    @property
    def is_image(self) -> bool:
        return self.score == "image"

    @property
    def is_stokes(self) -> bool:
        """Whether it holds Stokes parameters, which may be read as shares of their intensity."""
        has_axis = any(name in self.value.dims or name in self.fixed_at for name in STOKES_AXES)
        return has_axis and not self.is_companion

    @property
    def is_signed(self) -> bool:
        """Whether it is fixed at a Q, U or V, whose sign matters and which may well be 0."""
        entries = (
            self.fixed_at[name][1].values[0] for name in STOKES_AXES if name in self.fixed_at
        )
        is_plain = self.is_stokes and not (self.is_modulated or self.is_relative_error)
        return is_plain and any(entry != "I" for entry in entries)

    @property
    def is_emission(self) -> bool:
        band = self.fixed_at.get("band")
        has_spectrum = "emission_wavelength" in {*self.value.dims, *self.fixed_at}
        return has_spectrum or (band is not None and band[1].values[0] == "emission")

    @property
    def is_angle(self) -> bool:
        return self.meaning == "phase lag"

    @property
    def to_world(self) -> Floats:
        """The 4 x 4 matrix from its x, y and z."""
        if self.own_frame is not None:
            return self.own_frame
        return self.oblique.to_world if self.oblique else np.eye(4)

    @property
    def anatomy(self) -> Anatomy | None:
        """That of the case at which it is fixed, unless it differs along an axis that is left."""
        if self.setting is None or any(map(self.setting.varies_along, self.axes)):
            return None
        return self.setting.anatomy(self.fixed_at)

    @property
    def is_importance(self) -> bool:
        """An importance has no errors, and its values do not add up."""
        return self.meaning == IMPORTANCE

    @property
    def adds_up(self) -> bool:
        """An amplitude, a lag or a g1 over several bins is not the sum of theirs."""
        return not self.is_modulated and self.meaning != "field autocorrelation"

    def in_world(self, own: Floats) -> Floats:
        """Where points on its own x, y and z lie."""
        return np.asarray(own @ self.to_world[:3, :3].T + self.to_world[:3, 3])

    def on_own_axes(self, world: Floats) -> Floats:
        return np.asarray((world - self.to_world[:3, 3]) @ self.to_world[:3, :3])

    def axis(self, name: str) -> Axis:
        return next(axis for axis in self.axes if axis.name == name)

    def name_of(self, axis: Axis) -> str:
        return f"grid {axis.name}" if self.oblique and axis.is_spatial else axis.name

    def label_of(self, axis: Axis) -> str:
        return words.with_units(axis.caption or self.name_of(axis), axis.units)

    def arrays(self, *order: Axis) -> tuple[Floats, Floats]:
        """Reads the values and errors, with their axes in this order."""
        places = [self.value.get_axis_num(axis.name) for axis in order]
        return self.value.values.transpose(places), self.errors.values.transpose(places)

    def noted(self, note: str) -> "Quantity":
        return replace(self, notes=(*self.notes, note))

    def fixed(self, axis: Axis, index: int) -> "Quantity":
        at = {axis.name: index}
        fixed = self._without(axis, self.value.isel(at), self.errors.isel(at))
        entry = axis.part(slice(index, index + 1))
        place = span_of(entry) if axis.is_spatial else axis.entry(index)
        if axis.is_spatial and self.is_sampled:
            decimals = 1 - int(np.floor(np.log10(np.ptp(entry.edges))))
            place = words.amount(round(entry.values[0], decimals) + 0.0, axis.units)
        note = f"{self.name_of(axis)} = {place}"
        fixed_at = {**self.fixed_at, axis.name: (index, entry)}
        return replace(fixed, mass=self._mass_at(at), fixed_at=fixed_at).noted(note)

    def part(self, axis: Axis, key: slice | NDArray[np.intp]) -> "Quantity":
        at = {axis.name: key}
        part = self._with(axis.part(key), self.value.isel(at), self.errors.isel(at))
        return replace(part, mass=self._mass_at(at))

    def with_axis(self, axis: Axis) -> "Quantity":
        """With this axis in place of the one of its name."""
        return self._with(axis, self.value, self.errors)

    def summed(self, axis: Axis) -> "Quantity":
        """As if the tally had no bins along this axis, and scored only within their range."""
        if self.mass is not None and axis.name in self.mass.dims:
            return self._mean_by_mass(axis, self.mass[...].load())
        is_density = axis.kind == "binned" and self.meaning != "jacobian"
        weights, units = self._measure_of(axis) if is_density else (np.ones(len(axis)), self.units)
        place = self.value.get_axis_num(axis.name)
        step = max(1, MOST_READ // 4 * len(axis) // self.value.size)
        shape = [len(other) for other in self.axes if other.name != axis.name]
        value, variance = np.zeros(shape), np.zeros(shape)
        for first in range(0, len(axis), step):
            key = slice(first, first + step)
            block = self.part(axis, key)
            value += np.tensordot(block.value.values, weights[key], (place, 0))
            variance += np.tensordot(block.errors.values**2, weights[key] ** 2, (place, 0))
        dims = [name for name in self.value.dims if name != axis.name]
        total = self._without(axis, xr.Variable(dims, value), xr.Variable(dims, np.sqrt(variance)))
        note = " + ".join(axis.values) if axis.name == "scatter" else f"summed over {axis.name}"
        if axis.kind == "binned":
            note += f", {axis.reach}"
        return replace(total, units=units, has_combined_errors=True).noted(note)

    def read(self, most_bins: int) -> "Quantity":
        """In memory, with neighbours averaged along any axis that has more bins than this."""
        # Through a new view, or the result's own array would keep what is read.
        read = replace(self, value=self.value[...].load(), errors=self.errors[...].load())
        return read.averaged({a: -(-len(a) // most_bins) for a in self.axes if a.kind == "binned"})

    def averaged(self, steps: Mapping[Axis, int]) -> "Quantity":
        """With so many neighbours along each axis as one bin."""
        if max(steps.values(), default=1) == 1:
            return self
        coarse = self
        for axis, step in steps.items():
            coarse = coarse._coarsened(axis, step)
        counts = " by ".join(str(step) for step in steps.values())
        return replace(coarse, has_combined_errors=True).noted(f"means of {counts} bins")

    def unread(self) -> "Quantity":
        """A copy with its names and notes but no values, so that a large array can be freed."""
        nothing = xr.Variable((), np.nan)
        return replace(self, value=nothing, errors=nothing, axes=(), mass=None)

    def relative_error(self) -> "Quantity":
        """The error over the value: 0 in an empty bin, and NaN where it is not known."""
        value, errors = self.arrays(*self.axes)
        if self.intensity is not None:  # A Q near 0 is no less sure than a large one.
            value = self.intensity.arrays(*self.axes)[0]
            errors = np.where(value == 0, 0, errors * value) if self.is_share else errors
        # The floor tells a bin with no scatter from an empty one.
        ratio = np.maximum(errors / np.where(value == 0, 1, np.abs(value)), 1e-12)
        variable = xr.Variable(self.value.dims, np.where(value == 0, 0, ratio))
        return replace(
            self,
            meaning="relative error" if self.intensity is None else "error over the intensity",
            units="1",
            value=variable,
            errors=xr.zeros_like(variable),
            is_relative_error=True,
            measured=self,
        )

    def _measure_of(self, axis: Axis) -> tuple[Floats, str]:
        """What each bin of a density counts for in a sum, and the units of that sum.

        With both `angle` and `azimuth`, a value is for a unit of the solid angle that they bound.
        """
        has_azimuth = "azimuth" in {*self.value.dims, *self.fixed_at}
        if axis.name == "azimuth" and "/sr" in self.units:
            return axis.sizes / 360, self.units
        if axis.name == "angle" and has_azimuth:
            return axis.sizes / 360, "/degree".join(self.units.rsplit("/sr", 1))
        own = "/sr" if axis.name == "angle" else f"/{axis.units}"
        return axis.sizes, "".join(self.units.rsplit(own, 1))

    def _mass_at(self, at: Mapping[str, int | slice | NDArray[np.intp]]) -> xr.Variable | None:
        return None if self.mass is None else self.mass.isel(at, missing_dims="ignore")

    def _mean_by_mass(self, axis: Axis, mass: xr.Variable) -> "Quantity":
        """Doses do not add up, but energies and masses do."""
        whole = mass.sum(axis.name, skipna=False)
        if whole.isnull().any():  # At this point of a sweep, each bin has one density.
            return replace(self, mass=None).summed(axis)
        shares = mass / whole.where(whole > 0, 1)
        value = (self.value[...] * shares).sum(axis.name, skipna=False)
        variance = ((self.errors[...] * shares) ** 2).sum(axis.name, skipna=False)
        mean = replace(self._without(axis, value, variance**0.5), has_combined_errors=True)
        return replace(mean, mass=whole).noted(f"mean over {axis.name}, by mass")

    def _coarsened(self, axis: Axis, step: int) -> "Quantity":
        starts = np.arange(0, len(axis), step)
        place = self.value.get_axis_num(axis.name)
        sizes = np.repeat(np.add.reduceat(axis.sizes, starts), step)[: len(axis)]
        weights = xr.Variable(axis.name, axis.sizes / sizes)
        value = np.add.reduceat((self.value * weights).values, starts, place)
        variance = np.add.reduceat((self.errors * weights).values ** 2, starts, place)
        return self._with(
            axis.coarsened(step),
            xr.Variable(self.value.dims, value),
            xr.Variable(self.value.dims, np.sqrt(variance)),
        )

    def _with(self, axis: Axis, value: xr.Variable, errors: xr.Variable) -> "Quantity":
        axes = tuple(axis if each.name == axis.name else each for each in self.axes)
        return replace(self, value=value, errors=errors, axes=axes)

    def _without(self, axis: Axis, value: xr.Variable, errors: xr.Variable) -> "Quantity":
        axes = tuple(each for each in self.axes if each.name != axis.name)
        return replace(self, value=value, errors=errors, axes=axes)
