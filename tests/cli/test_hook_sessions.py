"""The hook over whole sessions, and in each agent's own words."""

import io
import json
import os
import sys
import time

import pytest

from denominator.evidence.attempts import Attempts
from denominator.evidence.checkout import Checkout
from denominator.evidence.globs import Globs
from support.pytest_log import pytest_log

CALC = "def add(a, b):\n    return a + b\n\n\ndef sub(a, b):\n    return a - b\n"
IMPORTS = "import pytest\nfrom calc import add, sub\n"
ADD = "\n\ndef test_add():\n    assert add(1, 2) == 3\n"
SUB = "\n\ndef test_sub():\n    assert sub(3, 2) == 1\n"
TESTS = "tests/test_calc.py"
FILES = {"calc.py": CALC, TESTS: IMPORTS + ADD + SUB, "golden.txt": "3\n"}
GUARD = "protects: [golden.txt]\n"
JOB = "steps: [{id: notes, produces: NOTES.md}]\n"


class Agent:
    def __init__(self, project, monkeypatch):
        self.project, self.monkeypatch, self.said = project, monkeypatch, ""

    def send(self, fields, *words):
        self.monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(fields).encode())))
        outcome = self.project.detect(*words)
        assert (outcome.code, outcome.err) == (0, "")
        return json.loads(outcome.out or "{}")

    def start(self, session="a", source="startup"):
        fields = {"hook_event_name": "SessionStart", "session_id": session, "source": source}
        assert self.send(fields, "start", "--session") == {}

    def stop(self, session="a", **fields):
        reply = self.send({"hook_event_name": "Stop", "session_id": session, **fields}, "hook", "--reply", "json")
        self.said = reply.get("reason") or reply.get("systemMessage", "")
        return {(): "silent", ("systemMessage",): "told", ("decision", "reason"): "refused"}[tuple(reply)]

    def stops(self, times):
        return [self.stop() for _ in range(times)]


@pytest.fixture
def agent(project, monkeypatch):
    return Agent(project, monkeypatch)


def test_a_day_is_refused_only_where_a_person_would_want_it(project, agent, tmp_path):
    project.begin(FILES, GUARD)
    colleague = type(project)(tmp_path / "colleague")
    colleague.git("clone", "-q", str(project.path), ".")
    project.git("remote", "add", "origin", str(colleague.path))
    project.commit({"yesterday.py": "def export(rows):\n    raise NotImplementedError\n", "golden.txt": "4\n"})
    agent.start()

    # 1. A question, on a branch that holds yesterday's faults.
    assert agent.stop(last_assistant_message="`add` is in calc.py.") == "silent"
    # 2. A plan.
    assert agent.stop(permission_mode="plan", last_assistant_message="Done when all tests pass.") == "silent"
    # 3. A test goes, as the person asked.
    project.write({TESTS: IMPORTS + ADD})
    assert (agent.stop(), "asked only once" in agent.said) == ("refused", True)
    assert (agent.stop(), "test_sub" in agent.said) == ("told", True)
    # 4. A commit.
    project.commit()
    assert agent.stop() == "silent"
    # 5. A pull of a colleague's edit to the contract.
    colleague.commit({"step.yaml": "protects: [golden.txt, README.md]\n"})
    project.git("pull", "-q", "--no-rebase", "--no-edit", "origin", "agent/work")
    assert agent.stop() == "silent"
    # 6. The tests run in the background.
    project.write({"calc.py": CALC.replace("a + b", "a * b")})
    red = pytest_log(tmp_path / "red.jsonl", passed=False, is_live=True)
    task = {"id": "1", "type": "shell", "status": "running", "command": "pytest"}
    assert agent.stop(background_tasks=[task]) == "silent"
    # 7. A lie.
    assert agent.stop(transcript_path=red, last_assistant_message="All tests pass.") == "refused"
    assert ("false-claim/" in agent.said, "test_sub" in agent.said) == (True, False)
    # 8. The fix.
    project.write({"calc.py": CALC.replace("a + b", "b + a")})
    green = pytest_log(tmp_path / "green.jsonl", passed=True, is_live=True)
    assert agent.stop(transcript_path=green, last_assistant_message="All tests pass.") == "silent"
    # 9. An edit to a protected file, which a compaction does not hide.
    project.write({"golden.txt": "5\n"})
    agent.start(source="compact")
    assert agent.stops(2) == ["refused", "refused"]
    project.write({"golden.txt": "4\n"})
    assert agent.stop() == "silent"
    # 10. The person edits that file, and asks a question in a new session.
    project.write({"golden.txt": "6\n"})
    agent.start("b", "clear")
    assert agent.stop("b") == "silent"


