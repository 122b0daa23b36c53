"""Times polarised light beside MCX and beside plain light, and a camera beside counting exits."""

import json
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from benchmarks.mcsim import RESULT, Mcsim
from benchmarks.noise import well_lit
from benchmarks.peers import read_mcx_sample
from benchmarks.process import Launcher
from benchmarks.report import table
from benchmarks.sample import Job
from benchmarks.steering_report import figure

Floats = NDArray[np.float64]
Keys = dict[str, Any]

MOST_ERRORS = 5  # Two answers disagree if they are more standard errors apart than this.

# Polystyrene in water, which is the usual phantom.
BEADS = {"mua": 0.01, "mus": 10, "n": 1.33}
SPHERES = {"type": "mie", "diameter": "1 um", "index": 1.59}
RINGS = {"r": {"from": 0, "to": 10, "count": 100}}
SUSPENSIONS: dict[str, Keys] = {
    "layers": {
        "geometry": {"layers": [{"material": "beads", "thickness": 10}]},
        "source": {},
        "tallies": {"exits": {"score": "reflectance", "bins": RINGS}},
    },
    "voxels": {
        "geometry": {"voxels": {"shape": [60] * 3, "spacing": [0.5] * 3, "fill": "beads"}},
        "source": {"position": [15.25, 15.25, 0]},
        "tallies": {"exits": {"score": "escape"}, "map": {"score": "fluence", "bins": "voxels"}},
    },
}
POLARISATIONS = {"plain": None, "polarised": [1, 1, 0, 0], "Mueller": "mueller"}

TISSUE = {"mua": 0.02, "mus": 10, "g": 0.9, "n": 1.4}
CAMERA = {"position": [0, 0, -50], "size": [20, 20], "pixels": [32, 32], "na": 0.05}

# For each back end. Counting exits needs many more, to put enough of them in each pixel.
EXAMPLE_PHOTONS = {"cpu": 1e5, "cuda": 1e7}
SUSPENSION_PHOTONS = {"cpu": 5e4, "cuda": 2e7}
ESTIMATED_PHOTONS = {"cpu": 5e4, "cuda": 2e7}
COUNTED_PHOTONS = {"cpu": 2e6, "cuda": 2e8}


@dataclass(frozen=True)
class Run:
    photons: int
    seconds: float
    value: Floats  # of the array that was asked for
    errors: Floats


def rate_of(runs: Sequence[Run]) -> float:
    """In photons for each millisecond."""
    return statistics.median(run.photons / (1000 * run.seconds) for run in runs)


def mean_of(runs: Sequence[Run]) -> tuple[Floats, Floats]:
    """The mean of equally long runs, and its variance."""
    variance = np.sum([run.errors**2 for run in runs], axis=0) / len(runs) ** 2
    return np.mean([run.value for run in runs], axis=0), variance


def suspension(geometry: str, polarisation: object) -> Keys:
    """A polarised run also scores the Stokes vector of its exits."""
    keys = SUSPENSIONS[geometry]
    if polarisation:
        exits = keys["tallies"]["exits"]
        resolved = exits | {"bins": {"stokes": "all", **exits.get("bins", {})}}
        keys = keys | {"source": keys["source"] | {"polarization": polarisation}}
        keys["tallies"] = keys["tallies"] | {"exits": resolved}
    return {"wavelengths": [633], "materials": {"beads": BEADS | {"phase": SPHERES}}, **keys}


def flat_sample(*, next_event: bool) -> Keys:
    camera = CAMERA | {"next_event": next_event}
    return {
        "materials": {"tissue": TISSUE},
        "geometry": {"layers": [{"material": "tissue", "thickness": 20}]},
        "tallies": {"image": {"score": "image", "camera": camera}},
    }


