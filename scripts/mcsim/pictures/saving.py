"""Writes pictures and pages whole or not at all."""

import io
import os
from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from mcsim.errors import InputError


def encoded(figure: Figure, file_format: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=file_format)
    return buffer.getvalue()


def check_output(output: Path, extensions: Sequence[str], result: Path | None) -> None:
    """Refuses, before any drawing, what could not be written or would destroy the result."""
    if result and result.exists() and output.exists() and output.samefile(result):
        raise InputError(f"{output} is the result itself; choose another output")
    if output.exists() and not output.is_file():
        raise InputError(f"{output} is a folder or a device; name a file")
    if output.suffix.lower() not in extensions:
        raise InputError(f"{output} must end in {' or '.join(extensions)}")
    if not output.parent.is_dir():
        raise InputError(f"cannot write {output}: there is no folder {output.parent}")


def write_whole(output: Path, content: bytes) -> None:
    target = output.resolve()
    partial = target.with_name(f".mcsim-{os.urandom(6).hex()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(output)) from None
    finally:
        if partial.exists():
            partial.unlink()
