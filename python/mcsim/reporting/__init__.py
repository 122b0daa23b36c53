"""Writes a result as one HTML page that needs nothing else."""

from mcsim.reporting.page import report

__all__ = ["report"]
