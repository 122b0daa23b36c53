"""The options that several commands have."""

import argparse
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from mcsim.conventions import BAD_INPUT
from mcsim.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # By default a point such as -1,0,2 would be taken for an unknown option.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {message}; see --help\n")


def point(text: str) -> list[float]:
    return [float(number) for number in text.split(",")]


def places(options: list[str]) -> dict[str, str]:
    """Reads each AXIS=VALUE of `--at`."""
    found = {}
    for option in options:
        axis, equals, value = option.partition("=")
        if not equals:
            raise InputError(f"--at takes AXIS=VALUE, not {option!r}")
        if axis in found:
            raise InputError(f"--at gives the axis {axis!r} twice")
        found[axis] = value
    return found


def change(text: str) -> tuple[str, object]:
    """Reads KEY=VALUE, whose value is YAML."""
    import yaml

    key, value = text.split("=", 1)
    try:
        return key, yaml.safe_load(value)
    except yaml.YAMLError:
        raise ValueError(value) from None


def add_result(parser: Parser, output: str) -> None:
    parser.add_argument("result", type=Path, metavar="RESULT.h5")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help=output)


def add_at(
    parser: Parser, job: str = "keep a name or a number of an axis, or its bins from LOW:HIGH"
) -> None:
    parser.add_argument(
        "--at", action="append", default=[], metavar="AXIS=VALUE", help=f"{job}; may be repeated"
    )


def add_set(parser: Parser) -> None:
    parser.add_argument(
        "--set", action="append", default=[], type=change, metavar="KEY=VALUE", help="as for run"
    )


@contextmanager
def picture_file(output: Path, inputs: Sequence[Path]) -> Iterator[Callable[["Figure"], None]]:
    """Refuses a bad output before the work is done, and gives the function that saves to it."""
    from mcsim.staging import staged

    with staged(output, inputs=inputs, extensions=(".png", ".svg", ".pdf")) as (draft,):
        yield lambda figure: figure.savefig(draft, format=output.suffix[1:].lower())
    print(output)
