"""What timed runs of any simulator are asked for, and what they give."""

from dataclasses import dataclass

from benchmarks.process import RunError


@dataclass(frozen=True)
class Job:
    photons: int
    seed: int  # from 1, since MCX and uMCX take the clock for 0
    usual_output: bool = False  # the format that users get, and not the one that is read here
    sweeps_seeds: bool = False  # The scenario then holds the seeds.


@dataclass(frozen=True)
class Sample:
    photons: int
    seconds: float  # by the program's own timer, without start-up and output
    fraction: float  # of the light: see Case.checked
    wall_seconds: float  # of the whole process

    def __post_init__(self) -> None:
        if not self.seconds > 0:
            raise RunError("the run was too short for its timer: raise --scale")

    @property
    def photons_per_ms(self) -> float:
        return self.photons / (1000 * self.seconds)


LIT_SHARE = 0.9  # The brightest cells of a grid that together hold this much are well lit.


@dataclass(frozen=True)
class Noise:
    """How the scatter between a peer's runs compares with ours."""

    cells: int  # that are well lit
    variance_ratio: float  # the peer's over ours, in the median of those cells
    same_means: bool
