"""Assertions that can fail, and that almost any result satisfies."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from denominator.api import (
    ABSENT,
    TEST_LANGUAGES,
    Assertion,
    Check,
    Claim,
    Definition,
    Flaw,
    FlawFinder,
    Kind,
    Modifier,
    Module,
    Node,
    Run,
    Walk,
    assertions_in,
    asserts,
    last_name,
    names,
    regex,
    unwrapped,
    vocabulary,
    walk_tests,
    words,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._conditions import not_negative
from denominator.shapes.verified_nothing._outcomes import BOTH_OUTCOMES, SUCCESS, either_outcome
from denominator.shapes.verified_nothing._titles import promises_an_outcome, says_nothing_is_raised
from denominator.shapes.verified_nothing._triggers import changes_tests
from denominator.shapes.verified_nothing.vacuous import suspected

EITHER_OUTCOME = detector.rule(
    "accepts-either-outcome",
    summary="A test's last assertion on a result, or a pair of branches, accepts both success and failure.",
    why="With a status of 200 or 500, or an exit code of 0 or 1, it passes whether the code works or not.",
    remedy="Arrange the test so that one outcome is right, and assert on that one.",
    languages=TEST_LANGUAGES,
)
ONLY_EXISTS = detector.rule(
    "asserts-only-existence",
    summary="A test is named for a behaviour, and only asserts that something is there or is raised.",
    why="An object that was just made, or a flag that is true or false, says nothing of that behaviour.",
    remedy="Assert on what the test's name promises.",
    languages=("Python", "TypeScript", "JavaScript", "Kotlin", "Java", "C#"),
)

_FLAGS = vocabulary("bool boolean Boolean Bool")
_CONTAINERS = vocabulary("list dict str tuple object string array Array")
_PLAIN_TYPES = _FLAGS | _CONTAINERS | vocabulary("int float number")
_ERROR = regex(r"(?i)(?<![a-z])err|(?-i:Err)")
_POSITION = regex(r"(?i)ind(?:ex|ices)|idx|find|pos|offset|compar")
_ABOUT_SIGN = regex(r"negative|positive|clamp|flow|below|bound|range|[(, ]-\d")
_SEARCHING = vocabulary("find get query lookup resolve match select at pop shift first last")
_CHECKING = regex(r"_*(?:check|verify|wait|ensure|AssertExp|(?:get|find)(?:All)?By)")
_ABOUT_EXISTENCE = regex(
    r"\b(?:creat|construct|init|instan|exist|export|import|defin|provid|expos|availab|accept|allow|support|render|mount"
    r"|handl|load|build|smoke|safe|graceful|compat|type|struct|shape|signature|interface|bool|null|nil|none|undefined)"
    r"|\b(?:new|list|dict|str|string|array|object|tuple|promise)\b"
)
# "cannot easily verify", "would need a real server", "for now, just check that"
_CONCESSION = regex(
    r"(?i)\b(?:can(?:'t| ?not)|hard to|difficult to|no way to) (?:\w+ly )*(?:test|verify|check|assert|observe|inspect)"
    r"|\bin a real (?:test|impl)|\b(?:checking|testing|verif\w+|test) would (?:need|require)\b|\bmay or may not\b"
    r"|\b(?:for now|just|at least),? (?:we )?(?:just |only )?(?:verify|check|ensure|make sure|confirm|test)"
)
# A name that promises no more than a result of some kind.
_OF_SOME_RESULT = regex(
    r"\b(?:returns?|creates?) (?:(?:a|an|the|valid|non|not) )*(?:\w+ )?(?:for|when|if|with|from|on|in|$)"
    r"|\b(?:null|nil|none|undefined|instance|successfully|succeeds)\b"
)
_OF_AN_ERROR = regex(r"\b(?:returns?|with) (?:an? )?(?:error|failure|false)\b")
_MEANS_TO_SURVIVE = regex(
    r"\b(?:graceful\w*|safe(?:ly)?|no ?op|accept\w*|allow\w*|ignor\w+|tolerat\w+|concurrent\w*|valid)\b"
)
_ANY_ERROR = regex(
    r"[rR]aises\((?:\([\w., ]*)?\b(?:Base)?Exception\)+:|assertThrows\((?:Exception|Throwable)\.class"
    r"|(?:ThrowsAny(?:Async)?|assertThrows|assertFailsWith|shouldThrow)<(?:Exception|Throwable)>"
)
_BARE = regex(r"(?<!not)\.toThrow(?:Error)?\(\)")
_MOCKING = regex(r"side_effect|return_value|thenThrow|doThrow|\.Throws(?:Async)?\(|\} throws ")
# "throws NotFoundError", "fails with a helpful message"
_WHICH_ERROR = regex(
    r"(?i:throws?|raises?|rejects?)(?: with)?(?: an?)?[ _][A-Z]\w+(?:Error|Exception)\b"
    r"|(?:clear|helpful|descriptive|meaningful|specific)[ _](?:error|message)"
)


def _find(module: Module) -> Iterator[Flaw]:
    walk = walk_tests(module)
    for test in walk.tests:
        flaw = either_outcome(test, walk) or _only_existence(test, walk) or _any_error(test, walk)
        if flaw:
            yield flaw.of(test)


FLAWS = FlawFinder(_find, gives_way=True, only_new=True)


@detector.on_run(EITHER_OUTCOME, ONLY_EXISTS, reads_tests=True, only_if=changes_tests, reads_changed=[FLAWS])
def judge_weak_assertions(run: Run) -> Iterator[Check]:
    return FLAWS.checks(run.source, {BOTH_OUTCOMES: EITHER_OUTCOME, ONLY_EXISTS.code: ONLY_EXISTS})


def _only_existence(test: Definition, walk: Walk) -> Flaw | None:
    """A test that almost any answer passes. The more its assertions show, the more its name has to promise."""
    module, title = walk.module, " ".join(words(test.name))
    found = list(assertions_in(test.body, module))
    if not found or says_nothing_is_raised(title) or says_nothing_is_raised(test.doc):
        return None
    values = next((values for _, values in list(walk.with_values(test))), {})
    shown = [_all_it_shows(each, values, module, title) for each in found]
    if not all(said or _takes_any_answer(each, values, title) for each, said in zip(found, shown, strict=True)):
        return None
    vacuous = [each for each in walk.statements_of(test) if suspected(each, walk)]
    if len(vacuous) == len(found) or _may_check_elsewhere(test, walk, values):
        return None
    if any(each.claim == Claim.ORDERED for each in found) and _ABOUT_SIGN.search(title + module.source_of(test)):
        return None
    is_of_behaviour = not _ABOUT_EXISTENCE.search(title)
    if is_of_behaviour and shown[-1]:
        return Flaw(ONLY_EXISTS.code, found[0].line, f"asserts only that {shown[-1]}", is_certain=False)
    is_promised = promises_an_outcome(test.name) and not _OF_SOME_RESULT.search(title)
    is_meant = (is_of_behaviour and is_promised) or _concedes(test, module) or _OF_AN_ERROR.search(title)
    if not is_meant or _MEANS_TO_SURVIVE.search(title):
        return None
    return Flaw(ONLY_EXISTS.code, found[-1].line, "asserts only that some answer came back", is_certain=False)


def _any_error(test: Definition, walk: Walk) -> Flaw | None:
    """A test whose only check takes any error, where a badly set mock raises one too or its name says which is due."""
    text = walk.module.source_of(test)
    is_broad = _ANY_ERROR.search(text)
    if not (is_broad and _MOCKING.search(text)) and not (
        _WHICH_ERROR.search(test.name) and (is_broad or _BARE.search(text))
    ):
        return None
    statements = walk.statements_of(test)
    checks = {each.node.line for each in statements if each.expects}
    checks |= {each.line for each in assertions_in(test.body, walk.module)} - checks
    if len(checks) != 1 or any(_CHECKING.match(last_name(each.node)) for each in statements):
        return None
    return Flaw(ONLY_EXISTS.code, min(checks), "asserts only that some error is raised", is_certain=False)


def _concedes(test: Definition, module: Module) -> bool:
    """Where indentation makes blocks, a test's last comment lies just beyond its end."""
    end = test.end_line + module.lines[min(test.end_line, len(module.lines) - 1)].lstrip().startswith("#")
    remarks = module.comments if any(map(_CONCESSION.search, module.lines[test.line - 1 : end])) else ()
    return any(test.line <= each.line <= end and _CONCESSION.search(each.text) for each in remarks)


