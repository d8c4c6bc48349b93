"""A Kotlin file offers its names as a Java file does."""

from denominator.languages.java.supply import SUPPLIER

__all__ = ["SUPPLIER"]
