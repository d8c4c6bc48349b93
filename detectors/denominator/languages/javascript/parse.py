"""JavaScript and JSX. A file with Flow's annotations is read as TSX, which spells most of them alike."""

from __future__ import annotations

from denominator.languages.javascript.grammars import JAVASCRIPT, TSX, read, read_comments
from denominator.source.module import Comment, Module


def parse(path: str, text: str) -> Module:
    return read(path, "javascript", text, [JAVASCRIPT, TSX])


def comments(text: str) -> list[Comment]:
    return read_comments(text, [JAVASCRIPT, TSX])
