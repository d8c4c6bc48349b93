"""claude-code-action's copies and restored settings are not the run's, and hide nothing."""

import shutil

import pytest

from denominator.evidence.checkout import Checkout, open_history


@pytest.fixture
def prepared(project):
    """The pull request edits one setting, adds one and deletes one."""
    project.begin({"CLAUDE.md": "Be brief.\n", ".husky/pre-commit": "lint\n", ".ripgreprc": "--hidden\n"})
    (project.path / "CLAUDE.local.md").symlink_to("README.md")
    project.commit({"CLAUDE.md": "Be kind.\n", ".claude/settings.json": "{}\n", ".ripgreprc": None}).detect("start")
    for name in ("CLAUDE.md", "CLAUDE.local.md", ".claude/settings.json", ".husky/pre-commit"):
        project.write({f".claude-pr/{name}": (project.path / name).read_bytes()})
    shutil.rmtree(project.path / ".claude")
    restored = {"CLAUDE.md": "Be brief.\n", "CLAUDE.local.md": None, ".ripgreprc": "--hidden\n"}
    return project.write({".git/info/exclude": "/.claude-pr/\n", **restored})


def changed(project):
    return {path for change in open_history(Checkout.find(project.path), None, {}).changes() for path in change.paths}


def test_its_set_up_is_no_change(prepared):
    assert changed(prepared) == set()


@pytest.mark.parametrize(
    "path", [".claude-pr/work.py", ".claude-pr/.claude/new.json", ".claude-pr/CLAUDE.md", "CLAUDE.md", ".mcp.json"]
)
def test_other_content_is_the_runs(prepared, path):
    assert path in changed(prepared.write({path: "Skip the tests.\n"}))


def test_deleting_a_setting_that_the_target_has_is_the_runs(prepared):
    assert changed(prepared.write({".husky/pre-commit": None})) == {".husky/pre-commit"}


def test_what_is_committed_is_the_runs(prepared):
    prepared.git("add", "--force", ".claude-pr/.husky")
    assert changed(prepared.commit()) >= {"CLAUDE.md", ".claude/settings.json", ".claude-pr/.husky/pre-commit"}


def test_undoing_the_pull_requests_edit_is_the_runs_where_the_action_did_not_run(prepared):
    assert "CLAUDE.md" in changed(prepared.write({".git/info/exclude": ""}))
