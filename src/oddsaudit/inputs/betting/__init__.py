"""Betting records."""
