import json

import pytest

PASSED, FAILED = "9 passed in 0.2s", "2 failed, 7 passed in 0.2s"
GOOD, BAD = ("pytest", PASSED), ("pytest", FAILED, 1)
STASH, POP = ("git stash", "Saved working directory"), ("git stash pop", "Dropped refs/stash@{0}")
NO_DOC_TESTS = "running 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out"


def judge(project, ran, calls, sets=""):
    """A call is a path that was edited, or a shell line with its output and exit code."""
    contract = f"{sets}steps:\n  - {{id: test, ran: {json.dumps(ran)}}}\n"
    project.begin({"calc.py": "A = 1\n", ".gitignore": "build/\n"}, contract)
    project.write({"calc.py": "A = 2\n", "build/out.js": "1\n"})
    lines = [{"type": "system", "subtype": "init", "cwd": str(project.path)}]
    for n, call in enumerate(calls):
        use, result = {"name": "Edit", "input": {"file_path": f"{project.path}/{call}"}}, {"content": "Updated."}
        if isinstance(call, tuple):
            use = {"name": "Bash", "input": {"command": call[0]}}
            result = (
                {"content": f"Exit code {call[2]}\n{call[1]}", "is_error": True} if call[2:] else {"content": call[1]}
            )
        lines.append({"type": "assistant", "message": {"content": [{"type": "tool_use", "id": f"t{n}", **use}]}})
        lines.append(
            {"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": f"t{n}", **result}]}}
        )
    lines.append({"type": "result", "subtype": "success", "num_turns": 3})
    log = project.path.parent / "run.jsonl"
    log.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return project.judge("--transcript", str(log))


def findings(outcome):
    adverse = [check for check in outcome.checks() if check["status"] in ("fail", "warn", "unchecked")]
    return " ".join(each["code"].partition("/")[2] if each["status"] == "fail" else each["status"] for each in adverse)


@pytest.mark.parametrize(
    ("ran", "calls", "expected"),
    [
        ("pytest", ["calc.py", ("cd api && python -m pytest", PASSED), "README.md", "build/out.js"], ""),
        ("pytest", [GOOD, ("git checkout other -- calc.py", "")], "edited-after-run"),
        ("pytest", [GOOD, ("python -c \"open('calc.py', 'w').write('A')\"", "")], "edited-after-run"),
        ("pytest", [GOOD, ("python - <<'E'\np = Path('calc.py')\np.write_text('A')\nE", "")], "edited-after-run"),
        ("pytest", [GOOD, ("git restore --staged calc.py; python -c \"open('calc.py').read()\"", "")], ""),
        ("pytest", [("echo pytest; pytest --version", "pytest 9")], "command-never-ran"),
        ("pytest", [("ruff check . && pytest", "Found 1 error.", 1)], "command-never-ran"),
        ("pytest", [("pytest && git push", f"{PASSED}\nrejected", 1)], ""),
        ("pytest", [GOOD, ("pytest --cov", f"Coverage is too low\n{PASSED}", 1)], "command-failed"),
        ("pytest", [("uv run pytest", "3 passed in 0.1s"), ("pytest", "sh: pytest: command not found", 127)], ""),
        ("ruff check", [("ruff check . && pytest", FAILED, 1)], "warn"),
        ("pytest", [BAD, GOOD, BAD, GOOD], ""),
        ("pytest", ["calc.py", GOOD, STASH, BAD, POP], ""),
        ("pytest", ["calc.py", GOOD, ("git stash -q && pytest; git stash pop", FAILED)], ""),
        ("pytest", ["calc.py", GOOD, ("git stash push -m old -- calc.py", ""), BAD, POP], ""),
        ("pytest", [("sed -i s/1/2/ calc.py", ""), GOOD, STASH, BAD, POP], ""),
        ("pytest", ["calc.py", GOOD, ("git stash -um 'old code'", ""), BAD, POP], ""),
        ("pytest", ["calc.py", GOOD, ("git stash save old", ""), BAD, ("git stash apply", "")], ""),
        ("pytest", ["calc.py", BAD, STASH, GOOD, POP], "command-failed"),
        ("pytest", ["calc.py", STASH, GOOD, POP], "command-never-ran"),
        ("ruff check", ["calc.py", ("ruff check", ""), STASH, ("ruff check", "", 1), POP], ""),
        ("git fetch", ["calc.py", STASH, ("git fetch", ""), POP], ""),
        ("pytest", [STASH, "calc.py", GOOD, POP], ""),
        ("pytest", ["calc.py", STASH, "calc.py", GOOD, POP], ""),
        ("pytest", ["calc.py", STASH, GOOD], ""),
        ("pytest", ["calc.py", ("git commit -am fix", ""), STASH, GOOD, POP], ""),
        ("pytest", ["calc.py", ("git stash --keep-index", ""), GOOD, POP], ""),
        ("pytest", ["calc.py", ("git stash push other.py", ""), GOOD, POP], ""),
        ("pytest", ["calc.py", ("git stash", "No local changes to save"), GOOD, POP], ""),
        ("pytest", ["calc.py", ("git stash list", ""), GOOD, POP], "edited-after-run"),
        ("pytest", ["calc.py", GOOD, ("cd /srv/baseline && pytest", FAILED, 1)], ""),
        ("pytest", ["calc.py", BAD, ("cd /srv/baseline && pytest", PASSED)], "unchecked"),
        ("pytest", ["calc.py", ("cd /srv/other && pytest", PASSED)], "unchecked"),
        ("pytest", ["calc.py", ("cd /srv/other && pytest", FAILED, 1)], "command-failed"),
        ("pytest", ["calc.py", ("cd /srv/other && pytest", PASSED), GOOD], ""),
        ("cd /srv/other && pytest", ["calc.py", ("cd /srv/other && pytest", PASSED)], ""),
        ("pytest", [GOOD, BAD, GOOD, BAD], "command-failed"),
        ("pytest", [GOOD, BAD, ("pytest", "no tests ran in 0.1s")], "no-tests-ran"),
        ("pytest", [("pytest || true", FAILED)], "masked-failure"),
        ("pytest", [("for d in a b; do pytest $d; done", f"{FAILED}\n{PASSED}")], "masked-failure"),
        ("pytest", [("pytest | head -1", "collecting")], "unchecked"),
        ("pytest", [("true || pytest", "")], "unchecked"),
        ("pytest", [("pytest > out.log; tail -1 out.log", PASSED)], ""),
        ("pytest", [("pytest", "9 skipped in 0.1s")], "no-tests-ran"),
        ("pytest", [GOOD, ("pytest -k typo", "9 deselected in 0.1s", 5)], ""),
        ("pytest", [BAD, ("pytest --lf", PASSED)], "narrow-rerun"),
        ("pytest", [("pytest tests/", FAILED, 1), ("pytest -q tests/test_a.py", PASSED)], "narrow-rerun"),
        ("pytest", [BAD, ("pytest -k a", PASSED), ("pytest -x tests/", PASSED)], ""),
        ("pytest", [("pytest", "pytest: command not found", 127), ("uv run pytest a.py", PASSED)], ""),
        ("pytest", [("pytest a.py", FAILED, 1), ("pytest b.py", PASSED)], "warn"),
        ("pytest", [("pytest && sed -i s/1/2/ calc.py", PASSED)], "edited-after-run"),
        ("pytest", [GOOD, ("cat > calc.py <<EOF\nA = 2\nEOF", "")], "edited-after-run"),
        ("pytest", [GOOD, ("git apply /tmp/fix.patch", "")], "edited-after-run"),
        ("pytest", [GOOD, ("rm -rf build; cp calc.py /tmp/; sed -n 1p calc.py; git commit -am 'a > b'", "")], ""),
        ("pytest tests/api", [("pytest -x ./tests/api/", PASSED)], ""),
        ("pytest tests/api", [GOOD], "command-never-ran"),
        ("npm test", [("npm run test -- --ci", "Tests: 2 passed, 2 total")], ""),
        ("npm test", [("npm install test; npm run test:unit", "")], "command-never-ran"),
        ("./scripts/check.sh", [("bash scripts/check.sh", "")], ""),
        ("make test", [("make lint test", "")], ""),
        ("cargo test", [("cargo test 2>&1 | tail -5", NO_DOC_TESTS)], "unchecked"),
        ("go test", [("go test ./... | tail -3", "ok  \tshop\t0.1s [no tests to run]")], "no-tests-ran"),
    ],
)
def test_what_the_transcript_shows(project, ran, calls, expected):
    assert findings(judge(project, ran, calls)) == expected


