"""Writes outcomes as Markdown, and in full as JSON."""

import json
import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from benchmarks.report import table
from validation.figures import Figure
from validation.peer_runs import RUNS
from validation.running import Outcome
from validation.verdict import FALSE_ALARM, Family

FIGURE_HEADER = ["value", "error", "reference", "its error", "difference", "distance"]


def figure_cells(figure: Figure) -> list[str]:
    ours, reference = figure.ours, figure.reference
    return [
        *(f"{ours.value:.7g}", f"{ours.error:.1e}", f"{reference.value:.7g}"),
        *(f"{reference.error:.1e}", f"{figure.relative_difference:+.4%}"),
        f"{figure.distance:+.1f}",
    ]


def allowance_cells(figure: Figure) -> list[str]:
    if not figure.reference.allowance:
        return ["", ""]
    return [f"{figure.reference.allowance / figure.size:.2%}", f"{figure.excess:.1f}"]


def total_rows(outcome: Outcome) -> Iterator[list[str]]:
    for figure in outcome.figures:
        if figure.bin is None:
            yield [outcome.name, figure.label, *figure_cells(figure), *allowance_cells(figure)]


def profile_rows(outcome: Outcome) -> Iterator[list[str]]:
    profiles: dict[str, list[Figure]] = {}
    for figure in outcome.figures:
        if figure.bin is not None:
            profiles.setdefault(figure.quantity, []).append(figure)
    for bins in profiles.values():
        worst = max(bins, key=lambda figure: abs(figure.distance))
        chi_square = sum(figure.distance**2 for figure in bins)
        cells = [*figure_cells(worst), *allowance_cells(worst)]
        yield [outcome.name, str(len(bins)), f"{chi_square:.1f}", worst.label, *cells]


def family_row(family: Family) -> list[str]:
    figures = family.figures
    counts = [len(family.outcomes), len(figures), sum(each.too_dim for each in family.outcomes)]
    cells = ["-"] * 6
    if figures:
        distances = [figure.distance for figure in figures]
        totals = [figure for figure in figures if figure.bin is None] or figures
        allows = any(figure.reference.allowance for figure in figures)
        cells = [
            f"{max(distances, key=abs):+.1f}",
            f"{math.sqrt(statistics.fmean(distance**2 for distance in distances)):.2f}",
            f"{sum(distances) / len(distances):+.2f}",
            f"{max(figure.excess for figure in figures):.1f}" if allows else "-",
            f"{max(figure.ours.error for figure in totals):.1e}",
            f"{max(abs(figure.relative_difference) for figure in totals):.3%}",
        ]
    return [family.name, *map(str, counts), *cells, "FAIL" if family.faults else "pass"]


def peer_rows(outcome: Outcome) -> Iterator[list[str]]:
    for figure in outcome.figures:
        yield [outcome.name, f"{outcome.histories:,}", figure.label, *figure_cells(figure)]


def details(outcomes: Sequence[Outcome]) -> list[str]:
    columns = [*FIGURE_HEADER, "allowance", "beyond it"]
    totals = [row for outcome in outcomes for row in total_rows(outcome)]
    profiles = [row for outcome in outcomes for row in profile_rows(outcome)]
    sections = [table(["problem", "figure", *columns], totals)] if totals else []
    if profiles:
        sections.append(table(["problem", "bins", "chi-square", "worst bin", *columns], profiles))
    return sections


def markdown(families: Sequence[Family], peers: Sequence[Outcome]) -> str:
    outcomes = [outcome for family in families for outcome in family.outcomes]
    sections = details(outcomes)
    if peers:
        header = ["problem", "photons in a run", "figure", *FIGURE_HEADER]
        sections += [
            f"Other programs against the exact answers, from {RUNS} runs each:",
            table(header, (row for outcome in peers for row in peer_rows(outcome))),
        ]
    header = ["family", "problems", "figures", "too dim", "worst", "rms", "mean"]
    header += ["beyond allowance", "largest error", "largest difference", "verdict"]
    faults = [fault for family in families for fault in family.faults]
    faults += [f"{each.name} did not run: {each.failure}" for each in peers if each.failure]
    sections += [
        "Distances are in standard errors. The largest error and difference are among totals.",
        table(header, map(family_row, families)),
        "\n".join(sorted({f"- {each.platform}" for each in outcomes if each.platform})),
        "\n".join(f"- **{fault}**" for fault in faults),
        f"{'FAILED' if faults else 'Passed'}. "
        f"A correct program fails at most one run in {1 / FALSE_ALARM:,.0f}.",
    ]
    return "\n\n".join(section for section in sections if section)


def as_json(outcomes: Sequence[Outcome]) -> str:
    listed = []
    for outcome in outcomes:
        figures = [asdict(each) | {"distance": each.distance} for each in outcome.figures]
        listed.append(asdict(outcome) | {"figures": figures})
    # JSON has no infinity, which an exact reference has for its degrees of freedom.
    return json.dumps(json.loads(json.dumps(listed), parse_constant=lambda _: None), indent=1)
