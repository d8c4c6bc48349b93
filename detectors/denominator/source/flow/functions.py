"""Every function of a file, with its local names: declared ones, closures, inline handlers, `handler:` properties."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from denominator.patterns import regex
from denominator.source.flow.idioms import Idioms, idioms_of
from denominator.source.module import Definition, Modifier, Module
from denominator.source.syntax import ABSENT, Kind, Node, last_name, names
from denominator.source.words import ascii_words, vocabulary, words

_METHODS = vocabulary("get post put patch delete")
_ANY_METHOD = vocabulary("route api_route api_view handlefunc requestmapping all")
# `get`, `GetMapping`, `HttpGet`, `MapGet`
_ROUTING = regex(r"(?:http|map)?(get|post|put|patch|delete)(?:mapping)?")
_REGISTERING = vocabulary("handle tool registerTool registerCommand")
_OWN_OBJECT = vocabulary("this self Self cls")
_NAMING = frozenset({Kind.ASSIGN, Kind.DECLARE, Kind.PAIR, Kind.KEYWORD})
_FUNCTIONS = frozenset({Kind.LAMBDA, Kind.DEFINITION})
_LONGEST_LINE = 1000
# `ok(/* no body */)`
_INLINE_COMMENT = regex(r"/\*.*?\*/ ?")


class Assignment(NamedTuple):
    """`statement` gives `value` to a name, or a part of it if the name stands in a pattern."""

    value: Node
    statement: Node
    function: Function
    is_whole: bool


class Function:
    """A function and what it holds. A file's top level and a type's body are one too, though they are not `callable`.

    `node` is its LAMBDA or DEFINITION in `parent`'s body. `name` is its own, or that of the variable, key, argument,
    channel or tool that it stands under. Nothing inside is read until it is asked for.
    """

    def __init__(self, module: Module, node: Node, parent: Function | None) -> None:
        self.module = module
        self.node = node
        self.parent = parent
        self.idioms: Idioms = parent.idioms if parent else idioms_of(module.path)
        self.top: Function = parent.top if parent else self
        self.line, self.end_line = (node.line, node.end_line) if parent else (1, len(module.lines))
        self.definition = self._definition() if parent else None
        self.roles: dict[Node, str] = {}
        self.givens: dict[str, list[Assignment]] = {}
        """What `role_of` and `origins_of` have worked out for it so far."""
        self._homes: dict[str, Function | None] = {}
        self.callable = parent is not None and not (self.definition and self.definition.is_type)

    def __repr__(self) -> str:
        return f"<function {self.qualified} at line {self.line}>"

    @property
    def body(self) -> Node:
        return self.node.children[1] if self.parent else self.node

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """Less the name of its own object."""
        declared = [each.text for each in self.node.children[0].children] if self.parent else []
        if self.node.kind == Kind.LAMBDA and not declared and self.idioms.implicit_parameter:
            return (self.idioms.implicit_parameter,)
        return tuple(name for name in declared if not (self.definition and name == self.definition.receiver))

    @cached_property
    def holder(self) -> Node:
        """The node that it stands in: the call that it is handed to, an assignment, a pair."""
        return self.parent.above(self.node) if self.parent else ABSENT

    @cached_property
    def name(self) -> str:
        if self.definition:
            return self.definition.name
        if self.node.kind == Kind.DEFINITION or self.holder.kind == Kind.KEYWORD:
            return self.node.text or self.holder.text
        if self.holder.kind in _NAMING:
            return last_name(self.holder.children[0]) or self.holder.children[0].text
        return re.split(r"[:./]", self.channel)[-1] if self.channel else ""

    @cached_property
    def channel(self) -> str:
        """What it is registered under, as in `ipcMain.handle("jobs:start", …)` and `server.tool("deploy", …)`."""
        is_registered = self.holder.kind == Kind.CALL and last_name(self.holder) in _REGISTERING
        return _path_of(self.holder) if is_registered and not _path_of(self.holder).startswith("/") else ""

    @cached_property
    def qualified(self) -> str:
        """What to call it in a message. An unnamed one goes by its route, or by the function around it."""
        if self.definition:
            return self.definition.qualified
        if self.route and not self.name:
            return self.route
        return ".".join(filter(None, [self.parent.qualified if self.parent else "", self.name]))

    @cached_property
    def route(self) -> str:
        """`POST /orders` if it serves that route, with `*` for a method that is not known. Otherwise empty."""
        for call in self.definition.decorators if self.definition else ():
            if method := _method_of(call):
                return f"{method} {_path_of(call)}".strip()
        if self.holder.kind == Kind.CALL and _path_of(self.holder).startswith("/") and _method_of(self.holder):
            return f"{_method_of(self.holder)} {_path_of(self.holder)}"
        if self.name.isupper() and self.name.lower() in _METHODS:
            return self.name
        return "*" if self.parameters[:2] in (("req", "res"), ("w", "r"), ("request", "reply")) else ""

    @property
    def is_test_code(self) -> bool:
        known = next((each.definition for each in self.outwards() if each.definition), None)
        return known is not None and known.is_under(Modifier.TEST, Modifier.TEST_ONLY, Modifier.SUITE)

    def outwards(self) -> Iterator[Function]:
        """This function, then what encloses it, up to the top level."""
        function: Function | None = self
        while function:
            yield function
            function = function.parent

    @property
    def nodes(self) -> Sequence[Node]:
        """The nodes of its own body in source order. A function inside it is listed and not entered."""
        return self._scan[0]

    def above(self, node: Node) -> Node:
        """The node that holds one of `nodes`, or ABSENT for the body."""
        return self._scan[1].get(node, ABSENT)

    def ancestors(self, node: Node) -> Iterator[Node]:
        while (node := self.above(node)) is not ABSENT:
            yield node

    @cached_property
    def inner(self) -> dict[Node, Function]:
        """The functions and types directly inside it, by their nodes."""
        return {node: Function(self.module, node, self) for node in self.nodes if node.kind in _FUNCTIONS}

    def walk(self) -> Iterator[Function]:
        """This function and all inside it, in source order."""
        pending = [self]
        while pending:
            yield (function := pending.pop())
            pending += reversed(function.inner.values())

    def holding(self, line: int) -> Iterator[Function]:
        """This function, and those inside it that hold a line, outermost first."""
        pending = [self]
        while pending:
            yield (function := pending.pop())
            pending += (each for each in function.inner.values() if each.line <= line <= each.end_line)

    def at(self, line: int) -> Function:
        """The innermost function in this one that holds a line."""
        return list(self.holding(line))[-1]

    def mentioning(self, name: str) -> Iterator[Function]:
        """This function, and those inside it whose text holds a name."""
        if not self.inner:
            yield self
            return
        known, pending = self.top._lines_by_name, [self]
        lines = known.get(name) or known.setdefault(name, lines_with(self.module, [name.lower()] if name else []))
        while pending:
            yield (function := pending.pop())
            for each in function.inner.values():
                if bisect.bisect_left(lines, each.line) < bisect.bisect(lines, each.end_line):
                    pending.append(each)

    @cached_property
    def assignments(self) -> dict[str, list[Assignment]]:
        """What its own body gives to bare names, whoever declares them."""
        found: dict[str, list[Assignment]] = {}
        for node in self.nodes:
            for target, value, is_whole in _bound_by(node, self):
                found.setdefault(target.text, []).append(Assignment(value, node, self, is_whole))
        return found

    def declares(self, name: str) -> bool:
        """Whether a parameter, a local or a definition of its own has this name."""
        if name in self.parameters or name in self._named:
            return True
        found = self.assignments.get(name, ())
        if found and self.idioms.assignment_declares:
            return not any(each.kind == Kind.OUTER and name in each.text.split(",") for each in self.body.children)
        return any(each.statement.kind != Kind.ASSIGN or self.above(each.statement).kind == Kind.WITH for each in found)

    def declaring(self, name: str) -> Function | None:
        """Where a bare name in this function is declared, if that is in this file."""
        if name not in self._homes:
            is_open = self.idioms.implicit_receiver
            in_reach = (each for each in self.outwards() if is_open or each.callable or each is self or not each.parent)
            self._homes[name] = next((each for each in in_reach if each.declares(name)), None)
        return self._homes[name]

    @cached_property
    def uses(self) -> dict[str, list[Node]]:
        """The names and members in its own body, by their text."""
        found: dict[str, list[Node]] = {}
        for node in self.nodes:
            if node.kind in (Kind.NAME, Kind.MEMBER):
                found.setdefault(node.text, []).append(node)
        return found

    def is_own_object(self, node: Node) -> bool:
        return node.kind == Kind.NAME and node.text in self._receivers

    @cached_property
    def _receivers(self) -> frozenset[str]:
        outer = self.parent._receivers if self.parent else _OWN_OBJECT
        return outer | {self.definition.receiver} if self.definition and self.definition.receiver else outer

    def helper(self, callee: Node) -> Function | None:
        """The function of this file that a name or a member means."""
        if callee.kind == Kind.NAME:
            home = self.declaring(callee.text)
            return home._named.get(callee.text) if home and callee.text not in home.parameters else None
        if callee.kind != Kind.MEMBER or callee.children[0].kind != Kind.NAME:
            return None
        owner = callee.children[0].text
        if self.is_own_object(callee.children[0]):
            methods = (each.definition for each in self.outwards() if each.definition and "." in each.qualified)
            owner = next((each.qualified.rpartition(".")[0] for each in methods if not each.is_local), "")
        found = self.module.named(f"{owner}.{callee.text}")
        return self.top.defined(found[0]) if len(found) == 1 else None

    def defined(self, definition: Definition) -> Function | None:
        """The function in this one that is that definition."""
        for each in self.inner.values():
            if each.definition is definition:
                return each
            if each.line <= definition.body.line <= each.end_line and (found := each.defined(definition)):
                return found
        return None

    def close(self) -> None:
        """Drop the links between the functions read so far, so that the tree is freed without the collector."""
        pending = [self]
        while pending:
            known = vars(pending.pop())
            pending += known.get("inner", {}).values()
            known.clear()

    @cached_property
    def _named(self) -> dict[str, Function]:
        held = (each for each in self.inner.values() if each.holder.kind not in (Kind.PAIR, Kind.KEYWORD))
        return {each.name: each for each in held if each.name and not each.channel}

    @cached_property
    def _scan(self) -> tuple[list[Node], dict[Node, Node]]:
        nodes, parents = list(self.body.walk(_FUNCTIONS)), {}
        for node in nodes:
            if node.kind not in _FUNCTIONS:
                for child in node.children:
                    parents[child] = node
        parents.pop(ABSENT, None)
        return nodes, parents

    @cached_property
    def _lines_by_name(self) -> dict[str, list[int]]:
        return {}

    @cached_property
    def _definitions_by_end(self) -> dict[int, list[Definition]]:
        found: dict[int, list[Definition]] = {}
        for each in self.module.definitions:
            for line in {each.end_line, each.body.end_line}:
                found.setdefault(line, []).append(each)
        return found

    def _definition(self) -> Definition | None:
        """The outline and the tree are lowered apart, so a definition is known by its place."""
        node, known = self.node, self.top._definitions_by_end
        if node.kind == Kind.DEFINITION:
            return next((each for each in known.get(node.end_line, ()) if each.name == node.text), None)
        taken = [each.definition for each in self.parent.outwards()] if self.parent else []
        place = (self.body.line, self.body.column)
        ending = known.get(self.body.end_line, ())
        fits = (each for each in ending if not each.is_type and (each.body.line, each.body.column) == place)
        return next((each for each in fits if each not in taken), None)


def top_level(module: Module) -> Function:
    """A file's top level, from which `walk` and `at` reach its functions."""
    module.top_level = module.top_level or Function(module, module.body, None)
    return module.top_level


