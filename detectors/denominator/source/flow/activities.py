"""What a function does on each path, its helpers included: reads, writes, reports and waits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.patterns import regex
from denominator.source.flow.calls import Role, is_blank, is_construction, is_view_copy, is_view_state, role_of
from denominator.source.flow.functions import Function
from denominator.source.flow.liveness import ends, live_children
from denominator.source.flow.origins import ADDING_METHODS, is_statement
from denominator.source.flow.places import WRITING_VERBS
from denominator.source.syntax import ABSENT, ELEMENT, Kind, Node, last_name, names
from denominator.source.words import vocabulary, words

_RUN_FOR_OTHERS = (Role.WAIT, Role.DEFER)
_CHECKS = vocabulary("validate verify check parse decode unmarshal bind should")
# `mailto:ann@shop.test`, `/api/export`, `mailtoLink`
_STARTS_SOMETHING = regex(r"(?i)^(?:mailto|sms:|tel:)|/api/|download")
_PASSING_ON = (("unwrap",), ("expect",), ("or",), ("ok",), ("resolve",), ("to",), ("first",), ("collect",))
_MOST_HELPERS = 40


class Activity(NamedTuple):
    """One call or assignment, with its `Role` and the function that it stands in."""

    role: str
    node: Node
    function: Function


def activities_of(function: Function, nodes: Sequence[Node] | None = None) -> list[Activity]:
    """What a function may do, or what some nodes of its body may. Building a value is no activity."""
    walker = _Walker(function)
    return [each for node in ([function.body] if nodes is None else nodes) for each in walker.walk(node, function)]


def activities_on_path(node: Node, function: Function) -> list[Activity]:
    """What may be done by a call that reaches `node`, before it and after it.

    Branches that leave before it are left out. A lambda that is handed to a call is on that call's path.
    """
    found: list[Activity] = []
    walker = _Walker(function)
    while True:
        for part in _path_through(node, function):
            found += walker.walk(part, function)
        if function.parent is None or not function.parent.callable or not is_inline(function):
            return found
        if (role := role_of(function.holder, function.parent)) in (Role.WAIT, Role.WORK):
            found.append(Activity(role, function.holder, function.parent))
        node, function = function.node, function.parent


def is_inline(function: Function) -> bool:
    """Whether it is a lambda that runs as a part of the function around it, as those of `then` and `launch` do."""
    holder = function.holder
    return holder.kind == Kind.CALL and holder.text != ELEMENT and not function.name and not function.route


def _path_through(node: Node, function: Function) -> Iterator[Node]:
    yield node
    inner, has_left = node, False
    for holder in function.ancestors(node):
        children = list(holder.children)
        if holder.kind == Kind.BLOCK:
            at = children.index(inner)
            has_left = has_left or ends(inner)
            yield from (part for each in children[:at] for part in _passing_parts(each))
            yield from () if has_left else children[at + 1 :]
            has_left = has_left or any(map(ends, children[at + 1 :]))
        elif holder.kind in (Kind.IF, Kind.SWITCH) and inner is not children[0]:
            yield children[0]
        elif holder.kind == Kind.TRY:
            yield from (each for each in children if each is not inner and each.kind != Kind.CATCH)
        else:
            yield from (each for each in children if each is not inner)
        inner = holder


def _passing_parts(statement: Node) -> Iterator[Node]:
    """The parts of an earlier statement after which the function goes on."""
    if statement.kind == Kind.IF:
        yield statement.children[0]
        for branch in statement.children[1:]:
            if not ends(branch):
                yield from (part for each in branch.children for part in _passing_parts(each))
    else:
        yield statement


class _Walker:
    def __init__(self, start: Function) -> None:
        self._entered = {start}

    def walk(self, node: Node, function: Function) -> Iterator[Activity]:
        pending = [(node, function)]
        while pending:
            node, function = pending.pop()
            role, entered = self._visit(node, function)
            if role:
                yield Activity(role, node, function)
            if entered and entered not in self._entered:
                self._entered.add(entered)
                pending.append((entered.body, entered))
            if node.kind not in (Kind.LAMBDA, Kind.DEFINITION):
                pending += ((each, function) for each in reversed(live_children(node)))

    def _visit(self, node: Node, function: Function) -> tuple[str, Function | None]:
        """A node's own role, and the function that it runs."""
        if node.kind == Kind.CALL:
            return self._call(node, function)
        if node.kind in (Kind.ASSIGN, Kind.DELETE):
            return _assignment(node, function), None
        if node.kind == Kind.LAMBDA:
            inner = function.inner.get(node)
            return "", inner if inner and inner.holder.kind not in (Kind.DECLARE, Kind.ASSIGN) else None
        if node.kind in (Kind.NAME, Kind.MEMBER):
            return _handed_on(node, function)
        is_awaited = node.kind == Kind.AWAIT and node.children[0].kind != Kind.CALL
        return (Role.WORK if is_awaited else Role.REPLY if node.kind == Kind.YIELD else ""), None

    def _call(self, call: Node, function: Function) -> tuple[str, Function | None]:
        callee, role = call.children[0], role_of(call, function)
        if callee.kind == Kind.LAMBDA or call.text == ELEMENT:
            return "", None
        helper = function.helper(callee)
        if helper and helper.callable and role in (Role.WORK, Role.READ, Role.BUILD):
            # An empty helper is there to be overridden.
            is_followed = bool(helper.body.children) and len(self._entered) < _MOST_HELPERS
            return ("", helper) if is_followed else (Role.WORK, None)
        if callee.kind == Kind.MEMBER and callee.text in ADDING_METHODS and _is_own(callee.children[0], function):
            return "", None
        if role == Role.BUILD:
            return Role.WORK if _is_built_for_effect(call, function) else "", None
        # A getter whose answer nobody takes is called for something else that it does.
        is_for_effect = role == Role.READ and is_statement(call, function) and words(last_name(call))[0] not in _CHECKS
        return Role.WORK if is_for_effect else role, None


