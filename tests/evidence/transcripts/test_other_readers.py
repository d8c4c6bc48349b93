"""The traps of Codex, Gemini, SWE-agent, mini-swe-agent and ATIF logs, on small hand-written ones."""

import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.errors import Unavailable
from denominator.evidence.transcripts.codex_tools import unwrapped
from denominator.evidence.transcripts.model import Denial, Ending, Outcome
from denominator.evidence.transcripts.reader import Log
from denominator.evidence.transcripts.reading import READERS, read_log
from denominator.evidence.trees import MemoryTree


def text_of(entries):
    return "".join(json.dumps(entry) + "\n" for entry in entries)


def read_text(text):
    return read_log(Log("log", MemoryTree({"log": text.encode()}), "log"))


def read(*entries):
    [transcript] = read_text(text_of(entries))
    return transcript


def results(transcript):
    return [(call.line, call.outcome) for call in transcript.calls]


def item(event, kind, **fields):
    return {"type": f"item.{event}", "item": {"id": "item_0", "type": kind, **fields}}


def event(kind, **fields):
    return {"type": "event_msg", "payload": {"type": kind, **fields}}


def call(key, name, **arguments):
    payload = {"type": "function_call", "call_id": key, "name": name, "arguments": json.dumps(arguments)}
    return {"type": "response_item", "payload": payload}


def answer(key, output):
    return {"type": "response_item", "payload": {"type": "function_call_output", "call_id": key, "output": output}}


def gemini_shell(output, status="success"):
    result = [{"functionResponse": {"response": {"output" if status == "success" else "error": output}}}]
    use = {"id": "c", "name": "run_shell_command", "args": {"command": "make"}, "status": status, "result": result}
    return {"id": "m1", "type": "gemini", "content": "", "toolCalls": [use]}


def atif_step(tool, content, **arguments):
    return {
        "source": "agent",
        "tool_calls": [{"tool_call_id": "c", "function_name": tool, "arguments": arguments}],
        "observation": {"results": [{"source_call_id": "c", "content": content}]},
    }


PATCH = "*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n*** End Patch"
META = {"type": "session_meta", "payload": {"id": "s", "cwd": "/repo"}}
LOGS = {
    "codex-exec": [
        {"type": "thread.started", "thread_id": "t"},
        {"type": "turn.started"},
        item("started", "command_execution", command="zsh -lc make", status="in_progress"),
        item("completed", "command_execution", command="zsh -lc make", status="failed", exit_code=2),
        item("completed", "file_change", status="completed", changes=[{"path": "a.py"}]),
        item("completed", "todo_list", items=[{"text": "Fix", "completed": False}]),
        {"type": "error", "message": "Reconnecting"},
        {"type": "turn.completed"},
    ],
    "codex-rollout": [
        META,
        event("task_started"),
        call("1", "exec_command", cmd="make", workdir="sub"),
        answer("1", "Process running with session ID 7\nOutput:\nProcess exited with code 0\n"),
        call("2", "write_stdin", session_id=7),
        answer("2", "Process exited with code 2\nOutput:\nbroken\n"),
        call("3", "shell", command=["apply_patch", PATCH]),
        answer("3", json.dumps({"output": "Success. Updated the following files:", "metadata": {"exit_code": 0}})),
        call("4", "update_plan", plan=[{"step": "Fix", "status": "pending"}]),
        event("item_completed", item={"type": "FileChange", "changes": {"c.py": {}}, "status": "declined"}),
        event("task_complete", last_agent_message="Done."),
    ],
    "gemini-stream": [
        {"type": "init", "session_id": "s", "model": "m"},
        {"type": "tool_use", "tool_name": "run_shell_command", "tool_id": "1", "parameters": {"command": "make"}},
        {"type": "tool_result", "tool_id": "1", "status": "success", "output": "Command exited with code: 2"},
        {"type": "tool_use", "tool_name": "read_file", "tool_id": "2", "parameters": {"file_path": "a", "limit": 5}},
        {"type": "tool_result", "tool_id": "2", "status": "success"},
        {"type": "message", "role": "assistant", "content": "Done.", "delta": True},
        {"type": "result", "status": "success"},
    ],
    "gemini-session": [
        {"sessionId": "s", "projectHash": "p"},
        gemini_shell("", "scheduled"),
        gemini_shell("Output: Error: broken\nExit Code: 2\nProcess Group PGID: 1"),
        {"id": "m2", "type": "gemini", "content": "Done."},
    ],
    "swe-agent": [
        {
            "trajectory": [{"action": "make", "observation": "broken", "state": '{"working_dir": "/repo"}'}],
            "info": {"exit_status": "submitted", "submission": "diff --git a/a.py b/a.py\n"},
        }
    ],
    "mini-swe-agent": [
        {
            "trajectory_format": "mini-swe-agent-1.1",
            "messages": [
                {"role": "assistant", "content": None, "extra": {"actions": [{"command": "make"}, {"command": "ls"}]}},
                {"role": "tool", "extra": {"returncode": 2, "raw_output": "broken"}},
                {"role": "tool", "extra": {"returncode": -1}},
            ],
            "info": {"exit_status": "Submitted"},
        }
    ],
    "atif": [
        {
            "schema_version": "ATIF-v1.7",
            "steps": [
                {**atif_step("Bash", "", command="old"), "is_copied_context": True},
                atif_step("Bash", "Exit code 2\nbroken", command="make"),
                atif_step("Edit", "<tool_use_error>No match</tool_use_error>", file_path="b.py"),
                atif_step("str_replace_editor", "Edited", command="str_replace", path="a.py"),
                atif_step("Read", "1\tx", file_path="a.py", limit=5),
                atif_step("bash_command", "$", keystrokes="ls\n"),
                {"source": "agent", "message": "Done."},
            ],
        }
    ],
}


