"""The parts of a file that something must reach before they run: its functions, methods and types, and itself."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from denominator.api import (
    LITERALS,
    Analysis,
    Defined,
    Definition,
    Kind,
    Modifier,
    Module,
    Node,
    imports_of,
    last_name,
    names,
    regex,
    unwrapped,
    vocabulary,
)
from denominator.shapes.confident_stub._edits import FEWEST_LINES

# Decorators that change a definition and hand it to nobody.
_INERT = vocabulary(
    "Override override async_trait "
    "staticmethod classmethod dataclass cache lru_cache wraps contextmanager asynccontextmanager final retry derive "
    "inline must_use instrument serde doc memo forwardRef observer Composable OptIn JvmStatic Throws Transactional "
    "SuppressWarnings Nullable NotNull MainActor discardableResult ViewBuilder Observable available"
)
# A container builds these types, and leaves the calling of their methods to the project.
_INJECTED = regex(r"Service|Component|Repository|Injectable|Named|Singleton|Stateless|\w+Scoped|Slf4j|\w+Constructor")
# resetForTests, _test_only_clear, NewMockStore
_FOR_TESTS = regex(
    r"(?:[fF]or|[iI]n)_?(?:[uU]nit_?)?[tT]est|(?:^_*|_)(?:test|mock|fake|stub)(?![a-z])|(?:Test(?:ing)?|Mock|Fake|Stub)(?![a-z])"
    r"|FOR_TEST|^_+(?:reset|clear)|^(?:example|demo)(?![a-z])"
)
# "Exposed for tests", "Deprecated: use Total"
_KNOWN_UNUSED = regex(
    r"\b(?:for|by|in|from) (?:use in |the )?(?:unit |integration )?test(?!abl|abi)|"
    r"\btest(?:s|ing)?[- ](?:only|helper|hook|seam|util)"
    r"|deprecated|(?:backwards?|API)[- ]compat|nolint:.*unused|@public|@api\b|^//export ",
    re.IGNORECASE | re.MULTILINE,
)
# "Called at start-up", "It is invoked from the scheduler"; not "must be called from"
_SAID_TO_RUN = regex(r"(?m)(?:^\W*|[.;(] ?|\bis )(?i:called|invoked) (?:once )?(?:during|from|at|on)\b")
_START_OF_A_LINE = 400
_SETTER = regex(r"(?:[sS]et|[rR]egister|[aA]ttach|With)[A-Z_]")
# What follows a field that is given something: ` = Mailer()`, `: mailer,`
_FILLED = r"(?:(?::[^=\n]*)? ?= ?(?![= ]|None|null|nil|undefined)|: .*,$)"
_FILLERS = vocabulary("put set add append push insert Add Store TryAdd")
# What follows a collection that is made empty, and one that is read
_MADE_EMPTY = r"\b[^=\n]*= ?(?:\[\]|\{\}|(?:new )?[\w.:]+(?:<.*>)?\(\))"
_LOOKED_IN = r"\.(?:get|has|contains|containsKey|includes|TryGetValue)\("
_SCRIPTS = regex(r"(?:^|/)(?:scripts?|bin)/")
_IN_MEMORY = regex(r"InMemory|No[oO]p")
_MOST_LINES_OF_A_PROBE = 12
_MOST_LINES_OF_A_FILLER = 20
_KEEPING = vocabulary(
    "clear Clear cache_clear get has len size keys values copy list dict set Map Set make from load store Load Store "
    "Lock Unlock RLock RUnlock lock unwrap clone clearInterval clearTimeout"
)
_COMMENT_LINE = regex(r"\s*(?://|/?\*|#)")
_FOUND_BY_LANGUAGE = frozenset({Modifier.SPECIAL, Modifier.PROPERTY, Modifier.CONDITIONAL})
_NO_CODE = (Modifier.TEST, Modifier.TEST_ONLY, Modifier.SUITE, Modifier.ABSTRACT, Modifier.INTERFACE)
_RUNNING = frozenset({Kind.CALL, Kind.IF, Kind.LOOP, Kind.TRY, Kind.WITH})
_STARTING = vocabulary("listen serve run main start mount render parse then catch")


class Part:
    """The kinds of `Unit`."""

    MODULE: Final = "module"
    TYPE: Final = "type"
    FUNCTION: Final = "function"
    METHOD: Final = "method"
    ACTION: Final = "action"  # a function under a key of an object that a function makes, as in a store


class Unit(NamedTuple):
    """`size` counts lines of code. `is_found` means that it needs no caller, and `bases` may ask for it.

    One that `is_awaited` has a comment that tells when it is called, or is the only way to give its type a
    collaborator or to fill a collection. One that `is_probe` only shows, sets or empties what its file keeps, or
    stands in for a service.
    """

    part: str
    name: str
    qualified: str
    line: int
    end_line: int
    size: int
    is_found: bool
    is_public: bool
    bases: tuple[str, ...]
    is_awaited: bool = False
    is_probe: bool = False
    is_override: bool = False

    @property
    def owner(self) -> str:
        return self.qualified.removesuffix(self.name).removesuffix(".")


class UnitSite(NamedTuple):
    """A unit in its file."""

    path: str
    unit: Unit

    @property
    def defined(self) -> Defined:
        unit = self.unit
        return Defined(
            self.path, unit.name, unit.qualified, unit.part, unit.line, unit.end_line, unit.is_public, False, False
        )


def _find(module: Module) -> Iterator[Unit]:
    language, code = imports_of(module.path), module.code.split("\n")
    types = {each.qualified: each for each in module.definitions if each.is_type}
    units = []
    for each in module.definitions:
        line = module.lines[each.line - 1]
        is_action = each.is_local and not each.is_type and bool(re.match(rf"\s*{re.escape(each.name)}: ", line))
        if (each.is_local and not is_action) or each.is_under(*_NO_CODE) or not each.name.isidentifier():
            continue
        owner = None if each.is_type else types.get(each.qualified.rpartition(".")[0])
        part = Part.FUNCTION if each.qualified == each.name else Part.METHOD
        part = Part.TYPE if each.is_type else Part.ACTION if is_action else part
        start = each.body.children[0].line if each.doc and each.body.children else each.line
        size = (start > each.line) + _size(code[max(start, each.line) - 1 : each.end_line])
        is_public = Modifier.EXPORTED in each.modifiers or (
            not language.public_is_api and language.is_public(each.name, line)
        )
        bases = tuple(map(last_name, owner.bases)) if owner and _may_override(each, module) else ()
        is_found = _is_found(each, module) or (part == Part.METHOD and _serves_a_framework(each, owner, module))
        unit = Unit(part, each.name, each.qualified, each.line, each.end_line, size, is_found, is_public, bases)
        is_injection = _injects(each, module) or _is_the_only_filler(each, code)
        is_awaited = is_injection or bool(_SAID_TO_RUN.search(_introduction(each, module)))
        is_probe = not (is_injection or each.is_type) and size <= _MOST_LINES_OF_A_PROBE and _probes(each, module)
        is_probe = is_probe or bool(_IN_MEMORY.search(each.qualified))
        is_override = Modifier.OVERRIDE in each.modifiers
        units.append(unit._replace(is_awaited=is_awaited, is_probe=is_probe, is_override=is_override))
    yield from units
    if language.entry_files:
        stem = posixpath.splitext(posixpath.basename(module.path))[0]
        has_code = units or language.is_component or _registers(module)
        size = _size(code) if has_code else 0
        is_found = size < FEWEST_LINES or _is_entry(module)
        yield Unit(Part.MODULE, stem, "", 1, len(code), size, is_found, not stem.startswith("_"), ())


UNITS = Analysis(Unit, _find, eager=False)


def _size(code: list[str]) -> int:
    """Its lines, less blank ones and those that only wrap: after a `(`, or inside braces that hold a single line."""
    size, rest = 0, ""
    for line in filter(None, map(str.strip, reversed(code))):
        is_closed = line.endswith("{") and not rest.startswith("}") and rest.count("}") > rest.count("{")
        is_wrapped = bool(rest) and (line.endswith("(") or is_closed)
        size, rest = (size, line + rest) if is_wrapped else (size + 1, line)
    return size


def _is_found(definition: Definition, module: Module) -> bool:
    language = imports_of(module.path)
    if not definition.modifiers.isdisjoint(_FOUND_BY_LANGUAGE) or language.is_implicit(definition, module):
        return True
    if any(last_name(each) not in _INERT for each in definition.decorators) or _is_set_aside(definition, module):
        return True
    # A framework picks exports by name from the files that it loads.
    is_loaded = language.entry_files and language.entry_files.search(module.path)
    if is_loaded and module.lines[definition.line - 1].startswith("export "):
        return True
    if not definition.is_type:
        return bool(language.hooks and language.hooks.fullmatch(definition.name))
    members = module.members(definition)
    return bool(
        definition.owner
        or (definition.bases and language.finds_subtypes)
        or (language.attached and language.attached.search(module.lines[definition.line - 1]))
        or any(language.is_implicit(each, module) for each in members)
        or any(
            last_name(node) not in _INERT for each in members for node in each.decorators if language.marks_overrides
        )
    )


def _injects(method: Definition, module: Module) -> bool:
    """Whether a setter alone fills a field."""
    if len(method.parameters) != 1 or not _SETTER.match(method.name):
        return False
    given = method.parameters[0].name
    for node in method.body.walk():
        if node.kind == Kind.ASSIGN and node.children[0].kind == Kind.MEMBER and node.children[-1].text == given:
            field = re.escape(node.children[0].text)
            rest = "\n".join(
                line for at, line in enumerate(module.code.split("\n"), 1) if not method.line <= at <= method.end_line
            )
            if re.search(rf"\b{field}{_FILLED}", rest, re.MULTILINE):
                return False
            # A collaborator, which is named for its type, may be used in any file of the package.
            is_collaborator = field.lower().strip("_") in last_name(method.parameters[0].type).lower()
            return is_collaborator or bool(re.search(rf"\.{field}\b(?! ?(?::.*)?=[^=])", rest))
    return False


def _is_the_only_filler(function: Definition, code: list[str]) -> bool:
    """Whether it alone adds to a collection that starts empty, and that the rest of the file looks things up in."""
    if function.is_type or not function.parameters or function.end_line - function.line > _MOST_LINES_OF_A_FILLER:
        return False
    targets = (
        node.children[0]
        for node in function.body.walk()
        if (node.kind == Kind.CALL and last_name(node) in _FILLERS and node.children[0].kind == Kind.MEMBER)
        or (node.kind == Kind.ASSIGN and node.children[0].kind == Kind.INDEX)
    )
    for name in {re.escape(last_name(each.children[0])) for each in targets} - {""}:
        own = "\n".join(code[function.line - 1 : function.end_line])
        rest = "\n".join(code[: function.line - 1] + code[function.end_line :])
        fills = re.findall(rf"\b{name}(?:\.(?:{'|'.join(_FILLERS)})\w*\(|(?:\[.*\]|[:<][^=\n]*)? ?=(?![=>]))", rest)
        is_kept = re.search(rf"\b{name}{_MADE_EMPTY}", rest) and not re.search(rf"\b{name}{_MADE_EMPTY}", own)
        if len(fills) == 1 and is_kept and re.search(rf"\b{name}{_LOOKED_IN}|\bif .* in (?:\w+\.)?{name}\b", rest):
            return True
    return False


def _probes(function: Definition, module: Module) -> bool:
    nodes = list(function.body.walk())
    if any(node.kind == Kind.LOOP or (node.kind == Kind.CALL and last_name(node) not in _KEEPING) for node in nodes):
        return False
    if function.qualified != function.name:
        is_reset = function.name.strip("_").lower() in ("reset", "clear")
        return not function.parameters and (is_reset or all(node.kind != Kind.ASSIGN for node in nodes))
    kept = {each.name for each in module.variables if each.value.kind not in LITERALS or not each.name.isupper()}
    is_computed = function.parameters and any(node.kind in (Kind.BINARY, Kind.COMPARE, Kind.IF) for node in nodes)
    return not is_computed and any(node.kind == Kind.NAME and node.text in kept for node in nodes)


def _may_override(method: Definition, module: Module) -> bool:
    return not imports_of(module.path).marks_overrides and "private " not in module.lines[method.line - 1]


def _is_set_aside(definition: Definition, module: Module) -> bool:
    """Whether its name or its comment says that the product is not meant to call it."""
    return bool(_FOR_TESTS.search(definition.qualified) or _KNOWN_UNUSED.search(_introduction(definition, module)))


def _introduction(definition: Definition, module: Module) -> str:
    """Its doc string, the comment above it, and the line that declares it."""
    first = definition.first_line - 1
    while first and _COMMENT_LINE.match(module.lines[first - 1]):
        first -= 1
    return "\n".join([definition.doc, *(line[:_START_OF_A_LINE] for line in module.lines[first : definition.line])])


def _serves_a_framework(method: Definition, owner: Definition | None, module: Module) -> bool:
    if owner is None:
        # The keys of an object at the top level are usually a library's options.
        return not imports_of(module.path).public_is_api
    return any(name not in _INERT and not _INJECTED.fullmatch(name) for name in map(last_name, owner.decorators))


def _is_entry(module: Module) -> bool:
    """Whether a file is loaded for its path, or is a script."""
    language = imports_of(module.path)
    if any(pattern and pattern.search(module.path) for pattern in (language.entry_files, language.package_entry)):
        return True
    if (
        module.text.startswith("#!")
        or _SCRIPTS.search(module.path)
        or any(each.name == "main" for each in module.definitions)
    ):
        return True
    if any(_FOR_TESTS.search(word) for word in module.path.split("/")):
        return True
    if language.is_component:
        return False
    outermost = [each for each in module.definitions if not each.owner]
    if outermost and all(_is_set_aside(each, module) for each in outermost):
        return True
    own = {each.name for each in module.variables}
    statements = (unwrapped(node) for node in module.body.children)
    is_hooked = language.hooks and any(language.hooks.fullmatch(each.qualified) for each in module.definitions)
    return bool(is_hooked) or any(_runs(node, own) for node in statements)


def _runs(statement: Node, own: set[str]) -> bool:
    """To call a method of the file's own variable, as `router.get(…)` does, only fills that variable."""
    if statement.kind == Kind.CALL:
        chain = names(statement)
        return chain[0] not in own or len(chain) == 1 or chain[-1] in _STARTING
    return statement.kind in _RUNNING and any(node.kind == Kind.CALL for node in statement.walk())


def _registers(module: Module) -> bool:
    return any(node.kind == Kind.CALL for node in module.body.children)
