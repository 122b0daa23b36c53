"""Runs mcsim and analyses its results."""
