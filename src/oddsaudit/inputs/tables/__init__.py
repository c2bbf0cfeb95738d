"""Files and frames, opened as tables of cells."""
