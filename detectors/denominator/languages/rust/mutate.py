"""Rust: an early `return` under `if true`, after which everything is still used and no lint calls it unreachable."""

from __future__ import annotations

import re

from denominator.languages._locating import field, locate, written
from denominator.languages._tree_sitter import Raw, named, text_of
from denominator.languages.rust.tokens import GRAMMAR
from denominator.patterns import regex
from denominator.source.module import Definition, Module
from denominator.source.mutation.edits import (
    Edit,
    Gutter,
    Mutation,
    Obstacle,
    insert,
    no_value_of,
    only_gives,
    split_list,
    split_type,
)

_DEFAULT = "Default::default()"
_VALUES = {
    **{f"{sign}{size}": "0" for sign in "iu" for size in (8, 16, 32, 64, 128, "size")},
    **dict.fromkeys(("f32", "f64"), "0.0"),
    "bool": "false",
    "char": r"'\0'",
    "Option": "None",
    "String": "String::new()",
    "Vec": "Vec::new()",
}
_REFERENCE = regex(r"&\s*(?:'\w+\s+)?(mut\s+)?(.*)", re.DOTALL)


def gutter(path: str, text: str) -> Gutter:
    root = GRAMMAR.parse(text)
    return lambda function: _gut(locate(root, ("function_item",), function), text)


def _gut(raw: Raw, text: str) -> list[Edit]:
    body = field(raw, "body")
    value = _empty(written(raw, "return_type") or "()", raw, text)
    is_const = any(each.type == "function_modifiers" and "const" in text_of(each) for each in raw.children)
    if is_const and _DEFAULT in value:
        raise Obstacle("a `const fn` cannot call `Default::default()`")
    if only_gives(text_of(body), value):
        return []
    attributes = [each.end_byte for each in named(body) if each.type == "inner_attribute_item"]
    leave = "return" if value == "()" else f"return {value}"
    return [insert(max(attributes, default=body.start_byte + 1), f" if true {{ {leave}; }}")]


def _empty(returns: str, function: Raw, text: str) -> str:
    if returns.startswith("("):
        items = [_empty(each, function, text) for each in split_list(returns[1:-1])]
        return f"({', '.join(items)}{',' * (len(items) == 1)})"
    if reference := _REFERENCE.match(returns):
        if reference[2] == "str" and not reference[1]:
            return '""'
        if reference[2].startswith("[") and ";" not in reference[2]:
            return f"&{reference[1] or ''}[]"
        raise no_value_of(returns)
    if returns.startswith(("impl ", "dyn ", "!", "*", "fn(")):
        raise no_value_of(returns)
    name, arguments = split_type(returns)
    if name == "Result":
        return f"Ok({_empty(arguments[0], function, text) if arguments else '()'})"
    if name in ("Box", "Rc", "Arc") and arguments and arguments[0].startswith("dyn "):
        raise no_value_of(returns)
    if _lacks_default(_own_type(function) if name == "Self" else name, function, text):
        raise no_value_of(returns)
    return _VALUES.get(name, _DEFAULT)


def _own_type(function: Raw) -> str:
    holder = function.parent.parent if function.parent else None
    return split_type(written(holder, "type"))[0] if holder else ""


def _lacks_default(name: str, function: Raw, text: str) -> bool:
    """Of a type from another file nothing is known, so the compiler is left to say."""
    name = re.escape(name)
    if written_out := re.search(rf"\bDefault for {name}\b[^{{]*\{{[^}}]*", text):
        # It would recurse for ever if `default` is, or calls, the function that is emptied.
        return bool(re.search(rf"\b{re.escape(written(function, 'name'))}\(", written_out[0]))
    declared = re.search(rf"^[ \t]*(?:pub\S* )?(?:struct|enum|union) {name}\b", text, re.MULTILINE)
    if declared is None:
        return False
    attributes = re.split(r"[;}]\s*\n", text[max(declared.start() - 2000, 0) : declared.start()])[-1]
    return not re.search(r"derive\([^)]*\bDefault\b", attributes)


def _implements_debug(function: Definition, module: Module) -> bool:
    headers = (line for line in reversed(module.lines[: function.line]) if re.match(r"\s*impl\b", line))
    return function.name == "fmt" and bool(re.search(r"\bimpl\b.*\bDebug for\b", next(headers, "")))


MUTATION = Mutation(
    gutter,
    is_slow=False,
    build_error=r"^error\[E\d{4}\]|^error: (?:could not compile|aborting due to)",
    is_debugging_aid=_implements_debug,
)
