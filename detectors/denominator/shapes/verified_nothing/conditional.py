"""Tests that can end without having reached an assertion."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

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
    Kind,
    Modifier,
    Module,
    Node,
    Run,
    TestStatement,
    Walk,
    assertion_of,
    assertions_in,
    asserts,
    is_blank,
    last_name,
    names,
    names_in,
    regex,
    truth_of,
    unwrapped,
    vocabulary,
    walk_tests,
    words,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._branches import (
    always_asserts,
    hides_an_error,
    holds,
    lets_pass,
    may_fail,
    only_logs,
    really_may_fail,
)
from denominator.shapes.verified_nothing._conditions import SIZES, is_about_shape, is_on_true
from denominator.shapes.verified_nothing._outcomes import SUCCESS
from denominator.shapes.verified_nothing._titles import says_nothing_is_raised
from denominator.shapes.verified_nothing._triggers import changes_tests
from denominator.shapes.verified_nothing.lost_assertions import TYPE_LEVEL

CONDITIONAL = detector.rule(
    "conditional-assertion",
    summary="A test's last check may not run: it is in a `try` or `catch`, or hangs on its result. Or it only logs.",
    why="Code that raises nothing, or returns nothing, takes the path with no assertion, and the test passes.",
    remedy="Assert that the error is raised, that the condition holds, or how many items there are.",
    languages=TEST_LANGUAGES,
)

_EACH = vocabulary("forEach for_each ForEach ifPresent onSuccess")
_EVERY = vocabulary("all every All allSatisfy allMatch")
_COUNTING = regex(r"(?i)count|total|len|size|num|empty")
_SPIED = vocabulary("called calls call_count call_args call_args_list")
_DENYING = ("not", "not in", "is not", "!=", "!==")
_IF_FAILED = vocabulary("catch onFailure")
_VIEWS = vocabulary(
    "enumerate zip sorted list iter items entries values keys into_iter enumerated withIndex json unwrap"
)
_PARTS = vocabulary("filter slice")
_DENIALS = (Claim.NOT_EQUAL, Claim.FALSY, Claim.NULL)
# "may be empty", "if available", "either outcome is fine"
_ALLOWS_EITHER = regex(
    r"\b(?:may|might|either|(?:if|when) (?:any|present|available)|optional\w*|graceful\w*|acceptable|or|never)\b"
)
_COMPLAINT = regex(r"(?i)\b(?:warn(?:ing)?|(?:un)?expected|should|want(?:ed)?|bug|mismatch)\b")
_EXCUSE = regex(r"(?i)as expected|\(expected\)|be expected|expected (?:error|in|for|on|if|when)|acceptable|skip|clean")
_IN_A_HANDLER = "checks the error in a handler, and passes if nothing is raised"
_UNLESS_IT_RAISES = "asserts only if nothing is raised, and passes if something is"
_OVER_ITEMS = "asserts on each item of its result, and passes if there is none"
_UNDER_A_CONDITION = "asserts under a condition on its result, and passes if that does not hold"
_MACHINE = vocabulary("env environ getenv environment platform os goos available supported supports version which cfg")
_TABLE_MAKERS = vocabulary(
    """range of from list array map vec split product load loads read fixture cases stride make import require build
    promise gather append extend push"""
)


class _Guard(NamedTuple):
    """The `subject` decides whether the assertions in the `parts` run."""

    subject: Node
    parts: Sequence[Node]
    detail: str


def _find(module: Module) -> Iterator[Flaw]:
    walk = walk_tests(module)
    for each in walk.of_kind(Kind.TRY):
        if each.context is Context.TOP and (flaw := _in_catch(each, walk)):
            yield flaw.of(each.test)
    for each in walk.of_kind(Kind.IF):
        if _logs_a_wrong_result(each, walk):
            detail = "only logs a wrong result, and passes"
            yield Flaw(CONDITIONAL.code, each.node.line, detail, is_certain=False).of(each.test)
    for test in walk.tests:
        if flaw := _last_guarded(test, walk) or _guarded_in_a_loop(test, walk):
            yield flaw.of(test)


FLAWS = FlawFinder(_find, gives_way=True, only_new=True)


@detector.on_run(CONDITIONAL, reads_tests=True, only_if=changes_tests, reads_changed=[FLAWS])
def judge_conditional(run: Run) -> Iterator[Check]:
    return FLAWS.checks(run.source, {CONDITIONAL.code: CONDITIONAL})


def _in_catch(statement: TestStatement, walk: Walk) -> Flaw | None:
    """A handler that examines the error, where nothing fails the test if there is none."""
    module, test = walk.module, statement.test
    body, *catches, otherwise, _ = statement.node.children
    examined = [each for catch in catches for each in assertions_in(catch, module)]
    if not examined or otherwise.kind != Kind.ABSENT or walk.is_planned(test) or really_may_fail(body, module):
        return None
    if any(each.name in ("fail", "if", "XCTFail") or each.claim in _DENIALS or each.negated for each in examined[:1]):
        return None
    if all(operand.kind in LITERALS for each in examined for operand in each.operands):
        return None
    leaves = (Kind.ASSIGN, Kind.RETURN, Kind.THROW, Kind.IF) if statement.following else (Kind.THROW, Kind.IF)
    if statement.following and may_fail(statement.following, module) and holds(catches, leaves):
        return None
    if holds(catches, (Kind.THROW,)) or any(each.kind == Kind.RETURN for each in body.children):
        return None
    # An earlier assertion may have shown that the same call raises.
    others = [
        each for each in assertions_in(test.body, module) if not catches[0].line <= each.line <= catches[-1].end_line
    ]
    if any(each.claim == Claim.RAISES for each in others) or _allows_either(test, module):
        return None
    return Flaw(CONDITIONAL.code, examined[0].line, _IN_A_HANDLER, not others)


def _logs_a_wrong_result(statement: TestStatement, walk: Walk) -> bool:
    """`if got != want { t.Log("expected …") }`, in a test that asserts on other things."""
    condition, then, otherwise = statement.node.children
    if otherwise.kind != Kind.ABSENT or then.kind != Kind.BLOCK or not only_logs(then):
        return False
    said = " ".join(each.text for each in then.walk() if each.kind in (Kind.STRING, Kind.MEMBER))
    is_wrong = _COMPLAINT.search(said) or (statement.context is Context.TOP and not statement.following)
    if not is_wrong or _EXCUSE.search(said) or _allows_either(statement.test, walk.module):
        return False
    # Details are often logged just before the assertion that fails.
    later = (each.node for each in walk.statements_of(statement.test) if each.node.line > then.end_line)
    asserted = names_in(*(each.node for node in later for each in assertions_in(node, walk.module)))
    values = next(values for each, values in walk.with_values(statement.test) if each is statement)
    subjects = names_in(condition) & values.keys() - {"err", "_"}
    is_unasserted = bool(subjects) and subjects.isdisjoint(asserted) and _is_result(condition, values)
    return is_unasserted and asserts(walk.module, statement.test.body)


def _last_guarded(test: Definition, walk: Walk) -> Flaw | None:
    """The check that the test leads up to, if it may not run and no other step shows that it does."""
    module, statements = walk.module, walk.statements_of(test)
    pairs = zip_longest(statements, statements[1:])
    top = [each for each, after in pairs if each.context is Context.TOP and not _is_wrapper(each, after)]
    checks = [each for each in top if each.expects or may_fail((each.node,), module)]
    guards = {each: guard for each in checks if (guard := _guard_of(each, module))}
    if not checks or checks[-1] not in guards or walk.is_planned(test) or _allows_either(test, module):
        return None
    # A callback may never run, so what it assigns is not known to be there.
    earlier = statements[: statements.index(checks[-1])]
    values = _values_of([each.node for each in earlier if each.context is not Context.CALLBACK or each.expression])
    skipped = {each: found for each, guard in guards.items() if (found := _skipped_by(guard, values, module))}
    sure = [each.node for each in checks if each not in skipped]
    if checks[-1] not in skipped or any(_bears_on(each, guards[checks[-1]], values, module) for each in sure):
        return None
    blamed = checks[-1 if sure else 0]
    # The condition may be meant: "if there is a result, it is never empty".
    return Flaw(CONDITIONAL.code, skipped[blamed].line, guards[blamed].detail, is_certain=False)


def _values_of(steps: Sequence[Node]) -> dict[str, Node]:
    values: dict[str, Node] = {}
    for step in steps:
        if step.kind in (Kind.ASSIGN, Kind.DECLARE):
            values.update(dict.fromkeys(names_in(step.children[0]), step.children[-1]))
        elif step.kind == Kind.CALL and last_name(step) in ("append", "extend", "push"):
            values[names(step)[0]] = step
    return values


def _asks_about_an_answer(condition: Node, values: dict[str, Node]) -> bool:
    """Whether it reads what a call with arguments gave. A call with none may only look at the machine."""
    given = [values[name] for name in names_in(condition) & values.keys()]
    given += condition.children[-1:] if condition.kind == Kind.DECLARE else ()
    calls = (each for each in map(unwrapped, given) if each.kind == Kind.CALL and len(each.children) > 1)
    return any(last_name(each) not in ("hasattr", "getattr") for each in calls)


def _guarded_in_a_loop(test: Definition, walk: Walk) -> Flaw | None:
    """A loop over cases that holds the test's only check, under an `if` on each case's result."""
    module, steps = walk.module, [each.node for each in walk.statements_of(test) if each.context is Context.TOP]
    loops = [each for each in steps if each.kind == Kind.LOOP]
    if len(loops) != 1 or walk.is_planned(test) or _allows_either(test, module):
        return None
    body = loops[0].children[2].children
    checks = [each for each in (*steps, *body) if each is not loops[0] and may_fail((each,), module)]
    if len(checks) != 1 or checks[0] not in body or checks[0].kind != Kind.IF or assertion_of(checks[0], module):
        return None
    (condition, then, otherwise), values = checks[0].children, _values_of(body)
    if otherwise.kind != Kind.ABSENT or not _asks_about_an_answer(condition, values):
        return None
    found = _skipped_by(_Guard(condition, [then], _UNDER_A_CONDITION), values, module)
    # "No secret one gets through" is rightly true of none.
    if found is None or found.claim in _DENIALS or found.name == "if":
        return None
    return Flaw(CONDITIONAL.code, found.line, _UNDER_A_CONDITION, is_certain=False)


def _is_wrapper(statement: TestStatement, after: TestStatement | None) -> bool:
    """A `with`, `runTest` or the like, whose own statements are on the test's straight line."""
    return after is not None and after.context is Context.TOP and after.index == 0 and not statement.expects


