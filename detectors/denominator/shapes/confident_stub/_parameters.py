"""The options that a working function takes from its callers, and then never looks at or only logs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from denominator.api import (
    Analysis,
    Definition,
    Function,
    Kind,
    Modifier,
    Module,
    Variable,
    regex,
    top_level,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub._arguments import SUPPLIED, is_entry
from denominator.shapes.confident_stub._edits import FEWEST_LINES, HOLDERS, LOOKUPS, SECRETS, STEERING, SWITCHES
from denominator.shapes.confident_stub._inputs import KNOWN_IDLE, SCALAR, start_of_comments
from denominator.shapes.confident_stub._passing import is_logged

# Its signature is not the function's own choice.
_BOUND = (
    *(Modifier.TEST, Modifier.TEST_ONLY, Modifier.SUITE),
    *(Modifier.ABSTRACT, Modifier.INTERFACE, Modifier.CONDITIONAL),
)
_ALL_AT_ONCE = regex(r"\b(?:locals|vars|currentframe)\(\)|\barguments[\[.)]")
_DOC_STRING = regex("\"\"\"|'''")
# The `limit` of `search(limit=10)` and of `{ limit: 10 }` is another's name.
_FIXED_ARGUMENT = regex(r"(?<=[(,{])\s*\w+(?:=|: )(?=[\d\"']|(?:[tT]rue|[fF]alse|None|null|nil)\b)")
# `_ = limit`, `let _ = limit;`, `void limit;`
_DISCARD = regex(r"(?m)^[ \t]*(?:(?:let )?_ = &?|void )\w+;?\s*$")
_CHOICES = HOLDERS | vocabulary("bool boolean option optional filter filters")
_LOGGERS = vocabulary("log logger logging slog console tracing")


class IdleParameter(NamedTuple):
    """One that `is_optional` has a default, so no caller's fixed order of arguments can have asked for it."""

    function: str
    name: str
    line: int
    is_optional: bool
    is_logged: bool
    builds_plain_type: bool
    is_method: bool
    is_override: bool


def _find(module: Module) -> Iterator[IdleParameter]:
    code = module.code.split("\n")
    for each in module.definitions:
        if not each.parameters or each.end_line - each.line < FEWEST_LINES or each.is_under(*_BOUND):
            continue
        if not each.body.children or (
            Modifier.SPECIAL in each.modifiers and Modifier.CONSTRUCTOR not in each.modifiers
        ):
            continue
        start = each.body.children[0].line
        header, body = "\n".join(code[each.line - 1 : start - 1]), "\n".join(code[start - 1 : each.end_line])
        header, body = _DOC_STRING.split(header)[0], _DISCARD.sub("", _FIXED_ARGUMENT.sub("", body))
        built = each.owner if Modifier.CONSTRUCTOR in each.modifiers else None
        fields = {field.name for field in built.fields} if built else ()
        for parameter in each.parameters:
            name = parameter.name
            if not name.isidentifier() or name in fields or SUPPLIED.search(name.lstrip("_") or name):
                continue
            is_optional = parameter.value.kind != Kind.ABSENT or bool(re.search(rf"\b{name}(?: = |\?:)", header))
            is_option = is_optional or _is_an_option(parameter)
            if not (is_option or _is_a_filter(parameter, each)):
                continue
            word = re.compile(rf"(?<!\w)(?<![^.]\.){name}\b")
            declared, count = list(word.finditer(header)), len(word.findall(body))
            if len(declared) != 1 or count > 2 or _ALL_AT_ONCE.search(body) or _is_excused(module, each, name, start):
                continue
            function = top_level(module).defined(each)
            if (
                function
                and not is_entry(function)
                and (not count or (is_option and _is_only_logged(function, name, count)))
            ):
                line = each.line + header.count("\n", 0, declared[0].start())
                is_plain, is_method = bool(built and not built.bases), each.name != each.qualified and not each.is_local
                traits = is_optional, bool(count), is_plain, is_method, each.is_under(Modifier.OVERRIDE)
                yield IdleParameter(each.qualified, name, line, *traits)


IDLE_PARAMETERS = Analysis(IdleParameter, _find, eager=False)


def _is_an_option(parameter: Variable) -> bool:
    """Whether it chooses what the function does. It may well have no need of the other things that it is told."""
    said, nodes = words(parameter.name), list(parameter.type.walk())
    kind = next((words(node.text)[-1:] for node in nodes if node.text), ())
    is_choice = sum(node.kind == Kind.STRING for node in nodes) > 1 or not _CHOICES.isdisjoint(kind)
    return is_choice or (len(said) > 1 and said[0] in SWITCHES | {"on"}) or not (STEERING | SECRETS).isdisjoint(said)


def _is_a_filter(parameter: Variable, function: Definition) -> bool:
    """A plain value that a lookup is given can only be meant to narrow it."""
    is_plain = any(SCALAR.fullmatch(node.text) for node in parameter.type.walk()) and not parameter.name.startswith("_")
    return is_plain and not LOOKUPS.isdisjoint(words(function.name)[:1])


def _is_excused(module: Module, function: Definition, name: str, start: int) -> bool:
    """Whether its signature, or what is written of the parameter, says that it does nothing."""
    first = start_of_comments(module, function.first_line)
    lines = module.lines[first : function.end_line]
    about = (
        line for at, text in enumerate(lines) if name.lstrip("_") in text for line in lines[max(at - 1, 0) : at + 2]
    )
    return any(map(KNOWN_IDLE.search, [*module.lines[first : start - 1], *about]))


def _is_only_logged(function: Function, name: str, count: int) -> bool:
    """Whether all `count` mentions stand in the trace of a function that has other work."""
    nodes = [node for node in function.uses.get(name, ()) if node.kind == Kind.NAME]
    lines = {node.line for node in nodes if is_logged(node, function)}
    mentions = sum(len(re.findall(rf"\b{name}\b", function.module.lines[line - 1])) for line in lines)
    is_traced = all(is_logged(node, function) for node in nodes) and mentions >= count
    return is_traced and len(function.body.children) > len(lines) and _LOGGERS.isdisjoint(words(function.name))
