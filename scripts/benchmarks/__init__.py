"""The parts of scripts/benchmark.

A new problem goes in cases.py, a new row of --steering in goals.py, and a new peer in peers.py.
"""
