"""Runs commands in scratch copies of the present tree."""
