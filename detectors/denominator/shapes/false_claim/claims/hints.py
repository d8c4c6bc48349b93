"""A check's name near any good news, in any layout. That is too loose to accuse, and enough to confirm."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from denominator.shapes.false_claim.claims import ResultClaim, Subject
from denominator.shapes.false_claim.claims.counts import counts_passing
from denominator.shapes.false_claim.claims.names import checks_named
from denominator.shapes.false_claim.claims.statements import (
    Statement,
    asserted_pieces,
    is_ticked,
    prose_of,
    sentences_of,
    without_markup,
)
from denominator.shapes.false_claim.claims.status_lines import PROSE
from denominator.shapes.false_claim.claims.verdicts import GOES_WELL, is_partial, place_of
from denominator.shapes.false_claim.claims.wording import wording

_GOOD_NEWS = wording(
    rf"{GOES_WELL.pattern}|\b(?:green|succe(?:ed\w*|ssful\w*)|cleanly|verified|validated|compiles|type-?checks)\b"
    r"|\b(?:no|zero|0) (?:\w+ )?regressions|(?<![\w/.])(?P<score>[1-9]\d*)/(?P=score)\b|(?:^|, |and a )clean ",
    "a green test run",
    "tests 8/8",
    but_not="the tests clean up",
)
_REPORT_OF_CHECKS = wording(r"^\W*(?:\w+ )?(?:verifi|validat|testing|checks)", "## Verification", but_not="How to test")
_BAD_NEWS = wording(
    r"\b(?<!\b0 )(?<!no )(?:fail\w*|red|broken|running|waiting|pending|skipped \D)|\b[1-9]\d* (?:\w+ )?errors"
    r"|[❌✗✘]|\[ \]|(?<![\w/.])(\d+)/(?!\1\b)\d",
    "the suite is running",
    but_not="0 failed",
)
_MOST_LINES = 500


def hinted_claims(message: str, statements: Sequence[Statement]) -> Iterator[ResultClaim]:
    """Only what is plainly asserted gives a count, which a failed run can then contradict."""
    for each in statements:
        for count in counts_passing(each) if not is_partial(each.text) and place_of(each) == "" else ():
            yield ResultClaim(each.quote, Subject.TESTS, count=count, is_implied=True, is_hint=True)
    lead = ""
    for line in message.splitlines()[-_MOST_LINES:]:
        text = without_markup(line.strip("> -*"))
        is_listed = bool(_REPORT_OF_CHECKS.match(lead)) and line.lstrip().startswith(("-", "* ", "|"))
        for sentence in sentences_of(text):
            pieces = [Statement(each, sentence) for each in asserted_pieces(sentence) if not _BAD_NEWS.search(each)]
            pieces = [each for each in pieces if place_of(each) == "" and not is_partial(each.text)]
            if is_listed or is_ticked(line) or any(_GOOD_NEWS.search(each.text) for each in pieces):
                # A name in another piece shares the news only as a label or an item of a list.
                told = (
                    each for each in pieces if _GOOD_NEWS.search(each.text) or not PROSE.search(prose_of(each.text))
                )
                named = ((each, subject) for each in told for subject in sorted(checks_named(each.text)))
                yield from (ResultClaim(each.quote, subject, is_implied=True, is_hint=True) for each, subject in named)
        lead = text if re.match(r"#|\*\*[^*]*\*\*:?$|.*:$", line) else lead
