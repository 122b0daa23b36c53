"""Follows the README and every guide with few histories, and builds the manual's site."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import Image

from manual.blocks import IMAGES, ROOT, Block, blocks_of, images_of, pages
from manual.reader import PageError, Reader
from mcsim import program
from validation import toy_nuclides as toy

# No run has more histories than this, for each case or generation.
HISTORIES = {"lookup-table": 20, "criticality": 100, "fnirs": 300, "spectroscopy": 100, "sfdi": 300}
HISTORIES |= {"mueller": 300, "fluorescence": 1000, "from-openmc": 200}
USUAL_HISTORIES = 2000
# These spare work that does not fall with the histories, or leave a short run its errors.
CHANGES = {
    "radiograph": ["tallies.image.panel.pixels=[16, 20]", "tallies.image.panel.samples=1"],
    "mueller": ["tallies.image.camera.pixels=[5, 5]"],
    "fnirs": ["batch_size=30"],
    "from-openmc": ["eigenvalue={generations: 12, inactive: 2}"],
}

# The last of a repeated option counts, and Python puts `--` before the scenario.
WRAPPER = """#!/bin/bash
[[ $1 == run ]] || exec {program} "$@"
options=() histories={most}
while (($#)) && [[ $1 != -- ]]; do
  case $1 in
    -n) printf -v histories %.0f "$2" ;;
    --histories=*) printf -v histories %.0f "${{1#*=}}" ;;
  esac
  options+=("$1")
  shift
done
((histories < {most})) || histories={most}
exec {program} "${{options[@]}}" -n "$histories" --backend cpu --threads 1 {changes} "$@"
"""


@pytest.fixture
def reader(request, tmp_path, monkeypatch, coarse_pictures):
    """A reader in an empty folder, whose `mcsim` cuts every run short."""
    page = request.node.callspec.params.get("page")
    wrapper = tmp_path / "bin" / "mcsim"
    wrapper.parent.mkdir()
    wrapper.write_text(
        WRAPPER.format(
            program=shlex.quote(str(program.find().resolve())),
            most=HISTORIES.get(page, USUAL_HISTORIES),
            changes=shlex.join(f"--set={change}" for change in CHANGES.get(page, [])),
        )
    )
    wrapper.chmod(0o755)
    monkeypatch.setenv("MCSIM_PROGRAM", str(wrapper))
    monkeypatch.setenv("PATH", str(wrapper.parent), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    if page == "from-openmc":
        toy.write_stand_ins(tmp_path / "bin")
        monkeypatch.setenv("OPENMC_CROSS_SECTIONS", str(tmp_path / "bin"))
    # A fit on so few histories would never settle, so it takes one step, at its last level.
    monkeypatch.setattr("mcsim.fitting.searching.MOST_STEPS", 1)
    monkeypatch.setattr("mcsim.fitting.searching.FEWEST_HISTORIES", 10**9)
    monkeypatch.setitem(matplotlib.rcParams, "savefig.dpi", 40)
    matplotlib.use("agg")
    yield Reader()
    sys.modules.pop("pmcx", None)  # A guide puts mcsim's module in its place.


def check_without_running(block):
    """Its syntax is sound, and the scripts and scenarios that it names are there."""
    if block.language == "python":
        compile(block.text, block.place, "exec")
        return
    subprocess.run(["bash", "-n"], input=block.text, text=True, check=True)
    for word in (word for line in block.commands for word in shlex.split(line)):
        if word.startswith("scripts/"):
            assert (ROOT / word).is_file(), f"{block.place}: {word}"
        elif word.endswith((".yaml", ".sh")):
            assert Path(word).is_file() or (ROOT / word).is_file(), f"{block.place}: {word}"


@pytest.mark.filterwarnings("ignore::mcsim.RunWarning")  # They say that histories are few.
@pytest.mark.parametrize("page", pages())
def test_a_page_does_what_it_says(page, reader):
    for block in blocks_of(pages()[page]):
        if block.reason_to_leave_out:
            print(f"{block.place} is not run, because {block.reason_to_leave_out}")
            check_without_running(block)
            continue
        reader.follow(block)
        assert not reader.unprinted(block, with_numbers=False), (block.place, reader.printed)
        for name in block.pictures:
            with Image.open(name) as picture:
                assert np.std(picture.convert("L")) > 5, f"{block.place}: {name} is blank"


def test_every_guide_shows_a_picture_that_its_commands_make():
    made = {
        name: {picture for block in blocks_of(page) for picture in block.pictures}
        for name, page in pages().items()
    }
    made["README"] = set().union(*made.values())
    for name, page in pages().items():
        assert images_of(page) or name == "install", name
        assert set(images_of(page)) <= made[name], name


def test_every_image_is_shown_and_small():
    shown = {name for page in ROOT.glob("docs/**/*.md") for name in images_of(page)}
    for image in IMAGES.iterdir():
        assert image.name in shown
        assert image.stat().st_size < 150_000, image.name


@pytest.mark.parametrize(
    ("language", "text", "introduction", "complaint"),
    [
        ("sh", "mcsim run absent.yaml", "", "status 2"),
        ("sh", "mcsim plot absent.h5", "", "status 2"),
        ("yaml", "histories: 5", "Some keys.", "neither saves"),
        ("yaml", "histories: 5", "`slab.yaml` holds this.", "not what slab.yaml holds"),
        ("console", "mcsim run slab.yaml", "", "does not say what to do"),
    ],
)
def test_a_wrong_block_does_not_pass(language, text, introduction, complaint, reader):
    reader.follow(Block("page:1", "sh", "mcsim example slab > slab.yaml", ""))
    with pytest.raises(PageError, match=complaint):
        reader.follow(Block("page:2", language, text, introduction))


def test_the_home_page_lists_every_page_and_the_readme_leads_to_files():
    def targets(page):
        links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
        return {page.parent / link for link in links}

    assert set(ROOT.glob("docs/*/*.md")) <= targets(ROOT / "docs/README.md")
    assert [link for link in targets(ROOT / "README.md") if not link.is_file()] == []


def test_the_site_builds_strictly_and_loads_nothing_from_the_network(tmp_path):
    build = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    done = subprocess.run(build, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

    assert "Hounsfield" in (tmp_path / "search/search_index.json").read_text(encoding="utf-8")
    loads = re.compile(r'<(?:script|link|img)\b[^>]*(?:src|href)="(?:https?:)?//[^"]*')
    for page in tmp_path.glob("**/*.html"):
        assert loads.findall(page.read_text(encoding="utf-8")) == [], page.name
