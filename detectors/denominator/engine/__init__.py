"""Calls the detectors on a run and settles what they return."""
