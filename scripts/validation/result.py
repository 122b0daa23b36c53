"""What a run of mcsim gave."""

from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

from validation.figures import Estimate

BATCHES = 100


@dataclass(frozen=True)
class Result:
    summary: dict[str, Estimate]
    tallies: dict[str, list[Estimate]]  # by NAME or NAME/ARRAY, with the last axis fastest
    platform: str
    transport_seconds: float
    twin: "Result | None" = None


def estimates(group: h5py.Group, name: str) -> list[Estimate]:
    values, errors = (np.ravel(group[key][()]).tolist() for key in (name, f"{name}_errors"))
    return [Estimate(*pair, freedom=BATCHES - 1) for pair in zip(values, errors, strict=True)]


def read_result(file: Path) -> Result:
    with h5py.File(file) as result:
        summary, tallies, about = result["summary"], result.get("tallies", {}), result.attrs
        return Result(
            {name: estimates(summary, name)[0] for name in summary if f"{name}_errors" in summary},
            {
                name if array == "value" else f"{name}/{array}": estimates(tally, array)
                for name, tally in tallies.items()
                for array in tally
                if f"{array}_errors" in tally
            },
            "{device}, {math} math, {engine}, mcsim {mcsim_version}".format_map(about),
            float(about["transport_seconds"]),
        )
