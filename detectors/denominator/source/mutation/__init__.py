"""Mutants: a file with one of the run's functions emptied, to see whether a check notices."""
