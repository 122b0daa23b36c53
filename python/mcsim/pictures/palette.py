"""The colour of each material, and the grey that stands for it beneath a field."""

import re
from collections.abc import Sequence

import numpy as np
from matplotlib.colors import hsv_to_rgb, to_rgb

from mcsim.axis import Floats

EMPTY_WORDS = {"air", "void", "vacuum", "vac", "gas", "helium"}
EMPTY_COLOUR = "#eef4f8"
# The colours that readers expect, for materials with one of these words in their name.
CUSTOMARY = {
    "skin scalp dermis": "#e9b296",
    "epidermis": "#a9714b",
    "bone skull": "#eadfb4",
    "csf": "#8fd0e8",
    "grey gray gm cortex": "#9d92a8",
    "white wm": "#ddd6e3",
    "brain": "#c9a3b8",
    "blood vessel artery": "#b5302f",
    "muscle": "#cf7468",
    "fat adipose marrow": "#f3d465",
    "lung": "#b9d7d0",
    "tumour tumor lesion": "#8a55a3",
    "tissue": "#e3a9a0",
    "water moderator coolant": "#9cc5e8",
    "concrete": "#b5b0a5",
    "lead pb tungsten": "#565d6b",
    "steel iron fe metal": "#7f8c99",
    "al aluminium aluminum": "#bcc5cd",
    "copper cu": "#c17a45",
    "fuel uranium uo2": "#e08a3c",
}
COLOUR_OF_WORD = {word: colour for words, colour in CUSTOMARY.items() for word in words.split()}
OTHERS = "#6fa8a0 #d9a95b #7d8fc4 #c97f9b #97b864 #b08968 #4f7f9f #d8c3e0 #5e8c61 #e6c9a8".split()  # noqa: SIM905
# Two colours nearer than this in RGB are hard to tell apart.
LEAST_DISTANCE = 0.19
DARKEST_GREY, LIGHTEST_GREY, EMPTY_GREY = 0.55, 0.9, 0.97
# Densities in g/cm3 and their greys, as in a CT's window: soft tissues get much of the range.
DENSITY_GREYS = ([0, 0.3, 0.9, 1.1, 1.9], [0.05, 0.2, 0.38, 0.66, 1])


def is_empty(name: str) -> bool:
    return not EMPTY_WORDS.isdisjoint(_words_in(name))


def material_colours(names: Sequence[str]) -> Floats:
    """A row of red, green and blue for each. The same names always get the same colours."""
    colours = np.full((len(names), 3), np.nan)
    for number, name in enumerate(names):
        known = [COLOUR_OF_WORD[word] for word in _words_in(name) if word in COLOUR_OF_WORD]
        if is_empty(name):
            colours[number] = to_rgb(EMPTY_COLOUR)
        elif known and not (colours == to_rgb(known[0])).all(axis=1).any():
            colours[number] = to_rgb(known[0])
    taken = colours[~np.isnan(colours[:, 0])]
    spare = [
        colour
        for colour in map(to_rgb, OTHERS)
        if (np.linalg.norm(taken - colour, axis=1) > LEAST_DISTANCE).all()
    ]
    unnamed = np.isnan(colours[:, 0])
    colours[unnamed] = np.vstack([*spare, _round_the_wheel(len(names))])[: unnamed.sum()]
    return colours


def material_greys(names: Sequence[str]) -> Floats:
    """Like `material_colours`, in evenly spaced greys that keep the order of lightness."""
    is_solid = np.array([not is_empty(name) for name in names], bool)
    lightness = material_colours(names)[is_solid] @ [0.3, 0.59, 0.11]
    count = len(lightness)
    darkest = max(DARKEST_GREY, LIGHTEST_GREY - 0.13 * (count - 1))
    greys = np.full(len(names), EMPTY_GREY)
    greys[is_solid] = np.linspace(LIGHTEST_GREY, darkest, count)[(-lightness).argsort().argsort()]
    return np.repeat(greys[:, None], 3, axis=1)


def density_greys(density: Floats) -> Floats:
    return np.asarray(np.interp(density, *DENSITY_GREYS))


def _words_in(name: str) -> list[str]:
    return re.findall(r"uo2|[a-z]+", name.lower())


def _round_the_wheel(count: int) -> Floats:
    """Steps of the golden angle keep neighbours in a list far apart in hue."""
    steps = np.arange(count)
    hsv = [(0.11 + 0.381966 * steps) % 1, 0.3 + 0.15 * (steps % 3), 0.9 - 0.2 * (steps % 2)]
    return np.asarray(hsv_to_rgb(np.column_stack(hsv)), float)
