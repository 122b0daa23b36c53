"""`python -m mcsim`: pictures, reports, exports and fits, and all else by the `mcsim` command."""

import argparse
import errno
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import mcsim
from mcsim import program
from mcsim.errors import InputError
from mcsim.staging import staged

COMMANDS = ("plot", "report", "export", "mesh", "fit")
BAD_INPUT, FAILURE, INTERRUPTED = 2, 1, 130
# The user did nothing wrong.
DISK_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {message}; see --help\n")


def point(text: str) -> list[float]:
    return [float(number) for number in text.split(",")]


def places(options: list[str]) -> dict[str, str]:
    """From the texts of `--at`."""
    found = {}
    for option in options:
        axis, equals, value = option.partition("=")
        if not equals:
            raise InputError(f"--at takes AXIS=VALUE, not {option!r}")
        if axis in found:
            raise InputError(f"--at gives the axis {axis!r} twice")
        found[axis] = value
    return found


def plot(arguments: argparse.Namespace) -> None:
    output = arguments.output or Path(f"{arguments.result.stem}.png")
    with staged(output, inputs=[arguments.result], extensions=(".png", ".svg", ".pdf")) as (draft,):
        figure = mcsim.plot(
            arguments.result,
            arguments.tally,
            at=places(arguments.at),
            through=arguments.through,
            log=arguments.log,
            relative_error=arguments.relative_error,
        )
        figure.savefig(draft, format=output.suffix[1:].lower())
    print(output)


def report(arguments: argparse.Namespace) -> None:
    print(mcsim.report(arguments.result, arguments.output))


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


def mesh(arguments: argparse.Namespace) -> None:
    output = arguments.output or Path(f"{arguments.file.stem}.msh")
    with staged(output, inputs=[arguments.file], extensions=(".msh",)) as (draft,):
        mcsim.read_mesh(arguments.file, label=arguments.label).save(draft)
    print(output)


def bounds(text: str) -> tuple[str, tuple[float, float]]:
    """From KEY=LOW:HIGH."""
    key, _, ends = text.partition("=")
    low, high = map(float, ends.split(":"))
    return key, (low, high)


def change(text: str) -> tuple[str, object]:
    """From KEY=VALUE."""
    import yaml

    key, value = text.split("=", 1)
    try:
        return key, yaml.safe_load(value)
    except yaml.YAMLError:
        raise ValueError(value) from None


def fit(arguments: argparse.Namespace) -> None:
    output = arguments.output or Path(f"{arguments.measured.stem}_fit.png")
    inputs = [arguments.scenario, arguments.measured]
    with staged(output, inputs=inputs, extensions=(".png", ".svg", ".pdf")) as (draft,):
        found = mcsim.fit(
            arguments.scenario,
            arguments.measured,
            arguments.of,
            dict(arguments.vary),
            arguments.errors,
            arguments.histories,
            scale=arguments.scale,
            set=dict(arguments.set),
            seed=arguments.seed,
            backend=arguments.backend,
            threads=arguments.threads,
            quiet=arguments.quiet,
        )
        print(found)
        found.plot().savefig(draft, format=output.suffix[1:].lower())
    print(output)


def add_fit_options(parser: Parser) -> None:
    parser.set_defaults(action=fit)
    add = parser.add_argument
    add("scenario", type=Path, metavar="SCENARIO.yaml", help="the model, and where the fit starts")
    add("measured", type=Path, metavar="MEASURED.csv", help="a column for each axis and value")
    add(
        "--of",
        action="append",
        required=True,
        metavar="PATH",
        help="what was measured, such as tallies/R; may be repeated",
    )
    add(
        "--vary",
        action="append",
        required=True,
        type=bounds,
        metavar="KEY=LOW:HIGH",
        help="a key to fit; may be repeated",
    )
    add(
        "--errors",
        type=lambda text: text if "%" in text else float(text),
        help="a standard error, or a share such as 1%% (default: the file's)",
    )
    add("--scale", action="store_true", help="the measurement has an unknown factor")
    add("-n", "--histories", type=float, help="of each case in the last step")
    add("--set", action="append", default=[], type=change, metavar="KEY=VALUE", help="as for run")
    add("--seed", type=int, help="as for run")
    add("--backend", choices=["auto", "cpu", "cuda", "hip"], help="as for run")
    add("--threads", type=int, help="as for run")
    add("-q", "--quiet", action="store_true", help="show no progress")
    add("-o", "--output", type=Path, metavar="OUT", help="the picture (default: MEASURED_fit.png)")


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


def make_parser() -> Parser:
    parser = Parser(
        prog="python -m mcsim",
        description="Look at the results of mcsim.",
        epilog="Any other first word, such as run, check or show, goes to the mcsim command.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(action: Callable[[argparse.Namespace], None], job: str, output: str) -> Parser:
        added = commands.add_parser(action.__name__, help=job)
        added.set_defaults(action=action)
        added.add_argument("result", type=Path, metavar="RESULT.h5")
        added.add_argument("-o", "--output", type=Path, metavar="OUT", help=output)
        return added

    plotting = command(
        plot, "draw a result's tallies", "a .png, .svg or .pdf (default: RESULT.png)"
    )
    command(report, "write a result as one HTML page", "the page (default: RESULT.html)")
    exporting = command(
        export,
        "write tallies as CSV, NIfTI, VTKHDF, SNIRF or MATLAB files",
        "a .csv, .nii, .nii.gz, .vtkhdf, .snirf, .nirs or .mat (default: RESULT.csv)",
    )
    for each in (plotting, exporting):
        each.add_argument(
            "--at",
            action="append",
            default=[],
            metavar="AXIS=VALUE",
            help="keep a name or a number of an axis, or its bins from LOW:HIGH; may be repeated",
        )

    add = plotting.add_argument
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

    add = exporting.add_argument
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
    add_channel_options(exporting)

    meshing = commands.add_parser(
        "mesh", help="convert tetrahedra to a file that scenarios can name"
    )
    meshing.set_defaults(action=mesh)
    add = meshing.add_argument
    add("file", type=Path, metavar="FILE", help="a MATLAB file, or any that meshio reads")
    add("-o", "--output", type=Path, metavar="OUT", help="a .msh (default: FILE.msh)")
    add("--label", metavar="NAME", help="the array that holds the labels of the elements")
    add_fit_options(commands.add_parser("fit", help="fit keys of a scenario to a measurement"))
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
        say(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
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
