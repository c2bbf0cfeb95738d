"""Rows as events, and quotes as fair prices."""
