"""JavaScript."""

from denominator.source.language import Language

LANGUAGE = Language(
    "javascript",
    "JavaScript",
    (".js", ".jsx", ".mjs", ".cjs"),
    parsers=("tree-sitter", "tree-sitter-javascript", "tree-sitter-typescript"),
)
