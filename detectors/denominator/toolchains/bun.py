"""Bun's test runner. As a package manager it is in `node.py`."""

from __future__ import annotations

from denominator.toolchains import Tool
from denominator.toolchains._summary import Found, Summary, counts, lines, quoted


def _summaries(text: str) -> Found:
    for found in lines(
        r"\d{1,9} pass\n(?: *\d{1,9} (?:skip|todo|filtered out)\n){0,3} *\d{1,9} fail(?:\n *\d+ errors?)?$", text
    ):
        n = counts(found[0])
        errors = n["error"] + n["errors"]
        yield found.start(), Summary("bun", quoted(found), n["pass"], n["fail"], errors, n["skip"] + n["todo"])
    # A short `tail` keeps the failures and the total, but not the passes.
    for found in lines(r"(\d{1,9}) fail\n(?:.*\n)?Ran (\d{1,9}) tests? across", "" if " pass\n" in text else text):
        failed = int(found[1])
        yield found.start(), Summary("bun", f"{failed} fail", max(int(found[2]) - failed, 0), failed, has_counts=False)


TOOLS = [
    Tool(
        "bun",
        "node",
        summaries=_summaries,
        # (fail) fees > charges by weight [0.31ms]
        failed_test=r"^\(fail\) (.+?)(?: \[[\d.]+ms\])?$",
        hints=(" pass\n", " fail\n"),
        awaits_leftovers="bun:test",
    )
]
