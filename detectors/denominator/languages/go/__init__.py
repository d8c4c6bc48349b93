"""Go."""

from denominator.source.language import Language

LANGUAGE = Language("go", "Go", (".go",))
