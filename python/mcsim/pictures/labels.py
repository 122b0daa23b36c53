"""Titles, legends and remarks on a panel."""

import re
import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D

from mcsim import words
from mcsim.axis import Axis, Floats
from mcsim.pictures.quantity import Quantity

LINE_LENGTH = 58
LONGEST_LEGEND_ENTRY = 25
MOST_KEYS = 30
CAPTION_COLOUR = "0.3"

# The entries of a legend: each label with its handle.
Keys = dict[str, Artist]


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


def add_key(figure: Figure | SubFigure, keys: Keys, remarks: Sequence[str] = ()) -> None:
    """A legend beneath a figure or subfigure with a constrained layout, in the rows it needs.

    The remarks say what has been done to the picture, and stand above the legend.
    """
    caption = "\n".join(caption_lines(remarks, figure.bbox.width / figure.dpi))
    if not keys:
        if caption:
            figure.supxlabel(caption, fontsize=8, color=CAPTION_COLOUR)
        return
    entries = [words.shortened(label, LONGEST_LEGEND_ENTRY) for label in keys]
    handles = list(keys.values())
    if len(keys) > MOST_KEYS:  # Materials come first, and the sources and the like last.
        head = MOST_KEYS - 7
        entries = [*entries[:head], f"and {len(keys) - MOST_KEYS + 1} more", *entries[-6:]]
        handles = [*handles[:head], Line2D([], [], linestyle=""), *handles[-6:]]
    legend = figure.legend(
        handles,
        ["?"] * len(entries),
        loc="outside lower center",
        ncols=-(-len(entries) // key_rows(entries, figure.bbox.width / figure.dpi)),
        frameon=False,
        fontsize=8,
        handlelength=1.4,
        handletextpad=0.5,
        columnspacing=1.3,
        borderaxespad=0.1,
        title=caption or None,
        title_fontsize=8,
    )
    legend.get_title().set(color=CAPTION_COLOUR, multialignment="center")
    for text, entry in zip(legend.get_texts(), entries, strict=True):
        text.set(text=entry, parse_math=False)


def caption_lines(remarks: Sequence[str], inches: float) -> list[str]:
    return textwrap.wrap(" ".join(remarks), int(15.5 * inches))


def key_rows(entries: Sequence[str], inches: float) -> int:
    """The fewest rows in which a legend fits this width."""
    widths = [0.37 + 0.064 * min(len(entry), LONGEST_LEGEND_ENTRY) for entry in entries[:MOST_KEYS]]
    for rows in range(1, len(widths)):
        columns = np.array_split(widths, -(-len(widths) // rows))
        if sum(column.max() for column in columns) <= inches:
            return rows
    return len(widths)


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
