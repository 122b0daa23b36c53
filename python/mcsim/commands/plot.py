"""`mcsim plot`."""

import argparse
from pathlib import Path

import mcsim
from mcsim.commands.options import Parser, add_at, add_result, picture_file, places, point


def plot(arguments: argparse.Namespace) -> None:
    output = arguments.output or Path(f"{arguments.result.stem}.png")
    with picture_file(output, [arguments.result]) as save:
        figure = mcsim.plot(
            arguments.result,
            arguments.tally,
            at=places(arguments.at),
            through=arguments.through,
            log=arguments.log,
            relative_error=arguments.relative_error,
        )
        save(figure)


def add_plot_options(parser: Parser) -> None:
    parser.set_defaults(action=plot)
    add_result(parser, "a .png, .svg or .pdf (default: RESULT.png)")
    add_at(parser)
    add = parser.add_argument
    add(
        "--tally",
        action="append",
        metavar="NAME",
        help="draw only this; also summary, summary.NAME, generations or importance; "
        "may be repeated",
    )
    add("--through", type=point, metavar="X,Y,Z", help="where slices meet (default: the peak)")
    add("--log", action=argparse.BooleanOptionalAction, help="log values (default: by their range)")
    add("--relative-error", action="store_true", help="draw each error over its value")
