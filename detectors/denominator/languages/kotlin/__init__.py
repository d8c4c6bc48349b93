"""Kotlin."""

from denominator.source.language import Language

LANGUAGE = Language(
    "kotlin",
    "Kotlin",
    (".kt", ".kts"),
    parsers=("ast-grep-py",),
    family="kotlin",
    runtime="jvm",
    has_official_parser=False,
    has_inline_tests=False,
    test_files=r"[A-Za-z0-9]Tests?\.kt$",
    unshipped_files=r"(?-i:[a-z]Previews?\.kt$)",
)
