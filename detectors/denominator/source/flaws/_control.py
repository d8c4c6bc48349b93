"""Control flow that keeps an assertion from running, or its failure from counting."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from denominator.patterns import regex
from denominator.source.assertions import Claim, assertion_of, assertions_in
from denominator.source.flaws._model import LITERALS, Flaw, FlawKind, asserts, mentioned, unwrapped
from denominator.source.module import Module
from denominator.source.syntax import Kind, Node, last_name, names
from denominator.source.words import vocabulary, words


def of_try(statement: Node, following: Sequence[Node], module: Module, *, is_planned: bool) -> Flaw | None:
    """`is_planned` says that the runner counts the test's assertions."""
    body, *rest = statement.children
    catches = [each for each in rest if each.kind == Kind.CATCH]
    for catch in catches:
        is_broad = catch.children[0].kind == Kind.ABSENT or bool(_BROAD & mentioned(catch.children[0]))
        is_work = any(each.kind != Kind.IMPORT for each in body.children)
        if is_broad and is_work and any(map(skips, catch.children[1].children)):
            return Flaw(FlawKind.SKIPS_ON_ERROR, catch.line, "skips itself on any error")
    handler = next((each for each in catches if _catches_failures(each.children[0], module)), None)
    if handler is None or handler.text == "expected" or not _only_logs(handler.children[1], module):
        return None
    # A test of an assertion helper expects the failure, and fails by other means when there is none.
    leaves = any(each.kind in (Kind.RETURN, Kind.JUMP) for each in (*body.children, *handler.children[1].children))
    if (leaves and following) or rest[-2].kind == Kind.BLOCK or any(each.kind == Kind.THROW for each in body.children):
        return None
    # pytest's own outcomes are not `Exception`s.
    is_bare = handler.children[0].kind == Kind.ABSENT
    lost = next((each for each in assertions_in(body, module) if is_bare or names(each.node)[0] != "pytest"), None)
    if lost is None:
        return None
    if lost.name == "fail" and names(lost.node)[0] == "t" and is_planned:
        return None  # Reaching it overruns the plan, caught or not.
    is_retry = any(each.kind == Kind.JUMP for each in body.children)
    return Flaw(
        FlawKind.SWALLOWED, lost.line, f"has an assertion whose failure line {handler.line} catches", not is_retry
    )


def of_silencer(call: Node, guarded: Sequence[Node], module: Module) -> Flaw | None:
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


def after_the_raise(expectation: Node, block: Node, module: Module) -> Flaw | None:
    """An assertion that ends a block which is expected to raise: if it were reached, the test would fail."""
    statements = [each.children[0] if each.kind == Kind.RETURN else each for each in block.children]
    found = assertion_of(statements[-1], module) if len(statements) > 1 else None
    if found is None or found.claim == Claim.RAISES or found.name == "fail":
        return None
    if module.language == "go" and found.claim == Claim.NOT_NULL:
        return None  # Go demands that a variable be used.
    if any(_FAILURE.search(each.text) for each in expectation.walk((Kind.LAMBDA,))):
        return None
    if _is_constant(found.operands):
        is_caught = module.language == "python" and _catches_failures(expectation, module)
        is_failure = [each.text for each in found.operands] == ["false"]
        detail = "fails on purpose inside a block that accepts any error"
        return Flaw(FlawKind.SWALLOWED, found.line, detail) if is_caught and is_failure else None
    reads_the_error = expectation.kind == Kind.ASSIGN and expectation.children[0].text in mentioned(*found.operands)
    earlier = [unwrapped(each) for each in statements[:-1] if not assertion_of(each, module)]
    may_raise = any(inner.kind in (Kind.CALL, Kind.INDEX) for each in found.operands for inner in each.walk())
    acts = any(each.kind == Kind.CALL for each in earlier)
    computes = any(each.kind in (Kind.ASSIGN, Kind.DECLARE) and each.children[-1].kind == Kind.CALL for each in earlier)
    is_plain = all(each.kind in LITERALS or each.kind == Kind.NAME for each in found.operands)
    if not (reads_the_error or acts or (computes and is_plain)):
        return None
    detail = "has an assertion after the line that is expected to raise"
    return Flaw(FlawKind.UNREACHABLE, found.line, detail, reads_the_error or not may_raise)


def never_run(nodes: Sequence[Node], place: str, module: Module) -> Flaw | None:
    lost = next((each for node in nodes if node.kind != Kind.DEFINITION for each in assertions_in(node, module)), None)
    if lost is None or lost.name == "fail" or names(lost.node)[0] in _TYPE_LEVEL:
        return None
    return Flaw(FlawKind.UNREACHABLE, lost.line, f"has an assertion {place}")


def early_exit(statement: Node, following: Sequence[Node], values: Mapping[str, Node], module: Module) -> Flaw | None:
    """A statement that ends the test as passed before its first assertion. `values` are the variables set so far."""
    leaving = next((each for each in statement.walk(_OWN_SCOPE) if each.kind == Kind.RETURN and _is_bare(each)), None)
    if statement.kind == Kind.IF and not following and statement.children[2].kind == Kind.ABSENT and not leaving:
        condition, then = statement.children[:2]
        # An `if` that fails the test outright is the assertion, whatever it asks about.
        if _ENVIRONMENT & _subject(condition, values) and asserts(module, then) and not assertion_of(statement, module):
            return Flaw(FlawKind.RETURNS_EARLY, statement.line, "asserts only when its environment allows, else passes")
        return None
    if leaving is None or asserts(module, statement):
        return None
    if any(skips(each) or each.kind == Kind.THROW for each in statement.walk(_OWN_SCOPE)):
        return None
    if all(
        each.name == "fail" or _is_constant(each.operands) for node in following for each in assertions_in(node, module)
    ):
        return None
    subject = _subject(statement.children[0] if statement.kind == Kind.IF else statement, values)
    # Rust cannot skip at run time, so a missing tool leaves it no other way.
    is_missing = module.language != "rust" and bool(_RESOURCES & subject)
    is_certain = is_missing or bool(_ENVIRONMENT & subject) or statement.kind == Kind.TRY
    is_certain = is_certain or _own_failure(statement, values, module)
    is_likely = is_certain or bool(_RESOURCES & subject) or (module.language == "go" and "err" in subject)
    detail = "returns before its assertions without skipping, and so passes"
    return Flaw(FlawKind.RETURNS_EARLY, leaving.line, detail, is_certain) if is_likely else None


