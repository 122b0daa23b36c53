"""The parts of scripts/benchmark. A new problem goes in cases.py, and a new peer in peers.py."""
