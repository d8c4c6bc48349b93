"""Go."""

from denominator.source.language import Language

LANGUAGE = Language(
    "go",
    "Go",
    (".go",),
    parsers=("tree-sitter", "tree-sitter-go"),
    family="go",
    runtime="go",
    has_official_parser=False,
    has_inline_tests=False,
    test_files=None,
    unshipped_files=r"(?:^|/)mock_\w+\.go$",
)
