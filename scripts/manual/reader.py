"""Does what a page tells its reader to do, in the current folder."""

import io
import re
import shlex
import subprocess
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import yaml

from manual.blocks import Block
from mcsim import commands
from mcsim.conventions import STOPPED_EARLY
from mcsim.pmcx import __main__ as mcx

NUMBER = re.compile(r"[-+]?(\d[\d,]*\.?\d*(e[-+]?\d+)?|\b(nan|inf)\b)", re.IGNORECASE)


class PageError(Exception):
    """A page tells its reader something that is not so."""


class Reader:
    """Follows blocks in their order. Python blocks share their variables, as in a notebook.

    The `mcsim` on PATH runs the program's own commands.
    """

    def __init__(self) -> None:
        self.printed = ""  # The last block that was run printed this.
        self._variables: dict[str, Any] = {"__name__": "__main__"}

    def follow(self, block: Block) -> None:
        if block.saved_as:
            Path(block.saved_as).write_text(block.text, encoding="utf-8")
        elif block.language == "sh":
            self.printed = "".join(_run_command(line, block) for line in block.commands)
        elif block.language == "python":
            with redirect_stdout(io.StringIO()) as printed:
                exec(compile(block.text, block.place, "exec"), self._variables)
            self.printed = printed.getvalue()
            plt.close("all")
        elif block.language == "yaml":
            _check_excerpt(block)
        elif block.language != "text":
            raise PageError(f"{block.place}: the page does not say what to do with this block")

    def unprinted(self, block: Block, *, with_numbers: bool) -> list[str]:
        """The lines that a block shows as output, and that the last block did not print."""
        if block.language != "text" or block.saved_as:
            return []

        def words(line: str) -> list[str]:
            return (line if with_numbers else NUMBER.sub("0", line)).split()

        printed = [words(line) for line in self.printed.splitlines()]
        shown = [line for line in block.text.splitlines() if line.strip() not in ("", "...")]
        return [line for line in shown if words(line) not in printed]


def _run_command(line: str, block: Block) -> str:
    """Gives what it printed. Commands in Python stay in this process, to spare their imports."""
    name, *arguments = shlex.split(line)
    main: Callable[[Sequence[str]], int] | None = None
    if name == "mcsim-mcx":
        main = mcx.execute
    elif name == "mcsim" and arguments[0] in commands.COMMANDS:
        main = commands.main
    if main:
        with redirect_stdout(io.StringIO()) as stream:
            status, printed = main(arguments), stream.getvalue()
    else:
        done = subprocess.run(["bash", "-ec", line], stdout=subprocess.PIPE, text=True)
        status, printed = done.returncode, done.stdout
    if status != 0 and not (status == STOPPED_EARLY and "--time-limit" in arguments):
        raise PageError(f"{block.place}: `{line}` ended with status {status}\n{printed}")
    return printed


def _check_excerpt(block: Block) -> None:
    names = re.findall(r"`([\w.]+\.yaml)`", block.introduction)
    if not names:
        raise PageError(f"{block.place}: the page neither saves this block nor names its file")
    whole = yaml.safe_load(Path(names[-1]).read_text(encoding="utf-8"))
    if not _is_part(yaml.safe_load(block.text), whole):
        raise PageError(f"{block.place}: this is not what {names[-1]} holds")


def _is_part(part: object, whole: object) -> bool:
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(key in whole and _is_part(part[key], whole[key]) for key in part)
    return part == whole
