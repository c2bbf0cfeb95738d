"""Tails, intervals and power."""
