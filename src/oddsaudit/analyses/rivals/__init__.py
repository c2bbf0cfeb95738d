"""Sources against each other."""
