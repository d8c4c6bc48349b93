"""Plays a workflow under act, on this machine and without a container."""

import os
import shutil
import subprocess

import pytest

from support.github_api import TOKEN

IS_CI = bool(os.environ.get("CI"))
FLAGS = (
    *("-P", "ubuntu-latest=-self-hosted", "--no-cache-server", "--artifact-server-addr", "127.0.0.1"),
    *("--cache-server-addr", "127.0.0.1", "--action-offline-mode", "--container-daemon-socket", "-"),
)


def act(event, workflow, checkout, payload, variables, api, *options):
    """Returns whether every job succeeded, and the log. `api` stands in for GitHub's."""
    if not shutil.which("act"):
        (pytest.fail if IS_CI else pytest.skip)("act is not on PATH; .ci/run installs it from conda-forge")
    given = [f"--env={name}={value}" for name, value in (variables | api.environ).items()]
    # Without one, act asks `gh` for the developer's own.
    given.append(f"--secret=GITHUB_TOKEN={TOKEN}")
    command = ["act", event, *FLAGS, "--workflows", workflow, "--eventpath", payload, *given, *options]
    environ = {**os.environ, "ACT_DISABLE_VERSION_CHECK": "1"}
    done = subprocess.run(command, cwd=checkout, env=environ, capture_output=True, encoding="utf-8", check=False)
    return done.returncode == 0, done.stdout + done.stderr
