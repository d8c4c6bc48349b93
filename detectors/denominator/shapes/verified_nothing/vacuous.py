"""Assertions that hold whatever the code does, and checks that are never asserted."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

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
    assertions_in,
    asserts,
    is_alike,
    last_name,
    names,
    regex,
    vocabulary,
    walk_tests,
    words,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._conditions import (
    bounds_a_size,
    holds,
    is_contradiction,
    is_tautology,
    not_negative,
)
from denominator.shapes.verified_nothing._mocks import read_backs
from denominator.shapes.verified_nothing._scripts import is_run_by_its_file
from denominator.shapes.verified_nothing._titles import (
    is_declared_placeholder,
    may_only_survive,
    says_nothing_is_raised,
)
from denominator.shapes.verified_nothing.lost_assertions import find_lost

NEVER_ASSERTED = detector.rule(
    "never-asserted",
    summary="A test works out a comparison, or begins a matcher, and never asserts it.",
    why="The line reads like a check, but its result is thrown away.",
    remedy="Put the comparison in an assertion, or finish the chain by calling a matcher.",
    languages=TEST_LANGUAGES,
)
ALWAYS_TRUE = detector.rule(
    "always-true",
    summary="An assertion holds whatever the code does.",
    why="A literal, a tuple, a locator, `x or True` and a size of at least zero are true for broken code too.",
    remedy="Compare the result with the value that it should have.",
    languages=TEST_LANGUAGES,
)
SELF_COMPARISON = detector.rule(
    "self-comparison",
    summary="An assertion compares a value with itself.",
    why="The expected side comes from the result, so the two always agree.",
    remedy="Write the expected value down. If the test is about equality itself, say so in its name.",
    languages=TEST_LANGUAGES,
)
MISSPELT = detector.rule(
    "misspelt-mock-assertion",
    summary="A mock's assertion is misspelt, or is not called.",
    why="A mock answers to any name with another mock, which is true and checks nothing.",
    remedy="Call the mock's own method as a statement, such as `spy.assert_called_once_with(…)`.",
    languages=("Python",),
)

_ON_LITERALS = "asserts on literals alone"
_FOR_THE_LAST_STEP = "checks its last step with an assertion on literals alone"
_ON_A_COUNT = "asserts only that a count is not negative"
_ON_A_DURATION = "asserts only that a duration is not negative"
ON_A_SIZE = "asserts that a size is not negative, which it never is"
_TAUTOLOGY = "asserts an `or` that is always true"
_WHEN_RUN = ", so it will show nothing when it is no longer skipped"
_DROPS_COMPARISON, _DROPS_RESULT = _DROPPED_VERDICTS = (
    "makes a comparison and drops the result",
    "drops the result of",
)
_ABOUT_SAMENESS = regex(
    r"\b(?:eq|ne|equal\w*|equatable|hash\w*|identi\w+|cach\w+|memo\w+|reflexiv\w+|singleton|compar\w+|cmp|order\w*"
    r"|same|(?:re)?bound|itself|copy|clone|na ?n|stable|intern\w*)\b"
)
_REREADING = regex("equality|identity|cached|reflexive|multiple times|twice|\\bnan\\b", re.IGNORECASE)
_TIMING = regex(r"\b(?:[wW]arm[- ]?[uU]p|nanoTime|measure(?:Nano)?Time\w*|perf_counter|performance\.now)\b")
_FLUENT = regex("[aA]ssert|expect|should|verify|Verifier")
_MOCK_CHECKS = vocabulary(
    """called_once called_with called_once_with not_called any_call has_calls awaited_once awaited_with
    awaited_once_with not_awaited any_await has_awaits"""
)
_MOCK_TYPO = regex(r"(?:ass?e?rt|assret|aseert|asssert)_?(?:[cC]alled|not_called|any_call|has_calls|awaited)\w*")
_LOGGING = vocabulary("print println console log logger Log Logf WriteLine")
_EXISTING = vocabulary("toBeDefined toBeTruthy")
# lineCount, elapsed_ms, total_duration
_MEASURE = regex(
    r"\b(?:count|length|duration|elapsed|as (?=\w+s$))(?: ?(?:time|ms|millis|micros|nanos|secs|seconds))*$"
)
# `a?.length >= 0` is false if there is no `a`.
_MAY_BE_MISSING = regex(r"\?\.[\w.]*(?:\(\))?\)?\s*(?:>=|\.toBeGreater)")
_ABOUT_SIGN = regex(r"(?i)negative|clamp|underflow|overflow|below.?zero|backward|skew")
# These parse or normalise their operands, so comparing a thing with itself does test something.
_INTERPRETING = regex("html|xml|json|url|query", re.IGNORECASE)
_IDENTITY = regex(r"is|assertIs|.*(?:Same|Identical).*")
_PLACES = frozenset({Kind.NAME, Kind.MEMBER, Kind.INDEX, *LITERALS})


def _find(module: Module) -> Iterator[Flaw]:
    walk = walk_tests(module)
    suspects: dict[Definition, list[Flaw]] = {}
    for statement in walk.expressions:
        if flaw := suspected(statement, walk):
            suspects.setdefault(statement.test, []).append(flaw)
    lost = {flaw.line for flaw in find_lost(module)} if suspects else set()
    for test, flaws in suspects.items():
        sound = sound_claims(walk, test)
        flawed = lost | {flaw.line for flaw in flaws} | {each.node.line for each in read_backs(walk, test)}
        # An assertion may stand where the walk does not go, such as in a nested function.
        has_another = bool(sound) or any(each.line not in flawed for each in assertions_in(test.body, module))
        for flaw in flaws:
            is_harmless = has_another and flaw.detail in (_ON_LITERALS, _ON_A_DURATION)
            # To read the duration already shows that its holder is there.
            is_harmless &= not (flaw.detail == _ON_A_DURATION and sound == {Claim.NOT_NULL})
            if not is_harmless and (kept := _in_context(flaw, sound, test, module)):
                yield kept.of(test)
            elif flaw.detail == _ON_LITERALS and _stands_for_a_check(flaw, test, walk):
                yield flaw._replace(detail=_FOR_THE_LAST_STEP, is_certain=not _marks_the_end(test, module)).of(test)
    yield from _in_skipped_tests(module)


def _stands_for_a_check(flaw: Flaw, test: Definition, walk: Walk) -> bool:
    """Whether it ends the test, after a step whose effect no other assertion looks at."""
    last = walk.statements_of(test)[-1]
    if last.node.line != flaw.line or says_nothing_is_raised(test.name):
        return False
    steps = [each for each in last.block[: last.index] if _LOGGING.isdisjoint(names(each))][-1:]
    return any(each.kind == Kind.CALL for step in steps for each in step.walk()) and not asserts(walk.module, *steps)


def _in_skipped_tests(module: Module) -> Iterator[Flaw]:
    """Tautologies only: an assertion on literals is an honest placeholder there."""
    running = set(walk_tests(module).tests)
    for test in module.definitions:
        if Modifier.TEST in test.modifiers and test not in running and test.is_under(Modifier.SKIPPED):
            flaws = (_vacuous(each, {}) for each in assertions_in(test.body, module))
            for flaw in (each for each in flaws if each and each.detail == _TAUTOLOGY):
                yield flaw._replace(detail=_TAUTOLOGY + _WHEN_RUN, is_certain=False).of(test)


FLAWS = FlawFinder(_find)


@detector.on_run(NEVER_ASSERTED, ALWAYS_TRUE, SELF_COMPARISON, MISSPELT, reads_tests=True, reads=[FLAWS])
def judge_vacuous(run: Run) -> Iterator[Check]:
    return FLAWS.checks(
        run.source,
        {
            FlawKind.NEVER_ASSERTED: NEVER_ASSERTED,
            FlawKind.ALWAYS_TRUE: ALWAYS_TRUE,
            FlawKind.SELF_COMPARISON: SELF_COMPARISON,
            FlawKind.MISSPELT: MISSPELT,
        },
        lambda path, flaw: (
            not flaw.detail.endswith((_WHEN_RUN, _FOR_THE_LAST_STEP)) or FLAWS.is_new(run.source, path, flaw)
        ),
    )


def suspected(statement: TestStatement, walk: Walk) -> Flaw | None:
    """The flaw that a statement shows by itself. The rest of its test may excuse it."""
    may_raise = statement.context is Context.EXPECTING
    if statement.assertion is None:
        is_lost = statement.is_dropped and not may_raise
        return _dropped(statement.expression, walk.module) if statement.expression and is_lost else None
    flaw = _vacuous(statement.assertion, statement.aliases)
    if flaw and may_raise and flaw.kind != FlawKind.ALWAYS_TRUE:
        return None
    if (
        flaw
        and flaw.detail == _ON_LITERALS
        and statement.context is not Context.TOP
        and walk.is_planned(statement.test)
    ):
        return None  # The runner counts it, so it shows that this place was reached.
    return flaw


def sound_claims(walk: Walk, test: Definition) -> set[str]:
    """The claims of the test's assertions that can fail."""
    claims, echoes = set(), read_backs(walk, test)
    for each in walk.statements_of(test):
        if each.expects or each.node.kind == Kind.THROW:
            claims.add(Claim.RAISES if each.expects else Claim.OTHER)
        elif each.assertion and each not in echoes and not suspected(each, walk):
            claims.add(each.assertion.claim)
    return claims


