import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from mcsim import program


def test_every_block_of_the_tutorial_runs(root, tmp_path):
    page = (root / "docs/guides/first-run.md").read_text(encoding="utf-8")
    folders = [Path(sys.executable).parent, program.find().parent, os.environ["PATH"]]
    environment = os.environ | {
        "PATH": os.pathsep.join(map(str, folders)),
        "MPLBACKEND": "agg",
    }
    for language, interpreter in (("sh", ["sh", "-ec"]), ("python", ["python", "-c"])):
        blocks = re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
        subprocess.run([*interpreter, "".join(blocks)], cwd=tmp_path, env=environment, check=True)

    for name in ("slab.png", "sweep.png", "reflectance.png"):
        assert np.std(Image.open(tmp_path / name)) > 5, f"{name} is blank"
    assert "reflected" in (tmp_path / "slab.html").read_text(encoding="utf-8")
