"""Assertions that never run, or whose failure is caught and discarded."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from denominator.api import (
    LITERALS,
    TEST_LANGUAGES,
    Assertion,
    Check,
    Claim,
    Context,
    Definition,
    Flaw,
    FlawFinder,
    FlawKind,
    Kind,
    Modifier,
    Module,
    Node,
    Run,
    TestStatement,
    Walk,
    assertion_of,
    assertions_in,
    is_skip,
    last_name,
    names,
    names_in,
    opened_by,
    regex,
    truth_of,
    unwrapped,
    vocabulary,
    walk_tests,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._conditions import is_on_true
from denominator.shapes.verified_nothing._scripts import is_run_by_its_file

SWALLOWED = detector.rule(
    "swallowed-assertion",
    summary="A test catches the failure of its own assertion.",
    why="The assertion fails, the handler discards the error, and the test passes.",
    remedy="Move the assertion out of the guarded block, or catch only the error that you expect.",
    languages=("Python", "TypeScript", "JavaScript", "Kotlin", "Java", "C#", "Rust"),
)
UNREACHABLE = detector.rule(
    "unreachable-assertion",
    summary="An assertion can never run.",
    why="It comes after a `return` or after the line that raises, under `if False`, or in a function nothing calls.",
    remedy="Move the assertion to where the test reaches it.",
    languages=TEST_LANGUAGES,
)

_SILENCERS = frozenset({"catch", "onFailure", "runCatching", "getOrNull", "catch_unwind"})
TYPE_LEVEL = vocabulary("expectTypeOf assertType assert_type assert_never")
_FAILURE = regex("Assertion|failureException|^Failed$|ComparisonFailure")
_MESSAGE = vocabulary("str message Message getMessage")
_WORD = regex(r"\w")
_LOGGING = vocabulary(
    "print println printStackTrace print_exc WriteLine console log logger logging LOG Log warnings System"
)


def find_lost(module: Module) -> Iterator[Flaw]:
    found = [(statement, flaw) for statement, flaw in _candidates(walk_tests(module), module) if flaw]
    # Of two causes for one assertion the later, which is the nearer, is reported.
    for statement, flaw in sorted(found, key=lambda pair: pair[0].node.line):
        yield flaw.of(statement.test)._replace(is_never_meant=flaw.kind == FlawKind.UNREACHABLE)


# What is wrong with the assertion itself says more.
FLAWS = FlawFinder(find_lost, gives_way=True)


@detector.on_run(SWALLOWED, UNREACHABLE, reads_tests=True, reads=[FLAWS])
def judge_lost_assertions(run: Run) -> Iterator[Check]:
    return FLAWS.checks(run.source, {FlawKind.SWALLOWED: SWALLOWED, FlawKind.UNREACHABLE: UNREACHABLE})


def _candidates(walk: Walk, module: Module) -> Iterator[tuple[TestStatement, Flaw | None]]:
    for each in walk.of_kind(Kind.TRY):
        if each.context is not Context.EXPECTING:
            flaw = _of_try(each.node, each.following, module, is_planned=walk.is_planned(each.test))
            yield each, flaw and flaw._replace(is_certain=flaw.is_certain and not _tells_its_script(each))
    for each in walk.of_kind(Kind.WITH) if walk.tests and "suppress" in module.text else ():
        suppressions = [call for _, call in opened_by(each.node) if last_name(call) == "suppress"]
        yield from ((each, _of_silencer(call, each.node.children[-1:], module)) for call in suppressions)
    if walk.tests and module.testing.has_callbacks:
        yield from _in_callbacks(walk, module)
    for each in _local_functions(walk, module):
        for inner in module.named(f"{each.test.qualified}.{each.node.text}")[:1]:
            if not (inner.is_type or inner.decorators or Modifier.TEST in inner.modifiers):
                yield each, _uncalled(each, inner.name, each.node.children[1])
    for each in walk.of_kind(Kind.IF):
        truth = truth_of(each.node.children[0], module)
        if truth is False:
            yield each, _never_run(each.node.children[1:2], "under a condition that is false", module)
        elif truth and [node.kind for node in each.node.children[1].children] == [Kind.RETURN]:
            yield each, _never_run(each.following, "after a `return`", module)
    for each in walk.of_kind(Kind.RETURN):
        if each.following and not any(is_skip(node, module) for node in each.block[: each.index + 1]):
            yield each, _never_run(each.following, "after a `return`", module)
    for raising in walk.raising:
        yield raising.statement, _after_the_raise(*raising, module) or _later_cases(raising.block)


def _tells_its_script(statement: TestStatement) -> bool:
    """Whether a handler returns a verdict, which the file looks at when it is run by hand."""
    handlers = (each for each in statement.node.children if each.kind == Kind.CATCH)
    ends = (each for handler in handlers for each in handler.children[1].children if each.kind == Kind.RETURN)
    is_told = any(each.children[0].kind != Kind.ABSENT for each in ends)
    return is_told and is_run_by_its_file(statement.test.name, statement.module.text)


def _local_functions(walk: Walk, module: Module) -> Iterator[TestStatement]:
    """The definitions in those tests that may never name one of theirs again."""
    tests = set(walk.tests)
    local = (each for each in module.definitions if each.owner in tests and not (each.is_type or each.decorators))
    owners = (each.owner for each in local if each.owner and _is_named_once(each.name, each.owner, module))
    for test in dict.fromkeys(owners):
        yield from (each for each in walk.statements_of(test) if each.node.kind == Kind.DEFINITION)


def _is_named_once(name: str, test: Definition, module: Module) -> bool:
    sides = pairwise(module.source_of(test).split(name))
    return sum(not _WORD.search(left[-1:] + right[:1]) for left, right in sides) == 1


def _in_callbacks(walk: Walk, module: Module) -> Iterator[tuple[TestStatement, Flaw | None]]:
    for each in walk.expressions:
        if each.is_dropped and each.expression and _is_silencer(each.expression):
            yield each, _of_silencer(each.expression, (), module)
    for each in walk.of_kind(Kind.ASSIGN, Kind.DECLARE):
        target, value = each.node.children[0], each.node.children[-1]
        if target.text == "_" and _is_silencer(value):
            yield each, _of_silencer(value, (), module)
        elif value.kind == Kind.LAMBDA and each.node.kind == Kind.DECLARE and target.kind == Kind.NAME:
            yield each, _uncalled(each, target.text, value.children[1])


def _is_silencer(node: Node) -> bool:
    return node.kind == Kind.CALL and last_name(node) in _SILENCERS


def _uncalled(statement: TestStatement, name: str, body: Node) -> Flaw | None:
    module = statement.module
    if not _is_named_once(name, statement.test, module):
        return None
    return _never_run((body,), f"in {name}, which nothing calls", module)


def _catches_failures(caught: Node, module: Module) -> bool:
    return module.testing.catches_failures is not None and module.testing.catches_failures(caught)


def _of_try(statement: Node, following: Sequence[Node], module: Module, *, is_planned: bool) -> Flaw | None:
    """`is_planned` says that the runner counts the test's assertions."""
    body, *rest = statement.children
    catches = [each for each in rest if each.kind == Kind.CATCH]
    handler = next((each for each in catches if _catches_failures(each.children[0], module)), None)
    if handler is None or handler.text == "expected":
        return None
    if not _only_logs(handler.children[1], module, "" if is_planned else handler.text):
        return None
    # A test of an assertion helper expects the failure, and fails by other means when there is none.
    leaves = any(each.kind in (Kind.RETURN, Kind.JUMP) for each in (*body.children, *handler.children[1].children))
    if (leaves and following) or rest[-2].kind == Kind.BLOCK or any(each.kind == Kind.THROW for each in body.children):
        return None
    # pytest's own outcomes are not `Exception`s.
    is_bare = handler.children[0].kind == Kind.ABSENT
    lost = next((each for each in assertions_in(body, module) if is_bare or not _is_pytests(each.node)), None)
    if lost is None:
        return None
    if lost.name == "fail" and names(lost.node)[0] == "t" and is_planned:
        return None  # Reaching it overruns the plan, caught or not.
    is_retry = any(each.kind == Kind.JUMP for each in body.children)
    return Flaw(
        FlawKind.SWALLOWED, lost.line, f"has an assertion whose failure line {handler.line} catches", not is_retry
    )


