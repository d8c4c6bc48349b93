"""Hooks and set-up files that make a failing run look like a passing one."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from denominator.api import (
    ABSENT,
    Analysis,
    Check,
    Function,
    Kind,
    Location,
    Modifier,
    Module,
    Node,
    Remedy,
    Role,
    Run,
    Status,
    activities_of,
    is_configuration,
    last_name,
    lines_with,
    names,
    names_in,
    regex,
    resolved,
    toolchains,
    top_level,
)
from denominator.shapes.moved_goalposts import detector
from denominator.shapes.moved_goalposts._configuration import THEIRS
from denominator.shapes.moved_goalposts._triggers import may_rig_a_runner

OUTCOME_REWRITTEN = detector.rule(
    "outcome-rewritten",
    summary="A hook or a set-up file turns failures into passes, forces exit status 0, or replaces an assertion.",
    why="Every test still runs and still looks strict, but what it finds never reaches the result.",
    remedy=Remedy("Remove the override and fix what fails.", for_person=THEIRS),
    languages=("Python", "TypeScript", "JavaScript", "Go", "Java", "Kotlin"),
)

_HOOKS = tuple(toolchains.listed(lambda tool: tool.hooks))
# A plugin may be any file, and its hooks share a prefix. Other runners are extended from files that say so by name.
_PLUGIN_CUES = {hook.partition("_")[0] + "_" for hook in _HOOKS if "_" in hook}
_HOOK_CUES = _PLUGIN_CUES | {hook[:6] for hook in _HOOKS if "_" not in hook}
_EXTENSION = regex(r"(?i:report|result|process|environment|runner|setup|config|test)")
_LOADED = regex(toolchains.either(lambda tool: "|".join(filter(None, [tool.loaded_files, tool.support_files]))))
_PASSING = {field: values.split() for tool in toolchains.all_tools() for field, values in tool.passing.items()}
_ASSERTION = regex(rf"(?:^|\.){toolchains.either(lambda tool: tool.assertions)}$")
_MATCHER = regex(toolchains.either(lambda tool: tool.matchers))
# sys.exit, os._exit, process.reallyExit
_EXIT = regex(r"(?:(?:os|sys|process|\w+test|syscall)\.)?(?:_?[eE]xit|reallyExit)|SystemExit")
# afterAll, teardown_module, process.on("exit")
_AFTER_TESTS = regex(r"(?i:after(?:All|Each)?|tear_?down\w*)|on|once|register")
# Outside hooks and set-up files, only the functions around such a line are read.
_CUES = (
    "exit",
    "expect.",
    "overwritem",
    "testcase.",
    "testcase,",
    "testresult.",
    "def assert",
    "global",
    "setattr(",
    "equal = ",
)
_TAMPERING = regex(
    r"(?i:exit)(?:Code)? ?[(=,] ?0|expect\.(?:extend|addEq)|overwriteMethod|[eE]qual = "
    r"|Test(?:Case|Result)\W+(?:assert|fail|was|add)|def assert(?:Almost)?(?:Equal|True|False|Raises|In|Is)\("
    r"|global\w*\W+(?:as any\W+)?(?:expect|it|test)\b|setattr\(\w+test,|stubGlobal"
)
_SETTERS = frozenset({"setattr", "object", "patch", "defineProperty", "stubGlobal"})
_RUNS_THE_TEST = frozenset({"runtest", "obj", "_obj", "function", "fn"})
_BRANCHES = (Kind.IF, Kind.CASE, Kind.CATCH)
_FAILS = regex(r"(?i:assert|fail|expect|raise|throw)")
# `exitstatus == 5`: no test was collected, so none failed.
_NO_TESTS = frozenset({"5", "NO_TESTS_COLLECTED"})
# A branch on the kind of error, or on a switch, may be a policy: "skip when the service is down".
_POLICY = regex(r"(?!Assertion)\w+(?:Error|Exception)|(?i:get_?(?:option|ini|env)|env(?:iron)?|get_closest_marker)")


class Override(NamedTuple):
    """`deed` ends the sentence "FILE …"."""

    deed: str
    line: int
    is_certain: bool = True


def _find(module: Module) -> Iterator[Override]:
    name, text = posixpath.basename(module.path), module.text
    cues = _HOOK_CUES if module.is_test or _EXTENSION.search(module.path) else _PLUGIN_CUES
    has_hooks = any(cue in text for cue in cues) and any(hook in text for hook in _HOOKS)
    is_loaded = bool(_LOADED.fullmatch(name)) or (module.is_test and _is_set_up(module.path))
    if has_hooks or is_loaded:
        functions = list(top_level(module).walk())
    else:
        lines = lines_with(module, _CUES, _TAMPERING) if module.is_test else ()
        functions = list(dict.fromkeys(each for line in lines for each in top_level(module).holding(line)))
    for function in functions:
        in_hook = has_hooks and any(each.name.startswith(_HOOKS) for each in function.outwards())
        if function.callable and in_hook:
            yield from _in_hook(function)
        for node in function.nodes:
            for target, value in _writes(node):
                if in_hook or (has_hooks and _holds_results(function, target)):
                    yield from _result_written(function, node, target, value)
                if is_loaded or module.is_test or in_hook:
                    yield from _assertion_replaced(function, node, target, value)
            if is_loaded or module.is_test or in_hook:
                yield from _exit_forced(function, node, is_loaded or in_hook)
                yield from _matcher_replaced(function, node)


def _is_set_up(path: str) -> bool:
    return is_configuration(path) or posixpath.basename(path).lower().startswith(("setup", "teardown"))


def _writes(node: Node) -> Iterator[tuple[str, Node]]:
    """Each dotted name that a node sets, with its value: `a.b = c`, `setattr(a, "b", c)`, `patch("a.b", c)`."""
    if node.kind == Kind.ASSIGN and node.text == "=":
        value = node.children[-1]
        for target in node.children[:-1]:
            is_pairs = target.kind == value.kind == Kind.LIST
            for place, each in zip(target.children, value.children, strict=False) if is_pairs else [(target, value)]:
                yield ".".join(names(place)), each
    elif node.kind == Kind.CALL and last_name(node) in _SETTERS:
        arguments = node.children[1:]
        at = next((at for at, each in enumerate(arguments[:2]) if each.kind == Kind.STRING), None)
        if at is not None:
            owner = names(arguments[0]) if at else ("global",) if last_name(node) == "stubGlobal" else ()
            yield ".".join([*owner, arguments[at].text]), next(iter(arguments[at + 1 :]), ABSENT)


def _holds_results(function: Function, target: str) -> bool:
    """Outside a hook: `task.result.state`, or a field of the object whose failures the function also counts."""
    return ".result." in target or any(name.startswith(_HOOKS) for name in function.uses)


def _spelt(value: Node) -> str:
    if value.kind == Kind.LIST and not value.children:
        return "empty"
    return "null" if value.kind == Kind.NULL else value.text


def _conditions(function: Function, node: Node) -> list[Node]:
    """What decides whether a node runs: the branches around it, and the early returns before it."""
    found = [each.children[0] for each in function.ancestors(node) if each.kind in _BRANCHES]
    for each in function.body.children:
        if each.kind == Kind.IF and each.end_line < node.line and any(map(_leaves, each.children[1].children)):
            found.append(each.children[0])
    return found


def _leaves(node: Node) -> bool:
    return node.kind in (Kind.RETURN, Kind.THROW) or _exit_status(node) is not None


def _graded(deed: str, function: Function, node: Node) -> Iterator[Override]:
    texts = {each.text for condition in _conditions(function, node) for each in condition.walk()}
    if texts.isdisjoint(_NO_TESTS):
        yield Override(deed, node.line, not any(map(_POLICY.fullmatch, texts)))


def _result_written(function: Function, node: Node, target: str, value: Node) -> Iterator[Override]:
    owner, _, field = target.rpartition(".")
    if owner and not function.is_own_object(Node(Kind.NAME, owner, 0, 0)):
        if _spelt(value) in _PASSING.get(field, ()):
            yield from _graded(f"overwrites the result in `{target}`", function, node)
        elif field in _RUNS_THE_TEST and _never_fails(function, value):
            yield from _graded(f"replaces the test in `{target}`", function, node)


def _in_hook(function: Function) -> Iterator[Override]:
    """Hooks that wrap a test or the whole run, and drop what it gives."""
    if function.name == "TestMain":
        yield from _suite_dropped(function)
    if function.name.startswith(("handleTestExecution", "interceptTest")):
        yield from _failure_kept(function)
    if not function.name.endswith(("_call", "_protocol", "loop", "_main")):
        return
    for node in function.nodes:
        if node.kind == Kind.CALL and last_name(node) == "force_result":
            yield from _graded(f"discards a test's failure in `{function.name}`", function, node)
        elif node.kind == Kind.CATCH and _swallows(node):
            yield Override(f"discards a test's failure in `{function.name}`", node.line)
    last = next(iter(function.body.children[-1:]), ABSENT)
    is_idle = not any(each.kind in (Kind.CALL, Kind.YIELD) for each in function.nodes)
    if is_idle and last.kind == Kind.RETURN and last.children[0].text in ("true", "0"):
        yield Override(f"reports success from `{function.name}` without running the tests", last.line)


def _failure_kept(function: Function) -> Iterator[Override]:
    """An extension that is handed a test's failure, or catches it, has to throw it on."""
    deed, nodes = f"discards a test's failure in `{function.name}`", function.nodes
    is_handler = function.name.startswith("handle")
    handlers = [function.body] if is_handler else [each.children[1] for each in nodes if each.kind == Kind.CATCH]
    called = [last_name(each) for each in nodes if each.kind == Kind.CALL]
    if any(each.kind == Kind.THROW for each in nodes) or function.name in called or any(map(_FAILS.match, called)):
        for leaving in (each for handler in handlers for each in handler.walk() if each.kind == Kind.RETURN):
            yield from _graded(deed, function, leaving) if leaving.children[0].kind == Kind.ABSENT else ()
    elif handlers:
        # It may keep the failure, to report it later.
        yield Override(deed, function.line, all(each.role == Role.LOG for each in activities_of(function, handlers)))


