"""Whether a function is called on the way through a handler: by its body, decorators, parameters or router."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from denominator.patterns import regex
from denominator.source.aliases import Aliases, Chain, chain_of, ends_like, segments, values_of
from denominator.source.endpoints import Endpoint, registrations_in, route_of
from denominator.source.flow.functions import Function, top_level
from denominator.source.flow.liveness import live_children
from denominator.source.index import SourceIndex
from denominator.source.module import Modifier
from denominator.source.roles import is_test_path
from denominator.source.symbols import Symbol, Symbols
from denominator.source.syntax import Kind, Node, last_name
from denominator.source.words import vocabulary

_MIDDLEWARE = vocabulary("use Use add_middleware addHook before_request")
_MOUNTS = vocabulary("use Mount mount include_router register_blueprint")
_HOOKS = vocabulary("before_request before_app_request middleware")
_MAY_WIRE = regex(rf"\b(?:{'|'.join(sorted(_MOUNTS))})\(|\(\s*[\"'](?:[A-Z]+ )?/")
_NAMES = (Kind.NAME, Kind.MEMBER)

_Use = tuple[Node, Node, Function]
"""A call that mounts a router or registers a handler, the argument that names it, and where the call stands."""


class Guard:
    """One function that handlers must call.

    In a body only a call counts. In wiring, which a framework reads, being named is enough: `Depends(require_user)`.
    """

    def __init__(self, pattern: str, source: SourceIndex, aliases: Aliases) -> None:
        self._wanted = segments(pattern)
        self._aliases = aliases
        self._symbols = Symbols(source)
        self._seen: set[object] = set()

    def covers(self, endpoint: Endpoint) -> bool:
        self._seen.clear()
        function, scope, call = endpoint.function, endpoint.scope, endpoint.call
        if function and self._enters(function, is_injected=True):
            return True
        if call:
            return self._is_registered_behind(call, scope, call.children[1:])
        owners = (each.definition for each in scope.outwards() if each.definition and each.definition.is_type)
        if any(self._is_wired(mark, scope) for owner in owners for mark in owner.decorators):
            return True
        routers = [mark for mark in endpoint.marks if len(chain_of(mark)) > 1]
        if any(self._is_behind(chain_of(mark)[:-1], scope, endpoint.line, endpoint.route) for mark in routers):
            return True
        uses = self._uses.get((endpoint.path, endpoint.name.rpartition(".")[2]), ()) if not endpoint.marks else ()
        return self._all_behind(uses)

    def _is_new(self, *key: object) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _is_it(self, chain: Chain, scope: Function) -> bool:
        meanings = self._aliases.meanings(chain, scope)
        if not any(ends_like(self._wanted, each.chain) for each in meanings):
            return False
        found = (home.helper(Node(Kind.NAME, name[0], 0, 0)) for name, home in meanings if home and len(name) == 1)
        return not any(map(self._is_decoy, filter(None, found)))

    def _is_decoy(self, function: Function) -> bool:
        """Whether it does nothing, under the name of a function elsewhere that does."""
        if not _is_hollow(function.body):
            return False
        files = self._aliases.files
        paths = (path for path in files.sources if function.name in files.text(path) and not is_test_path(path))
        modules = filter(None, map(self._aliases.module, paths))
        return any(not _is_hollow(each.body) for module in modules for each in module.named(function.name))

    def _enters(self, function: Function, *, is_injected: bool = False, is_wrapper: bool = False) -> bool:
        """Only a framework fills in parameters. A wrapper, such as a decorator, also runs the functions inside it."""
        if not self._is_new(function, is_injected, is_wrapper):
            return False
        outer = function.parent or function
        if definition := function.definition:
            wiring = _in_effect(definition.decorators, outer)
            for each in definition.parameters if is_injected else ():
                wiring += [each.type, *([each.value] if each.value.kind == Kind.CALL else [])]
            if any(self._is_wired(each, outer) for each in wiring):
                return True
        if is_wrapper and any(
            self._enters(each, is_injected=True, is_wrapper=True) for each in function.inner.values()
        ):
            return True
        pending = [function.body]
        while pending:
            node = pending.pop()
            if node.kind == Kind.CALL and self._calls(node, function):
                return True
            if node.kind not in (Kind.LAMBDA, Kind.DEFINITION):
                pending += live_children(node)
        return False

    def _calls(self, call: Node, scope: Function) -> bool:
        callee = call.children[0]
        if self._is_it(chain_of(callee), scope):
            return True
        callbacks = [scope.inner[each] for each in call.children if each in scope.inner]
        return any(self._enters(each) for each in (*callbacks, *self._functions(callee, scope)) if each.callable)

    def _is_wired(self, wiring: Node, scope: Function) -> bool:
        if not self._is_new(wiring):
            return False
        if wiring.kind == Kind.LAMBDA:
            return self._enters(scope.inner.get(wiring) or Function(scope.module, wiring, scope), is_wrapper=True)
        if wiring.kind not in _NAMES:
            return any(self._is_wired(each, scope) for each in wiring.children)
        chain = chain_of(wiring)
        if self._is_it(chain, scope):
            return True
        for function in self._functions(wiring, scope):
            called = [function] if function.callable else filter(_is_special, function.inner.values())
            if any(self._enters(each, is_injected=True, is_wrapper=True) for each in called):
                return True
        if any(self._is_wired(value, home) for value, home in self._values(chain, scope)):
            return True
        return (
            wiring.kind == Kind.MEMBER
            and wiring.children[0].kind == Kind.CALL
            and (self._is_wired(wiring.children[0], scope))
        )

    def _values(self, chain: Chain, scope: Function) -> Iterator[tuple[Node, Function]]:
        for name, home in self._aliases.meanings(chain, scope):
            if home and len(name) == 1:
                yield from values_of(name[0], home)

    def _functions(self, node: Node, scope: Function) -> Iterator[Function]:
        """The project's functions and types that a name may mean."""
        if helper := scope.helper(node):
            yield helper
            return
        chain = chain_of(node)
        for name, home in self._aliases.meanings(chain, scope):
            if home and len(name) == 1 and (helper := home.helper(Node(Kind.NAME, name[0], 0, 0))):
                yield helper
                return
        symbol = self._symbols.lookup(scope.module, chain)
        for module, definition in [symbol] if symbol else self._methods(chain, scope):
            if function := top_level(module).defined(definition):
                yield function

    def _methods(self, chain: Chain, scope: Function) -> Iterable[Symbol]:
        """An inherited method, or that of a field or parameter whose type is declared."""
        method = next((each.definition for each in scope.outwards() if each.definition), None)
        if method is None:
            return ()
        owner = (
            self._symbols.lookup(scope.module, tuple(method.qualified.split(".")[:-1]))
            if "." in method.qualified
            else None
        )
        is_own = scope.is_own_object(Node(Kind.NAME, chain[0], 0, 0))
        *holders, name = chain[1:] if is_own and len(chain) > 1 else chain
        if not holders:
            return self._symbols.methods(owner, name) if owner and (is_own or scope.idioms.implicit_receiver) else ()
        for each in [*method.parameters, *(self._symbols.fields(owner) if owner else ())]:
            declared = last_name(each.type) or each.constructed
            if [each.name] == holders and declared and (kind := self._symbols.lookup(scope.module, (declared,))):
                return self._symbols.methods(kind, name)
        return ()

    def _is_registered_behind(self, call: Node, scope: Function, arguments: Iterable[Node]) -> bool:
        """By middleware among the arguments, along the chain of calls, in a block around it, or on its router."""
        if self._is_it(chain_of(call), scope) or any(self._is_wired(each, scope) for each in arguments):
            return True
        link = call.children[0]
        while link.kind in (Kind.MEMBER, Kind.CALL):
            if self._adds_it(link, scope):
                return True
            link = link.children[0]
        link = call
        while (above := scope.above(link)).kind in (Kind.MEMBER, Kind.CALL) and above.children[0] is link:
            link = above
            if self._adds_it(link, scope):
                return True
        blocks = (each for each in scope.outwards() if each.holder.kind == Kind.CALL)
        if any(self._is_it(chain_of(each.holder), each.parent or each) for each in blocks):
            return True
        return self._is_behind(chain_of(call)[:1], scope, call.line, route_of(call))

    def _adds_it(self, link: Node, scope: Function) -> bool:
        """For one call of a chain. The middleware of one route there says nothing of the next."""
        if link.kind != Kind.CALL or route_of(link):
            return False
        return self._is_it(chain_of(link), scope) or any(self._is_wired(each, scope) for each in link.children[1:])

    def _is_behind(self, router: Chain, scope: Function, line: int, route: str) -> bool:
        """Whether a router guards what is added to it on this line."""
        if not self._is_new(router, scope, line):
            return False
        for name, home in self._aliases.meanings(router, scope):
            if not home or len(name) != 1:
                continue
            for value, maker in values_of(name[0], home):
                if value.kind == Kind.CALL and self._is_registered_behind(value, maker, value.children[1:]):
                    return True
            before = line if home.module is scope.module else home.end_line
            if self._has_middleware(name[0], home, before, route.partition(" ")[2]):
                return True
            path = home.module.path
            if self._all_behind([*self._uses.get((path, name[0]), ()), *self._uses.get((path, ""), ())]):
                return True
        return False

    def _has_middleware(self, router: str, scope: Function, line: int, path: str) -> bool:
        for function in scope.outwards():
            for node in function.nodes:
                if node.kind != Kind.CALL or last_name(node) not in _MIDDLEWARE or chain_of(node)[0] != router:
                    continue
                prefixes = [it.text for it in node.children[1:2] if it.kind == Kind.STRING and it.text[:1] == "/"]
                applies = all(f"{path}/".startswith(f"{prefix.rstrip('/*')}/") for prefix in prefixes)
                # `use` only applies to the routes after it.
                is_in_time = node.line < line or last_name(node).lower() != "use"
                if applies and is_in_time and any(self._is_wired(each, function) for each in node.children[1:]):
                    return True
            for hook in function.inner.values():
                marks = map(chain_of, hook.definition.decorators if hook.definition else ())
                if any(mark[0] == router and mark[-1] in _HOOKS for mark in marks) and self._enters(hook):
                    return True
        return False

    def _all_behind(self, uses: Iterable[_Use]) -> bool:
        """One open way in is enough to get past the guard."""
        verdicts = []
        for call, argument, scope in uses:
            if not self._is_new("use", call):
                return False
            # Each way is searched afresh, since they may share the middleware.
            seen, self._seen = self._seen, {key for key in self._seen if isinstance(key, tuple) and key[0] == "use"}
            others = [each for each in call.children[1:] if each is not argument or each.kind == Kind.CALL]
            verdicts.append(self._is_registered_behind(call, scope, others))
            self._seen = seen
        return bool(verdicts) and all(verdicts)

    @cached_property
    def _uses(self) -> dict[tuple[str, str], list[_Use]]:
        """Where each router is mounted and each handler registered, by file and name. A whole file has no name."""
        files, found = self._aliases.files, dict[tuple[str, str], list[_Use]]()
        for path in files.sources:
            module = (
                None if is_test_path(path) or not _MAY_WIRE.search(files.text(path)) else self._aliases.module(path)
            )
            for scope in top_level(module).walk() if module else ():
                mounts = (each for each in scope.nodes if each.kind == Kind.CALL and last_name(each) in _MOUNTS)
                for call in (*mounts, *registrations_in(scope)):
                    for argument in [each for each in call.children[1:] if each.kind in (*_NAMES, Kind.CALL)][-1:]:
                        for key in self._homes(argument, scope):
                            found.setdefault(key, []).append((call, argument, scope))
        return found

    def _homes(self, argument: Node, scope: Function) -> set[tuple[str, str]]:
        if argument.kind == Kind.CALL:
            given = argument.children[-1]
            if given.kind == Kind.STRING:  # require("./orders")
                return {(path, "") for path in self._aliases.files.imported(scope.module.path, given.text)[:1]}
            return self._homes(given, scope) if len(argument.children) > 1 else set()
        meanings = self._aliases.meanings(chain_of(argument), scope)
        named = {(home.module.path, "".join(name)) for name, home in meanings if home and len(name) < 2}
        return named | {(each.module.path, each.name) for each in self._functions(argument, scope)}


def _is_hollow(body: Node) -> bool:
    return not any(each.kind in (Kind.NAME, Kind.THROW) for each in body.walk())


def _is_special(method: Function) -> bool:
    return method.definition is not None and Modifier.SPECIAL in method.definition.modifiers


def _in_effect(decorators: Sequence[Node], scope: Function) -> list[Node]:
    """A router's decorator registers the function as it is then, so one written above it guards nothing."""
    imported = {each.alias for each in scope.module.imports}
    for at, each in enumerate(decorators):
        router, *method = chain_of(each) or [""]
        if method and route_of(each) and (router in imported or scope.declaring(router)):
            return list(decorators[at:])
    return list(decorators)
