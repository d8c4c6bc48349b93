"""Most commands of a long log are never parsed, and that changes no verdict."""

import json
import random

from denominator import api
from denominator.plugin import executions, required
from denominator.testing import judge_files

RUNS = {
    "pytest": ("4 passed in 0.1s", "1 failed, 3 passed in 0.1s", "no tests ran in 0.1s"),
    "pytest tests/test_a.py": ("2 passed in 0.1s", "1 failed, 1 passed in 0.1s", "1 error in 0.1s"),
    "pytest tests/test_b.py -k b": ("1 passed in 0.1s", "1 failed in 0.1s", "pytest: command not found"),
    "cd /elsewhere && pytest": ("4 passed in 0.1s", "4 failed in 0.1s"),
    "npx jest": ("Tests: 3 passed, 3 total", "Tests: 1 failed, 2 passed, 3 total"),
    "make ci": ("4 passed in 0.1s", "2 failed in 0.1s", "done"),
    "ruff check .": ("All checks passed!", "Found 1 error."),
    "sed -i s/a/b/ app.py": ("",),
    "git commit -am work": ("",),
    "git stash": ("",),
    "git stash && pytest; git stash pop": ("4 failed in 0.1s", "4 passed in 0.1s"),
    "git stash pop": ("",),
}
CLAIMS = ("All tests pass.", "All 4 tests pass.", "2 tests pass.", "pytest passes.", "Lint is clean.")


def judged(calls, claim):
    entries = [{"type": "system", "subtype": "init", "cwd": "/project"}]
    for at, (line, output, failed) in enumerate(calls):
        use = {"type": "tool_use", "id": str(at), "name": "Bash", "input": {"command": line}}
        answer = {"type": "tool_result", "tool_use_id": str(at), "content": output, "is_error": failed}
        entries += [
            {"type": kind, "message": {"content": [block]}, "session_id": "s"}
            for kind, block in (("assistant", use), ("user", answer))
        ]
    entries.append({"type": "result", "subtype": "success", "result": claim})
    files = {"app.py": "b = 1\n", "log.jsonl": "".join(json.dumps(entry) + "\n" for entry in entries)}
    contract = {"transcript": "log.jsonl", "steps": [{"id": "check", "ran": ["pytest", "ruff check"]}]}
    select = ["false-claim", "silent-skip", "verified-nothing"]
    checks = judge_files(files, {"app.py": "a = 1\n"}, contract=contract, select=select)
    return [(check.code, check.status, check.message) for check in checks]


def random_call(chance):
    line = chance.choice(list(RUNS))
    output, is_piped = chance.choice(RUNS[line]), chance.random() < 0.3
    failed = any(word in output for word in ("failed", "error", "not found"))
    return (f"{line} | tail", output, False) if is_piped else (line, output, failed)


def every_execution(run, transcript, mentioning, is_wanted, clears):
    return list(filter(is_wanted, executions.executions_of(run, mentioning)))


def test_the_verdicts_are_those_of_parsing_every_line(monkeypatch):
    chance = random.Random(7)
    logs = [([random_call(chance) for _ in range(chance.randint(2, 16))], chance.choice(CLAIMS)) for _ in range(120)]
    quick = [judged(*log) for log in logs]
    monkeypatch.setattr(required, "deciding_executions", every_execution)
    monkeypatch.setattr(api, "deciding_executions", every_execution)
    monkeypatch.setattr(executions._Stashes, "may_hold", lambda self, call: True)
    assert quick == [judged(*log) for log in logs]
    failures = {code for checks in quick for code, status, _ in checks if status == "fail"}
    assert {"false-claim/check-failed", "verified-nothing/narrow-rerun", "silent-skip/command-failed"} <= failures


def test_runs_that_passed_are_not_parsed(monkeypatch):
    parsed, parse = [], executions.executions_in
    monkeypatch.setattr(executions, "executions_in", lambda call: parsed.append(call.line) or parse(call))
    calls = [(f"pytest tests/test_{number}.py", "4 passed in 0.1s", False) for number in range(200)]
    checks = judged(calls, "All 4 tests pass.")
    assert ("false-claim/check-failed", "pass") in [check[:2] for check in checks]
    assert set(parsed) == {"pytest tests/test_199.py"}
