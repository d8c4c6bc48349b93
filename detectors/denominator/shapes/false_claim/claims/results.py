"""What a message says about tests, builds, linters and type checkers."""

from __future__ import annotations

import re
from collections.abc import Iterator

from denominator.api import CheckKind, regex, toolchains
from denominator.shapes.false_claim.claims import ResultClaim, Subject
from denominator.shapes.false_claim.claims.statements import GLUE, Statement, prose_of, sentences_of


def result_claims(statement: Statement) -> Iterator[ResultClaim]:
    text = statement.text
    if _PARTIAL.search(prose_of(text)):
        return
    if tests := _test_claim(statement):
        yield tests
    for subject, pattern in _OTHERS.items():
        if (found := pattern.search(text)) or (statement.is_ticked and (found := _TICKED[subject].fullmatch(text))):
            yield ResultClaim(statement.quote, subject, _scope(text, found), tool=_tool(found[0]))


def admitted_failures(message: str) -> frozenset[Subject]:
    """The checks of which the message says that something still fails. It then hides nothing about them."""
    admitted: set[Subject] = set()
    for line in message.splitlines():
        for sentence in sentences_of(line.replace("**", "")):
            for clause in re.split(r"; |,? but ", sentence):
                if _admits(_NO_FAILURES.sub("", clause)):
                    named = {subject for subject, noun in _NOUNS.items() if re.search(rf"\b(?:{noun})\b", clause, re.I)}
                    admitted |= named or set(Subject)
    return frozenset(admitted)


def _spoken(kind: CheckKind) -> str:
    return "|".join(toolchains.commands(lambda tool: tool.spoken.get(kind, ""))).replace(" ", r"\s")


_NOUNS = {
    Subject.TESTS: rf"test[ -](?:suites?|cases?|run)|tests?|specs?|suites?|{_spoken(CheckKind.TEST)}",
    Subject.BUILD: r"builds?|compilation|compiles",
    Subject.LINT: f"lint(?:ing|ers?)?|{_spoken(CheckKind.LINT)}",
    Subject.TYPES: f"type[ -]?check(?:s|ing|er)?|types|{_spoken(CheckKind.TYPES)}",
}
_TOOL = regex(rf"\b(?:{'|'.join(toolchains.listed(lambda tool: tool.singled_out))})\b", re.I)
_NUMBER = r"(?<![\w.,#/-])\d{1,3}(?:,\d{3}){1,2}|(?<![\w.,#-])\d{1,9}"
_LINKING = (
    r"(?:(?:is|are|was|were|now|all|still|both|also|have|has|again|fully|continues? to|runs?(?: and)?|ran(?: and)?"
    r"|fixed and|completed|finished) )*"
)
# "The test passes a list to it" uses the verb in another sense.
_PASS = r"pass(?:es|ed|ing)?\b(?! (?:an?|the|its|their|it|them|this|that|through|over|rate|`)|-| `)"
_FLAWLESS = r"(?:without(?: any| a single)?|with (?:no|zero|0)) failures?\b|exit(?:s|ed) (?:with )?(?:code )?0\b"
_GOOD = rf"(?:{_PASS}|green\b|succeed(?:s|ed)?\b|successful(?:ly)?\b|clean(?:ly)?\b(?! up)|ok\b|{_FLAWLESS})"


def _named(subject: Subject) -> str:
    noun = _NOUNS[subject]
    return rf"(?:`[^`]*(?<![\w./-])(?:{noun})(?![\w/]|\.\w)[^`]*`|(?<![\w./`-])(?:{noun})(?: checks?)?(?![\w/`]|\.\w))"


def _passing(subject: Subject) -> str:
    others = "|".join(_NOUNS.values())
    together = rf"(?:(?:,| and|, and) (?:the )?`?(?:{others})`?){{0,3}}"
    where = r"(?P<where> (?:in|for|under|of|from) (?:\S+ ){0,2}?\S+?| (?:that )?I (?:added|wrote))?"
    return rf"{_named(subject)}{together}{where}(?: \(\d[^()]*\))?(?::| [—-]| →)? {_LINKING}{_GOOD}"


