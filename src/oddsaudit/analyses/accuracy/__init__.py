"""One source against the results."""
