"""A setting that chooses between two branches with the same code, or whose only branch is empty."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import (
    Analysis,
    Check,
    Function,
    Kind,
    Module,
    Node,
    Run,
    functions_of,
    is_alike,
    lines_with,
    names,
    regex,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._edits import STEERING, SWITCHES
from denominator.shapes.confident_stub._fakes import WARN_IF_NEW, Fake, checks_of_fakes, fake, is_shipped, title_of
from denominator.shapes.confident_stub._needs import needed
from denominator.shapes.confident_stub.unread import UNREAD

_HOLDERS = vocabulary("config cfg settings options opts flags args")
_CHOICE = regex(r"\bif\b")
# An `if` that follows no `else`, and holds nothing but comments
_EMPTY = regex(r"(?m)^[ \t]*+if\b.*[:{]\s*+(?:(?:#|//).*\s*+)*+(?:pass\b|\})")


def _find(module: Module) -> Iterator[Fake]:
    lines = lines_with(module, _HOLDERS, _CHOICE) if is_shipped(module) else []
    for function in functions_of(module, lines):
        for node in function.nodes if not function.is_test_code else ():
            if node.kind == Kind.IF and (setting := _setting_in(node.children[0])) and _is_idle(node, function):
                message = f"{title_of(function)} runs the same code whatever `{setting}` says"
                yield fake(node, function, WARN_IF_NEW, message)
    yield from _empty_branches(module) if is_shipped(module) else ()


IDLE_CHOICES = Analysis(Fake, _find, eager=False)


@detector.on_run(UNREAD, reads_changed=[IDLE_CHOICES])
def judge_idle_choices(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, UNREAD, IDLE_CHOICES)


def _empty_branches(module: Module) -> Iterator[Fake]:
    lines = {module.text.count("\n", 0, each.start()) + 1 for each in _EMPTY.finditer(module.text)}
    for function in functions_of(module, sorted(lines)):
        for node in function.nodes if not function.is_test_code else ():
            if node.kind == Kind.IF and node.line in lines and node.children[2].kind == Kind.ABSENT:
                asked = needed(node.children[0], True)
                option = next((each.text for each in asked if _is_an_option(each, function)), "")
                if option and not node.children[1].children:
                    message = f"{title_of(function)} asks for `{option}`, and then does nothing about it"
                    yield fake(node, function, WARN_IF_NEW, message)


def _is_an_option(value: Node, function: Function) -> bool:
    said, root = words(value.text), names(value)[0]
    is_named = not (STEERING.isdisjoint(said) and SWITCHES.isdisjoint(said[:1]))
    is_given = root in function.parameters and root not in ("e", "err", "error")
    return is_named or is_given or bool(_setting_in(value))


def _setting_in(condition: Node) -> str:
    """The setting that is the whole condition, negated or not."""
    asked = condition.children[0] if condition.kind == Kind.UNARY else condition
    chain = names(asked) if asked.kind == Kind.MEMBER else ()
    return chain[-1] if not _HOLDERS.isdisjoint(words(" ".join(chain[:-1]))) else ""


def _is_idle(branch: Node, function: Function) -> bool:
    """After a branch that returns, the rest of the block is the other one."""
    _, then, otherwise = branch.children
    if then.kind != Kind.BLOCK or not then.children:
        return False
    other = otherwise.children
    if otherwise.kind == Kind.ABSENT and then.children[-1].kind == Kind.RETURN:
        other = [each for each in function.above(branch).children if each.line > branch.end_line]
    works = any(each.kind == Kind.CALL for each in then.walk())
    return works and len(other) == len(then.children) and all(map(is_alike, then.children, other))
