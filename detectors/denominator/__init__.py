"""Denominator checks a coding agent's run against a declared contract. Detectors import `denominator.api`."""

__version__ = "0.1.0"
