"""Reads the stand-in's input: MCX's JSON with flags laid over it, as pmcx's keys.

The volume and its media stay in the JSON, for the importer. So does any key that is not known here,
which the importer then refuses by name.
"""

import json
import math
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mcsim.errors import InputError
from mcsim.pmcx import jdata
from mcsim.pmcx.document import Document
from mcsim.pmcx.keys import PLACES
from mcsim.pmcx.settings import COLUMNS, fail

KEPT = ("vol", "shapes", "prop")
TAKEN = {
    **{key: place for key, place in PLACES.items() if key not in KEPT},
    "nphoton": "Session.Photons",
    "seed": "Session.RNGSeed",
    "session": "Session.ID",
    "root": "Session.RootPath",
    "format": "Session.OutputFormat",
    "outputtype": "Session.OutputType",
    "isnormalized": "Session.DoNormalize",
    "issave2pt": "Session.DoSaveVolume",
    "issaveref": "Session.DoSaveRef",
    "issavedet": "Session.DoPartialPath",
    "issaveexit": "Session.DoSaveExit",
    "issaveseed": "Session.DoSaveSeed",
    "ismomentum": "Session.DoDCS",
    "savedetflag": "Session.SaveDataMask",
    "maxdetphoton": "Session.MaxDetPhoton",
    "debuglevel": "Session.DebugFlag",
    "srcid": "Optode.Source.ID",
    "srcnum": "Optode.Source.SrcNum",
    "weight": "Optode.Source.Weight",
    "frequency": "Optode.Source.Frequency",
}
OUTPUTS = {"x": "flux", "f": "fluence", "e": "energy", "l": "length"}
SPHERE_KEYS = ("mua", "radius", "rho", "nsph", "nmed")
MEDIA_BYTES = {"1": "byte", "2": "short", "4": "integer"}
NOT_FINITE = {"_nan_": math.nan, "_inf_": math.inf, "-_inf_": -math.inf}


@dataclass
class Input:
    cfg: dict[str, Any]
    domain: Document
    stem: Path  # Of the files to write.
    format: str


@contextmanager
def opened(file: Path, flags: dict[str, Any]) -> Iterator[Input]:
    """A volume in row-major order is turned into a file that lasts as long as this."""
    document = _document(file)
    cfg = {key: _take(document, place) for key, place in TAKEN.items()}
    cfg = {key: value for key, value in cfg.items() if value is not None} | flags
    cfg.setdefault("seed", -1)  # Unlike pmcx, the program then draws one.
    root = Path(cfg.pop("root", ""))
    stem = root / (cfg.pop("session", "") or "default")
    output_format = str(cfg.pop("format", "jnii")).lower()
    domain = document["Domain"]
    if name := cfg.pop("mediaformat", None):
        domain["MediaFormat"] = MEDIA_BYTES.get(name, name)
    is_row_major = cfg.pop("rowmajor", 0)
    try:
        _read_optodes(cfg, [root, file.parent])
        _read_codes(cfg)
    except InputError:
        raise
    except (AttributeError, KeyError, IndexError, TypeError, ValueError) as error:
        raise InputError(f"{file}: its Optode or Session is malformed: {error!r}") from None
    with tempfile.TemporaryDirectory(prefix="mcsim-") as folder:
        volume = domain.get("VolumeFile")
        if volume and isinstance(volume, str):
            volume = _found(volume, [root, file.parent])
            if is_row_major and volume.suffix != ".json":
                volume = _column_major(volume, domain.get("Dim"), Path(folder, "volume.raw"))
            domain["VolumeFile"] = str(volume)
        yield Input(cfg, document, stem, output_format)


def _document(file: Path) -> Document:
    try:
        document = json.loads(file.read_bytes(), strict=False)
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    except ValueError as error:
        if file.suffix.lower() == ".inp":
            raise InputError(f"{file}: only JSON is read here; `mcsim run` reads .inp") from None
        raise InputError(f"{file}: this is not JSON: {error}") from None
    if not isinstance(document, dict) or not isinstance(document.get("Domain"), dict):
        raise InputError(f"{file}: this is not an MCX input, since it has no 'Domain'")
    return document


def _take(document: Document, place: str) -> Any:
    """Removes a value. MCX matches keys in any letter case, and a section gets its usual one."""
    name, _, rest = place.partition(".")
    written = next((key for key in document if key.lower() == name.lower()), None)
    if written is None:
        return None
    if not rest:
        return document.pop(written)
    section = document[name] = document.pop(written)
    if not isinstance(section, dict):
        fail(name, "expected an object with keys")
    return _take(section, rest)


