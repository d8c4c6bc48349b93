"""Whether a branch of a test can fail it."""

from __future__ import annotations

from collections.abc import Sequence

from denominator.api import (
    LITERALS,
    Kind,
    Module,
    Node,
    assertion_of,
    assertions_in,
    asserts,
    is_skip,
    last_name,
    vocabulary,
    words,
)
from denominator.shapes.verified_nothing._conditions import is_on_true

_LOGGING = vocabulary("Log Logf log warn warning print println eprintln Println Printf WriteLine")
_CHECKING = vocabulary("assert check verify expect require ensure validate should")


def may_fail(nodes: Sequence[Node], module: Module) -> bool:
    """Whether they assert, raise, skip, or call something that sounds as if it checks."""
    return asserts(module, *nodes) or any(
        each.kind == Kind.THROW
        or (each.kind == Kind.CALL and (is_skip(each, module) or not _CHECKING.isdisjoint(words(last_name(each))[:1])))
        or (each.kind == Kind.CALL and last_name(each) in ("done", "raises", "unreachable"))
        for node in nodes
        for each in node.walk()
    )


def really_may_fail(branch: Node, module: Module) -> bool:
    return may_fail(_steps(branch, module), module)


def _steps(branch: Node, module: Module) -> list[Node]:
    """Less `assert True`, which only stands in for a check."""
    steps = branch.children if branch.kind == Kind.BLOCK else [branch]
    return [each for each in steps if not ((found := assertion_of(each, module)) and is_on_true(found))]


def only_logs(block: Node) -> bool:
    return bool(block.children) and all(
        each.kind == Kind.CALL and last_name(each) in _LOGGING for each in block.children
    )


def lets_pass(block: Node, module: Module) -> bool:
    steps = [each.children[0] if each.kind == Kind.RETURN else each for each in _steps(block, module)]
    return all(each.kind == Kind.NULL or (each.kind == Kind.CALL and last_name(each) in _LOGGING) for each in steps)


def always_asserts(otherwise: Node, module: Module) -> bool:
    """Whether a chain of `else if` ends in an `else` that may fail. The branch that logs is then the right outcome."""
    while otherwise.kind == Kind.IF or [each.kind for each in otherwise.children] == [Kind.IF]:
        otherwise = otherwise.children[-1]
    return may_fail((otherwise,), module)


def hides_an_error(attempt: Node, module: Module) -> bool:
    """A handler that lets the test pass, where no error is due. One that catches failures too has a rule of its own."""
    body, *catches, otherwise, _ = attempt.children
    found, catches_failures = list(assertions_in(body, module)), module.testing.catches_failures
    is_due = holds((body,), (Kind.THROW,)) or any(all(it.kind in LITERALS for it in each.operands) for each in found)
    is_swallowed = catches_failures and any(catches_failures(each.children[0]) for each in catches)
    is_hidden = otherwise.kind == Kind.ABSENT and any(lets_pass(each.children[1], module) for each in catches)
    return is_hidden and not (is_due or is_swallowed)


def holds(nodes: Sequence[Node], kinds: tuple[str, ...]) -> bool:
    return any(each.kind in kinds for node in nodes for each in node.walk())
