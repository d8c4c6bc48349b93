"""C#: an early `return` of an empty value. Its condition is no constant, as unreachable code draws a warning."""

from __future__ import annotations

from denominator.languages._locating import NOT_FOUND, below, locate
from denominator.languages._tree_sitter import Raw, text_of
from denominator.languages.csharp import grammar
from denominator.languages.csharp.grammar import GRAMMAR, parts
from denominator.source.mutation.edits import Edit, Gutter, Mutation, Obstacle, insert, only_gives, split_type
from denominator.source.mutation.functions import Target

_ALWAYS = "bool.TrueString != bool.FalseString"
_FUNCTIONS = grammar.FUNCTIONS | grammar.PROPERTIES | {"accessor_declaration"}
_INNER = _FUNCTIONS | {"lambda_expression", "anonymous_method_expression"}
_TASK = "System.Threading.Tasks.Task"


def gutter(path: str, text: str) -> Gutter:
    root = GRAMMAR.parse(text)

    def gut(function: Target) -> list[Edit]:
        found = grammar.functions_in(raw := locate(root, _FUNCTIONS, function)) or [raw]
        return _gut(next((each for each in found if each.end_point[0] + 1 == function.end_line), found[0]))

    return gut


def _gut(raw: Raw) -> list[Edit]:
    body = grammar.body_of(raw)
    if body is None or not (parts(body) or body.type == "block"):
        raise Obstacle(NOT_FOUND)
    returns = text_of(grammar.returned_type(raw))
    if returns.startswith("ref "):
        raise Obstacle("it returns a reference")
    if any(grammar.keywords(each) & {"out"} for each in parts(raw.child_by_field_name("parameters"))):
        raise Obstacle("it must set its `out` parameters")
    value = "" if grammar.gives_nothing(raw) else _empty(returns, "async" in grammar.keywords(raw))
    if only_gives(text_of(body).removeprefix("=>"), value):
        return []
    if body.type == "block":
        is_iterator = any(each.type == "yield_statement" for each in below(body, _INNER))
        return [insert(body.start_byte + 1, f" if ({_ALWAYS}) {'yield break' if is_iterator else f'return {value}'};")]
    expression = parts(body)[0]
    if value:
        opening, closing = ("", "") if expression.type == "throw_expression" else "()"
        return [insert(expression.start_byte, f"{_ALWAYS} ? {value} : {opening}"), insert(body.end_byte, closing)]
    opening = f"{{ if ({_ALWAYS}) return; "
    return [Edit(body.start_byte, body.start_byte + 2, opening), insert(raw.end_byte, " }")]


def _empty(returns: str, is_async: bool) -> str:
    name, inner = split_type(returns)
    if name in ("Task", "ValueTask") and inner:
        value = _empty(inner[0], False)
        made = f"{_TASK}.FromResult<{inner[0]}>({value})" if name == "Task" else f"new {returns}(result: {value})"
        return value if is_async else made
    if name == "Task":
        return f"{_TASK}.CompletedTask"
    if name in ("List", "HashSet", "Dictionary") and returns.endswith(">"):
        return f"new {returns}()"
    if name in ("IEnumerable", "IList", "ICollection", "IReadOnlyList", "IReadOnlyCollection") and returns[-1] == ">":
        return f"new System.Collections.Generic.List<{inner[0]}>()" if inner else "default!"
    return {"string": '""', "bool": "false", "int": "0"}.get(returns, "default!")


MUTATION = Mutation(
    gutter,
    is_slow=False,
    # Cart.cs(12,9): error CS0161: …
    build_error=r"\): error [A-Z]+\d+: |^CSC : error |^Build FAILED\.",
    is_debugging_aid=lambda function, _: function.name in ("ToString", "DebuggerDisplay"),
)
