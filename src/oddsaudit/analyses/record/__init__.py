"""Skill or luck in a betting record."""
