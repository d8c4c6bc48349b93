"""`detect step` and `detect start` as real processes: at once, signalled, killed, and in the manual's loop."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals, terminals and sh")

DETECT = [sys.executable, "-m", "denominator"]
ONE = "steps: [{id: a}]"
DYING = """
import os, signal, sys
from denominator.cli.main import main
left, sync = int(sys.argv[1]), os.fsync
def dying(descriptor):
    global left
    if (left := left - 1) == 0:
        os.kill(os.getpid(), signal.SIGKILL)
    sync(descriptor)
os.fsync = dying
main(sys.argv[2:])
"""


@contextlib.contextmanager
def running(project, script):
    """Step `a`, once its script has printed a line."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    words = [*DETECT, "step", "a", "--", sys.executable, "-uc", script]
    # A shell starts a background job, which this suite may be, with Ctrl-C ignored.
    heeding = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), "start_new_session": True}
    with subprocess.Popen(words, cwd=project.path, **heeding, **pipes) as process:
        assert process.stdout.readline()
        yield process


def die_at_write(project, number, *words):
    done = subprocess.run([sys.executable, "-c", DYING, str(number), *words], cwd=project.path, check=False)
    assert done.returncode == -signal.SIGKILL


def test_eight_steps_at_once_share_one_new_attempt(project):
    project.begin(contract=json.dumps({"steps": [{"id": f"s{n}", "produces": f"{n}.txt"} for n in range(8)]}))
    commands = [[*DETECT, "step", f"s{n}", "--", "sh", "-c", f"echo {n} > {n}.txt"] for n in range(8)]
    processes = [subprocess.Popen(command, cwd=project.path) for command in commands]
    assert [process.wait() for process in processes] == [0] * 8
    (attempt,) = json.loads(project.detect("history", "--format", "json").out)["attempts"]
    assert [record["exit_code"] for record in attempt["steps"]] == [0] * 8
    assert project.judge().code == 0


def test_streams_words_and_status_pass_through(project):
    script = 'cat; echo "$@"; echo trouble >&2; kill -9 $$'
    done = project.begin(contract=ONE).spawn("step", "a", "--", "sh", "-c", script, "sh", "--", "a  $b", input="in\n")
    assert (done.code, done.out, done.err) == (137, "in\n-- a  $b\n", "trouble\n")


def test_a_terminal_stays_a_terminal(project):
    ours, theirs = os.openpty()
    words = [*DETECT, "step", "a", "--", "sh", "-c", "test -t 0 && test -t 1 && test -t 2"]
    done = subprocess.run(
        words, cwd=project.begin(contract=ONE).path, stdin=theirs, stdout=theirs, stderr=theirs, check=False
    )
    os.close(ours)
    os.close(theirs)
    assert done.returncode == 0


def test_a_process_left_behind_neither_blocks_the_step_nor_loses_its_output(project):
    script = "import os\nif os.fork(): print('up')\nelse: print(input())"
    with running(project.begin(contract=ONE), script) as process:
        assert process.wait(timeout=60) == 0
        assert process.communicate(b"later\n")[0] == b"later\n"


@pytest.mark.parametrize(("name", "status"), [("SIGTERM", 0), ("SIGINT", 5)])
def test_a_signal_is_forwarded_and_the_step_is_no_success(project, name, status):
    script = f"import os, signal; signal.signal(signal.{name}, lambda *_: os._exit({status})); print('up'); input()"
    with running(project.begin(contract=ONE), script) as process:
        process.send_signal(getattr(signal, name))
        assert process.wait(timeout=60) == status
    assert project.judge().codes() == ["silent-skip/step-failed"]


def test_a_step_killed_while_it_runs_undoes_an_earlier_success(project):
    project.begin(contract=ONE).detect("step", "a", "--", "true")
    with running(project, "print('up'); open(0).read()") as process:
        process.kill()
    project.detect("start")
    assert "never ended" in project.judge().only("silent-skip/step-failed")["message"]
    project.detect("step", "a", "--", "true")
    assert project.judge().code == 0


@pytest.mark.parametrize(("write", "code"), [(1, "step-not-run"), (2, "step-failed")])
def test_a_step_killed_while_it_records_is_no_success(project, write, code):
    project.begin(contract=ONE).detect("start")
    die_at_write(project, write, "step", "a", "--", "true")
    assert project.judge().codes() == [f"silent-skip/{code}"]


def test_a_killed_start_leaves_the_open_attempt_whole(project):
    project.begin(contract=ONE).detect("step", "a", "--", "true")
    opened = project.judge().report["base"]["attempt"]
    for write, words in [(1, ["--fresh"]), (3, ["--fresh"]), (4, ["--fresh"]), (2, [])]:
        die_at_write(project, write, "start", *words)
        report = project.judge().report
        assert (report["verdict"], report["base"]["attempt"]) == ("pass", opened)
        assert f"{opened} (open)" in project.detect("history").out


def test_a_judgement_inside_a_step_does_not_fail_it_for_running(project):
    assert project.begin(contract=ONE).detect("step", "a", "--", *DETECT).code == 0


def test_the_loop_in_the_manual_drives_an_agent_to_the_end(project, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/recipes.md").read_text(encoding="utf-8").split("## One step at")[1]
    loop, contract = (re.search(f"```{kind}\n(.*?)```", manual, re.DOTALL)[1] for kind in ("sh", "yaml"))
    agent = """case "$1" in
      *'is "draft"'*missing-text*) echo '## Changes' >> notes.md ;;
      *'is "draft"'*) echo 'Notes' > notes.md ;;
      *'is "translate"'*) echo 'Notizen' > notes.de.md ;;
    esac"""
    for name, body in {"detect": f'exec "{sys.executable}" -m denominator "$@"', "my-agent": agent}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    environ = {**os.environ, "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-c", loop], cwd=project.begin(contract=contract).path, env=environ, check=False)
    (attempt,) = json.loads(project.detect("history", "--format", "json").out)["attempts"]
    assert (len(loop.splitlines()), done.returncode) == (5, 0)
    assert [record["step"] for record in attempt["steps"]] == ["draft", "draft", "translate", "announce"]
