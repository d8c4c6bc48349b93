"""TypeScript and JavaScript: an early `return` of `undefined`.

In TypeScript the condition is opaque, since unreachable code loses its narrowing, and the value is cast to `never`,
which fits any declared type and leaves an inferred one as it was.
"""

from __future__ import annotations

import re

from denominator.languages import language_of
from denominator.languages._locating import below, field, locate, written
from denominator.languages._tree_sitter import Grammar, Raw, named, text_of
from denominator.languages.javascript.grammars import JAVASCRIPT, TSX, TYPESCRIPT
from denominator.source.mutation.edits import Edit, Gutter, Mutation, Obstacle, insert
from denominator.source.mutation.functions import Target

_FUNCTIONS = frozenset(
    {"function_declaration", "generator_function_declaration", "function_expression", "generator_function"}
    | {"arrow_function", "method_definition"}
)


def gutter(path: str, text: str) -> Gutter:
    is_typed = language_of(path) == "typescript"
    return gutter_in(TSX if path.endswith(".tsx") else TYPESCRIPT if is_typed else JAVASCRIPT, text)


def gutter_in(grammar: Grammar, text: str) -> Gutter:
    root, is_typed = grammar.parse(text), grammar is not JAVASCRIPT
    if root.has_error and not is_typed:
        root = TSX.parse(text)
    return lambda function: _gut(locate(root, _FUNCTIONS, function), function, is_typed)


def _gut(raw: Raw, function: Target, is_typed: bool) -> list[Edit]:
    body, returns = field(raw, "body"), written(raw, "return_type")
    if re.fullmatch(r":\s*never", returns):
        raise Obstacle("it is declared never to return")
    if function.name == "constructor":
        _check_constructor(raw, is_typed)
    value = "Promise.resolve(undefined{})" if re.match(r":\s*Promise<", returns) else "undefined{}"
    value = value.format(" as never" if is_typed else "")
    always = "true as boolean" if is_typed else "true"
    if body.type != "statement_block":
        return [insert(body.start_byte, f"({always}) ? {value} : ("), insert(body.end_byte, ")")]
    gives_value = any(each.type == "return_statement" and named(each) for each in below(body, _FUNCTIONS))
    is_generator = any(each.type == "*" for each in raw.children)
    leave = f"return {value}" if gives_value or (returns and not is_generator) else "return"
    first = next((each for each in named(body) if not _is_directive(each)), None)
    return [insert(first.start_byte, f"if ({always}) {leave}; ")] if first else []


def _check_constructor(raw: Raw, is_typed: bool) -> None:
    if any(each.type == "super" for each in below(raw, _FUNCTIONS)):
        raise Obstacle("a constructor must call `super`")
    for member in named(raw.parent) if is_typed and raw.parent else ():
        is_exempt = any(each.type in ("?", "!", "static", "declare") for each in member.children)
        if member.type == "public_field_definition" and not is_exempt and not written(member, "value"):
            raise Obstacle("a constructor must set its class's fields")


def _is_directive(statement: Raw) -> bool:
    return text_of(statement).startswith(('"use ', "'use "))


MUTATION = Mutation(
    gutter,
    is_slow=False,
    build_error=r"\berror TS\d+:|^\W*TSError: |\b(?:Transform|Build) failed with \d+ errors?|^[✘X] \[ERROR\] "
    r"|^\s*SyntaxError: .*{name}|{name}:\d+\n.*\n[ \t]*\^+\n+SyntaxError\b"
    r"|ERR_(?:INVALID|UNSUPPORTED)_TYPESCRIPT_SYNTAX",
    is_debugging_aid=lambda function, _: function.name == "toString",
)
