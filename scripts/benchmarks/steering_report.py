"""Writes the steering table as Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from benchmarks.report import table

CAPTION = """\
Seconds to the same relative error. A steered time includes one search for the importance.
A map's error is the root mean square over its chosen voxels, and any other is of the worst bin.
Plain runs and peers are extrapolated by the error squared, with the steered run's means. Their
variance comes from their own scatter, given enough hits of equal weight. For detectors it comes
from a run that squares the weights, and serves for MCX too. Peers use no weight windows."""


@dataclass(frozen=True)
class Time:
    seconds: float | None  # None if there is no sound estimate
    basis: str


NOT_RUN = Time(None, "failed")


@dataclass
class Row:
    name: str
    backend: str
    error: float
    device: str = ""
    search_seconds: float | None = None
    steered: Time = NOT_RUN
    plain: Time = NOT_RUN
    peer: tuple[str, Time] | None = None
    problems: list[str] = field(default_factory=list)


def figure(number: float | None) -> str:
    if number is None:
        return "-"
    rounded = float(f"{number:.3g}")
    return f"{rounded:,.0f}" if rounded >= 1000 else f"{rounded:g}"


def ratio(slow: Time, fast: Time) -> str:
    return figure(slow.seconds / fast.seconds if slow.seconds and fast.seconds else None)


def cells(row: Row) -> list[str]:
    ours = [row.name, row.backend, f"{100 * row.error:g}%"]
    ours += [figure(row.steered.seconds), figure(row.search_seconds), row.steered.basis]
    ours += [figure(row.plain.seconds), row.plain.basis, ratio(row.plain, row.steered)]
    if not row.peer:
        return [*ours, "-", "-", "-"]
    name, time = row.peer
    name += f" ({time.basis})" if time.basis else ""
    return [*ours, name, figure(time.seconds), ratio(time, row.steered)]


def wall_ratios(rows: Sequence[Row]) -> list[str]:
    along_z = {row.backend: row.steered for row in rows if row.name == "wall_z"}
    return [
        f"- On {row.backend}, the wall along x takes {ratio(row.steered, along_z[row.backend])} "
        "times as long as that along z."
        for row in rows
        if row.name == "wall_x" and row.backend in along_z
    ]


def steering_markdown(rows: Sequence[Row]) -> str:
    header = ["case", "back end", "error", "steered", "its search", "how", "plain"]
    header += ["its variance from", "gain", "peer", "its time", "ratio"]
    devices = dict.fromkeys(f"- {row.backend}: {row.device}" for row in rows if row.device)
    problems = [
        f"- **{row.name} on {row.backend}**: {problem}" for row in rows for problem in row.problems
    ]
    notes = "\n".join([*wall_ratios(rows), *devices, *problems])
    return "\n\n".join([CAPTION, table(header, map(cells, rows)), notes])
