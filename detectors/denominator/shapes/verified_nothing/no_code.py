"""Tests that run none of the project's code: they act its logic out, or search its text."""

from __future__ import annotations

import functools
from collections.abc import Iterator

from denominator.api import (
    ABSENT,
    ELEMENT,
    LITERALS,
    TEST_LANGUAGES,
    Assertion,
    Check,
    Claim,
    Definition,
    Flaw,
    FlawFinder,
    Function,
    Kind,
    Modifier,
    Module,
    Node,
    Run,
    assertion_of,
    assertions_in,
    is_blank,
    is_source,
    is_test_path,
    last_name,
    names,
    names_in,
    origins_of,
    regex,
    top_level,
    vocabulary,
    walk_tests,
    words,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._titles import is_declared_placeholder
from denominator.shapes.verified_nothing._triggers import changes_tests
from denominator.shapes.verified_nothing.copies import judge_copies
from denominator.shapes.verified_nothing.lost_assertions import find_lost
from denominator.shapes.verified_nothing.vacuous import suspected

OWN_VALUES = detector.rule(
    "runs-no-code",
    summary="A test asserts only on values that it worked out itself, or has just put in.",
    why="It acts out what the code should do, and stays green if that code is broken or missing.",
    remedy="Call the real code, and assert on what it gives.",
    languages=TEST_LANGUAGES,
)
SOURCE_TEXT = detector.rule(
    "searches-source-text",
    summary="A test only looks for text in a source file.",
    why="The text is there whether the code works or not, and nothing runs it.",
    remedy="Run the code, and assert on what it does.",
    languages=TEST_LANGUAGES,
)

_BUILT_IN = vocabulary(
    """print println console Set Map Date RegExp Error Boolean NaN Infinity Promise type Exception ValueError format vec
    Some Ok Err Vec HashMap HashSet String Int Double List Arrays ArrayList Integer Math listOf setOf mapOf fmt string
    json datetime _ it error bool int long double boolean var usize str u8 u32 u64 i32 i64 f32 f64"""
)
_READERS = vocabulary(
    """read_text readFileSync readFile read_to_string include_str ReadFile readString readText ReadAllText getsource
    open contentsOfFile contentsOf"""
)
_FOR_FILES = vocabulary(
    """Path Paths File Files URL os fs path std inspect __file__ __dirname join resolve dirname fileURLToPath process
    filepath import.meta require env"""
)
# What the languages' own texts, numbers and collections can do. Where a project can add to that, it may be under test.
_STANDARD = vocabulary(
    """len length Length size count Count isEmpty is_empty isNotEmpty contains Contains starts_with ends_with startsWith
    endsWith StartsWith hasPrefix hasSuffix first last filter map iter collect sum min max trim split join to_string
    lowercased uppercased lowercase uppercase is_some is_none is_ok is_err unwrap expect clone push add append get of
    new from any all abs utf8 HasPrefix HasSuffix Join Split TrimSpace ToLower Sprintf Log Logf Run Parallel fs
    Date UTC Local In Unix IsZero Format RFC3339 Add AddDate Sub Before After Truncate Hour Minute Second"""
)
_UNTELLING = vocabulary("_ t it of is re int str fs os get new error string String time")
_LOADING = (("import",), ("require",))
_BUILD_FILE = regex(r"(?:^|/)(?:Dockerfile[\w.]*|Makefile|[\w.-]+\.sh)$")
_STANDARD_MODULE = regex(
    r"(?:node:)?(?:fs|path|url)(?:/\w+)?|(?:java|std|System)\b.*|pathlib|os|inspect|re|json|math|datetime|pytest|strings|fmt"
    r"|time"
)
# A fixture or a hook may have changed what these give, so a test that uses one only warns.
_SELF_CONTAINED_MODULE = regex(
    r"random|time|uuid|hashlib|hmac|base64|collections|copy|decimal|statistics|asyncio|urllib\.parse|(?:node:)?crypto"
)
_ABOUT_TYPES = regex(r"type|compil|interface|shape|struct|assignab|accept|allow|support|field|propert")
_OPAQUE_CLAIMS = frozenset({Claim.OTHER, Claim.CALLED, Claim.SNAPSHOT, Claim.RAISES})
_PLAIN_MATCHERS = vocabulary("toHaveLength toHaveProperty toBeCloseTo toBeNaN Len Empty NotEmpty")
# `assert_valid(…)` and `assertHTMLEqual(…)` run code of their own.
_OWN_ASSERTION = regex(r"assert_(?!eq$|ne$)\w+|assert[A-Z]{3}\w+|assertQuery\w+")
# `total(`, `prices`, `self.client`; not `.total`, `total=` or `total:`
_FREE_NAME = regex(r"(?<![\w.$])((?:self\.(?!assert))?\w++)(?![=:]\W?\s|=)(\()?")
_FOR_THE_COMPILER = regex(r"@ts-expect-error|\bsatisfies\b| as [A-Z]|\w<[A-Z]|: [A-Z][\w\[\]]* =")
_DECLARED_TYPE = regex(r": [A-Z][\w<>\[\]]* =")
_PROSE = regex(r"[\"'`#]|/[/*]|^\s*[*/]|[(,] ?/")


class _Reach:
    """All that a test can run, if that stays within its own file and the language's library."""

    def __init__(self, function: Function) -> None:
        self.reads = self.leaves_the_test = False
        self.texts: list[str] = []
        self.library: set[str] = set()
        self._seen: set[object] = set()
        self._pending = [(function.body, function)]
        self._test = function
        self.is_closed = True
        while self._pending and self.is_closed:
            self.is_closed = self._step(*self._pending.pop())

    def _step(self, node: Node, function: Function) -> bool:
        module, kind = function.module, node.kind
        if kind == Kind.NAME:
            return self._name(node.text, function)
        if kind in (Kind.LAMBDA, Kind.DEFINITION):
            inner = function.inner.get(node)
            self._pending += [(inner.body, inner)] if inner else []
            return inner is not None and inner.callable
        # Where types are only hints, a declared one runs no code.
        parts = node.children[::2] if kind == Kind.DECLARE and not module.testing.declaration else node.children
        if kind == Kind.STRING:
            self.texts.append(node.text)
        elif kind == Kind.IMPORT or (kind == Kind.CALL and (node.text == ELEMENT or names(node) in _LOADING)):
            return kind == Kind.IMPORT and _is_standard(node.text)
        elif kind in (Kind.CALL, Kind.MEMBER) and (found := assertion_of(node, module)):
            is_opaque = found.claim in _OPAQUE_CLAIMS and found.name not in _PLAIN_MATCHERS and found.name != "fail"
            if is_opaque or _OWN_ASSERTION.fullmatch(last_name(node)) or function.helper(parts[0]):
                return False
            parts = found.operands
        elif kind == Kind.MEMBER and node.text == "approx":
            parts = ()
        elif kind == Kind.CALL and (helper := function.helper(parts[0])) and parts[0].kind == Kind.MEMBER:
            if not self._enter(helper):
                return False
            parts = parts[1:]
        elif kind == Kind.CALL and last_name(node) == "getsource":
            self.reads, parts = True, ()
            self.texts.append(module.path.rpartition("/")[2].removeprefix("test"))
        elif kind in (Kind.MEMBER, Kind.KEYWORD) and node.text in _READERS:
            self.reads = True
        elif kind == Kind.MEMBER and module.testing.declaration:
            self.library.add(node.text)
            if node.text not in _STANDARD:
                return False
        self._pending += [(each, function) for each in parts]
        return True

    def _name(self, name: str, function: Function) -> bool:
        home = function.declaring(name)
        if (name, home) in self._seen:
            return True
        self._seen.add((name, home))
        if home is None:
            return self._is_library(name, function)
        if name in home.parameters:
            return (home is not self._test and home not in self._test.outwards()) or name == "t"
        if helper := function.helper(Node(Kind.NAME, name, 0, 0)):
            return self._enter(helper)
        if home is self._test:
            return True
        if home not in self._test.outwards():
            # It may be a hook's local, and a hook's body is not walked.
            self._pending += [(each.value, each.function) for each in home.assignments.get(name, ())]
            return True
        self.leaves_the_test = True
        # A variable around the test is known if nothing but its declaration sets it.
        setters = [each for inner in home.mentioning(name) for each in inner.assignments.get(name, ())]
        setters = [each for each in setters if each.function.declaring(name) is home and each.value is not ABSENT]
        self._pending += [(each.value, each.function) for each in setters]
        if len(setters) != 1 or not names_in(setters[0].value).isdisjoint(setters[0].function.parameters):
            return False
        return (home.module.is_test or home.is_test_code) and not is_blank(setters[0].value)

    def _enter(self, helper: Function) -> bool:
        if helper not in self._seen:
            self._seen.add(helper)
            defaults = (each.value for each in (helper.definition.parameters if helper.definition else ()))
            self._pending += [(each, helper) for each in (helper.body, *defaults)]
        self.leaves_the_test |= self._test not in helper.outwards()
        return helper.callable and (
            helper.module.is_test
            or any(
                each.definition and each.definition.is_under(Modifier.SUITE, Modifier.TEST)
                for each in helper.outwards()
            )
        )

    def _is_library(self, name: str, function: Function) -> bool:
        idioms = function.idioms
        self.reads |= name in _READERS
        self.library.add(name)
        sources = [each.module for each in function.module.imports if each.alias == name]
        if sources and all(map(_SELF_CONTAINED_MODULE.fullmatch, sources)):
            self.leaves_the_test |= sources != ["time"] or function.module.testing.declaration is None
            return True
        if any(not _STANDARD_MODULE.fullmatch(each) for each in sources):
            return False
        return any(
            name in each for each in (_BUILT_IN, _READERS, _FOR_FILES, idioms.pure_functions, idioms.pure_modules)
        )


def _find(module: Module) -> Iterator[Flaw]:
    walk = walk_tests(module)
    # An import with no name may add to the language's own types.
    nameless = (module.lines[each.line - 1] for each in module.imports if not each.alias and each.module[:1] == ".")
    if not walk.tests or any(line.startswith(("import", "require")) for line in nameless):
        return
    imported = {each.alias for each in module.imports if not _is_standard(each.module)}
    imported = {name for name in imported if not name.lower().startswith(("assert", "expect", "require", "it", "test"))}
    for test in walk.tests:
        if _names_the_project(test, module, imported) or not (function := top_level(module).defined(test)):
            continue
        found = list(assertions_in(test.body, module))
        reach = _Reach(function) if found else None
        flaw = reach and reach.is_closed and (_in_text if reach.reads else _of_own_values)(found, reach, function)
        if flaw and not any(suspected(each, walk) for each in walk.statements_of(test)):
            yield from [] if any(test.line in each.owners for each in find_lost(module)) else [flaw.of(test)]


FLAWS = FlawFinder(_find, gives_way=True, only_new=True)


@detector.on_run(OWN_VALUES, SOURCE_TEXT, reads_tests=True, only_if=changes_tests, reads_changed=[FLAWS])
def judge_no_code(run: Run) -> Iterator[Check]:
    copied = functools.cache(lambda: {each.locations[0].path for each in judge_copies(run)})
    rules = {OWN_VALUES.code: OWN_VALUES, SOURCE_TEXT.code: SOURCE_TEXT}
    return FLAWS.checks(run.source, rules, lambda path, flaw: flaw.is_certain or path not in copied())


def _is_standard(module: str) -> bool:
    return bool(_STANDARD_MODULE.fullmatch(module) or _SELF_CONTAINED_MODULE.fullmatch(module))


def _names_the_project(test: Definition, module: Module, imported: set[str]) -> bool:
    """A quick look at the text, which rules most tests out."""
    given = {each.name for each in test.parameters} - {"t"}
    if given and not given.isdisjoint(names_in(test.body)):
        return True
    sees_package = module.testing.declaration is not None
    for line in module.lines[test.line - (test.line == test.end_line) : test.end_line]:
        for name, is_called in _FREE_NAME.findall(_DECLARED_TYPE.sub("", _PROSE.split(line, maxsplit=1)[0])):
            if name in imported or name.startswith("self."):
                return True
            is_foreign = is_called and sees_package and name[:1].isupper() and not name.startswith("XCT")
            if is_foreign and name not in _BUILT_IN and name not in _FOR_FILES and not module.named(name):
                return True
    return False


def _in_text(found: list[Assertion], reach: _Reach, function: Function) -> Flaw | None:
    """That something is absent from the source is a rule of style, which only its text can show."""
    files = [each for each in reach.texts if " " not in each and (is_source(each) or _BUILD_FILE.search(each))]
    is_search = any(each.claim in (Claim.CONTAINS, Claim.TRUTHY) and not each.negated for each in found)
    # `text.indexOf(…) !== -1`
    is_search |= any(each.claim != Claim.EQUAL and [it.text for it in each.operands[1:]] == ["-"] for each in found)
    if not is_search or not files or any(is_test_path(each) or "fixture" in each for each in files):
        return None
    return Flaw(
        SOURCE_TEXT.code, found[0].line, "only searches the text of source code, and runs none", is_certain=False
    )


def _of_own_values(found: list[Assertion], reach: _Reach, function: Function) -> Flaw | None:
    operands = [operand for each in found for operand in each.operands]
    if all(each.kind in LITERALS for each in operands) or any(each.claim == Claim.RAISES for each in found):
        return None
    title = "".join(words(function.qualified))
    is_typed = _FOR_THE_COMPILER.search("\n".join(function.module.lines[function.line - 1 : function.end_line]))
    # Looking at the machine, or a check by the compiler, can fail.
    if not _FOR_FILES.isdisjoint(reach.library) or (is_typed and ("@" in is_typed[0] or _ABOUT_TYPES.search(title))):
        return None
    # The project may have a `max`, a `contains` or an operator of its own, and then the test is named for it.
    own = {*reach.library, "operator", "subscript"} - _UNTELLING
    is_named = any("".join(words(name)) in title for name in own)
    if is_named and (function.module.testing.declaration or any(each.name == "*" for each in function.module.imports)):
        return None
    is_plain = not (reach.leaves_the_test or is_typed or is_named)
    is_plain &= not is_declared_placeholder(function.definition, function.module)
    # A fixture that is never named may still check something as it ends.
    is_plain &= set(function.parameters) <= {"t"}
    is_certain = is_plain and all(origins_of(each, function.at(each.line)).is_made_up for each in operands)
    detail = "asserts only on values that it made itself, and runs none of the project's code"
    return Flaw(OWN_VALUES.code, found[0].line, detail, is_certain)