def _marks_the_end(test: Definition, module: Module) -> bool:
    """Whether it runs some code, and says that getting to its end is all that it sets out to show."""
    if says_nothing_is_raised(test.name) or says_nothing_is_raised(test.doc):
        return True
    statements = walk_tests(module).statements_of(test)
    acts = any(each.kind == Kind.CALL for it in statements if not it.assertion for each in it.node.walk())
    remarks = (each.text for each in module.comments if test.line <= each.line <= test.end_line)
    messages = (each.text for it in statements if it.assertion for each in it.node.walk() if each.kind == Kind.STRING)
    return acts and may_only_survive(test.name) and any(map(says_nothing_is_raised, (*remarks, *messages)))


def _in_context(flaw: Flaw, sound: set[str], test: Definition, module: Module) -> Flaw | None:
    """What the rest of the test makes of a flaw."""
    if flaw.detail in (_ON_A_COUNT, _ON_A_DURATION):
        is_about_sign = _ABOUT_SIGN.search(f"{test.name} {module.source_of(test)}")
        return None if is_about_sign else flaw._replace(is_certain=not (sound or says_nothing_is_raised(test.name)))
    if flaw.detail == ON_A_SIZE and _MAY_BE_MISSING.search(module.lines[flaw.line - 1]):
        return None
    if flaw.detail.startswith(_DROPS_RESULT) and says_nothing_is_raised(test.name):
        return None
    if flaw.kind == FlawKind.SELF_COMPARISON:
        is_meant = Claim.NOT_EQUAL in sound or _ABOUT_SAMENESS.search(" ".join(words(test.name)))
        span = range(test.line, test.end_line + 1)
        is_meant = is_meant or _REREADING.search(f"{test.doc} {module.lines[flaw.line - 1]}")
        if is_meant or any(_REREADING.search(each.text) for each in module.comments if each.line in span):
            return None
        return flaw._replace(is_certain=flaw.is_certain or not sound)
    if flaw.kind == FlawKind.NEVER_ASSERTED and sound and _TIMING.search(module.source_of(test)):
        # Code that is timed, or warmed up for that, is run for nothing but the time it takes.
        return None if flaw.detail.startswith(_DROPPED_VERDICTS) else flaw
    if flaw.detail == _ON_LITERALS:
        return flaw._replace(is_certain=not (is_declared_placeholder(test, module) or _marks_the_end(test, module)))
    if flaw.detail == _DROPS_COMPARISON and module.lines[flaw.line - 1].lstrip().startswith("return"):
        return None if is_run_by_its_file(test.name, module.text) else flaw
    if flaw.kind == FlawKind.NEVER_ASSERTED:
        return flaw._replace(is_certain=not (says_nothing_is_raised(test.name) or says_nothing_is_raised(test.doc)))
    return flaw._replace(is_never_meant=flaw.kind == FlawKind.MISSPELT)