def _takes_any_answer(found: Assertion, values: Mapping[str, Node], title: str) -> bool:
    """Whether it shows only that there was no error, or that an answer has its usual shape."""
    if found.claim == Claim.RAISES or not found.operands:
        return found.claim == Claim.RAISES and found.negated
    subject, last = found.operands[0], found.operands[-1]
    if found.claim == Claim.ORDERED:
        return _has_no_sign(found)
    # `reply.error`, or `reply.get("error")`
    if _ERROR.search((subject.children[-1] if last_name(subject) == "get" and subject.children else subject).text):
        return found.claim == Claim.NULL or (found.claim, last.kind, last.text) == (Claim.EQUAL, Kind.STRING, "")
    if found.claim == Claim.TYPE or subject.text == "typeof":
        return not found.negated and {last_name(each) or each.text for each in found.operands[1:]} <= _PLAIN_TYPES
    if found.claim in (Claim.TRUTHY, Claim.EQUAL):
        return last_name(subject) in ("is_ok", "isArray", "is_array") and last.text != "false"
    return found.claim == Claim.NOT_NULL and _is_whole_result(_holder(subject, title), values)


def _has_no_sign(found: Assertion) -> bool:
    """`total >= 0`. A position that is not negative has been found."""
    value = not_negative(found.name, *found.operands) if len(found.operands) == 2 else None
    return value is not None and not _POSITION.search(" ".join(each.text for each in value.walk()))


