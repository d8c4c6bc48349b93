"""Trees that are crowded, very deep or hold pipes are surveyed like any other."""

import os
import subprocess

import pytest

from denominator.evidence.checkout import pipes, survey
from denominator.evidence.checkout.git import Git

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs modes, links and pipes")

STUB = "class NoOpExportEngine:\n    def export(self, rows):\n        return True\n"


@pytest.mark.parametrize(("later", "code"), [("nothing", 1), ("a commit", 0), ("a commit and a new mode", 1)])
def test_a_crowd_of_new_files_is_judged_as_a_few_are(project, monkeypatch, later, code):
    project.begin({"out/kept.txt": "Old\n"}, contract="lands: commit\nbudget: {files: 100}\n")
    project.write({f"out/{number}.txt": f"{number}\n" for number in range(60)} | {"out/export.py": "x = 1\n"})
    (project.path / "out/1.txt").chmod(0o755)
    for name, target in {"to-file": "2.txt", "to-folder": "..", "nowhere.txt": "gone", "loop.txt": "loop.txt"}.items():
        (project.path / "out" / name).symlink_to(target)
    if later != "nothing":
        project.commit()
        # Out of the index, they are a crowd of new files again.
        project.git("read-tree", "base")
    if later.endswith("mode"):
        (project.path / "out/3.txt").chmod(0o755)
    crowded = project.judge()
    monkeypatch.setattr(survey, "_CROWD", 1000)
    assert (crowded.code, crowded.report) == (code, project.judge().report)
    assert crowded.only("scope-drift/over-budget", "pass")["observed"] == 65


def test_folders_may_nest_deeper_than_python_recurses(project):
    project.begin()
    folder = "d/" * 450 if os.pathconf(project.path, "PC_PATH_MAX") < 4096 else "d/" * 1200
    subprocess.run(["mkdir", "-p", folder], cwd=project.path, check=True)
    try:
        assert project.write({f"{folder}export.py": STUB}).judge().codes() == ["confident-stub/noop-name"]
    finally:
        subprocess.run(["rm", "-r", "d"], cwd=project.path, check=True)


@pytest.mark.parametrize("folder", ["", "src/"])
def test_a_pipe_for_gits_attributes_is_refused_and_not_waited_for(project, folder):
    project.begin({"src/export.py": "x = 1\n"}).write({"src/export.py": STUB})
    os.mkfifo(project.path / f"{folder}.gitattributes")
    outcome = project.spawn(timeout=20)
    assert outcome.code == 2
    assert f"{folder}.gitattributes is a pipe" in outcome.err


@pytest.mark.parametrize(
    ("pipe", "words"),
    [("src/.gitattributes", []), (".gitignore", ["start"]), ("new/.gitignore", ["start"]), ("src/.gitignore", [])],
)
def test_any_pipe_that_git_waits_for_is_named(project, pipe, words):
    contract = "steps: [{id: a, verify: {run: 'test -f new/a.txt', must_fail: before}}]"
    project.begin({"src/kept.py": "x = 1\n"}, contract).write({"new/a.txt": "New\n"})
    # Git reads a file that is no older than its index, and so the attributes beside it.
    os.utime(project.path / ".git/index", (1, 1) if pipe.endswith("attributes") else None)
    os.mkfifo(project.path / pipe)
    outcome = project.spawn(*words, timeout=20)
    assert outcome.code in (2, 3)
    assert f"{pipe} is a pipe" in " ".join((outcome.out + outcome.err).split())


def test_a_slow_git_is_left_alone_beside_a_pipe_that_it_does_not_read(project, monkeypatch):
    project.begin()
    os.mkfifo(project.path / ".gitignore")
    monkeypatch.setattr(pipes, "_PATIENT_SECONDS", 0)
    assert Git(project.path).text("-c", "alias.slow=!sleep 0.4; echo done", "slow") == "done\n"
