"""Finds the statements of a test function at which it asserts, and whether it can pass without reaching one."""

from __future__ import annotations

import ast
import inspect
import linecache
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import NamedTuple

Function = ast.FunctionDef | ast.AsyncFunctionDef

_ASSERTS = re.compile(r"_*assert.*|raises|warns|deprecated_call|Raises(?:Exc|Group)|(?:no_)?(?:fn|re_)match_lines?")
_MAY_ASSERT = re.compile(r"(?i)_*(?:check|verify|validate|ensure|expect|should|compare|snapshot|raise_for_status).*")
_ASSERT_STATEMENT = re.compile(r"(?:^|[:;])\s*assert\b")
_LOGS = re.compile(r"(?i)record|warn|caught|caplog|\blogs?\b|^w$")
_NEGATIONS = frozenset({"no", "not", "never"})
_PRESENCE_CHECKS = frozenset({"hasattr", "exists", "is_file", "isfile"})
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_HELPER_DEPTH = 4


class Site(NamedTuple):
    """A statement that counts as an assertion. One that is not `certain` excuses a test but never accuses it."""

    statement: ast.stmt
    certain: bool
    forbids_only: bool = False
    is_delegated: bool = False
    comprehension: ast.comprehension | None = None
    """The loop within the statement that its assertion depends on."""


def conditional_sites(function: Function, scope: Mapping[str, object], watched: Collection[object]) -> list[Site]:
    """Every site, if the test has assertions and can pass without any. `scope` has the values of its names.

    The `watched` helpers have probes of their own, so calling one is not yet asserting.
    """
    reached = list(_always_reached(function.body))
    if any(isinstance(statement, ast.Assert) for statement in reached):
        return []
    sites = [
        site._replace(is_delegated=_only_calls(site.statement, watched, scope))
        for site in _sites(function.body, None, scope)
    ]
    own = {site.statement for site in sites if not (site.is_delegated or site.comprehension)}
    if any(site.certain for site in sites) and own.isdisjoint(reached):
        return [site._replace(forbids_only=True) for site in sites] if _tests_an_absence(function) else sites
    return []


def looped_sites(helper: Function, scope: Mapping[str, object]) -> list[Site]:
    """Every site, if the helper asserts only inside loops. Its branches are options, so entering a loop is enough."""
    sites = conditional_sites(helper, scope, ())
    statements = {site.statement for site in sites}
    entries = []
    for loop in _always_reached(helper.body) if sites else ():
        if isinstance(loop, ast.For | ast.AsyncFor | ast.While):
            inside = {node for statement in loop.body for node in statements_of(statement)}
            entries += [Site(loop.body[0], certain=False)] if inside & statements else []
            statements -= inside
    return [] if statements else [*sites, *entries]


def statements_of(node: ast.AST) -> Iterator[ast.AST]:
    """Itself and all that its blocks hold. It skips expressions, which are most of a tree."""
    yield node
    for block in blocks_of(node):
        for each in block:
            yield from statements_of(each)


def blocks_of(node: ast.AST) -> list[list[ast.AST]]:
    return [block for name in _BLOCKS if (block := getattr(node, name, None))]


def plain_function(value: object) -> FunctionType | None:
    if type(value) in (staticmethod, classmethod):
        value = value.__func__  # type: ignore[attr-defined]
    return value if type(value) is FunctionType else None


def _only_calls(statement: ast.stmt, helpers: Collection[object], scope: Mapping[str, object]) -> bool:
    match statement:
        case ast.Expr(value=ast.Call() as call) | ast.Expr(value=ast.Await(value=ast.Call() as call)):
            callee = plain_function(_value(call.func, scope))
            arguments = ast.Expr(ast.Tuple([*call.args, *(each.value for each in call.keywords)]))
            return any(callee is each for each in helpers) and _asserts(arguments, scope) is None
    return False


def _tests_an_absence(function: Function) -> bool:
    """As in `test_no_finalizer`, which looks closer only `if hasattr(…)`."""
    looks = (_name(node.func) for node in ast.walk(function) if isinstance(node, ast.Call))
    return (
        not _NEGATIONS.isdisjoint(function.name.split("_"))
        and isinstance(function.body[-1], ast.If)
        and not _PRESENCE_CHECKS.isdisjoint(looks)
    )


