"""Kotlin."""

from denominator.source.language import Language

LANGUAGE = Language("kotlin", "Kotlin", (".kt", ".kts"), parsers=("ast-grep-py",))