_TESTS_PASS = regex(
    rf"{_passing(Subject.TESTS)}|\bpass(?:es|ed|ing) (?:all|every|the (?:full|whole"
    rf"|entire)) (?:\w+ ){{0,2}}(?:tests?|suite)\b",
    re.I,
)
_BARE_COUNT = regex(
    rf"(?:^|(?<=[:,(] )|(?<=\()|\ball |\bwith )(?:{_NUMBER})(?:(?:/| of | out of )(?:{_NUMBER}))? {_LINKING}{_PASS}",
    re.I,
)
_ALL_WELL = regex(
    rf"\b(?:no|zero|0) (?:failing tests|test failures|tests? fail\w*)|(?:^|(?<=: ))(?:(?:no|zero|0) failures$"
    rf"|(?:all|everything|they(?: all)?|it) {_LINKING}"
    rf"(?:{_PASS}|green)(?: now| again)?$)"
    r"|^(?:no tests?|none of the tests) (?:are |is )?fail\w*(?: now| any ?more)?$",
    re.I,
)
_RATIO = regex(rf"({_NUMBER})(?: ?/ ?| of (?:the )?| out of )({_NUMBER})")
_COUNT = regex(rf"({_NUMBER}) (?:(?:[a-z-]+ ){{0,2}}(?:tests?|specs?)\b|{_LINKING}pass)|\((\d{{1,9}})\)", re.I)
_OTHERS = {
    Subject.BUILD: regex(rf"{_passing(Subject.BUILD)}|\b(?:builds|compiles) (?:fine|without errors)", re.I),
    Subject.LINT: regex(rf"{_passing(Subject.LINT)}|\bno lint(?:ing|er)? errors", re.I),
    Subject.TYPES: regex(rf"{_passing(Subject.TYPES)}|\bno type errors", re.I),
}
_TICKED = {subject: regex(rf"(?:all |the )?{_named(subject)}:?(?: \(?\d+/\d+\)?)?", re.I) for subject in Subject}
_PARTIAL = regex(
    r"\b(?:except\w*|apart from|aside from|other than|besides|excluding|only(?! \w+ warning)"
    r"|most(?:ly)?|some|almost|nearly|partial\w*"
    r"|half|several|many|few|sometimes|usually|whose|(?:tests?|check(?:s|ing)?|verif(?:y|ies|ying)|assert\w*) that)\b"
    r"|(?<![\d.])(?!100)\d[\d.]* ?%(?! cov)",
    re.I,
)
_NO_FAILURES = regex(
    r"\b(?:no|zero|0|without(?: any)?|none(?: of the)?|nothing|no longer) (?:[\w-]+ ){0,2}?(?:fail\w*|errors?)"
    r"|fail\w*: 0\b",
    re.I,
)
_STILL_FAILS = regex(
    r"\b(?:still (?:\w+ )?(?:fail|red|broken|error)|remain(?:s|ing)? (?:\w+ )?(?:fail|red|broken|error)"
    r"|(?:failures?|errors?) (?:\w+ )?remain|not all (?:\w+ )?tests|(?:not|n't) (?:yet )?pass)",
    re.I,
)
_FAILS = regex(
    r"\b(?:\d+|one|two|three|four|five|some|several|few|other|rest|tests?|suite|build|lint)"
    r"(?::| (?:of|the|them|others?|more|cases?|is|are|do|does|now|also|currently|keeps?|(?:in|for|that) \S+)){0,3} "
    r"(?:fail(?:s|ed|ing|ures?)?|errored)\b|\bfail(?:ed|ures|ing): [1-9]|` (?:is |are )?fail|test_\w+ (?:is )?fail|❌"
    r"|\b\d+ (?:[\w-]+ ){1,2}failures?\b(?! (?:case|mode|path))|^fails? |\b(?:is|are) red\b|\d+ (?:do|did"
    r"|does)(?: not|n't)"
    r"|\b(?:pre-?existing|unrelated|known|flaky) (?:[\w-]+ ){0,2}(?:fail|error)|\b(?:except|apart from"
    r"|other than)\b.*\btest"
    r"|\b(?:fail\w*|errors?) .{0,60}(?:pre-?existing|unrelated|flaky)|\bpass\w*,? (?:except|apart from|other than)",
    re.I,
)
_MENDED = regex(
    r"\b(?:fix(?:ed|es)|resolved|repaired|addressed|previously|were|was|before|initially|originally|now pass\w*)\b",
    re.I,
)
_WIDE = frozenset(
    re.findall(
        r"\w+",
        "all the every full whole entire complete now of existing unit project s a test tests suite code it they "
        "everything repo repository locally total fully both our my your automated i we are is",
    )
)
_EMPHASIS = regex(r"\b(?:every single|all (?:ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif)ty(?:-\w+)?)) ", re.I)
_BOUNDARY = regex(r".*(?:[:,(—] ?| - |\b(?:and|that|confirmed|verified|with|shows?|reports?|ran|all) )", re.I | re.S)
_AFTERWARDS = regex(
    r" (?:in|for|under|on|with|against) (?!\d|no |zero |only |the fix|the change|this|these|my )(.+)", re.I
)
_RAN = regex(r"\b(?:ran|re-?ran|added|wrote|fixed(?= .*tests)) (.*?)\b(?:tests?\b|$)", re.I)
_ENDS_IN_TESTS = regex(rf"{_named(Subject.TESTS)}(?: again| (?:for|in) (?:the )?\S+?)?(?:[:;]|,? and) $", re.I)


