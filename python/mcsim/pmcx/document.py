"""Writes pmcx's keys as MCX's JSON, so that the command's importer is what gives them meaning."""

import copy
import json
import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcsim.pmcx.keys import PLACES
from mcsim.pmcx.settings import Settings, fail

Document = dict[str, Any]

# The media format of a 4-D volume, by its kind of number and the length of its first axis.
FORMATS = {
    ("<f4", 1): "mua_float",
    ("<f4", 2): "muamus_float",
    ("<f4", 3): "labelplus",
    ("<f4", 4): "asgn_float",
    ("<u1", 4): "asgn_byte",
    ("<u1", 8): "svmc",
    ("<u2", 2): "muamus_short",
    ("<u2", 3): "mixlabel",
}
LABEL_FORMATS = ("byte", "short", "integer")


def common_document(settings: Settings, base: Document, folder: Path) -> Document:
    """All but the source, laid over `base`. Volumes go to raw files in `folder`."""
    document = copy.deepcopy(base)
    cfg, gates = settings.cfg, settings.gates
    values: dict[str, Any] = {"tstart": gates.start, "tend": gates.end, "tstep": gates.step}
    for key in cfg.keys() & {"issrcfrom0", "isreflect", "isspecular", "voidtime"}:
        values[key] = int(settings.number(key) != 0)
    for key in cfg.keys() & {"steps", "invcdf"}:
        values[key] = settings.array(key).ravel(order="F")
    if "unitinmm" in cfg:
        values["unitinmm"] = settings.number("unitinmm")
    if "prop" in cfg or "Domain" not in base:
        values["prop"] = _media(settings)
    if settings.is_polarised:
        values |= {"polprop": settings.rows("polprop", 5, 5), "lambda": settings.number("lambda")}
        if "srciquv" in cfg:
            values["srciquv"] = settings.array("srciquv").ravel()
    detects = settings.saves_photons or settings.is_replay
    if "bc" in cfg:
        values["bc"] = settings.text("bc", "")[: None if detects else 6]
    if detects and len(settings.detectors):
        values["detpos"] = [{"Pos": row[:3], "R": row[3]} for row in settings.detectors]
    for key, value in values.items():
        put(document, PLACES[key], value)
    put(document, "Session.Photons", 1)
    put(document, "Session.DoSaveVolume", 0)
    if "Domain" not in base:
        document["Domain"] |= volume_keys(settings, folder / "volume.raw")
    return document


def put(document: Document, place: str, value: object) -> None:
    *sections, key = place.split(".")
    for section in sections:
        document = document.setdefault(section, {})
    document[key] = value


def with_source(document: Document, source: Document) -> Document:
    optode = document.get("Optode", {})
    return {**document, "Optode": {**optode, "Source": {**optode.get("Source", {}), **source}}}


def media_format(document: Document) -> str:
    return str(document["Domain"].get("MediaFormat", "byte")).lower()


def write_document(document: Document, file: Path) -> None:
    file.write_text(json.dumps(_plain(document)), encoding="utf-8")


def volume_keys(settings: Settings, file: Path) -> Document:
    if "vol" not in settings.cfg:
        fail("vol", "this key is required")
    volume = np.asarray(settings.cfg["vol"])
    if volume.ndim not in (3, 4) or volume.dtype.kind not in "biuf":
        fail("vol", f"expected a 3-D or 4-D array of numbers, and got the shape {volume.shape}")
    if volume.ndim == 3:
        return label_keys(volume, file)
    stored = "<f4" if volume.dtype.kind == "f" else f"<u{volume.itemsize}"
    name = FORMATS.get((stored, len(volume)))
    if name is None:
        fail("vol", f"no media format has {len(volume)} values of {volume.dtype} in each voxel")
    values = volume.astype(stored)
    if name == "labelplus":
        unit = settings.number("unitinmm", 1)
        values = _packed_label_and_value(values, unit)
    elif name == "mixlabel":
        values = np.stack([values[0] & 0xFF | values[1] << 8, values[2] & 0x7FFF])
    values.ravel(order="F").tofile(file)
    return {"VolumeFile": str(file), "Dim": volume.shape[1:], "MediaFormat": name}


def label_keys(labels: NDArray[Any], file: Path) -> Document:
    if labels.dtype.kind == "i" and labels.itemsize <= 2:
        labels = labels.astype(f"u{labels.itemsize}")  # pmcx reads these as unsigned.
    is_whole = labels.dtype.kind != "f" or np.array_equal(labels, np.floor(labels))
    if not is_whole or labels.min() < 0 or labels.max() > 0xFFFF:
        fail("vol", "a 3-D volume holds labels, which are whole numbers from 0 to 65535")
    name, stored = ("byte", "u1") if labels.max() <= 0xFF else ("short", "<u2")
    labels.astype(stored).ravel(order="F").tofile(file)
    return {"VolumeFile": str(file), "Dim": labels.shape, "MediaFormat": name}


def _media(settings: Settings) -> NDArray[Any]:
    """Label 0 is no tissue, so the importer alone judges its row."""
    media = settings.rows("prop", 4, 4)
    if len(labels := np.flatnonzero(~np.isfinite(media[1:]).all(axis=1)) + 1):
        fail("prop", f"expected finite numbers for label {labels[0]}, and got {media[labels[0]]}")
    return media


def _packed_label_and_value(volume: NDArray[Any], unit: float) -> NDArray[Any]:
    """A file holds the label and the property's number in one word, then the value as a half."""
    value, which, label = volume
    if not (np.isin(which, range(4)).all() and np.isin(label, range(1 << 14)).all()):
        fail("vol", "vol[1] must be 0 to 3, for mua, mus, g or n, and vol[2] a label below 16384")
    per_voxel = np.where(which < 2, value * unit, value).astype("<f2")
    return np.stack([which.astype("<u2") << 14 | label.astype("<u2"), per_voxel.view("<u2")])


def _plain(value: Any) -> Any:
    """In JSON's types, with MCX's words for what is not finite."""
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return "_NaN_" if math.isnan(value) else "_Inf_" if value > 0 else "-_Inf_"
    return value
