"""Runs a scenario with the `mcsim` command, and opens its result."""

import os
import re
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any, Literal

import numpy as np
import xarray as xr

from mcsim import results
from mcsim.documents import Encoder, keys_by_line, text_of
from mcsim.errors import InputError, RunError, RunWarning
from mcsim.process import Outcome, execute

DONE, BAD_INPUT, STOPPED_EARLY = 0, 2, 75


def run(
    scenario: str | os.PathLike[str] | Mapping[str, Any],
    histories: float | str | None = None,
    *,
    seed: int | Literal["random"] | None = None,
    rng: str | None = None,
    set: Mapping[str, Any] | None = None,
    backend: Literal["auto", "cpu", "cuda", "hip"] | None = None,
    threads: int | None = None,
    devices: int | Sequence[int] | str | None = None,
    math: Literal["fast", "portable"] | None = None,
    output: str | os.PathLike[str] | None = None,
    resume: bool = False,
    force: bool = False,
    time_limit: float | str | timedelta | None = None,
    checkpoint_every: float | str | timedelta | None = None,
    quiet: bool = False,
) -> xr.DataTree:
    """Runs a scenario, from a file or a dict, and gives the result as `open` does.

    The options are those of `mcsim run`; `set` maps key paths to values. NumPy arrays can stand
    for volume files, indexed [x, y, z], and for images. Without `output`, no file is left behind.

    Raises `InputError` or `RunError` with the command's message, and warns with `RunWarning`.
    """
    if resume and output is None:
        raise InputError("resume needs an output to go on from")
    options = {
        "histories": histories,
        "seed": seed,
        "rng": rng,
        "backend": backend,
        "threads": threads,
        "devices": None if devices is None else ",".join(map(str, np.atleast_1d(devices))),
        "math": math,
        "time-limit": time_limit,
        "checkpoint-every": checkpoint_every,
    }
    flags = {"resume": resume, "force": force, "quiet": quiet}
    arguments = [f"--{name}={_word(value)}" for name, value in options.items() if value is not None]
    arguments += [f"--{name}" for name, wanted in flags.items() if wanted]

    # An open file outlives its name, so lazy arrays still read once this folder is gone.
    with tempfile.TemporaryDirectory(prefix="mcsim-", ignore_cleanup_errors=True) as scratch:
        kept = output is not None
        path = Path(scratch, "result") if output is None else Path(output).expanduser().absolute()
        inputs = _Inputs(Path(scratch, "scenario.yaml"), Encoder(Path(f"{path}.arrays")))
        try:
            arguments += inputs.arguments(scenario, set or {})
            outcome = execute(
                ["run", f"--output={path}", *arguments], quiet=quiet, keeps_output=kept
            )
            for message in outcome.warnings:
                if not kept:
                    message = message.replace(
                        f"{path} is a checkpoint, and --resume goes on from it",
                        "the result is incomplete, and with no output it cannot be resumed",
                    )
                warnings.warn(inputs.reworded(message), RunWarning, stacklevel=2)
            _check(outcome, inputs.reworded("\n".join(outcome.errors)))
        except InputError:
            inputs.encoder.discard()
            raise
        if not path.is_dir():
            return results.open(path) if kept else _open_temporary(path)
        # The runs of an MCML input. The folder may hold other results too.
        names = re.findall(r"^(.+):$", outcome.printed, re.MULTILINE)
        return xr.DataTree(children={name: results.open(path / f"{name}.h5") for name in names})


def version() -> str:
    """The command's version, which is the package's too."""
    outcome = execute(["--version"], quiet=True, keeps_output=False)
    _check(outcome, "\n".join(outcome.errors))
    return outcome.printed.split()[1]


class _Inputs:
    """The files that stand for a dict and its arrays. Messages must not speak of them."""

    def __init__(self, file: Path, encoder: Encoder) -> None:
        self.encoder = encoder
        self._file = file
        self._plain: object = None

    def arguments(
        self, scenario: str | os.PathLike[str] | Mapping[str, Any], changes: Mapping[str, Any]
    ) -> list[str]:
        try:
            arguments = [
                f"--set={key}={text_of(self.encoder.plain(value, tuple(key.split('.'))))}"
                for key, value in changes.items()
            ]
            if not isinstance(scenario, Mapping):
                return [*arguments, "--", str(Path(scenario).expanduser())]
            self._plain = self.encoder.plain(scenario)
        except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
            raise InputError(f"cannot write in {self.encoder.folder}: {error.strerror}") from None
        self._file.write_text(text_of(self._plain, indent=1), encoding="utf-8")
        return [*arguments, str(self._file)]

    def reworded(self, message: str) -> str:
        def place(found: re.Match[str]) -> str:
            keys = list(keys_by_line(self._plain))[int(found[1] or 1) - 1]
            return ".".join(keys) or "the scenario"

        message = re.sub(re.escape(str(self._file)) + r"(?::(\d+))?", place, message)
        for file, keys in self.encoder.saved.items():
            message = message.replace(str(file), f"the array for {'.'.join(keys)}")
        return message


def _word(value: object) -> str:
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if isinstance(value, float | np.floating):
        return np.format_float_positional(value, trim="-")
    return str(value)


def _check(outcome: Outcome, message: str) -> None:
    if outcome.status == BAD_INPUT:
        raise InputError(message)
    if outcome.status < 0:
        raise RunError(f"mcsim was ended by signal {-outcome.status}\n{message}".strip())
    if outcome.status not in (DONE, STOPPED_EARLY):
        raise RunError(message or f"mcsim ended with status {outcome.status}")


def _open_temporary(path: Path) -> xr.DataTree:
    if any(path.parent.glob("*.parts")):  # A checkpoint's parts are about to be removed.
        whole = path.with_name("whole.h5")
        outcome = execute(["merge", str(path), f"--output={whole}"], quiet=True, keeps_output=False)
        _check(outcome, "\n".join(outcome.errors))
        path = whole
    tree = results.open(path)
    del tree.encoding["source"]
    return tree