def _is_built_for_effect(call: Node, function: Function) -> bool:
    """Whether what sounds like a computation is dropped or awaited, as `rows.sort()` and `await room.join(me)` are."""
    callee, holder = call.children[0], function.above(call)
    if is_construction(call, function):
        return holder.kind == Kind.BLOCK
    if callee.kind != Kind.MEMBER or words(callee.text)[:1] in _PASSING_ON or _is_own(callee, function):
        return False
    is_opaque = all(each.kind != Kind.LAMBDA for each in call.children[1:])
    return is_opaque and holder.kind in (Kind.BLOCK, Kind.AWAIT)


def _handed_on(node: Node, function: Function) -> tuple[str, Function | None]:
    """A function that is handed to a call is as good as called."""
    call = function.above(node)
    if call.kind != Kind.CALL or call.children[0] is node:
        return "", None
    if (helper := function.helper(node)) and helper.callable:
        return "", helper
    # `found.map(orders::save)`
    if node.kind == Kind.MEMBER and node.text in WRITING_VERBS and role_of(call, function) == Role.BUILD:
        return Role.WORK, None
    is_callback = call.children[1] is node and len(call.children) > 2 and role_of(call, function) in _RUN_FOR_OTHERS
    is_own = node.text in function.parameters and function.holder.kind == Kind.CALL
    return Role.WORK if is_callback and not is_own else "", None


def _assignment(node: Node, function: Function) -> str:
    target, value = node.children[0], node.children[-1]
    if target.kind == Kind.LIST or target.text == "_":
        return ""
    home = function.declaring(target.text) if target.kind == Kind.NAME else None
    if (home and home.callable) or (target.kind != Kind.NAME and _is_own(target, function)):
        return ""
    chain = [name for name in names(target) if name not in ("value", "current")] or [""]
    if chain[-1] == "href" or chain[-1] == "location":
        return Role.WORK if any(_STARTS_SOMETHING.search(each.text) for each in value.walk()) else Role.VIEW
    if is_view_copy(value):
        return Role.VIEW
    is_shallow = len(chain) == 1 or (len(chain) == 2 and chain[0] in ("this", "self", "state"))
    return Role.VIEW if node.kind == Kind.ASSIGN and is_shallow and (is_view_state(chain[-1])) else _reset(value, node)


def _reset(value: Node, node: Node) -> str:
    return Role.VIEW if node.kind == Kind.ASSIGN and value.kind == Kind.STRING and is_blank(value) else Role.WORK


def _is_own(target: Node, function: Function) -> bool:
    """Whether it lies in a list or record that the function made, which nobody else can see change."""
    root = names(target)[0]
    home = function.declaring(root)
    if home is None or not home.callable or root in home.parameters:
        return False
    made = [each.value for each in home.assignments.get(root, ()) if each.value is not ABSENT]
    return all(
        each.kind in (Kind.LIST, Kind.MAP) or (each.kind == Kind.CALL and _is_empty_container(each, home))
        for each in made
    )


def _is_empty_container(call: Node, function: Function) -> bool:
    chain = names(call)
    is_container = any(word in name.lower() for name in chain for word in ("list", "map", "vec", "dict", "make"))
    return is_container and role_of(call, function) == Role.BUILD