def _holder(subject: Node, title: str) -> Node:
    """The `a` of `a.b.c`, unless the test is named for `c`: then to have one may be the behaviour."""
    if subject.kind != Kind.MEMBER or all(word[:4] in title for word in words(subject.text)):
        return subject
    while subject.kind in (Kind.MEMBER, Kind.INDEX):
        subject = subject.children[0]
    return subject


def _may_check_elsewhere(test: Definition, walk: Walk, values: Mapping[str, Node]) -> bool:
    """Whether it expects an error, or calls a helper that may assert."""
    called = {last_name(each) for each in test.body.walk() if each.kind == Kind.CALL}
    # A check whose verdict is kept is the code under test.
    kept = {name for name in map(last_name, values.values()) if name.startswith(("check", "verify"))}
    helpers = (
        each
        for each in walk.module.definitions
        if each.name in called and each.modifiers.isdisjoint((Modifier.SUITE, Modifier.TEST)) and not each.is_type
    )
    return (
        any(each.expects for each in walk.statements_of(test))
        or any(_CHECKING.match(name) for name in called - kept)
        or any(asserts(walk.module, each.body) for each in helpers)
    )


def _all_it_shows(found: Assertion, values: Mapping[str, Node], module: Module, title: str) -> str:
    """In words, if that holds of almost any result."""
    if not found.operands or found.negated or found.name == "if":
        return ""
    if found.claim == Claim.ORDERED:
        return "a number is not negative" if _has_no_sign(found) else ""
    subject, *rest = found.operands
    kinds = {last_name(each) or each.text for each in rest}
    if found.claim == Claim.TYPE or (found.claim == Claim.EQUAL and subject.text == "typeof"):
        if kinds and kinds <= _FLAGS:
            return "a flag is true or false"
        if (
            kinds
            and kinds <= _CONTAINERS
            and _is_whole_result(subject.children[0] if subject.text == "typeof" else subject, values)
        ):
            return f"its result is of type `{min(kinds)}`"
    elif (
        kinds <= {"true"}
        and found.claim != Claim.FALSY
        and names(subject) == ("Array", "isArray")
        and len(subject.children) > 1
    ):
        return "its result is an array" if _is_whole_result(subject.children[1], values) else ""
    elif found.claim != Claim.NOT_NULL and found.name != "toBeTruthy":
        return ""
    value = unwrapped(values.get(subject.text, subject)) if subject.kind == Kind.NAME else ABSENT
    if _is_constructed(value, module) and (found.claim != Claim.TYPE or kinds == {last_name(value)}):
        return f"the {last_name(value)} that it made exists"
    if found.claim == Claim.TYPE:
        return ""
    if names(subject) == ("document", "body") or (subject.text == "container" and last_name(value) == "render"):
        return "the page exists"
    is_result = not _ERROR.search(subject.text) and _is_whole_result(_holder(subject, title), values)
    if found.name == "toBeDefined" and (is_result or last_name(subject) in SUCCESS):
        return "its result is defined"
    return ""


def _is_whole_result(subject: Node, values: Mapping[str, Node]) -> bool:
    """What a call gave, unless that is a search, which says much by finding anything."""
    value = unwrapped(values.get(subject.text, ABSENT)) if subject.kind == Kind.NAME else ABSENT
    return value.kind == Kind.CALL and _SEARCHING.isdisjoint(words(last_name(value)))


def _is_constructed(value: Node, module: Module) -> bool:
    if value.kind != Kind.CALL or not last_name(value)[:1].isupper():
        return False
    # Elsewhere functions have such names too, or a constructor may give nothing.
    return module.testing.declaration is None or "new " in module.lines[value.line - 1]
