"""Builds mcsim with the wheel's toolchain, and packs it."""

import platform
import re
import sys
from pathlib import Path

from wheels.toolchain import CUDA, GLIBC, Toolchain

ROOT = Path(__file__).resolve().parents[2]
PLATFORM = f"manylinux_{GLIBC.replace('.', '_')}_{platform.machine()}"

# From the program's own folder: the libraries that auditwheel bundles, and NVIDIA's package.
SEARCH_PATH = "$ORIGIN/../../mcsim.libs:$ORIGIN/../../nvidia/cuda_nvrtc/lib"


def cuda_architectures(cards: list[int]) -> str:
    """Machine code for each card, and one PTX, from which a driver can serve any later card."""
    with_ptx = min((card for card in cards if card >= 75), default=max(cards))
    return ";".join(str(card) if card == with_ptx else f"{card}-real" for card in sorted(cards))


def cross_sections(toolchain: Toolchain) -> Path:
    return next(toolchain.prefix.glob("lib/python3*/*/fisx/fisx_data/XCOM_CrossSections.dat"))


def build(folder: Path, toolchain: Toolchain, cards: list[int], output: Path) -> Path:
    """Compiles in `folder`, and returns a wheel in `output` that still lacks its libraries."""
    options = toolchain.cmake_options() | {
        "CMAKE_EXE_LINKER_FLAGS": "-static-libstdc++ -static-libgcc -Wl,--as-needed",
        "MCSIM_CUDA": "ON" if cards else "OFF",
        "MCSIM_HIP": "OFF",
        "MCSIM_MPI": "OFF",  # Only a cluster's own MPI knows its network.
        "MCSIM_STATIC": "ON",
        "MCSIM_XCOM_FILE": cross_sections(toolchain).resolve(),
    }
    if cards:
        options |= {
            "CMAKE_CUDA_ARCHITECTURES": cuda_architectures(cards),
            "CMAKE_CUDA_COMPILER": toolchain.prefix / "bin/nvcc",
            "CMAKE_CUDA_FLAGS": "-Wno-deprecated-gpu-targets",
            "CMAKE_CUDA_HOST_COMPILER": toolchain.compiler("g++"),
            # A name without a folder is looked for in SEARCH_PATH first.
            "MCSIM_NVRTC_LIBRARY:STRING": f"libnvrtc.so.{CUDA.split('.')[0]}",
        }
    settings = [f"cmake.define.{name}={value}" for name, value in options.items()]
    settings.append(f"build-dir={folder}")
    toolchain.run(
        *(sys.executable, "-m", "pip", "wheel", "--verbose", "--no-deps", "--no-build-isolation"),
        *(f"--config-settings={setting}" for setting in settings),
        *("--wheel-dir", output, ROOT),
    )
    require_every_reader((folder / "CMakeCache.txt").read_text())
    (wheel,) = output.glob("*.whl")
    return wheel


def require_every_reader(cmake_cache: str) -> None:
    """CMake goes on without an optional library, and the program then refuses a kind of file."""
    optional = "MCSIM_(?:HEADERS|LIBRARY|XRAYLIB)_[^:]+|LIBLZMA_(?:INCLUDE_DIR|LIBRARY_RELEASE)"
    if missing := re.findall(f"^({optional}):.*-NOTFOUND$", cmake_cache, re.MULTILINE):
        raise FileNotFoundError(f"the wheel would lack a reader: CMake has no {', '.join(missing)}")


def unpack_with_libraries(wheel: Path, toolchain: Toolchain, output: Path) -> Path:
    """Returns a folder in `output`. auditwheel fails if the program needs more than PLATFORM."""
    toolchain.run(
        *("auditwheel", "repair", "--plat", PLATFORM, "--only-plat"),
        *("--ldpaths", toolchain.prefix / "lib", "--wheel-dir", output, wheel),
    )
    (repaired,) = output.glob("*.whl")
    toolchain.run("wheel", "unpack", "--dest", output, repaired)
    (contents,) = output.glob("*/mcsim")
    # An RPATH, unlike a RUNPATH, comes before a cluster's LD_LIBRARY_PATH, and also serves the
    # library that NVRTC loads.
    toolchain.run("patchelf", "--force-rpath", "--set-rpath", SEARCH_PATH, contents / "bin/mcsim")
    for file in (contents / "bin/mcsim", *contents.parent.glob("mcsim.libs/*")):
        file.write_bytes(without_folder(file.read_bytes(), toolchain.prefix))
    return contents.parent


def without_folder(code: bytes, folder: Path) -> bytes:
    """HDF5 would load plug-ins from the folder that it was installed in, whoever owns that name on
    the user's machine. Nothing can lie under /dev/null, and the length of each text is kept."""
    name = bytes(folder)
    return code.replace(name, b"/dev/null".ljust(len(name), b"/"))


def pack(contents: Path, toolchain: Toolchain, output: Path) -> Path:
    output.mkdir(exist_ok=True)
    toolchain.run("wheel", "pack", "--dest-dir", output, contents)
    return output / f"{contents.name}-py3-none-{PLATFORM}.whl"
