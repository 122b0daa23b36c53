"""Writes an image as a NIfTI stack of projections, and their geometry as JSON."""

import gzip
import json
from pathlib import Path

import numpy as np
import xarray as xr

from mcsim.conventions import MM_IN
from mcsim.errors import InputError
from mcsim.exports.grid import even_width
from mcsim.exports.headers import SCANNER
from mcsim.exports.nifti import MOST_FRAME_AXES, nifti_header
from mcsim.radiographs import Exposure
from mcsim.words import listed


def frame_axes(image: xr.Dataset) -> list[str]:
    """Those beside u and v, slowest first. Views are the fastest."""
    axes = [str(axis) for axis in image["value"].dims if axis not in ("scatter", "v", "u")]
    if len(axes) > 1 + MOST_FRAME_AXES:
        raise InputError(f"NIfTI cannot hold all of {listed(axes)}; choose with --at AXIS=VALUE")
    return sorted(axes, key=lambda axis: axis == "view")


def pitches_of(image: xr.Dataset) -> list[float]:
    """In mm, along u and v."""
    return [(even_width(image, axis) or 0) * MM_IN[image[axis].attrs["units"]] for axis in "uv"]


def write_stack(
    image: xr.Dataset, exposure: Exposure | None, path: Path, *, errors: bool, compress: bool
) -> None:
    """A camera's image has no `exposure`, and is written as it is."""
    axes, pitches = frame_axes(image), pitches_of(image)
    counts = [image.sizes[axis] for axis in axes]
    affine = np.diag([*pitches, 1.0, 1.0])
    affine[:2, 3] = [image[axis].values[0] * MM_IN[image[axis].attrs["units"]] for axis in "uv"]
    shape = (image.sizes["u"], image.sizes["v"], *(counts[::-1] or [1]))
    header = nifti_header(shape, affine, SCANNER)
    with gzip.open(path, "wb", compresslevel=1) if compress else path.open("wb") as file:
        for number, place in enumerate(np.ndindex(*counts)):
            part = image.isel({axis: [index] for axis, index in zip(axes, place, strict=True)})
            frame = (exposure.of(part) if exposure else part)["value_errors" if errors else "value"]
            if number == 0:
                quantity = "standard error of " * errors + image["value"].attrs["long_name"]
                header["descrip"] = f"{quantity} ({frame.attrs['units']})".encode()
                header.write_to(file)
            file.write(frame.transpose(..., "v", "u").values.astype("=f8").tobytes())


def write_geometry(image: xr.Dataset, places: xr.Dataset | None, path: Path) -> None:
    """`places` is the image's group under /panels, with the same cases. A camera has none."""
    axes = frame_axes(image)
    about = {
        "units": "mm",
        "pixels": [image.sizes["u"], image.sizes["v"]],
        "axes": [{"name": axis, "values": image[axis].values.tolist()} for axis in axes[::-1]],
    }
    if places is not None:
        about["frames"] = _projections(image, places)
    path.write_text(json.dumps(about) + "\n", encoding="utf-8")


def _projections(image: xr.Dataset, places: xr.Dataset) -> list[dict[str, list[float]]]:
    axes, pitches = frame_axes(image), pitches_of(image)
    to_mm = MM_IN[image["u"].attrs["units"]]
    middle = [float(image[axis].values.mean()) for axis in "uv"]  # `at` may have cropped it.
    first = [(1 - image.sizes[axis]) / 2 for axis in "uv"]
    frames = []
    for place in np.ndindex(*(image.sizes[axis] for axis in axes)):
        own = places.isel(dict(zip(axes, place, strict=True)), missing_dims="ignore")
        source, centre, u, v = (own[name].values for name in ("source", "center", "u", "v"))
        source, centre = source * to_mm, (centre + middle[0] * u + middle[1] * v) * to_mm
        u, v = u * pitches[0], v * pitches[1]
        to_pixels = np.linalg.pinv(
            np.column_stack([u, v, centre + first[0] * u + first[1] * v - source])
        )
        matrix = np.column_stack([to_pixels, -to_pixels @ source])
        arrays = {"source": source, "center": centre, "u": u, "v": v, "matrix": matrix}
        frames.append({name: (array + 0.0).tolist() for name, array in arrays.items()})
    return frames
