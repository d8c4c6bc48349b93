"""Assertions whose verdict nothing waits for or collects."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import (
    TEST_LANGUAGES,
    Check,
    Context,
    Flaw,
    FlawFinder,
    Kind,
    Modifier,
    Module,
    Node,
    Run,
    TestStatement,
    Walk,
    assertions_in,
    last_name,
    names,
    regex,
    toolchains,
    vocabulary,
    walk_tests,
)
from denominator.shapes.verified_nothing import detector

UNAWAITED = detector.rule(
    "unawaited-assertion",
    summary="An assertion runs in a promise, timer, task or thread that the test does not wait for.",
    why="The test has passed by the time that the assertion fails.",
    remedy="Await the assertion, or wait for the result and assert on it in the test itself.",
    languages=TEST_LANGUAGES,
)
SOFT = detector.rule(
    "uncollected-soft-assertions",
    summary="A test makes soft assertions and never calls `assertAll`.",
    why="A soft assertion only notes its failure, and nothing reads the notes.",
    remedy="Call `assertAll()` at the end of the test.",
    languages=("Kotlin", "Java"),
)

# These run their lambda after they have returned.
_LATER = vocabulary(
    "setTimeout setImmediate nextTick queueMicrotask then waitFor spawn Task detached asyncAfter runAsync"
)
_LATER_ON = {("GlobalScope", "launch"), ("Task", "Run"), ("Thread", "start"), ("Thread", "Start"), ("thread",)}
_SCOPED = vocabulary("s scope")
# What can hold a test open, or run its timers: `await`, `done`, `wg.Wait()`, `<-ready`, `advanceTimersByTime`
_WAITING = regex(
    r"(?i)await|wait|join|sleep|delay|<-|advance|run\w*timers|tick\(|flush|fulfill|recv|select|latch|\.get\("
)
_HELD_OPEN = regex(r"\b(?:done|resolve|cb|callback)\b|\.end\(|\.async\(|\bcy\.|\bfakeAsync\b|\bwaitForAsync\b")
_SOFT = vocabulary("SoftAssertions SoftAssert BDDSoftAssertions")


def _find(module: Module) -> Iterator[Flaw]:
    walk = walk_tests(module)
    reader, has_callbacks = module.testing.assertions, module.testing.has_callbacks
    for each in walk.expressions if has_callbacks else _beside_coroutines(walk):
        if each.node.kind in (Kind.AWAIT, Kind.RETURN, Kind.IF) and not _is_dropped_tail(each):
            continue
        if each.assertion and reader.is_pending(each.assertion, module):
            is_certain = not any(mark in module.text for mark in toolchains.listed(lambda tool: tool.awaits_leftovers))
            yield Flaw(UNAWAITED.code, each.node.line, "does not await its assertion", is_certain).of(each.test)
        elif not each.assertion and (flaw := _left_behind(each, walk)):
            yield flaw.of(each.test)
    for each in walk.of_kind(Kind.DECLARE) if "SoftAssert" in module.text else ():
        if flaw := _never_collected(each):
            yield flaw.of(each.test)


FLAWS = FlawFinder(_find, gives_way=True)


@detector.on_run(UNAWAITED, SOFT, reads_tests=True, reads=[FLAWS])
def judge_unawaited(run: Run) -> Iterator[Check]:
    return FLAWS.checks(run.source, {UNAWAITED.code: UNAWAITED, SOFT.code: SOFT})


def _beside_coroutines(walk: Walk) -> list[TestStatement]:
    """The expressions of the tests that define an async function."""
    owners = {each.owner for each in walk.module.definitions if Modifier.ASYNC in each.modifiers} if walk.tests else ()
    return [each for test in walk.tests if test in owners for each in walk.statements_of(test) if each.expression]


def _is_dropped_tail(statement: TestStatement) -> bool:
    """A body of one expression is a RETURN, also where the language gives its value to no one."""
    line = statement.module.lines[statement.node.line - 1]
    return statement.node.kind == Kind.RETURN and statement.is_dropped and "return" not in line and "await" not in line


def _left_behind(statement: TestStatement, walk: Walk) -> Flaw | None:
    module, test, call = walk.module, statement.test, statement.expression
    if call is None or statement.context not in (Context.TOP, Context.BRANCH):
        return None
    starter, work = _started_by(call, statement)
    lost = next((each for node in work for each in assertions_in(node, module)), None)
    if lost is None or walk.is_planned(test) or _HELD_OPEN.search(module.source_of(test)):
        return None
    rest = "\n".join(module.lines[statement.node.end_line : test.end_line])
    if _WAITING.search(rest) or (call.kind == Kind.OTHER and "defer " in module.source_of(test)):
        return None
    return Flaw(
        UNAWAITED.code,
        lost.line,
        f"does not wait for `{starter}`, which holds its assertion",
        starter != "then" or not rest.strip(" \t\n});"),
    )


def _started_by(call: Node, statement: TestStatement) -> tuple[str, list[Node]]:
    """What a statement leaves to run later, and the name of what starts it."""
    module = statement.module
    if module.testing.assertions.starts_a_thread(call):
        return call.text, list(call.children)
    if call.kind != Kind.CALL:
        return "", []
    chain = names(call)
    if len(chain) == 1 and (own := module.named(f"{statement.test.qualified}.{chain[0]}")):
        if Modifier.ASYNC not in own[0].modifiers:
            return "", []
        return chain[0], _after_a_pause(own[0].body) if module.testing.has_callbacks else [own[0].body]
    callbacks = [each for each in call.walk((Kind.LAMBDA,)) if each.kind == Kind.LAMBDA]
    if chain[-1] == "forEach":
        return "forEach", [each for callback in callbacks[-1:] for each in _after_a_pause(callback.children[1])]
    name = chain[-2] if chain[-1] in ("catch", "finally") and len(chain) > 1 else chain[-1]
    is_later = (name in _LATER and chain[0] not in _SCOPED) or chain[-2:] in _LATER_ON
    return (chain[-2] if name.lower() == "start" else name, callbacks) if is_later else ("", [])


def _after_a_pause(body: Node) -> list[Node]:
    """The statements of an async function from its first `await` on."""
    pauses = (any(each.kind == Kind.AWAIT for each in node.walk((Kind.LAMBDA,))) for node in body.children)
    return next((list(body.children[place:]) for place, is_pause in enumerate(pauses) if is_pause), [])


def _never_collected(statement: TestStatement) -> Flaw | None:
    target, value = statement.node.children[0], statement.node.children[-1]
    if value.kind != Kind.CALL or last_name(value) not in _SOFT:
        return None
    nodes = [each for node in statement.following for each in node.walk()]
    uses = sum(each.kind == Kind.NAME and each.text == target.text for each in nodes)
    calls = [each for each in nodes if each.kind == Kind.MEMBER and each.children[0].text == target.text]
    only_notes = all(each.text.startswith(("assert", "then", "fail")) and each.text != "assertAll" for each in calls)
    if not calls or len(calls) < uses or not only_notes:
        return None
    return Flaw(SOFT.code, calls[0].line, f"never calls {target.text}.assertAll(), so its soft assertions cannot fail")
