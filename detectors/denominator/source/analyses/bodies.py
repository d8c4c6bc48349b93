"""Functions in production code that do no work, and the types that hold them."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator
from typing import NamedTuple

from denominator.patterns import regex
from denominator.source.analyses._canned import field_names, strings
from denominator.source.analyses._idle import Idleness, Outcome, Trait
from denominator.source.analysis import Analysis
from denominator.source.module import Definition, Modifier, Module, Variable
from denominator.source.roles import is_production_path
from denominator.source.syntax import Kind, last_name

__all__ = ["HOLLOW_FUNCTIONS", "TYPES", "HollowFunction", "Outcome", "Trait", "TypeOutline"]


class HollowFunction(NamedTuple):
    """A function that at most logs and sleeps before its `outcome`. `remarks` are the comments in and above it.

    A route's unnamed handler is called by its method and path, as in `POST /orders`. An open one is `open` or
    `protected`. `fields` name the parts of a record that it returns.
    """

    qualified: str
    line: int
    end_line: int
    outcome: str
    traits: tuple[str, ...]
    message: str
    fields: tuple[str, ...]
    has_parameters: bool
    is_method: bool
    is_local: bool
    is_route: bool
    is_open: bool
    decorators: tuple[str, ...]
    modifiers: tuple[str, ...]
    doc: str
    remarks: str
    holds_a_comment: bool


class TypeOutline(NamedTuple):
    """A type with its methods' names, less those that the language calls and those that need no body."""

    qualified: str
    line: int
    end_line: int
    bases: tuple[str, ...]
    methods: tuple[str, ...]
    is_interface: bool
    is_local: bool
    doc: str


_MOST_LINES = 60
_COMMENT_MARK = regex(r"#|//|/\*|\*/")
_ROUTE = regex(r"\.(?:get|post|put|patch|delete)\(\s*['\"`]/")
_OPEN = regex(r"^\s*(?:\w+ )*?(?:open|protected) |\bopen fun")
_PLATFORM_ONLY = regex(r"^//go:build .*!", re.MULTILINE)


def _hollow_functions(module: Module) -> Iterator[HollowFunction]:
    if not is_production_path(module.path):
        return
    routes = list(_routes(module))
    is_fallback = module.language == "go" and bool(_PLATFORM_ONLY.search(module.text, 0, 1000))
    lines = module.lines
    for function in [*module.definitions, *routes]:
        if function.is_type or function.end_line - function.line > _MOST_LINES or _needs_no_body(function):
            continue
        body = Idleness(function, module.language)
        if not body.outcome or function.is_under(Modifier.TEST_ONLY, Modifier.TEST):
            continue
        remarks = _remarks(module, function, lines)
        yield HollowFunction(
            qualified=function.qualified,
            line=function.line,
            end_line=function.end_line,
            outcome=body.outcome,
            traits=tuple(sorted(body.traits)),
            message=strings(body.ending) if body.outcome == Outcome.LOUD else "",
            fields=field_names(body.ending),
            has_parameters=bool(function.parameters),
            is_method=bool(function.receiver or (function.owner and function.owner.is_type)),
            is_local=function.is_local,
            is_route=function in routes,
            is_open=bool(_OPEN.search(lines[function.line - 1])),
            decorators=tuple(map(last_name, function.decorators)),
            modifiers=tuple(sorted(function.modifiers | ({Modifier.CONDITIONAL} if is_fallback else set()))),
            doc=function.doc,
            remarks=remarks,
            holds_a_comment=bool(remarks)
            and _comments_until(module, function.end_line) > _comments_until(module, function.line - 1),
        )


def _types(module: Module) -> Iterator[TypeOutline]:
    for each in module.definitions if is_production_path(module.path) else ():
        if each.is_type and not each.is_under(Modifier.TEST_ONLY, Modifier.TEST):
            methods = tuple(
                member.name
                for member in module.members(each)
                if not (member.is_type or Modifier.SPECIAL in member.modifiers or _needs_no_body(member))
            )
            bases = tuple(map(last_name, each.bases))
            is_interface = bool(each.modifiers & {Modifier.INTERFACE, Modifier.ABSTRACT})
            yield TypeOutline(
                each.qualified, each.line, each.end_line, bases, methods, is_interface, each.is_local, each.doc[:400]
            )


HOLLOW_FUNCTIONS = Analysis(HollowFunction, _hollow_functions)
TYPES = Analysis(TypeOutline, _types)


def _routes(module: Module) -> Iterator[Definition]:
    """The handlers in top-level calls such as `app.post("/orders", (req, res) => …)`."""
    if module.language not in ("javascript", "typescript") or not _ROUTE.search(module.text):
        return
    for call in module.body.children:
        if call.kind == Kind.CALL and len(call.children) > 2 and call.children[-1].kind == Kind.LAMBDA:
            method, path = last_name(call), call.children[1]
            if path.kind == Kind.STRING and _ROUTE.match(f".{method}('{path.text}"):
                parameters, body = call.children[-1].children
                name = f"{method.upper()} {path.text}"
                given = [Variable(each.text) for each in parameters.children]
                yield Definition(name, name, False, None, call.line, call.line, call.end_line, body, parameters=given)


def _remarks(module: Module, function: Definition, lines: list[str]) -> str:
    first = function.first_line
    if not any(map(_COMMENT_MARK.search, lines[max(first - 2, 0) : function.end_line])):
        return ""
    found = []
    for at in reversed(range(_comments_until(module, function.end_line))):
        comment = module.comments[at]
        if comment.end_line < first - 1:
            break
        if first <= comment.line <= function.end_line or (comment.own_line and comment.end_line == first - 1):
            first = min(first, comment.line)
            if comment.line >= function.first_line or comment.text not in function.doc:
                found.append(comment.text)
    return "\n".join(reversed(found))


def _comments_until(module: Module, line: int) -> int:
    """How many start on this line or above it."""
    return bisect.bisect(module.comments, line, key=lambda comment: comment.line)


def _needs_no_body(function: Definition) -> bool:
    in_interface = function.owner is not None and Modifier.INTERFACE in function.owner.modifiers
    return in_interface or Modifier.ABSTRACT in function.modifiers
