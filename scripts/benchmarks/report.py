"""Writes comparisons as Markdown."""

import statistics
from collections.abc import Iterable, Iterator, Sequence

from benchmarks.cases import DETECTORS
from benchmarks.comparison import Comparison, SampleT, Series
from benchmarks.mcsim import McsimSample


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


def mean_ratios(comparisons: Sequence[Comparison]) -> Iterator[str]:
    ratios: dict[str, dict[str, float]] = {}
    for each in comparisons:
        for peer in each.peers:
            if each.ours.samples and peer.samples and each.case is not DETECTORS:
                ratios.setdefault(peer.name, {})[each.case.name] = each.ours.rate / peer.rate
    for name, by_case in ratios.items():
        if len(by_case) > 1:
            mean = statistics.geometric_mean(by_case.values())
            yield f"- Geometric mean of the ratios to {name}: {mean:.2f} ({', '.join(by_case)})"


def memory_cells(series: Series[McsimSample]) -> list[str]:
    if not series.samples:
        return ["-", "failed"]
    sample = max(series.samples, key=lambda sample: sample.memory.megabytes)
    bound = "at most " if sample.memory.is_upper_bound else ""
    return [f"{sample.photons:,}", f"{bound}{sample.memory.megabytes:.1f}"]


def markdown(comparisons: Sequence[Comparison]) -> str:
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
        "\n".join(mean_ratios(comparisons)),
        "Peak host memory of mcsim:",
        memory,
        "\n".join(f"- {backend}: {device}" for backend, device in devices.items()),
        "\n".join(problems),
    ]
    return "\n\n".join(section for section in sections if section)
