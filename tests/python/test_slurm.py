"""The Slurm templates, on a mock cluster that hands its jobs none of the submitter's variables."""

import os
import subprocess
from pathlib import Path

import pytest

from mcsim import program, results

TEMPLATES = Path(__file__).resolve().parents[2] / "scripts" / "slurm"

# It runs each job at once, and gives up after ten submissions.
SBATCH = """#!/bin/bash
echo sbatch >> calls
(($(wc -l < calls) <= 10)) || exit 1
last=0
while [[ $1 == -* ]]; do [[ $1 == --array=0-* ]] && last=${1#*0-}; shift; done
for task in $(seq 0 "$last"); do
  env -i PATH="$PATH" SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID="$task" bash "$@" >&2 || exit
done
echo 7
"""
MOCKS = {
    "sbatch": SBATCH,
    "srun": '#!/bin/bash\nwhile [[ $1 == -* ]]; do shift; done\nexec "$@"\n',
    "scontrol": '#!/bin/bash\necho "$@" >> calls\n',
    "stopping": "#!/bin/bash\nexit 75\n",
}


def run_template(folder: Path, command: str, **variables: str) -> tuple[int, list[str]]:
    """Gives the exit status, and the calls that would have put a job in the queue."""
    for name, text in MOCKS.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
    (folder / "calls").write_text("")
    template, *arguments = command.split()
    environment = {"PATH": f"{folder}:{os.defpath}", "SBATCH_EXPORT": "NONE", **variables}
    done = subprocess.run([TEMPLATES / template, *arguments], cwd=folder, env=environment)
    return done.returncode, (folder / "calls").read_text().splitlines()


def test_an_array_is_submitted_once_and_merged(tmp_path: Path) -> None:
    (tmp_path / "slab.yaml").write_text(
        "histories: 300\nmaterials: {m: {mua: 1}}\n"
        "geometry: {layers: [{material: m, thickness: 1}]}\n"
    )
    command = "array.sh 3 out.h5 slab.yaml --backend cpu"
    assert run_template(tmp_path, command, MCSIM=str(program.find())) == (0, ["sbatch"] * 2)
    assert results.open(tmp_path / "out.h5").attrs["histories"] == 300


@pytest.mark.parametrize("arguments", ["", "0 out.h5 slab.yaml", "out.h5 slab.yaml -q"])
def test_an_array_with_bad_arguments_is_not_submitted(tmp_path: Path, arguments: str) -> None:
    assert run_template(tmp_path, f"array.sh {arguments}") == (2, [])


@pytest.mark.parametrize(
    "command", ["requeue.sh s", "multi_node.sh s", "array.sh --role shard stopping 3 out.h5 s"]
)
def test_requeueing_has_an_end(tmp_path: Path, command: str) -> None:
    job = {"SLURM_JOB_ID": "7_1", "SLURM_ARRAY_JOB_ID": "7", "SLURM_ARRAY_TASK_ID": "1"}
    job["MCSIM"] = "stopping"
    assert run_template(tmp_path, command, **job) == (75, ["requeue 7_1"])
    assert run_template(tmp_path, command, SLURM_RESTART_COUNT="100", **job) == (75, [])