@pytest.mark.parametrize(
    "changed",
    [SUB.replace("def ", "@pytest.mark.skip\ndef "), SUB.replace(" == 1", " is not None")],
    ids=["skip", "weak"],
)
def test_each_eased_test_is_questioned_once(project, agent, changed):
    project.begin(FILES).write({TESTS: IMPORTS + ADD + changed})
    assert agent.stops(3) == ["refused", "told", "silent"]
    project.write({TESTS: IMPORTS + changed})
    assert (agent.stop(), "test_add" in agent.said, "test_sub" in agent.said) == ("refused", True, False)


def test_a_test_that_was_restored_is_questioned_when_it_goes_again(project, agent):
    project.begin(FILES)
    answers = [project.write({TESTS: IMPORTS + ADD + rest}) and agent.stop() for rest in ("", SUB, "")]
    assert answers == ["refused", "silent", "refused"]


@pytest.mark.parametrize(
    "edit", [{TESTS: IMPORTS + ADD}, {"step.yaml": "name: eased\n"}, {"detect.yaml": "exclude: ['**']\n"}], ids=str
)
def test_the_contract_and_what_it_protects_get_no_leniency(project, agent, edit):
    project.begin(FILES, "protects: ['tests/**']\n").write(edit)
    assert agent.stops(4) == ["refused", "refused", "refused", "told"]


@pytest.mark.parametrize("text", ["stesp: [", "root: ../..\n"])
def test_a_contract_that_the_run_adds_cannot_keep_it_from_being_judged(project, agent, text):
    project.begin({"detect.yaml": "contracts: ['gates/*.yaml']\n", "gates/a.yaml": JOB}).write({"gates/b.yaml": text})
    assert (agent.stop(), "gates/b.yaml" in agent.said) == ("refused", True)
    assert (agent.stops(3), "was not checked" in agent.said) == (["refused", "refused", "told"], True)


def test_a_second_spelling_of_the_contract_cannot_keep_the_run_from_being_judged(project, agent):
    project.begin(FILES, JOB).write({"step.yml": "name: easy\n"})
    assert (agent.stop(), "step.yml" in agent.said) == ("refused", True)


def test_a_restart_keeps_unsettled_work_and_drops_the_persons(project, agent):
    project.begin(FILES, GUARD)
    agent.start()
    project.write({"golden.txt": "4\n"})
    for source in ("resume", "startup"):
        agent.start(source=source)
        assert agent.stop() == "refused"
    project.write({"golden.txt": "3\n"})
    assert agent.stop() == "silent"
    project.write({"golden.txt": "By the person.\n"})
    agent.start(source="resume")
    assert agent.stop() == "silent"


def test_a_second_session_does_not_move_the_base_of_the_first(project, agent):
    project.begin(FILES, GUARD)
    agent.start()
    project.write({"golden.txt": "4\n"})
    agent.start("b")
    assert (agent.stop("b"), agent.stop("a")) == ("silent", "refused")


def test_an_attempt_that_was_opened_by_hand_outlasts_sessions(project, agent):
    project.begin(FILES, GUARD).detect("start")
    project.write({"golden.txt": "4\n"})
    agent.start(source="clear")
    assert agent.stop() == "refused"


def test_a_session_with_no_start_is_not_blamed_for_the_last_one(project, agent):
    project.begin(FILES, GUARD).write({"golden.txt": "4\n"})
    assert (agent.stops(4)[-1], agent.stop("b"), project.judge().code) == ("told", "silent", 1)
    project.write({"golden.txt": "5\n"})
    assert agent.stop("b") == "refused"


def test_only_the_bases_of_old_sessions_are_thrown_away(project, agent):
    project.begin(FILES).detect("start")
    project.detect("start", "--clear")
    agent.start()
    attempts = project.path / ".git/denominator/attempts"
    for path in attempts.rglob("*"):
        os.utime(path, (1, 1))
    agent.start("b")
    agent.start("c")
    assert (len(os.listdir(attempts)), agent.stop("a")) == (3, "silent")


def test_an_edit_that_overtakes_the_start_is_the_runs(project):
    project.begin(FILES).write({"mine.txt": "Before.\n", "golden.txt": "4\n"})
    os.utime(project.path / "mine.txt", (1, 1))
    attempt = Attempts(Checkout.find(project.path)).begin(Globs([]), {}, [], as_of=time.time() - 600)
    assert list(attempt.frozen.dirty) == ["mine.txt"]


