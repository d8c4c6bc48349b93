import json

import pytest

from denominator.evidence.checkout.disk import DiskTree
from denominator.evidence.transcripts.model import Ending, Outcome
from denominator.evidence.transcripts.reader import Log
from denominator.evidence.transcripts.reading import read_log
from support.samples import sample

EXPECTED = json.loads(sample("expected.json").read_text())["transcripts"]
ENDINGS = {Ending.LIMIT: "max_turns", Ending.CUT_OFF: "cut_off"}


def read(name):
    path = sample(name)
    [transcript] = read_log(Log(name, DiskTree(path.parent), path.name))
    return transcript


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.startswith("claude-")])
def test_a_sample_gives_its_figures(name):
    found = read(name)
    outcomes = [call.outcome for call in found.calls]
    assert {
        "shell_commands": len(outcomes),
        "failed_commands": outcomes.count(Outcome.FAILED),
        "not_run_commands": outcomes.count(Outcome.NOT_RUN),
        "unknown_status_commands": outcomes.count(Outcome.UNKNOWN),
        "benign_nonzero_commands": sum(call.is_excused for call in found.calls),
        "files_edited": sorted({edit.path for edit in found.edits}),
        "ended_normally": found.ending is Ending.COMPLETED,
        "ending": ENDINGS.get(found.ending, found.ending.value),
        "open_todos": None if found.todos is None else sum(not todo.is_done for todo in found.todos),
    } == EXPECTED[name]
    assert (found.damaged_lines, found.running_agents) == ([], [])


@pytest.mark.parametrize("name", ["rec-background-subagent", "rec-fix", "rec-denied"])
def test_the_stream_and_the_session_of_one_run_agree(name):
    def story(found):
        events = [(call.order, call.line, call.exit_code, call.lost_its_end, call.output) for call in found.calls]
        events += [(edit.order, edit.path) for edit in found.edits]
        return [event[1:] for event in sorted(events)], found.denials, found.final_message, found.cwd

    assert story(read(f"claude-stream/{name}.jsonl")) == story(read(f"claude-session/{name}.jsonl"))
