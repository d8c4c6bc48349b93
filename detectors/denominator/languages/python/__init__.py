"""Python."""

from denominator.source.language import Language

LANGUAGE = Language("python", "Python", (".py", ".pyw"), parsers=("libcst",))
