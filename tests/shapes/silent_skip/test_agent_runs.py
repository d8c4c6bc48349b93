import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.evidence.shell import commands_of
from denominator.shapes.silent_skip._viewing import shown_by, viewer_of

CALC = {"calc.py": "def add(a, b):\n    return a - b\n"}
SOURCES = {f"src/{name}.py": "".join(f"{name}{n} = {n}\n" for n in range(30)) for name in "abc"}
AUDIT = 'sets: {src: {glob: "src/{src}.py"}}\nsteps:\n  - {id: audit, covers: {set: src, in: transcript}}\n'
JOB = "steps:\n  - {id: build, job: build}\n"


def bash(command, **answer):
    return "Bash", {"command": command}, answer


def background(command):
    return "Bash", {"command": command, "run_in_background": True}, {"detail": {"backgroundTaskId": "b1"}}


def edit(path):
    return "Edit", {"file_path": str(path)}, {}


def read(path, **extent):
    return "Read", {"file_path": str(path), **extent}, {}


def log(project, *calls, name="run.jsonl", cwd=None, **ending):
    """Write a Claude stream beside the project, and return the options that name it."""
    lines = [{"type": "system", "subtype": "init", "cwd": str(cwd or project.path)}]
    for n, (tool, arguments, answer) in enumerate(calls):
        use = {"type": "tool_use", "id": f"t{n}", "name": tool, "input": arguments}
        failed = answer.get("failed", False)
        result = {"type": "tool_result", "tool_use_id": f"t{n}", "content": "Exit code 1" * failed, "is_error": failed}
        lines.append({"type": "assistant", "message": {"content": [use]}})
        lines.append({"type": "user", "message": {"content": [result]}, "tool_use_result": answer.get("detail")})
    lines.append({"type": "result", "subtype": "success", "is_error": False, "num_turns": 2, "result": "Ok.", **ending})
    path = project.path.parent / name
    path.write_text("".join(json.dumps({**line, "session_id": "s"}) + "\n" for line in lines))
    return "--transcript", str(path)


def test_a_job_is_judged_by_its_outcome_or_result(project):
    project.begin(contract=JOB)
    for entry, code in [
        ({"outcome": "success", "conclusion": "success"}, 0),
        ({"result": "success"}, 0),
        ({"outcome": "failure", "conclusion": "success"}, 1),
        ({"result": "skipped"}, 1),
        ({"result": "cancelled"}, 1),
        ({"conclusion": "success"}, 3),
    ]:
        outcome = project.judge("--jobs", json.dumps({"build": {**entry, "outputs": {"key": "hidden-value"}}}))
        assert outcome.code == code, entry
        assert "hidden-value" not in outcome.out
    assert project.judge().code == 3
    assert "`biuld`" in project.judge("--jobs", '{"biuld": {}}').only("silent-skip/job")["remedy"]
    (project.path.parent / "jobs.json").write_text('{"build": {"result": "success"}}', encoding="utf-16")
    assert project.judge("--jobs", "../jobs.json").code == 0


def test_malformed_jobs_are_bad_usage_and_are_not_quoted(project):
    project.begin(contract=JOB)
    for text in ['{"build": {"outputs": "hidden-value"', '["hidden-value"]', "hidden-value", "[" * 100_000]:
        outcome = project.judge("--jobs", text)
        assert outcome.code == 2
        assert "--jobs" in outcome.err
        assert "hidden-value" not in outcome.err


def test_only_the_last_ending_fails(project):
    project.begin(CALC)
    broken = log(project, bash("ls"), name="1.jsonl", subtype="error_max_turns", is_error=True)
    whole = log(project, bash("ls"), name="2.jsonl")
    assert project.judge(*whole, *broken).codes() == ["silent-skip/agent-unfinished"]
    retried = project.judge(*broken, *whole)
    assert (retried.code, retried.codes("warn")) == (0, ["silent-skip/agent-unfinished"])


def test_a_missing_log_fails_only_if_the_contract_names_it(project):
    project.begin(CALC)
    assert project.judge("--transcript", "absent.jsonl").code == 3
    project.write({"step.yaml": "transcript: run.jsonl\n"})
    assert project.judge().codes() == ["silent-skip/agent-never-started"]
    project.write({"run.jsonl": '{"hello": 1}\n'})
    assert project.judge().code == 3


def test_background_work_fails_only_if_it_has_an_unseen_result(project):
    project.begin(CALC)
    for calls, status in [
        ([background("uv run pytest -q")], "fail"),
        ([background("npm run build")], "fail"),
        ([bash("nohup pytest > out.log 2>&1 &")], "fail"),
        ([background("npm run dev")], "warn"),
        ([background("npx jest --watch")], "warn"),
        ([background("npm run build && npm start")], "warn"),
        ([background("pytest > out.log"), bash("tail out.log")], "warn"),
        ([background("pytest"), bash("pytest -q")], "warn"),
    ]:
        assert project.judge(*log(project, *calls)).codes(status) == ["silent-skip/left-running"], calls


