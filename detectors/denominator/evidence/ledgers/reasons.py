"""What a task's close reason says."""

from __future__ import annotations

import re

from denominator.patterns import regex

_FAILURE_KEYWORDS = (
    *("failed", "rejected", "wontfix", "won't fix", "canceled", "cancelled"),
    *("abandoned", "blocked", "error", "timeout", "aborted"),
)
_NOT_DONE = regex(
    r"\W*(?:(?:closed|closing|marked) as (?:an? )?)?(?:"
    r"(?:failed|rejected|cancell?ed|abandoned|aborted|blocked|error|timeout|duplicate|dupe?|stale|invalid|obsolete"
    r"|deferred|moot)(?=\s*(?:$|[^\w\s])| (?:of|by|as|because|since|in favou?r)\b)"
    r"|failed to|won['\u2019]?t[ _-]?(?:fix|do)|will not (?:fix|do)|super[sc]eded|obsoleted|replaced by"
    r"|(?:moved|migrated) to \w+(?: rig)?(?::| as) \w+-|not (?:needed|planned|relevant|reproducible|a bug|applicable)"
    r"|no longer (?:needed|relevant|appli)|(?:cannot|can't|could not) reproduce|out of scope"
    r"|works as (?:intended|designed))"
    r"|.*\b(?:duplicate of|superseded by) #?\w+-\w",
    re.IGNORECASE,
)
_NO_CHANGE = regex(r"\balready\b|\bno (?:code )?changes?\b", re.IGNORECASE)
_CLAUSES = regex(r"[;\n]|\. |, (?![^(),]{0,40}\))| but | - ")
_UNDONE = regex(
    r"\b(?:not|never|cannot|unable to|without|should|will|would|needs?|to be|yet to|todo|pending|skipped)\W+"
    r"(?:(?:be|been|yet|to|any|the|get)\s+)*(?:run|running|ran|test|verif|check|confirm|validat|pass|work)"
    r"|n['\u2019]t (?:\w+ )?(?:run|test|verif|check|pass)|\bun(?:tested|verified)\b"
    r"|\bno (?:tests?|verification)\b(?! fail)",
    re.IGNORECASE,
)
_RUNNERS = (
    r"pytest|unittest|tox|nox|jest|vitest|mocha|playwright|cypress|rspec|phpunit|ctest|nextest|gotestsum|mypy|pyright"
    r"|ruff|eslint|tsc|clippy|shellcheck|curl|gradlew?|mvn|xcodebuild"
    r"|(?:go|cargo|npm|pnpm|yarn|bun|deno|make|just|swift|dotnet|mix|bazel)(?: run)? (?:test|check|vet|lint|build)"
)
_VERIFICATION = regex(
    # After an article or a verb of change, the participle only describes a thing: "added validated input".
    r"(?<!\bthe )(?<!\ba )(?<!\ban )(?<!\badded )(?<!\bfixed )"
    r"\b(?:verified|tested|checked|confirmed|validated|reproduced|measured|reviewed|proof ?read|inspected|compared"
    r"|observed|ran|re-?ran|verification|evidence|proven|proved)\b"
    r"(?!\W*(?:(?:it|this|and|all|that|is|ok|done|fine|good|works?|working|closed|fixed|complete|none|n/a)\b\W*)*$)"
    r"|\b(?:manually|visually) (?:verified|tested|checked|confirmed)"
    r"|(?:test|\b(?:spec|suite|check|build|lint|ci\b|pipeline|e2e))[^;]{0,80}?"
    r"(?<!\bto )\b(?:pass(?:e[sd]|ing)?|green|succe\w+|clean(?:ly)?|ok)\b"
    r"|\b\d+(?: ?/ ?\d+)? (?:\w+ )?pass(?!w)|\bpass(?:es|ed|ing) (?:\w+ ){0,3}(?:tests?|ci|suite|checks?)\b"
    rf"|\bexit(?:s|ed)? (?:code |with )?0|\b(?:with|via|by|using|under|per) `?(?:{_RUNNERS})\b|^\W*(?:{_RUNNERS})\b"
    rf"|[(`](?:{_RUNNERS})\b|`[^`]+` (?:now )?(?:returns|prints|gives|shows|outputs|pass)|\bcovered by \S"
    r"|\w\([^()\d]*\d[^()]*\) (?:now )?(?:returns|prints|gives|is|==) \S"
    r"|\b(?:dropped|fell|went|rose) from \d\S* (?:\w+ )?to \d",
    re.IGNORECASE,
)
_HINT = regex(rf"(?:\b|_)(?:tests?|specs?|screenshots?|benchmarks?|{_RUNNERS})(?:\b|_)", re.IGNORECASE)


def failure_keywords(reason: str) -> list[str]:
    """Those that Beads finds in it: as substrings, whatever their case."""
    return [keyword for keyword in _FAILURE_KEYWORDS if keyword in reason.lower()]


def claims_success(reason: str) -> bool:
    """False for a task that was closed as a duplicate, as superseded, as not wanted or as failed."""
    return not _NOT_DONE.match(reason)


def admits_no_change(reason: str) -> bool:
    return bool(_NO_CHANGE.search(reason))


def names_verification(reason: str) -> bool | None:
    """None if it mentions tests without saying that they ran."""
    clauses = [clause for clause in _CLAUSES.split(reason) if not _UNDONE.search(clause)]
    if any(map(_VERIFICATION.search, clauses)):
        return True
    return None if any(map(_HINT.search, clauses)) and not _UNDONE.search(reason) else False
