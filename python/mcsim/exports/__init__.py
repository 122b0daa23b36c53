"""Writes a result's tallies as CSV, NIfTI or VTKHDF."""

from mcsim.exports.exporting import export

__all__ = ["export"]
