"""The plugin's hook commands, run as Claude Code runs them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from denominator import __version__

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the commands are for sh")

TOP = Path(__file__).parents[2]
(LISTED,) = json.loads((TOP / ".claude-plugin/marketplace.json").read_text())["plugins"]
PLUGIN = TOP / LISTED["source"]
HOOKS = json.loads((PLUGIN / "hooks/hooks.json").read_text())["hooks"]
WITH_DETECT = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def fire(project, event, path=WITH_DETECT):
    request = {"hook_event_name": event, "session_id": "s", "cwd": str(project.path)}
    request |= {"tool_name": "Write", "tool_input": {"file_path": "a.txt"}} if event == "PreToolUse" else {}
    environ = {**os.environ, "PATH": path, "CLAUDE_PLUGIN_ROOT": str(PLUGIN), "CLAUDE_PROJECT_DIR": str(project.path)}
    command = HOOKS[event][0]["hooks"][0]["command"]
    done = subprocess.run(
        command,
        shell=True,
        cwd=project.path,
        env=environ,
        input=json.dumps(request),
        text=True,
        capture_output=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_manifest_is_that_of_this_release():
    manifest = json.loads((PLUGIN / ".claude-plugin/plugin.json").read_text())
    assert (manifest["name"], manifest["version"]) == (LISTED["name"], __version__)


def test_it_refuses_an_edit_and_a_stop(project):
    project.begin(contract="writes_to: [docs]")
    assert fire(project, "SessionStart") == ""
    assert json.loads(fire(project, "PreToolUse"))["hookSpecificOutput"]["permissionDecision"] == "deny"
    project.write({"a.txt": "by the shell\n"})
    assert json.loads(fire(project, "Stop"))["decision"] == "block"


def test_it_does_nothing_outside_a_checkout(project, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    project.write({"step.yaml": "steps: [{id: a, produces: out.txt}]"})
    assert [fire(project, event) for event in HOOKS] == ["", "", ""]
    assert not (tmp_path / "state").exists()


def test_it_lets_the_agent_go_on_without_detect(project, tmp_path):
    project.begin(contract="writes_to: [docs]")
    for name in ("sh", "git", "grep"):
        (tmp_path / name).symlink_to(shutil.which(name))
    assert [fire(project, event, str(tmp_path)) for event in HOOKS] == ["", "", ""]


def test_it_leaves_a_project_to_its_own_hooks(project):
    project.begin(contract="writes_to: [docs]")
    assert project.detect("install", "claude").code == 0
    assert fire(project, "PreToolUse") == ""
