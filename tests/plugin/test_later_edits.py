"""What counts as an edit after the last test run."""

import json
import os
import time
from datetime import UTC, datetime

import pytest

from denominator.plugin import executions
from denominator.testing import judge_files

GOOD, EDIT = ("pytest", "9 passed in 0.2s"), ("sed -i s/1/2/ calc.py", "")
CONTRACT = "steps:\n  - {id: test, ran: pytest}\n"


def log_of(calls, cwd="/project", start=None):
    """With `start`, a call begins every ten seconds and takes five."""
    entries = [{"type": "system", "subtype": "init", "cwd": str(cwd)}]
    for at, (line, output, *failed) in enumerate(calls):
        use = {"type": "tool_use", "id": str(at), "name": "Bash", "input": {"command": line}}
        answer = {"type": "tool_result", "tool_use_id": str(at), "content": output, "is_error": bool(failed)}
        for kind, block, offset in (("assistant", use, 0), ("user", answer, 5)):
            stamp = start and datetime.fromtimestamp(start + 10 * at + offset, UTC).isoformat()
            entries.append({"type": kind, "message": {"content": [block]}, "session_id": "s", "timestamp": stamp})
    entries.append({"type": "result", "subtype": "success", "result": "Done."})
    return "".join(json.dumps(entry) + "\n" for entry in entries)


def adverse(*logs):
    named = {f"{at}.log": log for at, log in enumerate(logs)}
    contract = {"transcript": list(named), "steps": [{"id": "test", "ran": "pytest"}]}
    files = {"calc.py": "A = 2\n", "README.md": "Words.\n", "uv.lock": "", **named}
    select = ["silent-skip/command-failed", "verified-nothing/edited-after-run", "verified-nothing/narrow-rerun"]
    checks = judge_files(files, {"calc.py": "A = 1\n"}, contract=contract, select=select)
    return " ".join(check.status for check in checks if check.status != "pass")


def after_the_run(later):
    return adverse(log_of([EDIT, GOOD, later if isinstance(later, tuple) else (later, "")]))


@pytest.mark.parametrize(
    "later",
    [
        *("git reset --hard", "git reset --hard HEAD~1", "git -C . stash -u", "git stash; git stash drop"),
        *("git checkout .", "git checkout calc.py", "git restore .", "git switch main", "git stash pop"),
        *("git revert HEAD", "git merge other", "git rebase main", "git cherry-pick abc", "git apply -R x.diff"),
        *("cargo fmt", "gofmt -w .", "npx prettier --write .", "npm run lint:fix", "make format"),
        "git commit -am x && git checkout HEAD~1 -- .",
        ("eslint --fix .", "1 problem", 1),
        ("ruff format .", "1 file reformatted, 2 files left unchanged"),
        ("ruff check --fix", "Found 1 error (1 fixed, 0 remaining)."),
        ("git pull", "Fast-forward\n calc.py | 2 +-\n 1 file changed"),
        ("git merge other", "CONFLICT (content): calc.py", 1),
    ],
)
def test_an_edit(later):
    assert after_the_run(later) == "fail"


@pytest.mark.parametrize(
    "later",
    [
        *("python tools/rename.py", "./fix.sh", "bash /tmp/fix.sh", "uv run fix.py", "npm run codegen", "git pull -q"),
        *("node -e \"fs.writeFileSync(p, '')\"", "python - <<'E'\nopen(name, 'w').write('')\nE"),
        *(
            "git ls-files | xargs sed -i s/a/b/",
            "find . -exec sed -i s/a/b/ {} +",
            "git commit -am x; git reset --hard",
        ),
    ],
)
def test_the_record_cannot_tell(later):
    assert after_the_run(later) == "unchecked"


