"""Java."""

from denominator.source.language import Language

LANGUAGE = Language(
    "java",
    "Java",
    (".java",),
    parsers=("tree-sitter", "tree-sitter-java"),
    family="java",
    runtime="jvm",
    has_official_parser=False,
    has_inline_tests=False,
    test_files=r"[A-Za-z0-9]Tests?\.java$",
    unshipped_files=None,
)