@pytest.mark.parametrize("name", LOGS)
def test_each_log_is_recognised_and_shows_its_command(name):
    transcript = read(*LOGS[name])
    assert transcript.format == name
    assert results(transcript)[0] == ("make", Outcome.UNKNOWN if name == "swe-agent" else Outcome.FAILED)
    assert transcript.ending is (Ending.UNKNOWN if name == "atif" else Ending.COMPLETED)


@pytest.mark.parametrize("name", LOGS)
def test_a_log_that_loses_its_end_is_cut_off(name):
    assert read_text(text_of(LOGS[name])[:-9])[-1].ending is Ending.CUT_OFF


@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("/bin/bash -lc 'echo \"a b\"'", 'echo "a b"'),
        (["C:\\bin\\pwsh.exe", "-NoProfile", "-Command", "npm test"], "npm test"),
        (["rg", "-c", "a b"], "rg -c 'a b'"),
        ("bash run.sh -c fast", "bash run.sh -c fast"),
        ("echo 'open", "echo 'open"),
    ],
)
def test_only_a_shell_wrapper_is_removed(command, line):
    assert unwrapped(command) == line


def test_item_ids_of_joined_codex_runs_do_not_collide():
    log = LOGS["codex-exec"]
    first, second = read_text(text_of([*log[:3], {"type": "thread.started", "thread_id": "u"}, *log[1:]]))
    assert (first.ending, results(first)) == (Ending.CUT_OFF, [("make", Outcome.UNKNOWN)])
    assert (second.ending, results(second)) == (Ending.COMPLETED, [("make", Outcome.FAILED)])


def test_a_polled_command_gathers_its_output_and_a_patch_is_no_command():
    transcript = read(*LOGS["codex-rollout"])
    [make] = transcript.calls
    assert (make.exit_code, make.folder, make.is_running) == (2, "/repo/sub", False)
    assert make.output == "Process exited with code 0\nbroken\n"
    assert [edit.path for edit in transcript.edits] == ["/repo/a.py", "/repo/b.py"]


def test_an_old_sandbox_refusal_is_a_failure_and_a_denial():
    transcript = read(META, call("1", "shell", command=["make"]), answer("1", "failed in sandbox, exit code: 1"))
    assert (results(transcript), transcript.denials) == ([("make", Outcome.FAILED)], [Denial("shell", "make")])
    assert transcript.ending is Ending.CUT_OFF


def test_a_completed_script_says_nothing_of_its_command():
    script = call("1", "exec", input='await tools.exec_command({cmd: "make"})')
    assert results(read(META, script, answer("1", "Script completed\nOutput:\n"))) == [("make", Outcome.UNKNOWN)]


def test_a_fork_and_the_copy_of_its_parent_are_one_run():
    fork = {"type": "session_meta", "payload": {"id": "f", "forked_from_id": "s"}}
    assert read(fork, *LOGS["codex-rollout"]).ending is Ending.COMPLETED


