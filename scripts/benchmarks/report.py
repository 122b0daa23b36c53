"""Writes comparisons as Markdown."""

import statistics
from collections.abc import Iterable, Iterator, Sequence

from benchmarks.cases import DETECTORS, SLAB
from benchmarks.comparison import Comparison, SampleT, Series
from benchmarks.mcsim import McsimSample
from benchmarks.sample import LIT_SHARE, Sample


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def rate_cell(series: Series[SampleT]) -> str:
    if not series.samples:
        return "failed"
    rate = f"{series.rate:,.0f}" if series.rate >= 1000 else f"{series.rate:.1f}"
    return f"{rate} ({series.spread:.1%})" if len(series.samples) > 1 else rate


def fraction_cell(series: Series[SampleT]) -> str:
    return f"{series.samples[0].fraction:.5f}" if series.samples else "-"


def rate_rows(comparison: Comparison) -> Iterator[list[str]]:
    ours = comparison.ours
    start = [comparison.case.name, comparison.backend, f"{comparison.photons:,}", rate_cell(ours)]
    if not comparison.peers:
        yield [*start, "-", "-", "-", fraction_cell(ours), "-"]
    for peer in comparison.peers:
        ratio = f"{ours.rate / peer.rate:.2f}" if ours.samples and peer.samples else "-"
        fractions = [fraction_cell(ours), fraction_cell(peer)]
        yield [*start, peer.name, rate_cell(peer), ratio, *fractions]


def timed_pairs(comparisons: Sequence[Comparison]) -> list[tuple[Comparison, Series[Sample]]]:
    return [
        (each, peer)
        for each in comparisons
        for peer in each.peers
        if each.ours.samples and peer.samples
    ]


def mean_ratios(ratios: Iterable[tuple[Comparison, Series[Sample], float]]) -> str:
    by_peer: dict[str, dict[str, float]] = {}
    for each, peer, ratio in ratios:
        if each.case not in (DETECTORS, SLAB):
            by_peer.setdefault(peer.name, {})[each.case.name] = ratio
    return "\n".join(
        f"- Geometric mean of the ratios to {name}: "
        f"{statistics.geometric_mean(by_case.values()):.2f} ({', '.join(by_case)})"
        for name, by_case in by_peer.items()
        if len(by_case) > 1
    )


def to_error_sections(comparisons: Sequence[Comparison]) -> list[str]:
    rows, ratios = [], []
    for each, peer in timed_pairs(comparisons):
        if noise := each.noise.get(peer.name):
            speed = each.ours.rate / peer.rate
            ratios.append((each, peer, speed * noise.variance_ratio))
            figures = [speed, noise.variance_ratio, speed * noise.variance_ratio]
            start = [each.case.name, each.backend, peer.name, f"{noise.cells:,}"]
            rows.append([*start, *(f"{figure:.2f}" for figure in figures)])
    header = ["case", "back end", "peer", "cells", "rate ratio", "its variance / ours", "ratio"]
    caption = (
        "Time to the same error: the peer's variance x time over ours. Variances are between the "
        "repeats, and their ratio is the median over the brightest cells that together hold "
        f"{LIT_SHARE:.0%} of the grid's score."
    )
    return [caption, table(header, rows), mean_ratios(ratios)] if rows else []


def whole_rows(comparison: Comparison) -> Iterator[list[str]]:
    ours = comparison.ours
    if not ours.samples:
        return
    start = [comparison.case.name, comparison.backend, f"{comparison.photons:,}"]
    start.append(f"{ours.wall_seconds:.3f}")
    peers = [peer for peer in comparison.peers if peer.samples]
    if not peers:
        yield [*start, "-", "-", "-"]
    for peer in peers:
        ratio = peer.wall_seconds / ours.wall_seconds
        yield [*start, peer.name, f"{peer.wall_seconds:.3f}", f"{ratio:.2f}"]


def whole_sections(comparisons: Sequence[Comparison]) -> list[str]:
    header = ["case", "back end", "photons", "mcsim", "peer", "its time", "ratio"]
    return [
        "Median seconds of the whole process, with start-up and the usual output:",
        table(header, (row for each in comparisons for row in whole_rows(each))),
    ]


def memory_cells(series: Series[McsimSample]) -> list[str]:
    if not series.samples:
        return ["-", "failed"]
    sample = max(series.samples, key=lambda sample: sample.memory.megabytes)
    bound = "at most " if sample.memory.is_upper_bound else ""
    return [f"{sample.photons:,}", f"{bound}{sample.memory.megabytes:.1f}"]


def markdown(comparisons: Sequence[Comparison], *, whole: bool) -> str:
    rates = table(
        ["case", "back end", "photons", "mcsim", "peer", "its rate", "ratio", "our F", "its F"],
        (row for comparison in comparisons for row in rate_rows(comparison)),
    )
    memory = table(
        ["case", "back end", "histories", "MB", "histories", "MB"],
        (
            [each.case.name, each.backend, *memory_cells(each.ours_short), *memory_cells(each.ours)]
            for each in comparisons
        ),
    )
    devices = {
        each.backend: each.ours.samples[0].device for each in comparisons if each.ours.samples
    }
    problems = [
        f"- **{each.case.name} on {each.backend}**: {problem}"
        for each in comparisons
        for problem in each.problems
    ]
    sections = [
        "Photons per ms of transport time: median (range). "
        "F is the fraction reflected by layers, or absorbed in voxels.",
        rates,
        mean_ratios(
            (each, peer, each.ours.rate / peer.rate) for each, peer in timed_pairs(comparisons)
        ),
        *to_error_sections(comparisons),
        *(whole_sections(comparisons) if whole else []),
        "Peak host memory of mcsim:",
        memory,
        "\n".join(f"- {backend}: {device}" for backend, device in devices.items()),
        "\n".join(problems),
    ]
    return "\n\n".join(section for section in sections if section)
