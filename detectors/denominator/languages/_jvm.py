"""What Kotlin and Java share: imports, the nesting of definitions, doc comments, and JUnit's and TestNG's marks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from denominator.patterns import regex
from denominator.source.module import Definition, Import, Modifier
from denominator.source.syntax import ABSENT, Kind, Node, last_name

_Raw = TypeVar("_Raw")

ANONYMOUS = "<anonymous>"
BUILD_ERROR = (
    r"^(?:\[\w+\] +)?\S.*\.java:(?:\d+: error:|\[\d+,\d+\] error:)|^\[ERROR\] (?:COMPILATION ERROR|.*\.java:\[\d+)"
    r"|^e: .*\.kts?\b|^\S.*\.kts?:\d+:\d+: error:|^\[ERROR\] .*\.kt: ?\(?\d+|^error: compilation failed"
    r"|^Execution failed for task '[^']*:compile\w*'|^> Task \S*:compile\w* FAILED|^\[ERROR\] .*Compilation failure"
)

_COMMENT_MARKS = regex(r"\A(?://+|/\*+)|\*+/\Z|(?<=\n)[ \t]*\*(?!/)")
_ESCAPE = regex(r"\\(.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "u": "\\u"}
_TESTS = frozenset({"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"})
_AROUND_TESTS = ("Before", "After", "DataProvider", "Factory")
_PREVIEW = regex(r"Preview\w*|\w+Previews?")


def import_targets(path: str, module: str) -> Sequence[str]:
    """The file named for the outermost type in `module`. A package alone names no file."""
    declaring = _through_type(module.split("."))
    if not declaring:
        return ()
    stem = "/" + "/".join(declaring)
    # Java knows the top-level functions of `Files.kt` as the class `FilesKt`.
    return [f"{stem.removesuffix('Kt')}.kt", f"{stem}.java"]


def imported(dotted: str, alias: str, line: int) -> Import:
    """The module is the outermost type, which stands for its file, or else the package."""
    parts = [part.strip().strip("`") for part in dotted.split(".")]
    return Import(".".join(_through_type(parts) or parts[:-1]), parts[-1], alias or parts[-1], line)


def outline(
    spans: Iterable[tuple[int, int, _Raw]],
    define: Callable[[_Raw, Definition | None], Definition | None],
    unread: Sequence[tuple[int, int]],
) -> list[Definition]:
    """Define each span, given in source order, as a part of the definition that encloses it."""
    found: list[Definition] = []
    enclosing: list[tuple[int, Definition]] = []
    left_out_to = 0
    for start, end, raw in spans:
        while enclosing and enclosing[-1][0] <= start:
            enclosing.pop()
        definition = define(raw, enclosing[-1][1] if enclosing else None) if start >= left_out_to else None
        if definition is None:
            continue
        if not definition.is_type and any(
            first <= definition.end_line and last >= definition.first_line for first, last in unread
        ):
            left_out_to = end
            continue
        found.append(definition)
        enclosing.append((end, definition))
        if Modifier.TEST in definition.modifiers:
            _mark_suites(definition.owner)
        elif Modifier.CONSTRUCTOR in definition.modifiers:
            _fill_fields(definition)
    return found


def qualify(owner: Definition | None, name: str) -> str:
    return f"{owner.qualified}.{name}" if owner else name


def implied_modifiers(function: Definition) -> Iterator[str]:
    """What a function's annotations, and its place in a test class, say about it."""
    marks = [last_name(each) for each in function.decorators]
    if "Override" in marks:
        yield Modifier.OVERRIDE
    if "Composable" in marks and any(map(_PREVIEW.fullmatch, marks)):
        yield Modifier.TEST_ONLY
    if Modifier.ABSTRACT not in function.modifiers and (_TESTS.intersection(marks) or _is_implied_test(function)):
        yield Modifier.TEST
        if _is_switched_off(function):
            yield Modifier.SKIPPED


def without_marks(comment: str) -> str:
    return _COMMENT_MARKS.sub("", comment).strip()


def unescaped(content: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), content)


def number(written: str) -> str:
    """A numeric literal less its separators and its type's suffix, and in base ten."""
    digits = written.replace("_", "").lower().rstrip("ul")
    if re.fullmatch(r"0x[0-9a-f]{1,16}|0b[01]{1,64}", digits):
        return str(int(digits, 0))
    return digits.rstrip("fd")


def _through_type(parts: list[str]) -> list[str]:
    return next((parts[: at + 1] for at, part in enumerate(parts) if part[:1].isupper()), [])


def _is_implied_test(function: Definition) -> bool:
    """JUnit 3 goes by a method's name, and TestNG runs each public method of a class marked `@Test`."""
    owner = function.owner
    if not owner or not owner.is_type or Modifier.EXPORTED not in function.modifiers or function.parameters:
        return False
    if function.modifiers & {Modifier.STATIC, Modifier.SPECIAL, Modifier.PROPERTY}:
        return False
    if any(last_name(each).startswith(_AROUND_TESTS) for each in function.decorators):
        return False
    if function.name.startswith("test") and any(last_name(base).endswith("TestCase") for base in owner.bases):
        return True
    return any(last_name(each) == "Test" for each in owner.decorators)


def _is_switched_off(definition: Definition) -> bool:
    return any(
        last_name(each) in ("Disabled", "Ignore", "Ignored") or (last_name(each) == "Test" and is_not_enabled(each))
        for each in definition.decorators
    )


def is_not_enabled(call: Node) -> bool:
    """Whether a call or an annotation has the argument `enabled = false`."""
    return any(
        each.kind == Kind.KEYWORD and each.text == "enabled" and each.children[0].text == "false"
        for each in call.children
    )


def _mark_suites(owner: Definition | None) -> None:
    while owner and owner.is_type:
        owner.modifiers |= {Modifier.SUITE, Modifier.SKIPPED} if _is_switched_off(owner) else {Modifier.SUITE}
        owner = owner.owner


def _fill_fields(constructor: Definition) -> None:
    """A field with no initialiser takes the value that a constructor gives it."""
    owner = constructor.owner
    if owner is None or all(field.value is not ABSENT for field in owner.fields):
        return
    values: dict[str, Node] = {}
    for statement in constructor.body.children:
        if statement.kind == Kind.ASSIGN:
            target = statement.children[0]
            if target.kind == Kind.NAME or (target.kind == Kind.MEMBER and target.children[0].text == "this"):
                values[target.text] = statement.children[-1]
    owner.fields = [
        field._replace(value=values.get(field.name, ABSENT)) if field.value is ABSENT else field
        for field in owner.fields
    ]
