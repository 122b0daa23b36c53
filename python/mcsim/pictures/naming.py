"""Writes the names of materials and regions on maps, where a field may hide their greys."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray
from scipy import ndimage

from mcsim import words
from mcsim.pictures.labels import Keys
from mcsim.pictures.sections import REGION_COLOUR, Section, material_keys

NAME_STYLE: dict[str, Any] = {
    "fontsize": 7,
    "zorder": 6,
    "in_layout": False,
    "bbox": {"boxstyle": "round,pad=0.15", "facecolor": "white", "alpha": 0.75, "linewidth": 0},
}
MOST_WRITTEN = 12
LONGEST_WRITTEN = 20
# The size of a letter, and of the cells in which free room is counted, in inches.
LETTER_WIDTH, LETTER_HEIGHT, CELL = 0.058, 0.12, 0.025


class _Page:
    """One map, and the room that is still free on it."""

    def __init__(self, axes: Axes, section: Section, inches: tuple[float, float]) -> None:
        self.axes, self.section = axes, section
        self.columns, self.rows = (
            np.linspace(0, len(places) - 1, max(2, round(length / CELL))).round().astype(int)
            for places, length in zip((section.a, section.b), inches, strict=True)
        )
        self.is_free = np.ones((len(self.rows), len(self.columns)), bool)
        for text in axes.texts:
            self.take(getattr(text, "xy", text.get_position()), 2 * len(text.get_text()) + 4)
        for line in axes.lines:
            for place in np.asarray(line.get_xydata())[:64]:
                self.take(place, 4)

    def best_place(self, of: str, number: int, letters: int) -> tuple[float, tuple[float, float]]:
        """A place for so many letters, and the share of them that lie on their own material."""
        is_own = getattr(self.section, of)[np.ix_(self.rows, self.columns)] == number
        box = _box(letters)
        is_open = ndimage.minimum_filter(self.is_free, (box[0] + 3, box[1] + 6), mode="constant")
        cover = ndimage.uniform_filter(1.0 * is_own, box) * is_own * is_open
        # Of equally good places, those in the clear and off the middle hide the least.
        clear = ndimage.uniform_filter(1.0 * is_own, (2 * box[0], box[1] + 4))
        off_middle = np.abs(np.linspace(-0.9, 1, len(self.columns)))
        off_middle = off_middle - np.abs(np.linspace(-0.2, 0.2, len(self.rows)))[:, None]
        worth = cover * (1 + 0.1 * clear + 0.03 * off_middle)
        row, column = np.unravel_index(worth.argmax(), worth.shape)
        place = self.section.a[self.columns[column]], self.section.b[self.rows[row]]
        return float(cover[row, column]), place

    def take(self, place: Sequence[float] | NDArray[Any], letters: int) -> None:
        if not self.section.plane.shows(np.array(place)):
            return
        column = int(np.abs(self.section.a[self.columns] - place[0]).argmin())
        row = int(np.abs(self.section.b[self.rows] - place[1]).argmin())
        height, width = (side // 2 + 1 for side in _box(letters))
        self.is_free[
            max(row - height, 0) : row + height, max(column - width, 0) : column + width
        ] = False


def name_materials(
    maps: Sequence[tuple[Axes, Section, tuple[float, float]]], is_bare: bool
) -> Keys:
    """Names each material where it has room, and else numbers it. Gives the legend that is left.

    Each map comes with its size in inches. If the greys are bare anywhere, all are in the legend.
    """
    pages, sections = [_Page(*each) for each in maps], [section for _, section, _ in maps]
    anatomy, swatches = sections[0].anatomy, material_keys(sections, grey=True)
    is_scan = sections[0].density is not None
    for number in _largest(sections, "region"):
        if (name := anatomy.regions[number]) not in anatomy.materials or is_scan:
            _write(pages, "region", number, words.shortened(name, LONGEST_WRITTEN), 0.5)
    if is_scan or len(swatches) == 1:
        return swatches if is_scan or is_bare else {}
    numbered: Keys = {}
    for number in _largest(sections, "material"):
        name, mark = anatomy.materials[number], str(len(numbered) + 1)
        if _write(pages, "material", number, words.shortened(name, LONGEST_WRITTEN), 0.85):
            if not is_bare:
                del swatches[name]
        elif _write(pages, "material", number, mark, 0.05):
            numbered[f"{mark}: {name}"] = swatches.pop(name)
    return swatches | numbered


def _largest(sections: Sequence[Section], of: str) -> list[int]:
    """In their own order, those that take the most room."""
    labels = np.concatenate([getattr(section, of).ravel() for section in sections])
    counts = np.bincount(labels[labels >= 0])
    return sorted(int(number) for number in np.argsort(-counts)[:MOST_WRITTEN] if counts[number])


def _write(pages: Sequence[_Page], of: str, number: int, text: str, least_cover: float) -> bool:
    """On the map where it fits best. Upright slices come last, and win a tie."""
    found = [(*page.best_place(of, number, len(text)), page) for page in reversed(pages)]
    cover, place, page = max(found, key=lambda each: round(each[0], 1))
    if cover < least_cover:
        return False
    colour = REGION_COLOUR if of == "region" else "black"
    page.axes.text(*place, text, ha="center", va="center", color=colour, **NAME_STYLE)
    page.take(place, len(text))
    return True


def _box(letters: int) -> tuple[int, int]:
    """In rows and columns of cells."""
    return round(LETTER_HEIGHT / CELL), round((letters + 0.5) * LETTER_WIDTH / CELL)
