"""Prices set against frequencies."""