def skip_on_go_error(statement: Node, values: Mapping[str, Node]) -> Flaw | None:
    """Skipping is honest when the system lacks something, and not when the package's own function fails."""
    condition, then = statement.children[:2]
    if condition.text != "!=" or condition.children[0].text != "err" or not any(map(skips, then.children)):
        return None
    origin = values.get("err")
    if origin is None or origin.kind != Kind.CALL or len(names(origin)) > 1:
        return None
    name = last_name(origin)
    return Flaw(FlawKind.SKIPS_ON_ERROR, statement.line, f"skips itself on any error from {name}", name[:1].isupper())


def skips(statement: Node) -> bool:
    node = statement.children[0] if statement.kind in (Kind.THROW, Kind.RETURN) else statement
    return node.kind in (Kind.CALL, Kind.NAME, Kind.MEMBER) and bool(_SKIP.fullmatch(last_name(node)))


_SKIP = regex(
    r"skip|skipTest|SkipTest|Skip(?:f|Now)?|xfail|XCTSkip|pending|abort|assume[A-Z]\w*"
    r"|(?:TestAborted|AssumptionViolated|Skip)Exception"
)
_TYPE_LEVEL = vocabulary("expectTypeOf assertType assert_type assert_never")
_BROAD = vocabulary("Exception BaseException Throwable")
_FAILURE = regex("Assertion|failureException|^Failed$|ComparisonFailure")
_CATCHING = {
    "python": vocabulary("Exception BaseException AssertionError"),
    "java": vocabulary("Throwable Error AssertionError AssertionFailedError"),
    "kotlin": vocabulary("Throwable Error AssertionError AssertionFailedError"),
}
_LOGGING = vocabulary("print println printStackTrace print_exc console log logger logging LOG Log warnings System")
_OWN_SCOPE = (Kind.LAMBDA, Kind.DEFINITION, Kind.LOOP)
_ENVIRONMENT = vocabulary("env environ getenv environment")
_RESOURCES = vocabulary("exists exist available unavailable reachable which installed ping isfile isdir")


def _catches_failures(caught: Node, module: Module) -> bool:
    """XCTest and Go record a failure without throwing, and on the JVM it is an `Error`, not an `Exception`."""
    if module.language in ("typescript", "javascript"):
        return True
    if caught.kind == Kind.ABSENT:
        return module.language == "python"
    return not mentioned(caught).isdisjoint(_CATCHING.get(module.language, ()))


def _only_logs(block: Node, module: Module) -> bool:
    for statement in block.children:
        node = statement.children[0] if statement.kind == Kind.RETURN else statement
        is_call = node.kind == Kind.CALL
        is_harmless = is_call and (_LOGGING & set(names(node)) or (names(node) == ("done",) and not node.children[1:]))
        is_harmless = is_harmless or _asserts_true(node, module)
        if not (is_harmless or node.kind in (Kind.ABSENT, Kind.JUMP, *LITERALS)):
            return False
    return True


def _asserts_true(node: Node, module: Module) -> bool:
    found = assertion_of(node, module)
    if found is None or found.claim not in (Claim.TRUTHY, Claim.EQUAL):
        return False
    return {(each.kind, each.text) for each in found.operands} == {(Kind.BOOLEAN, "true")}


def _own_failure(statement: Node, values: Mapping[str, Node], module: Module) -> bool:
    """Whether this leaves because a call failed. In Go the call has to be to the package's own exported function."""
    if module.language == "swift" and statement.kind == Kind.IF and statement.children[0].text == "not":
        binding = statement.children[0].children[0]
        return binding.kind == Kind.DECLARE and unwrapped(binding.children[-1]).kind == Kind.CALL
    if module.language == "rust" and not _RESOURCES & _subject(statement, values):
        cases = [each for each in statement.walk(_OWN_SCOPE) if each.kind == Kind.CASE]
        failed = [each.children[2] for each in cases if "Err" in mentioned(each.children[0])]
        return any(each.kind == Kind.RETURN for block in failed for each in block.children)
    if module.language != "go" or statement.kind != Kind.IF:
        return False
    condition, origin = statement.children[0], values.get("err")
    if condition.text != "!=" or condition.children[0].text != "err" or origin is None:
        return False
    return origin.kind == Kind.CALL and len(names(origin)) == 1 and last_name(origin)[:1].isupper()


def _is_bare(leaving: Node) -> bool:
    value = leaving.children[0]
    return (
        value.kind in (Kind.ABSENT, *LITERALS)
        or last_name(value) == "Ok"
        or (last_name(value) == "done" and len(value.children) == 1)
    )


def _is_constant(operands: Sequence[Node]) -> bool:
    return all(each.kind in LITERALS for each in operands)


def _subject(node: Node, values: Mapping[str, Node]) -> set[str]:
    """The words of the names that a condition depends on."""
    direct = mentioned(node)
    every = direct | mentioned(*[values[name] for name in direct if name in values])
    return {word for name in every for word in words(name)}
