"""What one timed run of any simulator gives."""

from dataclasses import dataclass

from benchmarks.process import RunError


@dataclass(frozen=True)
class Sample:
    photons: int
    seconds: float  # by the program's own timer, without start-up and output
    fraction: float  # of the light: see Case.checked

    def __post_init__(self) -> None:
        if not self.seconds > 0:
            raise RunError("the run was too short for its timer: raise --scale")

    @property
    def photons_per_ms(self) -> float:
        return self.photons / (1000 * self.seconds)
