"""Jobs that lack something: a transcript, a known run, or the ownership of their workspace."""

import os

import pytest

from support.hub import HALF, REST


def test_only_a_required_transcript_is_missed(job):
    job.tree.write(HALF | REST)
    assert job.step().code == 0
    assert job.step(require_transcript="true").code == 3
    step = job.step(require_transcript="true", report_only="true")
    assert (step.code, step.outputs["verdict"]) == (0, "unchecked")
    assert "may never have run" in step.summary


@pytest.mark.parametrize(("ci", "words", "code"), [("true", (), 3), ("false", (), 0), ("true", ("--all",), 0)])
@pytest.mark.parametrize("contract", [None, "steps: [{id: look, verify: {run: git --version}}]"])
def test_an_unknown_run_is_no_pass_in_ci(project, monkeypatch, contract, ci, words, code):
    project.begin(contract=contract).git("checkout", "-q", "main")
    monkeypatch.setenv("CI", ci)
    assert project.judge(*words).code == code


@pytest.mark.parametrize(
    ("path", "ci", "code"),
    [
        *(("job.log", "true", 3), ("job.log", "false", 0), ("uv.lock", "true", 3)),
        *(("out/new.txt", "true", 0), ("notes.txt", "true", 0)),
    ],
)
@pytest.mark.parametrize("service", ["other", "comment", "schedule"])
def test_a_stray_file_does_not_make_a_run_known(project, monkeypatch, tmp_path, service, path, ci, code):
    contract = "steps: [{id: make, produces: out/*.txt, fresh: none}]"
    files = dict.fromkeys(("uv.lock", "notes.txt", "out/old.txt"), "A = 1\n")
    project.begin(files, contract=contract).git("checkout", "-q", "main")
    project.write({path: "A = 2\n"})
    head, event = project.git("rev-parse", "HEAD"), tmp_path / "event.json"
    event.write_text('{"issue": {"pull_request": {}}}')
    variables = {
        "other": {"CI": ci},
        "comment": {"GITHUB_EVENT_NAME": "issue_comment", "GITHUB_EVENT_PATH": str(event), "GITHUB_SHA": head},
        "schedule": {"GITLAB_CI": ci, "CI_COMMIT_SHA": head},
    }
    for name, value in variables[service if ci == "true" else "other"].items():
        monkeypatch.setenv(name, value)
    assert project.judge().code == code


def test_an_edit_that_the_contract_allows_makes_a_run_known(project, monkeypatch):
    monkeypatch.setenv("CI", "true")
    project.begin({"uv.lock": "old\n"}, "writes_to: uv.lock").git("checkout", "-q", "main")
    assert project.write({"uv.lock": "new\n"}).judge().code == 0


@pytest.mark.parametrize("place", ["main", "--detach"])
def test_a_base_that_is_head_passes_no_idle_run(project, place):
    project.begin({"out.txt": "old\n"}, "steps: [{id: make, produces: out.txt}]").git("checkout", "-q", place)
    assert project.judge("--base", "main").code == 3
    assert project.write({"notes.txt": "new\n"}).judge("--base", "main").code == 1
    assert project.write({"out.txt": "new\n"}).judge("--base", "main").code == 0


def test_an_unknown_run_is_not_put_down_to_a_rule(project):
    project.begin().git("checkout", "-q", "main")
    assert [check["code"] for check in project.judge().checks()] == ["detect/unknown-run"]


def test_a_workspace_of_another_owner_is_trusted_for_the_step_alone(job, monkeypatch, tmp_path):
    own = tmp_path / "gitconfig"
    own.write_text("[user]\nname = kept\n")
    job.tree.commit({"step.yaml": "steps: [{id: look, verify: {run: git status && git config user.name}}]"})
    job.tree.write(HALF)
    base = job.tree.git("rev-parse", "HEAD")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(own))
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    job.environ |= os.environ
    step = job.step(base=base)
    assert step.code == 0, step.log
    assert (own.read_text(), job.environ["GIT_CONFIG_GLOBAL"]) == ("[user]\nname = kept\n", str(own))
