"""Python, through `ast`. Syntax newer than the interpreter is first rewritten by libcst, in a child process."""

from __future__ import annotations

import ast
import os
import re
import sys
import warnings
from collections.abc import Iterator, Sequence

from denominator import limits
from denominator.languages.python.nodes import block, lower, parameters
from denominator.patterns import regex
from denominator.source.module import Comment, Definition, Import, Modifier, Module, Unparsable, Variable
from denominator.source.syntax import Kind, Node, last_name

_Function = ast.FunctionDef | ast.AsyncFunctionDef

_STRING_OR_COMMENT = regex(
    r"#[^\r\n]*"
    r'|"""(?:[^"\\]++|\\.|"(?!""))*+(?:"""|\Z)|"(?:[^"\\\n]++|\\\r?.)*+"?'
    r"|'''(?:[^'\\]++|\\.|'(?!''))*+(?:'''|\Z)|'(?:[^'\\\n]++|\\\r?.)*+'?",
    re.DOTALL,
)
# Without one of these, an error is an error in every version, and no child process is needed to say so.
_MAY_BE_NEWER = regex(
    r"""\btype[ \t]+\w+[ \t]*[=\[]|\b(?:def|class)[ \t]+\w+[ \t]*\[|\b[rR]?[fFtT][rR]?["']|\bexcept\b[^:\n]*,"""
)
_TEST_MODULE = regex(r"(?:^|/)(?:test_[^/]*|[^/]*_test|tests?)\.py$")
_MODIFIERS = {
    **dict.fromkeys(
        ("abstractmethod", "abstractproperty", "abstractclassmethod", "abstractstaticmethod", "overload"),
        Modifier.ABSTRACT,
    ),
    **dict.fromkeys(("property", "cached_property", "setter", "getter", "deleter"), Modifier.PROPERTY),
    "override": Modifier.OVERRIDE,
    "final": Modifier.FINAL,
    "fixture": Modifier.FIXTURE,
    "staticmethod": Modifier.STATIC,
}
_COMPOUND = frozenset(
    {ast.If, ast.For, ast.AsyncFor, ast.While, ast.With, ast.AsyncWith, ast.Try, ast.TryStar, ast.Match}
)
_OUTLINED = _COMPOUND | {ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom}


