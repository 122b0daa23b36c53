"""The decisions that scripts/wheel makes, on made-up packages. Its build is too slow to test."""

import argparse
import json
from pathlib import Path

import pytest

from wheels import licences, program
from wheels.__main__ import cards_in
from wheels.licences import LicenceError


def put(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.fixture
def install(tmp_path):
    """Installs a conda package of one file under tmp_path, and gives that file."""

    def package(name, file, terms="MIT", licence="LICENSE"):
        cached = tmp_path / "cache" / name
        if licence:
            put(cached / "info/licenses" / licence, f"terms of {name}")
        record = {"name": name, "version": "1.2", "license": terms, "files": [file]}
        record["extracted_package_dir"] = str(cached)
        put(tmp_path / "conda-meta" / f"{name}.json", json.dumps(record))
        return put(tmp_path / file)

    return package


def test_the_licences_are_those_of_the_files_that_the_build_read(install, tmp_path):
    install("spdlog", "include/spdlog.h")
    install("libpng", "lib/libpng16.a", "Zlib", "inner/COPYING")
    install("readline", "lib/libreadline.a", "GPL-3.0-only")
    (tmp_path / "lib/libpng.a").symlink_to("libpng16.a")
    (tmp_path / "build").mkdir()
    record = (
        "main.o: #deps 1, deps mtime 1 (VALID)\n    ../include/spdlog.h\n\n"
        f"mcsim: #deps 1, deps mtime 1 (VALID)\n    {tmp_path}/lib/libpng.a\n"
    )
    inputs = licences.recorded_inputs(record, tmp_path / "build")
    out = tmp_path / "out"
    licences.write(licences.owners(inputs, licences.conda_packages(tmp_path)), out)
    assert sorted(path.name for path in out.iterdir()) == ["README.txt", "libpng", "spdlog"]
    assert (out / "libpng/inner/COPYING").read_text() == "terms of libpng"
    assert (out / "README.txt").read_text().endswith("libpng 1.2: Zlib\nspdlog 1.2: MIT\n")


@pytest.mark.parametrize(
    ("terms", "licence", "message"),
    [
        ("MIT", None, "odd has no licence file"),
        ("GPL-2.0-only", "COPYING", "odd is under GPL-2.0-only"),
        ("LGPL-2.1-only", "COPYING", "odd is under LGPL-2.1-only"),
    ],
)
def test_a_package_that_may_not_be_linked_in_is_refused(install, tmp_path, terms, licence, message):
    file = install("odd", "lib/libodd.a", terms, licence)
    with pytest.raises(LicenceError, match=message):
        licences.owners([file], licences.conda_packages(tmp_path))


def test_a_file_of_no_package_is_refused(tmp_path):
    with pytest.raises(LicenceError, match=r"stray\.h is in no known package"):
        licences.owners([tmp_path / "stray.h"], [])


def test_gccs_library_may_be_linked_in_but_not_bundled(install, tmp_path):
    file = install("libstdcxx", "lib/libstdc++.so.6", "GPL-3.0-only WITH GCC-exception-3.1", None)
    exception = put(tmp_path / "share/licenses/gcc_impl/RUNTIME.LIBRARY.EXCEPTION")
    xraylib = install("libxraylib", "lib/libxrl.so.11.1.2")
    known = licences.conda_packages(tmp_path)
    assert list(licences.owners([file], known)[0].licences.values()) == [exception]

    put(tmp_path / "libs/libxrl-0123abcd.so.11.1.2")
    assert licences.bundled_originals(tmp_path / "libs", known) == {xraylib}
    put(tmp_path / "libs/libstdc++-0123abcd.so.6")
    with pytest.raises(LicenceError, match="would be bundled"):
        licences.bundled_originals(tmp_path / "libs", known)


def test_a_source_package_gives_the_licences_of_the_parts_that_were_compiled(tmp_path):
    source = tmp_path / "gdcm/source"
    for name in ("Copyright.txt", "debian/copyright", "jpeg/LICENSE", "unused/COPYING"):
        put(source / name)
    put(source / "debian/changelog", "gdcm (3.0.21-1) unstable; urgency=medium")
    put(tmp_path / "gdcm/build/install_manifest.txt", str(tmp_path / "lib/libgdcm.a"))
    inputs = {put(source / "jpeg/src/read.c"), tmp_path / "lib/libgdcm.a"}
    (found,) = licences.owners(inputs, [licences.source_package(tmp_path / "gdcm", inputs)])
    assert found.version == "3.0.21-1"
    assert sorted(found.licences) == ["Copyright.txt", "debian/copyright", "jpeg/LICENSE"]


def test_every_table_needs_its_terms(root, tmp_path):
    ours = licences.table_packages(root / "core/data")
    assert all("LICENSES.txt" in package.licences for package in ours)
    assert {"radiation-tables", "tissue-tables"} <= {package.name for package in ours}

    put(tmp_path / "tissue/README.md", "`water.csv` is under the MIT licence.")
    put(tmp_path / "tissue/water.csv")
    put(tmp_path / "tissue/bone.csv")
    with pytest.raises(LicenceError, match=r"no terms for bone\.csv$"):
        licences.table_packages(tmp_path)


def test_a_missing_reader_stops_the_build():
    program.require_every_reader("MCSIM_HIPCC:FILEPATH=MCSIM_HIPCC-NOTFOUND\n")
    with pytest.raises(FileNotFoundError, match=r"libnifti2\.a"):
        program.require_every_reader("MCSIM_LIBRARY_libnifti2.a:FILEPATH=MCSIM_LIBRARY-NOTFOUND\n")


def test_one_card_of_those_chosen_also_gets_ptx():
    assert program.cuda_architectures(cards_in("120,70,80")) == "70-real;80;120-real"
    assert program.cuda_architectures(cards_in("70")) == "70"
    assert cards_in("none") == []
    with pytest.raises(argparse.ArgumentTypeError, match="some of 70,"):
        cards_in("8.0")


def test_the_build_folder_is_struck_from_the_program(tmp_path):
    code = b"\0" + bytes(tmp_path / "lib/hdf5/plugin") + b"\0rest"
    struck = program.without_folder(code, tmp_path)
    assert len(struck) == len(code)
    assert Path(struck.split(b"\0")[1].decode()) == Path("/dev/null/lib/hdf5/plugin")
