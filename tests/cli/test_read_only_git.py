"""A `.git` that cannot be written, as in Codex's sandbox."""

import os

import pytest

CONTRACT = "steps: [{id: a, produces: out.txt}]"


@pytest.fixture
def deny(monkeypatch):
    """Root ignores a folder's mode, so the refusal is made in the two calls that would meet it."""
    folders, access, mkdir = [], os.access, os.mkdir

    def is_denied(path):
        return any(str(path).startswith(str(folder)) for folder in folders)

    def refusing_mkdir(path, *rest):
        if is_denied(path):
            raise OSError(30, "Read-only file system")
        mkdir(path, *rest)

    monkeypatch.setattr(os, "access", lambda path, mode: access(path, mode) and not is_denied(path))
    monkeypatch.setattr(os, "mkdir", refusing_mkdir)
    return folders.append


def test_the_advice_leads_to_an_open_attempt(project, deny, monkeypatch, tmp_path):
    project.begin(contract=CONTRACT)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "home"))
    (tmp_path / "home").mkdir()
    deny(project.path / ".git")
    deny(tmp_path / "home")
    assert "Set XDG_STATE_HOME" in project.detect("start").err
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "writable"))
    assert project.detect("start").code == 0
    assert "resumes" in project.detect("start").out


def test_an_attempt_that_began_outside_the_sandbox_is_not_abandoned(project, deny):
    assert project.begin(contract=CONTRACT).detect("start").code == 0
    deny(project.path / ".git")
    assert "--add-dir" in project.detect("start").err
