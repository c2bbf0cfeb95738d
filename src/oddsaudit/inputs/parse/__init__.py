"""The columns that have a role, as values for each row."""