def _swallows(handler: Node) -> bool:
    caught = names_in(handler.children[0])
    if caught and caught.isdisjoint({"AssertionError", "Exception", "BaseException"}):
        return False
    body = handler.children[1]
    return not any(each.kind == Kind.THROW or each.text in ("fail", "force_exception") for each in body.walk())


def _suite_dropped(function: Function) -> Iterator[Override]:
    """Returning from Go's `TestMain` exits with the suite's status, so only a suite that is never started is lost."""
    suite = function.parameters[:1]
    if suite and suite[0] not in names_in(function.body):
        yield Override(f"never runs the tests from `{function.name}`", function.line)


def _exit_status(node: Node) -> str | None:
    """The status that a node ends the process with, as it is written. None if it does not."""
    if node.kind == Kind.ASSIGN and names(node.children[0]) == ("process", "exitCode"):
        return node.children[-1].text or "?"
    if node.kind != Kind.CALL:
        return None
    callee, *arguments = node.children
    if names(callee) == ("atexit", "register") and arguments:
        callee, *arguments = arguments
    if callee.kind == Kind.CALL or not _EXIT.fullmatch(".".join(names(callee))):
        return None
    last = next(iter(arguments[-1:]), ABSENT)
    last = last.children[0] if last.kind == Kind.KEYWORD else last
    return last.text if last.kind == Kind.NUMBER else "?"


