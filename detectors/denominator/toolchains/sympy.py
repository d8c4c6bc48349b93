"""SymPy's own runner, `bin/test`."""

from __future__ import annotations

from denominator.toolchains import Tool
from denominator.toolchains._summary import Found, Summary, counts, lines, quoted


def _summaries(text: str) -> Found:
    for found in lines(r"(?:=+ )?tests finished: \d+ passed,[^=]{0,200}?in [\d.]+ seconds", text):
        n = counts(found[0])
        passed = n["passed"] + n["expected"]
        yield found.start(), Summary("sympy", quoted(found), passed, n["failed"], n["exceptions"], n["skipped"])


TOOLS = [Tool("sympy", summaries=_summaries, hints=("tests finished: ",), also_runs="pytest")]