def _guard_of(statement: TestStatement, module: Module) -> _Guard | None:
    if statement.assertion:
        items = _quantified(statement.assertion)
        return _Guard(items, [statement.node], _OVER_ITEMS) if items else None
    node = statement.expression or statement.node
    parts = node.children
    if node.kind == Kind.IF and not really_may_fail(parts[2], module):
        return _Guard(parts[0], parts[1:2], _UNDER_A_CONDITION)
    if node.kind == Kind.IF and only_logs(parts[1]) and not always_asserts(parts[2], module):
        return _Guard(parts[0], parts[2:], "only logs one outcome of its result, and passes without an assertion")
    if node.kind == Kind.TRY and hides_an_error(node, module):
        return _Guard(parts[0], parts[:1], _UNLESS_IT_RAISES)
    if node.kind == Kind.SWITCH and any(lets_pass(each.children[-1], module) for each in parts[1:]):
        return _Guard(parts[0], parts[1:], "asserts only in some cases of its result, and passes in the others")
    if node.kind == Kind.LOOP and node.text == "for" and parts[0].kind != Kind.ABSENT:
        return _Guard(parts[1], parts[2:3], _OVER_ITEMS)
    if node.kind == Kind.CALL and parts[0].kind == Kind.MEMBER and parts[-1].kind == Kind.LAMBDA:
        name, subject = last_name(node), parts[0].children[0]
        if name in _IF_FAILED and not may_fail((subject,), module) and "then" not in names(subject):
            return _Guard(subject, parts[-1:], _IN_A_HANDLER)
        return _Guard(subject, parts[-1:], _OVER_ITEMS) if name in _EACH else None
    return None


