"""Playwright and Cypress, which drive a browser."""

from __future__ import annotations

from denominator.toolchains import CheckKind, Limit, Tool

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
        owns=lambda file, keys: file.startswith("playwright"),
        keys={Limit.INCLUDES: "testMatch testDir", Limit.EXCLUDES: "testIgnore", Limit.NAMES: "grep grepInvert"},
        cited="playwright",
    ),
    Tool(
        "cypress",
        checks={CheckKind.TEST: "cypress run"},
        is_end_to_end=True,
        cited="cypress",
        actions={"cypress-io/github-action": "cypress run"},
    ),
]
