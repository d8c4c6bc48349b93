"""A command's output arrives whole, and a hangup leaves nothing behind."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from denominator.evidence.process import run_shell
from support.processes import eventually, is_alive
from support.site import serve

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals, setsid and /proc")

DETECT = ["-m", "denominator"]
PYTEST = ["-m", "pytest", "-p", "no:hypothesispytest", "-p", "no:cacheprovider"]
WAITS = "sh -c 'echo $$ > $PID_FILE; exec sleep 60'; true"
VERIFIES = {"steps": [{"id": "a", "verify": {"run": WAITS}}]}
LISTS = {"sets": {"n": {"run": WAITS}}, "steps": [{"id": "a", "produces": "{n}.txt"}]}


@pytest.mark.parametrize(
    "command",
    [
        # No file can grow, as on a full disk.
        "trap '' XFSZ; ulimit -f 0; echo first; echo last; true",
        "echo first; echo last > /dev/stdout",
        f"{sys.executable} -c \"from os import *; set_blocking(1, 0); write(1, b'first' + b' ' * 500000 + b'last')\"",
    ],
    ids=["full", "reopened", "non-blocking"],
)
def test_no_output_is_lost(tmp_path, command):
    assert run_shell(command, tmp_path, os.environ, 30).stdout.split() == ["first", "last"]


def test_only_a_process_that_left_the_group_stays_and_it_holds_nothing_up(tmp_path):
    command = (
        "sleep 60 & echo $!; setsid sh -c 'echo $$; touch up; exec sleep 60' & until [ -e up ]; do sleep 0.01; done"
    )
    member, daemon = map(int, run_shell(command, tmp_path, os.environ, 30).stdout.split())
    assert is_alive(daemon)
    os.kill(daemon, signal.SIGKILL)
    eventually(lambda: not is_alive(member))


@contextlib.contextmanager
def started(project, tmp_path, words, on_hangup=signal.SIG_DFL):
    (tmp_path / "scratch").mkdir()
    with subprocess.Popen(
        [sys.executable, *words],
        cwd=project.path,
        env={**os.environ, "TMPDIR": str(tmp_path / "scratch"), "PID_FILE": str(tmp_path / "pid")},
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, on_hangup),
        start_new_session=True,
    ) as process:
        process.stdin.write(json.dumps({"hook_event_name": "Stop", "cwd": str(project.path)}).encode())
        process.stdin.close()
        try:
            yield process
        finally:
            process.kill()


def command_pid(tmp_path):
    eventually(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
    return int((tmp_path / "pid").read_text())


def processes_of(tmp_path):
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            if Path(os.readlink(f"/proc/{pid}/cwd")).is_relative_to(tmp_path) and int(pid) != os.getpid():
                found.append(pid)
    return found


@pytest.mark.parametrize(
    ("words", "contract"),
    [
        (DETECT, LISTS),
        ([*DETECT, "hook"], VERIFIES),
        ([*DETECT, "step", "a", "--", "sh", "-c", WAITS], {"steps": [{"id": "a"}]}),
        ([*PYTEST, "--detect-contract", "step.yaml"], LISTS),
        ([*PYTEST, "--detect", "--detect-contract", "step.yaml"], VERIFIES),
    ],
    ids=["detect", "hook", "step", "pytest", "judge"],
)
def test_a_hangup_leaves_no_process_and_no_copy(project, tmp_path, words, contract):
    with started(project.begin(contract=json.dumps(contract)), tmp_path, words) as process:
        assert str(command_pid(tmp_path)) in processes_of(tmp_path)
        process.send_signal(signal.SIGHUP)
        process.send_signal(signal.SIGHUP)
        assert process.wait(30) != 0
    eventually(lambda: not processes_of(tmp_path))
    assert not list((tmp_path / "scratch").iterdir())


def test_the_judge_ends_when_pytest_dies_in_a_test(project, tmp_path):
    test = f"import os\ndef test_a():\n    os.system({WAITS!r})\n"
    with started(project.begin({"test_a.py": test}), tmp_path, [*PYTEST, "--detect"]) as process:
        command_pid(tmp_path)
        assert any(os.getpgid(int(pid)) != process.pid for pid in processes_of(tmp_path))
        os.killpg(process.pid, signal.SIGHUP)
        eventually(lambda: not processes_of(tmp_path))


def test_a_hangup_ends_the_question_to_a_remote(project, tmp_path):
    project.begin(contract="lands: push").commit({"a.txt": "a"})
    project.git("remote", "add", "origin", str(project.path))
    project.git("config", "remote.origin.uploadpack", WAITS)
    with started(project, tmp_path, DETECT) as process:
        command_pid(tmp_path)
        process.send_signal(signal.SIGHUP)
        eventually(lambda: not processes_of(tmp_path))


def test_under_nohup_the_run_goes_on(project, tmp_path):
    with started(project.begin(contract=json.dumps(VERIFIES)), tmp_path, DETECT, signal.SIG_IGN) as process:
        pid = command_pid(tmp_path)
        process.send_signal(signal.SIGHUP)
        os.kill(pid, signal.SIGTERM)
        assert process.wait(30) == 0


def test_a_hangup_does_not_wait_for_a_slow_page(project, tmp_path):
    release = threading.Event()
    with serve({"/": lambda _: str(release.wait(60))}) as (site, requested):
        project.begin(contract=json.dumps({"steps": [{"id": "a", "verify": {"url": site}}]}))
        with started(project, tmp_path, DETECT) as process:
            eventually(lambda: requested)
            process.send_signal(signal.SIGHUP)
            assert process.wait(30) == 130
        release.set()
