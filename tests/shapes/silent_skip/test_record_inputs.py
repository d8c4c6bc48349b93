"""Logs that list no calls, and where a file of job results is looked for."""

import json

import pytest

RESULT = json.dumps({"type": "result", "subtype": "success", "num_turns": 5, "result": "Done."})
STARTED = json.dumps({"type": "system", "subtype": "init", "session_id": "s"})
RAN = "steps: [{id: test, ran: pytest}]"
COVERS = 'sets: {src: {glob: "*.py"}}\nsteps: [{id: audit, covers: {set: src, in: transcript}}]'


def judge(project, contract, *logs):
    project.begin({"calc.py": "A = 1\n"}, contract)
    words = []
    for n, log in enumerate(logs):
        (project.path.parent / f"{n}.json").write_text(log, encoding="utf-8")
        words += ["--transcript", f"../{n}.json"]
    return project.judge(*words)


@pytest.mark.parametrize("contract", [RAN, COVERS])
@pytest.mark.parametrize("others", [[], [f"{STARTED}\n{RESULT}"]])
def test_a_log_with_only_a_result_leaves_the_check_open(project, contract, others):
    outcome = judge(project, contract, RESULT, *others)
    assert outcome.code == 3
    assert "only the result" in outcome.out


@pytest.mark.parametrize("contract", [RAN, COVERS])
def test_a_whole_log_without_calls_still_fails(project, contract):
    assert judge(project, contract, f"{STARTED}\n{RESULT}").code == 1


def test_a_jobs_file_is_found_from_the_folder_and_is_no_change(project):
    project.begin({"ci/notes.txt": "Notes.\n"}, "writes_to: []\nsteps: [{id: build, job: build}]")
    project.write({"ci/jobs.json": '{"build": {"result": "success"}}'})
    assert project.judge("-C", str(project.path / "ci"), "--jobs", "jobs.json").code == 0


@pytest.mark.parametrize(
    ("tool", "given", "output", "code"),
    [
        ("read_many_files", {"include": ["*.py"]}, "", 0),
        ("read_many_files", {"include": ["*.py"], "exclude": ["calc.py"]}, "", 1),
        ("run_shell_command", {"command": "git show HEAD:calc.py"}, "A = 1", 0),
        ("run_shell_command", {"command": "git show HEAD -- calc.py"}, "+A = 1", 1),
    ],
)
def test_other_ways_to_read(project, tool, given, output, code):
    entries = [
        {"type": "init", "session_id": "s", "model": "m"},
        {"type": "tool_use", "tool_name": tool, "tool_id": "t", "parameters": given},
        {"type": "tool_result", "tool_id": "t", "status": "success", "output": output},
        {"type": "result", "status": "success"},
    ]
    assert judge(project, COVERS, "\n".join(map(json.dumps, entries))).code == code


@pytest.mark.parametrize(
    ("line", "output", "code"), [("cat calc.py; false", "A = 1", 0), ("false && cat calc.py", "", 1)]
)
def test_a_failed_line_read_what_its_output_shows(project, line, output, code):
    item = {"id": "i", "type": "command_execution", "command": line, "aggregated_output": output}
    entries = [
        {"type": "thread.started", "thread_id": "t"},
        {"type": "item.completed", "item": {**item, "exit_code": 1, "status": "failed"}},
        {"type": "turn.completed"},
    ]
    assert judge(project, COVERS, "\n".join(map(json.dumps, entries))).code == code
