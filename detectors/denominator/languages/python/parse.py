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
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_OUTLINED = _COMPOUND | {*_DEFINITIONS, ast.Import, ast.ImportFrom}
_CONSTRUCTORS = ("__init__", "__post_init__")
_NONE = frozenset[str]()
_ABSTRACT, _CONDITIONAL, _TEST = (frozenset({it}) for it in (Modifier.ABSTRACT, Modifier.CONDITIONAL, Modifier.TEST))
_NEVER_TESTS = frozenset({Modifier.FIXTURE, Modifier.PROPERTY, Modifier.ABSTRACT})


def parse(path: str, text: str) -> Module:
    statements = _tree(text).body
    definitions: list[Definition] = []
    imports: list[Import] = []
    is_test_module = bool(_TEST_MODULE.search(path))
    pending: list[tuple[Iterator[ast.stmt], Definition | None, frozenset[str]]] = [(iter(statements), None, _NONE)]
    while pending:
        rest, owner, context = pending[-1]
        for raw in rest:
            if type(raw) not in _OUTLINED:
                continue
            if isinstance(raw, _DEFINITIONS):
                definitions.append(definition := _definition(raw, owner, context))
                if raw.name.startswith("test") and _is_collected(definition, is_test_module):
                    definition.modifiers |= _TEST
                pending.append((iter(raw.body), definition, context and context - _CONDITIONAL))
                break
            if not isinstance(raw, (ast.Import, ast.ImportFrom)):
                pending += [(iter(branch), owner, context | added) for branch, added in _branches(raw)[::-1] if branch]
                break
            imports.extend(_imports(raw))
        else:
            pending.pop()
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


def _branches(raw: ast.stmt) -> list[tuple[Sequence[ast.stmt], frozenset[str]]]:
    """The blocks of a compound statement, each with the modifiers that it gives to what it defines."""
    fields = vars(raw)
    test = fields.get("test")
    for_types = isinstance(raw, ast.If) and "TYPE_CHECKING" in (getattr(test, "id", ""), getattr(test, "attr", ""))
    found = [(fields.get("body", ()), _ABSTRACT if for_types else _CONDITIONAL)]
    for clause in fields.get("handlers") or fields.get("cases", ()):
        found.append((clause.body, _CONDITIONAL))
    if fields.get("orelse") or fields.get("finalbody"):
        found.append(([*fields["orelse"], *fields.get("finalbody", ())], _CONDITIONAL))
    return found


def _imports(raw: ast.Import | ast.ImportFrom) -> list[Import]:
    if isinstance(raw, ast.Import):
        return [Import(alias.name, "", alias.asname or alias.name, raw.lineno) for alias in raw.names]
    module = "." * raw.level + (raw.module or "")
    return [Import(module, alias.name, alias.asname or alias.name, raw.lineno) for alias in raw.names]


def _definition(raw: _Function | ast.ClassDef, owner: Definition | None, context: frozenset[str]) -> Definition:
    name, line, opening = raw.name, raw.lineno, raw.body[0]
    qualified = f"{owner.qualified}.{name}" if owner else name
    definition = Definition(name, qualified, False, owner, line, line, raw.end_lineno or line, block(raw.body))
    modifiers = []
    if raw.decorator_list:
        definition.decorators = decorators = list(map(lower, raw.decorator_list))
        definition.first_line = decorators[0].line
        modifiers += [_MODIFIERS[each] for each in map(last_name, decorators) if each in _MODIFIERS]
    if isinstance(opening, ast.Expr) and isinstance(opening.value, ast.Constant):
        definition.doc = opening.value.value if isinstance(opening.value.value, str) else ""
    if isinstance(raw, ast.ClassDef):
        definition.is_type = True
        definition.bases = [lower(base) for base in raw.bases]
        definition.fields = list(_fields(raw))
        if any(last_name(base) in ("Protocol", "Interface") for base in definition.bases):
            modifiers.append(Modifier.INTERFACE)
    else:
        given = parameters(raw.args)
        if owner and owner.is_type and given and Modifier.STATIC not in modifiers:
            definition.receiver, given = given[0].arg, given[1:]
        if given:
            definition.parameters = _variables(given, raw.args)
        if raw.returns:
            definition.returns = lower(raw.returns)
        if isinstance(raw, ast.AsyncFunctionDef):
            modifiers.append(Modifier.ASYNC)
        if name[:2] == "__" == name[-2:]:
            modifiers += [Modifier.SPECIAL, Modifier.CONSTRUCTOR] if name in _CONSTRUCTORS else [Modifier.SPECIAL]
    definition.modifiers = context.union(modifiers) if modifiers else context
    return definition


def _is_collected(definition: Definition, is_test_module: bool) -> bool:
    """Whether pytest or unittest would take a definition whose name starts with `test` for a test."""
    if definition.is_type or not _NEVER_TESTS.isdisjoint(definition.modifiers):
        return False
    owner = definition.owner
    if owner is None:
        return is_test_module
    is_suite = "Test" in owner.name or any("Test" in last_name(base) for base in owner.bases)
    return owner.is_type and is_suite and not (owner.owner and not owner.owner.is_type)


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
