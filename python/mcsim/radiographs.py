"""Images as a panel would give them: scatter and primary together, and with quantum noise."""

import math
import warnings

import numpy as np
import xarray as xr

from mcsim.axis import Axis
from mcsim.conventions import JOULES_PER_KEV
from mcsim.errors import InputError, RunWarning
from mcsim.results import ResultOrPath, as_tree, scenario_words, sources_in, tallies_of
from mcsim.words import listed

# numpy refuses larger means, where the noise is below a part in 1e9 anyway.
MOST_PHOTONS = 1e18


def is_image(tally: xr.DataTree | xr.Dataset) -> bool:
    return "u_bounds" in tally.coords and "v_bounds" in tally.coords


def is_photograph(tree: xr.DataTree, tally: xr.DataTree | xr.Dataset) -> bool:
    """Whether a camera took it, and not an X-ray panel."""
    return is_image(tally) and scenario_words(tree)["particle"] == "optical"


def radiograph(
    result: ResultOrPath,
    tally: str,
    *,
    mAs: float | None = None,  # noqa: N803
    photons: float | None = None,
    seed: int = 0,
) -> xr.Dataset:
    """An image's `value` and `value_errors`, summed over any `scatter` axis.

    With `mAs`, which is for all views together, the value is that of such an exposure, and has its
    quantum noise. A result that is for each history takes the `photons` of each view instead.
    """
    tree = as_tree(result)
    images = {name: each for name, each in tallies_of(tree).items() if is_image(each)}
    if tally not in images:
        raise InputError(f"the result has no image {tally!r}; it has {listed(images) or 'none'}")
    if is_photograph(tree, images[tally]):
        raise InputError(f"{tally!r} is a camera's image of light, and a radiograph is of X-rays")
    return Exposure(tree, mAs, photons, seed).of(images[tally].to_dataset())


class Exposure:
    """Makes radiographs of an image or of its parts. Each gets noise of its own."""

    def __init__(
        self, tree: xr.DataTree, charge: float | None, photons: float | None, seed: int
    ) -> None:
        if charge is not None and photons is not None:
            raise InputError("give mAs or photons, not both")
        if any(each is not None and not 0 < each < math.inf for each in (charge, photons)):
            raise InputError("mAs and photons must be positive numbers")
        if seed < 0:
            raise InputError("a seed cannot be negative")
        self._tree, self._charge, self._photons = tree, charge, photons
        self._has_warned = False
        self._random = np.random.default_rng(seed)
        self._sources = list(sources_in(scenario_words(tree)).values())

    @property
    def adds_noise(self) -> bool:
        return self._charge is not None or self._photons is not None

    def of(self, image: xr.Dataset) -> xr.Dataset:
        value, variance = image["value"], image["value_errors"] ** 2
        if "scatter" in image.dims:
            value = value.sum("scatter", skipna=False)
            variance = variance.sum("scatter", skipna=False)
        errors, units = variance**0.5, image["value"].attrs["units"]
        if self.adds_noise:
            scale, units = self._scale(image, units)
            quantum = self._quantum(image)
            means = (value * scale / quantum).transpose(*value.dims).clip(0, MOST_PHOTONS)
            counts = means.copy(data=self._random.poisson(means.fillna(0).values))
            value, errors = (counts * quantum).where(means.notnull()), errors * scale
            self._warn_of_own_noise(float((errors**2 > means * quantum**2).mean()))
        about = {"units": units, "long_name": "image"}
        arrays = {"value": value, "value_errors": errors}
        return xr.Dataset({name: each.assign_attrs(about) for name, each in arrays.items()})

    def _warn_of_own_noise(self, share: float) -> None:
        if share > 0.1 and not self._has_warned:
            self._has_warned = True
            warnings.warn(
                f"in {share:.0%} of the pixels the simulation's own noise is above the quantum "
                "noise, so the image is too noisy; run more histories, or take the primary alone",
                RunWarning,
                stacklevel=4,
            )

    def _scale(self, image: xr.Dataset, units: str) -> tuple[xr.DataArray | float, str]:
        """What turns the image into the joules or the photons of the exposure, and their unit."""
        if self._charge is not None:
            swept = [name for name in image.coords if str(name).lower().endswith(".mas")]
            given = {source.get("mAs") for source in self._sources}
            if not swept and (len(given) > 1 or None in given):
                raise InputError("noise by mAs needs a source with one `mAs`; or give photons")
            return self._charge / (image[swept[0]] if swept else float(given.pop())), units
        strengths = {"mAs", "power", "pulse_energy", "activity", "strength"}
        if self._photons is None or any(strengths & source.keys() for source in self._sources):
            raise InputError("photons are for a result whose source has no strength; or give mAs")
        if "photon_energy" not in image:
            return self._photons, units
        energy = self._tree.attrs.get("mean_source_energy")
        if energy is None:
            energies = self._tree["spectra"].to_dataset()["mean_energy"]
            energy = energies.sel({axis: image[axis] for axis in energies.dims})
        return self._photons * energy * JOULES_PER_KEV, "J" + units.removeprefix("1")

    @staticmethod
    def _quantum(image: xr.Dataset) -> xr.DataArray:
        """What one photon adds to a bin."""
        binned = [axis for axis in ("energy", "v", "u") if axis in image.dims]
        size = math.prod(xr.DataArray(Axis.of(image, axis).sizes, dims=axis) for axis in binned)
        if "photon_energy" not in image:
            return xr.DataArray(1 / size)
        energy = image["energy"] if "energy" in image.dims else image["photon_energy"]
        return xr.DataArray(energy * JOULES_PER_KEV / size)
