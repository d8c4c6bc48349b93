"""What a message says about tests, builds, linters and type checkers.

A claim is a verdict, such as "pass", and the names before it: "lint and the 12 parser tests | all | pass".
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from denominator.shapes.false_claim.claims import ResultClaim, Subject
from denominator.shapes.false_claim.claims.counts import count_in
from denominator.shapes.false_claim.claims.names import (
    NOUN,
    NOUNS,
    narrowing,
    program_in,
    selections,
    subjects_in,
    subjects_of,
    subjects_quoted,
)
from denominator.shapes.false_claim.claims.statements import Statement
from denominator.shapes.false_claim.claims.verdicts import ENDS, PASSES, VERDICT, is_partial, place_of, without_link
from denominator.shapes.false_claim.claims.wording import wording

# What stands between a name and its verdict.

_SUM_OF_PARTS = wording(
    r"(?<=tests: )\d+ [\w-]+(?: \+ \d+ [\w-]+)+,? (?=(?:all )?$)", "tests: 8 web + 5 API all ", but_not="tests: 8 + 5 "
)
_ALL_UNITS = wording(
    r"(?<=[—\u2013:,-] )(?:all )?(\d+)(?:/\1)? (?:tasks?|packages?|projects?|workspaces?|targets?) $",
    "`make test` — 12/12 tasks ",
    "lint: all 9 packages ",
    but_not="`make test` — 11/12 tasks ",
)
_DETAIL = wording(
    r"(?: ?\([^()]*\)| (?:in|for|under|of|from|across|on) (?P<where>(?:[^\s,:]+ ){0,3}?[^\s,:]+)"
    r"| (?:(?:that )?I )?(?P<own>added|wrote|written)| that (?P<mended>were failing)"
    r"| checks?| `check`| gates?| step| command| verification| validation| status| -[\w=-]+| \.| [^\s`]*/[^\s`]*)$",
    "tests (41)",
    "tests in the parser",
    "tests I added",
    "go build ./...",
)

# Names.

_NAME = wording(rf"(?:`[^`]+`|{NOUN.pattern})$", "the unit tests", "`make lint`", but_not="tests directory")
_SEPARATOR = wording(
    r"(?:,? (?:and|&|\+|/|plus) |, "
    r"|(?<=lint|test|uild|heck)/(?=(?:lint|tests?|build|typecheck)(?![\w/.`])))(?![^()]*\))",
    "lint and tests",
)
_BEFORE_A_NAME = wording(
    r"^.*(?:[:;(—\u2013·] ?|, | - |\b(?:and|that|confirm(?:ed|s)|verified|with|shows?|reports?|ran|all|so|but|then"
    r"|fixed|added|wrote)\b ?)",
    "Verified that the",
)
_OPENING = wording(r"^.*(?:[:;(—\u2013]| - |\b(?:that|confirmed|verified|with|so|but|ran)\b) ?", "Done: lint")
_NO_MODIFIER = wording(
    r"\b(?:(?!(?:relat|target|affect|automat|focus)ed)\w{2,}ed|i|we|it|is|are|not?|ran|wrote|made|adds?|fix(?:es)?"
    r"|updates?|for|to|in|of|an?)\b",
    "Fixed the",
    but_not="the targeted",
)
_SINGULAR = wording(r"^ (?:is|was|has|passes|succeeds)\b", " is clean", but_not=" are clean")
_OWNED = wording(rf"^(?!{ENDS})", " condition changed", but_not=" now")  # What follows "the test's pass".
_ONE_RUN = wording(r"\b(?:an?|another|one|per) (?:\S+ ){1,2}pass$", "did a final lint pass")
_EVERY_CHECK = wording(
    r"(?:^|[:,—→] |\b(?:and|with) )"
    r"(?:(?:all|both|the|local|quality|automated|verification|pre-commit|pre-push|full|final|two|three|four|\d+"
    r"|static|code) )*"
    r"(?:checks|validators|validations?|verifications?|gates?|hooks?|pre-commit|`?prek`?|ci"
    r"|`[^`]*\b(?:check|verify|validate|quality|ci)\b[^`]*`)$",
    "All checks",
    "All three checks",
    "Validation",
    "`make check`",
    but_not="the bounds checks",
)
_PRONOUN = wording(
    r"(?:^|[:;(—\u2013] ?|, ?|\b(?:and|with) )(?:(?P<it>it|they|which)|everything|(?:all )?of them|)$",
    "and they",
    "Everything",
    but_not="the review",
)
_BOTH_KINDS = wording(r"\b(?:new and (?:existing|old)|existing and new|unit (?:and|\+) integration)", "new and old")
_ALL_OF_THEM = wording(
    r"(?:^|[;:,—] |\band )(?:everything|both|all)(?:'s| (?:is|are|now|still|two|three|four))* (?:pass|green|clean\b)",
    "; both passed",
    but_not="all tests pass",
)
_EXCEPTION = wording(r"\b(?:not?|but|skipped)\b|n't", "I did not run lint")
_WROTE_TESTS = wording(r"\b(?:added|wrote|created) .*tests?\b", "I added two tests")

# What follows a verdict.

_AFTERWARDS = wording(r"^(?: now| again)?(?: ?\([^()]*\)|:? [^,;(]*(?:\([^()]*\))?)?", " (41 tests), and so on")
_PLACE = wording(
    r"^ (?:in|for|under|on|with|against) "
    r"(?!\d|~|no |zero |only |exit |each |the fix|the change|the new (?!tests)|this|these|my |all )([^(—]+)",
    " for the parser",
    but_not=" in 3 seconds",
)
_OWN_CODE = wording(
    r"^ (?:(?:were |was )?(?:introduced|added)|related to|caused by|from"
    r"|(?:in|on|for) (?:all )?(?:my|our|these|this|the (?:changes?|files?|fix)))\b",
    " introduced",
    " in my changes",
    but_not=" in the project",
)
_ALONE = wording(r"\b(?:individually|isolation|alone|on (?:its|their) own)\b", "they pass in isolation")

# Claims that have no verdict after a name.

_ARE_GONE = r"errors (?:are |have been )?(?:now )?(?:fixed|resolved|gone)$"
_SET_PHRASES = (
    (
        Subject.TESTS,
        wording(
            r"\b(?:no|zero|0) (?:failing tests|test failures|tests? fail\w*)|^(?:no|zero|0) failures$"
            r"|^(?:no tests?|none of the tests) (?:are |is )?fail\w*(?: now| any ?more)?$",
            "No test failures",
            "None of the tests fail",
        ),
    ),
    (
        Subject.TESTS,
        wording(
            r"\bpass(?:es|ed|ing) (?:all|every|the (?:full|whole|entire)) (?P<part>(?:\w+ ){0,3})(?:tests?|suite)\b",
            "The change passes all 12 tests",
        ),
    ),
    (
        Subject.TESTS,
        wording(r"(?<!previously )\b[1-9]\d* (?P<part>(?:new )?passing )tests\b", "3 passing tests"),
    ),
    (
        Subject.BUILD,
        wording(
            r"(?<!typescript )\b(?:builds|compiles|compiled|built) (?:fine|clean(?:ly)?|successfully"
            r"|(?:without|with no) (?:errors|warnings))"
            r"|\b(?:everything|it|project|code|app) (?:now |still )?(?:compiles|builds)(?:$|,| and)"
            r"|\b(?:no|zero|0) (?:build|compil\w+) errors",
            "It compiles cleanly",
            "Everything builds",
            but_not="It builds a list",
        ),
    ),
    (
        Subject.LINT,
        wording(
            rf"\b(?:no|zero|0) (?:markdown ?)?(?:{NOUNS[Subject.LINT]}) (?:errors|issues|warnings)|\bpasses lint"
            r"|\blint-clean\b"
            rf"|^all lint(?:ing|er)? {_ARE_GONE}",
            "0 markdown lint errors",
            "No lint errors",
            "All lint errors are fixed",
        ),
    ),
    (
        Subject.TYPES,
        wording(
            r"\b(?:no|zero|0) (?:type|typescript|ts) errors|\btypescript compile[sd]\b"
            r"|\b(?:it|everything|code) type-?checks|\btype-?check(?:s|ed) successfully|\btype(?:script)?-clean"
            r"|(?:^|, |\band )types (?:are )?(?:compile|valid|check(?: out)?)(?: clean(?:ly)?)?(?=$|,| and )"
            rf"|^all (?:type|typescript|ts) {_ARE_GONE}",
            "No type errors",
            "TypeScript compiles",
            "lint clean, types valid",
            "All type errors are resolved",
            but_not="types check the payload",
        ),
    ),
)
_CLEAN_FIRST = wording(rf"(?:^|[,:] | and )clean ({NOUN.pattern})(?=$|,| and )", "Clean lint", but_not="a clean build")
_REMARK = wording(r"(?<=`) \([^()]*\)$", "`make` (the docs built fine)", but_not="tests (12 passed)")
_TOUCHED = frozenset({"touched", "changed", "modified"})
_PASSED_LEAD = wording(
    r"\b(?:pass(?:ed|es|ing)?|green|succeeded)(?: locally| with| checks)?\)?:?$", "Validation passed:", "Passing checks"
)


@dataclass(frozen=True)
class _NamedCheck:
    """A name with what surrounds it: `before` it in its phrase, and the `details` after it."""

    name: str
    before: str
    details: str
    scope: tuple[str, ...]

    @property
    def modifiers(self) -> str:
        return _BEFORE_A_NAME.sub("", self.before)


def result_claims(statement: Statement) -> Iterator[ResultClaim]:
    if is_partial(statement.text):
        return
    stated = list(_stated(statement))
    yield from stated
    if _ALL_OF_THEM.search(statement.text) and not _EXCEPTION.search(statement.sentence):
        said, place = statement.preceding + statement.text, place_of(statement)
        rest = (subjects_in(said) | subjects_quoted(said)) - {claim.subject for claim in stated}
        yield from (ResultClaim(statement.quote, each, is_implied=True) for each in sorted(rest) if place == "")


def _stated(statement: Statement) -> Iterator[ResultClaim]:
    text = statement.text
    since = 0
    for verdict in VERDICT.finditer(text):
        if not (since and is_partial(text[since:])):
            yield from _with_verdict(statement, statement.preceding + text[: verdict.start()], verdict)
        since = verdict.end()
    for subject, phrase in _SET_PHRASES:
        if found := phrase.search(text):
            part = found.groupdict().get("part") or ""
            yield from _claim(statement, subject, narrowing(part), found[0] if part else "", text[found.end() :])
    for found in _CLEAN_FIRST.finditer(text):
        # It may as well be an instruction.
        yield from (ResultClaim(statement.quote, each, is_implied=True) for each in subjects_of(found[1]))
    if not VERDICT.search(_REMARK.sub("", text)) and (statement.is_ticked or _PASSED_LEAD.search(statement.lead)):
        yield from _ticked(statement)


def _with_verdict(statement: Statement, before: str, verdict: re.Match[str]) -> Iterator[ResultClaim]:
    if _ONE_RUN.search(before + verdict[0]):
        return
    before = _ALL_UNITS.sub("", _SUM_OF_PARTS.sub("", before))
    phrase = without_link(before)
    link = before[len(phrase) :] + verdict[0]
    if link.startswith("'s") and _OWNED.match(verdict.string[verdict.end() :]):
        return
    after = found[0] if (found := _AFTERWARDS.match(verdict.string[verdict.end() :])) else ""
    *others, last = _SEPARATOR.split(phrase)
    named = _named_check(last)
    # In "no errors in the lint, tests pass" and "lint is clean, no errors" the verdict is not the name's.
    is_detached = link.startswith((",", " (")) and not PASSES.match(verdict[0]) and "all" not in link
    is_detached = is_detached and "failures" not in link
    if named and not is_detached:
        yield from _claims_of(statement, named, link, after)
        if link.lstrip(" ").startswith(("all", ":")) or (_is_list(phrase) and not _SINGULAR.match(link)):
            for other in _joined(others) if _is_bare(last) else ():
                yield from _claims_of(statement, other, "", "")
    elif _EVERY_CHECK.search(general := _without_details(phrase)):
        listing = verdict.string[verdict.end() :] if after.startswith((":", " —")) else after
        yield from _every_check(statement, general, phrase[len(general) :] + listing)
    elif others and " " not in last and _is_list(phrase) and not _PRONOUN.search(phrase) and not _SINGULAR.match(link):
        for other in _joined(others):
            yield from _claims_of(statement, other, "", "")
    elif PASSES.match(verdict[0]) or verdict[0].lower() == "green":
        yield from _unnamed(statement, phrase, link, after)


def _without_details(text: str) -> str:
    while detail := _DETAIL.search(text):
        if detail[0].startswith((" check", " gate", " step")):
            break
        text = text[: detail.start()]
    return text


def _named_check(phrase: str) -> _NamedCheck | None:
    """The check whose name ends the phrase, but for details."""
    text, scope = phrase, tuple[str, ...]()
    while not ((name := _NAME.search(text)) and subjects_of(name[0])):
        if not (detail := _DETAIL.search(text)):
            return None
        scope += narrowing(detail["where"] or detail["mended"] or "") + (("new",) if detail["own"] else ())
        text = text[: detail.start()]
    return _NamedCheck(name[0], text[: name.start()], phrase[name.end() :], scope)


def _is_list(phrase: str) -> bool:
    """Commas alone join clauses as often as names."""
    separators = _SEPARATOR.findall(phrase)
    return bool(separators) and separators[-1] != ", "


def _is_bare(phrase: str) -> bool:
    """Whether it is a name, with no verb."""
    named = _named_check(phrase)
    return bool(named and len(named.before.split()) <= 4 and not _NO_MODIFIER.search(named.before))


def _joined(phrases: list[str]) -> Iterator[_NamedCheck]:
    """The names at the end of a list, the last first. One word that names no check, as "format", is stepped over."""
    for phrase in reversed(phrases):
        own = _OPENING.sub("", phrase) if not phrase.endswith(")") else phrase.rpartition(": ")[2]
        if _is_bare(own) and (named := _named_check(own)):
            yield named
        elif " " in own:
            return
        if own != phrase:
            return


def _claims_of(statement: Statement, named: _NamedCheck, link: str, after: str) -> Iterator[ResultClaim]:
    clause = f"{re.split('; | · ', named.before)[-1]} {named.name} {named.details}"
    scope = named.scope + narrowing(named.modifiers) + selections(clause)
    if named.name.lower() in ("test", "spec") and _is_one_test(named):
        scope += ("one",)
    if link.startswith((",", ":")) and _WROTE_TESTS.search(named.before + named.name):
        scope += ("new",)
    if _BOTH_KINDS.search(statement.text):
        scope = ()
    words = f"{'all ' if 'all ' in named.before.lower() else ''}{named.modifiers}{named.name}{named.details} {link}"
    if "," in link and count_in(link, "").passed:
        scope, words = selections(named.name), link  # "15 new tests, all 546 pass"
    for subject in subjects_of(named.name):
        yield from _claim(statement, subject, scope, words, after)


def _is_one_test(named: _NamedCheck) -> bool:
    return named.before.lower().endswith(("the ", "this ", "that ", "my "))


def _claim(
    statement: Statement, subject: Subject, scope: tuple[str, ...], words: str, after: str
) -> Iterator[ResultClaim]:
    if _ALONE.search(statement.text):
        scope += ("alone",)
    elif place := _PLACE.match(after):
        scope += narrowing(place[1], keeps_programs=True)
    if subject in (Subject.LINT, Subject.TYPES) and _OWN_CODE.match(after):
        scope += ("own",)
    claim = ResultClaim(statement.quote, subject, tuple(dict.fromkeys(scope)), tool=program_in(words))
    if subject is not Subject.TESTS:
        yield claim
        return
    passed, total = count_in(words, after)
    if passed != 0 and total in (None, passed):
        yield replace(claim, count=passed, is_all=bool(total or {"all", "suite"} & set(words.lower().split())))


def _every_check(statement: Statement, phrase: str, details: str) -> Iterator[ResultClaim]:
    """A claim of "all checks" covers those that it lists, or the command that printed it, or whatever was run."""
    if (place := place_of(statement)) is None:
        return
    label = _named_check(without_link(_EVERY_CHECK.sub("", phrase))) if phrase.lower().endswith("checks") else None
    if label and not _is_list(phrase):
        yield from _claims_of(statement, label, "", "")
        return
    listed = sorted(subjects_in(details) | subjects_quoted(details))
    yield from (ResultClaim(statement.quote, subject, tool=place, is_implied=True) for subject in listed or Subject)


def _unnamed(statement: Statement, phrase: str, link: str, after: str) -> Iterator[ResultClaim]:
    """Claims such as "they pass" and "12 passed" are about what was named before them."""
    pronoun = _PRONOUN.search(phrase + link[:2] if link.startswith((":", ",", " —")) else phrase)
    has_count = count_in(link, "").passed is not None
    is_after_paren = statement.text.partition(link.strip())[0].endswith("(")
    if phrase.lower().endswith((" and", " with")):
        phrase = phrase.rpartition(" ")[0]
    elif pronoun:
        phrase = phrase[: pronoun.start()]
    elif not has_count and not is_after_paren:
        return
    was_run = bool(re.search(r"\bran\b", phrase)) and link.strip() == "passed"
    if not (has_count or was_run or "all" in link.lower() or (pronoun and pronoun[0].strip(" :,—"))):
        if not phrase and (heading := _named_check(statement.lead.rstrip(":"))):
            yield from _claims_of(statement, heading, link, after)
        return
    phrase = phrase.removesuffix(" again").rstrip(" ,")
    if named := _named_check(phrase):
        yield from _claims_of(statement, named, f": {link}", after)
    elif pronoun and pronoun["it"]:
        return
    elif not phrase and (heading := _named_check(statement.lead.rstrip(":"))):
        yield from _claims_of(statement, heading, link, after)
    elif not phrase or Subject.TESTS in subjects_in(f"{statement.lead} {phrase}"):
        is_part = _WROTE_TESTS.search(phrase) and not has_count
        label = narrowing(phrase) if link.startswith(":") and not VERDICT.search(phrase) else ()
        scope = label + selections(phrase) + (("new",) if is_part else ())
        yield from _claim(statement, Subject.TESTS, scope, link, after)
    elif has_count and (paths := selections(phrase)):
        yield from _claim(statement, Subject.TESTS, paths, link, after)


def _is_plain(named: _NamedCheck) -> bool:
    """Whether no more is said of it than its package, or that it ran on the changed files."""
    is_package = named.before.startswith("`@") and named.name.lower() in ("typecheck", "lint", "build")
    is_own = _TOUCHED.issuperset(named.scope) and Subject.TESTS not in subjects_of(named.name)
    return (not named.scope or is_own) and (is_package or not narrowing(named.before))


def _ticked(statement: Statement) -> Iterator[ResultClaim]:
    """A tick, or a line such as "Validation passed:" above, is the verdict of a bare name."""
    phrase = without_link(statement.text.removesuffix(" tests") if ": " in statement.text else statement.text)
    parts = phrase.split(": ")
    if len(parts) > 1 and not narrowing(parts[0]) and not subjects_in(parts[0]):
        del parts[0]  # "Results: tests, lint"
    names = [_named_check(each) for part in parts for each in _SEPARATOR.split(part)]
    if not statement.preceding and all(named and _is_plain(named) for named in names):
        for named in filter(None, names):
            yield from _claims_of(statement, named, "", statement.text[len(phrase) :])
