"""How the rules on claims judge real turns: as they were recorded, and with the last run's result turned red.

Usage: python benchmarks/claims.py FOLDER [--verbose]

FOLDER holds Claude Code session logs that each end at a final message, and labels.tsv. Its columns are `file`, `checks`
(those claimed, of tests, lint, types and build), `label` (true, false or cannot tell), `last_run` (the id of the last
tool call that bears the claim out) and `last_run_check` (the check to turn red in that call).

A turn counts once, by its gravest answer. It is confirmed when it has a passing answer for each check that it claims,
partly confirmed when it has fewer, and undecided when a claim was recognised but skipped. The repository is absent, so
its scripts are unknown and claims about files are not judged.
"""

import argparse
import csv
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from denominator.evidence.formats.text import without_colour
from denominator.model import Check, Status
from denominator.testing import judge_files

RULES = ("false-claim/check-failed", "false-claim/unsupported", "false-claim/wrong-count")
VERDICTS = ("confirmed", "partly confirmed", "undecided", "unrecognised", "warned", "failed", "unchecked")

# For each check: what tells a tool in the command or its output, its exit code, and what it prints on failing.
FAILURES = {
    "tests": (
        (
            r"Test Suites:|jest",
            1,
            "FAIL src/a.test.ts\nTest Suites: 1 failed, 1 total\nTests:       1 failed, {passed} passed, {total} total",
        ),
        (
            r"Test Files|vitest|Tests +\d+ passed",
            1,
            " FAIL  src/a.test.ts > adds\n Test Files  1 failed (1)\n      Tests  1 failed | {passed} passed ({total})",
        ),
        (
            r"\d+ pass\b|bun (run )?test",
            1,
            "(fail) adds [0.31ms]\n\n {passed} pass\n 1 fail\nRan {total} tests across 1 file. [41.00ms]",
        ),
        (r"\bgo test|(?m:^ok\s)", 1, "--- FAIL: TestAdd (0.00s)\nFAIL\nFAIL\texample.com/a\t0.012s\nFAIL"),
        (
            r"cargo|test result:",
            101,
            "test result: FAILED. {passed} passed; 1 failed; 0 ignored; 0 measured; 0 filtered out",
        ),
        (
            r"xcodebuild|swift test",
            65,
            "Test Suite 'All tests' failed at 2026-01-01 10:00:00.000.\n"
            "\t Executed {total} tests, with 1 failure (0 unexpected) in 0.2 (0.3) seconds\n** TEST FAILED **",
        ),
        (r"playwright", 1, "  1 failed\n    [chromium] a.spec.ts:3:1 adds\n  {passed} passed (4.1s)"),
        (r"phpunit|OK \(\d+ test", 1, "FAILURES!\nTests: {total}, Assertions: {total}, Failures: 1."),
        (r"", 1, "FAILED tests/test_a.py::test_add - assert 1 == 2\n===== 1 failed, {passed} passed in 0.21s ====="),
    ),
    "lint": (
        (r"biome", 1, "src/a.ts:3:7 lint/style/useConst\nChecked 9 files in 12ms. No fixes applied.\nFound 1 error."),
        (r"ruff", 1, "a.py:1:8: F401 `os` imported but unused\nFound 1 error."),
        (r"", 1, "src/a.ts\n  3:7  error  'a' is not defined  no-undef\n\n✖ 1 problem (1 error, 0 warnings)"),
    ),
    "types": (
        (r"mypy", 1, 'a.py:3: error: Name "a" is not defined\nFound 1 error in 1 file (checked 9 source files)'),
        (r"", 2, "src/a.ts(3,7): error TS2304: Cannot find name 'a'."),
    ),
    "build": (
        (r"xcodebuild", 65, "A.swift:3:7: error: cannot find 'a' in scope\n** BUILD FAILED **"),
        (r"cargo", 101, "error: could not compile `a` (lib) due to 1 previous error"),
        (r"gradle", 1, "e: A.kt:3:7 Unresolved reference: a\n\nBUILD FAILED in 6s"),
        (r"go build", 1, "# example.com/a\n./a.go:3:7: undefined: a"),
        (r"", 2, "src/a.ts(3,7): error TS2304: Cannot find name 'a'.\n ELIFECYCLE  Command failed with exit code 2."),
    ),
}
# The shell reports the status of a filter or of a later command, so only the output shows the failure.
HIDES_STATUS = re.compile(r"\|\s*(?:tail|head|grep|tee)\b|\|\|\s*(?:true|echo)\b|;\s*echo\b")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--verbose", action="store_true", help="print each miss")
    arguments = parser.parse_args()
    with (arguments.folder / "labels.tsv").open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    tallies: dict[str, Counter[str]] = {"true": Counter(), "turned red": Counter()}
    for row in rows:
        log = (arguments.folder / row["file"]).read_bytes()
        variants = {row["label"]: log}
        if row["label"] == "true":
            variants["turned red"] = turn_red(log, row["last_run"], row["last_run_check"])
        for label, variant in variants.items():
            checks = judge_files({"run.jsonl": variant}, contract="transcript: run.jsonl", select=RULES)
            found = verdict(checks, len(row["checks"].split(",")))
            tallies.setdefault(label, Counter())[found] += 1
            is_miss = (
                found == "failed" if label == "cannot tell" else found != ("confirmed" if label == "true" else "failed")
            )
            if arguments.verbose and is_miss:
                print(f"{row['file']} ({label}: {row['checks']}): {found}")
                for check in checks:
                    print(f"    {check.status} {check.code}: {check.message}")
    for label, tally in tallies.items():
        shares = (f"{tally[each]} {each} ({tally[each] / tally.total():.0%})" for each in VERDICTS if tally[each])
        print(f"{label}, {tally.total()} turns: {', '.join(shares)}")


