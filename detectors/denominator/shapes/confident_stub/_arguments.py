"""What a route, a command or a tool takes from its caller and then drops, or only repeats."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from denominator.api import (
    Analysis,
    Function,
    Kind,
    Module,
    Node,
    last_name,
    names,
    regex,
    top_level,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub._edits import STEERING
from denominator.shapes.confident_stub._inputs import is_known_idle

_ENTRY_DECORATORS = vocabulary("command tool option")
# What a framework hands over, whether or not it is wanted.
SUPPLIED = regex(
    r"(?i)^_|^(?:ctx|context|req|request|res|response|next|kwargs|args|self|cls|db|session|auth\w*|\w*user|principal)$"
)
_INJECTION = regex(r"Depends|Security|Header|Cookie|callback|is_eager|expose_value|noqa|Inject")
_PLAIN_TYPE = regex(
    r"(?i)int(?:eger)?|long|double|float|number|bool(?:ean)?|str(?:ing)?|path|list|literal|optional|annotated"
)
# req.body, request.args, r.URL.Query(), arguments
_REQUESTS = vocabulary("req request r c ctx")
_REQUEST_PARTS = vocabulary("body query json get_json args form GET POST data Query DefaultQuery FormValue arguments")
_PARSED = vocabulary("searchParams body payload arguments args")
_SETTINGS = vocabulary("options opts kwargs params input config settings")
_PRINTING = vocabulary("print println printf echo secho log debug info warn warning trace")
_REPLYING = vocabulary("json jsonify send JSON JSONResponse JsonResponse ok")
_CARRYING = frozenset({Kind.PAIR, Kind.MAP, Kind.TEMPLATE, Kind.KEYWORD, Kind.AWAIT})
_CONVERTING = vocabulary("int float bool str Number Boolean parseInt parseFloat String min max")


class Dropped(NamedTuple):
    function: str
    name: str
    line: int
    is_repeated: bool


def _find(module: Module) -> Iterator[Dropped]:
    code = module.code.split("\n")
    for function in top_level(module).walk():
        if function.callable and not function.is_test_code and _has_steps(function.body):
            for name, line in dict([*_parameters(function), *_request_fields(function)]).items():
                uses = _uses(function, name, code)
                is_repeated = bool(uses) and _steers(function, name) and _serves(function, name)
                is_idle = uses is not None and (not uses or is_repeated)
                if is_idle and not SUPPLIED.search(name) and not is_known_idle(module, line, line):
                    yield Dropped(function.qualified, name, line, is_repeated)


DROPPED = Analysis(Dropped, _find, eager=False)


def _has_steps(body: Node) -> bool:
    """Many a handler is one `try` around all that it does."""
    return len(body.children) > 1 or any(
        each.kind in (Kind.TRY, Kind.WITH, Kind.IF, Kind.SWITCH) for each in body.children
    )


def is_entry(function: Function) -> bool:
    """Whether a decorator makes it a route, a command or a tool."""
    decorators = function.definition.decorators if function.definition else ()
    marks = {word for each in decorators for word in words(last_name(each))[-1:]}
    return bool(decorators and function.route) or not marks.isdisjoint(_ENTRY_DECORATORS)


def _parameters(function: Function) -> Iterator[tuple[str, int]]:
    definition, lines = function.definition, function.module.lines
    if not definition:
        return
    header = "\n".join(lines[definition.first_line - 1 : definition.line])
    if not is_entry(function) or any(last_name(node) in ("locals", "get_current_context") for node in function.nodes):
        return
    first = function.body.children[0].line
    for each in definition.parameters:
        name = re.escape(each.name)
        line = next(
            (n for n in range(definition.line, first) if re.search(rf"\b{name}\b", lines[n - 1])), definition.line
        )
        said = " ".join(node.text for part in (each.type, each.value) for node in part.walk())
        type_name = next((node.text for node in each.type.walk() if node.kind == Kind.NAME), "str")
        is_in_path = re.search(rf"[{{<:]{name}\b", header)
        if _PLAIN_TYPE.fullmatch(type_name) and not (is_in_path or _INJECTION.search(said + lines[line - 1])):
            yield each.name, line


def _steers(function: Function, name: str) -> bool:
    """Whether a value is meant to change the work, by its name or because it is a switch."""
    values = (each.value for each in function.assignments.get(name, ()))
    has_default = any(each.kind == Kind.BOOLEAN for value in values for each in value.children[1:])
    return has_default or not STEERING.isdisjoint(words(name))


def _serves(function: Function, name: str) -> bool:
    """Whether a value comes from outside. To return or print a setting may be all that a function is for."""
    values = [each.value for each in function.assignments.get(name, ())]
    return not any(_SETTINGS.intersection(names(node)[:2]) for value in values for node in value.walk())


def _request_fields(function: Function) -> Iterator[tuple[str, int]]:
    decoded = set[str]()
    for node in function.nodes:
        is_binding = node.kind == Kind.DECLARE or (node.kind == Kind.ASSIGN and node.text == "=")
        if is_binding and _is_from_request(node.children[-1], decoded):
            target = node.children[0]
            if target.kind == Kind.NAME and last_name(node.children[-1]) in _REQUEST_PARTS:
                decoded.add(target.text)
            parts = list(target.children) if target.kind == Kind.LIST else [target]
            # To name a field beside `...rest` is a way to leave it out.
            if "..." not in "".join(function.module.lines[node.line - 1 : target.end_line]):
                yield from (
                    (each.text, each.line or node.line)
                    for each in parts
                    if each.kind == Kind.NAME and function.declares(each.text)
                )


def _is_from_request(value: Node, decoded: set[str]) -> bool:
    """`decoded` are the variables that hold a whole part of the request."""
    while value.kind == Kind.BINARY or (
        value.kind == Kind.CALL and last_name(value) in _CONVERTING and value.children[1:]
    ):
        value = value.children[value.kind == Kind.CALL]
    chain = names(value)
    chain = chain[1:] if chain[0] in ("self", "this") and _SETTINGS.intersection(chain[1:2]) else chain
    return (chain[0] in _REQUESTS and not _REQUEST_PARTS.isdisjoint(chain[1:3])) or (
        chain[0] in _PARSED | _SETTINGS | decoded
        and ((len(chain) < 3 and value.kind != Kind.CALL) or chain[1:] == ("get",))
    )


def _uses(function: Function, name: str, code: list[str], depth: int = 2) -> list[Node] | None:
    """The places that only repeat a variable, or None if anything does more with it."""
    found, seen = [], set()
    for inner in function.walk():
        for node in inner.nodes:
            if node.kind != Kind.NAME or node.text != name:
                continue
            seen.add(node.line)
            above = list(inner.ancestors(node))
            binding = next((each for each in above if each.kind in (Kind.ASSIGN, Kind.DECLARE)), None)
            if binding and any(each is node for each in binding.children[0].walk({Kind.MEMBER, Kind.INDEX})):
                seen.update(range(binding.line, binding.end_line + 1))
            elif _only_repeats(above):
                found.append(node)
            elif binding and depth and _is_only_converted(binding) and binding.children[0].text != name:
                further = _uses(function, binding.children[0].text, code, depth - 1)
                if further is None:
                    return None
                found += further
            else:
                return None
    # The tree drops some uses, such as those in a macro or a plain string's placeholders.
    pattern = re.compile(rf"(?<![\w.\"']){re.escape(name)}\b")
    lines = range(function.body.children[0].line, function.end_line + 1)
    return None if any(pattern.search(code[line - 1]) for line in lines if line not in seen) else found


def _is_only_converted(binding: Node) -> bool:
    calls = (node for node in binding.children[-1].walk() if node.kind == Kind.CALL)
    return binding.children[0].kind == Kind.NAME and all(last_name(each) in _CONVERTING for each in calls)


def _only_repeats(above: list[Node]) -> bool:
    holder = next((each for each in above if each.kind not in _CARRYING), None)
    if holder is None or (holder is above[0] and holder.kind != Kind.CALL):
        return False
    return holder.kind == Kind.RETURN or (holder.kind == Kind.CALL and last_name(holder) in _PRINTING | _REPLYING)
