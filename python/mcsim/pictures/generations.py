"""k and the entropy of the fission sites, over the generations of a criticality run."""

from dataclasses import dataclass

import numpy as np
import xarray as xr
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator

from mcsim import words
from mcsim.axis import Axis, Places
from mcsim.pictures import labels, searching, views
from mcsim.pictures.quantity import Quantity


@dataclass(frozen=True)
class Generations:
    group: xr.Dataset
    k_eff: Quantity
    name: str = "generations"

    @classmethod
    def of(cls, tree: xr.DataTree) -> "Generations":
        k_eff = Quantity.of("k_eff", tree["summary"].to_dataset(), "k_eff")
        return cls(tree["generations"].to_dataset(), k_eff)

    @property
    def axes(self) -> tuple[Axis, ...]:
        return self.k_eff.axes


@dataclass(frozen=True)
class Convergence:
    """Draws k and the entropy of one case, which show whether its source has converged."""

    run: Generations
    at: Places
    is_wide = True

    def height(self, width: float) -> float:
        return 3.6

    def draw(self, place: SubFigure) -> None:
        draw_generations(place, self.run, self.at)


def draw_generations(panel: SubFigure, run: Generations, at: Places) -> None:
    k_eff = views.selected(run.k_eff, at)
    case = {axis.name: axis.index_of(at[axis.name]) for axis in run.axes if axis.name in at}
    rest = k_eff.axes
    for axis, index in zip(rest, searching.first_with_scores(k_eff, rest), strict=True):
        k_eff, case[axis.name] = k_eff.fixed(axis, index), index
    # The sweep's axes lead both arrays, but may go by other names in this group.
    indices = tuple(case[axis.name] for axis in run.axes)
    k, entropy = run.group["k"][indices].values, run.group["entropy"][indices].values
    inactive = int((run.group["active"] == 0).sum())
    number = np.arange(len(k))

    left, right = panel.subplots(1, 2, sharex=True)
    for axes, values, label in ((left, k, "k"), (right, entropy, "entropy of fission sites (bit)")):
        axes.plot(number, values, ".-" if len(k) <= 200 else "-", ms=3, lw=0.8)
        if inactive:
            axes.axvspan(-0.5, inactive - 0.5, color="0.88", zorder=0, label="inactive")
        axes.set(xlabel="generation", ylabel=label, xlim=(-0.5, len(k) - 0.5))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.ticklabel_format(axis="y", useOffset=False)
        labels.remark_if_blank(axes, np.where(np.isnan(values), np.nan, 1))
    mean, error = (float(array) for array in k_eff.arrays())
    if np.isfinite(mean):
        active = [inactive - 0.5, np.flatnonzero(np.isfinite(k)).max(initial=inactive) + 0.5]
        left.plot(active, [mean, mean], "C1", label=f"k_eff = {words.measured(mean, error)}")
        left.fill_between(active, mean - error, mean + error, color="C1", alpha=0.3, lw=0)
    if inactive or np.isfinite(mean):
        low, high = left.get_ylim()
        left.set_ylim(top=high + 0.15 * (high - low))  # The legend then hides no generation.
        left.legend(loc="upper right", fontsize=8, ncols=2)
    panel.suptitle(labels.title(run.name, k_eff.notes, 2 * labels.LINE_LENGTH), fontsize=10)
