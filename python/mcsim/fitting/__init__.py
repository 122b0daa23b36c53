"""Finds the values of a scenario's keys that give a measurement."""

from mcsim.fitting.outcome import Fit
from mcsim.fitting.searching import fit

__all__ = ["Fit", "fit"]
