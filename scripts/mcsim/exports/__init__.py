"""Writes a result's tallies as CSV, NIfTI or VTKHDF."""

from mcsim.exports.command import add_arguments, main
from mcsim.exports.exporting import export

__all__ = ["add_arguments", "export", "main"]
