"""Writes a result's tallies as CSV, NIfTI, VTKHDF, SNIRF or MATLAB files."""

from mcsim.exports.exporting import export

__all__ = ["export"]
