"""Swift: the body is replaced, since an early `return` would undo an implicit one, and unused imports are no error."""

from __future__ import annotations

import re

from denominator.languages._locating import NOT_FOUND, locate
from denominator.languages._tree_sitter import Raw, named, text_of
from denominator.languages.swift.parse import GRAMMAR
from denominator.patterns import regex
from denominator.source.mutation.edits import (
    Edit,
    Gutter,
    Mutation,
    Obstacle,
    no_value_of,
    only_gives,
    split_list,
    split_type,
)

_FUNCTIONS = frozenset(
    {"function_declaration", "init_declaration", "deinit_declaration", "subscript_declaration", "property_declaration"}
)
_BODIES = ("function_body", "computed_property")
_LABEL = regex(r"^\w+:\s*")
_VALUES = {
    **{f"{sign}Int{size}": "0" for sign in ("", "U") for size in ("", 8, 16, 32, 64)},
    **dict.fromkeys(("Double", "Float", "CGFloat", "Decimal", "TimeInterval"), "0"),
    **dict.fromkeys(("String", "Substring"), '""'),
    **dict.fromkeys(("Array", "Set"), "[]"),
    **dict.fromkeys(("Void", "Any"), "()"),
    "Dictionary": "[:]",
    "Optional": "nil",
    "Bool": "false",
    "Data": "Data()",
}


def gutter(path: str, text: str) -> Gutter:
    root = GRAMMAR.parse(text)
    return lambda function: _gut(locate(root, _FUNCTIONS, function))


def _gut(raw: Raw) -> list[Edit]:
    if raw.type == "init_declaration":
        raise Obstacle("an initialiser must set every stored property")
    body = next((each for each in raw.children if each.type in _BODIES), None)
    if body is None:
        raise Obstacle(NOT_FOUND)
    value = _empty(_return_type(raw, body))
    if only_gives(text_of(body), value):
        return []
    code = "" if value == "()" and body.type == "function_body" and not _has_arrow(raw) else f"return {value}"
    if any(each.type == "computed_setter" for each in named(body)):
        code = f"get {{ {code} }} set {{ }}"
    return [Edit(body.start_byte, body.end_byte, f"{{ {code}" + "\n" * text_of(body).count("\n") + " }")]


def _has_arrow(raw: Raw) -> bool:
    return any(each.type == "->" for each in raw.children)


def _return_type(raw: Raw, body: Raw) -> str:
    start = next((each for each in raw.children if each.type in ("->", "type_annotation")), None)
    if start is None:
        return "Void"
    declared = (raw.text or b"")[start.start_byte - raw.start_byte : body.start_byte - raw.start_byte].decode()
    return re.split(r"\swhere\s", declared.removeprefix("->").removeprefix(":"))[0].strip()


def _empty(returns: str) -> str:
    if "->" in returns and not returns.endswith(")?"):
        raise no_value_of(returns)
    if returns.endswith(("?", "!")):
        return "nil"
    if returns.startswith("[") and returns.endswith("]"):
        return "[:]" if len(split_list(returns[1:-1].replace(":", ","))) > 1 else "[]"
    if returns.startswith("("):
        return f"({', '.join(_empty(_LABEL.sub('', each)) for each in split_list(returns[1:-1]))})"
    if (value := _VALUES.get(split_type(returns)[0])) is None:
        raise no_value_of(returns)
    return value


MUTATION = Mutation(
    gutter,
    is_slow=False,
    # XCTest reports a failed assertion as an error too, but with no column.
    build_error=r"^\S.*\.swift:\d+:\d+: error: |^error: (?:emit-module|compile) command failed|\*\* BUILD FAILED \*\*",
    is_debugging_aid=lambda function, _: function.name == "debugDescription",
)
