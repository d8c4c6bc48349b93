"""What the JavaScript and TypeScript front ends share. Their grammars name nearly every node alike."""

from __future__ import annotations

import importlib
import re
from collections.abc import Sequence

from denominator.languages._tree_sitter import Grammar, Raw, unread_lines
from denominator.languages.javascript.nodes import block
from denominator.languages.javascript.outline import ScriptOutline
from denominator.patterns import regex
from denominator.source.module import Comment, Module

JAVASCRIPT = Grammar(lambda: importlib.import_module("tree_sitter_javascript").language(), ["comment"])
TYPESCRIPT = Grammar(lambda: importlib.import_module("tree_sitter_typescript").language_typescript(), ["comment"])
TSX = Grammar(lambda: importlib.import_module("tree_sitter_typescript").language_tsx(), ["comment"])

_TYPE_STAR = regex(r"(?<=export )type(?= \*)")
# A call signature that starts with `<`, after a member that has no semicolon.
_GENERIC_SIGNATURE = regex(r"((?<=[\w>\])}/])\r?\n\s*)[ \t](?=<(?:\s|\w+(?:[,>]| extends | = )))")
# The parameters of a function type that is itself a type argument: `f<<T>(a: T) => T>()`.
_GENERIC_ARGUMENT = regex(r"(?<=\w<)<[A-Z][^<>()\n]{0,200}>(?=\()")
_VARIANCE = regex(
    r"(?:[<,]|\*/|^)[ \t]*+(?P<words>in out|in|out)(?= [A-Z_$][\w$]*+\s*+(?:[,>=]|extends\b))", re.MULTILINE
)


def read(path: str, language: str, text: str, grammars: Sequence[Grammar]) -> Module:
    grammar, root = _parsed(text, grammars)
    outline = ScriptOutline(path, text, root)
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


def _parsed(text: str, grammars: Sequence[Grammar]) -> tuple[Grammar, Raw]:
    """The first reading that has no error, or else the very first."""
    first = grammars[0], grammars[0].parse(text)
    if not first[1].has_error:
        return first
    others = [(grammar, text) for grammar in grammars[1:]]
    if grammars[0] is not JAVASCRIPT and (eased := _eased(text)) != text:
        others.insert(0, (grammars[0], eased))
    readings = ((grammar, grammar.parse(source)) for grammar, source in others)
    return next((each for each in readings if not each[1].has_error), first)


def _eased(text: str) -> str:
    """Respell valid TypeScript that the grammar cannot read, moving nothing."""
    text = _TYPE_STAR.sub("    ", text)
    text = _GENERIC_ARGUMENT.sub(lambda found: " " * len(found[0]), text)
    text = _VARIANCE.sub(lambda found: found[0].removesuffix(found["words"]).ljust(len(found[0])), text)
    return _GENERIC_SIGNATURE.sub(r"\1;", text)