def _always_reached(block: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in block:
        yield statement
        yield from _always_reached(_always_entered(statement))
        if _may_return(statement):
            return


def _always_entered(statement: ast.stmt) -> Sequence[ast.stmt]:
    match statement:
        case ast.With() | ast.AsyncWith() if "suppress" not in ast.unparse(statement.items[0]):
            return statement.body
        case ast.Try(handlers=[]):
            return statement.body
        case ast.For(iter=ast.Tuple(elts=[first, *_]) | ast.List(elts=[first, *_])):
            jumps = any(isinstance(each, ast.Break | ast.Continue) for each in statements_of(statement))
            return () if jumps or isinstance(first, ast.Starred) else statement.body
    return ()


def _may_return(node: ast.AST) -> bool:
    inner = () if isinstance(node, Function) else (each for name in _BLOCKS for each in getattr(node, name, ()))
    return isinstance(node, ast.Return) or any(map(_may_return, inner))


def _sites(block: Sequence[ast.AST], parent: ast.stmt | None, scope: Mapping[str, object]) -> Iterator[Site]:
    for node in block:
        if isinstance(node, ast.stmt):
            if _is_guard(node, parent):
                # Its check is made by the statement that decides not to enter it.
                yield Site(parent or node, certain=False)
            elif (certain := _asserts(node, scope)) is not None:
                yield Site(node, certain, _forbids_only(node, parent), comprehension=_comprehension(node, scope))
        for name in _BLOCKS:
            yield from _sites(getattr(node, name, ()), _decider(node, parent), scope)


def _comprehension(statement: ast.stmt, scope: Mapping[str, object]) -> ast.comprehension | None:
    """As in `[check(row) for row in rows]`."""
    match statement:
        case ast.Expr(value=ast.ListComp(generators=loops)):
            heads = ast.Expr(ast.Tuple([each for loop in loops for each in (loop.iter, *loop.ifs)]))
            return loops[-1] if _asserts(heads, scope) is None else None
    return None


def _decider(node: ast.AST, parent: ast.stmt | None) -> ast.stmt | None:
    is_elif = isinstance(parent, ast.If) and parent.orelse == [node]
    is_transparent = is_elif or isinstance(node, ast.With | ast.AsyncWith)
    return node if isinstance(node, ast.stmt) and not is_transparent else parent


def _is_guard(statement: ast.stmt, parent: ast.stmt | None) -> bool:
    """It fails whenever it is reached."""
    match statement:
        case ast.Raise(exc=raised):
            return raised is None or not isinstance(parent, Function) or "Assert" in ast.unparse(raised)
        case ast.Assert(test=ast.Constant(value=value)):
            return not value
        case ast.Assert(test=ast.UnaryOp(op=ast.Not(), operand=ast.Constant() | ast.JoinedStr())):
            return True
        case ast.Assert(test=claim) if isinstance(parent, ast.If) and statement in parent.body:
            return _contradicts(claim, parent.test)
        case ast.Expr(value=ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=arguments)):
            is_false = bool(arguments) and isinstance(arguments[0], ast.Constant) and not arguments[0].value
            return name == "fail" or (name == "assertTrue" and is_false)
    return False


def _contradicts(claim: ast.expr, condition: ast.expr) -> bool:
    """`if a != b: assert a == b`, which is written for the sake of its message."""
    (first, first_holds), (second, second_holds) = _affirmed(claim), _affirmed(condition)
    return first == second and first_holds != second_holds


def _affirmed(claim: ast.expr) -> tuple[str, bool]:
    if isinstance(claim, ast.UnaryOp) and isinstance(claim.op, ast.Not):
        text, holds = _affirmed(claim.operand)
        return text, not holds
    text = ast.unparse(claim)
    affirmed = text.replace(" != ", " == ").replace(" not in ", " in ").replace(" is not ", " is ")
    return affirmed, affirmed == text


def _forbids_only(statement: ast.stmt, parent: ast.stmt | None) -> bool:
    if not isinstance(statement, ast.Assert) or not isinstance(parent, ast.For):
        return False
    return not _affirmed(statement.test)[1] and bool(_LOGS.search(ast.unparse(parent.iter)))


def _asserts(statement: ast.stmt, scope: Mapping[str, object]) -> bool | None:
    """True if the statement itself asserts, False if it may, and None if it does not."""
    if isinstance(statement, ast.Assert):
        return True
    answer = None
    heads = [each for each in ast.iter_child_nodes(statement) if isinstance(each, ast.expr | ast.withitem)]
    for node in (inner for head in heads for inner in ast.walk(head)):
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
            # A helper that is passed on may be called by anyone.
            if _name(node).startswith("assert") or _is_asserting_helper(_value(node, scope)):
                answer = False
        elif isinstance(node, ast.Call):
            name, callee = _name(node.func), _value(node.func, scope)
            if _ASSERTS.fullmatch(name):
                return True
            if _is_asserting_helper(callee):
                return True
            if name == "fail" or (_MAY_ASSERT.fullmatch(name) and not isinstance(callee, FunctionType)):
                answer = False
    return answer


def _name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _value(node: ast.expr, scope: Mapping[str, object]) -> object:
    """Looked up without running any of the project's code."""
    if isinstance(node, ast.Attribute) and (owner := _value(node.value, scope)) is not None:
        return inspect.getattr_static(owner, node.attr, None)
    return scope.get(node.id) if isinstance(node, ast.Name) else None


def _is_asserting_helper(value: object, depth: int = _HELPER_DEPTH) -> bool:
    function = plain_function(value)
    return function is not None and depth > 0 and _reaches_an_assertion(function, depth)


@lru_cache(maxsize=4096)
def _reaches_an_assertion(value: FunctionType, depth: int) -> bool:
    if _is_asserting_helper(vars(value).get("__wrapped__"), depth=depth - 1):
        return True
    if "@pytest_ar" not in value.__globals__ and not re.search(r"test|^helper", value.__module__ or ""):
        return False
    for code in _codes(value.__code__):
        if _has_assert(code) or any(_ASSERTS.fullmatch(name) or name == "fail" for name in code.co_names):
            return True
    home = value.__globals__.get(value.__qualname__.partition(".")[0])
    spaces = [value.__globals__, *(vars(each) for each in (home.__mro__ if isinstance(home, type) else ()))]
    names = {name for code in _codes(value.__code__) for name in code.co_names}
    spaces += [vars(each) for name in names if type(each := value.__globals__.get(name)) is ModuleType]
    return any(_is_asserting_helper(space.get(name), depth=depth - 1) for name in names for space in spaces)


def _has_assert(code: CodeType) -> bool:
    if "AssertionError" in code.co_names:
        return True
    # An `assert` that pytest did not rewrite leaves no name behind.
    lines = {line for _, _, line in code.co_lines() if line}
    return any(_ASSERT_STATEMENT.search(linecache.getline(code.co_filename, line)) for line in lines)


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)