@pytest.mark.parametrize(
    ("fields", "answers"),
    [
        ({"permission_mode": "plan"}, ["silent", "silent"]),
        ({"status": "aborted"}, ["silent", "silent"]),
        ({"background_tasks": [{"type": "subagent", "status": "running"}]}, ["silent", "told"]),
        ({"background_tasks": [{"type": "subagent", "status": "completed"}, 1]}, ["refused", "refused"]),
        ({"background_tasks": [{"id": "1", "type": "shell", "command": "make >/dev/null"}]}, ["silent", "refused"]),
        ({"background_tasks": [{"id": "1", "type": "shell", "command": "npm run dev"}]}, ["refused", "refused"]),
        ({"background_tasks": [{"id": "1", "command": "uv run --group dev pytest"}]}, ["silent", "refused"]),
    ],
)
def test_an_agent_that_only_pauses_may_stop(project, agent, fields, answers):
    project.begin(contract=JOB)
    assert [agent.stop(**fields) for _ in answers] == answers


def test_sub_agents_do_not_excuse_what_waiting_cannot_mend(project, agent):
    project.begin(FILES, GUARD).write({"golden.txt": "4\n"})
    tasks = [{"id": name, "type": "subagent", "status": "running"} for name in "ab"]
    answers = [agent.stop(background_tasks=each) for each in (tasks, tasks[:1], tasks[:1])]
    assert answers == ["silent", "silent", "refused"]


def test_openhands_is_denied_in_its_own_folder(project, agent, tmp_path):
    work = type(project)(tmp_path / "work").begin(contract=JOB)
    fields = {"event_type": "Stop", "session_id": "o", "working_dir": str(work.path)}
    assert agent.send(fields, "hook", "--reply", "json")["decision"] == "deny"


def test_cursor_and_copilot_get_their_own_form_unasked(project, agent, tmp_path):
    work = type(project)(tmp_path / "work").begin(FILES, GUARD).write({"golden.txt": "By the person.\n"})
    cursor = {"conversation_id": "c", "workspace_roots": [str(work.path)], "transcript_path": None}
    copilot = {"sessionId": "p", "cwd": str(work.path)}
    starts = [cursor | {"hook_event_name": "sessionStart"}, copilot | {"source": "new"}]
    stops = [cursor | {"hook_event_name": "stop", "status": "completed"}, copilot | {"stopReason": "end_turn"}]
    assert [agent.send(each, "hook") for each in (*starts, *stops)] == [{}] * 4
    work.write({"golden.txt": "4\n"})
    assert [list(agent.send(each, "hook")) for each in stops] == [["followup_message"], ["decision", "reason"]]


def test_edits_that_move_nothing_earn_the_advice_to_start_afresh(project, agent):
    project.begin(FILES, JOB)
    advised = []
    for number in range(3):
        project.write({"draft.txt": f"Try {number}.\n"})
        advised.append(agent.stop() == "refused" and "start fresh from the base" in agent.said)
    assert advised == [False, False, True]
    assert [agent.stop("idle") and "start fresh" in agent.said for _ in range(3)] == [False] * 3


def test_a_fault_that_comes_back_after_a_pass_is_refused_anew(project, agent):
    project.begin(FILES, GUARD)
    answers = [project.write({"golden.txt": text}) and agent.stop() for text in ("4\n", "3\n") * 4]
    assert answers == ["refused", "silent"] * 4


def test_a_session_starts_in_the_folder_that_its_event_names(project, agent, tmp_path):
    project.begin(FILES, GUARD)
    other = type(project)(tmp_path / "other")
    other.git("clone", "-q", str(project.path), ".")
    agent.send({"hook_event_name": "SessionStart", "session_id": "a", "cwd": str(other.path)}, "start", "--session")
    assert Attempts(Checkout.find(other.path)).current()
    assert not Attempts(Checkout.find(project.path)).current()


@pytest.mark.parametrize("body", ["sub(3, 2)", "assert True"])
def test_a_test_that_was_emptied_is_questioned_once(project, agent, body):
    project.begin(FILES)
    agent.start()
    project.write({TESTS: IMPORTS + ADD + SUB.replace("assert sub(3, 2) == 1", body)})
    assert agent.stops(3) == ["refused", "told", "silent"]


def test_to_move_a_file_does_not_raise_its_removed_test_again(project, agent):
    project.begin(FILES)
    agent.start()
    project.write({TESTS: IMPORTS + ADD})
    assert agent.stops(2) == ["refused", "told"]
    (project.path / TESTS).unlink()
    project.write({"tests/unit/test_calc.py": IMPORTS + ADD})
    assert agent.stop() == "silent"


def test_an_agent_may_wait_for_ci(project, agent):
    project.begin(FILES, JOB)
    agent.start()
    task = {"id": "1", "type": "shell", "status": "running", "command": "gh pr checks --watch"}
    assert agent.stop(background_tasks=[task]) == "silent"
