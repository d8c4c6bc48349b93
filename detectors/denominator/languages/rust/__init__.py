"""Rust."""

from denominator.source.language import Language

LANGUAGE = Language("rust", "Rust", (".rs",), parsers=("tree-sitter", "tree-sitter-rust"))
