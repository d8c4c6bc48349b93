"""Lets git work in a `container:` job, whose user does not own the workspace."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from denominator.action.runner import ActionRunner
from denominator.evidence.checkout.git import Git


def trusting_variables(folder: Path, runner: ActionRunner) -> dict[str, str]:
    """What makes git accept `folder` for this step. The trust that actions/checkout gave ended with its own step."""
    if not shutil.which("git") or b"safe.directory" not in Git(folder).attempt("rev-parse").stderr:
        return {}
    # Before 2.38, git reads `safe.directory` from files alone. Before 2.46, only `*` covers submodules.
    settings = runner.new_folder() / "gitconfig"
    usual = [os.path.join(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "git", "config"), "~/.gitconfig"]
    included = [os.environ["GIT_CONFIG_GLOBAL"]] if os.environ.get("GIT_CONFIG_GLOBAL") else usual
    for name, value in [*(("include.path", os.path.expanduser(path)) for path in included), ("safe.directory", "*")]:
        Git(settings.parent).text("config", "--file", str(settings), "--add", name, value)
    return {"GIT_CONFIG_GLOBAL": str(settings)}
