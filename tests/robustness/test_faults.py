"""Records under faults: a kill at each write, a disk that fills, and commands that overtake each other."""

import errno
import itertools
import json
import os
import shutil
import subprocess
import sys
from unittest import mock

import pytest

from denominator.evidence.attempts import Attempts

DETECT = [sys.executable, "-m", "denominator"]
SUCCEED, FAIL = (["step", "a", "--", sys.executable, "-c", code] for code in ("print(1)", "exit(4)"))
FAILED, NOT_RUN = ["silent-skip/step-failed"], ["silent-skip/step-not-run"]
COPYING = """
import itertools, pathlib, shutil, sys
from denominator.cli.main import main
numbers, busy = itertools.count(), []
def copy(event, details):
    if event in ("open", "os.mkdir", "os.rename", "os.link", "os.remove", "subprocess.Popen") and not busy:
        busy.append(True)
        shutil.copytree(".git/denominator", f"{sys.argv[1]}/{next(numbers):05}") if is_new() else None
        busy.clear()
def is_new(seen=[]):
    now = {path: path.is_file() and path.read_bytes() for path in pathlib.Path(".git/denominator").rglob("*")}
    return now not in seen and not seen.append(now)
sys.addaudithook(copy)
main(sys.argv[2:])
copy("open", ())
"""
needs_dev_full = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


@pytest.fixture
def job(project):
    return project.begin(contract="steps: [{id: a}]")


def history(project):
    return json.loads(project.detect("history", "--format", "json").out)


def damage(project):
    past = history(project)
    return past["damage"] + [each for attempt in past["attempts"] for each in attempt["damage"]]


def killed_at_each_moment(project, copies, words):
    """Puts back, in turn, every state that the command passed through: what a kill at that moment leaves."""
    subprocess.run([sys.executable, "-c", COPYING, copies, *words], cwd=project.path, check=True)
    for state in sorted(copies.iterdir()):
        shutil.rmtree(project.path / ".git/denominator")
        shutil.copytree(state, project.path / ".git/denominator")
        yield


@pytest.mark.parametrize(
    ("words", "story"),
    [
        (["start"], [FAILED]),
        (["start", "--fresh"], [FAILED, NOT_RUN]),
        (["start", "--clear"], [FAILED, NOT_RUN]),
        (SUCCEED, [FAILED, []]),
        ([], [FAILED]),
    ],
)
def test_a_kill_at_any_moment_leaves_the_state_before_or_after(job, tmp_path, words, story):
    job.detect(*FAIL)
    verdicts = []
    for _ in killed_at_each_moment(job, tmp_path / "copies", words):
        assert damage(job) == []
        assert history(job)["attempts"][0]["steps"][0]["exit_code"] == 4
        verdicts.append(job.judge().codes())
    assert len(verdicts) > 1
    assert [codes for codes, _ in itertools.groupby(verdicts)] == story


@pytest.mark.parametrize(("words", "writes"), [(["start"], 2), (["start", "--fresh"], 4), (SUCCEED, 2)])
def test_a_disk_that_fills_at_any_write_is_an_error_and_no_pass(job, words, writes):
    job.detect(*FAIL)
    for room in range(writes):
        full = itertools.chain([None] * room, itertools.repeat(OSError(errno.ENOSPC, "No space left")))
        with mock.patch("os.fsync", side_effect=full):
            outcome = job.detect(*words)
        assert (outcome.code, "No space left" in outcome.err) == (2, True)
        assert (job.judge().codes(), damage(job)) == (FAILED, [])


def overtaken(monkeypatch, project, *words):
    """Runs this command just as the next `detect start` is about to open its attempt."""
    real = Attempts._open

    def late(*arguments, **options):
        monkeypatch.setattr(Attempts, "_open", real)
        project.detect(*words)
        return real(*arguments, **options)

    monkeypatch.setattr(Attempts, "_open", late)


def test_a_first_start_keeps_the_record_of_a_step_that_overtook_it(job, monkeypatch):
    overtaken(monkeypatch, job, *FAIL)
    assert "resumes" in job.detect("start").out
    assert job.judge().codes() == FAILED


@pytest.mark.parametrize("option", ["--fresh", "--clear"])
def test_a_resume_does_not_bring_back_an_attempt_that_was_ended_meanwhile(job, monkeypatch, option):
    job.detect(*SUCCEED)
    overtaken(monkeypatch, job, "start", option)
    assert job.detect("start").code == 0
    assert job.judge().codes() == NOT_RUN


def test_eight_first_starts_at_once_share_one_base(job):
    processes = [subprocess.Popen([*DETECT, "start"], cwd=job.path) for _ in range(8)]
    assert [process.wait() for process in processes] == [0] * 8
    attempts = history(job)["attempts"]
    assert (len(attempts), [each["parent"] for each in attempts].count(None)) == (8, 1)
    assert (sum(each["open"] for each in attempts), damage(job)) == (1, [])


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_closed_standard_output_is_a_clear_error(job):
    outcome = job.spawn("history", preexec_fn=lambda: os.close(1))
    assert (outcome.code, "standard output is closed" in outcome.err) == (2, True)


def into_a_full_disk(project, *words, **options):
    with open("/dev/full", "wb") as full:
        options = {"stdout": full, "stderr": subprocess.PIPE, "input": "{}", "encoding": "utf-8"} | options
        return subprocess.run([*DETECT, *words], cwd=project.path, check=False, **options)


@needs_dev_full
def test_a_step_whose_output_is_lost_is_no_success(job):
    done = into_a_full_disk(job, *SUCCEED)
    assert (done.returncode, "No space left" in done.stderr) == (1, True)
    assert "No space left" in job.judge().only("silent-skip/step-failed")["detail"]


@needs_dev_full
@pytest.mark.parametrize("words", [[], ["--format", "json"], ["next"], ["history"], ["start"]])
def test_output_to_a_full_disk_is_an_error_and_no_verdict(job, words):
    done = into_a_full_disk(job, *words)
    assert (done.returncode, done.stderr) == (2, "error: standard output cannot be written: No space left on device\n")


@needs_dev_full
def test_a_hook_that_cannot_reply_does_not_refuse(job):
    done = into_a_full_disk(job, "hook", input="not JSON")
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)


@needs_dev_full
def test_a_full_disk_behind_both_streams_is_no_verdict(job):
    assert into_a_full_disk(job, stderr=subprocess.STDOUT).returncode == 2


def test_no_room_for_a_temporary_file_is_a_clear_error(job):
    resource = pytest.importorskip("resource")
    outcome = job.spawn(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
    assert (outcome.code, "temporary file cannot be written" in outcome.err) == (2, True)


def test_a_judgement_keeps_the_records_of_the_base_that_it_opened(job, monkeypatch):
    job.detect(*FAIL)
    real = Attempts.current

    def then_cleared(attempts):
        monkeypatch.setattr(Attempts, "current", real)
        return attempts.clear()

    monkeypatch.setattr(Attempts, "current", then_cleared)
    assert job.judge().codes() == FAILED


def test_a_damaged_attempt_does_not_hide_a_failed_step_from_a_named_base(job):
    job.detect(*FAIL)
    for record in (job.path / ".git").rglob("attempt.json"):
        record.write_text("{")
    outcome = job.judge("--base", "base")
    assert outcome.code == 3
    assert "the step records cannot be read" in outcome.checks("unchecked")[0]["message"]
