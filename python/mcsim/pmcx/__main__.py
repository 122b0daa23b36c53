"""Stands in for the program `mcx`: it takes its flags and its JSON, and writes its files."""

import argparse
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mcsim.conventions import BAD_INPUT, FAILURE
from mcsim.errors import InputError, McsimError
from mcsim.pmcx import files, inputs
from mcsim.pmcx.engine import gpuinfo
from mcsim.pmcx.settings import Settings
from mcsim.pmcx.simulating import simulate
from mcsim.running import version

# MCX's flags, by the key that each sets. A switch that is given no value is on.
SWITCHES = {
    "rowmajor": "-a --array",
    "isreflect": "-b --reflect",
    "isspecular": "-V --specular",
    "issrcfrom0": "-z --srcfrom0",
    "voidtime": "-k --voidtime",
    "isnormalized": "-U --normalize",
    "issave2pt": "-S --save2pt",
    "issaveref": "-X --saveref",
    "issavedet": "-d --savedet",
    "issaveexit": "-x --saveexit",
    "ismomentum": "-m --momentum",
    "issaveseed": "-q --saveseed",
    "autopilot": "-A --autopilot",
    "isatomic": "--atomic",
    "isrefint": "--reflectin",
    "faststep": "--faststep",
    "isgpuinfo": "-I --printgpu",
    "flog": "-l --log",
}
NUMBERS = {
    "nphoton": "-n --photon",
    "respin": "-r --repeat",
    "seed": "-E --seed",
    "unitinmm": "-u --unitinmm",
    "maxdetphoton": "-H --maxdetphoton",
    "srcid": "--srcid",
    "gscatter": "--gscatter",
    "threads": "--threads",
    "nthread": "-t --thread",
    "nblocksize": "-T --blocksize",
    "maxgate": "-g --gategroup",
    "printnum": "-p --printlen",
    "minenergy": "-e --minenergy",
    "sradius": "-R --skipradius",
    "maxvoidstep": "--maxvoidstep",
    "maxjumpdebug": "--maxjumpdebug",
    "optlevel": "-o --optlevel",
}
WORDS = {
    "session": "-s --session",
    "root": "--root",
    "outputtype": "-O --outputtype",
    "format": "-F --outputformat",
    "mediaformat": "-K --mediabyte",
    "bc": "-B --bc",
    "savedetflag": "-w --savedetflag",
    "debuglevel": "-D --debug",
    "gpuid": "-G --gpu",
    "backend": "--backend",
    "workload": "-W --workload",
    "compileropt": "-J --compileropt",
}


def main() -> int:
    # An exit in place of the default lets the temporary files be removed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    return execute(sys.argv[1:])


def execute(arguments: Sequence[str]) -> int:
    parser = _parser()
    parsed, others = parser.parse_known_args(arguments)
    flags = {key: value for key, value in vars(parsed).items() if value is not None}
    try:
        if others:
            raise InputError(f"{' '.join(others)}: this is not supported; --help lists what is")
        if flags.pop("version"):
            print(f"mcsim {version()}")
        elif flags.pop("listgpu"):
            print(*(f"{device['id']}: {device['name']}" for device in gpuinfo()), sep="\n")
        elif "input" not in flags:
            parser.error("give the input with -f")
        else:
            _run(flags.pop("input"), flags)
    except (McsimError, OSError) as error:
        print(error, file=sys.stderr)
        return BAD_INPUT if isinstance(error, InputError) else FAILURE
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mcsim-mcx", description=__doc__, allow_abbrev=False)
    parser.add_argument("-f", "--input", type=Path, help="MCX's JSON")
    parser.add_argument("-L", "--listgpu", action="store_true")
    parser.add_argument("-v", "--version", action="store_true")
    switch: dict[str, Any] = {"type": int, "nargs": "?", "const": 1}
    for table, kind in ((SWITCHES, switch), (NUMBERS, {"type": float}), (WORDS, {})):
        for key, names in table.items():
            parser.add_argument(*names.split(), dest=key, metavar=key, **kind)
    return parser


def _run(file: Path, flags: dict[str, Any]) -> None:
    with inputs.opened(file, flags) as given:
        settings = Settings(given.cfg)
        files.refuse_unwritable(settings, given.stem, given.format)
        output = simulate(settings, given.domain)
    for message in output.warnings:
        print(f"warning: {message}", file=sys.stderr)
    for written in files.write_output(output, settings, given.stem, given.format):
        print(f"wrote {written}")
    if stat := output.arrays.get("stat"):
        share = stat["energyabs"] / (stat["energytot"] or float("nan"))
        print(f"total simulated energy: {stat['energytot']:.2f}\tabsorbed: {100 * share:.5f}%")


if __name__ == "__main__":
    sys.exit(main())
