"""TypeScript."""

from denominator.source.language import Language

LANGUAGE = Language(
    "typescript", "TypeScript", (".ts", ".tsx", ".mts", ".cts"), parsers=("tree-sitter", "tree-sitter-typescript")
)
