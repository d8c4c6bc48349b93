"""SARIF 2.1.0, with all that GitHub's code scanning asks for beyond the schema."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from denominator import __version__
from denominator.model import Check, Location, Report, Rule, Status, counted
from denominator.patterns import regex
from denominator.render.gfm import prose
from denominator.render.json import dump
from denominator.render.outline import checked_nothing, file_places, identity_of, remarkable
from denominator.render.safe import encodable
from denominator.render.wording import NOTHING_CHECKED, account, plain_line, shorten

_Object = dict[str, object]
# Code scanning ignores `suppressions`, so a waived finding among the results would be an open alert.
_LEVELS = {Status.FAIL: "error", Status.UNCHECKED: "error", Status.WARN: "warning"}
_MOST_RESULTS = 5_000
# GitHub takes 10 MB after gzip, so this much before it is safe whatever the text.
_MOST_RESULT_BYTES = 8_000_000
_MOST_RELATED = 20
_MOST_NOTIFICATIONS = 100
_LONGEST_DESCRIPTION = 980
_LONGEST_ID = 200
_BRACKET = regex(r"(\\*)([\[\]])")
_PLACEHOLDER = regex(r"\{\d+\}")


def render(report: Report) -> str:
    findings = [check for check in remarkable(report) if check.status in _LEVELS]
    results = list(_results(findings[:_MOST_RESULTS], report))
    rules = {_rule_id(check.code): _stand_in(check.code) for check in findings[: len(results)]}
    rules |= {_rule_id(rule.code): rule for rule in report.rules}
    invocation = {
        "executionSuccessful": True,
        "exitCode": report.exit_code,
        "toolExecutionNotifications": list(_notifications(report, len(findings) - len(results))),
    }
    driver = {"name": "Denominator", "version": __version__, "rules": [_rule(rules[code]) for code in sorted(rules)]}
    run = {"tool": {"driver": driver}, "invocations": [invocation], "results": results}
    return dump({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _results(checks: Sequence[Check], report: Report) -> Iterator[_Object]:
    seen: Counter[str] = Counter()
    room = _MOST_RESULT_BYTES
    for check in checks:
        # GitHub shows no result without a location, so the checkout itself is the last resort.
        first, *others = file_places(check, report) or [Location(".")]
        identity = hashlib.sha256(encodable(identity_of(check, first)).encode()).hexdigest()[:16]
        seen[identity] += 1
        result: _Object = {
            "ruleId": _rule_id(check.code),
            "level": _LEVELS[check.status],
            "message": _message(account(check, report)),
            "locations": [_location(first)],
            # upload-sarif adds `primaryLocationLineHash`, and warns of one that differs from its own.
            "partialFingerprints": {"denominator/v1": f"{identity}:{seen[identity]}"},
            "properties": {"status": check.status, "expected": check.expected, "observed": check.observed}
            | ({"unit": check.unit} if check.unit else {}),
        }
        if others:
            related = enumerate(others[:_MOST_RELATED], 1)
            result["relatedLocations"] = [{"id": number, **_location(place)} for number, place in related]
        if (room := room - len(dump(result))) < 0:
            return
        yield result


def _location(place: Location) -> _Object:
    line = max(place.line or 1, 1)
    region = {"startLine": line, "endLine": max(place.end_line or line, line)}
    location: _Object = {"physicalLocation": {"artifactLocation": {"uri": _uri(place.path)}, "region": region}}
    if place.note.strip():
        location["message"] = _message(plain_line(place.note))
    return location


def _uri(path: str) -> str:
    try:
        return quote(path, errors="surrogateescape")
    except UnicodeEncodeError:
        return quote(path, errors="surrogatepass")


def _message(text: str) -> _Object:
    """Even SARIF's plain text has links, `[text](target)`, and placeholders, `{0}`."""
    return {"text": _PLACEHOLDER.sub(r"{\g<0>}", _BRACKET.sub(r"\1\1\\\2", text))}


def _rule_id(code: str) -> str:
    return plain_line(code, _LONGEST_ID) or "unnamed"


def _stand_in(code: str) -> Rule:
    why = "This code has no proven rule in this run. The result's message says what happened."
    return Rule(code, f"A check by {code}", why, "")


def _rule(rule: Rule) -> _Object:
    summary = rule.summary.strip() or _rule_id(rule.code)
    why = rule.why.strip() or summary
    paragraphs = [why, f"Fix: {rule.remedy}"] if rule.remedy else [why]
    return {
        "id": _rule_id(rule.code),
        "shortDescription": {"text": _description(summary)},
        "fullDescription": {"text": _description(why)},
        "help": {"text": "\n\n".join(map(plain_line, paragraphs)), "markdown": "\n\n".join(map(prose, paragraphs))},
        "properties": {"tags": [_rule_id(rule.detector)]},
    }


def _description(text: str) -> str:
    return shorten(plain_line(text, len(text)), _LONGEST_DESCRIPTION)


def _notifications(report: Report, results_left_out: int) -> Iterator[_Object]:
    """What bounds the run's coverage. These are no alerts."""
    if results_left_out:
        text = f"{counted(results_left_out, 'more result')} left out, to fit GitHub's limits. The JSON has all."
        yield {"level": "warning", "message": _message(text)}
    asides = [check for check in remarkable(report) if check.status not in _LEVELS]
    texts = [NOTHING_CHECKED] if checked_nothing(report) else []
    texts += [plain_line(note) for note in report.notes if note]
    texts += [f"{_rule_id(check.code)} ({check.status}): {account(check, report)}" for check in asides]
    texts += [plain_line(f"{path} was not judged: {reason}") for path, reason in report.coverage.unjudged]
    if (left_out := len(texts) - _MOST_NOTIFICATIONS) > 0:
        texts[_MOST_NOTIFICATIONS:] = [f"{counted(left_out, 'more notification')} left out. The JSON has all."]
    for text in texts:
        yield {"level": "note", "message": _message(text)}
