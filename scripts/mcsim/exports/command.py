"""`python -m mcsim export`."""

import argparse

from mcsim.exports.exporting import FORMATS, export
from mcsim.selection import parse_places


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("result", metavar="RESULT.h5")
    parser.add_argument(
        "-o", "--output", required=True, metavar="OUT", help="a .csv, .nii, .nii.gz or .vtkhdf file"
    )
    parser.add_argument(
        "--format", type=str.lower, choices=FORMATS, help="default: by the output's extension"
    )
    parser.add_argument(
        "--tally",
        metavar="NAME",
        help="a tally, or for CSV also summary, records or generations; default: each that fits",
    )
    parser.add_argument(
        "--at",
        action="append",
        default=[],
        metavar="AXIS=VALUE",
        help="keep one place along an axis; may be repeated",
    )
    parser.add_argument(
        "--errors", action="store_true", help="NIfTI: write the standard errors, not the values"
    )
    parser.add_argument("--like", metavar="VOLUME.nii", help="NIfTI: the input, if it has moved")


def main(arguments: argparse.Namespace) -> None:
    written = export(
        arguments.result,
        arguments.output,
        tally=arguments.tally,
        at=parse_places(arguments.at),
        format=arguments.format,
        errors=arguments.errors,
        like=arguments.like,
    )
    for path in written:
        print(path)
