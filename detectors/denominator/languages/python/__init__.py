"""Python."""

from denominator.source.language import Language

LANGUAGE = Language(
    "python",
    "Python",
    (".py", ".pyw"),
    parsers=("libcst",),
    family="python",
    runtime="python",
    has_official_parser=True,
    has_inline_tests=False,
    test_files=None,
    unshipped_files=None,
)
