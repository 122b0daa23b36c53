"""Says whether two results agree within their errors."""

from mcsim.comparison.comparing import Comparison, compare

__all__ = ["Comparison", "compare"]
