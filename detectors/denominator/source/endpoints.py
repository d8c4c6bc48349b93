"""The functions of a file that `handlers` can name: declared ones, and those that a call gives a route."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from denominator.patterns import regex
from denominator.source.aliases import chain_of, ends_like, is_like, segments
from denominator.source.flow.functions import Function, top_level
from denominator.source.module import Modifier, Module
from denominator.source.syntax import Kind, Node, last_name

_VERB = regex(r"(?i)(?:map)?(get|post|put|patch|delete|head|options|all|any|route|handle|handlefunc|add_api_route)")
_CALLABLE = frozenset({Kind.NAME, Kind.MEMBER, Kind.LAMBDA, Kind.CALL})
_NO_HANDLERS = frozenset({Modifier.ABSTRACT, Modifier.CONSTRUCTOR, Modifier.SPECIAL, Modifier.TEST_ONLY})


class Endpoint(NamedTuple):
    """`call` registers it in `scope`, as `router.get("/a", list)` does. `function` is None if it is not in the file."""

    name: str
    line: int
    scope: Function
    function: Function | None
    call: Node | None = None

    @property
    def path(self) -> str:
        return self.scope.module.path

    @property
    def marks(self) -> list[Node]:
        """Its decorators, annotations and attributes, and the call that registers it."""
        definition = self.function.definition if self.function else None
        return [*([self.call] if self.call else []), *(definition.decorators if definition else ())]

    @property
    def route(self) -> str:
        """`GET /orders`, or nothing."""
        return next(filter(None, map(route_of, self.marks)), "") or (self.function.route if self.function else "")

    def is_named(self, pattern: str) -> bool:
        names = [self.name, self.name.rpartition(".")[2]] if self.name != self.route else [self.name]
        return any(is_like(pattern.replace("::", "."), name) for name in names)

    def is_marked(self, pattern: str) -> bool:
        wanted = segments(pattern.strip("@#[]"))
        chains = list(map(chain_of, self.marks))
        # `router.route("/a").get(…)` is a `router.get`.
        chains += [(chain[0], chain[-1]) for chain in chains if len(chain) > 2]
        return any(ends_like(wanted, chain) for chain in chains)


def route_of(call: Node) -> str:
    """`GET /orders` for a call or a decorator that routes it, and otherwise nothing."""
    verb = _VERB.fullmatch(last_name(call)) if call.kind == Kind.CALL else None
    while verb and call.kind in (Kind.CALL, Kind.MEMBER):
        first = call.children[1] if len(call.children) > 1 else call
        if first.kind == Kind.STRING and (first.text.startswith("/") or " /" in first.text):
            return f"{verb[1].upper()} {first.text}"
        call = call.children[0]
    return ""


def registrations_in(scope: Function) -> Iterator[Node]:
    """The calls in a function's own body that give a route to their last argument."""
    for node in scope.nodes:
        if node.kind == Kind.CALL and len(node.children) > 1 and node.children[-1].kind in _CALLABLE and route_of(node):
            # A client's `api.post("/a", body)` looks the same, but its answer is used.
            is_used = scope.above(node).kind in (Kind.AWAIT, Kind.RETURN, Kind.DECLARE, Kind.ASSIGN)
            if node.children[-1].kind == Kind.LAMBDA or not is_used:
                yield node


def endpoints_of(module: Module) -> list[Endpoint]:
    """In source order. A function that is registered twice is there twice."""
    functions, found = list(top_level(module).walk()), []
    for scope in functions:
        for call in registrations_in(scope):
            handler = call.children[-1]
            function = scope.inner.get(handler) or scope.helper(handler)
            name = function.qualified if function and function.definition else route_of(call)
            found.append(Endpoint(name, call.line, scope, function, call))
    registered = {each.function for each in found}
    for function in functions:
        definition = function.definition
        if not (definition and function.callable and function.parent) or function in registered:
            continue
        if _NO_HANDLERS.isdisjoint(definition.modifiers) and (not definition.is_local or function.route):
            found.append(Endpoint(definition.qualified, definition.line, function.parent, function))
    return sorted(found, key=lambda each: each.line)