def test_denials_explain_a_failure_and_never_make_one(project):
    project.begin(CALC)
    denials = [{"tool_name": "Bash", "tool_use_id": "x", "tool_input": {"command": "git push"}}]
    assert project.judge(*log(project, bash("ls"), permission_denials=denials)).code == 0
    project.write({"step.yaml": "steps:\n  - {id: notes, produces: NOTES.md}\n"})
    note = project.judge(*log(project, bash("ls"), permission_denials=denials)).report["notes"][0]
    assert "likely cause" in note
    assert "git push" in note


def test_edits_outside_the_checkout(project):
    project.begin(CALC)
    here, link, twin = edit("/ci/repo/calc.py"), project.path.parent / "link", project.path.parent / "twin"
    link.symlink_to(project.path)
    project.git("worktree", "add", "-q", str(twin), "main")
    for calls, cwd, status in [
        ([edit("/home/dev/main/calc.py"), here], "/ci/repo", "fail"),
        ([edit("/home/dev/main/new.py")], "/ci/repo", "fail"),
        ([edit("/ci/repo/calc.py")], "/ci/repo/.claude/worktrees/fix", "fail"),
        ([edit(twin / "calc.py")], None, "fail"),
        ([edit(twin / "calc.py")], twin, "fail"),
        ([edit("/home/dev/main/calc.py")], ".", "fail"),
        ([edit("/home/dev/library/README.md"), here], "/ci/repo", "warn"),
        ([edit("/home/dev/.bashrc")], "/ci/repo", "warn"),
        ([edit("/tmp/calc.py"), edit("/tmp/try/calc.py")], "/ci/repo", "pass"),
        ([edit("/home/dev/.claude/plans/calc.py")], "/ci/repo", "pass"),
        ([edit(link / "calc.py")], None, "pass"),
        ([here], "/ci/repo", "pass"),
    ]:
        checks = project.judge(*log(project, *calls, cwd=cwd)).checks(code="wrong-target/other-checkout")
        assert [check["status"] for check in checks] == [status], calls


def test_what_the_shell_shows_whole(project):
    project.begin(SOURCES, AUDIT)
    for line, count in [
        ("cat src/*.py", 3),
        ("cd src && nl -ba a.py | sed -n '1,200p'; bat ./b.py", 2),
        ('for f in src/[ab].py; do echo "$f"; cat "$f"; done', 2),
        ("cat src/{a,c}.py 2>/dev/null", 2),
        ("head -n 30 src/a.py; head src/b.py; tail -n +1 src/c.py", 2),
        ("head -20 src/a.py; tail -10 src/a.py", 1),
        ("cat src/*.py | head -70", 2),
        ("find src -name '*.py' | head -2 | xargs cat", 2),
        ("find . -name '*.py' -exec cat {} +", 3),
        ("git ls-files '*.py' | while read f; do cat $f; done", 3),
        ("for f in $(ls src/*.py); do cat $f; done", 3),
        ("ls src; grep -n a src/*.py; cat src/a.py | wc -l; cat src/b.py > x; echo cat src/c.py", 0),
    ]:
        checks = project.judge(*log(project, bash(line))).checks(code="silent-skip/not-covered")
        assert [check["observed"] for check in checks] == [count], line


def test_a_change_of_folder_lasts_into_later_calls(project):
    project.begin(SOURCES, AUDIT)
    assert project.judge(*log(project, bash("cd src"), bash("cat a.py b.py"), bash("cd .. && cat src/c.py"))).code == 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (bash("ls src | head -2"), "`ls src | head -2` cut the list"),
        (bash("head -5 src/c.py"), "`head -5 src/c.py` showed 5 of the 30 lines"),
        (read("src/c.py", offset=1, limit=10), "showed 10 of the 30 lines of src/c.py"),
        (bash("cat src/c.py", failed=True), "read 2 of 3"),
    ],
)
def test_the_finding_points_at_what_bounded_the_reading(project, call, cause):
    project.begin(SOURCES, AUDIT)
    halves = read("src/a.py", limit=20), read("src/a.py", offset=21, limit=20)
    check = project.judge(*log(project, *halves, edit("src/b.py"), call)).only("silent-skip/not-covered")
    assert check["missing"] == ["c"]
    assert cause in check["message"]


def test_files_and_the_transcript_cover_a_set_together(project):
    project.begin(SOURCES, AUDIT.replace("in: transcript", "in: [transcript, audit.md]")).write({"audit.md": "a, b\n"})
    assert project.judge().code == 3
    assert project.judge(*log(project, read("src/c.py"))).code == 0


@given(st.integers(1, 40), st.integers(0, 40), st.integers(1, 40))
def test_a_pipeline_cuts_lines_as_slices_do(length, head, tail):
    command = commands_of(f"cat f | head -n {head} | tail -{tail}")[0]
    spans = shown_by(command, viewer_of(command.argv), [("f", range(length))])
    assert [line for _, lines in spans for line in lines] == list(range(length))[:head][-tail:]


def test_each_contract_names_its_transcripts_with_its_own_sets(project):
    contracts = {f"{name}.yaml": f"sets: {{{name}: {name}}}\ntranscript: '{{{name}}}.jsonl'\n" for name in "ab"}
    project.begin(contracts)
    for name in "ab":
        log(project, name=f"project/{name}.jsonl")
    outcome = project.judge("--contract", "a.yaml", "--contract", "b.yaml")
    assert (outcome.code, len(outcome.checks("pass", "silent-skip/agent-never-started"))) == (0, 2)