def _read_optodes(cfg: dict[str, Any], folders: list[Path]) -> None:
    for key in cfg.keys() & {"srcpos", "srcdir", "srcparam1", "srcparam2"}:
        cfg[key] = _numbers(cfg[key])
    if "weight" in cfg and "srcpos" in cfg:
        positions = np.atleast_2d(np.array(cfg["srcpos"], float))
        if positions.shape[1] == 3:
            positions = np.pad(positions, ((0, 0), (0, 1)))
        positions[0, 3] = cfg.pop("weight")
        cfg["srcpos"] = positions
    if isinstance(spheres := cfg.get("polprop"), list | dict):
        listed = spheres if isinstance(spheres, list) else [spheres]
        cfg["polprop"] = [_spheres(each) if isinstance(each, dict) else each for each in listed]
    if cfg.pop("frequency", 0):
        fail("Optode.Source.Frequency", "modulated light is given only by mcsim.pmcx.run")
    if detectors := cfg.get("detpos"):
        listed = detectors if isinstance(detectors, list) else [detectors]
        cfg["detpos"] = [_detector(each) if isinstance(each, dict) else each for each in listed]
    if pattern := cfg.pop("srcpattern", None):
        if "_ArrayType_" in pattern:
            array = jdata.decode(pattern)
            if array.ndim == 3 and str(cfg.get("srctype")).lower() == "pattern":
                cfg.setdefault("srcnum", len(array) if array.shape[2] > 1 else 1)
            cfg["srcpattern"] = array.ravel()
        elif isinstance(pattern["Data"], str):
            cfg["srcpattern"] = np.fromfile(_found(pattern["Data"], folders), "<f4")
        else:
            cfg["srcpattern"] = np.ravel(pattern["Data"])


def _detector(keys: dict[str, Any]) -> list[Any]:
    """`Dir` matters only to adjoint outputs, which are refused."""
    if others := keys.keys() - {"Pos", "R", "Dir"}:
        fail("Optode.Detector", f"the key '{min(others)}' is not known")
    return [*keys["Pos"], keys["R"]]


def _spheres(keys: dict[str, Any]) -> list[Any]:
    given = {key.lower(): value for key, value in keys.items()}
    if given.keys() != set(SPHERE_KEYS):
        fail(
            "Domain.MieScatter", f"each entry needs the keys {', '.join(SPHERE_KEYS)}, and no other"
        )
    return [given[key] for key in SPHERE_KEYS]


def _read_codes(cfg: dict[str, Any]) -> None:
    """The program has letters and bit masks where pmcx has words."""
    if "outputtype" in cfg:
        given = cfg["outputtype"]
        if given[0].lower() not in OUTPUTS:
            fail("outputtype", f"'{given}' is given only by mcsim.pmcx.run; use X, F, E or L")
        cfg["outputtype"] = OUTPUTS[given[0].lower()]
    for key, letters in (("savedetflag", COLUMNS), ("debuglevel", "rmpt")):
        if str(cfg.get(key)).isdigit():
            mask = int(cfg[key])
            cfg[key] = "".join(letter for bit, letter in enumerate(letters) if mask >> bit & 1)
    if isinstance(cfg.get("seed"), str) or cfg.get("issaveseed"):
        fail("seed", "photons are replayed only by mcsim.pmcx.run, so seeds are not kept in files")
    if set(cfg.get("gpuid", "0")) - set("01"):
        cfg["gpuid"] = int(cfg["gpuid"])


def _numbers(value: Any) -> Any:
    if isinstance(value, list):
        return [_numbers(item) for item in value]
    return NOT_FINITE.get(value.lower(), value) if isinstance(value, str) else value


def _found(name: str, folders: list[Path]) -> Path:
    """MCX looks from the current folder or its root path, and `mcsim run` beside the input."""
    paths = [folder / name.replace("\\", "/") for folder in folders]
    found = next((path for path in paths if path.is_file()), None)
    if found is None:
        raise InputError(f"{name}: there is no such file")
    return found.absolute()


def _column_major(volume: Path, shape: Any, turned: Path) -> Path:
    """A voxel's own bytes stay together, whatever their format."""
    try:
        voxels = np.fromfile(volume, np.uint8).reshape(*map(int, shape), -1)
        voxels.transpose(2, 1, 0, 3).copy().tofile(turned)
    except (TypeError, ValueError):
        raise InputError(f"{volume}: its size does not match Domain.Dim") from None
    return turned
