"""Vue components."""

from denominator.source.language import ComponentLanguage

LANGUAGE = ComponentLanguage(
    "vue",
    "Vue",
    (".vue",),
    script="typescript",
    parsers=("tree-sitter", "tree-sitter-javascript", "tree-sitter-typescript"),
    family="javascript",
    runtime="javascript",
    has_official_parser=False,
    unshipped_files=None,
)
