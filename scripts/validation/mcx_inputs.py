"""Runs one of MCX's inputs, as it is, through mcsim and through a program of the MCX family."""

import json
import math
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

from benchmarks.process import Launcher, RunError
from validation.figures import Figure, Reference
from validation.peer_runs import RUNS, mean_of
from validation.running import Outcome, seed_of

Array = NDArray[np.float64]
Figures = dict[str, float]

# MCX rounds continuous media to half precision, and its sums to floats.
ALLOWANCE = 1e-3


def inputs_in(folders: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    """Gives each a name. Lists of shapes and copies are left out."""
    seen = set()
    for folder in map(Path.resolve, folders):
        for file in sorted(folder.rglob("*")):
            if file.suffix not in (".json", ".inp"):
                continue
            text = file.read_text(errors="replace")
            is_input = file.suffix == ".inp" or '"Optode"' in text
            if is_input and text not in seen:
                seen.add(text)
                yield f"{folder.parent.name}/{file.relative_to(folder)}", file


def supply_volume(file: Path) -> None:
    """Some examples name a volume that does not come with them. A uniform one stands in for it."""
    text = file.read_text(errors="replace")
    if file.suffix == ".inp":
        lines = [line.split() for line in text.splitlines() if line.strip()]
        name, shape = lines[5][0], [int(line[1]) for line in lines[6:9]]
    else:
        domain = json.loads(text, strict=False)["Domain"]
        name, shape = domain.get("VolumeFile"), domain.get("Dim")
    if not name or (volume := file.parent / name).exists():
        return
    print(f"{file.name}: a uniform volume stands in for {name}", file=sys.stderr)
    if volume.suffix == ".json":
        volume.write_text(json.dumps({"Shapes": [{"Grid": {"Tag": 1, "Size": shape}}]}))
    else:
        volume.write_bytes(b"\1" * math.prod(shape))


@dataclass(frozen=True)
class Layout:
    """What an input's results hold."""

    edges: dict[str, Array]
    sources: int
    has_patterns: bool  # MCX's files have several patterns fastest, and several sources slowest.
    is_complex: bool

    def figures(self, absorbed: Sequence[float], profiles: dict[str, Array]) -> Figures:
        """Each profile has a row for each source. A modulated source has only its absorption."""
        found = {f"absorbed {number + 1}": share for number, share in enumerate(absorbed)}
        if self.is_complex:
            return found
        for axis, edges in self.edges.items():
            middles = (edges[1:] + edges[:-1]) / 2
            for number, profile in enumerate(profiles[axis]):
                centre = float(np.average(middles, weights=profile))
                width = math.sqrt(np.average((middles - centre) ** 2, weights=profile))
                found |= {
                    f"centre {axis} {number + 1}": centre,
                    f"width {axis} {number + 1}": width,
                }
        return found


@dataclass(frozen=True)
class Comparison:
    mcsim: Path
    peer: list[str]  # its program, and any options
    backend: str
    photons: int
    seed: int
    timeout: float

    def run(self, name: str, original: Path) -> Outcome:
        seeds = [seed_of(f"{name} {run}", self.seed) for run in range(RUNS)]
        with tempfile.TemporaryDirectory(prefix="mcsim-validate-") as scratch:
            folder = Path(shutil.copytree(original.parent, Path(scratch) / "input"))
            launcher, file = Launcher(folder, None, self.timeout), folder / original.name
            supply_volume(file)
            try:
                layout = self._run_unchanged(file, launcher)
                ours = self._run_ours(file, layout, seeds, launcher)
                theirs = [self._run_peer(file, layout, seed, launcher) for seed in seeds]
            except RunError as error:
                print(f"{name} failed: {error}", file=sys.stderr)
                return Outcome(name, self.photons, self.seed, failure=str(error))
        figures = []
        for quantity in theirs[0]:
            own, peer = (mean_of([run[quantity] for run in runs]) for runs in (ours, theirs))
            # How far a centre may be off depends on the width, not on where the grid starts.
            scale = theirs[0][quantity.replace("centre", "width")]
            reference = Reference(peer.value, peer.error, peer.freedom, ALLOWANCE * scale)
            figures.append(Figure(quantity, own, reference))
        farthest = max(abs(figure.distance) for figure in figures)
        print(f"{name}: within {farthest:.1f} standard errors", file=sys.stderr)
        return Outcome(name, self.photons, self.seed, figures)

    def _simulate(self, file: Path, launcher: Launcher, *options: str) -> h5py.File:
        result = launcher.folder / "result.h5"
        common = ["--backend", self.backend, "--force", "--quiet"]
        launcher.run([self.mcsim, "run", file, "-o", result, *common, *options])
        return h5py.File(result)

    def _run_unchanged(self, file: Path, launcher: Launcher) -> Layout:
        with self._simulate(file, launcher, "-n", "1000", "--set", "batch_size=500") as result:
            tally = result["tallies/fluence"]
            return Layout(
                {axis: np.unique(tally[f"{axis}_bounds"]) for axis in "xyz"},
                result["summary/absorbed"].size,
                re.search(r'"Type"\s*:\s*"pattern', file.read_text(errors="replace")) is not None,
                "lag" in tally,
            )

    def _run_ours(
        self, file: Path, layout: Layout, seeds: list[int], launcher: Launcher
    ) -> list[Figures]:
        tallies: dict[str, object] = {"escape": {"score": "escape"}}
        for axis, edges in layout.edges.items():
            bins = {"from": edges[0], "to": edges[-1], "count": len(edges) - 1}
            tallies[axis] = {"score": "fluence", "bins": {axis: bins}}
        keys = {
            "tallies": tallies,
            "sweep": {"rng.seed": seeds},
            "detectors": None,
            "records": False,
        }
        options = [f"--set={key}={json.dumps(value)}" for key, value in keys.items()]
        with self._simulate(file, launcher, "-n", str(self.photons), *options) as result:

            def rows(path: str) -> Array:
                return np.reshape(result[path][()], (RUNS, layout.sources, -1))

            absorbed = rows("summary/absorbed")[..., 0]
            entered = absorbed + (rows("summary/cut_off") + rows("tallies/escape/value"))[..., 0]
            profiles = {axis: rows(f"tallies/{axis}/value") for axis in layout.edges}
        shares = absorbed / entered
        if not layout.has_patterns:  # MCX prints one share for all its sources.
            shares = shares.mean(axis=1, keepdims=True)
        return [
            layout.figures(shares[run].tolist(), {axis: own[run] for axis, own in profiles.items()})
            for run in range(RUNS)
        ]

    def _run_peer(self, file: Path, layout: Layout, seed: int, launcher: Launcher) -> Figures:
        options = ["-n", str(self.photons), "-E", str(seed), "-s", "peer", "-F", "mc2", "-d", "0"]
        printed = launcher.run([*self.peer, "-f", file.name, *options]).stdout
        shares = [float(text) / 100 for text in re.findall(r"absorbed: *([\d.]+)%", printed)]
        output = launcher.folder / "peer.mc2"
        if not shares or not output.exists():
            raise RunError("the peer gave no absorbed share, or no fluence")
        nx, ny, nz = (len(layout.edges[axis]) - 1 for axis in "xyz")
        values = np.fromfile(output, np.float32)
        if layout.has_patterns:
            values = values.reshape(-1, layout.sources).T
        fluence = values.reshape(layout.sources, -1, nz, ny, nx)
        others = {"x": (1, 2, 3), "y": (1, 2, 4), "z": (1, 3, 4)}
        profiles = {axis: fluence.sum(axis=rest, dtype=float) for axis, rest in others.items()}
        return layout.figures(shares[: layout.sources if layout.has_patterns else 1], profiles)
