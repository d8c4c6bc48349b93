"""Routes and methods that are there to change something, and answer with what they looked up or were given."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import (
    Definition,
    Function,
    Kind,
    Modifier,
    Module,
    Node,
    Role,
    activities_of,
    functions_of,
    last_name,
    lines_with,
    names,
    regex,
    top_level,
    words,
)
from denominator.shapes.confident_stub._fakes import (
    FAIL_IF_NEW,
    WARN_IF_NEW,
    Fake,
    fake,
    is_meant_to_pretend,
    promises_a_write,
    title_of,
)
from denominator.shapes.confident_stub._names import is_a_keeper
from denominator.shapes.confident_stub._replies import follows_work
from denominator.shapes.confident_stub._verdicts import admits_failure

_ROUTE_CUES = ("put", "patch", "delete")
# `@app.put("/a")`, `@PutMapping`, `[HttpPut]`, `function PUT(`, `methods=["PUT"]`, `"PUT /a"`
_CHANGING_ROUTE = regex(
    r"""(?i:put|patch|delete)(?:\(\s*["']/|Mapping)|\[Http|\b(?:PUT|PATCH|DELETE)(?: ?[(=/]|["']\])"""
)
CHANGING_METHODS = ("PUT", "PAT", "DEL")
_CHANGES = ("update", "delete", "save", "cancel", "remove")


def unmade_changes(module: Module) -> Iterator[Fake]:
    return (found for function in _owing_a_change(module) for found in _unchanging(function))


def _owing_a_change(module: Module) -> Iterator[Function]:
    """The PUT, PATCH and DELETE routes, whose mark may stand two lines above them, and a service's like methods."""
    lines = (line + below for line in lines_with(module, _ROUTE_CUES, _CHANGING_ROUTE) for below in range(3))
    yield from (each for each in functions_of(module, lines) if each.route[:3] in CHANGING_METHODS)
    methods = map(top_level(module).defined, filter(_is_owed_by_a_service, module.definitions))
    yield from (each for each in methods if each and not each.route)


def _unchanging(function: Function) -> Iterator[Fake]:
    if not function.body.children or not promises_a_write(function) or follows_work(function):
        return
    activities, last = activities_of(function), function.body.children[-1]
    is_looked_up = any(each.role == Role.READ and _is_a_lookup(each.node) for each in activities)
    works = any(each.role in (Role.WORK, Role.STATE) for each in activities)
    if works or not (is_looked_up or _hands_back(last, function)):
        return
    if last.kind in (Kind.RETURN, Kind.CALL) and not admits_failure(last) and not is_meant_to_pretend(last, function):
        yield fake(
            last,
            function,
            FAIL_IF_NEW if function.route else WARN_IF_NEW,
            f"{title_of(function)} writes nothing, and answers as if it had made the change",
        )


def _hands_back(last: Node, function: Function) -> bool:
    """`return { id, ...changes }`, from a method that its callers wait for."""
    record = last.children[-1].children if last.kind == Kind.RETURN else ()
    is_copied = any(each.kind == Kind.SPREAD and each.children[0].text in function.parameters for each in record)
    return is_copied and function.definition is not None and Modifier.ASYNC in function.definition.modifiers


def _is_owed_by_a_service(known: Definition) -> bool:
    owner, _, name = known.qualified.rpartition(".")
    return (
        (is_a_keeper(owner) or owner.endswith(("Service", "ServiceImpl")))
        and name.lower().startswith(_CHANGES)
        and not known.is_type
    )


def _is_a_lookup(call: Node) -> bool:
    return len(names(call)) > 1 and words(last_name(call))[0] in ("find", "get", "query", "first")
