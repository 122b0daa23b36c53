"""`python -m mcsim`: pictures, reports and exports, and all else by the `mcsim` command."""

import argparse
import errno
import sys
import warnings
from pathlib import Path
from typing import NoReturn

from mcsim import program

COMMANDS = ("plot", "report", "export")
BAD_INPUT, FAILURE, INTERRUPTED = 2, 1, 130
# The user did nothing wrong.
DISK_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {message}; see --help\n")


def point(text: str) -> list[float]:
    return [float(number) for number in text.split(",")]


def add_plot_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("result", type=Path, metavar="RESULT.h5")
    add("-o", "--output", type=Path, help="a .png, .svg or .pdf (default: RESULT.png, here)")
    add(
        "--tally",
        action="append",
        metavar="NAME",
        help="draw only this; also summary, summary.NAME or generations; may be repeated",
    )
    add(
        "--at",
        action="append",
        default=[],
        metavar="AXIS=VALUE",
        help="fix an axis at a name or a number, or keep its bins from LOW:HIGH; may be repeated",
    )
    add("--through", type=point, metavar="X,Y,Z", help="where slices meet (default: the peak)")
    add("--log", action=argparse.BooleanOptionalAction, help="log values (default: by their range)")
    add("--relative-error", action="store_true", help="draw each error over its value")


def plot(arguments: argparse.Namespace) -> None:
    from mcsim import pictures, selection
    from mcsim.pictures import saving

    output = arguments.output or Path(f"{arguments.result.stem}.png")
    saving.check_output(output, (".png", ".svg", ".pdf"), arguments.result)
    figure = pictures.plot(
        arguments.result,
        arguments.tally,
        at=selection.parse_places(arguments.at),
        through=arguments.through,
        log=arguments.log,
        relative_error=arguments.relative_error,
    )
    saving.write_whole(output, saving.encoded(figure, output.suffix[1:].lower()))
    print(output)


def report(arguments: argparse.Namespace) -> None:
    from mcsim import reporting

    print(reporting.report(arguments.result, arguments.output))


def make_parser() -> Parser:
    from mcsim import exports

    parser = Parser(
        prog="python -m mcsim",
        description="Look at the results of mcsim.",
        epilog="Any other first word, such as run, check or show, goes to the mcsim command.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("plot", help="draw a result's tallies")
    add_plot_arguments(command)
    command.set_defaults(action=plot)

    command = commands.add_parser("report", help="write a result as one HTML page")
    command.add_argument("result", type=Path, metavar="RESULT.h5")
    command.add_argument("-o", "--output", type=Path, help="the page (default: RESULT.html, here)")
    command.set_defaults(action=report)

    command = commands.add_parser("export", help="write tallies as CSV, NIfTI or VTKHDF")
    exports.add_arguments(command)
    command.set_defaults(action=exports.main)
    return parser


def say(message: object) -> None:
    print("mcsim:", " ".join(str(message).splitlines()), file=sys.stderr)


def main() -> int:
    try:
        if sys.argv[1:] and sys.argv[1] not in (*COMMANDS, "-h", "--help"):
            program.main()
        arguments = make_parser().parse_args()
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            arguments.action(arguments)
    except OSError as error:
        say(f"{error.filename}: {error.strerror}" if error.filename else error)
        return FAILURE if error.errno in DISK_FAILURES else BAD_INPUT
    except ValueError as error:
        say(error)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        say(f"{type(error).__name__}: {error}")
        return FAILURE
    return 0


if __name__ == "__main__":
    sys.exit(main())