def parse(path: str, text: str) -> Module:
    statements = _tree(text).body
    definitions: list[Definition] = []
    imports: list[Import] = []
    pending: list[tuple[ast.stmt, Definition | None, frozenset[str]]] = []

    def enter(inner: Sequence[ast.stmt], owner: Definition | None, context: frozenset[str]) -> None:
        for raw in reversed(inner):
            if type(raw) in _OUTLINED:
                pending.append((raw, owner, context))

    enter(statements, None, frozenset())
    while pending:
        raw, owner, context = pending.pop()
        if isinstance(raw, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            definitions.append(_definition(raw, owner, context))
            if raw.name.startswith("test") and _is_collected(path, definitions[-1]):
                definitions[-1].modifiers |= {Modifier.TEST}
            enter(raw.body, definitions[-1], context - {Modifier.CONDITIONAL})
        elif isinstance(raw, (ast.Import, ast.ImportFrom)):
            imports.extend(_imports(raw))
        else:
            for branch, added in reversed(list(_branches(raw))):
                enter(branch, owner, context | added)
    body = block(statements) if statements else Node(Kind.BLOCK, "", 1, 1)
    return Module(path, "python", text, body, definitions, imports, comments)


def comments(text: str) -> list[Comment]:
    found = []
    line, counted_to = 1, 0
    for match in _STRING_OR_COMMENT.finditer(text):
        start = match.start()
        if text[start] == "#":
            line += text.count("\n", counted_to, start)
            counted_to = start
            own_line = not text[text.rfind("\n", 0, start) + 1 : start].strip()
            found.append(Comment(match[0].lstrip("#").strip(), line, line, own_line, match.span()))
    return found


def _tree(text: str) -> ast.Module:
    try:
        return _ast(text)
    except Unparsable as error:
        if error.line is None or not _MAY_BE_NEWER.search(text):
            raise
        older = _downgraded(text)
        if older is None:
            raise
        return _ast(older)


def _ast(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text)
    except SyntaxError as error:
        raise Unparsable(error.msg, error.lineno) from None
    except ValueError as error:
        raise Unparsable(str(error)) from None
    except (RecursionError, MemoryError):
        raise Unparsable("it is nested too deeply for the parser") from None


def _downgraded(text: str) -> str | None:
    """libcst can crash or hang, so it runs apart. `-P` keeps the judged project's modules out of the child."""
    import subprocess

    command = [sys.executable, "-P", os.path.join(os.path.dirname(__file__), "downgrade.py")]
    try:
        done = subprocess.run(
            command, input=text.encode(), capture_output=True, timeout=limits.NEWER_SYNTAX_SECONDS, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.decode()


def _branches(raw: ast.stmt) -> Iterator[tuple[Sequence[ast.stmt], frozenset[str]]]:
    """The blocks of a compound statement, each with the modifiers that it gives to what it defines."""
    conditional = frozenset({Modifier.CONDITIONAL})
    for_types = isinstance(raw, ast.If) and last_name(lower(raw.test)) == "TYPE_CHECKING"
    yield getattr(raw, "body", ()), frozenset({Modifier.ABSTRACT}) if for_types else conditional
    for clause in getattr(raw, "handlers", None) or getattr(raw, "cases", ()):
        yield clause.body, conditional
    yield [*getattr(raw, "orelse", ()), *getattr(raw, "finalbody", ())], conditional


def _imports(raw: ast.Import | ast.ImportFrom) -> list[Import]:
    if isinstance(raw, ast.Import):
        return [Import(alias.name, "", alias.asname or alias.name, raw.lineno) for alias in raw.names]
    module = "." * raw.level + (raw.module or "")
    return [Import(module, alias.name, alias.asname or alias.name, raw.lineno) for alias in raw.names]


def _definition(raw: _Function | ast.ClassDef, owner: Definition | None, context: frozenset[str]) -> Definition:
    decorators = list(map(lower, raw.decorator_list))
    modifiers = set(context)
    if decorators:
        modifiers.update(_MODIFIERS[name] for name in map(last_name, decorators) if name in _MODIFIERS)
    opening = raw.body[0]
    doc = opening.value.value if isinstance(opening, ast.Expr) and isinstance(opening.value, ast.Constant) else ""
    definition = Definition(
        name=raw.name,
        qualified=f"{owner.qualified}.{raw.name}" if owner else raw.name,
        is_type=isinstance(raw, ast.ClassDef),
        owner=owner,
        first_line=decorators[0].line if decorators else raw.lineno,
        line=raw.lineno,
        end_line=raw.end_lineno or raw.lineno,
        body=block(raw.body),
        doc=doc if isinstance(doc, str) else "",
        decorators=decorators,
    )
    if isinstance(raw, ast.ClassDef):
        definition.bases = [lower(base) for base in raw.bases]
        definition.fields = list(_fields(raw))
        if any(last_name(base) in ("Protocol", "Interface") for base in definition.bases):
            modifiers.add(Modifier.INTERFACE)
    else:
        given = parameters(raw.args)
        if owner and owner.is_type and given and Modifier.STATIC not in modifiers:
            definition.receiver, given = given[0].arg, given[1:]
        if given:
            definition.parameters = _variables(given, raw.args)
        definition.returns = lower(raw.returns)
        modifiers.update(_implied_modifiers(raw))
    definition.modifiers = frozenset(modifiers)
    return definition


def _is_collected(path: str, definition: Definition) -> bool:
    """Whether pytest or unittest would take a definition whose name starts with `test` for a test."""
    if definition.is_type or definition.modifiers & {Modifier.FIXTURE, Modifier.PROPERTY, Modifier.ABSTRACT}:
        return False
    owner = definition.owner
    if owner is None:
        return bool(_TEST_MODULE.search(path))
    is_suite = "Test" in owner.name or any("Test" in last_name(base) for base in owner.bases)
    return owner.is_type and is_suite and not (owner.owner and not owner.owner.is_type)


def _implied_modifiers(raw: _Function) -> Iterator[str]:
    if isinstance(raw, ast.AsyncFunctionDef):
        yield Modifier.ASYNC
    if raw.name.startswith("__") and raw.name.endswith("__"):
        yield Modifier.SPECIAL
    if raw.name in ("__init__", "__post_init__"):
        yield Modifier.CONSTRUCTOR


def _variables(given: Sequence[ast.arg], arguments: ast.arguments) -> list[Variable]:
    defaults: dict[ast.arg, ast.expr | None] = {}
    if arguments.defaults or arguments.kw_defaults:
        defaults.update(zip(reversed(arguments.posonlyargs + arguments.args), arguments.defaults[::-1], strict=False))
        defaults.update(zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True))
    return [Variable(each.arg, lower(each.annotation), lower(defaults.get(each))) for each in given]


def _fields(raw: ast.ClassDef) -> Iterator[Variable]:
    """What the class body assigns, and what `__init__` assigns to its own object."""
    for statement in raw.body:
        if isinstance(statement, ast.FunctionDef) and statement.name == "__init__" and statement.args.args:
            receiver = statement.args.args[0].arg
            for target, annotation, value in (found for inner in statement.body for found in _assigned(inner)):
                if isinstance(target, ast.Attribute) and getattr(target.value, "id", None) == receiver:
                    yield Variable(target.attr, lower(annotation), lower(value))
        for target, annotation, value in _assigned(statement):
            if isinstance(target, ast.Name):
                yield Variable(target.id, lower(annotation), lower(value))


def _assigned(statement: ast.stmt) -> Sequence[tuple[ast.expr, ast.expr | None, ast.expr | None]]:
    if isinstance(statement, ast.Assign):
        return [(target, None, statement.value) for target in statement.targets]
    if isinstance(statement, ast.AnnAssign):
        return [(statement.target, statement.annotation, statement.value)]
    return ()
