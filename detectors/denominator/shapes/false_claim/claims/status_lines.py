"""Status lines that hold no prose, as in "ruff, tsc, 41 tests: all clean". They claim each check that they name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from denominator.shapes.false_claim.claims import ResultClaim, Subject
from denominator.shapes.false_claim.claims.names import NOUN, narrowing, selections, subjects_in, subjects_of
from denominator.shapes.false_claim.claims.statements import SPAN, Statement, prose_of
from denominator.shapes.false_claim.claims.verdicts import VERDICT, is_partial, place_of, without_link
from denominator.shapes.false_claim.claims.wording import wording

_FULL_SCORE = wording(r"(?<![\w/.])([1-9]\d*)/\1(?=$|[,;]| \(| and )", "tests 11/11, lint", but_not="tests 10/11")
_SHORT_SCORE = wording(r"(?<![\w/.])(\d+)(?: ?/ ?| of | out of )(?!\1\b)\d", "16/17", "9 of 10", but_not="17/17")
_VERDICT_FIRST = wording(
    r"(?:^(?=passes)|\b(?:it|this|code|changes?|branch|fix|files?|packages?|app|project|both|all|everything) )"
    r"(?:now |still )?pass(?:es)? (?P<passed>[^;:—]+)"
    r"|\b(?:no|zero|0) (?P<absent>\w+(?:(?:,? or |, |\+)\w+){1,2}) (?:errors|issues)$",
    "It passes lint and tests",
    "no lint or type errors",
)
_SLASHED = wording(
    r"(?<![\w./`-])(?:[a-z][a-z-]*|`[^`]+`)(?:/(?:[a-z][a-z-]*|`[^`]+`))+(?![\w/`-]|\.\w)",
    "lint/types",
    but_not="tests/unit/a.py",
)
_OPENS_A_LIST = wording(r"(?:all|the (?:full|whole|entire)) ", "the full suite", but_not="the docs")
_ASIDE = wording(r" ?\([^()]*\)", "lint (strict)")
_LABEL = wording(r"^.*(?:[;(]|[:—\u2013→] | - )", "Checked: lint", but_not="test:unit")
_BETWEEN_ITEMS = wording(r",? (?:and|or|&|\+|/|\||·|plus) |, |(?<=[\w`])\+(?=[\w`])", "lint | tests", but_not="src/app")
_PROSE = wording(
    r"(?<![\w-])(?:(?!(?:relat|target|affect|automat|focus)ed)\w{2,}ed|i|we|it|is|are|was|were|not?|ran|wrote|made|adds?"
    r"|fix(?:es)?|updates?|removes?|keeps?|for|to|in|of|on|an?|that|with|without|by|from|when|fail\w*|errors?)(?![\w-])",
    "Updated the tests",
    but_not="lint --fix-all",
)
_ARGUMENTS = wording(
    r"(?: (?:-\S*(?: [\w,]+)?|\S*[/.\d§]\S*|checks?|run|files|format|suite|tests?|unit|strict))*$",
    " -- -D warnings",
    " ./...",
)
_ALSO = wording(
    r"^(?: \w+)?(?: ?\((?P<within>[^()]*)\))?(?:,? (?:plus|including|along with) (?P<beside>.*))?",
    " (12 unit, lint), plus the build",
)


def status_claims(statement: Statement) -> Iterator[ResultClaim]:
    """Each is implied, since the line may name a check in passing."""
    if is_partial(statement.text) or (place := place_of(statement)) is None:
        return
    line, start = _SLASHED.sub(_as_list, statement.preceding + statement.text), len(statement.preceding)
    items = [each for found in _VERDICT_FIRST.finditer(line) if found.end() > start for each in _items_after(found)]
    since = 0
    for verdict in VERDICT.finditer(line):
        before, since = line[since : verdict.start()], verdict.end()
        if verdict.start() >= start and not _is_a_noun(before, line[since:]) and (governed := _items_before(before)):
            also = _ALSO.match(line[since:])
            listed = (each for part in also.groups("") for each in _BETWEEN_ITEMS.split(part)) if also else ()
            # "3 new tests, lint clean" only counts the tests.
            items += [*(each for each in governed[:-1] if "new" not in each.split()), governed[-1], *listed]
    for score in _FULL_SCORE.finditer(statement.text):
        items += _items_before(statement.text[: score.start()])[-1:]
    if statement.is_ticked and not VERDICT.search(line) and len(subjects_in(line)) > 1:
        items += (each for each in _items_before(line) if not narrowing(each))
    claims = (replace(claim, tool=place) for item in items for claim in _claims_in(statement, item))
    yield from (each for each in claims if each.subject is not Subject.TESTS or not _SHORT_SCORE.search(line))


def _as_list(slashed: re.Match[str]) -> str:
    """Unless it is a path."""
    parts = [each for each in re.findall(r"`[^`]+`|[^/]+", slashed[0]) if each != "/"]
    checks = sum(each == "type" or bool(NOUN.fullmatch(each.strip("`"))) for each in parts)
    return "+".join(parts) if checks > 1 and parts[0].lower() not in ("test", "tests", "build") else slashed[0]


def _items_after(found: re.Match[str]) -> list[str]:
    return ["types" if each == "type" else each for each in _BETWEEN_ITEMS.split(found["passed"] or found["absent"])]


def _is_a_noun(before: str, after: str) -> bool:
    """As in "the success/error path" and "the test's pass condition"."""
    return after.startswith("/") or before.endswith("'s ")


def _items_before(text: str) -> list[str]:
    """Those of the list that ends the text. After prose, as in "fixed docs, tests, lint is clean", only the last."""
    phrase = _LABEL.sub("", without_link(_ASIDE.sub("", text))).lstrip(", ·|")
    items = _BETWEEN_ITEMS.split(phrase)
    # "All" or "the full" starts a new list.
    lists = [items, *(items[at:] for at, each in enumerate(items) if _OPENS_A_LIST.match(each)), items[-1:]]
    return next((some for some in lists if not _PROSE.search(prose_of(" ".join(some)))), [])


def _claims_in(statement: Statement, item: str) -> Iterator[ResultClaim]:
    name = next((each for each in SPAN.finditer(item) if subjects_of(each[0])), None) or NOUN.search(prose_of(item))
    if name is None or _PROSE.search(prose_of(item)):
        return
    before, after = name.string[: name.start()], name.string[name.end() :]
    if _ARGUMENTS.fullmatch(prose_of(after)):
        scope = tuple(dict.fromkeys([*narrowing(before), *selections(item)]))
        for subject in subjects_of(name[0]):
            own = scope + (("one",) if subject is Subject.TESTS and before.lower().endswith("the ") else ())
            yield ResultClaim(statement.quote, subject, own, is_implied=True)
