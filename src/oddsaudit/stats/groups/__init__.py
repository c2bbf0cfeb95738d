"""Means and trends of many groups."""