def _quantified(found: Assertion) -> Node | None:
    """The `items` of `all(… for each in items)` or `items.every(…)`, where that is asserted to hold."""
    claimed = [each for each in found.operands if (each.kind, each.text) != (Kind.BOOLEAN, "true")]
    if found.claim not in (Claim.TRUTHY, Claim.EQUAL) or [each.kind for each in claimed] != [Kind.CALL]:
        return None
    callee, *arguments = claimed[0].children
    if callee.text not in _EVERY or len(arguments) != 1 or any(each.text in _DENYING for each in arguments[0].walk()):
        return None
    if callee.kind == Kind.MEMBER and arguments[0].kind == Kind.LAMBDA:
        return callee.children[0]
    return arguments[0].children[0].children[1] if arguments[0].kind == Kind.COMPREHENSION else None


def _skipped_by(guard: _Guard, values: dict[str, Node], module: Module) -> Assertion | None:
    """The first assertion that runs only if the result is of a certain kind."""
    subject, is_loop = guard.subject, guard.detail == _OVER_ITEMS
    if guard.detail == _UNLESS_IT_RAISES:
        return next(assertions_in(subject, module), None)
    is_result = _is_found(subject, values, module) if is_loop else _is_result(subject, values)
    if not is_result or asserts(module, subject) or truth_of(subject, module) is not None:
        return None
    found = (each for part in guard.parts for each in assertions_in(part, module))
    # The compiler checks some, whether they run or not, and a branch that only fails is the assertion.
    found = (each for each in found if names(each.node)[0] not in TYPE_LEVEL and each.name not in ("fail", "XCTFail"))
    # "None of them is a secret" is rightly true of none. So is a bound that each item must keep.
    excused = (*_DENIALS, Claim.ORDERED, Claim.SNAPSHOT, Claim.OTHER) if is_loop else ()
    return next((each for each in found if not (is_on_true(each) or each.negated or each.claim in excused)), None)


