"""Cells as numbers, odds, dates and results."""
