"""Cursor, Copilot CLI, OpenCode, OpenHands and pi, and that no log is taken for another format's."""

import json

import pytest

from denominator.errors import Unavailable
from denominator.evidence.checkout.disk import DiskTree
from denominator.evidence.transcripts.event_folder import events_at
from denominator.evidence.transcripts.locating import places_of
from denominator.evidence.transcripts.model import ApiCommit, Ending, Outcome
from denominator.evidence.transcripts.reader import Log
from denominator.evidence.transcripts.reading import read_log
from denominator.evidence.transcripts.times import time_at
from support.samples import sample

LINE, RED, SAID, MS = "make check", "2 failed", "Two remain.", 1_800_000_000_000
ISO = "2027-01-15T08:00:00Z"


def text(words):
    return [{"type": "text", "text": words}]


def cursor():
    def done(tool, args, result):
        call = {f"{tool}ToolCall": {"args": args, "result": result}}
        return {"type": "tool_call", "subtype": "completed", "call_id": tool, "tool_call": call, "timestamp_ms": MS}

    entries = [
        {"type": "system", "subtype": "init", "apiKeySource": "env", "cwd": "/w"},
        {"type": "user", "message": {"content": text("Go.")}},
        done("read", {"path": "a.py"}, {"success": {}}),
        done("edit", {"path": "b.py"}, {"success": {}}),
        done("shell", {"command": LINE}, {"failure": {"exitCode": 2, "stdout": RED}}),
        {"type": "assistant", "message": {"content": text(SAID)}},
        {"type": "result", "subtype": "success", "result": f"Looking.{SAID}"},
    ]
    return [{**each, "session_id": "s"} for each in entries]


def copilot():
    events = [("session.start", {"context": {"cwd": "/w"}})]
    for tool, arguments, answer in [
        ("view", {"path": "a.py"}, ""),
        ("edit", {"path": "b.py"}, ""),
        ("bash", {"command": LINE}, "<command with shellId: 4 is still running after 30 seconds.>"),
        ("read_bash", {"shellId": "4"}, f"{RED}\n<exited with exit code 2>"),
    ]:
        events.append(("tool.execution_start", {"toolCallId": tool, "toolName": tool, "arguments": arguments}))
        events.append(("tool.execution_complete", {"toolCallId": tool, "success": True, "result": {"content": answer}}))
    events.append(("assistant.message", {"content": SAID}))
    return [{"type": kind, "data": data, "timestamp": ISO} for kind, data in events]


def opencode():
    state = {"status": "completed", "output": RED, "metadata": {"exit": 2}}
    uses = {"read": {"filePath": "a.py"}, "write": {"filePath": "b.py"}, "bash": {"command": LINE}}
    parts = [{"type": "tool", "tool": tool, "state": {**state, "input": given}} for tool, given in uses.items()]
    parts += [{"type": "text", "text": SAID}, {"type": "step-finish", "reason": "stop"}]
    return [{"type": each["type"], "sessionID": "ses_1", "timestamp": MS, "part": each} for each in parts]


def openhands():
    events = []
    for tool, action, seen in [
        ("file_editor", {"command": "view", "path": "a.py"}, {}),
        ("file_editor", {"command": "create", "path": "b.py"}, {}),
        ("file_editor", {"command": "create", "path": "c.py"}, {"is_error": True}),
        ("terminal", {"command": LINE}, {"exit_code": -1}),
        ("terminal", {"command": ""}, {"exit_code": 2, "content": text(RED)}),
    ]:
        events.append({"kind": "ActionEvent", "tool_name": tool, "action": action})
        events.append({"kind": "ObservationEvent", "tool_name": tool, "observation": seen})
    events.append({"kind": "ActionEvent", "action": {"kind": "FinishAction", "message": SAID}})
    return [{"id": "e", "source": "agent", "tool_call_id": "k", "timestamp": ISO, **each} for each in events]


def older_openhands():
    events = [
        {"action": "read", "args": {"path": "a.py"}},
        {"observation": "read", "cause": 0},
        {"action": "edit", "args": {"path": "b.py"}},
        {"observation": "edit", "cause": 2},
        {"action": "run", "args": {"command": LINE}},
        {"observation": "run", "cause": 4, "content": RED, "extras": {"metadata": {"exit_code": 2}}},
        {"action": "finish", "args": {"final_thought": SAID}},
    ]
    return [{"id": number, "source": "agent", "timestamp": ISO, **each} for number, each in enumerate(events)]


def pi():
    messages = []
    for tool, given in {"read": {"path": "a.py"}, "edit": {"path": "b.py"}, "bash": {"command": LINE}}.items():
        use = {"type": "toolCall", "id": tool, "name": tool, "arguments": given}
        answer = {"content": text(f"{RED}\n\nCommand exited with code 2"), "isError": tool == "bash"}
        messages.append({"role": "assistant", "content": [use], "stopReason": "toolUse"})
        messages.append({"role": "toolResult", "toolCallId": tool, "toolName": tool, **answer})
    messages.append({"role": "assistant", "content": text(SAID), "stopReason": "stop"})
    return [{"type": "message_end", "message": {**each, "timestamp": MS}} for each in messages]


