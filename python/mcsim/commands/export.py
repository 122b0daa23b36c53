"""`mcsim export`."""

import argparse

import mcsim
from mcsim.commands.options import Parser, add_at, add_result, places


def export(arguments: argparse.Namespace) -> None:
    written = mcsim.export(
        arguments.result,
        arguments.output or f"{arguments.result.stem}.{(arguments.format or 'csv').lower()}",
        tally=arguments.tally,
        at=places(arguments.at),
        format=arguments.format,
        errors=arguments.errors,
        like=arguments.like,
        mAs=arguments.mAs,
        photons=arguments.photons,
        seed=arguments.seed,
        wavelength=arguments.wavelength,
        max_separation=arguments.max_separation,
        onto=arguments.onto,
        method=arguments.method,
        tissues=arguments.tissues,
        within=arguments.within,
    )
    print(*written, sep="\n")


def add_export_options(parser: Parser) -> None:
    parser.set_defaults(action=export)
    add_result(
        parser, "a .csv, .nii, .nii.gz, .vtkhdf, .snirf, .nirs or .mat (default: RESULT.csv)"
    )
    add_at(parser)
    add = parser.add_argument
    add(
        "--tally",
        metavar="NAME",
        help="a tally, or for CSV also summary, records, generations or importance "
        "(default: each that fits)",
    )
    add("--format", help="one of those extensions (default: the output's)")
    add("--errors", action="store_true", help="NIfTI: write the standard errors, not the values")
    add("--like", metavar="VOLUME.nii", help="NIfTI: the input, if it has moved")
    add("--mAs", "--mas", type=float, help="images: add the quantum noise of this exposure")
    add("--photons", type=float, help="the same by the photons in a view, if the source has no mAs")
    add("--seed", type=int, default=0, help="of that noise (default: 0)")
    add_channel_options(parser)


def tissue_names(text: str) -> str | list[str]:
    return text if text == "all" else [name.strip() for name in text.split(",")]


def add_channel_options(parser: Parser) -> None:
    add = parser.add_argument_group("for SNIRF, Homer and MATLAB files").add_argument
    add("--wavelength", type=float, metavar="NM", help="that of a result which has none")
    add("--max-separation", type=float, metavar="LENGTH", help="leave out longer channels")
    add(
        "--onto",
        action="append",
        metavar="SURFACE",
        help=".mat: put the sensitivity on this surface; may be repeated",
    )
    add("--method", help=".mat: jacobian (default), or the approximation fluence_product")
    add("--tissues", type=tissue_names, metavar="A,B", help=".mat: the materials to count, or all")
    add("--within", type=float, metavar="LENGTH", help=".mat: count only this near the surface")