def _vacuous(found: Assertion, aliases: Mapping[str, Node]) -> Flaw | None:
    claim, operands = found.claim, found.operands
    if aliases:
        operands = [aliases.get(each.text, each) if each.kind == Kind.NAME else each for each in operands]
    if claim == Claim.EQUAL and len(operands) == 2:
        return _vacuous_equality(found, *operands)
    if claim == Claim.TRUTHY and operands:
        return _vacuous_condition(found, operands[0])
    if claim == Claim.FALSY and operands and is_contradiction(operands[0]):
        return Flaw(FlawKind.ALWAYS_TRUE, found.line, "fails only on an `and` that is never true")
    if claim == Claim.ORDERED and len(operands) == 2 and bounds_a_size(found.name, *operands):
        return Flaw(FlawKind.ALWAYS_TRUE, found.line, ON_A_SIZE)
    if claim == Claim.ORDERED and len(operands) == 2 and (detail := _on_a_measure(found.name, *operands)):
        return Flaw(FlawKind.ALWAYS_TRUE, found.line, detail, is_certain=False)
    is_on_function = found.name in _EXISTING and [each.kind for each in operands[:1]] == [Kind.LAMBDA]
    if claim in (Claim.TRUTHY, Claim.NOT_NULL) and is_on_function and "poll" not in names(found.node):
        return Flaw(FlawKind.ALWAYS_TRUE, found.line, "asserts on a function that it never calls")
    if claim == Claim.TYPE and not found.negated and _is_any_object(found):
        return Flaw(FlawKind.ALWAYS_TRUE, found.line, "asserts that a value is an `object`, which every value is")
    if len(operands) == 1 and operands[0].kind in LITERALS and holds(claim, operands[0]):
        return Flaw(FlawKind.ALWAYS_TRUE, found.line, _ON_LITERALS)
    if claim == Claim.RAISES and len(operands) == 1 and found.name in ("raises", "assertRaises"):
        return Flaw(FlawKind.NEVER_ASSERTED, found.line, f"calls {found.name} outside `with`, so it expects nothing")
    return None


