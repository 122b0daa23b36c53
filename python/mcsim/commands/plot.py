"""`mcsim plot`."""

import argparse
from pathlib import Path

import mcsim
from mcsim.commands.options import Parser, add_at, add_result, picture_file, places, point


def numbers(text: str) -> list[float]:
    """As `point`, under the name that argparse then gives in its message."""
    return point(text)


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
            anatomy=arguments.anatomy,
            optodes=arguments.optodes,
            crop=arguments.crop,
            fade=arguments.fade,
            isodose=arguments.isodose,
            contours=arguments.contours,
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
        help="draw only this; also summary, summary.NAME, NAME/dvh, generations or importance; "
        "may be repeated",
    )
    add("--through", type=point, metavar="X,Y,Z", help="where slices meet (default: the peak)")
    add("--log", action=argparse.BooleanOptionalAction, help="log values (default: by their range)")
    add("--relative-error", action="store_true", help="draw each error over its value")
    for name, job in (
        ("anatomy", "leave out the materials, their outlines and their names"),
        ("optodes", "leave out sources, beams and detectors"),
        ("crop", "show all bins, also where they are empty or only noise"),
        ("fade", "draw noisy bins at full strength"),
    ):
        add(f"--no-{name}", dest=name, action="store_false", help=job)
    add(
        "--fade",
        type=float,
        default=True,
        metavar="ERROR",
        help="fade bins above this relative error (default: 0.3)",
    )
    add(
        "--isodose",
        type=numbers,
        metavar="P,P,...",
        help="draw lines at these percentages of the peak",
    )
    add(
        "--no-isodose",
        dest="isodose",
        action="store_false",
        default=None,
        help="leave out a dose's isodose lines",
    )
    add(
        "--contours",
        type=numbers,
        default=(),
        metavar="V,V,...",
        help="draw lines at these values, in the tally's unit",
    )