def _bears_on(check: Node, guard: _Guard, values: dict[str, Node], module: Module) -> bool:
    """Whether an earlier check may show that the guard holds. That a list is a list does not show that it has items."""
    said, asked = _sources(check, values), names_in(guard.subject) - SIZES - _VIEWS
    is_related = not said.isdisjoint(asked | (_sources(guard.subject, values) & values.keys()))
    is_part = guard.subject.kind in (Kind.MEMBER, Kind.INDEX) or not SIZES.isdisjoint(names_in(guard.subject))
    if guard.detail != _OVER_ITEMS and not is_part:
        return is_related
    found = list(assertions_in(check, module))
    if found and all(map(is_about_shape, found)):
        return False
    spelt = {each.text for each in check.walk()}
    is_counted = is_related and (not found or _key(guard.subject) in SUCCESS or any(map(_COUNTING.search, spelt)))
    return is_counted or _key(guard.subject) in said | spelt


def _key(items: Node) -> str:
    """The `rows` of `reply.rows.length`, `len(rows)` or `reply["rows"]`."""
    parts = [each for each in items.walk((Kind.LAMBDA,)) if each.text not in SIZES | _VIEWS | _PARTS]
    kinds = (Kind.STRING,), (Kind.MEMBER, Kind.NAME)
    return next((each.text for wanted in kinds for each in parts if each.kind in wanted), "")


def _sources(node: Node, values: dict[str, Node]) -> set[str]:
    """Its names, and those that its variables were made from."""
    own = names_in(node)
    return own | names_in(*(values[name] for name in own & values.keys()))


def _is_result(subject: Node, values: dict[str, Node]) -> bool:
    """Whether a call or a spy of the test gave it, and it is not about the machine or the test's parameters."""
    given = [values[name] for name in names_in(subject) if name in values]
    said = {word for name in names_in(subject, *given) for word in words(name)}
    is_called = any(each.kind == Kind.CALL for node in (*given, subject) for each in node.walk())
    core = unwrapped(subject.children[0] if subject.kind == Kind.COMPARE else subject)
    is_own = bool(given) or (core.kind in (Kind.DECLARE, Kind.CALL) and last_name(subject) != "isinstance")
    is_spied = any(each.kind == Kind.ABSENT or is_blank(each) for each in given) or bool(names_in(subject) & _SPIED)
    return ((is_called and is_own) or is_spied) and said.isdisjoint(_MACHINE)


def _is_found(items: Node, values: dict[str, Node], module: Module) -> bool:
    """Whether a collection is what a call made of the test's input. One that takes none is a table of the project."""
    is_filtered = False
    for _ in range(3 * len(values) + 4):
        items = unwrapped(items)
        if items.kind == Kind.CALL and items.children[0].kind == Kind.MEMBER and last_name(items) in _PARTS:
            items, is_filtered = items.children[0], True
        elif items.kind == Kind.CALL and last_name(items) in _VIEWS:
            items = items.children[1] if len(items.children) > 1 else items.children[0]
        elif items.kind in (Kind.MEMBER, Kind.INDEX, Kind.UNARY):
            items = items.children[0]
        elif items.kind == Kind.NAME and items.text in values:
            items = values[items.text]
        else:
            break
    if items.kind != Kind.CALL or (len(items.children) < 2 and not is_filtered) or items.text:
        return items.kind == Kind.LIST and not items.children  # Only a spy can have filled it.
    chain = names(items)
    # A helper of the test file, or a constructor, builds its result from what it is given.
    is_built = chain[-1][:1].isupper() and (not module.testing.declaration or "new " in module.lines[items.line - 1])
    is_built |= any(each.name == chain[-1] and Modifier.SUITE not in each.modifiers for each in module.definitions)
    # Testing Library's `getAllBy…` raises if it finds nothing.
    if is_built or "AllBy" in chain[-1]:
        return False
    return _TABLE_MAKERS.isdisjoint(word for name in chain for word in words(name)) and not chain[0].isupper()


def _allows_either(test: Definition, module: Module) -> bool:
    """Whether the test says that both outcomes are right."""
    title = " ".join(words(test.name))
    return says_nothing_is_raised(test.name) or bool(_ALLOWS_EITHER.search(title))
