import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.transcripts import entries
from denominator.evidence.transcripts.locating import from_checkout, places_of
from denominator.evidence.transcripts.model import Ending, FileEdit, Outcome, Transcript
from denominator.evidence.transcripts.reader import Log
from denominator.evidence.transcripts.reading import read_log
from denominator.evidence.trees import MemoryTree

INIT = {"type": "system", "subtype": "init", "cwd": "/w"}
RESULT = {"type": "result", "subtype": "success", "num_turns": 2, "result": "Done."}


def said(role, text, **more):
    return {"type": role, "message": {"content": [{"type": "text", "text": text}]}, **more}


def used(tool, given, output="", *, id="t1", error=False, detail=None):
    use = {"type": "tool_use", "id": id, "name": tool, "input": given}
    answer = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": error}
    return [
        {"type": "assistant", "message": {"content": [use]}},
        {"type": "user", "message": {"content": [answer]}, "toolUseResult": detail},
    ]


def stream(*rows, id="s1", key="session_id"):
    return "".join(json.dumps({**row, key: id}, ensure_ascii=False) + "\n" for row in rows)


def session(*rows, id="s1"):
    return stream(*rows, id=id, key="sessionId")


def read(content, beside=None):
    data = content.encode() if isinstance(content, str) else content
    files = {"run.jsonl": data, **{name: text.encode() for name, text in (beside or {}).items()}}
    return read_log(Log("run.jsonl", MemoryTree(files), "run.jsonl"))


ROWS = [INIT, *used("Bash", {"command": "pytest"}, "1 passed \u2028 é"), RESULT]
CLEAN = stream(*ROWS)
ARRAY = [{**row, "session_id": "s1"} for row in ROWS]
BACKGROUND = used("Bash", {"command": "make"}, detail={"backgroundTaskId": "b1"})


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.rstrip(),
        "[warn] old node\n{ code: 'X' }\n" + CLEAN + "bye\n",
        json.dumps(ARRAY),
        json.dumps(ARRAY, indent=2),
        "".join(json.dumps(row, indent=2) + "\n" for row in ARRAY),
    ],
    ids=range(9),
)
def test_an_ordinary_file_reads_like_a_clean_one(content):
    assert read(content) == read(CLEAN)
    assert read(content)[0].calls[0].output == "1 passed \u2028 é"


@pytest.mark.parametrize(
    ("content", "endings"),
    [
        ("", [Ending.NO_TURN]),
        (" [\n]\n", [Ending.NO_TURN]),
        (stream(INIT, {**RESULT, "num_turns": 0}), [Ending.NO_TURN]),
        (CLEAN + '{"type": "sys', [Ending.COMPLETED]),
        (CLEAN + stream(INIT), [Ending.CUT_OFF]),
        (stream(INIT, {**RESULT, "is_error": True}) + CLEAN, [Ending.COMPLETED]),
        (stream(INIT, id="s0") + CLEAN, [Ending.CUT_OFF, Ending.COMPLETED]),
        (CLEAN + session(said("user", "Go.")), [Ending.COMPLETED, Ending.NO_TURN]),
        (stream(INIT, {**RESULT, "terminal_reason": "hook_stopped"}), [Ending.INTERRUPTED]),
        (session(said("assistant", "Done."), said("user", "Stop hook feedback:\nno")), [Ending.COMPLETED]),
        (session(said("assistant", "Done."), said("user", "And the rest?")), [Ending.CUT_OFF]),
        (session(said("assistant", "Next,")) + '{"type": "assi', [Ending.CUT_OFF]),
        (session(*BACKGROUND, said("assistant", "Done.", isSidechain=True)), [Ending.CUT_OFF]),
    ],
    ids=range(13),
)
def test_endings(content, endings):
    assert [each.ending for each in read(content)] == endings


@pytest.mark.parametrize("whole", [CLEAN, json.dumps(ARRAY, indent=2)], ids=["lines", "array"])
def test_a_file_torn_anywhere_before_its_result_is_cut_off(whole):
    assert {read(whole[:end])[0].ending for end in range(1, whole.rindex("}"))} == {Ending.CUT_OFF}


@pytest.mark.parametrize("content", ['{"hello": "world"}\n', "a log\n", "[1, 2]", b"\x89PNG\0\0\x01"])
def test_unknown_content_is_refused_by_name(content):
    with pytest.raises(Unavailable, match=r"run\.jsonl is not a transcript"):
        read(content)


def test_a_damaged_line_is_counted_and_the_rest_is_read():
    [found] = read(stream(INIT) + '{"type": "user", "mess\n' + stream({"type": "user", "message": 3}, *ROWS[1:]))
    assert (found.damaged_lines, found.unread_lines, len(found.calls)) == ([2, 3], 2, 1)
    assert found.ending is Ending.COMPLETED


def test_an_entry_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "TRANSCRIPT_ENTRY_CHARACTERS", 1000)
    with pytest.raises(Unavailable, match=r"run\.jsonl:2 holds an entry larger"):
        read(stream(INIT, said("user", "x" * 600_000)))


def test_turns_that_reuse_an_id_keep_both_calls():
    assert len(read(CLEAN + CLEAN)[0].calls) == 2


