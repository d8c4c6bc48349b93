"""Tools that are known by their commands and summaries alone. One that gains settings moves to a file of its own."""

from __future__ import annotations

import re

from denominator.toolchains import CheckKind, DraftStage, Tool
from denominator.toolchains._summary import Found, Summary, counts, lines, quoted


def _rspec(text: str) -> Found:
    for found in lines(
        r"(\d{1,9}) examples?, (\d{1,9}) failures?(?:, \d+ pending)?(?:, \d+ errors? occurred.*)?$", text
    ):
        n, failed = counts(found[0]), int(found[2])
        passed, errors = max(int(found[1]) - failed - n["pending"], 0), n["error"] + n["errors"]
        yield found.start(), Summary("rspec", quoted(found), passed, failed, errors, n["pending"])


def _minitest(text: str) -> Found:
    for found in lines(r"(\d{1,9}) runs, \d+ assertions, (\d{1,9}) failures, (\d{1,9}) errors, (\d{1,9}) skips$", text):
        total, failed, errors, skipped = map(int, found.groups())
        passed = max(total - failed - errors - skipped, 0)
        yield found.start(), Summary("minitest", quoted(found), passed, failed, errors, skipped)


def _phpunit(text: str) -> Found:
    for found in lines(r"OK \((\d{1,9}) tests?, \d+ assertions?\)|Tests: (\d{1,9}), Assertions: \d+.*", text):
        n = {word: int(number) for word, number in re.findall(r"(\w+): (\d{1,9})", found[0])}
        others = n.get("Failures", 0), n.get("Errors", 0), n.get("Skipped", 0)
        passed = max(int(found[1] or found[2]) - sum(others), 0)
        yield found.start(), Summary("phpunit", quoted(found), passed, *others)


def _mix(text: str) -> Found:
    # `2 doctests, 41 tests, 1 failure, 3 skipped`
    for found in lines(r"(?:\d+ \w+, ){0,2}\d{1,9} tests?, (\d{1,9}) failures?(?:, \d+ \w+)*$", text):
        n, failed = counts(found[0]), int(found[1])
        ran = sum(n[word] for word in ("test", "tests", "doctest", "doctests", "property", "properties"))
        skipped = n["skipped"] + n["excluded"]
        yield found.start(), Summary("mix", quoted(found), max(ran - failed - skipped, 0), failed, 0, skipped)


def _ctest(text: str) -> Found:
    for found in lines(r"\d+% tests passed, (\d{1,9}) tests failed out of (\d{1,9})$", text):
        yield found.start(), Summary("cmake", quoted(found), int(found[2]) - int(found[1]), int(found[1]))


def _dart(text: str) -> Found:
    # `00:03 +40 ~2 -1: Some tests failed.`
    for found in lines(
        r"[\d:]+ \+(\d{1,9})(?: ~(\d{1,9}))?(?: -(\d{1,9}))?: (?:All|Some)(?: other)? tests \w+[.!]", text
    ):
        passed, skipped, failed = map(int, found.groups("0"))
        yield found.start(), Summary("dart", quoted(found), passed, failed, 0, skipped)


TOOLS = [
    Tool(
        "mix",
        checks={CheckKind.TEST: "mix test"},
        may_build="mix",
        manifests="mix.exs",
        draft="mix test",
        drafted=DraftStage.BUILD,
        summaries=_mix,
        hints=(" failure",),
        cited_with_task="mix",
    ),
    Tool(
        "rspec",
        checks={CheckKind.TEST: "rspec", CheckKind.LINT: "rubocop"},
        fixes="--autocorrect --autocorrect-all",
        spoken={CheckKind.TEST: "rspec"},
        singled_out="rspec",
        launchers={"bundle": ("exec", "")},
        starts_scripts="ruby",
        not_judging="--autocorrect",
        manifests=".rspec",
        draft="bundle exec rspec",
        drafted=DraftStage.BUILD,
        summaries=_rspec,
        hints=(" example",),
        cited="rspec",
        dependency_files="Gemfile",
    ),
    Tool(
        "phpunit",
        checks={CheckKind.TEST: "phpunit"},
        spoken={CheckKind.TEST: "phpunit"},
        starts_scripts="php",
        summaries=_phpunit,
        hints=("ssertion",),
        cited="phpunit",
        dependency_files=r"composer\.json",
    ),
    Tool(
        "cmake",
        checks={CheckKind.TEST: "ctest"},
        builds="cmake --build",
        may_build="cmake",
        reruns="--rerun-failed",
        summaries=_ctest,
        hints=("% tests passed",),
        cited="ctest",
    ),
    Tool(
        "bazel",
        checks={CheckKind.TEST: "bazel test"},
        builds=r"bazel build\b",
        may_build="bazel",
        cited_with_task="bazel",
    ),
    Tool(
        "dart",
        checks={CheckKind.TEST: "dart test, flutter test"},
        may_build="flutter",
        summaries=_dart,
        hints=(" tests ",),
        caches=".dart_tool",
    ),
    Tool("docker", has_subcommands="docker", builds=r"docker build\b", may_build="docker podman"),
    Tool("minitest", summaries=_minitest, hints=(" assertions, ",)),
    Tool("bats", checks={CheckKind.TEST: "bats"}),
    Tool("miscellany", may_build="zig sbt", starts_scripts="perl Rscript lua", dependency_folders=".direnv .terraform"),
]
