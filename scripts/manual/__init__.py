"""Follows the README and the guides as a reader would, for their test and for their figures."""
