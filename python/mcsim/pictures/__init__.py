"""Draws results. `plot` is the way in; docs/reference/pictures.md says what it chooses."""

from mcsim.pictures.composing import plot

__all__ = ["plot"]
