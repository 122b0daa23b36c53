"""The package's commands, as a shell sees them."""

import errno
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mcsim.__main__ import main

pytestmark = pytest.mark.usefixtures("coarse_pictures")

SLAB = """
histories: 1000
materials: {tissue: {mua: 1, mus: 9}}
geometry: {layers: [{material: tissue, thickness: 1}]}
tallies: {depth: {score: absorption, bins: {z: {from: 0, to: 1, count: 4}}}}
"""


@pytest.fixture
def call(result_of, tmp_path, monkeypatch, capsys):
    """Runs `python -m mcsim` in a folder with slab.h5, and gives its status, stdout and stderr."""
    shutil.copy(result_of(SLAB), tmp_path / "slab.h5")
    (tmp_path / "text.h5").write_text("not a result")
    (tmp_path / "link.png").symlink_to("slab.h5")
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["mcsim", *line.split()])
        try:
            status = main()
        except SystemExit as end:
            status = end.code
        return status, *capsys.readouterr()

    return run


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("line", "output", "start"),
    [
        ("plot slab.h5", "slab.png", b"\x89PNG"),
        ("plot slab.h5 --tally depth --at z=0.2:0.8 --log -o a.svg", "a.svg", b"<?xml"),
        ("plot slab.h5 --relative-error -o a.PDF", "a.PDF", b"%PDF"),
        ("report slab.h5", "slab.html", b"<!DOCTYPE html>"),
        ("export slab.h5", "slab.csv", b"z (mm),"),
        (
            "export slab.h5 -o cut.txt --format CSV --at z=0.6",
            "cut.txt",
            b"z (mm),z_low (mm),z_high (mm),value (1/mm),value_errors (1/mm)\n0.625,",
        ),
    ],
)
def test_writes_the_format_of_the_extension(call, line, output, start):
    assert call(line) == (0, f"{output}\n", "")
    assert Path(output).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("plot missing.h5", "missing.h5: No such file"),
        ("report text.h5", "not an mcsim result"),
        ("plot slab.h5 --tally deep", "there are depth, summary"),
        ("plot slab.h5 --at x=1", "there are z"),
        ("plot slab.h5 --at z", "AXIS=VALUE"),
        ("plot slab.h5 --through a,b", "invalid point"),
        ("plot slab.h5 -o a.txt", "must end in .png"),
        ("plot slab.h5 -o nowhere/a.png", "no folder nowhere"),
        ("plot slab.h5 -o link.png", "is an input"),
        ("report slab.h5 -o slab.h5", "is an input"),
        ("report slab.h5 -o text.h5", "must end in .html"),
        ("export slab.h5 --at z=0 --at z=1", "twice"),
        ("export slab.h5 --format tiff", "unknown format"),
        ("", "required"),
    ],
)
def test_bad_input_gives_one_line_and_changes_nothing(call, line, message):
    before = contents()
    status, out, error = call(line)
    assert (status, out) == (2, "")
    assert message in error and error.count("\n") == 1
    assert contents() == before


def test_a_full_disk_is_a_failure_that_keeps_the_old_picture(call, monkeypatch):
    Path("slab.png").write_text("old")
    before = contents()

    def fill_disk(_figure, path, **_):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("matplotlib.figure.Figure.savefig", fill_disk)
    assert call("plot slab.h5") == (1, "", "mcsim: No space left on device\n")
    assert contents() == before


def test_compare_says_by_its_status_whether_results_agree(call, result_of):
    shutil.copy(result_of(SLAB, "--seed", "2"), "again.h5")
    shutil.copy(result_of(SLAB, "--set", "materials.tissue.mua=2"), "darker.h5")
    status, out, _ = call("compare slab.h5 again.h5")
    assert status == 0 and out.startswith("The results agree")
    status, out, _ = call("compare slab.h5 darker.h5 --only summary")
    assert status == 1 and out.startswith("The results differ") and "depth" not in out
    assert call("compare slab.h5 text.h5")[0] == 2


def test_other_words_go_to_the_command(call, command, result_of):
    result = result_of(SLAB)
    assert "goes to the mcsim command" in " ".join(call("--help")[1].split())
    shown = subprocess.check_output([sys.executable, "-m", "mcsim", "show", result], text=True)
    assert shown == command("show", result)
