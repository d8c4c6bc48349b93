import json
import os

import pytest

PLUGIN = """
from denominator.readers import Ending, Reader, hookimpl

class Robot(Reader):
    format = "robot"

    @classmethod
    def recognises(cls, entry):
        return "robot" in entry

    def feed(self, entry):
        self.transcript.ending, self.transcript.ending_detail = Ending.ERROR, entry["robot"]

@hookimpl
def denominator_reader():
    return Robot
"""


def log(said="Done.", **more):
    rows = [{"type": "system", "subtype": "init"}, {"type": "result", "num_turns": 1, "result": said, **more}]
    return "".join(json.dumps(row) + "\n" for row in rows)


def messages(outcome, status):
    return " ".join(check["message"] for check in outcome.checks(status))


def test_a_glob_under_a_variable_names_logs_outside_the_checkout(project, tmp_path_factory, monkeypatch):
    logs = tmp_path_factory.mktemp("logs[1]")
    monkeypatch.setenv("LOGS", str(logs))
    project.begin({"a.txt": "a\n"}, 'transcript: "${LOGS}/*.jsonl"\n')
    assert "matches no file" in messages(project.judge(), "fail")
    (logs / "a.jsonl").write_text(log(f"refused ghp_{'Z' * 36}", is_error=True))
    outcome = project.judge()
    assert "refused ***" in json.dumps(outcome.checks("fail"))
    assert "ZZZ" not in json.dumps(outcome.report)


@pytest.mark.parametrize(("make", "cause"), [("mkdir", "is a folder"), ("mkfifo", "is not a regular file")])
def test_what_is_no_file_is_unchecked(project, tmp_path_factory, make, cause):
    if not hasattr(os, make):
        pytest.skip("this system has no named pipes")
    path = tmp_path_factory.mktemp("logs") / "run"
    getattr(os, make)(path)
    project.begin({"a.txt": "a\n"})
    assert cause in messages(project.judge("--transcript", str(path)), "unchecked")


def test_a_plugin_may_offer_only_a_reader(project, tmp_path_factory, monkeypatch):
    site = tmp_path_factory.mktemp("site")
    (site / "run.jsonl").write_text('{"robot": "flat battery"}\n')
    project.begin({"a.txt": "a\n"})
    words = ("--transcript", str(site / "run.jsonl"))
    assert "not a transcript" in messages(project.judge(*words), "unchecked")

    (site / "robot_reader.py").write_text(PLUGIN)
    (about := site / "robot_reader-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: robot-reader\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[denominator]\nrobot = robot_reader\n")
    monkeypatch.syspath_prepend(site)
    outcome = project.judge(*words)
    assert "flat battery" in json.dumps(outcome.checks("fail"))
    assert not outcome.checks("unchecked")