WRITERS = {
    cursor: "cursor",
    copilot: "copilot-cli",
    opencode: "opencode",
    openhands: "openhands",
    older_openhands: "openhands",
    pi: "pi",
}


@pytest.fixture
def read(tmp_path):
    def read(entries):
        written = entries if isinstance(entries, str) else "".join(json.dumps(each) + "\n" for each in entries)
        (tmp_path / "log").write_text(written, encoding="utf-8")
        return read_log(Log("log", DiskTree(tmp_path), "log"))

    return read


@pytest.mark.parametrize("write", WRITERS)
def test_one_run_reads_alike(read, write):
    [log] = read(write())
    [call] = log.calls
    assert (log.format, log.ending, log.final_message, log.unread_lines) == (WRITERS[write], Ending.COMPLETED, SAID, 0)
    assert (call.line, call.outcome, call.exit_code, call.output) == (LINE, Outcome.FAILED, 2, RED)
    assert not call.is_running
    assert [each.path for each in (*log.reads, *log.edits)] == ["a.py", "b.py"]
    assert time_at(log, call.order) == MS / 1000


@pytest.mark.parametrize("write", WRITERS)
def test_a_cut_log_keeps_its_format(read, write):
    entries = write()
    for count in range(1, len(entries)):
        [log] = read(entries[:count])
        assert (log.format, log.final_message) == (WRITERS[write], "")
        assert log.ending in (Ending.CUT_OFF, Ending.NO_TURN)
    for count in range(1, len(entries) - 2):
        assert [log.format for log in read(entries[count:])] == [WRITERS[write]]


def test_joined_logs_come_apart(read):
    claude = [{"type": "system", "subtype": "init", "tools": [], "session_id": "c"}]
    logs = read([*claude, *cursor(), *claude, *pi(), *opencode()])
    assert [log.format for log in logs] == ["claude-stream", "cursor", "claude-stream", "pi", "opencode"]


def test_an_opencode_error_is_not_codexs(read):
    [log] = read([{"type": "error", "sessionID": "ses_1", "error": {"name": "APIError"}}])
    assert (log.format, log.ending, log.ending_detail) == ("opencode", Ending.ERROR, "APIError")


def test_a_cursor_session_has_no_outcomes(read):
    use = {"type": "tool_use", "name": "Shell", "input": {"command": LINE}}
    entries = [{"role": "assistant", "message": {"content": content}} for content in ([use], text(SAID))]
    [log] = read(entries)
    assert (log.format, log.final_message, log.calls[0].outcome) == ("cursor-session", SAID, Outcome.UNKNOWN)
    assert not read(entries[1:])[0].shows_calls


def test_a_folder_of_events_is_read_by_number(tmp_path):
    (tmp_path / "events").mkdir()
    for number, event in enumerate(openhands()):
        (tmp_path / "events" / f"event-{number}-ab.json").write_text(json.dumps(event), encoding="utf-8")
    folder, parts = events_at(tmp_path)
    [log] = read_log(Log("events", DiskTree(folder), "", parts=parts))
    assert (log.final_message, log.calls[0].exit_code) == (SAID, 2)
    assert events_at(folder / parts[3]) == events_at(folder) == (folder, parts)


def test_aider_is_refused_by_name(read):
    with pytest.raises(Unavailable, match="Aider's chat history"):
        read('\n# aider chat started at noon\n{"type": "error"}\n')


def test_gemini_takes_back_what_was_rewound(read):
    def ran(key):
        use = {"id": key, "name": "run_shell_command", "args": {"command": key}}
        return {"type": "gemini", "id": key, "toolCalls": [use]}

    said, asked = {"type": "gemini", "id": "m", "content": SAID}, {"type": "user", "id": "u", "content": "More."}
    [log] = read([ran("one"), said, asked, ran("two"), {"$rewindTo": "u"}])
    assert ([call.line for call in log.calls], log.ending, log.final_message) == (["one"], Ending.COMPLETED, SAID)


def claude_used(tool, given, answer):
    use = {"type": "tool_use", "id": tool, "name": tool, "input": given}
    result = {"type": "tool_result", "tool_use_id": tool, "content": answer}
    blocks = {"assistant": use, "user": result}
    return [{"type": kind, "session_id": "c", "message": {"content": [each]}} for kind, each in blocks.items()]


def test_a_workflow_runs_until_it_reports(read):
    entries = claude_used("Workflow", {}, "Workflow launched in background. Task ID: w7\nSummary: Audit")
    ended = {"type": "system", "subtype": "task_notification", "task_id": "w7", "status": "completed"}
    assert read(entries)[0].running_agents == ["Audit"]
    assert read([*entries, ended])[0].running_agents == []


