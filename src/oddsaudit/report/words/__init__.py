"""Results in English: a module for each package of `analyses`. `study.worded` fills in every sentence."""
