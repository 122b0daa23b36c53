"""`mcsim report`."""

import argparse

import mcsim
from mcsim.commands.options import Parser, add_result


def report(arguments: argparse.Namespace) -> None:
    print(mcsim.report(arguments.result, arguments.output))


def add_report_options(parser: Parser) -> None:
    parser.set_defaults(action=report)
    add_result(parser, "the page (default: RESULT.html)")
