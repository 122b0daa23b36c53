"""Averages the scatter of an image, which is smooth, so that its noise does not hide the rest."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from mcsim.axis import Axis
from mcsim.pictures.quantity import Quantity

# The relative error that averaging aims for, and the fewest pixels that it leaves along a side.
SMOOTH_NOISE, FEWEST_AVERAGED = 0.05, 16


def denoised(images: list[Quantity]) -> list[Quantity]:
    """Smooth images are averaged over squares of pixels, until their noise is modest."""
    first = images[0]
    if not first.is_smooth or not all(axis.is_spatial for axis in first.axes):
        return images
    step = _side_of_square(first)
    return [each.averaged(dict.fromkeys(each.axes, step)) for each in images]


def whole_image(parts: Quantity, axis: Axis) -> Quantity:
    """The sum along the axis `scatter`: the primary as it is, and a running mean of the rest."""
    whole = parts.summed(axis)
    if axis.values[0] != "primary" or {*whole.value.dims} != {*"uv"}:
        return whole
    primary, scatter = parts.fixed(axis, 0), parts.part(axis, slice(1, None))
    scatter = scatter.summed(scatter.axis(axis.name))
    side = _side_of_square(scatter) | 1  # An even square would shift the scatter.
    if side == 1:
        return whole
    mean = ndimage.uniform_filter(scatter.value.values, side).clip(0)
    variance = ndimage.uniform_filter(scatter.errors.values**2, side).clip(0) / side**2
    whole = replace(
        whole,
        value=whole.value.copy(data=primary.value.values + mean),
        errors=whole.errors.copy(data=np.sqrt(primary.errors.values**2 + variance)),
    )
    return whole.noted("scatter averaged over nearby pixels")


def _side_of_square(image: Quantity) -> int:
    value, errors = (np.nansum(each) for each in image.arrays(*image.axes))
    most = min(map(len, image.axes), default=0) // FEWEST_AVERAGED
    return max(1, min(round(float(errors / (value or 1)) / SMOOTH_NOISE), most))
