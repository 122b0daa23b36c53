"""`mcsim compare`."""

import argparse
from pathlib import Path

import mcsim
from mcsim.commands.options import Parser

DIFFERENT = 1


def compare(arguments: argparse.Namespace) -> int:
    found = mcsim.compare(
        arguments.first, arguments.second, only=arguments.only, false_alarm=arguments.false_alarm
    )
    print(found)
    return 0 if found else DIFFERENT


def add_compare_options(parser: Parser) -> None:
    parser.set_defaults(action=compare)
    parser.epilog = f"The exit status is 0 if they agree, and {DIFFERENT} if they do not."
    add = parser.add_argument
    add("first", type=Path, metavar="A.h5")
    add("second", type=Path, metavar="B.h5")
    add(
        "--only",
        action="append",
        metavar="PATH",
        help="compare only this, such as summary or tallies/depth; may be repeated",
    )
    add(
        "--false-alarm",
        type=float,
        default=1e-3,
        metavar="CHANCE",
        help="the chance that two runs of one problem are said to differ (default: 0.001)",
    )
