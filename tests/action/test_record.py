"""`mode: start`, and what may happen to its record before the check."""

import json
import shutil

import pytest

from support.hub import HALF, REST

LOST = "moved-goalposts/record-lost"


def damage(name, content):
    def overwrite(tree):
        (path,) = tree.path.glob(f".git/denominator/attempts/*/{name}")
        path.write_bytes(content(path.read_bytes()))

    return overwrite


@pytest.mark.parametrize(
    ("deed", "state"),
    [
        (lambda tree: tree.detect("start", "--fresh"), "replaced"),
        (damage("attempt.json", lambda record: record.replace(b'"step.yaml"', b"")), "replaced"),
        (lambda tree: tree.detect("start", "--clear"), "removed"),
        (lambda tree: shutil.rmtree(tree.path / ".git/denominator"), "removed"),
        (damage("base.json", lambda record: record[:-1]), "damaged"),
    ],
)
def test_a_lost_record_fails_and_the_run_is_still_judged(job, deed, state):
    job.step(mode="start")
    deed(job.tree.commit(HALF))
    assert job.step(mode="start").code == 0
    step = job.step(report_only="true")
    assert (step.code, step.outputs["verdict"]) == (0, "fail")
    assert step.failures.keys() == {LOST, "scope-drift/missing-outputs"}
    assert state in step.failures[LOST]
    assert LOST in step.summary


def test_resumes_keep_the_start_marker_and_what_was_dirty_before(job):
    job.tree.write({"setup.log": "Made by an earlier step.\n"})
    assert job.step(mode="start").outputs["verdict"] == "started"
    job.tree.write(HALF).detect("start")
    assert "resumes" in job.step(mode="start").summary
    job.tree.write(REST)
    step = job.step()
    assert (step.code, step.report["base"]["kind"]) == (0, "attempt")


def test_an_earlier_jobs_attempt_is_not_resumed(job):
    job.tree.detect("start")
    assert "Recorded the starting point" in job.step(mode="start").summary


def test_an_attempt_that_the_agent_began_after_its_work_is_not_the_base(job):
    job.tree.write(HALF | REST | {"stray.txt": "Out of bounds.\n"}).detect("start")
    step = job.step()
    assert "wrong-target" in "".join(step.failures)
    assert "not used as the base" in " ".join(step.log.split())


def test_the_attempt_keeps_the_report(job):
    job.step(mode="start")
    job.tree.write(HALF)
    step = job.step()
    (kept,) = job.tree.path.glob(".git/denominator/attempts/*/reports/*.json")
    assert json.loads(kept.read_bytes())["checks"] == step.report["checks"]
    assert LOST not in job.step().failures
