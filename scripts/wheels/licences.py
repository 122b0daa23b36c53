"""Gathers the licence of everything that went into the program.

Nothing is listed by hand. The compiler and the linker record each file that they read, each file is
traced to its package, and a file with no package or a package with no licence is an error.
"""

import json
import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

LICENCE_NAME = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)

# The user's machine supplies glibc and the kernel. The little of them that every program takes in,
# from headers and start-up code, is exempt from their licences' terms.
SYSTEM_PACKAGES = ("sysroot_", "kernel-headers_")

INDEX_HEADING = """\
mcsim's program holds code or data from these packages. Each has a folder here with its licence.
GDCM's JPEG reader is based in part on the work of the Independent JPEG Group.

"""


class LicenceError(Exception):
    """The wheel would hold something that it may not."""


@dataclass(frozen=True)
class Package:
    """`licences` holds each licence file by the name that its copy gets."""

    name: str
    version: str
    terms: str
    files: frozenset[Path]
    licences: dict[str, Path]


def recorded_inputs(ninja_deps: str, build: Path) -> set[Path]:
    """The headers and libraries in the output of `ninja -t deps`."""
    names = {line.strip() for line in ninja_deps.splitlines() if line.startswith(" ")}
    return {(build / name).resolve() for name in names}


def conda_packages(prefix: Path) -> list[Package]:
    packages = []
    for path in sorted(prefix.glob("conda-meta/*.json")):
        record = json.loads(path.read_text())
        terms = record.get("license", "")
        folder = Path(record["extracted_package_dir"], "info/licenses")
        licences = _by_name(folder, (file for file in folder.rglob("*") if file.is_file()))
        if "GCC-exception" in terms:  # The parts of GCC share one copy.
            licences = {file.name: file for file in prefix.glob("share/licenses/gcc*/*")}
        # A link is left out, because the file that it leads to may be another package's.
        files = frozenset(
            file for name in record["files"] if not (file := prefix / name).is_symlink()
        )
        packages.append(Package(record["name"], record["version"], terms, files, licences))
    return packages


def source_package(folder: Path, inputs: set[Path]) -> Package:
    """A Debian source package, with the licences of those of its folders that `inputs` are in."""
    source = folder / "source"
    used = {parent for file in inputs for parent in file.parents if parent.is_relative_to(source)}
    notices = (file for parent in used for file in parent.iterdir() if file.is_file())
    licences = _by_name(source, (file for file in notices if LICENCE_NAME.match(file.name)))
    licences |= _by_name(source, source.glob("debian/copyright"))
    installed = (folder / "build/install_manifest.txt").read_text().splitlines()
    files = {file for file in inputs if file.is_relative_to(folder)} | set(map(Path, installed))
    version = re.split("[()]", (source / "debian/changelog").read_text(), maxsplit=2)[1]
    return Package(folder.name, version, "see debian/copyright", frozenset(files), licences)


def table_packages(data: Path) -> list[Package]:
    """The project's own tables. The README of each folder must give the terms of every table."""
    packages = []
    for folder in sorted({table.parent for table in data.glob("*/*.csv")}):
        tables = frozenset(folder.glob("*.csv"))
        licences = _by_name(folder, [*folder.glob("README.md"), *folder.glob("LICENSES.txt")])
        credits = "".join(file.read_text() for file in licences.values())
        if unnamed := sorted(table.name for table in tables if table.name not in credits):
            raise LicenceError(f"{folder}/README.md gives no terms for {', '.join(unnamed)}")
        packages.append(Package(f"{folder.name}-tables", "", "see README.md", tables, licences))
    return packages


def owners(files: Iterable[Path], packages: list[Package]) -> list[Package]:
    """The packages that `files` came from, each with a licence that lets it be linked in."""
    owner = {file: package for package in packages for file in package.files}
    found = {}
    for file in sorted(files):
        if file not in owner:
            raise LicenceError(f"{file} is in no known package, so its licence is unknown")
        found[owner[file].name] = owner[file]
    for package in found.values():
        if not package.licences:
            raise LicenceError(f"{package.name} has no licence file")
        is_exempt = "GCC-exception" in package.terms or package.name.startswith(SYSTEM_PACKAGES)
        if "GPL" in package.terms and not is_exempt:
            raise LicenceError(f"{package.name} is under {package.terms}")
    return [found[name] for name in sorted(found)]


def bundled_originals(bundled: Path, packages: list[Package]) -> set[Path]:
    """The libraries of which auditwheel put copies in the folder `bundled`.

    GCC's exception covers only what is linked in, so no library here may be under the GPL at all.
    """
    originals = {file.name: (file, package) for package in packages for file in package.files}
    found = set()
    for copy in bundled.glob("*"):
        name = re.sub(r"-[0-9a-f]{8}(?=\.so)", "", copy.name)
        if name not in originals:
            raise LicenceError(f"{name} is in no known package, so its licence is unknown")
        file, package = originals[name]
        if "GPL" in package.terms:
            raise LicenceError(f"{name} would be bundled, but it is under {package.terms}")
        found.add(file)
    return found


def write(packages: list[Package], folder: Path) -> None:
    for package in packages:
        for name, file in package.licences.items():
            copy = folder / package.name / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    rows = (
        f"{package.name} {package.version}".strip() + f": {package.terms}\n" for package in packages
    )
    (folder / "README.txt").write_text(INDEX_HEADING + "".join(rows))


def _by_name(folder: Path, files: Iterable[Path]) -> dict[str, Path]:
    return {str(file.relative_to(folder)): file for file in files}
