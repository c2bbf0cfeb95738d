"""Leagues, seasons and other groups."""
