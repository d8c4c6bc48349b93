"""Status lines that hold no prose, as in "ruff, tsc, 41 tests: all clean". They claim each check that they name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from denominator.shapes.false_claim.claims import ResultClaim, Subject
from denominator.shapes.false_claim.claims.names import NOUN, narrowing, selections, subjects_of
from denominator.shapes.false_claim.claims.statements import FAULTS, SPAN, Statement, prose_of
from denominator.shapes.false_claim.claims.verdicts import GOES_WELL, VERDICT, is_partial, place_of, without_link
from denominator.shapes.false_claim.claims.wording import wording

_FULL_SCORE = wording(r"(?<![\w/.])([1-9]\d*)/\1(?=$|[,;]| \(| and )", "tests 11/11, lint", but_not="tests 10/11")
_SHORT_SCORE = wording(r"(?<![\w/.])(\d+)(?: ?/ ?| of | out of )(?!\1\b)\d", "16/17", "9 of 10", but_not="17/17")
_VERDICT_FIRST = wording(
    r"(?:(?:^|(?<!s) )passes|\b(?:changes|files|packages|both|all) (?:now |still )?pass) (?P<passed>[^;:—]+)"
    r"|(?:^|: )(?:all |I )?(?:pass(?:ed|ing)?|green|verified|validated|tested|no errors)(?: locally| it| this)?"
    r"(?::| (?:on|with|via|by running|from)| (?=`)) ?(?:an? )?(?:clean )?(?P<by>[^;:—]+)"
    r"|\b(?:no|zero|0) (?P<absent>\w+(?:(?:,? or |, |\+)\w+){0,2}) (?:errors|issues|violations)$",
    "It passes lint and tests",
    "Verified with `make test`",
    "no lint or type errors",
)
_SLASHED = wording(
    r"(?<![\w./`-])(?:[a-z][a-z-]*|`[^`]+`)(?:/(?:[a-z][a-z-]*|`[^`]+`))+(?![\w/`-]|\.\w)",
    "lint/types",
    but_not="tests/unit/a.py",
)
_OPENS_A_LIST = wording(r"(?:all|the (?:full|whole|entire)) ", "the full suite", but_not="the docs")
_ASIDE = wording(r" ?\(([^()]*)\)", "lint (strict)")
_DID = wording(r"^(?:(?:I|we) )?(?:(?:re-?)?ran|verified|checked) (?:with )?", "I re-ran lint", but_not="I fixed lint")
_VERIFIED = wording(r"^(?:\w+ly )?(?:verified|validated)(?: \w+ly| with)?:?$", "Verified:", but_not="Verification")
_GATE = wording(r"\b(?:gates?|checks?|verification|hooks?|suite|tests)$", "the full gate", but_not="the branch")
_COUNTS_FAULTS = wording(rf"\b[1-9]\d* (?:\w+ )?(?!warn)(?:{FAULTS})", "0 warnings, 3 errors", but_not="3 warnings")
_LABEL = wording(r"^.*(?:[;(]|[:—\u2013→] | - )", "Checked: lint", but_not="test:unit")
_BETWEEN_ITEMS = wording(r",? (?:and|or|&|\+|/|\||·|plus) |, |(?<=[\w`])\+(?=[\w`])", "lint | tests", but_not="src/app")
PROSE = wording(
    r"(?<![\w-])(?:(?!(?:relat|target|affect|automat|focus)ed)\w{2,}ed|i|we|it|is|are|was|were|not?|ran|wrote|made|adds?"
    r"|fix(?:es)?|updates?|removes?|keeps?|for|to|in|of|on|an?|that|with|without|by|from|when|fail\w*|errors?)(?![\w-])",
    "Updated the tests",
    but_not="lint --fix-all",
)
_ARGUMENTS = wording(
    r"(?: (?:-\S*(?: [\w,]+)?|\S*[/.\d§]\S*|checks?|run|files|format|suite|tests?|unit|strict"
    r"|hooks?|steps?|gates?|jobs?))*$",
    " -- -D warnings",
    " ./...",
)
_LINTER = wording(r"^(?:\w+-?lint(?:-\w+)?|lint-staged)$", "markdownlint", but_not="lint-free")
_ALSO = wording(
    r"^(?: \w+)?(?: ?\((?P<within>[^()]*)\))?(?:.*? (?:plus|including|along with|across) (?P<beside>.*))?",
    " (12 unit, lint), plus the build",
)


def status_claims(statement: Statement) -> Iterator[ResultClaim]:
    """Each is implied, since the line may name a check in passing."""
    if is_partial(statement.text) or (place := place_of(statement)) is None:
        return
    line, start = _SLASHED.sub(_as_list, statement.preceding + statement.text), len(statement.preceding)
    items = [each for found in _VERDICT_FIRST.finditer(line) if found.end() > start for each in _items_after(found)]
    since = 0
    for verdict in (VERDICT if _COUNTS_FAULTS.search(statement.sentence) else GOES_WELL).finditer(line):
        before, since = line[since : verdict.start()], verdict.end()
        if verdict.end() > start and not _is_a_noun(before, line[since:]) and (governed := _items_before(before)):
            also = _ALSO.match(line[since:])
            parts = [
                *(also.groups("") if also else ()),
                *(_ASIDE.findall(before) if _GATE.search(governed[-1]) else ()),
            ]
            listed = (each for part in parts for each in _BETWEEN_ITEMS.split(part))
            # "3 new tests, lint clean" only counts the tests.
            found = [*(each for each in governed[:-1] if "new" not in each.split()), governed[-1], *listed]
            items += [f"own {each}" for each in found] if " new " in verdict[0] else found
    for score in _FULL_SCORE.finditer(statement.text):
        items += _items_before(statement.text[: score.start()])[-1:]
    if (statement.is_ticked or _VERIFIED.match(statement.lead)) and not VERDICT.search(line):
        items += (each for each in _items_before(line) if not narrowing(prose_of(each)))
    claims = (replace(claim, tool=place) for item in items for claim in _claims_in(statement, item))
    yield from (each for each in claims if each.subject is not Subject.TESTS or not _SHORT_SCORE.search(line))


def _as_list(slashed: re.Match[str]) -> str:
    """Unless it is a path."""
    parts = [each for each in re.findall(r"`[^`]+`|[^/]+", slashed[0]) if each != "/"]
    checks = sum(each == "type" or bool(NOUN.fullmatch(each.strip("`"))) for each in parts)
    return "+".join(parts) if checks > 1 and parts[0].lower() not in ("test", "tests", "build") else slashed[0]


def _items_after(found: re.Match[str]) -> list[str]:
    listed = _ASIDE.sub("", found["passed"] or found["by"] or found["absent"])
    return ["types" if each == "type" else each for each in _BETWEEN_ITEMS.split(listed)]


def _is_a_noun(before: str, after: str) -> bool:
    """As in "the success/error path" and "the test's pass condition"."""
    return after.startswith("/") or before.endswith("'s ")


def _items_before(text: str) -> list[str]:
    """Those of the list that ends the text. After prose, as in "fixed docs, tests, lint is clean", only the last."""
    phrase = _LABEL.sub("", without_link(_ASIDE.sub("", text))).lstrip(", ·|")
    items = _BETWEEN_ITEMS.split(_DID.sub("", phrase))
    # "All" or "the full" starts a new list.
    lists = [items, *(items[at:] for at, each in enumerate(items) if _OPENS_A_LIST.match(each)), items[-1:]]
    return next((some for some in lists if not PROSE.search(prose_of(" ".join(some)))), [])


def _claims_in(statement: Statement, item: str) -> Iterator[ResultClaim]:
    item = _LINTER.sub("lint", item)
    name = next((each for each in SPAN.finditer(item) if subjects_of(each[0])), None) or NOUN.search(prose_of(item))
    if name is None or PROSE.search(prose_of(item)):
        return
    before, after = name.string[: name.start()], name.string[name.end() :]
    if _ARGUMENTS.fullmatch(prose_of(after)):
        scope = tuple(dict.fromkeys([*narrowing(before), *selections(item)]))
        for subject in subjects_of(name[0]):
            own = scope + (("one",) if (before + name[0]).lower().endswith(("the test", "the spec")) else ())
            yield ResultClaim(statement.quote, subject, own, is_implied=True)
