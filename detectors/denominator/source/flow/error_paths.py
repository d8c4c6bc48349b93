"""The code that runs when something has failed, in each language's idiom, with what it answers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.source.flow.functions import Function
from denominator.source.flow.liveness import live_nodes
from denominator.source.syntax import ABSENT, Kind, Node, last_name
from denominator.source.words import vocabulary, words

_ERRORS = vocabulary("err error exception exc")
_BAD = vocabulary("failed failure")
_GOOD = vocabulary("ok success succeeded successful")
_CODES = vocabulary("returncode exitcode")
_STATUSES = vocabulary("status statuscode")
_EQUAL = vocabulary("== === is")
_UNEQUAL = frozenset({"!=", "!==", "is not"})
_HANDLERS = vocabulary("onError onFailure error_callback errback")


class ErrorPath(NamedTuple):
    """`body` runs in `function` when `attempt` has failed.

    `node` is the CATCH, IF, CASE, call or operator that chooses it. `is_broad` means that it takes any failure, and
    not those of one type. `is_value` means that `body` is an expression, which stands in for the attempt's value.
    """

    node: Node
    body: Node
    function: Function
    attempt: Node
    is_broad: bool = True
    is_value: bool = False

    @property
    def results(self) -> list[Node]:
        """The values that it returns, or gives in the attempt's place."""
        found = [each.children[0] for each in live_nodes(self.body) if each.kind == Kind.RETURN]
        if self.is_value:
            tail = self.body.children[-1:] if self.body.kind == Kind.BLOCK else [self.body]
            found += [each.children[0] if each.kind == Kind.OTHER and each.text == "value" else each for each in tail]
        return [each for each in found if each.kind not in (Kind.ABSENT, Kind.RETURN, Kind.THROW, Kind.JUMP)]


def error_paths_of(function: Function) -> Iterator[ErrorPath]:
    """The error paths that a function's own body chooses. That of a callback lies in the callback."""
    for node in function.nodes:
        if node.kind == Kind.TRY:
            yield from _catches(node, function)
        elif node.kind == Kind.IF:
            condition, then, otherwise = node.children
            if (failed := means_failure(condition, function)) is not None and (body := then if failed else otherwise):
                yield from _chosen(node, body, condition, function)
        elif node.kind == Kind.SWITCH:
            for case in node.children[1:]:
                if case.kind == Kind.CASE and _matches_failure(case.children[0], function):
                    yield ErrorPath(case, case.children[-1], function, node.children[0], True, _gives(node, function))
        elif node.kind == Kind.CALL and node.children[0].kind == Kind.MEMBER:
            yield from _methods(node, function)
        elif node.kind == Kind.BINARY and node.text == "??" and _is_attempt(node.children[0]):
            yield ErrorPath(node, node.children[-1], function, node.children[0], is_value=True)
        elif node.kind == Kind.LAMBDA and (handler := function.inner[node]).name in _HANDLERS:
            yield ErrorPath(node, handler.body, handler, ABSENT)


def means_failure(condition: Node, function: Function) -> bool | None:
    """True if a condition holds just when something failed, False if just when it worked, and otherwise None."""
    kind, parts = condition.kind, condition.children
    if kind == Kind.UNARY and condition.text == "not":
        return _negated(means_failure(parts[0], function))
    if kind == Kind.BINARY and condition.text in ("and", "or"):
        verdicts = [means_failure(each, function) for each in parts]
        return True if True in verdicts else False if False in verdicts and condition.text == "and" else None
    if kind == Kind.DECLARE:
        if _matches_failure(parts[0], function) or _is_error(parts[-1]):
            return True
        return False if _is_attempt(parts[-1]) or _leads_with(parts[0], ("Ok",)) else None
    if kind == Kind.OTHER and condition.text == "refuted":
        return True if _leads_with(parts[0], ("Ok",)) else None
    if kind == Kind.COMPARE and len(parts) == 2:
        return _compared(condition.text, parts[0], parts[1], function)
    said = set(words(last_name(condition)))
    if _is_error(condition) or (said - {"is", "has"} <= _ERRORS | _BAD and said):
        return True
    # A bare `ok` says whether a key was there, which is no failure.
    is_verdict = condition.kind != Kind.NAME or condition.text != "ok"
    return False if is_verdict and said & _GOOD and said <= _GOOD | {"is", "status", "code"} else None


def _compared(operator: str, subject: Node, other: Node, function: Function) -> bool | None:
    key = last_name(subject).replace("_", "").lower()
    if operator == ">=" and key in _STATUSES and other.text in ("300", "400", "500"):
        return True
    if other.kind == Kind.NULL:
        when_equal = False if _is_error(subject) else None
    elif other.kind == Kind.BOOLEAN:
        verdict = means_failure(subject, function)
        when_equal = verdict if other.text == "true" else _negated(verdict)
    elif (key in _CODES and other.text == "0") or (key in _STATUSES and other.text in ("200", "StatusOK", "OK")):
        when_equal = False
    else:
        is_bad = key in _STATUSES | {"state"} and other.text.lower() in _BAD | {"error"}
        when_equal = True if is_bad and operator in _EQUAL else None
    return when_equal if operator in _EQUAL else _negated(when_equal) if operator in _UNEQUAL else None


def _negated(verdict: bool | None) -> bool | None:
    return None if verdict is None else not verdict


def _is_error(node: Node) -> bool:
    return node.kind in (Kind.NAME, Kind.MEMBER) and (words(node.text) or ("",))[-1] in _ERRORS


def _is_attempt(node: Node) -> bool:
    """`try? load()` and `runCatching { … }.getOrNull()` give nothing when they fail."""
    return (node.kind == Kind.UNARY and node.text == "try?") or last_name(node) == "getOrNull"


def _matches_failure(pattern: Node, function: Function) -> bool:
    return pattern.kind == Kind.OTHER and _leads_with(pattern, tuple(function.idioms.error_patterns))


def _leads_with(pattern: Node, wanted: Sequence[str]) -> bool:
    return any(last_name(each) in wanted for each in pattern.children[:1])


def _gives(node: Node, function: Function) -> bool:
    """Whether a `try`, an `if` or a `match` stands as an expression."""
    return function.above(node).kind != Kind.BLOCK


def _chosen(node: Node, body: Node, condition: Node, function: Function) -> Iterator[ErrorPath]:
    if body is not ABSENT:
        yield ErrorPath(node, body, function, condition, True, _gives(node, function))


def _catches(node: Node, function: Function) -> Iterator[ErrorPath]:
    for catch in node.children:
        if catch.kind == Kind.CATCH:
            caught = catch.children[0]
            types = {last_name(each) for each in (caught.children if caught.kind == Kind.LIST else [caught])}
            is_broad = caught is ABSENT or not types.isdisjoint(function.idioms.broad_errors)
            yield ErrorPath(catch, catch.children[-1], function, node.children[0], is_broad, _gives(node, function))


def _methods(call: Node, function: Function) -> Iterator[ErrorPath]:
    method, last = call.children[0], call.children[-1]
    if method.text in function.idioms.error_callbacks and last.kind == Kind.LAMBDA:
        handler = function.inner[last]
        # `unwrap_or_else(|| …)` is an Option's, and nothing there has failed.
        if f"{method.text}(||" not in function.module.lines[last.line - 1]:
            yield ErrorPath(call, handler.body, handler, method.children[0])
    elif method.text in function.idioms.error_defaults and last is not method:
        value = last.children[0] if last.kind == Kind.KEYWORD else last
        yield ErrorPath(call, value, function, method.children[0], is_value=True)
