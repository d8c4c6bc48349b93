"""Playwright and Cypress, which drive a browser."""

from __future__ import annotations

from denominator.toolchains import CheckKind, Limit, Tool
from denominator.toolchains._summary import Found, Summary, counts, lines


def _summaries(text: str) -> Found:
    """Each count has a line of its own, with the tests that it is about below. Only `passed` has the time."""
    count = r"\d{1,9} (?:failed|interrupted|flaky|skipped|did not run|passed \([\d.]+m?[smh]\))"
    for found in lines(rf"{count}$(?:\n(?:    .*|  {count})$)*", text):
        said = ", ".join(line.strip() for line in found[0].split("\n") if not line.startswith("    "))
        n = counts(said)
        if n["passed"] or " › " in found[0] or (n["skipped"] and " using " in text):
            passed, skipped = n["passed"] + n["flaky"], n["skipped"] + n["did"]
            yield found.start(), Summary("playwright", said, passed, n["failed"], n["interrupted"], skipped)


TOOLS = [
    Tool(
        "playwright",
        "node",
        checks={CheckKind.TEST: "playwright test"},
        is_end_to_end=True,
        starts="playwright test",
        options={Limit.OFF: "--list", Limit.NAMES: "-g --grep --grep-invert"},
        takes_paths=True,
        takes_modules=True,
        updates_snapshots="-u|--update-snapshots(?:=(?:all|changed))?|--ignore-snapshots"
        "|updateSnapshots=(?:all|changed)|ignoreSnapshots=true",
        adds_up="grep",
        settings_files={"braces": r"playwright\.config\.[cm]?[jt]s"},
        second_settings="playwright.*config",
        owns=lambda file, keys: file.startswith("playwright"),
        keys={Limit.INCLUDES: "testMatch testDir", Limit.EXCLUDES: "testIgnore", Limit.NAMES: "grep grepInvert"},
        summaries=_summaries,
        hints=(" passed (", " › ", " worker"),
        cited="playwright",
    ),
    Tool(
        "cypress",
        checks={CheckKind.TEST: "cypress run"},
        is_end_to_end=True,
        cited="cypress",
        second_settings="cypress.*config",
        actions={"cypress-io/github-action": "cypress run"},
    ),
]
