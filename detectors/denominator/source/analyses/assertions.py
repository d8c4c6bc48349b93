"""The functions of test code: whether each asserts, and what it calls if it does not."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

from denominator.languages import BY_NAME
from denominator.patterns import regex
from denominator.source.analysis import Analysis
from denominator.source.assertions import assertion_of
from denominator.source.module import Definition, Modifier, Module
from denominator.source.skips import Skipped, skip_of
from denominator.source.syntax import Kind, Node, last_name, names
from denominator.source.words import vocabulary, words


class Routine(NamedTuple):
    """A test, fixture or helper. The fields after `asserts` are filled in only when it does not assert by itself.

    `mentions` are the names that it uses, `calls` the dotted names that it calls, `remarks` the comments in a test.
    """

    name: str
    qualified: str
    line: int
    end_line: int
    is_test: bool
    is_fixture: bool
    asserts: bool
    mentions: tuple[str, ...] = ()
    calls: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()
    decorators: tuple[str, ...] = ()
    bases: tuple[str, ...] = ()
    always_skips: bool = False
    doc: str = ""
    remarks: str = ""
    drops_result: bool = False
    """It ends by giving a value to a variable, which nothing can then read."""


_ASSERTING_WORDS = vocabulary("assert asserts expect should raises warns snapshot benchmark regression fnmatch")
_ASSERTING_NAMES = regex(
    r"_*assert.*|x?fail(?:If|Unless)?(?:[A-Z]\w*)?|deprecated_call|raise_for_status|re_match_lines"
)
_COMMENT_MARK = regex(r"#|//|/\*")
_STATEMENTS = frozenset({Kind.BLOCK, Kind.WITH, Kind.LOOP, Kind.IF, Kind.TRY, Kind.CATCH, Kind.SWITCH, Kind.CASE})


def _find(module: Module) -> Iterator[Routine]:
    return (_described(module, each, _routine(module, each)) for each in _functions(module))


ROUTINES = Analysis(Routine, _find, eager=False)
"""The tests, fixtures and helpers of test code, and whether each asserts."""


def routines_in_doubt(module: Module, is_excused: Callable[[Routine], bool]) -> list[Routine]:
    """The tests that reach no assertion within their file, and its helpers. Nothing if every such test is excused."""
    functions = _functions(module)
    bare = [each for each in functions if Modifier.TEST in each.modifiers and not _plainly_asserts(module, each)]
    if not bare:
        return []
    by_name: dict[str, list[Definition]] = {}
    for each in functions:
        by_name.setdefault(called_as(each.name, each.qualified), []).append(each)
    routine_of = cache(partial(_routine, module))

    def named(name: str) -> Iterator[Routine]:
        return map(routine_of, by_name.get(name, ()))

    bare = [each for each in bare if not reaches_an_assertion(routine_of(each), named)]
    tests = [_described(module, each, routine_of(each)) for each in bare]
    if all(map(is_excused, tests)):
        return []
    return [*tests, *(routine_of(each) for each in functions if Modifier.TEST not in each.modifiers)]


def called_as(name: str, qualified: str) -> str:
    """A type's own name stands for what the language calls on it: `with Expect(3):`."""
    return qualified.rpartition(".")[0] if name.startswith("__") else name


def reaches_an_assertion(test: Routine, named: Callable[[str], Iterable[Routine]]) -> bool:
    """Whether a test asserts, or one of the helpers and fixtures that it leads to."""
    used = [each.partition(":")[2] for each in test.decorators if each.startswith("usefixtures:")]
    pending = [test._replace(parameters=(*test.parameters, *used)) if used else test]
    seen: set[int] = set()
    while pending:
        routine = pending.pop()
        if routine.asserts:
            return True
        found = [each for name in routine.mentions for each in named(name)]
        found += [each for name in routine.parameters for each in named(name) if each.is_fixture]
        pending += [each for each in found if id(each) not in seen]
        seen.update(map(id, found))
    return False


def _functions(module: Module) -> list[Definition]:
    if not (module.is_test or BY_NAME[module.language].has_inline_tests):
        return []
    # What is defined inside a function counts as part of that function.
    outer: set[Definition | None] = {None}
    found = []
    for each in module.definitions:
        if each.owner in outer:
            if each.is_type:
                outer.add(each)
            elif module.is_test or not each.modifiers.isdisjoint((Modifier.TEST, Modifier.TEST_ONLY)):
                found.append(each)
    return found


def _plainly_asserts(module: Module, function: Definition) -> bool:
    shortcut = module.testing.ends_in_assertion
    return bool(shortcut and shortcut(module.source_of(function))) or _a_statement_asserts(function.body, module)


