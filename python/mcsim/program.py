"""Finds the `mcsim` command."""

import os
import shutil
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import mcsim


def find() -> Path:
    """The command: `MCSIM_PROGRAM`, else the one installed with this package, else one on PATH."""
    if chosen := os.environ.get("MCSIM_PROGRAM"):
        return Path(chosen)
    # An editable install spreads the package over two folders.
    folders = [str(Path(folder, "bin")) for folder in mcsim.__path__]
    found = shutil.which("mcsim", path=os.pathsep.join(folders)) or shutil.which("mcsim")
    if found is None:
        raise FileNotFoundError("the mcsim command was not found; set MCSIM_PROGRAM to its path")
    return Path(found)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Becomes the command, so that signals and the exit status are its own."""
    # Python ignores these, and the command would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(find(), ["mcsim", *(sys.argv[1:] if arguments is None else arguments)])
