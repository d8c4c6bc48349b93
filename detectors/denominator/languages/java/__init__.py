"""Java."""

from denominator.source.language import Language

LANGUAGE = Language("java", "Java", (".java",))