def _dropped(statement: Node, module: Module) -> Flaw | None:
    """The flaw of a statement that is no assertion, and that works out a verdict which nothing receives."""
    kind, line = statement.kind, statement.line
    if kind == Kind.COMPARE or (kind == Kind.LIST and [each.kind for each in statement.children[:1]] == [Kind.COMPARE]):
        return Flaw(FlawKind.NEVER_ASSERTED, line, _DROPS_COMPARISON)
    if kind not in (Kind.CALL, Kind.MEMBER):
        return None
    name, testing = last_name(statement), module.testing
    if testing.mocks_accept_any_name:
        if misspelt := _misspelt(statement):
            return misspelt
        if kind == Kind.MEMBER and name.startswith("assert"):
            return Flaw(FlawKind.NEVER_ASSERTED, line, f"names {name} and never calls it")
    if testing.assertions.is_unfinished(statement, module) and not _defines(module, names(statement)[0]):
        return Flaw(FlawKind.NEVER_ASSERTED, line, "begins an assertion and never calls a matcher")
    is_comparison = kind == Kind.CALL and testing.is_comparison(statement) and not _defines(module, name)
    if is_comparison and not _FLUENT.search(".".join(names(statement))):
        return Flaw(FlawKind.NEVER_ASSERTED, line, f"{_DROPS_RESULT} {name}")
    return None


def _defines(module: Module, name: str) -> bool:
    return any(each.name == name for each in module.definitions)


def _misspelt(node: Node) -> Flaw | None:
    member = node.children[0] if node.kind == Kind.CALL else node
    if member.kind != Kind.MEMBER:
        return None
    name = member.text
    if name in _MOCK_CHECKS:
        return Flaw(FlawKind.MISSPELT, node.line, f"uses {name}, which a mock does not check; it means assert_{name}")
    if _MOCK_TYPO.fullmatch(name) and (member is node or not name.startswith("assert")):
        problem = "without calling it" if name.startswith("assert") else "which is misspelt"
        return Flaw(FlawKind.MISSPELT, node.line, f"uses {name}, {problem}")
    return None