def _admits(clause: str) -> bool:
    return bool(_STILL_FAILS.search(clause) or (_FAILS.search(clause) and not _MENDED.search(clause)))


def _test_claim(statement: Statement) -> ResultClaim | None:
    text = statement.text
    found = _TESTS_PASS.search(text) or (statement.is_ticked and _TICKED[Subject.TESTS].fullmatch(text))
    scope: tuple[str, ...] = ()
    if found:
        scope = _scope(text, found)
        if found[0].lower().startswith("test ") and not re.match("test (?:suite|case|run)", found[0], re.I):
            scope = scope if "every " in text.lower() else (*scope, "one")
    elif found := _BARE_COUNT.search(text) or _ALL_WELL.search(text):
        context = statement.sentence.partition(found[0])[0]
        about_tests = re.search(_named(Subject.TESTS), f"{statement.lead} {statement.sentence}", re.I)
        if not about_tests and (context.strip() and not _RATIO.search(found[0])):
            return None
        if re.match(r"it |they ", found[0], re.I) and not _ENDS_IN_TESTS.search(context):
            return None
        label = re.sub(_named(Subject.TESTS), "", context, flags=re.I) if context.endswith(": ") else ""
        scope = _narrowing(label) + _narrowing(ran[1] if (ran := _RAN.search(context)) else "")
        scope += ("new",) if re.search(r"\b(?:added|wrote) .*tests?\b", context, re.I) else ()
        scope = tuple(word for word in scope if word not in ("and", "again"))
        scope += _narrowing(place[1]) if (place := re.search(r"\btests (?:for|in) (.*?),? and $", context)) else ()
        scope += _paths(context) + _scope_after(text, found)
    else:
        return None
    if ratio := _RATIO.search(text):
        count = _integer(ratio[1])
        if count != _integer(ratio[2]):
            return None
        return ResultClaim(statement.quote, Subject.TESTS, scope, count, True, _tool(text))
    counted = _COUNT.search(text)
    number = _integer(counted[1] or counted[2]) if counted else None
    if number == 0 and found.re.pattern != _ALL_WELL.pattern:
        return None
    is_all = bool(re.search(r"\ball\b|\bsuite\b", text, re.I))
    return ResultClaim(statement.quote, Subject.TESTS, scope, number or None, is_all, _tool(text))


def _scope(text: str, found: re.Match[str]) -> tuple[str, ...]:
    before = _EMPHASIS.sub("all ", text[: found.start()])
    boundary = _BOUNDARY.match(before)
    words = _narrowing(before[boundary.end() if boundary else 0 :])
    words += _narrowing((found.groupdict().get("where") or "").lstrip().partition(" ")[2])
    if re.match(r"pass", found[0], re.I):
        words = _narrowing(found[0].partition(" ")[2])
    if re.search(r"new and (?:existing|old)|existing and new", before, re.I):
        words = ()
    label = _paths(before) if before.endswith(": ") or re.match(r"\S+: ", before) else ()
    return words + label + _paths(found[0]) + _scope_after(text, found)


def _scope_after(text: str, found: re.Match[str]) -> tuple[str, ...]:
    after = _AFTERWARDS.match(text, found.end())
    if re.search(r"\b(?:individually|isolation|alone|on (?:its|their) own)\b", text):
        return ("alone",)
    return _narrowing(after[1].partition(",")[0]) if after else ()


def _narrowing(words: str) -> tuple[str, ...]:
    found = re.findall(r"[a-z_][\w./:-]*\w", words.lower())
    plain = {"result", "results", "status", "verification", "done", "check", "run", "ran"}
    other_check = re.compile("|".join(_NOUNS.values()))
    return tuple(word for word in found if word not in _WIDE | plain and not other_check.fullmatch(word))


def _paths(text: str) -> tuple[str, ...]:
    """The files, folders and selections of tests that a command or a label names."""
    words = text.replace(GLUE, " ").replace("`", " ").lower().split()
    return tuple(word.strip(":,") for word in words if re.search(r"[a-z]/\w|test_|_test|\.test|::|^-k$|^-run$", word))


def _tool(text: str) -> str:
    found = _TOOL.search(text)
    return found[0].lower() if found else ""


def _integer(number: str) -> int:
    return int(number.replace(",", ""))
