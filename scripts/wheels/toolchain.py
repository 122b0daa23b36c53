"""The compilers and libraries that come from conda-forge.

Its compilers build for the glibc of RHEL 8, whatever the glibc of this machine is.
"""

import asyncio
import os
import platform
import subprocess
from dataclasses import dataclass
from pathlib import Path

GLIBC = "2.28"
CUDA = "12.9"  # CUDA 13 has no V100, and needs a much newer driver.
SUBDIR = {"x86_64": "linux-64", "aarch64": "linux-aarch64"}[platform.machine()]

TOOLS = (f"gxx_impl_{SUBDIR} 13.*", f"sysroot_{SUBDIR} {GLIBC}.*", "cmake", "ninja")
LIBRARIES = (
    "cli11 2.*",
    "fisx 1.*",  # It has the table of X-ray cross sections.
    "hdf5-static 1.12.*",  # The shared library would bring curl and OpenSSL.
    "libaec",
    "liblzma-devel",
    "libpng",
    "libxraylib 4.*",
    "nlohmann_json 3.*",
    "openjpeg 2.*",
    "spdlog 1.*",
    "yaml-cpp 0.7.*",
    "yaml-cpp-static 0.7.*",
    "zlib",
    # Assimp's build asks for these two, but the readers that we keep use neither.
    "draco",
    "minizip 1.*",
)
CUDA_TOOLKIT = (f"cuda-version {CUDA}.*", "cuda-nvcc-impl", "cuda-cudart-static", "libcurand-dev")


@dataclass(frozen=True)
class Toolchain:
    """`prefix` holds the conda packages, and `built` the libraries that are built from source."""

    prefix: Path
    built: Path

    def install(self, cuda: bool) -> None:
        """Keeps the packages that are there already, so that a second build compiles little."""
        wanted = [*TOOLS, *LIBRARIES, *(CUDA_TOOLKIT if cuda else ())]
        record = self.prefix / "requested.txt"
        held = record.read_text().splitlines() if record.exists() else []
        if not set(wanted) <= set(held):
            asyncio.run(_install(wanted, self.prefix))
            record.write_text("\n".join(wanted))

    def compiler(self, name: str) -> Path:
        return self.prefix / "bin" / f"{platform.machine()}-conda-linux-gnu-{name}"

    def cmake_options(self) -> dict[str, object]:
        """With these, CMake finds no library of the machine's own."""
        roots = f"{self.built};{self.prefix}"
        # Messages name source files, and should not name the folders of this machine.
        flags = f"-isystem {self.prefix / 'include'} -ffile-prefix-map={self.prefix.parent}=."
        return {
            "CMAKE_C_FLAGS": flags,
            "CMAKE_CXX_FLAGS": flags,
            "CMAKE_C_COMPILER": self.compiler("gcc"),
            "CMAKE_CXX_COMPILER": self.compiler("g++"),
            "CMAKE_PREFIX_PATH": roots,
            "CMAKE_FIND_ROOT_PATH": roots,
            "CMAKE_FIND_ROOT_PATH_MODE_INCLUDE": "ONLY",
            "CMAKE_FIND_ROOT_PATH_MODE_LIBRARY": "ONLY",
            "CMAKE_FIND_ROOT_PATH_MODE_PACKAGE": "ONLY",
            "CMAKE_FIND_ROOT_PATH_MODE_PROGRAM": "NEVER",
        }

    def run(self, *command: object, capture: bool = False) -> str:
        """Runs a command with these tools first on the path, and without the user's flags."""
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.endswith(("FLAGS", "LIBRARY_PATH", "INCLUDE_PATH", "CPATH", "CONDA_PREFIX"))
        }
        environment["PATH"] = f"{self.prefix / 'bin'}:{os.environ['PATH']}"
        environment["CMAKE_GENERATOR"] = "Ninja"
        output = subprocess.PIPE if capture else None
        words = [str(word) for word in command]
        return subprocess.run(words, env=environment, stdout=output, text=True, check=True).stdout


async def _install(packages: list[str], prefix: Path) -> None:
    # Imported late, since the tests of the other steps run without it.
    import rattler

    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=machine)
    # Some packages keep their licences only in the cache, so it must last as long as they do.
    await rattler.install(records, prefix, cache_dir=prefix.parent / "cache", show_progress=False)
