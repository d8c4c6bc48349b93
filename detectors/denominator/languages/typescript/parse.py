"""TypeScript and TSX. They need a grammar each, since `<T>x` is a cast in one and a tag in the other."""

from __future__ import annotations

from denominator.languages.javascript.grammars import TSX, TYPESCRIPT, read, read_comments
from denominator.source.module import Comment, Module


def parse(path: str, text: str) -> Module:
    return read(path, "typescript", text, [TSX if path.endswith(".tsx") else TYPESCRIPT])


def comments(text: str) -> list[Comment]:
    return read_comments(text, [TYPESCRIPT, TSX])
