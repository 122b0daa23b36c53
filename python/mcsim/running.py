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
from mcsim.documents import Inputs
from mcsim.errors import InputError, RunWarning
from mcsim.process import Outcome, execute, output_of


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
    kernel: Literal["auto", "general", "compiled"] | None = None,
    output: str | os.PathLike[str] | None = None,
    shard: str | None = None,
    resume: bool = False,
    force: bool = False,
    time_limit: float | str | timedelta | None = None,
    checkpoint_every: float | str | timedelta | None = None,
    quiet: bool = False,
) -> xr.DataTree:
    """Runs a scenario, from a file or a dict, and gives the result as `open` does.

    The options are those of `mcsim run`; `set` maps key paths to values. NumPy arrays can stand
    for volume files, indexed [x, y, z], for images, and for the nodes and elements of a mesh.
    Without `output`, no file is left behind.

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
        "kernel": kernel,
        "shard": shard,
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
        inputs = Inputs(Path(scratch), Path(f"{path}.arrays"))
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
            outcome.check(inputs.reworded)
        except InputError:
            inputs.encoder.discard()
            raise
        if not path.is_dir():
            return results.open(_written(path, outcome)) if kept else _open_temporary(path)
        # The runs of an MCML input. The folder may hold other results too.
        names = re.findall(r"^(.+):$", outcome.printed, re.MULTILINE)
        files = {name: _written(path / f"{name}.h5", outcome) for name in names}
        return xr.DataTree(children={name: results.open(file) for name, file in files.items()})


def version() -> str:
    """The command's version, which is the package's too."""
    return output_of("--version").split()[1]


def _written(output: Path, outcome: Outcome) -> Path:
    """Where the result is: the command takes another name if another run has the output."""
    for message in outcome.warnings:
        moved = re.search(r"is writing (.+); this result goes to (.+)", message)
        if moved and Path(moved[1]).resolve() == output.resolve():
            return Path(moved[2])
    return output


def _word(value: object) -> str:
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if isinstance(value, float | np.floating):
        return np.format_float_positional(value, trim="-")
    return str(value)


def _open_temporary(path: Path) -> xr.DataTree:
    if any(path.parent.glob("*.parts")):  # A checkpoint's parts are about to be removed.
        whole = path.with_name("whole.h5")
        output_of("merge", str(path), f"--output={whole}")
        path = whole
    tree = results.open(path)
    del tree.encoding["source"]
    return tree