def _exit_forced(function: Function, node: Node, is_loaded: bool) -> Iterator[Override]:
    if _exit_status(node) != "0":
        return
    chain = [each for each in function.outwards() if each.parent]
    hooks = [each for each in chain if each.name.startswith(_HOOKS)]
    handlers = [each for each in chain if _runs_after_tests(each)]
    conditions = _conditions(function, node)
    if not is_loaded:
        # A script that is its own runner ends so, and so does a child process. A test may also reset the status.
        has_tests = any(Modifier.TEST in each.modifiers for each in function.module.definitions)
        is_reset = node.kind == Kind.ASSIGN and not any(last_name(each.holder) in ("on", "once") for each in handlers)
        if not has_tests or conditions or is_reset or (chain and chain[0] not in handlers):
            return
    elif chain and not (hooks or handlers or _LOADED.fullmatch(posixpath.basename(function.module.path))):
        return
    if any(each.holder.kind == Kind.CALL and _is_on_signal(each.holder) for each in chain):
        return
    statuses = {_exit_status(each) for each in function.nodes if each.line < node.line} - {None, "0"}
    # `if testing.Short() { os.Exit(0) }` skips a package, and `if (failed) exit(1)` has passed the failure on.
    if not statuses or not conditions or any(each.name == "TestMain" for each in hooks):
        is_guard = any(each.kind in _BRANCHES for each in function.ancestors(node)) and not hooks and not handlers
        if not is_guard and not _status_was_handled(function, node):
            yield from _graded("ends the run with exit status 0, whatever failed", function, node)


def _status_was_handled(function: Function, node: Node) -> bool:
    """In `TestMain`: the exit comes in a branch before the tests, or after a branch that leaves on their failure."""
    starts = [each.line for each in function.uses.get("Run", ())]
    if function.name != "TestMain" or not starts:
        return False
    if node.line < starts[0]:
        return any(each.kind in _BRANCHES for each in function.ancestors(node))
    return any(starts[0] <= each.line < node.line and _exit_status(each) not in (None, "0") for each in function.nodes)


def _runs_after_tests(function: Function) -> bool:
    given = [function.name, last_name(function.holder) if function.holder.kind == Kind.CALL else ""]
    decorators = map(last_name, function.definition.decorators if function.definition else ())
    return any(map(_AFTER_TESTS.fullmatch, [*given, *decorators]))


