"""Pictures that follow from where sources and detectors lie: bananas, and curves by separation."""

from dataclasses import replace

import numpy as np
import xarray as xr

from mcsim.anatomy import Detector
from mcsim.axis import Axis, Floats, bounds_between
from mcsim.pictures.quantity import MOST_READ, Quantity
from mcsim.pictures.slicing import rounded_point
from mcsim.pictures.views import MOST_SERIES, SAMPLED_SERIES

# The name of the axis of all pairs. No sweep has it, since their names hold no slash.
PAIRS = "source/detector"
MOST_LISTED = 16
SAMPLES = 360  # across a resampled slice
# A banana's slices reach this share of the separation past the optodes, and at least so many bins.
REACH, FEWEST_BINS = 0.75, 16


def banana_of(volume: Quantity) -> tuple[Quantity, list[Quantity]] | None:
    """Slices of a Jacobian along the line between its optodes, across it, and beneath them.

    Each sample has the value of the bin that it lies in. Gives None if there is no such line.
    """
    ends = _ends_of(volume)
    if ends is None:
        return None
    bin_size = max(float(np.median(np.diff(axis.edges))) for axis in volume.axes)
    middle, length = ends.mean(axis=0), float(np.linalg.norm(ends[1] - ends[0]))
    reach = max(REACH * length, FEWEST_BINS * bin_size)
    block = _block_about(volume, middle, 1.3 * (reach + length / 2))
    if length < 3 * bin_size or block is None:
        return None
    along = (ends[1] - ends[0]) / length
    inward, depth = _bend_of(block, middle, along, length, _is_head_on(volume, along))
    if depth and (aim := _aim_of(volume, along)) is not None and aim @ inward > 0:
        inward, depth = aim, depth * float(aim @ inward)
    frame = np.eye(4)
    frame[:3] = np.column_stack([along, np.cross(inward, along), inward, middle])
    frame = volume.to_world @ frame
    cuts = _cuts_of(block, frame, length, reach, depth, bin_size)
    centre, units = rounded_point(frame[:3, 3]), block.axes[0].units
    return volume.noted(f"optodes {length:.3g} {units} apart, midway at {centre} {units}"), cuts


def _cuts_of(
    block: Quantity, frame: Floats, length: float, reach: float, depth: float, bin_size: float
) -> list[Quantity]:
    """The frame's x runs from the source to the detector, and its z into the banana's bend."""
    half, units = length / 2 + reach, block.axes[0].units
    step = 2 * half / SAMPLES
    x = _even("x", -half, half, step, units, "along the pair")
    y = _even("y", -reach, reach, step, units, "across the pair")
    if depth:
        z = _even("z", -0.3 * reach, 1.3 * reach, step, units, "depth below the optodes")
    else:
        z = _even("z", -reach, reach, step, units, "off the line")
    level = f"{depth:.2g} {units} deep" if depth else "at right angles to the first"
    return [
        _resampled(block, frame, (z, x), _one_bin(y, 0, bin_size), "through both optodes"),
        _resampled(block, frame, (z, y), _one_bin(x, 0, bin_size), "midway between them"),
        _resampled(block, frame, (y, x), _one_bin(z, depth, bin_size), level),
    ]


def by_separation(readings: Quantity) -> Quantity:
    """Too many pairs to list become one axis of separations. Of their curves, the nearest stay."""
    lengths = {axis.name: len(axis) for axis in readings.axes}
    count = lengths.get("source", 1) * lengths.get("detector", 0)
    if count <= MOST_LISTED:
        return readings
    separations = _separations(readings)
    if separations is None or not np.ptp(separations) > 0.01 * separations.max():
        return readings
    others = [axis for axis in readings.axes if axis.name not in ("source", "detector")]
    if any(a.kind == "binned" or (a.kind == "swept" and len(a) > MOST_SERIES) for a in others):
        return _nearest(readings, separations)
    order = [axis.name for axis in readings.axes if axis not in others]
    dims, shape = [*(axis.name for axis in others), PAIRS], [*map(len, others), count]
    value, errors = (
        xr.Variable(dims, each.transpose(..., *order).values.reshape(shape))
        for each in (readings.value, readings.errors)
    )
    pairs = Axis(PAIRS, "swept", separations.ravel(), _unit_of(readings), caption="separation")
    return replace(readings, value=value, errors=errors, axes=(*others, pairs), mass=None)


