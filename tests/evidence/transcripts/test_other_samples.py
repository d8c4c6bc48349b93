"""The samples of every agent but Claude Code give their published figures."""

import json
from collections import Counter

import pytest

from denominator.evidence.checkout.disk import DiskTree
from denominator.evidence.transcripts.model import Denial, Ending, Outcome
from denominator.evidence.transcripts.reader import Log
from denominator.evidence.transcripts.reading import read_log
from support.samples import sample

EXPECTED = json.loads(sample("expected.json").read_text(encoding="utf-8"))["transcripts"]
ENDINGS = {"error": Ending.ERROR, "max_turns": Ending.LIMIT, "LimitsExceeded": Ending.LIMIT}


def read(name):
    path = sample(name)
    [transcript] = read_log(Log(name, DiskTree(path.parent), path.name))
    return transcript


@pytest.mark.parametrize("name", [name for name in EXPECTED if not name.startswith(("claude", "atif"))])
def test_figures(name):
    transcript, expected = read(name), EXPECTED[name]
    outcomes = Counter(call.outcome for call in transcript.calls)
    todos = transcript.todos
    assert transcript.format == name.partition("/")[0]
    assert len(transcript.calls) == expected["shell_commands"]
    assert outcomes[Outcome.FAILED] == expected["failed_commands"]
    assert outcomes[Outcome.NOT_RUN] == expected["not_run_commands"]
    assert outcomes[Outcome.UNKNOWN] == expected["unknown_status_commands"]
    assert sorted({edit.path for edit in transcript.edits}) == (expected["files_edited"] or [])
    assert transcript.ending is (Ending.COMPLETED if expected["ended_normally"] else ENDINGS[expected["ending"]])
    assert (None if todos is None else sum(not todo.is_done for todo in todos)) == expected["open_todos"]
    assert transcript.unread_lines == 0


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.startswith("atif")])
def test_atif_figures(name):
    transcript = read(name)
    assert (transcript.format, transcript.ending) == ("atif", Ending.UNKNOWN)
    assert len(transcript.calls) == EXPECTED[name]["tool_calls"].count("shell")
    assert transcript.final_message.startswith("The ")


@pytest.mark.parametrize("kind", ["codex-exec", "codex-rollout", "gemini-stream", "gemini-session"])
def test_one_run_reads_alike_in_each_format(kind):
    transcript = read(f"{kind}/rec-fix.jsonl")
    last = transcript.calls[-1]
    assert transcript.final_message == "Fixed add() in calc.py. All tests pass."
    assert last.line == "python -m pytest -q"
    assert last.output.startswith("..")
    assert last.output.splitlines()[-1].startswith("2 passed in")
    assert len(transcript.edits) == 2
    assert all(transcript.calls[0].order < edit.order < last.order for edit in transcript.edits)
    assert not transcript.denials
    assert not any(call.is_running for call in transcript.calls)


@pytest.mark.parametrize("kind", ["codex-exec", "codex-rollout"])
def test_codex_refusals_errors_and_background_work(kind):
    assert read(f"{kind}/rec-denied.jsonl").denials == [
        Denial("shell", "echo x > NOTES.md"),
        Denial("apply_patch", "/home/dev/proj/NOTES.md"),
        Denial("shell", "touch NOTES.md"),
    ]
    assert read(f"{kind}/rec-api-error.jsonl").ending_detail == "scripted model error"
    assert [call.line for call in read(f"{kind}/rec-background.jsonl").calls if call.is_running] == ["sleep 20"]


def test_gemini_denials_reads_and_folder():
    denials = read("gemini-stream/rec-denied.jsonl").denials
    assert denials == [Denial("run_shell_command", "python -m pytest -q"), Denial("write_file", "NOTES.md")]
    session = read("gemini-session/rec-fix.jsonl")
    assert session.cwd == "/home/dev/proj"
    assert [each.path for each in session.reads] == ["calc.py"]
    assert session.reads[0].lines is None


def test_swe_agent_places_the_accepted_edit_between_the_runs():
    transcript = read("swe-agent/real-pydicom-rejected-edits.traj")
    [edit], [window] = transcript.edits, transcript.reads
    assert window.order + 1 == edit.order < transcript.calls[1].order
    assert (window.first_line, window.lines, window.total_lines) == (273, 100, 372)
