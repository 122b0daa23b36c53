"""A figure that needs no display, and in which users' names stay text."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.transforms import Bbox

PANEL_WIDTH, PANEL_HEIGHT = 6.0, 4.2  # inches


class _Layout(ConstrainedLayoutEngine):
    """Leaves room as if every map filled its box. Otherwise maps to scale lose their labels."""

    def execute(self, fig: Figure) -> None:
        to_scale = [axes for axes in fig.axes if axes.get_aspect() == 1]
        for axes in to_scale:
            axes.set_aspect("auto")
        super().execute(fig)
        for axes in to_scale:
            axes.set_aspect("equal")
        for bar, beside in getattr(fig, "colour_bars", ()):
            _fit_bar(bar, beside)


def _fit_bar(bar: Axes, beside: list[Axes]) -> None:
    """Moves a colour bar up to its maps, which may be smaller than the boxes that they got."""
    room = Bbox.union([axes.get_position(original=True) for axes in beside])
    box, old = Bbox.union([axes.get_position() for axes in beside]), bar.get_position(original=True)
    height = max(box.height, 0.7 * room.height)
    bar.set_position(
        (old.x0 + box.x1 - room.x1, room.y0 + (room.height - height) / 2, old.width, height)
    )
    bar.set_in_layout(True)


class Picture(Figure):
    """Made without pyplot, so it opens no window and is freed like any other object."""

    def __init__(self, width: float, height: float) -> None:
        layout = _Layout(w_pad=0.08, h_pad=0.06)
        super().__init__(figsize=(width, height), dpi=120, layout=layout)
        FigureCanvasAgg(self)
        self.colour_bars: list[tuple[Axes, list[Axes]]] = []  # Each with the maps beside it.

    def keep_names_literal(self) -> None:
        """Turns mathtext off in all that is written so far, and finds fonts for other scripts."""
        # Numbers on ticks do use mathtext, but have no text until they are drawn.
        texts = [text for text in _texts_in(self) if "\\mathdefault" not in text.get_text()]
        texts = [text for text in texts if text.get_text()]
        families, missing = _fonts_for({char for text in texts for char in text.get_text()})
        for text in texts:
            if "$" in text.get_text():
                text.set_parse_math(False)
            if families:
                text.set_fontfamily([*text.get_fontfamily(), *families])
        if missing:
            _warn_once(f"no installed font has {''.join(sorted(missing)[:10])!r}, drawn as boxes")

    def draw(self, renderer: RendererBase) -> None:
        with _no_glyph_warnings():
            super().draw(renderer)

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with _no_glyph_warnings():
            super().savefig(*arguments, **options)

    def png(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue()

    _repr_png_ = png  # Jupyter shows a plain Figure only once pyplot is in use.


def _texts_in(artist: Artist) -> Iterator[Text]:
    """Unlike `findobj`, this does not have each axis make its ticks, which is slow."""
    if isinstance(artist, Text):
        yield artist
    children = (
        [artist.label, *artist.majorTicks] if isinstance(artist, Axis) else artist.get_children()
    )
    for child in children:
        yield from _texts_in(child)


@cache
def _warn_once(message: str) -> None:
    """Python forgets what it has warned of whenever a filter changes, as one does at each draw."""
    warnings.warn(message, stacklevel=5)


@contextmanager
def _no_glyph_warnings() -> Iterator[None]:
    """matplotlib warns of each missing character; `keep_names_literal` has said it once."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        yield


def _fonts_for(characters: set[str]) -> tuple[list[str], set[str]]:
    """The families that have what the default font lacks, and the characters that none has."""

    def lacked_by(path: str, wanted: set[str]) -> set[str]:
        font = font_manager.get_font(path)
        return {char for char in wanted if not font.get_char_index(ord(char))}

    default = font_manager.findfont(font_manager.FontProperties())
    missing = lacked_by(default, characters - {"\n"})
    families = []
    for entry in font_manager.fontManager.ttflist:
        # Last Resort has a box for every character.
        is_plain = entry.style == "normal" and entry.weight == 400
        if missing and is_plain and not entry.name.startswith("Last Resort"):
            try:
                still_missing = lacked_by(entry.fname, missing)
            except (OSError, RuntimeError):  # The list is a cache, and the font may have gone.
                continue
            if still_missing != missing:
                families.append(entry.name)
                missing = still_missing
    return families, missing
