"""Mocha."""

from __future__ import annotations

from denominator.toolchains import CheckKind, Limit, Tool
from denominator.toolchains._summary import Found, Summary, counts, lines, quoted


def _summaries(text: str) -> Found:
    for found in lines(r"\d+ passing \(\d+m?[smh]\)(?:\s{1,20}\d+ (?:pending|failing)\b){0,2}", text):
        n = counts(found[0])
        yield found.start(), Summary("mocha", quoted(found), n["passing"], n["failing"], 0, n["pending"])


TOOLS = [
    Tool(
        "mocha",
        "node",
        checks={CheckKind.TEST: "mocha"},
        aliases={"_mocha": "mocha"},
        spoken={CheckKind.TEST: "mocha"},
        singled_out="mocha",
        starts="_?mocha",
        options={Limit.OFF: "--dry-run", Limit.NAMES: "-g --grep -f --fgrep", Limit.EXCLUDES: "--exclude --ignore"},
        switches="--recursive --check-leaks --bail --exit",
        takes_paths=True,
        takes_modules=True,
        summaries=_summaries,
        # `1) fees`, then `charges by weight:` on a line of its own
        failed_test=r"^  \d+\) ((?:.*\S\n {5,}+){1,12}?.+):$",
        hints=(" passing",),
        printed_by="mocha",
        settings_files={"data": r"\.mocharc(?:\.jsonc?|\.ya?ml)?", "braces": r"\.mocharc\.[cm]?[jt]s"},
        owns=lambda file, keys: keys[0] == "mocha" if file == "package.json" else file.startswith(".mocharc"),
        keys={Limit.INCLUDES: "spec", Limit.EXCLUDES: "exclude ignore", Limit.NAMES: "grep fgrep"},
        cited="mocha",
        set_up_stems=r"mocha[._-]?setup",
    )
]
