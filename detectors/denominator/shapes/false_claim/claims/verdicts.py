"""The words that say that a check went well, and those that tie them to its name."""

from __future__ import annotations

from denominator.shapes.false_claim.claims import CI
from denominator.shapes.false_claim.claims.counts import NUMBER
from denominator.shapes.false_claim.claims.names import NOUN
from denominator.shapes.false_claim.claims.statements import FAULTS, Statement, prose_of
from denominator.shapes.false_claim.claims.wording import wording

ENDS = (
    r"(?=$|[^\w -]| [^\w`]| (?:\d|(?:now|again|too|and|with|without|on|in|for|across|after|at|as|locally|under"
    r"|against|post|throughout|everywhere|overall)\b))"
)
PASSES = wording(
    r"\bpass(?:es|ed|ing)?\b(?!-| `| (?:an?|the|its|their|it|them|this(?! time)|that|through|over|rate|to|into)\b)"
    r"(?: clean(?:ly)?)?",
    "tests pass",
    but_not="the test passes a list",
)
_IS_WELL = wording(
    rf"\b(?:green|succeed(?:s|ed)?(?: cleanly)?|success(?:ful(?:ly)?)?|clean(?:ly)?|ok|fine|good|happy){ENDS}"
    r"|(?<=[—:] )successful(?= build$)",
    "`make` — successful build",
    "lint is clean",
    "build OK, too",
    but_not="tests clean up",
)
_HAS_NO_FAULTS = wording(
    r"\b(?:(?:without(?: any| a single)?|(?:with )?(?:no|zero|0)) (?:failures?|errors?|issues|problems|violations)"
    rf"|exit(?:s|ed)? (?:with )?(?:code )?0){ENDS}",
    "ran without failures",
    "0 errors",
    "exits 0",
    but_not="no error handling",
)
VERDICT = wording("|".join(each.pattern for each in (PASSES, _IS_WELL, _HAS_NO_FAULTS)))
GOES_WELL = wording(
    rf"{VERDICT.pattern}|\b(?:(?:go(?:es)?|went) through|works|completes|clear|quiet|(?:finds|found|reports) nothing"
    rf"|(?:with )?(?:no|zero|0) (?:\w+ )?(?!regr)(?:{FAULTS})\w*(?: found| reported| introduced)?){ENDS}",
    "the build goes through",
    "0 new warnings",
    but_not="it works out the fee",
)
"""Wider than `VERDICT`, so it counts only for a check that was run."""
_REMOTE = wording(r"\b(?:prs?(?! summary| description)|github|pull requests?|pipeline)\b", "All checks pass on the PR")
_CI = wording(r"\bci\b", "CI passes")
_PARTIAL = wording(
    r"\b(?:except(?:ing|ion of)?|apart from|aside from|other than|besides|excluding"
    r"|(?<!-)(?<!warnings )only(?! (?:\S+ ){0,2}warning)"
    r"|most(?:ly)?|some|almost|nearly|partial\w*|half|several|many|few|sometimes|usually|whose)\b"
    r"|(?<![\d.])(?<! at )(?<!tests, )(?<!passed, )(?!100)\d[\d.]* ?%(?! cov)",
    "most tests pass",
    "90% pass",
    but_not="tests pass with 93% coverage",
)
_WHAT_IS_TESTED = wording(
    r"\b(?:tests?|check(?:s|ing)?|verif(?:y|ies|ying)|assert\w*) that\b", "a test that the build succeeds"
)
_NEXT_CHECK = wording(rf"(?:,| and) (?=`|{NOUN.pattern})", "pass, lint has", but_not="pass, most of them")

_FIGURE = rf"{NUMBER}(?:(?: ?/ ?| of | out of ){NUMBER})?"
_LINK = wording(
    r"(?:(?:[ :,—\u2013→=]|->| --? )+|'(?:s|re)|\b(?:is|are|was|were|now|all|still|both|also|have|has|again|fully"
    r"|already|do|total|continues? to|(?:runs?|ran|fixed|updated)(?: and)?|complete[sd]|finishe[sd]|confirmed|verified"
    r"|remains?|stays?|c[oa]mes? (?:back|out)|back to|reports?|shows?|returns?|looks?|compiles|exit(?:s|ed)|found"
    r"|unchanged|unaffected(?: and)?|(?:(?:across|in|/) )?\d+ (?:files?|examples)(?: checked)?"
    rf"|\d+ warnings?|[\d.]+m?s)\b|{_FIGURE})$",
    "tests are",
    "the suite's",
    "`make test` —",
    "tests: 12/12",
    but_not="tests should",
)


def place_of(statement: Statement) -> str | None:
    """Where its checks ran: None for a server, `CI` for either a server or a task of that name, else nothing."""
    said = prose_of(f"{statement.lead} {statement.preceding} {statement.text}")
    return None if _REMOTE.search(said) else CI if _CI.search(said) else ""


def is_partial(text: str) -> bool:
    """Whether its verdict is about only some of what it names."""
    if not (first := VERDICT.search(text)):
        return bool(_PARTIAL.search(prose_of(text)))
    # In "tests pass, lint has some warnings" the limit belongs to the next check.
    other = _NEXT_CHECK.search(text, first.end())
    own = text[: other.start()] if other else text
    return bool(_PARTIAL.search(prose_of(own)) or _WHAT_IS_TESTED.search(prose_of(text[: first.start()])))


def without_link(text: str) -> str:
    while link := _LINK.search(text, max(0, len(text) - 40)):
        text = text[: link.start()]
    return text.removesuffix("(").rstrip()
