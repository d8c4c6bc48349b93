import errno
import os
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from denominator import limits
from denominator.errors import Unavailable, UsageError
from denominator.evidence.attempts import Attempts
from denominator.evidence.checkout import Checkout, open_history
from denominator.evidence.globs import Globs
from support.project import Project


def attempts(project):
    return Attempts(Checkout.find(project.path))


def begin(project, *watched):
    return attempts(project).begin(Globs(watched), {"key": ["de"]}, ["step.yaml"])


def history(project):
    return open_history(Checkout.find(project.path), None, {})


def changed(project):
    return {change.path: change.kind for change in history(project).changes()}


def test_earlier_dirt_is_not_the_run_even_once_committed(project):
    project.begin({"a": "1", "b": "2"}).write({"a": "dirty", "b": None, "c": "loose"})
    status = project.git("status", "--porcelain", "--ignored")
    begin(project)
    assert project.git("status", "--porcelain", "--ignored") == status
    assert changed(project.commit()) == {}
    assert changed(project.write({"a": "1", "c": None})) == {"a": "modified", "c": "deleted"}
    assert history(project).frozen_sets() == {"key": ["de"]}
    with history(project).base_folder() as folder:
        assert [(folder / name).read_text() for name in "ac"] == ["dirty", "loose"]
        assert not (folder / "b").exists()


def test_every_ignore_rule_is_frozen(project):
    project.begin().write({"own/.gitignore": "*\n", "own/a": "1", ".git/info/exclude": "early\n"})
    begin(project)
    project.write({".git/info/exclude": "late\n", "early": "1", "late": "2", "own/b": "3"})
    assert changed(project) == {"late": "added"}


def test_watched_ignored_files_have_a_known_freshness(project, monkeypatch):
    monkeypatch.setattr(limits, "FROZEN_OUTPUT_BYTES", 3)
    project.begin({".gitignore": "out/\nlog\n"}).write({"out/a": "1", "out/big": "2222", "log": "3"})
    begin(project, "out/*")
    run = history(project.write({"out/a": "4", "out/new": "5", "log": "6"}))
    assert [run.was_rewritten(path) for path in ("out/a", "out/big", "out/new", "log")] == [True, False, True, None]
    assert (run.changes(), run.before.read("out/a")) == ([], b"1")
    with pytest.raises(Unavailable, match="only a digest"):
        run.before.read("out/big")


def test_an_attempt_needs_no_git_and_outlives_git_init(project):
    begin(project.write({"a": "1", "b": "2"}))
    assert sorted(os.listdir(project.path)) == ["a", "b"]
    assert changed(project.write({"a": "3"})) == {"a": "modified"}
    assert changed(project.begin()) == {"a": "modified", "README.md": "added"}


def test_resume_keeps_the_base_and_clear_keeps_the_folders(project):
    first = begin(project.begin())
    second = attempts(project.commit({"a": "1"})).resume()
    assert (second.parent, second.base_digest, second.commit) == (first.id, first.base_digest, first.commit)
    assert changed(project) == {"a": "added"}
    assert attempts(project).clear() == second
    assert attempts(project).current() is None
    assert first.folder.is_dir()


@pytest.mark.parametrize("name", ["current.json", "attempt.json", "base.json"])
@pytest.mark.parametrize("content", ["", "[]", '{"version": 1}', '{"version": 2}'])
def test_a_bad_record_is_an_error_that_a_fresh_start_mends(project, name, content):
    begin(project)
    next(Checkout.find(project.path).state.rglob(name)).write_text(content)
    with pytest.raises(UsageError, match=name) as refusal:
        attempts(project).current()
    assert "detect start --fresh" in refusal.value.hint
    assert begin(project) == attempts(project).current()


def test_a_full_disk_leaves_the_open_attempt(project):
    first = begin(project)
    full = mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left"))
    with full, pytest.raises(UsageError, match="No space"):
        begin(project)
    assert attempts(project).current() == first
    assert list(first.folder.parent.iterdir()) == [first.folder]


def test_eight_at_once_leave_one_whole_attempt(project):
    project.begin()
    with ThreadPoolExecutor(8) as pool:
        begun = list(pool.map(begin, [project] * 8))
    assert len({attempt.folder for attempt in begun}) == 8
    assert attempts(project).current() in begun


def test_only_commits_made_here_during_the_run_are_stray(project, tmp_path):
    earlier = project.begin().commit({"a": "1"}).git("rev-parse", "HEAD")
    project.git("checkout", "-q", "main")
    begin(project)
    project.git("branch", "backup", earlier)
    project.git("worktree", "add", "-q", str(tmp_path / "parallel"))
    parallel = Project(tmp_path / "parallel").commit({"b": "2"})
    project.git("checkout", "-q", "-b", "side")
    assert history(project.commit({"c": "3"})).stray_commits() == []
    project.git("checkout", "-q", "main")
    assert [stray.branch for stray in history(project).stray_commits()] == ["side"]
    assert attempts(parallel).current() is None
