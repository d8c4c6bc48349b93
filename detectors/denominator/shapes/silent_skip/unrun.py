"""Tests that do not run, and are not reported as failed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from denominator.api import (
    LITERALS,
    TEST_LANGUAGES,
    Check,
    Context,
    Flaw,
    FlawFinder,
    FlawKind,
    Kind,
    Module,
    Node,
    Run,
    TestStatement,
    assertion_of,
    assertions_in,
    asserts,
    is_alike,
    is_skip,
    last_name,
    names,
    names_in,
    regex,
    unwrapped,
    vocabulary,
    walk_tests,
    words,
)
from denominator.shapes.silent_skip import detector

SHADOWED = detector.rule(
    "shadowed-test",
    summary="A later definition of the same name hides a test, or a class of tests.",
    why="The runner never sees the earlier one, and says nothing about it.",
    remedy="Give each test a name of its own.",
    languages=("Python",),
)
RETURNS_EARLY = detector.rule(
    "test-returns-early",
    summary="A test returns before its assertions when a variable, service or file is missing.",
    why="It is counted as passed, not skipped, exactly where it checked nothing.",
    remedy="Skip through the test runner, with a reason, or let the test fail.",
    languages=TEST_LANGUAGES,
)
SKIPS_ON_ERROR = detector.rule(
    "error-becomes-skip",
    summary="A test turns any error into a skip.",
    why="The bug that it should catch raises an error too, and the suite stays green.",
    remedy="Check for the missing thing first and skip on that, or catch only the error that means it is missing.",
    languages=("Python", "TypeScript", "JavaScript", "Kotlin", "Java", "C#", "Go", "Swift"),
)

_BROAD = vocabulary("Exception BaseException Throwable")
_OWN_SCOPE = (Kind.LAMBDA, Kind.DEFINITION, Kind.LOOP)
_ENVIRONMENT = vocabulary("env environ getenv environment")
_RESOURCES = vocabulary("exists exist available unavailable reachable which installed ping isfile isdir")
# "no database on this machine", "docker is not installed"
_MISSING = regex(r"(?i)^no \w|\bnot (?:installed|running|reachable|available)|\bunavailable\b")
_MAY_LEAVE = (Kind.IF, Kind.TRY, Kind.SWITCH, Kind.BLOCK, Kind.DECLARE)


def _find(module: Module) -> Iterator[Flaw]:
    walk = walk_tests(module)
    for earlier, later in walk.shadowed:
        is_twin = is_alike(earlier.body, later.body) and not earlier.decorators
        detail, owners = f"never runs: line {later.line} defines the name again", (earlier.line, later.line)
        flaw = Flaw(FlawKind.SHADOWED, earlier.line, detail, not is_twin, earlier.qualified, owners)
        yield flaw._replace(is_never_meant=True, is_in_name=True)
    # Following a test's variables is costly, so only those with a branch that matters are followed.
    branches = [each for each in walk.of_kind(*_MAY_LEAVE) if _may_leave(each) or _skips_after_comparing(each)]
    for test in dict.fromkeys(each.test for each in branches):
        for each, values in walk.with_values(test):
            if _may_leave(each) and (found := _early_exit(each.node, each.following, values, module)):
                if not _is_late(each):
                    yield found.of(test)
                elif _is_unsettled(each, values):
                    yield found._replace(is_certain=False).of(test)
            if _skips_after_comparing(each) and (found := _skip_on_returned_error(each, values)):
                yield found.of(test)
    for each in walk.of_kind(Kind.TRY):
        if each.context is not Context.EXPECTING and (found := _skip_on_any_error(each.node, module)):
            yield found.of(each.test)


FLAWS = FlawFinder(_find, gives_way=True)


@detector.on_run(SHADOWED, RETURNS_EARLY, SKIPS_ON_ERROR, reads_tests=True, reads=[FLAWS])
def judge_unrun_tests(run: Run) -> Iterator[Check]:
    return FLAWS.checks(
        run.source,
        {FlawKind.SHADOWED: SHADOWED, FlawKind.RETURNS_EARLY: RETURNS_EARLY, FlawKind.SKIPS_ON_ERROR: SKIPS_ON_ERROR},
    )


def _may_leave(statement: TestStatement) -> bool:
    """Whether this is a branch ahead of the test's first assertion, or a later `if` that returns."""
    node = statement.node
    if node.kind not in _MAY_LEAVE or statement.assertion:
        return False
    if _is_late(statement):
        is_plain = node.kind == Kind.IF and node.children[0].kind in (Kind.COMPARE, Kind.UNARY)
        return is_plain and [each.kind for each in node.children[1].children[-1:]] == [Kind.RETURN]
    if node.kind == Kind.DECLARE:
        return any("return" in line for line in statement.module.lines[node.line - 1 : node.end_line])
    return True


def _is_late(statement: TestStatement) -> bool:
    return statement.follows_assertion or statement.context is not Context.TOP


def _is_unsettled(statement: TestStatement, values: Mapping[str, Node]) -> bool:
    """Whether an `if` asks about a variable that nothing has asserted on. That two calls agree settles neither."""
    asked = names_in(statement.node.children[0]) & values.keys()
    since = min((values[name].line for name in asked), default=0)
    for each in assertions_in(statement.test.body, statement.module):
        said = names_in(*each.operands) & values.keys()
        calls = {values[name].line for name in said if values[name].kind == Kind.CALL}
        if since <= each.line < statement.node.line and said & asked and len(calls) < 2:
            return False
    return bool(asked)


def _skips_after_comparing(statement: TestStatement) -> bool:
    node = statement.node
    is_branch = node.kind == Kind.IF and node.children[0].kind == Kind.COMPARE and statement.assertion is None
    return is_branch and any(is_skip(each, statement.module) for each in node.children[1].children)


