import json
import shlex

import pytest

from denominator.errors import Unavailable, UsageError
from denominator.evidence.checkout import Checkout, open_history
from support.project import Project


def history(project, base=None, environ=None):
    return open_history(Checkout.find(project.path), base, environ or {})


def clone(project, *options):
    copy = Project(project.path.with_name("clone"))
    copy.git("clone", "-q", *options, project.path.as_uri(), ".")
    return copy


def event(project, name, commit, payload):
    place = project.path.with_name("event.json")
    place.write_text(json.dumps(payload))
    return {"GITHUB_EVENT_NAME": name, "GITHUB_SHA": commit, "GITHUB_EVENT_PATH": str(place)}


def mended(project, base=None, environ=None):
    with pytest.raises(UsageError, match="shallow") as refusal:
        history(project, base, environ)
    project.git(*shlex.split(refusal.value.hint)[1:])
    return history(project, base, environ)


@pytest.fixture
def diverged(project):
    project.begin().commit({"work": "1"}).git("checkout", "-q", "main")
    project.commit({"other": "2"}).git("checkout", "-q", "agent/work")
    return project


def test_a_branch_means_its_merge_base_and_a_commit_itself(diverged):
    fork, tip = diverged.git("rev-parse", "base", "main").split()
    assert [history(diverged, base).base.commit for base in (None, "main", tip)] == [fork, fork, tip]
    diverged.git("checkout", "-q", "--detach")
    assert history(diverged).base.commit == fork
    assert history(diverged, environ={"GITHUB_HEAD_REF": "topic"}).branch() == "topic"
    for bad in ("nowhere", "--all", "", "main..HEAD", "^main", "README.md"):
        with pytest.raises(UsageError, match="names no commit"):
            history(diverged, bad)


def test_a_guess_with_a_clean_tree_is_an_unknown_run(project):
    project.begin().git("checkout", "-q", "main")
    with pytest.raises(Unavailable, match="unknown"):
        history(project).changes()
    assert history(project.write({"a": "1"})).was_rewritten("a")


def test_without_a_past(project):
    project.write({"a": "1"})
    assert not history(project).has_past
    with pytest.raises(Unavailable, match="no git"):
        history(project).changes()
    project.git("init", "-q")
    assert [change.path for change in history(project).changes()] == ["a"]


def test_a_missing_or_refusing_git_is_an_error(project, monkeypatch):
    project.begin()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(UsageError, match="refuses") as refusal:
        Checkout.find(project.path)
    assert "safe.directory" in refusal.value.hint
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UsageError, match="git cannot be run"):
        Checkout.find(project.path)


@pytest.mark.parametrize("base", ["main", "base", "HEAD~1"])
def test_the_hint_mends_a_shallow_clone(diverged, base):
    assert mended(clone(diverged, "--depth=1"), base).base.commit == diverged.git("rev-parse", "base")


def test_a_pull_request_is_judged_against_its_merges_first_parent(diverged):
    fork, target, tip = diverged.git("rev-parse", "base", "main", "HEAD").split()
    diverged.git("checkout", "-q", "-b", "test-merge", "main")
    diverged.git("merge", "-q", "--no-edit", "agent/work")
    payload = {"pull_request": {"base": {"sha": fork}, "head": {"sha": tip}}}
    environ = event(diverged, "pull_request", diverged.git("rev-parse", "HEAD"), payload)
    found = mended(clone(diverged, "--depth=1"), environ=environ)
    assert (found.base.commit, [change.path for change in found.changes()]) == (target, ["work"])
    diverged.git("checkout", "-q", "agent/work")
    assert history(diverged, environ=environ).base.commit == fork


def test_other_events(diverged):
    fork, other, tip = diverged.git("rev-parse", "base", "main", "HEAD").split()
    for name, before, expected in [("push", other, other), ("push", "0" * 40, fork), ("issues", None, tip)]:
        base = history(diverged, environ=event(diverged, name, tip, {"before": before})).base
        assert (base.kind, base.commit) == ("event", expected)
    foreign = event(diverged, "issues", "1" * 40, {}) | {"GITHUB_WORKSPACE": str(diverged.path.parent)}
    assert history(diverged, environ=foreign).base.kind == "merge-base"


def test_pushed_means_to_this_branchs_counterpart(project):
    copy = clone(project.begin())
    copy.git("checkout", "-q", "-b", "topic")
    copy.commit({"a": "1"}).git("push", "-q", "origin", "topic:elsewhere")
    assert not history(copy).is_pushed(ask_remote=True)
    copy.git("push", "-q", project.path.as_uri(), "topic")
    assert [history(copy).is_pushed(ask) for ask in (False, True)] == [False, True]
    copy.git("fetch", "-q")
    assert history(copy).is_pushed(ask_remote=False)
    copy.commit().git("remote", "set-url", "origin", str(project.path / "gone"))
    with pytest.raises(Unavailable, match="could not be asked"):
        history(copy).is_pushed(ask_remote=True)
