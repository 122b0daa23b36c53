"""The steps of scripts/wheel."""
