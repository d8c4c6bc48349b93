"""Java: an early `return` under `if (true)`, which the language exempts from its ban on unreachable code."""

from __future__ import annotations

import re

from denominator.languages._jvm import BUILD_ERROR
from denominator.languages._locating import field, locate, written
from denominator.languages._tree_sitter import Raw, named, text_of
from denominator.languages.java.parse import GRAMMAR
from denominator.source.mutation.edits import Edit, Gutter, Mutation, Obstacle, insert, only_gives, split_type

_FUNCTIONS = frozenset({"method_declaration", "constructor_declaration", "compact_constructor_declaration"})
_VALUES = {
    **dict.fromkeys(("int", "long", "short", "byte", "char", "float", "double"), "0"),
    **dict.fromkeys(("Integer", "Short", "Byte", "Character"), "0"),
    **dict.fromkeys(("boolean", "Boolean"), "false"),
    **dict.fromkeys(("String", "CharSequence"), '""'),
    "Long": "0L",
    "Float": "0f",
    "Double": "0d",
    "void": "",
}
# Used only where the file shows that the name is the standard library's.
_CONTAINERS = {
    **dict.fromkeys(("List", "ArrayList", "Collection"), "new java.util.ArrayList<>()"),
    **dict.fromkeys(("Set", "HashSet"), "new java.util.HashSet<>()"),
    **dict.fromkeys(("Map", "HashMap"), "new java.util.HashMap<>()"),
    "Optional": "java.util.Optional.empty()",
    "Stream": "java.util.stream.Stream.empty()",
}


def gutter(path: str, text: str) -> Gutter:
    root = GRAMMAR.parse(text)
    return lambda function: _gut(locate(root, _FUNCTIONS, function), text)


def _gut(raw: Raw, text: str) -> list[Edit]:
    body = field(raw, "body")
    if raw.type == "compact_constructor_declaration":
        # It may not return, and the fields are set after it.
        return [Edit(body.start_byte, body.end_byte, "{" + "\n" * text_of(body).count("\n") + "}")]
    if raw.type == "constructor_declaration":
        _check_constructor(raw, body)
    value = _empty(written(raw, "type") + written(raw, "dimensions") or "void", text)
    if only_gives(text_of(body), value):
        return []
    return [insert(body.start_byte + 1, f" if (true) return {value};")]


def _empty(returns: str, text: str) -> str:
    if returns.endswith("]"):
        return f"new {returns} {{}}" if returns.partition("[")[0] in _VALUES else "null"
    name, _ = split_type(returns)
    if name in _CONTAINERS and re.search(rf"\bjava\.util\.(?:stream\.)?(?:{name}\b|\*)", text):
        return _CONTAINERS[name]
    return _VALUES.get(name, "null")


def _check_constructor(raw: Raw, body: Raw) -> None:
    if any(each.type == "explicit_constructor_invocation" for each in named(body)):
        raise Obstacle("a constructor must call `super` or `this`")
    holder = raw.parent or raw
    fields = (each for each in named(holder) if each.type == "field_declaration")
    if any(map(_is_blank_final, fields)) or (holder.parent and holder.parent.type == "record_declaration"):
        raise Obstacle("a constructor must set its class's final fields")


def _is_blank_final(declaration: Raw) -> bool:
    modifiers = {each.type for each in declaration.children[0].children}
    is_blank = any(not written(each, "value") for each in declaration.children_by_field_name("declarator"))
    return is_blank and "final" in modifiers and "static" not in modifiers


MUTATION = Mutation(
    gutter, is_slow=False, build_error=BUILD_ERROR, is_debugging_aid=lambda function, _: function.name == "toString"
)
