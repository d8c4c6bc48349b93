"""What a test tells its mocks to return, and the assertions that only read that back."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from denominator.api import (
    Assertion,
    Claim,
    Definition,
    Kind,
    Module,
    Node,
    TestStatement,
    Walk,
    is_alike,
    last_name,
    names,
    opened_by,
    unwrapped,
)

# The dotted name of a mocked function, and its canned result.
_Stub = tuple[tuple[str, ...], Node]

_HINTS = ("return_value", "thenReturn", "willReturn", ".returns(", ".fn(")
_MOCKITO = frozenset({"thenReturn", "willReturn", "returns"})
_RECORDERS = ("when", "`when`", "whenever", "given", "every", "coEvery")


def may_stub(text: str, module: Module) -> bool:
    """A quick look at some of the module's text, which rules most tests out."""
    return any(map(text.__contains__, (*_HINTS, *module.testing.stubbing)))


def read_backs(walk: Walk, test: Definition) -> dict[TestStatement, str]:
    """The statements that assert what a mock was told to return, each with the mocked function's name."""
    if not may_stub(walk.module.source_of(test), walk.module):
        return {}
    stubbing = walk.module.testing.stubbing | _MOCKITO
    found: dict[TestStatement, str] = {}
    stubs: dict[tuple[str, ...], Node] = {}
    for statement, values in walk.with_values(test):
        stubs.update(_stubs_of(statement.node, stubbing))
        for resource, call in opened_by(statement.node) if statement.node.kind == Kind.WITH else ():
            stubs.update(_stubs_of(resource, stubbing))
            if resource.kind == Kind.ASSIGN:
                values[resource.children[0].text] = call
        assertion = statement.assertion if stubs else None
        if assertion and (name := _read_back(assertion, {**_patched(stubs, values), **stubs}, values)):
            found[statement] = name
    return found


def _stubs_of(statement: Node, stubbing: Collection[str]) -> Iterator[_Stub]:
    if statement.kind in (Kind.ASSIGN, Kind.DECLARE):
        return _stubs(names(statement.children[0]), statement.children[-1], stubbing)
    return _stubs((), unwrapped(statement), stubbing)


def _read_back(found: Assertion, stubs: Mapping[tuple[str, ...], Node], values: Mapping[str, Node]) -> str | None:
    if found.claim not in (Claim.EQUAL, Claim.TRUTHY, Claim.FALSY) or not found.operands:
        return None
    for operand, other in zip(found.operands, reversed(found.operands), strict=True):
        call = unwrapped(values.get(operand.text, operand) if operand.kind == Kind.NAME else operand)
        canned = stubs.get(names(call)) if call.kind == Kind.CALL else None
        if canned and (other is operand or is_alike(canned, other)):
            return ".".join(names(call))
    return None


def _patched(stubs: Mapping[tuple[str, ...], Node], values: Mapping[str, Node]) -> dict[tuple[str, ...], Node]:
    """After `with patch("a.b") as m`, what `m` was told to return is what `a.b` returns."""
    origins = ((values.get(name[0]), canned) for name, canned in stubs.items() if len(name) == 1)
    return {_mocked(origin): canned for origin, canned in origins if origin and "patch" in names(origin)}


def _stubs(target: tuple[str, ...], value: Node, stubbing: Collection[str]) -> Iterator[_Stub]:
    if target[-1:] == ("return_value",):
        yield target[:-1], value
    elif value.kind == Kind.MAP and target:
        for pair in value.children:
            if pair.kind == Kind.PAIR and pair.children[1].kind == Kind.CALL:
                yield from _stubs((*target, pair.children[0].text), pair.children[1], stubbing)
    elif value.kind == Kind.CALL and len(value.children) > 1:
        callee, first, *rest = value.children
        name = last_name(callee)
        if callee.kind == Kind.MEMBER and name in stubbing:
            mocked = _mocked(callee.children[0], is_direct=name == "Returns")
            yield from ((each, first) for each in (target, mocked) if each)
        elif name == "fn" and first.kind == Kind.LAMBDA and len(first.children[1].children) == 1:
            yield from ((target, each) for each in first.children[1].children[0].children[:1])
        for keyword in (first, *rest):
            if keyword.kind == Kind.KEYWORD and keyword.text == "return_value":
                yield from ((each, keyword.children[0]) for each in (target, _mocked(value)) if each)


def _mocked(node: Node, *, is_direct: bool = False) -> tuple[str, ...]:
    """What `when(a.b())`, `every { a.b() }`, `spyOn(a, "b")`, `a.On("b")` or `patch("a.b")` stands in for.

    Moq's `a.Setup(x => x.B())` stands in for `a.Object.B`. With `is_direct`, any other call stands in for itself.
    """
    if node.kind != Kind.CALL:
        return names(node)
    name, arguments = last_name(node), node.children[1:]
    if not arguments:
        return names(node) if is_direct else ()
    first = arguments[0]
    if name in (*_RECORDERS, "Setup") and first.kind == Kind.LAMBDA:
        last = first.children[1].children[-1:]
        called = names(last[0].children[0] if last[0].kind == Kind.RETURN else last[0]) if last else ()
        return (*names(node)[:-1], "Object", *called[1:]) if name == "Setup" else called
    if is_direct:
        return names(node)
    if name in _RECORDERS or name == "mocked":
        return names(first)
    if name == "On":
        return (*names(node)[:-1], first.text)
    if name == "patch":
        return tuple(first.text.split("."))
    return (*names(first), arguments[1].text) if name in ("spyOn", "stub", "object") and len(arguments) > 1 else ()