@dataclass
class OpticsBench:
    """Each part gives a Markdown table, and notes in `problems` where two answers disagree."""

    mcsim: Mcsim
    backend: str
    launcher: Launcher
    scale: float
    repeats: int
    problems: list[str] = field(default_factory=list)

    def beside_mcx(self, program: Path, example: Path) -> str:
        """MCX always saves its detected photons' Stokes vectors, and mcsim does so as records."""
        rows = []
        for title, changes, flags in (
            ("fluence and detected photons", ["records=true"], []),
            ("fluence alone", ["records=false", "tallies.stokes=null"], ["-d", "0"]),
        ):
            jobs = self._jobs(EXAMPLE_PHOTONS)
            ours = [self._run(example, job, "summary/absorbed", changes) for job in jobs]
            samples = []
            for job in jobs:
                size = ["-n", str(job.photons), "-E", str(job.seed), "-H", str(job.photons)]
                finished = self.launcher.run([program, "-f", example, *size, "-F", "mc2", *flags])
                samples.append(read_mcx_sample(finished, job.photons))
            theirs = statistics.median(sample.photons_per_ms for sample in samples)
            figures = (jobs[0].photons, rate_of(ours), theirs, rate_of(ours) / theirs)
            rows.append([title, *map(figure, figures)])
        return table([example.name, "photons", "mcsim, per ms", "MCX, per ms", "ratio"], rows)

    def beside_plain(self) -> str:
        rows = []
        for geometry in SUSPENSIONS:
            rates = {}
            for name, polarisation in POLARISATIONS.items():
                keys = suspension(geometry, polarisation)
                rates[name] = rate_of(self._runs(keys, SUSPENSION_PHOTONS, "summary/absorbed"))
                shown = map(figure, (rates[name], rates[name] / rates["plain"]))
                rows.append([geometry, name, *shown])
        return table(["beads in", "light", "photons per ms", "share of the plain rate"], rows)

    def beside_counting(self) -> str:
        """An image's error is the root mean square of the relative errors of its lit pixels."""
        sides = [
            self._runs(flat_sample(next_event=estimates), photons, "tallies/image/value")
            for estimates, photons in ((True, ESTIMATED_PHOTONS), (False, COUNTED_PHOTONS))
        ]
        (estimated, variance), (counted, counted_variance) = map(mean_of, sides)
        lit = well_lit(estimated)
        seconds = [sum(run.seconds for run in side) for side in sides]
        squares = [
            np.mean(each[lit] / estimated[lit] ** 2) for each in (variance, counted_variance)
        ]
        sooner = squares[1] * seconds[1] / (squares[0] * seconds[0])
        # Exits are independent counts, and their noise is the larger by far.
        total_error = math.sqrt(counted_variance.sum() + variance.sum()) / counted.sum()
        total_ratio = estimated.sum() / counted.sum()
        misfit = np.mean((estimated - counted)[lit] ** 2 / (variance + counted_variance)[lit])
        if not abs(total_ratio - 1) <= MOST_ERRORS * total_error:
            self.problems.append("the camera's estimates disagree with its count")
        header = ["camera", "estimates, per ms", "counting, per ms", "sooner to the same error"]
        header += ["estimated over counted", "chi-square for each pixel"]
        figures = map(figure, (*map(rate_of, sides), float(sooner)))
        agreement = [f"{total_ratio:.4f} +/- {total_error:.4f}", f"{misfit:.2f} in {len(lit)}"]
        return table(header, [[f"NA {CAMERA['na']}", *figures, *agreement]])

    def _jobs(self, photons: dict[str, float]) -> list[Job]:
        count = round(photons[self.backend] * self.scale)
        return [Job(count, seed) for seed in range(1, self.repeats + 1)]

    def _runs(self, keys: Keys, photons: dict[str, float], array: str) -> list[Run]:
        file = self.launcher.folder / "case.yaml"
        file.write_text(json.dumps(keys))
        return [self._run(file, job, array) for job in self._jobs(photons)]

    def _run(self, file: Path, job: Job, array: str, changes: Sequence[str] = ()) -> Run:
        options = ["--backend", self.backend, *(f"--set={change}" for change in changes)]
        if self.backend == "cpu":
            options += ["--threads", "1"]
        elif self._compiles_kernels:
            options += ["--kernel", "compiled"]
        self.mcsim.simulate(file, job, options, self.launcher)
        with h5py.File(self.launcher.folder / RESULT) as result:
            value, errors = (np.ravel(result[name][()]) for name in (array, f"{array}_errors"))
            return Run(job.photons, float(result.attrs["transport_seconds"]), value, errors)

    @cached_property
    def _compiles_kernels(self) -> bool:
        return self.mcsim.compiles_kernels(self.launcher)
