"""`mcsim fit`."""

import argparse
from pathlib import Path

import mcsim
from mcsim.commands.options import Parser, add_set, picture_file


def fit(arguments: argparse.Namespace) -> None:
    output = arguments.output or Path(f"{arguments.measured.stem}_fit.png")
    with picture_file(output, [arguments.scenario, arguments.measured]) as save:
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
        save(found.plot())


def bounds(text: str) -> tuple[str, tuple[float, float]]:
    """Reads KEY=LOW:HIGH."""
    key, _, ends = text.partition("=")
    low, high = map(float, ends.split(":"))
    return key, (low, high)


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
    add_set(parser)
    add("--seed", type=int, help="as for run")
    add("--backend", choices=["auto", "cpu", "cuda", "hip"], help="as for run")
    add("--threads", type=int, help="as for run")
    add("-q", "--quiet", action="store_true", help="show no progress")
    add("-o", "--output", type=Path, metavar="OUT", help="the picture (default: MEASURED_fit.png)")
