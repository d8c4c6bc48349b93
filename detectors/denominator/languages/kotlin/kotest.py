"""Kotest's tests and suites, which are calls in a spec."""

from __future__ import annotations

from denominator.languages import _jvm
from denominator.languages.kotlin.grammar import Raw, trailing_lambda
from denominator.languages.kotlin.nodes import block, lower
from denominator.source.module import Definition, Modifier
from denominator.source.roles import is_test_path
from denominator.source.syntax import Kind, Node, last_name

KINDS = ("call_expression", "infix_expression", "additive_expression")

_TESTS = ("test", "it", "should", "then", "expect", "scenario")
_SUITES = ("describe", "context", "given", "when", "and", "feature")


def may_hold_spec(path: str, text: str) -> bool:
    return "Spec(" in text and ("io.kotest" in text or is_test_path(path))


def is_spec(owner: Definition | None) -> bool:
    """Whether the calls directly inside a definition may declare tests."""
    if owner is None or not owner.is_type:
        return False
    return Modifier.SUITE in owner.modifiers or any(last_name(base).endswith("Spec") for base in owner.bases)


def define(raw: Raw, owner: Definition | None) -> Definition | None:
    body = trailing_lambda(raw) if is_spec(owner) else None
    if body is None:
        return None
    call = lower(raw)
    if call.kind not in (Kind.CALL, Kind.BINARY):
        return None
    callee = call.children[0]
    configured = callee.kind == Kind.MEMBER and callee.text == "config"
    style, title = _style_and_title(callee.children[0] if configured else call)
    keyword = style.lower()
    crossed, focused = keyword[:1] == "x", keyword[:1] == "f" and keyword[1:] in (*_TESTS, *_SUITES)
    keyword = keyword[1:] if crossed or focused else keyword
    if title.kind not in (Kind.STRING, Kind.TEMPLATE) or keyword not in (*_TESTS, *_SUITES):
        return None
    name = _written(title)
    modifiers = {Modifier.SUITE if keyword in _SUITES else Modifier.TEST}
    if crossed or name.startswith("!") or (configured and _jvm.is_not_enabled(call)):
        modifiers.add(Modifier.SKIPPED)
    if focused or name.startswith("f:"):
        modifiers.add(Modifier.FOCUSED)
    # Without its prefix, a test that is switched off is still the same test.
    name = name.removeprefix("!").removeprefix("f:").strip()
    return Definition(
        name=name,
        qualified=_jvm.qualify(owner, name),
        is_type=keyword in _SUITES,
        owner=owner,
        first_line=call.line,
        line=call.line,
        end_line=call.end_line,
        body=block(body),
        modifiers=frozenset(modifiers),
        decorators=[Node(Kind.NAME, style, call.line, call.line)],
    )


def _style_and_title(head: Node) -> tuple[str, Node]:
    """Reads `it("a")`, `"a" { }`, `"a" - { }` and `"a" should { }`."""
    if head.kind == Kind.BINARY:
        return "context" if head.text == "-" else "", head.children[0]
    if head.kind != Kind.CALL:
        return "test", head
    callee, *arguments = head.children
    if callee.kind == Kind.MEMBER:
        return "context" if callee.text.lower() in ("should", "when") else "", callee.children[0]
    return (callee.text, arguments[0]) if callee.kind == Kind.NAME and arguments else ("test", callee)


def _written(title: Node) -> str:
    if title.kind == Kind.STRING:
        return title.text
    return "".join(part.text if part.kind == Kind.STRING else f"${last_name(part)}" for part in title.children)
