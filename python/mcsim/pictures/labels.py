"""Titles, legends and remarks on a panel."""

import re
import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from mcsim import words
from mcsim.axis import Axis, Floats
from mcsim.pictures.quantity import Quantity

LINE_LENGTH = 58
LONGEST_LEGEND_ENTRY = 25


def title(name: str, notes: Sequence[str], line_length: int = LINE_LENGTH) -> str:
    """The name, and under it the notes, with lines broken between them where that is enough."""
    lines: list[str] = []
    for note in notes:
        if lines and len(lines[-1]) + len(note) + 2 <= line_length:
            lines[-1] += f"; {note}"
        else:
            lines += textwrap.wrap(note, line_length)
    return "\n".join([words.shortened(name, line_length), *lines])


def title_of(quantity: Quantity, line_length: int = LINE_LENGTH) -> str:
    notes = list(quantity.notes)
    if quantity.is_relative_error and quantity.has_combined_errors:
        notes.append("errors combined as if bins were independent")
    name = f"{quantity.name}: relative error" if quantity.is_relative_error else quantity.name
    return title(name, notes, line_length)


def add_legend(axes: Axes, handles: Sequence[Artist], series: Axis) -> None:
    """Beside the panel, where it hides nothing."""
    entries = [series.entry(i) for i in range(len(series))]
    legend = axes.legend(
        handles,
        ["?"] * len(entries),  # matplotlib before 3.10 drops entries that start with _
        title=_broken_at_dots(words.shortened(series.name, 3 * LONGEST_LEGEND_ENTRY)),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        alignment="left",
        frameon=False,
        fontsize=8,
        title_fontsize=8,
        handlelength=1.2,
    )
    for text, entry in zip(legend.get_texts(), entries, strict=True):
        text.set_text(words.shortened(entry, LONGEST_LEGEND_ENTRY))


def _broken_at_dots(key: str) -> str:
    lines = [""]
    for part in re.findall(r"[^.]{1,18}\.?", key):
        if len(lines[-1]) + len(part) > 20:
            lines.append("")
        lines[-1] += part
    return "\n".join(lines)


def remark_if_blank(axes: Axes, values: Floats, is_relative_error: bool = False) -> None:
    if (np.abs(values) > 0).any():
        return
    remark = "nothing scored"
    if np.isnan(values).any() and is_relative_error:
        remark = "no errors: too few batches have run"
    elif np.isnan(values).all():
        remark = "no values: not run, or not in this file"
    box = {"facecolor": "white", "edgecolor": "none"}
    axes.text(0.5, 0.6, remark, transform=axes.transAxes, ha="center", color="0.3", bbox=box)