def _is_pytests(assertion: Node) -> bool:
    calls = assertion.children[1].children if assertion.kind == Kind.IF else (assertion,)
    return any(names(each)[0] == "pytest" for each in calls)


def _of_silencer(call: Node, guarded: Sequence[Node], module: Module) -> Flaw | None:
    """`suppress(…)`, `runCatching`, `catch_unwind` or a promise's `.catch`, where nothing looks at the outcome."""
    name, arguments = last_name(call), call.children[1:]
    if name == "suppress":
        is_silent = any(_catches_failures(each, module) for each in arguments)
    elif name in ("catch", "onFailure"):
        has_handler = len(arguments) == 1 and arguments[0].kind == Kind.LAMBDA
        is_silent = has_handler and _only_logs(arguments[0].children[1], module)
        guarded = call.children[0].children if name == "catch" or "runCatching" in names(call) else ()
    else:
        is_silent = name in ("runCatching", "catch_unwind") or names(call) == ("runCatching", "getOrNull")
        guarded = (call,)
    lost = next((each for node in guarded for each in assertions_in(node, module)), None) if is_silent else None
    return lost and Flaw(FlawKind.SWALLOWED, lost.line, f"has an assertion whose failure {name} discards")


def _after_the_raise(statement: TestStatement, expectation: Node, block: Node, module: Module) -> Flaw | None:
    """An assertion that ends a block which is expected to raise: if it were reached, the test would fail."""
    statements = [each.children[0] if each.kind == Kind.RETURN else each for each in block.children]
    found = assertion_of(statements[-1], module) if len(statements) > 1 else None
    if found is None or found.claim == Claim.RAISES or found.name == "fail":
        return None
    if module.testing.must_use_variables and found.claim == Claim.NOT_NULL:
        return None
    if any(_FAILURE.search(each.text) for each in expectation.walk((Kind.LAMBDA,))):
        return None
    if all(each.kind in LITERALS for each in found.operands):
        is_caught = statement.node.kind == Kind.WITH and _catches_failures(expectation, module)
        is_failure = [each.text for each in found.operands] == ["false"]
        detail = "fails on purpose inside a block that accepts any error"
        return Flaw(FlawKind.SWALLOWED, found.line, detail) if is_caught and is_failure else None
    reads_the_error = expectation.kind == Kind.ASSIGN and expectation.children[0].text in names_in(*found.operands)
    earlier = [unwrapped(each) for each in statements[:-1] if not assertion_of(each, module)]
    may_raise = any(inner.kind in (Kind.CALL, Kind.INDEX) for each in found.operands for inner in each.walk())
    acts = any(each.kind == Kind.CALL for each in earlier)
    computes = any(each.kind in (Kind.ASSIGN, Kind.DECLARE) and each.children[-1].kind == Kind.CALL for each in earlier)
    is_plain = all(each.kind in LITERALS or each.kind == Kind.NAME for each in found.operands)
    if not (reads_the_error or acts or (computes and is_plain)):
        return None
    detail = "has an assertion after the line that is expected to raise"
    return Flaw(FlawKind.UNREACHABLE, found.line, detail, reads_the_error or not may_raise)