def _nearest(curves: Quantity, separations: Floats) -> Quantity:
    """One source's nearest detectors, named with their separations."""
    if len(curves.axis("detector")) <= MOST_SERIES or "source" not in {
        *curves.value.dims,
        *curves.fixed_at,
    }:
        return curves
    if "source" in curves.value.dims:
        curves = curves.fixed(curves.axis("source"), 0)
    kept = np.argsort(separations[0], kind="stable")[:SAMPLED_SERIES]
    near = curves.part(curves.axis("detector"), kept).value
    is_scored = (abs(near) > 0).any([name for name in near.dims if name != "detector"]).values
    # All Stokes parameters must keep the same detectors, though some may be exactly 0.
    kept = kept[is_scored] if is_scored.any() and not curves.is_stokes else kept
    every, unit = curves.axis("detector"), _unit_of(curves)
    names = [f"{every.values[i]}, {separations[0, i]:.3g} {unit}" for i in kept]
    nearest = curves.part(every, kept).with_axis(Axis("detector", "named", np.array(names)))
    return nearest.noted(f"{len(kept)} near detectors of {len(every)}")


def _separations(readings: Quantity) -> Floats | None:
    """By source and detector, if the place of each is known, and is the same in all cases."""
    setting = readings.setting
    if setting is None or any(map(setting.varies_along, readings.axes)):
        return None
    sources, detectors = setting.places(readings.fixed_at)
    names = [setting.optode_names(readings.fixed_at)[0] or ""]
    names = list(readings.axis("source").values) if "source" in readings.value.dims else names
    ends = list(readings.axis("detector").values)
    if not (sources.keys() >= {*names} and detectors.keys() >= {*ends}):
        return None
    found = np.array([[_separation(sources[s], detectors[d]) for d in ends] for s in names])
    return found if np.isfinite(found).all() else None


def _separation(source: Floats, detector: Detector) -> float:
    """A ring has a separation only if it is centred on the source, and else gives NaN."""
    distance = float(np.linalg.norm(detector.position - source))
    if not detector.inner_radius:
        return distance
    middle = (detector.radius + detector.inner_radius) / 2
    return middle if distance < 0.05 * middle else np.nan


def _unit_of(quantity: Quantity) -> str:
    return quantity.setting.unit if quantity.setting else "1"


def _ends_of(volume: Quantity) -> Floats | None:
    """Where its source and its detector are, in its own coordinates, if both are small."""
    anatomy = volume.anatomy if "pair" in volume.fixed_at else None
    if anatomy is None or len(anatomy.sources) != 1 or len(anatomy.detectors) != 1:
        return None
    (source,), (detector,) = anatomy.sources, anatomy.detectors
    ends = np.array([source.position, detector.position])
    width = np.linalg.norm(source.starts - source.position, axis=1).max(initial=0)
    # Between a wide beam or a whole face and anything else, no one line matters.
    is_narrow = max(width, detector.radius) < np.linalg.norm(ends[1] - ends[0]) / 2
    return volume.on_own_axes(ends) if is_narrow else None


def _is_head_on(volume: Quantity, along: Floats) -> bool:
    """Whether the source shines toward the detector, as through a slab."""
    sources = volume.anatomy.sources if volume.anatomy else []
    return any(each.direction @ volume.to_world[:3, :3] @ along > 0.7 for each in sources)


def _aim_of(volume: Quantity, along: Floats) -> Floats | None:
    """The way that both optodes face, if they say. It is free of the noise in a banana's bend."""
    anatomy = volume.anatomy
    if anatomy is None or len(anatomy.sources) != 1 or anatomy.detectors[0].direction is None:
        return None
    aim = (anatomy.sources[0].direction + anatomy.detectors[0].direction) @ volume.to_world[:3, :3]
    aim -= (aim @ along) * along
    return np.asarray(aim / np.linalg.norm(aim)) if np.linalg.norm(aim) > 1 else None


