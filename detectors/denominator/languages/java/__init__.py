"""Java."""

from denominator.source.language import Language

LANGUAGE = Language("java", "Java", (".java",), parsers=("tree-sitter", "tree-sitter-java"))
