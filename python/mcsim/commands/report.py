"""`mcsim report`."""

import argparse

import mcsim
from mcsim.commands.options import Parser, add_at, add_result, places


def report(arguments: argparse.Namespace) -> None:
    print(mcsim.report(arguments.result, arguments.output, at=places(arguments.at)))


def add_report_options(parser: Parser) -> None:
    parser.set_defaults(action=report)
    add_result(parser, "the page (default: RESULT.html)")
    add_at(parser)
