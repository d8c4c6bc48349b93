"""Whether a test is switched off, in any runner's spelling."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

from denominator.patterns import regex
from denominator.source.module import Definition, Modifier, Module
from denominator.source.syntax import Kind, Node, last_name, names
from denominator.source.words import vocabulary


class Skipped:
    """How often a test is skipped. The greater value wins."""

    NEVER: Final = 0
    SOMETIMES: Final = 1
    ALWAYS: Final = 2


class Skip(NamedTuple):
    when: int = Skipped.NEVER
    line: int = 0


def skip_of(definition: Definition, module: Module) -> Skip:
    """By its own marks and statements, and for a suite by its set-up too. Its owners are not looked at."""
    found = [skip for decorator in definition.decorators for skip in _in_mark(decorator, module)]
    if Modifier.SKIPPED in definition.modifiers:
        found.append(Skip(Skipped.ALWAYS, definition.first_line))
    set_ups = [each for each in module.members(definition) if each.name in _SET_UPS] if definition.is_type else []
    found += [skip for each in (definition, *set_ups) for skip in skips_in(each.body, module)]
    return max(found, default=Skip())


def is_skip(statement: Node, module: Module) -> bool:
    """Whether this statement skips or aborts the running test, or may."""
    node = statement.children[0] if statement.kind in (Kind.THROW, Kind.RETURN) else statement
    name = last_name(node) if node.kind in (Kind.CALL, Kind.NAME, Kind.MEMBER) else ""
    return name in (module.testing.skips or ()) or bool(_ABORTS.fullmatch(name))


_ABORTS = regex(r"skip|pending|abort|assume[A-Z]\w*|(?:TestAborted|AssumptionViolated|Skip)Exception")
_SET_UPS = vocabulary("setUp setUpClass setUpWithError setup_method setup_class SetupTest SetupSuite")
_SKIPS = vocabulary("skip expectedFailure fixme todo fails failing")
_SKIPS_IF = vocabulary("skipif skipIf XCTSkipIf assumeFalse disabled")
_SKIPS_UNLESS = vocabulary("skipUnless XCTSkipUnless runIf assumeTrue enabled")
_SKIPS_SOMETIMES = regex(r"importorskip|assume(?:That|NotNull)|(?:Dis|En)abled(?:On|If|For|In)\w+|skip(?:If|Unless)\w+")
# These excuse the failures of a part of a test, or those that match a condition.
_EXCUSES = vocabulary("withKnownIssue XCTExpectFailure")
_RUNNERS = vocabulary("pytest unittest self this t tb b T ctx context test it Assume Assumptions Assert")
_EXPLANATIONS = (Kind.STRING, Kind.TEMPLATE, Kind.LAMBDA)


def _in_mark(mark: Node, module: Module) -> Iterator[Skip]:
    """A mark within a mark, as on one parametrised case, does not switch off the whole test."""
    if when := _when(mark, module):
        yield Skip(when, mark.line)
    elif mark.kind == Kind.LIST:
        yield from (Skip(_when(each, module), each.line) for each in mark.children)
    elif mark.kind == Kind.CALL and last_name(mark) in ("Test", "Suite"):
        traits = [each for each in mark.children[1:] if each.kind == Kind.CALL]
        yield from (Skip(_when(each, module), each.line) for each in traits if _when(each, module))
    elif mark.kind == Kind.CALL:
        for node in mark.walk(closed=(Kind.LAMBDA,)):
            if node.kind == Kind.KEYWORD and node.text == "marks" and _when(node.children[0], module):
                yield Skip(Skipped.SOMETIMES, node.line)


def skips_in(block: Node, module: Module) -> Iterator[Skip]:
    """The skips that a block's own statements make."""
    pending = [(each, Skipped.ALWAYS) for each in block.children]
    while pending:
        node, at_most = pending.pop()
        if node.kind in (Kind.ASSIGN, Kind.DECLARE):
            target, value = node.children[0].text, node.children[-1]
            if target == "pytestmark":
                yield from (Skip(min(at_most, skip.when), skip.line) for skip in _in_mark(value, module))
            elif target == "__test__" and value.text == "false":
                yield Skip(at_most, node.line)
        elif node.kind == Kind.IF:
            is_sure = _truth(node.children[0]) is True
            pending.append((node.children[1], at_most if is_sure else Skipped.SOMETIMES))
            pending += [(each, Skipped.SOMETIMES) for each in node.children[2:]]
        elif node.kind in (Kind.BLOCK, Kind.THROW, Kind.RETURN, Kind.AWAIT, Kind.UNARY, Kind.WITH):
            pending += [(each, at_most) for each in node.children]
        elif node.kind == Kind.CALL and last_name(node) in _EXCUSES:
            yield Skip(Skipped.SOMETIMES, node.line)
        elif node.kind == Kind.CALL and last_name(node) == "cancel" and names(node) == ("Test", "cancel"):
            yield Skip(at_most, node.line)
        elif node.kind == Kind.CALL and (when := _when(node, module)):
            chain = names(node)
            defines_a_test = node.children[-1].kind == Kind.LAMBDA and len(node.children) > 2
            if (len(chain) == 1 or chain[-2] in _RUNNERS) and not defines_a_test:
                yield Skip(min(at_most, when), node.line)


def _when(node: Node, module: Module) -> int:
    name = last_name(node)
    arguments = node.children[1:] if node.kind == Kind.CALL else ()
    conditions = [
        each.children[0] if each.kind == Kind.KEYWORD else each
        for each in arguments
        if each.kind != Kind.KEYWORD or each.text in ("condition", "if")
    ]
    truth = _truth(conditions[0]) if conditions else None
    is_skip = name in _SKIPS or name in (module.testing.skips or ())
    if is_skip and (not conditions or conditions[0].kind in _EXPLANATIONS or name[0].isupper()):
        return Skipped.ALWAYS
    if conditions and (is_skip or name in _SKIPS_IF or name in _SKIPS_UNLESS):
        if truth is None:
            return Skipped.SOMETIMES
        return Skipped.ALWAYS if truth != (name in _SKIPS_UNLESS) else Skipped.NEVER
    return Skipped.SOMETIMES if _SKIPS_SOMETIMES.fullmatch(name) else Skipped.NEVER


def _truth(node: Node) -> bool | None:
    """A condition's value, if it is the same everywhere."""
    if node.kind in (Kind.BOOLEAN, Kind.NUMBER):
        return node.text not in ("false", "0")
    parts = node.children
    if node.kind == Kind.UNARY and node.text == "not" and parts[0].kind == Kind.BOOLEAN:
        return parts[0].text == "false"
    if node.kind == Kind.BINARY and node.text in ("or", "and"):
        decisive = "true" if node.text == "or" else "false"
        return node.text == "or" if any((each.kind, each.text) == (Kind.BOOLEAN, decisive) for each in parts) else None
    if node.kind == Kind.COMPARE and len(parts) == 2:
        left, right = parts
        if node.text in ("==", "===") and left.kind == right.kind == Kind.NUMBER:
            return left.text == right.text
        if left.text == "version_info" and node.text in (">", ">=") and right.kind == Kind.LIST:
            return True if [each.text for each in right.children] in (["3"], ["3", "0"], ["2", "7"]) else None
    return None