@pytest.mark.parametrize(
    "later",
    [
        *("git add -A && git commit -m 'git reset --hard' && git push", "git stash list", "git reset HEAD calc.py"),
        *("git stash && ls; git stash pop", "git checkout -b fix", "git switch main; ls; git switch -"),
        *("git checkout -- README.md uv.lock", "git restore --staged .", "cd /srv/copy && git reset --hard"),
        *("ruff format --check .", "black --diff .", "gofmt -l .", "prettier .", "prettier --write README.md"),
        *("npm run format:check", "npm run build", "python -c 'print(1)'", "python -m json.tool a.json", "cat fix.sh"),
        *(".venv/bin/mypy .", "python -c \"open('notes.md', 'w')\"", "git merge other; git merge --abort"),
        "git switch -c fix; git switch main; git switch fix",
        ("ruff format .", "3 files left unchanged"),
        ("ruff check --fix .", "All checks passed!"),
        ("prettier -w .", "a.js 12ms (unchanged)"),
        ("git stash", "No local changes to save"),
        ("git pull", "Already up to date."),
        ("git pull", "Fast-forward\n README.md | 2 +-\n 1 file changed"),
        ("git switch nowhere", "fatal: invalid reference", 1),
    ],
)
def test_no_edit(later):
    assert after_the_run(later) == ""


def test_logs_are_in_the_order_of_their_stamps_or_else_as_named():
    assert adverse(log_of([GOOD]), log_of([EDIT])) == "fail"
    assert adverse(log_of([EDIT]), log_of([GOOD])) == ""
    assert adverse(log_of([EDIT], start=2000), log_of([GOOD], start=1000)) == "fail"
    assert adverse(log_of([GOOD], start=2000), log_of([EDIT], start=1000)) == ""


@pytest.mark.parametrize(
    ("line", "written", "code"),
    [("python fix.py", -5, 0), ("python fix.py", 12, 1), ("python fix.py", 60, 3), ("cargo fmt", -5, 0)],
)
def test_the_times_of_the_files_decide(project, line, written, code):
    project.begin({"calc.py": "A = 1\n"}, CONTRACT)
    project.write({"calc.py": "A = 2\n"})
    start = time.time() - 100
    for path in project.path.iterdir():
        os.utime(path, (start, start + (written if path.name == "calc.py" else -50)))
    log = project.path.parent / "run.jsonl"
    log.write_text(log_of([GOOD, (line, "")], project.path, start))
    assert project.judge("--transcript", str(log)).code == code


@pytest.mark.parametrize(
    ("age", "calls", "status"), [(60, [], "warn"), (60, [GOOD, EDIT], "fail"), (-60, [GOOD, EDIT], "")]
)
def test_a_report_from_before_the_last_edit(project, age, calls, status):
    project.begin({"calc.py": "A = 1\n"}, "steps:\n  - {id: test, tests: {report: junit.xml}}\n")
    project.write({"calc.py": "A = 2\n", "junit.xml": '<testsuite><testcase name="a"/></testsuite>'})
    os.utime(project.path / "junit.xml", (0, time.time() - age))
    log = project.path.parent / "run.jsonl"
    log.write_text(log_of(calls, project.path))
    checks = project.judge(*(["--transcript", str(log)] if calls else [])).checks()
    assert "".join(each["status"] for each in checks if each["code"].endswith("stale-test-report")) == status


@pytest.mark.parametrize(("answer", "expected"), [([], "fail"), ([("cat a.py; pytest -q", "9 passed in 1s")], "")])
def test_runs_that_cannot_answer_an_early_failure_are_not_parsed(monkeypatch, answer, expected):
    parsed, parse = [], executions.executions_in
    monkeypatch.setattr(executions, "executions_in", lambda call: parsed.append(call) or parse(call))
    narrow = [(f"pytest tests/test_{number}.py -q", "1 passed in 1s") for number in range(600)]
    assert adverse(log_of([("pytest", "1 failed in 1s", 1), *narrow[:200], *answer, *narrow[200:]])) == expected
    assert len(parsed) < 210
