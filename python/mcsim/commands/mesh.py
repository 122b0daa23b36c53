"""`mcsim mesh`."""

import argparse
from pathlib import Path

import mcsim
from mcsim.commands.options import Parser
from mcsim.staging import staged


def mesh(arguments: argparse.Namespace) -> None:
    output = arguments.output or Path(f"{arguments.file.stem}.msh")
    with staged(output, inputs=[arguments.file], extensions=(".msh",)) as (draft,):
        mcsim.read_mesh(arguments.file, label=arguments.label).save(draft)
    print(output)


def add_mesh_options(parser: Parser) -> None:
    parser.set_defaults(action=mesh)
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a MATLAB file, or any that meshio reads")
    add("-o", "--output", type=Path, metavar="OUT", help="a .msh (default: FILE.msh)")
    add("--label", metavar="NAME", help="the array that holds the labels of the elements")
