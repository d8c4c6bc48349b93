"""Kotlin: an early `return`, or an `if` around an expression body whose type is declared or plain to see."""

from __future__ import annotations

import re
from collections.abc import Sequence

from denominator.languages._jvm import BUILD_ERROR
from denominator.languages._locating import NOT_FOUND
from denominator.languages.kotlin.grammar import Raw, after, each, lines, named, parts, root_of, title
from denominator.source.mutation.edits import Edit, Gutter, Mutation, Obstacle, no_value_of, only_gives, split_type
from denominator.source.mutation.functions import Target

_VALUES = {
    **dict.fromkeys(("Int", "Short", "Byte"), "0"),
    **dict.fromkeys(("String", "CharSequence"), '""'),
    **dict.fromkeys(("List", "Collection", "Iterable"), "emptyList()"),
    **dict.fromkeys(("Unit", "Any"), "Unit"),
    **{name: f"empty{name}()" for name in ("Set", "Map", "Sequence", "Array")},
    **{f"Mutable{name}": f"mutable{name}Of()" for name in ("List", "Set", "Map")},
    **{f"{name}Array": f"{name}Array(0)" for name in ("Int", "Long", "Byte", "Char", "Float", "Double", "Boolean")},
    "Long": "0L",
    "Float": "0f",
    "Double": "0.0",
    "Boolean": "false",
    "Char": r"'\u0000'",
}
_TYPE_OF_KIND = {
    **dict.fromkeys(("comparison_expression", "equality_expression", "check_expression"), "Boolean"),
    **dict.fromkeys(("conjunction_expression", "disjunction_expression", "boolean_literal"), "Boolean"),
    "string_literal": "String",
}
_NUMBERS = ("Int", "Long", "Float", "Double")
_LITERALS = {r"\d{1,9}": "Int", r"[\d_]+L": "Long", r"[\d_.]+[fF]": "Float", r"\d*\.\d+": "Double"}
_DEEPEST = 50


def gutter(path: str, text: str) -> Gutter:
    rules = ("function_declaration", "getter", "setter")
    found = root_of(text).find_all(any=[{"kind": kind} for kind in rules])
    return lambda function: _gut(_locate(found, function), text)


def _locate(found: Sequence[Raw], function: Target) -> Raw:
    for raw in found:
        (first, last), name = lines(raw), title(raw)
        is_named = raw.kind() != "function_declaration" or (name and name.text().strip("`") == function.name)
        if is_named and first >= function.first_line and last <= function.end_line and "function_body" in parts(raw):
            return raw
    raise Obstacle("it is a constructor, or " + NOT_FOUND)


def _gut(raw: Raw, text: str) -> list[Edit]:
    body = parts(raw)["function_body"]
    is_block = body.text().startswith("{")
    returns = _declared(raw) or ("Unit" if is_block else _inferred(named(body)[0], raw))
    if not returns:
        raise Obstacle("its return type is inferred, so no empty value of it can be written")
    value = "null" if returns.endswith("?") else _VALUES.get(split_type(returns)[0])
    if value is None or ("->" in returns and not returns.endswith(")?")):
        raise no_value_of(returns)
    if only_gives(body.text().removeprefix("="), value):
        return []
    start, end = (len(text[: at.index].encode()) for at in (body.range().start, body.range().end))
    if is_block:
        # The old body stays, so that no parameter or private function becomes unused.
        return [Edit(start + 1, start + 1, f" if (true) return {value};")]
    return [Edit(start + 1, start + 1, f" if (true) {value} else ("), Edit(end, end, ")")]


def _declared(raw: Raw) -> str:
    if raw.kind() == "setter":
        return "Unit"
    declared = after(raw, ":")
    if declared is None and raw.kind() == "getter":
        holders = (raw.parent(), *raw.prev_all())
        owner = next((one for one in holders if one and one.kind() == "property_declaration"), None)
        variable = parts(owner).get("variable_declaration") if owner else None
        declared = after(variable, ":") if variable else None
    return declared.text() if declared else ""


def _inferred(expression: Raw, function: Raw, depth: int = 0) -> str:
    """The type of a literal, a test, a parameter, or arithmetic on those. Empty if it is anything else."""
    kind = expression.kind()
    if kind == "simple_identifier":
        parameters = each(parts(function).get("function_value_parameters"), ("parameter",))
        return next((named(one)[-1].text() for one in parameters if named(one)[0].text() == expression.text()), "")
    if kind in ("additive_expression", "multiplicative_expression", "parenthesized_expression") and depth < _DEEPEST:
        operands = [_inferred(one, function, depth + 1) for one in named(expression)]
        if operands[0] == "String" or len(operands) == 1:
            return operands[0]
        return max(operands, key=_NUMBERS.index) if set(operands) <= set(_NUMBERS) else ""
    literal = next((name for form, name in _LITERALS.items() if re.fullmatch(form, expression.text())), "")
    return _TYPE_OF_KIND.get(kind, literal)


MUTATION = Mutation(
    gutter, is_slow=False, build_error=BUILD_ERROR, is_debugging_aid=lambda function, _: function.name == "toString"
)
