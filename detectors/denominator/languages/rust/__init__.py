"""Rust."""

from denominator.source.language import Language

LANGUAGE = Language(
    "rust",
    "Rust",
    (".rs",),
    parsers=("tree-sitter", "tree-sitter-rust"),
    family="rust",
    runtime="rust",
    has_official_parser=False,
    has_inline_tests=True,
    test_files=None,
    unshipped_files=None,
)
