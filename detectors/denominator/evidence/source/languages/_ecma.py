"""What the JavaScript and TypeScript front ends share. Their grammars name nearly every node alike."""

from __future__ import annotations

import importlib
import posixpath
from collections.abc import Sequence

from denominator.evidence.source.languages._ecma_nodes import block
from denominator.evidence.source.languages._ecma_outline import Outline
from denominator.evidence.source.languages._ecma_resolution import spellings
from denominator.evidence.source.languages._tree_sitter import Grammar, Raw, unread_lines
from denominator.evidence.source.module import Comment, Module

JAVASCRIPT = Grammar(lambda: importlib.import_module("tree_sitter_javascript").language(), ["comment"])
TYPESCRIPT = Grammar(lambda: importlib.import_module("tree_sitter_typescript").language_typescript(), ["comment"])
TSX = Grammar(lambda: importlib.import_module("tree_sitter_typescript").language_tsx(), ["comment"])


def read(path: str, language: str, text: str, grammars: Sequence[Grammar]) -> Module:
    grammar, root = _parsed(text, grammars)
    outline = Outline(path, text, root)
    return Module(
        path,
        language,
        text,
        block(root),
        outline.definitions,
        outline.imports,
        lambda source: grammar.comments(source, root),
        unread_lines(root),
    )


def read_comments(text: str, grammars: Sequence[Grammar]) -> list[Comment]:
    grammar, root = _parsed(text, grammars)
    return grammar.comments(text, root)


def relative_targets(path: str, module: str) -> Sequence[str]:
    """Other specifiers depend on the project's configuration, which `Resolver` reads."""
    return spellings(posixpath.join(posixpath.dirname(path), module), path) if module.startswith(".") else ()


def _parsed(text: str, grammars: Sequence[Grammar]) -> tuple[Grammar, Raw]:
    """With the first grammar that reads all of the text, or else with the first."""
    first = grammars[0], grammars[0].parse(text)
    others = ((grammar, grammar.parse(text)) for grammar in grammars[1:] if first[1].has_error)
    return next((each for each in others if not each[1].has_error), first)
