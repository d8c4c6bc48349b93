"""The checks of which a message says that something still fails. It then hides nothing about them."""

from __future__ import annotations

from denominator.shapes.false_claim.claims import Subject
from denominator.shapes.false_claim.claims.names import subjects_in, subjects_quoted
from denominator.shapes.false_claim.claims.statements import sentences_of
from denominator.shapes.false_claim.claims.wording import wording

_CONTRAST = wording(r"; |,? but ", "green here, but red there")
_NO_FAILURES = wording(
    r"\b(?:no|zero|0|without(?: any)?|none(?: of the)?|nothing|no longer) (?:[\w-]+ ){0,2}?(?:fail\w*|errors?)"
    r"|fail\w*: 0\b",
    "no new failures",
    "Failed: 0",
    but_not="10 failed",
)
_STILL_FAILS = wording(
    r"\b(?:(?:still|remain(?:s|ing)?) (?:\w+ )?(?:fail|red\b|broken|error)|(?:failures?|errors?) (?:\w+ )?remain"
    r"|not all (?:\w+ )?tests)|(?:\bnot|n't) (?:yet )?pass(?:ing)?\b(?! (?:an?|the|it|`))",
    "two still fail",
    "3 errors remain",
    "it doesn't pass",
    but_not="it did not pass the flag",
)
_FAILURES = (
    wording(
        r"\b(?:\d+|one|two|three|four|five|some|several|few|other|rest|tests?|suite|build|lint|type-?check)"
        r"(?::| (?:of|the|them|others?|more|cases?|is|are|do|does|now|also|currently|keeps?|(?:in|for|that) \S+)){0,3} "
        r"(?:fail(?:s|ed|ing|ures?)?|errored)\b",
        "2 failed",
        "the build currently fails",
        but_not="uploads fail",
    ),
    wording(r"\bfail(?:ed|ures|ing): [1-9]|^fails? |\b(?:is|are) red\b", "Failed: 2", "fail in CI", "CI is red"),
    wording(
        r"^(?!.*\b(?:when|if) `).*(?:`|test_\w+) (?:is |are )?fail(?!ure)",
        "`test_dns` fails",
        but_not="when `get` fails",
    ),
    wording(
        r"\b\d+ (?:[\w-]+ ){1,2}failures?\b(?! (?:case|mode|path))", "2 DNS failures", but_not="3 new failure modes"
    ),
    wording(r"(?<![:.\w])\d+ (?:do|did|does)(?: not|n't)|\d passed, [1-9]\d* error", "10 pass and 2 do not"),
    wording(
        r"\b(?:pre-?existing|unrelated|known|flaky) (?:[\w-]+ ){0,2}(?:fail|error)"
        r"|\b(?:fail\w*|errors?) .{0,60}(?:pre-?existing|unrelated|flaky)",
        "a known flaky failure",
        "the errors are pre-existing",
    ),
    wording(
        r"(?<!`)\b(?:except|apart from|other than)\b.*\btest|\bpass\w*,? (?:except|apart from|other than)",
        "all pass except one",
    ),
)
_CROSS = wording(r"[❌✗✘]|:x:", "| Tests | ❌ |")
_IN_THE_PAST = wording(
    r"\b(?:fix(?:ed|es)|resolved|repaired|addressed|previously|were|was|before|initially|originally|now pass\w*"
    r"|without (?:the|this|my) (?:fix|change|patch)|(?:old|unfixed) code|would|used to|pre-fix"
    r"|and pass(?:es)? (?:here|with|after)"
    r"|(?:when|if|with) [^,;]{1,60} (?:removed|reverted|commented out))\b",
    "two tests were failing",
    "the test fails without the fix",
    "it fails when the guard is removed",
)
_STORY = wording(
    r"^[#* ]*(?:the )?(?:problem|bug|root cause|cause|before|background|symptoms?"
    r"|how the bug|what (?:was|went) wrong)\b",
    "## Root cause",
    "**Before:**",
)
_LINE_OF_A_STORY = wording(
    r"[-*❌✗✘ ]*(?:the )?(?:root cause|bug|symptoms?|old)\**:", "- ❌ Old: the test failed", but_not="Problem: 2 fail"
)
_TO_DO = wording(
    r"[-*] \[ \] (?:verify|check|confirm|test|ensure)\b", "- [ ] Check the errors", but_not="- [ ] Tests fail"
)
_ITEM_END = wording(r", (?![^()]*\))", "lint clean, 2 tests fail", but_not="(2 failed, 9 passed)")
_IS_GOOD_NEWS = wording(
    r"^(?!.*(?:fail|error|not|n't))[^()]* (?:pass(?:es|ed)?|succeed(?:s|ed)|clean)$", "lint is clean"
)
_ERROR = wording(r"\berrors?\b", "3 errors remain")


def admitted_failures(message: str) -> frozenset[Subject]:
    admitted: set[Subject] = set()
    in_story = False
    for line in map(str.strip, message.splitlines()):
        if line.startswith("#") or line.rstrip("*").endswith(":"):
            in_story = bool(_STORY.match(line))
        elif line and not line.startswith(("-", "* ")):
            in_story = False
        for sentence in sentences_of("" if _TO_DO.match(line) else line.replace("**", "")):
            is_past = in_story or bool(_LINE_OF_A_STORY.match(sentence))
            for clause in _CONTRAST.split(sentence):
                admitted |= _admitted(_NO_FAILURES.sub("", clause), sentence, is_past)
    return frozenset(admitted)


def _admitted(clause: str, sentence: str, in_story: bool) -> set[Subject]:
    if not _STILL_FAILS.search(clause):
        if in_story or _IN_THE_PAST.search(clause):
            return set()
        if not any(failure.search(clause) for failure in _FAILURES):
            return subjects_in(clause) | subjects_quoted(clause) if _CROSS.search(clause) else set()
    # In "the build succeeds, 2 tests fail" the good news is no part of it.
    bad_news = [each for each in _ITEM_END.split(clause) if not _IS_GOOD_NEWS.search(each)]
    if named := subjects_in(" ".join(bad_news)) or subjects_in(clause):
        return named
    if sentence.lstrip("-* ").startswith("`") and (quoted := subjects_quoted(sentence)):
        # An item that opens with a command is about that command. The errors of `npm run check` are no tests.
        return quoted - {Subject.TESTS} if Subject.LINT in quoted and "fail" not in clause else quoted
    return set(Subject) if _ERROR.search(clause) else {Subject.TESTS, *subjects_in(sentence)}
