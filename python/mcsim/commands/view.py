"""`mcsim view`."""

import argparse
from pathlib import Path

from mcsim.commands.options import Parser, add_at, add_set, picture_file, places, point


def view(arguments: argparse.Namespace) -> None:
    from mcsim.anatomy.amounts import amounts_in, amounts_text
    from mcsim.anatomy.inputs import opened
    from mcsim.pictures.scenes import draw_scene

    at = places(arguments.at)
    # `mcsim plot` would write FILE.png.
    output = arguments.output or Path(f"{arguments.file.stem}_view.png")
    with (
        picture_file(output, [arguments.file]) as save,
        opened(arguments.file, dict(arguments.set), at) as (study, case),
    ):
        save(draw_scene(study, case, at, arguments.through))
        print(amounts_text(amounts_in(study, case)), end="\n\n")


def add_view_options(parser: Parser) -> None:
    parser.set_defaults(action=view)
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="any input of 'mcsim run', or a result")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="a .png, .svg or .pdf (default: FILE_view.png)",
    )
    add(
        "--through",
        type=point,
        metavar="X,Y,Z",
        help="where the slices meet (default: on the beam)",
    )
    add_at(
        parser,
        "draw only the slice at this x, y or z, zoom in on LOW:HIGH, or choose a study's case",
    )
    add_set(parser)
