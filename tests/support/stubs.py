"""The stub rules over files in memory."""

from support.source import verdicts

__all__ = ["verdicts"]
