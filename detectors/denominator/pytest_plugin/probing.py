"""Recompiles a test whose assertions are all conditional, with a probe before each. Lines and columns stay the same."""

from __future__ import annotations
import __future__

import ast
import inspect
import linecache
import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from types import CodeType, FunctionType
from typing import NamedTuple

import pytest

from denominator.pytest_plugin.assertion_sites import Function, Site, conditional_sites

PROBE = "@detect_reached"
"""The global that a probe adds its test's key to. No source can spell it."""

_BRANCHES = re.compile(r"^\s+(?:for|while|if|try|match|return|def|async|with .*suppress)\b", re.MULTILINE)
# A probe that fires in another process is never seen.
_LEAVES_THE_PROCESS = re.compile(r"multiprocessing|Process\w*\(|\bPool\(|\bfork\w*\(|getsource|__code__")
# A helper such as `assert_no_errors` has done its job when it finds nothing to look at.
_FORBIDS = re.compile(r"(?:^|_)(?:no|not|never|none|if)(?:_|$)|[a-z](?:No|Not|Never|If)(?![a-z])")


class Probed(NamedTuple):
    code: CodeType
    assertion_line: int
    forbids_only: bool
    helpers: tuple[tuple[FunctionType, CodeType], ...] = ()


def function_of(item: pytest.Item) -> FunctionType | None:
    """The function that the test's author wrote, from under its decorators."""
    if not isinstance(item, pytest.Function):
        return None
    function = item.function
    for _ in range(2):
        function = inspect.unwrap(function, stop=lambda each: hasattr(each, "hypothesis"))
        function = getattr(getattr(function, "hypothesis", None), "inner_test", function)
    function = inspect.unwrap(function)
    return function if isinstance(function, FunctionType) else None


def key_of(function: FunctionType) -> str:
    return f"{function.__code__.co_filename}:{function.__code__.co_firstlineno}"


def probed(function: FunctionType, scope: Mapping[str, object], config: pytest.Config) -> Probed | None:
    """None if the test needs no probes, or if its source does not give the code that is running."""
    key = key_of(function)
    helpers = {
        helper: twin.code
        for helper in _looping_helpers(function, scope["self"])
        if (twin := _recompiled(helper, {**helper.__globals__, "self": scope["self"]}, config, key, ()))
        and not twin.forbids_only
    }
    twin = _recompiled(function, scope, config, key, helpers)
    return twin and twin._replace(helpers=tuple(helpers.items()))


def _looping_helpers(function: FunctionType, owner: object) -> Iterator[FunctionType]:
    """Those of the test's own module or class. A helper that merely branches has an option, and is trusted."""
    spaces = [function.__globals__, *(vars(each) for each in (owner.__mro__ if isinstance(owner, type) else ()))]
    for name in function.__code__.co_names:
        for space in spaces:
            value = space.get(name)
            if type(value) is not FunctionType or value.__globals__ is not function.__globals__:
                continue
            if value is not function and not _FORBIDS.search(name) and _loops(value.__code__):
                yield value


@lru_cache(maxsize=1024)
def _loops(code: CodeType) -> bool:
    text = _text(code, linecache.getlines(code.co_filename))
    return bool(re.search(r"^\s+(?:async )?for .*:$", text, re.MULTILINE)) and _may_pass_unasserted(text)


def _recompiled(
    function: FunctionType, scope: Mapping[str, object], config: pytest.Config, key: str, helpers: Collection[object]
) -> Probed | None:
    code = function.__code__
    lines = linecache.getlines(code.co_filename)
    text = _text(code, lines)
    if not text or not (helpers or _may_pass_unasserted(text)):
        return None
    with warnings.catch_warnings():
        # They were given when the module was compiled.
        warnings.simplefilter("ignore")
        tree = _parse(text, code)
        if tree is None or not (sites := conditional_sites(tree, scope, helpers)) or _LEAVES_THE_PROCESS.search(text):
            return None
        _insert_probes(tree, sites, key)
        module = _in_its_scopes(tree, code)
        if "@pytest_ar" in function.__globals__:
            from _pytest.assertion.rewrite import rewrite_asserts

            rewrite_asserts(module, "".join(lines).encode(), code.co_filename, config)
        flags = code.co_flags & __future__.annotations.compiler_flag
        compiled = compile(module, code.co_filename, "exec", flags, dont_inherit=True)
    twin = next((each for each in _nested(compiled) if _is_twin(each, code)), None)
    certain = [site for site in sites if site.certain]
    return twin and Probed(
        twin.replace(co_qualname=code.co_qualname, co_flags=code.co_flags),
        certain[0].statement.lineno,
        all(site.forbids_only for site in certain),
    )


