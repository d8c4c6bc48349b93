"""Swift."""

from denominator.source.language import Language

LANGUAGE = Language("swift", "Swift", (".swift",), parsers=("tree-sitter", "tree-sitter-swift"))
