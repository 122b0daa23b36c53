"""The code blocks of the README and the guides, and what a reader does with each.

A block's language and the paragraph before it decide its role:

- "Save this as `NAME`" makes a file of it, whatever its language.
- A `sh` or `python` block is run, unless `reason_to_leave_out` gives a reason.
- A `yaml` block shows all or a part of the scenario that the paragraph names.
- A `text` block shows lines that the last command block printed.
"""

import ast
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).resolve().parents[2]
IMAGES = ROOT / "docs" / "images"

FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.DOTALL | re.MULTILINE)
INSTALLS = re.compile(
    r"(\S*/)?pip3? |python3? -m (pip|venv) |scripts/(quickstart|test|wheel)\b|(\.|source) "
    r"|(sudo|apt-get|cmake|conda|micromamba|git|module|mkdocs) "
)
SCHEDULES = re.compile(r"(sbatch|srun|mpirun) |scripts/slurm/")
THIRD_PARTY = {"cedalion", "openmc", "simpa"}


@dataclass(frozen=True)
class Block:
    place: str  # This reads PAGE:LINE.
    language: str
    text: str
    introduction: str  # This is the paragraph before the block, on one line.

    @property
    def saved_as(self) -> str | None:
        named = re.search(r"\b[Ss]ave (?:this|it)[\w ]* as `([^`]+)`", self.introduction)
        return named[1] if named else None

    @property
    def commands(self) -> list[str]:
        """The command lines of a `sh` block, without their comments."""
        lines = self.text.replace("\\\n", " ").splitlines()
        return [text for line in lines if (text := re.sub(r"(^|\s)#.*", "", line).strip())]

    @property
    def pictures(self) -> list[str]:
        """The pictures that it says it writes."""
        if self.language == "python":
            return re.findall(r'savefig\("([^"]+\.png)"', self.text)
        lines = self.commands if self.language == "sh" else []
        return [word for line in lines for word in shlex.split(line) if word.endswith(".png")]

    @property
    def reason_to_leave_out(self) -> str | None:
        if self.language == "python" and THIRD_PARTY & _imported(self.text):
            return "it needs another project's package"
        lines = self.commands if self.language == "sh" and not self.saved_as else []
        if any(map(INSTALLS.match, lines)):
            return "it installs or builds"
        if any(map(SCHEDULES.match, lines)):
            return "it needs a scheduler"
        return None


def pages() -> dict[str, Path]:
    found = [ROOT / "README.md", *sorted(ROOT.glob("docs/guides/*.md"))]
    return {page.stem: page for page in found}


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text(encoding="utf-8")
    blocks = []
    for fence in FENCE.finditer(text):
        before = text[: fence.start()]
        line = before.count("\n") + 1
        introduction = " ".join(before.rstrip().rpartition("\n\n")[2].split())
        blocks.append(Block(f"{page.name}:{line}", fence[2], dedent(fence[3]), introduction))
    if text.count("```") != 2 * len(blocks):
        raise ValueError(f"{page} has a fence that was not read as a block")
    return blocks


def images_of(page: Path) -> list[str]:
    """The names of the files in docs/images that a page shows."""
    return re.findall(r"\]\([^)]*images/([^)]+)\)", page.read_text(encoding="utf-8"))


def _imported(source: str) -> set[str]:
    modules = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules.append(node.module or "")
    return {module.partition(".")[0] for module in modules}
