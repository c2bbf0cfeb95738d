"""Cells as numbers, odds, dates, results and codes. Every later stage uses these."""
