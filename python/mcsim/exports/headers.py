"""Reads where an input volume lies, by the rules of the readers in core/io/arrays."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
from nibabel.filebasedimages import ImageFileError
from nibabel.freesurfer.mghformat import MGHError
from nibabel.openers import ImageOpener
from nibabel.spatialimages import HeaderDataError

from mcsim.axis import Floats
from mcsim.errors import InputError

METAIMAGE = (".mha", ".mhd")
EXTENSIONS = (".nii", ".nii.gz", ".hdr", ".hdr.gz", ".mgh", ".mgz", ".mgh.gz", *METAIMAGE)
MM_IN_NIFTI_UNIT = {1: 1e3, 3: 1e-3}  # By code: metres and microns. The rest are mm.
SCANNER = 1
LONGEST_METAIMAGE_HEADER = 1_000_000
MGH_ORIENTED = slice(28, 30)  # The bytes of the flag, which nibabel always reports as set.


@dataclass(frozen=True)
class Header:
    shape: tuple[int, ...]
    affine: Floats  # From indices to NIfTI's world, in mm.
    space: int = SCANNER  # NIfTI's code for that world, such as a scanner's or MNI's.
    # The steps by which mcsim ordered the voxels, if they are not those of the affine.
    assumed_steps: Floats | None = None
    has_sform: bool = False


def read_header(path: Path) -> Header:
    try:
        if path.name.lower().endswith(METAIMAGE):
            return _metaimage(path)
        image: Any = nibabel.load(path)
    except (ImageFileError, HeaderDataError, MGHError, EOFError, KeyError, ValueError) as error:
        raise InputError(f"{path} is not a NIfTI, MGH or MetaImage file: {error}") from None
    shape = tuple(int(size) for size in (*image.shape, 1, 1)[:3])
    if isinstance(image, nibabel.Nifti1Pair):
        return _nifti(shape, image.header)
    if isinstance(image, nibabel.AnalyzeImage):
        return Header(shape, image.affine, assumed_steps=np.diag([-1.0, 1, 1]))
    if not isinstance(image, nibabel.MGHImage):
        raise InputError(f"{path} is not a NIfTI, MGH or MetaImage file")
    with ImageOpener(str(path)) as file:
        is_oriented = any(file.read(MGH_ORIENTED.stop)[MGH_ORIENTED])
    return Header(shape, image.affine, assumed_steps=None if is_oriented else np.eye(3))


def _nifti(shape: tuple[int, ...], header: Any) -> Header:
    if space := int(header["sform_code"]):
        affine = header.get_sform()
    elif space := int(header["qform_code"]):
        affine = header.get_qform()
    else:
        affine, space = np.diag([*header["pixdim"][1:4], 1.0]), SCANNER
    affine[:3] *= MM_IN_NIFTI_UNIT.get(int(header["xyzt_units"]) & 7, 1.0)
    return Header(shape, affine, space, has_sform=bool(header["sform_code"]))


def _metaimage(path: Path) -> Header:
    with path.open("rb") as file:
        text = file.read(LONGEST_METAIMAGE_HEADER).lower().partition(b"elementdatafile")[0]
    fields = dict(re.findall(r"^\W*(\w+)[ \t]*[=:](.*)", text.decode("ascii", "ignore"), re.M))

    def numbers(keys: str, default: Floats) -> Floats:
        given = [fields[key].split() for key in keys.split() if key in fields]
        return np.array(given[0], float).reshape(default.shape) if given else default

    affine = np.eye(4)
    affine[:3, :3] = numbers("transformmatrix rotation orientation", np.eye(3)).T
    affine[:3, :3] *= numbers("elementspacing elementsize", np.ones(3))
    affine[:3, 3] = numbers("origin offset position", np.zeros(3))
    affine[:2] *= -1  # ITK's x and y run the other way.
    return Header(tuple(int(size) for size in fields["dimsize"].split()), affine)
