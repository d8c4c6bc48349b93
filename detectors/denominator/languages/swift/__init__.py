"""Swift."""

from denominator.source.language import Language

LANGUAGE = Language(
    "swift",
    "Swift",
    (".swift",),
    parsers=("tree-sitter", "tree-sitter-swift"),
    family="swift",
    runtime="swift",
    has_official_parser=False,
    has_inline_tests=False,
    test_files=r"[A-Za-z0-9]Tests?\.swift$",
    unshipped_files=r"(?-i:[a-z]Previews?\.swift$)",
)
