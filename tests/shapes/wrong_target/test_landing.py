"""`lands` judges the commits as well as the disk."""

import pytest

from support.project import Project

FILES = {"src/a.txt": "1\n", "conf/x.txt": "one\n", ".gitignore": "out/\n"}
WORK = {"src/a.txt": "2\n"}
WRITES = 'writes_to: ["src/**", "ext/src/**"]\n'
OUTSIDE, NOT_LANDED = "wrong-target/outside-writes-to", "wrong-target/not-landed"
PROTECTED = "moved-goalposts/protected-file-edited"


@pytest.fixture
def remote(tmp_path):
    def add(project, name="origin.git"):
        project.git("clone", "-q", "--bare", ".", str(tmp_path / name))
        project.git("remote", "add", "origin", str(tmp_path / name))
        project.git("fetch", "-q")
        return project

    return add


def codes(project):
    outcome = project.judge("--base", "base")
    assert not outcome.checks("unchecked")
    return outcome.codes()


@pytest.mark.parametrize(("lands", "expected"), [("commit", [NOT_LANDED, OUTSIDE]), ("tree", [])])
def test_a_committed_file_that_is_removed_from_disk(project, lands, expected):
    project.begin(FILES, f"{WRITES}lands: {lands}\n").commit({**WORK, "creds.env": "K=1\n"}).write({"creds.env": None})
    assert codes(project) == expected


def test_a_file_that_the_next_commit_removes_is_still_in_the_history(project):
    project.begin(FILES, f"{WRITES}lands: commit\n").commit({**WORK, "creds.env": "K=1\n"})
    added = project.git("rev-parse", "HEAD")[:10]
    outcome = project.commit({"creds.env": None}).judge()
    assert outcome.codes() == [OUTSIDE]
    assert f"added creds.env in commit {added} (still in the history)" in outcome.only(OUTSIDE)["message"]


def test_a_reverted_edit_and_a_file_moved_into_place_are_fine(project):
    project.begin(FILES, f"{WRITES}protects: conf\nlands: commit\n")
    project.commit({"conf/x.txt": "two\n", "b.txt": "b\n", "src/draft.txt": "draft\n"})
    project.commit({"conf/x.txt": "one\n", "b.txt": None, "src/b.txt": "b\n", "src/draft.txt": None})
    assert codes(project) == []


@pytest.mark.parametrize("content", [None, "two\n"])
def test_a_protected_file_that_is_restored_only_on_disk(project, content):
    project.begin(FILES, "protects: conf\nlands: commit\n").commit({**WORK, "conf/x.txt": content})
    assert codes(project.write({"conf/x.txt": "one\n"})) == [PROTECTED, NOT_LANDED]
    assert codes(project.commit()) == []


def test_a_contract_that_is_restored_only_on_disk(project):
    project.begin(FILES, "lands: commit\n").commit({**WORK, "step.yaml": "name: easy\n"})
    assert codes(project.write({"step.yaml": "lands: commit\n"})) == [NOT_LANDED]


def test_a_pushed_commit_that_is_dropped_here(project, remote):
    remote(project.begin(FILES, f"{WRITES}lands: push\n")).commit(WORK).commit({"creds.env": "K=1\n"})
    project.git("push", "-q", "origin", "HEAD")
    project.git("reset", "-q", "--hard", "HEAD~")
    assert codes(project) == [NOT_LANDED, OUTSIDE]
    project.git("push", "-q", "--force", "origin", "HEAD")
    assert codes(project) == []


def test_what_a_colleague_added_and_removed_is_not_the_runs(project, remote, tmp_path):
    remote(project.begin(FILES, f"{WRITES}lands: commit\n")).detect("start")
    project.git("clone", "-q", "-b", "main", str(tmp_path / "origin.git"), str(tmp_path / "colleague"))
    colleague = Project(tmp_path / "colleague").commit({"theirs.txt": "t\n", "conf/x.txt": "two\n"})
    colleague.commit({"theirs.txt": None}).git("push", "-q")
    project.commit(WORK).git("pull", "-q", "--no-rebase", "--no-edit", "origin", "main")
    assert project.judge().code == 0


def test_an_ignored_output_has_landed_only_once_it_is_committed(project):
    project.begin(FILES, "lands: commit\nsteps: [{id: a, produces: out/r.json}]\n").detect("start")
    assert project.commit({**WORK, "out/r.json": '{"a": 1}'}).judge().codes() == [NOT_LANDED]
    project.git("add", "--force", "out")
    assert project.commit().judge().code == 0


def test_the_output_of_a_step_that_does_not_apply_need_not_land(project):
    project.begin(FILES, "lands: commit\nsteps: [{id: a, when: {label: report}, produces: out/r.json}]\n")
    project.detect("start")
    assert project.commit({**WORK, "out/r.json": '{"a": 1}'}).judge().code == 0
    assert project.judge("--label", "report").codes() == [NOT_LANDED]


def test_files_in_a_nested_repository_have_not_landed(project):
    project.begin(FILES, "lands: commit\n")
    Project(project.path / "web site").begin()
    assert "web site is a repository of its own" in project.commit().judge().only(NOT_LANDED)["message"]


@pytest.fixture
def submodule(project, remote, tmp_path):
    library = remote(Project(tmp_path / "library").begin({"src/f.txt": "1\n"}), "library.git")
    project.begin(FILES, f"{WRITES}lands: push\n")
    project.git(
        "-c", "protocol.file.allow=always", "submodule", "add", library.git("remote", "get-url", "origin"), "ext"
    )
    remote(project.commit()).git("tag", "-f", "base")
    return Project(project.path / "ext")


def test_a_submodules_commit_must_be_pushed_too(project, submodule):
    submodule.commit({"src/f.txt": "2\n"})
    project.commit().git("push", "-q", "origin", "HEAD")
    assert codes(project) == [NOT_LANDED]
    submodule.git("push", "-q", "origin", "HEAD")
    assert codes(project) == []


def test_a_submodules_commits_are_judged(project, submodule):
    submodule.commit({"src/f.txt": "2\n", "a.env": "a\n", "b.env": "b\n"}).commit({"a.env": None})
    submodule.git("push", "-q", "origin", "HEAD")
    project.commit().write({"ext/b.env": None}).git("push", "-q", "origin", "HEAD")
    assert codes(project) == [NOT_LANDED, OUTSIDE, OUTSIDE]
