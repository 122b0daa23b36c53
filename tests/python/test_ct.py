"""Scenarios that take their geometry from a CT scan."""

import warnings

import nibabel
import numpy as np
import pydicom
import pytest
from pydicom.uid import CTImageStorage, ExplicitVRLittleEndian, RLELossless, generate_uid

import mcsim
from mcsim.conventions import JOULES_PER_KEV

# Hounsfield units by slice, row and column, and what Schneider's curve makes of a few.
NUMBERS = np.full((4, 3, 5), -1000)
NUMBERS[0, 0, 1], NUMBERS[1, 2, 4], NUMBERS[3, 1, 0] = 40, 1000, -500
DENSITIES = {40: 1.05, 1000: 1.61, -500: 0.515}
PITCH = (2.0, 3.0, 4.0)  # along x, y and z


def write_series(folder, heights=(0, 4, 8, 12), *, packed=False, number=1, **tags):
    folder.mkdir(exist_ok=True)
    series = generate_uid(entropy_srcs=[str(number)])
    for index, height in enumerate(heights):
        image = pydicom.Dataset()
        image.file_meta = pydicom.dataset.FileMetaDataset()
        image.file_meta.TransferSyntaxUID = ExplicitVRLittleEndian
        image.SOPClassUID, image.SOPInstanceUID = CTImageStorage, generate_uid()
        image.Modality, image.SeriesInstanceUID, image.SeriesNumber = "CT", series, number
        image.ImagePositionPatient = [10, 20, height]
        image.ImageOrientationPatient = [1, 0, 0, 0, 1, 0]
        image.PixelSpacing = [PITCH[1], PITCH[0]]
        # Each slice has a scale of its own, and the names are in no order.
        image.RescaleSlope, image.RescaleIntercept = 1 + index % 2, -1024
        stored = (NUMBERS[index] + 1024) // image.RescaleSlope
        image.set_pixel_data(stored.astype(np.uint16), "MONOCHROME2", 16)
        image.update(tags)
        if packed:
            image.compress(RLELossless)
        image.save_as(folder / f"{number}-{index * 3 % 4}", enforce_file_format=True)
    return folder


def scan(ct, voxels=None, **geometry):
    return mcsim.run(
        {
            "particle": "xray",
            "histories": 20_000,
            "materials": {"metal": "Ti"},
            "geometry": {"voxels": {"ct": ct, **(voxels or {})}, **geometry},
            "source": {"type": "isotropic", "position": [-14, -23, 6], "energy": 30},
            "tallies": {
                "tissues": {"score": "kerma", "bins": {"material": "all"}},
                "heat": {"score": "heating", "bins": "voxels"},
                "map": {"score": "kerma", "bins": "voxels"},
            },
        },
        backend="cpu",
    )


@pytest.fixture(autouse=True)
def _few_hits_are_no_fault():
    warnings.filterwarnings("ignore", ".*hits", mcsim.RunWarning)


def densities_of(result):
    """Works out each voxel's density in g/cm3, from its energy and its dose."""
    heat, kerma = (result[f"tallies/{name}"].to_dataset()["value"] for name in ("heat", "map"))
    return heat * 30 * JOULES_PER_KEV / kerma * 1e6


@pytest.mark.parametrize("packed", [False, True])
def test_a_series_lies_where_its_tags_say_with_schneiders_tissues(tmp_path, packed):
    (tmp_path / "notes.txt").write_text("not a slice")
    result = scan(write_series(tmp_path, packed=packed))
    masses = result["tallies/tissues"].to_dataset()["mass"].to_series()
    for (z, y, x), tissue in {(0, 0, 1): "soft", (1, 2, 4): "bone", (3, 1, 0): "lung"}.items():
        density = pytest.approx(DENSITIES[NUMBERS[z, y, x]], rel=0.01)
        assert float(densities_of(result).sel(x=-10 - 2 * x, y=-20 - 3 * y, z=4 * z)) == density
        assert masses.filter(like=tissue).sum() / np.prod(PITCH) * 1e6 == density


def test_a_volume_file_gives_the_same_and_exports_in_its_own_order(tmp_path):
    affine = np.diag([-2.0, -3, 4, 1])
    affine[:2, 3] = -10, -20
    nibabel.save(nibabel.Nifti1Image(NUMBERS.T.astype(np.int16), affine), tmp_path / "ct.nii")
    result = scan(tmp_path / "ct.nii")
    assert result["tallies/map/value"].equals(
        scan(write_series(tmp_path / "s"))["tallies/map/value"]
    )
    mcsim.export(result, tmp_path / "dose.nii", tally="map")
    assert nibabel.load(tmp_path / "dose.nii").affine == pytest.approx(affine)


def test_a_calibration_paint_and_masks_apply(tmp_path):
    (tmp_path / "curve.csv").write_text("HU;density\r\n-1000;0,1\r\n1000;2,1\r\n")
    mask = np.zeros((5, 3, 4), np.uint8)
    mask[0, 0, 1] = 255
    rod = {"box": {"min": [-11, -21, 7], "max": [-9, -19, 9]}, "material": "metal"}
    voxels = {"calibration": str(tmp_path / "curve.csv"), "paint": [rod]}
    result = scan(write_series(tmp_path / "s"), voxels, regions={"masks": {"tooth": mask}})
    densities = densities_of(result)
    assert float(densities.sel(x=-12, y=-20, z=0)) == pytest.approx(1.14, rel=1e-3)
    assert float(densities.sel(x=-10, y=-20, z=8)) == pytest.approx(4.54, rel=0.01)
    assert float(result["regions/mass"][0]) == pytest.approx(2.1 * 24e-6)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"heights": (0, 4, 8, 16)}, "spacing is uneven"),
        ({"heights": (0, 4, 4, 8)}, "same position"),
        ({"Modality": "MR"}, "only CT has Hounsfield units"),
        ({"PixelSpacing": None}, "no PixelSpacing"),
        ({"PixelData": b"12"}, "truncated"),
    ],
)
def test_a_faulty_series_is_refused_by_name(tmp_path, changes, cause):
    with pytest.raises(mcsim.InputError, match=cause):
        scan(write_series(tmp_path, **changes))


def test_one_of_several_series_must_be_chosen(tmp_path):
    write_series(write_series(tmp_path), heights=(4, 8), number=2)
    with pytest.raises(mcsim.InputError, match="several series"):
        scan(tmp_path)
    assert scan({"path": tmp_path, "series": 2})["tallies/map"].sizes["z"] == 2


def test_a_tilted_gantry_keeps_the_mass_and_is_announced(tmp_path):
    tilt = np.radians(20)
    folder = write_series(tmp_path, ImageOrientationPatient=[1, 0, 0, 0, 0.939693, 0.34202])
    with pytest.warns(mcsim.RunWarning, match="resampled"):
        result = scan(folder)
    kilograms = sum(DENSITIES.values()) * np.prod(PITCH) * np.cos(tilt) * 1e-6
    assert float(result["tallies/tissues/mass"].sum()) == pytest.approx(kilograms, rel=0.04)