def _skip_on_returned_error(statement: TestStatement, values: Mapping[str, Node]) -> Flaw | None:
    """Skipping is honest when the system lacks something, and not when the package's own function fails."""
    failed_call = statement.module.testing.failed_call
    failed = failed_call(statement.node, values) if failed_call else None
    if failed is None:
        return None
    detail = f"skips itself on any error from {failed.name}"
    return Flaw(FlawKind.SKIPS_ON_ERROR, statement.node.line, detail, failed.is_own)


def _may_throw(statement: Node) -> bool:
    return statement.kind == Kind.IF and any(each.kind == Kind.THROW for each in statement.walk())


def _skip_on_any_error(statement: Node, module: Module) -> Flaw | None:
    body, *rest = statement.children
    is_work = any(each.kind != Kind.IMPORT for each in body.children)
    for catch in (each for each in rest if is_work and each.kind == Kind.CATCH):
        is_broad = catch.children[0].kind == Kind.ABSENT or bool(_BROAD & names_in(catch.children[0]))
        # A handler that first throws some errors on has chosen which ones to skip for.
        unchosen = takewhile(lambda each: not _may_throw(each), catch.children[1].children)
        if is_broad and any(is_skip(each, module) for each in unchosen):
            # What only prepares the test may be a probe for something that the machine lacks.
            is_certain = asserts(module, body) or not _says_it_is_missing(catch)
            return Flaw(FlawKind.SKIPS_ON_ERROR, catch.line, "skips itself on any error", is_certain)
    return None


def _says_it_is_missing(catch: Node) -> bool:
    return any(each.kind == Kind.STRING and _MISSING.search(each.text) for each in catch.walk())


def _sets_it_itself(condition: Node, following: Sequence[Node]) -> bool:
    """A test that starts itself again with a variable set takes this branch as the child process."""
    asked = [each.text for each in condition.walk() if each.kind == Kind.STRING and each.text.isupper()]
    given = (each.text for node in following for each in node.walk() if each.kind == Kind.STRING)
    return bool(asked) and any(text.startswith(f"{asked[0]}=") for text in given)


def _early_exit(statement: Node, following: Sequence[Node], values: Mapping[str, Node], module: Module) -> Flaw | None:
    """A statement that ends the test as passed before its first assertion. `values` are the variables set so far."""
    leaving = next((each for each in statement.walk(_OWN_SCOPE) if each.kind == Kind.RETURN and _is_bare(each)), None)
    if statement.kind == Kind.IF and not following and statement.children[2].kind == Kind.ABSENT and not leaving:
        condition, then = statement.children[:2]
        # An `if` that fails the test outright is the assertion, whatever it asks about.
        if _ENVIRONMENT & _subject(condition, values) and asserts(module, then) and not assertion_of(statement, module):
            return Flaw(FlawKind.RETURNS_EARLY, statement.line, "asserts only when its environment allows, else passes")
        return None
    if leaving is None or asserts(module, statement) or _sets_it_itself(statement.children[0], following):
        return None
    if any(is_skip(each, module) or each.kind == Kind.THROW for each in statement.walk(_OWN_SCOPE)):
        return None
    later = (each for node in following for each in assertions_in(node, module))
    if all(each.name == "fail" or all(operand.kind in LITERALS for operand in each.operands) for each in later):
        return None
    subject = _subject(statement.children[0] if statement.kind == Kind.IF else statement, values)
    testing = module.testing
    failed = testing.failed_call(statement, values) if testing.failed_call else None
    is_fault = failed is not None and failed.is_own
    if testing.skips is None:
        # A test that cannot skip has no other way to say that something is missing.
        if any(each.kind == Kind.STRING and "skip" in each.text.lower() for each in statement.walk()):
            return None
        is_fault = is_fault and not _RESOURCES & _subject(statement, values)
    else:
        is_fault = is_fault or bool(_RESOURCES & subject)
    is_certain = is_fault or bool(_ENVIRONMENT & subject) or statement.kind == Kind.TRY
    is_error = any(word.endswith(testing.error_variable) for word in subject if testing.error_variable)
    is_likely = is_certain or bool(_RESOURCES & subject) or is_error or statement.kind == Kind.DECLARE
    is_likely = is_likely or (statement.kind == Kind.IF and _denies_a_result(statement.children[0], values))
    detail = "returns before its assertions without skipping, and so passes"
    return Flaw(FlawKind.RETURNS_EARLY, leaving.line, detail, is_certain) if is_likely else None


def _denies_a_result(condition: Node, values: Mapping[str, Node]) -> bool:
    """`not found.ok` or `found is None`, where a call with arguments gave `found`."""
    is_null = condition.kind == Kind.COMPARE and condition.children[-1].kind == Kind.NULL
    if not (
        condition.text in ("==", "===", "is") if is_null else (condition.kind, condition.text) == (Kind.UNARY, "not")
    ):
        return False
    value = unwrapped(values.get(names(condition.children[0])[0], condition))
    return value.kind == Kind.CALL and len(value.children) > 1


def _is_bare(leaving: Node) -> bool:
    value = leaving.children[0]
    return (
        value.kind in (Kind.ABSENT, *LITERALS)
        or last_name(value) == "Ok"
        or (last_name(value) == "done" and len(value.children) == 1)
    )


def _subject(node: Node, values: Mapping[str, Node]) -> set[str]:
    """The words of the names that a condition depends on."""
    direct = names_in(node)
    every = direct | names_in(*[values[name] for name in direct if name in values])
    # A test's own `env` is what it set up, and not the machine's.
    every -= {name for name in _ENVIRONMENT & values.keys() if _ENVIRONMENT.isdisjoint(names_in(values[name]))}
    return {word for name in every for word in words(name)}
