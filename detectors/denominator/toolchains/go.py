"""Go's own tool, and gotestsum."""

from __future__ import annotations

import re
from collections import Counter

from denominator.toolchains import CheckKind, Limit, Strictness, Tool
from denominator.toolchains._summary import Found, Summary, counts, lines, quoted


def _plain(text: str) -> str:
    """With `-json`, each line of the usual output is the `Output` of an event."""
    events = re.findall(r'^\{.{0,2000}?"Output": ?"(.*?)(?:\\n)?"(?:, ?"\w+": ?"\w*")*\}$', text, re.MULTILINE)
    # A filter may have kept only the verdicts.
    failed = re.findall(r'^\{.{0,200}?"Action": ?"fail", ?"Package": ?"([^"]+)"', text, re.MULTILINE)
    events += [f"FAIL {name} 0s" for name in dict.fromkeys(failed) if f"FAIL\\t{name}" not in text]
    return "\n".join(events).replace("\\t", "\t")


def _go(text: str) -> Found:
    text = _plain(text) or text if '"Action":' in text else text
    packages = lines(r"(ok|FAIL|\?)[ \t]+\S+[ \t]+(?:[\d.]+s\b|\(cached\)|\[(?:no test files|\w+ failed)\]).*", text)
    # With `-cover`, a package without tests gets a line with no verdict.
    packages = packages or lines(r"()(?<=\t)\S+\t+coverage: 0\.0% of statements", text)
    if not packages:
        return
    failed = [each for each in packages if each[1] == "FAIL"] or lines(r"FAIL$", text)
    passed = [each for each in packages if each[1] == "ok" and "[no tests to run]" not in each[0]]
    said = quoted((failed or passed or packages)[0])
    summary = Summary("go", said, len(passed), len(failed), has_counts=False)
    n = Counter(re.findall(r"^--- (PASS|FAIL|SKIP): ", text, re.MULTILINE))
    # Only `-v` names each test, and only output that is whole can be counted.
    started = len(re.findall(r"^=== RUN +[^/\s]+$", text, re.MULTILINE))
    if started and started == n.total() and n.total() >= len(passed) and bool(n["FAIL"]) == bool(failed):
        summary = Summary("go", said, n["PASS"], n["FAIL"], 0, n["SKIP"])
    yield packages[0].start(), summary


def _gotestsum(text: str) -> Found:
    for found in lines(r"DONE (\d+ runs, )?(\d{1,9}) tests?(?:, \d+ [a-z]+)*(?: in \S+)? *$", text):
        n = counts(found[0])
        # After reruns, the failures include those that passed in the end.
        failed, errors = 0 if found[1] else n["failure"] + n["failures"], n["error"] + n["errors"]
        passed = max(int(found[2]) - failed - n["skipped"], 0)
        if not found[1] or not (n["failure"] or n["failures"]):
            yield found.start(), Summary("gotestsum", quoted(found), passed, failed, errors, n["skipped"])


TOOLS = [
    Tool(
        "go",
        "go",
        checks={CheckKind.TEST: "go test, ginkgo", CheckKind.LINT: "go vet, staticcheck, golangci-lint"},
        formatters="go fmt, gofmt, gofumpt, goimports",
        prints_unless=dict.fromkeys(["gofmt", "gofumpt", "goimports"], "-w"),
        has_subcommands="go",
        task_names={CheckKind.LINT: "vet"},
        variables="go",
        builds=r"go build\b",
        may_build="go",
        spoken={CheckKind.TEST: "go test", CheckKind.LINT: "golangci-lint"},
        starts_scripts="go",
        starts="go test|gotestsum",
        options={Limit.OFF: "-list", Limit.NAMES: "-run -skip -short"},
        switches="-race --race -cover --cover -short --short -failfast --failfast -json --json",
        bare_filters="-short",
        not_judging="-list",
        lenient="--issues-exit-code=0",
        updates_snapshots="--?update(?:-golden)?(?:=true)?|UPDATE_SNAPS=true",
        settings_files={"data": r"\.golangci\.(?:ya?ml|toml|json)"},
        strictness=Strictness(
            r"\.golangci\.",
            strict="enable-all",
            implied="tests",
            selects="enable",
            ignores="disable",
            excludes="skip-dirs skip-files exclude-dirs exclude-files paths",
        ),
        silences_line=(r"//\s?nolint\b(?:: ?([\w,-]+))?", r"//lint:ignore (\S+)"),
        silences_file=(r"//lint:file-ignore (\S+)",),
        hooks="TestMain",
        takes_paths=True,
        says_passed={CheckKind.LINT: r"^0 issues\.$"},
        says_failed={CheckKind.LINT: r"^[1-9]\d* issues:$|^vet: ", CheckKind.BUILD: r"^# \S+\n\S+\.go:\d+:\d+: "},
        summaries=_go,
        # --- FAIL: TestFee/heavy (0.00s)
        failed_test=r"^ *--- FAIL: (\S+)",
        hints=("ok", "FAIL", "[no test files]", "coverage: ", '"Action":'),
        printed_by="go gotestsum",
        is_piecewise=True,
        report_names_folders=".go",
        test_files=r"(?:^|/)[^_./][^/]*_test\.go$",
        root_prefix=r"(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)/[^/]+/[^/]+(?:/v\d+)?/",
        manifests="go.mod",
        lock_files="go.sum",
        draft="go test ./...",
        cited_with_task="go",
        actions={"golangci/golangci-lint-action": "golangci-lint run"},
        dependency_files=r"go\.(?:mod|sum|work)",
        running_marks="test.v testing.Testing",
    ),
    Tool(
        "gotestsum",
        "go",
        checks={CheckKind.TEST: "gotestsum"},
        summaries=_gotestsum,
        hints=("DONE ",),
        printed_by="go gotestsum",
        echoes="go",
        cited="gotestsum",
    ),
]
