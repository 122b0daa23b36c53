"""A wheel works in a clean environment, away from the checkout.

The wheel is one that pip makes here, or else the file that MCSIM_WHEEL names.
"""

import os
import subprocess
import sys
import venv
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path

import matplotlib
import pytest
from packaging.requirements import Requirement

PIP = metadata.distribution("pip").locate_file("pip")  # Any Python can run this folder.


def call(*arguments, **options):
    done = subprocess.run(arguments, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@contextmanager
def settings_kept():
    """CTest lends its build folder, which saves compiling every kernel again."""
    build = os.environ.get("SKBUILD_BUILD_DIR")
    if build is None:
        yield
        return
    cache = Path(build, "CMakeCache.txt")
    settings = cache.read_bytes()
    try:
        yield
    finally:
        cache.write_bytes(settings)
        call("cmake", build)


def link_requirements(distribution, site, extras=()):
    """Gives `site` what pip would install for a distribution, and nothing else that is here."""
    for requirement in map(Requirement, distribution.requires or []):
        marker = requirement.marker
        if marker and not any(marker.evaluate({"extra": extra}) for extra in ("", *extras)):
            continue
        found = metadata.distribution(requirement.name)
        assert requirement.specifier.contains(found.version, prereleases=True), requirement
        names = {file.parts[0] for file in found.files} - {"..", "__pycache__"}
        if new := [name for name in names if not (site / name).exists()]:
            for name in new:
                (site / name).symlink_to(found.locate_file(name))
            link_requirements(found, site, requirement.extras)


@pytest.fixture(scope="module")
def wheel(root, tmp_path_factory):
    if given := os.environ.get("MCSIM_WHEEL"):
        return Path(given)
    folder = tmp_path_factory.mktemp("wheel")
    with settings_kept():
        call(sys.executable, PIP, "wheel", "--no-deps", "--no-build-isolation", "-w", folder, root)
    (made,) = folder.glob("mcsim-*-py3-none-*.whl")
    return made


@pytest.fixture(scope="module")
def shell(wheel, tmp_path_factory):
    """Runs a command line in an empty folder, with only the wheel's environment on the path."""
    home = tmp_path_factory.mktemp("clean environment")
    venv.create(home, symlinks=True)
    call(home / "bin/python", PIP, "install", "--no-deps", "--no-compile", "--no-index", wheel)
    (installed,) = home.glob("lib/python*/site-packages/mcsim-*.dist-info")
    link_requirements(metadata.PathDistribution(installed), installed.parent)
    folder = tmp_path_factory.mktemp("elsewhere")
    environment = {
        "PATH": str(home / "bin"),
        "HOME": str(folder),
        "MPLCONFIGDIR": matplotlib.get_cachedir(),  # It would search the machine's fonts again.
    }
    return lambda line: call("/bin/sh", "-ec", line, cwd=folder, env=environment)


def test_the_command_runs_its_examples(shell):
    printed = shell("mcsim example slab > slab.yaml; mcsim run slab.yaml -n 1e4")
    assert "reflected" in printed
    assert "absorbed" in shell("mcsim example dose_phantom > x.yaml; mcsim run x.yaml -n 1e3")
    assert shell("mcsim run absent.yaml || echo $?") == "2\n"


def test_the_package_runs_plots_reports_and_exports(shell):
    program = (
        "import mcsim; result = mcsim.run('v.yaml', histories=1e3, output='v.h5');"
        "print('mcsim', mcsim.__version__); print(result.attrs['histories'])"
    )
    printed = shell(f'mcsim example skin_vessel > v.yaml; python -c "{program}"')
    assert printed == shell("mcsim --version") + "1000\n"
    # The test has the machine to itself, so these run side by side.
    shell(
        "mcsim report v.h5 -o v.html & report=$!; mcsim plot v.h5 -o v.png;"
        "python -m mcsim export v.h5 --tally fluence -o v.nii; wait $report;"
        "test -s v.png; test -s v.html; test -s v.nii"
    )
