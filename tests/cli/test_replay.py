import json

import pytest

from denominator import limits
from denominator.engine.replay import workers
from support.project import Project

STUB = "class NoOpExportEngine:\n    def export(self, rows):\n        return True\n"


def replay(project, *words):
    outcome = project.detect("replay", "--format", "json", "--select", "confident-stub", *words)
    assert outcome.code == 0, outcome.err
    return json.loads(outcome.out)


def verdicts(project, *words):
    return [each["verdict"] for each in replay(project, *words)["commits"]]


@pytest.fixture
def past(project):
    return project.begin().commit({"app/export.py": STUB}).commit({"a.txt": "1\n"})


def test_each_commit_answers_for_its_own_change_and_nothing_is_touched(past):
    past.write({"app/export.py": None, "app/other.py": STUB})
    state = {path: path.read_bytes() for path in past.path.rglob("*") if path.is_file()}
    found = replay(past)
    assert [each["commit"] for each in found["commits"]] == past.git("rev-list", "HEAD").split()
    assert [each["verdict"] for each in found["commits"]] == ["pass", "fail", "pass"]
    (check,) = found["commits"][1]["checks"]
    assert check["locations"][0]["path"] == "app/export.py"
    assert found["rules"] == [{"code": check["code"], "status": "fail", "commits": 1, "findings": 1}]
    assert state == {path: path.read_bytes() for path in past.path.rglob("*") if path.is_file()}


def test_the_summary_leads_with_the_count_and_says_what_was_left_out(past):
    past.write({"app/more.py": STUB}).git("add", "-A")
    past.git("commit", "-qm", "Clear \x1b[2J the screen")
    outcome = past.detect("replay", "--select", "confident-stub")
    assert outcome.out.startswith("2 of 4 commits would have been refused\n")
    for words in ("2 commits, 2 findings", "app/export.py:", r"Clear \x1b[2J the", "Not judged: contracts"):
        assert words in outcome.out


def test_counts_ranges_and_rules_can_be_chosen(past):
    assert verdicts(past, "-n", "1") == ["pass"]
    assert verdicts(past, "-n", "1", "HEAD~") == ["fail"]
    assert verdicts(past, "base..") == verdicts(past, "-C", "app", "base...HEAD") == ["pass", "fail"]
    assert verdicts(past, "HEAD..base") == []
    assert "Raise -n" in replay(past, "-n", "1", "base..")["notes"][-1]
    assert verdicts(past, "--ignore", "confident-stub", "-n", "9" * 30) == ["pass"] * 3


def test_a_root_is_all_new_and_a_merge_is_one_change(project):
    project.begin({"app/first.py": STUB}).commit({"app/export.py": STUB}).commit({"a.txt": "1\n"})
    project.git("checkout", "-q", "main")
    project.commit().git("merge", "-q", "--no-ff", "-m", "Merge", "agent/work")
    assert verdicts(project) == ["fail", "pass", "fail"]


def test_a_waiver_counts_once_it_is_in_the_parent(project):
    waiver = "# detect: allow confident-stub -- used when exports are switched off\n"
    project.begin().commit({"app/export.py": waiver + STUB.replace("True", "send(rows)")})
    project.commit({"app/export.py": waiver + STUB}).commit({"app/other.py": waiver + STUB})
    brought_along, kept = replay(project, "-n", "2")["commits"]
    assert brought_along["verdict"] == "fail"
    assert [check["status"] for check in kept["checks"]] == ["waived"]


def test_todays_settings_judge_every_commit(past, monkeypatch):
    past.write({"detect.yaml": "exclude: [app]\n"})
    assert verdicts(past) == ["pass"] * 3
    past.commit({"detect.yaml": "severity: {confident-stub: warn}\n"})
    monkeypatch.setattr("denominator.engine.replay.replaying.workers_for", lambda commits: 2)
    for words in ((), ("-C", ".git")):
        assert [rule["status"] for rule in replay(past, *words)["rules"]] == ["warn"]
    outcome = past.write({"detect.yaml": "exclude: []\nseverity: {nothing: warn}\n"}).detect("replay")
    assert outcome.code == 2
    assert "detect.yaml:2" in outcome.err


def test_a_folder_keeps_to_its_own_source(past):
    past.commit({"lib/export.py": STUB})
    assert verdicts(past, "-C", "lib") == ["fail", "pass", "pass", "pass"]


def test_a_contracts_command_is_never_run(project):
    project.begin(contract="steps: [{id: a, verify: {run: touch ran}}]").commit({"a.txt": "1\n"})
    assert project.detect("replay", "-n", "1").out.startswith("0 of 1 commit would")
    assert not (project.path / "ran").exists()


def test_bare_and_shallow_clones(past, tmp_path_factory):
    clone = Project(tmp_path_factory.mktemp("clone"))
    clone.git("clone", "-q", "--bare", "--depth=2", past.path.as_uri(), ".")
    newest, edge = replay(clone)["commits"]
    assert (newest["verdict"], edge["verdict"]) == ("pass", "skipped")
    assert "shallow" in edge["not_judged"]
    clone.git("fetch", "-q", "--unshallow")
    assert verdicts(clone) == ["pass", "fail", "pass"]


@pytest.mark.parametrize(("limit", "size"), [("REPLAYED_FILES", 1), ("REPLAYED_SOURCE_BYTES", len(STUB))])
def test_a_commit_past_a_limit_is_listed_as_not_judged(past, monkeypatch, limit, size):
    monkeypatch.setattr(limits, limit, size)
    assert verdicts(past, "-n", "1", "HEAD~") == ["fail"]
    monkeypatch.setattr(limits, limit, size - 1)
    assert verdicts(past, "-n", "1", "HEAD~") == ["skipped"]
    assert verdicts(past, "-n", "1", "HEAD~", "--any-size") == ["fail"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nowhere..HEAD"], "`nowhere` names no commit"),
        (["^HEAD"], "names no commit"),
        (["--", "--all"], "names no commit"),
        (["-n", "0"], "1 or more"),
        (["--select", "nothing"], "no rule or detector"),
    ],
)
def test_bad_usage_is_named(project, words, cause):
    outcome = project.begin().detect("replay", *words)
    assert outcome.code == 2
    assert cause in outcome.err


def test_without_commits_there_is_nothing_to_replay(project):
    assert "not in a git repository" in project.detect("replay").err
    project.git("init", "-q")
    assert "no commits to replay" in project.detect("replay").err


def test_workers_give_the_same_answer_and_one_that_dies_is_no_pass(past, monkeypatch):
    alone = replay(past)
    monkeypatch.setattr("denominator.engine.replay.replaying.workers_for", lambda commits: 2)
    assert replay(past) == alone
    monkeypatch.setattr(workers, "_PROGRAM", "pass")
    assert verdicts(past) == ["skipped"] * 3
