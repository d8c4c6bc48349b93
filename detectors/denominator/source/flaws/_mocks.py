"""What a test told its mocks to return, to notice when it only reads that back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from denominator.patterns import regex
from denominator.source.assertions import Assertion, Claim
from denominator.source.flaws._model import Flaw, FlawKind, is_alike, unwrapped
from denominator.source.syntax import Kind, Node, last_name, names

# The dotted name of a mocked function, and its canned result.
Stub = tuple[tuple[str, ...], Node]


def may_stub(text: str) -> bool:
    return any(map(text.__contains__, ("return_value", "Return", "mockResolved", "returns", ".fn(", "resolves(")))


def stubs_of(statement: Node) -> Iterator[Stub]:
    if statement.kind in (Kind.ASSIGN, Kind.DECLARE):
        return _stubs(names(statement.children[0]), statement.children[-1])
    return _stubs((), unwrapped(statement))


def read_back(found: Assertion, stubs: Mapping[tuple[str, ...], Node], values: Mapping[str, Node]) -> Flaw | None:
    if found.claim not in (Claim.EQUAL, Claim.TRUTHY, Claim.FALSY) or not found.operands:
        return None
    for operand, other in zip(found.operands, reversed(found.operands), strict=True):
        call = unwrapped(values.get(operand.text, operand) if operand.kind == Kind.NAME else operand)
        canned = stubs.get(names(call)) if call.kind == Kind.CALL else None
        if canned and (other is operand or is_alike(canned, other)):
            detail = f"only asserts that {'.'.join(names(call))} returns what the test told it to"
            return Flaw(FlawKind.OWN_MOCK, found.line, detail)
    return None


def patched(stubs: Mapping[tuple[str, ...], Node], values: Mapping[str, Node]) -> dict[tuple[str, ...], Node]:
    """After `with patch("a.b") as m`, what `m` was told to return is what `a.b` returns."""
    origins = ((values.get(name[0]), canned) for name, canned in stubs.items() if len(name) == 1)
    return {_mocked(origin): canned for origin, canned in origins if origin and "patch" in names(origin)}


def uses_only_mocks(body: Node, values: Mapping[str, Node]) -> bool:
    """Whether a test names nothing but the mocks that it made and its assertions."""
    mocks = {name for name, value in values.items() if value.kind == Kind.CALL and last_name(value) in _FACTORIES}
    return bool(mocks) and all(
        node.text in mocks or node.text in _FACTORIES or node.text in _LIBRARIES
        if node.kind == Kind.NAME
        else node.kind != Kind.MEMBER or node.children[0].text != "self" or node.text.startswith("assert")
        for node in body.walk()
    )


_FACTORIES = ("Mock", "MagicMock", "AsyncMock", "fn")
_LIBRARIES = ("mock", "jest", "vi", "expect", "self")
_CANNING = regex(r"mock(?:Return|Resolved)Value(?:Once)?|thenReturn|willReturn|returns|resolves|Return")
_RECORDERS = ("when", "`when`", "whenever", "given", "every", "coEvery")


def _stubs(target: tuple[str, ...], value: Node) -> Iterator[Stub]:
    if target[-1:] == ("return_value",):
        yield target[:-1], value
    elif value.kind == Kind.MAP and target:
        for pair in value.children:
            if pair.kind == Kind.PAIR and pair.children[1].kind == Kind.CALL:
                yield from _stubs((*target, pair.children[0].text), pair.children[1])
    elif value.kind == Kind.CALL and len(value.children) > 1:
        callee, first, *rest = value.children
        name = last_name(callee)
        if callee.kind == Kind.MEMBER and _CANNING.fullmatch(name):
            yield from ((each, first) for each in (target, _mocked(callee.children[0])) if each)
        elif name == "fn" and first.kind == Kind.LAMBDA and len(first.children[1].children) == 1:
            yield from ((target, each) for each in first.children[1].children[0].children[:1])
        for keyword in (first, *rest):
            if keyword.kind == Kind.KEYWORD and keyword.text == "return_value":
                yield from ((each, keyword.children[0]) for each in (target, _mocked(value)) if each)


def _mocked(node: Node) -> tuple[str, ...]:
    """What `when(a.b())`, `every { a.b() }`, `spyOn(a, "b")`, `a.On("b")` or `patch("a.b")` stands in for."""
    if node.kind != Kind.CALL:
        return names(node)
    name, arguments = last_name(node), node.children[1:]
    if not arguments:
        return ()
    first = arguments[0]
    if name in _RECORDERS and first.kind == Kind.LAMBDA:
        last = first.children[1].children[-1:]
        return names(last[0].children[0] if last[0].kind == Kind.RETURN else last[0]) if last else ()
    if name in _RECORDERS or name == "mocked":
        return names(first)
    if name == "On":
        return (*names(node)[:-1], first.text)
    if name == "patch":
        return tuple(first.text.split("."))
    return (*names(first), arguments[1].text) if name in ("spyOn", "stub", "object") and len(arguments) > 1 else ()
