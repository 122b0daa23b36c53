"""Makes a wheel in dist/ that holds mcsim's libraries, X-ray data and CUDA kernels.

Compilers and libraries are fetched into build-wheel, or into MCSIM_BUILD_DIR. The folder is kept,
so a second run compiles only what has changed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from wheels import licences, program, sources
from wheels.program import ROOT
from wheels.toolchain import Toolchain

COMMON_CARDS = [70, 75, 80, 90, 100, 120]
KNOWN_CARDS = [*COMMON_CARDS, 72, 86, 87, 89, 101, 103, 121]


def cards_in(text: str) -> list[int]:
    if text == "none":
        return []
    known = [str(card) for card in sorted(KNOWN_CARDS)]
    if not set(text.split(",")) <= set(known):
        raise argparse.ArgumentTypeError(f"give none, or some of {','.join(known)}")
    return sorted({int(card) for card in text.split(",")})


def packages_in(contents: Path, folder: Path, toolchain: Toolchain) -> list[licences.Package]:
    """The packages that went into the unpacked wheel `contents`, which was built in `folder`."""
    libraries = [folder / "sources" / name for name in sources.OPTIONS]
    inputs = {program.cross_sections(toolchain).resolve()}
    for build in (folder / "mcsim", *(library / "build" for library in libraries)):
        record = toolchain.run("ninja", "-C", build, "-t", "deps", capture=True)
        inputs |= licences.recorded_inputs(record, build)
    own = (folder / "mcsim", *(ROOT / name for name in ("app", "core", "rng")))
    inputs = {file for file in inputs if not any(map(file.is_relative_to, own))}
    inputs |= set(ROOT.glob("core/data/*/*.csv"))

    known = licences.conda_packages(toolchain.prefix) + licences.table_packages(ROOT / "core/data")
    known += [licences.source_package(library, inputs) for library in libraries]
    inputs |= licences.bundled_originals(contents / "mcsim.libs", known)
    return licences.owners(inputs, known)


def make_wheel(folder: Path, cards: list[int]) -> Path:
    toolchain = Toolchain(folder / "conda", folder / "libraries")
    print("==> Fetching compilers and libraries from conda-forge", flush=True)
    toolchain.install(cuda=bool(cards))
    print(f"==> Building {', '.join(sources.OPTIONS)}", flush=True)
    sources.build_all(folder / "sources", toolchain)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        print("==> Building mcsim", flush=True)
        bare = program.build(folder / "mcsim", toolchain, cards, Path(scratch, "bare"))
        contents = program.unpack_with_libraries(bare, toolchain, Path(scratch, "whole"))
        (metadata,) = contents.glob("*.dist-info")
        licences.write(packages_in(contents, folder, toolchain), metadata / "licenses/bundled")
        return program.pack(contents, toolchain, ROOT / "dist")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/wheel", description=__doc__)
    parser.add_argument(
        "--cards",
        type=cards_in,
        default=COMMON_CARDS,
        metavar="LIST",
        help="the CUDA architectures to build for, such as 80,90, or none for the CPU alone; "
        f"default: {','.join(map(str, COMMON_CARDS))}",
    )
    cards = parser.parse_args().cards
    try:
        wheel = make_wheel(Path(os.environ["MCSIM_BUILD_DIR"]).resolve(), cards)
    except subprocess.CalledProcessError as error:
        sys.exit(f"==> FAILED: {Path(error.cmd[0]).name} stopped; its message is above.")
    except (licences.LicenceError, OSError) as error:
        sys.exit(f"==> FAILED: {error}")
    extra = "[nvrtc]" if cards else ""
    print(f"==> Made {wheel.name}, of {wheel.stat().st_size / 1e6:.0f} MB. To install it:")
    print(f"    pip install '{wheel}{extra}'")


if __name__ == "__main__":
    main()