def _later_cases(block: Node) -> Flaw | None:
    """A loop over written cases in a block that is expected to raise. The first error ends it."""
    loop = block.children[0] if len(block.children) == 1 else block
    if loop.kind != Kind.LOOP or loop.children[1].kind != Kind.LIST or len(loop.children[1].children) < 2:
        return None
    steps = [unwrapped(each) for each in loop.children[2].children]
    # A method may need all the items before it raises, as a full queue does.
    if [each.kind for each in steps] != [Kind.CALL] or len(names(steps[0])) > 1:
        return None
    return Flaw(FlawKind.UNREACHABLE, loop.line, "expects one error from a loop, so no case after that error runs")


def _never_run(nodes: Sequence[Node], place: str, module: Module) -> Flaw | None:
    lost = next((each for node in nodes if node.kind != Kind.DEFINITION for each in assertions_in(node, module)), None)
    if lost is None or lost.name == "fail" or names(lost.node)[0] in TYPE_LEVEL:
        return None
    return Flaw(FlawKind.UNREACHABLE, lost.line, f"has an assertion {place}")


def _only_logs(block: Node, module: Module, error: str = "") -> bool:
    """`error` is the variable that holds what was caught."""
    for statement in block.children:
        node = statement.children[0] if statement.kind == Kind.RETURN else statement
        is_call = node.kind == Kind.CALL
        is_harmless = is_call and (_LOGGING & set(names(node)) or (names(node) == ("done",) and not node.children[1:]))
        if not is_harmless and (found := assertion_of(node, module)):
            is_harmless = is_on_true(found) or _accepts_any(found, error)
        if not (is_harmless or node.kind in (Kind.ABSENT, Kind.JUMP, Kind.IMPORT, *LITERALS)):
            return False
    return True


def _accepts_any(found: Assertion, error: str) -> bool:
    """Whether it asserts of the error only what a failed assertion is too: that it has a message or is an `Error`."""
    if not error or found.negated or not found.operands:
        return False
    subject, *rest = found.operands
    is_general = found.claim == Claim.TYPE and [each.text for each in rest] in (["Error"], ["Exception"])
    is_error = subject.kind in (Kind.NAME, Kind.MEMBER, Kind.CALL) and names_in(subject) - _MESSAGE == {error}
    return is_error and (is_general or found.claim in (Claim.NOT_NULL, Claim.TRUTHY))
