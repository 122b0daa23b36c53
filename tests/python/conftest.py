import gc
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

import mcsim
from mcsim import program

ROOT = Path(__file__).resolve().parents[2]


def pytest_configure():
    """The Pythons that tests start need the package too."""
    os.environ["PYTHONPATH"] = str(ROOT / "python")


def pytest_collection_finish():
    """Spares the garbage collector from searching the libraries' objects again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def root():
    """The top of the repository."""
    return ROOT


@pytest.fixture(scope="session")
def command():
    """Runs `mcsim ARGUMENT...`, expects success, and gives what it printed."""

    def run(*arguments, cwd=None):
        done = subprocess.run(
            [program.find(), *map(str, arguments)], cwd=cwd, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def script():
    """Runs `scripts/NAME OPTION...` on the program under test, and gives the finished process."""

    def run(name, *options):
        words = [sys.executable, ROOT / "scripts" / name, "--mcsim", program.find(), *options]
        return subprocess.run(list(map(str, words)), capture_output=True, text=True)

    return run


@pytest.fixture
def no_images(monkeypatch):
    """Leaves the still pictures and the geometry out of reports, which they make much slower."""
    from mcsim.reporting import page

    monkeypatch.setattr(page, "_image", lambda _, text: page.Image("", text, False))
    monkeypatch.setattr(page, "_geometry_section", lambda _: None)


@pytest.fixture(scope="module")
def coarse_pictures():
    """Samples geometries and meshes at fewer points, for tests that need no fine detail."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("mcsim.pictures.sections.PIXELS", 120)
        patch.setattr("mcsim.pictures.framing.SURVEY_SIDE", 24)
        patch.setattr("mcsim.pictures.films.FINE_ROWS", 12)
        patch.setattr("mcsim.pictures.elements.MOST_POINTS", 1 << 15)
        patch.setattr("mcsim.reporting.geometry.MOST_CELLS", 1 << 15)
        yield


@pytest.fixture(scope="session")
def result_of(command, tmp_path_factory):
    """Runs a scenario's text, or the name of one in configs/, once, and gives the result's path."""
    made = {}

    def run(scenario, *options):
        if (scenario, options) not in made:
            folder = tmp_path_factory.mktemp("run")
            source = ROOT / "configs" / f"{scenario}.yaml"
            if ":" in scenario:
                source = folder / "scenario.yaml"
                source.write_text(scenario, encoding="utf-8")
            result = folder / "result.h5"
            command("run", source, "--backend", "cpu", "--threads", 1, "-q", "-o", result, *options)
            made[scenario, options] = result
        return made[scenario, options]

    return run


@pytest.fixture(scope="module")
def opened(result_of):
    """Gives the open result of a scenario, which the tests of one file share."""
    return cache(lambda scenario: mcsim.open(result_of(scenario)))
