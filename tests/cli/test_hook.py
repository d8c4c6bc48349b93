"""`detect hook`, as an agent calls it."""

import io
import json
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.cli.hook_memory import claim_refusal
from denominator.cli.hook_request import read_request
from denominator.model import Check, Status
from support.pytest_log import pytest_log
from support.samples import sample

CONTRACT = "sets: {locale: [de, fr, ja]}\nsteps: [{id: greet, produces: 'out/{locale}.txt'}]\n"
DONE = {"out/de.txt": "Hallo\n", "out/fr.txt": "Salut\n", "out/ja.txt": "Konnichiwa\n"}
FAILURE = Check("a/b", Status.FAIL, "took 1.5 s")


@pytest.fixture
def stop(project, monkeypatch):
    def call(*words, stdin=None, command=("hook",), **fields):
        data = json.dumps({"session_id": "s", "hook_event_name": "Stop", **fields}).encode() if stdin is None else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return project.detect(*command, *words)

    return call


def told(outcome):
    assert (outcome.code, outcome.err) == (0, "")
    reply = json.loads(outcome.out)
    assert list(reply) == ["systemMessage"]
    return reply["systemMessage"]


def is_silent(outcome):
    return (outcome.code, outcome.out, outcome.err) == (0, "", "")


def test_a_process_refuses_with_the_brief_until_the_work_is_done(project):
    project.begin(contract=CONTRACT).write({"out/de.txt": "Hallo\n"})
    refused = project.spawn("hook", input="{}")
    assert (refused.code, refused.out, refused.err) == (2, "", project.detect("--format", "agent").out)
    assert "out/ja.txt" in refused.err
    assert project.git("status", "--porcelain") == "?? out/"
    assert is_silent(project.write(DONE).spawn("hook", input="{}"))


def test_the_same_failures_block_three_times_and_progress_or_another_asker_starts_anew(project, stop):
    project.begin(contract=CONTRACT).write({"out/de.txt": "Hallo\n"})
    assert [stop(stop_hook_active=flag).code for flag in (True, True, False)] == [2, 2, 2]
    assert "1 of 3" in told(stop(stop_hook_active=False))
    assert (stop(session_id="other").code, stop(hook_event_name="SubagentStop", agent_id="a").code) == (2, 2)
    project.write({"out/fr.txt": "Salut\n"})
    assert stop().code == 2
    project.write({"out/fr.txt": None})
    assert "1 of 3" in told(stop())


def test_new_wording_is_no_progress(tmp_path):
    failures = [Check("a/b", Status.FAIL, f"took {n} s", detail=str(n)) for n in range(4)]
    assert [claim_refusal(tmp_path, ["s"], [each]) for each in failures] == [True, True, True, False]


def test_hooks_that_run_at_once_share_three_refusals(tmp_path):
    with ThreadPoolExecutor(12) as pool:
        assert sum(pool.map(lambda _: claim_refusal(tmp_path, ["s"], [FAILURE]), range(24))) == 3


@pytest.mark.parametrize("session", ["../../x", "a\0b", "\ud800", "x" * 5000, None, {"a": 1}], ids=range(6))
def test_any_session_id_is_counted_inside_the_state(session, tmp_path):
    asker = read_request(io.BytesIO(json.dumps({"session_id": session}).encode())).asker
    assert [claim_refusal(tmp_path, asker, [FAILURE]) for _ in range(4)] == [True, True, True, False]
    assert len(list(tmp_path.glob("refusals/*"))) == 3


def test_a_refusal_that_cannot_be_counted_is_not_made(project, stop):
    project.begin(contract=CONTRACT).write({".git/denominator/refusals": "in the way", "out/de.txt": "Hallo\n"})
    assert re.search(r"cannot be counted.*1 of 3", told(stop()), re.DOTALL)


def test_unchecked_does_not_block_and_warnings_only_do_when_strict(project, stop):
    project.begin(
        contract="steps: [{id: live, verify: {run: 'true'}}, {id: a, produces: 'out/{n}.txt'}]\nsets: {n: [a]}"
    )
    project.write({"out/a.txt": "A\n", "out/stray.txt": "B\n"})
    assert "could not be made" in told(stop("--no-exec"))
    assert is_silent(stop())
    assert stop("--strict").code == 2


