"""The JSON report. Nothing in it is shortened, and fields are only ever added."""

from __future__ import annotations

import json
from dataclasses import asdict

from denominator.model import Check, Coverage, Report
from denominator.patterns import regex
from denominator.render.outline import tally
from denominator.render.safe import encodable

VERSION = 1
_BEYOND_ASCII = regex(r"[^\x00-\x7e]+")
_RUNNER_COMMAND = regex(r"#(?=#(?:vso)?\[)")


def render(report: Report) -> str:
    """One object, in ASCII so that any stream can carry it."""
    document = {
        "version": VERSION,
        "verdict": report.verdict,
        "counts": tally(report),
        "base": asdict(report.base),
        "contracts": [asdict(contract) for contract in report.contracts],
        "paths_from_top": report.paths_from_top,
        "checks": [check_object(check) for check in report.checks],
        "coverage": coverage_object(report.coverage),
        **({"criteria": [asdict(each) for each in report.criteria]} if report.criteria else {}),
        "rules": [rule.code for rule in report.rules],
        "notes": report.notes,
    }
    return dump(document)


def dump(document: object) -> str:
    """JSON that strict parsers accept, and in which a CI runner finds no command."""
    text = json.dumps(document, indent=2, ensure_ascii=False)
    # Strict parsers refuse the lone surrogates that `ensure_ascii` would write for an undecodable name.
    text = _BEYOND_ASCII.sub(lambda found: json.dumps(encodable(found[0]))[1:-1], text)
    return _RUNNER_COMMAND.sub(r"\\u0023", text) + "\n"


def coverage_object(coverage: Coverage) -> dict[str, object]:
    return {
        "changed": coverage.changed,
        "judged": coverage.judged,
        "unjudged": [{"path": path, "reason": reason} for path, reason in coverage.unjudged],
    }


def check_object(check: Check) -> dict[str, object]:
    return {
        "detector": check.detector,
        "code": check.code,
        "status": check.status,
        "contract": check.contract,
        "step": check.step,
        "key": check.key,
        "expected": check.expected,
        "observed": check.observed,
        "unit": check.unit or None,
        "missing": check.missing,
        "locations": [
            {
                "path": location.path,
                "line": location.line,
                "end_line": location.end_line,
                "note": location.note or None,
                "excerpt": location.excerpt or None,
            }
            for location in check.locations
        ],
        "message": check.message,
        "remedy": check.remedy or None,
        "detail": check.detail or None,
        "listed": check.listed,
        "waived_because": check.waived_because or None,
    }
