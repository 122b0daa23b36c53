"""The wheel works in a clean environment, away from the checkout."""

import os
import subprocess
import sys
import venv
from contextlib import contextmanager
from pathlib import Path

import pytest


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


@pytest.fixture(scope="module")
def wheel(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    options = ["--no-deps", "--no-build-isolation", "--wheel-dir", folder]
    with settings_kept():
        call(sys.executable, "-m", "pip", "wheel", *options, root)
    (made,) = folder.glob("mcsim-*-py3-none-*.whl")
    return made


@pytest.fixture(scope="module")
def shell(wheel, tmp_path_factory):
    """Runs a command line in an empty folder, with only the wheel's environment on the path."""
    home = tmp_path_factory.mktemp("clean environment")
    venv.create(home, with_pip=True, symlinks=True)
    call(home / "bin/python", "-m", "pip", "install", "--no-compile", wheel)
    folder = tmp_path_factory.mktemp("elsewhere")
    environment = {"PATH": str(home / "bin"), "HOME": str(folder)}
    return lambda line: call("/bin/sh", "-ec", line, cwd=folder, env=environment)


def test_the_command_runs_its_examples(shell):
    printed = shell("mcsim example slab > slab.yaml; mcsim run slab.yaml -n 1e5")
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
    shell("python -m mcsim plot v.h5 -o v.png; test -s v.png")
    shell("python -m mcsim report v.h5 -o v.html; test -s v.html")
    shell("python -m mcsim export v.h5 --tally fluence -o v.nii; test -s v.nii")