def _block_about(volume: Quantity, middle: Floats, reach: float) -> Quantity | None:
    """The bins near a point, in memory. None if the point is far from any that has a score."""
    for name, centre in zip("xyz", middle, strict=True):
        edges = volume.axis(name).edges
        near = np.flatnonzero((edges[1:] > centre - reach) & (edges[:-1] < centre + reach))
        if len(near) < 2:
            return None
        volume = volume.part(volume.axis(name), slice(int(near[0]), int(near[-1]) + 1))
    if volume.value.size > MOST_READ:
        return None
    block = volume.read(MOST_READ)
    return block if (np.abs(block.value.values) > 0).any() else None


def _bend_of(
    block: Quantity, middle: Floats, along: Floats, length: float, is_straight: bool
) -> tuple[Floats, float]:
    """Which way, and how far, the banana's middle third lies from the line between its ends."""
    axes = [block.axis(name) for name in "xyz"]
    weights = np.nan_to_num(np.abs(block.arrays(*axes)[0]))
    scored = np.nonzero(weights)
    offsets = np.column_stack([a.values[i] for a, i in zip(axes, scored, strict=True)]) - middle
    weights = weights[scored] * (np.abs(offsets @ along) < length / 6)
    bend = weights @ offsets / (weights.sum() or 1)
    bend -= (bend @ along) * along
    depth = float(np.linalg.norm(bend))
    # Noise should not tilt the slices of a flat medium, nor turn those of a straight path.
    square = np.eye(3)[::-1] - np.outer(along[::-1], along)
    lengths = np.linalg.norm(square, axis=1)
    if is_straight or depth < 0.05 * length:
        return square[lengths.argmax()] / lengths.max(), 0
    cosines = square @ bend / depth * (lengths > 0.9999)
    best = int(np.abs(cosines).argmax())
    return (
        np.sign(cosines[best]) * square[best] if abs(cosines[best]) > 0.99 else bend / depth
    ), depth


def _even(name: str, low: float, high: float, step: float, units: str, caption: str) -> Axis:
    bounds = bounds_between(np.linspace(low, high, round((high - low) / step) + 1))
    return Axis(name, "binned", bounds.mean(axis=1), units, bounds, caption=caption)


def _one_bin(axis: Axis, at: float, size: float) -> Axis:
    return _even(axis.name, at - size / 2, at + size / 2, size, axis.units, axis.caption)


def _resampled(
    block: Quantity, frame: Floats, axes: tuple[Axis, Axis], cut: Axis, note: str
) -> Quantity:
    places = {
        axes[0].name: axes[0].values[:, None],
        axes[1].name: axes[1].values,
        cut.name: cut.values,
    }
    points = np.stack(np.broadcast_arrays(*(places[name] for name in "xyz")), axis=-1)
    own = block.on_own_axes(points @ frame[:3, :3].T + frame[:3, 3])
    stored = [block.axis(name) for name in "xyz"]
    # A plane that runs along the faces of bins must not flicker between the two sides.
    nudged = own + 1e-6 * np.ptp(cut.edges)
    bins = [np.searchsorted(a.edges, nudged[..., i], "right") - 1 for i, a in enumerate(stored)]
    is_inside = np.all([(i >= 0) & (i < len(a)) for i, a in zip(bins, stored, strict=True)], axis=0)
    index = tuple(np.where(is_inside, each, 0) for each in bins)
    dims = [axis.name for axis in axes]
    value, errors = (
        xr.Variable(dims, np.where(is_inside, a[index], 0)) for a in block.arrays(*stored)
    )
    return replace(
        block,
        value=value,
        errors=errors,
        axes=axes,
        notes=(note,),
        z_is_depth=True,
        own_frame=frame,
        fixed_at={**block.fixed_at, cut.name: (0, cut)},
    )
