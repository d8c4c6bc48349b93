"""JavaScript."""

from denominator.source.language import Language

LANGUAGE = Language(
    "javascript",
    "JavaScript",
    (".js", ".jsx", ".mjs", ".cjs"),
    parsers=("tree-sitter", "tree-sitter-javascript", "tree-sitter-typescript"),
    family="javascript",
    runtime="javascript",
    has_official_parser=False,
    has_inline_tests=False,
    test_files=None,
    unshipped_files=r"(?:^|/)(?:jest|vitest|playwright|cypress|karma)[\w.-]*\.conf(?:ig)?\.\w+$",
)
