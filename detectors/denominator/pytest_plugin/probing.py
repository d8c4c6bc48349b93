"""Recompiles a test whose assertions are all conditional, with a probe before each. Lines and columns stay the same."""

from __future__ import annotations
import __future__

import ast
import inspect
import linecache
import re
import warnings
from collections.abc import Iterator, Mapping
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import NamedTuple, TypeVar

import pytest

from denominator.pytest_plugin.assertion_sites import (
    Function,
    Site,
    blocks_of,
    conditional_sites,
    looped_sites,
    plain_function,
    statements_of,
)
from denominator.pytest_plugin.prefilter import has_loop, may_pass_unasserted, source_of

PROBE = "@detect_reached"
"""The global that a probe adds its test's key to. No source can spell it."""
IN_A_HELPER = "helper"
"""The key that a helper's probes add, since one copy of it serves every test."""

# A probe that fires in another process is never seen.
_LEAVES_THE_PROCESS = re.compile(r"multiprocessing|Process\w*\(|\bPool\(|\bfork\w*\(|getsource|__code__")
# A helper such as `assert_no_errors` has done its job when it finds nothing to look at.
_FORBIDS = re.compile(r"(?:^|_)(?:no|not|never|none|if)(?:_|$)|[a-z](?:No|Not|Never|If)(?![a-z])")

_Node = TypeVar("_Node", bound=ast.AST)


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
    if type(function) is FunctionType and vars(function).keys() <= {"pytestmark"}:
        return function
    for _ in range(2):
        function = inspect.unwrap(function, stop=lambda each: hasattr(each, "hypothesis"))
        function = getattr(getattr(function, "hypothesis", None), "inner_test", function)
    function = inspect.unwrap(function)
    return function if isinstance(function, FunctionType) else None


def key_of(function: FunctionType) -> str:
    return f"{function.__code__.co_filename}:{function.__code__.co_firstlineno}"


def probed(function: FunctionType, scope: Mapping[str, object], config: pytest.Config) -> Probed | None:
    """None if the test needs no probes, or if its source does not give the code that is running."""
    owner = scope["self"] if isinstance(scope["self"], type) else None
    helpers = {each: code for each in _named_by(function, owner) if (code := _probed_helper(each, owner, config))}
    text = source_of(function.__code__)
    if not (helpers or may_pass_unasserted(text)) or (tree := _parse(text, function.__code__)) is None:
        return None
    sites = conditional_sites(tree, scope, helpers)
    if not sites or (code := _recompiled(function, tree, sites, key_of(function), config)) is None:
        return None
    certain = [site for site in sites if site.certain]
    return Probed(code, certain[0].statement.lineno, all(site.forbids_only for site in certain), tuple(helpers.items()))


def _named_by(function: FunctionType, owner: type | None) -> Iterator[FunctionType]:
    """The functions that it may call by name: those of its module, of its class and of the modules that it uses."""
    names = function.__code__.co_names
    spaces: list[Mapping[str, object]] = [function.__globals__, *map(vars, owner.__mro__ if owner else ())]
    spaces += [vars(each) for each in map(function.__globals__.get, names) if type(each) is ModuleType]
    for space in spaces:
        for name in filter(space.__contains__, names):
            if (value := plain_function(space[name])) and value is not function:
                yield value


@lru_cache(maxsize=4096)
def _probed_helper(helper: FunctionType, owner: type | None, config: pytest.Config) -> CodeType | None:
    """None unless it is the project's own test code, and asserts only inside loops."""
    code = helper.__code__
    is_test_code = "@pytest_ar" in helper.__globals__ or re.search(r"test|^helper", helper.__module__ or "")
    is_ours = code.co_filename.startswith(str(config.rootpath)) and "-packages" not in code.co_filename
    if not (is_test_code and is_ours) or _FORBIDS.search(code.co_name):
        return None
    text = source_of(code)
    if not (has_loop(text) and may_pass_unasserted(text)) or (tree := _parse(text, code)) is None:
        return None
    sites = looped_sites(tree, {**helper.__globals__, "self": owner})
    if all(site.forbids_only for site in sites if site.certain):
        return None
    return _recompiled(helper, tree, sites, IN_A_HELPER, config)


def _recompiled(
    function: FunctionType, tree: Function, sites: list[Site], key: str, config: pytest.Config
) -> CodeType | None:
    code = function.__code__
    if not (own := [site for site in sites if not site.is_delegated]):
        return code
    _insert_probes(tree, own, key)
    module = _in_its_scopes(tree, code)
    with warnings.catch_warnings(action="ignore"):
        if "@pytest_ar" in function.__globals__:
            from _pytest.assertion.rewrite import rewrite_asserts

            rewrite_asserts(module, "".join(linecache.getlines(code.co_filename)).encode(), code.co_filename, config)
        flags = code.co_flags & __future__.annotations.compiler_flag
        compiled = compile(module, code.co_filename, "exec", flags, dont_inherit=True)
    twin = next((each for each in _nested(compiled) if _is_twin(each, code)), None)
    return twin and twin.replace(co_qualname=code.co_qualname, co_flags=code.co_flags)


def _parse(text: str, code: CodeType) -> Function | None:
    """With the line numbers that it has in its file. None if probes could not be trusted in it."""
    if not text or _LEAVES_THE_PROCESS.search(text):
        return None
    lead = "if 1:" if text[0].isspace() else ""
    try:
        # Its warnings were given when the module was compiled.
        with warnings.catch_warnings(action="ignore"):
            node = ast.parse(lead + "\n" * (code.co_firstlineno - 1) + text).body[0]
    except SyntaxError:
        return None
    node = node.body[0] if isinstance(node, ast.If) else node
    return node if isinstance(node, Function) and node.name == code.co_name else None


def _insert_probes(tree: Function, sites: list[Site], key: str) -> None:
    statements = {site.statement for site in sites if not site.comprehension}
    for block in [block for node in statements_of(tree) for block in blocks_of(node)]:
        for position, statement in reversed(list(enumerate(block))):
            if isinstance(statement, ast.stmt) and statement in statements:
                block.insert(position, _placed(ast.Expr(_probe(key)), statement))
    for site in sites:
        if site.comprehension:
            site.comprehension.ifs.append(_placed(ast.UnaryOp(ast.Not(), _probe(key)), site.statement))


def _probe(key: str) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name(PROBE, ast.Load()), "add", ast.Load()), [ast.Constant(key)], [])


def _placed(probe: _Node, statement: ast.stmt) -> _Node:
    for part in ast.walk(probe):
        if isinstance(part, ast.expr | ast.stmt):
            part.lineno = part.end_lineno = statement.lineno
            part.col_offset = part.end_col_offset = statement.col_offset
    return probe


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