def _text(code: CodeType, lines: list[str]) -> str:
    """Up to the first line past its code that is indented no deeper. Tokenizing would cost ten times as much."""
    if code.co_firstlineno > len(lines):
        return ""
    depth = _indent(lines[code.co_firstlineno - 1])
    end = max((line or 0 for _, _, line in code.co_lines()), default=0)
    while end < len(lines) and (_indent(lines[end]) > depth or lines[end].lstrip()[:1] in ("", "#", ")")):
        end += 1
    return "".join(lines[code.co_firstlineno - 1 : end])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _may_pass_unasserted(text: str) -> bool:
    """A quick no for most tests: they have no branch, or they assert before any `return` and outside any block."""
    head = re.search(r"^([ \t]*)(?:async )?def .*\n", text, re.MULTILINE)
    if head is None or not _BRANCHES.search(text, head.end()):
        return False
    indent = f"{head[1]}    "
    own = re.sub(rf"\n{indent}(?:async def|def|class) .*(?:\n(?:{indent} .*)?$)*", "", text, flags=re.MULTILINE)
    plain = own.find(f"\n{indent}assert ")
    return plain < 0 or "return" in own[:plain]


def _parse(text: str, code: CodeType) -> Function | None:
    is_indented = text[0].isspace()
    try:
        node = ast.parse(f"if 1:\n{text}" if is_indented else text).body[0]
    except SyntaxError:
        return None
    node = node.body[0] if isinstance(node, ast.If) else node
    if not isinstance(node, Function) or node.name != code.co_name:
        return None
    return ast.increment_lineno(node, code.co_firstlineno - 1 - is_indented)


def _insert_probes(tree: Function, sites: list[Site], key: str) -> None:
    statements = {site.statement for site in sites if not site.is_delegated}
    for node in list(ast.walk(tree)):
        for _, block in ast.iter_fields(node):
            for position, statement in reversed(list(enumerate(block))) if isinstance(block, list) else ():
                if statement in statements:
                    add = ast.Attribute(ast.Name(PROBE, ast.Load()), "add", ast.Load())
                    probe = ast.Expr(ast.Call(add, [ast.Constant(key)], []))
                    for part in (each for each in ast.walk(probe) if isinstance(each, ast.expr | ast.stmt)):
                        part.lineno = part.end_lineno = statement.lineno
                        part.col_offset = part.end_col_offset = statement.col_offset
                    block.insert(position, probe)


def _in_its_scopes(tree: Function, code: CodeType) -> ast.Module:
    """Inside its classes and functions again, so that private names, `super()` and closures compile as they did."""
    inner: ast.stmt = tree
    cells = "".join(f"{name} = " for name in code.co_freevars if name != "__class__")
    for name in reversed(code.co_qualname.replace(".<locals>", "()").split(".")[:-1]):
        source = f"def {name}: {cells}None" if name.endswith("()") else f"class {name}: pass"
        outer = ast.parse(source).body[0]
        outer.body.append(inner)  # type: ignore[attr-defined]
        inner = outer
    return ast.Module([inner], [])


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _is_twin(new: CodeType, old: CodeType) -> bool:
    """Another import hook, such as a type checker's, may have compiled more into the test than its source says."""
    return (
        (new.co_name, new.co_firstlineno, new.co_freevars) == (old.co_name, old.co_firstlineno, old.co_freevars)
        and set(new.co_varnames) == set(old.co_varnames)
        and set(new.co_names) - {PROBE, "add"} == set(old.co_names) - {"add"}
    )