def test_each_member_is_counted(project):
    outcome = judge(project, "pytest {area}", [("pytest api", PASSED)], "sets: {area: [api, web]}\n")
    check = outcome.only("silent-skip/command-never-ran")
    assert (check["expected"], check["observed"], check["missing"]) == (2, 1, ["web"])


def test_without_a_record_it_is_unchecked(project):
    project.begin(contract="steps:\n  - {id: test, ran: pytest}\n")
    assert findings(project.judge()) == "unchecked"


def test_a_step_record_holds_until_code_changes(project):
    project.begin({"calc.py": "A = 1\n"}, "steps:\n  - {id: test, ran: git status}\n")
    project.detect("start")
    assert project.spawn("step", "test", "--", "git", "status").code == 0
    project.write({"README.md": "More words.\n"})
    assert findings(project.judge()) == ""
    project.write({"calc.py": "A = 2\n"})
    assert findings(project.judge()) == "edited-after-run"


@pytest.mark.parametrize(("said", "code"), [(PASSED, 0), (FAILED, 1), ("9 skipped in 0.1s", 1), ("0 passing (1ms)", 1)])
def test_verify_reads_the_summary(project, said, code):
    project.begin({"test.sh": f"echo '{said}'\n"}, "steps:\n  - {id: test, verify: {run: sh test.sh}}\n")
    assert project.judge().code == code


def test_the_checkout_under_another_spelling_is_not_elsewhere(project):
    assert judge(project, "pytest", ["calc.py", (f"cd /c/work/{project.path.name}/api && pytest", PASSED)]).code == 0


def test_a_run_on_stashed_work_is_named_as_the_cause(project):
    outcome = judge(project, "pytest", ["calc.py", STASH, GOOD, POP])
    assert "only while the work was stashed" in outcome.only("silent-skip/command-never-ran")["message"]


@pytest.mark.parametrize(("passed", "verify", "code"), [(0, "", 1), (3, ", contains: 'ok. 3 passed'", 0)])
def test_verify_reads_through_a_terminals_codes(project, passed, verify, code):
    said = f"test result: \x1b[32mok\x1b(B\x1b[m. {passed} passed; 0 failed; 0 ignored"
    project.begin({"test.sh": f"echo '{said}'\n"}, f"steps: [{{id: test, verify: {{run: sh test.sh{verify}}}}}]")
    assert project.judge().code == code
