"""Analyses: pure functions from one module to plain facts. Each module here is found by being here."""
