"""TypeScript."""

from denominator.source.language import Language

LANGUAGE = Language("typescript", "TypeScript", (".ts", ".tsx", ".mts", ".cts"))
