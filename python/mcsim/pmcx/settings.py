"""Reads pmcx's dict, with pmcx's defaults, and refuses what cannot be honoured."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from mcsim.axis import Floats
from mcsim.errors import InputError
from mcsim.pmcx import keys

DEFAULT_SEED = 0x623F9A9E
COLUMNS = "dspmxvwi"
FIELDS = ("flux", "fluence", "energy", "length")
REPLAYS = ("jacobian", "nscat", "rf", "rfmus", "wltof", "wptof")
# The Jacobians that each adjoint output returns.
ADJOINTS = {
    "adjoint": ("jmua",),
    "adjoint_dcoeff": ("jd",),
    "adjoint_mus": ("jmus",),
    "adjoint_musp": ("jmusp",),
    "adjoint_mua_d": ("jmua", "jd"),
    "adjoint_mua_musp": ("jmua", "jmusp"),
}
NS_PER_SECOND = 1e9


def fail(key: str, cause: str) -> NoReturn:
    raise InputError(f"{key}: {cause}")


@dataclass(frozen=True)
class Gates:
    """The time gates, in seconds."""

    start: float
    end: float
    step: float

    @property
    def count(self) -> int:
        return int((self.end - self.start) / self.step + 0.5)

    def bins(self, axis: str) -> dict[str, Any]:
        """The bins of a tally along that axis of time. One gate that holds all light needs none."""
        if self.count == 1 and self.start <= 0:
            return {}
        low, high = self.start * NS_PER_SECOND, self.end * NS_PER_SECOND
        return {axis: {"from": low, "to": high, "count": self.count}}


class Settings:
    """A checked dict. What only the importer needs is read later, with the same methods."""

    def __init__(self, cfg: Mapping[str, Any]) -> None:
        self.cfg = {name: value for name, value in cfg.items() if not _is_empty(value)}
        keys.refuse_others(name for name in cfg if name in self.cfg or name not in keys.REFUSED)
        self.gates = self._gates()
        self.is_replay = np.size(self.cfg.get("seed", 0)) > 1
        self.output = self._output()
        self.omega = self.number("omega", 0)
        self.patterns = self.whole("srcnum", 1, least=1)
        self.source_id = self.whole("srcid", 0, least=-2)
        self.normalisation = self.choice("isnormalized", 1, (0, 1, 2))
        self.saves_field = bool(self.number("issave2pt", 1))
        self.saves_reflectance = bool(self.choice("issaveref", 0, (0, 1))) and self.saves_field
        self.detectors = self.rows("detpos", 4, 4) if "detpos" in self.cfg else np.empty((0, 4))
        self.has_face_detectors = "1" in self.text("bc", "")[6:]
        self.saves_photons = bool(self.choice("issavedet", 1, (0, 1))) and (
            len(self.detectors) > 0 or self.has_face_detectors
        )
        self.most_saved = self.whole("maxdetphoton", 10**6, least=0)
        self.is_polarised = "polprop" in self.cfg
        self.columns = self._columns()
        self.shows_progress = "p" in self.letters("debuglevel", "", "p")
        self._refuse_combinations()

    def array(self, key: str) -> Floats:
        if key not in self.cfg:
            fail(key, "this key is required")
        try:
            return np.asarray(self.cfg[key], float)
        except (TypeError, ValueError):
            fail(key, "expected numbers, in rows of equal length")

    def number(self, key: str, default: float | None = None) -> float:
        if key not in self.cfg and default is not None:
            return default
        values = self.array(key)
        if values.size != 1 or not np.isfinite(values).all():
            fail(key, "expected one finite number")
        return float(values.item())

    def whole(self, key: str, default: int | None = None, *, least: float = -np.inf) -> int:
        """pmcx drops any fraction too, as of a count that is 10**6.5."""
        value = int(self.number(key, default))
        if value < least:
            fail(key, f"this must be at least {least}")
        return value

    def choice(self, key: str, default: int, allowed: tuple[int, ...]) -> int:
        value = self.whole(key, default)
        if value not in allowed:
            fail(key, f"{value} is not supported; use one of {', '.join(map(str, allowed))}")
        return value

    def text(self, key: str, default: str) -> str:
        value = self.cfg.get(key, default)
        if not isinstance(value, str):
            fail(key, "expected a string")
        return value.lower()

    def letters(self, key: str, default: str, allowed: str) -> set[str]:
        given = set(self.text(key, default))
        if others := "".join(sorted(given - set(allowed))):
            fail(key, f"'{others.upper()}' is not supported, only '{allowed.upper()}'")
        return given

    def rows(self, key: str, least: int, most: int) -> Floats:
        """A table of `most` columns, with zeros in those that were left out."""
        table = np.atleast_2d(self.array(key))
        if table.ndim != 2 or not least <= table.shape[1] <= most:
            count = most if least == most else f"{least} to {most}"
            fail(key, f"expected rows of {count} numbers, and got the shape {table.shape}")
        return np.pad(table, ((0, 0), (0, most - table.shape[1])))

    def photons(self) -> int:
        """A negative `respin` only divides the work."""
        repeats = self.whole("respin", 1)
        if repeats == 0:
            fail("respin", "this cannot be 0")
        return self.whole("nphoton", least=1) * max(repeats, 1)

    def draw_seed(self) -> int:
        """As in MCX, a seed that is not positive asks for a new one."""
        seed = self.whole("seed", DEFAULT_SEED)
        return seed % 2**32 if seed > 0 else secrets.randbits(31)

    @property
    def has_adjoint_sources(self) -> bool:
        return self.output in ADJOINTS or self.source_id == -2

    def _gates(self) -> Gates:
        start, end = self.number("tstart", 0), self.number("tend")
        if end <= start:
            fail("tend", "this must be later than tstart")
        gates = Gates(start, end, self.number("tstep", end - start) or end)
        if gates.count < 1:
            fail("tstep", "this must divide the time from tstart to tend into at least one gate")
        # MCX ends its photons with the last whole gate.
        return Gates(start, start + gates.count * gates.step, gates.step)

    def _output(self) -> str:
        name = self.text("outputtype", "flux")
        name = {"wl": "jacobian", "wp": "nscat"}.get(name, name)
        if name == "wm":
            fail("outputtype", "momentum transfer is not scored by voxel; `detp` has it by medium")
        if name not in (known := (*FIELDS, *REPLAYS, *ADJOINTS)):
            fail("outputtype", f"expected one of {', '.join(known)}, wl and wp, and got '{name}'")
        if self.is_replay and name not in REPLAYS:
            fail("outputtype", f"a replay gives {', '.join(REPLAYS)}, wl or wp, but not '{name}'")
        if not self.is_replay and name in REPLAYS and name != "rf":
            fail("outputtype", f"'{name}' needs a replay: give `seed` and `detphotons` of a run")
        return name

    def _columns(self) -> str:
        """The letters of the detected photons' columns. As in MCX, polarisation decides on I."""
        letters = self.letters("savedetflag", "dp", COLUMNS) - {"i"}
        letters |= set("pvwi" if self.is_polarised else "")
        letters |= set("xv" if self.number("issaveexit", 0) else "")
        letters |= set("m" if self.number("ismomentum", 0) else "")
        return "".join(letter for letter in COLUMNS if letter in letters) or "dp"

    def _refuse_combinations(self) -> None:
        if self.number("gscatter", 1e9) < 1e9:
            fail(
                "gscatter", "scattering is never made isotropic; leave this out for the exact walk"
            )
        if self.omega < 0 or (self.output in ("rf", "rfmus") and self.omega == 0):
            fail("omega", "this must be above 0: 2 pi times the frequency in Hz")
        if self.omega and self.output in ("energy", "length"):
            fail("omega", f"modulated light gives no '{self.output}'")
        if self.saves_reflectance and (self.omega or self.is_replay):
            fail("issaveref", "this is not supported with modulated light, nor in a replay")
        if self.patterns > 1 and (self.saves_photons or self.is_replay or self.has_adjoint_sources):
            fail("srcnum", "patterns share no photons here; set issavedet to 0, or run each alone")
        if self.is_replay and self.source_id == -2:
            fail("srcid", "a replay launches nothing from the detectors")


def _is_empty(value: object) -> bool:
    if isinstance(value, str | list | tuple):
        return len(value) == 0
    return value is None or (isinstance(value, np.ndarray) and value.size == 0)
