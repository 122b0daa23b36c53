"""The libraries that are built here, as archives, from Debian's source packages.

conda-forge has no nifti2. Its GDCM, Assimp and pugixml are shared libraries that need a newer
libstdc++ than a cluster has, and libstdc++ is free of the GPL's terms only when it is linked in.
"""

import shutil
import subprocess
from pathlib import Path

from wheels.toolchain import Toolchain

ASSIMP_FORMATS = ("OBJ", "OFF", "STL")

# The CMake options of each source package, in the order of building.
OPTIONS: dict[str, dict[str, object]] = {
    "nifticlib": {
        "BUILD_TESTING": "OFF",
        "NIFTI_BUILD_APPLICATIONS": "OFF",
        "NIFTI_INSTALL_NO_DOCS": "ON",
        "USE_NIFTICDF_CODE": "OFF",
    },
    "pugixml": {},
    "gdcm": {
        "GDCM_BUILD_DOCBOOK_MANPAGES": "OFF",
        "GDCM_USE_SYSTEM_OPENJPEG": "ON",
        "GDCM_USE_SYSTEM_ZLIB": "ON",
    },
    "assimp": {
        "ASSIMP_BUILD_ALL_IMPORTERS_BY_DEFAULT": "OFF",
        **{f"ASSIMP_BUILD_{name}_IMPORTER": "ON" for name in ASSIMP_FORMATS},
        "ASSIMP_BUILD_TESTS": "OFF",
        "ASSIMP_IGNORE_GIT_HASH": "ON",
        "ASSIMP_NO_EXPORT": "ON",
        "ASSIMP_WARNINGS_AS_ERRORS": "OFF",
        # Together these mean that minizip is neither searched for nor compiled.
        "ASSIMP_BUILD_MINIZIP": "ON",
        "UNZIP_FOUND": "ON",
    },
}


def build_all(folder: Path, toolchain: Toolchain) -> None:
    """Leaves each package's source in `folder`/NAME/source, and its build in NAME/build."""
    missing = [name for name in OPTIONS if not (folder / name / "source").exists()]
    if missing:
        _download(missing, folder)
    for name in OPTIONS:
        _build(folder / name, toolchain)


def _download(names: list[str], folder: Path) -> None:
    """Asks the machine's own mirrors, with lists of our own so that root is not needed."""
    apt = folder / "apt"
    (apt / "lists/partial").mkdir(parents=True, exist_ok=True)
    line, debian = "deb-src $(REPO_URI) $(RELEASE) main", ("Origin: Debian", "Component: main")
    mirrors = subprocess.check_output(
        ["apt-get", "indextargets", "--format", line, *debian], text=True
    )
    if not mirrors:
        raise FileNotFoundError("apt knows no mirror of Debian: run apt-get update as root")
    (apt / "sources.list").write_text("\n".join(sorted(set(mirrors.splitlines()))) + "\n")
    settings = {
        "Dir::Etc::SourceList": apt / "sources.list",
        "Dir::Etc::SourceParts": "-",
        "Dir::State::Lists": apt / "lists",
        "Dir::Cache": apt,
    }
    command = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    subprocess.run([*command, "update"], check=True)
    for name in names:
        shutil.rmtree(folder / name, ignore_errors=True)
        (folder / name).mkdir()
        subprocess.run([*command, "source", name], cwd=folder / name, check=True)
        (unpacked,) = (path for path in (folder / name).iterdir() if path.is_dir())
        unpacked.rename(folder / name / "source")


def _build(package: Path, toolchain: Toolchain) -> None:
    # Debian's Assimp lacks utf8.h, of which GDCM has a copy, and unzip.h.
    utf8 = package.parent / "gdcm/source/Utilities/gdcmutfcpp"
    options = toolchain.cmake_options() | OPTIONS[package.name]
    options |= {
        "BUILD_SHARED_LIBS": "OFF",
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_C_FLAGS_RELEASE": "-O2 -DNDEBUG -w",
        "CMAKE_CXX_FLAGS_RELEASE": f"-O1 -DNDEBUG -w -I{utf8}",
        "CMAKE_INSTALL_LIBDIR": "lib",
        "CMAKE_INSTALL_MESSAGE": "NEVER",
        "CMAKE_INSTALL_PREFIX": toolchain.built,
        "CMAKE_POLICY_VERSION_MINIMUM": "3.5",
        "CMAKE_POSITION_INDEPENDENT_CODE": "ON",
        "UNZIP_INCLUDE_DIRS": toolchain.prefix / "include/minizip",
    }
    definitions = [f"-D{name}={value}" for name, value in options.items()]
    quiet = ["--log-level=ERROR", "-Wno-deprecated"]
    toolchain.run("cmake", "-S", package / "source", "-B", package / "build", *quiet, *definitions)
    toolchain.run("cmake", "--build", package / "build", "--target", "install")
