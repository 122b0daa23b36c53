"""The parts of scripts/validate. A new family of problems is listed in families.py."""
