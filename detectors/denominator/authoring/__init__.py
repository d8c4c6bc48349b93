"""Helps a person write a contract: `detect init` and `detect plan`."""