def _routine(module: Module, function: Definition) -> Routine:
    is_test, is_fixture = Modifier.TEST in function.modifiers, Modifier.FIXTURE in function.modifiers
    routine = Routine(function.name, function.qualified, function.line, function.end_line, is_test, is_fixture, True)
    return routine if _plainly_asserts(module, function) else _examined(module, function, routine)


@lru_cache(maxsize=4096)
def _names_an_assertion(name: str) -> bool:
    return bool(_ASSERTING_NAMES.fullmatch(name)) or not _ASSERTING_WORDS.isdisjoint(words(name))


def _is_named_so(node: Node) -> bool:
    return node.kind == Kind.CALL and _names_an_assertion(last_name(node))


def _a_statement_asserts(body: Node, module: Module) -> bool:
    """The quick answer for most tests: it enters no expression, and starts at the end, where assertions are."""
    pending = [body]
    while pending:
        node = pending.pop()
        if node.kind in _STATEMENTS:
            pending.extend(node.children)
        elif node.kind == Kind.THROW or _is_named_so(node) or assertion_of(node, module):
            return True
    return False


def _examined(module: Module, function: Definition, routine: Routine) -> Routine:
    testing = module.testing
    if testing.may_fail(module.source_of(function), module):
        return routine
    mentions, calls = set(), set()
    for node in (inner for root in (function.body, *function.decorators) for inner in root.walk()):
        if node.kind == Kind.ASSERT or (
            testing.has_callbacks and (node.kind == Kind.THROW or assertion_of(node, module))
        ):
            return routine
        if node.kind in (Kind.NAME, Kind.MEMBER):
            mentions.add(node.text)
        elif node.kind == Kind.CALL:
            chain = names(node)
            if _names_an_assertion(chain[-1]) or _names_an_assertion(chain[0]):
                return routine
            if testing.is_checking_call and testing.is_checking_call(node, module):
                return routine
            calls.add(".".join(("self", *chain[1:]) if chain[0] == function.receiver != "" else chain))
    # Passed on, as in `run(self.assertEqual)`, raised from a nested function, or used as a decorator.
    if any(name.lower().startswith(("assert", "benchmark")) for name in mentions):
        return routine
    return routine._replace(
        asserts=False,
        mentions=tuple(sorted(mentions - _set_ups(function) if routine.is_test else mentions)),
        parameters=tuple(parameter.name for parameter in function.parameters),
        calls=tuple(sorted(calls)) if routine.is_test else (),
    )


def _described(module: Module, function: Definition, routine: Routine) -> Routine:
    """With what may excuse a test that does not assert."""
    if routine.asserts or not routine.is_test:
        return routine
    span = range(function.first_line, function.end_line + 1)
    # Finding comments takes another pass over the whole file.
    comments = module.comments if _COMMENT_MARK.search(module.source_of(function)) else ()
    decorators = [*function.decorators, *(function.owner.decorators if function.owner else ())]
    return routine._replace(
        decorators=tuple(text for decorator in decorators for text in _name_and_strings(decorator)),
        bases=tuple(last_name(base) for base in (function.owner.bases if function.owner else ())),
        always_skips=function.is_under(Modifier.SKIPPED)
        or skip_of(function, module).when == Skipped.ALWAYS
        or any(last_name(each) in ("skip", *(module.testing.skips or ())) for each in function.body.children),
        doc=function.doc,
        remarks=" ".join(comment.text for comment in comments if comment.line in span),
        drops_result=any(map(_sets_a_variable, function.body.children[-1:])),
    )


def _sets_a_variable(statement: Node) -> bool:
    is_binding = statement.kind in (Kind.ASSIGN, Kind.DECLARE)
    return is_binding and statement.children[0].kind not in (Kind.MEMBER, Kind.INDEX)


def _set_ups(test: Definition) -> set[str]:
    """The helpers that get the test's handle and nothing to check. `may_fail` has passed them over."""
    handles = [each.name for each in test.parameters if last_name(each.type) == "T"]
    calls = (each for each in test.body.walk() if each.kind == Kind.CALL) if handles else ()
    return {last_name(call) for call in calls if [each.text for each in call.children[1:]] == handles}


def _name_and_strings(decorator: Node) -> list[str]:
    """`@mark.usefixtures("db")` gives `usefixtures` and `usefixtures:db`."""
    name = last_name(decorator)
    arguments = decorator.children[1:] if decorator.kind == Kind.CALL else ()
    return [name, *(f"{name}:{argument.text}" for argument in arguments if argument.kind == Kind.STRING)]
