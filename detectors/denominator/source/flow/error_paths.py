"""The code that runs when something has failed, in each language's idiom, with what it answers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.source.flow.functions import Function
from denominator.source.flow.liveness import ends, live_nodes
from denominator.source.syntax import ABSENT, Kind, Node, last_name, names, unwrapped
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
    not those of one type. A failure that is just dropped, as by `_ = save()` or `try?`, has an ABSENT `body`.
    `is_value` means that `body` is an expression, which stands in for the attempt's value.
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

    @property
    def host(self) -> Function:
        """The function that holds `node`, which is not the callback that handles the failure."""
        is_callback = self.node.kind in (Kind.CALL, Kind.LAMBDA) and self.body is self.function.body
        return self.function.parent if is_callback and self.function.parent else self.function

    @property
    def tried(self) -> list[Node]:
        """The code that failed: the attempt itself, or what last gave a value to the names that a condition tests."""
        if self.node.kind not in (Kind.IF, Kind.CASE):
            return [self.attempt]
        if self.attempt.kind == Kind.DECLARE and self.attempt.children[-1].kind != Kind.NAME:
            return [self.attempt.children[-1]]
        found = []
        for name in dict.fromkeys(each.text for each in self.attempt.walk() if each.kind == Kind.NAME):
            given = [each for each in self.host.assignments.get(name, ()) if each.statement.line <= self.node.line]
            found += [each.value for each in given[-1:] if each.value.kind != Kind.CATCH]
        return found or [self.attempt]

    @property
    def leaves(self) -> bool:
        """Whether `host` does not go on after it."""
        return self.function is self.host and ends(self.body)

    @property
    def before(self) -> list[Node]:
        """The statements of `host` that lead up to it, less the branches that leave."""
        found = [each for block, at in self._places() for each in block.children[:at]]
        return [each.children[0] if each.kind == Kind.IF and _only_leaves(each) else each for each in found]

    @property
    def afterwards(self) -> list[Node]:
        """The statements of `host` that run once it is over, up to the first that leaves."""
        found: list[Node] = []
        for block, at in () if self.leaves else self._places():
            for each in block.children[at + 1 :]:
                found.append(each)
                if ends(each):
                    return found
        return found

    def _places(self) -> Iterator[tuple[Node, int]]:
        """Each block around it from the inside out, with the position of the statement that holds it."""
        inner = self.node
        for holder in self.host.ancestors(inner):
            if holder.kind == Kind.BLOCK:
                yield holder, list(holder.children).index(inner)
            inner = holder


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
        elif node.kind == Kind.WITH and last_name(first := node.children[0]) == "suppress":
            is_broad = any(each.text in function.idioms.broad_errors for each in first.children[1:])
            yield ErrorPath(node, ABSENT, function, node.children[-1], is_broad)
        elif node.kind == Kind.BLOCK:
            drops = ((each, _dropped(each, function)) for each in node.children)
            yield from (ErrorPath(each, ABSENT, function, call) for each, call in drops if call is not ABSENT)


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
    if _is_error(condition) or (said - {"is", "has"} <= _ERRORS | _BAD and said - {"is", "has"}):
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


def _dropped(statement: Node, function: Function) -> Node:
    """The call whose failure a statement throws away, or ABSENT."""
    is_unnamed = statement.kind in (Kind.ASSIGN, Kind.DECLARE) and all(
        each.text in ("_", "tuple") for each in statement.children[0].walk()
    )
    value = statement.children[-1] if is_unnamed else statement
    if value.kind == Kind.UNARY and value.text == "try?":
        return value.children[0]
    # Where errors are thrown, a result that nobody takes hides none.
    if function.idioms.broad_errors or unwrapped(value).kind != Kind.CALL:
        return ABSENT
    if value.kind == Kind.CALL and len(value.children) == 1 and last_name(value) == "ok" and len(names(value)) > 1:
        return value.children[0].children[0]
    # These have raised the error before the value is thrown away.
    return value if is_unnamed and last_name(value) not in ("unwrap", "expect") else ABSENT


def _only_leaves(branching: Node) -> bool:
    return ends(branching.children[1]) and branching.children[2] is ABSENT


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
    elif method.text in function.idioms.error_callbacks and last.kind == Kind.MEMBER and names(last)[0] == "console":
        yield ErrorPath(call, last, function, method.children[0])
    elif method.text in function.idioms.error_defaults and last is not method:
        value = last.children[0] if last.kind == Kind.KEYWORD else last
        yield ErrorPath(call, value, function, method.children[0], is_value=True)
