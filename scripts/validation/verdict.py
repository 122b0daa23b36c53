"""Judges families of figures, with a known chance of failing a correct program.

That chance is shared evenly among the families, and within each among its figures (Bonferroni).
Unlike chi-square, this holds for figures that share their histories, as the bins of a profile do.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from validation.figures import Figure
from validation.running import Outcome

FALSE_ALARM = 1e-3


@dataclass(frozen=True)
class Family:
    name: str
    outcomes: list[Outcome]
    false_alarm: float

    @cached_property
    def figures(self) -> list[Figure]:
        return [figure for outcome in self.outcomes for figure in outcome.figures]

    @cached_property
    def faults(self) -> list[str]:
        faults = []
        for outcome in self.outcomes:
            if outcome.failure:
                faults.append(f"{outcome.name} did not run: {outcome.failure}")
            elif not outcome.figures:
                faults.append(f"{outcome.name} has no figure with enough hits to test")
            faults += [
                f"{outcome.name} {figure.label} is {figure.distance:+.1f} standard errors away"
                for figure in outcome.figures
                if not figure.p_value * len(self.figures) >= self.false_alarm  # NaN fails too.
            ]
        return faults


def judge(outcomes: Sequence[Outcome]) -> list[Family]:
    names = dict.fromkeys(outcome.family for outcome in outcomes)
    return [
        Family(name, [each for each in outcomes if each.family == name], FALSE_ALARM / len(names))
        for name in names
    ]
