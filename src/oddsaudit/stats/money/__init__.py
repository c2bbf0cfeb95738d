"""Fees, stakes and bankrolls."""