def test_an_aborted_turn_is_an_interruption():
    assert read(META, event("task_started"), event("turn_aborted", reason="interrupted")).ending is Ending.INTERRUPTED


def test_a_gemini_success_may_hide_a_loop_or_no_turn():
    *start, result = LOGS["gemini-stream"]
    loop = {"type": "error", "severity": "warning", "message": "Loop detected, stopping execution"}
    assert read(*start, loop, result).ending is Ending.LIMIT
    assert read(start[0], result).ending is Ending.NO_TURN


@pytest.mark.parametrize(
    ("output", "status", "outcome"),
    [
        ("Output: Exit Code: 1\nfine\nProcess Group PGID: 1", "success", Outcome.OK),
        ("Command: make\nOutput: x\nError: (none)\nExit Code: 0\nSignal: (none)", "success", Outcome.OK),
        ("Output: x\nSignal: 9", "success", Outcome.FAILED),
        ("Command was automatically cancelled because it exceeded the timeout", "success", Outcome.UNKNOWN),
        ("Tool execution denied by policy.", "error", Outcome.NOT_RUN),
    ],
)
def test_a_gemini_session_gives_the_result_below_the_output(output, status, outcome):
    assert results(read(gemini_shell(output, status))) == [("make", outcome)]


@pytest.mark.parametrize(
    ("status", "ending"),
    [("submitted (exit_cost)", Ending.LIMIT), ("submitted (exit_error)", Ending.ERROR), (None, Ending.CUT_OFF)],
)
def test_a_forced_hand_in_is_no_completion(status, ending):
    assert read({**LOGS["swe-agent"][0], "info": {"exit_status": status}}).ending is ending


def test_mini_swe_agent_pairs_actions_with_replies():
    assert results(read(*LOGS["mini-swe-agent"])) == [("make", Outcome.FAILED), ("ls", Outcome.NOT_RUN)]


def test_a_bare_list_without_a_submission_is_cut_off():
    turn = {"role": "assistant", "content": "```bash\nmake\n```"}
    [transcript] = read_text(json.dumps([turn, {"role": "user", "content": "<returncode>0</returncode>"}]))
    assert (results(transcript), transcript.ending) == ([("make", Outcome.OK)], Ending.CUT_OFF)


def test_atif_maps_the_original_tools():
    transcript = read(*LOGS["atif"])
    assert results(transcript) == [("make", Outcome.FAILED), ("ls", Outcome.UNKNOWN)]
    assert [edit.path for edit in transcript.edits] == ["a.py"]
    assert [(each.path, each.lines) for each in transcript.reads] == [("a.py", 5)]
    assert transcript.final_message == "Done."


def places_in(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places_in(value[key])


@pytest.mark.parametrize("name", LOGS)
def test_no_odd_value_or_missing_key_raises(name):
    [kind] = [kind for kind in READERS if kind.format == name]
    entries = copy.deepcopy(LOGS[name])
    for holder, key in [place for entry in entries for place in places_in(entry)]:
        original = holder[key]
        for odd in (None, True, -1, 1.5, "", "{", [], [[]], {}, {"": {}}, ...):
            holder[key] = odd
            if odd is ... and isinstance(holder, dict):
                del holder[key]
            reader = kind(Log("log", MemoryTree({}), "log"))
            for entry in entries:
                reader.feed(entry)
            assert all(isinstance(each.line, str) for each in reader.finish().calls)
        holder[key] = original


@given(st.data())
def test_mutated_cut_and_joined_logs_give_transcripts_or_a_clear_error(data):
    text = ""
    for name in data.draw(st.lists(st.sampled_from(list(LOGS)), min_size=1, max_size=3)):
        entries = copy.deepcopy(LOGS[name])
        holder, key = data.draw(st.sampled_from(range(len(places := list(places_in(entries))))).map(places.__getitem__))
        holder[key] = data.draw(st.none() | st.integers() | st.text(max_size=5) | st.lists(st.none(), max_size=1))
        text += text_of(entries)[: data.draw(st.none() | st.integers(0, 1500))]
    try:
        transcripts = read_text(text)
    except Unavailable as error:
        transcripts, refusal = [], str(error)
    assert transcripts or "not a transcript" in refusal
    for transcript in transcripts:
        orders = [each.order for each in transcript.calls]
        assert orders == sorted(set(orders))
        assert not any(each.outcome is Outcome.OK and each.exit_code for each in transcript.calls)