def test_it_can_judge_one_step(project, stop):
    project.begin(contract="steps: [{id: a, produces: a.txt}, {id: b, produces: b.txt}]\n").write({"a.txt": "A\n"})
    assert (is_silent(stop("--step", "a")), stop("--step", "b").code) == (True, 2)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ({"command": ["hook", "--nonsense"]}, "--nonsense"),
        ({"command": ["--strict", "hook"]}, "unrecognized"),
        ({"command": ["-C", "gone", "hook"]}, "gone"),
        ({"command": ["hook", "--contract", "bad.yaml"]}, "bad.yaml:1"),
        ({"command": ["hook", "--base", "nowhere"]}, "nowhere"),
        ({"stdin": b""}, "not JSON"),
        ({"stdin": b"[]"}, "not a JSON object"),
        ({"stdin": b"[" * 100_000}, "too deeply"),
        ({"cwd": "gone"}, "not a folder"),
        ({"hook_event_name": "PreToolUse"}, "PreToolUse"),
    ],
)
def test_what_the_agent_cannot_mend_never_blocks(project, stop, call, cause):
    project.begin({"bad.yaml": "stesp: []\n"}, CONTRACT)
    message = told(stop(**call))
    assert "was not checked" in message
    assert cause in message


@pytest.mark.parametrize("line", ["explain hook extra", "--base hook", "--contract hook --nonsense"])
def test_other_commands_keep_their_exit_code(project, line):
    assert project.begin().detect(*line.split()).code == 2


@pytest.mark.parametrize("error", [RuntimeError("boom"), SystemExit(2)])
def test_a_crash_never_blocks(project, stop, monkeypatch, error):
    def crash(*_):
        raise error

    project.begin(contract=CONTRACT)
    monkeypatch.setattr("denominator.engine.run.judgement.judge_run", crash)
    assert "broke down" in told(stop())


@given(st.text(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_a_request_reads_alike_in_any_encoding(text, encoding):
    fields = {"last_assistant_message": text, "transcript_path": f"gone/{text}"}
    request = read_request(io.BytesIO(json.dumps(fields, ensure_ascii=False).encode(encoding)))
    assert (request.final_message, request.transcript) == (text or None, None)


def test_it_works_in_the_agents_folder_and_finds_the_contract_above_it(project, stop, tmp_path):
    work = type(project)(tmp_path / "work").begin({"job.yaml": CONTRACT, "src/a.txt": "A\n"})
    assert "out/ja.txt" in stop("--contract", "job.yaml", cwd=str(work.path / "src")).err
    assert stop("--contract", "job.yaml", "-C", str(work.path), cwd=str(project.path)).code == 2
    work.write(DONE)
    assert is_silent(stop("--contract", "job.yaml", cwd=str(work.path / "src")))


@pytest.mark.parametrize("key", ["transcript_path", "agent_transcript_path"])
def test_the_live_log_is_evidence_and_never_unfinished(project, stop, tmp_path, key):
    project.begin(contract="steps: [{id: test, ran: pytest}]\n")
    assert stop(**{key: pytest_log(tmp_path / "log.jsonl", passed=False, is_live=True)}).code == 2
    assert is_silent(stop(**{key: pytest_log(tmp_path / "log.jsonl", passed=True, is_live=True)}))


def test_the_last_message_is_held_against_the_log(project, stop, tmp_path):
    project.begin().write({"calc.py": "LIMIT = 1\n"})
    log = pytest_log(tmp_path / "log.jsonl", passed=False, is_live=True)
    assert "FAILED false-claim/" in stop(transcript_path=log, last_assistant_message="All tests pass.").err
    for session, says in (("admits", "One test still fails."), ("hides", "Done.")):
        request = {"session_id": session, "transcript_path": log, "last_assistant_message": says}
        assert "stopped with tests failing" in told(stop(**request))
        assert is_silent(stop(**request))


@pytest.mark.parametrize("content", [None, b"", b"\xff\x00 no log", b'{"type": "assis'])
def test_a_useless_log_neither_blocks_nor_hides_a_failure(project, stop, tmp_path, content):
    log = tmp_path / "log.jsonl"
    if content is not None:
        log.write_bytes(content)
    project.begin(contract="steps: [{id: test, ran: pytest}, {id: notes, produces: NOTES.md}]\n")
    assert stop(transcript_path=str(log)).code == 2
    project.write({"NOTES.md": "Done.\n"})
    assert "could not be made" in told(stop(transcript_path=str(log)))


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_recorded_requests_are_refused_three_times(project, stop, agent):
    project.begin(contract=CONTRACT)
    requests = [json.loads(line) for line in sample(f"hooks/rec-{agent}-stdin.jsonl").read_bytes().splitlines()]
    here = {"cwd": str(project.path), "transcript_path": None}
    assert [stop(**request | here).code for request in [*requests, requests[-1]]] == [2, 2, 2, 0]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_at_a_terminal_it_explains_itself(project):
    ours, theirs = os.openpty()
    with open(ours, "rb"), open(theirs, "rb") as terminal:
        outcome = project.spawn("hook", stdin=terminal, timeout=60)
    assert (outcome.code, "docs/hooks.md" in outcome.out) == (0, True)