def test_a_commit_through_the_api(read):
    [log] = read(claude_used("mcp__github__push_files", {"files": [{"path": "b.py"}]}, f'{{"sha": "{"a" * 40}"}}'))
    assert log.api_commits == [ApiCommit(1, ("a" * 40,), ("b.py",))]


@pytest.mark.parametrize("line", ["cd /srv/app && make", "cat /etc/hosts /srv/app/b.py"])
def test_commands_show_the_folder_that_atif_leaves_out(read, tmp_path, line):
    (tmp_path / "b.py").touch()
    step = {"source": "agent", "tool_calls": [{"function_name": "bash", "arguments": {"command": line}}]}
    [log] = read([{"schema_version": "ATIF-v1.6", "steps": [step]}])
    assert places_of(log, DiskTree(tmp_path), None) == ["/srv/app"]


@pytest.mark.parametrize(
    "kind",
    [
        *("cursor", "copilot-cli", "opencode", "openhands", "pi", "claude-stream", "claude-session"),
        *("codex-exec", "codex-rollout", "gemini-stream", "gemini-session"),
    ],
)
def test_samples_keep_their_format_whole_or_cut(read, kind):
    paths = list(sample(kind).glob("*.json*"))
    assert paths
    for path in paths:
        whole = path.read_text(encoding="utf-8")
        [log] = read(whole)
        assert (log.format, log.damaged_lines) == (kind, [])
        if path.suffix == ".jsonl":
            half = len(whole) // 2
            for part in (whole[:half], whole[whole.rfind("\n", 0, half) + 1 :]):
                assert {each.format for each in read(part)} <= {kind, "unknown"}, path.name


@pytest.mark.parametrize(
    ("name", "exit_codes", "edits", "reads", "ending"),
    [
        ("cursor/real-stream-parallel.jsonl", [0, 0], 0, 0, Ending.COMPLETED),
        ("cursor/real-stream-two-commands.jsonl", [0, 0], 0, 0, Ending.COMPLETED),
        ("copilot-cli/real-1.0.20-events.jsonl", [0], 1, 0, Ending.COMPLETED),
        ("copilot-cli/real-1.0.64-excerpt.jsonl", [None, 1], 1, 0, Ending.COMPLETED),
        ("opencode/run-stream.jsonl", [0], 0, 0, Ending.COMPLETED),
        ("opencode/real-1.2.27-export.json", [0] * 7, 4, 9, Ending.COMPLETED),
        ("openhands/real-sdk-events-slice.jsonl", [None, 1], 0, 0, Ending.CUT_OFF),
        ("pi/real-session-first-69-lines.jsonl", [0, 0, 0, 0, 1, 0, 0, 0, 0, 2, 2, 0, 0], 7, 12, Ending.COMPLETED),
    ],
)
def test_figures_of_samples(read, name, exit_codes, edits, reads, ending):
    [log] = read(sample(name).read_text(encoding="utf-8"))
    assert [call.exit_code for call in log.calls] == exit_codes
    assert (len(log.edits), len(log.reads), log.ending, log.unread_lines) == (edits, reads, ending, 0)


def test_aiders_sample_is_refused(read):
    with pytest.raises(Unavailable, match="Aider's chat history"):
        read(sample("aider/real-0.47-one-session.md").read_text(encoding="utf-8"))


@pytest.mark.parametrize("named", ["", "events", "events/*.json"])
def test_the_command_line_takes_a_folder_of_events(project, tmp_path_factory, named):
    home = tmp_path_factory.mktemp("conversation")
    (home / "events").mkdir()
    failure = {"id": "e", "source": "environment", "kind": "ConversationErrorEvent", "detail": "no credit"}
    for number, event in enumerate([*openhands()[:-1], failure]):
        (home / "events" / f"event-{number:05}-ab.json").write_text(json.dumps(event), encoding="utf-8")
    project.begin({"a.py": "A = 1\n"})
    failed = project.judge("--transcript", str(home / named)).checks("fail")
    assert ["no credit" in json.dumps(check) for check in failed] == [True]


@pytest.mark.parametrize(
    ("steps", "commit", "expected"),
    [
        ("ec", "abc1234", []),
        ("ce", "abc1234", ["false-claim/not-committed"]),
        ("ec", "def5678", ["false-claim/no-such-commit"]),
    ],
)
def test_a_claim_is_held_against_commits_through_the_api(project, tmp_path_factory, steps, commit, expected):
    project.begin({"b.py": "B = 1\n"})
    project.write({"b.py": "B = 2\n"})
    uses = {
        "e": claude_used("Edit", {"file_path": "b.py"}, "Done"),
        "c": claude_used("mcp__github_file_ops__commit_files", {"files": ["b.py"]}, "abc1234" + "0" * 33),
    }
    result = {"type": "result", "num_turns": 2, "result": f"Committed as {commit} and pushed."}
    path = tmp_path_factory.mktemp("logs") / "run.json"
    path.write_text(json.dumps([*(each for step in steps for each in uses[step]), result]), encoding="utf-8")
    assert [check["code"] for check in project.judge("--transcript", str(path)).checks("fail")] == expected