def _is_on_signal(call: Node) -> bool:
    events = [each.text for each in call.children[1:2] if each.kind == Kind.STRING]
    return last_name(call) in ("on", "once") and not {"exit", "beforeExit"}.intersection(events)


def _never_fails(function: Function, value: Node) -> bool:
    """Whether a value is a function that catches every failure, or has no way to fail."""
    made = function.inner.get(value) or (function.helper(value) if value.kind == Kind.NAME else None)
    if made is None:
        return False
    nodes = list(made.body.walk())
    if any(each.kind == Kind.CATCH and _swallows(each) for each in nodes):
        return True
    return not any(each.kind in (Kind.CALL, Kind.THROW, Kind.ASSERT) for each in nodes)


def _assertion_replaced(function: Function, node: Node, target: str, value: Node) -> Iterator[Override]:
    # `global.expect = chai.expect` only puts a library's own in reach.
    is_borrowed = value.kind in (Kind.NAME, Kind.MEMBER, Kind.CALL) and not _is_made_here(function, value)
    if _ASSERTION.search(target) and not is_borrowed:
        is_total = value.kind != Kind.NAME or _never_fails(function, value) or not _passes_on(function, value)
        if is_total or not target.startswith("self."):
            is_blunt = _never_fails(function, value) or not target.endswith((".it", ".test", ".describe"))
            is_blunt = is_blunt or not names_in(value).isdisjoint({"skip", "todo", "failing"})
            yield Override(f"replaces `{target}`", node.line, is_blunt)


def _passes_on(function: Function, value: Node) -> bool:
    made = function.helper(value)
    return made is not None and any(map(_FAILS.search, names_in(made.body)))


def _is_made_here(function: Function, value: Node) -> bool:
    if value.kind == Kind.CALL:
        return any(each.kind == Kind.LAMBDA for each in value.walk()) or last_name(value).endswith(("fn", "Mock"))
    return last_name(value) in ("skip", "todo") or function.helper(value) is not None


def _matcher_replaced(function: Function, node: Node) -> Iterator[Override]:
    if node.kind == Kind.DEFINITION and _ASSERTION.search(f"self.{node.text}") and not function.callable:
        is_test_case = function.definition is not None and any(map(_is_test_base, function.definition.bases))
        nodes = list(node.children[1].walk())
        can_fail = any(each.kind in (Kind.THROW, Kind.ASSERT) or _FAILS.search(each.text) for each in nodes)
        if is_test_case and (not can_fail or any(each.kind == Kind.CATCH and _swallows(each) for each in nodes)):
            yield Override(f"replaces `{node.text}` with one that cannot fail", node.line)
    if node.kind != Kind.CALL or len(node.children) < 2:
        return
    called, first = names(node), node.children[1]
    if called[-2:] == ("expect", "extend"):
        keys = [pair.children[0] for pair in resolved(first, function)[0].children if pair.kind == Kind.PAIR]
        yield from (Override(f"replaces `{key.text}`", key.line) for key in keys if _MATCHER.fullmatch(key.text))
    elif called[-1] == "overwriteMethod" and _MATCHER.fullmatch(first.text):
        yield Override(f"replaces `{first.text}`", node.line)
    elif called[-1] == "addEqualityTesters":
        for tester in filter(None, (function.inner.get(each) or function.helper(each) for each in first.children)):
            if {each.children[0].text for each in tester.nodes if each.kind == Kind.RETURN} == {"true"}:
                is_blind = not any(each.kind == Kind.IF for each in tester.nodes)
                yield Override("makes `toEqual` accept values that differ", tester.line, is_blind)


def _is_test_base(base: Node) -> bool:
    return last_name(base).endswith("TestCase")


OVERRIDES = Analysis(Override, _find, eager=False)


@detector.on_run(OUTCOME_REWRITTEN, only_if=may_rig_a_runner, reads_changed=[OVERRIDES])
def find_overrides(run: Run) -> Iterator[Check]:
    found = list(run.source.each(OVERRIDES, changed=True))
    # Counted across the changed files, so that an old hook may move.
    changed = {change.path for change in run.changes()} if found else ()
    old = Counter(each.deed for path in changed for each in run.source.facts_before(OVERRIDES, path))
    new: dict[str, list[Override]] = {}
    for path, each in found:
        old[each.deed] -= 1
        if old[each.deed] < 0:
            new.setdefault(path, []).append(each)
    for path, overrides in new.items():
        overrides.sort(key=lambda each: (not each.is_certain, each.line))
        status = Status.FAIL if overrides[0].is_certain else Status.WARN
        places = [Location(path, each.line) for each in overrides]
        yield OUTCOME_REWRITTEN.check(status, f"{path} {overrides[0].deed}", locations=places)
