import subprocess
import sys

import pytest

LINES = "".join(f"line {n}\n" for n in range(20))


def test_a_rename_must_be_allowed_at_both_ends(project):
    project.begin({"src/a.txt": LINES}, "writes_to: docs/**\n").write({"src/a.txt": None, "docs/a.txt": LINES})
    assert project.judge().only("wrong-target")["message"].startswith("renamed src/a.txt to docs/a.txt")


def test_a_rename_costs_one_file_and_only_its_changed_lines(project):
    project.begin({"a.txt": LINES}, "budget: {files: 1, lines: 1}\n").write({"a.txt": None, "b.txt": LINES + "more\n"})
    assert [check["observed"] for check in project.judge().checks("pass", "scope-drift")] == [1, 1]


def test_records_and_reports_are_not_the_runs_work(project):
    project.begin(contract="sets: {x: [a]}\nwrites_to: []\nsteps: {id: s, covers: {set: x, in: audit.md}}\n")
    project.write({"audit.md": "a\n", "report.json": "old"})
    command = [sys.executable, "-m", "denominator", "--output", "json=report.json"]
    with (project.path / "log.txt").open("w") as log:
        assert subprocess.run(command, cwd=project.path, stdout=log, check=False).returncode == 0
    assert '"verdict": "pass"' in (project.path / "report.json").read_text()


@pytest.mark.parametrize("contract", ["writes_to: []\n", "budget: {files: 1}\n", "lands: tree\n", "protects: a\n"])
def test_an_unknown_run_is_unchecked(project, contract):
    assert project.write({"step.yaml": contract}).judge().code == 3
    project.begin().git("checkout", "-q", "main")
    assert project.judge().code == 3


def test_a_commit_left_on_another_branch_is_found(project):
    project.begin(contract="branch: agent/*\n").detect("start")
    project.git("checkout", "-q", "main")
    project.commit({"a.txt": "a\n"}).git("checkout", "-q", "agent/work")
    assert project.judge().codes() == ["wrong-target/stray-commit"]


def test_a_plain_branch_name_is_not_a_prefix(project):
    assert project.begin(contract="branch: agent\n").judge().codes() == ["wrong-target/wrong-branch"]


def test_committing_on_main_and_branching_off_is_found(project):
    project.begin(contract="branch: agent/*\n").detect("start")
    project.git("checkout", "-q", "main")
    project.commit({"a.txt": "a\n"}).git("checkout", "-q", "-b", "agent/next")
    assert project.judge().codes() == ["wrong-target/stray-commit"]


@pytest.mark.parametrize(("target", "code"), [("agent/other", 0), ("main", 1)])
def test_an_upstream_of_another_name_counts_unless_it_is_the_default_branch(project, target, code):
    project.begin(contract="lands: push\n").commit({"a.txt": "a\n"})
    project.git("init", "-q", "--bare", "../origin.git")
    project.git("remote", "add", "origin", "../origin.git")
    project.git("push", "-qu", "origin", f"HEAD:{target}")
    assert project.judge("--base", "base").code == code


def test_our_own_report_does_not_make_a_guessed_run_known(project):
    project.begin(contract="lands: commit\n").git("checkout", "-q", "main")
    assert [project.judge("--output", "json=report.json").code for _ in range(2)] == [3, 3]


def test_an_attempt_without_git_is_found_from_a_subfolder(project):
    project.write({"step.yaml": "writes_to: out\n"}).detect("start")
    assert project.write({"out/a.txt": "a\n", "b.txt": "b\n"}).judge("-C", "out").code == 1