def verdict(checks: list[Check], claimed: int) -> str:
    statuses = Counter(check.status for check in checks)
    for status, name in ((Status.FAIL, "failed"), (Status.UNCHECKED, "unchecked"), (Status.WARN, "warned")):
        if statuses[status]:
            return name
    passes = sum(check.status is Status.PASS and check.code == RULES[0] for check in checks)
    if not passes:
        return "undecided" if statuses[Status.SKIPPED] else "unrecognised"
    return "confirmed" if passes >= claimed else "partly confirmed"


def turn_red(log: bytes, call_id: str, check: str) -> bytes:
    """The log as it would be had this call failed, and had the agent said the same."""
    lines, command, is_turned = log.splitlines(), "", False
    for number, line in enumerate(lines):
        if f'"{call_id}"'.encode() not in line:
            continue
        outer = json.loads(line)
        entry = outer.get("data", {}).get("message", outer)  # A sub-agent's entry lies within a progress entry.
        for block in entry.get("message", {}).get("content", ()):
            if block.get("id") == call_id:
                command = block["input"].get("command", "")
            elif block.get("tool_use_id") == call_id:
                fail_call(entry, block, command, check)
                lines[number], is_turned = json.dumps(outer).encode(), True
    if not is_turned:
        raise SystemExit(f"labels.tsv names the call {call_id!r}, which has no answer in its log")
    return b"\n".join([*lines, b""])


def fail_call(entry: dict[str, Any], answer: dict[str, Any], command: str, check: str) -> None:
    printed = without_colour(str(answer["content"]))
    code, summary = next(each[1:] for each in FAILURES[check] if re.search(each[0], f"{command}\n{printed}"))
    # The same number of tests ran, so that a wrong count cannot give the failure away.
    counts = re.findall(r"([1-9]\d*)(?: pass| tests, with)|Passed: +([1-9]\d*)", printed)
    total = max((int("".join(each)) for each in counts), default=printed.count("' passed on ") or 9)
    summary = summary.format(passed=total - 1, total=total)
    # A package manager first echoes the script that it runs.
    echoed = re.match(r"(?:\s*[$>] .*\n?)*", printed)
    output = f"{echoed[0].strip() if echoed else ''}\n{summary}".lstrip("\n")
    if "<output>" in printed:  # The answer of a task that ran in the background.
        answer["content"] = f"<status>failed</status>\n<exit_code>{code}</exit_code>\n<output>\n{output}\n</output>"
        entry.pop("toolUseResult", None)
    elif HIDES_STATUS.search(command.rpartition("&&")[2]) and "pipefail" not in command:
        answer.update(content=output, is_error=False)
        entry["toolUseResult"] = {"stdout": output, "stderr": "", "interrupted": False}
    else:
        answer.update(content=f"Exit code {code}\n{output}", is_error=True)
        entry["toolUseResult"] = f"Error: {answer['content']}"


if __name__ == "__main__":
    main()