def test_a_background_command_runs_until_word_of_its_end():
    def outcome(*rows):
        [call] = read(stream(INIT, *BACKGROUND, *rows))[0].calls
        return call.outcome, call.is_running

    note = {"type": "system", "subtype": "task_notification", "task_id": "b1"}
    poll = used("BashOutput", {"bash_id": "b1"}, "<status>completed</status><exit_code>2</exit_code>", id="t2")
    assert outcome(RESULT) == outcome(RESULT, {**note, "status": "stopped"}) == (Outcome.UNKNOWN, True)
    assert outcome({**note, "status": "completed"}, RESULT) == (Outcome.OK, False)
    assert outcome(*poll, RESULT) == (Outcome.FAILED, False)
    assert outcome(*used("TaskStop", {"task_id": "b1"}, id="t2"), RESULT) == (Outcome.UNKNOWN, False)


def test_a_sub_agent_that_never_reports_back_is_running():
    launch = used("Agent", {"description": "Audit"}, detail={"status": "async_launched", "agentId": "a1"})
    note = said("user", "<task-notification><task-id>a1</task-id><status>completed</status></task-notification>")
    assert read(session(*launch))[0].running_agents == ["Audit"]
    assert read(session(*launch, note))[0].running_agents == []


def test_a_sub_agents_edit_takes_its_place_before_later_commands():
    launch = used("Task", {}, id="t2", detail={"status": "completed", "agentId": "a1"})
    side = {"s1/subagents/agent-a1.jsonl": session(*used("Edit", {"file_path": "/w/a.py"}, id="t3"))}
    [found] = read(session(*launch, *ROWS[1:3]), side)
    assert found.edits[0].order < found.calls[0].order


def test_a_refused_or_staged_edit_is_no_edit():
    refused = used("Edit", {"file_path": "a"}, "<tool_use_error>no</tool_use_error>", error=True)
    staged = used("Write", {"file_path": "b"}, id="t2", detail={"staged": True})
    [found] = read(stream(*refused, *staged, *used("NotebookEdit", {"notebook_path": "c"}, id="t3")))
    assert [edit.path for edit in found.edits] == ["c"]


def test_outputs_are_bounded_each_and_in_all(monkeypatch):
    monkeypatch.setattr(limits, "KEPT_OUTPUT_TOTAL_BYTES", 200_000)
    output = "line\n" * 20_000 + "\x1b[32m3 passed\x1b[0m"
    [found] = read(stream(*(row for n in range(20) for row in used("Bash", {"command": "t"}, output, id=str(n)))))
    assert all(call.output.endswith("\n3 passed") for call in found.calls)
    assert sum(len(call.output) for call in found.calls) < 200_000


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.text(), st.integers(1, 60), st.sampled_from([None, 1]))
def test_chunk_boundaries_change_nothing(text, chunk, indent):
    content = json.dumps([ARRAY[0], said("assistant", text, session_id="s1", done=False), *ARRAY[1:]], indent=indent)
    expected = read(content)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(entries, "_CHUNK", chunk)
        patch.setattr(entries, "_LOOKAHEAD", 4)
        assert read(content) == expected


@pytest.mark.parametrize(
    ("cwd", "path", "expected"),
    [
        ("/far/app", "/far/app/app/a.py", "app/a.py"),
        ("/far/repo/app", "/far/repo/app/a.py", "app/a.py"),
        ("/far/repo/app", "a.py", "app/a.py"),
        ("/far/repo", "/far/repo-2/app/a.py", None),
        ("/far/repo", "../x.py", None),
        ("c:\\repo", "C:\\repo\\app\\a.py", "app/a.py"),
        ("", "/far/repo/app/a.py", "app/a.py"),
        ("", "./new.py", "new.py"),
    ],
)
def test_paths_are_found_in_the_checkout(cwd, path, expected):
    transcript = Transcript("log", "any", cwd, edits=[FileEdit(1, path)])
    assert from_checkout(path, cwd, places_of(transcript, MemoryTree({"app/a.py": b""}), None)) == expected


def test_a_command_is_repeated_by_its_alias():
    first = used("Bash", {"command": "pytest"}, "Exit code 1\n1 failed\n[rerun: b1]", error=True)
    again = used("Bash", {"rerun": "b1"}, "1 passed\n[rerun: b2]", id="t2")
    calls = read(session(*first, *again, *used("Bash", {"rerun": "b9"}, id="t3")))[0].calls
    found = [(call.line, call.outcome, call.output) for call in calls]
    assert found == [("pytest", Outcome.FAILED, "1 failed"), ("pytest", Outcome.OK, "1 passed")]


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("sleep 30 && tail -5 /tmp/tasks/b1.output", "9 passed"),
        ("cat /tmp/tasks/b1.output 2>/dev/null | tail -n 3", "9 passed"),
        ("cat /tmp/tasks/b1.output; echo 9 passed", ""),
        ("tail /tmp/tasks/b2.output", ""),
    ],
)
def test_a_background_commands_output_may_be_printed_by_a_later_one(line, output):
    shown = used("Bash", {"command": line}, "9 passed", id="t2")
    assert read(session(*BACKGROUND, *shown))[0].calls[0].output == output