def functions_of(module: Module, lines: Iterable[int] | None = None) -> list[Function]:
    """Every function of a file, or only those that hold these lines, which spares reading the rest."""
    if lines is None:
        return [each for each in top_level(module).walk() if each.callable]
    holders = (each for line in lines for each in top_level(module).holding(line))
    return [each for each in dict.fromkeys(holders) if each.callable]


def lines_with(module: Module, cues: Iterable[str], pattern: re.Pattern[str] | None = None) -> list[int]:
    """The lines that hold one of these lower-case texts in any case, and that match `pattern` if one is given.

    This is far quicker than a pattern over the whole file, and tells an analysis where to look.
    """
    text, starts = module.lowered_text, []
    # Production code is asked about a hundred cues, and test code about a few.
    for cue in cues if module.is_test else (each for each in cues if _longest_word(each) in module.distinct_words):
        at = text.find(cue)
        while at >= 0:
            starts.append(at)
            end = text.find("\n", at)
            at = text.find(cue, end) if end >= 0 else -1
    found: list[int] = []
    line, counted_to = 1, 0
    for start in sorted(starts):
        line, counted_to = line + text.count("\n", counted_to, start), start
        if line not in found[-1:] and (pattern is None or _is_in(pattern, module.lines[line - 1][:_LONGEST_LINE])):
            found.append(line)
    return found


