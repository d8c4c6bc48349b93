"""Mentions of an input that do not act on it: they log it, or pass it on under its own name."""

from __future__ import annotations

from denominator.api import (
    Function,
    Kind,
    Node,
    Reference,
    Role,
    SourceIndex,
    Unavailable,
    Usage,
    language_for,
    last_name,
    names,
    regex,
    role_of,
    top_level,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub._edits import HOLDERS

_NAME = regex(r"\w+")
_IN_A_MESSAGE = frozenset({Kind.PAIR, Kind.MAP, Kind.TEMPLATE, Kind.KEYWORD, Kind.LIST, Kind.MEMBER, Kind.UNARY})
# What is printed, or logged as a warning, may be a result.
_DETAIL = vocabulary("debug debugf debugw info infof infow information trace")


def is_logged(node: Node, function: Function) -> bool:
    """Whether a value is a part of a line in the program's own trace."""
    for holder in function.ancestors(node):
        if holder.kind == Kind.CALL and role_of(holder, function) == Role.LOG:
            return any(_DETAIL.intersection(words(name)[-1:]) for name in names(holder))
        if holder.kind not in _IN_A_MESSAGE:
            break
    return False


def only_passes(source: SourceIndex, mention: Reference, name: str) -> bool:
    """Whether a line logs a value, or hands it to a namesake in the project, whose own mentions then decide."""
    try:
        function = top_level(source.module(mention.path)).at(mention.line)
    except Unavailable:
        return False
    said = words(name)
    nodes = [
        node
        for node in function.nodes
        if node.kind in (Kind.NAME, Kind.MEMBER, Kind.STRING)
        and mention.line == node.end_line
        and words(node.text) == said
    ]
    if not nodes:
        return name in function.parameters and all(mention.line < each.line for each in function.body.children[:1])
    return all(is_logged(node, function) or _is_copied(source, node, function, said) for node in nodes)


def _is_copied(source: SourceIndex, node: Node, function: Function, said: tuple[str, ...]) -> bool:
    holder = function.above(node)
    # `options.get("depth", 1)`, `options["depth"]`, `options.depth ?? 1`
    while _only_fetches(holder, node):
        node, holder = holder, function.above(holder)
    if holder.kind in (Kind.ASSIGN, Kind.DECLARE):
        target = holder.children[0]
        # Another object's field may be for a library to read.
        is_own = target.kind == Kind.NAME or (target.kind == Kind.MEMBER and function.is_own_object(target.children[0]))
        return node is target or (is_own and words(target.text) == said)
    while holder.kind in (Kind.PAIR, Kind.KEYWORD, Kind.MAP):
        key = holder.children[0].text if holder.kind == Kind.PAIR else holder.text
        if holder.kind != Kind.MAP and words(key) != said:
            return False
        node, holder = holder, function.above(holder)
    return holder.kind == Kind.CALL and node is not holder.children[0] and _takes(source, last_name(holder), said)


def _only_fetches(holder: Node, node: Node) -> bool:
    if node.kind == Kind.STRING:
        return holder.kind == Kind.INDEX or (holder.kind == Kind.CALL and last_name(holder) in ("get", "getattr"))
    return holder.kind == Kind.BINARY and holder.text in ("or", "??") and holder.children[0] is node


def _takes(source: SourceIndex, callee: str, said: tuple[str, ...]) -> bool:
    """Whether the project defines a function or a type of settings that has the same name for the value."""
    references = source.references
    for path in filter(language_for, references.files_with(callee, tests=False) if callee else ()):
        if any(each.usage == Usage.DEFINITION for each in references.in_file(path, callee)):
            for each in references.defined_in(path):
                # Any other record may be sent away whole.
                if each.name == callee and (each.kind != "type" or not HOLDERS.isdisjoint(words(callee))):
                    lines = source.text(path).split("\n")[each.line - 1 : each.end_line]
                    return any(words(word) == said for line in lines for word in _NAME.findall(line))
    return False
