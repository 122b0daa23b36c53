"""Problems whose cost is in their geometry: a mesh, a lattice, curved shells and clutter."""

import json
import math
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.sample import Job


@dataclass(frozen=True)
class Example:
    """A scenario that is run as it stands."""

    file: Path

    def write(self, job: Job, folder: Path) -> Path:
        return self.file


@dataclass(frozen=True)
class Core:
    """configs/c5g7.yaml. A job's photons are those of one generation, and every one is timed."""

    file: Path
    generations: int = 10

    def scenario(self) -> dict[str, Any]:
        # Imported late, since no other case needs it.
        import yaml

        scenario: dict[str, Any] = yaml.safe_load(self.file.read_text(encoding="utf-8"))
        return scenario | {"eigenvalue": {"generations": self.generations, "inactive": 0}}

    def write(self, job: Job, folder: Path) -> Path:
        file = folder / "case.yaml"
        file.write_text(json.dumps(self.scenario()))
        return file


@dataclass(frozen=True)
class Vessels:
    """Oblique cylinders that cross a 20 mm cube, and fill about 3% of it whatever their number."""

    count: int

    def write(self, job: Job, folder: Path) -> Path:
        draw = random.Random(1).uniform
        vessels = [
            {
                "cylinder": {
                    "from": [-10, draw(-9, 9), draw(1, 19)],
                    "to": [10, draw(-9, 9), draw(1, 19)],
                    "radius": 2 / math.sqrt(self.count),
                },
                "material": "blood",
            }
            for _ in range(self.count)
        ]
        cube = {"box": {"min": [-10, -10, 0], "max": [10, 10, 20]}, "material": "tissue"}
        materials = {
            "tissue": {"mua": 0.05, "mus": 2, "g": 0.5, "n": 1.4},
            "blood": {"mua": 0.1, "mus": 3, "g": 0.5, "n": 1.4},
        }
        file = folder / "case.yaml"
        file.write_text(
            json.dumps({"materials": materials, "geometry": {"solids": [cube, *vessels]}})
        )
        return file


@dataclass(frozen=True)
class HeadMesh:
    """MMC's head_atlas.mat with the source, media and gates of its demo, as an input of MMC's."""

    file: Path

    def write(self, job: Job, folder: Path) -> Path:
        # Imported late, since no other case needs them.
        import numpy as np
        from scipy.io import loadmat

        atlas = loadmat(self.file)
        nodes, corners = atlas["node"][:, :3].astype(float), atlas["elem"][:, :4].astype(int)
        elements = np.column_stack([corners, atlas["prop"].astype(int)])
        for kind, table, form in (("node", nodes, "%.9g"), ("elem", elements, "%d")):
            rows = np.column_stack([np.arange(len(table)) + 1, table])
            header = f"1 {len(table)}"
            np.savetxt(folder / f"{kind}_head.dat", rows, form, header=header, comments="")
        (folder / "prop_head.dat").write_text(
            "1 6\n1 0 0 1 1\n2 0.019 7.8 0.89 1.37\n3 0.019 7.8 0.89 1.37\n"
            "4 0.0004 0.009 0.89 1.37\n5 0.02 9 0.89 1.37\n6 0.08 40.9 0.84 1.37\n"
        )

        direction = np.array([-0.5086, -0.1822, -0.8415])
        direction /= np.linalg.norm(direction)
        position = np.array([133.537, 90.1988, 200.07]) + 0.001 * direction
        edges = nodes[corners - 1] - nodes[corners[:, :1] - 1]
        offsets = position - nodes[corners[:, 0] - 1]
        weights = np.linalg.solve(edges[:, 1:].swapaxes(1, 2), offsets[..., None])[..., 0]
        depths = np.minimum(weights.min(axis=1), 1 - weights.sum(axis=1))
        session = {"ID": "head", "Photons": job.photons, "RNGSeed": job.seed, "DoMismatch": 1}
        document = {
            "Mesh": {"MeshID": "head", "InitElem": int(depths.argmax()) + 1},
            "Session": session | {"RayTracer": "s", "BasisOrder": 0},
            "Forward": {"T0": 0, "T1": 5e-9, "Dt": 5e-10},
            "Optode": {"Source": {"Pos": position.tolist(), "Dir": direction.tolist()}},
        }
        file = folder / "head.json"
        file.write_text(json.dumps(document))
        return file