@lru_cache(maxsize=1024)
def _longest_word(cue: str) -> str:
    return max(ascii_words(cue.encode(errors="replace")), key=len, default=b"").decode()


def _is_in(pattern: re.Pattern[str], line: str) -> bool:
    return bool(pattern.search(line) or ("/*" in line and pattern.search(_INLINE_COMMENT.sub("", line))))


def _method_of(call: Node) -> str:
    name = last_name(call).lower()
    if routing := _ROUTING.fullmatch(name):
        # `@patch("app.mailer")` is a mock's.
        return "" if names(call) == ("patch",) and not _path_of(call).startswith("/") else routing[1].upper()
    if name not in _ANY_METHOD:
        return ""
    written = [word for each in call.walk(_FUNCTIONS) if each.text.isupper() for word in words(each.text)]
    return next((word.upper() for word in reversed(written) if word in _METHODS), "*")


def _path_of(call: Node) -> str:
    return next((each.text for each in call.children[1:2] if each.kind == Kind.STRING), "")


def _bound_by(node: Node, function: Function) -> Iterator[tuple[Node, Node, bool]]:
    """Each bare name that a node binds, with the value and whether the name gets all of it."""
    if node.kind == Kind.DECLARE:
        yield from _paired(node.children[0], node.children[-1], True)
    elif node.kind == Kind.ASSIGN:
        for target in node.children[:-1]:
            yield from _paired(target, node.children[-1], node.text == "=")
    elif node.kind == Kind.LOOP:
        yield from _paired(node.children[0], node.children[1], False)
    elif node.kind == Kind.CASE and node.children[0].kind == Kind.OTHER:
        yield from _paired(node.children[0], function.above(node).children[0], False)
    elif node.kind == Kind.CATCH and node.text:
        yield node, node, False


def _paired(target: Node, value: Node, is_whole: bool) -> Iterator[tuple[Node, Node, bool]]:
    if target.kind == Kind.NAME:
        yield target, value, is_whole
    elif target.kind == value.kind == Kind.LIST and len(target.children) == len(value.children):
        for part, own in zip(target.children, value.children, strict=True):
            yield from _paired(part, own, is_whole)
    elif target.kind not in (Kind.MEMBER, Kind.INDEX):
        # A pattern's capitalised names are its constructors, as in `Ok(order)`.
        for each in target.walk((Kind.MEMBER, Kind.INDEX)):
            if each.kind == Kind.NAME and not (target.kind == Kind.OTHER and each.text[:1].isupper()):
                yield each, value, False
