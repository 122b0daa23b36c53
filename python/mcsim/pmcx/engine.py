"""Hands MCX inputs to the `mcsim` command, and puts its messages in pmcx's words."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import xarray as xr
import yaml
from numpy.typing import NDArray

from mcsim import results
from mcsim.errors import InputError, RunError
from mcsim.pmcx.document import Document, with_source, write_document
from mcsim.pmcx.keys import PLACES
from mcsim.pmcx.settings import Settings, fail
from mcsim.process import execute, output_of

# The importer warns where a scenario's answer differs from MCX's. This package makes up for these
# differences, or there is none. Any other of its warnings but PASSED_ON is an error.
COMPENSATED = re.compile(
    "misses the labelled voxels|overlap; where any do|results are per weight that entered"
    "|time starts at the tissue|as in MCX this has no effect|the pencil spreads"
    "|V has the opposite sign"
)
# MCX does the same with a null in its JSON, but the user is still told. So is one whose polarised
# light meets physics that MCX leaves out, or that both programs do.
PASSED_ON = re.compile(
    "is taken as 0, as in MCX|the answer differs from MCX's|taken to scatter independently"
)
REFUSAL = "So this input is refused; as MCX's JSON, `mcsim run` takes it with a warning"
# With this tally, a run tells how much of its light entered the tissue.
EXITS = {"exits": {"score": "escape"}}
NO_DETECTORS = {"detectors": None, "detector_times": None}
GPU_LINE = re.compile(r"^gpu (\d+): ([^,\n]+)", re.MULTILINE)


@dataclass(frozen=True)
class Grid:
    shape: tuple[int, ...]
    unit: float  # The edge of a voxel, in mm.


@dataclass(frozen=True)
class Entry:
    """Shares of the light that a run launched."""

    reached: float
    entered: float  # What reached the tissue, less the specular reflection.
    absorbed: float

    @staticmethod
    def of(result: xr.DataTree | h5py.File) -> "Entry":
        def share(path: str) -> float:
            return float(np.asarray(result[path]).item())

        ended = sum(
            share(f"summary/{fate}") for fate in ("absorbed", "cut_off", "lost", "roulette")
        )
        entered = ended + share("tallies/exits/value")
        return Entry(entered + share("summary/specular"), entered, share("summary/absorbed"))


class Engine:
    """Runs one domain with any source. Its files are in `folder`."""

    def __init__(self, settings: Settings, document: Document, folder: Path) -> None:
        self.document = document
        self._settings = settings
        self._input = folder / "input.json"
        self._output = folder / "result.h5"
        self.warnings: list[str] = []
        # Once a pilot has run, these are the rows of `prop` that `polprop` stands for.
        self.suspensions = np.empty((0, 4))

    def run(
        self, source: Document, histories: int, seed: int, changes: Mapping[str, Any]
    ) -> xr.DataTree:
        """The result has the tally `exits` beside those of `changes`."""
        quiet = not self._settings.shows_progress
        options = [*self._options(histories, seed, changes), *self._hardware, *["--quiet"] * quiet]
        write_document(with_source(self.document, source), self._input)
        for message in self._execute(["run", *options], quiet):
            if not message.startswith(("tallies.exits", "tallies.extra")):
                self.warn(message.partition(". ")[0])  # The remedy is in a scenario's keys.
        result = results.open(self._output)
        self._take(result)
        # Polarised light has its one wavelength as an axis.
        return result.isel(wavelength=0, drop=True) if self._settings.is_polarised else result

    def pilot(self, source: Document, histories: int, seed: int) -> tuple[Entry, Any]:
        """Follows light to its first collision, and gives the scenario's words too."""
        options = self._options(histories, seed, {"cutoff.collisions": 1})
        write_document(with_source(self.document, source), self._input)
        self._execute(["run", *options, "--backend=cpu", *self._threads, "--quiet"], True)
        # Opening the whole tree would take as long as the pilot did.
        with h5py.File(self._output, locking=False) as file:
            self._take(file)
            entry = Entry.of(file)
            if self._settings.is_polarised:
                columns = [file[f"materials/{name}"][0] for name in ("mua", "mus", "g", "n")]
                self.suspensions = np.column_stack(columns)[1:]
            scenario = xr.Dataset({"scenario": file["scenario"].asstr("utf-8")[()]})
        return entry, results.scenario_words(xr.DataTree(scenario))

    def labels(self, document: Document, source: Document) -> NDArray[Any]:
        """The label of each voxel as the importer paints it, indexed [x, y, z]."""
        write_document(with_source(document, source), self._input)
        scenario = self._input.with_name("converted.yaml")
        self._execute(["convert", "--force", f"--output={scenario}"], True)
        voxels = yaml.load(scenario.read_bytes(), yaml.CBaseLoader)["geometry"]["voxels"]
        if "file" not in voxels:
            return np.full([int(count) for count in voxels["shape"]], label_of(voxels["fill"]))
        labels: NDArray[Any] = np.load(scenario.with_name(voxels["file"]))
        return labels

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def _options(self, histories: int, seed: int, changes: Mapping[str, Any]) -> list[str]:
        changes = {**changes, "tallies": {**EXITS, **changes.get("tallies", {})}}
        options = [f"--set={key}={json.dumps(value)}" for key, value in changes.items()]
        return [*options, f"--histories={histories}", f"--seed={seed}", f"--output={self._output}"]

    def _take(self, result: xr.DataTree | h5py.File) -> None:
        self._output.unlink()  # The open file outlives its name.
        if not result.attrs["complete"]:
            raise RunError("the run was stopped before its end")

    def _execute(self, arguments: Sequence[str], quiet: bool) -> list[str]:
        """Gives the warnings that are not the importer's."""
        outcome = execute([*arguments, str(self._input)], quiet=quiet, keeps_output=False)
        outcome.check(self._reworded)
        imported = [each for each in outcome.warnings if each.startswith(str(self._input))]
        left = [self._reworded(each) for each in imported if not COMPENSATED.search(each)]
        if faults := [each for each in left if not PASSED_ON.search(each)]:
            raise InputError("\n".join(faults) + f". {REFUSAL}")
        for message in left:
            self.warn(message)
        return [self._reworded(each) for each in outcome.warnings if each not in imported]

    def _reworded(self, message: str) -> str:
        message = re.sub(re.escape(str(self._input)) + r"(:\d+)?: ", "", message)
        for key, place in PLACES.items():
            message = re.sub(re.escape(place) + r"\b", key, message)
        message = re.sub(r"^Domain(\.MediaFormat)?:", "vol:", message)
        message = re.sub(r"\bdetectors\.(\d+)", r"detector \1", message)
        if "vol" in self._settings.cfg:  # A dict's nan and inf are words in the JSON.
            message = message.replace("a number, without quotes", "a finite number")
        return message.replace("tallies.flux", "flux").replace("`histories`", "`nphoton`")

    @cached_property
    def _threads(self) -> list[str]:
        is_given = "threads" in self._settings.cfg
        return [f"--threads={self._settings.whole('threads', least=1)}"] if is_given else []

    @cached_property
    def _hardware(self) -> list[str]:
        backend = self._settings.text("backend", "auto")
        options = [f"--backend={backend}", *self._threads]
        if "gpuid" in self._settings.cfg:
            devices = _chosen_devices(self._settings)
            if backend != "cpu" and GPU_LINE.search(output_of("devices")):
                options.append(f"--devices={','.join(map(str, devices))}")
        return options


def label_of(material: str) -> int:
    """The importer calls label N `medium_N`."""
    return int(material.removeprefix("medium_"))


def gpuinfo() -> list[dict[str, Any]]:
    """The `name` and `id` of each GPU, or of the CPU if there is none."""
    names = [name for _, name in GPU_LINE.findall(output_of("devices"))] or ["CPU"]
    return [
        {"name": name, "id": number, "devcount": len(names)} for number, name in enumerate(names, 1)
    ]


def _chosen_devices(settings: Settings) -> list[int]:
    """`gpuid` is a number from 1, or a string with a 1 in the place of each device to use."""
    chosen = settings.cfg["gpuid"]
    if not isinstance(chosen, str):
        return [settings.whole("gpuid", least=1) - 1]
    if not re.fullmatch("0*1[01]*", chosen):
        fail("gpuid", "expected a number from 1, or a string such as '101'")
    return [place for place, digit in enumerate(chosen) if digit == "1"]
