"""TypeScript."""

from denominator.source.language import Language

LANGUAGE = Language(
    "typescript",
    "TypeScript",
    (".ts", ".tsx", ".mts", ".cts"),
    parsers=("tree-sitter", "tree-sitter-typescript"),
    family="javascript",
    runtime="javascript",
    has_official_parser=False,
    has_inline_tests=False,
    test_files=None,
    unshipped_files=None,
)
