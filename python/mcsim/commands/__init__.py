"""The `mcsim` command that pip installs.

Each module here is one command that is written in Python. All the others go to the program.
"""

import argparse
import errno
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from mcsim import program
from mcsim.commands.options import Parser
from mcsim.conventions import BAD_INPUT, FAILURE

# app/command_line.cpp lists these too, for its help and for a build without the package.
COMMANDS = {
    "view": "draw a scenario before it runs, and print its volumes and masses",
    "plot": "draw a result's tallies",
    "report": "write a result as one HTML page",
    "export": "write tallies as CSV, NIfTI, VTKHDF, SNIRF or MATLAB files",
    "compare": "say whether two results agree within their errors",
    "fit": "fit keys of a scenario to a measurement",
    "mesh": "convert tetrahedra to a file that scenarios can name",
}
INTERRUPTED = 130  # A shell gives this status for Ctrl-C.
# These are no fault of the input, so they count as failures.
DISK_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


def installed_main() -> int:
    """What pip's `mcsim` runs. The program's help lists every command, so it gives that too."""
    if not sys.argv[1:] or sys.argv[1] not in COMMANDS:
        program.main()
    return main()


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command line, and returns its exit status or becomes the program."""
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        if words and words[0] not in (*COMMANDS, "-h", "--help"):
            program.main(words)
        arguments = _parse(words)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
            status = arguments.action(arguments) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # As under `| head`. Python must not try to flush again as it ends.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILURE
    except OSError as error:
        _say(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
        return FAILURE if error.errno in DISK_FAILURES else BAD_INPUT
    except ValueError as error:
        _say(error)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        _say(f"{type(error).__name__}: {error}")
        return FAILURE


def _parse(words: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="mcsim",
        description="Look at the scenarios and results of mcsim.",
        epilog="Any other first word, such as run, check or show, goes to the mcsim command.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, job in COMMANDS.items():
        own = commands.add_parser(name, help=job, description=job[0].upper() + job[1:] + ".")
        getattr(import_module(f"{__name__}.{name}"), f"add_{name}_options")(own)
    return parser.parse_args(words)


def _say(message: object) -> None:
    print("mcsim:", " ".join(str(message).splitlines()), file=sys.stderr)