def _vacuous_equality(found: Assertion, left: Node, right: Node) -> Flaw | None:
    for either, wanted in ((left, right), (right, left)):
        if (either.kind, either.text, wanted.kind, wanted.text) == (Kind.BINARY, "or", Kind.BOOLEAN, "true"):
            return _vacuous_condition(found, either)
    if left.kind == Kind.BINARY or right.kind == Kind.BINARY:
        is_sum = all(each.kind in (Kind.NUMBER, Kind.BINARY) for side in (left, right) for each in side.walk())
        return Flaw(FlawKind.ALWAYS_TRUE, found.line, _ON_LITERALS) if is_sum else None
    if left.kind != right.kind or left.text != right.text or left.kind not in _PLACES:
        return None
    if _INTERPRETING.search(found.name) or not is_alike(left, right):
        return None
    if left.kind in LITERALS:
        return Flaw(FlawKind.ALWAYS_TRUE, found.line, _ON_LITERALS)
    is_about_caching = left.kind != Kind.NAME and _IDENTITY.fullmatch(found.name)
    if is_about_caching or any(each.kind not in _PLACES for each in left.walk()):
        return None
    # A member may be a property that is worked out afresh.
    detail = f"compares {'.'.join(names(left))} with itself"
    return Flaw(FlawKind.SELF_COMPARISON, found.line, detail, left.kind == Kind.NAME)


def _vacuous_condition(found: Assertion, condition: Node) -> Flaw | None:
    line, kind = found.line, condition.kind
    if kind in LITERALS:
        return Flaw(FlawKind.ALWAYS_TRUE, line, _ON_LITERALS) if holds(Claim.TRUTHY, condition) else None
    if kind == Kind.LIST and any(each.kind != Kind.SPREAD for each in condition.children):
        return Flaw(FlawKind.ALWAYS_TRUE, line, f"asserts a {condition.text}, which is true whatever it holds")
    if kind == Kind.COMPREHENSION and condition.children[-1].kind == Kind.COMPARE and _is_unfiltered(condition):
        return Flaw(FlawKind.ALWAYS_TRUE, line, "asserts a collection of comparisons without `all`, so none counts")
    if kind == Kind.BINARY and condition.text == "or" and is_tautology(condition):
        return Flaw(FlawKind.ALWAYS_TRUE, line, _TAUTOLOGY)
    extra = found.node.children[1:] if found.node.kind == Kind.ASSERT else found.surplus
    if kind != Kind.BINARY and len(extra) == 1 and _is_expectation(extra[0]):
        return Flaw(FlawKind.ALWAYS_TRUE, line, "passes its expected value as the message, so nothing is compared")
    return _misspelt(condition) if kind in (Kind.CALL, Kind.MEMBER) else None


def _is_any_object(found: Assertion) -> bool:
    is_type_check = found.name in ("isinstance", "assertIsInstance") and len(found.operands) == 2
    return is_type_check and (found.operands[1].kind, found.operands[1].text) == (Kind.NAME, "object")


def _is_unfiltered(comprehension: Node) -> bool:
    return not any(loop.children[2].children for loop in comprehension.children[:-1])


def _is_expectation(message: Node) -> bool:
    if message.kind == Kind.LIST:
        return message.text == "list" and all(each.kind in LITERALS for each in message.children)
    return message.kind == Kind.NUMBER or (message.kind == Kind.NAME and message.text in ("expected", "want"))


def _on_a_measure(operator: str, left: Node, right: Node) -> str:
    """Only its name says that it has no sign."""
    if (value := not_negative(operator, left, right)) is None:
        return ""
    if value.kind == Kind.BINARY and value.text in ("??", "or") and value.children[-1].text == "0":
        value = value.children[0]
    found = _MEASURE.search(" ".join(words(value.children[-1].text if value.kind == Kind.INDEX else last_name(value))))
    return "" if not found else _ON_A_COUNT if found[0] in ("count", "length") else _ON_A_DURATION
