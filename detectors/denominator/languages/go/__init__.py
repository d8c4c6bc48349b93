"""Go."""

from denominator.source.language import Language

LANGUAGE = Language("go", "Go", (".go",), parsers=("tree-sitter", "tree-sitter-go"))
